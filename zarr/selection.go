package zarr

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A selection is what basic indices take from a stored array.
type selection struct {
	shape       []int // of the result
	start, step []int // along each stored axis
	axes        []int // the result's axis for each stored axis, or -1 for one that an integer took
}

func selectFrom(shape []int, indices []any) (s selection) {
	for _, index := range spelt(indices, len(shape)) {
		axis := len(s.axes)
		if slice, ok := index.(np.Slice); ok {
			start, count, step := npcall.Resolve(slice, shape[axis])
			s.start, s.step, s.axes = append(s.start, start), append(s.step, step), append(s.axes, len(s.shape))
			s.shape = append(s.shape, count)
		} else if at, ok := index.(int); ok {
			if at < -shape[axis] || at >= shape[axis] {
				fault.Raise(fault.Index, "index %d is out of bounds for axis %d with size %d", at, axis, shape[axis])
			}
			s.start, s.step, s.axes = append(s.start, (at+shape[axis])%shape[axis]), append(s.step, 1), append(s.axes, -1)
		} else {
			s.shape = append(s.shape, 1)
		}
	}
	layout.CheckAxes(len(s.shape))
	return s
}

// spelt returns indices as an int or an np.Slice for each axis, with any np.NewAxis among them.
func spelt(indices []any, ndim int) (items []any) {
	if len(indices) == 1 {
		if tuple, ok := indices[0].(np.Tuple); ok {
			indices = tuple
		}
	}
	used, ellipsis := 0, -1
	for _, index := range indices {
		switch x := index.(type) {
		case np.Slice:
			items, used = append(items, x), used+1
		case nil, np.Marker:
			if x != np.Ellipsis {
				items = append(items, np.NewAxis)
			} else if ellipsis >= 0 {
				fault.Raise(fault.Index, "an index can only have a single ellipsis ('...')")
			} else {
				ellipsis = len(items)
			}
		default:
			at, ok := core.AsInt(index)
			if a, isArray := index.(*np.Array); isArray && a.DType() == dtype.Bool || !ok || index == true || index == false {
				fault.Raise(fault.Index, "a stored array takes integers, slices, Ellipsis and NewAxis as indices, not %s", fault.TypeName(index))
			}
			items, used = append(items, at), used+1
		}
	}
	if used > ndim {
		fault.Raise(fault.Index, "too many indices for array: array is %d-dimensional, but %d were indexed", ndim, used)
	}
	if ellipsis < 0 {
		ellipsis = len(items)
	}
	return slices.Insert(items, ellipsis, slices.Repeat([]any{np.Whole}, ndim-used)...)
}

// align returns a view of a, which has the shape of the result, with the stored axes.
func (s selection) align(a *core.Array) *core.Array {
	shape, strides := make([]int, len(s.axes)), make([]int, len(s.axes))
	for i, axis := range s.axes {
		if shape[i] = 1; axis >= 0 {
			shape[i], strides[i] = a.Shape()[axis], a.Strides()[axis]
		}
	}
	return a.View(a.DType(), 0, shape, strides)
}
