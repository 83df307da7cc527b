package zarr

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// A region pairs an array in memory with elements of a stored array, or of one chunk: index i
// along an axis stands for start + i*step. Steps are positive.
type region struct {
	data        *core.Array
	start, step []int
}

// newRegion checks a region of an array of the given shape. A nil start is 0, and a nil step 1.
func newRegion(data *core.Array, start, step, shape []int) region {
	ndim := len(shape)
	if data.NDim() != ndim || start != nil && len(start) != ndim || step != nil && len(step) != ndim {
		fault.Raise(fault.Shape, "a region of shape %s does not have the %d axes of the array", layout.Format(data.Shape()), ndim)
	}
	r := whole(data)
	copy(r.start, start)
	copy(r.step, step)
	for axis, n := range data.Shape() {
		if n <= 1 {
			r.step[axis] = 1
		} else if r.step[axis] < 0 {
			r.data = r.data.Slice(axis, n-1, n, -1)
			r.start[axis], r.step[axis] = r.start[axis]+(n-1)*r.step[axis], -r.step[axis]
		}
		first := r.start[axis]
		if n > 0 && (first < 0 || first >= shape[axis] || r.step[axis] < 1 || n-1 > (shape[axis]-1-first)/r.step[axis]) {
			fault.Raise(fault.Index, "a region is out of bounds for axis %d with size %d", axis, shape[axis])
		}
	}
	return r
}

// whole pairs data with the first elements of a stored array.
func whole(data *core.Array) region {
	return region{data, make([]int, data.NDim()), slices.Repeat([]int{1}, data.NDim())}
}

func (r region) permute(order []int) region {
	if slices.IsSorted(order) {
		return r
	}
	return region{r.data.Permute(order), permute(r.start, order), permute(r.step, order)}
}

// covers reports whether r has every element of a chunk, of which only those within extent count.
func (r region) covers(extent []int) bool { return slices.Equal(r.data.Shape(), extent) }

// locate returns where r's elements lie among those of a chunk with the given strides.
func (r region) locate(strides []int) (offset int, at layout.Strided) {
	at = layout.Strided{Shape: r.data.Shape(), Strides: make([]int, len(strides))}
	for axis, stride := range strides {
		offset += r.start[axis] * stride
		if at.Strides[axis] = stride; at.Shape[axis] > 1 {
			at.Strides[axis] *= r.step[axis]
		}
	}
	return offset, at
}

// within returns the view of a chunk that r stands for.
func (r region) within(chunk *core.Array) *core.Array {
	offset, at := r.locate(chunk.Strides())
	return chunk.View(chunk.DType(), offset, at.Shape, at.Strides)
}

// A cut is a region divided among the chunks that it touches, which are numbered in C order.
type cut struct {
	region
	chunk  []int // the shape of each
	counts []int // how many it touches along each axis
}

func (r region) cut(chunk []int) cut {
	c := cut{r, chunk, make([]int, len(chunk))}
	for axis, n := range r.data.Shape() {
		if c.counts[axis] = n; n > 0 && r.step[axis] < chunk[axis] {
			c.counts[axis] = (r.start[axis]+(n-1)*r.step[axis])/chunk[axis] - r.start[axis]/chunk[axis] + 1
		}
	}
	return c
}

func (c cut) len() int { return layout.Size(c.counts) }

// coords returns the place of chunk i in the grid of chunks.
func (c cut) coords(i int) []int {
	coords := make([]int, len(c.chunk))
	for axis, size := range slices.Backward(c.chunk) {
		k := i % c.counts[axis]
		i /= c.counts[axis]
		if coords[axis] = c.start[axis]/size + k; c.step[axis] >= size {
			coords[axis] = (c.start[axis] + k*c.step[axis]) / size
		}
	}
	return coords
}

// part returns what lies in the chunk at coords, as a region of that chunk.
func (c cut) part(coords []int) region {
	start, shape, offset := make([]int, len(coords)), make([]int, len(coords)), 0
	for axis, size := range c.chunk {
		from, step := c.start[axis]-coords[axis]*size, c.step[axis]
		skipped := arith.CeilDiv(max(-from, 0), step)
		start[axis] = from + skipped*step
		shape[axis] = min(c.data.Shape()[axis]-skipped, (size-1-start[axis])/step+1)
		offset += skipped * c.data.Strides()[axis]
	}
	return region{c.data.View(c.data.DType(), offset, shape, c.data.Strides()), start, c.step}
}

// extent returns how much of the chunk at coords lies within an array of the given shape.
func (c cut) extent(coords, shape []int) []int {
	extent := make([]int, len(coords))
	for axis, size := range c.chunk {
		extent[axis] = min(size, shape[axis]-coords[axis]*size)
	}
	return extent
}
