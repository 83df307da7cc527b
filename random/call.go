package random

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

func elements[T any](a *np.Array) []T { return core.Elements[T](npcall.Header(a)) }

// A call is one call of a public function.
type call struct{ npcall.Call }

// begin starts a call that takes the keyword size, and keys.
func begin(name string, opts []np.Option, keys ...string) *call {
	var all [6]string
	return &call{npcall.Begin(name, opts, append(append(all[:0], "size"), keys...)...)}
}

// beginUnsized starts a call that takes only keys.
func beginUnsized(name string, opts []np.Option, keys ...string) *call {
	return &call{npcall.Begin(name, opts, keys...)}
}

// refuse fails with an invalid value if bad.
func (c *call) refuse(bad bool, message string) {
	if bad {
		c.Fail(fault.Value, "%s", message)
	}
}

// array is Array for an argument that may not be None.
func (c *call) array(x any) *np.Array {
	if x == nil {
		c.Fail(fault.Type, "an argument is None where a number or an array must be")
	}
	return c.Array(x)
}

// dense returns a with the dtype dt, in memory that Go may read as a slice. It may be a's own.
func (c *call) dense(a *np.Array, dt dtype.DType) *np.Array {
	if a.DType() == dt && npcall.Header(a).IsSlice() {
		return a
	}
	return a.AsType(dt, c.With(np.WithOrder("C"))...)
}

// rows returns a new array of zeros, with a last axis of length n after shape.
func (c *call) rows(dt dtype.DType, shape []int, n int) *np.Array {
	return c.Zeros(dt, append(slices.Clip(shape), n)...)
}

// shape returns the shape of the samples, for parameters of the given shapes.
func (c *call) shape(params ...[]int) []int {
	size := c.Ints("size")
	if out := c.Out(); out != nil {
		if size != nil && !slices.Equal(size, npcall.Header(out).Shape()) {
			c.Fail(fault.Shape, "size must match out.shape when used together")
		}
		size = append([]int{}, npcall.Header(out).Shape()...)
	}
	layout.Bytes(size, 1)
	shape := size
	for _, param := range params {
		if len(param) == 0 {
			continue
		}
		wider, ok := layout.Broadcast(slices.Clone(shape), param)
		if !ok {
			c.Fail(fault.Shape, "shape mismatch: %s and %s cannot be broadcast to a single shape", layout.Format(shape), layout.Format(param))
		}
		shape = wider
	}
	if size != nil && !slices.Equal(size, shape) {
		c.Fail(fault.Shape, "Output size %s is not compatible with broadcast dimensions of inputs %s.", layout.Format(size), layout.Format(shape))
	}
	return shape
}

// produce returns the array of out, or else a new one, after fill has written all its memory in order.
func produce[T any](c *call, shape []int, fill func(dst []T)) *np.Array {
	dt, out := dtype.Of[T](), c.Out()
	if out == nil {
		out = c.Alloc(dt, shape...)
		fill(elements[T](out))
		return out
	}
	h := npcall.Header(out)
	if !h.Is(core.CContiguous) && !h.Is(core.FContiguous) || !h.Aligned() || !h.DType().IsNative() {
		c.Fail(fault.Value, "Supplied output array must be contiguous, writable, aligned, and in machine byte-order.")
	}
	if h.DType() != dt {
		c.Fail(fault.Type, "Supplied output array has the wrong type. Expected %s, got %s", dt, h.DType())
	}
	core.Guard(func() { fill(elements[T](out)) }, h)
	return out
}
