package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Choose returns, for each element of indices, the element of that entry in the slice
// choices, all broadcast together. Options: WithMode, Out.
func Choose(indices, choices any, opts ...Option) *Array {
	c := begin("choose", opts, "mode", "out")
	if a, ok := choices.(*Array); ok && c.operand(a).NDim() > 0 { // objects stay elements here, even if they are arrays
		choices = Unstack(c.eval(a))
	}
	items := c.items(choices)
	if len(items) == 0 {
		c.Fail(fault.Value, "there are no choices")
	}
	which, dt := c.confine(c.indexArray(c.operand(indices)), len(items)), c.resultType(items...)
	result := c.operandOf(items[0], dt).Lazy()
	for i, x := range items {
		result = c.apply(ops.Where, c.apply(ops.Equal, which.Lazy(), i), c.operandOf(x, dt), result)
	}
	return c.deliver(result, dtype.Unsafe)
}

// WithDefault sets the value of Select where no condition holds.
func WithDefault(value any) Option { return keyword("default", value) }

// Select returns, for each element, that of the first of choices whose entry in conds is
// true there. Both are slices of operands, all broadcast together. Option: WithDefault (0).
func Select(conds, choices any, opts ...Option) *Array {
	c := begin("select", opts, "default")
	masks, items := c.arrays(conds), c.items(choices)
	if len(masks) != len(items) || len(items) == 0 {
		c.Fail(fault.Value, "needs one or more conditions, and as many choices")
	}
	fallback := c.valueOr("default", 0)
	dt := c.resultType(append(items, fallback)...)
	result := c.operandOf(fallback, dt).Lazy()
	for i, mask := range slices.Backward(masks) {
		if mask.DType() != dtype.Bool {
			c.Fail(fault.Type, "condition %d should be a boolean array", i)
		}
		c.checkCast(c.operand(items[i]).DType(), dt, dtype.SameKind)
		result = c.apply(ops.Where, mask, c.operandOf(items[i], dt), result)
	}
	return c.eval(result)
}

// Piecewise returns an array like x that holds, where each of the slice conds is true,
// the matching piece: a scalar, or a func(*Array) *Array of those elements. Later pieces
// win. One extra piece applies where no condition holds; otherwise that is zero.
func Piecewise(x, conds any, pieces []any, opts ...Option) *Array {
	c := begin("piecewise", opts)
	a, masks := c.array(x), c.operandOf(conds, dtype.Bool)
	if masks.NDim() == 0 || masks.NDim() == 1 && a.NDim() > 0 {
		masks = ExpandDims(masks, 0)
	}
	list := Unstack(c.eval(masks))
	if len(pieces) == len(list)+1 {
		list = append(list, c.eval(c.apply(ops.LogicalNot, c.reduce(masks, reduction{ufunc: ops.LogicalOr, axes: 1}))))
	}
	if len(pieces) != len(list) {
		c.Fail(fault.Value, "%d conditions need as many pieces, or one more", len(list))
	}
	result := ZerosLike(a, c.pass()...)
	for i, piece := range pieces {
		if f, ok := piece.(func(*Array) *Array); ok {
			elements := c.index(a, list[i])
			if elements.Size() == 0 {
				continue
			}
			piece = f(elements)
		}
		c.set(result, piece, list[i])
	}
	return result
}
