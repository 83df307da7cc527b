package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

var varianceKeywords = []string{"axis", "dtype", "out", "keepdims", "where", "ddof", "correction", "mean"}

// WithDDof sets the degrees of freedom that a variance loses: it divides by n - ddof.
func WithDDof(ddof float64) Option { return keyword("ddof", ddof) }

// WithMean gives a variance the mean, as computed with KeepDims, to save a pass.
func WithMean(mean any) Option { return keyword("mean", mean) }

// Mean returns the average of x's elements, over all axes by default: in float64 for
// integers, and NaN for none. Options: Axis, KeepDims, Out, WithDType, WithWhere.
func Mean(x any, opts ...Option) *Array {
	c := begin("mean", opts, "axis", "dtype", "out", "keepdims", "where")
	a := c.operand(x)
	r := c.momentReduction(a)
	half := r.dtype.IsZero() && a.DType().Num() == dtype.NumFloat16
	if half {
		r.dtype = dtype.Float32
	}
	mean := c.quotient(c.reduce(a, r), c.warnIfEmpty(c.count(a, r), "Mean of empty slice"))
	if half && c.out() == nil {
		mean = c.cast(mean, dtype.Float16, mean.core().Order())
	}
	return c.conclude(mean, a, dtype.Unsafe)
}

// Var returns the variance of x's elements. It takes Mean's options, WithDDof and WithMean.
func Var(x any, opts ...Option) *Array {
	c := begin("var", opts, varianceKeywords...)
	a := c.operand(x)
	return c.conclude(c.variance(a), a, dtype.Unsafe)
}

// Std returns the standard deviation, the square root of Var, with the same options.
func Std(x any, opts ...Option) *Array {
	c := begin("std", opts, varianceKeywords...)
	a := c.operand(x)
	variance := c.variance(a)
	root := c.apply(ops.Sqrt, variance)
	if out := c.out(); out != nil {
		c.checkCast(root.DType(), out.DType(), dtype.SameKind)
	}
	if variance.NDim() > 0 {
		c.checkCast(root.DType(), variance.DType(), dtype.SameKind)
	}
	return c.conclude(c.operandOf(root, variance.DType()), a, dtype.Unsafe)
}

// Mean is the function of that name.
func (a *Array) Mean(opts ...Option) *Array { return Mean(a, opts...) }

// Var is the function of that name.
func (a *Array) Var(opts ...Option) *Array { return Var(a, opts...) }

// Std is the function of that name.
func (a *Array) Std(opts ...Option) *Array { return Std(a, opts...) }

// momentReduction returns the sum that the keywords describe, in float64 for integers.
func (c *call) momentReduction(a *Array) reduction {
	r := reduction{ufunc: ops.Add, axes: c.Axes(a.NDim()), dtype: c.DType(), keepDims: c.Bool("keepdims", false), mask: c.mask()}
	if r.dtype.IsZero() && (a.DType().IsInteger() || a.DType() == dtype.Bool) {
		r.dtype = dtype.Float64
	}
	return r
}

// count returns the number of elements behind each result of r, as int64.
func (c *call) count(a *Array, r reduction) *Array {
	if r.mask == nil {
		return c.scalar(layout.Size(r.axes.Pick(nil, a.shape())), dtype.Int64)
	}
	return c.reduce(BroadcastTo(r.mask, a.shape()), reduction{ufunc: ops.Add, axes: r.axes, keepDims: r.keepDims})
}

// quotient returns total / count in total's dtype.
func (c *call) quotient(total, count *Array) *Array {
	if total.DType() == dtype.Object && total.NDim() == 0 { // NumPy divides a number by an np.intp, which gives a NumPy scalar
		switch x := total.ToList().(type) {
		case int, float64, complex128:
			return c.apply(ops.Divide, x, count)
		}
	}
	return c.operandOf(c.apply(ops.Divide, total, count), total.DType())
}

// ddof returns the degrees of freedom that a variance loses, under either keyword.
func (c *call) ddof() float64 {
	if c.Has("correction") && c.Float("ddof", 0) != 0 {
		c.Fail(fault.Value, "ddof and correction can't be provided simultaneously")
	}
	return c.Float("correction", c.Float("ddof", 0))
}

// squaredSize returns the squared magnitudes of a's elements, which are real.
func (c *call) squaredSize(a *Array) *Array {
	if a.DType() == dtype.Object {
		return c.apply(ops.Multiply, a, c.apply(ops.Conjugate, a))
	}
	squares := c.apply(ops.Square, a.Real())
	if a.DType().Kind() == dtype.KindComplex {
		squares = c.apply(ops.Add, squares, c.apply(ops.Square, a.Imag()))
	}
	return squares
}

func (c *call) variance(a *Array) *Array {
	r := c.momentReduction(a)
	mean := c.Any("mean")
	if mean == nil {
		kept := r
		kept.keepDims = true
		mean = c.quotient(c.reduce(a, kept), c.count(a, kept))
	}
	squares := c.squaredSize(c.apply(ops.Subtract, a.Lazy(), mean))
	freedom := c.count(a, r)
	if ddof := c.ddof(); ddof != 0 {
		freedom = c.apply(ops.Maximum, c.apply(ops.Subtract, freedom, ddof), 0)
	}
	return c.quotient(c.reduce(squares, r), c.warnIfEmpty(freedom, "Degrees of freedom <= 0 for slice"))
}
