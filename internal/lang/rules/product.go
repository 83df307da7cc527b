package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Products add their terms in the order that package gemm does.

const (
	dotLanes = 4
	dotRun   = 256 // the longest run of a dot product with a strided right side
	tinyWork = 16  // a product of fewer terms in all adds them one by one
	maxTerms = 64  // of a product of short arrays
)

// dot is the product of two vectors or short matrices, of float64 or of int64.
func dot(r recorder, args []val) val {
	switch {
	case len(args) != 2 || !r.isArray(args[0]) || !r.isArray(args[1]):
		return nil
	case r.areShort(args...):
		x, okX := r.short(args[0])
		y, okY := r.short(args[1])
		if okX && okY {
			return r.shortProduct(x, y)
		}
		return nil
	}
	x, okX := r.row(args[0])
	y, okY := r.row(args[1])
	var both row
	if !okX || !okY || !areFactors(x.dt, y.dt) || !r.join(&both, x) || !r.join(&both, y) {
		return nil
	}
	inLanes, ok := true, true
	if x.dt == dtype.Float64 && formulaOf(args[1]) == nil {
		inLanes, ok = r.dotOrder(y)
	}
	if !ok {
		return nil
	}
	var sum ir.Ref
	r.Region(func() { sum = r.products(x, y, r.Op(ir.And, r.Bool(inLanes), r.Op(ir.Le, r.Int(tinyWork), x.length))) })
	return r.box(number{Val: ops.Val{DType: x.dt, Re: sum}})
}

func areFactors(x, y dtype.DType) bool { return x == y && (x == dtype.Float64 || x == dtype.Int64) }

// products returns the sum of the products of two rows, taken in lanes if that holds.
func (r recorder) products(x, y row, inLanes ir.Ref) ir.Ref {
	step := func(i, sum ir.Ref) ir.Ref {
		if x.dt == dtype.Int64 {
			return r.Op(ir.Add, sum, r.Op(ir.Mul, x.at(i).Re, y.at(i).Re))
		}
		return r.Op(ir.FMA, x.at(i).Re, y.at(i).Re, sum)
	}
	both, v := row{length: x.length, cost: x.cost + y.cost}, []ir.Ref{r.Const(ops.PartType(x.dt), 0), r.Int(0)}
	if x.dt == dtype.Float64 && (!r.IsConst(inLanes) || r.Bits(inLanes) != 0) {
		v = r.If(inLanes, v, func() []ir.Ref { return r.dotInLanes(both, step) })
	}
	sum, _ := r.accumulate(both, v[1], both.length, v[:1], step)
	return sum[0]
}

// shortProduct covers vectors, and matrices that have several rows and columns.
func (r recorder) shortProduct(x, y short) val {
	depth, cols := y.rows, y.cols
	if y.rows == 0 {
		depth, cols = y.cols, 1
	}
	rows := max(x.rows, 1)
	thin := func(s short) bool { return s.rows == 1 || s.rows > 0 && s.cols == 1 }
	if !areFactors(x.dt, y.dt) || x.cols != depth || thin(x) || thin(y) || rows*cols*depth > maxTerms || rows*cols > maxShortMatrix {
		return nil
	}
	inLanes := y.rows == 0 && rows*depth >= tinyWork && depth >= dotLanes
	if inLanes && !x.dense {
		return nil
	}
	result := short{form: form{x.dt, x.rows, cols}}
	r.Region(func() {
		for i := range rows * cols {
			column := short{form: y.form}
			for k := range depth {
				column.items = append(column.items, y.items[k*cols+i%cols])
			}
			line := short{form: x.form, items: x.items[i/cols*depth:][:depth]}
			result.items = append(result.items, r.products(r.shortRow(line), r.shortRow(column), r.Bool(inLanes)))
		}
	})
	if y.rows == 0 {
		result.rows, result.cols = 0, x.rows
	}
	if result.cols == 0 {
		return r.box(number{Val: ops.Val{DType: x.dt, Re: result.items[0]}})
	}
	return r.newShort(result)
}

// dotOrder tells, under guards, how a dot product with y on the right is summed.
func (r recorder) dotOrder(y row) (inLanes, known bool) {
	s := y.sources[0]
	if r.Holds(r.Op(ir.Eq, s.stride, r.Int(s.size))) {
		return true, true
	}
	misaligned := r.Op(ir.And, r.Op(ir.Or, r.Bitcast(s.first, ir.I64), s.stride), r.Int(s.size-1))
	return false, r.Holds(r.Op(ir.Eq, misaligned, r.Int(0))) && r.Holds(r.Op(ir.Le, y.length, r.Int(dotRun)))
}

// dotInLanes returns the sum of the whole vectors of a dot product, and where they end.
func (r recorder) dotInLanes(x row, step func(i, sum ir.Ref) ir.Ref) []ir.Ref {
	add := func(a, b ir.Ref) ir.Ref { return r.Op(ir.Add, a, b) }
	wide, rest := r.accumulate(x, r.Int(0), x.length, slices.Repeat([]ir.Ref{r.Float(0)}, 4*dotLanes), step)
	lanes := make([]ir.Ref, dotLanes)
	for k := range lanes {
		lanes[k] = add(add(wide[k], wide[2*dotLanes+k]), add(wide[dotLanes+k], wide[3*dotLanes+k]))
	}
	lanes, rest = r.accumulate(x, rest, x.length, lanes, step)
	return []ir.Ref{add(add(lanes[0], lanes[2]), add(lanes[1], lanes[3])), rest}
}

// norm is np.linalg.norm of a vector of float64.
func norm(r recorder, args []val) val {
	if len(args) != 1 {
		return nil
	}
	if squares := dot(r, []val{args[0], args[0]}); squares != nil && squares.Box == boxFor(dtype.Float64) {
		return tracer.Boxed(squares.Box, r.Op(ir.Sqrt, squares.Parts[0]))
	}
	return nil
}
