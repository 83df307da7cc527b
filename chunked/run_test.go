package chunked_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
	"github.com/numjit/numjit/zarr"
)

func anomaly(u *chunked.Array) *chunked.Array {
	return u.Sub(u.Mean(np.Axis(0))).Pow(2).Sum(np.Axis(2))
}

func plainAnomaly(u *np.Array) *np.Array { return u.Sub(u.Mean(np.Axis(0))).Pow(2).Sum(np.Axis(2)) }

func folder(t *testing.T) zarr.Store { return zarr.Dir(filepath.Join(t.TempDir(), "a.zarr")) }

func TestWorkersAndExecutorsGiveTheSameBits(t *testing.T) {
	tiny(t)
	in, out := newMemory("in"), newMemory("out")
	data := noise(1, 40, 9, 7).AsType(dtype.Float32)
	p := must(chunked.NewPlan(chunked.Save(anomaly(stored(t, in, data, 3, 4, 5)), out, zarr.WithOverwrite())))
	var first *np.Array
	for _, option := range []np.Option{chunked.WithWorkers(1), chunked.WithWorkers(7), chunked.WithExecutor(&farm{stores: []zarr.Store{in, out}})} {
		check(p.Run(t.Context(), option))
		if got := must(zarr.Load(t.Context(), out)); first == nil {
			first = got
		} else if !bytes.Equal(got.ToBytes(), first.ToBytes()) {
			t.Errorf("%v changes the bits", option)
		}
		if names := must(out.List(t.Context(), "")); len(names) != 2 {
			t.Errorf("the output holds %v", names)
		}
	}
	expectClose(t, first, plainAnomaly(data), 1e-5)
}

// An executorFunc is an executor.
type executorFunc func(*chunked.Job) error

func (f executorFunc) Execute(_ context.Context, job *chunked.Job) error { return f(job) }

func jobOf(t *testing.T, output chunked.Output) (job *chunked.Job) {
	err := must(chunked.NewPlan(output)).Run(t.Context(), chunked.WithExecutor(executorFunc(func(j *chunked.Job) error {
		job = j
		return nil
	})))
	if err == nil || !strings.Contains(err.Error(), "the executor returned with 0 of") {
		t.Fatalf("an executor that did nothing: %v", err)
	}
	return job
}

func TestPlanDoesNotGrowWithTheChunks(t *testing.T) {
	few := jobOf(t, chunked.Save(anomaly(huge(t, []int{1e3, 500, 250}, 10, 500, 250)), newMemory("out")))
	many := jobOf(t, chunked.Save(anomaly(huge(t, []int{1e3, 5e6, 250}, 10, 500, 250)), newMemory("out")))
	if len(many.Plan) > len(few.Plan)+200 || len(few.Plan) > 8000 || many.Tasks[len(many.Tasks)-1] != 1e6 {
		t.Errorf("%d bytes for %v tasks, and %d for %v", len(few.Plan), few.Tasks, len(many.Plan), many.Tasks)
	}
}

