package kernel

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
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
	n := &reduceNode{node: node{loop: r.Loop}, Reduction: r}
	n.connect(env, kindReduce, a, mask, r.Initial)
	shape, order := r.result(a, make([]int, 0, 8))
	n.Describe(env, r.Loop.Out[0], shape, order)
	return n.lazy()
}

// result returns the shape of the reduction of a, and its layout, which follows a's.
// The shape is in the memory of space if that is enough.
func (r *Reduction) result(a *core.Array, space []int) ([]int, layout.Order) {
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
	return kept.Pick(space, a.Shape()), order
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

// A reducer records one reduction. The kernel so far computes an element.
type reducer struct {
	*builder
	Reduction
	source  *core.Array // the header of what is reduced; its layout sets the order
	element ref
	mask    *ref
	mode    ir.Mode     // how a row of reduced columns may be combined
	acc     *core.Array // the results so far
	running *core.Array // receives each of them, or nil
}

func (p *planner) recordReduction(t *task) *core.Array {
	n := nodeOf(t.array)
	result := p.temporaryLike(t.array)
	r := reducer{builder: &p.builder, Reduction: *n.reduction(), source: n.args[0], element: p.argument(t, 0)}
	last := int(t.nargs) - 1
	if r.Initial != nil {
		r.Initial = p.take(t.args[last])
		last--
	}
	if last > 0 {
		r.mask = new(p.argument(t, 1))
	}
	if result.Size() == 0 {
		return result
	}
	r.acc = r.spread(result, r.source.Shape())
	if r.Running {
		r.running = result
		r.acc = r.temporary(n.DType(), r.collapsed(n.Shape()), n.Order())
	}
	r.chooseMode()
	r.slideWindows()
	r.reduce()
	return result
}

// chooseMode picks the freest order of combination that still gives NumPy's bits.
func (r *reducer) chooseMode() {
	u, dt := r.Loop.Ufunc, r.Loop.Out[0]
	if r.mode = r.Loop.RowMode(); r.Running || r.mask != nil {
		r.mode = ir.Serial
	}
	if dt == dtype.Float16 && (u == ops.Add || u == ops.Multiply) && !r.Running {
		// NumPy works in float32 along a row, and rounds when it stores.
		r.element = r.cast(r.element, dt)
		r.Loop = u.Resolve([]ops.Operand{{DType: dtype.Float32}, {DType: dtype.Float32}}, dtype.DType{}, dtype.Safe).Checked(r.Loop.Check)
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
		r.copy(r.acc, r.Initial)
		return
	}
	m, auxiliary := r.mark(), r.auxiliary
	r.storeResult(r.element)
	r.auxiliary = true
	r.arrange(r.collapsed(r.source.Shape()), r.source, 0)
	r.recordWholeRows(r.nanos())
	r.rewind(m)
	r.auxiliary = auxiliary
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
	r.recordRows(nanos)
	return true
}

// rowsNeedCutting reports whether a row is too much work for one call of the kernel.
func (r *reducer) rowsNeedCutting(nanos float64) bool { return nanos*float64(r.cols().n) > tileNanos }

func (r *reducer) recordRows(nanos float64) {
	rows, cols := r.rows(), r.cols()
	cols.tile, rows.tile = cols.n, max(1, min(rows.n, r.grain(nanos)/cols.n))
	r.recordLoops(r.mode, nanos)
}

// runsAcross reports whether reduced rows are so short that vectors should run across
// them instead. That adds in order, as NumPy does in a short row.
func (r *reducer) runsAcross() bool {
	cols := r.cols()
	inOrder := r.mode != ir.Pairwise || r.Neutral && cols.n < ops.Lanes(r.acc.DType()) && cols.n*r.acc.Size() == r.source.Size()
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
	r.acc = r.temporary(r.Loop.Out[0], narrow.Shape(), nil)
	r.copy(r.acc, narrow)
	r.accumulate(shape)
	r.copy(narrow, r.acc)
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
	r.recordLoops(mode, nanos)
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
	r.recordRows(nanos)
}

// rowDepth returns how many of the innermost axes form one row of a sum. They are one
// axis in the source's own layout, but broadcast operands may keep them apart.
func (r *reducer) rowDepth() int {
	depth, guide := 1, r.width()
	for i := len(r.axes) - 1; r.mode == ir.Pairwise && i > 0 && continues(&r.axes[i-1], &r.axes[i], guide); i-- {
		depth++
	}
	return depth
}
