package factor

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// Eigh stores the eigenvalues of a Hermitian matrix in ascending order and, unless vectors
// has no columns, its eigenvectors. It reads one triangle of a.
func (s *Solver[T]) Eigh(values []float64, vectors, a matrix[T], readUpper bool) {
	n := a.Rows
	if n == 0 {
		return
	}
	// The upper triangle is reduced from its far corner, as LAPACK does.
	if readUpper {
		a = reversed(reversed(a).T()).T()
	}
	work := s.clone(a)
	for j := range n {
		col := column(work, j)
		col[j] = fromReal[T](re(col[j]))
		for i := range j {
			col[i] = conj(*work.At(j, i))
		}
	}
	exponent := normalise(asReals(work.Data))
	t := tridiagonal{env: s.env, d: values, e: s.floats(n - 1)}
	q := s.tridiagonalise(work, t.d, t.e)
	var z matrix[T]
	if vectors.Cols > 0 {
		z = s.expandBordered(q)
		t.z = newBasis(s.env, z)
	}
	if readUpper {
		t.reverse()
	}
	t.diagonalise()
	shift(values, exponent)
	if t.z != nil && readUpper {
		z = reversed(reversed(z).T()).T()
	}
	gemm.Copy(vectors, z)
}

// reversed returns m with its columns in the opposite order.
func reversed[T Scalar](m matrix[T]) matrix[T] {
	m.Offset, m.ColStride = m.Offset+(m.Cols-1)*m.ColStride, -m.ColStride
	return m
}

// A tridiagonal is a real symmetric matrix with diagonal d, and e beside it, in the basis z.
type tridiagonal struct {
	env    *core.Env
	d, e   []float64
	z      *basis
	sweeps int
}

func (t *tridiagonal) reverse() {
	slices.Reverse(t.d)
	slices.Reverse(t.e)
	if t.z != nil {
		t.z.vectors = reversed(t.z.vectors)
	}
}

// diagonalise runs the implicit QL algorithm on each unreduced block, from its smaller end.
func (t *tridiagonal) diagonalise() {
	d, e := t.d, t.e
	// The variant without square roots cannot be canceled, nor does it turn vectors.
	if t.z == nil && len(d) > smallSide && len(d) <= 2048 && arith.IsFinite(largest(d)+largest(e)) {
		if !lapack.Dsterf(len(d), d, e) {
			fault.Raise(fault.LinAlg, "Eigenvalues did not converge")
		}
		return
	}
	for lo := 0; lo < len(d); {
		hi := lo
		for hi < len(e) && e[hi] != 0 && !(math.Abs(e[hi]) <= math.Sqrt(math.Abs(d[hi]))*math.Sqrt(math.Abs(d[hi+1]))*epsilon) {
			hi++
		}
		if math.Abs(d[hi]) < math.Abs(d[lo]) {
			t.deflate(hi, lo, -1)
		} else {
			t.deflate(lo, hi, 1)
		}
		lo = hi + 1
	}
	sortPairs(d, 1, t.z, nil)
}

// deflate finds the eigenvalues at places l to end, which lie step apart.
func (t *tridiagonal) deflate(l, end, step int) {
	d, back := t.d, min(step, 0) // e[i+back] joins i and i+step
	for (end-l)*step > 0 {
		m := l
		for ; m != end; m += step {
			if x := t.e[m+back]; x*x <= epsilon*epsilon*math.Abs(d[m])*math.Abs(d[m+step])+minNormal {
				t.e[m+back] = 0
				break
			}
		}
		switch m {
		case l:
			l += step
		case l + step:
			i := l + back
			var c, s float64
			d[i], d[i+1], c, s = lapack.Dlaev2(d[i], t.e[i], d[i+1])
			t.z.rotate(i, i+1, c, s)
			l += 2 * step
		default:
			t.sweep(l, m, step)
		}
	}
}

// sweep chases a bulge from m to l, with Wilkinson's shift.
func (t *tridiagonal) sweep(l, m, step int) {
	d, e, back := t.d, t.e, min(step, 0)
	g := (d[l+step] - d[l]) / (2 * e[l+back])
	g = d[m] - d[l] + e[l+back]/(g+math.Copysign(hypot(g, 1), g))
	if t.sweeps++; t.sweeps > 30*len(d) || math.IsNaN(g) {
		fault.Raise(fault.LinAlg, "Eigenvalues did not converge")
	}
	t.env.Poll()
	c, s, p := 1.0, 1.0, 0.0
	for next := m; next != l; next -= step {
		i := next - step
		f, b := s*e[i+back], c*e[i+back]
		var r float64
		c, s, r = givens(g, f)
		if next != m {
			e[next+back] = r
		}
		g = d[next] - p
		r = (d[i]-g)*s + 2*c*b
		p = s * r
		d[next], g = g+p, c*r-b
		t.z.rotate(next, i, c, s)
	}
	d[l] -= p
	e[l+back] = g
}
