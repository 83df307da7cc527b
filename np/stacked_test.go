package np_test

import (
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// Small integers make every order of summation exact.
func TestLongStacksOfProducts(t *testing.T) {
	digits := func(dt dtype.DType, n, rows, cols int) *np.Array {
		size := n * rows * cols
		return np.Rint(np.Sin(np.Linspace(0, size, size)).Mul(5)).AsType(dt).Reshape(n, rows, cols)
	}
	for _, dt := range []dtype.DType{dtype.Float64, dtype.Float32, dtype.Int64, dtype.Int32, dtype.Int16, dtype.Complex64} {
		for _, s := range [][3]int{{3, 3, 3}, {4, 4, 1}, {1, 3, 1}, {1, 40, 1}, {2, 8, 4}} {
			for _, order := range []string{"C", "F"} {
				a, b := digits(dt, 531, s[0], s[1]).Copy(np.WithOrder(order)), digits(dt, 531, s[1], s[2]).Copy(np.WithOrder(order))
				want := np.ExpandDims(a, -1).Mul(np.ExpandDims(b, 1)).Sum(np.Axis(2))
				if got := a.MatMul(b); got.DType() != dt || !np.ArrayEqual(got, want) {
					t.Errorf("%s, %v, order %s: wrong product", dt, s, order)
				}
			}
		}
	}
}

func TestVDotConjugates(t *testing.T) {
	for _, dt := range []dtype.DType{dtype.Complex64, dtype.Complex128} {
		for _, n := range []int{0, 3, 29, 40001} {
			x, y := np.Ones(dt, n).Mul(1+2i), np.Ones(dt, n).Mul(3-1i)
			if got, want := np.Item[complex128](np.VDot(x, y)), complex(float64(n), 0)*(1-7i); got != want {
				t.Errorf("%s, n = %d: got %v, want %v", dt, n, got, want)
			}
		}
	}
}
