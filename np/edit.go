package np

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// onAxis returns the indices that apply index to one axis.
func onAxis(axis int, index any) []any { return append(slices.Repeat([]any{Whole}, axis), index) }

// editedAxis is alongAxis for functions that take no axis of a scalar.
func (c *call) editedAxis(x any) (*Array, int) {
	a := c.array(x)
	if c.Has("axis") {
		return a, c.Axis(0, a.NDim())
	}
	return c.flat(a), 0
}

// editedOrder returns the layout of an edited copy of a.
func editedOrder(a *Array) layout.Order {
	if a.inOrder('F') && !a.inOrder('C') {
		return layout.Fortran(a.NDim())
	}
	return nil
}

// Delete returns a copy of x without some entries along Axis, or of x flattened. They
// are given as a position, a Slice, positions or a mask.
func Delete(x, which any, opts ...Option) *Array {
	c := begin("delete", opts, "axis")
	a, axis := c.editedAxis(x)
	if i, one := which.(int); one {
		i = position(i, a.shape()[axis], axis)
		return c.spliced(a, axis, i, i+1, 0)
	}
	if which == nil {
		c.Fail(fault.Index, "the positions must be integers, not None")
	}
	keep := c.create(dtype.Bool, a.shape()[axis:axis+1], nil, true)
	_, slice := which.(Slice)
	if !slice {
		if mask := c.operand(which); mask.DType() == dtype.Bool && !slices.Equal(mask.shape(), keep.shape()) {
			c.Fail(fault.Shape, "a boolean array must be one dimensional and match the axis length of %d", keep.Size())
		}
	}
	c.set(keep, false, which)
	if a.NDim() == 1 || !slice && c.operand(which).Size() != 1 {
		return c.index(a, onAxis(axis, keep)...)
	}
	if editedOrder(a) != nil {
		return c.take(a.T(), c.flatNonzero(keep), a.NDim()-1-axis).T()
	}
	return c.take(a, c.flatNonzero(keep), axis)
}

// Insert returns a copy of x with values put in before some entries along Axis, or of x
// flattened. They are given as a position, a Slice, positions or a mask.
func Insert(x, before, values any, opts ...Option) *Array {
	c := begin("insert", opts, "axis")
	a, axis := c.editedAxis(x)
	n, added := a.shape()[axis], c.operandOf(values, a.DType())
	positions, scalar := c.insertPositions(before, n, axis)
	if len(positions) == 1 { // any number of entries may go in there
		added = c.raised(added, a.NDim())
		if scalar {
			added = MoveAxis(added, 0, axis)
		}
		result := c.spliced(a, axis, positions[0], positions[0], added.shape()[axis])
		c.assign(result.sliced(axis, positions[0], added.shape()[axis], 1), added)
		return result
	}
	// Each new entry moves up by those that go in before it.
	order := layout.Identity(len(positions))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(positions[i], positions[j]) })
	for rank, i := range order {
		positions[i] += rank
	}
	shape := a.Shape()
	shape[axis] += len(positions)
	result, old := c.create(a.DType(), shape, editedOrder(a), nil), c.create(dtype.Bool, shape[axis:axis+1], nil, true)
	c.set(old, false, positions)
	c.set(result, added, onAxis(axis, positions)...)
	c.set(result, a, onAxis(axis, old)...)
	return result
}

func (c *call) insertPositions(before any, n, axis int) (positions []int, scalar bool) {
	if s, ok := before.(Slice); ok {
		before = c.index(c.counting(n), s)
	}
	at := c.operand(before)
	if at.NDim() > 1 || at.DType() == dtype.Bool && at.NDim() == 0 {
		c.Fail(fault.Value, "the positions must be one dimensional or a scalar")
	}
	if at.DType() == dtype.Bool {
		before = c.flatNonzero(at)
	} else if _, isArray := before.(*Array); !at.DType().IsInteger() && (isArray || at.Size() > 0) && at.Size() != 1 {
		c.Fail(fault.Index, "the positions must be integers, not %v", at.DType())
	}
	positions = slices.Clone(core.Elements[int](c.indexArray(before).core()))
	for i, p := range positions {
		if p != n {
			positions[i] = position(p, n, axis)
		}
	}
	return positions, at.NDim() == 0
}

// TrimZeros returns the view of x without the zeros around its edges. Options: Axis, and
// WithTrim: at the front ("f"), the back ("b") or both ("fb").
func TrimZeros(x any, opts ...Option) *Array {
	c := begin("trim_zeros", opts, "trim", "axis")
	c.Set("trim", strings.ToLower(c.String("trim", "fb")))
	a, ends := c.array(x), c.Choice("trim", "fb", "bf", "f", "b")
	axes, truth := c.Axes(a.NDim()), a
	if a.DType() == dtype.Object { // None and empty text are false, and no zeros
		truth = c.apply(ops.NotEqual, a, 0)
	}
	truth = c.truth(truth)
	for axis, n := range truth.shape() {
		if !axes.Has(axis) {
			continue
		}
		others := reduction{ufunc: ops.LogicalOr, axes: layout.AllAxes(a.NDim()) &^ (1 << axis)}
		used := core.Elements[int](c.flatNonzero(c.reduce(truth, others)).core())
		start, stop := 0, n
		if len(used) == 0 {
			stop = 0
		}
		if len(used) > 0 && ends != "b" {
			start = used[0]
		}
		if len(used) > 0 && ends != "f" {
			stop = used[len(used)-1] + 1
		}
		a = a.sliced(axis, start, stop-start, 1)
	}
	return a
}

// spliced returns a copy of a with room for so many entries along an axis, in place of those from lo to hi.
func (c *call) spliced(a *Array, axis, lo, hi, room int) *Array {
	shape, rest := a.Shape(), a.shape()[axis]-hi
	shape[axis] = lo + room + rest
	result := c.allocIn(a.DType(), shape, editedOrder(a))
	c.assign(result.sliced(axis, 0, lo, 1), a.sliced(axis, 0, lo, 1))
	c.assign(result.sliced(axis, lo+room, rest, 1), a.sliced(axis, hi, rest, 1))
	return result
}
