package factor

import (
	"cmp"
	"math"
	"slices"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// SVD stores the singular values of a, largest first, and unless u and vh are both empty the
// vectors for which u·diag(values)·vh = a. Their shapes decide whether they are square.
func (s *Solver[T]) SVD(u matrix[T], values []float64, vh, a matrix[T]) {
	wide, cols := a.Rows < a.Cols, u.Cols
	if wide {
		a, cols = s.adjoint(a), vh.Rows
	}
	if a.Cols == 0 {
		gemm.Copy(u, s.identity(u.Rows, u.Cols))
		gemm.Copy(vh, s.identity(vh.Rows, vh.Cols))
		return
	}
	work := s.clone(a)
	if !arith.IsFinite(largest(asReals(work.Data))) {
		fault.Raise(fault.LinAlg, "SVD did not converge")
	}
	exponent := normalise(asReals(work.Data))
	left, right := s.svdTall(work, values, cols, wide)
	shift(values, exponent)
	if cols == 0 {
		return
	}
	if wide {
		left, right = right, left
	}
	conjugate(right.Data)
	gemm.Copy(u, left)
	gemm.Copy(vh, right.T())
}

// HermitianSVD is SVD by way of the eigenvalues of a Hermitian matrix, whose lower triangle it reads.
func (s *Solver[T]) HermitianSVD(u matrix[T], values []float64, vh, a matrix[T]) {
	n := a.Rows
	eigenvalues, vectors, order := s.floats(n), s.zeros(n, u.Cols), layout.Identity(n)
	s.Eigh(eigenvalues, vectors, a, false)
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(math.Abs(eigenvalues[j]), math.Abs(eigenvalues[i])), j-i)
	})
	for k, j := range order {
		values[k] = math.Abs(eigenvalues[j])
		if u.Cols == 0 {
			continue
		}
		v := column(vectors, j)
		gemm.Copy(u.Block(0, k, n, 1), asColumn(v))
		conjugate(v)
		scale(v, fromReal[T](math.Copysign(1, eigenvalues[j])))
		gemm.Copy(vh.Block(k, 0, 1, n), asColumn(v).T())
	}
}

// FillNaN marks a result as undefined.
func FillNaN[T Scalar](m matrix[T]) {
	gemm.Copy(m, matrix[T]{Data: []T{fromReal[T](math.NaN())}, Rows: m.Rows, Cols: m.Cols})
}

// svdTall destroys a and returns cols of its left singular vectors and, unless that is 0, the
// right ones. If a stands for its adjoint, the signs are those that LAPACK finds for that.
func (s *Solver[T]) svdTall(a matrix[T], values []float64, cols int, adjoint bool) (u, v matrix[T]) {
	m, n := a.Rows, a.Cols
	tall := n * 11 / 6
	if isComplex[T]() {
		tall = n * 17 / 9
	}
	if m == n || m < tall {
		return s.svdDirect(a, values, cols, adjoint)
	}
	q := s.triangulate(a)
	r := s.upperPart(a, n)
	var small matrix[T]
	if adjoint {
		v, small = s.svdDirect(s.clone(s.adjoint(r)), values, min(cols, n), false)
	} else {
		small, v = s.svdDirect(r, values, min(cols, n), false)
	}
	if cols > 0 {
		u = s.identity(m, cols)
		gemm.Copy(u.Block(0, 0, n, n), small)
		s.apply(q, u, false)
	}
	return u, v
}

func (s *Solver[T]) svdDirect(a matrix[T], values []float64, cols int, adjoint bool) (u, v matrix[T]) {
	b := bidiagonal{env: s.env, d: values, e: s.floats(a.Cols - 1)}
	q, p := s.bidiagonalise(a, b.d, b.e)
	if cols > 0 && a.Cols > leafSide {
		return s.conqueredSVD(b, q, p, cols, adjoint)
	} else if cols > 0 {
		u, v = s.expand(q, cols), s.expandBordered(p)
		b.u, b.v = newBasis(s.env, u), newBasis(s.env, v)
	}
	if adjoint {
		b.transpose()
	}
	b.diagonalise()
	return u, v
}

// LeastSquares stores the shortest x that minimises |ax - b|, taking singular values up to
// rcond times the largest for zero, and returns the rank. It stores the singular values in values,
// and for a tall a of full rank the squared length of each column of ax - b in residuals.
func (s *Solver[T]) LeastSquares(x matrix[T], residuals, values []float64, a, b matrix[T], rcond float64) (rank int) {
	m, n, k := a.Rows, a.Cols, len(values)
	a, b = s.clone(a), s.clone(b)
	if !arith.IsFinite(largest(asReals(a.Data))) {
		fault.Raise(fault.LinAlg, "SVD did not converge in Linear Least Squares")
	}
	if m > n {
		s.apply(s.triangulate(a), b, true)
		for j := range residuals {
			length := s.norm(column(b, j)[n:])
			residuals[j] = length * length
		}
		a, b = s.upperPart(a, n), b.Block(0, 0, n, b.Cols)
	}
	if rcond <= 0 || rcond >= 1 {
		rcond = epsilon
	}
	if m > n && n > 0 && b.Cols > 0 && s.hasFullRank(a, values, rcond) {
		s.substitute(a, b, upper)
		gemm.Copy(x, b)
		return n
	}
	u, vh := s.zeros(k, k), s.zeros(k, n)
	s.SVD(u, values, vh, a)
	for rank < k && values[rank] > rcond*values[0] {
		rank++
	}
	y := s.product(s.adjoint(u.Block(0, 0, k, rank)), b)
	for j := range y.Cols {
		for i := range rank {
			*y.At(i, j) = quo(*y.At(i, j), fromReal[T](values[i]))
		}
	}
	gemm.Copy(x, s.product(s.adjoint(vh.Block(0, 0, rank, n)), y))
	return rank
}

// hasFullRank reports whether a triangle is well clear of being singular, and if so has stored its singular values.
func (s *Solver[T]) hasFullRank(r matrix[T], values []float64, rcond float64) bool {
	s.SVD(matrix[T]{}, values, matrix[T]{}, r)
	return values[len(values)-1] > max(rcond, float64(len(values))*epsilon)*values[0]
}
