package arith

import (
	"math"
	"testing"
)

func TestRoundingUp(t *testing.T) {
	for _, c := range []struct{ n, d, quotient, multiple int }{{0, 4, 0, 0}, {1, 4, 1, 4}, {8, 4, 2, 8}, {9, 4, 3, 12}, {5, 1, 5, 5}} {
		if q, m := CeilDiv(c.n, c.d), RoundUp(c.n, c.d); q != c.quotient || m != c.multiple {
			t.Errorf("%d by %d: got %d and %d, want %d and %d", c.n, c.d, q, m, c.quotient, c.multiple)
		}
	}
}

func TestIsFinite(t *testing.T) {
	for x, want := range map[float64]bool{0: true, -math.MaxFloat64: true, math.Inf(1): false, math.Inf(-1): false, math.NaN(): false} {
		if IsFinite(x) != want {
			t.Errorf("IsFinite(%v) = %v", x, !want)
		}
	}
}
