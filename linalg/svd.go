package linalg

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/factor"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// WithFullMatrices says whether SVD makes U and Vh square, or gives them one vector for each singular value.
func WithFullMatrices(full bool) np.Option { return npcall.Keyword("full_matrices", full) }

// WithHermitian promises a symmetric or Hermitian matrix, of which only the lower triangle is read.
func WithHermitian() np.Option { return npcall.Keyword("hermitian", true) }

// An SVDResult is a matrix as the product U·diag(S)·Vh.
type SVDResult struct {
	U  *np.Array `py:"U"`  // the left singular vectors, as columns
	S  *np.Array `py:"S"`  // the singular values, largest first
	Vh *np.Array `py:"Vh"` // the right singular vectors, conjugated, as rows
}

// SVD returns the singular value decomposition of a. Options: WithFullMatrices (true), WithHermitian.
func SVD(a any, opts ...np.Option) (_ SVDResult, err error) {
	defer np.Catch(&err)
	c := begin("svd", opts, "full_matrices", "hermitian")
	matrices := c.matrices(a)
	_, m, n := dims(matrices)
	if !c.Bool("full_matrices", true) {
		m, n = min(m, n), min(m, n)
	}
	return c.svd(matrices, m, n), nil
}

// SVDVals returns the singular values of a, largest first. Option: WithHermitian.
func SVDVals(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("svdvals", opts, "hermitian")
	return c.singularValues(c.matrices(a)), nil
}

func (c *call) singularValues(a *np.Array) *np.Array { return c.svd(a, 0, 0).S }

// svd decomposes a, with the given numbers of left and right singular vectors.
func (c *call) svd(a *np.Array, left, right int) SVDResult {
	if c.Bool("hermitian", false) {
		c.squares(a)
	}
	a = c.load(a)
	stack, m, n := dims(a)
	r := SVDResult{c.zeros(c.workType(), stack, m, left), c.zeros(dtype.Float64, stack, min(m, n)), c.zeros(c.workType(), stack, right, n)}
	either(c, svdEach[float64], svdEach[complex128])(c, a, r)
	return SVDResult{c.result(r.U), c.result(r.S), c.result(r.Vh)}
}

func svdEach[T factor.Scalar](c *call, a *np.Array, r SVDResult) {
	us, vhs, decompose := stackOf[T](r.U), stackOf[T](r.Vh), (*factor.Solver[T]).SVD
	if c.Bool("hermitian", false) {
		decompose = (*factor.Solver[T]).HermitianSVD
	}
	eachMatrix(c, a, 20, func(w *worker[T], i int, m gemm.Matrix[T]) {
		decompose(w.Solver, us.At(i), vectorOf[float64](r.S, i), vhs.At(i), m)
	})
}

// exclusive returns the value of whichever of two keywords was given, as a column, or nil.
func (c *call) exclusive(first, second string) *np.Array {
	switch {
	case c.Has(first) && c.Has(second):
		c.Fail(fault.Value, "%s and %s can't both be set", first, second)
	case c.Has(first):
		return np.ExpandDims(c.Array(c.Any(first)), -1)
	case c.Has(second):
		return np.ExpandDims(c.Array(c.Any(second)), -1)
	}
	return nil
}

// above marks the singular values that exceed a fraction of the largest.
func (c *call) above(values *np.Array, fraction any) *np.Array {
	top := values.Max(c.With(np.Axis(-1), np.KeepDims(), np.WithInitial(0))...)
	return values.Greater(top.Mul(fraction, c.Pass()...), c.Pass()...)
}

// roundingError returns the relative error to expect in the singular values of a.
func (c *call) roundingError(a *np.Array) float64 {
	_, m, n := dims(a)
	if c.double {
		return float64(max(m, n)) * 0x1p-52
	}
	return float64(max(m, n)) * 0x1p-23
}

