package realmath

import (
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// An exponent is k·ln 2 + r, for a whole k and |r| ≤ ½·ln 2.
type exponent struct {
	k, shifted value // shifted is k plus the format's shifter
	r          pair
}

func reduceExponent(x pair) exponent {
	shifter, step := formatOf(x.hi).shifter(), ln2.parts(x.hi)
	shifted := x.hi.FMA(log2E[0], shifter)
	k := shifted.Sub(shifter)
	return exponent{k, shifted, pair{k.FMA(-step[0], x.hi), plus(k.Mul(-step[1]), x.lo)}}
}

// growth returns e^r - 1.
func (e exponent) growth() pair {
	r := e.r.hi
	lead := productSum(r.Mul(0.5), r, r)
	rest := expSeries.at(r).FMA(r.Mul(r).Mul(r), lead.lo)
	return pair{lead.hi, e.r.lo.FMA(lead.hi.Add(1).Add(rest), rest)}
}

// factor returns e^r.
func (e exponent) factor() pair { return exactly(e.k.Like(1)).addSmaller(e.growth()) }

// shortFactor returns e^r to within a unit in the last place of a float32.
func (e exponent) shortFactor() value {
	r := e.k.FMA(-ln2.parts(e.k)[1], e.r.hi)
	return shortExpSeries.at(r).FMA(r.Mul(r), r).Add(1)
}

// scale returns y * 2^k, for any k. Where k is far out of range, y is not used.
func (e exponent) scale(y value) value {
	return expr.If(isFar(e.k), y.Mul(shiftedPower(e.shifted)), func() value { return scaleFar(y, e.k) })
}

// isFar reports whether 2^k is close to the ends of the normal range, or beyond them.
func isFar(k value) value { return k.Abs().Ge(formatOf(k).bias - 1) }

func scaleFar(y, k value) value {
	bias, half := formatOf(y).bias, k.Mul(0.5).Floor()
	scaled := y.Mul(powerOfTwo(half)).Mul(powerOfTwo(k.Sub(half)))
	return k.Gt(bias+8).Select(inf, k.Lt(-3*bias/2).Select(0, scaled))
}

// A float64 exponential steps in eighths of a binade, which shortens its polynomial. The
// sum of a small number and stepShifter counts that number's eighths in its low bits.
const (
	stepShift   = 52 - 3
	stepShifter = 1.5 * (1 << stepShift)
)

// steppedExp returns 2^k · e^r, given k plus stepShifter, for |r| ≤ ln 2 / 16. An entry of
// expSteps is the bits of 2^(j/8) less j << stepShift, and expStepErrors has what rounding
// that took from its logarithm.
func steppedExp(shifted value, r pair) value {
	steps, k := shifted.Signed(), shifted.Sub(stepShifter)
	step := steps.Lookup(ir.I64, expSteps[:])
	low := r.lo.Add(steps.Lookup(ir.F64, expStepErrors[:]))
	whole := r.hi.Add(low)
	growth := r.hi.Add(stepExpSeries.at(whole).FMA(whole.Mul(whole), low))
	times := func(steps value) value {
		power := step.Add(steps.Shl(stepShift)).As(ir.F64)
		return power.FMA(growth, power)
	}
	return expr.If(isFar(k), times(steps), func() value { return scaleFar(times(steps.And(7)), k.Floor()) })
}

// expPair returns e^x for a tidy x.
func expPair(x pair) value {
	if isSingle(x.hi) {
		e := reduceExponent(x)
		return e.scale(e.factor().round())
	}
	shifted := x.hi.FMA(log2E[0], stepShifter)
	k := shifted.Sub(stepShifter)
	return steppedExp(shifted, pair{k.FMA(-ln2[0], x.hi), plus(k.Mul(-ln2[1]), x.lo)})
}

// minusOne returns (e^x - 1) / 2^k, for k in the normal range.
func (e exponent) minusOne() pair {
	return sum(e.k.Like(1), powerOfTwo(e.k.Neg()).Neg()).addSmaller(e.growth())
}

// Exp returns e^x.
func Exp(x value) value {
	if !isSingle(x) {
		return expPair(exactly(x))
	}
	e := reduceExponent(exactly(x))
	return e.scale(e.shortFactor())
}

// Exp2 returns 2^x.
func Exp2(x value) value {
	if !isSingle(x) {
		shifted := x.Add(stepShifter)
		return steppedExp(shifted, exactly(x.Sub(shifted.Sub(stepShifter))).mul(ln2.like(x)))
	}
	k := x.Rint()
	e := exponent{k, k.Add(formatOf(x).shifter()), exactly(x.Sub(k)).mul(ln2.like(x))}
	return e.scale(e.factor().round())
}

// Expm1 returns e^x - 1.
func Expm1(x value) value {
	e := reduceExponent(exactly(x.AtLeast(-50)))
	// The 1 is long lost where 2^-k would leave the normal range.
	bounded := e
	bounded.k = e.k.Min(120)
	return e.scale(bounded.minusOne().round()).Or(x.Sign())
}

// expm1Pair returns e^x - 1 for a small x ≥ 0.
func expm1Pair(x value) pair {
	e := reduceExponent(exactly(x))
	power := shiftedPower(e.shifted)
	return exactly(power.Sub(1)).withLow(power.Sub(power.Sub(1)).Sub(1)).addSmaller(e.growth().scale(power)).tidy()
}

// halfExpSum returns (e^a + sign·e^-a) / 2 for a ≥ 0, with an error that is small beside e^a.
func halfExpSum(a value, sign float64) value {
	e := reduceExponent(exactly(a))
	rising := e.factor().tidy()
	falling := exactly(powerOfTwo(e.k.Min(40).Mul(-2)).Mul(sign)).div(rising)
	e.k, e.shifted = e.k.Sub(1), e.shifted.Sub(1)
	return e.scale(rising.add(falling).round())
}

// Cosh returns the hyperbolic cosine.
func Cosh(x value) value { return halfExpSum(x.Abs(), 1) }

// Sinh returns the hyperbolic sine.
func Sinh(x value) value {
	a := x.Abs()
	// Near zero the exponentials cancel, and two terms of the series are exact enough.
	near := a.Mul(a).Mul(1.0/6).FMA(a, a)
	return a.Lt(pick(x, 0x1p-6, 0x1p-14)).Select(near, halfExpSum(a, -1)).FlipSign(x)
}

// Tanh returns the hyperbolic tangent.
func Tanh(x value) value {
	a := x.Abs().AtMost(20)
	if isSingle(x) {
		e := reduceExponent(exactly(a.Add(a)))
		far := e.shortFactor().FMA(shiftedPower(e.shifted), 1).Into(2).From(1)
		square := a.Mul(a)
		return a.Lt(1).Select(shortTanhSeries.at(square).Mul(square).FMA(a, a), far).FlipSign(x)
	}
	grown := expm1Pair(a.Add(a))
	return grown.div(grown.add(exactly(a.Like(2)))).round().FlipSign(x)
}
