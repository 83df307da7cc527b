// Package pysample draws numbers as Python's own module random does, word for word.
// It does not check parameters.
package pysample

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
)

// A Sampler is a Mersenne Twister, and the second normal deviate of the last pair.
type Sampler struct {
	bitgen.MT19937
	Spare    float64
	HasSpare bool
	Poll     func() // called as a draw is rejected, which a parameter such as NaN makes endless
}

// SeedInt seeds with the magnitude of n.
func (s *Sampler) SeedInt(n *big.Int) {
	bytes := n.Bytes()
	words := make([]uint32, max((len(bytes)+3)/4, 1))
	for i := range bytes {
		words[i/4] |= uint32(bytes[len(bytes)-1-i]) << (8 * (i % 4))
	}
	s.SeedByArray(words)
	s.HasSpare = false
}

// Float returns a number in [0, 1).
func (s *Sampler) Float() float64 {
	pair := s.Next()
	return float64(int64(pair>>37<<26|uint64(uint32(pair)>>6))) * 0x1p-53
}

// Bits returns from 1 to 64 bits. The first word gives the lowest.
func (s *Sampler) Bits(n int) uint64 {
	if n <= 32 {
		return uint64(s.Uint32() >> (32 - n))
	}
	low := uint64(s.Uint32())
	return uint64(s.Uint32()>>(64-n))<<32 | low
}

// BigBits is Bits for any number of them.
func (s *Sampler) BigBits(n int) *big.Int {
	words := make([]big.Word, 0, n/bits.UintSize+1)
	for ; n > 0; n -= bits.UintSize {
		words = append(words, big.Word(s.Bits(min(n, bits.UintSize))))
	}
	return new(big.Int).SetBits(words)
}

// Below returns an integer in [0, n), for n above 0.
func (s *Sampler) Below(n int) int {
	for width := bits.Len(uint(n)); ; {
		if x := int(s.Bits(width)); x < n {
			return x
		}
	}
}

// BigBelow is Below for any size.
func (s *Sampler) BigBelow(n *big.Int) *big.Int {
	for {
		if x := s.BigBits(n.BitLen()); x.Cmp(n) < 0 {
			return x
		}
	}
}

// Distinct returns k different integers below n. Where Python changes method changes the stream.
func (s *Sampler) Distinct(n, k int) []int {
	picks, room := make([]int, k), 21
	if k > 5 {
		room += 1 << ((bits.Len(uint(3*k-1)) + 1) &^ 1)
	}
	moved := make(map[int]int, k)
	for i := range picks {
		if n <= room { // a shuffle, of which only the moved places are stored
			j, last := s.Below(n-i), n-i-1
			picks[i], moved[j] = j+moved[j], last+moved[last]-j
			continue
		}
		for picks[i] = s.Below(n); moved[picks[i]] != 0; {
			picks[i] = s.Below(n)
		}
		moved[picks[i]] = 1
	}
	return picks
}

// Gauss returns a standard normal deviate by Box and Muller's method.
func (s *Sampler) Gauss() float64 {
	if s.HasSpare = !s.HasSpare; !s.HasSpare {
		return s.Spare
	}
	sin, cos := libm.Sincos(s.Float() * (2 * math.Pi))
	radius := math.Sqrt(-2 * libm.Log(1-s.Float()))
	s.Spare = sin * radius
	return cos * radius
}

// Normal returns one by Kinderman and Monahan's ratio of uniforms.
func (s *Sampler) Normal() float64 {
	const scale = 1.7155277699214135 // 4 exp(-1/2) / √2, in floats
	for {
		u, v := s.Float(), 1-s.Float()
		if z := float64(scale*(u-0.5)) / v; float64(z*z)/4 <= -libm.Log(v) {
			return z
		}
	}
}

// Exponential has the mean 1.
func (s *Sampler) Exponential() float64 { return -libm.Log(1 - s.Float()) }

// Triangular has its peak at the given fraction of the way from low to high.
func (s *Sampler) Triangular(low, high, peak float64) float64 {
	u := s.Float()
	if u > peak {
		u, peak, low, high = 1-u, 1-peak, high, low
	}
	return low + float64((high-low)*math.Sqrt(u*peak))
}

