package rules

import (
	"math"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Reductions add in the very order of the kernels that they stand for: see ir.Pairwise.

const (
	sumLanes  = 8
	sumBlock  = 128 // the longest run that a pairwise sum does not split
	maxUnroll = 60  // the highest cost of a row that is written out for each lane
)

// A split is a pairwise sum that waits for its right half, or has started it if rest is 0.
type split struct{ rest, left uint64 }

// flat returns all the elements of an array as a row.
func (r recorder) flat(v val) (row, bool) {
	switch {
	case !r.isArray(v):
		return row{}, false
	case !r.areShort(v):
		return r.row(v)
	}
	s, ok := r.short(v)
	return r.shortRow(s), ok
}

func (r recorder) shortRow(s short) row {
	return row{dt: s.dt, length: r.Int(len(s.items)), at: func(i ir.Ref) ops.Val { return ops.Val{DType: s.dt, Re: s.items[r.Bits(i)]} }}
}

// reduction makes the rule for a function of one array. Some are undefined for an empty one.
func reduction(needsItems bool, body func(r recorder, x row) ops.Val) rule {
	return func(r recorder, args []val) (result val) {
		if len(args) != 1 {
			return nil
		}
		x, ok := r.flat(args[0])
		if !ok || needsItems && !r.Holds(r.Op(ir.Lt, r.Int(0), x.length)) {
			return nil
		}
		r.Region(func() { result = r.box(number{Val: body(r, x)}) })
		return result
	}
}

// fold combines the elements of x from position first on into total, as dt.
func (r recorder) fold(u *ops.Ufunc, x row, first int, total ops.Val) ops.Val {
	loop := resolve(u, []number{{Val: total}, {Val: total}}).Folding()
	total.Re = r.count(r.Int(first), x.length, []ir.Ref{total.Re}, func(i ir.Ref, v []ir.Ref) []ir.Ref {
		return []ir.Ref{r.emit(loop, ops.Val{DType: total.DType, Re: v[0]}, x.at(i))[0].Re}
	})[0]
	return total
}

func extreme(u *ops.Ufunc) rule {
	return reduction(true, func(r recorder, x row) ops.Val { return r.fold(u, x, 1, x.at(r.Int(0))) })
}

func quantifier(u *ops.Ufunc, empty bool) rule {
	return reduction(false, func(r recorder, x row) ops.Val {
		return r.fold(u, x, 0, ops.Val{DType: dtype.Bool, Re: r.Bool(empty)})
	})
}

func countNonzero(r recorder, x row) ops.Val {
	at := x.at
	x.at = func(i ir.Ref) ops.Val { return r.cast(at(i), dtype.Bool) }
	return r.fold(ops.Add, x, 0, ops.Val{DType: dtype.Int64, Re: r.Int(0)})
}

// position is the rule for argmin or argmax, which find the first NaN if there is one.
func position(highest bool) rule {
	return reduction(true, func(r recorder, x row) ops.Val {
		at := func(i ir.Ref) ir.Ref {
			if x.dt == dtype.Bool {
				return r.Convert(x.at(i).Re, ir.I64)
			}
			return x.at(i).Re
		}
		found := r.count(r.Int(1), x.length, []ir.Ref{r.Int(0), at(r.Int(0))}, func(i ir.Ref, v []ir.Ref) []ir.Ref {
			item, best := at(i), v[1]
			low, high := best, item
			if highest {
				low, high = high, low
			}
			wins := r.Op(ir.And, r.Op(ir.Not, r.Op(ir.Le, low, high)), r.Op(ir.Eq, best, best))
			return []ir.Ref{r.Op(ir.Select, wins, i, v[0]), r.Op(ir.Select, wins, item, best)}
		})
		return ops.Val{DType: dtype.Int64, Re: found[0]}
	})
}

// summing makes the rule for a reduction that adds, and so needs the runLength.
func summing(needsItems bool, body func(r recorder, x row, run int) ops.Val) rule {
	return func(r recorder, args []val) val {
		if len(args) != 1 || !r.isArray(args[0]) {
			return nil
		}
		run := r.runLength(args[0])
		return reduction(needsItems, func(r recorder, x row) ops.Val {
			return body(r, x, run)
		})(r, args)
	}
}

func sum(r recorder, x row, run int) ops.Val { return r.sum(x, run, false) }

func mean(r recorder, x row, run int) ops.Val {
	sum := r.sum(x, run, true)
	sum.Re = r.Convert(r.Op(ir.Div, r.Convert(sum.Re, ir.F64), r.Convert(x.length, ir.F64)), r.TypeOf(sum.Re))
	return sum
}

func variance(r recorder, x row, run int) ops.Val {
	centre, squares := mean(r, x, run), x
	squares.dt, squares.at = centre.DType, func(i ir.Ref) ops.Val {
		d := r.Op(ir.Sub, r.cast(x.at(i), centre.DType).Re, centre.Re)
		return ops.Val{DType: centre.DType, Re: r.Op(ir.Mul, d, d)}
	}
	return mean(r, squares, 0)
}

func deviation(r recorder, x row, run int) ops.Val {
	v := variance(r, x, run)
	v.Re = r.Op(ir.Sqrt, v.Re)
	return v
}

// runLength returns the length of the rows of a short matrix with gaps between them, which
// are summed one by one. For any other array it returns 0.
func (r recorder) runLength(v val) int {
	if isShort(v) || formulaOf(v) != nil {
		return 0
	}
	a, _ := r.array(v)
	f, ok := r.shortForm(a)
	if !ok || f.rows == 0 || f.cols == 1 || r.Holds(r.Op(ir.Eq, a.strides[0], r.Op(ir.Mul, a.strides[1], a.shape[1]))) {
		return 0
	}
	return f.cols
}

func (r recorder) sum(x row, run int, inexact bool) ops.Val {
	dt := x.dt
	switch {
	case dt.IsInexact():
	case inexact:
		dt = dtype.Float64
	case dt.Kind() == dtype.KindUint:
		return r.fold(ops.Add, x, 0, ops.Val{DType: dtype.Uint64, Re: r.Const(ir.U64, 0)})
	default:
		return r.fold(ops.Add, x, 0, ops.Val{DType: dtype.Int64, Re: r.Int(0)})
	}
	sum := r.Const(ops.PartType(dt), 0)
	switch {
	case run > 0:
		for first := 0; first < int(r.Bits(x.length)); first += run {
			sum = r.Op(ir.Add, sum, r.sumRun(x, dt, r.Int(first), r.Int(run)))
		}
	case r.IsConst(x.length) && r.Bits(x.length) <= sumBlock:
		sum = r.Op(ir.Add, sum, r.sumRun(x, dt, r.Int(0), x.length))
	default:
		sum = r.Op(ir.Add, sum, r.pairwise(x, dt))
	}
	return ops.Val{DType: dt, Re: sum}
}

// accumulate records acc[k] = step(i+k, acc[k]) for each whole group of len(acc) positions i
// from first on, and returns where the groups end.
func (r recorder) accumulate(x row, first, end ir.Ref, acc []ir.Ref, step func(i, acc ir.Ref) ir.Ref) ([]ir.Ref, ir.Ref) {
	end = r.Op(ir.Add, first, r.Op(ir.And, r.Op(ir.Sub, end, first), r.Int(-len(acc))))
	width := len(acc)
	if x.cost > maxUnroll {
		width = 1
	}
	return r.countBy(width, first, end, acc, func(i ir.Ref, acc []ir.Ref) []ir.Ref {
		for k := range width {
			acc = append(acc[1:], step(r.Op(ir.Add, i, r.Int(k)), acc[0]))
		}
		return acc
	}), end
}

// sumRun adds up to sumBlock elements. Lanes start as -0, which changes nothing that is added to it.
func (r recorder) sumRun(x row, dt dtype.DType, first, n ir.Ref) ir.Ref {
	add := func(i, sum ir.Ref) ir.Ref { return r.Op(ir.Add, sum, r.cast(x.at(i), dt).Re) }
	nothing, end := r.Convert(r.Float(math.Copysign(0, -1)), ops.PartType(dt)), r.Op(ir.Add, first, n)
	lanes, rest := r.accumulate(x, first, end, slices.Repeat([]ir.Ref{nothing}, sumLanes), add)
	for len(lanes) > 1 {
		lanes = append(lanes[2:], r.Op(ir.Add, lanes[0], lanes[1]))
	}
	lanes, _ = r.accumulate(x, rest, end, lanes, add)
	return lanes[0]
}

// pairwise walks the tree of a sum from left to right, with a stack of splits.
func (r recorder) pairwise(x row, dt dtype.DType) ir.Ref {
	const size, leftOffset = int(unsafe.Sizeof(split{})), unsafe.Offsetof(split{}.left)
	t, zero := ops.PartType(dt), r.Int(0)
	stack := func(depth ir.Ref) tracer.Pointer {
		return tracer.Pointer{Base: r.Address(unsafe.Pointer(&r.splits)), Index: depth}
	}
	rest := func(depth ir.Ref) ir.Ref { return r.Read(ir.I64, stack(depth), 0, scratchMemory) }
	// The bottom of the stack has a negative rest, which ends the walk.
	more := func(v []ir.Ref) ir.Ref { return r.Op(ir.Le, zero, v[0]) }
	return r.While([]ir.Ref{x.length, zero, zero, r.Const(t, 0)}, more, func(v []ir.Ref) []ir.Ref {
		first := v[1]
		v = r.While([]ir.Ref{v[0], v[2]}, func(v []ir.Ref) ir.Ref { return r.Op(ir.Lt, r.Int(sumBlock), v[0]) }, func(v []ir.Ref) []ir.Ref {
			half, depth := r.Op(ir.And, r.Op(ir.Shr, v[0], r.Int(1)), r.Int(-sumLanes)), r.Op(ir.Add, v[1], r.Int(size))
			r.Write(stack(depth), 0, r.Op(ir.Sub, v[0], half), scratchMemory)
			return []ir.Ref{half, depth}
		})
		n := v[0]
		v = r.While([]ir.Ref{v[1], r.sumRun(x, dt, first, n)}, func(v []ir.Ref) ir.Ref { return r.Op(ir.Eq, rest(v[0]), zero) }, func(v []ir.Ref) []ir.Ref {
			return []ir.Ref{r.Op(ir.Sub, v[0], r.Int(size)), r.Op(ir.Add, r.Read(t, stack(v[0]), leftOffset, scratchMemory), v[1])}
		})
		depth, sum, following := v[0], v[1], rest(v[0])
		r.Write(stack(depth), leftOffset, sum, scratchMemory)
		r.Write(stack(depth), 0, r.Op(ir.Min, following, zero), scratchMemory)
		return []ir.Ref{following, r.Op(ir.Add, first, n), depth, sum}
	})[3]
}

// arrayMethods holds the rules that are both methods of arrays and functions of NumPy.
var arrayMethods = map[string]rule{
	"sum": summing(false, sum), "mean": summing(true, mean), "var": summing(true, variance), "std": summing(true, deviation),
	"max": extreme(ops.Maximum), "min": extreme(ops.Minimum),
	"any": quantifier(ops.LogicalOr, false), "all": quantifier(ops.LogicalAnd, true),
	"argmin": position(false), "argmax": position(true), "dot": dot, "copy": copyArray,
}
