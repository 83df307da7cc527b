package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/objects"
	"github.com/numjit/numjit/internal/engine/ops"
)

// This file leads the ufuncs and their methods, products and sorts to package objects, for
// arrays of dtype Object or of a String type. All else is built on those and on copies.

// FromFunc returns a ufunc that calls f on the elements of so many operands, as objects, and gives
// an array of objects: NumPy's frompyfunc. f must not keep the slice.
// Option: WithInitial, the identity. An empty reduction gives it, and with it a reduction may take several axes.
func FromFunc(f func(operands []any) any, operands int, opts ...Option) Op {
	c := begin("frompyfunc", opts, "initial")
	if c.needs(f != nil); operands < 1 || operands > layout.MaxAxes {
		c.Fail(fault.Value, "a ufunc takes from 1 to %d operands, not %d", layout.MaxAxes, operands)
	}
	return Op{&ops.Ufunc{Name: "function (vectorized)", In: operands, Out: 1, Func: f, Identity: c.Any("initial"), Reorderable: c.given("initial")}}
}

func (c *call) given(key string) bool { return c.Has(key) || c.IsNone(key) }

// holdsObjects reports whether a is of dtype Object or of a String type.
func (a *Array) holdsObjects() bool { return objects.Handles(a.DType()) }

// castsObjects reports whether the keyword dtype asks for a loop of numbers, to which objects are then cast.
func (p *application) castsObjects(args []*Array) bool {
	_, compares := objects.Outcomes(p.ufunc)
	return p.dtype.IsNumeric() && !compares && p.ufunc.Func == nil && slices.ContainsFunc(args, func(a *Array) bool { return a.DType() == dtype.Object })
}

func (p *application) runCast(c *call, args []*Array) {
	operands := make([]any, len(args))
	for i, a := range args {
		if a.DType() == dtype.Object {
			c.checkCast(a.DType(), p.dtype, p.casting)
			a = c.cast(a, p.dtype, nil)
		}
		operands[i] = a
	}
	p.run(c, operands)
}

// runObjects runs a ufunc on arrays in memory.
func (p *application) runObjects(c *call, args []*Array) {
	in, headers := make([]dtype.DType, len(args)), make([]*core.Array, len(args))
	for i, a := range args {
		in[i], headers[i] = a.DType(), a.core()
	}
	loop := objects.Resolve(c.Env, p.ufunc, in, p.dtype)
	p.checkOutputs(loop.Out)
	shape := p.shape(headers, nil)
	result := core.Zeros(c.Env, loop.Out, shape, p.layout(len(shape), headers)).Emptied()
	for i, a := range args {
		headers[i] = c.operandOf(a, loop.In[i]).core()
	}
	var mask *core.Array
	if p.mask != nil {
		mask = c.eval(p.mask).core()
	}
	if loop.Map(c.Env, result, mask, headers...); p.outs[0] == nil {
		p.outs[0] = public(result)
	} else {
		c.assignWhere(p.outs[0], public(result), p.mask)
	}
}

// foldsObjects reports whether reducing a by u, in dt unless that is zero, takes a loop of package objects.
func foldsObjects(u *ops.Ufunc, a *Array, dt dtype.DType) bool {
	return u.Func != nil || objects.Handles(dt) || dt.IsZero() && a.holdsObjects() && (!isLogical(u) || a.DType() == dtype.Object)
}

// foldLoop returns the loop that folds a, and a copy of a in its dtype and in the given order.
func (c *call) foldLoop(u *ops.Ufunc, a *Array, dt dtype.DType, order layout.Order) (*objects.Loop, *Array) {
	if dt = orDType(dt, a.DType()); u.Func != nil {
		dt = dtype.Object
	}
	loop := objects.Resolve(c.Env, u, []dtype.DType{dt, dt}, dt)
	return loop, c.cast(c.eval(a), loop.Out, order)
}

