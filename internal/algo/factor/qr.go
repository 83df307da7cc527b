package factor

import (
	"math"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/base/arith"
)

// blockReflectors is the number of reflectors that are applied as one.
const blockReflectors = 48

// reflectors is the unitary product of the matrices I - τvvᴴ. Each v starts with a one,
// which is not stored, on the diagonal of vectors, and goes on below it.
type reflectors[T Scalar] struct {
	vectors matrix[T]
	taus    []T
}

// part returns n of the reflectors from the ith on, which leave the first i rows alone.
func (q reflectors[T]) part(i, n int) reflectors[T] {
	return reflectors[T]{q.vectors.Block(i, i, q.vectors.Rows-i, n), q.taus[i : i+n]}
}

// reflector finds the reflector whose adjoint turns x into a real multiple of the first
// axis. It leaves that multiple in x[0] and the rest of v after it, and returns τ.
func (s *Solver[T]) reflector(x []T) T {
	alpha, rest := x[0], s.norm(x[1:])
	if rest == 0 && im(alpha) == 0 {
		return 0
	}
	length := hypot(abs(alpha), rest)
	if length < 0x1p-960 { // too few bits are left for v to be accurate
		shift(asReals(x), 200)
		tau := s.reflector(x)
		shift(asReals(x[:1]), -200)
		return tau
	}
	beta := fromReal[T](-math.Copysign(length, re(alpha)))
	divide(x[1:], alpha-beta)
	x[0] = beta
	return quo(beta-alpha, beta)
}

// apply replaces c with qc, or with qᴴc.
func (s *Solver[T]) apply(q reflectors[T], c matrix[T], adjoint bool) {
	size, small := blockReflectors, isSmall(c) || !isComplex[T]() && len(q.taus) <= 4 && c.Rows*c.Cols <= 1<<17
	if c.Cols < 4 || small {
		size = 1
	}
	blocks := arith.CeilDiv(len(q.taus), size)
	for b := range blocks {
		if !adjoint {
			b = blocks - 1 - b
		}
		i := b * size
		if small {
			q.applyOne(i, &c, adjoint)
		} else {
			s.applyBlock(q.part(i, min(size, len(q.taus)-i)), from(c, i, 0), adjoint)
		}
	}
}

// isSmall reports whether reflectors are best applied to c one by one.
func isSmall[T Scalar](c matrix[T]) bool {
	return c.Rows*c.Cols <= smallSide*smallSide/4 || !isComplex[T]() && c.Rows*c.Cols <= smallSide*smallSide
}

// applyOne applies reflector i without the matrix product.
func (q *reflectors[T]) applyOne(i int, c *matrix[T], adjoint bool) {
	if !isComplex[T]() && c.Rows-i > 4 && q.taus[i] != 0 {
		reflectSmall(asReals(column(q.vectors, i)[i:]), re(q.taus[i]), new(realMatrix(*c)), i)
		return
	}
	tail, tau := column(q.vectors, i)[i+1:], q.taus[i]
	if adjoint {
		tau = conj(tau)
	}
	for j := 0; j < c.Cols && tau != 0; j++ {
		col := c.Data[c.Offset+j*c.ColStride:][i:c.Rows]
		rest := col[1:][:len(tail)]
		sum := mul(col[0]+conjugateDot(tail, rest), tau)
		col[0] -= sum
		subtractScaled(rest, tail, sum)
	}
}

func conjugateDot[T Scalar](x, y []T) T {
	a, b := asReals(x), asReals(y[:len(x)])
	if !isComplex[T]() {
		total := 0.0
		for k, v := range a {
			total += float64(v * b[k])
		}
		return fromReal[T](total)
	}
	// By parts, which stay in registers.
	var re, im float64
	for k := 0; k+1 < len(a); k += 2 {
		re, im = re+twoProducts(a[k], b[k], a[k+1], b[k+1]), im+(float64(a[k]*b[k+1])-float64(a[k+1]*b[k]))
	}
	return any(complex(re, im)).(T)
}

