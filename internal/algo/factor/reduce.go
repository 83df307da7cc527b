package factor

import "github.com/numjit/numjit/internal/algo/gemm"

// deferredRank is the number of updates that are gathered into one matrix product.
const deferredRank = 32

// A deferred is the matrix a - xyᵀ, whose updates of rank one wait in the columns of x and y.
// Its methods concern the part that remains, from row i and column j on.
type deferred[T Scalar] struct {
	*Solver[T]
	a, x, y matrix[T]
	rank    int
	direct  bool // reflectors are applied by the loops for small matrices
}

// deferUpdates defers nothing if atOnce. A real matrix then uses x as room for two vectors.
func (s *Solver[T]) deferUpdates(a matrix[T], atOnce bool) deferred[T] {
	room := min(deferredRank, 2*a.Cols)
	if atOnce {
		room = 2
	}
	return deferred[T]{s, a, s.zeros(a.Rows, room), s.zeros(a.Cols, room), 0, atOnce && !isComplex[T]()}
}

func (d *deferred[T]) factors(i, j int) (x, yt matrix[T]) {
	return d.x.Block(i, 0, d.x.Rows-i, d.rank), d.y.Block(j, 0, d.y.Rows-j, d.rank).T()
}

// settle carries out the updates on a block that starts at (i, j).
func (d *deferred[T]) settle(i, j, rows, cols int) {
	if d.rank == 0 {
		return
	}
	x, yt := d.factors(i, j)
	d.subtract(d.a.Block(i, j, rows, cols), x.Block(0, 0, rows, d.rank), yt.Block(0, 0, d.rank, cols))
}

// makeRoom settles all that remains if two more updates would not fit.
func (d *deferred[T]) makeRoom(i, j int) {
	d.env.Poll()
	if d.rank+2 > d.x.Cols {
		d.settle(i, j, d.a.Rows-i, d.a.Cols-j)
		d.rank = 0
	}
}

// next returns the two vectors of the update that is offset places after the last.
func (d *deferred[T]) next(i, j, offset int) (x, y []T) {
	return column(d.x, d.rank+offset)[i:], column(d.y, d.rank+offset)[j:]
}

// multiply sets dst to (a - xy)v.
func (s *Solver[T]) multiply(dst []T, a, x, y matrix[T], v []T) {
	gemm.Mul(s.env, asColumn(dst), a, asColumn(v), gemm.Set)
	if x.Cols > 0 {
		s.subtract(asColumn(dst), x, s.product(y, asColumn(v)))
	}
}

// reflectLeft multiplies what remains by the adjoint of a reflector, from the left.
// The first element of its vector h stands for a one.
func (d *deferred[T]) reflectLeft(i, j int, h []T, tau T) {
	if d.direct {
		reflectSmall(asReals(h), re(tau), new(realMatrix(from(d.a, 0, j))), i)
		return
	}
	u, w := d.next(i, j, 0)
	setVector(u, h[1:])
	conjugate(u)
	x, yt := d.factors(i, j)
	d.multiply(w, from(d.a, i, j).T(), yt.T(), x.T(), u)
	conjugate(u)
	scale(w, conj(tau))
	d.rank++
}

// reflectRight multiplies what remains by a reflector, from the right.
func (d *deferred[T]) reflectRight(i, j int, h []T, tau T) {
	if d.direct {
		v := column(d.x, 0)[:len(h)]
		setVector(v, h[1:])
		reflectRightSmall(new(realMatrix(from(d.a, i, j))), asReals(v), re(tau), asReals(column(d.x, 1)))
		return
	}
	w, v := d.next(i, j, 0)
	setVector(v, h[1:])
	x, yt := d.factors(i, j)
	d.multiply(w, from(d.a, i, j), x, yt, v)
	scale(w, tau)
	conjugate(v)
	d.rank++
}

