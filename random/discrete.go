package random

import (
	"math"

	"github.com/numjit/numjit/np"
)

// Binomial returns the numbers of successes in n ≥ 0 trials of probability p.
func (d *distributions) Binomial(n, p any, opts ...np.Option) *np.Array {
	c := begin("binomial", opts)
	return draw2(c, d.sampler().Binomial, c.count("n", n), c.real("p", p, probability))
}

// NegativeBinomial returns the numbers of failures before n > 0 successes of probability p.
// A Generator refuses parameters whose samples might not fit in int64.
func (d *distributions) NegativeBinomial(n, p any, opts ...np.Option) *np.Array {
	c := begin("negative_binomial", opts)
	if d.sampler().Legacy {
		return draw2(c, d.sampler().NegativeBinomial, c.real("n", n, positive), c.real("p", p, probability))
	}
	successes, chance := c.real("n", n, notNaN, positive), c.real("p", p, possible)
	c.refuse(anyPair(c, successes, chance, func(n, p float64) bool {
		return (1-p)/p*(n+float64(10*math.Sqrt(n))) > poissonLimit
	}), "n too large or p too small")
	return draw2(c, d.sampler().NegativeBinomial, successes, chance)
}

// Poisson returns Poisson samples of mean lam ≥ 0.
func (d *distributions) Poisson(lam any, opts ...np.Option) *np.Array {
	c := begin("poisson", opts)
	return draw1(c, d.sampler().Poisson, c.real("lam", lam, rate, countable))
}

// Geometric returns the numbers of trials up to and with the first success, of probability p > 0.
func (d *distributions) Geometric(p any, opts ...np.Option) *np.Array {
	c := begin("geometric", opts)
	return draw1(c, d.sampler().Geometric, c.real("p", p, possible))
}

// Zipf returns samples k ≥ 1 with a probability in proportion to k^-a, for a > 1.
func (d *distributions) Zipf(a any, opts ...np.Option) *np.Array {
	c := begin("zipf", opts)
	return draw1(c, d.sampler().Zipf, c.real("a", a, aboveOne))
}

// LogSeries returns samples k ≥ 1 with a probability in proportion to p^k / k, for 0 ≤ p < 1.
func (d *distributions) LogSeries(p any, opts ...np.Option) *np.Array {
	c := begin("logseries", opts)
	return draw1(c, d.sampler().LogSeries, c.real("p", p, uncertain))
}

// urnLimit is where rounding starts to bias hypergeometric samples.
const urnLimit = 1_000_000_000

// Hypergeometric returns the numbers of good items among nSample that are drawn, without replacement,
// from nGood and nBad. For a Generator those are below 10^9; for a RandomState nSample is 1 or more.
func (d *distributions) Hypergeometric(nGood, nBad, nSample any, opts ...np.Option) *np.Array {
	c := begin("hypergeometric", opts)
	good, bad, n := c.count("ngood", nGood), c.count("nbad", nBad), c.count("nsample", nSample)
	if d.sampler().Legacy {
		c.refuse(n.any(func(n int) bool { return n < 1 }), "nsample < 1 or nsample is NaN")
	} else {
		large := func(n int) bool { return n >= urnLimit }
		c.refuse(good.any(large) || bad.any(large), "both ngood and nbad must be less than 1000000000")
	}
	draw3(c, func(good, bad, n int) bool {
		c.refuse(good+bad < n || good+bad == math.MaxInt, "ngood + nbad < nsample, or is too large")
		return true
	}, good, bad, n)
	return draw3(c, d.sampler().Hypergeometric, good, bad, n)
}
