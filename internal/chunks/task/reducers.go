package task

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A reducer makes states of the arguments in a box of the domain, and merges two lots of states,
// of which a is the earlier. States keep the reduced axes.
type reducer struct {
	reduce func(f *frame, n *graph.Node, box grid.Box, args []*np.Array) []*np.Array
	merge  func(n *graph.Node, a, b []*np.Array) []*np.Array
}

func reducerOf(n *graph.Node) reducer {
	switch n.Op {
	case graph.Moments, graph.NaNMoments:
		return reducer{moments, mergeMoments}
	case graph.ArgMax, graph.ArgMin:
		return reducer{extreme, mergeExtremes}
	case graph.Product:
		return reducer{product, add}
	case graph.Histogram:
		return reducer{histogram, add}
	}
	return reducer{byUfunc, mergeByUfunc}
}

func reducedAxes(n *graph.Node) []int {
	return n.Loop.Axes.Pick(nil, layout.Identity(len(n.Loop.Domain)))
}

func along(n *graph.Node) []np.Option { return []np.Option{np.Axis(reducedAxes(n)...), np.KeepDims()} }

func byUfunc(_ *frame, n *graph.Node, _ grid.Box, args []*np.Array) []*np.Array {
	opts := along(n)
	if !n.Type().IsTime() {
		opts = append(opts, np.WithDType(n.Type()))
	}
	return []*np.Array{np.Reduce(graph.Op(n.Op), args[0].Lazy(), opts...)}
}

func mergeByUfunc(n *graph.Node, a, b []*np.Array) []*np.Array {
	merged, _ := graph.Op(n.Op).Call([]any{a[0], b[0]})
	return []*np.Array{merged}
}

func add(_ *graph.Node, a, b []*np.Array) []*np.Array { return []*np.Array{a[0].Add(b[0])} }

// moments takes two passes over a block. The mean is kept in two parts, as its rounding error
// would otherwise enter each merge, and matter where the data lie far from zero.
func moments(_ *frame, n *graph.Node, box grid.Box, args []*np.Array) []*np.Array {
	x := args[0].Lazy()
	wide := func() *np.Array { return x.AsType(n.States[1].DType) } // afresh, so that each pass fuses its own
	count := np.Scalar(float64(layout.Size(n.Loop.Axes.Pick(nil, box.Shape())))).Lazy()
	sum := func(a *np.Array) *np.Array { return a.Sum(along(n)...) }
	if n.Op == graph.NaNMoments {
		count = sum(x.Equal(x).AsType(dtype.Float64))
		sum = func(a *np.Array) *np.Array { return np.Where(x.Equal(x), a, 0).Sum(along(n)...) }
	}
	divisor := np.Maximum(count, 1)
	pivot := sum(wide()).Div(divisor)
	offset := sum(wide().Sub(pivot)).Div(divisor)
	squares := sum(scaledSquare(wide().Sub(pivot).Sub(offset), nil))
	return []*np.Array{count, pivot, offset, squares}
}

// scaledSquare returns scale × |d|², which is 0 for a scale of 0 however large d is. A nil scale is 1.
func scaledSquare(d, scale *np.Array) *np.Array {
	square := func(part *np.Array) *np.Array {
		if scale == nil {
			return np.Square(part)
		}
		return part.Mul(scale).Mul(part)
	}
	if d.DType().Kind() == dtype.KindComplex {
		return square(d.Real()).Add(square(d.Imag()))
	}
	return square(d)
}

// mergeMoments is the update of Chan, Golub and LeVeque.
func mergeMoments(_ *graph.Node, a, b []*np.Array) []*np.Array {
	count, begun := a[0].Add(b[0]), a[0].Greater(0)
	share := b[0].Div(np.Maximum(count, 1))
	gap := b[1].Sub(a[1]).Add(b[2].Sub(a[2]))
	return []*np.Array{
		count,
		np.Where(begun, a[1], b[1]),
		np.Where(begun, a[2].Add(gap.Mul(share)), b[2]),
		a[3].Add(b[3]).Add(scaledSquare(gap, a[0].Mul(share))),
	}
}

