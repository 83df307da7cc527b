package np_test

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

var (
	mean = np.FromSlice([]float32{.485, .456, .406})
	std  = np.FromSlice([]float32{.229, .224, .225})
)

// Preprocess writes a BGR frame into a model's input buffer, in one pass with no temporaries.
func Preprocess(dst []float32, bgr []uint8, h, w int) (err error) {
	defer np.Catch(&err)
	rgb := np.Wrap(bgr, h, w, 3).Index(np.Ellipsis, np.Whole.Step(-1)) // img[..., ::-1]
	x := rgb.Lazy().AsType(dtype.Float32).Div(255).Sub(mean).Div(std)
	x.Transpose(2, 0, 1).Eval(np.Out(np.Wrap(dst, 3, h, w)))
	return nil
}

// preprocessByHand is the plain Go loop that does the same.
func preprocessByHand(dst []float32, bgr []uint8, h, w int) {
	means, stds := np.Values[float32](mean), np.Values[float32](std)
	for pixel := range h * w {
		for channel := range 3 {
			dst[channel*h*w+pixel] = (float32(bgr[3*pixel+2-channel])/255 - means[channel]) / stds[channel]
		}
	}
}

func frame(h, w int) []uint8 {
	bgr := make([]uint8, h*w*3)
	for i := range bgr {
		bgr[i] = uint8(i * i >> 3)
	}
	return bgr
}

// allocated returns the bytes that f allocates once its kernels are compiled.
func allocated(f func()) int {
	f()
	least := math.MaxInt
	for range 3 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		f()
		runtime.ReadMemStats(&after)
		least = min(least, int(after.TotalAlloc-before.TotalAlloc))
	}
	return least
}

func kernels(a *np.Array) int { return strings.Count("\n"+a.Explain(), "\nkernel on ") }

func TestPreprocessIsOneKernelWithoutTemporaries(t *testing.T) {
	const h, w = 301, 203
	bgr, got, want := frame(h, w), make([]float32, 3*h*w), make([]float32, 3*h*w)
	bytes := allocated(func() {
		if err := Preprocess(got, bgr, h, w); err != nil {
			t.Fatal(err)
		}
	})
	preprocessByHand(want, bgr, h, w)
	if !slices.Equal(got, want) {
		t.Error("the result differs from the plain loop's")
	}
	if bytes >= h*w {
		t.Errorf("allocated %d bytes, enough for a channel", bytes)
	}
	x := np.Wrap(bgr, h, w, 3).Lazy().AsType(dtype.Float32).Div(255).Sub(mean).Div(std)
	if n := kernels(x.Transpose(2, 0, 1).AsType(dtype.Float32)); n != 1 {
		t.Errorf("ran %d kernels", n)
	}
	if err := Preprocess(got[1:], bgr, h, w); err == nil {
		t.Error("a short buffer was accepted")
	}
}

func TestFusedExpressionAllocatesOnlyItsResult(t *testing.T) {
	const n = 1_000_000
	a, b := np.Ones(dtype.Float64, n), np.Ones(dtype.Float64, n)
	if bytes := allocated(func() { a.Lazy().Mul(2).Add(b.Lazy().Mul(3)).Eval() }); bytes > 8*n+n/4 {
		t.Errorf("2*a + 3*b allocated %d bytes for a result of %d", bytes, 8*n)
	}
	row := np.Ones(dtype.Float64, 1000)
	if bytes := allocated(func() { a.Reshape(-1, 1000).Lazy().Sub(row).Pow(2).Sum().Eval() }); bytes > n/2 {
		t.Errorf("a fused sum allocated %d bytes", bytes)
	}
}

func TestSmallCallsAllocateLittle(t *testing.T) {
	a, b, out := np.Ones(dtype.Float64, 8), np.Ones(dtype.Float64, 8), np.Zeros(dtype.Float64, 8)
	if n := testing.AllocsPerRun(100, func() { np.Add(a, b, np.Out(out)) }); n > 0 {
		t.Errorf("an add into Out allocates %v times", n)
	}
	if n := testing.AllocsPerRun(100, func() { a.Add(b) }); n > 2 {
		t.Errorf("an add with a fresh result allocates %v times", n)
	}
	if n := testing.AllocsPerRun(100, func() { a.Index(np.Ellipsis) }); n > 1 {
		t.Errorf("a view allocates %v times", n)
	}
}
