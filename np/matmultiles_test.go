package np_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// wave returns whole numbers below 100 in size, divided by unit.
func wave(dt dtype.DType, unit float64, shape ...int) *np.Array {
	n := 1
	for _, d := range shape {
		n *= d
	}
	return np.Rint(np.Sin(np.Arange(0, n, 1)).Mul(99)).Div(unit).AsType(dt).Reshape(shape...)
}

// forms returns a matrix of the given shape in the ways that a product reads in place.
func forms(rows, cols int) map[string]*np.Array {
	bytes := wave(dtype.Int8, 1, rows, cols)
	scaled := bytes.Lazy().AsType(dtype.Float32).Mul(wave(dtype.Float16, 7, rows, 1).Lazy().AsType(dtype.Float32))
	return map[string]*np.Array{
		"bfloat16":   wave(dtype.BFloat16, 7, rows, cols),
		"bfloat16 T": wave(dtype.BFloat16, 7, cols, rows).T(),
		"float16":    wave(dtype.Float16, 7, rows, cols),
		"float8 T":   wave(dtype.Float8E4M3FN, 7, cols, rows).T(),
		"float8":     wave(dtype.Float8E5M2, 7, rows, cols),
		"by column":  wave(dtype.Float32, 7, cols).Mul(bytes.Lazy()),
		"by row T":   wave(dtype.Int8, 1, cols, rows).T().Lazy().Mul(wave(dtype.Float32, 7, rows, 1)),
		"int8":       bytes,
		"strided":    wave(dtype.Int16, 1, rows, 2*cols).Index(np.Whole.Step(-1), np.Whole.Step(2)),
		"scaled":     scaled,
		"scaled T":   wave(dtype.Uint8, 1, cols, rows).Lazy().AsType(dtype.Float32).Mul(0.3).T(),
		"centred":    scaled.Sub(scaled.Mean(np.Axis(0))),
	}
}

func TestProductsInPlaceHaveTheBitsOfACopy(t *testing.T) {
	for _, shape := range [][2]int{{300, 277}, {33001, 9}, {9, 16500}} {
		rows, cols := shape[0], shape[1]
		for name, w := range forms(rows, cols) {
			for _, dt := range []dtype.DType{dtype.Float32, dtype.Float64} {
				dense := w.Eval().AsType(dt)
				check := func(got, want *np.Array) {
					t.Helper()
					if got.DType() != dt || !np.ArrayEqual(got, want) {
						t.Errorf("%s %v: a product of %v with shape %v differs", name, shape, dt, want.Shape())
					}
				}
				for _, lead := range [][]int{{}, {0}, {7}, {2, 1}} {
					x := wave(dt, 3, append(lead, rows)...)
					check(x.MatMul(w), x.MatMul(dense))
					if y := wave(dt, 3, append([]int{cols}, lead...)...); len(lead) < 2 {
						check(np.Dot(w, y), np.Dot(dense, y))
					}
				}
			}
		}
	}
}

func TestProductsInPlaceMakeNoCopy(t *testing.T) {
	const n = 1024
	for name, w := range forms(n, n) {
		for _, x := range []*np.Array{wave(dtype.Float32, 3, n), wave(dtype.Float32, 3, 4, n)} {
			var before, after runtime.MemStats
			x.MatMul(w)
			runtime.ReadMemStats(&before)
			x.MatMul(w)
			runtime.ReadMemStats(&after)
			if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 2*n*n && name != "centred" {
				t.Errorf("%s: a product allocates %d bytes", name, bytes)
			}
		}
	}
}

func TestProductsInPlaceReadEveryFloat8(t *testing.T) {
	for _, dt := range []dtype.DType{dtype.Float8E4M3FN, dtype.Float8E5M2} {
		w := np.Diag(np.Arange(0, 256, 1).AsType(dtype.Uint8)).View(dt)
		x := np.Ones(dtype.Float32, 256)
		want := np.Values[float32](np.Diag(w).AsType(dtype.Float32).Add(0))
		for _, got := range []*np.Array{x.MatMul(w), w.MatMul(x)} {
			if !slices.EqualFunc(np.Values[float32](got), want, sameFloat32) {
				t.Errorf("%v: %v", dt, got)
			}
		}
	}
}

func TestProductMayOverwriteWhatItsLazyOperandReads(t *testing.T) {
	w, x := wave(dtype.Float32, 7, 300, 300), wave(dtype.Float32, 3, 300, 300)
	want := x.MatMul(w.Add(1))
	if np.MatMul(x, w.Lazy().Add(1), np.Out(w)); !np.ArrayEqual(w, want) {
		t.Error("the product read what it had written")
	}
}

func BenchmarkNarrowWeights(b *testing.B) {
	const n = 2048
	quantised, scales := wave(dtype.Int8, 1, n, n).Lazy().AsType(dtype.Float32), wave(dtype.Float32, 7, n)
	weights := map[string]*np.Array{"by_column": quantised.Mul(scales), "by_row": quantised.Mul(scales.Reshape(n, 1))}
	for _, dt := range []dtype.DType{dtype.Float32, dtype.Float16, dtype.BFloat16, dtype.Float8E4M3FN, dtype.Float8E5M2, dtype.Int8} {
		weights[dt.Name()] = wave(dt, 1, n, n)
	}
	for _, rows := range []int{1, 8, 256} {
		x, out := wave(dtype.Float32, 3, rows, n), np.Out(np.Empty(dtype.Float32, rows, n))
		for name, w := range weights {
			for layout, w := range map[string]*np.Array{"W": w, "W.T": w.T()} {
				b.Run(fmt.Sprintf("%d/%s/%s", rows, layout, name), func(b *testing.B) {
					for b.Loop() {
						x.MatMul(w, out)
					}
				})
			}
		}
	}
}
