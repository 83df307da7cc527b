package ma_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/ma"
	"github.com/numjit/numjit/np"
)

func table() *ma.Array {
	return ma.NewArray([][]float64{{3, 1, 4}, {1.5, 900, 2.5}, {6, 5, -3.5}}, [][]int{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}})
}

func vector() *ma.Array {
	return ma.NewArray([]float64{4, 700, 0, -5}, []bool{false, true, false, false})
}

func rounded(a *ma.Array) *ma.Array {
	return ma.NewArray(a.Data().Round(np.WithDecimals(3)), a.Mask())
}

// The expected values are NumPy's.
func TestResults(t *testing.T) {
	a, v, nan := table(), vector(), math.NaN()
	hidden := ma.NewArray([][]int{{1, 2}, {3, 4}}, []bool{true, false})
	days := ma.NewArray(np.NewArray([]string{"2020-01-05", "2019-01-01", "2021-01-01"}, np.WithDType(dtype.Datetime64(dtype.Day))), []bool{false, true, false})
	for i, c := range []struct {
		got  any
		want string
	}{
		{v.Add(v.Rearrange(np.FlipUD)), "[-1.0 -- -- -1.0]"},
		{v.Add(1).Data(), "[  5. 700.   1.  -4.]"},
		{ma.Apply(np.OpDivide, []any{2, v}), "[0.5 -- -- -0.4]"},
		{ma.Apply(np.OpRemainder, []any{[]int{7, 7}, []int{0, 4}}), "[-- 3]"},
		{ma.Sqrt(v), "[2.0 -- 0.0 --]"},
		{v.Pow(.5), "[2.0 -- 0.0 --]"},
		{ma.Log([]float64{1, nan, 0}), "[0.0 -- --]"},
		{v.Greater(0), "[True -- False False]"},
		{v.Mul(ma.Masked), "[-- -- -- --]"},
		{v.Add([][]float64{{1}, {2}}), "[[5.0 -- 1.0 -4.0]\n [6.0 -- 2.0 -3.0]]"},
		{ma.NewArray([]float32{1}, true).Mul(2.5).DType(), "float32"},
		{ma.Where(v.Greater(0), ma.Masked, v), "[-- -- 0.0 -5.0]"},
		{a.Sum(np.Axis(0)), "[4.5 6.0 3.0]"},
		{a.Prod(np.Axis(1), np.KeepDims()), "[[12.0]\n [3.75]\n [-17.5]]"},
		{hidden.Max(np.Axis(0)), "[-- 4]"},
		{hidden.Mean(np.Axis(0)), "[-- 3.0]"},
		{hidden.Var(np.Axis(1), np.WithDDof(1)), "[-- --]"},
		{days.Min(), "2020-01-05"},
		{a.ArgMax(), "7"},
		{a.ArgMin(np.Axis(0)), "[1 0 2]"},
		{v.CumSum(), "[4.0 -- 4.0 -1.0]"},
		{v.All(), "False"},
		{ma.Sort(v), "[-5.0 0.0 4.0 --]"},
		{ma.Median(a, np.Axis(1)), "[3.0 2.0 0.75]"},
		{ma.Median(ma.NewArray([]float64{1, nan, 2}, false)), "nan"},
		{ma.Average(a, np.Axis(1), np.WithWeights([]int{1, 2, 1})), "[2.25 2.0 2.1666666666666665]"},
		{ma.Dot(hidden.T(), hidden), "[[-- --]\n [-- 20]]"},
		{rounded(ma.Cov(a)), "[[2.333 0.5 -12.75]\n [0.5 0.5 --]\n [-12.75 -- 36.125]]"},
		{rounded(ma.CorrCoef(v, np.WithY(v.Neg()))), "[[1.0 -1.0]\n [-1.0 1.0]]"},
		{ma.Concatenate([]any{v, []float64{1}}), "[4.0 -- 0.0 -5.0 1.0]"},
		{ma.MaskedInvalid([]float64{1, nan, math.Inf(1)}), "[1.0 -- --]"},
		{ma.MaskedValues([]float32{1, 1.1}, 1.1), "[1.0 --]"},
		{ma.MaskedOutside(v, 0, 3), "[-- -- 0.0 --]"},
		{ma.MaskedWhere(v.Less(0), []string{"a", "b", "c", "d"}), "[a -- c --]"},
		{ma.MaskedOutside(v, 3, 0), "[-- -- 0.0 --]"},
		{ma.GetMaskArray([]int{1}), "[False]"},
		{[]bool{ma.IsMasked(v), ma.IsMasked(v.Lazy()), ma.IsMasked(v.Index(0)), ma.IsMasked(1)}, "[true true false false]"},
		{ma.Where([]bool{true, false}, ma.Masked, []int{1, 1<<53 + 1}), "[-- 9007199254740993]"},
		{v.Index(v.GreaterEqual(0)), "[4.0 0.0]"},
		{v.AsType(dtype.Int8), "[4 -- 0 -5]"},
		{ma.MaskedEqual(np.Arange(2000), 1), "[0 -- 2 ... 1997 1998 1999]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("row %d: got %s, want %s", i, got, c.want)
		}
	}
}