// reflectBoth is reflectLeft and reflectRight for a Hermitian matrix, in one pass over it.
func (d *deferred[T]) reflectBoth(i int, h []T, tau T) {
	if d.direct {
		reflectBothSmall(from(d.a, i, i), h, tau, column(d.x, 0), column(d.x, 1))
		return
	}
	v, wConj := d.next(i, i, 0)
	w, vConj := d.next(i, i, 1)
	setVector(v, h[1:])
	copy(vConj, v)
	conjugate(vConj)
	// The transpose gives the conjugate, and reads a along its columns.
	x, yt := d.factors(i, i)
	d.multiply(wConj, from(d.a, i, i).T(), yt.T(), x.T(), vConj)
	scale(wConj, conj(tau))
	copy(w, wConj)
	conjugate(w)
	subtractScaled(w, v, quo(mul(tau, conjugateDot(w, v)), 2))
	copy(wConj, w)
	conjugate(wConj)
	d.rank += 2
}

func setVector[T Scalar](v, tail []T) {
	v[0] = 1
	copy(v[1:], tail)
}

// directSide is the side of the largest Hermitian matrix that is quickest to reduce without deferring.
func directSide[T Scalar]() int {
	if isComplex[T]() {
		return 20
	}
	return 2 * smallSide
}

// tridiagonalise finds the real tridiagonal QᴴaQ of a Hermitian matrix, which it destroys.
// The reflectors of Q leave the first row alone.
func (s *Solver[T]) tridiagonalise(a matrix[T], diagonal, beside []float64) reflectors[T] {
	n := a.Rows
	q, d := reflectors[T]{a.Block(1, 0, n-1, n-1), s.vector(n - 1)}, s.deferUpdates(a, n <= directSide[T]())
	for j := range n {
		if n-j <= directSide[T]() && !d.direct {
			d.settle(j, j, n-j, n-j)
			d.rank, d.direct = 0, true
		}
		d.settle(j, j, n-j, 1)
		col := column(a, j)[j:]
		diagonal[j] = re(col[0])
		if j == n-1 {
			break
		}
		q.taus[j] = s.reflector(col[1:])
		beside[j] = re(col[1])
		if q.taus[j] != 0 {
			d.makeRoom(j+1, j+1)
			d.reflectBoth(j+1, col[1:], q.taus[j])
		}
	}
	return q
}

// bidiagonalise finds the real upper bidiagonal QᴴaP of a tall matrix, which it destroys.
// The reflectors of P leave the first row alone.
func (s *Solver[T]) bidiagonalise(a matrix[T], diagonal, above []float64) (q, p reflectors[T]) {
	// Deferring leaves more noise in the zero singular values, which pinv's default cut-off
	// would take for rank. LAPACK too defers only beyond this size.
	m, n, d := a.Rows, a.Cols, s.deferUpdates(a, a.Cols <= 128)
	q, p = reflectors[T]{a, s.vector(n)}, reflectors[T]{s.zeros(n-1, n-1), s.vector(n - 1)}
	for j := range n {
		d.makeRoom(j, j)
		d.settle(j, j, m-j, 1)
		col := column(a, j)[j:]
		q.taus[j] = s.reflector(col)
		diagonal[j] = re(col[0])
		if j == n-1 {
			break
		}
		d.reflectLeft(j, j+1, col, q.taus[j])
		d.settle(j, j+1, 1, n-j-1)
		row := column(p.vectors, j)[j:]
		gemm.Copy(asColumn(row).T(), a.Block(j, j+1, 1, len(row)))
		conjugate(row)
		p.taus[j] = s.reflector(row)
		above[j] = re(row[0])
		d.makeRoom(j+1, j+1)
		d.reflectRight(j+1, j+1, row, p.taus[j])
	}
	return q, p
}

// expandBordered returns the matrix of reflectors that leave the first row alone.
func (s *Solver[T]) expandBordered(q reflectors[T]) matrix[T] {
	m := s.identity(len(q.taus)+1, len(q.taus)+1)
	s.expandInto(from(m, 1, 1), q)
	return m
}
