package realmath

import "github.com/numjit/numjit/internal/engine/ops/expr"

// Pow returns x^y, with C99's special cases.
func Pow(x, y value) value {
	a := x.Abs()
	normal, shift := normalShift(a) // with no rare region, the logarithm of a scalar base leaves the loop
	power := expPair(longLogPair(exactly(normal), shift).tidy().mul(exactly(y)))
	return expr.If(notPositiveNormal(x).Or(y.IsFinite().Not()), power, func() value {
		limit := a.Gt(1).Xor(y.Lt(0)).Select(inf, x.Like(0))
		size := a.Eq(0).Or(a.Eq(inf)).Or(y.IsInf()).Select(limit, power)
		size = a.Eq(1).Select(1, size)

		whole, half := y.Floor().Eq(y), y.Mul(0.5)
		signed := whole.And(half.Floor().Ne(half)).Select(size.FlipSign(x), size)
		undefined := x.Lt(0).And(a.Lt(inf)).And(whole.Not()).Or(x.IsNaN()).Or(y.IsNaN())
		return x.Eq(1).Or(y.Eq(0)).Select(1, undefined.Select(nan, signed))
	})
}

// WholePow returns x^n for a small n other than 0, by multiplying pairs.
func WholePow(x value, n int) value {
	base := exactly(x)
	if n < 0 {
		inverse := x.Into(1)
		base, n = pair{inverse, inverse.FNMA(x, 1).Mul(inverse)}, -n
	}
	power := expr.Repeated(base, n, pair.mul)
	// Where a step overflows or x is not ordinary, the leading part alone is right.
	sum := power.round()
	return sum.IsNaN().Select(power.hi, sum.CopySign(power.hi))
}

// Cbrt returns the cube root.
func Cbrt(x value) value {
	normal, shift := normalShift(x.Abs())
	m, k := decompose(normal)
	k = k.Add(shift)
	third := k.Sub(1).Mul(1.0 / 3).Rint()
	m = m.Mul(powerOfTwo(third.FMA(-3, k)))

	// A step of Halley's method, and then one of Newton's on the exact residual.
	y := cbrtSeries.at(m)
	cube := y.Mul(y).Mul(y)
	y = m.Sub(cube).Div(cube.FMA(2, m)).FMA(y, y)
	square := product(y, y)
	y = y.Add(square.lo.FNMA(y, square.hi.FNMA(y, m)).Div(square.hi.Mul(3)))
	return x.Ne(0).And(x.IsFinite()).Select(y.Mul(powerOfTwo(third)).FlipSign(x), x)
}

// scaledNorm returns (x² + y²) / scale², for a power of two that brings it near to 1.
func scaledNorm(x, y value) (norm pair, scale value) {
	x, y = x.Abs(), y.Abs()
	greater, lesser := x.Max(y), y.Min(x)
	down, up := unitScale(greater)
	greater, lesser = greater.Mul(down), lesser.Mul(down)
	return product(greater, greater).addSmaller(product(lesser, lesser)), up
}

// Hypot returns √(x² + y²), with no overflow or underflow on the way.
func Hypot(x, y value) value {
	norm, scale := scaledNorm(x, y)
	return x.IsInf().Or(y.IsInf()).Select(inf, norm.sqrt().round().Mul(scale))
}

// LogHypot returns log √(x² + y²), accurately also near the unit circle.
func LogHypot(x, y value) value {
	norm, scale := scaledNorm(x, y)
	_, k := decompose(scale)
	log := logPair(norm.tidy(), k.Add(k)).round().Mul(0.5)
	return x.IsInf().Or(y.IsInf()).Select(inf, logLimits(norm.hi, log))
}