// Gamma has the scale 1. It is Cheng's method above 1, and Ahrens and Dieter's below.
func (s *Sampler) Gamma(shape float64) float64 {
	if shape == 1 {
		return s.Exponential()
	} else if shape < 1 {
		return s.smallGamma(shape)
	}
	const squeeze = 2.504077396776274 // 1 + log 4.5
	root := math.Sqrt(float64(2*shape) - 1)
	for ; ; s.Poll() {
		u := s.Float()
		if u <= 1e-7 || u >= 0.9999999 {
			continue
		}
		z := float64(u*u) * (1 - s.Float())
		v := libm.Log(u/(1-u)) / root
		x := float64(shape * libm.Exp(v))
		if r := shape - float64(2*math.Ln2) + float64((shape+root)*v) - x; r+squeeze-float64(4.5*z) >= 0 || r >= libm.Log(z) {
			return x
		}
	}
}

func (s *Sampler) smallGamma(shape float64) float64 {
	for b := (math.E + shape) / math.E; ; s.Poll() {
		if p := float64(b * s.Float()); p <= 1 {
			if x := libm.Pow(p, 1/shape); s.Float() <= libm.Exp(-x) {
				return x
			}
		} else if x := -libm.Log((b - p) / shape); s.Float() <= libm.Pow(x, shape-1) {
			return x
		}
	}
}

// Beta is a ratio of gamma deviates.
func (s *Sampler) Beta(a, b float64) float64 {
	if x := s.Gamma(a); x != 0 {
		return x / (x + s.Gamma(b))
	}
	return 0
}

// VonMises returns an angle in [0, 2π), by Best and Fisher's method.
func (s *Sampler) VonMises(mean, kappa float64) float64 {
	if kappa <= 1e-6 {
		return 2 * math.Pi * s.Float()
	}
	half := 0.5 / kappa
	for r := half + math.Sqrt(1+float64(half*half)); ; s.Poll() {
		_, z := libm.Sincos(math.Pi * s.Float())
		if d, u := z/(r+z), s.Float(); u < 1-float64(d*d) || u <= (1-d)*libm.Exp(d) {
			angle := scalar.Float(ops.Arccos, (1/r+z)/(1+float64(1/r*z)))
			if s.Float() <= 0.5 {
				angle = -angle
			}
			return scalar.Float(ops.Remainder, mean+angle, 2*math.Pi)
		}
	}
}

// Binomial counts geometric waits for a small mean, and else uses Hörmann's BTRS.
func (s *Sampler) Binomial(n int, p float64) (successes int) {
	switch {
	case p == 0 || p == 1:
		return n * int(p)
	case n == 1:
		return arith.OneIf(s.Float() < p)
	case p > 0.5:
		return n - s.Binomial(n, 1-p)
	case float64(n)*p >= 10:
		return s.largeBinomial(float64(n), p)
	}
	for trials, rate := 0.0, scalar.Float(ops.Log2, 1-p); rate != 0; successes++ {
		if trials += math.Floor(scalar.Float(ops.Log2, s.Float())/rate) + 1; trials > float64(n) {
			break
		}
	}
	return successes
}

func (s *Sampler) largeBinomial(n, p float64) int {
	spread := math.Sqrt(float64(n*p) * (1 - p))
	b := 1.15 + float64(2.53*spread)
	a := -0.0873 + float64(0.0248*b) + float64(0.01*p)
	mode := math.Floor((n + 1) * p)
	logFactorial := func(k float64) float64 {
		y, _ := math.Lgamma(k + 1)
		return y
	}
	for ; ; s.Poll() {
		u := s.Float() - 0.5
		edge := 0.5 - math.Abs(u)
		k := math.Floor(float64((2*a/edge+b)*u) + (float64(n*p) + 0.5))
		if k < 0 || k > n {
			continue
		}
		v := s.Float()
		if edge >= 0.07 && v <= 0.92-4.2/b {
			return int(k)
		}
		v *= (2.83 + 5.1/b) * spread / (a/(edge*edge) + b)
		if libm.Log(v) <= logFactorial(mode)+logFactorial(n-mode)-logFactorial(k)-logFactorial(n-k)+float64((k-mode)*libm.Log(p/(1-p))) {
			return int(k)
		}
	}
}
