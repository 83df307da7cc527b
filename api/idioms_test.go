package api_test

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/random"
	"github.com/numjit/numjit/script"
)

func matrices() (a, b *np.Array) {
	return np.NewArray([][]float64{{5, 1, 2}, {3, 4, 0}}), np.NewArray([][]float64{{1, 2, 4}, {8, 2, 1}})
}

// agree runs the NumPy side of an idiom as a script, and compares its value with that of the Go side.
func agree(t *testing.T, source string, vars map[string]any, got any) {
	want, err := script.Eval(t.Context(), source, vars)
	verb := "%v"
	if _, ok := got.(*np.Array); ok {
		verb = "%#v" // shows the dtype too
	}
	if err != nil || fmt.Sprintf(verb, got) != fmt.Sprintf(verb, want) {
		t.Errorf("%s is %#v (%v), and in Go %#v", source, want, err, got)
	}
}

func TestIdiomsThatRead(test *testing.T) {
	a, b := matrices()
	v, t := np.NewArray([]int{3, 1, 4}), np.NewArray([]struct {
		Price float64 `np:"price"`
	}{{1.5}, {2}})
	for _, idiom := range []struct {
		source string
		got    any
	}{
		{"np.array([[1, 2], [3, 4]])", np.NewArray([][]int{{1, 2}, {3, 4}})},
		{"np.array([1, 2], dtype=np.float32)", np.FromSlice([]float32{1, 2})},
		{"np.zeros((2, 3), np.float32)", np.Zeros(dtype.Float32, 2, 3)},
		{"np.full((2, 3), np.nan, order='F')", np.Full([]int{2, 3}, math.NaN(), np.WithOrder("F"))},
		{"np.arange(0, 1, 0.25)", np.Arange(0, 1, 0.25)},
		{"np.linspace(0, 1, 4, endpoint=False)", np.Linspace(0, 1, 4, np.WithEndpoint(false))},
		{"np.random.default_rng(1).normal(0, 2, size=(2, 3))", random.DefaultRNG(1).Normal(0, 2, random.WithSize(2, 3))},
		{"np.datetime64('2024-03') + np.arange(2)", np.Datetime64("2024-03", "M").Add(np.Arange(2))},
		{"np.array([('x', 1.5)], dtype='U4,f8')", np.NewArray([]np.Tuple{{"x", 1.5}}, np.WithDType(dtype.MustParse("U4,f8")))},
		{"(a + b) * 2", a.Add(b).Mul(2)},
		{"1 / b", np.Divide(1, b)},
		{"-a ** 2 // 3 % 2", a.Pow(2).Neg().FloorDiv(3).Mod(2)},
		{"a @ b.T", a.MatMul(b.T())},
		{"(a > 0) & ~(b == 2)", a.Greater(0).And(b.Equal(2).Invert())},
		{"np.where(a > 2, a, 0)", np.Where(a.Greater(2), a, 0)},
		{"a.clip(None, 3)", a.Clip(nil, 3)},
		{"a.astype(np.uint8)", a.AsType(dtype.Uint8)},
		{"np.einsum('ij,kj->ik', a, b)", np.Einsum("ij,kj->ik", a, b)},
		{"a.sum(axis=(0, 1))", a.Sum(np.Axis(0, 1))},
		{"a.std(axis=0, ddof=1, keepdims=True)", a.Std(np.Axis(0), np.WithDDof(1), np.KeepDims())},
		{"np.nanpercentile(a, [25, 75])", np.NanPercentile(a, []int{25, 75})},
		{"np.maximum.accumulate(v)", np.Accumulate(np.OpMaximum, v)},
		{"np.subtract.outer(v, v)", np.OpSubtract.Outer(v, v)},
		{"np.sort(a, axis=None)", np.Sort(a, np.WithAxisNone())},
		{"np.argsort(-v, stable=True)[:2]", v.Neg().ArgSort(np.WithStable()).Index(np.To(2))},
		{"a[1, 1:3]", a.Index(1, np.Span(1, 3))},
		{"a[:, 1:]", a.Index(np.Whole, np.From(1))},
		{"a[..., ::-1]", a.Index(np.Ellipsis, np.Whole.Step(-1))},
		{"v[:, None]", v.Index(np.Whole, np.NewAxis)},
		{"a[a > 2]", a.Index(a.Greater(2))},
		{"a[[0, 1], [2, 0]]", a.Index([]int{0, 1}, []int{2, 0})},
		{"a[np.ix_([1], [0, 2])]", a.Index(np.Ix([]int{1}, []int{0, 2}))},
		{"a[np.where(a > 2)]", a.Index(np.Nonzero(a.Greater(2)))},
		{"t['price']", t.Field("price")},
		{"a.reshape(-1, 2).T", a.Reshape(-1, 2).T()},
		{"np.concatenate([a, b], axis=1)", np.Concatenate([]*np.Array{a, b}, np.Axis(1))},
		{"np.pad(a, ((0, 1), (2, 0)), mode='edge')", np.Pad(a, [][2]int{{0, 1}, {2, 0}}, np.WithMode("edge"))},
		{"len(a)", a.Len()},
		{"a.shape[1]", a.Shape()[1]},
		{"float(a.mean())", np.Item[float64](a.Mean())},
		{"bool(a.any())", np.Item[bool](a.Any())},
		{"a[1, 2].item()", np.Item[float64](a, 1, 2)},
		{"v.tolist()", np.Values[int](v)},
		{"a.tolist()", np.Values[[]float64](a)},
		{"f'{a.mean():.2f}'", fmt.Sprintf("%.2f", a.Mean())},
	} {
		agree(test, idiom.source, map[string]any{"a": a, "b": b, "v": v, "t": t}, idiom.got)
	}
}

