package np

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/layout"
	"github.com/numjit/numjit/internal/ops"
	"github.com/numjit/numjit/internal/parallel"
	"github.com/numjit/numjit/internal/sorting"
)

var quantileKeywords = []string{"axis", "out", "keepdims", "overwrite_input", "method", "weights"}

// WithMethod sets how a quantile that lies between two elements is estimated: "linear" (the
// default), "lower", "higher", "midpoint", "nearest", or by Hyndman and Fan's other methods,
// "inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf",
// "hazen", "weibull", "median_unbiased" and "normal_unbiased". In package random it names an algorithm.
func WithMethod(method string) Option { return keyword("method", method) }

// Median returns the middle element of x, or the mean of the middle two, over all axes by
// default. It is NaN if any element is, or if there is none. Options: Axis, KeepDims, Out.
func Median(x any, opts ...Option) *Array { return median("median", x, opts, false) }

// NanMedian is Median of the elements that are not NaN.
func NanMedian(x any, opts ...Option) *Array { return median("nanmedian", x, opts, true) }

// Quantile returns the values below which the fractions q of x's elements lie, over all axes
// by default. The axes of q come first in the result, which is NaN where an element is. It
// fails for complex or no elements, and for a q outside [0, 1]. Options: Axis, KeepDims,
// Out, WithMethod, and with the method "inverted_cdf" WithWeights.
func Quantile(x, q any, opts ...Option) *Array { return quantile("quantile", x, q, 1, opts, false) }

// Percentile is Quantile for q from 0 to 100.
func Percentile(x, q any, opts ...Option) *Array {
	return quantile("percentile", x, q, 100, opts, false)
}

// NanQuantile is Quantile of the elements that are not NaN, and NaN if there are none.
func NanQuantile(x, q any, opts ...Option) *Array {
	return quantile("nanquantile", x, q, 1, opts, true)
}

// NanPercentile is NanQuantile for q from 0 to 100.
func NanPercentile(x, q any, opts ...Option) *Array {
	return quantile("nanpercentile", x, q, 100, opts, true)
}

// samples are the elements behind each result of an order statistic.
type samples struct {
	call
	source  *Array
	axes    layout.AxisSet
	matrix  *Array // a sample in each row
	length  int    // of a row
	counts  any    // how many elements of a sample count: length, or a column of such numbers
	spoiled *Array // if not nil, a column that marks the samples whose result is NaN
}

func newSamples(c call, a *Array, skipNaN bool) *samples {
	s := &samples{call: c, source: a, axes: c.Axes(a.NDim())}
	s.matrix = s.dense(s.asMatrix(a), dtype.DType{})
	s.length = s.matrix.shape()[1]
	s.counts = s.length
	if !hasNaN(a.DType()) || a.Size() == 0 {
		return s
	}
	elements := s.matrix.Lazy()
	isNaN := s.apply(ops.NotEqual, elements, elements)
	if !s.any(isNaN) {
		return s
	}
	nans := s.eval(s.reduce(isNaN, reduction{ufunc: ops.Add, axes: 1 << 1, keepDims: true}))
	if skipNaN {
		s.counts, s.spoiled = s.apply(ops.Subtract, s.length, nans), s.apply(ops.Equal, nans, s.length)
	} else {
		s.spoiled = s.apply(ops.Greater, nans, 0)
	}
	return s
}

// asMatrix arranges an array of the source's shape with a sample in each row.
func (s *samples) asMatrix(a *Array) *Array {
	all := layout.Identity(a.NDim())
	kept := layout.AllAxes(a.NDim()) &^ s.axes
	shape := []int{layout.Size(kept.Pick(nil, a.shape())), layout.Size(s.axes.Pick(nil, a.shape()))}
	return s.reshape(a.permuted(slices.Concat(kept.Pick(nil, all), s.axes.Pick(nil, all))), shape)
}

