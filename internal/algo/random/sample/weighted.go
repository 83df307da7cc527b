package sample

import (
	"math/bits"

	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// cumulate fills cdf with the running sums of p, scaled to end at 1.
func cumulate(cdf, p []float64) {
	sum := 0.0
	for i, x := range p {
		sum += x
		cdf[i] = sum
	}
	for i := range cdf {
		cdf[i] /= sum
	}
}

// search returns how many of cdf are at most u.
func search(cdf []float64, u float64) (count int) {
	for n := len(cdf); n > 0; n /= 2 {
		count += -arith.OneIf(cdf[count+n/2] <= u) & (n - n/2)
	}
	return count
}

// pick fills dst with positions in cdf. A guide table, with the answers at equal steps, narrows each search.
func (s *Sampler) pick(env *core.Env, dst []int, cdf []float64) {
	steps := 1 << bits.Len(uint(min(len(dst)/8, max(len(cdf), block))))
	guide := core.Scratch[int](env, steps+1)
	for i := range steps {
		guide[i+1] = guide[i] + search(cdf[guide[i]:], float64(i+1)/float64(steps))
	}
	units := bitgen.Words[float64](dst)
	s.Units(env, units, func(lo, hi int) {
		for i, u := range units[lo:hi] {
			step := int(u * float64(steps))
			dst[lo+i] = guide[step] + search(cdf[guide[step]:guide[step+1]], u)
		}
	})
}

// weighted fills dst with positions that have the probabilities p.
func (s *Sampler) weighted(env *core.Env, dst []int, p []float64) {
	cdf := core.Scratch[float64](env, len(p))
	cumulate(cdf, p)
	s.pick(env, dst, cdf)
}

// weightedDistinct is weighted without replacement, for a p with enough entries above 0.
// Each round draws as many as are missing, and keeps those that are new.
func (s *Sampler) weightedDistinct(env *core.Env, dst []int, p []float64) {
	left, cdf := core.Scratch[float64](env, len(p)), core.Scratch[float64](env, len(p))
	copy(left, p)
	for len(dst) > 0 {
		env.Poll()
		cumulate(cdf, left)
		s.pick(env, dst, cdf)
		for _, i := range dst {
			if left[i] > 0 {
				left[i], dst[0], dst = 0, i, dst[1:]
			}
		}
	}
}
