package factor

import (
	"math"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
)

// givens returns the rotation that turns (f, g) into (r, 0), where r has the sign of f.
func givens(f, g float64) (c, s, r float64) {
	switch {
	case g == 0:
		return 1, 0, f
	case f == 0:
		return 0, math.Copysign(1, g), math.Abs(g)
	}
	square := twoProducts(f, f, g, g)
	if square <= 0x1p-900 || square >= 0x1p900 { // an infinity becomes a NaN, which ends the recursion
		size := max(math.Abs(f), math.Abs(g))
		c, s, r = givens(f/size, g/size)
		return c, s, float64(r * size)
	}
	r = math.Copysign(math.Sqrt(square), f)
	return f / r, g / r, r
}

// batchRotations is the number of rotations that pass over the vectors at once.
const batchRotations = 1 << 15

// A basis is the eigenvectors or singular vectors that an iteration turns. A nil basis ignores all calls.
type basis struct {
	env     *core.Env
	vectors matrix[float64] // with complex elements as two rows
	waiting []gemm.Rotation
}

func newBasis[T Scalar](env *core.Env, m matrix[T]) *basis {
	parts := len(asReals(m.Data[:1]))
	return &basis{env: env, waiting: make([]gemm.Rotation, 0, min(2*m.Cols*m.Cols, batchRotations)), vectors: matrix[float64]{
		Data: asReals(m.Data), Offset: parts * m.Offset,
		Rows: parts * m.Rows, Cols: m.Cols, RowStride: 1, ColStride: parts * m.ColStride,
	}}
}

// rotate replaces vectors i and j with c·i + s·j and c·j - s·i.
func (b *basis) rotate(i, j int, c, s float64) {
	if b == nil {
		return
	}
	if len(b.waiting) == cap(b.waiting) {
		b.flush()
	}
	b.waiting = append(b.waiting, gemm.Rotation{I: int32(i), J: int32(j), Cos: c, Sin: s})
}

func (b *basis) flush() {
	if b != nil {
		gemm.Rotate(b.env, b.vectors, b.waiting)
		b.waiting = b.waiting[:0]
	}
}

func (b *basis) negate(i int) {
	if b != nil {
		b.flush()
		scale(column(b.vectors, i), -1)
	}
}

func (b *basis) swap(i, j int) {
	if b != nil {
		x, y := column(b.vectors, i), column(b.vectors, j)
		for k := range x {
			x[k], y[k] = y[k], x[k]
		}
	}
}

// sortPairs puts values in ascending order, or with sign -1 descending, and their vectors with them.
func sortPairs(values []float64, sign float64, u, v *basis) {
	u.flush()
	v.flush()
	for i := range values {
		first := i
		for j := i + 1; j < len(values); j++ {
			if sign*values[j] < sign*values[first] {
				first = j
			}
		}
		swapPairs(values, i, first, u, v)
	}
}

func swapPairs(values []float64, i, j int, u, v *basis) {
	if i != j {
		values[i], values[j] = values[j], values[i]
		u.swap(i, j)
		v.swap(i, j)
	}
}