func TestWorkersRefuse(t *testing.T) {
	in, out := newMemory("in"), newMemory("out")
	u := stored(t, in, noise(1, 8, 8), 4, 4)
	job, all := jobOf(t, chunked.Save(chunked.MapBlocks(widen, u, chunked.WithName("widen")), out)), &farm{stores: []zarr.Store{in, out}}
	given := chunked.WithFunc("widen", widen)
	edited := func(old, new string) []byte { return bytes.Replace(job.Plan, []byte(old), []byte(new), 1) }
	for cause, err := range map[string]error{
		"has version 2":        chunked.RunTasks(t.Context(), edited(`"version":1`, `"version":2`), 0, 0, 1, all.open, given),
		"digest":               chunked.RunTasks(t.Context(), edited(`[8,8]`, `[9,8]`), 0, 0, 1, all.open, given),
		"damaged":              chunked.RunTasks(t.Context(), job.Plan[:100], 0, 0, 1, all.open, given),
		`the function "widen"`: chunked.RunTasks(t.Context(), job.Plan, 0, 0, 1, all.open),
		"no tasks 0 to 9":      chunked.RunTasks(t.Context(), job.Plan, 0, 0, 9, all.open, given),
		"the worker has 1000":  chunked.RunTasks(t.Context(), job.Plan, 0, 0, 1, all.open, given, chunked.WithMemory(1000)),
	} {
		if !errors.Is(err, chunked.ErrPlan) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
	if err := chunked.RunTasks(t.Context(), job.Plan, 0, 0, 1, (&farm{stores: []zarr.Store{out}}).open, given); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("without the input: %v", err)
	}
	check(must(chunked.NewPlan(chunked.Save(u, out))).Run(t.Context()))
	if err := chunked.RunTasks(t.Context(), job.Plan, 0, 0, 1, all.open, given); !errors.Is(err, chunked.ErrPlan) {
		t.Errorf("after another plan has taken the output: %v", err)
	}
	unnamed := must(chunked.NewPlan(chunked.Save(chunked.MapBlocks(widen, u), newMemory("other"))))
	if err := unnamed.Run(t.Context(), chunked.WithExecutor(all)); !errors.Is(err, np.ErrUnsupported) {
		t.Errorf("a function without a name: %v", err)
	}
}

func TestResume(t *testing.T) {
	tiny(t)
	in, out, data := folder(t), folder(t), noise(2, 12, 4, 3)
	var calls atomic.Int64
	counted := func(blocks ...*np.Array) *np.Array {
		calls.Add(1)
		return blocks[0]
	}
	// run returns how many blocks it computed in its last stage, which it stops after so many tasks.
	run := func(scale int, name string, stop int) int {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		x := chunked.MapBlocks(counted, anomaly(must(chunked.Open(ctx, in))).Mul(scale), chunked.WithName(name))
		calls.Store(0)
		err := must(chunked.NewPlan(chunked.Save(x, out, zarr.WithOverwrite()))).Run(ctx, chunked.WithWorkers(1), chunked.WithProgress(func(p chunked.Progress) {
			if p.Stage == p.Stages-1 && p.Done == stop {
				cancel()
			}
		}))
		if got, unopened := zarr.Load(t.Context(), out); stop < 0 {
			check(errors.Join(err, unopened))
			expectClose(t, got, plainAnomaly(data).Mul(scale), 1e-12)
		} else if _, said := chunked.Open(t.Context(), out); !errors.Is(err, context.Canceled) || unopened == nil || !strings.Contains(said.Error(), "is unfinished") {
			t.Fatalf("a run that was stopped returns %v, and opens with %v", err, unopened)
		}
		return int(calls.Load())
	}
	stored(t, in, data, 1, 4, 3)
	for name, c := range map[string]struct {
		second func() int
		want   int
	}{
		"the same plan": {func() int { return run(1, "f", -1) }, 7},
		"another plan":  {func() int { return run(2, "f", -1) }, 12},
		"another name":  {func() int { return run(1, "g", -1) }, 12},
		"a changed input": {func() int {
			data.Set(data.Index(3).Add(1), 3)
			check(must(zarr.Open(t.Context(), in)).Write(t.Context(), data.Index(3), 3))
			return run(1, "f", -1)
		}, 12},
	} {
		if before, after := run(1, "f", 5), c.second(); before != 5 || after != c.want {
			t.Errorf("%s: %d blocks before the stop, and %d after", name, before, after)
		}
	}
	if run(1, "", 5); run(1, "", -1) != 12 {
		t.Error("a function without a name was resumed")
	}
}

