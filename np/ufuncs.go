package np

import "github.com/numjit/numjit/internal/engine/ops"

// Add returns x + y.
func Add(x, y any, opts ...Option) *Array { return ufunc(ops.Add, opts, x, y) }

// Subtract returns x - y.
func Subtract(x, y any, opts ...Option) *Array { return ufunc(ops.Subtract, opts, x, y) }

// Multiply returns x * y.
func Multiply(x, y any, opts ...Option) *Array { return ufunc(ops.Multiply, opts, x, y) }

// Divide returns x / y, as a float even for integers.
func Divide(x, y any, opts ...Option) *Array { return ufunc(ops.Divide, opts, x, y) }

// FloorDivide returns x / y rounded down. An integer divided by zero gives zero.
func FloorDivide(x, y any, opts ...Option) *Array { return ufunc(ops.FloorDivide, opts, x, y) }

// Remainder returns the remainder of FloorDivide, which has the sign of y.
func Remainder(x, y any, opts ...Option) *Array { return ufunc(ops.Remainder, opts, x, y) }

// Fmod returns the remainder of x / y that has the sign of x, as in C and Go.
func Fmod(x, y any, opts ...Option) *Array { return ufunc(ops.Fmod, opts, x, y) }

// Power returns x raised to y. It fails for an integer raised to a negative integer.
func Power(x, y any, opts ...Option) *Array { return ufunc(ops.Power, opts, x, y) }

// FloatPower returns x raised to y, in double precision.
func FloatPower(x, y any, opts ...Option) *Array { return ufunc(ops.FloatPower, opts, x, y) }

// Negative returns -x.
func Negative(x any, opts ...Option) *Array { return ufunc(ops.Negative, opts, x) }

// Positive returns +x.
func Positive(x any, opts ...Option) *Array { return ufunc(ops.Positive, opts, x) }

// Absolute returns the magnitude of x.
func Absolute(x any, opts ...Option) *Array { return ufunc(ops.Absolute, opts, x) }

// Fabs returns the magnitude of x, as a float.
func Fabs(x any, opts ...Option) *Array { return ufunc(ops.Fabs, opts, x) }

// Sign returns -1, 0 or 1 by the sign of x, or x / |x| if it is complex.
func Sign(x any, opts ...Option) *Array { return ufunc(ops.Sign, opts, x) }

// Conjugate returns the complex conjugate of x.
func Conjugate(x any, opts ...Option) *Array { return ufunc(ops.Conjugate, opts, x) }

// Square returns x * x.
func Square(x any, opts ...Option) *Array { return ufunc(ops.Square, opts, x) }

// Reciprocal returns 1 / x, in x's dtype.
func Reciprocal(x any, opts ...Option) *Array { return ufunc(ops.Reciprocal, opts, x) }

// GCD returns the greatest common divisor of x and y.
func GCD(x, y any, opts ...Option) *Array { return ufunc(ops.GCD, opts, x, y) }

// LCM returns the least common multiple of x and y.
func LCM(x, y any, opts ...Option) *Array { return ufunc(ops.LCM, opts, x, y) }

// Sqrt returns the square root of x.
func Sqrt(x any, opts ...Option) *Array { return ufunc(ops.Sqrt, opts, x) }

// Cbrt returns the cube root of x.
func Cbrt(x any, opts ...Option) *Array { return ufunc(ops.Cbrt, opts, x) }

// Hypot returns the square root of x*x + y*y, without overflow on the way.
func Hypot(x, y any, opts ...Option) *Array { return ufunc(ops.Hypot, opts, x, y) }

// Exp returns e raised to x.
func Exp(x any, opts ...Option) *Array { return ufunc(ops.Exp, opts, x) }

// Exp2 returns 2 raised to x.
func Exp2(x any, opts ...Option) *Array { return ufunc(ops.Exp2, opts, x) }

// Expm1 returns Exp(x) - 1, accurate near zero.
func Expm1(x any, opts ...Option) *Array { return ufunc(ops.Expm1, opts, x) }

// Log returns the natural logarithm of x.
func Log(x any, opts ...Option) *Array { return ufunc(ops.Log, opts, x) }

// Log2 returns the base-2 logarithm of x.
func Log2(x any, opts ...Option) *Array { return ufunc(ops.Log2, opts, x) }

// Log10 returns the base-10 logarithm of x.
func Log10(x any, opts ...Option) *Array { return ufunc(ops.Log10, opts, x) }

// Log1p returns Log(1 + x), accurate near zero.
func Log1p(x any, opts ...Option) *Array { return ufunc(ops.Log1p, opts, x) }

// LogAddExp returns Log(Exp(x) + Exp(y)), without overflow on the way.
func LogAddExp(x, y any, opts ...Option) *Array { return ufunc(ops.Logaddexp, opts, x, y) }

