package ma

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

type reducer = func(x any, opts ...np.Option) *np.Array

// Count returns the number of elements that are not masked, over all axes by default. Options: np.Axis, np.KeepDims.
func (a *Array) Count(opts ...np.Option) *np.Array {
	c := begin("count", opts, "axis", "keepdims")
	return c.plain(c.count(c.expression(a), c.Pass("axis", "keepdims")))
}

func (c *call) count(a *Array, along []np.Option) *np.Array {
	n := layout.Size(c.Axes(a.NDim()).Pick(nil, a.Shape()))
	if a.mask != nil && (c.lazy || c.Has("axis")) {
		return np.Sum(a.mask.Invert(c.env...), along...)
	} else if a.mask != nil { // counting all of a mask in memory takes no kernel
		n -= np.Item[int](np.CountNonzero(a.mask.Eval(c.env...), c.env...))
	}
	return np.Full(np.Any(c.fullMask(a), along...).Shape(), n, c.env...)
}

// Sum adds the elements that are not masked, over all axes by default. Like every reduction, it is
// masked where they all are. Options: np.Axis, np.KeepDims, np.WithDType.
func (a *Array) Sum(opts ...np.Option) *Array { return a.fold("sum", np.Sum, 0, opts) }

// Prod multiplies the elements that are not masked, as Sum adds them.
func (a *Array) Prod(opts ...np.Option) *Array { return a.fold("prod", np.Prod, 1, opts) }

// Any reports whether some element that is not masked is non-zero. Options: np.Axis, np.KeepDims.
func (a *Array) Any(opts ...np.Option) *Array { return a.fold("any", np.Any, false, opts) }

// All reports whether every element that is not masked is non-zero. Options: np.Axis, np.KeepDims.
func (a *Array) All(opts ...np.Option) *Array { return a.fold("all", np.All, true, opts) }

// Min returns the smallest element that is not masked. Options: np.Axis, np.KeepDims.
func (a *Array) Min(opts ...np.Option) *Array { return a.fold("min", np.Min, highest, opts) }

// Max returns the largest element that is not masked. Options: np.Axis, np.KeepDims.
func (a *Array) Max(opts ...np.Option) *Array { return a.fold("max", np.Max, lowest, opts) }

func (a *Array) fold(name string, reduce reducer, neutral any, opts []np.Option) *Array {
	c := begin(name, opts, "axis", "keepdims", "dtype")
	x := c.fold(reduce, c.expression(a), neutral, c.Pass("axis", "keepdims"), c.Pass("dtype")...)
	return c.result(x.data, x.mask)
}

// fold reduces a with a value that changes nothing in the place of each masked element.
func (c *call) fold(reduce reducer, a *Array, neutral any, along []np.Option, more ...np.Option) *Array {
	folded := &Array{data: reduce(c.neutralised(a, neutral), append(more, along...)...)}
	if a.mask != nil {
		folded.mask = np.All(a.mask, along...)
		c.made = folded.mask
	}
	return folded
}

// An end stands for the highest or the lowest value of any dtype.
type end int

const (
	lowest  end = -1
	highest end = 1
)

func (c *call) neutralised(a *Array, neutral any) *np.Array {
	if a.mask == nil {
		return a.data
	} else if e, ok := neutral.(end); ok {
		neutral = c.extreme(e, a.DType())
	}
	return c.filled(a, c.constant(neutral, a))
}

func (c *call) extreme(e end, dt dtype.DType) any {
	bits, inf := 8*dt.ItemSize(), math.Inf(int(e))
	switch {
	case dt == dtype.Bool:
		return e == highest
	case dt.Kind() == dtype.KindUint:
		return uint(max(e, 0)) * (math.MaxUint >> (64 - bits))
	case dt.Kind() == dtype.KindInt:
		return int(e)*(math.MaxInt>>(64-bits)) + min(int(e), 0)
	case dt.IsTime(): // the very lowest is NaT
		return np.Scalar(int(e) * math.MaxInt).View(dt.Native())
	case dt.Kind() == dtype.KindComplex:
		return complex(inf, inf)
	case !dt.IsNumeric():
		c.Fail(fault.Type, "no value of dtype %s is beyond all others, to stand for masked elements", dt)
	case dt.ItemSize() == 1: // not every small float has an infinity
		return float64(e) * dtype.FInfo(dt).Max
	}
	return inf
}

