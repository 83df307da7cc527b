package quick

import (
	"github.com/numjit/numjit/internal/algo/sorting/simd"
	"github.com/numjit/numjit/internal/base/arith"
)

// Split moves the keys below pivot to the front, and returns their number.
func (s Sorter[K]) Split(keys []K, pivot K) int {
	switch {
	case len(keys) > chunk:
		return s.splitChunks(keys, pivot)
	case len(keys)*sizeOf[K]() < 2*simd.CommonBlock:
		return splitOneWay(keys, pivot)
	case s.native != nil:
		return s.native.Split(address(keys), len(keys), int64(pivot))
	}
	return splitBlocks(keys, pivot)
}

// splitFreely is Split for more than a few keys, whose arrangement does not matter.
func (s Sorter[K]) splitFreely(keys []K, pivot K) int {
	switch bytes := len(keys) * sizeOf[K](); {
	case len(keys) > chunk:
		return s.splitChunks(keys, pivot)
	case s.native == nil:
		return splitOneWay(keys, pivot)
	case bytes < 2*simd.CommonBlock || s.native.Capacity*sizeOf[K]() > 2*simd.CommonBlock:
		return s.native.SplitFreely(address(keys), len(keys), int64(pivot))
	}
	return s.native.Split(address(keys), len(keys), int64(pivot))
}

// splitOneWay is Lomuto's partition, without a branch.
func splitOneWay[K Key](keys []K, pivot K) (front int) {
	for i, key := range keys {
		keys[i] = keys[front]
		keys[front] = key
		front += arith.OneIf(key < pivot)
	}
	return front
}

// splitBlocks is the twin of simd's Split, and places the keys in the same order.
func splitBlocks[K Key](keys []K, pivot K) int {
	var memory [3][simd.CommonBlock / 4]K
	block := simd.CommonBlock / sizeOf[K]()
	first, last, current := memory[0][:block], memory[1][:block], memory[2][:block]
	readFront, readBack := block+len(keys)%block, len(keys)-block
	copy(first, keys)
	copy(last, keys[readBack:])
	front, back := place(keys, keys[block:readFront], pivot, 0, len(keys))
	for readFront < readBack {
		if readFront-front <= block {
			readFront += copy(current, keys[readFront:])
		} else {
			readBack -= copy(current, keys[readBack-block:])
		}
		front, back = place(keys, current, pivot, front, back)
	}
	front, back = place(keys, first, pivot, front, back)
	front, _ = place(keys, last, pivot, front, back)
	return front
}

func place[K Key](dst, src []K, pivot K, front, back int) (int, int) {
	for _, key := range src {
		dst[front], dst[back-1] = key, key
		below := arith.OneIf(key < pivot)
		front, back = front+below, back+below-1
	}
	return front, back
}

// splitChunks splits each chunk by itself, and then swaps the keys that lie on the wrong
// side of the boundary. Threads share both steps.
func (s Sorter[K]) splitChunks(keys []K, pivot K) (boundary int) {
	counts := make([]int, arith.CeilDiv(len(keys), chunk))
	start := func(i int) int { return min(i*(len(keys)/len(counts)+1), len(keys)) }
	s.For(len(counts), 0.5*chunk, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			counts[i] = s.Split(keys[start(i):start(i+1)], pivot)
		}
	})
	for _, n := range counts {
		boundary += n
	}
	var high, low [][]K
	for i, n := range counts {
		middle := start(i) + n
		if end := min(start(i+1), boundary); middle < end {
			high = append(high, keys[middle:end])
		}
		if begin := max(start(i), boundary); begin < middle {
			low = append(low, keys[begin:middle])
		}
	}
	var pairs [][2][]K
	for len(high) > 0 {
		n := min(len(high[0]), len(low[0]))
		pairs = append(pairs, [2][]K{high[0][:n], low[0][:n]})
		high, low = without(high, n), without(low, n)
	}
	s.For(len(pairs), 0.2*chunk, func(lo, hi int) {
		for _, pair := range pairs[lo:hi] {
			swap(pair[0], pair[1])
		}
	})
	return boundary
}

// without returns the pieces that are left when n keys are taken from the first.
func without[K Key](pieces [][]K, n int) [][]K {
	if pieces[0] = pieces[0][n:]; len(pieces[0]) == 0 {
		return pieces[1:]
	}
	return pieces
}

func swap[K Key](a, b []K) {
	var buffer [192]K
	for len(a) > 0 {
		n := copy(buffer[:], a)
		copy(a[:n], b)
		copy(b, buffer[:n])
		a, b = a[n:], b[n:]
	}
}
