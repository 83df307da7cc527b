package random

import (
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
)

// The forms of the distributions, by their number of parameters.
type (
	draws0 = func(drawer, ...np.Option) *np.Array
	draws1 = func(drawer, any, ...np.Option) *np.Array
	draws2 = func(drawer, any, any, ...np.Option) *np.Array
)

// A drawer is a Generator or a RandomState.
type drawer interface {
	Beta(a, b any, opts ...np.Option) *np.Array
	Binomial(n, p any, opts ...np.Option) *np.Array
	BitGenerator() *random.BitGenerator
	Bytes(n int, opts ...np.Option) []byte
	ChiSquare(df any, opts ...np.Option) *np.Array
	Choice(a any, opts ...np.Option) *np.Array
	Dirichlet(alpha any, opts ...np.Option) *np.Array
	Exponential(scale any, opts ...np.Option) *np.Array
	F(dfNum, dfDen any, opts ...np.Option) *np.Array
	Gamma(shape, scale any, opts ...np.Option) *np.Array
	Geometric(p any, opts ...np.Option) *np.Array
	Gumbel(loc, scale any, opts ...np.Option) *np.Array
	Hypergeometric(good, bad, n any, opts ...np.Option) *np.Array
	Laplace(loc, scale any, opts ...np.Option) *np.Array
	LogNormal(mean, sigma any, opts ...np.Option) *np.Array
	LogSeries(p any, opts ...np.Option) *np.Array
	Logistic(loc, scale any, opts ...np.Option) *np.Array
	Multinomial(n, pvals any, opts ...np.Option) *np.Array
	MultivariateNormal(mean, cov any, opts ...np.Option) *np.Array
	NegativeBinomial(n, p any, opts ...np.Option) *np.Array
	NoncentralChiSquare(df, nonc any, opts ...np.Option) *np.Array
	NoncentralF(dfNum, dfDen, nonc any, opts ...np.Option) *np.Array
	Normal(loc, scale any, opts ...np.Option) *np.Array
	Pareto(a any, opts ...np.Option) *np.Array
	Permutation(x any, opts ...np.Option) *np.Array
	Poisson(lam any, opts ...np.Option) *np.Array
	Power(a any, opts ...np.Option) *np.Array
	Random(opts ...np.Option) *np.Array
	Rayleigh(scale any, opts ...np.Option) *np.Array
	Shuffle(x *np.Array, opts ...np.Option)
	StandardCauchy(opts ...np.Option) *np.Array
	StandardExponential(opts ...np.Option) *np.Array
	StandardGamma(shape any, opts ...np.Option) *np.Array
	StandardNormal(opts ...np.Option) *np.Array
	StandardT(df any, opts ...np.Option) *np.Array
	Triangular(left, mode, right any, opts ...np.Option) *np.Array
	Uniform(low, high any, opts ...np.Option) *np.Array
	VonMises(mu, kappa any, opts ...np.Option) *np.Array
	Wald(mean, scale any, opts ...np.Option) *np.Array
	Weibull(a any, opts ...np.Option) *np.Array
	Zipf(a any, opts ...np.Option) *np.Array
}

// bindDrawers lets rows take a drawer, and calls the distributions without reflection.
func bindDrawers() {
	bind.Converter(func(_ *value.Run, x any) drawer {
		d, ok := x.(drawer)
		if !ok {
			value.Raise(value.TypeError, "expected a Generator or a RandomState, not '%s'", value.TypeName(x))
		}
		return d
	})
	bind.Invoker(func(draw draws0, a []any, opts []np.Option) any { return draw(a[0].(drawer), opts...) })
	bind.Invoker(func(draw draws1, a []any, opts []np.Option) any { return draw(a[0].(drawer), a[1], opts...) })
	bind.Invoker(func(draw draws2, a []any, opts []np.Option) any { return draw(a[0].(drawer), a[1], a[2], opts...) })
}