func TestOutputsAreGuarded(t *testing.T) {
	in, out := folder(t), folder(t)
	u := stored(t, in, noise(3, 6, 6), 2, 6)
	stored(t, out, np.Arange(3), 3)
	if err := must(chunked.NewPlan(chunked.Save(u, out))).Run(t.Context()); !errors.Is(err, fs.ErrExist) {
		t.Errorf("without WithOverwrite: %v", err)
	}
	expectClose(t, must(zarr.Load(t.Context(), out)), np.Arange(3), 0)
	for _, output := range []chunked.Output{chunked.Save(u.Add(1), in, zarr.WithOverwrite()), chunked.Save(u, out).And(chunked.Save(u.T(), out))} {
		if _, err := chunked.NewPlan(output); err == nil || !strings.Contains(err.Error(), "the same plan uses") {
			t.Errorf("a store used twice: %v", err)
		}
	}
	p := must(chunked.NewPlan(chunked.Save(u, out, zarr.WithOverwrite())))
	err := p.Run(t.Context(), chunked.WithProgress(func(chunked.Progress) { check(in.Delete(t.Context(), "c/0/0")) }))
	if _, unopened := zarr.Open(t.Context(), out); err == nil || !strings.Contains(err.Error(), "changed while") || unopened == nil {
		t.Errorf("an input that changes: %v", err)
	}
	check(in.Put(t.Context(), "c/1/0", []byte("short")))
	if err := p.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "c/1/0") {
		t.Errorf("a corrupt chunk: %v", err)
	}
	stored(t, in, noise(3, 6, 6), 3, 3)
	if err := p.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "open it again") {
		t.Errorf("an input that was replaced: %v", err)
	}
}

// A group's consolidated metadata often lags behind the attributes of its arrays.
func TestNewAttributesDoNotReplaceAnInput(t *testing.T) {
	in := folder(t)
	u := stored(t, in, np.Arange(4), 2)
	check(must(zarr.Open(t.Context(), in)).SetAttrs(t.Context(), map[string]any{"units": "K"}))
	expectClose(t, must(u.Neg().Eval(t.Context())), np.Arange(4).Neg(), 0)
}

func TestOutputsShareTheirReads(t *testing.T) {
	tiny(t)
	in, data := newMemory("in"), noise(4, 20, 6)
	u, outs := stored(t, in, data, 2, 6), []zarr.Store{newMemory("a"), newMemory("b"), newMemory("c")}
	first := np.Axis(0)
	output := chunked.Save(u.Mul(u).Mean(first), outs[0]).And(chunked.Save(u.Std(first), outs[1], zarr.WithChunks(2)), chunked.Save(u.ArgMax(first), outs[2], zarr.WithChunks(3), zarr.WithShards(6)))
	check(must(chunked.NewPlan(output)).Run(t.Context()))
	for i, want := range []*np.Array{data.Mul(data).Mean(first), data.Std(first), data.ArgMax(first)} {
		expectClose(t, must(zarr.Load(t.Context(), outs[i])), want, 1e-14)
	}
	if in.reads != 10 {
		t.Errorf("%d reads of 10 chunks", in.reads)
	}
	in.reads = 0
	if must(u.Index(np.Span(17, 5).Step(-6)).Eval(t.Context())); in.reads != 2 {
		t.Errorf("%d reads for a slice of 2 chunks", in.reads)
	}
}

func TestLittleMemorySpillsAndShrinks(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	data := noise(5, 1000, 1000)
	rows, columns := stored(t, newMemory("rows"), data, 10, 1000), stored(t, newMemory("columns"), data, 1000, 10)
	spilled := false
	watch := chunked.WithProgress(func(chunked.Progress) {
		spilled = spilled || len(must(filepath.Glob(temporary+"/numjit-work-*/*"))) > 0
	})
	got := must(rows.Mul(columns).Var(np.Axis(0)).Eval(t.Context(), chunked.WithMemory(1e6), watch))
	expectClose(t, got, data.Mul(data).Var(np.Axis(0)), 1e-13)
	if left := must(filepath.Glob(temporary + "/numjit-work-*")); !spilled || len(left) > 0 {
		t.Errorf("spilled: %v; left: %v", spilled, left)
	}
	got = must(chunked.FromArray(data).T().Std(np.Axis(1)).Eval(t.Context(), chunked.WithMemory(1e6)))
	expectClose(t, got, data.T().Std(np.Axis(1)), 1e-13)
}

