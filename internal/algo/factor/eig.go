package factor

import (
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// Eig stores the eigenvalues of a square matrix and, unless vectors has no columns, its
// right eigenvectors, each of length one with its largest element real.
func (s *Solver[T]) Eig(values []complex128, vectors matrix[complex128], a matrix[T]) {
	n := a.Rows
	if n == 0 {
		return
	}
	work := gemm.Dense(s.vector(n*n), n, n)
	gemm.Copy(work, a)
	if !arith.IsFinite(largest(asReals(work.Data))) {
		fault.Raise(fault.LinAlg, "Array must not contain infs or NaNs")
	}
	exponent := normalise(asReals(work.Data))
	order, scales := s.balance(work)
	f := schur[T]{Solver: s, h: s.zeros(n, n)}
	for j := range n {
		for i := range n {
			*f.h.At(i, j) = mul(*work.At(order[i], order[j]), fromReal[T](scales[j]/scales[i]))
		}
	}
	if q := s.hessenberg(f.h); vectors.Cols > 0 {
		f.z = s.expandBordered(q)
	}
	for j := range n - 1 {
		clear(column(f.h, j)[j+2:])
	}
	var v matrix[complex128]
	switch f := any(&f).(type) {
	case *schur[float64]:
		v = realSchur{f}.eigenpairs(values)
	case *schur[complex128]:
		v = complexSchur{f}.eigenpairs(values)
	}
	shift(asReals(values), exponent)
	for j := range v.Cols {
		col := column(v, j)
		for i := range col {
			col[i] = arith.MulComplex(col[i], complex(scales[i], 0))
		}
		standardise(col, !isComplex[T]())
		for i, z := range col {
			*vectors.At(order[i], j) = z
		}
	}
}

// hessenberg replaces a with QᴴaQ, which is zero below its subdiagonal, where the reflectors of Q are left.
func (s *Solver[T]) hessenberg(a matrix[T]) reflectors[T] {
	n := a.Rows
	q := reflectors[T]{a.Block(1, 0, n-1, n-1), s.vector(n - 1)}
	for j := range n - 1 {
		col := column(a, j)[j+1:]
		q.taus[j] = s.reflector(col)
		v := s.vector(len(col))
		setVector(v, col[1:])
		right := from(a, 0, j+1)
		if !isComplex[T]() && n <= smallSide {
			var room [smallSide]float64
			reflectRightSmall(new(realMatrix(right)), asReals(v), re(q.taus[j]), room[:])
		} else {
			w := s.product(right, asColumn(v))
			scale(w.Data, q.taus[j])
			s.subtract(right, w, s.adjoint(asColumn(v)))
		}
		s.apply(q.part(j, 1), from(a, j+1, j+1), true)
	}
	return q
}

// standardise scales v to length one, and turns it so that its largest element is real:
// positive, or with keepSign of the sign that its real part had.
func standardise(v []complex128, keepSign bool) {
	top, size, length := 0, 0.0, 0.0
	for i, z := range v {
		x := hypot(real(z), imag(z))
		length = hypot(length, x)
		if x > size {
			top, size = i, x
		}
	}
	if keepSign && real(v[top]) < 0 {
		size = -size
	}
	phase := complex(real(v[top])/size, -imag(v[top])/size)
	for i, z := range v {
		z = arith.MulComplex(z, phase)
		v[i] = complex(real(z)/length, imag(z)/length)
	}
	v[top] = complex(real(v[top]), 0)
}
