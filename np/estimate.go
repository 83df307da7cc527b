package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/ops"
)

// quantileMethods starts with the default.
var quantileMethods = []string{
	"linear", "lower", "higher", "midpoint", "nearest", "inverted_cdf", "averaged_inverted_cdf", "closest_observation",
	"interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased", "normal_unbiased",
}

// plottingPositions holds alpha and beta of Hyndman and Fan's continuous methods.
var plottingPositions = map[string][2]float64{
	"interpolated_inverted_cdf": {0, 1},
	"hazen":                     {0.5, 0.5},
	"weibull":                   {0, 0},
	"median_unbiased":           {1.0 / 3, 1.0 / 3},
	"normal_unbiased":           {3.0 / 8, 3.0 / 8},
}

// estimate returns the quantiles for a row of fractions. Ranks are computed in q's dtype and
// in NumPy's order of operations, as a rounding can decide which element is taken.
func (s *samples) estimate(method string, q *Array, weak bool) *Array {
	exact := method == "linear" && isIntegral(q)
	if isIntegral(q) {
		q = s.operandOf(q, dtype.Float64)
	}
	count, last := s.countLess(0, q.DType()), s.countLess(1, q.DType())
	rank := s.apply(ops.Multiply, last, q)
	switch method {
	case "linear":
		if exact {
			return s.nearby(rank)
		}
	case "lower":
		return s.nearby(s.apply(ops.Floor, rank))
	case "higher":
		return s.nearby(s.apply(ops.Ceil, rank))
	case "nearest":
		return s.nearby(s.apply(ops.Rint, rank))
	case "midpoint":
		rank = s.apply(ops.Multiply, 0.5, s.apply(ops.Add, s.apply(ops.Floor, rank), s.apply(ops.Ceil, rank)))
	case "inverted_cdf":
		return s.nearby(s.apply(ops.Ceil, s.shifted(count, q, 0)))
	case "closest_observation": // a tie goes to the even order, which is the odd rank
		rank = s.apply(ops.Subtract, s.shifted(count, q, 0), 0.5)
		stays := s.apply(ops.Equal, s.apply(ops.Remainder, rank, 2), 1)
		return s.nearby(s.apply(ops.Where, stays, rank, s.apply(ops.Add, s.apply(ops.Floor, rank), 1)))
	case "averaged_inverted_cdf":
		rank = s.shifted(count, q, 0)
	default:
		alpha, beta := plottingPositions[method][0], plottingPositions[method][1]
		rank = s.shifted(count, q, s.apply(ops.Add, alpha, s.apply(ops.Multiply, q, 1-alpha-beta)))
	}
	floor := s.apply(ops.Floor, rank)
	gamma := s.apply(ops.Subtract, rank, floor)
	if method == "averaged_inverted_cdf" {
		gamma = s.apply(ops.Maximum, s.apply(ops.Ceil, gamma), 0.5)
	}
	// At the top both neighbours are the last element, and NumPy counts gamma from -1.
	gamma = s.apply(ops.Where, s.apply(ops.GreaterEqual, rank, last), 1, gamma)
	below := s.operandOf(floor, dtype.Int64)
	ends := s.pick(s.withinSample(below), s.withinSample(s.apply(ops.Add, below, 1)))
	return s.interpolate(ends[0], ends[1], gamma, weak)
}

// countLess returns the samples' counts less n: a weak integer, or a column of dt.
func (s *samples) countLess(n int, dt dtype.DType) any {
	if counts, uneven := s.counts.(*Array); uneven {
		return s.operandOf(s.apply(ops.Subtract, counts, n), dt)
	}
	return s.length - n
}

// shifted returns count*q + offset - 1.
func (s *samples) shifted(count any, q *Array, offset any) *Array {
	return s.apply(ops.Subtract, s.apply(ops.Add, s.apply(ops.Multiply, count, q), offset), 1)
}

func (s *samples) withinSample(ranks *Array) *Array {
	return s.apply(ops.Maximum, s.apply(ops.Minimum, ranks, s.countLess(1, dtype.Int64)), 0)
}

// nearby returns the elements of whole ranks, or for ranks outside a sample those at its ends.
func (s *samples) nearby(ranks *Array) *Array {
	return s.pick(s.withinSample(s.operandOf(ranks, dtype.Int64)))[0]
}

// interpolate goes the fraction gamma of the way from a to b, starting at the nearer one.
// A weak gamma, which is float64, gives way to the elements' dtype.
func (s *samples) interpolate(a, b, gamma *Array, weak bool) *Array {
	ahead, behind := gamma, s.apply(ops.Subtract, 1, gamma)
	if weak && a.DType().IsInexact() {
		ahead, behind = s.operandOf(ahead, a.DType()), s.operandOf(behind, a.DType())
	}
	distance := s.apply(ops.Subtract, b, a)
	fromA := s.apply(ops.Add, a, s.apply(ops.Multiply, distance, ahead))
	fromB := s.apply(ops.Subtract, b, s.apply(ops.Multiply, distance, behind))
	return s.apply(ops.Where, s.apply(ops.GreaterEqual, gamma, 0.5), fromB, fromA)
}
