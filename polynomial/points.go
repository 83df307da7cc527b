package polynomial

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
)

// WithTensor says whether Val evaluates every series of a stack at every point, which is the
// default, or broadcasts the series against the points.
func WithTensor(tensor bool) np.Option { return npcall.Keyword("tensor", tensor) }

// Val evaluates the series p at x. Axes of p after the first hold further series. Option: WithTensor.
func (b Basis) Val(x, p any, opts ...np.Option) *np.Array {
	c := b.begin("val", opts, "tensor")
	a := c.stack(p)
	switch x.(type) {
	case int, float64, complex128: // stays weak
	default:
		points := c.Array(x)
		x = points
		if c.Bool("tensor", true) {
			a = a.Reshape(append(a.Shape(), slices.Repeat([]int{1}, points.NDim())...)...)
		}
	}
	return c.value(x, a)
}

func (c *call) value(x any, a *np.Array) *np.Array {
	term := func(k int) *np.Array { return a.Index(k).Lazy() }
	if a.Len() == 1 {
		return c.Array(term(0).Add(np.Multiply(x, np.ZerosLike(a.Index(0)))))
	}
	return c.Array(c.sum(a.Len(), term, func(v *np.Array) *np.Array { return v.Mul(x) }))
}

// Vander returns the polynomials of the basis up to a degree at x, along a new last axis.
func (b Basis) Vander(x any, degree int, opts ...np.Option) *np.Array {
	c := b.begin("vander", opts)
	return np.MoveAxis(c.vander(c.inexact(x), degree), 0, -1)
}

// VanderND is Vander in several variables, as NumPy's vander2d and vander3d are: the last axis
// holds the products of one polynomial in each coordinate, with the degree of the last varying
// fastest. It fails unless the coordinates broadcast together and each has a degree.
func (b Basis) VanderND(coordinates []any, degrees []int, opts ...np.Option) *np.Array {
	c := b.begin("vandernd", opts)
	if len(coordinates) == 0 || len(degrees) != len(coordinates) {
		c.Fail(fault.Value, "expected a degree for each of %d coordinates, but got %d", len(coordinates), len(degrees))
	}
	products := b.Vander(coordinates[0], degrees[0], opts...)
	for i, x := range coordinates[1:] {
		pairs := np.Multiply(np.ExpandDims(products, -1), np.ExpandDims(b.Vander(x, degrees[i+1], opts...), -2), opts...)
		shape, last := pairs.Shape(), pairs.NDim()-2
		products = np.Reshape(pairs, append(shape[:last], shape[last]*shape[last+1]), opts...)
	}
	return products
}

func (c *call) vander(x *np.Array, degree int) *np.Array {
	rows := c.Zeros(x.DType(), append([]int{c.count("the degree", degree) + 1}, x.Shape()...)...)
	rows.Set(1, 0)
	for k := range degree {
		r, last := c.timesX(float64(k)), rows.Index(k).Lazy()
		next := step(r, last.Mul(x), last)
		if r.down != 0 {
			next = next.Sub(times(rows.Index(k-1).Lazy(), r.down, r.up))
		}
		next.Eval(c.With(np.Out(rows.Index(k + 1)))...)
	}
	return rows
}

// Fit returns the series that fits the points (x, y) best by least squares, or one for each
// column of y, with diagnostics. The degree is an int, or a slice of the degrees to use.
// Options: np.WithW, np.WithRCond.
func (b Basis) Fit(x, y, degree any, opts ...np.Option) np.PolyFitResult {
	c := b.begin("fit", opts, "w", "rcond")
	xs, ys, degrees := c.inexact(x), c.inexact(y), np.AsArray(degree, c.Pass()...)
	if !degrees.DType().IsInteger() || degrees.NDim() > 1 || degrees.Size() == 0 {
		c.Fail(fault.Type, "deg must be an integer, or a vector of them that is not empty")
	}
	if xs.NDim() != 1 || xs.Size() == 0 || ys.NDim() > 2 || ys.Len() != xs.Len() {
		c.Fail(fault.Type, "x must be a vector that is not empty, and y a vector or matrix as long, but they have shapes %s and %s",
			layout.Format(xs.Shape()), layout.Format(ys.Shape()))
	}
	c.count("the degree", np.Item[int](degrees.Min()))
	all, used := c.vander(xs, np.Item[int](degrees.Max())), any(np.Whole)
	if degrees.NDim() == 1 {
		used = np.Sort(degrees)
	}
	design := all.Index(used)
	if c.Has("w") {
		weights := c.inexact(c.Any("w"))
		if !slices.Equal(weights.Shape(), xs.Shape()) {
			c.Fail(fault.Type, "w must be a vector as long as x, but has shape %s", layout.Format(weights.Shape()))
		}
		design, ys = design.Mul(weights), ys.T().Mul(weights).T()
	}
	scale := c.Array(np.Sqrt(np.Square(design.Lazy().Abs()).Sum(np.Axis(1))))
	scale = np.Where(scale, scale, 1)
	rcond := c.Float("rcond", float64(xs.Len())*dtype.FInfo(xs.DType()).Eps)
	fit := fault.Must(linalg.Lstsq(design.T().Div(scale), ys, c.With(np.WithRCond(rcond))...))
	coefficients := c.Zeros(fit.X.DType(), append([]int{all.Len()}, ys.Shape()[1:]...)...)
	coefficients.Set(fit.X.T().Div(scale).T(), used)
	return np.PolyFitResult{Coefficients: coefficients, Residuals: fit.Residuals, Rank: fit.Rank, S: fit.S, RCond: rcond}
}

