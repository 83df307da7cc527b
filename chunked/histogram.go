package chunked

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// Histogram is np.Histogram. Options: np.WithBins (a number, or edges), np.WithRange,
// np.WithWeights, np.WithDensity. Without edges or a range, x is read twice.
func Histogram(x any, opts ...np.Option) (counts, edges *Array) {
	c := begin("histogram", opts, "bins", "range", "weights", "density")
	a := public(nodeOf(x).Computable())
	if a.DType() == dtype.Bool {
		a = a.AsType(dtype.Uint8)
	}
	edges = binEdges(c, a)
	args, dt, wide := []*graph.Node{a.Index(np.Ellipsis, np.NewAxis).node()}, dtype.Int64, dtype.Int64
	if c.Has("weights") {
		weights := FromArray(c.Any("weights"))
		if !slices.Equal(weights.Shape(), a.Shape()) {
			c.Fail(fault.Shape, "weights should have the shape %s of the array, not %s", layout.Format(a.Shape()), layout.Format(weights.Shape()))
		}
		if dt = weights.DType(); dt.IsInexact() {
			wide = np.ResultType(dt, dtype.Float64)
		}
		args = append(args, weights.AsType(wide).Index(np.Ellipsis, np.NewAxis).node())
	}
	bins := max(edges.Size()-1, 0)
	counts = BroadcastTo(np.Zeros(dt), []int{bins})
	if a.Size() > 0 && bins > 0 {
		sums := graph.Reduce(graph.Histogram, append(a.Shape(), bins), layout.AllAxes(a.NDim()), []dtype.DType{wide}, append(args, edges.node())...)
		counts = public(sums[0]).Reshape(bins).AsType(dt)
	}
	if c.Bool("density", false) {
		widths := edges.Index(np.From(1)).Sub(edges.Index(np.To(-1))).AsType(dtype.Float64)
		counts = counts.Div(widths).Div(counts.Sum())
	}
	return counts, edges
}

func binEdges(c *npcall.Call, a *Array) *Array {
	switch bins := c.Any("bins").(type) {
	case string:
		c.Fail(fault.Unsupported, "the rule %q has no chunked form; give a number of bins, or their edges", bins)
	case *Array:
		if bins.NDim() != 1 {
			c.Fail(fault.Shape, "bins must be a number or a vector, but has shape %s", layout.Format(bins.Shape()))
		}
		return bins
	}
	edges := np.HistogramBinEdges(np.Zeros(a.DType(), 0), c.Pass("bins", "range")...)
	if given := c.Has("bins") && np.AsArray(c.Any("bins")).NDim() > 0; given || c.Has("range") || a.Size() == 0 {
		return FromArray(edges)
	}
	return public(graph.Function(graph.BinEdges, edges.Size()-1, edges.DType(), edges.Shape(), a.Min().node(), a.Max().node()))
}
