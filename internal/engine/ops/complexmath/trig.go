package complexmath

import (
	"math"

	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/engine/ops/realmath"
)

// mirror reflects z in the diagonal. For an odd function f, mirror(f(mirror(z))) is -i·f(i·z).
func mirror(z number) number { return of(z.Im, z.Re) }

// hyperbolic returns sinh(x)·a and cosh(x)·b. A zero factor gives zero whatever the
// other is, and a large x is applied in two halves.
func hyperbolic(x, a, b value) (odd, even value) {
	large := x.Abs().Gt(overflowing)
	part := large.Select(x.Mul(0.5), x)
	sinh, cosh := realmath.Sinh(part), realmath.Cosh(part)
	rest := large.Select(cosh.Add(cosh), 1)
	odd = x.Eq(0).Or(a.Eq(0)).Select(x.IsNaN().Or(a.IsNaN()).Select(0, x.Xor(a).Sign()), sinh.Mul(a).Mul(rest))
	return odd, b.Eq(0).Select(b, cosh.Mul(b).Mul(rest))
}

// unbounded reports whether sinh and cosh of z are infinite in no known direction.
func unbounded(z number) value { return z.Re.IsInf().And(z.Im.IsFinite().Not()) }

// Sinh returns the hyperbolic sine.
func Sinh(z number) number {
	sin, cos := realmath.SinCos(z.Im)
	re, im := hyperbolic(z.Re, cos, sin)
	re = z.Re.Eq(0).And(cos.IsNaN()).Select(z.Re, re)
	return of(unbounded(z).Select(inf, re), im)
}

// Cosh returns the hyperbolic cosine.
func Cosh(z number) number {
	sin, cos := realmath.SinCos(z.Im)
	im, re := hyperbolic(z.Re, sin, cos)
	return of(unbounded(z).Select(inf, re), im)
}

// Tanh returns the hyperbolic tangent.
func Tanh(z number) number {
	sin, cos := realmath.SinCos(z.Im)
	sinh, cosh := realmath.Sinh(z.Re), realmath.Cosh(z.Re)
	norm := sinh.Mul(sinh).Add(cos.Mul(cos))
	w := expr.IfC(z.Re.Abs().Gt(overflowing/2), of(sinh.Mul(cosh).Div(norm), sin.Mul(cos).Div(norm)), func() number {
		decay := realmath.Exp(z.Re.Abs().Neg()).Mul(2)
		im := sin.Mul(cos).Mul(decay).Mul(decay)
		return unbounded(z).Or(z.Im.IsFinite()).SelectC(
			of(z.Re.Sign().Or(1.0), z.Im.IsFinite().Select(im, z.Im.Sign())), z.Like(complex(nan, nan)))
	})
	return of(z.Re.Eq(0).Select(z.Re, w.Re), z.Im.Eq(0).Select(z.Im, w.Im))
}

// Sin returns the sine.
func Sin(z number) number { return mirror(Sinh(mirror(z))) }

// Cos returns the cosine.
func Cos(z number) number { return Cosh(of(z.Im.Neg(), z.Re)) }

// Tan returns the tangent.
func Tan(z number) number { return mirror(Tanh(mirror(z))) }

// isVast reports whether 1 is nothing beside z, whose square may overflow.
func isVast(z number) value { return z.Re.Abs().Gt(0x1p500).Or(z.Im.Abs().Gt(0x1p500)) }

// arcParts returns the cosine of the real part of asin(z) times the cosh of its
// imaginary part, and the size of that imaginary part. The square roots of 1 ∓ z
// that Kahan's formulas use keep the branch cuts sharp.
func arcParts(z number) (adjacent, height value) {
	x, y := z.Re.Abs(), z.Im.Abs()
	below, above := Sqrt(of(x.From(1), y)), Sqrt(of(x.Add(1), y))
	parts := expr.IfAll(isVast(z), []value{
		below.Re.FMA(above.Re, below.Im.Mul(above.Im)),
		realmath.Asinh(below.Re.FMA(above.Im, below.Im.Mul(above.Re))),
	}, func() []value { return []value{y, realmath.LogHypot(x, y).Add(math.Ln2)} })
	return parts[0], parts[1]
}

// Asin returns the inverse sine.
func Asin(z number) number {
	adjacent, height := arcParts(z)
	return of(z.Re.Eq(0).Select(z.Re, realmath.Atan2(z.Re, adjacent)), height.CopySign(z.Im))
}

// Acos returns the inverse cosine.
func Acos(z number) number {
	adjacent, height := arcParts(z)
	return of(z.Re.Eq(0).Select(math.Pi/2, realmath.Atan2(adjacent, z.Re)), height.CopySign(z.Im.Neg()))
}

// Atan returns the inverse tangent.
func Atan(z number) number { return mirror(Atanh(mirror(z))) }

// Asinh returns the inverse hyperbolic sine.
func Asinh(z number) number { return mirror(Asin(mirror(z))) }

// Acosh returns the inverse hyperbolic cosine.
func Acosh(z number) number {
	w := Acos(z)
	return of(w.Im.Abs(), z.Im.IsNaN().Select(nan, w.Re.CopySign(z.Im)))
}

// Atanh returns the inverse hyperbolic tangent.
func Atanh(z number) number {
	x, y := z.Re.Abs(), z.Im.Abs()
	gap := x.From(1)
	w := of(realmath.Log1p(x.Mul(4).Div(gap.FMA(gap, y.Mul(y)))).Mul(0.25),
		realmath.Atan2(y.Add(y), y.FNMA(y, gap.Mul(x.Add(1)))).Mul(0.5))
	w.Re = expr.If(gap.Eq(0).And(y.Lt(0x1p-500)), w.Re, func() value { return realmath.Log(y).From(math.Ln2).Mul(0.5) })
	w = expr.IfC(isVast(z), w, func() number {
		size := realmath.Hypot(x.Mul(0.5), y.Mul(0.5))
		unknown := y.IsNaN().Or(x.IsNaN().And(y.Lt(inf)))
		return of(z.IsInf().Select(0, x.Div(size).Mul(0.25).Div(size)), unknown.Select(nan, x.Like(math.Pi/2)))
	})
	return of(x.Eq(0).Select(x, w.Re).CopySign(z.Re), w.Im.CopySign(z.Im))
}
