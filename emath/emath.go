// Package emath is NumPy's np.emath: functions whose result is complex, and not NaN, if
// any element lies outside their real domain. They take np.WithContext, and fail as ufuncs do.
package emath

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// Sqrt returns the principal square root.
func Sqrt(x any, opts ...np.Option) *np.Array { return np.Sqrt(complexIfNegative(x, opts), opts...) }

// Log returns the principal natural logarithm.
func Log(x any, opts ...np.Option) *np.Array { return np.Log(complexIfNegative(x, opts), opts...) }

// Log2 returns the principal logarithm to base 2.
func Log2(x any, opts ...np.Option) *np.Array { return np.Log2(complexIfNegative(x, opts), opts...) }

// Log10 returns the principal logarithm to base 10.
func Log10(x any, opts ...np.Option) *np.Array { return np.Log10(complexIfNegative(x, opts), opts...) }

// LogN returns the principal logarithm of x to base n.
func LogN(n, x any, opts ...np.Option) *np.Array {
	return np.Divide(Log(x, opts...), Log(n, opts...), opts...)
}

// Power returns x raised to p. Integers may have negative powers.
func Power(x, p any, opts ...np.Option) *np.Array {
	exponent := np.AsArray(p, opts...)
	if holds(exponent.Real().Lazy().Less(0), opts) {
		exponent = exponent.Mul(1.0, opts...)
	}
	return np.Power(complexIfNegative(x, opts), exponent, opts...)
}

// Arccos returns the principal inverse cosine.
func Arccos(x any, opts ...np.Option) *np.Array {
	return np.Arccos(complexIfAboveOne(x, opts), opts...)
}

// Arcsin returns the principal inverse sine.
func Arcsin(x any, opts ...np.Option) *np.Array {
	return np.Arcsin(complexIfAboveOne(x, opts), opts...)
}

// Arctanh returns the principal inverse hyperbolic tangent.
func Arctanh(x any, opts ...np.Option) *np.Array {
	return np.Arctanh(complexIfAboveOne(x, opts), opts...)
}

func complexIfNegative(x any, opts []np.Option) *np.Array {
	a := np.AsArray(x, opts...)
	return complexIf(a.Lazy().Less(0), a, opts)
}

func complexIfAboveOne(x any, opts []np.Option) *np.Array {
	a := np.AsArray(x, opts...)
	return complexIf(a.Lazy().Abs().Greater(1), a, opts)
}

func complexIf(outside, a *np.Array, opts []np.Option) *np.Array {
	switch dt := a.DType().Native(); {
	case np.IsComplexObj(a) || !holds(outside, opts):
		return a
	case dt == dtype.Float32 || dt.IsInteger() && dt.ItemSize() <= 2:
		return a.AsType(dtype.Complex64, opts...)
	}
	return a.AsType(dtype.Complex128, opts...)
}

// holds reports whether any element of a condition is true.
func holds(condition *np.Array, opts []np.Option) bool {
	return np.Item[bool](condition.Any().Eval(opts...))
}
