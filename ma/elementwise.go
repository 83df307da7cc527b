package ma

import (
	"math/big"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/domain"
	"github.com/numjit/numjit/np"
)

// Apply calls any ufunc that has one result. The result is masked where an operand is.
// Divisions, powers, square roots, logarithms, the tangent and the inverse
// functions with a limited domain also mask operands outside it, and results that are not finite.
// Options: np.WithDType, np.WithCasting.
func Apply(op np.Op, operands []any, opts ...np.Option) *Array {
	c := begin(op.String(), opts, "dtype", "casting")
	a := c.apply(op, operands, "dtype", "casting")
	return c.result(a.data, a.mask)
}

// apply is Apply as an expression, which hands the keywords keys to the ufunc.
func (c *call) apply(op np.Op, operands []any, keys ...string) *Array {
	args, arrays := slices.Clone(operands), make([]*np.Array, max(len(operands), 2))
	var mask *np.Array
	for i, x := range operands {
		a := c.expression(x)
		if arrays[i], mask = a.data, c.either(mask, a.mask); !isWeak(x) {
			args[i] = a.data
		}
	}
	data, second := op.Call(args, c.Pass(keys...)...)
	if second != nil {
		c.Fail(fault.Value, "masked arrays have no ufuncs with two results")
	}
	d, limited := domain.Of(op)
	if limited {
		mask = c.either(mask, d.Outside(arrays[0], arrays[1], c.env))
	}
	if (limited || op == np.OpPower) && data.DType().IsInexact() {
		mask = c.either(mask, np.IsFinite(data.Lazy(), c.env...).Invert(c.env...))
	}
	if mask == nil {
		return &Array{data: data}
	}
	if first, dt := arrays[0], data.DType(); keepsFirst(first.DType(), dt, len(args)) {
		data = np.Where(mask, first.AsType(dt, c.env...), data, c.env...)
	}
	return &Array{data, c.spread(mask, data)}
}

func isWeak(x any) bool {
	switch x.(type) {
	case int, uint, *big.Int, float64, complex128:
		return true
	}
	return false
}

// keepsFirst reports whether a result holds its first operand under the mask, as NumPy's does.
func keepsFirst(first, result dtype.DType, operands int) bool {
	return dtype.CanCast(first, result, dtype.SameKind) ||
		operands > 1 && first.IsNumeric() && first.Kind() != dtype.KindComplex && result.IsNumeric()
}

// step is apply within a composite function, whose own lazy steps do not make its result lazy.
func (c *call) step(op np.Op, operands ...any) *Array {
	defer func(lazy bool) { c.lazy = lazy }(c.lazy)
	return c.apply(op, operands)
}

// Where returns x where cond is true and y elsewhere. It is masked where cond is, or the element chosen.
func Where(cond, x, y any, opts ...np.Option) *Array {
	c := begin("where", opts)
	x, y = c.typedLike(x, y), c.typedLike(y, x)
	test, a, b := c.expression(cond), c.expression(x), c.expression(y)
	chosen := c.filled(&Array{test.data.AsType(dtype.Bool, c.env...), test.mask}, false)
	if !isWeak(x) {
		x = a.data
	}
	if !isWeak(y) {
		y = b.data
	}
	mask := test.mask
	if a.mask != nil || b.mask != nil {
		mask = c.either(mask, np.Where(chosen, c.fullMask(a), c.fullMask(b), c.env...))
	}
	return c.result(np.Where(chosen, x, y, c.env...), mask)
}

// typedLike gives Masked the dtype of other, which it would otherwise promote. Any other x is left alone.
func (c *call) typedLike(x, other any) any {
	if _, ok := x.(MaskedConstant); !ok {
		return x
	}
	return &Array{np.Zeros(c.operand(other).DType()), np.Scalar(true)}
}

// Add returns a + b, as Apply does.
func (a *Array) Add(b any, opts ...np.Option) *Array { return Apply(np.OpAdd, []any{a, b}, opts...) }

// Sub returns a - b.
func (a *Array) Sub(b any, opts ...np.Option) *Array {
	return Apply(np.OpSubtract, []any{a, b}, opts...)
}

// Mul returns a * b.
func (a *Array) Mul(b any, opts ...np.Option) *Array {
	return Apply(np.OpMultiply, []any{a, b}, opts...)
}

// Div returns a / b, masked where b is zero.
func (a *Array) Div(b any, opts ...np.Option) *Array { return Apply(np.OpDivide, []any{a, b}, opts...) }

// Pow returns a raised to b, masked where that is not finite.
func (a *Array) Pow(b any, opts ...np.Option) *Array { return Apply(np.OpPower, []any{a, b}, opts...) }

// Equal returns a == b.
func (a *Array) Equal(b any, opts ...np.Option) *Array {
	return Apply(np.OpEqual, []any{a, b}, opts...)
}

// NotEqual returns a != b.
func (a *Array) NotEqual(b any, opts ...np.Option) *Array {
	return Apply(np.OpNotEqual, []any{a, b}, opts...)
}

// Less returns a < b.
func (a *Array) Less(b any, opts ...np.Option) *Array { return Apply(np.OpLess, []any{a, b}, opts...) }

// LessEqual returns a <= b.
func (a *Array) LessEqual(b any, opts ...np.Option) *Array {
	return Apply(np.OpLessEqual, []any{a, b}, opts...)
}

// Greater returns a > b.
func (a *Array) Greater(b any, opts ...np.Option) *Array {
	return Apply(np.OpGreater, []any{a, b}, opts...)
}

// GreaterEqual returns a >= b.
func (a *Array) GreaterEqual(b any, opts ...np.Option) *Array {
	return Apply(np.OpGreaterEqual, []any{a, b}, opts...)
}

// Neg returns -a.
func (a *Array) Neg(opts ...np.Option) *Array { return Apply(np.OpNegative, []any{a}, opts...) }

// Abs returns the absolute values.
func (a *Array) Abs(opts ...np.Option) *Array { return Apply(np.OpAbsolute, []any{a}, opts...) }

// Sqrt returns the square roots, masked where x is negative.
func Sqrt(x any, opts ...np.Option) *Array { return Apply(np.OpSqrt, []any{x}, opts...) }

// Log returns the natural logarithms, masked where x is not positive.
func Log(x any, opts ...np.Option) *Array { return Apply(np.OpLog, []any{x}, opts...) }

// Exp returns e raised to x.
func Exp(x any, opts ...np.Option) *Array { return Apply(np.OpExp, []any{x}, opts...) }
