package factor

import (
	"math"
	"math/cmplx"

	lapackjob "gonum.org/v1/gonum/lapack"

	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/gemm"
	"github.com/numjit/numjit/internal/layout"
)

// Eig stores the eigenvalues of a square matrix and, unless vectors has no columns, its
// right eigenvectors, each of length one with its largest element real.
func (s *Solver[T]) Eig(values []complex128, vectors matrix[complex128], a matrix[T]) {
	if a.Rows == 0 {
		return
	}
	work := gemm.Dense(s.vector(a.Rows*a.Rows), a.Rows, a.Rows)
	gemm.Copy(work, a)
	if !isFinite(largest(asReals(work.Data))) {
		fault.Raise(fault.LinAlg, "Array must not contain infs or NaNs")
	}
	exponent := normalise(asReals(work.Data))
	switch s := any(s).(type) {
	case *Solver[float64]:
		eigReal(s, values, vectors, any(work).(matrix[float64]))
	case *Solver[complex128]:
		eigComplex(s, values, vectors, any(work).(matrix[complex128]))
	}
	shift(asReals(values), exponent)
}

func eigReal(s *Solver[float64], values []complex128, vectors matrix[complex128], a matrix[float64]) {
	n, job := a.Rows, lapackjob.RightEVNone
	if vectors.Cols > 0 {
		job = lapackjob.RightEVCompute
	}
	reals, imags, packed := s.vector(n), s.vector(n), s.vector(n*vectors.Cols)
	run := func(work []float64, size int) int {
		return lapack.Dgeev(lapackjob.LeftEVNone, job, n, a.Data, n, reals, imags, nil, 1, packed, n, work, size)
	}
	size := s.vector(1)
	run(size, -1)
	if work := s.vector(int(size[0])); run(work, len(work)) != 0 {
		fault.Raise(fault.LinAlg, "Eigenvalues did not converge")
	}
	for j := range values {
		values[j] = complex(reals[j], imags[j])
	}
	// A conjugate pair has its real and imaginary parts in neighbouring columns.
	for i := range vectors.Cols {
		row := packed[i*n:]
		for j, part := range imags {
			switch z := vectors.At(i, j); {
			case part == 0:
				*z = complex(row[j], 0)
			case part > 0:
				*z = complex(row[j], row[j+1])
			default:
				*z = complex(row[j-1], -row[j])
			}
		}
	}
}

func eigComplex(s *Solver[complex128], values []complex128, vectors, a matrix[complex128]) {
	n := a.Rows
	order, scales := balance(s.env, a)
	h := s.zeros(n, n)
	for j := range n {
		for i := range n {
			*h.At(i, j) = *a.At(order[i], order[j]) * complex(scales[j]/scales[i], 0)
		}
	}
	q := s.hessenberg(h)
	f := schur{env: s.env, h: h}
	if vectors.Cols > 0 {
		f.z = s.expandBordered(q)
	}
	for j := range n - 1 {
		clear(column(h, j)[j+2:])
	}
	f.triangulate()
	for i := range values {
		values[i] = *h.At(i, i)
	}
	if vectors.Cols == 0 {
		return
	}
	v := s.product(f.z, triangularEigenvectors(s, h))
	for j := range n {
		col := column(v, j)
		for i := range col {
			col[i] *= complex(scales[i], 0)
		}
		standardise(col, s.norm(col))
		for i, z := range col {
			*vectors.At(order[i], j) = z
		}
	}
}

// balance returns the order and the scales of rows and columns that isolate eigenvalues and
// even out the norms of a. Only magnitudes matter, so the real routine finds them.
func balance(env *core.Env, a matrix[complex128]) (order []int, scales []float64) {
	n := a.Rows
	sizes := core.Make[float64](env, n*n)
	for i, z := range a.Data {
		sizes[i] = cmplx.Abs(z)
	}
	order, scales = layout.Identity(n), make([]float64, n)
	lo, hi := lapack.Dgebal(lapackjob.PermuteScale, n, sizes, n, scales)
	exchange := func(i int) {
		j := int(scales[i])
		order[i], order[j], scales[i] = order[j], order[i], 1
	}
	for i := n - 1; i > hi; i-- {
		exchange(i)
	}
	for i := range lo {
		exchange(i)
	}
	return order, scales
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
		w := s.product(right, asColumn(v))
		scale(w.Data, q.taus[j])
		s.subtract(right, w, s.adjoint(asColumn(v)))
		s.apply(q.part(j, 1), from(a, j+1, j+1), true)
	}
	return q
}

// triangularEigenvectors finds the eigenvectors of an upper triangle by back substitution.
func triangularEigenvectors(s *Solver[complex128], t matrix[complex128]) matrix[complex128] {
	x := s.identity(t.Rows, t.Rows)
	for k := range t.Rows {
		s.env.Poll()
		v, value := column(x, k)[:k+1], *t.At(k, k)
		least := max(2*epsilon*abs1(value), 0x1p-600)
		for j := k; j >= 0; j-- {
			if j < k {
				gap := *t.At(j, j) - value
				if abs1(gap) < least {
					gap = complex(least, 0)
				}
				v[j] /= gap
			}
			if size := abs1(v[j]); size > 0x1p50 {
				scale(v, complex(1/size, 0))
			}
			for i, z := range column(t, j)[:j] {
				v[i] -= z * v[j]
			}
		}
	}
	return x
}

// standardise scales v to length one, and turns it so that its largest element is real.
func standardise(v []complex128, length float64) {
	top, size := 0, math.Inf(-1)
	for i, z := range v {
		if x := cmplx.Abs(z); x > size {
			top, size = i, x
		}
	}
	scale(v, cmplx.Conj(v[top])/complex(size, 0)/complex(length, 0))
	v[top] = complex(real(v[top]), 0)
}
