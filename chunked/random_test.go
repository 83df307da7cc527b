package chunked_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/chunks/task"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
	"github.com/numjit/numjit/zarr"
)

var (
	seeds     = flag.Int("seeds", 400, "how many random expressions to try")
	firstSeed = flag.Uint64("first-seed", 0, "where to start")
)

// A twin is one value, computed by np and described in chunks.
type twin struct {
	want  *np.Array
	lazy  *chunked.Array
	error float64 // how far they may differ, by the order of sums; 0 for not at all
}

type generator struct {
	*rand.Rand
	t      *testing.T
	scale  int // of the lengths
	folder string
	stores []zarr.Store
	values []twin
	log    []string
}

func pick[T any](g *generator, items ...T) T { return items[g.IntN(len(items))] }

func (g *generator) note(format string, args ...any) {
	g.log = append(g.log, fmt.Sprintf(format, args...))
}

func (g *generator) shape() []int {
	shape := make([]int, pick(g, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3))
	for i := range shape {
		if shape[i] = 1 + g.IntN(11*[]int{g.scale * g.scale, g.scale, (g.scale + 5) / 6}[len(shape)-1]); g.IntN(40) == 0 {
			shape[i] = 0
		}
	}
	return shape
}

func (g *generator) chunks(shape []int) []int {
	chunks := make([]int, len(shape))
	for i, n := range shape {
		chunks[i] = 1 + g.IntN(n+1)
		if g.scale > 1 {
			chunks[i] = pick(g, n+1, n/2+1, n/7+1, n/20+1)
		}
	}
	return chunks
}

// source returns small whole numbers, with many ties and perhaps some NaN, kept in any way.
func (g *generator) source(shape []int) twin {
	dt := pick(g, dtype.Float64, dtype.Float64, dtype.Float64, dtype.Float32, dtype.Int64, dtype.Int8, dtype.Uint16, dtype.Bool, dtype.Complex128, dtype.Float16)
	a := np.Round(noise(g.Uint64N(1000), shape...).Mul(4))
	if dt.Kind() == dtype.KindUint {
		a = a.Abs()
	} else if dt == dtype.Complex128 {
		a = a.Add(np.Round(noise(g.Uint64N(1000), shape...)).Mul(1i))
	}
	if a = a.AsType(dt); dt.IsInexact() && g.IntN(4) == 0 {
		a = np.Where(noise(g.Uint64N(1000), shape...).Greater(0.9), math.NaN(), a)
	}
	chunks, name, kind := g.chunks(shape), fmt.Sprint("s", len(g.log)), g.IntN(12)
	g.note("source %v %v in chunks %v, kind %d", dt, shape, chunks, kind)
	switch kind {
	case 0:
		path := filepath.Join(g.folder, name+".npy")
		check(npio.Save(path, a.AsType(dt.NewByteOrder(pick[byte](g, '<', '>')), np.WithOrder(pick(g, "C", "F")))))
		return twin{a, must(chunked.OpenNPY(g.t.Context(), path)).Rechunk(chunks...), 0}
	case 1:
		return twin{a, chunked.FromArray(a), 0}
	case 2, 3:
		return twin{a, chunked.FromArray(a.Copy(np.WithOrder("F"))).Rechunk(chunks...), 0}
	}
	g.stores = append(g.stores, newMemory(name))
	return twin{a, stored(g.t, g.stores[len(g.stores)-1], a, chunks...), 0}
}

// partner returns a value that broadcasts with x.
func (g *generator) partner(x twin, exact bool) twin {
	for range 3 {
		i := g.IntN(len(g.values))
		if y := g.values[i]; (y.error == 0 || !exact) && np.Try(func() { np.BroadcastTo(y.want, x.want.Shape()) }) == nil {
			g.note("with %d", i)
			return y
		}
	}
	shape := x.want.Shape()[g.IntN(x.want.NDim()+1)/2:]
	for i := range shape {
		shape[i] = pick(g, shape[i], shape[i], shape[i], 1)
	}
	return g.source(shape)
}

// magnitude returns the largest finite magnitude in a, and at least 1.
func magnitude(a *np.Array) float64 {
	sizes := a.AsType(dtype.Complex128).Abs()
	return np.Item[float64](np.Where(np.IsFinite(sizes), sizes, 0).Max(np.WithInitial(1)))
}

