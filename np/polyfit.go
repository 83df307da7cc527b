package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/factor"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops"
)

// Poly returns the polynomial that has the given roots and starts with 1, or the
// characteristic polynomial of a square matrix. It is real if the roots are in conjugate pairs.
func Poly(roots any, opts ...Option) *Array {
	c := begin("poly", opts)
	zeros := c.raised(c.array(roots), 1)
	switch shape := zeros.shape(); {
	case len(shape) == 2 && shape[0] == shape[1] && shape[0] > 0:
		zeros = c.eigenvalues(zeros)
	case len(shape) != 1:
		c.Fail(fault.Shape, "input must be a vector or a square matrix that is not empty, but has shape %s", layout.Format(shape))
	case shape[0] == 0:
		return c.operand(1.0)
	}
	dt, unchecked := c.solvedType(zeros), c.unchecked() // as NumPy's convolutions are
	if zeros.DType() == dtype.Object {
		dt = dtype.Object
	}
	zeros = c.operandOf(zeros, dt)
	p := c.zeros(dt, zeros.Size()+1)
	c.set(p, 1, 0)
	for i := range zeros.Size() {
		later, earlier := p.sliced(0, 1, i+1, 1), p.sliced(0, 0, i+1, 1)
		c.assign(later, unchecked.apply(ops.Subtract, later, unchecked.apply(ops.Multiply, earlier.Lazy(), c.index(zeros, i))))
	}
	if IsComplexObj(p) && ArrayEqual(Sort(zeros, c.pass()...), Sort(c.conjugated(zeros), c.pass()...)) {
		return c.dense(p.Real(), dt.Real())
	}
	return p
}

// Roots returns the roots of a polynomial, as the eigenvalues of its companion matrix. They
// are complex only if they must be. It fails for coefficients that are not finite.
func Roots(p any, opts ...Option) *Array {
	c := begin("roots", opts)
	whole := TrimZeros(c.polynomial(p), c.with(WithTrim("f"))...)
	a := TrimZeros(whole, c.pass()...)
	roots := c.zeros(dtype.Float64, 0)
	if n := a.Size() - 1; n > 0 {
		a = c.operandOf(a, c.solvedType(a))
		companion := Eye(n, c.with(WithK(-1), WithDType(a.DType()))...)
		c.set(companion, c.index(a, From(1)).Neg().Div(c.index(a, 0)), 0)
		if roots = c.eigenvalues(companion); !IsComplexObj(a) && !c.any(roots.Imag()) {
			roots = roots.Real()
		}
	}
	return Concatenate([]*Array{roots, c.zeros(roots.DType(), whole.Size()-a.Size())}, c.pass()...)
}

// solvedType returns the dtype of a solution that is computed from a.
func (c *call) solvedType(a *Array) dtype.DType {
	if dt := c.checkNumeric(a.DType()).Native(); dt.IsInexact() && minifloat.Of(dt) == nil {
		return dt
	}
	return dtype.Float64
}

// eigenvalues returns the complex eigenvalues of a square matrix, in its precision.
func (c *call) eigenvalues(a *Array) *Array {
	if !c.all(c.apply(ops.IsFinite, a)) {
		c.Fail(fault.LinAlg, "array must not contain infs or NaNs")
	}
	values := c.alloc(dtype.Complex128, a.Len())
	if IsComplexObj(a) {
		findEigenvalues[complex128](c, values, a)
	} else {
		findEigenvalues[float64](c, values, a)
	}
	return c.operandOf(values, fault.Must(dtype.Promote(c.solvedType(a), dtype.Complex64)))
}

func findEigenvalues[T factor.Scalar](c *call, values, a *Array) {
	solver := factor.NewSolver[T](c.Env)
	defer solver.Release()
	solver.Eig(core.Elements[complex128](values.core()), gemm.Matrix[complex128]{}, matrixOf[T](c, a))
}

// matrixOf returns a as a matrix of T, in a's own memory if it can.
func matrixOf[T factor.Scalar](c *call, a *Array) gemm.Matrix[T] {
	stack := gemm.StackOf[T](c.matrixOperand(a, dtype.Of[T]()))
	return stack.At(0)
}

// WithW gives PolyFit a weight for each point's residual: 1/σ for Gaussian errors.
func WithW(weights any) Option { return keyword("w", weights) }

// WithRCond sets the fraction of the largest singular value up to which others count as
// zero. For linalg.PInv it may be an array, with a value for each matrix.
func WithRCond(rcond any) Option { return keyword("rcond", rcond) }

// WithUnscaled makes PolyFitCov trust the weights, and not scale its result by the residuals.
func WithUnscaled() Option { return keyword("unscaled", true) }

// PolyFitResult is a fit and its diagnostics.
type PolyFitResult struct {
	Coefficients *Array
	Residuals    *Array // the sum of squares for each column of y; empty unless points are to spare
	Rank         int    // of the scaled Vandermonde matrix
	S            *Array // its singular values
	RCond        float64
}

// PolyFit returns the polynomial of the given degree that fits the points (x, y) best by
// least squares, or one for each column of y. It fails unless x is a vector as long as y,
// and finite. Options: WithW, WithRCond.
func PolyFit(x, y any, degree int, opts ...Option) *Array {
	c := begin("polyfit", opts, "rcond", "w")
	fit, _, _ := c.polyFit(x, y, degree)
	if fit.Rank <= degree {
		c.Env.Warn("RankWarning", "Polyfit may be poorly conditioned")
	}
	return fit.Coefficients
}