// applyBlock applies reflectors in the form I - VTVᴴ, where T is an upper triangle.
func (s *Solver[T]) applyBlock(q reflectors[T], c matrix[T], adjoint bool) {
	n := len(q.taus)
	if c.Cols == 0 || n == 1 && q.taus[0] == 0 {
		return
	}
	s.env.Poll()
	// V is the vectors with their top made explicit for the while.
	v, top := q.vectors, q.vectors.Block(0, 0, n, n)
	saved, t := s.clone(top), s.zeros(n, n)
	for j, tau := range q.taus {
		col := column(top, j)
		clear(col[:j])
		col[j], *t.At(j, j) = 1, tau
	}
	vh := s.adjoint(v)
	if n > 1 {
		gram := s.product(vh, v)
		for j, tau := range q.taus {
			s.subtract(t.Block(0, j, j, 1), t.Block(0, 0, j, j), gram.Block(0, j, j, 1))
			scale(column(t, j)[:j], tau)
		}
	}
	if adjoint {
		t = s.adjoint(t)
	}
	s.subtract(c, v, s.product(t, s.product(vh, c)))
	gemm.Copy(top, saved)
}

// expand returns the first cols columns of q.
func (s *Solver[T]) expand(q reflectors[T], cols int) matrix[T] {
	m := s.identity(q.vectors.Rows, cols)
	s.expandInto(m, q)
	return m
}

// expandInto is apply for an identity matrix, whose first columns the later reflectors leave alone.
func (s *Solver[T]) expandInto(m matrix[T], q reflectors[T]) {
	if isSmall(m) {
		for i := len(q.taus) - 1; i >= 0; i-- {
			q.applyOne(i, new(from(m, 0, i)), false)
		}
		return
	}
	for end := len(q.taus); end > 0; end -= blockReflectors {
		i := max(end-blockReflectors, 0)
		s.apply(q.part(i, end-i), from(m, i, i), false)
	}
}

// triangulate replaces a with R, on and above the diagonal, and returns the Q that lies below it.
func (s *Solver[T]) triangulate(a matrix[T]) reflectors[T] {
	k := min(a.Rows, a.Cols)
	q := reflectors[T]{a.Block(0, 0, a.Rows, k), s.vector(k)}
	s.reflectColumns(q)
	s.apply(q, from(a, 0, k), true)
	return q
}

func (s *Solver[T]) reflectColumns(q reflectors[T]) {
	switch k := len(q.taus); {
	case k <= 1 || isSmall(q.vectors):
		for j := range k {
			q.taus[j] = s.reflector(column(q.vectors, j)[j:])
			q.applyOne(j, new(from(q.vectors, 0, j+1)), true)
		}
	default:
		for i, n := 0, min((k+1)/2, blockReflectors); i < k; i += n {
			part := q.part(i, min(n, k-i))
			s.reflectColumns(part)
			s.apply(part, from(q.vectors, i, i+len(part.taus)), true)
		}
	}
}

// upperPart returns a copy of the first rows of a with zeros below the diagonal.
func (s *Solver[T]) upperPart(a matrix[T], rows int) matrix[T] {
	r := s.zeros(rows, a.Cols)
	for j := 0; rows > 0 && j < a.Cols; j++ {
		copy(column(r, j), column(a, j)[:min(j+1, rows)])
	}
	return r
}

// QR stores a unitary q and an upper triangular r for which qr = a. The rows of r decide
// whether q is square. A q without columns is not computed.
func (s *Solver[T]) QR(q, r, a matrix[T]) {
	work := s.clone(a)
	h := s.triangulate(work)
	gemm.Copy(r, s.upperPart(work, r.Rows))
	if q.Cols > 0 {
		gemm.Copy(q, s.expand(h, q.Cols))
	}
}

// RawQR stores the factorisation as LAPACK keeps it: R and the reflectors' vectors in h, and their τ in taus.
func (s *Solver[T]) RawQR(h matrix[T], taus []T, a matrix[T]) {
	work := s.clone(a)
	copy(taus, s.triangulate(work).taus)
	gemm.Copy(h, work)
}
