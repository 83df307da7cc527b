package arrays

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Correlate slides a vector of weights along one that is no shorter, in a mode of NumPy's. Their common dtype must be a float.
func (r Recorder) Correlate(a, weights Array, mode string) Array {
	dt, zero, one := Promote(a, weights), r.Int(0), r.Int(1)
	size, taps := r.bounded(a.Shape, 0), weights.Shape[0]
	Require(dt.Kind() == dtype.KindFloat && r.Holds(r.Below(r.Op(ir.Sub, taps, one), size)) && r.Holds(r.Op(ir.Le, r.mul(size, taps), r.Int(maxTerms))))
	inner := r.add(r.Op(ir.Sub, size, taps), one)
	before, n := zero, inner
	switch mode {
	case "same":
		before, n = r.Op(ir.Shr, taps, one), size
	case "full":
		before = r.Op(ir.Sub, taps, one)
		n = r.add(size, before)
	default:
		Require(mode == "valid")
	}
	a, weights = r.Contiguous(r.As(a, dt)), r.Contiguous(r.As(weights, dt))
	result := r.newBuffer(dt, []ir.Ref{n}, nil, []ir.Ref{n})
	run := correlate[float64]
	if dt == dtype.Float32 {
		run = correlate[float32]
	}
	x, _ := r.Span(a)
	w, _ := r.Span(weights)
	slide := func(at, count ir.Ref) {
		if !r.isAlways(count, 0) {
			r.Call("correlate", ir.I64, run, r.address(r.Slice(result, 0, at, count)), count, x, size, w, taps, r.Op(ir.Sub, at, before))
		}
	}
	if !r.IsConst(taps) || r.now(taps) > gemm.FewWeights {
		slide(zero, n)
		return result
	}
	sum := r.Number(zero, dt)
	for k := range r.now(taps) {
		weight := Scalar(r.Item(r.Slice(weights, 0, r.Int(k), one)))
		sum = r.Ufunc(ops.Add, sum, r.Ufunc(ops.Multiply, r.Slice(a, 0, r.Int(k), inner), weight))
	}
	r.put(r.Slice(result, 0, before, inner), sum)
	if mode != "valid" {
		after := r.add(before, inner)
		slide(zero, before)
		slide(after, r.Op(ir.Sub, n, after))
	}
	return result
}

func correlate[T float32 | float64](w []uint64) uint64 {
	gemm.Correlate(nil, SliceAt[T](w[0], w[1]), SliceAt[T](w[2], w[3]), SliceAt[T](w[4], w[5]), int(w[6]))
	return 0
}
