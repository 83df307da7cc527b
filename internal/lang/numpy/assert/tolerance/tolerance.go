// Package tolerance says when numbers count as the same for np.testing's assertions.
package tolerance

import (
	"math"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/np"
)

// Decimals returns the distance within which numbers agree to n decimal places.
func Decimals(n int) float64 { return 1.5 * math.Pow10(-n) }

// Digits returns the distance within which x and y agree to n significant digits.
func Digits(x, y float64, n int) float64 {
	magnitude := math.Floor(math.Log10((math.Abs(x) + math.Abs(y)) / 2))
	if !arith.IsFinite(magnitude) {
		return 0
	}
	return math.Pow10(int(magnitude) + 1 - n)
}

// WithinULP reports for each pair of elements whether they are at most so many units
// in the last place apart.
func WithinULP(x, y *np.Array, units float64) *np.Array {
	unit := np.Spacing(np.Maximum(x.Abs(), y.Abs()))
	return x.Sub(y).Abs().LessEqual(unit.Mul(units)).Or(x.Equal(y))
}

// BothNaN reports for each pair of elements whether both are NaN or NaT.
func BothNaN(x, y *np.Array) *np.Array { return x.NotEqual(x).And(y.NotEqual(y)) }
