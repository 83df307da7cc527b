package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Convolve returns the convolution of two vectors. WithMode chooses the results: "full" (the
// default) wherever they overlap, "same" as many as the longer has, or "valid" where the
// shorter lies within the longer. It fails if either is empty.
func Convolve(x, y any, opts ...Option) *Array {
	c := begin("convolve", opts, "mode")
	a, b := c.signal(c.raised(c.array(x), 1)), c.signal(c.raised(c.array(y), 1))
	if b.Size() > a.Size() {
		a, b = b, a
	}
	return c.correlate(a, Flip(b), "full")
}

// Correlate returns the sums of x[n+k] * conj(y[n]) for each lag k. WithMode is as for
// Convolve, but "valid" by default.
func Correlate(x, y any, opts ...Option) *Array {
	c := begin("correlate", opts, "mode")
	a, b := c.signal(c.array(x)), c.signal(c.array(y))
	if IsComplexObj(b) { // as in NumPy, objects are not conjugated
		b = c.conjugated(b)
	}
	if b.Size() > a.Size() {
		return c.dense(Flip(c.correlate(b, a, "valid")), dtype.DType{})
	}
	return c.correlate(a, b, "valid")
}

func (c *call) signal(a *Array) *Array {
	if a.NDim() != 1 || a.Size() == 0 {
		c.Fail(fault.Shape, "the operands must be vectors that are not empty, but one has shape %s", layout.Format(a.shape()))
	}
	return a
}

// correlate slides weights along the longer a, as the mode keyword says.
func (c *call) correlate(a, weights *Array, mode string) *Array {
	if number, ok := c.Any("mode").(int); ok {
		if number < 0 || number > 2 {
			c.Fail(fault.Value, "an integer mode must be 0, 1 or 2")
		}
		c.Set("mode", []string{"valid", "same", "full"}[number])
	} else if c.IsNone("mode") {
		c.Fail(fault.Type, "the mode must not be None")
	} else if !c.Has("mode") {
		c.Set("mode", mode)
	}
	first, n := 0, a.Size()-weights.Size()+1
	switch c.Choice("mode", "valid", "same", "full") {
	case "same":
		first, n = -(weights.Size() / 2), a.Size()
	case "full":
		first, n = 1-weights.Size(), a.Size()+weights.Size()-1
	}
	dt := c.checkNumeric(c.resultType(a, weights))
	a, weights = c.operandOf(a, dt), c.operandOf(weights, dt)
	if dt.Kind() != dtype.KindComplex {
		return c.operandOf(c.slide(a, weights, first, n), dt)
	}
	result := c.alloc(dt, n)
	re, im := c.dense(a.Real(), dt.Real()), c.dense(a.Imag(), dt.Real())
	c.assign(result.Real(), c.apply(ops.Subtract, c.slide(re, weights.Real(), first, n).Lazy(), c.slide(im, weights.Imag(), first, n)))
	c.assign(result.Imag(), c.apply(ops.Add, c.slide(re, weights.Imag(), first, n).Lazy(), c.slide(im, weights.Real(), first, n)))
	return result
}

// slide returns n sums of real products, with the weights' start at a[first] for the first.
func (c *call) slide(a, weights *Array, first, n int) *Array {
	switch dt := a.DType(); {
	case dt == dtype.Object:
		sums := c.zeros(dt, n)
		for i := range n {
			lo, hi := max(first+i, 0), min(first+i+weights.Size(), a.Size())
			c.assign(sums.sliced(0, i, 1, 1), Dot(a.sliced(0, lo, hi-lo, 1), weights.sliced(0, lo-first-i, hi-lo, 1), c.pass()...))
		}
		return sums
	case dt == dtype.Float64:
		return slideIn[float64](c, a, weights, first, n, dt)
	case dt.IsInexact():
		return slideIn[float32](c, a, weights, first, n, dtype.Float32)
	case dt == dtype.Uint64:
		return slideIn[uint64](c, a, weights, first, n, dt)
	}
	return slideIn[uint64](c, a, weights, first, n, dtype.Int64)
}

func slideIn[T float32 | float64 | uint64](c *call, a, weights *Array, first, n int, dt dtype.DType) *Array {
	const fewResults = 1024
	a, weights = c.dense(a, dt), c.dense(weights, dt)
	result, taps := c.alloc(dt, n), weights.Size()
	y, x, w := core.Elements[T](result.core()), core.Elements[T](a.core()), core.Elements[T](weights.core())
	if taps > gemm.FewWeights || n < fewResults {
		gemm.Correlate(c.Env, y, x, w, first)
		return result
	}
	// One kernel gives the same bits for the inner sums.
	sum, inner := c.scalar(0, dt), a.Size()-taps+1
	for k := range taps {
		sum = c.apply(ops.Add, sum, c.apply(ops.Multiply, a.sliced(0, k, inner, 1).Lazy(), weights.sliced(0, k, 1, 1)))
	}
	c.assign(result.sliced(0, -first, inner, 1), sum)
	gemm.Correlate(c.Env, y[:-first], x, w, first)
	gemm.Correlate(c.Env, y[inner-first:], x, w, inner)
	return result
}
