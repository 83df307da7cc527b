package fourier

import (
	"math"
	"testing"
)

func TestRootsAreCorrectlyRounded(t *testing.T) {
	for _, test := range []struct {
		k, n   int
		re, im float64
	}{
		{0, 7, 1, 0},
		{1, 4, 0, -1},
		{1, 2, -1, 0},
		{3, 8, -math.Sqrt2 / 2, -math.Sqrt2 / 2},
		{1, 3, -0.5, -math.Sqrt(3) / 2},
		{11, 12, math.Sqrt(3) / 2, 0.5},
	} {
		if re, im := root(test.k, test.n); re != test.re || im != test.im {
			t.Errorf("root(%d, %d) = %v, %v, want %v, %v", test.k, test.n, re, im, test.re, test.im)
		}
	}
}

func TestCacheIsBounded(t *testing.T) {
	var c cache[int, int]
	builds := 0
	get := func(key, bytes int) { c.get(key, func() (int, int) { builds++; return key, bytes }) }
	for key := range 2 * maxCachedEntries {
		get(key, 1)
		get(0, 1)
	}
	if builds != 2*maxCachedEntries || len(c.entries) != maxCachedEntries {
		t.Errorf("%d builds left %d entries", builds, len(c.entries))
	}
	get(-1, maxCachedBytes)
	get(-2, maxCachedBytes+1)
	if len(c.entries) != 1 || c.bytes != maxCachedBytes {
		t.Errorf("%d entries hold %d bytes", len(c.entries), c.bytes)
	}
}