func TestARechunkFreesItsWorkAsItGoesAndResumes(t *testing.T) {
	tiny(t)
	plan.Aims.Piece = 8 << 10
	work, out, data := newMemory("work"), newMemory("out"), noise(9, 1000, 1000)
	u := stored(t, folder(t), data, 10, 1000).Rechunk(1000, 10)
	p := must(chunked.NewPlan(chunked.Save(u, out, zarr.WithCompressor("none", 0)), chunked.WithMemory(1e6), chunked.WithWorkStore(work), chunked.WithWorkers(1)))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var held []int
	err := p.Run(ctx, chunked.WithProgress(func(p chunked.Progress) {
		if p.Stage == p.Stages-1 && (p.Done == 0 || p.Done == p.Tasks/2) {
			if held = append(held, work.size()); p.Done > 0 {
				cancel()
			}
		}
	}))
	if !errors.Is(err, context.Canceled) || held[0] < data.NBytes() || held[1] > held[0]*3/5 {
		t.Fatalf("%v, with %v bytes of work\n%v", err, held, p)
	}
	check(p.Run(t.Context()))
	expectClose(t, must(zarr.Load(t.Context(), out)), data, 0)
}

func TestWorkThatSeveralTasksReadIsKept(t *testing.T) {
	tiny(t)
	out, data := newMemory("out"), noise(10, 48, 48)
	m, want := chunked.MapBlocks(widen, stored(t, newMemory("in"), data, 4, 4), chunked.WithHalo(1)), widen(data)
	check(must(chunked.NewPlan(chunked.Save(m.Add(m.T()), out), chunked.WithWorkers(1))).Run(t.Context()))
	expectClose(t, must(zarr.Load(t.Context(), out)), want.Add(want.T()), 0)
}

func TestWhatAKilledWorkerLeftIsRemoved(t *testing.T) {
	out := newMemory("out")
	killed := executorFunc(func(job *chunked.Job) error {
		check(out.Put(t.Context(), "c/0.HALF.partial", []byte("half")))
		return (&farm{stores: []zarr.Store{out}}).Execute(t.Context(), job)
	})
	check(must(chunked.NewPlan(chunked.Save(np.Arange(4), out))).Run(t.Context(), chunked.WithExecutor(killed)))
	if names := must(out.List(t.Context(), "c")); len(names) != 1 {
		t.Errorf("the output holds %v", names)
	}
}

func TestFilesOfNPY(t *testing.T) {
	path, data := filepath.Join(t.TempDir(), "a.npy"), noise(6, 60, 9000)
	check(npio.Save(path, data))
	mapping := must(npio.MapNPY(path))
	defer func() { check(mapping.Close()) }()
	for _, u := range []*chunked.Array{must(chunked.OpenNPY(t.Context(), path)), chunked.FromArray(mapping.Array())} {
		for _, index := range []np.Tuple{{np.Whole.Step(-7)}, {np.Whole, np.Span(5, 9)}, {np.From(2), np.Whole.Step(3)}} {
			expectClose(t, must(u.Index(index).Eval(t.Context())), data.Index(index), 0)
		}
	}
	check(os.Truncate(path, 1e6))
	if _, err := chunked.OpenNPY(t.Context(), path); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("a truncated file: %v", err)
	}
}

func TestVarianceFarFromZero(t *testing.T) {
	tiny(t)
	small := np.Round(noise(7, 500).Mul(1000)).Div(1024) // so that adding 2^40 is exact
	u := chunked.FromArray(small.Add(1 << 40)).Rechunk(7)
	expectClose(t, must(u.Var().Eval(t.Context())), small.Var(), 1e-14)
	gaps := np.Arange(500).Less(30)
	expectClose(t, must(chunked.NanStd(chunked.Where(gaps, math.NaN(), u)).Eval(t.Context())), small.Index(np.From(30)).Std(), 1e-14)
}

