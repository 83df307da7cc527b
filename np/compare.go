package np

import (
	"errors"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithRTol sets a relative tolerance.
func WithRTol(tolerance any) Option { return keyword("rtol", tolerance) }

// WithATol sets an absolute tolerance.
func WithATol(tolerance any) Option { return keyword("atol", tolerance) }

// WithEqualNaN says whether NaNs count as equal to each other.
func WithEqualNaN(equal bool) Option { return keyword("equal_nan", equal) }

// IsClose reports for each pair of elements whether |x - y| <= atol + rtol*|y|.
// Options: WithRTol (1e-5), WithATol (1e-8), WithEqualNaN.
func IsClose(x, y any, opts ...Option) *Array {
	c := begin("isclose", opts, "rtol", "atol", "equal_nan")
	return c.eval(c.isClose(x, y))
}

// AllClose reports whether IsClose holds for all elements, with the same options.
func AllClose(x, y any, opts ...Option) bool {
	c := begin("allclose", opts, "rtol", "atol", "equal_nan")
	return c.all(c.isClose(x, y))
}

// all reports whether every element of a is non-zero.
func (c *call) all(a *Array) bool { return !c.any(c.apply(ops.LogicalNot, a.Lazy())) }

// term returns x as the operand of an expression, where a weak scalar stays weak.
func (c *call) term(x any) any {
	if _, weak := weakType(x); weak {
		return x
	}
	return c.lazy(x)
}

func (c *call) isClose(x, y any) *Array {
	x, y = c.term(x), c.term(y)
	var size any
	if b, ok := y.(*Array); !ok {
		y = c.weakly(ops.Multiply, y, 1.0)
		size = c.apply(ops.Absolute, y).ToList()
	} else if b.DType().Kind() == dtype.KindTimedelta {
		size = c.apply(ops.Absolute, b)
	} else {
		y = c.operandOf(b, c.resultType(b, 1.0))
		size = c.apply(ops.Absolute, y)
	}
	tolerance := c.weakly(ops.Add, orElse(c.Any("atol"), 1e-8), c.weakly(ops.Multiply, orElse(c.Any("rtol"), 1e-5), size))
	near := c.apply(ops.LessEqual, c.apply(ops.Absolute, c.unchecked().apply(ops.Subtract, x, y)), tolerance)
	near = c.apply(ops.LogicalOr, c.apply(ops.LogicalAnd, near, c.apply(ops.IsFinite, y)), c.apply(ops.Equal, x, y))
	return c.orBothNaN(near, x, y)
}

// weakly applies a binary ufunc as Python would: to two weak scalars it gives another.
func (c *call) weakly(u *ops.Ufunc, x, y any) any {
	_, weakX := weakType(x)
	if _, weakY := weakType(y); weakX && weakY {
		return c.apply(u, x, y).ToList()
	}
	return c.apply(u, x, y)
}

// orBothNaN extends a test of equality to pairs of NaNs, if the equal_nan keyword is set.
func (c *call) orBothNaN(equal *Array, x, y any) *Array {
	if !c.Bool("equal_nan", false) {
		return equal
	}
	return c.apply(ops.LogicalOr, equal, c.apply(ops.LogicalAnd, c.apply(ops.NotEqual, x, x), c.apply(ops.NotEqual, y, y)))
}

// ArrayEqual reports whether x and y have the same shape and equal elements. Option: WithEqualNaN.
func ArrayEqual(x, y any, opts ...Option) bool {
	c := begin("array_equal", opts, "equal_nan")
	a, b, ok := c.bothArrays(x, y)
	return ok && slices.Equal(a.shape(), b.shape()) && c.allEqual(a, b)
}

// ArrayEquiv reports whether x and y broadcast together and then have equal elements.
func ArrayEquiv(x, y any, opts ...Option) bool {
	c := begin("array_equiv", opts)
	a, b, ok := c.bothArrays(x, y)
	if ok {
		_, ok = layout.Broadcast(a.Shape(), b.shape())
	}
	return ok && c.allEqual(a, b)
}

// bothArrays returns two operands as lazy arrays, unless one is ragged, and so equals nothing.
func (c *call) bothArrays(x, y any) (a, b *Array, ok bool) {
	err := Try(func() { a, b = c.lazy(x), c.lazy(y) })
	if !errors.Is(err, fault.Shape) {
		fault.Check(err)
	}
	return a, b, err == nil
}

func (c *call) allEqual(a, b *Array) bool {
	if neverEqual(a, b) {
		return a.Size() == 0
	}
	return c.all(c.orBothNaN(c.apply(ops.Equal, a, b), a, b))
}

// neverEqual reports whether the elements of a and b are of kinds that cannot be compared, such as text and numbers.
func neverEqual(a, b *Array) bool {
	onlyOneIs := func(kind dtype.Kind) bool { return (a.DType().Kind() == kind) != (b.DType().Kind() == kind) }
	return a.DType() != dtype.Object && b.DType() != dtype.Object && (isText(a) != isText(b) || onlyOneIs(dtype.KindBytes) || onlyOneIs(dtype.KindDatetime))
}

// IsPosInf reports for each real element whether it is positive infinity. Option: Out.
func IsPosInf(x any, opts ...Option) *Array { return isInfinity("isposinf", ops.Greater, x, opts) }

// IsNegInf is IsPosInf for negative infinity.
func IsNegInf(x any, opts ...Option) *Array { return isInfinity("isneginf", ops.Less, x, opts) }

func isInfinity(name string, side *ops.Ufunc, x any, opts []Option) *Array {
	c := begin(name, opts, "out")
	a := c.operand(x)
	if IsComplexObj(a) {
		c.Fail(fault.Type, "not supported for %s values, as it would be ambiguous", a.DType())
	}
	return c.conclude(c.apply(ops.LogicalAnd, c.apply(ops.IsInf, a.Lazy()), c.apply(side, a.Lazy(), 0)), a, dtype.SameKind)
}

// IsReal reports for each element whether its imaginary part is zero.
func IsReal(x any) *Array { return imagIs(Equal, x) }

// IsComplex reports for each element whether its imaginary part is not zero.
func IsComplex(x any) *Array { return imagIs(NotEqual, x) }

// imagIs compares the imaginary parts with zero. Text is neither real nor complex.
func imagIs(compare func(x, y any, opts ...Option) *Array, x any) *Array {
	if a := asOperand("imag", x); isText(a) {
		return ZerosLike(a, WithDType(dtype.Bool))
	}
	return compare(Imag(x), 0)
}

// IsComplexObj reports whether x has a complex dtype, whatever its values.
func IsComplexObj(x any) bool {
	return asOperand("iscomplexobj", x).DType().Kind() == dtype.KindComplex
}

// IsRealObj is the opposite of IsComplexObj.
func IsRealObj(x any) bool { return !IsComplexObj(x) }
