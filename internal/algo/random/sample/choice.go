package sample

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// Tolerance is how far the sum of probabilities in float64 may lie from 1.
const Tolerance = 0x1p-26

// A Choice says how positions are picked.
type Choice struct {
	P                []float64 // their probabilities, which count only with a Tolerance
	Tolerance        float64
	Replace, Shuffle bool
}

// Choose fills dst with positions below n. If it cannot, it draws nothing and says why.
func (s *Sampler) Choose(env *core.Env, dst []int, n int, how Choice) (refusal string) {
	weighted := how.Tolerance != 0
	switch sum := CompensatedSum(how.P); {
	case math.IsNaN(sum):
		return "Probabilities contain NaN"
	case slices.ContainsFunc(how.P, func(x float64) bool { return x < 0 }):
		return "Probabilities are not non-negative"
	case weighted && math.Abs(sum-1) > how.Tolerance:
		return "Probabilities do not sum to 1"
	case !how.Replace && len(dst) > n:
		return "Cannot take a larger sample than population when replace is False"
	case how.Replace && !weighted:
		g := s.Integers(64)
		FillIntegers(env, &g, bitgen.Words[uint64](dst), 0, uint64(n-1))
	case how.Replace:
		s.weighted(env, dst, how.P)
	case !weighted:
		s.distinct(env, dst, n, how.Shuffle)
	case countNonzero(how.P) < len(dst):
		return "Fewer non-zero entries in p than size"
	default:
		s.weightedDistinct(env, dst, how.P)
	}
	return ""
}

func countNonzero(p []float64) (count int) {
	for _, x := range p {
		count += arith.OneIf(x != 0)
	}
	return count
}

// CompensatedSum is Kahan's.
func CompensatedSum(terms []float64) (sum float64) {
	excess := 0.0
	for _, x := range terms {
		x -= excess
		next := sum + x
		sum, excess = next, next-sum-x
	}
	return sum
}
