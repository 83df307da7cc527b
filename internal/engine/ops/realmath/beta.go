package realmath

import (
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// ratioFrom is where log Γ(b) and log Γ(a + b) grow too large for pairs to hold their difference.
const ratioFrom = 1024

// logBeta returns log|Γ(a)Γ(b)/Γ(total)|, where total is a + b, a ≤ b, and none is a pole.
func logBeta(a, b, total pair) pair {
	large := b.hi.Gt(ratioFrom).And(total.hi.Gt(ratioFrom / 2))
	ratio := ifPair(large.Not(), total, func() pair { return logGamma(b, longLogPair).add(logGamma(total, longLogPair).neg()) })
	ratio = ifPair(large, ratio, func() pair {
		// Stirling's formula twice: a - a·log(total) - (b - ½)·log(1 + a/b), and what the two leave.
		share := a.div(b).tidy()
		growth := longLogPair(sum(share.hi.Like(1), share.hi).withLow(share.lo).tidy(), value{}).tidy()
		// A pair near 1 cannot hold all the digits of a tiny share.
		growth = choose(share.hi.Abs().Lt(0x1p-30), share.withLow(share.hi.Mul(share.hi).Mul(share.hi.FMA(1.0/3, -0.5))), growth)
		rest := b.add(exactly(b.hi.Like(-0.5))).mul(growth).add(longLogPair(total, value{}).tidy().mul(a)).neg()
		return rest.add(a).add(exactly(stirlingRest(b.hi).Sub(stirlingRest(total.hi))))
	})
	return logGamma(a, longLogPair).add(ratio).tidy()
}

// beta calls finish with log|B(x, y)| and the sign of B(x, y).
func beta(x, y value, finish func(log pair, sign value) value) value {
	single := x.Type()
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
	log := logBeta(exactly(a), exactly(b), total)
	ordinary := a.Gt(0).And(total.hi.Lt(mostGamma)).And(x.Add(y).IsFinite())
	log = ifPair(ordinary.Not(), log, func() pair {
		vanishes := isPole(total.hi).And(total.lo.Eq(0)).Or(b.Eq(inf)).Or(log.hi.IsNaN())
		limit := isPole(a).Or(isPole(b)).Or(b.Eq(inf).And(a.Lt(0))).Select(inf, vanishes.Select(-inf, log.hi))
		limit = x.IsNaN().Or(y.IsNaN()).Or(a.Eq(inf)).Select(nan, limit)
		return pair{limit, limit.IsFinite().Select(log.lo, 0)}
	})
	return finish(log, isPole(a).Or(isPole(b)).Select(1, first[2])).To(single)
}

// Beta returns Γ(x)Γ(y)/Γ(x + y).
func Beta(x, y value) value {
	return beta(x, y, func(log pair, sign value) value { return expPair(log).Mul(sign) })
}

// BetaLn returns log|Beta(x, y)|.
func BetaLn(x, y value) value {
	return beta(x, y, func(log pair, _ value) value { return log.round() })
}

// Comb returns the binomial coefficient, 1 / ((n + 1) · B(k + 1, n - k + 1)), and 0 unless 0 ≤ k ≤ n.
func Comb(n, k value) value {
	single := n.Type()
	n, k = n.To(ir.F64), k.To(ir.F64)
	plus := func(x pair, c int) pair { return x.add(exactly(n.Like(c))).tidy() }
	rest := sum(n, k.Neg())
	swap := rest.hi.Lt(k)
	less, more := choose(swap, rest, padded(k)), choose(swap, padded(k), rest)
	log := logBeta(plus(less, 1), plus(more, 1), plus(exactly(n), 2)).add(longLogPair(plus(exactly(n), 1), value{}))
	y := expPair(log.neg().tidy())
	y = n.Floor().Eq(n).And(k.Floor().Eq(k)).Select(y.Rint(), y)
	y = y.IsNaN().Select(k.Lt(inf).And(k.Floor().Eq(k)).Select(inf, y), y) // a pair has overflowed
	y = less.hi.Eq(0).Or(k.Eq(0)).Select(1, y)
	return k.Ge(0).And(k.Le(n)).Select(y, 0).To(single)
}
