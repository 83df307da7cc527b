package polynomial

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// Companion returns a matrix whose eigenvalues are the roots of a series. For an orthogonal basis it is
// scaled so that it is symmetric if the series is one of the basis. It fails for a constant.
func (b Basis) Companion(p any, opts ...np.Option) *np.Array {
	c := b.begin("companion", opts)
	a := c.series(p)
	if a.Len() < 2 {
		c.Fail(fault.Value, "the series must have a degree of at least 1")
	}
	matrix := c.companion(a)
	if b == Power {
		return matrix.Copy(c.Pass()...)
	}
	norms := c.Zeros(a.DType().Real(), a.Len()-1)
	for k, norm := 0, 1.0; k < norms.Len(); k++ {
		norms.Set(norm, k)
		below, above := c.timesX(float64(k)), c.timesX(float64(k+1))
		norm *= math.Sqrt(above.down * below.divisor / (above.divisor * below.up))
	}
	return c.Array(matrix.Lazy().Mul(np.ExpandDims(norms, 1)).Div(norms))
}

// companion returns the matrix of multiplying by x, modulo the series a.
func (c *call) companion(a *np.Array) *np.Array {
	n := a.Len() - 1
	images := c.apply(c.timesX, np.Eye(n, c.With(np.WithDType(a.DType()))...))
	return images.Sub(np.Outer(a.Div(a.Index(n)), images.Index(n))).Index(np.To(n))
}

// Weight returns at x the function under which the basis is orthogonal. It fails for Power, which has none.
func (b Basis) Weight(x any, opts ...np.Option) *np.Array {
	c := b.begin("weight", opts)
	at := c.Array(x).Lazy()
	switch b {
	case Chebyshev:
		return c.Array(np.Divide(1.0, np.Sqrt(np.Add(1.0, at)).Mul(np.Sqrt(np.Subtract(1.0, at)))))
	case Legendre:
		return c.Array(at.Mul(0.0).Add(1.0))
	case Laguerre:
		return c.Array(np.Exp(at.Neg()))
	case Hermite:
		return c.Array(np.Exp(np.Square(at).Neg()))
	case HermiteE:
		return c.Array(np.Exp(np.Square(at).Mul(-0.5)))
	}
	panic(fault.New(fault.Value, "weight: the powers are not orthogonal"))
}

// ValFromRoots returns the product of x - r over the roots r along the first axis. Further axes hold the
// roots of further polynomials. Option: WithTensor.
func ValFromRoots(x, roots any, opts ...np.Option) *np.Array {
	c := Power.begin("valfromroots", opts, "tensor")
	at, zeros := c.Array(x), c.inexact(roots)
	if c.Bool("tensor", true) {
		zeros = zeros.Reshape(append(zeros.Shape(), slices.Repeat([]int{1}, at.NDim())...)...)
	} else if at.NDim() >= zeros.NDim() {
		c.Fail(fault.Shape, "x must have fewer axes than the roots, unless they form a tensor")
	}
	return c.Array(np.Subtract(at, zeros.Lazy()).Prod(np.Axis(0)))
}

// ChebPts1 returns the n zeros of the Chebyshev polynomial of that degree, ascending. It fails unless n is positive.
func ChebPts1(n int, opts ...np.Option) *np.Array {
	c := Chebyshev.begin("chebpts1", opts)
	if n < 1 {
		c.Fail(fault.Value, "npts must be >= 1")
	}
	return c.Array(np.Sin(np.Arange(1-n, n, 2, c.Pass()).Lazy().Mul(0.5 * math.Pi / float64(n))))
}

// ChebPts2 returns the n extremes of the Chebyshev polynomial of degree n-1, ascending. It fails for fewer than two.
func ChebPts2(n int, opts ...np.Option) *np.Array {
	c := Chebyshev.begin("chebpts2", opts)
	if n < 2 {
		c.Fail(fault.Value, "npts must be >= 2")
	}
	return np.Cos(np.Linspace(-math.Pi, 0, n, c.Pass()...), c.Pass()...)
}

// ChebInterpolate returns the Chebyshev series of a degree that equals f at ChebPts1, which f gets all at once.
func ChebInterpolate(f func(x *np.Array) *np.Array, degree int, opts ...np.Option) *np.Array {
	c := Chebyshev.begin("chebinterpolate", opts)
	if f == nil {
		c.Fail(fault.Type, "the function is nil")
	}
	n := c.count("the degree", degree) + 1
	x := ChebPts1(n, opts...)
	sums := np.Dot(c.vander(x, degree), f(x.Copy(opts...)), opts...)
	series := sums.Div(0.5*float64(n), opts...)
	series.Set(sums.Index(0).Div(n), 0)
	return series
}