// ArgMin returns the position of the smallest element that is not masked, or 0 if all are.
// Options: np.Axis, np.KeepDims.
func (a *Array) ArgMin(opts ...np.Option) *np.Array {
	return a.find("argmin", np.ArgMin, highest, opts)
}

// ArgMax is ArgMin for the largest element.
func (a *Array) ArgMax(opts ...np.Option) *np.Array { return a.find("argmax", np.ArgMax, lowest, opts) }

func (a *Array) find(name string, search reducer, worst end, opts []np.Option) *np.Array {
	c := begin(name, opts, "axis", "keepdims")
	return c.plain(search(c.neutralised(c.expression(a), worst), c.Pass("axis", "keepdims")...))
}

// CumSum returns the running sums, which skip masked elements and are masked where those are.
// Options: np.Axis, np.WithDType.
func (a *Array) CumSum(opts ...np.Option) *Array { return a.scan("cumsum", np.CumSum, 0, opts) }

// CumProd is CumSum for products.
func (a *Array) CumProd(opts ...np.Option) *Array { return a.scan("cumprod", np.CumProd, 1, opts) }

func (a *Array) scan(name string, accumulate reducer, neutral int, opts []np.Option) *Array {
	c := begin(name, opts, "axis", "dtype")
	x := c.expression(a)
	data := accumulate(c.neutralised(x, neutral), c.Pass("axis", "dtype")...)
	if x.mask != nil {
		x.mask = np.Reshape(x.mask, data.Shape(), c.env...)
	}
	return c.result(data, x.mask)
}

// Mean returns the average of the elements that are not masked. As in NumPy, it is a float64 for
// float32 if there is a mask, and masked along an axis where it is not finite. Options: np.Axis,
// np.KeepDims, np.WithDType.
func (a *Array) Mean(opts ...np.Option) *Array {
	c := begin("mean", opts, "axis", "keepdims", "dtype")
	mean, _ := c.mean(c.expression(a), c.Pass("axis", "keepdims"))
	return c.result(mean.data, mean.mask)
}

// mean also returns the count, if a has a mask.
func (c *call) mean(a *Array, along []np.Option) (mean *Array, count *np.Array) {
	dt := c.DType()
	if a.mask == nil {
		return &Array{data: np.Mean(a.data, append(along, np.WithDType(dt))...)}, nil
	}
	half := dt.IsZero() && a.DType().Num() == dtype.NumFloat16
	if half {
		dt = dtype.Float32
	} else if dt.IsZero() && (a.DType().IsInteger() || a.DType() == dtype.Bool) {
		dt = dtype.Float64
	}
	count = c.count(a, along)
	total := np.Sum(c.neutralised(a, 0), append(along, np.WithDType(dt))...)
	if mean = c.quotient(&Array{total, count.Equal(0, c.env...)}, &Array{data: count}); half {
		mean.data = mean.data.AsType(dtype.Float16, c.env...)
	}
	return mean, count
}

// quotient divides totals. As in NumPy, a single one may become NaN without being masked.
func (c *call) quotient(total, weight *Array) *Array {
	if total.NDim() == 0 && total.DType().IsNumeric() {
		return &Array{total.data.Div(weight.data, c.env...), total.mask}
	}
	return c.step(np.OpDivide, total, weight)
}

// Var returns the variance of the elements that are not masked. It is masked where their number
// does not exceed np.WithDDof. Other options: np.Axis, np.KeepDims, np.WithDType, np.WithMean.
func (a *Array) Var(opts ...np.Option) *Array {
	c := begin("var", opts, varianceKeywords...)
	variance := c.variance(c.expression(a))
	return c.result(variance.data, variance.mask)
}

// Std returns the square root of Var, with the same options.
func (a *Array) Std(opts ...np.Option) *Array {
	c := begin("std", opts, varianceKeywords...)
	root := c.step(np.OpSqrt, c.variance(c.expression(a)))
	return c.result(root.data, root.mask)
}