// extreme searches along one axis or all. A position is counted in the whole domain.
func extreme(f *frame, n *graph.Node, box grid.Box, args []*np.Array) []*np.Array {
	x, axes := f.dense(args[0]), reducedAxes(n)
	search, op := np.ArgMax, np.OpMaximum
	if n.Op == graph.ArgMin {
		search, op = np.ArgMin, np.OpMinimum
	}
	best := np.Reduce(op, x.Lazy(), along(n)...)
	positions := f.alloc(dtype.Int64, best.Shape())
	f.eagerly(x.NBytes()+3*positions.NBytes()+16*x.Size()/best.Size(), func(s *np.Scope) {
		if len(axes) == 1 {
			search(s.Use(x), along(n)...).Add(box[axes[0]].Start, np.Out(positions))
			return
		}
		positions.FillInPlace(box.Position(np.Item[int](search(s.Use(x))), n.Loop.Domain))
	})
	return []*np.Array{best, positions}
}

// mergeExtremes prefers NaN, and among equals the lesser position.
func mergeExtremes(n *graph.Node, a, b []*np.Array) []*np.Array {
	better := b[0].Greater(a[0])
	if n.Op == graph.ArgMin {
		better = b[0].Less(a[0])
	}
	sooner, aIsNaN, bIsNaN := b[1].Less(a[1]), a[0].NotEqual(a[0]), b[0].NotEqual(b[0])
	wins := np.Where(aIsNaN, bIsNaN.And(sooner), bIsNaN.Or(better).Or(b[0].Equal(a[0]).And(sooner)))
	return []*np.Array{np.Where(wins, b[0], a[0]), np.Where(wins, b[1], a[1])}
}

func product(f *frame, n *graph.Node, box grid.Box, args []*np.Array) []*np.Array {
	a, b := f.dense(args[0]), f.dense(args[1])
	shape := box.Shape()
	shape[len(shape)-2] = 1
	result := f.alloc(n.Type(), shape)
	// Only BLAS's dtypes are multiplied as they are.
	working := packingBytes
	if dt := n.Type(); !dt.IsInexact() || dt.ItemSize() < 4 || a.DType() != dt || b.DType() != dt {
		working += 16 * (a.Size() + b.Size() + result.Size())
	}
	f.eagerly(working+result.NBytes(), func(s *np.Scope) {
		left, right := s.Use(a).Index(np.Ellipsis, 0), b.Index(np.Ellipsis, 0, np.Whole, np.Whole)
		np.MatMul(left, right, np.WithDType(n.Type()), np.Out(result.Index(np.Ellipsis, 0, np.Whole)))
	})
	return []*np.Array{result}
}

// packingBytes is about what a matrix product takes to pack its operands.
const packingBytes = 4 << 20

func histogram(f *frame, n *graph.Node, box grid.Box, args []*np.Array) []*np.Array {
	for i := range args {
		args[i] = f.dense(args[i])
	}
	x, edges, bins := args[0], args[len(args)-1], box[len(box)-1:]
	counts := f.alloc(n.Type(), bins.Shape())
	working := 256*edges.Size() + x.NBytes()
	if x.DType().Kind() != dtype.KindFloat || len(args) == 3 {
		working += 24 * x.Size() // to rank large integers, or convert weights
	}
	f.eagerly(working, func(s *np.Scope) {
		opts := []np.Option{np.WithBins(edges)}
		if len(args) == 3 {
			opts = append(opts, np.WithWeights(args[1]))
		}
		all, _ := np.Histogram(s.Use(x), opts...)
		np.CopyTo(counts, array(bins.Of(npcall.Header(all))))
	})
	return []*np.Array{counts}
}
