package linalg

import (
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/factor"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithUpper makes Cholesky read and return the upper triangle.
func WithUpper() np.Option { return npcall.Keyword("upper", true) }

// Cholesky returns the lower triangle L for which LLᴴ = a. It reads only the lower triangle of a,
// and fails with ErrNotPositiveDefinite if there is no such L. Option: WithUpper.
func Cholesky(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("cholesky", opts, "upper")
	matrices := c.load(c.squares(a))
	l := c.zeros(c.workType(), matrices.Shape())
	each := either(c, choleskyEach[float64], choleskyEach[complex128])
	if c.Bool("upper", false) {
		each(c, matrices.MT(), l.MT())
	} else {
		each(c, matrices, l)
	}
	return c.result(l), nil
}

func choleskyEach[T factor.Scalar](c *call, a, l *np.Array) {
	ls := stackOf[T](l)
	eachMatrix(c, a, 1, func(w *worker[T], i int, m gemm.Matrix[T]) { w.Cholesky(ls.At(i), m) })
}

// QR returns a q with orthonormal columns and an upper triangular r for which qr = a. Option:
// np.WithMode. "reduced", the default, gives q no more columns than a; "complete" makes it square;
// "r" leaves it nil; "raw" returns LAPACK's reflectors, transposed, and their factors instead.
func QR(a any, opts ...np.Option) (q, r *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("qr", opts, "mode")
	mode, matrices := c.Choice("mode", "reduced", "complete", "r", "raw"), c.load(c.matrices(a))
	stack, m, n := dims(matrices)
	k, dt, each := min(m, n), c.workType(), either(c, qrEach[float64], qrEach[complex128])
	switch mode {
	case "raw":
		h, taus := c.zeros(dt, stack, m, n), c.zeros(dt, stack, k)
		either(c, rawQREach[float64], rawQREach[complex128])(c, matrices, h, taus)
		return c.result(h).MT(), c.result(taus), nil
	case "r":
		r = c.zeros(dt, stack, k, n)
		each(c, matrices, c.zeros(dt, stack, 0, 0), r)
		return nil, c.result(r), nil
	case "complete":
		k = m
	}
	unitary, triangle := c.zeros(dt, stack, m, k), c.zeros(dt, stack, k, n)
	each(c, matrices, unitary, triangle)
	return c.result(unitary), c.result(triangle), nil
}

func qrEach[T factor.Scalar](c *call, a, q, r *np.Array) {
	qs, rs := stackOf[T](q), stackOf[T](r)
	eachMatrix(c, a, 4, func(w *worker[T], i int, m gemm.Matrix[T]) { w.QR(qs.At(i), rs.At(i), m) })
}

func rawQREach[T factor.Scalar](c *call, a, h, taus *np.Array) {
	hs := stackOf[T](h)
	eachMatrix(c, a, 2, func(w *worker[T], i int, m gemm.Matrix[T]) { w.RawQR(hs.At(i), vectorOf[T](taus, i), m) })
}

// Eig returns the eigenvalues of a, in no set order, and the matching right eigenvectors as columns
// of length one. Both are complex, also for a real matrix. It fails on NaN or Inf.
func Eig(a any, opts ...np.Option) (values, vectors *np.Array, err error) {
	defer np.Catch(&err)
	values, vectors = begin("eig", opts).eig(a, true)
	return values, vectors, nil
}

// EigVals returns the eigenvalues of Eig alone, sooner.
func EigVals(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	values, _ := begin("eigvals", opts).eig(a, false)
	return values, nil
}

// vectorsFor returns room for the eigenvectors of a, which is empty if they are not wanted.
func (c *call) vectorsFor(a *np.Array, dt dtype.DType, wanted bool) *np.Array {
	stack, n, _ := dims(a)
	if !wanted {
		n = 0
	}
	return c.zeros(dt, stack, n, n)
}

func (c *call) eig(x any, wantVectors bool) (values, vectors *np.Array) {
	a := c.load(c.squares(x))
	stack, n, _ := dims(a)
	values, vectors = c.zeros(dtype.Complex128, stack, n), c.vectorsFor(a, dtype.Complex128, wantVectors)
	either(c, eigEach[float64], eigEach[complex128])(c, a, values, vectors)
	return c.result(values), c.result(vectors)
}

func eigEach[T factor.Scalar](c *call, a, values, vectors *np.Array) {
	vs := stackOf[complex128](vectors)
	eachMatrix(c, a, 30, func(w *worker[T], i int, m gemm.Matrix[T]) { w.Eig(vectorOf[complex128](values, i), vs.At(i), m) })
}

// WithUPLO says which triangle of a Hermitian matrix is read: "L", the default, or "U".
func WithUPLO(triangle string) np.Option { return npcall.Keyword("UPLO", triangle) }

// Eigh returns the eigenvalues of a symmetric or Hermitian matrix, which are real, in ascending
// order, and the matching orthonormal eigenvectors as columns. Option: WithUPLO.
func Eigh(a any, opts ...np.Option) (values, vectors *np.Array, err error) {
	defer np.Catch(&err)
	values, vectors = begin("eigh", opts, "UPLO").eigh(a, true)
	return values, vectors, nil
}

// EigValsh returns the eigenvalues of Eigh alone, sooner. Option: WithUPLO.
func EigValsh(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	values, _ := begin("eigvalsh", opts, "UPLO").eigh(a, false)
	return values, nil
}

func (c *call) eigh(x any, wantVectors bool) (values, vectors *np.Array) {
	triangle := strings.ToUpper(c.String("UPLO", "L"))
	if triangle != "L" && triangle != "U" {
		c.Fail(fault.Value, "UPLO argument must be 'L' or 'U'")
	}
	a := c.load(c.squares(x))
	stack, n, _ := dims(a)
	values, vectors = c.zeros(dtype.Float64, stack, n), c.vectorsFor(a, c.workType(), wantVectors)
	either(c, eighEach[float64], eighEach[complex128])(c, a, values, vectors, triangle == "U")
	return c.result(values), c.result(vectors)
}

func eighEach[T factor.Scalar](c *call, a, values, vectors *np.Array, readUpper bool) {
	vs := stackOf[T](vectors)
	eachMatrix(c, a, 10, func(w *worker[T], i int, m gemm.Matrix[T]) {
		w.Eigh(vectorOf[float64](values, i), vs.At(i), m, readUpper)
	})
}
