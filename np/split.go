package np

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// headerBytes is about the memory that one view takes.
const headerBytes = 128

// Split cuts x into views along Axis (0). If at is an integer, there are that many, and
// it fails unless they are equal; otherwise at lists the positions of the cuts.
func Split(x, at any, opts ...Option) []*Array {
	c := begin("split", opts, "axis")
	return c.split(c.operand(x), at, c.Int("axis", 0), true)
}

// ArraySplit is like Split, but makes the first views one longer if they cannot be equal.
func ArraySplit(x, at any, opts ...Option) []*Array {
	c := begin("array_split", opts, "axis")
	return c.split(c.operand(x), at, c.Int("axis", 0), false)
}

// VSplit is Split along the first of two or more axes.
func VSplit(x, at any) []*Array { return splitAlong("vsplit", x, at, 0, 2) }

// HSplit is Split along the second axis, or along the only one.
func HSplit(x, at any) []*Array { return splitAlong("hsplit", x, at, 1, 1) }

// DSplit is Split along the third axis.
func DSplit(x, at any) []*Array { return splitAlong("dsplit", x, at, 2, 3) }

func splitAlong(name string, x, at any, axis, minAxes int) []*Array {
	c := begin(name, nil)
	a := c.operand(x)
	if a.NDim() < minAxes {
		c.Fail(fault.Shape, "only works on arrays of %d or more dimensions", minAxes)
	}
	return c.split(a, at, min(axis, a.NDim()-1), true)
}

func (c *call) split(a *Array, at any, axis int, equal bool) []*Array {
	if axis < -a.NDim() || axis >= a.NDim() {
		c.Fail(fault.Index, "axis %d is out of range for shape %s", axis, layout.Format(a.shape()))
	}
	axis = layout.Axis(axis, a.NDim())
	n := a.shape()[axis]
	var cuts []int
	if c.operand(at).NDim() == 0 {
		sections, _ := core.AsFloat(at)
		cuts = c.evenCuts(n, int(sections), equal)
	} else {
		cuts = integers(c.Name, at)
	}
	c.Env.Reserve(layout.Bytes([]int{len(cuts)}, headerBytes))
	views, from := make([]*Array, len(cuts)+1), 0
	for i, to := range append(cuts, n) {
		start, count, _ := Span(from, to).resolve(n)
		views[i], from = a.sliced(axis, start, count, 1), to
	}
	return views
}

func (c *call) evenCuts(n, sections int, equal bool) []int {
	switch {
	case sections == 0 && equal:
		c.Fail(fault.ZeroDivision, "cannot split into 0 sections")
	case sections <= 0:
		c.Fail(fault.Value, "number of sections must be larger than 0")
	case equal && n%sections != 0:
		c.Fail(fault.Shape, "a length of %d does not result in an equal division into %d", n, sections)
	}
	cuts := core.Make[int](c.Env, sections-1)
	for i := range cuts {
		cuts[i] = (i+1)*(n/sections) + min(i+1, n%sections)
	}
	return cuts
}

// Unstack returns a view of each entry of x along Axis (0), without that axis.
func Unstack(x any, opts ...Option) []*Array {
	c := begin("unstack", opts, "axis")
	a := c.operand(x)
	if a.NDim() == 0 {
		c.Fail(fault.Shape, "input array must be at least 1-d")
	}
	a = MoveAxis(a, c.Axis(0, a.NDim()), 0)
	c.Env.Reserve(layout.Bytes(a.shape()[:1], headerBytes))
	views := make([]*Array, a.Len())
	for i := range views {
		views[i] = c.index(a, i)
	}
	return views
}
