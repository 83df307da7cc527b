package fft_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/fft"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// lengths has each radix, and each way to combine passes, splits and convolutions.
var lengths = []int{1, 2, 3, 4, 6, 7, 9, 16, 22, 47, 53, 106, 128, 400, 441, 1024, 8209, 2 * 8209, 53 * 320, 19683, 1 << 16}

func noise(dt dtype.DType, shape ...int) *np.Array {
	a, source := np.Zeros(dtype.Complex128, shape...), rand.New(rand.NewPCG(1, 2))
	values, _ := np.Data[complex128](a)
	for i := range values {
		values[i] = complex(source.NormFloat64(), source.NormFloat64())
	}
	if dt.Kind() != dtype.KindComplex {
		a = np.Real(a)
	}
	return a.AsType(dt)
}

// term computes term k of the transform from its definition.
func term(x []complex128, k int) (sum complex128) {
	for j, v := range x {
		sum += v * cmplx.Rect(1, -2*math.Pi*float64(j*k%len(x))/float64(len(x)))
	}
	return sum
}

func distance(a, b *np.Array) float64 { return np.Item[float64](np.Abs(a.Sub(b)).Max()) }

func TestAgainstDefinition(t *testing.T) {
	for dt, tolerance := range map[dtype.DType]float64{dtype.Complex128: 1e-13, dtype.Float64: 1e-13, dtype.Complex64: 3e-6, dtype.Float32: 3e-6} {
		forward, inverse := fft.RFFT, fft.IRFFT
		if dt.Kind() == dtype.KindComplex {
			forward, inverse = fft.FFT, fft.IFFT
		}
		for _, n := range lengths {
			x := noise(dt, n)
			spectrum := forward(x)
			signal, got := np.Values[complex128](x), np.Values[complex128](spectrum)
			for _, k := range []int{0, 1 % len(got), len(got) / 3, len(got) - 1} {
				if want := term(signal, k); !(cmplx.Abs(got[k]-want) <= tolerance*math.Sqrt(float64(n))) {
					t.Errorf("%s, n = %d: term %d is %v, want %v", dt, n, k, got[k], want)
				}
			}
			if back := inverse(spectrum, np.WithN(n)); back.DType() != dt || !(distance(back, x) <= tolerance) {
				t.Errorf("%s, n = %d: the inverse is a %s, off by %g", dt, n, back.DType(), distance(back, x))
			}
		}
	}
}

func TestSameBitsInEveryLayout(t *testing.T) {
	for _, n := range lengths {
		lines := max(2, min(19, 50000/n))
		for name, f := range map[string]func(any, ...np.Option) *np.Array{"fft": fft.FFT, "rfft": fft.RFFT, "irfft": fft.IRFFT} {
			x := noise(dtype.Complex128, n, lines)
			if name == "rfft" {
				x = np.Real(x)
			}
			x = x.Index(np.Whole.Step(-1))
			columns, rows := f(x, np.Axis(0), np.WithN(n)), f(np.AsContiguousArray(x.T()), np.WithN(n))
			alone := f(x.Index(np.Whole, lines-1), np.WithN(n))
			if !np.ArrayEqual(columns.T(), rows) || !np.ArrayEqual(rows.Index(-1), alone) {
				t.Errorf("%s, n = %d: columns, rows and a line alone differ", name, n)
			}
		}
	}
}

func TestSameBitsOnEveryBackEnd(t *testing.T) {
	defer func(level cpu.Level, threads int) { cpu.Active = level; np.SetThreads(threads) }(cpu.Active, np.SetThreads(1))
	for _, n := range lengths {
		for _, x := range []*np.Array{noise(dtype.Float64, n), noise(dtype.Float32, n, max(2, min(19, 50000/n)))} {
			var want *np.Array
			for level := range cpu.Supported + 1 {
				cpu.Active = level
				np.SetThreads(1 + int(level))
				got := fft.IRFFT(fft.RFFT(x, np.Axis(0)), np.Axis(0), np.WithN(n))
				if want == nil {
					want = got
				} else if !np.ArrayEqual(got, want) {
					t.Errorf("%s of shape %v: %s differs from portable code", x.DType(), x.Shape(), level)
				}
			}
		}
	}
}

