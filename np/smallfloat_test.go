package np_test

import (
	"math"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/np"
)

var smallFloats = []dtype.DType{dtype.Float16, dtype.BFloat16, dtype.Float8E4M3FN, dtype.Float8E5M2}

func sameFloat32(x, y float32) bool {
	return math.Float32bits(x) == math.Float32bits(y) || x != x && y != y
}

// Kernels and package minifloat convert by different methods. They must agree on every
// element, on the midpoints between elements, and on the float32s beside those.
func TestSmallFloatConversions(t *testing.T) {
	for _, dt := range smallFloats {
		f := minifloat.Of(dt)
		word := map[int]dtype.DType{1: dtype.Uint8, 2: dtype.Uint16}[dt.ItemSize()]
		all := np.Arange(0, 1<<f.Bits(), 1).AsType(word).View(dt)
		probes := []float32{math.MaxFloat32, float32(math.Inf(-1)), 1e-45, math.Float32frombits(0x7f800001), math.Float32frombits(0xffffffff)}
		for bits, got := range np.Values[float32](all.AsType(dtype.Float32)) {
			if want := f.Decode(uint16(bits)); !sameFloat32(got, want) {
				t.Fatalf("%v %#x widens to %v, want %v", dt, bits, got, want)
			}
			middle := math.Float32bits(got/2 + f.Decode(uint16(bits+1))/2)
			above := math.Float32bits(got) + 1<<(22-f.Mant)
			for _, p := range []uint32{math.Float32bits(got), middle - 1, middle, middle + 1, above - 1, above, above + 1} {
				probes = append(probes, math.Float32frombits(p))
			}
		}
		narrowed := np.Wrap(probes).AsType(dt)
		for i, got := range np.Values[float32](narrowed) {
			want := f.Decode(f.Encode(probes[i]))
			if !sameFloat32(got, want) || dt == dtype.Float16 && !sameFloat32(got, float16.Fromfloat32(probes[i]).Float32()) {
				t.Fatalf("%v rounds %v to %v, want %v", dt, probes[i], got, want)
			}
		}
	}
}

func TestSmallFloatsSortInRecords(t *testing.T) {
	for _, dt := range smallFloats {
		keys := np.FromSlice([]float64{math.NaN(), 448, -2, 0.5, 3}).AsType(dt)
		if got := np.Values[int](np.LexSort([]*np.Array{keys, keys})); !slices.Equal(got, []int{2, 3, 4, 1, 0}) {
			t.Errorf("%v: %v", dt, got)
		}
	}
}
