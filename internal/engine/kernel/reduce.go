package kernel

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A Reduction combines elements along axes.
type Reduction struct {
	Loop     *ops.Loop // from the result so far and an element to the result
	Axes     layout.AxisSet
	Initial  *core.Array // a scalar to start from, or nil for the first element
	Neutral  bool        // Initial is the ufunc's identity
	KeepDims bool
	Running  bool // keep every partial result along the one axis, as cumsum does
}

// Reduce returns the lazy reduction of a. If mask is not nil it has a's shape, and
// selects the elements that count. Without an initial value, no reduced axis is empty,
// and several are allowed only for a ufunc that ignores repeats, as maximum does.
func Reduce(env *core.Env, r Reduction, a, mask *core.Array) *core.Array {
	n := newNode(kindReduce, a)
	if mask != nil {
		n = newNode(kindReduce, a, mask)
	}
	n.detail = &r
	shape, order := r.result(a)
	layout.Bytes(shape, r.Loop.Out[0].ItemSize())
	n.Describe(env, r.Loop.Out[0], shape, order)
	return n.lazy()
}

// result returns the shape of the reduction of a, and its layout, which follows a's.
func (r *Reduction) result(a *core.Array) ([]int, layout.Order) {
	order := ResultOrder(a.NDim(), a)
	switch {
	case r.Running:
		return a.Shape(), order
	case r.KeepDims:
		return r.collapsed(a.Shape()), order
	}
	kept := layout.AllAxes(a.NDim()) &^ r.Axes
	order = slices.DeleteFunc(order, r.Axes.Has)
	for i, axis := range order {
		order[i] = (kept & layout.AllAxes(axis)).Len()
	}
	return kept.Pick(nil, a.Shape()), order
}

// collapsed returns shape with the reduced axes at length 1.
func (r *Reduction) collapsed(shape []int) []int {
	shape = slices.Clone(shape)
	for axis := range shape {
		if r.Axes.Has(axis) {
			shape[axis] = 1
		}
	}
	return shape
}

// spread views a result so that it broadcasts to the shape that was reduced.
func (r *Reduction) spread(result *core.Array, shape []int) *core.Array {
	if result.NDim() == len(shape) || result.NDim() == 0 {
		return result
	}
	strides, next := make([]int, len(shape)), result.Strides()
	for axis := range shape {
		if !r.Axes.Has(axis) {
			strides[axis], next = next[0], next[1:]
		}
	}
	return result.View(result.DType(), 0, r.collapsed(shape), strides)
}

// A reducer runs one reduction. The formula so far computes an element.
type reducer struct {
	*formula
	Reduction
	env     *core.Env
	source  *core.Array // the header of what is reduced; its layout sets the order
	element ref
	mask    *ref
	mode    ir.Mode     // how a row of reduced columns may be combined
	acc     *core.Array // the results so far
	running *core.Array // receives each of them, or nil
}

func (p *plan) runReduction(s *step) *core.Array {
	n := nodeOf(s.array)
	result := core.Uninitialised(p.env, n.DType(), n.Shape(), n.Order())
	r := reducer{formula: &p.formula, Reduction: *n.detail.(*Reduction), env: p.env, source: n.args[0], element: p.argument(s, 0)}
	if s.nargs > 1 {
		r.mask = new(p.argument(s, 1))
	}
	if result.Size() == 0 {
		return result
	}
	r.acc = r.spread(result, r.source.Shape())
	if r.Running {
		r.running = result
		r.acc = core.Uninitialised(p.env, n.DType(), r.collapsed(n.Shape()), n.Order())
	}
	r.chooseMode()
	r.reduce()
	return result
}

