package polynomial_test

import (
	"fmt"
	"testing"

	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/polynomial"
)

func ExampleBasis_Gauss() {
	x, weights := polynomial.Legendre.Gauss(8)
	fmt.Printf("%.12f\n", np.Item[float64](np.Exp(x).Dot(weights))) // e - 1/e
	// Output: 2.350402387288
}

func ExampleSeries_Fit() {
	x, y := []int{10, 20, 30, 40}, []int{111, 421, 931, 1641}
	s := polynomial.Chebyshev.Series(0)
	s.Domain = polynomial.DomainOf(x)
	s, _ = s.Fit(x, y, 2)
	fmt.Println(s.Val([]int{25}), s.Of(polynomial.Power.Series(0).Identity()).Coef)
	// Output: [651.] [1. 1. 1.]
}

func TestOperationsAgreeWithValues(t *testing.T) {
	x, p, q := np.Linspace(-1, 1, 7), []float64{1, -2, 3, 0.5, 2}, []float64{2, 1, -1}
	for b := range polynomial.HermiteE + 1 {
		quotient, remainder := b.Div(p, q)
		for name, pair := range map[string][2]any{
			"Mul":     {b.Val(x, b.Mul(p, q)), b.Val(x, p).Mul(b.Val(x, q))},
			"Pow":     {b.Val(x, b.Pow(q, 3)), b.Val(x, q).Pow(3)},
			"Div":     {b.Add(b.Mul(quotient, q), remainder), p},
			"Int":     {b.Der(b.Int(p, 2), 2), p},
			"Der":     {b.Val(x, b.Der(p, 1)), np.PolyVal(np.PolyDer(np.Flip(b.Convert(p, polynomial.Power)), 1), x)},
			"Vander":  {b.Vander(x, 4).Dot(p), b.Val(x, p)},
			"Fit":     {b.Fit(x, b.Val(x, p), 4).Coefficients, p},
			"Roots":   {b.Roots(b.FromRoots(q)), np.Sort(q)},
			"Convert": {polynomial.Legendre.Val(x, b.Convert(p, polynomial.Legendre)), b.Val(x, p)},
		} {
			if !np.AllClose(pair[0], pair[1], np.WithRTol(1e-10)) {
				t.Errorf("%v.%s: got %v, want %v", b, name, pair[0], pair[1])
			}
		}
	}
}
