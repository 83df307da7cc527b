package quick

import (
	"math"
	"sync"

	"github.com/numjit/numjit/internal/core"
)

// Counting pays for keys that are many for their span, if its table stays in the cache.
// A quicksort is done with a very narrow span in a few passes.
const (
	minCounted             = 1 << 12
	minSpan, maxSpan       = 1 << 6, 1 << 17
	minKeysPerCountedValue = 4
)

// sortByCounting sorts keys, unless their span is unsuitable.
func (s Sorter[K]) sortByCounting(keys []K) bool {
	if len(keys) < minCounted || len(keys) > math.MaxUint32 {
		return false
	}
	suits := func(low, high K) bool {
		span := uint64(high) - uint64(low)
		return span >= minSpan && span < min(maxSpan, uint64(len(keys)/minKeysPerCountedValue))
	}
	if sample := s.sample(keys, 0); !suits(sample[0], sample[sampleLength-1]) {
		return false
	}
	low, high := s.Bounds(keys)
	if !suits(low, high) {
		return false
	}
	span, workers := int(high-low)+1, min(s.Workers(float64(len(keys))), minKeysPerCountedValue)
	counts := core.Make[uint32](s.Env, workers*span)
	s.For(workers, float64(len(keys)/workers), func(from, to int) {
		for w := from; w < to; w++ {
			own := keys[w*len(keys)/workers : (w+1)*len(keys)/workers]
			Team{s.Env, true}.For(len(own), 1, func(lo, hi int) { tally(counts[w*span:], own[lo:hi], low) })
		}
	})
	ends := counts[:span]
	for value, total := 0, uint32(0); value < span; value++ {
		for w := range workers {
			total += counts[w*span+value]
		}
		ends[value] = total
	}
	s.For(span, 0.5*float64(len(keys)/span)+5, func(lo, hi int) {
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
