package factor

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

func random[T Scalar](rows, cols int) matrix[T] {
	r := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	m := gemm.Dense(make([]T, rows*cols), rows, cols)
	for i := range asReals(m.Data) {
		asReals(m.Data)[i] = r.NormFloat64()
	}
	return m
}

// samples returns a general matrix, and others that are deficient, graded or of extreme scale.
func samples[T Scalar](rows, cols int) map[string]matrix[T] {
	all := map[string]matrix[T]{"general": random[T](rows, cols)}
	if rows*cols > 2000 {
		return all
	}
	for name, change := range map[string]func(i, j int, z T) T{
		"zero":   func(_, _ int, _ T) T { return 0 },
		"ones":   func(_, _ int, _ T) T { return 1 },
		"huge":   func(_, _ int, z T) T { return z * 1e200 },
		"tiny":   func(_, _ int, z T) T { return z * 1e-200 },
		"graded": func(i, j int, z T) T { return z * fromReal[T](math.Pow(10, float64(i+j-rows-cols))) },
		"lower":  func(i, j int, z T) T { return z * fromReal[T](float64(min(max(i-j+1, 0), 1))) },
		"cycle":  func(i, j int, _ T) T { return fromReal[T](float64(1 - min((i+1+rows*cols-j)%cols, 1))) },
	} {
		m := random[T](rows, cols)
		for k, z := range m.Data {
			m.Data[k] = change(k/cols, k%cols, z)
		}
		all[name] = m
	}
	return all
}

type checker[T Scalar] struct {
	*Solver[T]
	t    *testing.T
	name string
}

func (c checker[T]) near(what string, got, want matrix[T], size float64) {
	c.t.Helper()
	difference := c.clone(got)
	c.subtract(difference, want, c.identity(want.Cols, want.Cols))
	if worst := largest(asReals(difference.Data)); !(worst <= 1e-12*size) {
		c.t.Errorf("%s: %s is out by %g of %g", c.name, what, worst, size)
	}
}

func (c checker[T]) unitary(what string, q matrix[T]) {
	c.t.Helper()
	c.near(what, c.product(c.adjoint(q), q), c.identity(q.Cols, q.Cols), 1)
}

// scaled multiplies the columns of m by weights.
func (c checker[T]) scaled(m matrix[T], weights []float64) matrix[T] {
	m = c.clone(m)
	for j, w := range weights {
		scale(column(m, j), fromReal[T](w))
	}
	return m
}

func (c checker[T]) rectangular(a matrix[T]) {
	m, n, k, size := a.Rows, a.Cols, min(a.Rows, a.Cols), largest(asReals(a.Data))
	q, r := c.zeros(m, m), c.zeros(m, n)
	c.QR(q, r, a)
	c.unitary("Q", q)
	c.near("QR", c.product(q, r), a, size)

	u, values, vh, alone := c.zeros(m, m), make([]float64, k), c.zeros(n, n), make([]float64, k)
	c.SVD(u, values, vh, a)
	c.unitary("U", u)
	c.unitary("Vh", vh)
	c.near("USVh", c.product(c.scaled(u.Block(0, 0, m, k), values), vh.Block(0, 0, k, n)), a, size)
	c.SVD(matrix[T]{}, alone, matrix[T]{}, a)
	same := func(x, y float64) bool { return math.Abs(x-y) <= 1e-13*values[0] } // vectors take another algorithm
	if !slices.EqualFunc(values, alone, same) || !slices.IsSortedFunc(values, func(x, y float64) int { return cmp.Compare(y, x) }) {
		c.t.Errorf("%s: singular values %v, and alone %v", c.name, values, alone)
	}

	b, x := c.product(a, random[T](n, 2)), c.zeros(n, 2)
	c.LeastSquares(x, make([]float64, 2), values, a, b, 1e-14)
	c.near("least squares", c.product(a, x), b, 10*size)
}