// FromRoots returns the series for the product of x - r over all roots r.
func (b Basis) FromRoots(roots any, opts ...np.Option) *np.Array {
	c := b.begin("fromroots", opts)
	zeros := np.Sort(c.inexact(roots).Ravel())
	result := c.Zeros(zeros.DType(), zeros.Len()+1)
	result.Set(1, 0)
	for i := range zeros.Len() {
		result = c.raised(result).Sub(result.Mul(zeros.Index(i)))
	}
	return result
}

// Roots returns the roots of a series, sorted. They are complex only if they must be.
func (b Basis) Roots(p any, opts ...np.Option) *np.Array {
	c := b.begin("roots", opts)
	a := c.series(p)
	if a.Len() == 1 {
		return c.Zeros(a.DType(), 0)
	}
	roots := np.Sort(fault.Must(linalg.EigVals(c.companion(a), c.Pass()...)))
	if !np.IsComplexObj(a) && !np.Item[bool](roots.Imag().Any()) {
		return roots.Real().Copy()
	}
	return roots
}

// Gauss returns the n points and the weights of Gaussian quadrature with the basis's
// weight function, which is exact up to degree 2n-1. It fails for Power, which has none.
func (b Basis) Gauss(n int, opts ...np.Option) (points, weights *np.Array) {
	c := b.begin("gauss", opts)
	if n < 1 || b == Power {
		c.Fail(fault.Value, "needs a positive number of points, and an orthogonal basis")
	}
	// Normalised, the polynomials have a symmetric relation, whose matrix has the points as eigenvalues.
	centre := func(k int) float64 { r := c.timesX(float64(k)); return r.same / r.divisor }
	link := func(k int) float64 {
		below, r := c.timesX(float64(k)), c.timesX(float64(k+1))
		return math.Sqrt(below.up * r.down / (below.divisor * r.divisor))
	}
	jacobi := c.Zeros(dtype.Float64, n, n)
	for k := range n {
		jacobi.Set(centre(k), k, k)
		if k > 0 {
			jacobi.Set(link(k-1), k, k-1)
		}
	}
	// recur gives Newton's correction of each point, and the sum of the squared polynomials there.
	recur := func(x *np.Array) (correction, squares *np.Array) {
		before, p := np.ZerosLike(x), np.OnesLike(x)
		squares = np.ZerosLike(x)
		for k, last := 0, 0.0; k < n; k, last = k+1, link(k) {
			squares = squares.Add(p.Mul(p))
			before, p = p, c.Array(x.Lazy().Sub(centre(k)).Mul(p).Sub(before.Lazy().Mul(last)).Div(link(k)))
		}
		return np.NanToNum(p.Mul(before).Mul(link(n-1)).Div(squares), np.WithPosInf(0), np.WithNegInf(0)), squares
	}
	points = fault.Must(linalg.EigValsh(jacobi, c.Pass()...))
	correction, _ := recur(points)
	points = points.Sub(correction)
	_, squares := recur(points)
	weights = np.NanToNum(np.Divide(c.mass, squares)) // a sum that overflows is a weight of zero
	if centre(0) == 0 {
		points, weights = points.Sub(np.Flip(points)).Div(2), weights.Add(np.Flip(weights)).Div(2)
	}
	if b == Chebyshev { // NumPy's order
		points = points.Neg().Add(0)
	}
	return points, weights
}
