package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Accumulate returns every partial result of Reduce along one axis, so that it has x's
// shape. Options: Axis (0), WithDType, Out.
func Accumulate(op Op, x any, opts ...Option) *Array {
	c := begin(op.ufunc().Name+".accumulate", opts, "axis", "dtype", "out")
	op.checkBinary(&c, 1)
	a := c.operand(x)
	return c.conclude(c.accumulate(op.ufunc(), a, c.onlyAxis(a)), a, dtype.Unsafe)
}

// onlyAxis returns the axis keyword of a ufunc method that takes exactly one.
func (c *call) onlyAxis(a *Array) int {
	if a.NDim() == 0 {
		c.Fail(fault.Type, "cannot work on a scalar")
	}
	if axes := c.Ints("axis"); len(axes) == 1 {
		c.Set("axis", axes[0])
	} else if axes != nil || c.IsNone("axis") && a.NDim() > 1 {
		c.Fail(fault.Value, "does not allow multiple axes")
	}
	return c.Axis(0, a.NDim())
}

// accumulate returns the lazy running reduction of a, by the dtype and out keywords.
func (c *call) accumulate(u *ops.Ufunc, a *Array, axis int) *Array {
	if foldsObjects(u, a, c.DType()) {
		return c.accumulateObjects(u, a, axis, c.DType())
	} else if a.holdsObjects() {
		a = c.cast(a, orDType(c.DType(), dtype.Bool), nil)
	}
	loop := reduceLoop(u, a.DType(), c.accumulatorType(u, a).Native())
	r := kernel.Reduction{Loop: c.checked(loop, "accumulate"), Axes: 1 << axis, Running: true}
	return public(kernel.Reduce(c.Env, r, a.core(), nil))
}

// CumSum returns the running sums along Axis, or of x flattened. Small integers add up
// as 64-bit ones. Other options: WithDType, Out.
func CumSum(x any, opts ...Option) *Array { return cumulate("cumsum", ops.Add, x, opts) }

// CumProd is CumSum for products.
func CumProd(x any, opts ...Option) *Array { return cumulate("cumprod", ops.Multiply, x, opts) }

// CumSum is the function of that name.
func (a *Array) CumSum(opts ...Option) *Array { return CumSum(a, opts...) }

// CumProd is the function of that name.
func (a *Array) CumProd(opts ...Option) *Array { return CumProd(a, opts...) }

func cumulate(name string, u *ops.Ufunc, x any, opts []Option) *Array {
	c := begin(name, opts, "axis", "dtype", "out")
	a, axis := c.alongAxis(c.operand(x))
	return c.conclude(c.accumulate(u, a, axis), a, dtype.Unsafe)
}

// alongAxis returns a and its one axis keyword, or a flattened and 0 if that is not given.
func (c *call) alongAxis(a *Array) (*Array, int) {
	if !c.Has("axis") || a.NDim() == 0 {
		a = c.flat(a)
	}
	return a, c.Axis(0, a.NDim())
}

// WithIncludeInitial makes a cumulative result start with the identity, and so be one longer.
func WithIncludeInitial() Option { return keyword("include_initial", true) }

// CumulativeSum is CumSum as the array API has it: Axis is needed above one axis, and
// it also takes WithIncludeInitial.
func CumulativeSum(x any, opts ...Option) *Array {
	return cumulative("cumulative_sum", ops.Add, x, opts)
}

// CumulativeProd is CumulativeSum for products.
func CumulativeProd(x any, opts ...Option) *Array {
	return cumulative("cumulative_prod", ops.Multiply, x, opts)
}

func cumulative(name string, u *ops.Ufunc, x any, opts []Option) *Array {
	c := begin(name, opts, "axis", "dtype", "out", "include_initial")
	a := c.operand(x)
	if a.NDim() > 1 && !c.Has("axis") {
		c.Fail(fault.Value, "for arrays which have more than one dimension, the axis is required")
	}
	a, axis := c.alongAxis(a)
	result := c.accumulate(u, a, axis)
	if !c.Bool("include_initial", false) {
		return c.conclude(result, a, dtype.Unsafe)
	}
	shape := a.Shape()
	shape[axis]++
	longer := c.create(result.DType(), shape, result.core().Order(), u.Identity)
	c.assign(longer.sliced(axis, 1, shape[axis]-1, 1), result)
	return c.deliver(longer, dtype.Unsafe)
}

// ReduceAt reduces x along one axis over each range from indices[i] to indices[i+1], and
// from the last to the end. Where a range is empty, the result is the element at its
// start. It fails for an index out of range. Options: Axis (0), WithDType, Out.
func ReduceAt(op Op, x, indices any, opts ...Option) *Array {
	c := begin(op.ufunc().Name+".reduceat", opts, "axis", "dtype", "out")
	op.checkBinary(&c, 1)
	a := c.array(x)
	axis, at := c.onlyAxis(a), c.indexArray(indices)
	if at.NDim() != 1 {
		c.Fail(fault.Value, "the indices must have one dimension")
	}
	starts := core.Elements[int](at.core())
	for _, start := range starts {
		if start < 0 || start >= a.shape()[axis] {
			c.Fail(fault.Index, "index %d out-of-bounds [0, %d)", start, a.shape()[axis])
		}
	}
	if foldsObjects(op.ufunc(), a, c.DType()) {
		return c.deliver(c.reduceObjectsAt(op.ufunc(), a, axis, slices.Clone(starts)), dtype.Unsafe)
	}
	loop := reduceLoop(op.ufunc(), a.DType(), c.accumulatorType(op.ufunc(), a))
	shape := a.Shape()
	shape[axis] = len(starts)
	result := c.alloc(loop.Out[0], shape...)
	kernel.ReduceAt(c.Env.ReportingAs("reduceat"), c.checked(loop, kernel.Reducing), result.core(), a.core(), axis, starts)
	return c.deliver(result, dtype.Unsafe)
}

// At applies a ufunc in place to the elements of a that index selects, one after another,
// so that an element selected twice is changed twice. The index is one argument of
// Array.Index, or a Tuple of them. Operand is the ufunc's second, or nil if it has none.
func At(op Op, a *Array, index, operand any, opts ...Option) {
	c := begin(op.ufunc().Name+".at", opts)
	c.operand(a).core().CheckWritable()
	if op.ufunc().Out != 1 || op.ufunc().In > 2 || (op.ufunc().In == 2) != (operand != nil) {
		c.Fail(fault.Value, "needs a ufunc with one result, and a second operand exactly if it is binary")
	}
	operands := []any{a}
	if operand != nil {
		operands = append(operands, c.operand(operand)) // as in NumPy, a Go number is strong here
	}
	if op.ufunc().Func != nil || a.holdsObjects() || operands[len(operands)-1].(*Array).holdsObjects() {
		c.objectsAt(op.ufunc(), a, untupled([]any{index}), operand)
		return
	}
	p := application{ufunc: op.ufunc(), casting: dtype.Unsafe}
	if !p.resolve(&c, operands) {
		c.Fail(fault.Type, "not supported for text and records")
	}
	target, offsets, unit := c.offsets(a, untupled([]any{index}))
	var second *core.Array
	if operand != nil {
		given := c.eval(public(p.args[1]))
		if !core.SameShape(given.core(), offsets.core()) {
			given = BroadcastTo(given, offsets.shape())
		}
		if second = given.core(); core.MayOverlap(second, a.core()) {
			second = c.cast(given, given.DType(), nil).core()
		}
	}
	kernel.At(c.Env, p.loop, target, offsets.core(), unit, second)
}
