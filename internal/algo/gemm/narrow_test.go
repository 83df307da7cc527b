package gemm

import (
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