func TestProductOfThinChunks(t *testing.T) {
	data := np.Round(noise(8, 1030, 1030).Mul(4)).AsType(dtype.Float32) // so that the sums are exact
	rows := stored(t, newMemory("rows"), data, 7, 1030)
	expectClose(t, must(rows.MatMul(rows.T()).Eval(t.Context())), data.MatMul(data.T()), 0)
}

func TestSplittingAnAxisOfLargeChunks(t *testing.T) {
	data := np.Arange(12<<18).AsType(dtype.Int32).Reshape(12, -1)
	u := stored(t, newMemory("in"), data, 2, 1<<18)
	expectClose(t, must(u.Reshape(2, 6, -1).Sum(np.Axis(1)).Eval(t.Context())), data.Reshape(2, 6, -1).Sum(np.Axis(1)), 0)
}

func TestOtherDTypes(t *testing.T) {
	tiny(t)
	eval := func(a *chunked.Array) *np.Array { return must(a.Eval(t.Context())) }
	days := np.Arange(20).Mul(7).Mod(13).AsType(dtype.Datetime64(dtype.Day))
	u := stored(t, newMemory("days"), days, 3)
	expectClose(t, eval(u.Sub(u.Min()).Mean()), days.Sub(days.Min()).Mean(), 0)
	expectClose(t, eval(u.ArgMax()), days.ArgMax(), 0)

	words := np.NewArray([][]string{{"a", "bc", "def"}, {"g", "", "é"}})
	if got := eval(chunked.Concatenate([]any{chunked.FromArray(words).Rechunk(1, 2).T(), words.T()})); !np.ArrayEqual(got, np.Concatenate([]any{words.T(), words.T()})) {
		t.Error(got)
	}
	small, wide := np.Arange(200).AsType(dtype.Uint8), np.WithDType(dtype.Int32)
	expectClose(t, eval(chunked.FromArray(small).Mul(small, wide)), small.Mul(small, wide), 0)
	expectClose(t, eval(chunked.Apply(np.OpAdd, small, 300, wide)), small.Add(300, wide), 0)

	halves := np.Ones(dtype.Float16, 5000) // in float16 the sum would stop at 2048
	expectClose(t, eval(chunked.FromArray(halves).Rechunk(100).Sum()), halves.Sum(), 0)

	if _, err := chunked.NanArgMax(np.Full([]int{4}, math.NaN())).Eval(t.Context()); err == nil || !strings.Contains(err.Error(), "All-NaN") {
		t.Error(err)
	}
}

func TestMapChecksItsFunction(t *testing.T) {
	u := chunked.FromArray(np.Arange(12)).Rechunk(4)
	for cause, f := range map[string]chunked.BlockFunc{
		"keep the shape": func(b ...*np.Array) *np.Array { return b[0].Sum() },
		"that dtype":     func(b ...*np.Array) *np.Array { return b[0].Div(2) },
		"no array":       func(...*np.Array) *np.Array { return nil },
		"read-only":      func(b ...*np.Array) *np.Array { return b[0].Add(1, np.Out(b[0])) },
		"more memory":    func(b ...*np.Array) *np.Array { return np.Tile(b[0], []int{1e6}) },
	} {
		if _, err := chunked.MapBlocks(f, u).Eval(t.Context()); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
	centred := chunked.MapBlocks(func(b ...*np.Array) *np.Array { return b[0].Sub(b[0].Min()).Mul(b[1]) }, u, 10)
	expectClose(t, must(centred.Index(np.From(3).Step(2)).Eval(t.Context())), np.NewArray([]int{30, 10, 30, 10, 30}), 0)
}
