package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/plan"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

// A journal lets a run resume. Each output holds a claim, which is the ID of the plan that is
// writing it, and each finished task leaves a marker in the folder of the work store that has
// that ID. The ID covers the plan and the state of its inputs, so no other's leftovers are used.
type journal struct {
	id      string
	all     zarr.Store // the work store
	work    zarr.Store // this plan's part of it
	outputs []*dataset.Dataset
	shared  bool // other processes have written to the outputs, and may have been killed
}

const claimKey = plan.WorkFolder + "/claim"

func newJournal(p *plan.Plan, id string) *journal {
	j := &journal{id: id, all: p.Work, work: zarr.Sub(p.Work, id)}
	for _, s := range p.Stages {
		for _, root := range s.Roots {
			if root.Data.Format == dataset.Zarr {
				j.outputs = append(j.outputs, root.Data)
			}
		}
	}
	return j
}

func claimOn(ctx context.Context, d *dataset.Dataset) string {
	return string(zarr.Get(ctx, d.Location(), claimKey))
}

// begin clears and claims the outputs, unless all are this plan's already.
func (j *journal) begin(ctx context.Context, outputs []plan.Output) {
	outputs = slices.DeleteFunc(slices.Clone(outputs), func(o plan.Output) bool { return o.Store == nil })
	if !slices.ContainsFunc(outputs, func(o plan.Output) bool { return claimOn(ctx, o.Data) != j.id }) {
		j.shared = true
		return
	}
	var full []zarr.Store
	for _, o := range outputs { // none is touched unless all may be
		old := claimOn(ctx, o.Data)
		if len(old) == len(j.id) && zarr.CheckKey(old) == nil {
			full = append(full, zarr.Sub(j.all, old))
		}
		if isUnfinished(ctx, o.Store) || zarr.MustClear(ctx, o.Store, o.Overwrite) {
			full = append(full, o.Store)
		}
	}
	for _, store := range append(full, j.work) {
		clearOut(ctx, store)
	}
	for _, o := range outputs {
		zarr.Put(ctx, o.Store, claimKey, []byte(j.id))
	}
}

// isUnfinished reports whether a store holds the leftovers of a run, and no array.
func isUnfinished(ctx context.Context, store zarr.Store) bool {
	names := fault.Must(store.List(ctx, ""))
	return slices.Contains(names, plan.WorkFolder+"/") && !slices.Contains(names, "zarr.json") && !slices.Contains(names, ".zarray")
}

// Open returns the array or the group in a store. If it finds the leftovers of a run instead, it says so.
func Open(ctx context.Context, store zarr.Store) (top *zarr.Node) {
	err := np.Try(func() { top = zarr.OpenNode(ctx, store) })
	if errors.Is(err, fs.ErrNotExist) && zarr.Has(ctx, store, claimKey) {
		fault.Raise(fault.IO, "%s is unfinished; run what was writing it again, and that will go on from where it stopped%.0w", store, fs.ErrNotExist)
	}
	return fault.Must(top, err)
}

// clearOut empties a store. It voids any claim first, so that nothing resumes from half of it.
func clearOut(ctx context.Context, store zarr.Store) {
	if zarr.Has(ctx, store, claimKey) {
		zarr.Put(ctx, store, claimKey, nil)
	}
	zarr.RemoveAll(ctx, store)
}

// checkClaims fails if another run has taken over an output, or this one is over.
func (j *journal) checkClaims(ctx context.Context) {
	for _, d := range j.outputs {
		if claimOn(ctx, d) != j.id {
			plan.Unusable("%s has been finished, deleted or taken over by another run, or is not the same store for this process", d.Name())
		}
	}
}

func markers(stage int) string      { return "done/" + strconv.Itoa(stage) }
func marker(stage, task int) string { return fmt.Sprintf("%s/%d", markers(stage), task) }

func (j *journal) isDone(ctx context.Context, stage, task int) bool {
	return zarr.Has(ctx, j.work, marker(stage, task))
}

func (j *journal) markDone(ctx context.Context, stage, task int) {
	zarr.Put(ctx, j.work, marker(stage, task), []byte("\n"))
}

// checkFinished fails if an executor has left out a task.
func (j *journal) checkFinished(ctx context.Context, p *plan.Plan) {
	for i, s := range p.Stages {
		done := 0
		for _, name := range fault.Must(j.work.List(ctx, markers(i))) {
			if _, err := strconv.Atoi(name); err == nil {
				done++
			}
		}
		if done != s.Tasks().Len() {
			fault.Raise(fault.Runtime, "the executor returned with %d of the %d tasks of stage %d done", done, s.Tasks().Len(), i+1)
		}
	}
}

// commit makes the outputs open, and clears the work away. It is brief, and not to be left half done.
func (j *journal) commit(ctx context.Context) {
	j.checkClaims(ctx)
	ctx = context.WithoutCancel(ctx)
	for _, d := range j.outputs {
		if j.shared {
			zarr.RemovePartial(ctx, d.Location())
		}
		d.Commit(ctx)
	}
	for _, d := range j.outputs {
		fault.Check(d.Location().Delete(ctx, claimKey))
	}
	j.discard(ctx)
}

func (j *journal) discard(ctx context.Context) { zarr.RemoveAll(ctx, j.work) }

// Clear empties a store that holds an array, or the leftovers of one, and fails for any other that is not empty.
func Clear(ctx context.Context, store zarr.Store) {
	if isUnfinished(ctx, store) || zarr.MustClear(ctx, store, true) {
		clearOut(ctx, store)
	}
}
