package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithBitOrder sets which end of a byte comes first: "big" (the default) or "little".
func WithBitOrder(order string) Option { return keyword("bitorder", order) }

// bitShifts returns the position in its byte of each of eight bits in turn.
func (c *call) bitShifts() []int {
	if c.Choice("bitorder", "big", "little") == "big" {
		return []int{7, 6, 5, 4, 3, 2, 1, 0}
	}
	return []int{0, 1, 2, 3, 4, 5, 6, 7}
}

// PackBits packs whether each of x's bools or integers is non-zero into the bits of uint8,
// along Axis or flattened, padding the last with zeros. Other option: WithBitOrder.
func PackBits(x any, opts ...Option) *Array {
	c := begin("packbits", opts, "axis", "bitorder")
	a, axis := c.alongAxis(c.array(x))
	if !a.DType().IsInteger() && a.DType() != dtype.Bool {
		c.Fail(fault.Type, "expected an array of integers or bools, not %s", a.DType())
	}
	shape := a.Shape()
	shape[axis] = (shape[axis] + 7) / 8
	if axis == a.NDim()-1 && a.Size() > 0 && a.shape()[axis]%8 == 0 {
		// One product gathers the eight bools of a word into its top byte.
		var gather uint64
		for i, shift := range c.bitShifts() {
			gather |= 1 << (56 - 8*i + shift)
		}
		words := c.dense(c.apply(ops.NotEqual, a.Lazy(), false), dtype.Bool).core().View(dtype.Uint64, 0, shape, nil)
		return c.dense(c.apply(ops.RightShift, c.apply(ops.Multiply, public(words).Lazy(), gather), 56), dtype.Uint8)
	}
	packed := c.zeros(dtype.Uint8, shape...)
	for i, shift := range c.bitShifts() {
		bits := c.truth(c.index(a, onAxis(axis, From(i).Step(8))...).Lazy())
		bytes := packed.sliced(axis, 0, bits.shape()[axis], 1)
		c.assign(bytes, c.apply(ops.BitwiseOr, bytes, c.apply(ops.Where, bits, uint8(1)<<shift, uint8(0))))
	}
	return packed
}

// UnpackBits spreads the bits of x, which is uint8, along Axis or flattened. Other options:
// WithBitOrder, and WithCount: how many bits to give, or if negative how many to leave off.
func UnpackBits(x any, opts ...Option) *Array {
	c := begin("unpackbits", opts, "axis", "bitorder", "count")
	a, axis := c.alongAxis(c.array(x))
	if a.DType() != dtype.Uint8 {
		c.Fail(fault.Type, "expected an array of uint8, not %s", a.DType())
	}
	shape := a.Shape()
	available := 8 * shape[axis]
	if shape[axis] = c.Int("count", available); shape[axis] < 0 {
		shape[axis] += available
	}
	unpacked := c.zeros(dtype.Uint8, shape...)
	for i, shift := range c.bitShifts() {
		bits := c.index(unpacked, onAxis(axis, Span(i, available).Step(8))...)
		bytes := a.sliced(axis, 0, bits.shape()[axis], 1).Lazy()
		c.assign(bits, c.truth(c.apply(ops.BitwiseAnd, bytes, uint8(1)<<shift)))
	}
	return unpacked
}
