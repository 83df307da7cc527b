package fft_test

import (
	"fmt"
	"math"

	"github.com/numjit/numjit/fft"
	"github.com/numjit/numjit/np"
)

// Find the pitch of a tone from half a second of samples.
func Example() {
	const rate = 8000
	tone := np.Sin(np.Linspace(0, 0.5, rate/2, np.WithEndpoint(false)).Mul(2 * math.Pi * 440))
	loudest := np.Abs(fft.RFFT(tone)).ArgMax()
	fmt.Println(fft.RFFTFreq(tone.Size(), fft.WithD(1.0/rate)).Index(loudest))
	// Output: 440.0
}

// Convolve two signals by multiplying their spectra, padded so that nothing wraps round.
func ExampleIRFFT() {
	n := np.WithN(4)
	fmt.Println(fft.IRFFT(fft.RFFT([]float64{1, 2, 3}, n).Mul(fft.RFFT([]float64{1, 1}, n)), n))
	// Output: [1. 3. 5. 3.]
}

func ExampleFFTShift() {
	fmt.Println(fft.FFTShift(fft.FFTFreq(5, fft.WithD(0.1))))
	// Output: [-4. -2.  0.  2.  4.]
}
