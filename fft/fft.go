// Package fft is NumPy's np.fft: discrete Fourier transforms of any length, in O(n log n) time.
//
// An operand is anything that package np takes. Transforms of float32 and complex64 give
// single precision, and those of integers double. Results are new arrays, unless
// np.Out gives one, which may overlap the operand. A line of an array gives the same bits
// as that line alone, on every machine.
//
// The transforms along one axis take np.WithN, to cut the signal or pad it with zeros,
// np.Axis (by default the last), WithNorm and np.Out. Those along several take WithS,
// np.WithAxes, WithNorm and np.Out. All take np.WithContext.
//
// Like those of package np, the functions panic with an *np.Error, which np.Catch turns
// into an error: for a length below 1, an axis out of range, an operand that is not
// numeric, or a complex one where a real signal is needed.
package fft

import (
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithNorm sets which direction is divided by the length: "backward" (the default, which
// scales the inverse transforms), "forward", or "ortho" for both by its square root.
func WithNorm(norm string) np.Option { return npcall.Keyword("norm", norm) }

// WithS sets the length of the signal along each transformed axis, which is cut or padded
// with zeros. -1 keeps the operand's length.
func WithS(lengths ...int) np.Option { return npcall.Keyword("s", append([]int{}, lengths...)) }

// FFT returns the discrete Fourier transform along one axis.
func FFT(a any, opts ...np.Option) *np.Array { return alongOne("fft", forward, a, opts) }

// IFFT returns the inverse of FFT.
func IFFT(a any, opts ...np.Option) *np.Array { return alongOne("ifft", inverse, a, opts) }

// RFFT returns the first n/2+1 terms of the FFT of a real signal; the others are their conjugates.
func RFFT(a any, opts ...np.Option) *np.Array { return alongOne("rfft", realForward, a, opts) }

// IRFFT returns the real signal whose RFFT is a. Its length is even unless np.WithN says otherwise.
func IRFFT(a any, opts ...np.Option) *np.Array { return alongOne("irfft", realInverse, a, opts) }

// HFFT returns the real spectrum of a signal with Hermitian symmetry, of which a is the
// first half. Its length is even unless np.WithN says otherwise.
func HFFT(a any, opts ...np.Option) *np.Array { return alongOne("hfft", hermitianForward, a, opts) }

// IHFFT returns the inverse of HFFT: the first n/2+1 points of the signal whose real spectrum is a.
func IHFFT(a any, opts ...np.Option) *np.Array { return alongOne("ihfft", hermitianInverse, a, opts) }

// FFT2 is FFTN, by default along the last two axes.
func FFT2(a any, opts ...np.Option) *np.Array { return alongMany("fft2", forward, lastTwo, a, opts) }

// IFFT2 returns the inverse of FFT2.
func IFFT2(a any, opts ...np.Option) *np.Array { return alongMany("ifft2", inverse, lastTwo, a, opts) }

// RFFT2 is RFFTN, by default along the last two axes.
func RFFT2(a any, opts ...np.Option) *np.Array {
	return alongMany("rfft2", realForward, lastTwo, a, opts)
}

// IRFFT2 returns the inverse of RFFT2.
func IRFFT2(a any, opts ...np.Option) *np.Array {
	return alongMany("irfft2", realInverse, lastTwo, a, opts)
}

// FFTN returns the transform along several axes: by default all, or as many of the last as WithS has lengths.
func FFTN(a any, opts ...np.Option) *np.Array { return alongMany("fftn", forward, nil, a, opts) }

// IFFTN returns the inverse of FFTN.
func IFFTN(a any, opts ...np.Option) *np.Array { return alongMany("ifftn", inverse, nil, a, opts) }

// RFFTN is FFTN of a real signal. Along the last transformed axis it keeps n/2+1 terms.
func RFFTN(a any, opts ...np.Option) *np.Array { return alongMany("rfftn", realForward, nil, a, opts) }

// IRFFTN returns the inverse of RFFTN. The last transformed axis has an even length unless WithS says otherwise.
func IRFFTN(a any, opts ...np.Option) *np.Array {
	return alongMany("irfftn", realInverse, nil, a, opts)
}
