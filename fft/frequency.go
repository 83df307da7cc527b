package fft

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithD sets the spacing of the samples, whose inverse is the sample rate. The default is 1.
func WithD(spacing any) np.Option { return npcall.Keyword("d", spacing) }

// FFTFreq returns the frequency of each term of an FFT of n points, in cycles for each
// unit of WithD: zero, the positive ones, then the negative ones. It fails if n < 1.
func FFTFreq(n int, opts ...np.Option) *np.Array {
	c := call{npcall.Begin("fftfreq", opts, "d")}
	return c.frequencies(n, n, (n+1)/2)
}

// RFFTFreq is FFTFreq for the n/2+1 terms of RFFT, of which none is negative.
func RFFTFreq(n int, opts ...np.Option) *np.Array {
	c := call{npcall.Begin("rfftfreq", opts, "d")}
	return c.frequencies(n, n/2+1, n)
}

// frequencies returns those of count terms, which are negative from the term wrap on.
func (c *call) frequencies(n, count, wrap int) *np.Array {
	d := c.Any("d")
	if d == nil {
		d = 1.0
	}
	switch {
	case n == 0 || d == any(0.0) || d == any(0):
		c.Fail(fault.ZeroDivision, "the number of points and their spacing must not be zero")
	case n < 0:
		c.Fail(fault.Value, "the number of points must not be negative (got %d)", n)
	}
	terms := core.Uninitialised(c.Env, dtype.Int64, []int{count}, nil)
	cycles := core.Elements[int](terms)
	for i := range cycles {
		cycles[i] = i
		if i >= wrap && n > 1 {
			cycles[i] = i - n
		}
	}
	return np.Multiply((*np.Array)(terms), np.Divide(1.0, np.Multiply(n, d, c.Pass()...), c.Pass()...), c.Pass()...)
}

// FFTShift returns a copy of x rolled so that the term of frequency zero is in the
// middle, along the axes of np.WithAxes or else all.
func FFTShift(x any, opts ...np.Option) *np.Array { return shift("fftshift", 1, x, opts) }

// IFFTShift undoes FFTShift. They differ for odd lengths.
func IFFTShift(x any, opts ...np.Option) *np.Array { return shift("ifftshift", -1, x, opts) }

func shift(name string, direction int, x any, opts []np.Option) *np.Array {
	c := call{npcall.Begin(name, opts, "axes")}
	a, axes := c.Array(x), c.Ints("axes")
	if axes == nil {
		for axis := range a.NDim() {
			axes = append(axes, axis)
		}
	}
	shifts := make([]int, len(axes))
	for i, axis := range axes {
		shifts[i] = direction * (c.length(a, axis) / 2)
	}
	return np.Roll(a, shifts, c.With(np.Axis(axes...))...)
}
