package np_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func noise(dt dtype.DType, nans int, shape ...int) *np.Array {
	r, values := rand.New(rand.NewPCG(1, 2)), make([]float64, np.Empty(dtype.Bool, shape...).Size())
	for i := range values {
		values[i] = 30 * r.NormFloat64()
	}
	for range nans {
		values[r.IntN(len(values))] = math.NaN()
	}
	return np.Wrap(values, shape...).AsType(dt)
}

func identical(a, b *np.Array) bool {
	return a.DType() == b.DType() && np.ArrayEqual(a, b, np.WithEqualNaN(true))
}

func TestExtremaOfWindows(t *testing.T) {
	type reduction func(any, ...np.Option) *np.Array
	for _, dt := range []dtype.DType{dtype.Float64, dtype.Float16, dtype.Int16} {
		line, plane := noise(dt, 2, 1500), noise(dt, 1, 200, 61)
		long := np.SlidingWindowView(line, []int{300})
		for name, c := range map[string]struct {
			view *np.Array
			axes []int
		}{
			"whole blocks": {long, []int{1}},
			"a last part":  {np.SlidingWindowView(line, []int{131}), []int{1}},
			"stepped":      {long.Index(np.Whole.Step(3)), []int{1}},
			"reversed":     {long.Index(np.Whole.Step(-2)), []int{1}},
			"transposed":   {long, []int{0}},
			"everything":   {long, []int{0, 1}},
			"computed":     {long.Lazy().Abs().Mul(2), []int{1}},
			"down":         {np.SlidingWindowView(plane, []int{70}, np.Axis(0)), []int{2}},
			"and across":   {np.SlidingWindowView(plane, []int{70}, np.Axis(0)), []int{1, 2}},
			"squares":      {np.SlidingWindowView(plane, []int{9, 8}), []int{2, 3}},
		} {
			dense := c.view.Eval().Copy()
			for _, f := range []reduction{np.Max, np.NanMin} {
				for _, opts := range [][]np.Option{{np.Axis(c.axes...)}, {np.Axis(c.axes...), np.KeepDims(), np.WithInitial(70)}} {
					if !identical(f(c.view, opts...), f(dense, opts...)) {
						t.Errorf("%s of %v differs", name, dt)
					}
				}
			}
			kernels := func(a *np.Array) int { return strings.Count(a.Lazy().Max(np.Axis(c.axes...)).Explain(), "kernel on") }
			if dt == dtype.Float64 && kernels(c.view) <= kernels(dense) {
				t.Errorf("%s was reduced window by window", name)
			}
		}
	}
}

func TestStatisticsOfWindowsMakeNoCopy(t *testing.T) {
	view := np.SlidingWindowView(noise(dtype.Float64, 3, 6000), []int{400})
	dense, along := view.Copy(), np.Axis(-1)
	for name, f := range map[string]func(*np.Array) *np.Array{
		"median":    func(a *np.Array) *np.Array { return np.Median(a, along) },
		"nanmedian": func(a *np.Array) *np.Array { return np.NanMedian(a, along, np.KeepDims()) },
		"quantile":  func(a *np.Array) *np.Array { return np.Quantile(a, []float64{0.1, 0.75}, along) },
		"nanstd":    func(a *np.Array) *np.Array { return np.NanStd(a, along) },
		"nanmean":   func(a *np.Array) *np.Array { return np.NanMean(a, along) },
		"std":       func(a *np.Array) *np.Array { return np.Std(a, along) },
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := f(view)
		runtime.ReadMemStats(&after)
		if bytes := int(after.TotalAlloc - before.TotalAlloc); bytes > view.NBytes()/3 {
			t.Errorf("%s allocates %d bytes", name, bytes)
		}
		if want := f(dense); got.NDim() != want.NDim() || !np.AllClose(got, want, np.WithEqualNaN(true)) {
			t.Errorf("%s differs", name)
		}
	}
}

func BenchmarkWindowMax(b *testing.B) {
	const width = 1000
	x := noise(dtype.Float64, 0, 1_000_000)
	b.Run("numjit", func(b *testing.B) {
		for b.Loop() {
			np.SlidingWindowView(x, []int{width}).Max(np.Axis(1))
		}
	})
	b.Run("deque", func(b *testing.B) {
		values := np.Values[float64](x)
		for b.Loop() {
			out, queue := make([]float64, 0, len(values)), make([]int, 0, len(values))
			for i, v := range values {
				for len(queue) > 0 && values[queue[len(queue)-1]] <= v {
					queue = queue[:len(queue)-1]
				}
				if queue = append(queue, i); queue[0] <= i-width {
					queue = queue[1:]
				}
				out = append(out, values[queue[0]])
			}
			np.Wrap(out[width-1:])
		}
	})
}
