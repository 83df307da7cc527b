package chunked

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/np"
)

var (
	meanKeywords     = []string{"axis", "dtype", "keepdims", "where"}
	varianceKeywords = []string{"axis", "dtype", "keepdims", "where", "ddof", "correction"}
)

// Mean returns the average of a's elements, over all axes by default. Options: np.Axis,
// np.KeepDims, np.WithDType, np.WithWhere.
func (a *Array) Mean(opts ...np.Option) *Array {
	return reduce(begin("mean", opts, meanKeywords...), a, np.Mean, reduction.mean)
}

// NanMean is Mean of the elements that are not NaN. It is NaN where all are.
func NanMean(x any, opts ...np.Option) *Array {
	return reduce(begin("nanmean", opts, meanKeywords...), x, np.NanMean, func(r reduction) *Array { return r.skippingNaN().mean() })
}

// Var returns the variance of a's elements, with Mean's options and np.WithDDof. It reads them
// once, and works in float64.
func (a *Array) Var(opts ...np.Option) *Array {
	return reduce(begin("var", opts, varianceKeywords...), a, np.Var, reduction.variance)
}

// Std returns the square root of Var, with the same options.
func (a *Array) Std(opts ...np.Option) *Array {
	return reduce(begin("std", opts, varianceKeywords...), a, np.Std, func(r reduction) *Array { return Apply(np.OpSqrt, r.variance()) })
}

// NanVar is Var of the elements that are not NaN.
func NanVar(x any, opts ...np.Option) *Array {
	return reduce(begin("nanvar", opts, varianceKeywords...), x, np.NanVar, reduction.nanVariance)
}

// NanStd is the square root of NanVar.
func NanStd(x any, opts ...np.Option) *Array {
	return reduce(begin("nanstd", opts, varianceKeywords...), x, np.NanStd, func(r reduction) *Array { return Apply(np.OpSqrt, r.nanVariance()) })
}

// skippingNaN returns r with a mask that leaves NaN out.
func (r reduction) skippingNaN() reduction {
	if r.a.DType().IsInexact() && r.mask == nil {
		r.mask = r.a.isNumber()
	} else if r.a.DType().IsInexact() {
		r.mask = r.mask.And(r.a.isNumber())
	}
	return r
}

// count returns the number of elements behind each result.
func (r reduction) count() *Array {
	if r.mask == nil {
		return FromArray(int64(layout.Size(r.axes.Pick(nil, r.a.Shape()))))
	}
	return r.fold(np.OpAdd, r.mask, dtype.Int64)
}

func (r reduction) mean() *Array {
	dt := r.dtype
	if minifloat.Of(dt) != nil && !r.Has("dtype") {
		dt = dtype.Float32
	}
	return r.fold(np.OpAdd, r.masked(r.a.AsType(dt), np.Zeros(dt)), dt).Div(r.count())
}

// squares returns the sum of the squared deviations of a, and the degrees of freedom.
func (r reduction) squares(reducer string, a *Array) (sum, freedom *Array) {
	if !r.dtype.IsInexact() {
		r.Fail(fault.Unsupported, "a variance in %v has no chunked form", r.dtype)
	}
	wide := dtype.Float64
	if a.DType().Kind() == dtype.KindComplex {
		wide = dtype.Complex128
	}
	if r.mask != nil {
		reducer, a = graph.NaNMoments, r.masked(a.AsType(wide), math.NaN())
	}
	states := r.states(reducer, a, dtype.Float64, wide, wide, dtype.Float64)
	return states[3], states[0].Sub(r.Float("correction", r.Float("ddof", 0)))
}

func (r reduction) variance() *Array {
	sum, freedom := r.squares(graph.Moments, r.a)
	if r.mask != nil { // which has left out the NaNs of the data too
		sum = Where(r.fold(np.OpLogicalOr, r.a.isNumber().Invert().And(r.mask), dtype.Bool), math.NaN(), sum)
	}
	return sum.Div(Apply(np.OpMaximum, freedom, 0))
}

func (r reduction) nanVariance() *Array {
	if !r.a.DType().IsInexact() {
		return r.variance()
	}
	sum, freedom := r.squares(graph.NaNMoments, r.a)
	return Where(freedom.Greater(0), sum.Div(freedom), math.NaN())
}
