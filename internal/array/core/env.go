package core

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/profile"
)

// An Env is what operations see of the run that they belong to. Nil is the default:
// no cancellation, no budget, NumPy 2's promotion.
type Env struct {
	Context    context.Context
	ValueBased bool              // promote scalars by value, as NumPy 1 did
	Print      *PrintOptions     // nil for the defaults
	ErrState   *ErrState         // nil to look for no floating-point errors
	Warnings   *[]Warning        // if set, collects them
	Explain    func(text string) // if set, receives the description of each kernel that runs
	Recycler   *Recycler         // if set, arrays take their buffers from it
	Objects    Objects           // what objects can do, or nil if they are Go's values

	scope   *Scope
	chosen  bool   // the caller named the scope, so the operands' do not count
	others  []*Env // whose contexts cancel it too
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

// Poll fails if the run has been canceled, or the process is out of memory.
func (e *Env) Poll() {
	if e != nil {
		e.poll()
	}
}

func (e *Env) poll() {
	if overLimit.Load() {
		relieveMemory()
	}
	pollContext(e.Context)
	for _, other := range e.others {
		pollContext(other.Context)
	}
	for s := e.scope; s != nil; s = s.parent {
		pollContext(s.context)
	}
}

func pollContext(ctx context.Context) {
	if ctx != nil && ctx.Err() != nil {
		fault.Raise(fault.Canceled, "%w", ctx.Err())
	}
}

// CanceledBy returns an environment like e that other's context cancels too. It has other's
// handler of floating-point errors, unless it has its own.
func (e *Env) CanceledBy(other *Env) *Env {
	if e == other || e != nil && slices.Contains(e.others, other) {
		return e
	}
	d := e.derive()
	d.others, d.ErrState = append(slices.Clip(d.others), other), d.ErrState.within(other.ErrState)
	return d
}

// Explaining returns an environment like e that describes its kernels to explain.
func (e *Env) Explaining(explain func(text string)) *Env {
	d := e.derive()
	d.Explain = explain
	return d
}

// Scope returns the scope that e allocates from, or nil.
func (e *Env) Scope() *Scope {
	if e == nil {
		return nil
	}
	return e.scope
}

func (e *Env) recycler() *Recycler {
	if e == nil {
		return nil
	}
	return e.Recycler
}

// meet returns the environment of a call that began in e and has an operand from other.
func (e *Env) meet(other *Env) *Env {
	switch {
	case e == nil:
		return other
	case other.Scope() == nil || e.chosen || e.scope != nil && e.scope.serial >= other.scope.serial:
		return e
	case e.scope != nil && e == &e.scope.env:
		return other
	}
	d := e.derive()
	d.scope, d.ErrState = other.scope, d.ErrState.within(other.ErrState)
	return d
}

// PromotesByValue reports whether scalars promote by NumPy 1's rules.
func (e *Env) PromotesByValue() bool { return e != nil && e.ValueBased }

// derive returns a copy of e to adjust for one call.
func (e *Env) derive() *Env {
	if e == nil {
		return &Env{}
	}
	return &Env{
		Context: e.Context, ValueBased: e.ValueBased, Print: e.Print, ErrState: e.ErrState, Warnings: e.Warnings, Explain: e.Explain,
		Recycler: e.Recycler, Objects: e.Objects, scope: e.scope, chosen: e.chosen, others: e.others, budget: e.budget,
	}
}

// Labelled gives the goroutine profiler labels that name a kernel, until e.RestoreLabels. It returns
// the environment that carries them to the threads of its loops.
func (e *Env) Labelled(kernel string) *Env {
	labelled := e.derive()
	labelled.Context = profile.Label(e.labels(), kernel)
	return labelled
}

// RestoreLabels gives the goroutine the profiler labels of e.
func (e *Env) RestoreLabels() { profile.Restore(e.labels()) }

func (e *Env) labels() context.Context {
	if e == nil {
		return nil
	}
	ctx := e.Context
	for s := e.scope; s != nil && ctx == nil; s = s.parent {
		ctx = s.context
	}
	return ctx
}
