package factor

import (
	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/gemm"
)

// An LU is a square matrix with its rows exchanged, as the product of a unit lower and an upper triangle.
type LU[T Scalar] struct {
	solver *Solver[T]
	both   matrix[T]
	pivots []int // step i exchanged row i with the row pivots[i] below it
}

// Factor makes f the factorisation of a. It reuses the memory of an earlier one of the same size.
func (f *LU[T]) Factor(s *Solver[T], a matrix[T]) {
	if f.solver == nil || len(f.pivots) != a.Rows {
		*f = LU[T]{s, s.zeros(a.Rows, a.Rows), make([]int, a.Rows)}
	}
	gemm.Copy(f.both, a)
	s.eliminate(f.both, f.pivots)
}

// eliminate factorises a tall matrix in place: its left half, then what remains of its right half.
func (s *Solver[T]) eliminate(a matrix[T], pivots []int) {
	if a.Cols <= panelCols {
		s.eliminatePanel(a, pivots)
		return
	}
	s.env.Poll()
	n := split(a.Cols)
	left, right := a.Block(0, 0, a.Rows, n), from(a, 0, n)
	s.eliminate(left, pivots[:n])
	exchange(right, pivots[:n])
	top := right.Block(0, 0, n, right.Cols)
	s.substitute(a.Block(0, 0, n, n), top, unitLower)
	s.subtract(from(right, n, 0), from(left, n, 0), top)
	s.eliminate(from(right, n, 0), pivots[n:])
	exchange(from(left, n, 0), pivots[n:])
}

// eliminatePanel brings each column up to date only when its turn comes.
func (s *Solver[T]) eliminatePanel(a matrix[T], pivots []int) {
	for j := range a.Cols {
		col := column(a, j)
		for i := 1; i < j; i++ {
			var sum T
			for k := range i {
				sum += T(*a.At(i, k) * col[k])
			}
			col[i] -= sum
		}
		s.subtract(asColumn(col[j:]), a.Block(j, 0, a.Rows-j, j), asColumn(col[:j]))
		pivots[j] = pivot(col[j:])
		exchange(from(a, j, 0), pivots[j:j+1])
		if col[j] != 0 {
			divide(col[j+1:], col[j])
		}
	}
}

// pivot returns the index of the first largest element.
func pivot[T Scalar](v []T) int {
	best, size := 0, abs1(v[0])
	for i, z := range v {
		if x := abs1(z); x > size {
			best, size = i, x
		}
	}
	return best
}

// exchange applies row exchanges to m.
func exchange[T Scalar](m matrix[T], pivots []int) {
	if m.RowStride == 1 {
		for j := range m.Cols {
			col := column(m, j)
			for i, p := range pivots {
				col[i], col[i+p] = col[i+p], col[i]
			}
		}
		return
	}
	for i, p := range pivots {
		for j := 0; p > 0 && j < m.Cols; j++ {
			x, y := m.At(i, j), m.At(i+p, j)
			*x, *y = *y, *x
		}
	}
}

// Singular reports whether a pivot is exactly zero.
func (f *LU[T]) Singular() bool {
	for i := range f.pivots {
		if *f.both.At(i, i) == 0 {
			return true
		}
	}
	return false
}

// Sign returns the determinant divided by its magnitude, or 0, and stores the factors of that magnitude in sizes.
func (f *LU[T]) Sign(sizes []float64) T {
	if f.Singular() {
		clear(sizes)
		return 0
	}
	var sign T = 1
	for i, p := range f.pivots {
		d := *f.both.At(i, i)
		sizes[i] = abs(d)
		if isComplex[T]() {
			sign *= d / fromReal[T](sizes[i])
		} else if re(d) < 0 {
			sign = -sign
		}
		if p != 0 {
			sign = -sign
		}
	}
	return sign
}

// Solve replaces b, whose rows are contiguous, with the x for which ax = b.
func (f *LU[T]) Solve(b matrix[T]) {
	if f.Singular() {
		fault.Raise(fault.LinAlg, "Singular matrix")
	}
	if b.Cols == 0 {
		return
	}
	exchange(b, f.pivots)
	f.solver.substitute(f.both, b, unitLower)
	f.solver.substitute(f.both, b, upper)
}

// A triangle names the part of a square matrix that is read.
type triangle uint8

const (
	unitLower triangle = iota // with ones on the diagonal
	lower
	upper
)

// substitute replaces b with the x for which tx = b.
func (s *Solver[T]) substitute(t, b matrix[T], part triangle) {
	if t.Rows <= panelCols {
		s.substituteRows(t, b, part)
		return
	}
	n := split(t.Rows)
	top, bottom := b.Block(0, 0, n, b.Cols), from(b, n, 0)
	if part == upper {
		s.substitute(from(t, n, n), bottom, part)
		s.subtract(top, t.Block(0, n, n, t.Rows-n), bottom)
		s.substitute(t.Block(0, 0, n, n), top, part)
		return
	}
	s.substitute(t.Block(0, 0, n, n), top, part)
	s.subtract(bottom, t.Block(n, 0, t.Rows-n, n), top)
	s.substitute(from(t, n, n), bottom, part)
}

// substituteRows is substitute a row at a time.
func (s *Solver[T]) substituteRows(t, b matrix[T], part triangle) {
	if b.ColStride != 1 && b.Cols > 1 {
		if len(s.rows) < b.Rows*b.Cols {
			s.rows = s.vector(panelCols * b.Cols)
		}
		rows := gemm.Dense(s.rows, b.Rows, b.Cols)
		gemm.Copy(rows, b)
		s.substituteRows(t, rows, part)
		gemm.Copy(b, rows)
		return
	}
	for done := range t.Rows {
		i, first := done, 0
		if part == upper {
			i = t.Rows - 1 - done
			first = i + 1
		}
		s.subtract(b.Block(i, 0, 1, b.Cols), t.Block(i, first, 1, done), b.Block(first, 0, done, b.Cols))
		if part != unitLower {
			row, diagonal := b.Row(i), *t.At(i, i)
			for j := range row {
				row[j] /= diagonal
			}
		}
	}
}
