package np

import (
	"math/big"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// BroadcastTo returns a read-only view of x with the given shape, in which elements
// repeat. It fails if x does not broadcast to that.
func BroadcastTo(x any, shape []int) *Array {
	a := asOperand("broadcast_to", x)
	layout.Bytes(shape, a.ItemSize())
	if !layout.BroadcastsTo(a.shape(), shape) {
		fault.Raise(fault.Shape, "cannot broadcast an array of shape %s to shape %s", layout.Format(a.shape()), layout.Format(shape))
	}
	shape = slices.Clone(shape)
	return a.view(func(h *core.Array) *core.Array { return h.Broadcast(shape).Mark(core.ReadOnly) })
}

// BroadcastShapes returns the shape that all the shapes broadcast to, and fails if there is none.
func BroadcastShapes(shapes ...[]int) []int {
	common := []int{}
	for _, shape := range shapes {
		layout.Bytes(shape, 1)
		widened, ok := layout.Broadcast(slices.Clone(common), shape)
		if !ok {
			fault.Raise(fault.Shape, "shape mismatch: objects cannot be broadcast to a single shape: %s and %s", layout.Format(common), layout.Format(shape))
		}
		common = widened
	}
	return common
}

// BroadcastArrays returns views of the operands that all have one shape. Those in which
// elements repeat are read-only.
func BroadcastArrays(operands ...any) []*Array {
	c := begin("broadcast_arrays", nil)
	arrays, shapes := make([]*Array, len(operands)), make([][]int, len(operands))
	for i, x := range operands {
		arrays[i] = c.operand(x)
		shapes[i] = arrays[i].shape()
	}
	common := BroadcastShapes(shapes...)
	for i, a := range arrays {
		if !slices.Equal(a.shape(), common) {
			arrays[i] = BroadcastTo(a, common)
		}
	}
	return arrays
}

// MayShareMemory reports whether the spans of memory of two arrays meet. It is quick,
// and true also for arrays that only interleave.
func MayShareMemory(x, y any) bool {
	c := begin("may_share_memory", nil)
	return core.MayOverlap(c.array(x).core(), c.array(y).core())
}

// SharesMemory reports whether two arrays have a byte in common. For contrived strides
// that may take long, so it takes WithContext and WithMaxWork.
func SharesMemory(x, y any, opts ...Option) bool {
	c := begin("shares_memory", opts, "max_work")
	if _, isHuge := c.Any("max_work").(*big.Int); isHuge {
		c.Fail(fault.Overflow, "max_work is too large")
	}
	work := c.Int("max_work", -1)
	if work < -2 {
		c.Fail(fault.Value, "max_work must be a count, or -1 for no limit, not %d", work)
	}
	a, b := c.array(x).core(), c.array(y).core()
	if !core.MayOverlap(a, b) {
		return false
	}
	spend := func() {
		if c.Env.Poll(); work == 0 {
			c.Fail(fault.TooHard, "Exceeded max_work")
		}
		work--
	}
	spend()
	distance := int(uintptr(b.Data()) - uintptr(a.Data()))
	return layout.Share(a.Strided(), a.DType().ItemSize(), b.Strided(), b.DType().ItemSize(), distance, spend)
}

// WithMaxWork makes [SharesMemory] fail once it has tried so many candidates.
func WithMaxWork(candidates int) Option { return keyword("max_work", candidates) }

// WithStrides sets the strides of the result, in bytes.
func WithStrides(strides ...int) Option { return keyword("strides", oneOrMany(strides)) }

// WithWriteable says whether a view whose elements may repeat can be written to.
func WithWriteable(writeable bool) Option { return keyword("writeable", writeable) }

// AsStrided returns a view of x's memory with any layout. Unlike NumPy's, it fails if
// that reaches outside the buffer. Options: WithShape, WithStrides, WithWriteable (true).
func AsStrided(x any, opts ...Option) *Array {
	c := begin("as_strided", opts, "shape", "strides", "writeable", "subok", "check_bounds")
	a := c.array(x).core()
	shape, strides := c.Ints("shape"), c.Ints("strides")
	if shape == nil {
		shape = a.Shape()
	}
	if strides == nil && !a.Is(core.CContiguous) {
		strides = a.Strides()
	}
	view := a.CheckedView(a.DType(), 0, shape, strides)
	if !c.Bool("writeable", true) {
		view.Mark(core.ReadOnly)
	}
	return public(view)
}

// SlidingWindowView returns a view of every window of the given shape in x. The result
// has x's axes, shortened, and then the window's. Options: Axis, one for each length of
// the window (by default all), and WithWriteable (false). The result is lazy if x is.
func SlidingWindowView(x any, window []int, opts ...Option) *Array {
	c := begin("sliding_window_view", opts, "axis", "writeable", "subok")
	a := c.operand(x)
	axes, shape := c.Ints("axis"), a.Shape()
	if axes == nil {
		axes = layout.Identity(a.NDim())
	}
	if len(axes) != len(window) {
		c.Fail(fault.Shape, "the window has %d lengths for %d axes", len(window), len(axes))
	}
	for i := range axes {
		axes[i] = layout.Axis(axes[i], a.NDim())
		if window[i] < 0 || window[i] > shape[axes[i]] {
			c.Fail(fault.Shape, "window %s does not fit an array of shape %s", layout.Format(window), layout.Format(a.shape()))
		}
		shape[axes[i]] -= window[i] - 1
		shape = append(shape, window[i])
	}
	writeable := c.Bool("writeable", false)
	return a.view(func(h *core.Array) *core.Array {
		strides := slices.Clone(h.Strides())
		for _, axis := range axes {
			strides = append(strides, strides[axis])
		}
		if h = h.View(h.DType(), 0, shape, strides); !writeable {
			h.Mark(core.ReadOnly)
		}
		return h
	})
}