// rounding returns the error that arithmetic in a's dtype may make on numbers up to scale.
func rounding(a *np.Array, scale float64) float64 {
	if !a.DType().IsInexact() {
		return 0
	}
	return 64 * dtype.FInfo(a.DType()).Eps * max(scale, magnitude(a))
}

func (g *generator) ufunc(x twin) twin {
	row := pick(g, ops.All()...)
	if x.error > 0 || g.IntN(3) == 0 {
		row = pick(g, ops.Add, ops.Subtract, ops.Multiply, ops.Negative)
	}
	op, _ := np.LookupOp(row.Name)
	g.note("%v", op)
	plain, lazy, inherited, scale := []any{x.want}, []any{x.lazy}, x.error, magnitude(x.want)
	for len(plain) < row.In {
		if g.IntN(4) == 0 {
			weak := pick[any](g, 2, -1, 3, 0.5, 300, 2i)
			plain, lazy, scale = append(plain, weak), append(lazy, weak), 300*scale
			continue
		}
		y := g.partner(x, x.error == 0)
		plain, lazy, inherited, scale = append(plain, y.want), append(lazy, y.lazy), inherited+y.error, scale+magnitude(y.want)
	}
	if g.IntN(2) == 0 {
		slices.Reverse(plain)
		slices.Reverse(lazy)
	}
	want, second := op.Call(plain)
	got, other := chunked.ApplyPair(op, lazy...)
	if second != nil && g.IntN(2) == 0 {
		want, got = second, other
	}
	if inherited > 0 {
		return twin{want, got, inherited*scale + rounding(want, 0)}
	} else if row == ops.Power && want.DType().IsInexact() { // an exponent of one element takes another loop
		return twin{want, got, rounding(want, 0)}
	}
	return twin{want, got, 0}
}

func (g *generator) index(x twin) twin {
	var indices []any
	for _, n := range x.want.Shape()[:g.IntN(x.want.NDim()+1)] {
		if g.IntN(6) == 0 {
			indices = append(indices, np.NewAxis)
		}
		step := pick(g, 1, 1, 1, 2, 3, -1, -1, -2, -5)
		indices = append(indices, pick[any](g, g.IntN(n+1)-n/2, np.Whole, np.Whole.Step(step), np.From(g.IntN(3)*step).Step(step), np.To(-g.IntN(3)-1), np.Span(1, n+2)))
	}
	if g.IntN(4) == 0 {
		indices = append(indices, np.Ellipsis, pick[any](g, np.NewAxis, -1, np.From(1)))
	}
	g.note("index %v", indices)
	return twin{x.want.Index(indices...), x.lazy.Index(indices...), x.error}
}

func (g *generator) rearrange(x twin) twin {
	shape := x.want.Shape()
	switch g.IntN(5) {
	case 0:
		order := g.Perm(len(shape))
		g.note("transpose %v", order)
		return twin{x.want.Transpose(order...), x.lazy.Transpose(order...), x.error}
	case 1:
		chunks := g.chunks(shape)
		g.note("rechunk %v", chunks)
		return twin{x.want, x.lazy.Rechunk(chunks...), x.error}
	case 2:
		shape = nil
		for rest := x.want.Size(); rest > 1 && len(shape) < 3; {
			if n := 1 + g.IntN(min(rest, 12)); rest%n == 0 {
				shape, rest = append(shape, n), rest/n
			}
		}
		shape = slices.Insert(shape, g.IntN(len(shape)+1), -1)
		g.note("reshape %v", shape)
		return twin{x.want.Reshape(shape...), x.lazy.Reshape(shape...), x.error}
	case 3:
		axis := np.Axis(g.IntN(len(shape) + 1))
		g.note("stack %v", axis)
		return twin{np.Stack([]any{x.want, x.want}, axis), chunked.Stack([]any{x.lazy, x.lazy}, axis), x.error}
	}
	axis := g.IntN(max(len(shape), 1))
	if len(shape) > 0 {
		shape[axis] = g.IntN(8)
	}
	g.note("concatenate along %d", axis)
	y := g.source(shape)
	return twin{np.Concatenate([]any{x.want, y.want, x.want}, np.Axis(axis)), chunked.Concatenate([]any{x.lazy, y.lazy, x.lazy}, np.Axis(axis)), x.error}
}

