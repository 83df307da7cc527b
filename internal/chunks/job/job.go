// Package job runs plans. It readies the stores, has the tasks run here or elsewhere, and writes
// the metadata of the outputs last, so that an unfinished one never opens.
package job

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

// Settings are those of one run.
type Settings struct {
	Workers  int
	Progress func(stage, done int) // called by one goroutine at a time

	// Remote, if set, has other processes run the tasks, by RunTasks.
	Remote func(ctx context.Context, id string, plan []byte, tasks []int, done func(stage, tasks int)) error

	// Temporary, if set, makes the work folder of a plan that has none and needs one.
	Temporary func() (folder zarr.Store, remove func())
}

// DefaultMemory returns the memory of a plan that is given none.
func DefaultMemory() int { return core.DefaultMemoryLimit() / 2 }

// DefaultWorkers returns how many tasks run at once by default.
func DefaultWorkers() int { return parallel.Threads() }

// Strict is for tests. It makes a task fail if it takes more memory than its plan said, and not
// only if it takes more than all there is.
var Strict bool

// A job is one run of a plan.
type job struct {
	*plan.Plan
	Settings
	ctx     context.Context
	storage dataset.Storage
	journal *journal // nil if the run is here and cannot resume
	heap    heap
}

// Run runs a plan, and returns for each output the array, if it goes to memory.
func Run(ctx context.Context, p *plan.Plan, settings Settings) []*core.Array {
	j := &job{Plan: p, Settings: settings, ctx: ctx}
	j.storage = dataset.Storage{Held: map[*dataset.Dataset]*core.Array{}, Files: map[*dataset.Dataset]dataset.File{}}
	env := &core.Env{Context: ctx}
	env.Poll()
	j.checkTravels()
	for _, d := range p.Inputs() {
		d.CheckCurrent(ctx)
	}
	j.heap.start(p.Memory)

	var data []byte
	var stamps []string
	if p.Work != nil {
		stamps = j.stamps(env)
		var id string
		data, id = p.Encode(append(stamps, j.nonce(stamps)))
		j.journal = newJournal(p, id)
		j.journal.begin(ctx, p.Outputs)
		if j.storage.Work = j.journal.work; len(j.journal.outputs) == 0 {
			defer j.journal.discard(context.WithoutCancel(ctx))
		}
	} else if slices.ContainsFunc(p.Datasets(), j.spills) {
		if j.Temporary == nil {
			j.Temporary = temporary
		}
		folder, remove := j.Temporary()
		defer remove()
		j.storage.Work = folder
	}

	if j.Remote != nil {
		j.runElsewhere(env, data)
	} else {
		j.runHere(env)
	}
	if j.journal != nil {
		j.checkStamps(env, stamps)
		j.journal.commit(ctx)
	}
	results := make([]*core.Array, len(p.Outputs))
	for i, o := range p.Outputs {
		results[i] = j.storage.Held[o.Data]
	}
	return results
}

func temporary() (zarr.Store, func()) {
	folder := fault.Must(os.MkdirTemp("", "numjit-work-"))
	return zarr.Dir(folder), func() { _ = os.RemoveAll(folder) } // the system clears what is left
}

func (j *job) spills(d *dataset.Dataset) bool {
	return d.Format == dataset.Work && !slices.Contains(j.Held, d) && !slices.ContainsFunc(j.Outputs, func(o plan.Output) bool { return o.Data == d })
}

// checkTravels fails if the plan is to run elsewhere, and cannot.
func (j *job) checkTravels() {
	switch {
	case j.Remote == nil:
	case j.Work == nil:
		fault.Raise(fault.Value, "an executor needs a work store that its workers can reach: save the result to Zarr, or name one with WithWorkStore")
	case slices.ContainsFunc(j.Maps(), func(n *graph.Node) bool { return n.Op == "" }):
		fault.Raise(fault.Unsupported, "a function that is mapped over blocks cannot be sent to workers: run the plan here, or in Go name the function with WithName, and give it to the workers with WithFunc")
	case slices.ContainsFunc(j.Outputs, func(o plan.Output) bool { return o.File != nil }):
		fault.Raise(fault.Unsupported, "an executor can save only to Zarr")
	}
}

