package bench

import (
	"math"
	"testing"
	"time"

	"github.com/numjit/numjit/np"
)

// BenchmarkCliffs times jobs at neighbouring sizes, around every power of two and at all small ones.
// It reports the greatest ratio of a size's time to that of the size just below, and where it lies.
func BenchmarkCliffs(b *testing.B) {
	matrix := func(rows, cols int) *np.Array { return np.Wrap(uniform(rows*cols), rows, cols) }
	for _, job := range []struct {
		name    string
		largest int
		make    func(n int) *np.Array
		run     func(x *np.Array)
	}{
		{"add", 1 << 20, func(n int) *np.Array { return np.Wrap(uniform(n)) }, func(x *np.Array) { x.Add(x) }},
		{"sum", 1 << 20, func(n int) *np.Array { return np.Wrap(uniform(n)) }, func(x *np.Array) { x.Sum() }},
		{"lazy", 1 << 20, func(n int) *np.Array { return np.Wrap(uniform(n)) }, func(x *np.Array) { expression(x.Lazy(), x) }},
		{"centre", 1 << 14, func(n int) *np.Array { return matrix(n, 3) }, func(x *np.Array) { x.Sub(x.Index(0)) }},
		{"row-sums", 1 << 10, func(n int) *np.Array { return matrix(n, n) }, func(x *np.Array) { x.Sum(np.Axis(1)) }},
		{"stencil", 1 << 10, func(n int) *np.Array { return matrix(n, n) }, func(x *np.Array) {
			x.Index(np.From(1), np.From(1)).Lazy().Add(x.Index(np.To(-1), np.To(-1))).Mul(0.5).Eval()
		}},
	} {
		b.Run(job.name, func(b *testing.B) {
			worst, at := 0.0, 0
			for b.Loop() {
				for n := 2; n <= job.largest; n = nextSize(n) {
					if ratio := timeRatio(job.run, job.make(n+1), job.make(n)); ratio > worst {
						worst, at = ratio, n+1
					}
				}
			}
			b.ReportMetric(worst, "worst-ratio")
			b.ReportMetric(float64(at), "at-size")
		})
	}
}

// nextSize goes by ones to 64, and then to each power of two and the size before it.
func nextSize(n int) int {
	if n < 64 || n&(n-1) != 0 {
		return n + 1
	}
	return 2*n - 1
}

// timeRatio returns the least time of run on x over that on y, taken in turns, in a scope.
func timeRatio(run func(*np.Array), x, y *np.Array) float64 {
	least, calls := [2]float64{math.Inf(1), math.Inf(1)}, 2+20_000/(x.Size()+500)
	for range 25 {
		for i, a := range []*np.Array{x, y} {
			start := time.Now()
			for range calls {
				inScope(a, run)
			}
			least[i] = min(least[i], float64(time.Since(start)))
		}
	}
	return least[0] / least[1]
}
