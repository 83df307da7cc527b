package arrays

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/fourier"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/jit/ir"
)

const transformCost = 1000

// Fourier returns the discrete Fourier transform along an axis, of a signal that is real if that is set. The signal
// has length n, for which a is cut or padded. With no n it has a's length, or on the way back to real numbers an even one.
func (r Recorder) Fourier(a Array, axis int, n ir.Ref, inverse, real bool) Array {
	reads, writes := dtype.Float64, dtype.Complex128
	single := a.DType == dtype.Float32 || a.DType == dtype.Complex64
	if single && inverse { // package fft says why
		reads, writes = dtype.Float32, dtype.Complex64
	}
	if a.DType.Kind() == dtype.KindComplex {
		Require(!real || inverse)
		reads = writes
	}
	if n == 0 {
		if n = a.Shape[axis]; real && inverse {
			n = r.Op(ir.Sub, r.Op(ir.Add, n, n), r.Int(2))
		}
	}
	Require(r.Holds(r.Op(ir.Lt, r.Int(1), n)))
	r.bounded(with(a.Shape, axis, n), transformCost)
	given, wanted := n, n
	switch half := r.Op(ir.Add, r.Op(ir.Shr, n, r.Int(1)), r.Int(1)); {
	case real && inverse:
		given, writes = half, writes.Real()
	case real:
		wanted = half
	}
	shape := with(a.Shape, axis, wanted)
	result := r.newBuffer(writes, shape, r.Order(a), shape)
	r.Library("fft", transformer(axis, inverse, real), result, r.resized(a, reads, axis, given))
	if single && !inverse {
		return r.As(result, dtype.Complex64)
	}
	return result
}

// resized returns a as dt, cut or padded with zeros to n along an axis.
func (r Recorder) resized(a Array, dt dtype.DType, axis int, n ir.Ref) Array {
	zero, have := r.Int(0), a.Shape[axis]
	switch {
	case r.equal(have, n):
		return r.As(a, dt)
	case r.Holds(r.Op(ir.Lt, n, have)):
		return r.As(r.Slice(a, axis, zero, n), dt)
	}
	padded := r.allocate(dt, with(a.Shape, axis, n), r.Order(a))
	r.put(r.Slice(padded, axis, zero, have), a)
	r.put(r.Slice(padded, axis, have, r.Op(ir.Sub, n, have)), r.Number(zero, dt))
	return padded
}

// transformer returns the routine of one transform in a trace. It holds its plan while the layouts stay.
func transformer(axis int, inverse, real bool) func(h []*core.Array) {
	var plan fourier.Plan
	var planned [2]*core.Array
	isLike := func(a, b *core.Array) bool {
		return a == b || b != nil && core.SameShape(a, b) && slices.Equal(a.Strides(), b.Strides())
	}
	return func(h []*core.Array) {
		dst, src := h[0], h[1]
		if !isLike(dst, planned[0]) || !isLike(src, planned[1]) {
			t := fourier.Transform{N: max(dst.Shape()[axis], src.Shape()[axis]), Scale: 1, Inverse: inverse, Real: real}
			if inverse {
				t.Scale = 1 / float64(t.N)
			}
			plan, planned = t.Plan(nil, dst, src, axis), [2]*core.Array{dst, src}
		}
		plan.Run(nil, dst, src)
	}
}
