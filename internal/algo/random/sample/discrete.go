package sample

import (
	"math"

	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/base/arith"
)

const halfLog2Pi = 0.9189385332046727417803297364

// stirling holds the coefficients of Stirling's series, highest first.
var stirling = [...]float64{
	-1.39243221690590, 1.796443723688307e-01, -2.955065359477124e-02, 6.410256410256410e-03, -1.917526917526918e-03,
	8.417508417508418e-04, -5.952380952380952e-04, 7.936507936507937e-04, -2.777777777777778e-03, 8.333333333333333e-02,
}

// logGamma returns log Γ(x) for a whole x of 1 or more.
func logGamma(x float64) float64 {
	if x == 1 || x == 2 {
		return 0
	}
	raised := max(x, 7)
	square, series := (1/raised)*(1/raised), 0.0
	for _, coefficient := range stirling {
		series = float64(series*square) + coefficient
	}
	result := series/raised + halfLog2Pi + float64((raised-0.5)*libm.Log(raised)) - raised
	for ; raised > max(x, 1); raised-- {
		result -= libm.Log(raised - 1)
	}
	return result
}

// poissonSetup is what Poisson derived from the last mean.
type poissonSetup struct{ mean, threshold, logMean, a, b, logScale, squeeze float64 }

func newPoissonSetup(mean float64) poissonSetup {
	if !(mean >= 10) {
		return poissonSetup{mean: mean, threshold: libm.Exp(-mean)}
	}
	b := 0.931 + float64(2.53*math.Sqrt(mean))
	return poissonSetup{
		mean: mean, logMean: libm.Log(mean), a: -0.059 + float64(0.02483*b), b: b,
		logScale: libm.Log(1.1239 + 1.1328/(b-3.4)), squeeze: 0.9277 - 3.6224/(b-2),
	}
}

// Poisson multiplies uniforms for a mean below 10, and else is Hörmann's transformed rejection.
func (s *Sampler) Poisson(mean float64) int {
	if mean == 0 {
		return 0
	}
	p := &s.poisson
	if p.mean != mean {
		*p = newPoissonSetup(mean)
	}
	if !(mean >= 10) {
		count := 0
		for product := s.Float64(); product > p.threshold; product *= s.Float64() {
			count++
		}
		return count
	}
	for {
		u, v := s.Float64()-0.5, s.Float64()
		edge := 0.5 - math.Abs(u)
		k := floor(float64((2*p.a/edge+p.b)*u) + mean + 0.43)
		switch {
		case edge >= 0.07 && v <= p.squeeze:
			return k
		case k < 0 || edge < 0.013 && v > edge:
		case libm.Log(v)+p.logScale-libm.Log(p.a/(edge*edge)+p.b) <= -mean+float64(float64(k)*p.logMean)-logGamma(float64(k)+1):
			return k
		}
	}
}

// NegativeBinomial is a Poisson whose mean is a gamma.
func (s *Sampler) NegativeBinomial(n, p float64) int { return s.Poisson((1 - p) / p * s.Gamma(n)) }

// Geometric searches the distribution for a large p, and else inverts it.
func (s *Sampler) Geometric(p float64) int {
	switch {
	case p >= 1.0/3:
		trials, u := 1, s.Float64()
		for sum, term := p, p; u > sum && term > 0; trials++ { // the sum may round to less than u for ever
			term = float64(term * (1 - p))
			sum += term
		}
		return trials
	case s.Legacy:
		return truncate(math.Ceil(libm.Log1p(-s.Float64()) / s.log1m(p)))
	}
	if trials := math.Ceil(-s.Exponential() / s.log1m(p)); trials < 0x1p63 {
		return int(trials)
	}
	return math.MaxInt
}

// Zipf is Devroye's rejection.
func (s *Sampler) Zipf(a float64) int {
	if a >= 1025 {
		return 1
	}
	// Uniforms below least give more than an int holds. RandomState draws and rejects them,
	// which close to a = 1 would take for ever.
	b, least := libm.Pow(2, a-1), 0.0
	if !s.Legacy || a < 1.00005 {
		least = libm.Pow(0x1p63, 1-a)
	}
	for {
		u, v := s.Float64(), s.Float64()
		x := math.Floor(libm.Pow(float64(u*least)+(1-u), -1/(a-1)))
		if x >= 0x1p63 || x < 1 {
			continue
		}
		if t := libm.Pow(1+1/x, a-1); v*x*(t-1)/(b-1) <= t/b {
			return int(x)
		}
	}
}

// LogSeries is Kemp's algorithm LK.
func (s *Sampler) LogSeries(p float64) int {
	for {
		v := s.Float64()
		if v >= p {
			return 1
		}
		q := math.Abs(s.expm1(s.log1m(p) * s.Float64()))
		if v > q*q {
			return 1 + arith.OneIf(v < q)
		}
		if k := floor(1 + libm.Log(v)/libm.Log(q)); k >= 1 && v != 0 {
			return k
		}
	}
}
