package np

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/sorting"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/parallel"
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
	dtype   dtype.DType // of the elements that are picked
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
	s.counts, s.dtype = s.length, a.DType()
	if skipNaN {
		s.dtype = s.dtype.Native()
	}
	if !hasNaN(a.DType()) && !mayHoldNaN(a) || a.Size() == 0 {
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
		s.warnIfAny(allNaN, func() *Array { return s.spoiled })
	} else {
		s.spoiled = s.apply(ops.Greater, nans, 0)
	}
	if a.DType() == dtype.Object { // whose NaNs would not sort last
		s.matrix = s.apply(ops.Where, s.spoiled, math.NaN(), s.replaceNaN(s.matrix, math.Inf(1)))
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

// pick returns the elements that have some ranks, with a row for each sample. The ranks are a
// row for all samples, or one for each, and those outside a sample stand for its ends. With
// a depth of 2, the elements of the next ranks follow in as many columns again.
func (s *samples) pick(ranks *Array, depth int) *Array {
	all := s.confined(ranks, depth)
	var picked *Array
	if dt := sorting.KeyType(s.matrix.DType()); dt.IsZero() {
		picked = TakeAlongAxis(Sort(s.matrix, s.pass()...), all, s.with(Axis(1))...)
	} else if picked = s.alloc(dt, s.matrix.Len(), all.shape()[1]); picked.Size() > 0 {
		sorting.Pick(s.Env, picked.core(), s.dense(s.matrix, dt).core(), core.Elements[int](all.core()))
	}
	return s.operandOf(picked, s.dtype)
}

// confined returns the ranks that pick takes. A sample whose result is NaN gets the last,
// which a NaN has.
func (s *samples) confined(ranks *Array, depth int) *Array {
	given, rows, width := core.Elements[int](s.dense(ranks, dtype.Int64).core()), ranks.Len(), ranks.shape()[1]
	var counts []int
	var spoiled []bool
	if s.spoiled != nil {
		rows, spoiled = s.matrix.Len(), core.Elements[bool](s.spoiled.core())
	}
	if column, uneven := s.counts.(*Array); uneven {
		counts = core.Elements[int](column.core())
	}
	result := s.alloc(dtype.Int64, rows, depth*width)
	all := core.Elements[int](result.core())
	parallel.For(s.Env, rows, float64(5+2*depth*width), func(lo, hi int) {
		for row := lo; row < hi; row++ {
			first, last := 0, s.length-1
			if spoiled != nil && spoiled[row] {
				first = last
			} else if counts != nil {
				last = counts[row] - 1
			}
			for i, rank := range given[row%ranks.Len()*width:][:width] {
				for next := range depth {
					all[(row*depth+next)*width+i] = min(max(rank+next, first), last)
				}
			}
		}
	})
	return result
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
	results = s.reshape(s.dense(results.T(), results.DType()), shape)
	if out := s.out(); out != nil && s.Has("method") && layout.BroadcastsTo(shape, out.shape()) { // a quantile, and not a median
		results = BroadcastTo(results, out.shape())
	}
	return s.deliver(results, casting)
}

func median(name string, x any, opts []Option, skipNaN bool) *Array {
	c := begin(name, opts, quantileKeywords[:4]...)
	a := c.array(x)
	if a.Size() == 0 {
		return Mean(a, c.pass("axis", "out", "keepdims")...)
	}
	if result := c.inBlocks(a, dtype.Unsafe, func(a *Array, opts []Option) *Array { return median(name, a, opts, skipNaN) }); result != nil {
		return result
	}
	s := newSamples(c, a, skipNaN)
	var middle *Array
	single := s.spoiled // the samples whose median is one element, which a mean of two could change
	if counts, uneven := s.counts.(*Array); uneven {
		middle = s.pick(c.apply(ops.FloorDivide, c.apply(ops.Add, counts, []int{-1, 0}), 2), 1)
		single = c.apply(ops.LogicalOr, s.spoiled, c.apply(ops.BitwiseAnd, counts, 1))
	} else {
		middle = s.pick(Wrap([]int{(s.length - 1) / 2}, 1, 1), 2-s.length%2)
	}
	mean := Mean(middle, c.with(Axis(1), KeepDims())...)
	if s.spoiled != nil {
		mean = c.apply(ops.Where, single, middle.sliced(1, 0, 1, 1), mean)
	}
	return s.finish(mean, nil, dtype.Unsafe)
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
	if !mayHoldNaN(fractions) && !isIntegral(fractions) || fractions.DType().Kind() == dtype.KindComplex {
		c.Fail(fault.Type, "q must be real numbers, not %s", fractions.DType())
	}
	if slices.ContainsFunc(core.Elements[float64](c.dense(fractions, dtype.Float64).core()), func(f float64) bool { return !(0 <= f && f <= 1) }) {
		c.Fail(fault.Value, "q must be in the range [0, %d]", whole)
	}
	if fractions.NDim() > 2 {
		c.Fail(fault.Value, "q must have at most two axes")
	}
	if skipNaN && a.Size() == 0 {
		return Mean(a, c.pass("axis", "out", "keepdims")...)
	}
	method := c.Choice("method", quantileMethods...)
	c.Set("method", method)
	if c.Has("weights") && method != "inverted_cdf" {
		c.Fail(fault.Value, "only the method 'inverted_cdf' supports weights, not '%s'", method)
	}
	if result := c.inBlocks(a, dtype.SameKind, func(a *Array, opts []Option) *Array { return quantile(name, a, q, whole, opts, skipNaN) }); result != nil {
		return result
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
