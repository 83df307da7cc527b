package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/sorting"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// WithSide says where SearchSorted places a value among its equals: "left", the default, or "right".
func WithSide(side string) Option { return keyword("side", side) }

// WithSorter gives SearchSorted the positions that sort its vector, as from ArgSort.
func WithSorter(positions any) Option { return keyword("sorter", positions) }

// SearchSorted returns, in the shape of values, the int64 positions at which they would
// have to be inserted to keep the vector x in Sort's order. It does not check that x is
// sorted. Options: WithSide, WithSorter.
func SearchSorted(x, values any, opts ...Option) *Array {
	c := begin("searchsorted", opts, "side", "sorter")
	a := c.array(x)
	if _, isArray := values.(*Array); !isArray && a.holdsObjects() { // a dtype of their own could round or cut them
		values = c.operandOf(values, a.DType())
	}
	needles := c.array(values)
	right := c.Choice("side", "left", "right") == "right"
	if a.NDim() != 1 {
		c.Fail(fault.Shape, "the sorted array must have one axis, not %d", a.NDim())
	}
	var sorter []int64
	if c.Has("sorter") {
		positions := c.array(c.Any("sorter"))
		if !positions.DType().IsInteger() || positions.NDim() != 1 {
			c.Fail(fault.Type, "sorter must be a vector of integers")
		}
		if positions.Size() != a.Size() {
			c.Fail(fault.Shape, "sorter has %d elements, but the array has %d", positions.Size(), a.Size())
		}
		sorter = core.Elements[int64](c.dense(positions, dtype.Int64).core())
	}
	return c.searchSorted(a, needles, sorter, right)
}

// SearchSorted is the function of that name.
func (a *Array) SearchSorted(values any, opts ...Option) *Array {
	return SearchSorted(a, values, opts...)
}

func (c *call) searchSorted(a, needles *Array, sorter []int64, right bool) *Array {
	dt := a.DType().Native()
	if needles.DType() != dt {
		dt = c.resultType(a, needles).Native()
	}
	if dt.HasObject() {
		return c.searchObjects(a, needles, dt, sorter, right)
	}
	if a.Size() <= 4*needles.Size() { // a copy costs less than it saves
		a = c.dense(a, dt)
	}
	sorted, flat := c.operandOf(a, dt).core(), c.flat(c.dense(needles, dt)).core()
	places := c.alloc(dtype.Int64, needles.shape()...)
	core.Guard(func() { sorting.Search(c.Env, places.core(), sorted, flat, sorter, right) }, sorted)
	return places
}
