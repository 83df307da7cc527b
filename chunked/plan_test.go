package chunked_test

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

// huge returns an array of which only the metadata exists.
func huge(t *testing.T, shape []int, chunks ...int) *chunked.Array {
	store := newMemory("huge")
	must(zarr.Create(t.Context(), store, dtype.Float64, shape, zarr.WithChunks(chunks...)))
	return must(chunked.Open(t.Context(), store))
}

func planOf(x *chunked.Array, memory int) (*chunked.Plan, error) {
	return chunked.NewPlan(chunked.Save(x, newMemory("out")), chunked.WithMemory(memory), chunked.WithWorkers(8))
}

func stagesOf(p *chunked.Plan) int { return strings.Count(p.String(), "\n") - 1 }

// passes returns how many times the size of u a plan reads.
func passes(p *chunked.Plan, u *chunked.Array) float64 {
	read := regexp.MustCompile(`([\d.]+) (.)iB read`).FindStringSubmatch(p.String())
	return must(strconv.ParseFloat(read[1], 64)) * math.Pow(1024, float64(strings.Index(" KMGTP", read[2]))) / float64(u.NBytes())
}

func TestPlansFuseAndFit(t *testing.T) {
	const memory = 256e6
	u, v := huge(t, []int{1000, 500, 250}, 10, 500, 250), huge(t, []int{1000, 500, 250}, 1000, 50, 25)
	m, first := huge(t, []int{12000, 12000}, 1000, 1000), np.Axis(0)
	rows, columns := huge(t, m.Shape(), 80, 12000), huge(t, m.Shape(), 12000, 80)
	hours := huge(t, []int{2400, 721, 1440}, 1, 721, 1440)
	wide := u
	for range 60 {
		wide = wide.Add(huge(t, u.Shape(), u.Chunks()...))
	}
	smooth := m
	for range 12 {
		smooth = smooth.Index(np.From(1)).Add(smooth.Index(np.To(-1)))
	}
	for name, c := range map[string]struct {
		x, of  *chunked.Array
		stages int
		passes float64
	}{
		"a chain":                  {chunked.Apply(np.OpSqrt, u.Mul(u).Add(1)), u, 1, 1},
		"a sum within chunks":      {u.Sub(u.Mean(np.Axis(2), np.KeepDims())).Sum(np.Axis(1)), u, 1, 1},
		"an anomaly":               {u.Sub(u.Mean(first)).Pow(2).Sum(np.Axis(2)), u, 3, 2.2},
		"reductions share a pass":  {u.Max(first).Sub(u.Min(first)).Div(u.Sum(first)), u, 2, 1.2},
		"a variance":               {u.Var(), u, 2, 1},
		"a slice":                  {u.Index(np.Span(100, 200)), u, 1, 0.1},
		"a thin slice, broadcast":  {u.Sub(u.Index(0)), u, 2, 1.2},
		"a rechunk to finer":       {u.Rechunk(1, 100, 250), u, 1, 1},
		"a rechunk across":         {u.Rechunk(1000, 50, 25), u, 2, 2.6},
		"chunks that cross":        {u.Add(v), u, 2, 3.6},
		"a transpose":              {m.Add(m.T()), m, 1, 2},
		"a stencil of slices":      {smooth, m, 1, 2},
		"a product":                {m.MatMul(m), m, 1, 24},
		"a product of thin chunks": {rows.MatMul(columns), m, 3, 30},
		"a Gram matrix":            {u.Reshape(1000, -1).MatMul(u.Reshape(1000, -1).T()), u, 3, 5.5},
		"a matrix and a vector":    {rows.MatMul(np.Ones(dtype.Float64, 12000)), m, 1, 1.1},
		"a rechunk of a little":    {hours.Index(np.To(20)).Add(hours.Index(np.From(-20))).Rechunk(20, 100, 100), hours, 1, 0.7},
		"means of days":            {hours.Reshape(-1, 24, 721, 1440).Mean(np.Axis(1)), hours, 1, 1},
		"more inputs than can fit": {wide, u, 8, 70},
	} {
		p, err := planOf(c.x, memory)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if stagesOf(p) > c.stages || passes(p, c.of) > c.passes*1.01 || p.PeakMemory() > memory {
			t.Errorf("%s should take %d stages and %g passes:\n%v", name, c.stages, c.passes, p)
		}
	}
}

func TestALoopOverReductionsIsCut(t *testing.T) {
	data := noise(2, 40, 40)
	u := chunked.FromArray(data).Rechunk(10, 40)
	x, want, scaled := u, data, u.Mul(0.02)
	v, wantV := u.Index(0), data.Index(0)
	for range 100 {
		x, want = x.Sub(x.Mean(np.Axis(0)).Mul(0.01)), want.Sub(want.Mean(np.Axis(0)).Mul(0.01))
		v, wantV = scaled.Mul(v).Var(np.Axis(1)).Add(1), data.Mul(0.02).Mul(wantV).Var(np.Axis(1)).Add(1)
	}
	expectClose(t, must(x.Eval(t.Context())), want, 1e-12)
	expectClose(t, must(v.Eval(t.Context())), wantV, 1e-12)
	if p := must(planOf(x, 256e6)); stagesOf(p) < 100+100/16 || stagesOf(p) > 2*(100+100/16) {
		t.Errorf("x should be stored every 16 turns:\n%v", p)
	}
	if p := must(planOf(v, 256e6)); strings.Contains(p.String(), "  multiply →") {
		t.Errorf("a matrix that is only used in each turn is stored:\n%v", p)
	}
}

