package chunked

import (
	"context"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/job"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/internal/engine/npcall"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

// An Output is one or more arrays to save.
type Output struct{ saves []plan.Output }

// Save returns an Output that stores x as a Zarr array when its plan runs. It takes the options of
// zarr.Save. Without zarr.WithChunks or Rechunk, the plan chooses chunks like x's. The run fails if
// the store holds anything but the leftovers of an unfinished run; zarr.WithOverwrite lets it
// delete an older array or group first.
func Save(x any, store zarr.Store, opts ...np.Option) Output {
	c := begin("Save", opts, append([]string{format.OverwriteKey}, format.SpecKeys...)...)
	checkGiven("Save", store != nil, "a store")
	n := nodeOf(x)
	return Output{[]plan.Output{{Node: n, Store: store, Spec: format.SpecOf(&c.Call, n.Type(), n.Shape), Overwrite: c.Bool(format.OverwriteKey, false)}}}
}

// And returns the outputs together, so that one plan reads and computes what they share once.
func (o Output) And(others ...Output) Output {
	for _, other := range others {
		o.saves = slices.Concat(o.saves, other.saves)
	}
	return o
}

// A Plan is stages of tasks, each of which computes one block and may be repeated without harm.
// Its size does not depend on the number of chunks.
type Plan struct {
	plan    *plan.Plan
	workers int
}

var (
	planKeywords = []string{"memory", "work_store", "workers"}
	runKeywords  = []string{"workers", "executor", "progress"}
)

// WithMemory sets the most bytes that the tasks and results of a run take in one process. The
// default is half of the machine's or the container's memory.
func WithMemory(bytes int) np.Option { return npcall.Keyword("memory", bytes) }

// WithWorkers sets the most tasks that run at once in one process, by default np's number of
// threads. Fewer do where memory is short. The number never changes a result.
func WithWorkers(n int) np.Option { return npcall.Keyword("workers", n) }

// WithWorkStore sets where a plan keeps what passes between its stages, which a finished run
// deletes. By default that is within the first output. Eval keeps it in memory, or spills
// it to a temporary folder.
func WithWorkStore(store zarr.Store) np.Option { return npcall.Keyword("work_store", store) }

// Progress is how far a run has come: Done of the Tasks in a Stage, which is counted from 0.
type Progress struct{ Stage, Stages, Done, Tasks int }

// WithProgress has f called as a stage starts, and as its tasks end. The calls never overlap.
func WithProgress(f func(Progress)) np.Option { return npcall.Keyword("progress", f) }

// NewPlan plans the output, and reads and writes nothing. If even one task at a time cannot fit the
// memory, it fails with np.ErrMemory, and says what to change. Options: WithMemory, WithWorkers, WithWorkStore.
func NewPlan(output Output, opts ...np.Option) (p *Plan, err error) {
	defer np.Catch(&err)
	checkGiven("NewPlan", output.saves != nil, "an output from Save")
	return newPlan(begin("NewPlan", opts, planKeywords...), output.saves), nil
}

func newPlan(c *npcall.Call, outputs []plan.Output) *Plan {
	work, _ := c.Any("work_store").(zarr.Store)
	return &Plan{plan.New(outputs, positive(c, "memory", job.DefaultMemory()), work), positive(c, "workers", job.DefaultWorkers())}
}

func positive(c *npcall.Call, key string, fallback int) int {
	n := c.Int(key, fallback)
	if n <= 0 {
		c.Fail(fault.Value, "%s must be positive, not %d", key, n)
	}
	return n
}

func (p *Plan) stages() *plan.Plan {
	checkGiven("a Plan's method", p != nil && p.plan != nil, "a plan from NewPlan")
	return p.plan
}

// String returns a table of the stages with their tasks, memory and bytes read and written, and
// the totals. The text is for people, and its form may change.
func (p *Plan) String() string { return p.stages().Describe(p.workers) }

// PeakMemory returns the most bytes that a run in this process will take.
func (p *Plan) PeakMemory() int { return p.stages().Peak(p.workers) }

// Run runs the plan. The metadata of the outputs is written last, so they do not open before they
// are whole. After a failure, a cancellation or a kill, a run of the same plan goes on from the tasks
// that were finished, unless an input has changed or its store cannot tell. Options: WithWorkers,
// WithProgress, WithExecutor.
func (p *Plan) Run(ctx context.Context, opts ...np.Option) (err error) {
	defer np.Catch(&err)
	p.run(ctx, begin("Run", opts, runKeywords...))
	return nil
}

func (p *Plan) run(ctx context.Context, c *npcall.Call) []*core.Array {
	checkGiven(c.Name, ctx != nil, "a context")
	stages := p.stages()
	settings := job.Settings{Workers: positive(c, "workers", p.workers)}
	if f, _ := c.Any("progress").(func(Progress)); f != nil {
		settings.Progress = func(stage, done int) {
			f(Progress{stage, len(stages.Stages), done, stages.Stages[stage].Tasks().Len()})
		}
	}
	if executor, _ := c.Any("executor").(Executor); executor != nil {
		settings.Remote = func(ctx context.Context, id string, plan []byte, tasks []int, done func(stage, tasks int)) error {
			return executor.Execute(ctx, &Job{id, plan, tasks, done})
		}
	}
	return job.Run(ctx, stages, settings)
}

// Eval computes a, and returns it as an ordinary array. That counts towards the memory, and is
// refused if it does not fit. It takes the options of NewPlan and Run.
func (a *Array) Eval(ctx context.Context, opts ...np.Option) (*np.Array, error) {
	results, err := EvalAll(ctx, []*Array{a}, opts...)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// EvalAll is Eval for several arrays together, so that what they share is read and computed once.
func EvalAll(ctx context.Context, arrays []*Array, opts ...np.Option) (results []*np.Array, err error) {
	defer np.Catch(&err)
	c := begin("Eval", opts, slices.Concat(planKeywords, runKeywords)...)
	outputs := make([]plan.Output, len(arrays))
	for i, a := range arrays {
		outputs[i].Node = a.node()
	}
	for _, result := range newPlan(c, outputs).run(ctx, c) {
		results = append(results, (*np.Array)(result))
	}
	return results, nil
}