func method(f func(*chunked.Array, ...np.Option) *chunked.Array) func(any, ...np.Option) *chunked.Array {
	return func(x any, opts ...np.Option) *chunked.Array { return f(x.(*chunked.Array), opts...) }
}

type reducer struct {
	name  string
	power int // of the elements in what it adds up, or 0 if its result is exact
	plain func(any, ...np.Option) *np.Array
	lazy  func(any, ...np.Option) *chunked.Array
}

var reducers = []reducer{
	{"sum", 1, np.Sum, method((*chunked.Array).Sum)}, {"mean", 1, np.Mean, method((*chunked.Array).Mean)},
	{"nansum", 1, np.NanSum, chunked.NanSum}, {"nanmean", 1, np.NanMean, chunked.NanMean},
	{"var", 2, np.Var, method((*chunked.Array).Var)}, {"std", 2, np.Std, method((*chunked.Array).Std)},
	{"nanvar", 2, np.NanVar, chunked.NanVar}, {"nanstd", 2, np.NanStd, chunked.NanStd},
	{"max", 0, np.Max, method((*chunked.Array).Max)}, {"min", 0, np.Min, method((*chunked.Array).Min)},
	{"nanmax", 0, np.NanMax, chunked.NanMax}, {"nanmin", 0, np.NanMin, chunked.NanMin},
	{"any", 0, np.Any, method((*chunked.Array).Any)}, {"all", 0, np.All, method((*chunked.Array).All)},
	{"argmax", 0, np.ArgMax, method((*chunked.Array).ArgMax)}, {"argmin", 0, np.ArgMin, method((*chunked.Array).ArgMin)},
	{"nanargmax", 0, np.NanArgMax, chunked.NanArgMax}, {"nanargmin", 0, np.NanArgMin, chunked.NanArgMin},
	{"prod", 0, np.Prod, method((*chunked.Array).Prod)},
}

// canSum reports whether the sums of x are sure neither to overflow nor to be mostly rounding.
func canSum(x twin) bool {
	return x.want.DType() != dtype.Float16 && magnitude(x.want) < 1e6 && !np.Item[bool](np.IsInf(x.want).Any())
}

func (g *generator) reduce(x twin) twin {
	r := pick(g, reducers...)
	if r.power == 0 && x.error > 0 || r.power > 0 && !canSum(x) || r.name == "prod" && x.want.DType().IsInexact() {
		return x
	}
	var opts []np.Option
	if ndim := x.want.NDim(); ndim > 0 && g.IntN(5) > 0 {
		opts = append(opts, np.Axis(g.Perm(ndim)[:pick(g, 1, 1, 1, g.IntN(ndim+1))]...))
	}
	opts = append(opts, pick(g, np.KeepDims(), np.Option{}), pick(g, np.WithDDof(1), np.WithInitial(1), np.Option{}, np.Option{}, np.Option{}, np.Option{}))
	g.note("%s %v", r.name, opts)
	plain, lazy := opts, opts
	if g.IntN(6) == 0 {
		mask := g.partner(x, true)
		plain, lazy = append(slices.Clip(opts), np.WithWhere(mask.want.Equal(0))), append(slices.Clip(opts), np.WithWhere(mask.lazy.Equal(0)))
	}
	want, size := r.plain(x.want, plain...), magnitude(x.want)
	bound := float64(min(r.power, 1)*x.want.Size()) * (x.error*size + rounding(want, math.Pow(size, float64(r.power))))
	if strings.HasSuffix(r.name, "std") {
		bound = max(bound, math.Sqrt(x.error*size))
	}
	return twin{want, r.lazy(x.lazy, lazy...), bound}
}

func (g *generator) product(x twin) twin {
	if x.want.NDim() == 0 || !canSum(x) {
		return x
	}
	depth := x.want.Shape()[x.want.NDim()-1]
	g.note("matmul")
	y := g.source(pick(g, []int{depth}, []int{depth, 1 + g.IntN(9)}, []int{1, depth, 3}, []int{2, 1, depth, 3}))
	want := x.want.MatMul(y.want)
	if want.DType() == dtype.Float16 {
		return x
	}
	return twin{want, x.lazy.MatMul(y.lazy), 8 * float64(depth) * (x.error + rounding(want, magnitude(x.want)))}
}

