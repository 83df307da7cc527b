package host

import (
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// How the interpreter suspends and resumes a generator.

// A resumption is an instruction at which generators wait.
type resumption struct {
	kept []keptSlot
	// In a "yield from", the op that resumes the source, and the place of that.
	send   *op
	source int
}

type keptSlot struct{ slot, place int }

// at returns the resumption at pc.
func (g *Generator) at(pc int) *resumption {
	p := programOf(g.Code)
	if at := p.ops[pc].resumption; at != nil {
		return at
	}
	return p.noteResumption(g.Code, pc)
}

func (p *program) noteResumption(code *jitcode.Code, pc int) *resumption {
	at := new(resumption)
	places, _ := code.Places()
	for _, slot := range code.Kept(pc) {
		at.kept = append(at.kept, keptSlot{int(slot), places[slot]})
	}
	if pc > 0 && p.ops[pc-1].next.kind == opSend {
		at.send = p.ops[pc-1].next
		at.source = places[at.send.instr.A]
	}
	p.ops[pc].resumption = at
	return at
}

// Suspend implements jitcode.Coroutine.
func (g *Generator) Suspend(f *jitcode.Frame) {
	StateOf(g.machine).Flush()
	pc := f.PC + 1
	for _, k := range g.at(pc).kept {
		if from, to := &f.Regs[k.slot], &g.Saved[k.place]; from.Ref == nil && to.Ref == nil {
			to.Bits = from.Bits
		} else if jitcode.WordsOf(from.Ref) != jitcode.WordsOf(to.Ref) || to.HasBits() {
			to.Set(from.Ref)
		}
	}
	g.PC = pc
}

// enter pushes the generator's frame, as it was left.
func (g *Generator) enter() *jitcode.Frame {
	if g.PC == Running {
		value.Raise(value.ValueError, "generator already executing")
	}
	StateOf(g.machine).Flush()
	f := g.machine.Push(g.Code)
	for _, k := range g.at(g.PC).kept {
		from, to := &g.Saved[k.place], &f.Regs[k.slot]
		if to.Bits, to.Ref = from.Bits, from.Ref; !from.IsFresh() {
			to.Ref = from.Load()
		}
	}
	f.Regs[0].Ref, f.PC, g.PC = g, g.PC, Running
	return f
}

// send returns the next item, or jitcode.Unbound.
func (g *Generator) send(v any) any { return orPanic(g.resume(v)) }

func (g *Generator) resume(sent any) (any, *value.Exception) {
	switch {
	case g.PC == Finished:
		return jitcode.Unbound, nil
	case g.PC == 0 && sent != nil:
		value.Raise(value.TypeError, "can't send non-None value to a just-started generator")
	case g.PC > 0:
		StateOf(g.machine).Flush()
		return g.relay(sent)
	}
	return StateOf(g.machine).resume(g.enter(), false)
}

// source returns what g is suspended in a "yield from" of, or nil.
func (g *Generator) source() any {
	if g.PC > 0 && g.at(g.PC).send != nil {
		return g.Saved[g.at(g.PC).source].Ref
	}
	return nil
}

// relay resumes a generator that has yielded. If it yields from another such, it needs its own frame only when that ends.
func (g *Generator) relay(sent any) (any, *value.Exception) {
	m, pc := g.machine, g.PC
	at := g.at(pc)
	var inner *Generator
	if at.send != nil {
		inner, _ = g.Saved[at.source].Ref.(*Generator)
	}
	if inner == nil || inner.PC <= 0 || m.Room() <= 1 {
		f := g.enter()
		f.Regs[g.Code.Instrs[pc-1].Dest].Ref = sent
		return StateOf(m).resume(f, false)
	}
	m.Mark(g.Code, at.send.pc)
	g.PC = Running
	item, raised := inner.relay(sent)
	m.Unmark()
	if g.PC = pc; raised == nil && !IsUnbound(item) {
		return item, nil
	}
	f := g.enter()
	if f.PC = at.send.pc; raised == nil {
		f.Complete(jitcode.RefValue(item))
	} else {
		f.PC = at.send.handler.pc
		f.Complete(jitcode.RefValue(raised))
	}
	return StateOf(m).resume(f, false)
}
