package realmath

import (
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Fmod returns the exact remainder of x/y, with the sign of x.
func Fmod(x, y value) value {
	f := formatOf(x)
	a, b := x.Abs(), y.Abs()
	ordinary := a.Div(b).Lt(f.whole).And(b.Lt(inf))
	return expr.If(ordinary.Not(), shortRemainder(a, b), func() value {
		// Long division, by b scaled to leave a short quotient each time.
		normal, _ := normalise(b)
		digits := significand(normal)
		r := a.Lt(inf).And(b.Gt(0)).Select(a, nan)
		return expr.While([]value{r},
			func(s []value) value { return s[0].Ge(b) },
			func(s []value) []value {
				return []value{shortRemainder(s[0], binade(s[0]).Mul(8/f.whole).Mul(digits).Max(b))}
			})[0]
	}).Or(x.Sign())
}

// shortRemainder returns a mod b for positive numbers whose quotient fits the
// significand. The rounded quotient is then right or one too great.
func shortRemainder(a, b value) value {
	r := a.Div(b).Trunc().FNMA(b, a)
	return r.Lt(0).Select(r.Add(b), r)
}

// Frexp splits x into a fraction in [0.5, 1) and an I32 power of two.
func Frexp(x value) (fraction, exponent value) {
	f := formatOf(x)
	normal, subnormal := normalise(x)
	exponent = normal.Abs().Unsigned().Shr(f.fraction).To(ir.I32).Sub(f.bias - 1)
	exponent = subnormal.Select(exponent.Sub(f.fraction), exponent)
	ordinary := x.Ne(0).And(x.IsFinite())
	return ordinary.Select(significand(normal).Mul(0.5).Or(x.Sign()), x), ordinary.Select(exponent, 0)
}

// Ldexp returns x * 2^n for an integer n, rounded once.
func Ldexp(x, n value) value {
	f := formatOf(x)
	n = n.Max(-4 * f.bias).Min(4 * f.bias).To(ir.I32)
	power := func(n value) value { return n.Add(f.bias).To(x.Signed().Type()).Shl(f.fraction).As(f.float) }
	return expr.If(n.Abs().Ge(f.bias), x.Mul(power(n)), func() value {
		fraction, exponent := Frexp(x)
		n := n.Add(exponent).Max(4 - 2*f.bias).Min(2 * f.bias)
		half := n.Shr(1)
		return fraction.Mul(power(half)).Mul(power(n.Sub(half)))
	})
}
