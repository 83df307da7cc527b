package realmath

import "github.com/numjit/numjit/internal/engine/ops/expr"

// reduceLog returns k and w for which the tidy, positive and normal x is
// 2^k · (2+w)/(2-w). The logarithm of that ratio is an odd series in w.
func reduceLog(x pair) (k value, w pair) {
	m, k := decompose(x.hi)
	f := exactly(m.Sub(1))
	if isSet(x.lo) {
		f = orderedSum(f.hi, x.lo.Mul(powerOfTwo(k.Min(formatOf(k).bias).Neg())))
	}
	half := m.Like(0.5)
	mean := productSum(f.hi, half, m.Like(1))
	mean.lo = plusProduct(mean.lo, f.lo, half)
	return k, f.div(mean)
}

// logPair returns the logarithm of x * 2^shift, where shift may be unset.
func logPair(x pair, shift value) pair {
	k, w := reduceLog(x)
	square := w.hi.Mul(w.hi)
	rest := logSeries.at(square).FMA(w.hi, w.lo.Mul(0.25)).FMA(square, w.lo)
	return exactly(plus(k, shift)).mul(ln2.like(k)).addSmaller(pair{w.hi, rest})
}

// longLogPair is logPair with the further bits that a power magnifies.
func longLogPair(x pair, shift value) pair {
	k, w := reduceLog(x)
	square := w.hi.Mul(w.hi)
	rest := longLogSeries.odd(w.hi)
	rest.lo = w.lo.FMA(square.FMA(1.0/16, 0.25).FMA(square, 1), rest.lo)
	return exactly(plus(k, shift)).mul(ln2.like(k)).addSmaller(rest)
}

// shortLog returns the logarithm of x * 2^shift to within a unit in the last place of a float32.
func shortLog(x, shift value) value {
	m, k := decompose(x)
	f, step := m.Sub(1), ln2.parts(x)
	k = plus(k, shift)
	return k.FMA(step[0], shortLogSeries.at(f).FMA(f.Mul(f), k.FMA(step[1], f)))
}

// logRatio returns log(x/y) to within two units in the last place, with one division. The
// operands and their ratio are positive and normal.
func logRatio(x value, y pair) value {
	// The difference of the bits is the binary logarithm to within a tenth.
	f, one := formatOf(x), x.Like(1).Unsigned()
	power := x.Unsigned().Sub(y.hi.Unsigned()).Add(one.Add(uint64(1) << (f.fraction - 1))).As(f.float).And(inf)
	k := power.Unsigned().Shr(f.fraction).As(f.float).Or(f.whole).Sub(f.whole + float64(f.bias))
	difference := plusProduct(y.hi.FNMA(power, x), y.lo, power.Neg())
	w, step := difference.Div(difference.FMA(-0.5, x)), ln2.parts(x)
	square := w.Mul(w)
	return k.FMA(step[0], w).Add(ratioLogSeries.at(square).FMA(square.Mul(w), k.Mul(step[1])))
}

// logarithm extends a logarithm of normal numbers, given as for logPair, to all floats.
func logarithm(x value, log func(x, shift value) value) value {
	return expr.If(notPositiveNormal(x), log(x, value{}), func() value {
		return logLimits(x, log(normalShift(x)))
	})
}

// normalShift returns a normal number and the power of two that scales it to x.
func normalShift(x value) (normal, shift value) {
	normal, subnormal := normalise(x)
	return normal, subnormal.Select(-formatOf(x).fraction, x.Like(0))
}

// logLimits returns log, unless x is outside (0, ∞).
func logLimits(x, log value) value {
	return x.Gt(0).Select(x.Lt(inf).Select(log, x), x.Eq(0).Select(-inf, x.Like(nan)))
}

// Log returns the natural logarithm.
func Log(x value) value {
	if isSingle(x) {
		return logarithm(x, shortLog)
	}
	return logarithm(x, func(x, shift value) value { return logPair(exactly(x), shift).round() })
}

// Log2 returns the binary logarithm.
func Log2(x value) value { return scaledLog(x, log2E) }

// Log10 returns the decimal logarithm.
func Log10(x value) value { return scaledLog(x, log10E) }

func scaledLog(x value, factor constant) value {
	return logarithm(x, func(x, shift value) value {
		return logPair(exactly(x), shift).mul(factor.like(x)).round()
	})
}

// Log1p returns log(1 + x).
func Log1p(x value) value {
	u := orderedSum(x.Max(1), x.AtMost(1))
	log := logPair(u, value{}).round().Or(x.Sign())
	return expr.If(notPositiveNormal(u.hi), log, func() value { return logLimits(u.hi, log) })
}

// LogAddExp returns log(e^x + e^y).
func LogAddExp(x, y value) value {
	return x.Eq(y).Select(x.Add(ln2[0]), x.Max(y).Add(Log1p(Exp(x.Sub(y).Abs().Neg()))))
}

// LogAddExp2 returns log2(2^x + 2^y).
func LogAddExp2(x, y value) value {
	return x.Eq(y).Select(x.Add(1), x.Max(y).Add(Log1p(Exp2(x.Sub(y).Abs().Neg())).Mul(log2E[0])))
}

// Asinh returns the inverse hyperbolic sine.
func Asinh(x value) value { return identityNearZero(x, logPlusRoot(x.Abs(), 1).FlipSign(x)) }

// Acosh returns the inverse hyperbolic cosine.
func Acosh(x value) value { return x.Ge(1).Select(logPlusRoot(x, -1), nan) }

// logPlusRoot returns log(a + √(a² + c)), which for a large a is log(2a).
func logPlusRoot(a value, c float64) value {
	root := product(a, a).add(exactly(a.Like(c))).tidy().sqrt()
	large := a.Gt(0x1p40)
	x := choose(large, pair{a, a.Like(0)}, root.add(exactly(a)).tidy())
	return a.Lt(inf).Select(logPair(x, large.Select(1, a.Like(0))).round(), a)
}

// Atanh returns the inverse hyperbolic tangent.
func Atanh(x value) value {
	a, one := x.Abs(), x.Like(1)
	log := logPair(orderedSum(one, a).div(orderedSum(one, a.Neg())).tidy(), value{}).round()
	return identityNearZero(x, a.Lt(1).Select(log.Mul(0.5), a.Eq(1).Select(inf, x.Like(nan))).FlipSign(x))
}

// identityNearZero returns y, or x itself where a cubic term would not change it.
func identityNearZero(x, y value) value { return x.Abs().Lt(pick(x, 0x1p-13, 0x1p-27)).Select(x, y) }
