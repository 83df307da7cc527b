package factor

import (
	"math"

	"github.com/numjit/numjit/internal/algo/gemm"
)

// Real matrices that stay in the nearest caches are quickest a column at a time, as the
// matrix product takes a while to start. They are all stored by columns.

// smallSide is the side of the largest such matrix.
const smallSide = 64

// realMatrix returns m, whose elements are real, as a matrix of float64.
func realMatrix[T Scalar](m matrix[T]) matrix[float64] {
	return matrix[float64]{Data: asReals(m.Data), Offset: m.Offset, Rows: m.Rows, Cols: m.Cols, RowStride: m.RowStride, ColStride: m.ColStride}
}

// eliminateSmall is eliminate by updates of rank one.
func eliminateSmall(a matrix[float64], pivots []int) {
	var room [smallSide]float64
	data, stride := a.Data[a.Offset:], a.ColStride
	for j := range a.Cols {
		col := data[j*stride:][j:a.Rows]
		p := pivot(col)
		pivots[j] = p
		for at := j; p > 0 && at < a.Cols*stride; at += stride {
			data[at], data[at+p] = data[at+p], data[at]
		}
		if col[0] != 0 {
			divide(col[1:], col[0])
		}
		weights := room[:a.Cols-j-1]
		for k := range weights {
			weights[k] = -data[(j+1+k)*stride+j]
		}
		gemm.AddToRows(col[1:], weights, data, (j+1)*stride+j+1, stride)
	}
}

// substituteSmall is substitute for one vector.
func substituteSmall(t matrix[float64], b []float64, part triangle) {
	for done := range b {
		j, lo, hi := done, done+1, len(b)
		if part == upper {
			j = len(b) - 1 - done
			lo, hi = 0, j
		}
		col := t.Data[t.Offset+j*t.ColStride:][:len(b)]
		if part != unitLower {
			b[j] /= col[j]
		}
		gemm.AddToRows(col[lo:hi], []float64{-b[j]}, b, lo, 0)
	}
}

// choleskySmall brings each column up to date when its turn comes.
func choleskySmall(a matrix[float64]) {
	var weights [2 * smallSide]float64
	data, stride := a.Data[a.Offset:], a.ColStride
	for j := range a.Cols {
		for k := range j {
			weights[k] = -data[k*stride+j]
		}
		col := data[j*stride:][j:a.Rows]
		gemm.AddRows(col, weights[:j], data, j, stride)
		if col[0] <= 0 {
			panic(ErrNotPositiveDefinite)
		}
		col[0] = math.Sqrt(col[0])
		divide(col[1:], col[0])
	}
}

// reflectSmall applies the reflector of tau and v to c, from its row i on. The first element of v stands for a one.
func reflectSmall(v []float64, tau float64, c *matrix[float64], i int) {
	var room [smallSide]float64
	kept := v[0]
	v[0] = 1
	for j := 0; j < c.Cols; j += len(room) {
		weights, first := room[:min(len(room), c.Cols-j)], c.Offset+j*c.ColStride+i
		gemm.DotRows(weights, v, c.Data, first, c.ColStride)
		scale(weights, -tau)
		gemm.AddToRows(v, weights, c.Data, first, c.ColStride)
	}
	v[0] = kept
}

// reflectRightSmall multiplies c from the right by the reflector of tau and v, given room for a column. It destroys v.
func reflectRightSmall(c *matrix[float64], v []float64, tau float64, room []float64) {
	sums := room[:c.Rows]
	clear(sums)
	gemm.AddRows(sums, v, c.Data, c.Offset, c.ColStride)
	scale(v, -tau)
	gemm.AddToRows(sums, v, c.Data, c.Offset, c.ColStride)
}

// reflectBothSmall applies a reflector to both sides of the Hermitian matrix a, given room for two columns.
func reflectBothSmall[T Scalar](a matrix[T], v []T, tau T, w, spare []T) {
	kept := v[0]
	v[0], w = 1, w[:len(v)]
	if clear(w); isComplex[T]() {
		reflectBothByLoops(a, v, tau, w)
	} else {
		reflectBothByRows(realMatrix(a), asReals(v), re(tau), asReals(w), asReals(spare)[:len(v)])
	}
	v[0] = kept
}

func reflectBothByRows(a matrix[float64], v []float64, tau float64, w, negated []float64) {
	gemm.AddRows(w, v, a.Data, a.Offset, a.ColStride)
	sum := conjugateDot(w, v)
	for k, x := range v {
		w[k], negated[k] = tau*(w[k]-float64(tau*sum/2*x)), -x
	}
	gemm.AddToRows(w, negated, a.Data, a.Offset, a.ColStride)
	gemm.AddToRows(negated, w, a.Data, a.Offset, a.ColStride)
}

func reflectBothByLoops[T Scalar](a matrix[T], v []T, tau T, w []T) {
	for j, x := range v {
		subtractScaled(w, column(a, j), -x)
	}
	scale(w, tau)
	subtractScaled(w, v, quo(mul(tau, conjugateDot(w, v)), 2))
	for j, x := range v {
		subtractScaled(column(a, j), v, conj(w[j]))
		subtractScaled(column(a, j), w, conj(x))
	}
}