func TestOutMayOverlap(t *testing.T) {
	for _, n := range lengths {
		x := noise(dtype.Complex128, n)
		want := fft.FFT(x)
		if y := x.Copy(); fft.FFT(y, np.Out(y)) != y || !np.ArrayEqual(y, want) {
			t.Errorf("n = %d: wrong in place", n)
		}
		if got := fft.FFT(x, np.Out(x.Index(np.Whole.Step(-1)))); !np.ArrayEqual(got, want) {
			t.Errorf("n = %d: wrong into the reversed operand", n)
		}
	}
}

func TestSeveralAxes(t *testing.T) {
	x := noise(dtype.Complex128, 5, 6, 40).Index(np.Whole, np.To(5), np.To(33))
	before := x.Copy()
	want := fft.FFT(fft.FFT(fft.FFT(x), np.Axis(1)), np.Axis(0))
	if !np.ArrayEqual(fft.FFTN(x), want) || !np.ArrayEqual(x, before) {
		t.Error("FFTN is not FFT along each axis, or changed its operand")
	}
	ortho, signal := fft.WithNorm("ortho"), np.Real(x)
	if d := distance(fft.IRFFTN(fft.RFFTN(signal, ortho), ortho, fft.WithS(5, 5, 33)), signal); !(d < 1e-14) {
		t.Errorf("IRFFTN is off by %g", d)
	}
}

func TestFailures(t *testing.T) {
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	x := noise(dtype.Float64, 8)
	limited := np.Option(core.WithEnv(core.StartRun(t.Context(), 4<<20)))
	for name, test := range map[string]struct {
		want error
		call func()
	}{
		"no points":    {fault.Value, func() { fft.FFT(x, np.WithN(0)) }},
		"axis":         {fault.Axis, func() { fft.FFT(x, np.WithN(4), np.Axis(1)) }},
		"norm":         {fault.Value, func() { fft.FFT(x, fft.WithNorm("both")) }},
		"complex":      {fault.Type, func() { fft.RFFT([]complex128{1}) }},
		"text":         {fault.Type, func() { fft.FFT([]string{"1"}) }},
		"shape of out": {fault.Shape, func() { fft.RFFT(x, np.Out(noise(dtype.Complex128, 8))) }},
		"real out":     {fault.Cast, func() { fft.FFT(x, np.Out(x)) }},
		"s and axes":   {fault.Value, func() { fft.FFTN(x, fft.WithS(2, 2), np.WithAxes(0)) }},
		"canceled":     {context.Canceled, func() { fft.FFT(x, np.WithContext(canceled)) }},
		"huge":         {fault.Memory, func() { fft.FFT(x, np.WithN(1<<45)) }},
		"workspace":    {fault.Memory, func() { fft.FFT(x, np.WithN(100003), limited) }},
	} {
		if err := np.Try(test.call); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func BenchmarkTransforms(b *testing.B) {
	for _, test := range []struct {
		name string
		f    func(any, ...np.Option) *np.Array
		x    *np.Array
		axis int
	}{
		{"fft", fft.FFT, noise(dtype.Complex128, 64), 0},
		{"fft", fft.FFT, noise(dtype.Complex128, 1024), 0},
		{"fft", fft.FFT, noise(dtype.Complex64, 1024), 0},
		{"fft", fft.FFT, noise(dtype.Complex128, 100003), 0},
		{"fft", fft.FFT, noise(dtype.Complex128, 1<<20), 0},
		{"fft", fft.FFT, noise(dtype.Complex128, 30000, 16), 1},
		{"fft", fft.FFT, noise(dtype.Complex128, 1000, 500), 0},
		{"rfft", fft.RFFT, noise(dtype.Float64, 1000), 0},
		{"rfft", fft.RFFT, noise(dtype.Float64, 3000, 400), 1},
		{"rfft", fft.RFFT, noise(dtype.Float64, 1000, 441), 1},
		{"rfft", fft.RFFT, noise(dtype.Float32, 2000, 512), 1},
		{"irfft", fft.IRFFT, noise(dtype.Complex128, 3000, 201), 1},
	} {
		b.Run(fmt.Sprint(test.name, "/", test.x.DType(), test.x.Shape()), func(b *testing.B) {
			out := test.f(test.x, np.Axis(test.axis))
			for b.Loop() {
				test.f(test.x, np.Axis(test.axis), np.Out(out))
			}
		})
	}
}
