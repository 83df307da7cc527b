package sample

import (
	"math"

	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/base/arith"
)

// Gamma returns a standard gamma.
func (s *Sampler) Gamma(shape float64) float64 {
	if shape <= 1 {
		return smallGamma(shape, s.Float64, s.Exponential)
	}
	return largeGamma(shape, s.Float64, s.Normal)
}

// Gamma32 is Gamma in single precision.
func (s *Sampler) Gamma32(wide float64) float32 {
	shape := float32(wide)
	if shape <= 1 {
		return smallGamma(shape, s.Float32, s.Exponential32)
	}
	return largeGamma(shape, s.Float32, s.Normal32)
}

// smallGamma is Ahrens and Dieter's rejection, for a shape up to 1.
func smallGamma[F Float](shape F, unit, exponential func() F) F {
	switch shape {
	case 0:
		return 0
	case 1:
		return exponential()
	}
	for {
		base, bound := unit(), exponential()
		if base > 1-shape {
			y := -log((1 - base) / shape)
			base, bound = 1-shape+times(shape, y), bound+y
		}
		if x := pow(base, 1/shape); x <= bound {
			return x
		}
	}
}

// largeGamma is Marsaglia and Tsang's method.
func largeGamma[F Float](shape F, unit, normal func() F) F {
	d := shape - 1.0/3
	c := 1 / F(math.Sqrt(float64(9*d)))
	for {
		x := normal()
		v := 1 + times(c, x)
		if v <= 0 {
			continue
		}
		v = times(v*v, v)
		u := unit()
		if u < 1-times(0.0331*(x*x), x*x) || log(u) < times(0.5*x, x)+times(d, 1-v+log(v)) {
			return times(d, v)
		}
	}
}

// Beta is a ratio of gammas, or Jöhnk's method for small parameters.
func (s *Sampler) Beta(a, b float64) float64 {
	if !(a <= 1 && b <= 1) {
		x := s.Gamma(a)
		return x / (x + s.Gamma(b))
	}
	if !s.Legacy && a < 3e-103 && b < 3e-103 { // nothing between 0 and 1 can come out
		return float64(arith.OneIf((a+b)*s.Float64() < a))
	}
	for {
		u, v := s.Float64(), s.Float64()
		x, y := libm.Pow(u, 1/a), libm.Pow(v, 1/b)
		switch {
		case x+y > 1 || !s.Legacy && u+v == 0:
		case x > 0 && y > 0 || s.Legacy && x+y > 0:
			return x / (x + y)
		default:
			return s.shareFromLogs(libm.Log(u)/a, libm.Log(v)/b)
		}
	}
}

// shareFromLogs returns e^x / (e^x + e^y).
func (s *Sampler) shareFromLogs(x, y float64) float64 {
	if s.Legacy {
		x, y = x-max(x, y), y-max(x, y)
		return libm.Exp(x - libm.Log(libm.Exp(x)+libm.Exp(y)))
	}
	return libm.Exp(min(x-y, 0) - libm.Log1p(libm.Exp(-math.Abs(x-y))))
}

// ChiSquare returns a χ².
func (s *Sampler) ChiSquare(df float64) float64 { return float64(2 * s.Gamma(df/2)) }

// NoncentralChiSquare returns a noncentral χ².
func (s *Sampler) NoncentralChiSquare(df, nonc float64) float64 {
	switch {
	case math.IsNaN(nonc) && !s.Legacy:
		return nonc
	case nonc == 0:
		return s.ChiSquare(df)
	case df > 1:
		central := s.ChiSquare(df - 1)
		shifted := s.Normal() + math.Sqrt(nonc)
		return central + float64(shifted*shifted)
	}
	x := s.ChiSquare(df + float64(2*s.Poisson(nonc/2)))
	if math.IsNaN(nonc) {
		return nonc
	}
	return x
}

// F returns Fisher's F, which is central if nonc is 0.
func (s *Sampler) F(dfNum, dfDen, nonc float64) float64 {
	return s.NoncentralChiSquare(dfNum, nonc) * dfDen / (s.ChiSquare(dfDen) * dfNum)
}

// T returns Student's t.
func (s *Sampler) T(df float64) float64 {
	return math.Sqrt(df/2) * s.Normal() / math.Sqrt(s.Gamma(df/2))
}