func (c *call) reduceObjects(a *Array, r reduction) *Array {
	u, shape := r.ufunc, a.Shape()
	if r.axes.Len() > 1 && (!u.Reorderable || a.DType().Kind() == dtype.KindString && u == ops.Add) {
		c.Fail(fault.Value, "reduction operation '%s' is not reorderable, so at most one axis may be specified", u.Name)
	}
	all, kept := layout.Identity(a.NDim()), (^r.axes).Pick([]int{}, shape)
	order := r.axes.Pick((^r.axes).Pick([]int{}, all), all)
	matrix := []int{layout.Size(kept), layout.Size(r.axes.Pick(nil, shape))}
	loop, rows := c.foldLoop(u, a.permuted(order), r.dtype, nil)
	var initial *core.Array
	switch _, first := r.initial.(core.None); {
	case !first && r.initial != nil:
		initial = c.element(r.initial, loop.Out).core()
	case r.mask != nil:
		c.Fail(fault.Value, "reduction operation '%s' does not have an identity, so to use a where mask one has to specify 'initial'", u.Name)
	case matrix[1] > 0: // the identity may not suit these objects
	case first || u.Identity == nil || loop.Out != dtype.Object:
		c.Fail(fault.Value, "zero-size array to reduction operation %s which has no identity", u.Name)
	default:
		initial = c.element(u.Identity, loop.Out).core()
	}
	var mask []bool
	if r.mask != nil {
		mask = core.Elements[bool](c.dense(BroadcastTo(r.mask, shape).permuted(order), dtype.Bool).core())
	}
	for axis := 0; r.keepDims && axis < len(shape); axis++ {
		if r.axes>>axis&1 != 0 {
			kept = slices.Insert(kept, axis, 1)
		}
	}
	result := c.alloc(loop.Out, kept...)
	loop.Reduce(c.Env, result.core(), c.reshape(rows, matrix).core(), initial, mask)
	return result
}

// element returns value as a 0-d array of dtype dt. An object may be a sequence.
func (c *call) element(value any, dt dtype.DType) *Array {
	if a, ok := value.(*Array); ok && a.NDim() == 0 || dt != dtype.Object {
		return c.initialValue(c.operandOf(value, dt), dt)
	}
	return public(c.reader().ReadObjects(value, 0))
}

func (c *call) reader() element.Reader { return element.Reader{Env: c.Env, Host: host{c.Env}} }

func (c *call) accumulateObjects(u *ops.Ufunc, a *Array, axis int, dt dtype.DType) *Array {
	loop, result := c.foldLoop(u, a, dt, a.core().Order())
	loop.Accumulate(c.Env, result.core(), axis)
	return result
}

func (c *call) reduceObjectsAt(u *ops.Ufunc, a *Array, axis int, starts []int) *Array {
	_, a = c.foldLoop(u, a, c.DType(), nil)
	shape, n := a.Shape(), a.shape()[axis]
	shape[axis] = len(starts)
	result := c.alloc(a.DType(), shape...)
	for i, start := range starts {
		end := n
		if i+1 < len(starts) {
			end = max(starts[i+1], start+1)
		}
		r := reduction{ufunc: u, axes: 1 << axis, keepDims: true, initial: core.None{}}
		c.assign(result.sliced(axis, i, 1, 1), c.reduceObjects(a.sliced(axis, start, end-start, 1), r))
	}
	return result
}

// objectsAt is At. An array of another dtype than the loop's is changed by way of a copy.
func (c *call) objectsAt(u *ops.Ufunc, a *Array, index []any, operand any) {
	in := []dtype.DType{a.DType()}
	if operand != nil {
		operand = c.array(operand)
		in = append(in, operand.(*Array).DType())
	}
	var dt dtype.DType
	if a.DType() == dtype.Object {
		dt = dtype.Object
	}
	loop := objects.Resolve(c.Env, u, in, dt)
	c.checkCast(loop.In[0], loop.Out, dtype.No)
	work := c.operandOf(a, loop.Out)
	target, offsets, unit := c.offsets(work, index)
	var second *core.Array
	if operand != nil {
		second = BroadcastTo(c.cast(operand.(*Array), loop.In[1], nil), offsets.shape()).core()
	}
	if loop.At(c.Env, target, offsets.core(), unit, second); work != a {
		c.assign(a, work)
	}
}