// stamps returns what tells whether each input has changed.
func (j *job) stamps(env *core.Env) (stamps []string) {
	for _, d := range j.Inputs() {
		if d.Format != dataset.Inline {
			stamps = append(stamps, d.Stamp(env))
		}
	}
	return stamps
}

// nonce returns random text if the leftovers of an earlier run cannot be trusted, or are not all that is needed.
func (j *job) nonce(stamps []string) string {
	if slices.Contains(stamps, "") ||
		slices.ContainsFunc(j.Maps(), func(n *graph.Node) bool { return n.Op == "" }) ||
		slices.ContainsFunc(j.Outputs, func(o plan.Output) bool { return o.Store == nil }) {
		return rand.Text()
	}
	return ""
}

func (j *job) checkStamps(env *core.Env, before []string) {
	inputs := slices.DeleteFunc(j.Inputs(), func(d *dataset.Dataset) bool { return d.Format == dataset.Inline })
	for i, stamp := range j.stamps(env) {
		if stamp != before[i] {
			fault.Raise(fault.Runtime, "%s changed while it was being read; run again", inputs[i].Name())
		}
	}
}

func (j *job) runHere(env *core.Env) {
	for _, d := range j.Held {
		j.storage.Held[d] = core.Uninitialised(env, d.DType.DType, d.Shape, nil)
	}
	for _, o := range j.Outputs {
		if o.File != nil {
			j.storage.Files[o.Data] = o.File
		}
	}
	for i, s := range j.Stages {
		j.runTasks(i, 0, s.Tasks().Len(), j.Plan.Workers(s, j.Settings.Workers), j.Consumed(i))
		for _, d := range j.Spent(i) {
			if j.storage.Held[d] == nil {
				zarr.RemoveAll(j.ctx, zarr.Sub(j.storage.Work, d.Key))
			}
		}
	}
}

func (j *job) runElsewhere(env *core.Env, data []byte) {
	for _, d := range j.Inputs() {
		if d.Format == dataset.Memory {
			j.storage.Share(env, d)
		}
	}
	var tasks []int
	for _, s := range j.Stages {
		tasks = append(tasks, s.Tasks().Len())
	}
	j.journal.shared = true
	var mu sync.Mutex
	err := j.Remote(j.ctx, j.journal.id, data, tasks, func(stage, done int) {
		mu.Lock()
		defer mu.Unlock()
		if j.Progress != nil && 0 <= stage && stage < len(tasks) {
			j.Progress(stage, done)
		}
	})
	env.Poll()
	fault.Check(err)
	j.journal.checkFinished(j.ctx, j.Plan)
	for _, d := range j.Held {
		result := core.Uninitialised(env, d.DType.DType, d.Shape, nil)
		if result.Size() > 0 {
			j.storage.Read(env, d, grid.Whole(d.Shape), result)
		}
		j.storage.Held[d] = result
	}
}

// RunTasks runs the tasks from up to to of a stage, for a Run in another process.
func RunTasks(ctx context.Context, p *plan.Plan, id string, stage, from, to int, settings Settings) {
	if stage < 0 || stage >= len(p.Stages) || from < 0 || from > to || to > p.Stages[stage].Tasks().Len() {
		plan.Unusable("it has no tasks %d to %d in stage %d", from, to, stage)
	}
	s := p.Stages[stage]
	if s.Peak > p.Memory {
		plan.Unusable("a task needs %d bytes, and the worker has %d; plan with that memory", s.Peak, p.Memory)
	}
	s.Walk(func(n *graph.Node) {
		if n.Kind == graph.Source {
			checkShared(ctx, n.Data)
		}
	})
	j := &job{Plan: p, Settings: settings, ctx: ctx, journal: newJournal(p, id)}
	j.storage.Work = j.journal.work
	j.heap.start(p.Memory)
	j.runTasks(stage, from, to, min(p.Workers(s, settings.Workers), to-from), nil) // another worker may be repeating a task, and need what it reads
}

// checkShared fails if a worker does not find an input under its name. It would otherwise take
// every chunk for a missing one, and compute with fill values.
func checkShared(ctx context.Context, d *dataset.Dataset) {
	err := np.Try(func() { d.CheckCurrent(ctx) })
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fault.Value) {
		plan.Unusable("%s is not the array there that it is for the caller; both must see the same store: %w", d.Name(), err)
	}
	fault.Check(err)
}
