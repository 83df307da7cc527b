package random

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// single reports whether the keyword dtype asks for float32, and not float64.
func (c *call) single() bool {
	dt := c.DType()
	if !dt.IsZero() && dt != dtype.Float64 && dt != dtype.Float32 {
		c.Fail(fault.Type, "Unsupported dtype %s for %s", dt.Repr(), c.Name)
	}
	return dt == dtype.Float32
}

// Random returns uniform samples in [0, 1).
//
// Options of a Generator: np.WithDType, float64 or float32; np.Out, a contiguous array of that
// dtype, which is filled in the order of its memory.
func (d *distributions) Random(opts ...np.Option) *np.Array {
	c := d.begin("random", opts, "dtype", "out")
	if c.single() {
		return blocks(c, d.sampler().Units32)
	}
	return produce(c, c.shape(), func(dst []float64) { d.sampler().Units(c.Env, dst, func(_, _ int) {}) })
}

// Uniform returns uniform samples in [low, high). The width must be finite, and for a Generator not negative.
func (d *distributions) Uniform(low, high any, opts ...np.Option) *np.Array {
	c := begin("uniform", opts)
	p := placement{c.real("low", low), c.real("high", high)}
	if p.loc.array == nil && p.scale.array == nil {
		p.scale.one -= p.loc.one
	} else {
		p.scale = c.real("high - low", np.Subtract(high, low, c.With(np.WithDType(dtype.Float64))...))
	}
	if p.scale.any(func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }) {
		c.Fail(fault.Overflow, "high - low range exceeds valid bounds")
	}
	c.refuse(!d.sampler().Legacy && p.scale.any(nonNegative.broken), "high - low < 0")
	return produce(c, p.prepare(c), func(dst []float64) {
		d.sampler().Units(c.Env, dst, func(lo, hi int) { p.apply(dst, lo, hi) })
	})
}

// StandardNormal returns normal samples of mean 0 and standard deviation 1. Its options are those of Random.
func (d *distributions) StandardNormal(opts ...np.Option) *np.Array {
	c := d.begin("standard_normal", opts, "dtype", "out")
	if c.single() {
		return blocks(c, d.sampler().Normals32)
	}
	return blocks(c, d.sampler().Normals)
}

// Normal returns normal samples of mean loc and standard deviation scale ≥ 0.
func (d *distributions) Normal(loc, scale any, opts ...np.Option) *np.Array {
	return locationScale("normal", d.sampler().Normals, loc, scale, opts)
}

func locationScale(name string, standard func([]float64), loc, scale any, opts []np.Option) *np.Array {
	c := begin(name, opts)
	return placed(c, standard, c.real("loc", loc), c.real("scale", scale, nonNegative))
}

// LogNormal returns samples whose logarithm is normal, of the given mean and standard deviation sigma ≥ 0.
func (d *distributions) LogNormal(mean, sigma any, opts ...np.Option) *np.Array {
	c := begin("lognormal", opts)
	result := placed(c, d.sampler().Normals, c.real("mean", mean), c.real("sigma", sigma, nonNegative))
	x := elements[float64](result)
	sample.Blocks(c.Env, len(x), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			x[i] = libm.Exp(x[i])
		}
	})
	return result
}

// Laplace returns double exponential samples around loc, with scale ≥ 0.
func (d *distributions) Laplace(loc, scale any, opts ...np.Option) *np.Array {
	return locationScale("laplace", each(d.sampler().Laplace), loc, scale, opts)
}

// Gumbel returns samples of the distribution of maxima, with mode loc and scale ≥ 0.
func (d *distributions) Gumbel(loc, scale any, opts ...np.Option) *np.Array {
	return locationScale("gumbel", each(d.sampler().Gumbel), loc, scale, opts)
}

// Logistic returns logistic samples around loc, with scale ≥ 0.
func (d *distributions) Logistic(loc, scale any, opts ...np.Option) *np.Array {
	return locationScale("logistic", each(d.sampler().Logistic), loc, scale, opts)
}

// StandardExponential returns exponential samples of mean 1.
//
// Options of a Generator: those of Random; np.WithMethod, "zig" (the default) or "inv".
func (d *distributions) StandardExponential(opts ...np.Option) *np.Array {
	c := d.begin("standard_exponential", opts, "dtype", "out", "method")
	switch single, zig := c.single(), c.String("method", "zig") == "zig"; {
	case single && zig:
		return blocks(c, d.sampler().Exponentials32)
	case zig:
		return blocks(c, d.sampler().Exponentials)
	case single:
		return blocks(c, func(dst []float32) { d.sampler().Units32(dst); sample.Invert(dst) })
	}
	return blocks(c, func(dst []float64) { d.sampler().FillFloat64(dst); sample.Invert(dst) })
}

// Exponential returns exponential samples of mean scale ≥ 0.
func (d *distributions) Exponential(scale any, opts ...np.Option) *np.Array {
	c := begin("exponential", opts)
	return placed(c, d.sampler().Exponentials, unmoved, c.real("scale", scale, nonNegative))
}

// Rayleigh returns Rayleigh samples of mode scale ≥ 0.
func (d *distributions) Rayleigh(scale any, opts ...np.Option) *np.Array {
	c := begin("rayleigh", opts)
	return placed(c, each(d.sampler().Rayleigh), unmoved, c.real("scale", scale, nonNegative))
}

