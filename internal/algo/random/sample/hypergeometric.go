package sample

import (
	"math"

	"github.com/numjit/numjit/internal/algo/random/libm"
	"github.com/numjit/numjit/internal/base/arith"
)

// Hypergeometric returns the good items among n that are drawn without replacement.
func (s *Sampler) Hypergeometric(good, bad, n int) int {
	switch {
	case s.Legacy && n <= 10:
		return s.legacyUrn(good, bad, n)
	case !s.Legacy && (n < 10 || n > good+bad-10):
		return s.urn(good, bad, n)
	}
	return s.ratioOfUniforms(good, bad, n)
}

// urn draws the sample item by item, or the rest if that is less.
func (s *Sampler) urn(good, bad, n int) int {
	total, left := good+bad, good
	drawsRest := n > total/2
	if drawsRest {
		n = total - n
	}
	for ; n > 0 && 0 < left && left < total; n-- {
		total--
		left -= arith.OneIf(s.interval(total) < left)
	}
	if left == total {
		left -= n
	}
	if drawsRest {
		return left
	}
	return good - left
}

// legacyUrn draws item by item, and counts the rarer kind.
func (s *Sampler) legacyUrn(good, bad, n int) int {
	rare := float64(min(good, bad))
	left := rare
	for k := n; k > 0 && left > 0; k-- {
		left -= math.Floor(s.Float64() + left/float64(good+bad-n+k))
	}
	if good > bad {
		return n - int(rare-left)
	}
	return int(rare - left)
}

func (s *Sampler) logFactorial(k int) float64 {
	x := float64(k)
	switch {
	case s.Legacy:
		return logGamma(float64(k + 1))
	case k < len(logFactorials):
		return logFactorials[k]
	}
	return float64((x+0.5)*libm.Log(x)) - x + (halfLog2Pi + float64(1/x*(1.0/12-1/(360*x*x))))
}

// ratioOfUniforms is Stadlober's algorithm HRUA.
func (s *Sampler) ratioOfUniforms(good, bad, n int) int {
	total, rare, common := good+bad, min(good, bad), max(good, bad)
	drawn := min(n, total-n)
	p, q, count := float64(rare)/float64(total), float64(common)/float64(total), drawn
	if s.Legacy {
		q, count = 1-p, n
	}
	centre := float64(float64(drawn)*p) + 0.5
	spread := math.Sqrt(float64(total-drawn)*float64(count)*p*q/float64(total-1) + 0.5)
	width := float64(1.7155277699214135*spread) + 0.8989161620588988 // 2√(2/e) and 3 - 2√(3/e)
	bound := min(float64(min(drawn, rare))+1, math.Floor(centre+float64(16*spread)))
	cost := func(k int) float64 {
		return s.logFactorial(k) + s.logFactorial(rare-k) + s.logFactorial(drawn-k) + s.logFactorial(common-drawn+k)
	}
	least := cost(floor(float64(drawn+1) * float64(rare+1) / (float64(total) + 2)))
	for {
		u, v := s.Float64(), s.Float64()
		x := centre + width*(v-0.5)/u
		if !(0 <= x && x < bound) {
			continue
		}
		k := int(x)
		if t := least - cost(k); float64(u*(4-u))-3 <= t || u*(u-t) < 1 && 2*libm.Log(u) <= t {
			if good > bad {
				k = drawn - k
			}
			if drawn < n {
				k = good - k
			}
			return k
		}
	}
}
