package factor

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/algo/gemm"
)

// Divide and conquer finds singular vectors as it does eigenvectors. A bidiagonal matrix is two
// halves with a row between them, and each half but the last has one more column than rows. In
// the bases of the halves it is a diagonal D whose zero lies in that row, plus the row z. The
// squares of its singular values are the eigenvalues of D² + zzᵀ, and the right vectors are
// the eigenvectors. The cuts and the signs are those of LAPACK, which shows in NumPy's results.

// conquerBidiagonal is b.diagonalise for a large matrix without bases. It returns the vectors.
func conquerBidiagonal(s *Solver[float64], b bidiagonal) (u, v matrix[float64]) {
	d, e, n := b.d, b.e, len(b.d)
	u, v = s.identity(n, n), s.identity(n, n)
	top := max(largest(d), largest(e))
	if top == 0 {
		return u, v
	}
	const negligible = 0.9 * epsilon
	divide(e, top)
	for i, x := range d {
		d[i] = math.Copysign(max(math.Abs(x/top), negligible), x)
	}
	c := newConqueror(s, n)
	for lo, hi := 0, 1; hi <= n; hi++ {
		if hi == n || math.Abs(e[hi-1]) < negligible {
			size, depth := hi-lo, 0
			for size > leafSide && (leafSide+1)<<depth <= size {
				depth++
			}
			c.conquerBidiagonal(d[lo:hi], e[lo:hi-1], u.Block(lo, lo, size, size), v.Block(lo, lo, size, size), depth)
			lo = hi
		}
	}
	scale(d, top)
	sortPairs(d, -1, newBasis(s.env, u), newBasis(s.env, v))
	return u, v
}

// conquerBidiagonal solves a block, whose vectors start as the identity. If e is as long as d,
// the block has a column more, and the last of the right vectors is its null vector.
func (c *conqueror) conquerBidiagonal(d, e []float64, u, v matrix[float64], depth int) {
	n, mid := len(d), len(d)/2
	if depth == 0 {
		leaf := bidiagonal{c.env, d, e, newBasis(c.env, u), newBasis(c.env, v)}
		if len(e) == n {
			leaf.dropColumn()
		}
		leaf.diagonalise()
		return
	}
	alpha, beta := d[mid], e[mid]
	c.conquerBidiagonal(d[:mid], e[:mid], u.Block(0, 0, mid, mid), v.Block(0, 0, mid+1, mid+1), depth-1)
	c.conquerBidiagonal(d[mid+1:], e[mid+1:], from(u, mid+1, mid+1), from(v, mid+1, mid+1), depth-1)

	d[mid] = 0
	m := merge{conqueror: c, d: d, z: c.floats(v.Cols), rho: 1, vectors: v, half: mid + 1, reach: make([]halves, n)}
	for j := range m.z {
		if m.z[j] = alpha * *v.At(mid, j); j > mid {
			m.z[j] = beta * *v.At(mid+1, j)
		}
	}
	for j := mid + 1; j < n; j++ {
		m.reach[j] = bottom
	}
	m.reach[mid] = both
	m.runSingular(u, 64*epsilon*max(largest(d), math.Abs(alpha), math.Abs(beta)))
}

// dropColumn rotates the last column of a matrix that has one more than rows to zero.
func (b *bidiagonal) dropColumn() {
	last := len(b.d) - 1
	extra := b.e[last]
	b.e = b.e[:last]
	b.transpose()
	var c, s float64
	c, s, b.d[last] = givens(b.d[last], extra)
	b.u.rotate(last, last+1, c, s)
	b.transpose()
}

// runSingular merges two halves of a bidiagonal matrix, whose right vectors are m's and whose left ones are u.
func (m *merge) runSingular(u matrix[float64], tolerance float64) {
	n, mid := len(m.d), m.half-1
	if len(m.z) > n { // of the two null vectors, one takes all that the row has of them
		if length := hypot(m.z[mid], m.z[n]); length > tolerance {
			rotateColumns(m.vectors, mid, n, m.z[mid]/length, m.z[n]/length)
			m.z[mid] = length
		}
	}
	if math.Abs(m.z[mid]) <= tolerance {
		m.z[mid] = tolerance
	}
	others := slices.DeleteFunc(ascending(m.d), func(j int) bool { return j == mid })
	solved, open := m.deflate(others, tolerance, func(i, j int, c, s float64) bool {
		if m.d[j]-m.d[i] > tolerance {
			return false
		}
		rotateColumns(u, i, j, c, s)
		return true
	})
	if len(open) > 0 {
		m.d[open[0]] = max(m.d[open[0]], tolerance/2)
	}
	open = slices.Insert(open, 0, mid)

	poles, weights, values := m.gather(solved, open)
	length := m.norm(weights)
	divide(weights, length)
	for i, pole := range poles {
		poles[i] = float64(pole * pole)
	}
	m.rho = float64(length * length)
	grouped := m.byReach(open)
	turn := m.secularVectors(values[:len(open)], poles, weights, grouped)
	lengths := m.normaliseColumns(turn)
	for j, square := range values[:len(open)] {
		values[j] = math.Sqrt(square)
	}
	order := ascending(values)
	m.turnVectors(m.vectors, solved, open, grouped, turn, order)

	// A left vector is the matrix times the right one, and the row z gives -1 by the secular equation.
	for j := range open {
		for at, i := range grouped {
			if *turn.At(at, j) *= m.d[open[i]]; i == 0 {
				*turn.At(at, j) = -1 / lengths[j]
			}
		}
	}
	m.normaliseColumns(turn)
	m.turnVectors(u, solved, open, grouped, turn, order)
	for j, at := range order {
		m.d[j] = values[at]
	}
}

// conqueredSVD diagonalises b, or its transpose, and returns cols left vectors in the basis q and the right ones in the basis p.
func (s *Solver[T]) conqueredSVD(b bidiagonal, q, p reflectors[T], cols int, transposed bool) (u, v matrix[T]) {
	n := len(b.d)
	var rotations []gemm.Rotation
	if transposed {
		b.v = &basis{waiting: make([]gemm.Rotation, 0, n)}
		b.transpose()
		rotations = b.u.waiting
	}
	left, right := conquerBidiagonal(solverLike[float64](s), b)
	if transposed {
		for j := range n {
			x := column(left, j)
			for _, r := range slices.Backward(rotations) {
				x[r.I], x[r.J] = rotated(x[r.I], x[r.J], r.Cos, -r.Sin)
			}
		}
		left, right = right, left
	}
	u, v = s.identity(q.vectors.Rows, cols), s.zeros(n, n)
	copyReals(u, left)
	copyReals(v, right)
	s.apply(q, u, false)
	s.apply(p, from(v, 1, 0), false)
	return u, v
}

// copyReals stores src in the corner of dst.
func copyReals[T Scalar](dst matrix[T], src matrix[float64]) {
	for j := range src.Cols {
		to := column(dst, j)
		for i, x := range column(src, j) {
			to[i] = fromReal[T](x)
		}
	}
}