// chooseMode picks the freest order of combination that still gives NumPy's bits.
func (r *reducer) chooseMode() {
	u, dt := r.Loop.Ufunc, r.Loop.Out[0]
	switch {
	case r.Running || r.mask != nil || !u.Reorderable || r.Loop.In[1] != dt:
		r.mode = ir.Serial
	case u == ops.Add && dt.IsInexact() && !minifloat.IsExtension(dt): // ml_dtypes adds in order
		r.mode = ir.Pairwise
	case !dt.IsInexact() || u.Identity == nil && dt.Kind() == dtype.KindFloat:
		r.mode = ir.Fold
	default:
		r.mode = ir.Serial
	}
	if dt == dtype.Float16 && (u == ops.Add || u == ops.Multiply) && !r.Running {
		// NumPy works in float32 along a row, and rounds when it stores.
		r.element = r.cast(r.element, dt)
		r.Loop = u.Resolve([]ops.Operand{{DType: dtype.Float32}, {DType: dtype.Float32}}, dtype.DType{}, dtype.Safe)
	}
}

func (r *reducer) reduce() {
	shape := r.source.Shape()
	if r.source.Size() == 0 {
		r.begin()
		return
	}
	if r.mode != ir.Serial && r.reduceRowsAtOnce() {
		return
	}
	r.begin()
	if r.Initial == nil && r.Axes.Len() <= 1 {
		if shape = r.skipFirst(); shape == nil {
			return
		}
	}
	r.accumulate(shape)
}

// begin sets the results to the initial value, or to the first elements.
func (r *reducer) begin() {
	if r.Initial != nil {
		copyApart(r.env, r.acc, r.Initial, true)
		return
	}
	m, quiet := r.mark(), r.quiet
	r.storeResult(r.element)
	r.quiet = true
	r.arrange(r.collapsed(r.source.Shape()), r.source, 0)
	r.runWholeRows(r.env, r.nanos())
	r.rewind(m)
	r.quiet = quiet
}

func (r *reducer) storeResult(x ref) {
	r.store(x, r.acc)
	if r.running != nil {
		r.store(x, r.running)
	}
}

// skipFirst drops the first element along the one reduced axis from the operands. It
// returns the shape that is left, or nil if that is empty.
func (r *reducer) skipFirst() []int {
	shape := slices.Clone(r.source.Shape())
	axis := r.onlyAxis()
	if r.Axes == 0 || shape[axis] == 1 {
		return nil
	}
	shape[axis]--
	rest := func(a *core.Array) *core.Array { return sliceAlong(a, len(shape), axis, 1, shape[axis], 1) }
	for k, a := range r.operands {
		r.operands[k] = rest(a)
	}
	if r.running != nil {
		r.running = rest(r.running)
	}
	return shape
}

// reduceRowsAtOnce handles the usual case, in which each result comes from one row
// that fits a tile, in a single pass. It does nothing and returns false in any other.
func (r *reducer) reduceRowsAtOnce() bool {
	m := r.mark()
	total := r.fold(r.Loop, r.element)
	if r.Initial != nil {
		// Not shared with a load before the fold, which the end of a row cannot see.
		initial := r.push(term{kind: kindLoad, dtype: r.Initial.DType(), operand: r.operand(r.Initial)})
		total = r.apply(r.Loop, 0, initial, total)
	}
	r.store(total, r.acc)
	r.arrange(r.source.Shape(), r.source, r.Axes)
	nanos, cols := r.nanos(), r.cols()
	if !cols.reduced || cols.n*r.acc.Size() != r.source.Size() || r.rowsNeedCutting(nanos) || r.runsAcross() {
		r.rewind(m)
		return false
	}
	r.runRows(nanos)
	return true
}

// rowsNeedCutting reports whether a row is too much work for one call of the kernel.
func (r *reducer) rowsNeedCutting(nanos float64) bool { return nanos*float64(r.cols().n) > tileNanos }

func (r *reducer) runRows(nanos float64) {
	rows, cols := r.rows(), r.cols()
	cols.tile, rows.tile = cols.n, max(1, min(rows.n, r.grain(nanos)/cols.n))
	r.run(r.env, r.mode, nanos)
}

// runsAcross reports whether reduced rows are so short that vectors should run across
// them instead. That adds in order, as NumPy does in a short row.
func (r *reducer) runsAcross() bool {
	cols := r.cols()
	inOrder := r.mode != ir.Pairwise || r.Neutral && cols.n < lanes(r.acc.DType()) && cols.n*r.acc.Size() == r.source.Size()
	return cols.n < shortAxis && r.longAxis() != none && inOrder && r.acc.DType() == r.Loop.Out[0]
}

