package sample

import (
	"math"
	"math/bits"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// Shuffle is the Fisher-Yates shuffle, from the end of x. It draws a block of partners before
// it swaps them, so that neither rejections nor cache misses wait for each other.
func Shuffle[T any](env *core.Env, s *Sampler, x []T) {
	for i := len(x) - 1; i > 0; {
		if i < 16 || i > math.MaxUint32 {
			j := s.interval(i)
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
		kept += arith.OneIf(kept <= last-int(word&mask))
	}
	return words[:kept]
}

// shuffleTail settles the positions of x from first on, with scaled integers.
func shuffleTail[T any](env *core.Env, s *Sampler, x []T, first int) {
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

// A position is kept in 32 bits while it is shuffled, if it fits, for half the cache misses.
type position interface{ uint32 | int }

// Count fills x with 0, 1, 2 and so on, and returns it.
func Count[T position](x []T) []T {
	for i := range x {
		x[i] = T(i)
	}
	return x
}

// widen copies x, which may be the upper half of dst's memory.
func widen[T position](dst []int, x []T) {
	for i := range dst {
		dst[i] = int(x[i])
	}
}

// Order fills dst with its own positions, shuffled.
func (s *Sampler) Order(env *core.Env, dst []int) {
	if len(dst) > math.MaxUint32 {
		Shuffle(env, s, Count(dst))
		return
	}
	narrow := Count(bitgen.Words[uint32](dst)[len(dst):])
	Shuffle(env, s, narrow)
	widen(dst, narrow)
}

// distinct fills dst with different integers below n. Unless shuffled, their order need not be random.
func (s *Sampler) distinct(env *core.Env, dst []int, n int, shuffled bool) {
	share := 20
	if shuffled {
		share = 50
	}
	switch {
	case !s.Legacy && (n <= 10000 || len(dst) <= n/share):
		s.floyd(env, dst, n)
		if shuffled {
			shuffleTail(env, s, dst, 1)
		}
	case n > math.MaxUint32:
		deal[int](env, s, dst, n)
	default:
		deal[uint32](env, s, dst, n)
	}
}

// deal is Distinct by shuffling the integers below n: all of them, or only the last.
func deal[T position](env *core.Env, s *Sampler, dst []int, n int) {
	deck := Count(core.Elements[T](core.Uninitialised(env, dtype.Of[T](), []int{n}, nil)))
	if s.Legacy {
		Shuffle(env, s, deck)
		widen(dst, deck)
		return
	}
	shuffleTail(env, s, deck, max(n-len(dst), 1))
	widen(dst, deck[n-len(dst):])
}

// floyd is Floyd's sampling, with a hash set that is at most half full.
func (s *Sampler) floyd(env *core.Env, dst []int, n int) {
	set := core.Scratch[int](env, 2<<bits.Len(uint(len(dst))))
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
