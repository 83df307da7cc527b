package np

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/parallel"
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

// wholeMethods interpolate in integers where q is an array of them.
var wholeMethods = []string{"averaged_inverted_cdf", "interpolated_inverted_cdf", "weibull"}

// estimate returns the quantiles for a row of fractions. Ranks are computed in q's dtype and
// in NumPy's order of operations, as a rounding can decide which element is taken.
func (s *samples) estimate(method string, q *Array, weak bool) *Array {
	isWhole := isIntegral(q)
	if isWhole {
		q = s.operandOf(q, dtype.Float64)
	}
	count, last := s.countLess(0, q.DType()), s.countLess(1, q.DType())
	rank := s.apply(ops.Multiply, last, q)
	switch method {
	case "linear":
		if isWhole {
			return s.pick(rank, 1)
		}
	case "lower":
		return s.pick(s.apply(ops.Floor, rank), 1)
	case "higher":
		return s.pick(s.apply(ops.Ceil, rank), 1)
	case "nearest":
		return s.pick(s.apply(ops.Rint, rank), 1)
	case "midpoint":
		rank = s.apply(ops.Multiply, 0.5, s.apply(ops.Add, s.apply(ops.Floor, rank), s.apply(ops.Ceil, rank)))
	case "inverted_cdf":
		return s.pick(s.apply(ops.Ceil, s.shifted(count, q, 0)), 1)
	case "closest_observation": // a tie goes to the even order, which is the odd rank
		rank = s.apply(ops.Subtract, s.shifted(count, q, 0), 0.5)
		stays := s.apply(ops.Equal, s.apply(ops.Remainder, rank, 2), 1)
		return s.pick(s.apply(ops.Where, stays, rank, s.apply(ops.Add, s.apply(ops.Floor, rank), 1)), 1)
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
	if isWhole && !weak && slices.Contains(wholeMethods, method) {
		gamma = s.operandOf(gamma, dtype.Int64)
	}
	ends := s.pick(floor, 2)
	return s.interpolate(ends.sliced(1, 0, q.Size(), 1), ends.sliced(1, q.Size(), q.Size(), 1), gamma, weak)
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

// weighted returns the first element of each sample at which the running share of the
// weights reaches each of the fractions q.
func (s *samples) weighted(q *Array, skipNaN bool) *Array {
	weights := s.weights()
	if skipNaN && s.spoiled != nil {
		weights = s.apply(ops.Where, s.apply(ops.Equal, s.matrix, s.matrix), weights, s.spoiled)
	}
	along := s.with(Axis(1))
	order := ArgSort(s.matrix, along...)
	shares := CumSum(TakeAlongAxis(weights, order, along...), s.with(Axis(1), WithDType(dtype.Float64))...)
	shares = s.apply(ops.Divide, shares, shares.sliced(1, s.length-1, 1, 1))
	if s.any(s.apply(ops.IsNaN, shares.sliced(1, s.length-1, 1, 1))) {
		s.Fail(fault.Value, "the weights included NaN or inf, or were all zero")
	}
	if q.DType().IsInexact() {
		shares = s.operandOf(shares, q.DType())
	}
	// An element without weight is never the answer, not even for q = 0.
	fractions := core.Elements[float64](s.dense(s.apply(ops.Maximum, s.operandOf(q, dtype.Float64), math.SmallestNonzeroFloat64), dtype.Float64).core())
	all := core.Elements[float64](s.dense(shares, dtype.Float64).core())
	ranks := s.alloc(dtype.Int64, s.matrix.Len(), len(fractions))
	found := core.Elements[int](ranks.core())
	parallel.For(s.Env, len(found), 30, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			found[i], _ = slices.BinarySearch(all[i/len(fractions)*s.length:][:s.length-1], fractions[i%len(fractions)])
		}
	})
	return TakeAlongAxis(s.matrix, TakeAlongAxis(order, s.confined(ranks, 1), along...), along...)
}

// weights returns that keyword, checked and arranged like the samples.
func (s *samples) weights() *Array {
	weights, a := s.array(s.Any("weights")), s.source
	if !core.SameShape(weights.core(), a.core()) {
		if !s.Has("axis") {
			s.Fail(fault.Type, "axis must be specified when the shapes of the array and the weights differ")
		}
		axes := axisList(s.Ints("axis"), a.NDim())
		if !slices.EqualFunc(weights.shape(), axes, func(n, axis int) bool { return n == a.shape()[axis] }) {
			s.Fail(fault.Shape, "weights of shape %s do not fit the given axes of shape %s", layout.Format(weights.shape()), layout.Format(a.shape()))
		}
		weights = BroadcastTo(MoveAxis(s.raised(weights, a.NDim()), layout.Identity(a.NDim())[a.NDim()-len(axes):], axes), a.shape())
	}
	if s.any(s.apply(ops.Less, weights.Lazy(), 0)) {
		s.Fail(fault.Value, "the weights must not be negative")
	}
	return s.asMatrix(weights)
}
