package np

import (
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// ApplyAlongAxis calls f on a view of each lane of x along axis. The axes of f's results
// take the place of that one, and the first result sets their dtype and shape.
func ApplyAlongAxis(f func(lane *Array) *Array, axis int, x any, opts ...Option) *Array {
	c := begin("apply_along_axis", opts)
	c.needs(f != nil)
	a := c.array(x)
	axis = layout.Axis(axis, a.NDim())
	lanes := MoveAxis(a, axis, -1).core()
	last := lanes.NDim() - 1
	outer := layout.Strided{Shape: lanes.Shape()[:last], Strides: lanes.Strides()[:last]}
	var results *Array
	next := 0
	for offset := range outer.Offsets {
		c.Env.Poll()
		result := c.operand(f(public(lanes.View(a.DType(), offset, lanes.Shape()[last:], lanes.Strides()[last:]))))
		if results == nil {
			results = c.zeros(result.DType(), append([]int{layout.Size(outer.Shape)}, result.shape()...)...)
		}
		c.set(results, result, next)
		next++
	}
	if results == nil {
		c.Fail(fault.Value, "cannot apply a function when any iteration dimension is 0")
	}
	results = c.reshape(results, slices.Concat(outer.Shape, results.shape()[1:]))
	all := layout.Identity(results.NDim())
	return results.permuted(slices.Concat(all[:axis], all[last:], all[axis:last]))
}

// ApplyOverAxes calls f on x and the first of axes, then on that result and the second,
// and so on. An axis that f removes is put back with length 1.
func ApplyOverAxes(f func(a *Array, axis int) *Array, x any, axes []int) *Array {
	c := begin("apply_over_axes", nil)
	c.needs(f != nil)
	a := c.array(x)
	ndim := a.NDim()
	for _, axis := range axes {
		axis = layout.Axis(axis, ndim)
		if a = c.operand(f(a, axis)); a.NDim() != ndim {
			a = ExpandDims(a, axis)
		}
		if a.NDim() != ndim {
			c.Fail(fault.Shape, "the function is not returning an array of the correct shape")
		}
	}
	return a
}
