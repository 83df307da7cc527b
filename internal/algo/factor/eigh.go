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
	if vectors.Cols > 0 && n > leafSide && arith.IsFinite(largest(t.d)+largest(t.e)) {
		gemm.Copy(vectors, s.conqueredVectors(t, q, readUpper))
		shift(values, exponent)
		return
	} else if vectors.Cols > 0 {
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

// conqueredVectors diagonalises t, and returns its eigenvectors in the basis q, which may have come from the far corner.
func (s *Solver[T]) conqueredVectors(t tridiagonal, q reflectors[T], backwards bool) matrix[T] {
	if backwards {
		t.reverse()
	}
	found, z := divideAndConquer(solverLike[float64](s), t.d, t.e), s.zeros(len(t.d), len(t.d))
	copyReals(z, found)
	for j := 0; backwards && j < z.Cols; j++ {
		slices.Reverse(column(z, j))
	}
	if s.apply(q, from(z, 1, 0), false); backwards {
		return reversed(z.T()).T()
	}
	return z
}

// reversed returns m with its columns in the opposite order.
func reversed[T Scalar](m matrix[T]) matrix[T] {
	m.Offset, m.ColStride = m.Offset+(m.Cols-1)*m.ColStride, -m.ColStride
	return m
}

// A tridiagonal is a real symmetric matrix with diagonal d, and e beside it, in the basis z.
type tridiagonal struct {
	env     *core.Env
	d, e    []float64
	z       *basis
	sweeps  int
	squared bool // the block at hand has the squares of e, which spares the roots but turns no vectors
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
	t.squared = t.z == nil && len(d) > smallSide && arith.IsFinite(largest(d)+largest(e))
	for lo := 0; lo < len(d); {
		hi := lo
		for hi < len(e) && e[hi] != 0 && !(math.Abs(e[hi]) <= math.Sqrt(math.Abs(d[hi]))*math.Sqrt(math.Abs(d[hi+1]))*epsilon) {
			hi++
		}
		for i := lo; t.squared && i < hi; i++ {
			e[i] *= e[i]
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
			square := t.e[m+back]
			if !t.squared {
				square *= square
			}
			if square <= float64(epsilon*epsilon*math.Abs(d[m])*math.Abs(d[m+step]))+minNormal {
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
			d[i], d[i+1], c, s = symmetricPair(d[i], t.beside(i), d[i+1])
			t.z.rotate(i, i+1, c, s)
			l += 2 * step
		default:
			t.sweep(l, m, step)
		}
	}
}

// beside returns element i of e, though without its sign if that is squared.
func (t *tridiagonal) beside(i int) float64 {
	if t.squared {
		return math.Sqrt(t.e[i])
	}
	return t.e[i]
}

// sweep chases a bulge from m to l, with Wilkinson's shift.
func (t *tridiagonal) sweep(l, m, step int) {
	d, e, back := t.d, t.e, min(step, 0)
	g := (d[l+step] - d[l]) / (2 * t.beside(l+back))
	g = d[m] - d[l] + t.beside(l+back)/(g+math.Copysign(hypot(g, 1), g))
	if t.sweeps++; t.sweeps > 30*len(d) || math.IsNaN(g) {
		fault.Raise(fault.LinAlg, "Eigenvalues did not converge")
	}
	t.env.Poll()
	if t.squared {
		t.sweepSquared(l, m, step, g)
		return
	}
	c, s, p := 1.0, 1.0, 0.0
	for next := m; next != l; next -= step {
		i := next - step
		f, b := s*e[i+back], float64(c*e[i+back])
		var r float64
		c, s, r = givens(g, f)
		if next != m {
			e[next+back] = r
		}
		g = d[next] - p
		r = twoProducts(d[i]-g, s, 2*c, b)
		p = float64(s * r)
		d[next], g = g+p, float64(c*r)-b
		t.z.rotate(next, i, c, s)
	}
	d[l] -= p
	e[l+back] = g
}

// sweepSquared is the sweep of Pal, Walker and Kahan, in which the cosines and the sines
// are squared too. It starts from d[m] less the shift.
func (t *tridiagonal) sweepSquared(l, m, step int, gamma float64) {
	d, e, back := t.d, t.e, min(step, 0)
	shift, c, s, p := d[m]-gamma, 1.0, 0.0, float64(gamma*gamma)
	for next := m; next != l; next -= step {
		i := next - step
		b := e[i+back]
		r := p + b
		if next != m {
			e[next+back] = s * r
		}
		lastC, lastGamma := c, gamma
		c, s = p/r, b/r
		inverse := r / p // which the next p need not wait for, as it would for a division by c
		gamma = twoProducts(c, d[i]-shift, -s, lastGamma)
		d[next] = lastGamma + (d[i] - gamma)
		switch {
		case c > 0x1p-900:
			p = float64(gamma * gamma * inverse)
		case c != 0:
			p = gamma * gamma / c
		default:
			p = float64(lastC * b)
		}
	}
	d[l], e[l+back] = shift+gamma, s*p
}
