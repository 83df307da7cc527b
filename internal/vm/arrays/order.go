package arrays

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/binning"
	"github.com/numjit/numjit/internal/algo/sorting"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// searchCost is that of one needle, or of one element of a sort.
const searchCost = 2000

// SearchSorted returns where each needle belongs in a sorted vector: before its equals, or to their right.
func (r Recorder) SearchSorted(sorted, needles Array, right bool) Array {
	dt := Promote(sorted, needles)
	Require(sorted.Rank() == 1 && sorted.DType == dt && r.IsDense(sorted, nil))
	r.bounded(needles.Shape, searchCost)
	result := r.newBuffer(dtype.Int64, needles.Shape, nil, needles.Shape)
	r.Library("searchsorted", func(h []*core.Array) { sorting.Search(nil, h[0], h[1], h[2], nil, right) },
		result, sorted, r.Flat(r.Contiguous(r.As(needles, dt))))
	return result
}

// lastAxis returns a with an axis and the last one exchanged.
func (a Array) lastAxis(axis int) Array {
	if axis == a.Rank()-1 {
		return a
	}
	return a.Swap(axis, a.Rank()-1)
}

// sortLanes returns a copy of a in C order, sorted along its last axis.
func (r Recorder) sortLanes(a Array) Array {
	Require(sorting.KeyType(a.DType) == a.DType)
	r.bounded(a.Shape, searchCost)
	sorted := r.Cast(a, a.DType, nil)
	r.Library("sort", func(h []*core.Array) {
		sorting.Sort(nil, h[0], h[0], sorting.Job{Length: h[0].Shape()[h[0].NDim()-1]})
	}, sorted)
	return sorted
}

// Sort returns a copy of a that is sorted along an axis.
func (r Recorder) Sort(a Array, axis int) Array {
	sorted := r.sortLanes(a.lastAxis(axis))
	if a.Rank() == 1 {
		return sorted
	}
	return r.Cast(sorted.lastAxis(axis), a.DType, r.Order(a))
}

// ArgSort returns the positions that sort a along an axis.
func (r Recorder) ArgSort(a Array, axis int) Array {
	r.bounded(a.Shape, searchCost)
	lanes := r.Contiguous(a.lastAxis(axis))
	positions := r.newBuffer(dtype.Int64, lanes.Shape, nil, lanes.Shape)
	r.Library("argsort", func(h []*core.Array) {
		sorting.NewRows(nil, false).Add(h[1]).ArgSort(h[0], h[0].Shape()[h[0].NDim()-1], nil)
	}, positions, r.Flat(lanes))
	return r.Contiguous(positions.lastAxis(axis))
}

// Median returns that of a vector, or those along an axis of a matrix.
func (r Recorder) Median(a Array, axis int) Array {
	Require(a.Rank() <= 2)
	r.bounded(a.Shape, 10*searchCost) // beyond that, selection beats a sort
	sorted := r.sortLanes(a.lastAxis(axis))
	last := a.Rank() - 1
	n := sorted.Shape[last]
	count := r.Int(1)
	if r.is(r.Op(ir.And, n, r.Int(1)), 0) {
		count = r.Int(2)
	}
	median := r.Mean(r.Slice(sorted, last, r.Op(ir.Shr, r.Op(ir.Sub, n, r.Int(1)), r.Int(1)), count), 1<<last, false)
	if !a.DType.IsInexact() {
		return median
	}
	greatest := r.Slice(sorted, last, r.Op(ir.Sub, n, r.Int(1)), r.Int(1)).Drop(1 << last)
	return r.Ufunc(ops.Where, r.Ufunc(ops.IsNaN, greatest), greatest, median)
}

// BinCount adds up weights, or else ones, by the numbers in a vector. There are at least so many sums.
func (r Recorder) BinCount(a Array, weights *Array, least ir.Ref) Array {
	Require(a.Rank() == 1 && a.DType.IsInteger() && a.DType != dtype.Uint64)
	a = r.Computed(a)
	// As an unsigned number, a negative one is too large.
	largest := r.Bitcast(r.Item(r.Reduce(ops.Maximum, r.As(a, dtype.Uint64), 1, false)).Re, ir.I64)
	n, terms := least, r.Number(r.Int(1), dtype.Int64)
	if !r.Holds(r.Below(largest, least)) {
		Require(r.Holds(r.Below(largest, r.Int(MaxSize))))
		n = r.Op(ir.Add, largest, r.Int(1))
	}
	if weights != nil {
		Require(r.SameShape(weights.Shape, a.Shape) && weights.DType.Kind() != dtype.KindComplex)
		terms = r.As(*weights, dtype.Float64)
	}
	sums := r.Full([]ir.Ref{n}, nil, terms.DType, r.Number(r.Int(0), terms.DType))
	r.Scatter(Selection{Block: sums.Drop(1), Picks: []Pick{{a, n, sums.Strides[0]}}}, terms, resolve(ops.Add, sums.DType, sums.DType))
	return sums
}

// Interpolate returns the values at x of the line through some points.
func (r Recorder) Interpolate(x, xs, ys Array) Array {
	Require(xs.Rank() == 1 && r.SameShape(xs.Shape, ys.Shape) && Promote(x, xs, ys).Kind() != dtype.KindComplex)
	r.bounded(x.Shape, searchCost)
	r.bounded(xs.Shape, searchCost)
	floats := func(a Array) Array { return r.Contiguous(r.As(a, dtype.Float64)) }
	result := r.newBuffer(dtype.Float64, x.Shape, nil, x.Shape)
	r.Library("interp", func(h []*core.Array) {
		line := binning.Polyline{X: core.Elements[float64](h[2]), Y: core.Elements[float64](h[3])}
		line.Left, line.Right = line.Y[0], line.Y[len(line.Y)-1]
		line.Sample(nil, core.Elements[float64](h[0]), h[1])
	}, result, r.Flat(floats(x)), floats(xs), floats(ys))
	return result
}