// multiplyObjects is multiplyStacks for objects.
func (c *call) multiplyObjects(f factors) *Array {
	stack, rows, _, cols := c.productShape(f)
	a, b := c.cast(c.eval(f.a), dtype.Object, nil), c.cast(c.eval(f.b), dtype.Object, nil)
	if f.aIsVector {
		a = ExpandDims(a, -2)
	}
	if f.bIsVector {
		b = ExpandDims(b, -1)
	}
	result := c.zeros(dtype.Object, append(slices.Clone(stack), rows, cols)...)
	objects.Dot(c.Env, result.core(), ExpandDims(a, -2).core(), ExpandDims(b.MT(), -3).core())
	return c.reshape(result, f.resultShape(stack, rows, cols))
}

// objectPart returns the "real" or the "imag" part of each object in a.
func (a *Array) objectPart(name string) *Array {
	c := begin(name, nil)
	result := core.Zeros(c.operand(a).core().Env(), dtype.Object, a.shape(), a.core().Order())
	objects.Part(c.Env, name).Map(c.Env, result, nil, a.core())
	return public(result.Mark(core.ReadOnly))
}

// order returns the order of the elements of vectors of one length, of which the first counts most.
func (c *call) order(keys []*Array, descending bool) (less objects.Less) {
	for _, key := range keys {
		var next objects.Less
		switch dt := key.DType(); {
		case !dt.HasObject():
			_, ranks := UniqueInverse(key, c.pass()...)
			next = objects.Order(c.Env, c.dense(ranks, dtype.Int64).core(), descending)
		case dt.IsRecord():
			next = c.order(c.columns(key), descending)
		default:
			next = objects.Order(c.Env, c.dense(key, dt).core(), descending)
		}
		if less == nil {
			less = next
		} else {
			less = less.Then(next)
		}
	}
	return less
}

// columns returns a vector for each field of a vector of records, or for each element of a subarray field.
func (c *call) columns(records *Array) (columns []*Array) {
	columns = append(columns, c.zeros(dtype.Int64, records.Size())) // the fields may all be empty
	for _, name := range records.DType().Names() {
		field := records.Field(name)
		columns = append(columns, Unstack(c.reshape(field, []int{records.Size(), layout.Size(field.shape()[1:])}).T())...)
	}
	return columns
}

func (c *call) argExtremeOfObjects(u *ops.Ufunc, a *Array, axis int) *Array {
	lanes := MoveAxis(a, axis, -1)
	positions := c.alloc(dtype.Int64, lanes.shape()[:a.NDim()-1]...)
	less := c.order([]*Array{c.flat(lanes)}, false)
	if u == ops.Maximum {
		less = less.Reversed() // so that a missing string is the greatest, as it is for Max
	}
	less.Least(c.Env, core.Elements[int](positions.core()), a.shape()[axis])
	return positions
}

func (c *call) searchObjects(a, needles *Array, dt dtype.DType, sorter []int64, right bool) *Array {
	if sorter != nil {
		if slices.ContainsFunc(sorter, func(i int64) bool { return uint64(i) >= uint64(a.Size()) }) {
			c.Fail(fault.Value, "a sorter index is out of range for %d elements", a.Size())
		}
		a = c.take(a, Wrap(sorter), 0)
	}
	places := c.alloc(dtype.Int64, needles.shape()...)
	both := c.joined(c.operandOf(a, dt), c.operandOf(needles, dt))
	c.order([]*Array{both}, false).Search(c.Env, core.Elements[int](places.core()), a.Size(), right)
	return places
}

// checkPlain fails if elements of dt hold objects, which have no bytes to read or write.
func (c *call) checkPlain(dt dtype.DType, kind *fault.Kind) {
	if dt.HasObject() {
		c.Fail(kind, "elements of dtype %v refer to objects, and have no form as bytes", dt)
	}
}

// checkObjectView fails if reading the bytes of from at an offset as to would take objects for
// anything else, or anything else for objects.
func (c *call) checkObjectView(from, to dtype.DType, offset int) {
	if !from.HasObject() && !to.HasObject() || from.Equal(to) && offset == 0 ||
		slices.ContainsFunc(from.Fields(), func(f dtype.Field) bool { return f.Offset == offset && f.Type == to && c.Name != "view" }) {
		return
	}
	c.Fail(fault.Type, "Cannot change data-type for array of references.")
}
