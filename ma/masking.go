package ma

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// MaskedWhere returns a copy of x that is also masked where cond is true or masked.
// It fails unless cond broadcasts to x's shape. NewArray does the same without copying the data.
func MaskedWhere(cond, x any, opts ...np.Option) *Array {
	c := begin("masked_where", opts)
	return c.maskedCopy(c.expression(x), c.condition(cond))
}

// MaskedInvalid returns a copy of x in which NaNs, infinities and NaTs are masked.
func MaskedInvalid(x any, opts ...np.Option) *Array {
	c := begin("masked_invalid", opts)
	a := c.expression(x)
	return c.maskedCopy(a, np.IsFinite(a.data, c.env...).Invert(c.env...))
}

// MaskedEqual returns a copy of x in which the elements equal to value are masked.
func MaskedEqual(x, value any, opts ...np.Option) *Array {
	c := begin("masked_equal", opts)
	a := c.expression(x)
	return c.maskedCopy(a, a.data.Equal(value, c.env...))
}

// MaskedValues is MaskedEqual that compares floats as np.IsClose does. Options: np.WithRTol, np.WithATol.
func MaskedValues(x, value any, opts ...np.Option) *Array {
	c := begin("masked_values", opts, "rtol", "atol")
	a := c.expression(x)
	if a.DType().Kind() != dtype.KindFloat {
		return c.maskedCopy(a, a.data.Equal(value, c.env...))
	}
	return c.maskedCopy(a, np.IsClose(a.data, value, c.Pass("rtol", "atol")...))
}

// MaskedOutside returns a copy of x in which the elements outside the closed interval between
// v1 and v2 are masked. Either end may be the higher.
func MaskedOutside(x, v1, v2 any, opts ...np.Option) *Array {
	c := begin("masked_outside", opts)
	a := c.expression(x)
	below := a.data.Less(v1, c.env...).And(a.data.Less(v2, c.env...), c.env...)
	above := a.data.Greater(v1, c.env...).And(a.data.Greater(v2, c.env...), c.env...)
	return c.maskedCopy(a, c.either(below, above))
}

func (c *call) maskedCopy(a *Array, more *np.Array) *Array {
	np.BroadcastTo(more, a.Shape())
	return c.result(a.data.AsType(a.DType(), c.env...), c.either(a.mask, more))
}

// masking returns a view of a's data, with a new mask that adds more to a's.
func (c *call) masking(a *Array, more *np.Array) *Array {
	np.BroadcastTo(more, a.Shape())
	return &Array{a.data, c.plain(c.spread(c.either(a.mask, more), a.data).AsType(dtype.Bool, c.env...))}
}
