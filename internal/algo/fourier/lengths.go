package fourier

import "slices"

const (
	maxTile  = 1 << 14 // the longest line that is transformed in one piece
	maxLanes = 8       // of such a line
	maxRadix = 47      // a larger prime takes a convolution less time than a butterfly
)

// smoothFactors returns the prime factors of n that can be radices, in rising order, and what is left.
func smoothFactors(n int) (primes []int, rest int) {
	for p := 2; p <= maxRadix && n > 1; p++ {
		for ; n%p == 0; n /= p {
			primes = append(primes, p)
		}
	}
	return primes, n
}

// radices returns the radix of each pass, for a length that has only small prime factors.
// Eights come first, so that the later passes of a single line fill whole vectors.
func radices(n int) []int {
	const maxMerged = 10 // a larger butterfly and its twiddles overflow the registers
	var eights, others []int
	for ; n%8 == 0; n /= 8 {
		eights = append(eights, 8)
	}
	primes, _ := smoothFactors(n)
	for _, p := range slices.Backward(primes) {
		if i := slices.IndexFunc(others, func(r int) bool { return r*p <= maxMerged }); i >= 0 {
			others[i] *= p
		} else {
			others = append(others, p)
		}
	}
	if last := len(others) - 1; len(eights) > 0 && last >= 0 && others[last] == 2 {
		eights, others[last] = eights[1:], 16 // the last pass has no twiddles
	}
	return append(eights, others...)
}

// convolutionLength returns a quick length for a cyclic convolution that transforms n points.
func convolutionLength(n int) int {
	best := 4 * n
	for fives := 8; fives < best; fives *= 5 {
		for m := fives; m < best; m *= 3 {
			candidate := m
			for candidate < 2*n-1 {
				candidate *= 2
			}
			best = min(best, candidate)
		}
	}
	return best
}

// A method is a way to transform a length.
type method uint8

const (
	byPasses method = iota
	byConvolution
	bySplitting
)

// methodFor also reports whether all the work fits in a tile, which may then have many lanes.
func methodFor(n int) (m method, fits bool) {
	rest := n
	for p := 2; p <= maxRadix && rest > 1; p++ {
		for rest%p == 0 {
			rest /= p
		}
	}
	switch {
	case rest == 1 && n <= maxTile:
		return byPasses, true
	case rest > 1 && 2*n <= maxTile:
		return byConvolution, true
	case n/rest < 8:
		return byConvolution, false
	}
	return bySplitting, false
}

// splitLength returns the factor of n to transform first: it has only small prime factors,
// fits in a tile, and is near the square root of n.
func splitLength(n int) int {
	best, bestCost := 1, 4*n
	for d := 2; d <= maxTile && d < n; d++ {
		if n%d != 0 {
			continue
		}
		cost := max(d, n/d)
		if d%maxLanes != 0 || n/d%maxLanes != 0 { // tiles would straddle cache lines
			cost += cost / 2
		}
		if _, rest := smoothFactors(d); rest == 1 && cost < bestCost {
			best, bestCost = d, cost
		}
	}
	return best
}
