package arrays

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A reduction takes its elements in the order of the source's memory. If the innermost axes
// are reduced, those that lie end to end form a row, which a sum combines as ir.Pairwise says.
// Rows, or else single elements, then join the result one after another.
type reduction struct {
	Recorder
	loop    *ops.Loop
	mode    ir.Mode // of a row
	source  Array
	axes    layout.AxisSet
	initial Array // none, unless it has a dtype
	order   []int // the axes that are longer than 1, the outermost first
	depth   int   // how many of them form a row
}

// foldingLoop returns the loop with which u reduces elements of dt. Small integers add up as 64-bit ones.
func foldingLoop(u *ops.Ufunc, dt dtype.DType) *ops.Loop {
	switch kind := dt.Kind(); {
	case u == ops.LogicalAnd || u == ops.LogicalOr || u == ops.LogicalXor:
		dt = dtype.Bool
	case u != ops.Add && u != ops.Multiply:
	case kind == dtype.KindBool || kind == dtype.KindInt:
		dt = dtype.Int64
	case kind == dtype.KindUint:
		dt = dtype.Uint64
	}
	loop := resolve(u, dt, dt)
	Require(loop.In[0] == dt && loop.In[1] == dt && loop.Out[0] == dt && u.Out == 1 && u != ops.Power)
	return loop.Folding()
}

// Reduce combines a's elements along some axes. It gives a scalar if none is left.
func (r Recorder) Reduce(u *ops.Ufunc, a Array, axes layout.AxisSet, keepDims bool) Array {
	return r.reduce(foldingLoop(u, a.DType), a, axes, keepDims)
}

// SumAs is the sum in a dtype, which is of 64 bits if it is an integer.
func (r Recorder) SumAs(dt dtype.DType, a Array, axes layout.AxisSet, keepDims bool) Array {
	loop := foldingLoop(ops.Add, dt)
	Require(loop.Out[0] == dt && dtype.CanCast(a.DType, dt, dtype.SameKind))
	return r.reduce(loop, a, axes, keepDims)
}

func (r Recorder) reduce(loop *ops.Loop, a Array, axes layout.AxisSet, keepDims bool) Array {
	Require(loop.Ufunc.Reorderable && a.Rank() > 0)
	dt := loop.Out[0]
	d := reduction{Recorder: r, loop: loop, mode: loop.RowMode(), source: a, axes: axes}
	switch identity := loop.Ufunc.Identity.(type) {
	case nil:
	case int:
		d.initial = r.Number(r.Int(identity), dt)
	case float64:
		d.initial = r.As(Scalar(ops.Val{DType: dtype.Float64, Re: r.Float(identity)}), dt)
	case bool:
		d.initial = Scalar(ops.Val{DType: dt, Re: r.Bool(identity)})
	default:
		Require(false)
	}
	order := r.commonOrder(a.Rank(), a)
	shape, resultOrder := d.result(order, keepDims)
	if r.is(r.bounded(a.Shape, loop.Cost), 0) {
		Require(d.hasInitial())
		return r.Full(shape, resultOrder, dt, d.initial)
	}
	d.findRow(order)

	var result Array
	switch {
	case r.fitsRegisters(a.DType, a.Shape) && r.fitsRegisters(dt, shape):
		result = r.allocate(dt, shape, resultOrder)
		d.unroll(d.spread(result))
	case d.isShort() && len(shape) > 0:
		if root := d.written(keepDims); root.fitsKernel() {
			return r.putOff(root, shape, resultOrder)
		}
		fallthrough
	default:
		result = r.newBuffer(dt, shape, resultOrder, shape)
		d.run(d.spread(result))
	}
	if len(shape) == 0 {
		return Scalar(r.Item(result))
	}
	return result
}

func (d *reduction) hasInitial() bool { return !d.initial.DType.IsZero() }

// result returns the shape and the layout of the result, given the layout of the source.
func (d *reduction) result(order layout.Order, keepDims bool) ([]ir.Ref, layout.Order) {
	if keepDims {
		return d.collapsed(), order
	}
	kept := layout.AllAxes(d.source.Rank()) &^ d.axes
	order = slices.DeleteFunc(slices.Clone(order), d.axes.Has)
	for i, axis := range order {
		order[i] = (kept & layout.AllAxes(axis)).Len()
	}
	return d.source.Drop(d.axes).Shape, order
}

