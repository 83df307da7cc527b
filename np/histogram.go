package np

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/binning"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

var histogramKeywords = []string{"bins", "range", "density", "weights"}

// WithBins sets a histogram's bins: a number of equal ones, a vector of ascending edges, or
// the name of a rule that chooses their number from the data: "auto", "fd", "doane", "scott",
// "stone", "rice", "sturges" or "sqrt". In several dimensions, give a number or edges for each.
func WithBins(bins ...any) Option {
	if len(bins) == 1 {
		return keyword("bins", bins[0])
	}
	return keyword("bins", bins)
}

// WithRange sets the range that equal bins divide, as in WithRange([]float64{0, 1}). In
// several dimensions it is a slice of such pairs, where nil stands for the range of the data.
func WithRange(bounds any) Option { return keyword("range", bounds) }

// WithDensity scales a histogram so that its integral is one.
func WithDensity() Option { return keyword("density", true) }

// Histogram counts the elements of x in each bin, and returns the bins' edges too. A bin
// includes its left edge, and the last bin both. It fails for edges that descend, or a range
// that is not finite. Options: WithBins (10), WithRange, WithWeights, WithDensity. Edges
// that were given as an array are returned without a copy.
func Histogram(x any, opts ...Option) (counts, edges *Array) {
	c := begin("histogram", opts, histogramKeywords...)
	a, weights := c.observations(x)
	edges = c.binEdges(a)
	counts = c.histogram([]*Array{a}, []*Array{edges}, weights)
	if weights != nil {
		counts = c.operandOf(counts, weights.DType().Native())
	}
	if c.Bool("density", false) {
		widths := c.operandOf(c.diff(edges, 0), dtype.Float64)
		counts = c.eval(c.apply(ops.Divide, c.apply(ops.Divide, counts, widths), Sum(counts, c.pass()...)))
	}
	return counts, edges
}

// HistogramBinEdges returns the edges that Histogram would use. Options: WithBins, WithRange, WithWeights.
func HistogramBinEdges(x any, opts ...Option) *Array {
	c := begin("histogram_bin_edges", opts, "bins", "range", "weights")
	a, _ := c.observations(x)
	return c.binEdges(a)
}

// observations returns x and the weights keyword, or nil, as vectors.
func (c *call) observations(x any) (a, weights *Array) {
	if a = c.array(x); a.DType() == dtype.Bool {
		a = c.operandOf(a, dtype.Uint8)
	}
	if c.Has("weights") {
		weights = c.sampleWeights(a)
	}
	return c.flat(a), weights
}

// Histogram2D is HistogramDD for the points (x, y). WithBins may also be one vector of edges for both axes.
func Histogram2D(x, y any, opts ...Option) (counts, xEdges, yEdges *Array) {
	c := begin("histogram2d", opts, histogramKeywords...)
	a, b := c.array(x), c.array(y)
	if a.NDim() != 1 || !core.SameShape(a.core(), b.core()) {
		c.Fail(fault.Shape, "x and y must be vectors of one length, but have shapes %s and %s", layout.Format(a.shape()), layout.Format(b.shape()))
	}
	if bins := c.Any("bins"); isSequence(bins) && len(c.items(bins)) > 2 {
		c.Set("bins", []any{bins, bins})
	}
	dt := c.resultType(a, b)
	counts, edges := c.histogramDD([]*Array{c.operandOf(a, dt), c.operandOf(b, dt)})
	return counts, edges[0], edges[1]
}

// HistogramDD is Histogram for points in several dimensions: the rows of an *Array, or else
// a slice with a vector for each coordinate. The counts are float64, and each axis has its edges.
func HistogramDD(points any, opts ...Option) (counts *Array, edges []*Array) {
	c := begin("histogramdd", opts, histogramKeywords...)
	a := c.array(points)
	if _, isArray := points.(*Array); isArray && a.NDim() == 2 {
		a = a.T()
	}
	if a = c.raised(a, 2); a.NDim() != 2 || a.Len() == 0 || a.Len() > layout.MaxAxes {
		c.Fail(fault.Shape, "the sample must be a matrix with 1 to %d coordinates, but has shape %s", layout.MaxAxes, layout.Format(a.T().shape()))
	}
	return c.histogramDD(Unstack(a))
}