func TestIdiomsThatWrite(t *testing.T) {
	original, b := matrices()
	var a *np.Array
	for _, idiom := range []struct {
		source string
		write  func()
	}{
		{"a += b", func() { a.Add(b, np.Out(a)) }},
		{"a[a < 3] = 0", func() { a.Set(0, a.Less(3)) }},
		{"a[:, 0] = 7", func() { a.Set(7, np.Whole, 0) }},
		{"a[:] = b", func() { a.Set(b) }},
		{"a[0] *= 2", func() { a.Index(0).Mul(2, np.Out(a.Index(0))) }},
		{"a[a > 2] += 1", func() { a.Add(1, np.Out(a), np.WithWhere(a.Greater(2))) }},
		{"np.add.at(a, [0, 0], 1)", func() { np.At(np.OpAdd, a, []int{0, 0}, 1) }},
		{"a.sort(axis=0)", func() { a.SortInPlace(np.Axis(0)) }},
	} {
		a = original.Copy()
		idiom.write()
		agree(t, "a = a.copy()\n"+idiom.source+"\na", map[string]any{"a": original, "b": b}, a)
	}
}

func TestTheGuideShowsTestedIdioms(t *testing.T) {
	guide, err := os.ReadFile("../docs/guide/numpy-users.md")
	if err != nil {
		t.Fatal(err)
	}
	tests, err := os.ReadFile("idioms_test.go")
	if err != nil {
		t.Fatal(err)
	}
	_, idioms, _ := strings.Cut(string(guide), "## Idioms")
	rows := regexp.MustCompile("(?m)^\\| `(.*)` \\| `(.*)` \\|$").FindAllStringSubmatch(idioms, -1)
	if len(rows) == 0 {
		t.Error("the guide has no idioms")
	}
	for _, row := range rows {
		if !regexp.MustCompile(regexp.QuoteMeta(`"`+row[1]+`", `) + `(func\(\) \{ )?` + regexp.QuoteMeta(row[2]) + ` ?\}`).Match(tests) {
			t.Errorf("no test has the row %s", row[0])
		}
	}
}
