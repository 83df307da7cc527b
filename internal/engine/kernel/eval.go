package kernel

import (
	"slices"
	"sync"

	"github.com/numjit/numjit/internal/array/core"
)

// A workspace is the memory that describing and planning work need.
type workspace struct {
	planner
	signature signature
}

var workspaces = sync.Pool{New: func() any {
	w := new(workspace)
	w.recorder = new(recorder)
	return w
}}

// borrow returns an empty workspace. After a panic it is left to the collector.
func borrow() *workspace { return workspaces.Get().(*workspace) }

func (w *workspace) giveBack() {
	w.graph.reset()
	workspaces.Put(w)
}

// Value returns a, evaluated if it is lazy.
func Value(env *core.Env, a *core.Array) *core.Array {
	if a = unmarked(a); !a.Is(core.Lazy) {
		return a
	}
	arrays := [1]*core.Array{a}
	Eval(env, nil, arrays[:])
	return arrays[0]
}

// Eval evaluates the sources together, and replaces each by its value. A source that has a
// destination, which is not nil, is broadcast and cast into that. It is as if all were read
// before any is written.
func Eval(env *core.Env, dsts, srcs []*core.Array) {
	w := borrow()
	w.env = env
	w.describe(dsts, srcs)
	plan, length := w.findPlan()
	for i := range plan.Fresh {
		var like *core.Array
		if length > 0 {
			like = w.steps[plan.sources[i]].array
		}
		w.inputs = append(w.inputs, plan.allocate(env, i, like))
	}
	plan.runOn(w.env, w.inputs, length)
	for i := range srcs {
		srcs[i] = plan.Results[i].in(w.inputs)
	}
	w.giveBack()
}

func (w *workspace) findPlan() (plan *Plan, length int) {
	if len(w.steps) > maxSignedSteps {
		return w.prepare(), 0
	}
	w.signature, length = w.sign(w.signature[:0])
	if plan = findPlan(w.signature, length); plan == nil {
		plan = w.prepare()
		plan.keep(w.signature, length)
	}
	return plan, length
}

// Prepare returns the plan of such an Eval, and the arrays of its first slots: those that it
// reads, and then the destinations. The plan serves any arrays with the same dtypes, shapes and
// strides that overlap the destinations in the same way.
//
// A scalar exponent or integer divisor in memory is read now: its value chooses the loop, and
// the inputs may hold scalars that were derived from it in its place.
func Prepare(dsts, srcs []*core.Array) (plan *Plan, inputs []*core.Array) {
	w := borrow()
	w.describe(dsts, srcs)
	plan, inputs = w.prepare(), slices.Clone(w.inputs)
	w.giveBack()
	return plan, inputs
}
