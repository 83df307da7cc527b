package sample

import (
	"math"
	"math/bits"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
)

// Shuffle is the Fisher-Yates shuffle, from the end of x. It draws a block of partners before
// it swaps them, so that neither rejections nor cache misses wait for each other.
func Shuffle[T any](env *core.Env, s *Sampler, x []T) {
	for i := len(x) - 1; i > 0; {
		if i < 16 || i > math.MaxUint32 {
			j := s.Interval(i)
			x[i], x[j] = x[j], x[i]
			i--
			continue
		}
		env.Poll()
		// No more words than there are positions with this mask.
		mask := maskFor(uint64(i))
		words := s.scratch()[:min(block, i-int(mask>>1))]
		s.Fill32(words)
		for _, j := range partners(words, uint32(mask), i) {
			x[i], x[j] = x[j], x[i]
			i--
		}
	}
}

// partners turns words into the partners of the positions from last down.
func partners(words []uint32, mask uint32, last int) []uint32 {
	kept := 0
	for _, word := range words {
		words[kept] = word & mask
		kept += oneIf(kept <= last-int(word&mask))
	}
	return words[:kept]
}

// shuffleTail settles the positions of x from first on, with scaled integers.
func (s *Sampler) shuffleTail(env *core.Env, x []int, first int) {
	partners := make([]int, min(block, max(len(x)-first, 0)))
	Blocks(env, len(x)-first, func(lo, hi int) {
		last := len(x) - 1 - lo
		s.scaledPartners(partners[:hi-lo], last)
		for k, j := range partners[:hi-lo] {
			x[last-k], x[j] = x[j], x[last-k]
		}
	})
}

// scaledPartners fills dst with s.UpTo(last), s.UpTo(last-1) and so on, all above 0.
func (s *Sampler) scaledPartners(dst []int, last int) {
	for kept := 0; kept < len(dst); {
		if last >= math.MaxUint32 || len(dst)-kept < 16 {
			dst[kept] = int(s.UpTo(uint64(last - kept)))
			kept++
			continue
		}
		words := s.scratch()[:len(dst)-kept]
		s.Fill32(words)
		for _, word := range words {
			n := uint32(last - kept + 1)
			if x, fraction := bits.Mul32(word, n); fraction >= n || fraction >= -n%n {
				dst[kept] = int(x)
				kept++
			}
		}
	}
}

// population returns the integers below n.
func population(env *core.Env, n int) []int {
	return Count(core.Elements[int](core.Uninitialised(env, dtype.Int64, []int{n}, nil)))
}

// Count fills x with 0, 1, 2 and so on, and returns it.
func Count(x []int) []int {
	for i := range x {
		x[i] = i
	}
	return x
}

// Distinct fills dst with different integers below n. Unless shuffled, their order need not be random.
func (s *Sampler) Distinct(env *core.Env, dst []int, n int, shuffled bool) {
	share := 20
	if shuffled {
		share = 50
	}
	switch {
	case s.Legacy:
		all := population(env, n)
		Shuffle(env, s, all)
		copy(dst, all)
	case n > 10000 && len(dst) > n/share:
		all := population(env, n)
		s.shuffleTail(env, all, max(n-len(dst), 1))
		copy(dst, all[n-len(dst):])
	default:
		s.floyd(env, dst, n)
		if shuffled {
			s.shuffleTail(env, dst, 1)
		}
	}
}

// floyd is Floyd's sampling, with a hash set that is at most half full.
func (s *Sampler) floyd(env *core.Env, dst []int, n int) {
	set := core.Make[int](env, 2<<bits.Len(uint(len(dst))))
	add := func(x int) (fresh bool) {
		slot := x & (len(set) - 1)
		for set[slot] != 0 && set[slot] != x+1 {
			slot = (slot + 1) & (len(set) - 1)
		}
		fresh, set[slot] = set[slot] == 0, x+1
		return fresh
	}
	Blocks(env, len(dst), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			top := n - len(dst) + i
			if dst[i] = int(s.UpTo(uint64(top))); !add(dst[i]) {
				dst[i] = top
				add(top)
			}
		}
	})
}