var varianceKeywords = []string{"axis", "keepdims", "dtype", "ddof", "mean"}

func (c *call) variance(a *Array) *Array {
	var mean, count *np.Array
	if c.Has("mean") {
		mean = c.operand(c.Any("mean")).data
	}
	kept := append(c.Pass("axis"), np.KeepDims())
	switch {
	case a.mask == nil && mean == nil:
		return &Array{data: np.Var(a.data, c.Pass("axis", "keepdims", "dtype", "ddof")...)}
	case a.mask == nil:
		return &Array{data: np.Var(a.data, append(c.Pass("axis", "keepdims", "dtype", "ddof"), np.WithMean(mean))...)}
	case mean == nil:
		var own *Array
		own, count = c.mean(a, kept)
		mean = own.data
	default:
		count = c.count(a, kept)
	}
	deviation := a.data.Sub(mean, c.env...)
	if np.IsComplexObj(deviation) {
		deviation = deviation.Abs(c.env...)
	}
	total := np.Sum(c.neutralised(&Array{np.Square(deviation, c.env...), a.mask}, 0), c.Pass("axis", "keepdims")...)
	count, ddof := count.Reshape(total.Shape()...), c.Float("ddof", 0)
	return c.step(np.OpDivide, &Array{total, count.LessEqual(max(ddof, 0), c.env...)}, count.Sub(ddof, c.env...))
}

// Average is Mean with np.WithWeights, which have x's shape or that of the axes named by np.Axis, and may be
// masked. Other option: np.KeepDims.
func Average(x any, opts ...np.Option) *Array {
	mean, _ := AverageAndWeight(x, opts...)
	return mean
}

// AverageAndWeight is Average that also returns the sum of the weights behind each result.
func AverageAndWeight(x any, opts ...np.Option) (mean, weight *Array) {
	c := begin("average", opts, "axis", "keepdims", "weights")
	a, along := c.expression(x), c.Pass("axis", "keepdims")
	if !c.Has("weights") {
		mean, _ = c.mean(a, along)
		return c.result(mean.data, mean.mask), c.result(c.count(a, along).AsType(mean.DType(), c.env...), nil)
	}
	weights := c.alongAxes(c.expression(c.Any("weights")), a)
	dt := np.ResultType(a.DType(), weights.DType())
	if a.DType().IsInteger() || a.DType() == dtype.Bool {
		dt = np.ResultType(dt, dtype.Float64)
	}
	weights.data = np.BroadcastTo(weights.data.AsType(dt, c.env...), a.Shape())
	if weights.mask = c.either(weights.mask, a.mask); weights.mask != nil {
		weights.mask = c.spread(weights.mask, a.data)
	}
	weight = c.fold(np.Sum, weights, 0, along)
	mean = c.quotient(c.fold(np.Sum, &Array{a.data.Mul(weights.data, c.env...), weights.mask}, 0, along), weight)
	return c.result(mean.data, mean.mask), c.result(weight.data, weight.mask)
}

// alongAxes returns weights with a's number of axes.
func (c *call) alongAxes(weights, a *Array) *Array {
	if slices.Equal(weights.Shape(), a.Shape()) {
		return weights
	} else if !c.Has("axis") {
		c.Fail(fault.Type, "axis must be specified when shapes of a and weights differ")
	}
	c.Axes(a.NDim())
	axes, shape := c.Ints("axis"), make([]int, a.NDim())
	for i := range shape {
		if shape[i] = 1; i < len(axes) {
			shape[i] = a.Shape()[layout.Axis(axes[i], a.NDim())]
		}
	}
	if !slices.Equal(weights.Shape(), shape[:len(axes)]) {
		c.Fail(fault.Shape, "weights of shape %s do not match axes %s of shape %s",
			layout.Format(weights.Shape()), layout.Format(axes), layout.Format(a.Shape()))
	}
	return weights.each(func(w *np.Array) *np.Array {
		return np.MoveAxis(w.Reshape(shape...), []int(layout.Identity(len(axes))), axes)
	})
}
