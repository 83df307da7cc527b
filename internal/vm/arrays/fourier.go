package arrays

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/fourier"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/jit/ir"
)

const transformCost = 1000

// Fourier returns the discrete Fourier transform along an axis. If real is set, the signal is real and has an even length on the way back.
func (r Recorder) Fourier(a Array, axis int, inverse, real bool) Array {
	r.bounded(a.Shape, transformCost)
	reads, writes := dtype.Float64, dtype.Complex128
	single := a.DType == dtype.Float32 || a.DType == dtype.Complex64
	if single && inverse { // package fft says why
		reads, writes = dtype.Float32, dtype.Complex64
	}
	if a.DType.Kind() == dtype.KindComplex {
		Require(!real || inverse)
		reads = writes
	}
	n := a.Shape[axis]
	Require(r.Holds(r.Op(ir.Lt, r.Int(1), n)))
	switch {
	case real && inverse:
		n, writes = r.Op(ir.Sub, r.Op(ir.Add, n, n), r.Int(2)), writes.Real()
	case real:
		n = r.Op(ir.Add, r.Op(ir.Shr, n, r.Int(1)), r.Int(1))
	}
	shape := with(a.Shape, axis, n)
	result := r.newBuffer(writes, shape, r.Order(a), shape)
	r.Library("fft", func(h []*core.Array) {
		t := fourier.Transform{N: max(h[0].Shape()[axis], h[1].Shape()[axis]), Scale: 1, Inverse: inverse, Real: real}
		if inverse {
			t.Scale = 1 / float64(t.N)
		}
		t.Run(nil, h[0], h[1], axis)
	}, result, r.As(a, reads))
	if single && !inverse {
		return r.As(result, dtype.Complex64)
	}
	return result
}