// StandardGamma returns gamma samples with shape ≥ 0 and scale 1. Its options are those of
// Random, but for an array of shapes out must be in C order.
func (d *distributions) StandardGamma(shape any, opts ...np.Option) *np.Array {
	c := d.begin("standard_gamma", opts, "dtype", "out")
	k := c.real("shape", shape, nonNegative)
	c.refuse(k.array != nil && c.Out() != nil && !npcall.Header(c.Out()).Is(core.CContiguous), "Supplied output array must be C-contiguous")
	if c.single() {
		return draw1(c, d.sampler().Gamma32, k)
	}
	return draw1(c, d.sampler().Gamma, k)
}

// Gamma returns gamma samples with shape ≥ 0 and scale ≥ 0.
func (d *distributions) Gamma(shape, scale any, opts ...np.Option) *np.Array {
	c := begin("gamma", opts)
	gamma := func(shape, scale float64) float64 { return scale * d.sampler().Gamma(shape) }
	return draw2(c, gamma, c.real("shape", shape, nonNegative), c.real("scale", scale, nonNegative))
}

// Beta returns beta samples, for a > 0 and b > 0.
func (d *distributions) Beta(a, b any, opts ...np.Option) *np.Array {
	c := begin("beta", opts)
	return draw2(c, d.sampler().Beta, c.real("a", a, positive), c.real("b", b, positive))
}

// ChiSquare returns χ² samples with df > 0 degrees of freedom.
func (d *distributions) ChiSquare(df any, opts ...np.Option) *np.Array {
	c := begin("chisquare", opts)
	return draw1(c, d.sampler().ChiSquare, c.real("df", df, positive))
}

// NoncentralChiSquare is ChiSquare with the noncentrality nonc ≥ 0.
func (d *distributions) NoncentralChiSquare(df, nonc any, opts ...np.Option) *np.Array {
	c := begin("noncentral_chisquare", opts)
	return draw2(c, d.sampler().NoncentralChiSquare, c.real("df", df, positive), c.real("nonc", nonc, nonNegative))
}

// F returns samples of Fisher's F, with dfNum > 0 and dfDen > 0 degrees of freedom.
func (d *distributions) F(dfNum, dfDen any, opts ...np.Option) *np.Array {
	return d.fisher(begin("f", opts), dfNum, dfDen, 0)
}

// NoncentralF is F with the noncentrality nonc ≥ 0.
func (d *distributions) NoncentralF(dfNum, dfDen, nonc any, opts ...np.Option) *np.Array {
	return d.fisher(begin("noncentral_f", opts), dfNum, dfDen, nonc)
}

func (d *distributions) fisher(c *call, dfNum, dfDen, nonc any) *np.Array {
	return draw3(c, d.sampler().F, c.real("dfnum", dfNum, positive), c.real("dfden", dfDen, positive), c.real("nonc", nonc, nonNegative))
}

// StandardCauchy returns Cauchy samples around 0, of scale 1.
func (d *distributions) StandardCauchy(opts ...np.Option) *np.Array {
	return blocks(begin("standard_cauchy", opts), each(d.sampler().Cauchy))
}

// StandardT returns samples of Student's t with df > 0 degrees of freedom.
func (d *distributions) StandardT(df any, opts ...np.Option) *np.Array {
	c := begin("standard_t", opts)
	return draw1(c, d.sampler().T, c.real("df", df, positive))
}

// Pareto returns Lomax samples of shape a > 0. Adding 1 gives the classical Pareto.
func (d *distributions) Pareto(a any, opts ...np.Option) *np.Array {
	c := begin("pareto", opts)
	return draw1(c, d.sampler().Pareto, c.real("a", a, positive))
}

// Weibull returns Weibull samples of shape a ≥ 0 and scale 1.
func (d *distributions) Weibull(a any, opts ...np.Option) *np.Array {
	c := begin("weibull", opts)
	return draw1(c, d.sampler().Weibull, c.real("a", a, nonNegative))
}

// Power returns samples in [0, 1] of the density a·x^(a-1), for a > 0.
func (d *distributions) Power(a any, opts ...np.Option) *np.Array {
	c := begin("power", opts)
	return draw1(c, d.sampler().Power, c.real("a", a, positive))
}

// Wald returns inverse Gaussian samples, for mean > 0 and scale > 0.
func (d *distributions) Wald(mean, scale any, opts ...np.Option) *np.Array {
	c := begin("wald", opts)
	return draw2(c, d.sampler().Wald, c.real("mean", mean, positive), c.real("scale", scale, positive))
}

// VonMises returns angles in [-π, π] around mu, with the concentration kappa ≥ 0.
func (d *distributions) VonMises(mu, kappa any, opts ...np.Option) *np.Array {
	c := begin("vonmises", opts)
	return draw2(c, d.sampler().VonMises, c.real("mu", mu), c.real("kappa", kappa, nonNegative))
}

// Triangular returns triangular samples, for left ≤ mode ≤ right and left < right.
func (d *distributions) Triangular(left, mode, right any, opts ...np.Option) *np.Array {
	c := begin("triangular", opts)
	l, m, r := c.real("left", left), c.real("mode", mode), c.real("right", right)
	greater := func(a, b float64) bool { return a > b }
	c.refuse(anyPair(c, l, m, greater), "left > mode")
	c.refuse(anyPair(c, m, r, greater), "mode > right")
	c.refuse(anyPair(c, l, r, func(a, b float64) bool { return a == b }), "left == right")
	return draw3(c, d.sampler().Triangular, l, m, r)
}
