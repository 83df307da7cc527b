package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// along returns a view of a's elements along one of ndim axes.
func (c *call) along(a *Array, axis, ndim int) *Array {
	shape := slices.Repeat([]int{1}, ndim)
	shape[axis] = a.Size()
	return c.reshape(a, shape)
}

// Indices returns the coordinates of every element of a shape: entry i of the result
// holds the positions along axis i. Option: WithDType (int64).
func Indices(shape []int, opts ...Option) *Array {
	c := begin("indices", opts, "dtype")
	grid := c.zeros(orDType(c.DType(), dtype.Int64), append([]int{len(shape)}, shape...)...)
	for axis, positions := range IndicesSparse(shape, opts...) {
		c.set(grid, positions, axis)
	}
	return grid
}

// IndicesSparse is Indices as one array for each axis, of length 1 along the others.
func IndicesSparse(shape []int, opts ...Option) []*Array {
	c := begin("indices", opts, "dtype")
	layout.Bytes(shape, 1)
	grid := make([]*Array, len(shape))
	for axis, n := range shape {
		grid[axis] = c.along(c.operandOf(c.counting(n), c.DType()), axis, len(shape))
	}
	return grid
}

// FromFunction returns f of the coordinates of every element of a shape, given as one
// array for each axis. Option: WithDType, of the coordinates (float64).
func FromFunction(f func(coordinates ...*Array) *Array, shape []int, opts ...Option) *Array {
	c := begin("fromfunction", opts, "dtype")
	c.needs(f != nil)
	return f(Unstack(Indices(shape, c.with(WithDType(orDType(c.DType(), dtype.Float64)))...))...)
}

// WithIndexing sets the order of Meshgrid's first two axes: "xy" (Cartesian) or "ij" (matrix).
func WithIndexing(indexing string) Option { return keyword("indexing", indexing) }

// WithSparse makes Meshgrid leave each result at length 1 along the other axes.
func WithSparse() Option { return keyword("sparse", true) }

// Meshgrid returns coordinate arrays from a slice of coordinate vectors.
// Options: WithIndexing ("xy"), WithSparse, and WithCopy(false) for read-only views.
func Meshgrid(vectors any, opts ...Option) []*Array {
	c := begin("meshgrid", opts, "indexing", "sparse", "copy")
	grid := c.arrays(vectors)
	cartesian := c.Choice("indexing", "xy", "ij") == "xy" && len(grid) > 1
	shapes := make([][]int, len(grid))
	for i, a := range grid {
		axis := i
		if cartesian && i < 2 {
			axis = 1 - i
		}
		grid[i] = c.along(c.eval(a), axis, len(grid))
		shapes[i] = grid[i].shape()
	}
	for i := range grid {
		if !c.Bool("sparse", false) {
			grid[i] = BroadcastTo(grid[i], BroadcastShapes(shapes...))
		}
		if c.Bool("copy", true) {
			grid[i] = c.cast(grid[i], grid[i].DType(), nil)
		}
	}
	return grid
}

// Ix returns index arrays that select the cross product of vectors of positions or of
// bools, as NumPy's ix_ does. Index takes them as they are: a.Index(Ix(rows, cols)).
// An array of positions gives a view. It fails for an operand that is no vector.
func Ix(vectors ...any) []*Array {
	c := begin("ix_", nil)
	indices := make([]*Array, len(vectors))
	for i, x := range vectors {
		a := c.array(x)
		if _, given := x.(*Array); !given && a.Size() == 0 {
			a = c.operandOf(a, dtype.Int64)
		}
		if a.NDim() != 1 {
			c.Fail(fault.Shape, "cross index must be 1 dimensional")
		}
		if a.DType() == dtype.Bool {
			a = c.flatNonzero(a)
		}
		indices[i] = c.along(a, i, len(vectors))
	}
	return indices
}

// UnravelIndex returns the coordinates in a shape of flat positions, one array for each
// axis. It fails for a position out of range. Option: WithOrder ("C" or "F").
func UnravelIndex(indices any, shape []int, opts ...Option) []*Array {
	c := begin("unravel_index", opts, "order")
	flat, size := c.indexArray(c.operand(indices)), layout.Bytes(shape, 1)
	if len(shape) == 0 && flat.NDim() > 0 {
		c.Fail(fault.Value, "multiple indices are not supported for 0d arrays")
	}
	for _, i := range core.Elements[int](flat.core()) {
		if i < 0 || i >= size {
			c.Fail(fault.Value, "index %d is out of bounds for array with size %d", i, size)
		}
	}
	flat = c.cast(flat, dtype.Int64, nil)
	if c.Order('C', len(shape), nil) == nil {
		return c.unravel(flat, shape)
	}
	coordinates := c.unravel(flat, reversed(shape))
	slices.Reverse(coordinates)
	return coordinates
}

func reversed[T any](s []T) []T {
	s = slices.Clone(s)
	slices.Reverse(s)
	return s
}

// RavelMultiIndex returns the flat positions in a shape of coordinates, which are a
// slice with one operand for each axis. Options: WithOrder ("C" or "F"), and WithMode:
// "raise", "wrap" or "clip".
func RavelMultiIndex(coordinates any, shape []int, opts ...Option) *Array {
	c := begin("ravel_multi_index", opts, "mode", "order")
	items := c.items(coordinates)
	modes := slices.Repeat([]any{c.Any("mode")}, len(shape))
	if _, single := c.Any("mode").(string); c.Has("mode") && !single {
		modes = c.items(c.Any("mode"))
	}
	if len(items) != len(shape) || len(modes) != len(shape) {
		c.Fail(fault.Value, "needs one coordinate and one mode for each of the %d axes", len(shape))
	}
	layout.Bytes(shape, 1)
	strides := make([]int, len(shape))
	c.Order('C', len(shape), nil).Fill(strides, shape, 1)
	flat := c.zeros(dtype.Int64).Lazy()
	for axis, x := range items {
		c.Set("mode", modes[axis])
		flat = c.apply(ops.Add, flat, c.apply(ops.Multiply, c.confine(c.indexArray(c.operand(x)), shape[axis]).Lazy(), strides[axis]))
	}
	return c.eval(flat)
}

// confine is applyMode where "raise" allows no negative positions either.
func (c *call) confine(positions *Array, n int) *Array {
	positions = c.applyMode(positions, n)
	for _, i := range core.Elements[int](positions.core()) {
		if i < 0 || i >= n {
			c.Fail(fault.Value, "invalid entry %d for a length of %d", i, n)
		}
	}
	return positions
}
