package realmath_test

import (
	"math/big"
	"sync"
)

// The reference functions work on math/big floats, by series that share nothing with
// the code under test.

type wide = *big.Float

const precision = 192

func num(x float64) wide { return big.NewFloat(x).SetPrec(precision) }

func add(x, y wide) wide       { return new(big.Float).Add(x, y) }
func sub(x, y wide) wide       { return new(big.Float).Sub(x, y) }
func mul(x, y wide) wide       { return new(big.Float).Mul(x, y) }
func quo(x, y wide) wide       { return new(big.Float).Quo(x, y) }
func neg(x wide) wide          { return new(big.Float).Neg(x) }
func abs(x wide) wide          { return new(big.Float).Abs(x) }
func sqrt(x wide) wide         { return new(big.Float).Sqrt(x) }
func shift(x wide, n int) wide { return new(big.Float).SetMantExp(x, n) }

var one, two = num(1), num(2)

// series sums first + first·ratio(1) + first·ratio(1)·ratio(2) + …
func series(first wide, ratio func(n float64) wide) wide {
	total, term := first, first
	for n := 1.0; term.Sign() != 0 && total.MantExp(nil)-term.MantExp(nil) < int(first.Prec()); n++ {
		term = mul(term, ratio(n))
		total = add(total, term)
	}
	return total
}

// oddPowers sums x + x·square/3 + x·square²/5 + …
func oddPowers(x, square wide) wide {
	return series(x, func(n float64) wide { return quo(mul(square, num(2*n-1)), num(2*n+1)) })
}

var ln2 = sync.OnceValue(func() wide { return shift(atanhSeries(quo(one, num(3))), 1) })

// pi has enough bits to reduce the greatest float64. It is Machin's formula.
var pi = sync.OnceValue(func() wide {
	arccot := func(n float64) wide {
		x := quo(num(1).SetPrec(1400), num(n))
		return oddPowers(x, neg(mul(x, x)))
	}
	return sub(shift(arccot(5), 4), shift(arccot(239), 2))
})

func atanhSeries(x wide) wide { return oddPowers(x, mul(x, x)) }

func expm1(x wide) wide {
	if abs(x).Cmp(one) > 0 {
		return sub(exp(x), one)
	}
	return series(x, func(n float64) wide { return quo(x, num(n+1)) })
}

func exp(x wide) wide {
	k, _ := quo(x, ln2()).Int64()
	k = min(max(k, -5000), 5000)
	if k == 5000 || k == -5000 {
		return shift(one, int(k))
	}
	return shift(add(expm1(sub(x, mul(num(float64(k)), ln2()))), one), int(k))
}

func log(x wide) wide {
	k := mul(x, num(0.7)).MantExp(nil)
	return add(log1p(sub(shift(x, -k), one)), mul(num(float64(k)), ln2()))
}

func log1p(x wide) wide {
	if abs(x).Cmp(num(0.5)) > 0 {
		return log(add(x, one))
	}
	return shift(atanhSeries(quo(x, add(x, two))), 1)
}

func sin(x wide) wide {
	turns, _ := quo(x, pi()).Int(nil)
	r := sub(x, mul(new(big.Float).SetInt(turns), pi())).SetPrec(precision)
	if turns.Bit(0) == 1 {
		r = neg(r)
	}
	square := mul(r, r)
	return series(r, func(n float64) wide { return quo(square, num(-2*n*(2*n+1))) })
}

func cos(x wide) wide { return sin(add(x, shift(pi(), -1))) }

func hypot(x, y wide) wide { return sqrt(add(mul(x, x), mul(y, y))) }

func atan(x wide) wide {
	if abs(x).Cmp(num(0.1)) > 0 {
		return shift(atan(quo(x, add(one, hypot(x, one)))), 1)
	}
	return oddPowers(x, neg(mul(x, x)))
}

func atan2(y, x wide) wide {
	switch {
	case x.Sign() > 0:
		return atan(quo(y, x))
	case y.Sign() < 0:
		return neg(atan2(neg(y), x))
	case x.Sign() == 0:
		return shift(pi(), -1)
	}
	return add(pi(), atan(quo(y, x)))
}

func otherLeg(x wide) wide { return sqrt(mul(sub(one, x), add(one, x))) }

func sinh(x wide) wide { return shift(sub(expm1(x), expm1(neg(x))), -1) }

func cosh(x wide) wide { return shift(add(exp(x), exp(neg(x))), -1) }

// odd extends a function of positive numbers to an odd one.
func odd(f func(wide) wide) func(wide) wide {
	return func(x wide) wide { return mul(f(abs(x)), num(float64(x.Sign()))) }
}
