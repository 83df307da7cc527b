package polynomial_test

import (
	"fmt"
	"testing"

	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/polynomial"
)

func ExampleChebInterpolate() {
	series := polynomial.ChebInterpolate(func(x *np.Array) *np.Array { return np.Exp(x) }, 12)
	fmt.Printf("%.10f\n", np.Item[float64](polynomial.Chebyshev.Val(1.0, series)))
	// Output: 2.7182818285
}

func TestCompanionOfABasisPolynomialHasGaussPoints(t *testing.T) {
	for b := polynomial.Chebyshev; b <= polynomial.HermiteE; b++ {
		matrix := b.Companion([]float64{0, 0, 0, 0, 1})
		values, err := linalg.EigValsh(matrix)
		points, _ := b.Gauss(4)
		if err != nil || !np.AllClose(matrix, matrix.T()) || !np.AllClose(values, np.Sort(points)) {
			t.Errorf("%v: %v has the eigenvalues %v, not %v (%v)", b, matrix, values, points, err)
		}
	}
}

func TestValFromRootsAgreesWithTheSeries(t *testing.T) {
	x, roots := polynomial.ChebPts2(7), polynomial.ChebPts1(3)
	if got, want := polynomial.ValFromRoots(x, roots), polynomial.Power.Val(x, polynomial.Power.FromRoots(roots)); !np.AllClose(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
