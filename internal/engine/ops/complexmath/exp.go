package complexmath

import (
	"math"

	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/engine/ops/realmath"
	"github.com/numjit/numjit/internal/jit/ir"
)

// overflowing is about where the exponential of a float64 stops being finite.
const overflowing = 709

// InDouble computes f in double precision, and rounds the result to z's.
func InDouble(f func(number) number, z number) number { return f(z.To(ir.F64)).To(z.Re.Type()) }

// Sqrt returns the square root whose real part is not negative.
func Sqrt(z number) number {
	size := z.Re.Abs().Max(z.Im.Abs())
	huge, tiny := size.Gt(0x1p1000), size.Lt(0x1p-1000)
	w := z.Scale(huge.Select(0.25, tiny.Select(0x1p200, size.Like(1))))
	greater := realmath.Hypot(w.Re, w.Im).Add(w.Re.Abs()).Mul(0.5).Sqrt()
	greater = greater.Mul(huge.Select(2, tiny.Select(0x1p-100, size.Like(1))))
	lesser := greater.Eq(0).Select(0, z.Im.Abs().Div(greater.Add(greater)))
	lesser = z.Im.IsInf().Select(inf, lesser)
	greater = z.Im.IsInf().Select(inf, greater)
	left := z.Re.Lt(0)
	return of(left.Select(lesser, greater), left.Select(greater, lesser).CopySign(z.Im))
}

// Exp returns e^z.
func Exp(z number) number {
	// A large exponential is applied in two halves, as the sine may bring it back in range.
	large := z.Re.Gt(overflowing)
	size := realmath.Exp(large.Select(z.Re.Mul(0.5), z.Re))
	sin, cos := realmath.SinCos(z.Im)
	w := of(cos, sin).Scale(size).Scale(large.Select(size, 1))

	lost := z.Re.IsInf().And(z.Im.IsFinite().Not())
	w = lost.SelectC(of(size, large.Select(nan, z.Im.Sign())), w)
	return of(w.Re, z.Im.Eq(0).Select(z.Im, w.Im))
}

// Exp2 returns 2^z, in either precision.
func Exp2(z number) number { return InDouble(Exp, z.Scale(math.Ln2)) }

// Expm1 returns e^z - 1, in either precision.
func Expm1(z number) number {
	sin, cos := realmath.SinCos(z.Im)
	half := realmath.Sin(z.Im.Mul(0.5))
	return of(realmath.Expm1(z.Re).Mul(cos).Sub(half.Add(half).Mul(half)), realmath.Exp(z.Re).Mul(sin))
}

// Log returns the logarithm whose imaginary part is in [-π, π].
func Log(z number) number { return of(realmath.LogHypot(z.Re, z.Im), realmath.Atan2(z.Im, z.Re)) }

// Log2 returns the binary logarithm.
func Log2(z number) number { return Log(z).Scale(math.Log2E) }

// Log10 returns the decimal logarithm.
func Log10(z number) number { return Log(z).Scale(math.Log10E) }

// Log1p returns log(1 + z), in either precision. Like NumPy's, it rounds the sum first.
func Log1p(z number) number {
	x := z.Re.Add(1)
	return of(realmath.Log(realmath.Hypot(x, z.Im)), realmath.Atan2(z.Im, x))
}

// Pow returns z^w, in either precision. As in NumPy, a whole exponent below 100
// multiplies out, so that small powers of Gaussian integers are exact.
func Pow(z, w number) number {
	whole := w.Im.Eq(0).And(w.Re.Abs().Lt(100)).And(w.Re.Trunc().Eq(w.Re))
	power := expr.IfC(whole.Not(), wholePower(z, whole.Select(w.Re, 0)), func() number {
		return InDouble(Exp, infiniteProduct(w, InDouble(Log, z)))
	})
	ofZero := w.Re.Gt(0).SelectC(z.Like(0), z.Like(complex(nan, nan)))
	return w.Eq(w.Like(0)).SelectC(z.Like(1), z.Eq(z.Like(0)).SelectC(ofZero, power))
}

// plainProduct returns z * w with every step rounded.
func plainProduct(z, w number) number {
	return of(z.Re.Mul(w.Re).Sub(z.Im.Mul(w.Im)), z.Re.Mul(w.Im).Add(z.Im.Mul(w.Re)))
}

// infiniteProduct is plainProduct, except that as in C99 an infinity survives a NaN beside it.
func infiniteProduct(z, w number) number {
	direction := func(z number) number {
		part := func(x value) value {
			return x.IsInf().Select(1, z.IsInf().Or(x.IsNaN()).Select(0, x)).CopySign(x)
		}
		return of(part(z.Re), part(z.Im))
	}
	p := plainProduct(z, w)
	lost := p.Re.IsNaN().And(p.Im.IsNaN()).And(z.IsInf().Or(w.IsInf()))
	return lost.SelectC(plainProduct(direction(z), direction(w)).Scale(inf), p)
}

// wholePower squares and multiplies. The first three powers skip the product with 1,
// which would spoil an infinity or the sign of a zero.
func wholePower(z number, n value) number {
	one := z.Like(1)
	s := expr.While([]value{one.Re, one.Im, z.Re, z.Im, n.Abs()},
		func(s []value) value { return s[4].Gt(0) },
		func(s []value) []value {
			power, base, half := of(s[0], s[1]), of(s[2], s[3]), s[4].Mul(0.5)
			power = half.Floor().Eq(half).SelectC(power, plainProduct(power, base))
			base = plainProduct(base, base)
			return []value{power.Re, power.Im, base.Re, base.Im, half.Floor()}
		})
	power, square := of(s[0], s[1]), plainProduct(z, z)
	power = n.Lt(0).SelectC(Div(one, power), power)
	return n.Eq(1).SelectC(z, n.Eq(2).SelectC(square, n.Eq(3).SelectC(plainProduct(z, square), power)))
}