func (g *generator) histogram(x twin) twin {
	if x.error > 0 || x.want.DType().Kind() == dtype.KindComplex {
		return x
	}
	opts := pick(g, []np.Option{}, []np.Option{np.WithBins(3)}, []np.Option{np.WithBins([]float64{-2, 0, 1, 4})}, []np.Option{np.WithRange([]int{-1, 3}), np.WithDensity()},
		[]np.Option{np.WithWeights(np.Arange(x.want.Size()).Reshape(x.want.Shape()...).Mul(pick[any](g, 1, 0.5)))})
	g.note("histogram %v", len(opts))
	want, wantEdges := np.Histogram(x.want, opts...)
	got, edges := chunked.Histogram(x.lazy, opts...)
	return pick(g, twin{want, got, 0}, twin{want, got, 0}, twin{wantEdges, edges, 0})
}

// widen is a stencil: the greatest of each element and its neighbours along every axis.
func widen(blocks ...*np.Array) *np.Array {
	a := blocks[0].Copy()
	for axis := range a.NDim() {
		lead := slices.Repeat([]any{np.Whole}, axis)
		early, late := append(slices.Clone(lead), np.To(-1)), append(lead, np.From(1))
		a.Set(np.Fmax(a.Index(early...), blocks[0].Index(late...)), early...)
		a.Set(np.Fmax(a.Index(late...), blocks[0].Index(early...)), late...)
	}
	return a
}

func (g *generator) stencil(x twin) twin {
	if x.error > 0 || x.want.NDim() == 0 || x.want.Size() == 0 || slices.Min(x.want.Shape()) < 3 {
		return x
	}
	mode := pick(g, "none", "none", "constant", "edge", "reflect", "symmetric", "wrap")
	g.note("stencil %s", mode)
	want := widen(x.want)
	if mode != "none" {
		want = widen(np.Pad(x.want, 1, np.WithMode(mode))).Index(slices.Repeat([]any{np.Span(1, -1)}, x.want.NDim())...)
	}
	return twin{want, chunked.MapBlocks(widen, x.lazy, chunked.WithHalo(1+g.IntN(2)), np.WithMode(mode), chunked.WithName("widen"), np.WithMemoryLimit(1<<20+8*x.want.NBytes())), 0}
}

func (g *generator) convert(x twin) twin {
	if x.error > 0 {
		return x
	}
	dt := pick(g, dtype.Float64, dtype.Float32, dtype.Complex128, dtype.Bool)
	kind := g.IntN(5)
	g.note("convert %d %v", kind, dt)
	switch kind {
	case 0:
		return twin{x.want.Real(), x.lazy.Real(), 0}
	case 1:
		return twin{x.want.Imag(), x.lazy.Imag(), 0}
	case 2:
		return twin{x.want.Round(np.WithDecimals(1)), x.lazy.Round(np.WithDecimals(1)), 0}
	case 3:
		return twin{x.want.Clip(-1, 300), x.lazy.Clip(-1, 300), 0}
	}
	return twin{x.want.AsType(dt), x.lazy.AsType(dt), 0}
}

// step adds a value. Package np goes first in each operation, so one that it refuses is left out.
func (g *generator) step() {
	i := max(len(g.values)-1-g.IntN(4)/2, 0)
	g.note("%d = of %d:", len(g.values), i)
	operation := pick(g, g.ufunc, g.ufunc, g.ufunc, g.index, g.index, g.rearrange, g.rearrange, g.reduce, g.reduce, g.reduce, g.product, g.histogram, g.stencil, g.convert)
	defer func() {
		if r := recover(); r != nil {
			g.note("refused: %v", r)
			if _, ordinary := r.(*np.Error); !ordinary || bytes.Contains(debug.Stack(), []byte("numjit/chunked.")) {
				g.t.Error("only chunked refuses:", r)
			}
		}
	}()
	if v := operation(g.values[i]); v.want.Size() < 3000*g.scale*g.scale && v.error < 1e-2 {
		g.values = append(g.values, v)
	}
}