func TestASeriesIsNotSavedInCrumbs(t *testing.T) {
	maps := huge(t, []int{6400, 20, 20}, 1, 20, 20)
	for want, x := range map[int]*chunked.Array{100: maps.Index(np.Whole, 3, 4), 2: maps.Index(np.Whole, 3, 4).Rechunk(2), 1: maps.Index(np.To(200)).Neg()} {
		out := newMemory("out")
		check(must(chunked.NewPlan(chunked.Save(x, out))).Run(t.Context()))
		if got := must(zarr.Open(t.Context(), out)).Chunks(); got[0] != want {
			t.Errorf("chunks of %v, and want %d", got, want)
		}
	}
}

func TestDeepExpressionsPlanQuickly(t *testing.T) {
	x := huge(t, []int{4000, 4000}, 500, 500)
	for i := range 40 { // each step has two paths to the one before
		x = x.Sub(x.Mean(np.Axis(i%2), np.KeepDims()))
		x = x.Add(chunked.Concatenate([]any{x.Index(np.From(1)), x.Index(np.To(1))}))
	}
	if p := must(planOf(x, 1e9)); p.PeakMemory() > 1e9 {
		t.Error(p)
	}
}

func TestLessMemoryLowersConcurrencyAndThenRefuses(t *testing.T) {
	u := huge(t, []int{1000, 500, 250}, 10, 500, 250)
	atOnce := func(memory int) string {
		return strings.Fields(strings.Split(must(planOf(u.Mul(2), memory)).String(), "\n")[1])[2]
	}
	if all, few := atOnce(4e9), atOnce(100e6); all != "8" || few != "1" {
		t.Errorf("%s and %s tasks at once", all, few)
	}
	_, err := planOf(u.Mul(2), 10e6)
	if !errors.Is(err, np.ErrMemory) || !strings.Contains(err.Error(), "store huge in chunks smaller than (10, 500, 250)") {
		t.Fatal(err)
	}
	advised := must(strconv.Atoi(regexp.MustCompile(`at least (\d+)MB`).FindStringSubmatch(err.Error())[1]))
	if _, err := planOf(u.Mul(2), advised*1e6); err != nil {
		t.Errorf("with the memory that was advised: %v", err)
	}
	if _, err := planOf(u.Rechunk(-1, -1, -1), 256e6); !errors.Is(err, np.ErrMemory) || !strings.Contains(err.Error(), "save in chunks smaller than (1000, 500, 250)") {
		t.Error(err)
	}
	if _, err := u.Eval(t.Context(), chunked.WithMemory(256e6)); !errors.Is(err, np.ErrMemory) || !strings.Contains(err.Error(), "save it to Zarr") {
		t.Error(err)
	}
}

func TestMisuseFailsAtTheCall(t *testing.T) {
	u, text := huge(t, []int{60, 40}, 10, 10), chunked.FromArray([]string{"a", "b"})
	for name, c := range map[string]struct {
		call func()
		kind error
	}{
		"shapes":       {func() { u.Add(u.T()) }, np.ErrShape},
		"axis":         {func() { u.Sum(np.Axis(2)) }, np.ErrAxis},
		"index":        {func() { u.Index(60) }, np.ErrIndex},
		"dtype":        {func() { u.And(1) }, np.ErrType},
		"option":       {func() { u.Sum(np.Out(np.Zeros(dtype.Float64))) }, np.ErrOption},
		"errors":       {func() { u.Div(0, np.WithErrState("all")) }, np.ErrOption},
		"chunks":       {func() { u.Rechunk(0, 1) }, np.ErrShape},
		"product":      {func() { u.MatMul(u) }, np.ErrShape},
		"empty max":    {func() { u.Index(np.To(0)).Max() }, np.ErrValue},
		"weak range":   {func() { u.AsType(dtype.Int8).Add(300) }, np.ErrOverflow},
		"two results":  {func() { chunked.Apply(np.OpDivMod, u, 2) }, np.ErrType},
		"deep halo":    {func() { chunked.MapBlocks(widen, u, chunked.WithHalo(50), np.WithMode("wrap")) }, np.ErrValue},
		"fancy index":  {func() { u.Index([]int{1, 2}) }, np.ErrUnsupported},
		"mask":         {func() { u.Index(u.Greater(0)) }, np.ErrUnsupported},
		"ordered fold": {func() { chunked.Reduce(np.OpSubtract, u) }, np.ErrUnsupported},
		"bin rule":     {func() { chunked.Histogram(u, np.WithBins("auto")) }, np.ErrUnsupported},
		"true index":   {func() { u.Index(np.Scalar(true)) }, np.ErrUnsupported},
		"objects":      {func() { chunked.FromArray(np.Zeros(dtype.Object, 2)) }, np.ErrUnsupported},
		"given to np":  {func() { np.Sqrt(u) }, np.ErrType},
		"text":         {func() { text.Add(text) }, np.ErrUnsupported},
	} {
		if err := np.Try(c.call); !errors.Is(err, c.kind) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
