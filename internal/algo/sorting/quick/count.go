package quick

import (
	"math"
	"sync"

	"github.com/numjit/numjit/internal/array/core"
)

// Counting pays for keys that are many for their span, if its table stays in the cache.
// A quicksort is done with a very narrow span in a few passes.
const (
	minCounted             = 1 << 12
	minSpan, maxSpan       = 1 << 6, 1 << 17
	minKeysPerCountedValue = 4
	maxTables              = 4
)

// Tally returns how often each value from low upwards occurs among keys. It returns nil
// unless the greatest key exceeds the least by atLeast to atMost.
func (s Sorter[K]) Tally(keys []K, atLeast, atMost int) (low K, counts []uint32) {
	suits := func(low, high K) bool {
		span := uint64(high) - uint64(low)
		return uint64(atLeast) <= span && span <= uint64(atMost)
	}
	if len(keys) == 0 || len(keys) > math.MaxUint32 {
		return 0, nil
	}
	if len(keys) >= minCounted {
		if sample := s.sample(keys, 0); !suits(sample[0], sample[sampleLength-1]) {
			return 0, nil
		}
	}
	least, greatest := s.Bounds(keys)
	if !suits(least, greatest) {
		return 0, nil
	}
	span, tables := int(greatest-least)+1, min(s.Workers(float64(len(keys))), maxTables)
	stride := span + 16 // no two tables share a cache line
	all := core.Scratch[uint32](s.Env, tables*stride)
	s.For(tables, float64(len(keys)/tables), func(from, to int) {
		for t := from; t < to; t++ {
			own := keys[t*len(keys)/tables : (t+1)*len(keys)/tables]
			Team{s.Env, true}.For(len(own), 1, func(lo, hi int) { tally(all[t*stride:], own[lo:hi], least) })
		}
	})
	for t := 1; t < tables; t++ {
		for value, n := range all[t*stride:][:span] {
			all[value] += n
		}
	}
	return least, all[:span]
}

// sortByCounting sorts keys, unless their span is unsuitable.
func (s Sorter[K]) sortByCounting(keys []K) bool {
	if len(keys) < minCounted {
		return false
	}
	low, ends := s.Tally(keys, minSpan, min(maxSpan, len(keys)/minKeysPerCountedValue))
	if ends == nil {
		return false
	}
	span := len(ends)
	for value := 1; value < span; value++ {
		ends[value] += ends[value-1]
	}
	// Stopping halfway would lose keys.
	Team{Solo: s.Solo}.For(span, 0.5*float64(len(keys)/span)+5, func(lo, hi int) {
		start := uint32(0)
		if lo > 0 {
			start = ends[lo-1]
		}
		for value := lo; value < hi; value++ {
			fill(keys[start:ends[value]], low+K(value))
			start = ends[value]
		}
	})
	return true
}

func tally[K Key](counts []uint32, keys []K, low K) {
	for _, key := range keys {
		counts[key-low]++
	}
}

func fill[K Key](keys []K, key K) {
	for ; len(keys) >= 4; keys = keys[4:] {
		keys[0], keys[1], keys[2], keys[3] = key, key, key, key
	}
	for i := range keys {
		keys[i] = key
	}
}

// Bounds returns the least and the greatest of one or more keys.
func (s Sorter[K]) Bounds(keys []K) (K, K) {
	if len(keys) <= chunk {
		return bounds(keys)
	}
	var mu sync.Mutex
	low, high := keys[0], keys[0]
	s.For(len(keys), 0.5, func(lo, hi int) {
		least, greatest := bounds(keys[lo:hi])
		mu.Lock()
		defer mu.Unlock()
		low, high = min(low, least), max(high, greatest)
	})
	return low, high
}

func bounds[K Key](keys []K) (low, high K) {
	low, high = keys[len(keys)-1], keys[len(keys)-1]
	for ; len(keys) >= 2; keys = keys[2:] {
		low, high = min(low, min(keys[0], keys[1])), max(high, max(keys[0], keys[1]))
	}
	return low, high
}
