package np

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// NanSum is Sum with NaN counted as zero.
func NanSum(x any, opts ...Option) *Array { return nanTotal("nansum", ops.Add, x, opts) }

// NanProd is Prod with NaN counted as one.
func NanProd(x any, opts ...Option) *Array { return nanTotal("nanprod", ops.Multiply, x, opts) }

func nanTotal(name string, u *ops.Ufunc, x any, opts []Option) *Array {
	c := begin(name, opts, reduceKeywords...)
	a := c.operand(x)
	return c.conclude(c.reduceByKeywords(u, c.replaceNaN(a, u.Identity)), a, dtype.Unsafe)
}

// replaceNaN returns a with value in the place of each NaN, lazily.
func (c *call) replaceNaN(a *Array, value any) *Array {
	if a = a.Lazy(); !mayHoldNaN(a) {
		return a
	}
	return c.apply(ops.Where, c.isNaN(a), value, a)
}

func mayHoldNaN(a *Array) bool { return a.DType().IsInexact() || a.DType() == dtype.Object }

// isNaN is lazy, and finds the NaNs among objects too.
func (c *call) isNaN(a *Array) *Array {
	if a.DType() == dtype.Object {
		return c.apply(ops.NotEqual, a, a)
	}
	return c.apply(ops.IsNaN, a.Lazy())
}

// NanCumSum is CumSum with NaN counted as zero.
func NanCumSum(x any, opts ...Option) *Array { return nanCumulate("nancumsum", ops.Add, x, opts) }

// NanCumProd is CumProd with NaN counted as one.
func NanCumProd(x any, opts ...Option) *Array {
	return nanCumulate("nancumprod", ops.Multiply, x, opts)
}

func nanCumulate(name string, u *ops.Ufunc, x any, opts []Option) *Array {
	c := begin(name, opts, "axis", "dtype", "out")
	a, axis := c.alongAxis(c.operand(x))
	return c.conclude(c.accumulate(u, c.replaceNaN(a, u.Identity), axis), a, dtype.Unsafe)
}

// NanMax is Max of the elements that are not NaN. It is NaN where all are.
func NanMax(x any, opts ...Option) *Array { return nanExtreme("nanmax", ops.Fmax, -1, x, opts) }

// NanMin is NanMax for the smallest element.
func NanMin(x any, opts ...Option) *Array { return nanExtreme("nanmin", ops.Fmin, +1, x, opts) }

// nanExtreme takes the sign of the infinity that never wins.
func nanExtreme(name string, u *ops.Ufunc, worst int, x any, opts []Option) *Array {
	c := begin(name, opts, reduceKeywords...)
	a := c.operand(x)
	if a.DType() != dtype.Object {
		return c.warnIfNaN(c.reduceByKeywords(u, a))
	}
	extremes := c.reduceByKeywords(u, c.replaceNaN(a, math.Inf(worst)))
	c.assignWhere(extremes, c.operand(math.NaN()), All(c.isNaN(a), c.pass("axis", "keepdims")...))
	return c.warnIfNaN(extremes)
}

// NanArgMax is ArgMax of the elements that are not NaN. It fails where all are.
func NanArgMax(x any, opts ...Option) *Array {
	return nanArgExtreme("nanargmax", ops.Maximum, math.Inf(-1), x, opts)
}

// NanArgMin is NanArgMax for the smallest element.
func NanArgMin(x any, opts ...Option) *Array {
	return nanArgExtreme("nanargmin", ops.Minimum, math.Inf(1), x, opts)
}

func nanArgExtreme(name string, u *ops.Ufunc, worst float64, x any, opts []Option) *Array {
	c := begin(name, opts, "axis", "keepdims", "out")
	a := c.array(x)
	positions := c.eval(argExtreme(name, u, c.replaceNaN(a, worst), c.pass("axis", "keepdims")))
	// Among nothing but NaNs the first one wins, so other results need no second pass.
	if mayHoldNaN(a) && !c.all(positions) && c.any(All(c.isNaN(a), c.pass("axis")...)) {
		c.Fail(fault.Value, "All-NaN slice encountered")
	}
	return c.deliver(positions, dtype.SameKind)
}

// NanMean is Mean of the elements that are not NaN. It is NaN where all are.
func NanMean(x any, opts ...Option) *Array {
	c := begin("nanmean", opts, "axis", "dtype", "out", "keepdims", "where")
	a := c.operand(x)
	if !mayHoldNaN(a) {
		return Mean(a, opts...)
	}
	r := c.nanReduction(a)
	return c.conclude(c.unchecked().quotient(c.reduce(c.replaceNaN(a, 0), r), c.warnIfEmpty(c.countNumbers(a, r), "Mean of empty slice")), a, dtype.Unsafe)
}

// NanVar is Var of the elements that are not NaN. It is NaN where they are no more than WithDDof.
func NanVar(x any, opts ...Option) *Array {
	c := begin("nanvar", opts, varianceKeywords...)
	a := c.operand(x)
	if !mayHoldNaN(a) {
		return Var(a, opts...)
	}
	return c.conclude(c.nanVariance(a), a, dtype.Unsafe)
}

// NanStd is the square root of NanVar, with the same options.
func NanStd(x any, opts ...Option) *Array {
	c := begin("nanstd", opts, varianceKeywords...)
	a := c.operand(x)
	if !mayHoldNaN(a) {
		return Std(a, opts...)
	}
	return c.conclude(c.apply(ops.Sqrt, c.nanVariance(a)), a, dtype.Unsafe)
}

// nanReduction returns the sum that the keywords describe, whose result must be able to hold NaN.
func (c *call) nanReduction(a *Array) reduction {
	r := c.momentReduction(a)
	if out := c.out(); a.DType() != dtype.Object && (!orDType(r.dtype, a.DType()).IsInexact() || out != nil && !out.DType().IsInexact()) {
		c.Fail(fault.Type, "if a is inexact, then dtype and out must be inexact")
	}
	return r
}

// countNumbers returns how many of the elements behind each result of r are not NaN.
func (c *call) countNumbers(a *Array, r reduction) *Array {
	r.dtype = dtype.Int64
	return c.reduce(c.apply(ops.Equal, a.Lazy(), a), r)
}

func (c *call) nanVariance(a *Array) *Array {
	r, ddof := c.nanReduction(a), c.ddof()
	kept := r
	kept.keepDims = true
	count, mean := c.countNumbers(a, kept), c.Any("mean")
	if mean == nil {
		mean = c.unchecked().quotient(c.reduce(c.replaceNaN(a, 0), kept), count)
	}
	deviation := c.operandOf(c.apply(ops.Subtract, a.Lazy(), mean), a.DType().Native())
	total := c.reduce(c.apply(ops.Where, c.isNaN(a), 0, c.squaredSize(deviation)), r)
	freedom := c.warnIfEmpty(c.apply(ops.Subtract, c.reshape(count, total.shape()), ddof), "Degrees of freedom <= 0 for slice.")
	return c.apply(ops.Where, c.apply(ops.Greater, freedom, 0), c.unchecked().quotient(total, freedom), math.NaN())
}
