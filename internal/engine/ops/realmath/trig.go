package realmath

import (
	"math"

	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// reduceAngle returns r, at most about π/4 in size, and an unsigned quadrant whose two
// low bits count the quarter turns from r to a ≥ 0.
func reduceAngle(a value) (r pair, quadrant value) {
	shifter, step := 1.5*formatOf(a).whole, halfPi.parts(a)
	shifted := a.FMA(2/math.Pi, shifter)
	n := shifted.Sub(shifter)
	second := product(n, a.Like(-step[1]))
	r = orderedSum(n.FMA(-step[0], a), second.hi).withLow(n.FMA(-step[2], second.lo))

	out := expr.IfAll(a.Gt(pick(a, 0x1p17, 0x1p40)), []value{r.hi, r.lo, shifted.Unsigned()}, func() []value {
		r, quadrant := reduceHugeAngle(a.To(ir.F64))
		hi := r.hi.To(a.Type())
		lo := r.hi.Sub(hi.To(ir.F64)).Add(r.lo).To(a.Type())
		return []value{hi, lo, quadrant.To(a.Unsigned().Type())}
	})
	return pair{out[0], out[1]}, out[2]
}

// reduceHugeAngle is Payne and Hanek's reduction of a float64. It multiplies the
// significand by the 192 bits of 2/π that decide the product modulo 4.
func reduceHugeAngle(a value) (r pair, quadrant value) {
	digits := a.Unsigned().And(uint64(1)<<52 - 1).Or(uint64(1) << 52)
	position := a.Unsigned().Shr(52).Sub(1013)
	word := func(i int) value { return position.Shr(6).Add(i).Signed().Lookup(ir.U64, twoOverPi[:]) }
	window := func(i int) value { return word(i).Shl(position).Or(word(i + 1).Shr(1).Shr(position.Not())) }

	spill := digits.Op(ir.MulHi, window(2))
	low := digits.Mul(window(1)).Add(spill)
	high := digits.Mul(window(0)).Add(digits.Op(ir.MulHi, window(1))).Add(low.Lt(spill).To(ir.U64))

	// The 126 bits after the point are a signed fraction of a quarter turn, taken in three exact pieces.
	piece := func(bits value, unit float64) value { return bits.Signed().To(ir.F64).Mul(unit) }
	first := piece(high.Shl(2).And(^uint64(0x7ff)), 0x1p-64)
	second := piece(high.And(0x1ff).Shl(44).Or(low.Shr(20)), 0x1p-106)
	turn := sum(first, second).withLow(piece(low.And(1<<20-1), 0x1p-126)).tidy()
	r = turn.mul(halfPi.like(a))
	return pair{r.hi.Add(a.Sub(a)), r.lo}, high.Add(1 << 61).Shr(62)
}

// sinCosNear returns the sine and the cosine of a reduced angle.
func sinCosNear(r pair) (sin, cos pair) {
	square, half := product(r.hi, r.hi), r.hi.Like(-0.5)
	sin = sinSeries.odd(r.hi)
	cos = productSum(square.hi, half, r.hi.Like(1))
	sin.lo = r.lo.FMA(cos.hi, sin.lo)
	cos.lo = r.lo.FNMA(sin.hi, square.lo.FMA(half, cos.lo))
	cos.lo = cosSeries.at(square.hi).FMA(square.hi.Mul(square.hi), cos.lo)
	return sin, cos
}

// shortSinCosNear is sinCosNear to within a unit in the last place of a float32.
func shortSinCosNear(r pair) (sin, cos pair) {
	square := r.hi.Mul(r.hi)
	sin = pair{r.hi, shortSinSeries.at(square).FMA(square.Mul(r.hi), r.lo)}
	cos = productSum(r.hi.Mul(-0.5), r.hi, r.hi.Like(1))
	cos.lo = cosSeries.at(square).FMA(square.Mul(square), r.lo.FNMA(r.hi, cos.lo))
	return sin, cos
}

// SinCos returns the sine and the cosine.
func SinCos(x value) (sin, cos value) {
	r, quadrant := reduceAngle(x.Abs())
	s, c := pick(x, shortSinCosNear, sinCosNear)(r)
	even := quadrant.And(1).Eq(0)
	secondHalf := func(quadrant value) value { return quadrant.Shl(x.Width() - 2).As(x.Type()) }
	return even.Select(s.round(), c.round()).FlipSign(secondHalf(quadrant).Xor(x)),
		even.Select(c.round(), s.round()).FlipSign(secondHalf(quadrant.Add(1)))
}

// Sin returns the sine.
func Sin(x value) value {
	sin, _ := SinCos(x)
	return sin
}

// Cos returns the cosine.
func Cos(x value) value {
	_, cos := SinCos(x)
	return cos
}

// Tan returns the tangent.
func Tan(x value) value {
	r, quadrant := reduceAngle(x.Abs())
	sin, cos := sinCosNear(r)
	even := quadrant.And(1).Eq(0)
	ratio := choose(even, sin, cos).tidy().div(choose(even, cos, sin).tidy()).round()
	return ratio.FlipSign(quadrant.Shl(x.Width() - 1).As(x.Type()).Xor(x))
}