// isSequence reports whether x has items.
func isSequence(x any) bool {
	if a, ok := x.(*Array); ok {
		return a != nil && a.NDim() > 0
	}
	return element.IsSequence(x)
}

// perDimension returns the n items of a keyword, or n times its one value.
func (c *call) perDimension(key string, fallback any, n int) []any {
	given := orElse(c.Any(key), fallback)
	if !isSequence(given) {
		return slices.Repeat([]any{given}, n)
	}
	items := c.items(given)
	if len(items) != n {
		c.Fail(fault.Value, "%s must have one entry for each of the %d dimensions, not %d", key, n, len(items))
	}
	return items
}

func (c *call) histogramDD(coordinates []*Array) (counts *Array, edges []*Array) {
	n := len(coordinates)
	bins, ranges := c.perDimension("bins", 10, n), c.perDimension("range", nil, n)
	for i, a := range coordinates {
		if isSequence(bins[i]) {
			edges = append(edges, c.givenEdges(bins[i]))
		} else {
			number := c.binNumber(bins[i])
			low, high := c.outerEdges(a, ranges[i])
			edges = append(edges, Linspace(low, high, number+1, c.pass()...))
		}
	}
	var weights *Array
	if c.Has("weights") {
		weights = c.realWeights(coordinates[0])
	}
	counts = c.operandOf(c.histogram(coordinates, edges, weights), dtype.Float64)
	if c.Bool("density", false) {
		density := counts.Lazy()
		for axis, e := range edges {
			density = c.apply(ops.Divide, density, c.along(c.diff(e, 0), axis, n))
		}
		counts = c.eval(c.apply(ops.Divide, density, c.total(counts)))
	}
	return counts, edges
}

// histogram tallies the points whose coordinates lie in vectors, between the edges of each axis.
func (c *call) histogram(coordinates, edges []*Array, weights *Array) *Array {
	const run = 1 << 16 // NumPy adds up this many weights at a time, in one dimension
	n := len(edges)
	if weights != nil && weights.holdsObjects() && edges[0].Size() > 0 {
		sums := c.zeros(weights.DType(), edges[0].Size()+1)
		At(OpAdd, sums, c.binRanks(coordinates[0], edges[0]), weights, c.pass()...)
		return c.cast(c.index(sums, Span(1, -1)), sums.DType(), nil)
	}
	vectors, limits, shape, inner := make([]*core.Array, n), make([][]float64, n), make([]int, n), make([]any, n)
	for i := range edges {
		vectors[i], limits[i] = c.asFloatAxis(coordinates[i], edges[i])
		shape[i], inner[i] = len(limits[i])+1, Span(1, -1) // the outermost slots take what lies outside
	}
	length := vectors[0].Size()
	if n == 1 && shape[0] < run/8 {
		length = run
	}
	sums := c.tally(binning.Ranked(c.Env, vectors, limits), shape, weights, length)
	return c.cast(c.index(sums, inner...), sums.DType(), nil)
}

// asFloatAxis returns real coordinates, and the limits of half-open bins that hold them as
// edges do a's. What float64 cannot compare exactly is replaced by its rank.
func (c *call) asFloatAxis(a, edges *Array) (*core.Array, []float64) {
	if edges.Size() < 2 {
		return c.zeros(dtype.Bool, a.Size()).core(), []float64{0}
	}
	dt := c.resultType(a, edges)
	exact := dt.Kind() == dtype.KindFloat || dt.IsInteger() && c.all(c.operandOf(edges.Lazy(), dtype.Float64).Abs().Less(0x1p53))
	if !exact {
		return c.binRanks(a, edges).core(), c.floats(c.apply(ops.Add, c.counting(edges.Size()), 1))
	}
	limits := c.floats(c.cast(edges, dtype.Float64, nil))
	if last := &limits[len(limits)-1]; math.IsInf(*last, 1) {
		*last = math.NaN() // which nothing reaches
	} else {
		*last = math.Nextafter(*last, math.Inf(1))
	}
	return a.core(), limits
}

// binRanks returns the bin of each element, counted from one. Those below the edges get zero.
func (c *call) binRanks(a, edges *Array) *Array {
	return c.apply(ops.Subtract, SearchSorted(edges, a, c.with(WithSide("right"))...), c.apply(ops.Equal, a, c.index(edges, -1)))
}
