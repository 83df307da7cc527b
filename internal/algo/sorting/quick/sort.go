package quick

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

const (
	fewForTwin   = 12  // keys that insertion sorts faster than a split
	minSurveyed  = 512 // keys that are worth a look for a short cut
	sampleLength = 32  // within every network's capacity
)

// A part is a stretch of keys that are known to lie from low to high. The bounds end
// the work on a stretch of equal keys.
type part[K Key] struct {
	keys      []K
	low, high K
}

func whole[K Key](keys []K) part[K] {
	lowest := K(-1) << (8*sizeOf[K]() - 1)
	return part[K]{keys, lowest, ^lowest}
}

// cut splits p, whose bounds differ, near a pivot that is one of its keys. The bounds of
// both halves are narrower than p's.
func (p part[K]) cut(pivot K, split func([]K, K) int) (front, back part[K]) {
	pivot = max(pivot, p.low+1)
	n := split(p.keys, pivot)
	return part[K]{p.keys[:n], p.low, pivot - 1}, part[K]{p.keys[n:], pivot, p.high}
}

// Nanos estimates the time to sort n keys.
func Nanos(n int) float64 { return 10 + 0.25*float64(n*bits.Len(uint(n))) }

// Sort puts keys in ascending order. Pivots are sampled at random, so that no input is
// slow but by vanishing chance.
func (s Sorter[K]) Sort(keys []K) {
	switch {
	case len(keys) <= s.few():
		s.sortFew(keys)
	case len(keys) < minSurveyed:
		s.sort(whole(keys), rand.Uint64())
	case s.IsSorted(keys) || s.reverseIfFalling(keys) || s.sortByCounting(keys):
	default:
		s.sortParts(whole(keys))
	}
}

func (s Sorter[K]) few() int {
	if s.native == nil {
		return fewForTwin
	}
	return s.native.Capacity
}

func (s Sorter[K]) sortFew(keys []K) {
	if s.native != nil && len(keys) > 4 {
		s.native.SortFew(address(keys), len(keys))
		return
	}
	for i := 1; i < len(keys); i++ { // insertion, without a branch on the keys
		key := keys[i]
		for j := i; j > 0; j-- {
			keys[j], key = max(keys[j-1], key), min(keys[j-1], key)
		}
		keys[0] = key
	}
}

// IsSorted reports whether keys ascend.
func (s Sorter[K]) IsSorted(keys []K) bool { return s.throughout(keys, slices.IsSorted) }

func (s Sorter[K]) reverseIfFalling(keys []K) bool {
	if !s.throughout(keys, isFalling) {
		return false
	}
	s.For(len(keys)/2, 1, func(lo, hi int) {
		for i, j := lo, len(keys)-1-lo; i < hi; i, j = i+1, j-1 {
			keys[i], keys[j] = keys[j], keys[i]
		}
	})
	return true
}

func isFalling[K Key](keys []K) bool {
	for i := 1; i < len(keys); i++ {
		if keys[i-1] < keys[i] {
			return false
		}
	}
	return true
}

// throughout tests a property of neighbouring keys, a chunk at a time.
func (s Sorter[K]) throughout(keys []K, holds func([]K) bool) bool {
	for ; len(keys) > chunk; keys = keys[chunk:] {
		s.Env.Poll()
		if !holds(keys[:chunk+1]) {
			return false
		}
	}
	return holds(keys)
}

// sortParts cuts p until there are enough parts for the threads, and sorts those.
func (s Sorter[K]) sortParts(p part[K]) {
	workers := s.Workers(Nanos(len(p.keys)))
	if workers == 1 {
		s.sort(p, rand.Uint64())
		return
	}
	grain := len(p.keys) / (3 * workers)
	var small []part[K]
	for large := []part[K]{p}; len(large) > 0; {
		halves := make([]part[K], 2*len(large))
		s.Share(len(large), 0.5*float64(len(large[0].keys)), func(t Team, lo, hi int) {
			s := Sorter[K]{t, s.native}
			for i := lo; i < hi; i++ {
				halves[2*i], halves[2*i+1] = large[i].cut(s.pivot(large[i].keys, rand.Uint64()), s.Split)
			}
		})
		large = nil
		for _, half := range halves {
			if half.low < half.high && len(half.keys) > grain {
				large = append(large, half)
			} else {
				small = append(small, half)
			}
		}
	}
	s.For(len(small), Nanos(len(p.keys))/float64(len(small)), func(lo, hi int) {
		for _, p := range small[lo:hi] {
			Sorter[K]{Team{s.Env, true}, s.native}.sort(p, rand.Uint64())
		}
	})
}

func (s Sorter[K]) sort(p part[K], seed uint64) {
	for few := s.few(); p.low < p.high; {
		if len(p.keys) <= few {
			s.sortFew(p.keys)
			return
		}
		seed = next(seed)
		front, back := p.cut(s.pivot(p.keys, seed), s.splitFreely)
		if len(front.keys) > len(back.keys) {
			front, back = back, front
		}
		s.sort(front, ^seed)
		p = back
	}
}

// next steps a linear congruential generator, with Knuth's constants.
func next(seed uint64) uint64 { return seed*6364136223846793005 + 1442695040888963407 }

// below maps a random word to a number under n.
func below(n int, random uint64) int {
	high, _ := bits.Mul64(random, uint64(n))
	return int(high)
}

// pivot estimates the median of at least 9 keys.
func (s Sorter[K]) pivot(keys []K, seed uint64) K {
	if len(keys) > 2048 {
		return s.sample(keys, seed)[sampleLength/2]
	}
	if len(keys) < 64 {
		step := len(keys) / 3
		keys = keys[below(step, seed):]
		return median(keys[0], keys[step], keys[2*step])
	}
	step := len(keys) / 9
	keys = keys[below(step, seed):]
	return median(
		median(keys[0], keys[3*step], keys[6*step]),
		median(keys[step], keys[4*step], keys[7*step]),
		median(keys[2*step], keys[5*step], keys[8*step]))
}

func median[K Key](a, b, c K) K { return max(min(a, b), min(max(a, b), c)) }

// sample returns one key from each of several equal stretches, sorted.
func (s Sorter[K]) sample(keys []K, seed uint64) (sample [sampleLength]K) {
	step := len(keys) / sampleLength
	for i := range sample {
		seed = next(seed)
		sample[i] = keys[i*step+below(step, seed)]
	}
	s.sortFew(sample[:])
	return sample
}
