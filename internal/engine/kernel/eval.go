package kernel

import (
	"sync"

	"github.com/numjit/numjit/internal/array/core"
)

var planners = sync.Pool{New: func() any { return &planner{builder: builder{recorder: new(recorder)}} }}

// borrow returns an empty planner. After a panic it is left to the collector.
func borrow() *planner { return planners.Get().(*planner) }

func (p *planner) giveBack() {
	p.graph.reset()
	planners.Put(p)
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
	p := borrow()
	plan := p.planFor(env, dsts, srcs)
	for _, fresh := range plan.fresh {
		p.inputs = append(p.inputs, p.allocate(env, fresh))
	}
	plan.runOn(p.env, p.inputs, p.length)
	for i := range srcs {
		srcs[i] = plan.results[i].in(p.inputs)
	}
	p.giveBack()
}

// planFor walks the work of an Eval and returns its plan, which it works out only if it must.
func (p *planner) planFor(env *core.Env, dsts, srcs []*core.Array) *Plan {
	p.describe(env, dsts, srcs, false)
	plan := findPlan(p.signature, p.length)
	if plan == nil {
		p.graph.reset()
		p.describe(env, dsts, srcs, true)
		if plan = p.prepare(); len(p.steps) <= maxSignedSteps {
			plan.keep(p.signature, p.length)
		}
	}
	return plan
}
