package linalg

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/factor"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/np"
)

// Solve returns the x for which ax = b. If b has one axis it is a vector, and otherwise a
// stack of matrices that broadcasts with a. It fails with ErrSingular if a is singular.
func Solve(a, b any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("solve", opts)
	return c.solve(c.squares(a), c.Array(b)), nil
}

func (c *call) solve(a, b *np.Array) *np.Array {
	stack, n, _ := dims(a)
	columns := b
	if b.NDim() == 1 {
		columns = np.ExpandDims(b, 1)
	}
	if b.NDim() == 0 || npcall.Header(columns).Shape()[columns.NDim()-2] != n {
		c.Fail(fault.Shape, "a of shape %s does not match b of shape %s", layout.Format(a.Shape()), layout.Format(b.Shape()))
	}
	bStack, _, k := dims(columns)
	stack = slices.Clip(np.BroadcastShapes(stack, bStack))
	c.admit(b)
	a = np.BroadcastTo(c.load(a), append(stack, n, n))
	x := c.zeros(c.workType(), stack, n, k)
	np.CopyTo(x, columns, c.Pass()...)
	either(c, solveEach[float64], solveEach[complex128])(c, a, x, false)
	if b.NDim() == 1 {
		x = x.Reshape(append(stack, n)...)
	}
	return c.result(x)
}

// solveEach replaces each matrix of x with its solution. If lenient, that of a singular system is NaN.
func solveEach[T factor.Scalar](c *call, a, x *np.Array, lenient bool) {
	if a.Size() == 0 {
		return
	}
	xs := stackOf[T](x)
	eachMatrix(c, a, 1, func(w *worker[T], i int, m gemm.Matrix[T]) {
		w.lu.Factor(w.Solver, m)
		if lenient && w.lu.Singular() {
			factor.FillNaN(xs.At(i))
		} else {
			w.lu.Solve(xs.At(i))
		}
	})
}

// Inv returns the inverse of a. It fails with ErrSingular if there is none.
func Inv(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("inv", opts)
	return c.inverse(c.squares(a), false), nil
}

func (c *call) inverse(a *np.Array, lenient bool) *np.Array {
	a = c.load(a)
	stack, n, _ := dims(a)
	x := c.identities(c.workType(), stack, n)
	either(c, solveEach[float64], solveEach[complex128])(c, a, x, lenient)
	return c.result(x)
}

// Det returns the determinant of a.
func Det(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("det", opts)
	sign, logarithm := c.logDeterminant(a)
	if sign.NDim() == 0 && !c.complex && c.Env.Checked() == 0 {
		*realScalar(sign) *= scalar.Float(ops.Exp, *realScalar(logarithm))
		return c.result(sign), nil
	}
	c.Env = c.Env.ReportingAs("det")
	return c.result(sign.Mul(np.Exp(logarithm, c.Pass()...), c.With(np.WithErrState())...)), nil
}

// SLogDet returns the sign of the determinant of a and the logarithm of its magnitude, which
// stays finite where Det overflows. For a singular matrix they are 0 and -Inf.
func SLogDet(a any, opts ...np.Option) (sign, logAbsDet *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("slogdet", opts)
	sign, logAbsDet = c.logDeterminant(a)
	return c.result(sign), c.result(logAbsDet), nil
}

func (c *call) logDeterminant(x any) (sign, logarithm *np.Array) {
	a := c.load(c.squares(x))
	stack, n, _ := dims(a)
	sign, sizes := c.zeros(c.workType(), stack), c.zeros(dtype.Float64, stack, n)
	either(c, signEach[float64], signEach[complex128])(c, a, sign, sizes)
	if len(stack) == 0 && n < 8 { // the same sum, without the cost of starting kernels
		logarithm = c.zeros(dtype.Float64, nil)
		for _, size := range vectorOf[float64](sizes, 0) {
			*realScalar(logarithm) += scalar.Float(ops.Log, size)
		}
		return sign, logarithm
	}
	return sign, np.Log(sizes, c.With(np.WithErrState())...).Sum(c.With(np.Axis(-1), np.WithErrState())...)
}

func realScalar(a *np.Array) *float64 { return &core.Elements[float64](npcall.Header(a))[0] }

func signEach[T factor.Scalar](c *call, a, sign, sizes *np.Array) {
	signs := core.Elements[T](npcall.Header(sign))
	eachMatrix(c, a, 1, func(w *worker[T], i int, m gemm.Matrix[T]) {
		w.lu.Factor(w.Solver, m)
		signs[i] = w.lu.Sign(vectorOf[float64](sizes, i))
	})
}