// tryExpressions has check look at two values of each of so many random programs.
func tryExpressions(t *testing.T, programs, scale int, check func(*generator, []twin)) {
	for seed := *firstSeed; seed < *firstSeed+uint64(programs); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := &generator{Rand: rand.New(rand.NewPCG(seed, 19)), t: t, scale: scale, folder: t.TempDir()}
			defer func() {
				if r := recover(); r != nil || t.Failed() {
					t.Fatalf("%v\n%s\n%s", r, strings.Join(g.log, "\n"), debug.Stack())
				}
			}()
			g.values = []twin{g.source(g.shape())}
			for range 2 + g.IntN(9) {
				g.step()
			}
			overflows := task.Overflows.Load()
			check(g, []twin{g.values[len(g.values)-1], pick(g, g.values...)})
			if task.Overflows.Load() > overflows {
				t.Error("a task took more of its arena than the plan said")
			}
		})
	}
}

func TestRandomExpressionsAgreeWithNp(t *testing.T) {
	tiny(t)
	tryExpressions(t, *seeds, 1, (*generator).compare)
}

func TestRandomExpressionsKeepToLittleMemory(t *testing.T) {
	tryExpressions(t, *seeds/10, 24, (*generator).squeeze)
}

func TestAMapOfAReshapedMap(t *testing.T) {
	data := noise(1, 17, 12, 24)
	inner := chunked.MapBlocks(widen, chunked.FromArray(data).Rechunk(17, 7, 2), chunked.WithHalo(1))
	outer := chunked.MapBlocks(widen, inner.Index(np.Whole.Step(-5)).Reshape(1, 32, -1).Rechunk(1, 3, 5), chunked.WithHalo(1))
	expectClose(t, must(outer.Eval(t.Context())), widen(widen(data).Index(np.Whole.Step(-5)).Reshape(1, 32, -1)), 0)
}

// squeeze saves the values with about the least memory that the planner accepts.
func (g *generator) squeeze(twins []twin) {
	var output chunked.Output
	stores := []zarr.Store{newMemory("first"), newMemory("second")}
	for i, x := range twins {
		chunks := pick(g, np.Option{}, zarr.WithChunks(g.chunks(x.want.Shape())...))
		output = output.And(chunked.Save(x.lazy, stores[i], chunks, zarr.WithCompressor("none", 0)))
	}
	p := must(chunked.NewPlan(output, chunked.WithWorkers(1)))
	for range 1 + g.IntN(8) {
		memory := p.PeakMemory()*3/4 + 1
		less, err := chunked.NewPlan(output, chunked.WithMemory(memory))
		if errors.Is(err, np.ErrMemory) {
			break
		} else if p = must(less, err); p.PeakMemory() > memory {
			g.t.Errorf("the plan passes its memory:\n%v", p)
		}
	}
	g.note("%v", p)
	check(p.Run(g.t.Context()))
	for i, x := range twins {
		expectClose(g.t, must(zarr.Load(g.t.Context(), stores[i])), x.want, x.error)
	}
}

func (g *generator) compare(twins []twin) {
	t := g.t
	arrays := []*chunked.Array{twins[0].lazy, twins[1].lazy}
	here := must(chunked.EvalAll(t.Context(), arrays, chunked.WithWorkers(1+g.IntN(3))))
	for i, got := range here {
		expectClose(t, got, twins[i].want, twins[i].error)
	}
	if g.IntN(3) > 0 {
		return
	}
	work := newMemory("work")
	executor := &farm{stores: append(g.stores, work, zarr.Dir(g.folder)), opts: []np.Option{chunked.WithFunc("widen", widen)}}
	for i, got := range must(chunked.EvalAll(t.Context(), arrays, chunked.WithExecutor(executor), chunked.WithWorkStore(work))) {
		if !bytes.Equal(got.ToBytes(), here[i].ToBytes()) {
			t.Errorf("the executor gives\n%v\nand a run here\n%v", got, here[i])
		}
	}
	if len(work.files) > 0 {
		t.Errorf("%d files are left in the work store", len(work.files))
	}
}
