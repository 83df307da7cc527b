package gemm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
)

func TestScaledWeightsNeedNoTiles(t *testing.T) {
	if narrowKernelsFor(dtype.Int8).dots == nil {
		t.Skip("this back end has no kernels for narrow weights")
	}
	const n = 64
	weights := core.Zeros(nil, dtype.Int8, []int{n, n}, nil)
	x, y := core.Zeros(nil, dtype.Float32, []int{n}, nil), core.Zeros(nil, dtype.Float32, []int{n}, nil)
	for i := range n {
		core.Elements[int8](weights)[i*n+i], core.Elements[float32](x)[i] = -3, float32(i)
	}
	multiply := ops.Multiply.Resolve([]ops.Operand{{DType: dtype.Int8}, {DType: dtype.Float32}}, dtype.DType{}, dtype.Safe)
	for _, left := range []bool{false, true} {
		kernel.WithTiles(nil, kernel.Apply(nil, multiply, 0, weights.Shape(), nil, weights, x), func(tiles *kernel.Tiles) {
			s := &Source{Rows: n, Cols: n, Left: left, Fill: func(unsafe.Pointer, int, int, int, int) { t.Error("a tile was made") }}
			scaled, _ := tiles.Scaled()
			s.SetWeights(scaled.DType, scaled.Elements, scaled.Scales)
			MulSource(nil, y, s, x)
		})
		if got := core.Elements[float32](y)[5]; got != -75 {
			t.Errorf("got %v, want -75", got)
		}
	}
}

// smallFloat decodes a float of a sign, an exponent and a fraction, below its infinities.
func smallFloat(bits, exponentBits, fractionBits int) float32 {
	exponent, fraction := bits>>fractionBits&(1<<exponentBits-1), bits&(1<<fractionBits-1)
	x := math.Ldexp(float64(fraction+min(exponent, 1)<<fractionBits), max(exponent, 1)-1<<(exponentBits-1)+1-fractionBits)
	return float32(x) * float32(1-2*(bits>>(exponentBits+fractionBits)))
}

func TestNarrowKernelsGiveTheBitsOfWideOnes(t *testing.T) {
	const lines, whole, tail = 5, 2 * narrowGroup, 11
	r := rand.New(rand.NewPCG(1, 2))
	floats := func(n int) []float32 {
		return randomMatrix(1, n, 0, func() float32 { return r.Float32() - 0.5 }).Data
	}
	for dt, decode := range map[dtype.DType]func(bits int) float32{
		dtype.BFloat16: func(b int) float32 { return smallFloat(b, 8, 7) }, dtype.Float16: func(b int) float32 { return smallFloat(b, 5, 10) },
		dtype.Float8E4M3FN: func(b int) float32 { return smallFloat(b, 4, 3) }, dtype.Float8E5M2: func(b int) float32 { return smallFloat(b, 5, 2) },
		dtype.Int8: func(b int) float32 { return float32(int8(b)) }, dtype.Uint8: func(b int) float32 { return float32(b) },
	} {
		k, size := narrowKernelsFor(dt), dt.ItemSize()
		if k.dots == nil {
			t.Skip("this back end has no kernels for narrow weights")
		}
		for scaling := range scaledByLine + 1 {
			x, scales, tails, weights, wide := floats(whole+tail), floats(whole), floats(lines*tail), []byte{}, []float32{}
			for i := range lines * whole {
				bits := r.IntN(1<<(8*size)) &^ (8 << (8*size - 8) << r.IntN(4)) // no infinity or NaN
				if dt == dtype.BFloat16 {
					bits &^= 1 << 14 // nor an overflow
				}
				weights = append(weights, []byte{byte(bits), byte(bits >> 8)}[:size]...)
				if wide = append(wide, decode(bits)*[]float32{1, scales[i%whole], scales[i/whole]}[scaling]); i%whole == whole-1 {
					wide = append(wide, tails[i/whole*tail:][:tail]...)
				}
			}
			got, want := make([]float32, lines+whole), make([]float32, lines+whole)
			l := narrowLines{
				y: unsafe.Pointer(&got[0]), x: unsafe.Pointer(&x[0]), weights: unsafe.Pointer(&weights[0]), scales: unsafe.Pointer(&scales[0]),
				lines: lines, length: whole, line: whole * size, scaleLine: 4 * (scaling / scaledByLine), scaling: scaling,
				tail: unsafe.Pointer(&tails[0]), tailBytes: 4 * tail,
			}
			k.dots(&l)
			l.y = unsafe.Pointer(&got[lines])
			k.add(&l)
			DotRows(want[:lines], x, wide, 0, whole+tail)
			AddRows(want[lines:], x[:lines], wide, 0, whole+tail)
			if !slices.Equal(got, want) {
				t.Errorf("%s, scaling %d: got %v, want %v", dt, scaling, got, want)
			}
			if dt == dtype.Float8E4M3FN {
				weights[0] = 0xFF
				if k.add(&l); !math.IsNaN(float64(got[lines])) {
					t.Errorf("a NaN of %s gave %v", dt, got[lines])
				}
			}
		}
	}
}
