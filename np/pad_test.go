package np_test

import (
	"testing"

	"github.com/numjit/numjit/np"
)

// A large result starts as old memory. The planes are small, so theirs start as zeros.
func TestPadSetsEveryElementOfALargeResult(t *testing.T) {
	scrubbed(t)
	const planes = 16
	x, widths := np.Sin(np.Arange(planes*60*60)).Reshape(planes, 60, 60), [][]int{{0, 0}, {2, 0}, {1, 3}}
	for _, mode := range []string{"constant", "edge", "linear_ramp", "maximum", "median", "reflect", "symmetric", "wrap", "empty"} {
		for range 2 { // the second gets the memory of the first
			s := np.NewScope()
			padded := np.Pad(s.Use(x), widths, np.WithMode(mode))
			for i := range planes {
				if !np.ArrayEqual(padded.Index(i), np.Pad(x.Index(i), widths[1:], np.WithMode(mode))) {
					t.Errorf("%s: plane %d is wrong", mode, i)
				}
			}
			s.Release()
		}
	}
}
