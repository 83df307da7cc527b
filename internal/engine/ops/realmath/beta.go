package realmath

import (
	"math"
	"sync"

	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// ratioFrom is where log Γ(b) and log Γ(a + b) grow too large for pairs to hold their difference.
const ratioFrom = 1024

// logBeta returns log|Γ(a)Γ(b)/Γ(total)|, where total is b + gap, a ≤ b, and none is a pole.
func logBeta(a, b, total, gap pair, log pairLog) pair {
	ga, gb, gt := newGammaArgument(a.abs()), newGammaArgument(b.abs()), newGammaArgument(total.abs())
	// For a large b, the products in Stirling's formula differ by (b - ½)·log(total/b) + gap·(log total - 1).
	large := b.hi.Gt(ratioFrom).And(total.hi.Gt(ratioFrom / 2))
	share := gap.div(b)
	logB := log(choose(large, sum(b.hi.Like(1), share.hi).withLow(share.lo).tidy(), gb.logArgument()), value{}).tidy()
	logTotal := log(gt.logArgument(), value{}).tidy()
	// A pair near 1 cannot hold all the digits of a tiny share.
	growth := choose(share.hi.Abs().Lt(0x1p-30), share.withLow(share.hi.Mul(share.hi).Mul(share.hi.FMA(1.0/3, -0.5))), logB)
	ofB := gb.finish(logB, choose(large, growth.neg(), lessOne(logB)), gb.lessHalf())
	ofTotal := gt.finish(logTotal, lessOne(logTotal), choose(large, gap, gt.lessHalf()))
	ofA := ga.logGamma(log(ga.logArgument(), value{}))
	return reflect(a, ofA, log).add(reflect(b, ofB, log).add(reflect(total, ofTotal, log).neg())).tidy()
}

// beta calls finish with log|B(x, y)| and the sign of B(x, y).
func beta(x, y value, finish func(log pair, sign value) value) value {
	result, precision := x.Type(), pick[pairLog](x, logPair, longLogPair)
	x, y = x.To(ir.F64), y.To(ir.F64)
	a, b := x.Min(y), y.Max(x)
	// At a negative whole a, B(a, b) = ±B(1 - a - b, b) if b is whole and the poles cancel.
	first := expr.IfAll(a.Lt(0), []value{a, b, a.Like(1)}, func() []value {
		other := a.Add(b).From(1)
		cancel := isPole(a).And(b.Floor().Eq(b)).And(b.Gt(0)).And(other.Gt(0))
		sign := gammaSign(a).Mul(gammaSign(b)).Mul(gammaSign(a.Add(b)))
		return []value{cancel.Select(other.Min(b), a), cancel.Select(other.Max(b), b), cancel.Select(isOdd(b).Select(-1, a.Like(1)), sign)}
	})
	a, b = first[0], first[1]
	total := sum(a, b)
	log := logBeta(exactly(a), exactly(b), total, padded(a), precision)
	ordinary := a.Gt(0).And(total.hi.Lt(mostGamma)).And(x.Add(y).IsFinite())
	log = ifPair(ordinary.Not(), log, func() pair {
		vanishes := isPole(total.hi).And(total.lo.Eq(0)).Or(b.Eq(inf)).Or(log.hi.IsNaN())
		limit := isPole(a).Or(isPole(b)).Or(b.Eq(inf).And(a.Lt(0))).Select(inf, vanishes.Select(-inf, log.hi))
		limit = x.IsNaN().Or(y.IsNaN()).Or(a.Eq(inf)).Select(nan, limit)
		return pair{limit, limit.IsFinite().Select(log.lo, 0)}
	})
	return finish(log, isPole(a).Or(isPole(b)).Select(1, first[2])).To(result)
}

// Beta returns Γ(x)Γ(y)/Γ(x + y).
func Beta(x, y value) value {
	return beta(x, y, func(log pair, sign value) value { return expPair(log).Mul(sign) })
}

// BetaLn returns log|Beta(x, y)|.
func BetaLn(x, y value) value {
	return beta(x, y, func(log pair, _ value) value { return log.round() })
}

// Comb returns the binomial coefficient, Γ(n + 1) / (Γ(k + 1) · Γ(n - k + 1)), and 0 unless 0 ≤ k ≤ n.
func Comb(n, k value) value {
	result := n.Type()
	n, k = n.To(ir.F64), k.To(ir.F64)
	inside, whole := k.Ge(0).And(k.Le(n)), n.Floor().Eq(n).And(k.Floor().Eq(k))
	tabled := scaledFactorial(n).div(scaledFactorial(k).mul(scaledFactorial(n.Sub(k)))).round()
	y := expr.If(inside.And(whole.And(n.Lt(tabledFactorials)).Not()), tabled, func() value {
		plusOne := func(x pair) pair { return x.add(exactly(n.Like(1))).tidy() }
		rest := sum(n, k.Neg())
		swap := rest.hi.Lt(k)
		less, more := choose(swap, rest, padded(k)), choose(swap, padded(k), rest)
		y := expPair(logBeta(plusOne(less), plusOne(more), plusOne(exactly(n)), less, longLogPair).neg())
		y = whole.Select(y.Rint(), y)
		y = y.IsNaN().Select(k.Lt(inf).And(whole).Select(inf, y), y) // a pair has overflowed
		return less.hi.Eq(0).Or(k.Eq(0)).Select(1, y)
	})
	return inside.Select(y, 0).To(result)
}

const tabledFactorials = 1024

// scaledFactorial returns n! / 256^n, which stays in range, for a whole n below tabledFactorials.
func scaledFactorial(n value) pair {
	index, table := n.Add(0x1p52).Signed(), factorials()
	return pair{index.Lookup(ir.F64, table.hi[:]), index.Lookup(ir.F64, table.lo[:])}
}

type factorialTable struct{ hi, lo [tabledFactorials]uint64 }

var factorials = sync.OnceValue(func() *factorialTable {
	table, hi, lo := new(factorialTable), 1.0, 0.0
	for n := range tabledFactorials {
		table.hi[n], table.lo[n] = math.Float64bits(hi), math.Float64bits(lo)
		factor := float64(n+1) / 256
		lead := float64(hi * factor)
		rest := math.FMA(lo, factor, math.FMA(hi, factor, -lead))
		hi = lead + rest
		lo = lead - hi + rest
	}
	return table
})
