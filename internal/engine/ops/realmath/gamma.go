package realmath

import (
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// The logarithm of the gamma function of a = |x| comes from a polynomial below stirlingFrom, and from
// Stirling's series above. A negative x is reflected: Γ(-a) = -1 / (a · sinc(a) · Γ(a)).
// All of it is done in pairs of float64s.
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

func (p pair) abs() pair {
	if !isSet(p.lo) {
		return exactly(p.hi.Abs())
	}
	return pair{p.hi.Abs(), p.lo.FlipSign(p.hi)}
}

// padded returns x as a pair whose lo is set.
func padded(x value) pair { return pair{x, x.Like(0)} }

// A gammaArgument is a positive and normal a, on its way to log Γ(a). The logarithm that this
// takes is left to the caller, who knows how precise it must be.
type gammaArgument struct {
	a     pair
	small value
}

func newGammaArgument(a pair) gammaArgument { return gammaArgument{a, a.hi.Lt(stirlingFrom)} }

// logArgument returns a itself, or for a small a the factors by which Γ(2 + r) exceeds Γ(a).
func (g gammaArgument) logArgument() pair {
	a, zero := g.a.hi, g.a.hi.Like(0)
	unused := g.small.And(a.Ge(1.5))
	x := productSum(a.Le(0.5).Select(a, zero), a, a)
	if isSet(g.a.lo) {
		x.lo = g.a.lo.FMA(a.Le(0.5).Select(a.FMA(2, 1), 1), x.lo)
	}
	return choose(unused, pair{a.Like(1), zero}, x)
}

// logGamma returns log Γ(a), given the logarithm of logArgument.
func (g gammaArgument) logGamma(log pair) pair {
	log = log.tidy()
	return g.finish(log, lessOne(log), g.lessHalf())
}

func lessOne(x pair) pair { return orderedSum(x.hi, x.hi.Like(-1)).withLow(x.lo) }

func (g gammaArgument) lessHalf() pair { return orderedSum(g.a.hi, g.a.hi.Like(-0.5)).withLow(g.a.lo) }

// finish adds a product of pairs to the rest of log Γ(a). In Stirling's formula that is
// (log a - 1)(a - ½), given here as x and y. For a small a it is r·P(r) = log Γ(2 + r), and the rest is -log.
func (g gammaArgument) finish(log, x, y pair) pair {
	a := g.a.hi
	r, slope := a.Sub(a.Rint()), digammaOfTwo.like(a)
	near := productSum(r, logGammaSeries.at(r), slope.hi).withLow(slope.lo)
	step := padded(r)
	if isSet(g.a.lo) {
		step.lo = g.a.lo.Mul(r.FMA(0.65, 1)) // which roughly makes up for the slope of P
	}
	return choose(g.small, near, x).mul(choose(g.small, step, y)).add(choose(g.small, log.neg(), g.stirlingRest()))
}

func (g gammaArgument) stirlingRest() pair {
	u, offset := g.a.hi.Into(1), stirlingOffset.like(g.a.hi)
	return productSum(stirlingSeries.at(u.Mul(u)), u, offset.hi).withLow(offset.lo)
}

// stirling is logGamma for an a that is not small.
func (g gammaArgument) stirling(log pair) pair {
	return lessOne(log).mul(g.lessHalf()).add(g.stirlingRest())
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

// A pairLog is logPair or longLogPair.
type pairLog func(x pair, shift value) pair

// reflect turns y = log Γ(|x|) into log|Γ(x)|, for any finite x that is no pole.
func reflect(x, y pair, log pairLog) pair {
	a := x.hi.Abs()
	return ifPair(x.hi.Lt(leastGamma), y, func() pair {
		size, tiny := x.abs(), a.Lt(leastGamma)
		normal, shift := normalShift(a)
		z := log(choose(tiny, padded(normal), sinc(size).mul(size).abs().tidy()), shift)
		return choose(tiny, z, z.add(y)).neg()
	})
}

func logGamma(x value, log pairLog) pair {
	g := newGammaArgument(exactly(x.Abs()))
	return reflect(exactly(x), g.logGamma(log(g.logArgument(), value{})), log)
}

// GammaLn returns log|Γ(x)|.
func GammaLn(x value) value {
	return inDouble(x, func(x value) value {
		y := logGamma(x, logPair).round()
		return expr.If(x.Gt(0).And(x.Lt(mostGamma)).Not(), y, func() value {
			huge := x.Lt(mostGamma).Select(y, Log(x).Sub(1).Mul(x))
			return x.Eq(-inf).Select(x, isPole(x).Select(inf, huge))
		})
	})
}

// Gamma returns Γ(x).
func Gamma(x value) value {
	log := pick[pairLog](x, logPair, longLogPair)
	return inDouble(x, func(x value) value {
		// Γ(a) = Γ(a + 3) / (a³ + 3a² + 2a), which spares a small a the polynomial of logGamma.
		a, zero := x.AtMost(200), x.Like(0)
		small := a.Lt(stirlingFrom)
		g := gammaArgument{a: orderedSum(small.Select(3, zero), a)}
		y := expPair(g.stirling(log(g.a, value{})).tidy())
		divisor := a.FMA(a.FMA(3, 2), a.Mul(a).Mul(a))
		return expr.If(x.Lt(leastGamma), y.Div(small.Select(divisor, 1)), func() value {
			reflected := expPair(logGamma(x, log).tidy()).CopySign(gammaSign(x))
			return x.Gt(-leastGamma).Select(x.Into(1), isPole(x).Select(nan, reflected))
		})
	})
}

// Factorial returns Γ(n + 1), and 0 for a negative n.
func Factorial(n value) value { return n.Lt(0).Select(0, Gamma(n.AtLeast(0).Add(1))) }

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
