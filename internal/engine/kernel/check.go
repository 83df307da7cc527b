package kernel

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// An operation that looks for floating-point errors has a loop of its own, ops.Loop.Checked, so
// no other kernel or plan pays for that.

// Reducing names the operation of a reduction. It has the first field of every status word, as
// several kernels of one stage may fold.
const Reducing = "reduce"

// operationsOf returns the names of the checked operations by their fields in the status word, or nil.
func operationsOf(terms []term) (names []string) {
	for _, t := range terms {
		if t.loop == nil || t.loop.Check.Kinds == 0 {
			continue
		}
		if names == nil {
			names = []string{Reducing}
		}
		if name := t.loop.Check.Operation; !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > ops.StatusFields {
		names = append(names[:ops.StatusFields-1], "a fused expression")
	}
	return names
}

// fieldOf returns the field of the status word in which a loop reports.
func fieldOf(l *ops.Loop, operations []string) int {
	if i := slices.Index(operations, l.Check.Operation); i >= 0 {
		return i
	}
	return max(len(operations)-1, 0)
}

// runChecked runs a copy of p whose kernels gather their status words, and then reports the errors in those.
func (p *Plan) runChecked(env *core.Env, slots []unsafe.Pointer, length int) {
	gathering := Plan{stages: slices.Clone(p.stages)}
	for i, s := range p.stages {
		if c := s.code; c != nil {
			gathering.stages[i].code = &compiled{Program: c.Program, terms: c.terms, mode: c.mode, level: c.level, status: new(atomic.Uint64)}
		}
	}
	gathering.run(env, slots, length)

	var names []string // in the order of the work
	raised := map[string]fault.FloatErrors{}
	note := func(name string, status uint64, field int) {
		if kinds := ops.FloatErrors(status, field); kinds != 0 {
			if raised[name] == 0 {
				names = append(names, name)
			}
			raised[name] |= kinds
		}
	}
	for _, s := range gathering.stages {
		if s.code != nil {
			operations, status := operationsOf(s.code.terms), s.code.status.Load()
			for field := 1; field < len(operations); field++ {
				note(operations[field], status, field)
			}
			note(Reducing, status, 0)
		}
	}
	for _, name := range names {
		env.Report(raised[name], name)
	}
}