// A LstsqResult is the solution of a least-squares problem.
type LstsqResult struct {
	X *np.Array // the solution
	// Residuals holds the squared length of each column of ax - b. It is empty unless a has
	// more rows than columns, and full rank.
	Residuals *np.Array
	Rank      int       // of a
	S         *np.Array // the singular values of a
}

// Lstsq finds the shortest x that minimises the length of ax - b, for one matrix a and a vector
// or matrix b. Option: np.WithRCond, by default the precision of float64 times a's longer side.
func Lstsq(a, b any, opts ...np.Option) (_ LstsqResult, err error) {
	defer np.Catch(&err)
	c := begin("lstsq", opts, "rcond")
	matrix, sides := c.Array(a), c.Array(b)
	columns := sides
	if sides.NDim() == 1 {
		columns = np.ExpandDims(sides, 1)
	}
	if matrix.NDim() != 2 || columns.NDim() != 2 || matrix.Len() != columns.Len() {
		c.Fail(fault.MatrixShape, "incompatible dimensions: a has shape %s and b %s", layout.Format(matrix.Shape()), layout.Format(sides.Shape()))
	}
	c.admit(columns)
	matrix = c.load(matrix)
	r := either(c, leastSquares[float64], leastSquares[complex128])(c, matrix, c.load(columns))
	if sides.NDim() == 1 {
		r.X = r.X.Ravel()
	}
	return LstsqResult{c.result(r.X), c.result(r.Residuals), r.Rank, c.result(r.S)}, nil
}

func leastSquares[T factor.Scalar](c *call, a, b *np.Array) LstsqResult {
	_, m, n := dims(a)
	_, _, k := dims(b)
	r := LstsqResult{X: c.Zeros(c.workType(), n, k), Residuals: c.Zeros(dtype.Float64, k), S: c.Zeros(dtype.Float64, min(m, n))}
	solver := factor.NewSolver[T](c.Env)
	defer solver.Release()
	r.Rank = solver.LeastSquares(stackOf[T](r.X).At(0), vectorOf[float64](r.Residuals, 0), vectorOf[float64](r.S, 0),
		stackOf[T](a).At(0), stackOf[T](b).At(0), c.Float("rcond", 0x1p-52*float64(max(m, n))))
	if r.Rank < n || m <= n {
		r.Residuals = c.Zeros(dtype.Float64, 0)
	}
	return r
}

// TensorSolve returns the x for which np.TensorDot(a, x), summed over all the axes of x, is b.
// Option: np.WithAxes, the axes of a to move to its end first.
func TensorSolve(a, b any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("tensorsolve", opts, "axes")
	tensor, sides := c.Array(a), c.Array(b)
	if axes := c.Ints("axes"); axes != nil {
		places := layout.Identity(max(tensor.NDim(), len(axes)))
		tensor = np.MoveAxis(tensor, axes, []int(places[len(places)-len(axes):]))
	}
	shape := tensor.Shape()[min(sides.NDim(), tensor.NDim()):]
	return c.solve(c.squared(tensor, layout.Size(shape)), sides.Ravel(c.Pass()...)).Reshape(shape...), nil
}

// squared returns a tensor as a matrix of n columns, which must be square.
func (c *call) squared(tensor *np.Array, n int) *np.Array {
	if layout.Size([]int{n, n}) != tensor.Size() {
		c.Fail(fault.MatrixShape, "a tensor of shape %s is not a square matrix of %d columns", layout.Format(tensor.Shape()), n)
	}
	return np.Reshape(tensor, []int{n, n}, c.Pass()...)
}

// WithInd sets how many axes of a tensor make up its rows.
func WithInd(ind int) np.Option { return npcall.Keyword("ind", ind) }

// TensorInv returns the inverse of a with respect to np.TensorDot. Option: WithInd (2).
func TensorInv(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("tensorinv", opts, "ind")
	tensor, ind := c.Array(a), c.Int("ind", 2)
	if ind <= 0 {
		c.Fail(fault.Value, "ind must be positive, not %d", ind)
	}
	shape, ind := tensor.Shape(), min(ind, tensor.NDim())
	return c.inverse(c.squared(tensor, layout.Size(shape[ind:])), false).Reshape(slices.Concat(shape[ind:], shape[:ind])...), nil
}