// accumulate combines the elements of a shape into the results so far.
func (r *reducer) accumulate(shape []int) {
	m := r.mark()
	r.operand(r.acc)
	if r.running != nil {
		r.operand(r.running)
	}
	r.arrange(shape, r.source, r.Axes)
	rows, cols, last := r.rows(), r.cols(), len(r.axes)-1
	switch {
	case cols.reduced && r.runsAcross():
		r.moveAxis(r.longAxis(), last)
		r.update(ir.Map, crossCols)
	case cols.reduced && r.mode != ir.Serial:
		r.foldRows(m)
	case cols.reduced && r.acc.DType() != r.Loop.Out[0]:
		r.rewind(m)
		r.accumulateWide(shape)
	case cols.reduced:
		r.update(ir.Serial, math.MaxInt)
	case rows.reduced && rows.n >= 2*shortAxis && cols.n < shortAxis/2:
		r.moveAxis(last-1, last)
		r.update(ir.Serial, 2*crossCols)
	case r.groupsRows(m, shape):
		r.updateInGroups(m, shape)
	default:
		r.update(ir.Map, r.columnsPerThread())
	}
}

// accumulateWide keeps the results in the loop's wider dtype until the end.
func (r *reducer) accumulateWide(shape []int) {
	narrow := r.acc
	r.acc = core.Uninitialised(r.env, r.Loop.Out[0], narrow.Shape(), nil)
	copyApart(r.env, r.acc, narrow, true)
	r.accumulate(shape)
	copyApart(r.env, narrow, r.acc, true)
}

// columnsPerThread returns a width of tile whose results stay in the first cache, and
// that leaves work for every thread.
func (r *reducer) columnsPerThread() int {
	const resultBytes = 16 << 10
	width, cols := resultBytes/r.acc.DType().ItemSize(), r.cols().n
	if workers := parallel.Workers(r.nanos() * float64(r.size())); r.acc.Size() == cols {
		width = min(width, max(cacheLine, arith.CeilDiv(cols, workers)))
	}
	return width
}

// update runs acc = loop(acc, element), an element at a time along the reduced axes.
func (r *reducer) update(mode ir.Mode, maxCols int) { r.updateFrom(r.load(r.acc), mode, maxCols) }

func (r *reducer) updateFrom(before ref, mode ir.Mode, maxCols int) {
	after := r.apply(r.Loop, 0, before, r.element)
	if r.mask != nil {
		dt := r.Loop.Out[0]
		where := ops.Where.Resolve([]ops.Operand{{DType: dtype.Bool}, {DType: dt}, {DType: dt}}, dtype.DType{}, dtype.Safe)
		after = r.apply(where, 0, *r.mask, after, before)
	}
	r.storeResult(after)
	nanos := r.nanos()
	if mode == ir.Serial {
		nanos *= 4
	}
	r.tile(nanos, maxCols)
	if rows, cols := r.rows(), r.cols(); rows.reduced && cols.reduced && cols.tile < cols.n {
		rows.tile = 1 // a row must end before the next starts
	}
	r.run(r.env, mode, nanos)
}

// foldRows combines each reduced row, and then its total with the result.
func (r *reducer) foldRows(element mark) {
	const maxTotals = 1 << 20
	nanos, cols := r.nanos(), r.cols().n
	depth := r.rowDepth()
	alone := r.acc.Size() < parallel.Workers(nanos*float64(r.size())) && cols >= cacheLine && r.size()/cols <= maxTotals
	if depth > 1 || r.rowsNeedCutting(nanos) || alone {
		r.foldInPieces(element, depth, nanos)
		return
	}
	total := r.fold(r.Loop, r.element)
	r.store(r.apply(r.Loop, 0, r.load(r.acc), total), r.acc)
	r.runRows(nanos)
}

// rowDepth returns how many of the innermost axes form one row of a sum. They are one
// axis in the source's own layout, but broadcast operands may keep them apart.
func (r *reducer) rowDepth() int {
	depth, guide := 1, len(r.origins)
	for i := len(r.axes) - 1; r.mode == ir.Pairwise && i > 0 && continues(&r.axes[i-1], &r.axes[i], guide); i-- {
		depth++
	}
	return depth
}
