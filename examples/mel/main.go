// Mel computes the log-mel spectrogram and the cepstral coefficients of a noisy rising tone.
// It is a port of mel.py, and prints the same.
//
//	go run ./examples/mel
package main

import (
	"fmt"
	"io"
	"math"
	"os"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/fft"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

const rate, nFFT, hop, nMels = 16000, 400, 160, 40

func chirp(seconds int) *np.Array {
	t := np.Arange(seconds * rate).Div(rate)
	noise := random.DefaultRNG(0).Normal(0, 0.01, random.WithSize(t.Len()))
	return np.Sin(t.Mul(1500).Add(200).Mul(2 * math.Pi).Mul(t)).Add(noise).AsType(dtype.Float32)
}

func filterbank() *np.Array {
	top := 2595 * math.Log10(1+rate/2/700.0)
	edges := np.Power(10, np.Linspace(0, top, nMels+2).Div(2595)).Sub(1).Mul(700)
	ramps := np.OpSubtract.Outer(edges, fft.RFFTFreq(nFFT, fft.WithD(1.0/rate)))
	widths := np.Diff(edges).Index(np.Whole, np.NewAxis)
	rising := ramps.Index(np.To(-2)).Neg().Div(widths.Index(np.To(-1)))
	falling := ramps.Index(np.From(2)).Div(widths.Index(np.From(1)))
	weights := np.Maximum(0, np.Minimum(rising, falling))
	spans := edges.Index(np.From(2)).Sub(edges.Index(np.To(-2)))
	weights.Mul(np.Divide(2, spans.Index(np.Whole, np.NewAxis)), np.Out(weights))
	return weights.AsType(dtype.Float32)
}

func logMel(signal *np.Array) *np.Array {
	padded := np.Pad(signal, nFFT/2, np.WithMode("reflect"))
	frames := np.SlidingWindowView(padded, []int{nFFT}).Index(np.Whole.Step(hop))
	window := np.Hanning(nFFT + 1).Index(np.To(-1)).AsType(dtype.Float32)
	power := fft.RFFT(frames.Mul(window)).Lazy().Abs().Pow(2)
	decibels := np.Log10(power.MatMul(filterbank().T()).Clip(1e-10, nil)).Mul(10)
	return np.Maximum(decibels, decibels.Max().Sub(80))
}

func cepstrum(mel *np.Array, n int) *np.Array {
	angles := np.Outer(np.Arange(nMels).Add(0.5), np.Arange(n)).Mul(math.Pi / nMels)
	basis := np.Cos(angles).Mul(math.Sqrt(2.0 / nMels))
	first := basis.Index(np.Whole, 0)
	first.Div(math.Sqrt2, np.Out(first))
	return mel.MatMul(basis)
}

func run(out io.Writer) {
	mel := logMel(chirp(2))
	some := mel.Index(np.Whole.Step(20))
	fmt.Fprintln(out, mel.DType(), mel.Shape()[0], mel.Shape()[1])
	fmt.Fprintln(out, "loudest band:", some.ArgMax(np.Axis(1)))
	fmt.Fprintln(out, "its level:", np.ArrayStr(some.Max(np.Axis(1)), np.WithPrecision(1)))
	fmt.Fprintln(out, "mean cepstrum:", np.ArrayStr(cepstrum(mel, 6).Mean(np.Axis(0)), np.WithPrecision(2), np.WithSuppressSmall()))
}

func main() { run(os.Stdout) }
