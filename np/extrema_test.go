package np_test

import (
	"math"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// Maximum and Minimum give a tie to the second operand, which in a reduction would
// make the sign of a zero depend on the width of the vectors.
func TestReducedZerosIgnoreOrder(t *testing.T) {
	for _, n := range []int{2, 7, 33, 100} {
		for at := range n {
			zeros := np.Zeros(dtype.Float64, n)
			zeros.Set(math.Copysign(0, -1), at)
			if !math.Signbit(np.Item[float64](zeros.Min())) || math.Signbit(np.Item[float64](zeros.Neg().Max())) {
				t.Fatalf("the odd zero at %d of %d was lost", at, n)
			}
		}
	}
}
