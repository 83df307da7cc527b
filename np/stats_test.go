package np_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func normalSlice(r *rand.Rand, n int) []float64 {
	s := make([]float64, n)
	for i := range s {
		s[i] = r.NormFloat64()
	}
	return s
}

// Samples on the edges and next to them try each way of ranking: even, guided and searched.
func TestHistogramAgreesWithBinarySearch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for name, edges := range map[string][]float64{
		"even":      np.Values[float64](np.Linspace(-1, 2, 31)),
		"geometric": np.Values[float64](np.Geomspace(1e-9, 3, 200)),
		"random":    slices.Sorted(slices.Values(normalSlice(r, 500))),
		"repeated":  {-1, 0, 0, 0, 1, 1},
		"infinite":  {math.Inf(-1), -1, 0, 1, math.Inf(1)},
		"huge":      {-math.MaxFloat64, -1, 0, 1, math.MaxFloat64},
		"one bin":   {0, 1},
	} {
		samples := append(normalSlice(r, 5000), math.NaN(), math.Inf(1), math.Inf(-1))
		for _, edge := range edges {
			samples = append(samples, edge, math.Nextafter(edge, math.Inf(1)), math.Nextafter(edge, math.Inf(-1)))
		}
		for _, some := range [][]float64{samples, samples[len(samples)-20:]} {
			want := make([]int, len(edges)-1)
			for _, x := range some {
				if x >= edges[0] && x <= edges[len(want)] {
					want[sort.Search(len(want), func(i int) bool { return edges[i] > x })-1]++
				}
			}
			counts, _ := np.Histogram(np.Flip(some), np.WithBins(edges))
			if got := np.Values[int](counts); !slices.Equal(got, want) {
				t.Errorf("%s edges, %d samples: got %v, want %v", name, len(some), got, want)
			}
		}
	}
}

func TestConvolveAgreesWithItsDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, lengths := range [][2]int{{1, 1}, {9, 4}, {3000, 11}, {2049, 12}, {1500, 700}, {300, 300}, {4, 1200}} {
		a, b := r.Perm(lengths[0]), r.Perm(lengths[1])
		full := make([]float64, len(a)+len(b)-1)
		for i, x := range a {
			for j, y := range b {
				full[i+j] += float64(x * y)
			}
		}
		short, long := min(len(a), len(b)), max(len(a), len(b))
		for mode, want := range map[string][]float64{"full": full, "same": full[(short-1)/2:][:long], "valid": full[short-1 : long]} {
			for _, dt := range []dtype.DType{dtype.Int64, dtype.Float64, dtype.Complex128} {
				if got := np.Convolve(np.AsType(a, dt), b, np.WithMode(mode)); got.DType() != dt || !np.ArrayEqual(got, want) {
					t.Errorf("lengths %v, %s, %v: got %v", lengths, mode, dt, got)
				}
			}
		}
	}
}

func TestStatisticsDoNotDependOnThreads(t *testing.T) {
	x := np.Wrap(normalSlice(rand.New(rand.NewPCG(5, 6)), 300_000))
	all := func(threads int) []*np.Array {
		defer np.SetThreads(np.SetThreads(threads))
		counts, _ := np.Histogram(x)
		sums, _ := np.Histogram(x, np.WithWeights(x))
		table := np.Linspace(-2, 2, 99)
		return []*np.Array{counts, sums, np.BinCount(x.Abs().AsType(dtype.Uint8), np.WithWeights(x)), np.NanStd(x),
			np.Interp(x, table, np.Sin(table)), np.Convolve(x, x.Index(np.To(300))), np.Cov(x.Reshape(3, -1))}
	}
	one, many := all(1), all(5)
	for i := range one {
		if !np.ArrayEqual(one[i], many[i]) {
			t.Errorf("result %d differs", i)
		}
	}
}

func TestStatisticsRefuseBadInput(t *testing.T) {
	for name, c := range map[string]struct {
		f    func()
		want error
	}{
		"all NaN":          {func() { np.NanArgMax([]float64{math.NaN()}) }, np.ErrValue},
		"negative number":  {func() { np.BinCount([]int{1, -1}) }, np.ErrValue},
		"huge number":      {func() { np.BinCount([]int{1 << 50}) }, np.ErrMemory},
		"huge bins":        {func() { np.Histogram([]int{1}, np.WithBins(1<<50)) }, np.ErrMemory},
		"descending edges": {func() { np.Histogram([]int{1}, np.WithBins([]int{2, 1})) }, np.ErrValue},
		"short table":      {func() { np.Interp(1, []int{1, 2}, []int{1}) }, np.ErrShape},
		"empty kernel":     {func() { np.Convolve([]int{1}, []int{}) }, np.ErrShape},
	} {
		if err := np.Try(c.f); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func BenchmarkHistogram(b *testing.B) {
	x := np.Wrap(normalSlice(rand.New(rand.NewPCG(1, 2)), 1_000_000))
	for b.Loop() {
		np.Histogram(x, np.WithBins(100))
	}
}