// PInv returns the Moore-Penrose pseudo-inverse of a. Options: np.WithRCond (1e-15) or np.WithRTol,
// which means the same, and WithHermitian.
func PInv(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("pinv", opts, "rcond", "rtol", "hermitian")
	matrices := c.admit(c.matrices(a))
	var fraction any = 1e-15
	if given := c.exclusive("rcond", "rtol"); given != nil {
		fraction = given
	} else if c.IsNone("rtol") {
		fraction = c.roundingError(matrices)
	}
	_, m, n := dims(matrices)
	r, env := c.svd(matrices, min(m, n), min(m, n)), c.Pass()
	weights := np.Where(c.above(r.S, fraction), np.Reciprocal(r.S, c.With(np.WithErrState())...), 0, env...)
	transposed := r.U.Mul(np.ExpandDims(weights, -2), env...).MatMul(r.Vh, env...)
	return np.Conjugate(transposed.MT(), c.With(np.WithOrder("C"))...), nil
}

// MatrixRank counts the singular values of a that rounding errors cannot explain. Options:
// np.WithTol for a threshold, np.WithRTol for one relative to the largest, and WithHermitian.
func MatrixRank(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("matrix_rank", opts, "tol", "rtol", "hermitian")
	matrices, given := c.Array(a), c.exclusive("tol", "rtol")
	if matrices.NDim() < 2 {
		return matrices.Any(c.Pass()...).AsType(dtype.Int64), nil
	}
	var large *np.Array
	switch values := c.singularValues(matrices); {
	case c.Has("tol"):
		large = values.Greater(given, c.Pass()...)
	case c.Has("rtol"):
		large = c.above(values, given)
	default:
		large = c.above(values, c.roundingError(matrices))
	}
	return large.Sum(c.With(np.Axis(-1))...), nil
}

// WithP sets the norm of Cond, as WithOrd does that of MatrixNorm.
func WithP(p any) np.Option { return npcall.Keyword("p", p) }

// Cond returns the condition number of a: its norm times that of its inverse, or +Inf if it is
// singular. Option: WithP (2). Norms other than 2 and -2 need a square matrix.
func Cond(a any, opts ...np.Option) (_ *np.Array, err error) {
	defer np.Catch(&err)
	c := begin("cond", opts, "p")
	matrices, p := c.matrices(a), c.order("p", 2)
	if _, m, n := dims(matrices); m == 0 || n == 0 {
		c.Fail(fault.MatrixShape, "not defined on empty arrays")
	}
	env, hasNaN := c.With(np.WithErrState()), np.IsNaN(matrices, c.Pass()...).Any(c.With(np.Axis(-2, -1))...)
	// An SVD would fail for the whole stack, where these give NaN for one matrix.
	finite := func(a *np.Array) *np.Array {
		return np.Where(np.IsFinite(a, env...).All(c.With(np.Axis(-2, -1), np.KeepDims())...), a, false, env...)
	}
	var ratio *np.Array
	if p.word == "nuc" {
		sum := func(a *np.Array) *np.Array { return c.singularValues(finite(a)).Sum(c.With(np.Axis(-1))...) }
		ratio = sum(matrices).Mul(sum(c.inverse(c.squares(matrices), true)), env...)
		ratio = np.Where(ratio, ratio, math.NaN(), env...)
	} else if math.Abs(p.power) == 2 {
		values := c.singularValues(finite(matrices))
		top, bottom := values.Index(np.Ellipsis, 0), values.Index(np.Ellipsis, -1)
		if p.power < 0 {
			top, bottom = bottom, top
		}
		ratio = np.Divide(top, bottom, env...)
	} else {
		inverse := c.inverse(c.squares(matrices), true)
		ratio = c.result(c.matrixNorm(c.inexact(matrices), p, -2, -1).Mul(c.matrixNorm(inverse, p, -2, -1), env...))
	}
	return np.Where(np.IsNaN(ratio, env...).Greater(hasNaN, env...), math.Inf(1), ratio, env...), nil
}
