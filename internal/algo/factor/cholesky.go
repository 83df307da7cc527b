package factor

import (
	"math"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/base/fault"
)

// ErrNotPositiveDefinite is the failure of Cholesky.
var ErrNotPositiveDefinite = fault.New(fault.LinAlg, "Matrix is not positive definite")

// Cholesky stores in l the lower triangle for which l lᴴ = a. It reads the lower triangle of a.
func (s *Solver[T]) Cholesky(l, a matrix[T]) {
	work := s.clone(a)
	s.cholesky(work)
	for j := range work.Cols {
		clear(column(work, j)[:j])
	}
	gemm.Copy(l, work)
}

func (s *Solver[T]) cholesky(a matrix[T]) {
	if a.Rows <= panelCols {
		s.choleskyColumns(a)
		return
	}
	if !isComplex[T]() && a.Rows <= 2*smallSide {
		choleskySmall(realMatrix(a))
		return
	}
	s.env.Poll()
	n := split(a.Rows)
	corner, below := a.Block(0, 0, n, n), a.Block(n, 0, a.Rows-n, n)
	s.cholesky(corner)
	conjugated := s.adjoint(corner).T()
	s.eachBand(below.T(), n, func(s *Solver[T], band matrix[T]) { s.substitute(conjugated, band, lower) })
	s.subtractLower(from(a, n, n), below, s.adjoint(below))
	s.cholesky(from(a, n, n))
}

func (s *Solver[T]) choleskyColumns(a matrix[T]) {
	var row [panelCols]T
	for j := range a.Cols {
		for k := range j {
			row[k] = conj(*a.At(j, k))
		}
		col := a.Data[a.Offset+j*a.ColStride:][j:a.Rows]
		for i := range col {
			col[i] -= dot(a.Data, a.Offset+j+i, a.ColStride, row[:], 0, 1, j)
		}
		if re(col[0]) <= 0 {
			panic(ErrNotPositiveDefinite)
		}
		col[0] = fromReal[T](math.Sqrt(re(col[0])))
		divide(col[1:], col[0])
	}
}

// subtractLower is subtract for a square c of which only the lower triangle matters.
func (s *Solver[T]) subtractLower(c, a, b matrix[T]) {
	if c.Rows <= 8*panelCols {
		s.subtract(c, a, b)
		return
	}
	n := split(c.Rows)
	left := b.Block(0, 0, b.Rows, n)
	s.subtractLower(c.Block(0, 0, n, n), a.Block(0, 0, n, a.Cols), left)
	s.subtract(c.Block(n, 0, c.Rows-n, n), from(a, n, 0), left)
	s.subtractLower(from(c, n, n), from(a, n, 0), from(b, 0, n))
}
