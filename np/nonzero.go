package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/move"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Nonzero returns the positions of x's non-zero elements in C order, as one array for
// each axis. It fails if x has no axes.
func Nonzero(x any, opts ...Option) []*Array {
	c := begin("nonzero", opts)
	a := c.operand(x)
	if a.NDim() == 0 {
		c.Fail(fault.Value, "calling nonzero on 0d arrays is not allowed")
	}
	return c.nonzero(a)
}

// Nonzero is the function of that name.
func (a *Array) Nonzero(opts ...Option) []*Array { return Nonzero(a, opts...) }

// FlatNonzero returns the positions of the non-zero elements in x flattened.
func FlatNonzero(x any, opts ...Option) *Array {
	c := begin("flatnonzero", opts)
	return c.flatNonzero(c.operand(x))
}

// ArgWhere returns the positions of x's non-zero elements, one row for each.
func ArgWhere(x any, opts ...Option) *Array {
	c := begin("argwhere", opts)
	a := c.operand(x)
	flat := c.flatNonzero(a)
	result := c.alloc(dtype.Int64, flat.Size(), a.NDim())
	for axis, positions := range c.unravel(flat, a.shape()) {
		c.assign(c.index(result, Whole, axis), positions)
	}
	return result
}

// CountNonzero returns the number of non-zero elements, over all axes by default.
// Options: Axis, KeepDims.
func CountNonzero(x any, opts ...Option) *Array {
	c := begin("count_nonzero", opts, "axis", "keepdims")
	a := c.operand(x)
	if mask, ok := c.plainMask(a); ok {
		return c.scalar(move.CountTrue(mask), dtype.Int64)
	}
	r := reduction{ufunc: ops.Add, axes: c.reducedAxes(a), keepDims: c.Bool("keepdims", false)}
	return c.conclude(c.reduce(c.truth(a.Lazy()), r), a, dtype.Unsafe)
}

// truth returns whether each element of a is non-zero, which is lazy if a is.
func (c *call) truth(a *Array) *Array {
	if !a.DType().IsRecord() {
		return c.operandOf(a, dtype.Bool)
	}
	truth := c.zeros(dtype.Bool, a.shape()...)
	for _, name := range a.DType().Names() {
		field := c.truth(c.index(a, name))
		inner := layout.AllAxes(field.NDim()) &^ layout.AllAxes(a.NDim())
		truth = c.eval(c.apply(ops.LogicalOr, truth, c.reduce(field, reduction{ufunc: ops.LogicalOr, axes: inner})))
	}
	return truth
}

func (c *call) flatNonzero(a *Array) *Array {
	return public(move.TruePositions(c.Env, core.Elements[byte](c.dense(c.truth(a), dtype.Bool).core())))
}

func (c *call) nonzero(a *Array) []*Array { return c.unravel(c.flatNonzero(a), a.shape()) }

// unravel returns the coordinates, axis by axis, of valid flat positions in a shape.
func (c *call) unravel(flat *Array, shape []int) []*Array {
	coordinates := make([]*Array, len(shape))
	for axis := len(shape) - 1; axis > 0; axis-- {
		flat, coordinates[axis] = DivMod(flat, shape[axis], c.pass()...)
	}
	if len(shape) > 0 {
		coordinates[0] = flat
	}
	return coordinates
}
