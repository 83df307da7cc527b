package tolerance

import (
	"math"
	"slices"
	"testing"

	"github.com/numjit/numjit/np"
)

func TestDigits(t *testing.T) {
	for _, c := range []struct{ x, y, want float64 }{{1234, 1236, 10}, {-0.05, 0.05, 1e-4}, {0, 0, 0}, {math.Inf(1), 1, 0}} {
		if got := Digits(c.x, c.y, 3); got != c.want {
			t.Errorf("three digits of %v and %v: got %v, want %v", c.x, c.y, got, c.want)
		}
	}
}

func TestWithinULP(t *testing.T) {
	x := np.FromSlice([]float64{1, 1, math.Inf(1), math.NaN()})
	y := np.FromSlice([]float64{1 + 0x2p-52, 1 + 0x3p-52, math.Inf(1), math.NaN()})
	if got, want := np.Values[bool](WithinULP(x, y, 2)), []bool{true, false, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
