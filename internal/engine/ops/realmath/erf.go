package realmath

import (
	"github.com/numjit/numjit/internal/engine/ops/expr"
)

// Erf returns the error function.
func Erf(x value) value {
	a := x.Abs()
	near := erfSeries.at(a.Mul(a)).FMA(a, a)
	a = a.AtMost(pick(a, 4, 5.95)) // from here on the result is 1
	return a.Gt(1).Select(Exp(a.FNMA(a, erfTailSeries.at(a.Sub(1)))).From(1), near).Or(x.Sign())
}

// A tail is a function e^(-decay·a²) · (1 + P(q)) / (1 + slope·a) of a ≥ 0. The map from a to
// q = (a - pivot)/(a + pivot) lets one polynomial serve all a, as Shepherd and Laframboise showed.
type tail struct {
	decay, slope, pivot float64
	series              series
}

var (
	erfcTail   = tail{1, 2, 3.5, erfcSeries}
	normalTail = tail{0.5, 1, 5, normalTailSeries} // the probability that |x| > a
)

// cap limits a to where the exponential is long since zero, and the rest no longer counts beside it.
func (tail) cap(a value) value { return a.AtMost(pick(a, 0x1p20, 0x1p40)) }

// scaled returns the function without its exponential.
func (t tail) scaled(a value) pair {
	// Each quotient is corrected by its residual.
	inverse := a.Add(t.pivot).Into(1)
	q := a.Sub(t.pivot).Mul(inverse)
	q = q.FNMA(a, q.Add(1).FMA(-t.pivot, a)).FMA(inverse, q)
	p, rise := t.series.at(q), a.Mul(t.slope)
	inverse = rise.Add(1).Into(1)
	y := p.FMA(inverse, inverse)
	return pair{y, y.FNMA(rise, 1).Add(p.Sub(y)).Mul(inverse)}
}

// at returns the function times a power of two.
func (t tail) at(a value, factor float64) value {
	a = t.cap(a)
	y, gauss := t.scaled(a).scale(factor), expPair(product(a, a.Mul(-t.decay)))
	return y.hi.FMA(gauss, y.lo.Mul(gauss))
}

// Erfc returns 1 - erf(x), accurately also where that is tiny.
func Erfc(x value) value {
	y := erfcTail.at(x.Abs(), 1)
	return x.Lt(0).Select(y.From(2), y)
}

// Ndtr returns the distribution function of the standard normal distribution.
func Ndtr(x value) value {
	y := normalTail.at(x.Abs(), 0.5)
	return x.Gt(0).Select(y.From(1), y)
}

// LogNdtr returns log(Ndtr(x)), accurately in both tails.
func LogNdtr(x value) value {
	upper, a := x.Gt(0), normalTail.cap(x.Abs())
	scaled := normalTail.scaled(a).scale(0.5)
	gauss := expPair(product(a, a.Mul(-0.5)))
	below := orderedSum(x.Like(1), scaled.hi.FMA(gauss, scaled.lo.Mul(gauss)).Neg())
	log := logPair(choose(upper, below, scaled), value{}).round()
	lower := x.AtMost(0)
	return lower.Mul(-0.5).FMA(lower, log).Or(x.Like(-1).Sign())
}

// inverseErf returns erfinv(x) / x, given 1 - x². It is nearly
// linear in w = -log(1 - x²) at first, and then in √w, as Giles found.
func inverseErf(rest value) pair {
	const expOfMinusSix = 0.0024787521766663585
	w := logRatio(rest.Like(1), exactly(rest))
	slope := halfRootPi.like(w)
	ratio := pair{slope.hi, w.FMA(erfinvSeries.at(w.Sub(3)), slope.lo)}
	return ifPair(rest.Lt(expOfMinusSix), ratio, func() pair {
		w := Log(rest).Neg()
		s := exactly(w).sqrt()
		excess := expr.If(w.Gt(16), erfinvTailSeries.at(s.hi.Sub(3.25)), func() value {
			return erfinvFarSeries.at(s.hi.Sqrt().Into(1).Sub(11.0 / 32)).Mul(s.hi)
		})
		return pair{s.hi, s.lo.Add(excess)}
	})
}

// inverseLimits returns y, unless rest shows that the argument is at an end of the domain or outside it.
func inverseLimits(y, rest, sign value) value {
	return rest.Gt(0).Select(y, rest.Eq(0).Select(sign.Like(inf).FlipSign(sign), nan))
}

// Erfinv returns the inverse of the error function.
func Erfinv(x value) value {
	rest := x.FNMA(x, 1)
	ratio := inverseErf(rest)
	return inverseLimits(x.FMA(ratio.hi, x.Mul(ratio.lo)), rest, x).CopySign(x)
}

// Ndtri returns the inverse of Ndtr.
func Ndtri(p value) value {
	x, fourP := p.FMA(2, -1), p.Mul(4)
	rest := fourP.FNMA(p, fourP)
	ratio, scale := inverseErf(rest), exactly(x).mul(rootTwo.like(p)).round()
	return inverseLimits(scale.FMA(ratio.hi, scale.Mul(ratio.lo)), rest, x)
}

// Expit returns the logistic function, 1 / (1 + e^-x).
func Expit(x value) value {
	small := Exp(x.Abs().Neg())
	return x.Lt(0).Select(small, 1).Div(small.Add(1))
}

// Logit returns log(p / (1 - p)).
func Logit(p value) value {
	q := orderedSum(p.Like(1), p.Neg())
	return expr.If(notPositiveNormal(q.hi.Min(p)), logRatio(p, q), func() value {
		return p.Eq(1).Select(inf, p.Lt(1).Select(Log(p), nan))
	})
}

// XLogY returns x·log(y), which is 0 where x is, unless y is a NaN.
func XLogY(x, y value) value { return timesLog(x, y, Log(y)) }

// XLog1pY is XLogY for log(1 + y).
func XLog1pY(x, y value) value { return timesLog(x, y, Log1p(y)) }

func timesLog(x, y, log value) value { return x.Eq(0).And(y.Eq(y)).Select(0, x.Mul(log)) }
