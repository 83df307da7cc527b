// Package linalg is NumPy's np.linalg: linear systems, factorisations, eigenvalues and norms.
//
// An operand is anything that package np takes. One of more than two axes is a stack of
// matrices in its last two, and the results are stacked likewise. Systems and factorisations
// are computed in double precision; the results are in single precision if all the operands
// are, and float16 is refused. Results are new arrays unless a function says otherwise.
//
// Every function takes np.WithContext, and returns its failure as an *np.Error instead of panicking.
package linalg

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/factor"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/np"
)

// Errors for errors.Is.
var (
	// ErrLinAlg is NumPy's LinAlgError. It matches the other two, an operand that is not a
	// matrix or not square, which is np.ErrShape too, and an iteration that does not converge, as on NaN.
	ErrLinAlg error = fault.LinAlg
	// ErrSingular is a matrix whose elimination meets a pivot of exactly zero.
	ErrSingular error = factor.ErrSingular
	// ErrNotPositiveDefinite is a matrix that has no Cholesky factor.
	ErrNotPositiveDefinite error = factor.ErrNotPositiveDefinite
)

// A call is one call of a public function.
type call struct {
	npcall.Call
	complex, double bool // whether any operand that was loaded is so
}

func begin(name string, opts []np.Option, keys ...string) *call {
	return &call{Call: npcall.Begin(name, opts, keys...)}
}

// matrices returns x, which must be a stack of matrices.
func (c *call) matrices(x any) *np.Array {
	a := c.Array(x)
	if a.NDim() < 2 {
		c.Fail(fault.MatrixShape, "%d-dimensional array given. Array must be at least two-dimensional", a.NDim())
	}
	return a
}

// squares returns x, which must be a stack of square matrices.
func (c *call) squares(x any) *np.Array {
	a := c.matrices(x)
	if _, m, n := dims(a); m != n {
		c.Fail(fault.MatrixShape, "the last 2 dimensions of shape %s must be square", layout.Format(a.Shape()))
	}
	return a
}

// dims returns the shape of a stack, which may be appended to, and of its matrices.
func dims(a *np.Array) (stack []int, rows, cols int) {
	shape := npcall.Header(a).Shape()
	n := len(shape) - 2
	return shape[:n:n], shape[n], shape[n+1]
}

// admit lets a decide the dtypes of the work and the results.
func (c *call) admit(a *np.Array) *np.Array {
	dt := a.DType().Native()
	if dt == dtype.Float16 || !dt.IsNumeric() && dt != dtype.Bool {
		c.Fail(fault.Type, "array type %s is unsupported in linalg", dt)
	}
	c.complex = c.complex || dt.Kind() == dtype.KindComplex
	c.double = c.double || dt != dtype.Float32 && dt != dtype.Complex64
	return a
}

// workType returns the dtype of the arithmetic.
func (c *call) workType() dtype.DType { return either(c, dtype.Float64, dtype.Complex128) }

// either chooses between what suits real and complex operands.
func either[T any](c *call, ifReal, ifComplex T) T {
	if c.complex {
		return ifComplex
	}
	return ifReal
}

// load admits a and returns it in memory that a solver can read.
func (c *call) load(a *np.Array) *np.Array {
	if h := npcall.Header(c.admit(a)); h.DType() == c.workType() && gemm.Readable(h) && !h.Is(core.Mapped) {
		return a
	}
	return a.AsType(c.workType(), c.Pass()...)
}

// zeros returns a new stack of arrays that each have the given shape.
func (c *call) zeros(dt dtype.DType, stack []int, shape ...int) *np.Array {
	return c.Zeros(dt, append(stack, shape...)...)
}

// identities returns a new stack of identity matrices.
func (c *call) identities(dt dtype.DType, stack []int, n int) *np.Array {
	a := c.zeros(dt, stack, n, n)
	strides := npcall.Header(a).Strides()
	step := strides[len(stack)] + dt.ItemSize()
	diagonals := npcall.Header(a).View(dt, 0, append(stack, n), append(strides[:len(stack):len(stack)], step))
	(*np.Array)(diagonals).FillInPlace(1)
	return a
}

// result rounds a to the precision of the operands.
func (c *call) result(a *np.Array) *np.Array {
	switch {
	case c.double:
		return a
	case a.DType() == dtype.Complex128:
		return a.AsType(dtype.Complex64, c.Pass()...)
	}
	return a.AsType(dtype.Float32, c.Pass()...)
}

func stackOf[T factor.Scalar](a *np.Array) *gemm.Stack[T] {
	return new(gemm.StackOf[T](npcall.Header(a)))
}

// vectorOf returns vector i of a new stack of vectors.
func vectorOf[T any](a *np.Array, i int) []T {
	n := npcall.Header(a).Shape()[a.NDim()-1]
	return core.Elements[T](npcall.Header(a))[i*n:][:n]
}

// A worker is the memory that one thread uses for the matrices of a stack.
type worker[T factor.Scalar] struct {
	*factor.Solver[T]
	lu factor.LU[T]
}

// eachMatrix calls do for each matrix of a, on several threads if that pays. One call takes
// about as long as effort eliminations.
func eachMatrix[T factor.Scalar](c *call, a *np.Array, effort float64, do func(w *worker[T], i int, m gemm.Matrix[T])) {
	_, m, n := dims(a)
	stack := stackOf[T](a)
	nanos := effort * (gemm.Nanos[T](m, n, min(m, n)) + 20*float64(m*n))
	parallel.For(c.Env, stack.Len(), nanos, func(lo, hi int) {
		w := &worker[T]{Solver: factor.NewSolver[T](c.Env)}
		defer w.Release()
		for i := lo; i < hi; i++ {
			do(w, i, stack.At(i))
		}
	})
}