// pick returns for each matrix of ranks the elements that have them, with a row for each
// sample. The matrices have one shape: a row for all samples, or one for each.
func (s *samples) pick(ranks ...*Array) []*Array {
	all, width := ranks[0], ranks[0].shape()[1]
	if len(ranks) > 1 {
		all = Concatenate(ranks, s.with(Axis(1))...)
	}
	all = s.dense(s.spoil(all), dtype.Int64)
	var picked *Array
	if dt := sorting.KeyType(s.matrix.DType()); dt.IsZero() {
		picked = TakeAlongAxis(Sort(s.matrix, s.pass()...), all, s.with(Axis(1))...)
	} else if picked = s.alloc(dt, s.matrix.Len(), all.shape()[1]); picked.Size() > 0 {
		sorting.Pick(s.Env, picked.core(), s.dense(s.matrix, dt).core(), core.Elements[int](all.core()))
	}
	picked = s.operandOf(picked, s.matrix.DType())
	parts := make([]*Array, len(ranks))
	for i := range parts {
		parts[i] = picked.sliced(1, i*width, width, 1)
	}
	return parts
}

// spoil gives the samples whose result is NaN the last rank, which a NaN has.
func (s *samples) spoil(ranks *Array) *Array {
	if s.spoiled == nil {
		return ranks
	}
	return s.apply(ops.Where, s.spoiled, s.length-1, ranks)
}

// finish ends the call with results that have a row for each sample, whose columns make up the leading shape.
func (s *samples) finish(results *Array, leading []int, casting dtype.Casting) *Array {
	shape := slices.Clone(leading)
	for axis, n := range s.source.shape() {
		if !s.axes.Has(axis) {
			shape = append(shape, n)
		} else if s.Bool("keepdims", false) {
			shape = append(shape, 1)
		}
	}
	return s.deliver(s.reshape(s.dense(results.T(), dtype.DType{}), shape), casting)
}

func median(name string, x any, opts []Option, skipNaN bool) *Array {
	c := begin(name, opts, quantileKeywords[:4]...)
	a := c.array(x)
	if a.Size() == 0 {
		return Mean(a, c.pass("axis", "out", "keepdims")...)
	}
	s := newSamples(c, a, skipNaN)
	counts, uneven := s.counts.(*Array)
	if !uneven {
		middle := s.pick(FromSlice([]int{(s.length - 1) / 2, s.length / 2}, 1, 2).sliced(1, 0, 2-s.length%2, 1))[0]
		return s.finish(Mean(middle, c.with(Axis(1), KeepDims())...), nil, dtype.Unsafe)
	}
	middle := s.pick(c.apply(ops.FloorDivide, c.apply(ops.Add, counts, []int{-1, 0}), 2))[0]
	mean := Mean(middle, c.with(Axis(1), KeepDims())...)
	isOdd := c.truth(c.apply(ops.BitwiseAnd, counts, 1)) // the mean of one element could overflow as that of two
	return s.finish(c.apply(ops.Where, isOdd, middle.sliced(1, 0, 1, 1), mean), nil, dtype.Unsafe)
}

func quantile(name string, x, q any, whole int, opts []Option, skipNaN bool) *Array {
	c := begin(name, opts, quantileKeywords...)
	a, fractions := c.array(x), c.array(q)
	if a.DType().Kind() == dtype.KindComplex {
		c.Fail(fault.Type, "the elements must be real numbers")
	}
	if whole != 1 {
		fractions = c.apply(ops.Divide, fractions, whole)
	}
	if f := fractions.Lazy(); !c.all(c.apply(ops.LogicalAnd, c.apply(ops.GreaterEqual, f, 0), c.apply(ops.LessEqual, f, 1))) {
		c.Fail(fault.Value, "q must be in the range [0, %d]", whole)
	}
	if fractions.NDim() > 2 {
		c.Fail(fault.Value, "q must have at most two axes")
	}
	if skipNaN && a.Size() == 0 {
		return Mean(a, c.pass("axis", "out", "keepdims")...)
	}
	method := c.Choice("method", quantileMethods...)
	if c.Has("weights") && method != "inverted_cdf" {
		c.Fail(fault.Value, "only the method 'inverted_cdf' supports weights, not '%s'", method)
	}
	s := newSamples(c, a, skipNaN)
	if s.length == 0 {
		c.Fail(fault.Index, "there are no elements to take a quantile of")
	}
	row := c.reshape(fractions, []int{1, fractions.Size()})
	if c.Has("weights") {
		return s.finish(s.weighted(row, skipNaN), fractions.shape(), dtype.Unsafe)
	}
	_, weak := weakType(q)
	return s.finish(s.estimate(method, row, weak), fractions.shape(), dtype.SameKind)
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
	return TakeAlongAxis(s.matrix, TakeAlongAxis(order, s.spoil(ranks), along...), along...)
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
