package arrays

import (
	"math/bits"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/np"
)

// Counting returns 0, 1, …, n-1, to be read only.
func (r Recorder) Counting(n ir.Ref) Array {
	shape := []ir.Ref{n}
	if r.fitsRegisters(dtype.Int64, shape) {
		a := r.allocate(dtype.Int64, shape, nil)
		for i := range r.now(n) {
			r.Store(a, r.Int(8*i), ops.Val{DType: dtype.Int64, Re: r.Int(i)})
		}
		return a
	}
	const least = 1024
	if wanted := r.now(r.bounded(shape, 0)); r.rt.counts == nil || r.rt.counts.Size() < wanted {
		r.rt.counts = core.Uninitialised(nil, dtype.Int64, []int{max(least, 1<<bits.Len(uint(wanted)))}, nil)
		for i := range r.rt.counts.Size() {
			core.Elements[int](r.rt.counts)[i] = i
		}
	}
	Require(r.Holds(r.Op(ir.Le, n, r.Int(r.rt.counts.Size()))))
	return Array{DType: dtype.Int64, Shape: shape, Strides: []ir.Ref{r.Int(8)}, Offset: r.Int(0), owner: r.Ref((*np.Array)(r.rt.counts))}
}

// ArgExtreme returns the position along an axis of the first NaN, or else of the first extreme under u.
func (r Recorder) ArgExtreme(u *ops.Ufunc, a Array, axis int) Array {
	Require(a.DType.Kind() != dtype.KindComplex)
	r.compute(a)
	hit := r.Ufunc(ops.Equal, a, r.Reduce(u, a, 1<<axis, a.Rank() > 1))
	if a.DType.IsInexact() {
		hit = r.Ufunc(ops.LogicalOr, hit, r.Ufunc(ops.NotEqual, a, a))
	}
	n := a.Shape[axis]
	numbers := r.Counting(n)
	for range a.Rank() - 1 - axis {
		numbers = r.Expand(numbers, 1)
	}
	// Vectors have a minimum of 32 bits, but not all have one of 64.
	candidates := r.Ufunc(ops.Where, hit, numbers, r.Number(n, dtype.Int64))
	first := r.Reduce(ops.Minimum, r.As(candidates, dtype.Int32), 1<<axis, false)
	return r.Cast(first, dtype.Int64, nil)
}

// Mean returns the average along some axes, in float64 for integers.
func (r Recorder) Mean(a Array, axes layout.AxisSet, keepDims bool) Array {
	return r.average(a, axes, keepDims, 0)
}

// average divides a sum by the number of its terms, less lost.
func (r Recorder) average(a Array, axes layout.AxisSet, keepDims bool, lost int) Array {
	dt := a.DType
	if !dt.IsInexact() {
		dt = dtype.Float64
	}
	count := r.Size(pick(a.Shape, axes.Pick(nil, layout.Identity(a.Rank()))))
	Require(r.Holds(r.Op(ir.Lt, r.Int(lost), count)))
	total := r.reduce(foldingLoop(ops.Add, dt), a, axes, keepDims)
	return r.As(r.Ufunc(ops.Divide, total, r.Number(r.Op(ir.Sub, count, r.Int(lost)), dtype.Int64)), dt)
}

// Variance returns the mean squared deviation along some axes, with ddof degrees of freedom lost.
func (r Recorder) Variance(a Array, axes layout.AxisSet, keepDims bool, ddof int) Array {
	r.compute(a)
	mean := r.Mean(a, axes, axes.Len() < a.Rank())
	return r.average(r.SquaredSize(r.Ufunc(ops.Subtract, a, mean)), axes, keepDims, ddof)
}

// SquaredSize returns the squared magnitudes of a's elements.
func (r Recorder) SquaredSize(a Array) Array {
	if a.DType.Kind() != dtype.KindComplex {
		return r.Ufunc(ops.Square, a)
	}
	return r.Ufunc(ops.Add, r.Ufunc(ops.Square, r.Part(a, 0)), r.Ufunc(ops.Square, r.Part(a, 1)))
}

// Neighbours returns the views of a that lack its first entry along an axis, and its last.
func (r Recorder) Neighbours(a Array, axis int) (later, earlier Array) {
	Require(!r.is(a.Shape[axis], 0))
	n := r.Op(ir.Sub, a.Shape[axis], r.Int(1))
	return r.Slice(a, axis, r.Int(1), n), r.Slice(a, axis, r.Int(0), n)
}

// Diff returns the differences of neighbours along an axis.
func (r Recorder) Diff(a Array, axis int) Array {
	u := ops.Subtract
	if a.DType == dtype.Bool {
		u = ops.NotEqual
	}
	later, earlier := r.Neighbours(a, axis)
	return r.Ufunc(u, later, earlier)
}

// Gradient returns the slopes along an axis of inexact numbers whose samples lie a float64 apart.
func (r Recorder) Gradient(a Array, axis int, spacing ir.Ref) Array {
	n, one := a.Shape[axis], r.Int(1)
	Require(r.Holds(r.Op(ir.Lt, one, n)))
	result := r.allocate(a.DType, a.Shape, r.Order(a))
	slope := func(at, from, count ir.Ref, gap int) {
		rise := r.Ufunc(ops.Subtract, r.Slice(a, axis, r.add(from, r.Int(gap)), count), r.Slice(a, axis, from, count))
		run := Scalar(ops.Val{DType: dtype.Float64, Re: r.Op(ir.Mul, spacing, r.Float(float64(gap)))})
		r.put(r.Slice(result, axis, at, count), r.Ufunc(ops.Divide, rise, r.As(run, a.DType)))
	}
	inner := r.Op(ir.Sub, n, r.Int(2))
	slope(one, r.Int(0), inner, 2)
	slope(r.Int(0), r.Int(0), one, 1)
	slope(r.Op(ir.Sub, n, one), inner, one, 1)
	return result
}
