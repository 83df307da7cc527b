package np_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/testing/testkit"
	"github.com/numjit/numjit/np"
)

// Best returns the boxes that score above conf, best first. There may be none.
func Best(pred *np.Array, conf float64) *np.Array {
	score := pred.Index(np.Whole, 4)
	keep := score.Greater(conf)
	order := score.Index(keep).Neg().ArgSort(np.WithStable())
	return pred.Index(keep, np.To(4)).Index(order)
}

func ExampleArray_ArgSort() {
	pred := np.NewArray([][]float64{{0, 0, 1, 1, .6}, {1, 1, 2, 2, .1}, {2, 2, 3, 3, .9}})
	fmt.Println(Best(pred, .5))
	fmt.Println(Best(pred, .95).Shape())
	// Output:
	// [[2. 2. 3. 3.]
	//  [0. 0. 1. 1.]]
	// [0 4]
}

func ExampleSort() {
	a := []float64{2, math.NaN(), 3, 1}
	fmt.Println(np.Sort(a), np.Sort(a, np.WithDescending()))
	// Output: [ 1.  2.  3. nan] [ 3.  2.  1. nan]
}

func ExampleWithFieldOrder() {
	type city struct{ Zone, Rank int32 }
	fmt.Println(np.Sort([]city{{1, 9}, {2, 4}, {0, 9}}, np.WithFieldOrder("Rank")))
	// Output: [(2, 4) (0, 9) (1, 9)]
}

func ExampleLexSort() {
	given, family := []string{"Ben", "Cy", "Al"}, []string{"Roe", "Doe", "Roe"}
	fmt.Println(np.LexSort([]any{given, family}))
	// Output: [1 2 0]
}

func ExamplePartition() {
	fmt.Println(np.Partition([]int{7, 1, 9, 4, 3}, -2).Index(-2))
	// Output: 7
}

func ExampleSearchSorted() {
	fmt.Println(np.SearchSorted([]int{10, 20, 30}, []int{5, 20, 99}, np.WithSide("right")))
	// Output: [0 2 3]
}

func ExampleUniqueCounts() {
	fmt.Println(np.UniqueCounts([]string{"cat", "ant", "cat"}))
	// Output: ['ant' 'cat'] [1 2]
}

func ExampleIsIn() {
	a, b := []int{4, 1, 3}, []int{3, 4, 5}
	fmt.Println(np.IsIn(a, b), np.Intersect1D(a, b), np.SetDiff1D(a, b), np.SetXor1D(a, b), np.Union1D(a, b))
	// Output: [ True False  True] [3 4] [1] [1 5] [1 3 4 5]
}

func ExampleQuantile() {
	a := [][]float64{{1, 2, 4, 8}, {1, 5, math.NaN(), 3}}
	fmt.Println(np.Median(a, np.Axis(1)), np.NanMedian(a, np.Axis(1)))
	fmt.Println(np.Quantile(a[0], []float64{.25, .5}), np.Percentile(a[0], 50, np.WithMethod("higher")))
	// Output:
	// [ 3. nan] [3. 3.]
	// [1.75 3.  ] 4.0
}

// sortInputs returns floats that take every way through the sorts: ties, narrow spans,
// neighbours that differ only in their last bits, and runs.
func sortInputs(n int) map[string][]float64 {
	r := rand.New(rand.NewPCG(1, uint64(n)))
	odd := []float64{math.NaN(), -math.NaN(), 0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1)}
	inputs := map[string][]float64{}
	for i := range n {
		inputs["narrow"] = append(inputs["narrow"], float64(r.IntN(200)))
		inputs["falling"] = append(inputs["falling"], float64(-i/2))
		inputs["rising"] = append(inputs["rising"], float64(i/2))
		x := float64(1+r.IntN(3)) + float64(r.IntN(n))*0x1p-50
		if r.IntN(8) == 0 {
			x = odd[r.IntN(len(odd))]
		}
		inputs["close"] = append(inputs["close"], x)
	}
	return inputs
}

func nanLast(x, y float64) int { return cmp.Compare(-y, -x) }

func sameOrder(x, y float64) bool { return nanLast(x, y) == 0 }

func TestOrderingMatchesAStableSort(t *testing.T) {
	defer np.SetThreads(np.SetThreads(3))
	for _, n := range []int{1, 7, 600, 40_000} {
		for name, input := range sortInputs(n) {
			for _, dt := range []string{"f8", ">f4", "i2", "c16"} {
				if dt == "i2" && name == "close" {
					continue
				}
				t.Run(fmt.Sprint(name, n, dt), func(t *testing.T) { checkOrdering(t, np.FromSlice(input).AsType(dtype.MustParse(dt))) })
			}
		}
	}
}