func (c checker[T]) square(a matrix[T]) {
	n, size := a.Rows, largest(asReals(a.Data))
	hermitian := c.clone(a)
	gemm.Mul(nil, hermitian, c.adjoint(a), c.identity(n, n), gemm.Add)
	for _, readUpper := range []bool{false, true} {
		values, v := make([]float64, n), c.zeros(n, n)
		c.Eigh(values, v, hermitian, readUpper)
		c.unitary("eigenvectors", v)
		c.near("eigh", c.product(hermitian, v), c.scaled(v, values), size)
	}

	z := checker[complex128]{NewSolver[complex128](nil), c.t, c.name}
	values, v, wide := make([]complex128, n), z.zeros(n, n), z.zeros(n, n)
	c.Eig(values, v, a)
	want := z.clone(v)
	for j, value := range values {
		scale(column(want, j), value)
		for i := range n {
			*wide.At(i, j) = complex(re(*a.At(i, j)), im(*a.At(i, j)))
		}
	}
	z.near("eig", z.product(wide, v), want, size)
}

func (c checker[T]) systems(n int) {
	a := random[T](n, n)
	var lu LU[T]
	lu.Factor(c.Solver, a)
	for _, cols := range []int{1, 3, 40} {
		x := random[T](n, cols)
		lu.Solve(x)
		c.near("solve", c.product(a, x), random[T](n, cols), 10*largest(asReals(x.Data)))
	}
	positive, l := c.product(a, c.adjoint(a)), c.zeros(n, n)
	c.Cholesky(l, positive)
	c.near("Cholesky", c.product(l, c.adjoint(l)), positive, float64(n))
}

func testFactors[T Scalar](t *testing.T) {
	c := checker[T]{NewSolver[T](nil), t, ""}
	for _, shape := range [][2]int{{1, 1}, {2, 2}, {3, 3}, {7, 7}, {20, 20}, {101, 101}, {1, 4}, {4, 1}, {4, 3}, {3, 4}, {30, 9}, {9, 30}, {128, 50}, {60, 70}} {
		for kind, a := range samples[T](shape[0], shape[1]) {
			c.name = fmt.Sprint(kind, shape)
			c.rectangular(a)
			if a.Rows == a.Cols {
				c.square(a)
			}
		}
	}
	for _, n := range []int{1, 2, 5, 17, 64, 290} {
		c.name = fmt.Sprint("size ", n)
		c.systems(n)
	}
}

func TestRealFactorsGiveTheMatrixBack(t *testing.T) { testFactors[float64](t) }

func TestComplexFactorsGiveTheMatrixBack(t *testing.T) { testFactors[complex128](t) }

func TestNonFiniteInputFailsOrSpreads(t *testing.T) {
	s := NewSolver[float64](nil)
	for _, bad := range []float64{math.NaN(), math.Inf(1)} {
		a, values := random[float64](6, 6), make([]float64, 6)
		*a.At(4, 1) = bad
		for name, run := range map[string]func(){
			"svd":   func() { s.SVD(s.zeros(6, 6), values, s.zeros(6, 6), a) },
			"eigh":  func() { s.Eigh(values, s.zeros(6, 6), a, false) },
			"eig":   func() { s.Eig(make([]complex128, 6), matrix[complex128]{}, a) },
			"lstsq": func() { s.LeastSquares(s.zeros(6, 6), nil, values, a, a, -1) },
		} {
			clear(values)
			err := func() (err error) {
				defer fault.Catch(&err)
				run()
				return nil
			}()
			if err == nil && arith.IsFinite(largest(values)) {
				t.Errorf("%s of a matrix with %v gave %v", name, bad, values)
			}
		}
	}
}

func BenchmarkFactor(b *testing.B) {
	for _, n := range []int{3, 600} {
		s, a, values := NewSolver[float64](nil), random[float64](n, n), make([]float64, n)
		u, v, x, positive := s.zeros(n, n), s.zeros(n, n), random[float64](n, 1), s.product(a, a.T())
		var lu LU[float64]
		run := func(name string, f func()) {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				for b.Loop() {
					f()
				}
			})
		}
		run("Solve", func() { lu.Factor(s, a); copy(x.Data, a.Data); lu.Solve(x) })
		run("Cholesky", func() { s.Cholesky(u, positive) })
		run("QR", func() { s.QR(u, v, a) })
		run("Eigh", func() { s.Eigh(values, u, positive, false) })
		run("SVD", func() { s.SVD(u, values, v, a) })
	}
}
