package ma

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/np"
)

// ArgSort returns the positions that sort a along an axis, the last by default. A masked element
// counts as the highest value of its dtype, or as NaN. Options: np.Axis, np.WithStable, np.WithKind.
func (a *Array) ArgSort(opts ...np.Option) *np.Array {
	c := begin("argsort", opts, sortKeywords...)
	return c.argSort(c.expression(a))
}

var sortKeywords = []string{"axis", "stable", "kind"}

func (c *call) argSort(a *Array) *np.Array {
	var last any = highest
	if a.DType().Kind() == dtype.KindFloat {
		last = math.NaN()
	}
	return np.ArgSort(c.neutralised(a, last), c.Pass(sortKeywords...)...)
}

// Sort returns a copy of x in the order of ArgSort, with the same options.
func Sort(x any, opts ...np.Option) *Array {
	c := begin("sort", opts, sortKeywords...)
	a := c.eval(c.operand(x))
	if a.mask == nil {
		return &Array{data: np.Sort(a.data, c.Pass(sortKeywords...)...)}
	}
	order := c.argSort(a.Lazy())
	return a.each(func(part *np.Array) *np.Array { return np.TakeAlongAxis(part, order, c.Pass("axis")...) })
}

// Median returns the middle of the elements that are not masked, over all axes by default.
// It is NaN if one of them is. Options: np.Axis, np.KeepDims.
func Median(x any, opts ...np.Option) *Array {
	c := begin("median", opts, "axis", "keepdims")
	a, along := c.expression(x), c.Pass("axis", "keepdims")
	if a.mask == nil {
		return &Array{data: np.Median(a.data, along...)}
	}
	var missing any = math.NaN()
	if a.DType().IsTime() {
		missing = "NaT"
	} else if !a.DType().IsInexact() {
		a.data = a.data.AsType(dtype.Float64, c.env...)
	}
	nan := c.constant(missing, a)
	spoiled := np.Any(c.filled(&Array{a.data.NotEqual(a.data, c.env...), a.mask}, false), along...)
	if c.Env.Warns() { // a slice that is all masked is no cause for one
		defer func(before []core.Warning) { *c.Env.Warnings = before }(*c.Env.Warnings)
	}
	return c.eval(&Array{np.Where(spoiled, nan, np.NanMedian(c.filled(a, nan), along...), c.env...), np.All(a.mask, along...)})
}
