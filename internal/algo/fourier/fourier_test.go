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
