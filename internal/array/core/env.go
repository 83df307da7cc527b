package core

import (
	"context"
	"sync/atomic"

	"github.com/numjit/numjit/internal/base/fault"
)

// An Env is what operations see of the run that they belong to. Nil is the default:
// no cancellation, no budget, NumPy 2's promotion.
type Env struct {
	Context    context.Context
	ValueBased bool              // promote scalars by value, as NumPy 1 did
	Print      *PrintOptions     // nil for the defaults
	Explain    func(text string) // if set, receives the description of each kernel that runs
	Pool       *Pool             // if set, large arrays take their buffers from it

	budget  *budget
	running atomic.Bool
}

// StartRun returns the environment of a script, with a budget of memoryLimit bytes
// unless that is 0. Until EndRun, arrays made in it carry it to the operations on
// them, so that calls that take no options keep to its limits too.
func StartRun(ctx context.Context, memoryLimit int) *Env {
	e := &Env{Context: ctx}
	if memoryLimit > 0 {
		e.budget = &budget{limit: memoryLimit}
	}
	e.running.Store(true)
	return e
}

// EndRun frees the run's arrays from its context and limits.
func (e *Env) EndRun() { e.running.Store(false) }

// Poll fails if the run has been canceled.
func (e *Env) Poll() {
	if e != nil && e.Context != nil && e.Context.Err() != nil {
		fault.Raise(fault.Canceled, "%w", e.Context.Err())
	}
}

// PromotesByValue reports whether scalars promote by NumPy 1's rules.
func (e *Env) PromotesByValue() bool { return e != nil && e.ValueBased }

// derive returns a copy of e to adjust for one call.
func (e *Env) derive() *Env {
	if e == nil {
		return &Env{}
	}
	return &Env{Context: e.Context, ValueBased: e.ValueBased, Print: e.Print, Explain: e.Explain, budget: e.budget}
}
