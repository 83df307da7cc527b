package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
)

// View returns a view that reads a's memory as dt, or as it is if dt is zero. If the item
// size changes, so does the length of the last axis, which must be contiguous and hold
// whole elements. The result is lazy if a is, unless dt is text or a record.
func (a *Array) View(dt dtype.DType) *Array {
	c := begin("view", nil)
	if a = c.operand(a); a.IsLazy() && (dt.IsZero() || kernel.Handles(dt)) {
		return public(kernel.ViewValue(a.core(), func(h *core.Array) *core.Array { return viewAs(h, dt) }))
	}
	return public(viewAs(c.eval(a).core(), dt))
}

func viewAs(h *core.Array, dt dtype.DType) *core.Array {
	c := begin("view", nil)
	from := h.DType()
	switch {
	case dt.IsZero():
		dt = from
	case dt.IsUnsized() && dt.Kind() == dtype.KindVoid:
		dt = dtype.Void(from.ItemSize())
	}
	c.checkObjectView(from, dt, 0)
	if dt.ItemSize() == from.ItemSize() {
		return element.Expand(h.As(dt))
	}
	shape, strides, last := public(h).Shape(), public(h).Strides(), h.NDim()-1
	switch {
	case last < 0 || dt.IsSubarray():
		c.Fail(fault.Value, "a 0-d array or a subarray dtype must keep the item size, and %v and %v differ", from, dt)
	case shape[last] != 1 && h.Size() > 0 && strides[last] != from.ItemSize():
		c.Fail(fault.Value, "to change to a dtype of a different size, the last axis must be contiguous")
	case dt.ItemSize() < from.ItemSize() && (dt.ItemSize() == 0 || from.ItemSize()%dt.ItemSize() != 0):
		c.Fail(fault.Value, "the size of the smaller dtype %v must be a divisor of the size of %v", dt, from)
	case shape[last]*from.ItemSize()%dt.ItemSize() != 0:
		c.Fail(fault.Value, "the size of the larger dtype %v must be a divisor of the %d bytes of the last axis", dt, shape[last]*from.ItemSize())
	}
	shape[last], strides[last] = shape[last]*from.ItemSize()/dt.ItemSize(), dt.ItemSize()
	return h.View(dt, 0, shape, strides)
}

// GetField returns a view that reads part of each element, from offset bytes in, as dt.
// It fails if that part does not lie within the element.
func (a *Array) GetField(dt dtype.DType, offset int) *Array {
	c := begin("getfield", nil)
	h := c.array(a).core()
	if dt.IsZero() || offset < 0 || offset > a.ItemSize()-dt.ItemSize() {
		c.Fail(fault.Value, "the dtype %v at offset %d does not lie within an element of %v", dt, offset, a.DType())
	}
	c.checkObjectView(h.DType(), dt, offset)
	return public(element.Field(h, dtype.Field{Type: dt, Offset: offset}))
}

// ByteSwap returns a copy of a with the bytes of each number reversed. The dtype stays,
// so the values change.
func (a *Array) ByteSwap() *Array {
	swapped := a.Copy(WithOrder("A"))
	swapped.ByteSwapInPlace()
	return swapped
}

// ByteSwapInPlace is ByteSwap in a's own memory.
func (a *Array) ByteSwapInPlace() {
	c := begin("byteswap", nil)
	c.operand(a).core().CheckWritable()
	c.swapBytes(a.core())
}

func (c *call) swapBytes(h *core.Array) {
	dt := h.DType()
	for _, f := range dt.Fields() {
		c.swapBytes(element.Field(h, f))
	}
	if dt.ByteOrder() == '|' {
		return
	}
	// Integers carry any bits unchanged, and an element's alignment is the width of its words.
	word := [...]dtype.DType{2: dtype.Uint16, 4: dtype.Uint32, 8: dtype.Uint64}[dt.Alignment()]
	if n := dt.ItemSize() / word.ItemSize(); n != 1 {
		h = element.Expand(h.As(dtype.Subarray(word, n)))
	}
	c.assign(public(h.As(word.NewByteOrder('>'))), public(h.As(word)))
}
