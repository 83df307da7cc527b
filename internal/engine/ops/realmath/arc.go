package realmath

import "math"

// quarterTurns returns n·π/2 + angle, where that product is zero or the greater.
func quarterTurns(n value, angle pair) value {
	return exactly(n).mul(halfPi.like(n)).addSmaller(angle).round()
}

// reducedAsin returns asin(a) where near holds, that is up to ½, and acos(a)/2 from there to 1.
func reducedAsin(a value) (angle pair, near value) {
	near = a.Le(0.5)
	s := choose(near, pair{a, a.Like(0)}, exactly(a.FMA(-0.5, 0.5)).sqrt())
	angle = asinSeries.odd(s.hi)
	angle.lo = s.lo.FMA(s.hi.Mul(s.hi).FMA(0.6, 1), angle.lo)
	return angle, near
}

// Asin returns the inverse sine.
func Asin(x value) value {
	angle, near := reducedAsin(x.Abs())
	return near.Select(angle.round(), halfPi.like(x).addSmaller(angle.scale(-2)).round()).FlipSign(x)
}

// Acos returns the inverse cosine.
func Acos(x value) value {
	angle, near := reducedAsin(x.Abs())
	turns := near.Select(1, x.Lt(0).Select(2, x.Like(0)))
	return quarterTurns(turns, angle.scale(near.Select(-1, x.Like(2)).FlipSign(x)))
}

// reducedAtan returns the angle of (x, y), both in [0, 2^100] and not both tiny, as
// 0, ½ or 1 quarter turns and a rest of at most π/8.
func reducedAtan(y, x value) (turns value, rest pair) {
	const tanEighth = math.Sqrt2 - 1
	flat, steep := y.Le(x.Mul(tanEighth)), x.Lt(y.Mul(tanEighth))
	// The point turns back by a multiple of π/4: (x + y·sin, y·cos - x·sin), scaled.
	sin, cos := flat.Select(0, x.Like(1)), steep.Select(0, x.Like(1))
	t := sum(y.Mul(cos), x.Mul(sin).Neg()).div(sum(x.Mul(cos), y.Mul(sin)))
	rest = atanSeries.odd(t.hi)
	rest.lo = t.lo.FMA(t.hi.Mul(t.hi).FMA(-0.875, 1), rest.lo)
	return flat.Select(0, steep.Select(1, x.Like(0.5))), rest
}

// Atan returns the inverse tangent.
func Atan(x value) value {
	return quarterTurns(reducedAtan(x.Abs().AtMost(0x1p100), x.Like(1))).FlipSign(x)
}

// Atan2 returns the angle of the point (x, y), with C99's special cases.
func Atan2(y, x value) value {
	a, b := y.Abs(), x.Abs()
	down, _ := unitScale(a.Max(b))
	// An infinity becomes a number beside which any finite one is nothing.
	down = a.Max(b).Eq(inf).Select(0, down)
	a = a.Eq(inf).Select(1, a.Mul(down))
	b = b.Eq(inf).Or(a.Add(b).Eq(0)).Select(1, b.Mul(down))
	turns, rest := reducedAtan(a, b)
	turns = x.SignBit().Select(turns.From(2), turns)
	return quarterTurns(turns, rest.scale(x.Sign().Or(1.0))).CopySign(y)
}