// LogAddExp2 returns Log2(Exp2(x) + Exp2(y)), without overflow on the way.
func LogAddExp2(x, y any, opts ...Option) *Array { return ufunc(ops.Logaddexp2, opts, x, y) }

// Sin returns the sine of x radians.
func Sin(x any, opts ...Option) *Array { return ufunc(ops.Sin, opts, x) }

// Cos returns the cosine of x radians.
func Cos(x any, opts ...Option) *Array { return ufunc(ops.Cos, opts, x) }

// Tan returns the tangent of x radians.
func Tan(x any, opts ...Option) *Array { return ufunc(ops.Tan, opts, x) }

// Arcsin returns the inverse sine of x.
func Arcsin(x any, opts ...Option) *Array { return ufunc(ops.Arcsin, opts, x) }

// Arccos returns the inverse cosine of x.
func Arccos(x any, opts ...Option) *Array { return ufunc(ops.Arccos, opts, x) }

// Arctan returns the inverse tangent of x.
func Arctan(x any, opts ...Option) *Array { return ufunc(ops.Arctan, opts, x) }

// Arctan2 returns the angle whose tangent is y / x, in the quadrant of the point (x, y).
func Arctan2(y, x any, opts ...Option) *Array { return ufunc(ops.Arctan2, opts, y, x) }

// Sinh returns the hyperbolic sine of x.
func Sinh(x any, opts ...Option) *Array { return ufunc(ops.Sinh, opts, x) }

// Cosh returns the hyperbolic cosine of x.
func Cosh(x any, opts ...Option) *Array { return ufunc(ops.Cosh, opts, x) }

// Tanh returns the hyperbolic tangent of x.
func Tanh(x any, opts ...Option) *Array { return ufunc(ops.Tanh, opts, x) }

// Arcsinh returns the inverse hyperbolic sine of x.
func Arcsinh(x any, opts ...Option) *Array { return ufunc(ops.Arcsinh, opts, x) }

// Arccosh returns the inverse hyperbolic cosine of x.
func Arccosh(x any, opts ...Option) *Array { return ufunc(ops.Arccosh, opts, x) }

// Arctanh returns the inverse hyperbolic tangent of x.
func Arctanh(x any, opts ...Option) *Array { return ufunc(ops.Arctanh, opts, x) }

// Deg2Rad returns x degrees in radians.
func Deg2Rad(x any, opts ...Option) *Array { return ufunc(ops.Deg2Rad, opts, x) }

// Rad2Deg returns x radians in degrees.
func Rad2Deg(x any, opts ...Option) *Array { return ufunc(ops.Rad2Deg, opts, x) }

// Floor returns x rounded down.
func Floor(x any, opts ...Option) *Array { return ufunc(ops.Floor, opts, x) }

// Ceil returns x rounded up.
func Ceil(x any, opts ...Option) *Array { return ufunc(ops.Ceil, opts, x) }

// Trunc returns x rounded towards zero.
func Trunc(x any, opts ...Option) *Array { return ufunc(ops.Trunc, opts, x) }

// Rint returns x rounded to the nearest whole number, ties to even.
func Rint(x any, opts ...Option) *Array { return ufunc(ops.Rint, opts, x) }

// Equal returns x == y.
func Equal(x, y any, opts ...Option) *Array { return ufunc(ops.Equal, opts, x, y) }

// NotEqual returns x != y.
func NotEqual(x, y any, opts ...Option) *Array { return ufunc(ops.NotEqual, opts, x, y) }

// Less returns x < y.
func Less(x, y any, opts ...Option) *Array { return ufunc(ops.Less, opts, x, y) }

// LessEqual returns x <= y.
func LessEqual(x, y any, opts ...Option) *Array { return ufunc(ops.LessEqual, opts, x, y) }

// Greater returns x > y.
func Greater(x, y any, opts ...Option) *Array { return ufunc(ops.Greater, opts, x, y) }

// GreaterEqual returns x >= y.
func GreaterEqual(x, y any, opts ...Option) *Array { return ufunc(ops.GreaterEqual, opts, x, y) }

// Maximum returns the larger of x and y, or NaN if either is NaN.
func Maximum(x, y any, opts ...Option) *Array { return ufunc(ops.Maximum, opts, x, y) }

// Minimum returns the smaller of x and y, or NaN if either is NaN.
func Minimum(x, y any, opts ...Option) *Array { return ufunc(ops.Minimum, opts, x, y) }

// Fmax returns the larger of x and y, ignoring a NaN.
func Fmax(x, y any, opts ...Option) *Array { return ufunc(ops.Fmax, opts, x, y) }

// Fmin returns the smaller of x and y, ignoring a NaN.
func Fmin(x, y any, opts ...Option) *Array { return ufunc(ops.Fmin, opts, x, y) }

