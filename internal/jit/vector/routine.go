package vector

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
)

// A Routine is a trace, which is lowered anew for each stage that runs it.
type Routine struct {
	*ir.Trace
	Scopes         []opt.Scope
	Values         []Value
	Users          []Usage
	params, yields []Value
	at             int
	least          opt.Scope // what runs less often has been hoisted
}

// A Usage sums up the live instructions that read a value.
type Usage struct {
	Count, Last int32
	perElement  bool
	notFMA      bool
	Merged      bool // its one user computes it
}

func (g *Generator[Op]) newRoutine(t *ir.Trace) *Routine {
	r := &Routine{Trace: t, Scopes: opt.Scopes(g.Kernel, t), least: opt.Once}
	r.Values, r.Users = make([]Value, len(t.Insts)), make([]Usage, len(t.Insts))
	for i, in := range t.Insts {
		if r.Scopes[i] == opt.Dead {
			continue
		}
		for _, x := range [...]ir.Ref{in.A, in.B, in.C} {
			u := &r.Users[x]
			*u = Usage{u.Count + 1, int32(i), u.perElement || r.Scopes[i] == opt.PerElement, u.notFMA || in.Op != ir.FMA, false}
		}
	}
	g.isa.FindMerges(r)
	return r
}

// skipRegion moves r from the start of a region to its End.
func (r *Routine) skipRegion() {
	for r.at++; r.Insts[r.at].Op != ir.End; r.at++ {
		if op := r.Insts[r.at].Op; op == ir.If || op == ir.Loop {
			r.skipRegion()
		}
	}
}

// pairOf returns the Stores to an operand if they are two of one type, side by side.
func (r *Routine) pairOf(operand uint8) (low, high *ir.Inst) {
	stores := make([]*ir.Inst, 0, 2)
	for i := range r.Insts {
		if in := &r.Insts[i]; in.Op == ir.Store && in.Operand == operand {
			stores = append(stores, in)
		}
	}
	if len(stores) != 2 {
		return nil, nil
	}
	low, high = stores[0], stores[1]
	if t := r.Insts[low.A].Type; t != r.Insts[high.A].Type || high.Imm != low.Imm+uint64(t.Size()) {
		return nil, nil
	}
	return low, high
}

// AccessWidth is the bytes that a Load or a Store moves, and 0 for other instructions.
func (r *Routine) AccessWidth(in *ir.Inst) int {
	switch in.Op {
	case ir.Load:
		return in.Type.Size()
	case ir.Store:
		return r.Insts[in.A].Type.Size()
	}
	return 0
}

// OffsetOf returns the run-time offset of a Load or a Store.
func OffsetOf(in *ir.Inst) ir.Ref {
	if in.Op == ir.Load {
		return in.A
	}
	return in.B
}

// EachPerElement visits the instructions that run for each element. A value is mergeable if
// the one visited is its only user, and no edge of a region, where Phis change, lies between them.
func (r *Routine) EachPerElement(visit func(in *ir.Inst, mergeable func(ir.Ref) bool)) {
	edge := ir.Ref(0)
	mergeable := func(x ir.Ref) bool { return x > edge && r.Users[x].Count == 1 && r.Scopes[x] == opt.PerElement }
	for i := range r.Insts {
		switch in := &r.Insts[i]; {
		case r.Scopes[i] != opt.PerElement:
		case in.Op == ir.If || in.Op == ir.Loop || in.Op == ir.While || in.Op == ir.End:
			edge = ir.Ref(i)
		default:
			visit(in, mergeable)
		}
	}
}

// Current returns the instruction being lowered.
func (r *Routine) Current() ir.Ref { return ir.Ref(r.at) }
