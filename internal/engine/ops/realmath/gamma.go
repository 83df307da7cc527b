package realmath

import (
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// The gamma function of a = |x| comes from a polynomial below stirlingFrom, and from Stirling's
// series above. A negative x is reflected: Γ(-a) = -1 / (a · sinc(a) · Γ(a)). All of it is done
// in pairs of float64s.
const (
	stirlingFrom = 2.5
	leastGamma   = 0x1p-60  // below which Γ(a) is 1/a
	mostGamma    = 0x1p1000 // above which log Γ(a) is a·(log a - 1), and pairs overflow
)

func inDouble(x value, f func(value) value) value { return f(x.To(ir.F64)).To(x.Type()) }

// ifPair is expr.If for a pair.
func ifPair(cond value, usual pair, rare func() pair) pair {
	parts := expr.IfAll(cond, []value{usual.hi, usual.lo}, func() []value {
		p := rare()
		return []value{p.hi, p.lo}
	})
	return pair{parts[0], parts[1]}
}

func (p pair) neg() pair { return pair{p.hi.Neg(), p.lo.Neg()} }

func (p pair) abs() pair { return pair{p.hi.Abs(), p.lo.FlipSign(p.hi)} }

// padded returns x as a pair whose lo is set.
func padded(x value) pair { return pair{x, x.Like(0)} }

// smallGamma returns Γ(a) for 0 < a < stirlingFrom, from 1/Γ(1 + r) = 1 + γr + r²P(r).
func smallGamma(a value) pair {
	n, one := a.Rint(), a.Like(1)
	r, gamma := a.Sub(n), eulerGamma.like(a)
	slope := productSum(r, gammaSeries.at(r), gamma.hi)
	inverse := productSum(r, slope.hi, one)
	inverse.lo = r.FMA(slope.lo.Add(gamma.lo), inverse.lo)
	return exactly(n.Eq(2).Select(a.Sub(1), one)).div(inverse.mul(exactly(n.Eq(0).Select(a, one))))
}

// stirlingRest returns what Stirling's formula leaves of log Γ(a).
func stirlingRest(a value) value {
	u := a.Into(1)
	return stirlingSeries.at(u.Mul(u)).Mul(u)
}

// stirling returns log Γ(a) for a ≥ stirlingFrom, given log a.
func stirling(a value, log pair) pair {
	factor := orderedSum(log.hi, a.Like(-1)).withLow(log.lo)
	offset := stirlingOffset.like(a)
	return factor.mul(orderedSum(a, a.Like(-0.5))).add(orderedSum(offset.hi, stirlingRest(a)).withLow(offset.lo))
}

// sinc returns sin(πx)/π.
func sinc(x pair) pair {
	n := x.hi.Rint()
	r := x.hi.Sub(n)
	s := sincSeries.odd(r)
	s.lo = plusProduct(s.lo, x.lo, r.Mul(-4).FMA(r, 1)) // roughly the cosine
	return s.tidy().scale(isOdd(n).Select(-1, r.Like(1)))
}

func isOdd(n value) value { return n.Mul(0.5).Floor().Mul(2).Ne(n) }

// isPole reports whether x is 0, a negative integer, or -∞.
func isPole(x value) value { return x.Le(0).And(x.Floor().Eq(x)) }

// gammaSign returns the sign of Γ(x), as 1 or -1.
func gammaSign(x value) value { return x.Lt(0).And(isOdd(x.Floor())).Select(-1, x.Like(1)) }

// logGamma returns log|Γ(x)| for a finite x that is no pole, by way of a logarithm of pairs.
func logGamma(x pair, log func(x pair, shift value) pair) pair {
	a := x.hi.Abs()
	small, tiny := a.Lt(stirlingFrom), a.Lt(leastGamma)
	// For a tiny a the result is -log a, which takes a normal number.
	near := ifPair(small, padded(a), func() pair { return smallGamma(a).tidy() })
	near = choose(tiny, padded(a.Mul(0x1p100)), near)
	y := log(near, tiny.Select(-100, a.Like(0))).tidy()
	logOfNear := y
	y = ifPair(small.Not(), y.scale(tiny.Select(-1, a.Like(1))), func() pair { return stirling(a, y) })
	if isSet(x.lo) {
		// A rough digamma is enough to scale the low part.
		u := a.Max(leastGamma).Into(1)
		slope := small.Select(a.FMA(-0.19, 1.1).FMA(a, -0.5).Sub(u), u.FMA(-0.5, logOfNear.hi))
		y.lo = slope.FMA(x.lo.FlipSign(x.hi), y.lo)
	}
	return ifPair(x.hi.Lt(0).And(tiny.Not()), y, func() pair {
		size := exactly(a)
		if isSet(x.lo) {
			size = x.abs()
		}
		return y.add(log(sinc(size).mul(size).abs().tidy(), value{})).neg()
	})
}

// GammaLn returns log|Γ(x)|.
func GammaLn(x value) value {
	return inDouble(x, func(x value) value {
		y := logGamma(exactly(x), logPair).round()
		return expr.If(isPole(x).Or(x.Lt(mostGamma).Not()), y, func() value {
			return x.Eq(-inf).Select(x, x.Le(0).Select(inf, Log(x).Sub(1).Mul(x)))
		})
	})
}

// Gamma returns Γ(x).
func Gamma(x value) value { return inDouble(x, gamma) }

func gamma(x value) value {
	a, negative := x.Abs().AtMost(200), x.Lt(0)
	reflector := func() pair { return sinc(exactly(x.Abs())).mul(exactly(x)).tidy() }
	y := expr.If(a.Lt(stirlingFrom), a, func() value {
		g := smallGamma(a)
		return expr.If(negative, g.round(), func() value { return exactly(a.Like(1)).div(g.mul(reflector())).round() })
	})
	y = expr.If(a.Ge(stirlingFrom), y, func() value {
		log := stirling(a, longLogPair(exactly(a), value{}).tidy())
		log = ifPair(negative, log, func() pair { return log.add(logPair(reflector().abs(), value{})).neg() })
		return expPair(log.tidy())
	})
	return expr.If(x.Lt(leastGamma), y, func() value {
		return a.Lt(leastGamma).Select(x.Into(1), isPole(x).Select(nan, y.CopySign(gammaSign(x))))
	})
}

// Factorial returns Γ(n + 1), and 0 for a negative n.
func Factorial(n value) value { return n.Lt(0).Select(0, gamma(n.AtLeast(0).Add(1))) }

// Digamma returns the derivative of log Γ(x).
func Digamma(x value) value { return inDouble(x, digamma) }

func digamma(x value) value {
	a := x.Abs()
	u := a.Into(1)
	// y is ψ(a), or ψ(a + 1) if a is below 1.
	y := expr.If(a.Lt(2), a, func() value {
		t := a.Sub(a.Floor())
		fromRoot := sum(t, t.Like(-digammaRoot[0])).withLow(t.Like(-digammaRoot[1]))
		return fromRoot.mul(exactly(digammaSeries.at(t.Sub(0.5)))).div(orderedSum(t.Like(1), t)).round()
	})
	y = expr.If(a.Ge(2), y, func() value {
		square := u.Mul(u)
		log := logPair(exactly(a), value{})
		rest := digammaTailSeries.at(square).FMA(square, u.FMA(-0.5, log.lo))
		return a.Eq(inf).Select(a, log.hi.Add(rest))
	})
	return expr.If(x.Le(0), a.Lt(1).Select(y.Sub(u), y), func() value {
		// ψ(-a) = ψ(a + 1) + π·cot(πa)
		r := a.Sub(a.Rint())
		cot := sinc(orderedSum(r.Like(0.5), r.Abs().Neg())).mul(halfPi.like(r).scale(2)).div(sinc(exactly(r)))
		reflected := cot.add(sum(y, a.Lt(1).Select(0, u))).round()
		return a.Lt(leastGamma).Select(x.Into(-1), isPole(x).Select(nan, reflected))
	})
}
