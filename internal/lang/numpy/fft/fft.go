// Package fft binds numpy.fft.
package fft

import (
	"github.com/numjit/numjit/fft"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// Define adds the bindings.
func Define() {
	const (
		one  = "(a, n=None, axis=-1, norm=None, out=None)"
		two  = "(a, s=None, axes=(-2, -1), norm=None, out=None)"
		many = "(a, s=None, axes=None, norm=None, out=None)"
	)
	bind.Functions(bind.Module("numpy.fft"), func() []bind.Row {
		return []bind.Row{
			{"fft" + one, fft.FFT},
			{"ifft" + one, fft.IFFT},
			{"rfft" + one, fft.RFFT},
			{"irfft" + one, fft.IRFFT},
			{"hfft" + one, fft.HFFT},
			{"ihfft" + one, fft.IHFFT},
			{"fft2" + two, fft.FFT2},
			{"ifft2" + two, fft.IFFT2},
			{"rfft2" + two, fft.RFFT2},
			{"irfft2" + two, fft.IRFFT2},
			{"fftn" + many, fft.FFTN},
			{"ifftn" + many, fft.IFFTN},
			{"rfftn" + many, fft.RFFTN},
			{"irfftn" + many, fft.IRFFTN},
			{"fftfreq(n, d=1.0)", frequencies(fft.FFTFreq)},
			{"rfftfreq(n, d=1.0)", frequencies(fft.RFFTFreq)},
			{"fftshift(x, axes=None)", fft.FFTShift},
			{"ifftshift(x, axes=None)", fft.IFFTShift},
		}
	})
}

// frequencies refuses a float for n with NumPy's ValueError.
func frequencies(f func(int, ...np.Option) *np.Array) func(any, ...np.Option) *np.Array {
	return func(n any, opts ...np.Option) *np.Array {
		count, ok := core.AsInt(n)
		if !ok {
			value.Raise(value.ValueError, "n should be an integer")
		}
		return f(count, opts...)
	}
}
