package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
)

// ArgMax returns the position of the first largest element, or of the first NaN, along
// Axis or in x flattened. It fails for no elements. Other options: KeepDims, Out.
func ArgMax(x any, opts ...Option) *Array { return argExtreme("argmax", ops.Maximum, x, opts) }

// ArgMin is ArgMax for the smallest element.
func ArgMin(x any, opts ...Option) *Array { return argExtreme("argmin", ops.Minimum, x, opts) }

// ArgMax is the function of that name.
func (a *Array) ArgMax(opts ...Option) *Array { return ArgMax(a, opts...) }

// ArgMin is the function of that name.
func (a *Array) ArgMin(opts ...Option) *Array { return ArgMin(a, opts...) }

func argExtreme(name string, u *ops.Ufunc, x any, opts []Option) *Array {
	c := begin(name, opts, "axis", "keepdims", "out")
	whole := c.operand(x)
	a, axis := c.alongAxis(whole)
	n := a.shape()[axis]
	if n == 0 {
		c.Fail(fault.Value, "attempt to get %s of an empty sequence", name)
	}
	var positions *Array
	switch {
	case a.DType().HasObject():
		positions = c.argExtremeOfObjects(u, a, axis)
	case !kernel.Handles(a.DType()):
		positions = c.searchByComparing(u, a, axis)
	case a.Size() <= fewToSearch && a.core().IsSlice() && a.DType() == dtype.Float64:
		positions = searchFew[float64](&c, u, a, axis)
	case a.Size() <= fewToSearch && a.core().IsSlice() && a.DType() == dtype.Int64:
		positions = searchFew[int64](&c, u, a, axis)
	case liesInRows(a, axis):
		positions = c.searchRows(u, a, axis)
	default:
		positions = c.search(u, a, axis)
	}
	if c.Bool("keepdims", false) {
		shape := slices.Repeat([]int{1}, whole.NDim())
		if c.Has("axis") && whole.NDim() > 0 {
			copy(shape, whole.shape())
			shape[axis] = 1
		}
		positions = c.reshape(positions, shape)
	}
	return c.conclude(positions, whole, dtype.SameKind)
}

// fewToSearch elements take less time to compare one by one than kernels do to start.
const fewToSearch = 400

func searchFew[T int64 | float64](c *call, u *ops.Ufunc, a *Array, axis int) *Array {
	shape, greatest := a.shape(), u == ops.Maximum
	n, step := shape[axis], layout.Size(shape[axis+1:])
	result := core.Uninitialised(c.Env, dtype.Int64, slices.Concat(shape[:axis], shape[axis+1:]), nil)
	items, positions := core.Elements[T](a.core()), core.Elements[int](result)
	for k := range positions {
		line := items[k/step*step*n+k%step:]
		best, at := line[0], 0
		for i := 1; i < n && best == best; i++ { // the first NaN wins
			if x := line[i*step]; greatest && x > best || !greatest && x < best || x != x {
				best, at = x, i
			}
		}
		positions[k] = at
	}
	return public(result)
}

// search runs vectors across the axis: to find the extremes, and then the least positions that hold them.
func (c *call) search(u *ops.Ufunc, a *Array, axis int) *Array {
	a = a.Lazy()
	n, axes := a.shape()[axis], layout.AxisSet(1)<<axis
	hit := c.apply(ops.Equal, a, c.reduce(a, reduction{ufunc: u, axes: axes, keepDims: true}))
	if a.DType().IsInexact() || a.DType().IsTime() {
		hit = c.apply(ops.LogicalOr, hit, c.apply(ops.NotEqual, a, a))
	}
	numbers := c.counting(n)
	if a.ItemSize() < 8 && fits(n, dtype.Int32) {
		numbers = c.cast(numbers, dtype.Int32, nil) // to match the elements' lanes
	}
	numbers = c.along(numbers, axis, a.NDim())
	return c.cast(c.reduce(c.apply(ops.Where, hit, numbers, n), reduction{ufunc: ops.Minimum, axes: axes}), dtype.Int64, nil)
}

// liesInRows reports whether an axis is long enough for vectors, and the closest in memory.
func liesInRows(a *Array, axis int) bool {
	const vector = 8
	strides := a.core().Strides()
	for other, n := range a.shape() {
		if n > 1 && layout.Abs(strides[other]) < layout.Abs(strides[axis]) {
			return false
		}
	}
	return a.shape()[axis] >= vector && a.Size() > 0
}

func (c *call) searchRows(u *ops.Ufunc, a *Array, axis int) *Array {
	if axis != a.NDim()-1 {
		a = MoveAxis(a, axis, -1)
	}
	shape, n := a.shape()[:a.NDim()-1], a.shape()[a.NDim()-1]
	return public(kernel.Search(c.Env, u, c.reshape(a, []int{a.Size() / n, n}).core(), shape))
}

// searchByComparing serves text: it halves the candidates until one is left.
func (c *call) searchByComparing(u *ops.Ufunc, a *Array, axis int) *Array {
	better := ops.Greater
	if u == ops.Minimum {
		better = ops.Less
	}
	a = MoveAxis(a, axis, -1)
	last := a.NDim() - 1
	positions := BroadcastTo(c.counting(a.shape()[last]), a.shape())
	for n := a.shape()[last]; n > 1; n = (n + 1) / 2 {
		// An odd one out meets itself.
		right := c.apply(ops.Minimum, Arange(1, n+1, 2), n-1)
		left := Whole.Step(2)
		wins := c.apply(better, c.index(a, Ellipsis, right), c.index(a, Ellipsis, left))
		a = c.apply(ops.Where, wins, c.index(a, Ellipsis, right), c.index(a, Ellipsis, left))
		positions = c.apply(ops.Where, wins, c.index(positions, Ellipsis, right), c.index(positions, Ellipsis, left))
	}
	return c.cast(positions.without(1<<last), dtype.Int64, nil)
}