// collapsed returns the source's shape with the reduced axes at length 1.
func (d *reduction) collapsed() []ir.Ref {
	shape := slices.Clone(d.source.Shape)
	for axis := range shape {
		if d.axes.Has(axis) {
			shape[axis] = d.Int(1)
		}
	}
	return shape
}

// spread views a result with the source's shape.
func (d *reduction) spread(result Array) Array {
	strides, next := slices.Repeat([]ir.Ref{d.Int(0)}, d.source.Rank()), result.Strides
	for axis := range strides {
		if !d.axes.Has(axis) {
			strides[axis] = next[0]
		}
		if !d.axes.Has(axis) || result.Rank() == len(strides) {
			next = next[1:]
		}
	}
	return result.View(result.Offset, d.source.Shape, strides)
}

func (d *reduction) findRow(order layout.Order) {
	a := d.source
	d.order = slices.DeleteFunc(slices.Clone(order), func(axis int) bool {
		return d.isAlways(a.Shape[axis], 1) || a.Rank() > 1 && d.is(a.Shape[axis], 1)
	})
	for i, axis := range slices.Backward(d.order) {
		if !d.axes.Has(axis) || d.depth > 0 && !d.equal(a.Strides[axis], d.mul(a.Strides[d.order[i+1]], a.Shape[d.order[i+1]])) {
			break
		}
		d.depth++
	}
}

// unroll reduces a few elements one by one.
func (d *reduction) unroll(acc Array) {
	combine := func(x, y ops.Val) ops.Val { return d.applyToScalars(d.loop, x, y) }
	length, totals := 1, map[ir.Ref]ops.Val{}
	if d.mode == ir.Pairwise {
		length = d.now(d.Size(pick(d.source.Shape, d.order[len(d.order)-d.depth:])))
	}
	var row []ops.Val
	d.eachElement(d.source.Shape, append([]int{}, d.order...), []Array{d.source, acc}, func(offsets []ir.Ref) {
		if row = append(row, CastScalar(d.Recorder.Recorder, d.Load(d.source, offsets[0]), acc.DType)); len(row) < length {
			return
		}
		total := ir.PairwiseLeaf(row, ops.Lanes(acc.DType), combine)
		if before, started := totals[offsets[1]]; started {
			total = combine(before, total)
		} else if d.hasInitial() {
			total = combine(d.initial.scalar, total)
		}
		totals[offsets[1]], row = total, nil
		d.Store(acc, offsets[1], total)
	})
}

// isShort reports whether one axis is reduced, so short that even a sum takes it in order.
func (d *reduction) isShort() bool {
	n := d.source.Shape[d.onlyAxis()]
	return d.axes.Len() == 1 && d.IsConst(n) && d.now(n) <= shortAxis && d.now(n) < ops.Lanes(d.loop.Out[0])
}

func (d *reduction) onlyAxis() int {
	return max(slices.IndexFunc(layout.Identity(d.source.Rank()), d.axes.Has), 0)
}

// written returns a short reduction as an expression, whose vectors run along the other axes.
func (d *reduction) written(keepDims bool) (total *node) {
	if d.hasInitial() {
		total = leafNode(d.initial)
	}
	element, axis := d.tree(d.source, d.source.Shape), d.onlyAxis()
	for i := range d.now(d.source.Shape[axis]) {
		term := castNode(element.mapMemory(func(a Array) Array {
			if a = d.Slice(a, axis, d.Int(i), d.Int(1)); !keepDims {
				return a.Drop(d.axes)
			}
			return a
		}), d.loop.Out[0])
		if total != nil {
			term = applyNode(d.loop, total, term)
		}
		total = term
	}
	return total
}

