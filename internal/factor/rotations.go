package factor

import (
	"math"

	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/gemm"
	"github.com/numjit/numjit/internal/parallel"
)

var lapack gonum.Implementation

// givens returns the rotation that turns (f, g) into (r, 0), where r has the sign of f.
func givens(f, g float64) (c, s, r float64) {
	square := f*f + g*g
	if f == 0 || g == 0 || !(0x1p-900 < square && square < 0x1p900) {
		return lapack.Dlartg(f, g)
	}
	r = math.Copysign(math.Sqrt(square), f)
	return f / r, g / r, r
}

type rotation struct {
	i, j int32
	c, s float64
}

const (
	// Rotations wait until there are this many, and then pass over bands of bandRows that stay in the cache.
	batchRotations = 1 << 15
	bandRows       = 96
)

// A basis is the eigenvectors or singular vectors that an iteration turns. A nil basis ignores all calls.
type basis struct {
	env     *core.Env
	vectors matrix[float64] // with complex elements as two rows
	waiting []rotation
}

func newBasis[T Scalar](env *core.Env, m matrix[T]) *basis {
	parts := len(asReals(m.Data[:1]))
	return &basis{env: env, vectors: matrix[float64]{
		Data: asReals(m.Data), Offset: parts * m.Offset,
		Rows: parts * m.Rows, Cols: m.Cols, RowStride: 1, ColStride: parts * m.ColStride,
	}}
}

// rotate replaces vectors i and j with c·i + s·j and c·j - s·i.
func (b *basis) rotate(i, j int, c, s float64) {
	switch {
	case b == nil:
	case b.vectors.Rows <= bandRows:
		gemm.Rotate(column(b.vectors, i), column(b.vectors, j), c, s)
	default:
		if b.waiting = append(b.waiting, rotation{int32(i), int32(j), c, s}); len(b.waiting) == batchRotations {
			b.flush()
		}
	}
}

func (b *basis) flush() {
	if b == nil || len(b.waiting) == 0 {
		return
	}
	bands := (b.vectors.Rows + bandRows - 1) / bandRows
	parallel.For(b.env, bands, float64(len(b.waiting))*bandRows/4, func(lo, hi int) {
		for top := lo * bandRows; top < hi*bandRows; top += bandRows {
			data, first, stride := b.vectors.Data, b.vectors.Offset+top, b.vectors.ColStride
			rows := min(bandRows, b.vectors.Rows-top)
			for _, r := range b.waiting {
				gemm.Rotate(data[first+int(r.i)*stride:][:rows], data[first+int(r.j)*stride:], r.c, r.s)
			}
		}
	})
	b.waiting = b.waiting[:0]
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
		if first != i {
			values[i], values[first] = values[first], values[i]
			u.swap(i, first)
			v.swap(i, first)
		}
	}
}
