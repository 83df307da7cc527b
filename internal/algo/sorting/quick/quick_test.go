package quick

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numjit/numjit/internal/algo/sorting/simd"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/parallel"
)

var patterns = map[string]func(r *rand.Rand, i, n int) int64{
	"random":   func(r *rand.Rand, _, _ int) int64 { return int64(r.Uint64()) },
	"sorted":   func(_ *rand.Rand, i, _ int) int64 { return int64(i) },
	"reversed": func(_ *rand.Rand, i, _ int) int64 { return int64(-i) },
	"constant": func(*rand.Rand, int, int) int64 { return 7 },
	"pipe":     func(_ *rand.Rand, i, n int) int64 { return int64(min(i, n-i)) },
	"narrow":   func(r *rand.Rand, _, n int) int64 { return r.Int64N(int64(n/20+1)) - 50 },
	"extremes": func(r *rand.Rand, _, _ int) int64 {
		return []int64{math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, 0}[r.IntN(5)]
	},
}

func generate[K Key](pattern string, n int) []K {
	r, keys := rand.New(rand.NewPCG(uint64(n), 1)), make([]K, n)
	for i, at := 0, patterns[pattern]; i < n; i++ {
		keys[i] = K(at(r, i, n))
	}
	return keys
}

// sorters returns one for each level, then one without threads.
func sorters[K Key]() (all []Sorter[K]) {
	for level := range cpu.Supported + 1 {
		all = append(all, Sorter[K]{native: simd.New(level, sizeOf[K]())})
	}
	return append(all, New[K](Team{Solo: true}))
}

func TestEveryLevelAgrees(t *testing.T) {
	defer parallel.SetThreads(parallel.SetThreads(3))
	t.Run("int32", testLevels[int32])
	t.Run("int64", testLevels[int64])
}

func testLevels[K Key](t *testing.T) {
	lengths := []int{511, 1000, 4097, 30_000, 2*chunk + 77}
	for n := range 300 {
		lengths = append(lengths, n+1)
	}
	all := sorters[K]()
	for pattern := range patterns {
		for _, n := range lengths {
			keys := generate[K](pattern, n+1) // the last is a guard
			want := slices.Clone(keys)
			slices.Sort(want[:n])
			ranks := [][]int{{n / 2}, {0, n / 3, n - 1}, {n / 100}}[n%3]
			var arrangement []K
			for i, s := range all {
				got := slices.Clone(keys)
				s.Sort(got[:n])
				if !slices.Equal(got, want) {
					t.Fatalf("sorter %d misplaces %d %s keys", i, n, pattern)
				}
				copy(got, keys)
				s.Select(got[:n], ranks)
				if i == 0 {
					arrangement = got
				} else if !slices.Equal(got, arrangement) {
					t.Fatalf("sorter %d arranges %d %s keys differently", i, n, pattern)
				}
			}
			start := 0
			for _, rank := range append(ranks, n) { // sorting between the ranks must finish the job
				slices.Sort(arrangement[min(start, rank):rank])
				start = rank + 1
			}
			if !slices.Equal(arrangement, want) {
				t.Fatalf("%d %s keys are not partitioned at %v", n, pattern, ranks)
			}
		}
	}
}

func TestRecode(t *testing.T) {
	t.Run("int32", testRecode[int32])
	t.Run("int64", testRecode[int64])
}

func testRecode[K Key](t *testing.T) {
	keys := generate[K]("random", 101)
	r := Recoding{Before: 5, Fold: int64(whole(keys).high), Flip: -1, After: -99}
	for i, s := range sorters[K]() {
		got := make([]K, len(keys))
		s.Recode(got, keys, r)
		if !slices.EqualFunc(got, keys, func(y, x K) bool { return y == Recoded(x, r) }) {
			t.Errorf("sorter %d recodes differently", i)
		}
		s.Recode(got, got, Inverse(r))
		if !slices.Equal(got, keys) {
			t.Errorf("sorter %d does not restore the keys", i)
		}
	}
}

func TestSelectSortsWhenItsTriesRunOut(t *testing.T) {
	keys := generate[int64]("random", 5000)
	New[int64](Team{}).selectIn(whole(keys), []int{9}, 0, 0)
	if !slices.IsSorted(keys) {
		t.Error("the keys are not sorted")
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, solo := range []bool{false, true} {
		var err error
		func() {
			defer fault.Catch(&err)
			New[int64](Team{&core.Env{Context: ctx}, solo}).Sort(generate[int64]("random", 2*chunk))
		}()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("solo %v: got %v", solo, err)
		}
	}
}

func BenchmarkSort(b *testing.B) {
	b.Run("int32", benchmarkSort[int32])
	b.Run("int64", benchmarkSort[int64])
}

func benchmarkSort[K Key](b *testing.B) {
	const total = 1 << 20
	for level, s := range sorters[K]() {
		for _, n := range []int{100, 10_000, total} {
			b.Run(fmt.Sprintf("sorter%d/%d", level, n), func(b *testing.B) {
				keys, work := generate[K]("random", total), make([]K, total)
				for b.Loop() {
					copy(work, keys)
					for row := range slices.Chunk(work, n) {
						s.Sort(row)
					}
				}
			})
		}
	}
}