// PolyFitFull is PolyFit with diagnostics, as NumPy's is with full=True.
func PolyFitFull(x, y any, degree int, opts ...Option) PolyFitResult {
	c := begin("polyfit", opts, "rcond", "w")
	fit, _, _ := c.polyFit(x, y, degree)
	return fit
}

// PolyFitCov is PolyFit that also returns the covariance of the coefficients. It fails unless
// there are more points than coefficients, or WithUnscaled is given.
func PolyFitCov(x, y any, degree int, opts ...Option) (coefficients, covariance *Array) {
	c := begin("polyfit", opts, "rcond", "w", "unscaled")
	fit, design, scale := c.polyFit(x, y, degree)
	n, points := design.Len(), design.shape()[1]
	inverse := c.leastSquares(Dot(design, design.T(), c.pass()...), Eye(n, c.with(WithDType(design.DType()))...), 0)
	if inverse.Rank < n {
		fault.Check(factor.ErrSingular)
	}
	covariance = inverse.Coefficients.Div(Outer(scale, scale))
	if fit.Coefficients.NDim() == 2 {
		covariance = c.column(covariance, 1)
	}
	if c.Bool("unscaled", false) {
		return fit.Coefficients, covariance
	}
	if points <= n {
		c.Fail(fault.Value, "the number of data points must exceed order to scale the covariance matrix")
	}
	return fit.Coefficients, covariance.Mul(fit.Residuals.Div(points - n))
}

// polyFit also returns the powers of x, a row each, and the lengths by which it has divided them.
func (c *call) polyFit(x, y any, degree int) (fit PolyFitResult, design, scale *Array) {
	xs, ys := c.apply(ops.Add, c.array(x), 0.0), c.apply(ops.Add, c.array(y), 0.0)
	if degree < 0 {
		c.Fail(fault.Value, "expected deg >= 0")
	}
	if xs.DType() == dtype.Float16 || ys.DType() == dtype.Float16 {
		c.Fail(fault.Type, "array type float16 is unsupported in linalg")
	}
	if xs.NDim() != 1 || xs.Size() == 0 || ys.NDim() < 1 || ys.NDim() > 2 || ys.Len() != xs.Len() {
		c.Fail(fault.Type, "x must be a vector that is not empty, and y a vector or matrix as long, but they have shapes %s and %s",
			layout.Format(xs.shape()), layout.Format(ys.shape()))
	}
	design = c.alloc(c.resultType(xs, int64(0)), degree+1, xs.Size())
	c.set(design, 1, degree)
	for i := degree - 1; i >= 0; i-- {
		c.assign(c.index(design, i), c.apply(ops.Multiply, c.index(design, i+1).Lazy(), xs))
	}
	sides := c.column(ys, 2-ys.NDim())
	if c.Has("w") {
		weights := c.array(c.Any("w"))
		if !core.SameShape(weights.core(), xs.core()) {
			c.Fail(fault.Type, "w must be a vector as long as x, but has shape %s", layout.Format(weights.shape()))
		}
		Multiply(design, weights, c.with(Out(design))...)
		Multiply(sides, c.column(weights, 1), c.with(Out(sides))...)
	}
	scale = c.eval(c.apply(ops.Sqrt, Sum(design.Lazy().Mul(design), Axis(1), KeepDims())))
	if !c.all(c.apply(ops.IsFinite, Divide(design, scale, c.with(Out(design))...).Lazy())) {
		c.Fail(fault.LinAlg, "SVD did not converge in Linear Least Squares: x is not finite, or all zero")
	}
	epsilon := c.float(c.apply(ops.Spacing, c.scalar(1, xs.DType().Real())))
	fit = c.leastSquares(design.T(), sides, c.Float("rcond", float64(xs.Size())*epsilon))
	fit.Coefficients = c.reshape(fit.Coefficients.Div(scale), append([]int{degree + 1}, ys.shape()[1:]...))
	return fit, design, scale
}

func (c *call) leastSquares(a, b *Array, rcond float64) PolyFitResult {
	if IsComplexObj(a) || IsComplexObj(b) {
		return leastSquaresIn[complex128](c, a, b, rcond)
	}
	return leastSquaresIn[float64](c, a, b, rcond)
}

func leastSquaresIn[T factor.Scalar](c *call, a, b *Array, rcond float64) PolyFitResult {
	m, n, k := a.Len(), a.shape()[1], b.shape()[1]
	x, residuals, values := c.zeros(dtype.Of[T](), n, k), c.zeros(dtype.Float64, k), c.zeros(dtype.Float64, min(m, n))
	solver := factor.NewSolver[T](c.Env)
	defer solver.Release()
	rank := solver.LeastSquares(gemm.Dense(core.Elements[T](x.core()), n, k), c.floats(residuals), c.floats(values),
		matrixOf[T](c, a), matrixOf[T](c, b), rcond)
	if rank < n || m <= n {
		residuals = c.zeros(dtype.Float64, 0)
	}
	return PolyFitResult{x, residuals, rank, values, rcond}
}
