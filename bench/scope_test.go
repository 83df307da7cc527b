package bench

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// expression computes (x*2 + y)*x - 1 with a fresh result.
func expression(x, y *np.Array) *np.Array { return x.Mul(2).Add(y).Mul(x).Sub(1).Eval() }

// inScope runs job on x as an array of a new scope.
func inScope(x *np.Array, job func(x *np.Array)) {
	s := np.NewScope()
	defer s.Release()
	job(s.Use(x))
}

// BenchmarkExpression is the job that beside_numpy.py times under NumPy too.
func BenchmarkExpression(b *testing.B) {
	for n := 100; n <= 10_000_000; n *= 10 {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			x, y := np.Wrap(uniform(n)), np.Wrap(uniform(n))
			eager, lazy := func(x *np.Array) { expression(x, y) }, func(x *np.Array) { expression(x.Lazy(), y) }
			compare(b,
				rival{"eager", func() { eager(x) }},
				rival{"lazy", func() { lazy(x) }},
				rival{"eager-scope", func() { inScope(x, eager) }},
				rival{"lazy-scope", func() { inScope(x, lazy) }},
			)
		})
	}
}

// BenchmarkScopesAtOnce runs the expression in a scope on every goroutine. Compare -cpu values.
func BenchmarkScopesAtOnce(b *testing.B) {
	defer np.SetThreads(np.SetThreads(1))
	for n := 100; n <= 100_000; n *= 10 {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			b.RunParallel(func(pb *testing.PB) {
				x, y := np.Wrap(uniform(n)), np.Wrap(uniform(n))
				for pb.Next() {
					inScope(x, func(x *np.Array) { expression(x, y) })
				}
			})
		})
	}
}

// BenchmarkRequest is the work of one request to a service, from 32 goroutines: 20 eager calls
// on 256 kB of features.
func BenchmarkRequest(b *testing.B) {
	const rows, width = 1024, 64
	random := func(shape ...int) *np.Array {
		return np.Wrap(uniform(shape[0]*shape[1]), shape...).AsType(dtype.Float32)
	}
	features, first, second, bias := random(rows, width), random(width, width), random(width, width), random(1, width)
	across := []np.Option{np.Axis(1), np.KeepDims()}
	request := func(x *np.Array) {
		x = x.Sub(x.Mean(across...))
		x = x.Div(np.Sqrt(x.Mul(x).Mean(across...).Add(1e-5)))
		h := np.Tanh(x.MatMul(first).Add(bias))
		h = np.Maximum(h.MatMul(second).Add(x), 0)
		h = np.Exp(h.Sub(h.Max(across...)))
		np.Values[int](h.Div(h.Sum(across...)).Sum(np.Axis(0)).ArgSort())
	}
	for _, r := range []rival{{"heap", func() { request(features) }}, {"scope", func() { inScope(features, request) }}} {
		b.Run("by="+r.name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetParallelism(max(1, 32/runtime.GOMAXPROCS(0)))
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					r.run()
				}
			})
		})
	}
}

// BenchmarkNewLayout runs a call whose plan is never in the cache.
func BenchmarkNewLayout(b *testing.B) {
	memory := np.Zeros(dtype.Float64, 1<<20)
	views := make([]*np.Array, 1<<15)
	for i := range views {
		views[i] = np.AsStrided(memory, np.WithShape(2, 8), np.WithStrides(8*(9+i), 8))
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		views[i%len(views)].Add(1)
	}
}
