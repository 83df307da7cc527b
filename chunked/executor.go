package chunked

import (
	"context"
	"math"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/job"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/internal/engine/npcall"
	format "github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

// An Executor has the tasks of a plan run by other processes, which call RunTasks. Plan.Run readies
// the stores before, and finishes the outputs after.
type Executor interface {
	// Execute returns when every task of every stage has run. A stage may start only when the
	// one before has ended. Its tasks may run in any order, at once, and more than once.
	Execute(ctx context.Context, job *Job) error
}

// A Job is one run of a plan, as an Executor sees it.
type Job struct {
	ID    string // the same for a run that resumes another
	Plan  []byte // JSON with a version, for RunTasks; it names the stores, and holds no large array
	Tasks []int  // the number of tasks in each stage, which may be 0

	// Done tells the caller of Run how many tasks of a stage have ended in all. Any goroutine may call it.
	Done func(stage, tasks int)
}

// WithExecutor has the tasks run by e, and not in this process. All stores must be such as its workers can reach.
func WithExecutor(e Executor) np.Option { return npcall.Keyword("executor", e) }

// ErrPlan matches a failure of RunTasks that trying again will not cure: the plan is of another
// version, is damaged, names a function that the worker lacks, needs more memory than it has, or is no longer running.
var ErrPlan = plan.ErrUnusable

const funcKey = "func"

type namedFunc struct {
	name string
	f    BlockFunc
}

// WithFunc gives RunTasks the function that a plan knows by WithName. It may be given several times.
func WithFunc(name string, f BlockFunc) np.Option { return npcall.Keyword(funcKey, namedFunc{name, f}) }

// RunTasks runs the tasks [from, to) of one stage of a Job's Plan, and skips those that have
// already run. It reaches every store through open, by the name that the store's String gave. Options:
// WithWorkers, WithProgress (which counts just these tasks), WithFunc, and WithMemory where the
// worker has less than the plan was given.
func RunTasks(ctx context.Context, plan []byte, stage, from, to int, open func(name string) (zarr.Store, error), opts ...np.Option) (err error) {
	defer np.Catch(&err)
	c := begin("RunTasks", opts, "workers", "memory", "progress", funcKey)
	checkGiven(c.Name, ctx != nil && open != nil, "a context and a function that opens stores")
	p, id := decode(plan, open, opts)
	p.Memory = min(p.Memory, positive(c, "memory", math.MaxInt))
	settings := job.Settings{Workers: positive(c, "workers", job.DefaultWorkers())}
	if f, _ := c.Any("progress").(func(Progress)); f != nil {
		settings.Progress = func(stage, done int) { f(Progress{stage, len(p.Stages), done, to - from}) }
	}
	job.RunTasks(ctx, p, id, stage, from, to, settings)
	return nil
}

func decode(data []byte, open func(name string) (zarr.Store, error), opts []np.Option) (*plan.Plan, string) {
	funcs := map[string]*graph.Func{}
	for _, option := range opts {
		if named, _ := core.Option(option).Value().(namedFunc); named.f != nil {
			funcs[named.name] = &graph.Func{Call: named.f}
		}
	}
	return plan.Decode(data, func(name string) format.Store { return fault.Must(open(name)) }, funcs)
}
