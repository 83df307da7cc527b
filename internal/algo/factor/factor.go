// Package factor solves linear systems and factorises matrices, real and complex.
//
// It works in double precision on copies that are stored by columns, and leaves the bulk
// of the arithmetic to package gemm. The algorithms are those of LAPACK where its choices
// show in the result, such as the signs of singular vectors. Inputs and results are views
// of any strides. Every machine gives the same bits; see arithmetic.go. A failure
// panics with a fault of kind LinAlg.
package factor

import (
	"math"
	"unsafe"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// A Scalar is an element of a matrix.
type Scalar interface{ float64 | complex128 }

type matrix[T Scalar] = gemm.Matrix[T]

const (
	epsilon   = 0x1p-53
	minNormal = 0x1p-1022
	// panelCols is the size at which recursions on the matrix product stop.
	panelCols = 16
)

// A Solver holds the working memory of one goroutine.
type Solver[T Scalar] struct {
	*workspace
	rows []T // right-hand sides, turned to lie by rows
}

// NewSolver returns a solver that keeps to the limits of env. The caller must Release it.
func NewSolver[T Scalar](env *core.Env) *Solver[T] {
	return &Solver[T]{workspace: &workspace{env: env, limit: maxPooledBytes}}
}

// NewLastingSolver returns a solver for any number of calls. It needs no Release, as all its memory is the collector's.
func NewLastingSolver[T Scalar]() *Solver[T] {
	return &Solver[T]{workspace: new(workspace)}
}

// solverLike returns a solver of another type that shares the memory of s.
func solverLike[U, T Scalar](s *Solver[T]) *Solver[U] { return &Solver[U]{workspace: s.workspace} }

// vector returns n zeros.
func (s *Solver[T]) vector(n int) []T {
	return unsafe.Slice((*T)(s.take(n*int(unsafe.Sizeof(*new(T))))), n)
}

// floats returns n real zeros.
func (s *Solver[T]) floats(n int) []float64 { return asReals(s.vector(n))[:n] }

// zeros returns a matrix that is stored by columns.
func (s *Solver[T]) zeros(rows, cols int) matrix[T] {
	stride := rows
	if rows%128 == 0 && cols > 1 && rows > 0 {
		stride += 8 // or the elements of a row compete for one set of the cache
	}
	return matrix[T]{Data: s.vector(stride * cols), Rows: rows, Cols: cols, RowStride: 1, ColStride: stride}
}

func (s *Solver[T]) identity(rows, cols int) matrix[T] {
	m := s.zeros(rows, cols)
	for i := range min(rows, cols) {
		*m.At(i, i) = 1
	}
	return m
}

// clone returns a copy of m that is stored by columns.
func (s *Solver[T]) clone(m matrix[T]) matrix[T] {
	c := s.zeros(m.Rows, m.Cols)
	gemm.Copy(c, m)
	return c
}

// adjoint returns the conjugate transpose of m, to be read only.
func (s *Solver[T]) adjoint(m matrix[T]) matrix[T] {
	if isComplex[T]() {
		m = s.clone(m)
		conjugate(m.Data)
	}
	return m.T()
}

// product returns ab.
func (s *Solver[T]) product(a, b matrix[T]) matrix[T] {
	c := s.zeros(a.Rows, b.Cols)
	gemm.Mul(s.env, c, a, b, gemm.Set)
	return c
}

// subtract takes ab from c.
func (s *Solver[T]) subtract(c, a, b matrix[T]) {
	if a.Cols > 0 {
		gemm.Mul(s.env, c, a, b, gemm.Subtract)
	}
}

// column returns column j of a matrix that is stored by columns.
func column[T Scalar](m matrix[T], j int) []T {
	if m.Rows == 0 {
		return nil
	}
	return m.Data[m.Offset+j*m.ColStride:][:m.Rows]
}

func asColumn[T Scalar](v []T) matrix[T] { return gemm.Dense(v, 1, len(v)).T() }

// from returns the part of m from row i and column j on.
func from[T Scalar](m matrix[T], i, j int) matrix[T] { return m.Block(i, j, m.Rows-i, m.Cols-j) }

// split returns the size of the first half of a recursion, which suits the tiles of the product.
func split(n int) int { return arith.RoundUp(n/2, 8) }

func isComplex[T Scalar]() bool { return unsafe.Sizeof(*new(T)) == 16 }

// asReals views v as its real numbers, two to a complex element.
func asReals[T Scalar](v []T) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(v))), len(v)*int(unsafe.Sizeof(v[0])/8))
}

func re[T Scalar](z T) float64 { return *(*float64)(unsafe.Pointer(&z)) }

func im[T Scalar](z T) float64 {
	if unsafe.Sizeof(z) == 8 {
		return 0
	}
	return (*[2]float64)(unsafe.Pointer(&z))[1]
}

func fromReal[T Scalar](x float64) (z T) {
	*(*float64)(unsafe.Pointer(&z)) = x
	return z
}

func conj[T Scalar](z T) T {
	if unsafe.Sizeof(z) == 16 {
		parts := (*[2]float64)(unsafe.Pointer(&z))
		parts[1] = -parts[1]
	}
	return z
}

func abs[T Scalar](z T) float64 {
	if isComplex[T]() {
		return hypotByRatio(re(z), im(z))
	}
	return math.Abs(re(z))
}

// abs1 is a cheap measure of size.
func abs1[T Scalar](z T) float64 { return math.Abs(re(z)) + math.Abs(im(z)) }

func conjugate[T Scalar](v []T) {
	if isComplex[T]() {
		for i, z := range v {
			v[i] = conj(z)
		}
	}
}

// divide multiplies by the reciprocal, unless that would overflow.
func divide[T Scalar](v []T, by T) {
	if abs1(by) >= minNormal {
		scale(v, quo(1, by))
		return
	}
	for i := range v {
		v[i] = quo(v[i], by)
	}
}

// largest returns the greatest magnitude in v, or NaN if it holds one.
func largest(v []float64) float64 {
	var top uint64
	for _, x := range v {
		top = max(top, math.Float64bits(x)&^(1<<63))
	}
	return math.Float64frombits(top)
}

// normalise scales v by a power of two if its squares could overflow or vanish, and
// returns the exponent that undoes this.
func normalise(v []float64) int {
	top := largest(v)
	if top == 0 || !arith.IsFinite(top) || 0x1p-300 < top && top < 0x1p300 {
		return 0
	}
	_, exponent := math.Frexp(top)
	shift(v, -exponent)
	return exponent
}

func shift(v []float64, exponent int) {
	if exponent != 0 {
		for i, x := range v {
			v[i] = math.Ldexp(x, exponent)
		}
	}
}

// norm returns the length of v.
func (s *Solver[T]) norm(v []T) float64 {
	x := asReals(v)
	var sums [1]float64
	if len(x) <= 8 {
		sums[0] = realDot(x, 0, 1, x, 0, 1, len(x))
	} else {
		gemm.DotRows(sums[:], x, x, 0, 0)
	}
	sum := sums[0]
	if 0x1p-900 < sum && sum < 0x1p900 {
		return math.Sqrt(sum)
	}
	length := 0.0
	for _, part := range x {
		length = hypotByRatio(length, part)
	}
	return length
}