func checkOrdering(t *testing.T, a *np.Array) {
	floats := func(a *np.Array) []float64 { return np.Values[float64](a.Real()) }
	values, n := floats(a), a.Size()
	order := np.Values[int](np.Arange(n))
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(nanLast(values[i], values[j]), i-j) })
	sorted := a.Take(order)
	want := floats(sorted)
	if !slices.Equal(np.Values[int](a.ArgSort()), order) {
		t.Error("ArgSort differs")
	}
	inPlace := a.Copy()
	inPlace.SortInPlace(np.WithStable())
	if !slices.Equal(inPlace.ToBytes(), sorted.ToBytes()) {
		t.Error("a stable sort differs in its bits")
	}
	kth := []int{n / 3, n / 2}
	for _, parted := range [][]float64{floats(np.Partition(a, kth)), floats(a.Take(a.ArgPartition(kth)))} {
		slices.SortFunc(parted[:kth[0]], nanLast)
		slices.SortFunc(parted[min(kth[0]+1, kth[1]):kth[1]], nanLast)
		slices.SortFunc(parted[kth[1]+1:], nanLast)
		if !slices.EqualFunc(parted, want, sameOrder) {
			t.Error("not partitioned")
		}
	}
	all := np.UniqueAll(a)
	if distinct := slices.CompactFunc(slices.Clone(want), sameOrder); !slices.EqualFunc(floats(np.Unique(a)), distinct, sameOrder) ||
		!slices.EqualFunc(floats(all.Values.Take(all.InverseIndices)), values, sameOrder) {
		t.Error("Unique differs")
	}
	ends := np.CumSum(all.Counts)
	starts := ends.Sub(all.Counts)
	if !np.ArrayEqual(np.Take(order, starts), all.Indices) {
		t.Error("the first occurrences differ")
	}
	if !np.ArrayEqual(sorted.SearchSorted(a), starts.Take(all.InverseIndices)) ||
		!np.ArrayEqual(sorted.SearchSorted(all.Values, np.WithSide("right")), ends) ||
		!np.ArrayEqual(a.SearchSorted(all.Values, np.WithSorter(order)), starts) {
		t.Error("SearchSorted differs")
	}
}

func TestCanceledSortInPlaceKeepsTheElements(t *testing.T) {
	floats := np.Sin(np.Arange(300_000))
	for _, a := range []*np.Array{floats, floats.Mul(999).AsType(dtype.Int64), floats.AsType(dtype.Float16)} {
		want := np.Sort(a)
		for polls := 0; ; polls += 1 + polls/3 {
			ctx, b := testkit.CanceledAfter(t.Context(), polls), a.Copy()
			err := np.Try(func() { b.SortInPlace(np.WithContext(ctx)) })
			if !np.ArrayEqual(np.Sort(b), want) {
				t.Fatalf("%s: elements are lost after %d polls", a.DType(), polls)
			}
			if err == nil {
				break
			}
		}
	}
}

func TestSortingFailures(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	long, frozen := np.Sin(np.Arange(300_000)), np.Arange(3)
	frozen.SetWriteable(false)
	for i, c := range []struct {
		want error
		call func()
	}{
		{context.Canceled, func() { long.SortInPlace(np.WithContext(ctx)) }},
		{context.Canceled, func() { np.ArgSort(long, np.WithContext(ctx)) }},
		{context.Canceled, func() { np.Median(long, np.WithContext(ctx)) }},
		{np.ErrReadOnly, func() { frozen.SortInPlace() }},
		{np.ErrAxis, func() { np.Sort(3) }},
		{np.ErrValue, func() { np.Partition(frozen, 3) }},
		{np.ErrValue, func() { np.Sort(frozen, np.WithFieldOrder("x")) }},
		{np.ErrValue, func() { np.SearchSorted(frozen, 1, np.WithSorter([]int{0, 1, 3})) }},
		{np.ErrValue, func() { np.Quantile(frozen, math.NaN()) }},
		{np.ErrShape, func() { np.LexSort([]any{frozen, long}) }},
	} {
		if err := np.Try(c.call); !errors.Is(err, c.want) {
			t.Errorf("case %d: got %v, want %v", i, err, c.want)
		}
	}
}