// LogicalAnd returns whether both x and y are non-zero.
func LogicalAnd(x, y any, opts ...Option) *Array { return ufunc(ops.LogicalAnd, opts, x, y) }

// LogicalOr returns whether x or y is non-zero.
func LogicalOr(x, y any, opts ...Option) *Array { return ufunc(ops.LogicalOr, opts, x, y) }

// LogicalXor returns whether exactly one of x and y is non-zero.
func LogicalXor(x, y any, opts ...Option) *Array { return ufunc(ops.LogicalXor, opts, x, y) }

// LogicalNot returns whether x is zero.
func LogicalNot(x any, opts ...Option) *Array { return ufunc(ops.LogicalNot, opts, x) }

// BitwiseAnd returns x & y.
func BitwiseAnd(x, y any, opts ...Option) *Array { return ufunc(ops.BitwiseAnd, opts, x, y) }

// BitwiseOr returns x | y.
func BitwiseOr(x, y any, opts ...Option) *Array { return ufunc(ops.BitwiseOr, opts, x, y) }

// BitwiseXor returns x ^ y.
func BitwiseXor(x, y any, opts ...Option) *Array { return ufunc(ops.BitwiseXor, opts, x, y) }

// Invert returns x with every bit flipped, or the negation of a bool.
func Invert(x any, opts ...Option) *Array { return ufunc(ops.Invert, opts, x) }

// LeftShift returns x << y.
func LeftShift(x, y any, opts ...Option) *Array { return ufunc(ops.LeftShift, opts, x, y) }

// RightShift returns x >> y.
func RightShift(x, y any, opts ...Option) *Array { return ufunc(ops.RightShift, opts, x, y) }

// BitwiseCount returns the number of one bits in the magnitude of x.
func BitwiseCount(x any, opts ...Option) *Array { return ufunc(ops.BitwiseCount, opts, x) }

// IsNaN returns whether x is NaN.
func IsNaN(x any, opts ...Option) *Array { return ufunc(ops.IsNaN, opts, x) }

// IsInf returns whether x is infinite.
func IsInf(x any, opts ...Option) *Array { return ufunc(ops.IsInf, opts, x) }

// IsFinite returns whether x is neither infinite nor NaN.
func IsFinite(x any, opts ...Option) *Array { return ufunc(ops.IsFinite, opts, x) }

// IsNaT returns whether the date or duration x is NaT.
func IsNaT(x any, opts ...Option) *Array { return ufunc(ops.IsNaT, opts, x) }

// Signbit returns whether the sign bit of x is set.
func Signbit(x any, opts ...Option) *Array { return ufunc(ops.Signbit, opts, x) }

// Copysign returns x with the sign of y.
func Copysign(x, y any, opts ...Option) *Array { return ufunc(ops.Copysign, opts, x, y) }

// Heaviside returns 0 for a negative x, 1 for a positive x, and y for zero.
func Heaviside(x, y any, opts ...Option) *Array { return ufunc(ops.Heaviside, opts, x, y) }

// Nextafter returns the float next to x in the direction of y.
func Nextafter(x, y any, opts ...Option) *Array { return ufunc(ops.Nextafter, opts, x, y) }

// Spacing returns the distance from x to the next float away from zero.
func Spacing(x any, opts ...Option) *Array { return ufunc(ops.Spacing, opts, x) }

// Ldexp returns x times 2 raised to the integer y.
func Ldexp(x, y any, opts ...Option) *Array { return ufunc(ops.Ldexp, opts, x, y) }

// DivMod returns FloorDivide(x, y) and Remainder(x, y).
func DivMod(x, y any, opts ...Option) (quotient, remainder *Array) {
	return ufuncPair(ops.Divmod, opts, x, y)
}

// Modf returns the fractional and the whole part of x.
func Modf(x any, opts ...Option) (fraction, whole *Array) { return ufuncPair(ops.Modf, opts, x) }

// Frexp returns the mantissa, from 0.5 to 1 in magnitude, and the power of two of x.
func Frexp(x any, opts ...Option) (mantissa, exponent *Array) { return ufuncPair(ops.Frexp, opts, x) }

// Abs is another name for Absolute.
func Abs(x any, opts ...Option) *Array { return Absolute(x, opts...) }

// Conj is another name for Conjugate.
func Conj(x any, opts ...Option) *Array { return Conjugate(x, opts...) }

// Mod is another name for Remainder.
func Mod(x, y any, opts ...Option) *Array { return Remainder(x, y, opts...) }

// Pow is another name for Power.
func Pow(x, y any, opts ...Option) *Array { return Power(x, y, opts...) }

// Radians is another name for Deg2Rad.
func Radians(x any, opts ...Option) *Array { return Deg2Rad(x, opts...) }

// Degrees is another name for Rad2Deg.
func Degrees(x any, opts ...Option) *Array { return Rad2Deg(x, opts...) }
