package np

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithDecimals sets the number of decimal places to round to; -1 rounds to tens.
func WithDecimals(decimals int) Option { return keyword("decimals", decimals) }

// Round rounds x's elements as NumPy does: it scales, rounds ties to even, and scales back.
// The result is lazy if x is. Options: WithDecimals (0), Out.
func Round(x any, opts ...Option) *Array {
	c := begin("round", opts, "decimals", "out")
	a, decimals := c.operand(x), c.Int("decimals", 0)
	if !IsComplexObj(a) {
		return c.conclude(c.round(a.Lazy(), decimals), a, dtype.SameKind)
	}
	a = c.eval(a)
	rounded := c.allocIn(a.DType(), a.shape(), a.core().Order())
	c.assign(rounded.Real(), c.round(a.Real().Lazy(), decimals))
	c.assign(rounded.Imag(), c.round(a.Imag().Lazy(), decimals))
	return c.deliver(rounded, dtype.SameKind)
}

// Round is the function of that name.
func (a *Array) Round(opts ...Option) *Array { return Round(a, opts...) }

func (c *call) round(a *Array, decimals int) *Array {
	dt, scale := a.DType(), 1.0
	for range min(layout.Abs(max(decimals, -math.MaxInt)), 400) {
		scale *= 10
	}
	up, down := ops.Multiply, ops.Divide
	switch {
	case dt.IsInteger() && decimals >= 0:
		return c.cast(a, dt, a.core().Order())
	case decimals == 0:
		return c.apply(ops.Rint, a)
	case decimals < 0:
		up, down = down, up
	}
	rounded := c.apply(down, c.apply(ops.Rint, c.apply(up, a, scale)), scale)
	if !dt.IsInteger() {
		c.checkCast(rounded.DType(), dt, dtype.SameKind)
	}
	return c.operandOf(rounded, dt)
}

// WithNaN sets what NanToNum puts in the place of NaN.
func WithNaN(value any) Option { return keyword("nan", value) }

// WithPosInf sets what NanToNum puts in the place of positive infinity.
func WithPosInf(value any) Option { return keyword("posinf", value) }

// WithNegInf sets what NanToNum puts in the place of negative infinity.
func WithNegInf(value any) Option { return keyword("neginf", value) }

// NanToNum returns a copy of x with zero for NaN and the largest finite numbers for the
// infinities. Options: WithNaN, WithPosInf, WithNegInf, and WithCopy(false) to work in place.
func NanToNum(x any, opts ...Option) *Array {
	c := begin("nan_to_num", opts, "nan", "posinf", "neginf", "copy")
	a := c.array(x)
	result := a
	if c.Bool("copy", true) {
		result = c.allocIn(a.DType(), a.shape(), a.core().Order())
	}
	if !a.DType().IsInexact() {
		c.assign(result, a)
		return result
	}
	c.assign(result.Real(), c.finite(a.Real().Lazy()))
	if IsComplexObj(a) {
		c.assign(result.Imag(), c.finite(a.Imag().Lazy()))
	}
	return result
}

func (c *call) finite(a *Array) *Array {
	largest := c.apply(ops.Nextafter, c.scalar(math.Inf(1), a.DType().Native()), 0)
	result := c.apply(ops.Where, c.apply(ops.IsNaN, a), orElse(c.Any("nan"), 0), a)
	result = c.apply(ops.Where, c.apply(ops.Equal, a, math.Inf(1)), orElse(c.Any("posinf"), largest), result)
	return c.apply(ops.Where, c.apply(ops.Equal, a, math.Inf(-1)), orElse(c.Any("neginf"), largest.Neg()), result)
}

// WithDeg makes Angle give degrees.
func WithDeg() Option { return keyword("deg", true) }

// Angle returns the argument of each complex number, in radians unless WithDeg is given.
func Angle(x any, opts ...Option) *Array {
	c := begin("angle", opts, "deg")
	a := c.array(x)
	var imaginary any = 0
	if IsComplexObj(a) {
		imaginary = a.Imag()
	}
	angle := c.apply(ops.Arctan2, imaginary, a.Real().Lazy())
	if c.Bool("deg", false) {
		angle = c.apply(ops.Multiply, angle, 180/math.Pi)
	}
	return c.eval(angle)
}

// Sinc returns sin(πx) / (πx), which is 1 at zero. The result is lazy if x is.
func Sinc(x any, opts ...Option) *Array {
	c := begin("sinc", opts)
	a := c.operand(x)
	y := c.apply(ops.Multiply, math.Pi, a.Lazy())
	return c.conclude(c.apply(ops.Where, y, c.unchecked().apply(ops.Divide, c.apply(ops.Sin, y), y), 1), a, dtype.SameKind)
}

// WithTol sets a tolerance.
func WithTol(tolerance any) Option { return keyword("tol", tolerance) }

// RealIfClose returns the real parts of x if every imaginary part is below WithTol (100),
// which counts machine epsilons if it is above 1. Otherwise it returns x.
func RealIfClose(x any, opts ...Option) *Array {
	c := begin("real_if_close", opts, "tol")
	a := c.array(x)
	if !IsComplexObj(a) {
		return a
	}
	tolerance := c.operand(c.Float("tol", 100))
	if c.Float("tol", 100) > 1 {
		tolerance = c.apply(ops.Multiply, tolerance, c.apply(ops.Spacing, c.scalar(1, a.Real().DType().Native())))
	}
	if c.all(c.apply(ops.Less, c.apply(ops.Absolute, a.Imag().Lazy()), tolerance)) {
		return a.Real()
	}
	return a
}
