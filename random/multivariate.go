package random

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
)

// vector returns a real parameter of one axis.
func (c *call) vector(name string, x any, rules ...rule) []float64 {
	p := c.real(name, x, rules...)
	if p.array == nil {
		c.Fail(fault.Type, "%s must be a 1-d sequence", name)
	}
	c.refuse(p.array.NDim() > 1, name+" must be 1-dimensional")
	return p.many
}

// Multinomial returns how many of n trials had each outcome, along a last axis after the size.
// The last outcome takes the probability that the others in pvals leave. For a Generator, n
// broadcasts with all but the last axis of pvals; a RandomState takes one n and one vector.
func (d *distributions) Multinomial(n, pvals any, opts ...np.Option) *np.Array {
	c := begin("multinomial", opts)
	trials, p := c.count("n", n), c.real("pvals", pvals, probability)
	if d.sampler().Legacy {
		c.vector("pvals", pvals)
		if trials.array != nil {
			c.Fail(fault.Type, "n must be an integer")
		}
	}
	c.refuse(p.array == nil || !d.sampler().Legacy && p.shape()[len(p.shape())-1] == 0,
		"pvals must have at least 1 dimension and the last dimension of pvals must be greater than 0.")
	stack, k := p.shape()[:len(p.shape())-1], p.shape()[len(p.shape())-1]
	eachRow(c, p.many, k, func(_ int, row []float64) {
		c.refuse(sample.CompensatedSum(row[:k-1]) > 1+1e-12, "sum(pvals[:-1]) > 1.0")
	})
	shape := c.shape(trials.shape(), stack)
	result, step := c.rows(dtype.Int64, shape, k), 0
	trials.spread(c, shape)
	if len(stack) > 0 {
		p.spread(c, result.Shape())
		step = k
	}
	eachRow(c, elements[int](result), k, func(i int, counts []int) { d.sampler().Multinomial(counts, trials.at(i), p.many[i*step:][:k]) })
	return result
}

// Dirichlet returns vectors that sum to 1, along a last axis after the size. The concentrations
// alpha are not negative, and for a RandomState positive.
func (d *distributions) Dirichlet(alpha any, opts ...np.Option) *np.Array {
	c := begin("dirichlet", opts)
	allowed := rule{func(x float64) bool { return x < 0 }, nonNegative.message}
	if d.sampler().Legacy {
		allowed = positive
	}
	a, draw := c.vector("alpha", alpha, allowed), d.sampler().Dirichlet
	if !d.sampler().Legacy && len(a) > 0 && slices.Max(a) < 0.1 {
		draw = d.sampler().BreakStick
	}
	result := c.rows(dtype.Float64, c.shape(), len(a))
	eachRow(c, elements[float64](result), len(a), func(_ int, row []float64) { draw(row, a) })
	return result
}

// MultivariateHypergeometric returns how many items of each colour are among nSample that are drawn
// without replacement, along a last axis after the size. colors holds the number of items of each.
//
// Options: np.WithMethod, "marginals" (the default), for fewer than 10^9 items, or "count", which
// takes memory for each item.
func (g *Generator) MultivariateHypergeometric(colors any, nSample int, opts ...np.Option) *np.Array {
	c := begin("multivariate_hypergeometric", opts, "method")
	byCount, given := c.Choice("method", "marginals", "count") == "count", c.array(colors)
	c.refuse(nSample < 0, "nsample must be nonnegative.")
	const wrongColors = "colors must be a one-dimensional sequence of nonnegative integers, whose sum fits in int64."
	c.refuse(given.NDim() != 1 || given.Size() > 0 && !given.DType().IsInteger(), wrongColors)
	urn := sample.Urn{Colors: elements[int](c.dense(given, dtype.Int64)), N: nSample}
	for _, n := range urn.Colors {
		c.refuse(n < 0 || n > math.MaxInt-urn.Total, wrongColors)
		urn.Total += n
	}
	c.refuse(!byCount && urn.Total >= urnLimit, `When method is "marginals", sum(colors) must be less than 1000000000.`)
	c.refuse(nSample > urn.Total, "nsample > sum(colors)")
	result := c.rows(dtype.Int64, c.shape(), len(urn.Colors))
	eachRow(c, elements[int](result), len(urn.Colors), func(_ int, counts []int) {
		if byCount {
			g.sampler().ByCount(c.Env, counts, &urn)
		} else {
			g.sampler().ByMarginals(counts, &urn)
		}
	})
	return result
}

// MultivariateNormal returns normal vectors of the given mean and covariance, along a last axis
// after the size. It fails if cov has no factor.
//
// Options: [WithCheckValid], with np.WithTol (1e-8); and of a Generator np.WithMethod: "svd" (the
// default), "eigh" or "cholesky". With the first two the samples depend on the signs of the
// vectors, which NumPy leaves to its LAPACK.
func (d *distributions) MultivariateNormal(mean, cov any, opts ...np.Option) *np.Array {
	c := begin("multivariate_normal", opts, append(d.newer("method"), "check_valid", "tol")...)
	centre, matrix := c.reals("mean", mean), c.dense(c.reals("cov", cov), dtype.Float64)
	c.refuse(centre.NDim() != 1, "mean must be 1 dimensional")
	c.refuse(matrix.NDim() != 2 || matrix.Shape()[0] != matrix.Shape()[1], "cov must be 2 dimensional and square")
	c.refuse(centre.Len() != matrix.Len(), "mean and cov must have same length")
	factor, shape := c.covarianceFactor(matrix, d.sampler().Legacy), append(c.shape(), centre.Len())
	normals := d.StandardNormal(c.With(WithSize(layout.Size(shape[:len(shape)-1]), centre.Len()))...)
	result := normals.MatMul(factor, c.Pass()...)
	return result.Add(centre, c.With(np.Out(result))...).Reshape(shape...)
}

// covarianceFactor returns a matrix f for which fᵀ·f is cov.
func (c *call) covarianceFactor(cov *np.Array, legacy bool) (factor *np.Array) {
	mode, tol := c.Choice("check_valid", "warn", "raise", "ignore"), c.Float("tol", 1e-8)
	checks := mode == "raise" || mode == "warn" && c.Env.Warns()
	report := func(invalid bool) {
		const message = "covariance is not symmetric positive-semidefinite."
		if c.refuse(invalid && mode == "raise", message); invalid {
			c.Env.Warn("RuntimeWarning", message)
		}
	}
	switch c.Choice("method", "svd", "eigh", "cholesky") {
	case "cholesky":
		return fault.Must(linalg.Cholesky(cov, c.Pass()...)).T()
	case "eigh":
		values, vectors, err := linalg.Eigh(cov, c.Pass()...)
		fault.Check(err)
		report(checks && np.Item[bool](values.Less(-tol).Any()))
		return vectors.Mul(np.Sqrt(values.Abs()), c.Pass()...).T()
	}
	svd := fault.Must(linalg.SVD(cov, c.Pass()...))
	roots := np.Sqrt(svd.S).Index(np.Whole, np.NewAxis)
	factor = svd.Vh.Mul(roots, c.Pass()...)
	report(checks && !np.AllClose(factor.T().MatMul(factor, c.Pass()...), cov, c.With(np.WithRTol(tol), np.WithATol(tol))...))
	if !legacy { // the left vectors, which have the other sign where an eigenvalue is negative
		factor = svd.U.T().Mul(roots, c.Pass()...)
	}
	return factor
}