// Each lane of a reduction must equal np's, of the elements that are not masked, whatever lies under the mask.
func TestReductionsSkipMaskedElements(t *testing.T) {
	type reducer = func(any, ...np.Option) *np.Array
	pairs := map[string]struct {
		masked func(*ma.Array, ...np.Option) *ma.Array
		plain  reducer
	}{
		"sum": {(*ma.Array).Sum, np.Sum}, "prod": {(*ma.Array).Prod, np.Prod}, "min": {(*ma.Array).Min, np.Min}, "max": {(*ma.Array).Max, np.Max},
		"mean": {(*ma.Array).Mean, np.Mean}, "std": {(*ma.Array).Std, np.Std}, "any": {(*ma.Array).Any, np.Any}, "all": {(*ma.Array).All, np.All},
		"median": {func(a *ma.Array, opts ...np.Option) *ma.Array { return ma.Median(a, opts...) }, np.Median},
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for _, dt := range []dtype.DType{dtype.Bool, dtype.Int8, dtype.Uint64, dtype.Float32, dtype.Float64, dtype.MustParse(">i4")} {
		values, flags := make([]int, 60), make([]bool, 60)
		for i := range values {
			values[i], flags[i] = rng.IntN(4), rng.IntN(3) > 0
		}
		data, mask := np.FromSlice(values, 12, 5).AsType(dt), np.FromSlice(flags, 12, 5)
		if dt.IsInexact() {
			data.Set(math.NaN(), mask)
		}
		for name, f := range pairs {
			for _, a := range []*ma.Array{ma.NewArray(data, mask), ma.NewArray(data, mask).T().Lazy()} {
				got := f.masked(a, np.Axis(1)).Eval()
				for i := range got.Size() {
					lane, result := a.Index(i).Compressed(), got.Index(i)
					if hidden := np.Item[bool](result.Mask()); hidden != (lane.Size() == 0) || !hidden && !np.AllClose(result.Data(), f.plain(lane)) {
						t.Errorf("%s of %v %v is %v", name, dt, a.Index(i), result)
					}
				}
			}
		}
	}
}

func TestSetByAMaskedCondition(t *testing.T) {
	v := vector()
	if v.Set(1, v.Lazy().NotEqual(0)); v.String() != "[1.0 -- 0.0 1.0]" {
		t.Errorf("got %v", v)
	}
}

func TestViewsShareTheMaskAndResultsDoNot(t *testing.T) {
	a := table()
	a.T().Set(ma.Masked, 2, 0)
	a.Index(1).Set(7, 1)
	a.Neg().Set(ma.Masked, 0, 0)
	a.T().Reshape(9).Set(ma.Masked, 0)
	a.Set(ma.Masked, a.Data().Lazy().Less(0))
	a.Set(0, a.Data().Lazy().Greater(5.5))
	if want := "[[3.0 1.0 --]\n [1.5 0.0 2.5]\n [0.0 5.0 --]]"; a.String() != want {
		t.Errorf("got %v, want %s", a, want)
	}
}

// A scope's limit holds the result, or the mask that two reductions read, so any other temporary fails.
// Explaining counts the passes.
func TestOperationsAreFused(t *testing.T) {
	const n = 1 << 17
	x := np.Linspace(-1, 1, n)
	a, b := ma.MaskedWhere(x.Greater(.9), x), ma.MaskedWhere(x.Less(-.9), x.Add(.5))
	for name, c := range map[string]struct {
		run            func(opts ...np.Option)
		bytes, kernels int
	}{
		"divide":  {func(o ...np.Option) { a.Div(b, o...) }, 9 * n, 1},
		"log":     {func(o ...np.Option) { ma.Log(a, o...) }, 9 * n, 1},
		"invalid": {func(o ...np.Option) { ma.MaskedInvalid(a, o...) }, 9 * n, 1},
		"where":   {func(o ...np.Option) { ma.Where(a, a, b, o...) }, 9 * n, 1},
		"filled":  {func(o ...np.Option) { a.Filled(0, o...) }, 8 * n, 1},
		"chain":   {func(o ...np.Option) { ma.Sqrt(a.Lazy().Mul(a).Add(b.Lazy().Mul(b))).Div(b).Eval(o...) }, 9 * n, 1},
		"sum":     {func(o ...np.Option) { a.Lazy().Mul(b).Sum().Eval(o...) }, n, 3},
		"std":     {func(o ...np.Option) { a.Std(o...) }, 0, 8}, // two read the data, and the rest work on single numbers
	} {
		scope := np.NewScope(np.WithMemoryLimit(c.bytes + n*3/4))
		if err := np.Try(func() { c.run(np.WithScope(scope)) }); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		scope.Release()
		kernels := 0
		c.run(np.Option(core.WithEnv((*core.Env)(nil).Explaining(func(string) { kernels++ }))))
		if kernels == 0 || kernels > c.kernels {
			t.Errorf("%s ran %d kernels, want at most %d", name, kernels, c.kernels)
		}
	}
}

func TestLazyArraysReadTheirInputsLate(t *testing.T) {
	v := vector()
	total, count := v.Lazy().Mul(2).Sum(), v.Lazy().Count()
	v.Set(ma.Masked, 0)
	if !total.IsLazy() || total.Eval().String() != "-10.0" || np.Item[int](count) != 2 {
		t.Errorf("got %v of %v", total, count)
	}
}

func TestMaskedElementsRaiseNoFloatingPointError(t *testing.T) {
	if got := ma.Log(vector(), np.WithErrState("all")); !slices.Equal(np.Values[bool](got.Mask()), []bool{false, true, true, true}) {
		t.Errorf("got %v", got)
	}
}

func TestMisuse(t *testing.T) {
	v, ints := vector(), ma.NewArray([]int8{1}, true)
	for name, c := range map[string]struct {
		f    func()
		want error
	}{
		"mask too long":   {func() { ma.NewArray([]int{1}, []bool{true, false}) }, np.ErrShape},
		"shapes":          {func() { v.Add([]int{1, 2}) }, np.ErrShape},
		"NaN in integers": {func() { ints.Filled(math.NaN()) }, np.ErrCast},
		"fill too long":   {func() { ints.Filled([]int8{1, 2}) }, np.ErrShape},
		"out":             {func() { v.Add(1, np.Out(v.Data())) }, np.ErrOption},
		"axis":            {func() { v.Sum(np.Axis(1)) }, np.ErrAxis},
		"nil":             {func() { v.Add((*ma.Array)(nil)) }, np.ErrType},
		"masked index":    {func() { v.Index(ints) }, np.ErrType},
		"two results":     {func() { ma.Apply(np.OpDivMod, []any{v, v}) }, np.ErrValue},
		"computing":       {func() { v.Rearrange(func(x any) *np.Array { return np.Sum(x) }) }, np.ErrValue},
		"lazy":            {func() { v.Lazy().Set(ma.Masked, 0) }, np.ErrValue},
		"np takes none":   {func() { np.Sum(v) }, np.ErrType},
	} {
		if err := np.Try(c.f); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func BenchmarkDiv(b *testing.B) {
	x := np.Linspace(-1, 1, 1_000_000)
	u, v := ma.MaskedWhere(x.Greater(.9), x), ma.MaskedWhere(x.Less(-.9), x)
	for b.Loop() {
		u.Div(v)
	}
}
