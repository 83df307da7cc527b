package np

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Hanning returns the Hann window of n points, a raised cosine.
func Hanning(n int, opts ...Option) *Array { return cosineWindow("hanning", n, opts, 0.5, 0.5) }

// Hamming returns the Hamming window of n points.
func Hamming(n int, opts ...Option) *Array { return cosineWindow("hamming", n, opts, 0.54, 0.46) }

// Blackman returns the Blackman window of n points.
func Blackman(n int, opts ...Option) *Array {
	return cosineWindow("blackman", n, opts, 0.42, 0.5, 0.08)
}

// Bartlett returns the triangular window of n points.
func Bartlett(n int, opts ...Option) *Array {
	c := begin("bartlett", opts, "fraction")
	return c.window(n, func(offsets *Array, span float64) *Array { return c.apply(ops.Subtract, 1, offsets.Abs().Div(span)) })
}

// Kaiser returns the Kaiser window of n points, which is narrower for a larger beta.
func Kaiser(n int, beta float64, opts ...Option) *Array {
	c := begin("kaiser", opts, "fraction")
	return c.window(n, func(offsets *Array, span float64) *Array {
		heights := c.apply(ops.Sqrt, c.apply(ops.Subtract, 1, c.apply(ops.Square, offsets.Div(span))))
		return I0(heights.Mul(beta)).Div(I0(beta))
	})
}

func cosineWindow(name string, n int, opts []Option, weights ...float64) *Array {
	c := begin(name, opts, "fraction")
	return c.window(n, func(offsets *Array, span float64) *Array {
		sum := c.operand(weights[0])
		for k := 1; k < len(weights); k++ {
			sum = sum.Add(c.apply(ops.Cos, offsets.Mul(float64(k)*math.Pi).Div(span)).Mul(weights[k]))
		}
		return sum
	})
}

// window evaluates an even shape at the n lazy offsets 1-n, 3-n, … n-1, which end at ±span. In a script n may
// have a fraction, as a rate times a duration does, and then the last offset falls elsewhere.
func (c *call) window(n int, shape func(offsets *Array, span float64) *Array) *Array {
	span := float64(n) + c.Float("fraction", 0) - 1
	fractional, roundsUp := span != float64(n-1), c.Name == "kaiser" // NumPy counts the points of the others in half steps
	switch {
	case span <= -1 || span == 0 || span < 0 && !roundsUp:
		return c.create(dtype.Float64, []int{min(max(n, 0), 1)}, nil, 1)
	case fractional:
		if roundsUp || span > float64(n)-0.5 {
			n++
		}
		return c.eval(shape(c.counting(n).Lazy().Mul(2.0).Sub(span), span))
	}
	result, half := c.alloc(dtype.Float64, n), (n+1)/2
	c.assign(result.sliced(0, 0, half, 1), shape(c.counting(half).Lazy().Mul(2.0).Sub(span), span))
	c.assign(result.sliced(0, half, n-half, 1), result.sliced(0, n-half-1, n-half, -1))
	return result
}

// I0 returns the modified Bessel function of the first kind and order zero. It fails for complex x.
// The result is lazy if x is.
func I0(x any, opts ...Option) *Array {
	c := begin("i0", opts)
	a := c.operand(x)
	if IsComplexObj(a) {
		c.Fail(fault.Type, "not supported for complex values")
	}
	if !a.DType().IsInexact() || minifloat.IsExtension(a.DType()) {
		a = c.operandOf(a, dtype.Float64)
	}
	return c.apply(ops.I0, a)
}
