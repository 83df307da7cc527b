package factor

import (
	"math/cmplx"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// A schur is a Hessenberg matrix h on its way to a triangle, in the basis z.
// Without a basis, only the diagonal blocks of the result are right.
type schur[T Scalar] struct {
	*Solver[T]
	h, z matrix[T]
	band []T // working memory of a sweep
}

// iterate runs the QR algorithm from the bottom up. It sweeps each unreduced block, of the
// rows lo to hi, until it has at most the given size.
func (f *schur[T]) iterate(size int, sweep func(lo, hi, count int), done func(lo, hi int)) {
	for hi, sweeps := f.h.Rows-1, 0; hi >= 0; {
		lo := hi
		for lo > 0 && !f.negligible(lo) {
			lo--
		}
		if lo > 0 {
			*f.h.At(lo, lo-1) = 0
		}
		if hi-lo < size {
			done(lo, hi)
			hi, sweeps = lo-1, 0
			continue
		}
		if sweeps++; sweeps > 30*max(10, f.h.Rows) {
			fault.Raise(fault.LinAlg, "Eigenvalues did not converge")
		}
		f.env.Poll()
		sweep(lo, hi, sweeps)
	}
}

// negligible reports whether the element left of the diagonal in row i may be taken for
// zero, by the test of Ahues and Tisseur.
func (f *schur[T]) negligible(i int) bool {
	const ulp, tiny = 2 * epsilon, minNormal / epsilon
	h := &f.h
	below, above := abs1(*h.At(i, i-1)), abs1(*h.At(i-1, i))
	corner, gap := abs1(*h.At(i, i)), abs1(*h.At(i-1, i-1)-*h.At(i, i))
	near := abs1(*h.At(i-1, i-1)) + corner
	if near == 0 {
		near = abs1(*h.At(max(i-1, 1), max(i-2, 0))) + abs1(*h.At(min(i+1, h.Rows-1), i))
	}
	if below <= tiny || below > ulp*near {
		return below <= tiny
	}
	sum := max(corner, gap) + max(below, above)
	return below*(above/sum) <= max(tiny, ulp*corner*(gap/sum))
}

// reach returns the first row and the last column that a change to the block from lo to hi must update.
func (f *schur[T]) reach(lo, hi int) (first, last int) {
	if f.z.Cols > 0 {
		return 0, f.h.Rows - 1
	}
	return lo, hi
}

// A complexSchur takes one shift at a time.
type complexSchur struct{ *schur[complex128] }

// eigenpairs stores the eigenvalues, and returns the eigenvectors if there is a basis.
func (f complexSchur) eigenpairs(values []complex128) matrix[complex128] {
	f.iterate(1, f.sweep, func(i, _ int) { values[i] = *f.h.At(i, i) })
	if f.z.Cols == 0 {
		return f.z
	}
	return f.product(f.z, triangularEigenvectors(f.Solver, f.h))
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
				v[j] = quoComplex(v[j], gap)
			}
			if size := abs1(v[j]); size > 0x1p50 {
				scale(v, complex(1/size, 0))
			}
			subtractScaled(v, column(t, j)[:j], v[j])
		}
	}
	return x
}

// shift returns the eigenvalue of the last 2×2 block that is nearer its corner or,
// now and then, another value that breaks a cycle.
func (f complexSchur) shift(lo, hi, sweeps int) complex128 {
	h := &f.h
	corner := *h.At(hi, hi)
	switch sweeps % 20 {
	case 0:
		return corner + complex(float64(0.75*abs1(*h.At(hi, hi-1))), 0)
	case 10:
		return *h.At(lo, lo) + complex(float64(0.75*abs1(*h.At(lo+1, lo))), 0)
	}
	u := arith.MulComplex(sqrtComplex(*h.At(hi-1, hi)), sqrtComplex(*h.At(hi, hi-1)))
	if u == 0 {
		return corner
	}
	x := quoComplex(*h.At(hi-1, hi-1)-corner, 2)
	size := complex(max(abs1(u), abs1(x)), 0)
	xs, us := quoComplex(x, size), quoComplex(u, size)
	y := arith.MulComplex(size, sqrtComplex(arith.MulComplex(xs, xs)+arith.MulComplex(us, us)))
	if twoProducts(real(xs), real(y), imag(xs), imag(y)) < 0 {
		y = -y
	}
	return corner - arith.MulComplex(u, quoComplex(u, x+y))
}

// sweep chases a bulge from row lo to row hi.
func (f complexSchur) sweep(lo, hi, count int) {
	h := &f.h
	first, last := f.reach(lo, hi)
	x, y := *h.At(lo, lo)-f.shift(lo, hi, count), *h.At(lo+1, lo)
	for k := lo; k < hi; k++ {
		if k > lo {
			x, y = *h.At(k, k-1), *h.At(k+1, k-1)
		}
		c, s := complexGivens(x, y)
		left := max(k-1, lo)
		gemm.RotateComplex(h.Block(k, left, 2, last+1-left), c, s)
		if k > lo {
			*h.At(k+1, k-1) = 0
		}
		gemm.RotateComplex(h.Block(first, k, min(k+2, hi)+1-first, 2).T(), c, cmplx.Conj(s))
		gemm.RotateComplex(f.z.Block(0, k, f.z.Rows, 2).T(), c, cmplx.Conj(s))
	}
}

// complexGivens returns the rotation that clears y against x.
func complexGivens(x, y complex128) (c float64, s complex128) {
	size := abs(x)
	if size == 0 {
		return 0, 1
	}
	length := hypotByRatio(size, abs(y))
	return size / length, quoComplex(arith.MulComplex(quoComplex(x, complex(size, 0)), cmplx.Conj(y)), complex(length, 0))
}
