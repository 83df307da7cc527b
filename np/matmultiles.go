package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/kernel"
)

// leastTiled is the number of elements from which a copy of an operand would leave the first caches.
const leastTiled = 1 << 15

// worthTiling reports whether a is a large matrix that a product in dt would have to compute or convert.
func worthTiling(a *Array, dt dtype.DType) bool {
	return a.NDim() == 2 && a.Size() >= leastTiled && slices.Min(a.shape()) >= gemm.MinSourceSide &&
		(a.DType() != dt || kernel.IsComputed(a.core()) || !gemm.Readable(kernel.Value(nil, a.core())))
}

// multiplyTiles is multiplyStacks for a matrix that is worth tiling, of which it makes no copy.
// It returns nil if f has none.
func (c *call) multiplyTiles(f factors, dt dtype.DType, out *Array) *Array {
	if dt != dtype.Float32 && dt != dtype.Float64 {
		return nil
	}
	left := !f.aIsVector && worthTiling(f.a, dt) && f.b.NDim() == coreAxes(f.bIsVector)
	right := !f.bIsVector && worthTiling(f.b, dt)
	if !left && !right {
		return nil
	}
	left = left && (!right || f.a.Size() > f.b.Size())
	stack, rows, depth, cols := c.productShape(f)
	matrix, other := f.b, f.a
	if left {
		matrix, other = f.a, f.b
	}
	// A cast has the layout that a copy would.
	matrix = c.cast(matrix.Lazy(), dt, matrix.core().Order())
	source := gemm.Source{Rows: matrix.shape()[0], Cols: matrix.shape()[1], Transposed: !matrix.core().Is(core.CContiguous), Left: left}
	if source.Transposed {
		matrix = matrix.T()
	}
	operand := c.matrixOperand(c.eval(other), dt)
	if len(stack) > 0 { // matrices that share their right factor are one tall matrix
		operand = c.reshape(public(operand), []int{operand.Size() / depth, depth}).core()
	}
	out = c.productOutput(out, dt, f.resultShape(stack, rows, cols), func(h *core.Array) bool {
		overlaps := core.MayOverlap(h, operand)
		kernel.Inputs(matrix.core(), func(in *core.Array) { overlaps = overlaps || core.MayOverlap(h, in) })
		return overlaps
	})
	result := out.core()
	if len(stack) > 0 {
		result = result.View(dt, 0, []int{operand.Shape()[0], cols}, nil)
	}
	kernel.WithTiles(c.Env, matrix.core(), func(tiles *kernel.Tiles) {
		source.Fill = tiles.Fill
		if scaled, ok := tiles.Scaled(); ok {
			source.SetWeights(scaled.DType, scaled.Elements, scaled.Scales)
		}
		core.Guard(func() { gemm.MulSource(c.Env, result, &source, operand) }, result, operand)
	})
	return out
}
