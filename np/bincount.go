package np

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/binning"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithMinLength sets the least number of bins that BinCount returns.
func WithMinLength(n int) Option { return keyword("minlength", n) }

// BinCount returns how often each number from zero up occurs in a vector of integers, or
// with WithWeights the sum of its weights, in float64. It fails for a negative number.
// Other option: WithMinLength.
func BinCount(x any, opts ...Option) *Array {
	c := begin("bincount", opts, "weights", "minlength")
	a, bins := c.array(x), c.Int("minlength", 0)
	if a.NDim() != 1 {
		c.Fail(fault.Shape, "x must be a vector, but has shape %s", layout.Format(a.shape()))
	}
	if _, isArray := x.(*Array); (isArray || a.Size() > 0) && !a.DType().IsInteger() {
		c.castable(a, dtype.Int64)
	}
	if c.IsNone("minlength") {
		c.Fail(fault.Type, "use 0 instead of None for minlength")
	} else if bins < 0 {
		c.Fail(fault.Value, "minlength must not be negative")
	}
	if a.Size() > 0 {
		largest := c.largestUnsigned(a)
		if largest > math.MaxInt {
			c.Fail(fault.Value, "x must have no negative elements")
		}
		bins = max(bins, int(min(largest+1, math.MaxInt)))
	}
	if !c.Has("weights") || a.Size() == 0 {
		return c.tally(binning.Numbered(a.core()), []int{bins}, nil, 0)
	}
	return c.tally(binning.Numbered(a.core()), []int{bins}, c.realWeights(a), a.Size())
}

// largestUnsigned returns the largest integer in a, where negative ones wrap to be above all others.
func (c *call) largestUnsigned(a *Array) uint64 {
	const fewerThanAKernelCosts = 1024
	if a.Size() < fewerThanAKernelCosts {
		return slices.Max(core.Elements[uint64](c.dense(a, dtype.Int64).core()))
	}
	return Item[uint64](Max(c.operandOf(a.Lazy(), dtype.Uint64), c.pass()...))
}

// realWeights returns the weights keyword, which has a's shape, as float64.
func (c *call) realWeights(a *Array) *Array {
	return c.operandOf(c.castable(c.sampleWeights(a), dtype.Float64), dtype.Float64)
}

// sampleWeights returns the weights keyword, which must have a's shape, flattened.
func (c *call) sampleWeights(a *Array) *Array {
	weights := c.array(c.Any("weights"))
	if !core.SameShape(weights.core(), a.core()) {
		c.Fail(fault.Shape, "weights of shape %s do not fit samples of shape %s", layout.Format(weights.shape()), layout.Format(a.shape()))
	}
	return c.flat(weights)
}

// tally counts samples in slots of the given shape, or adds up their weights, in runs of
// the given length and in the widest dtype of their kind.
func (c *call) tally(samples binning.Samples, shape []int, weights *Array, run int) (sums *Array) {
	switch {
	case weights == nil:
		sums = c.zeros(dtype.Int64, shape...)
		samples.Count(c.Env, core.Elements[int](sums.core()))
	case IsComplexObj(weights):
		sums = c.zeros(dtype.Complex128, shape...)
		binning.Weigh(c.Env, samples, core.Elements[complex128](sums.core()), weights.core(), run)
	case c.checkNumeric(weights.DType()).IsInexact():
		sums = c.zeros(dtype.Float64, shape...)
		binning.Weigh(c.Env, samples, core.Elements[float64](sums.core()), weights.core(), run)
	default:
		sums = c.zeros(dtype.Int64, shape...)
		binning.Weigh(c.Env, samples, core.Elements[int](sums.core()), weights.core(), run)
	}
	return sums
}

// Digitize returns for each element of x the i for which bins[i-1] <= x < bins[i], or for
// descending bins, bins[i-1] > x >= bins[i]. It fails unless bins is a monotonic vector and x
// is real. Option: WithRight(true), which moves the equality to the other edge.
func Digitize(x, bins any, opts ...Option) *Array {
	c := begin("digitize", opts, "right")
	a, edges := c.array(x), c.castable(c.array(bins), dtype.Float64)
	if IsComplexObj(a) {
		c.Fail(fault.Type, "x may not be complex")
	}
	if edges.NDim() != 1 {
		c.Fail(fault.Shape, "bins must be a vector, but has shape %s", layout.Format(edges.shape()))
	}
	side := WithSide("right")
	if c.Bool("right", false) {
		side = WithSide("left")
	}
	if c.ascends(edges) {
		return SearchSorted(edges, a, c.with(side)...)
	}
	if edges = Flip(edges); !c.ascends(edges) {
		c.Fail(fault.Value, "bins must be monotonically increasing or decreasing")
	}
	ranks := SearchSorted(edges, a, c.with(side)...)
	return Subtract(edges.Size(), ranks, c.with(Out(ranks))...)
}

// ascends reports whether no element of a vector is less than the one before.
func (c *call) ascends(vector *Array) bool {
	later, earlier := neighbours(vector, 0)
	return !c.any(c.apply(ops.Less, later, earlier))
}
