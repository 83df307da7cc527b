package factor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The families have eigenvalues that are equal, nearly equal or spread over many orders of size.
func TestDivideAndConquerSolvesHardMatrices(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for name, entries := range map[string]func(i, n int) (d, e float64){
		"random":    func(_, _ int) (d, e float64) { return r.NormFloat64(), r.NormFloat64() },
		"zero":      func(_, _ int) (d, e float64) { return 0, 0 },
		"diagonal":  func(i, _ int) (d, e float64) { return float64(i % 3), 0 },
		"Laplacian": func(_, _ int) (d, e float64) { return 2, -1 },
		"Clement":   func(i, n int) (d, e float64) { return 0, math.Sqrt(float64((i + 1) * (n - 1 - i))) },
		"Wilkinson": func(i, n int) (d, e float64) { return math.Abs(float64(i - n/2)), 1 },
		"glued": func(i, _ int) (d, e float64) {
			return math.Abs(float64(i%21 - 10)), max(1e-8, float64(min(20-i%21, 1)))
		},
		"clustered": func(_, _ int) (d, e float64) { return 1 + 1e-14*r.Float64(), 1e-14 * r.Float64() },
		"graded": func(i, n int) (d, e float64) {
			return math.Pow(1e-30, float64(i)/float64(n)), math.Pow(1e-30, float64(i+1)/float64(n))
		},
		"scattered": func(_, _ int) (d, e float64) { return r.Float64(), math.Pow(10, -16*r.Float64()) },
		"tiny":      func(_, _ int) (d, e float64) { return 1e-290 * r.Float64(), 1e-290 * r.Float64() },
	} {
		for _, n := range []int{26, 67, 210} {
			c := checker[float64]{NewSolver[float64](nil), t, fmt.Sprint(name, n)}
			d, e, a := make([]float64, n), make([]float64, n), c.zeros(n, n)
			for i := range n {
				if d[i], e[i] = entries(i, n); i+1 < n {
					*a.At(i, i+1), *a.At(i+1, i) = e[i], e[i]
				}
				*a.At(i, i) = d[i]
			}
			const tighter = 0.02 // than the checker's own tolerance
			upper, values := c.clone(a), slices.Clone(d)
			for i := 1; i < n; i++ {
				*upper.At(i, i-1) = 0
			}
			u, v := conquerBidiagonal(c.Solver, bidiagonal{d: values, e: slices.Clone(e[:n-1])})
			c.near("left vectors", c.product(u.T(), u), c.identity(n, n), tighter)
			c.near("right vectors", c.product(v.T(), v), c.identity(n, n), tighter)
			c.near("triples", c.product(upper, v), c.scaled(u, values), tighter*largest(a.Data))

			v = divideAndConquer(c.Solver, d, e[:n-1])
			c.near("vectors", c.product(v.T(), v), c.identity(n, n), tighter)
			c.near("pairs", c.product(a, v), c.scaled(v, d), tighter*largest(a.Data))
			if !slices.IsSorted(d) {
				t.Errorf("%s: the values do not ascend", c.name)
			}
		}
	}
}
