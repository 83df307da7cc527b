package np

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
)

// binEdges returns the edges that the bins and range keywords give for the vector a.
func (c *call) binEdges(a *Array) *Array {
	bins := orElse(c.Any("bins"), 10)
	if isSequence(bins) {
		return c.givenEdges(bins)
	}
	low, high := c.outerEdges(a, c.Any("range"))
	if _, named := bins.(string); named {
		return c.equalBins(a, low, high, c.estimateBins(a, low, high))
	}
	return c.equalBins(a, low, high, c.binNumber(bins))
}

func (c *call) givenEdges(bins any) *Array {
	edges := c.array(bins)
	if edges.NDim() != 1 {
		c.Fail(fault.Shape, "bins must be a number or a vector, but has shape %s", layout.Format(edges.shape()))
	}
	if !c.ascends(edges) {
		c.Fail(fault.Value, "bins must increase monotonically")
	}
	return edges
}

func (c *call) binNumber(bins any) int {
	n, ok := core.AsInt(bins)
	if size, isReal := core.AsFloat(bins); isReal && size < 1 {
		c.Fail(fault.Value, "bins must be positive, not %v", bins)
	} else if !ok {
		c.Fail(fault.Type, "bins must be an integer or a vector of edges, not %v", bins)
	}
	return min(n, math.MaxInt-1)
}

// outerEdges returns the pair in bounds, or if that is nil the range of a. Go numbers stay weak.
func (c *call) outerEdges(a *Array, bounds any) (low, high any) {
	switch {
	case bounds != nil:
		pair := c.items(bounds)
		if len(pair) != 2 || isSequence(pair[0]) || isSequence(pair[1]) {
			c.Fail(fault.Value, "a range must be a pair of numbers")
		}
		if low, high = pair[0], pair[1]; c.any(c.apply(ops.Greater, low, high)) {
			c.Fail(fault.Value, "max must be larger than min in range parameter")
		}
	case a.Size() == 0:
		return 0, 1
	default:
		low, high = Min(a, c.pass()...), Max(a, c.pass()...)
	}
	if !c.isFinite(low) || !c.isFinite(high) {
		c.Fail(fault.Value, "the range [%v, %v] is not finite", low, high)
	}
	if c.all(c.apply(ops.Equal, low, high)) {
		return c.weakly(ops.Subtract, low, 0.5), c.weakly(ops.Add, high, 0.5)
	}
	return low, high
}

func (c *call) isFinite(bound any) bool {
	a := c.operand(bound)
	if a.holdsObjects() {
		a = c.operandOf(a, dtype.Float64)
	}
	return c.all(c.apply(ops.IsFinite, a))
}

func (c *call) equalBins(a *Array, low, high any, n int) *Array {
	dt := c.checkNumeric(c.resultType(low, high, a))
	if dt.IsInteger() {
		dt = dtype.Float64
	}
	edges := Linspace(low, high, n+1, c.with(WithDType(dt))...)
	if later, earlier := neighbours(edges, 0); c.any(c.apply(ops.LessEqual, later, earlier)) {
		c.Fail(fault.Value, "too many bins for data range: cannot create %d finite-sized bins", n)
	}
	return edges
}

// estimateBins returns the number of bins by the rule that the bins keyword names.
func (c *call) estimateBins(a *Array, low, high any) int {
	rule := c.Choice("bins", "auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt")
	if c.Has("weights") {
		c.Fail(fault.Type, "automated estimation of the number of bins is not supported for weighted data")
	}
	if c.Has("range") {
		a = c.index(a, c.eval(c.apply(ops.LogicalAnd, c.apply(ops.GreaterEqual, a.Lazy(), low), c.apply(ops.LessEqual, a.Lazy(), high))))
	}
	if a.Size() == 0 {
		return 1
	}
	e := estimator{c, a, float64(a.Size()), c.extent(Min(a, c.pass()...), Max(a, c.pass()...)), low, high}
	width := e.width(rule)
	if c.float(width) == 0 {
		return 1
	}
	if a.DType().IsInteger() {
		width = c.apply(ops.Maximum, width, 1)
	}
	n := math.Ceil(c.float(c.apply(ops.Divide, c.extent(low, high), width)))
	if math.IsNaN(n) {
		c.Fail(fault.Value, "the data are spread too widely to estimate the number of bins")
	}
	return int(max(1, min(n, 1<<62)))
}

// extent returns high - low, for integers without overflow.
func (c *call) extent(low, high any) *Array {
	if c.resultType(low, high).IsInteger() {
		low, high = c.operandOf(c.operand(low), dtype.Uint64), c.operandOf(c.operand(high), dtype.Uint64)
	}
	return c.apply(ops.Subtract, high, low)
}

// An estimator chooses the width of bins. A width keeps the dtype that NumPy gives it, as
// its rounding can decide the number of bins.
type estimator struct {
	c         *call
	a         *Array
	n         float64
	spread    *Array
	low, high any
}

func (e *estimator) width(rule string) *Array {
	c := e.c
	switch rule {
	case "sqrt":
		return e.spread.Div(Scalar(math.Sqrt(e.n)))
	case "sturges":
		return e.spread.Div(Scalar(scalar.Float(ops.Log2, e.n) + 1))
	case "rice":
		return e.spread.Div(2 * scalar.Float(ops.Power, e.n, 1.0/3))
	case "scott":
		return Std(e.a, c.pass()...).Mul(scalar.Float(ops.Power, 24*math.Sqrt(math.Pi)/e.n, 1.0/3))
	case "fd":
		quartiles := Percentile(e.a, []int{75, 25}, c.pass()...)
		return quartiles.Index(0).Sub(quartiles.Index(1)).Mul(2.0).Mul(scalar.Float(ops.Power, e.n, -1.0/3))
	case "doane":
		return e.doane()
	case "stone":
		return e.stone()
	}
	return Minimum(Maximum(e.width("fd"), e.width("sqrt").Div(2)), e.width("sturges"))
}

// doane adds bins to Sturges's for skewed data.
func (e *estimator) doane() *Array {
	c := e.c
	sigma := Std(e.a, c.pass()...)
	if e.n <= 2 || c.float(sigma) == 0 {
		return Scalar(0.0)
	}
	skew := c.float(Mean(e.a.Lazy().Sub(Mean(e.a, c.pass()...)).Div(sigma).Pow(3), c.pass()...))
	noise := math.Sqrt(6 * (e.n - 2) / ((e.n + 1) * (e.n + 3)))
	return e.spread.Div(Scalar(1 + scalar.Float(ops.Log2, e.n) + scalar.Float(ops.Log2, 1+math.Abs(skew)/noise)))
}

// stone minimises the squared error that leaving one sample out suggests.
func (e *estimator) stone() *Array {
	c := e.c
	if c.float(e.spread) == 0 {
		return e.spread
	}
	sorted := Sort(e.a, c.pass()...)
	best, least := 1, math.Inf(1)
	for bins := 1; bins <= max(100, int(math.Sqrt(e.n))); bins++ {
		below := SearchSorted(sorted, c.equalBins(e.a, e.low, e.high, bins), c.pass()...)
		c.set(below, e.a.Size(), -1)
		shares := c.eval(c.diff(below, 0).Div(e.n))
		risk := (2 - float64((e.n+1)*c.float(shares.Dot(shares)))) / c.float(e.spread.Div(bins))
		if risk < least {
			best, least = bins, risk
		}
	}
	return e.spread.Div(best)
}