// run reduces by kernels into acc, which has the source's shape.
func (d *reduction) run(acc Array) {
	element := d.tree(d.source, d.source.Shape)
	if d.depth == 0 || d.mode == ir.Serial {
		d.begin(acc, element)
		d.accumulate(d.loop, acc, element, d.order, d.axes, nil)
		return
	}
	oneRow := !slices.ContainsFunc(d.order[:len(d.order)-d.depth], d.axes.Has)
	p := d.newPlan(d.mode)
	total := p.fold(d.loop, p.value(element))
	if !oneRow {
		total = p.apply(d.loop, p.load(acc), total)
	} else if d.hasInitial() {
		total = p.apply(d.loop, p.load(d.initial), total)
	}
	p.store(acc, 0, total)
	if p.arrange(acc.Shape, d.order, d.axes); p.axes[len(p.axes)-1].merged < d.depth {
		// The operands of an expression keep the row apart, which its result will not.
		Require(expressionOf(d.source.owner) != nil)
		d.compute(d.source)
		d.run(acc)
		return
	}
	if !oneRow {
		d.begin(acc, element)
	}
	p.run()
}

// begin sets the results to the initial value, or else to the first elements, which may then count twice.
func (d *reduction) begin(acc Array, element *node) {
	if d.hasInitial() {
		element = leafNode(d.initial)
	}
	d.runMap(acc.View(acc.Offset, d.collapsed(), acc.Strides), element)
}

// accumulate runs acc = loop(acc, element) over acc's shape, in order. If running is given, it gets each result.
func (r Recorder) accumulate(loop *ops.Loop, acc Array, element *node, order []int, axes layout.AxisSet, running *Array) {
	p := r.newPlan(ir.Map)
	next := p.apply(loop, p.load(acc), p.value(element))
	if p.store(acc, 0, next); running != nil {
		p.store(*running, 0, next)
	}
	if p.arrange(acc.Shape, order, axes); len(p.axes) > 0 && p.axes[len(p.axes)-1].reduced {
		p.kernel.Mode, p.cost = ir.Serial, 4*p.cost
	}
	p.run()
}

// fold ends the body with the element x, and returns the total of a row, for what is emitted next to finish with.
func (p *plan) fold(loop *ops.Loop, x ops.Val) (total ops.Val) {
	p.e, total = p.e.Fold(&p.kernel, loop, x)
	p.cost += loop.Cost
	clear(p.loaded)
	return total
}

// Scan returns every partial result of a reduction along an axis, as cumsum does.
func (r Recorder) Scan(u *ops.Ufunc, a Array, axis int) Array {
	loop, order := foldingLoop(u, a.DType), r.commonOrder(a.Rank(), a)
	dt, n := loop.Out[0], a.Shape[axis]
	Require(!r.is(r.bounded(a.Shape, 4*loop.Cost), 0))
	result, element := r.newBuffer(dt, a.Shape, order, a.Shape), r.tree(a, a.Shape)
	first := r.Slice(result, axis, r.Int(0), r.Int(1))
	acc := r.allocate(dt, first.Shape, order)
	if r.fitsRegisters(dt, first.Shape) && len(element.args) == 0 {
		r.put(acc, r.Slice(a, axis, r.Int(0), r.Int(1)))
	} else {
		r.runMap(acc, element)
	}
	r.put(first, acc)

	left := r.Op(ir.Sub, n, r.Int(1))
	rest := func(a Array) Array { return r.Slice(a, axis, r.Int(1), left) }
	running := rest(result)
	acc = acc.View(acc.Offset, running.Shape, with(acc.Strides, axis, r.Int(0)))
	r.accumulate(loop, acc, element.mapMemory(rest), order, 1<<axis, &running)
	return result
}

// SumInOrder adds the elements of a vector to zero, one after another, as Python's sum does.
func (r Recorder) SumInOrder(a Array) Array {
	loop := foldingLoop(ops.Add, a.DType)
	Require(a.Rank() == 1 && (loop.Out[0] == a.DType || a.DType == dtype.Bool) && !r.is(r.bounded(a.Shape, 4*loop.Cost), 0))
	if !a.DType.IsInexact() {
		return r.reduce(loop, a, 1, false)
	}
	total := r.asArray(r.Number(r.Int(0), a.DType))
	r.accumulate(loop, r.BroadcastTo(total, a.Shape), r.tree(a, a.Shape), []int{0}, 1, nil)
	return Scalar(r.Item(total))
}
