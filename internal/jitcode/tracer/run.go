package tracer

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jitcode"
)

// An activation is one run of a program.
//
// Compiled code holds references as plain words, which the collector does not see. That
// is safe because objects do not move, and only Go drops references: at first the root
// frame keeps everything alive, and before each call the snapshot's references are pinned.
type activation struct {
	unit    *unit
	program *program
	frame   []uint64
	maker   maker
	scratch jitcode.Call

	pins, spare []unsafe.Pointer
	results     []jitcode.Value // of the last call
	kept        map[int]any     // by exit, the results of shared calls
	regs        []jitcode.Value
	exit        int
}

func (u *unit) activate(m *jitcode.Machine) *activation {
	p := u.program
	if n := len(p.idle); n > 0 {
		a := p.idle[n-1]
		p.idle = p.idle[:n-1]
		return a
	}
	return &activation{unit: u, program: p, frame: slices.Clone(p.Layout().Frame), maker: maker{machine: m}, scratch: jitcode.Call{M: m}}
}

func (a *activation) release() {
	forget(a.pins)
	a.pins = a.pins[:0]
	forget(a.results[:cap(a.results)])
	clear(a.kept)
	a.program.idle = append(a.program.idle, a)
}

// enter runs the unit from the state in root, and leaves root where the interpreter goes on.
func (t *Tracer) enter(u *unit, root *jitcode.Frame) {
	a := u.activate(t.machine)
	for i, in := range u.inputs {
		putInput(a.frame, 2*i, in.kind, root.Regs[in.slot])
	}
	raised := t.run(a, root)
	at := a.program.pauses[a.exit]
	origin, from := at.origin, at.from
	a.load(from.refs, at.state)
	a.regs = from.rebuild(&a.maker, a.regs[:0], origin == from && origin.call != nil)

	var pending func() jitcode.Value
	switch {
	case origin != from:
		exit := &u.graph.Exits[a.program.graph.Exits[a.exit].Origin]
		if origin.warm(t.bridgeThreshold(u)) && !u.recording && !exit.Pinned {
			exit.Pinned = true
			u.compile(t.level)
		}
	case raised != nil:
		pending = func() jitcode.Value { panic(raised) }
	case origin.call != nil:
		var result jitcode.Value
		if len(a.results) > 0 {
			result = a.results[0]
		}
		pending = func() jitcode.Value { return result }
	case origin.guard != 0 && origin.warm(t.bridgeThreshold(u)) && t.canBridge(u, origin):
		t.bridge(u, origin, root, a)
		return
	}
	from.resume(t.machine, root, a.regs, pending)
	a.release()
}

// run goes on until a guard fails, a call raises, or one breaks the unit's assumptions.
// It leaves root at its first instruction, whose handlers cannot see its stale registers.
func (t *Tracer) run(a *activation, root *jitcode.Frame) (raised error) {
	m, p := t.machine, a.program
	depth, start, calling := m.Depth(), root.PC, false
	t.running = append(t.running, a)
	defer func() {
		t.running = t.running[:len(t.running)-1]
		if calling {
			raised = m.Recovered(recover())
			m.Unwind(depth)
			a.maker.forget()
		}
		root.PC = start
	}()
	a.frame[ir.FuelSlot], a.exit = p.fuel, 0
	for first := true; ; {
		a.exit = p.Run(a.frame, a.exit)
		at := p.pauses[a.exit]
		if at == nil {
			at = a.unit.pauseAt(p, a.exit)
		}
		if at.call == nil {
			if !at.origin.poll {
				return nil
			}
			a.frame[ir.FuelSlot] = p.fuel
			m.Poll()
			continue
		}
		a.pin(at.pins)
		if first {
			clear(root.Regs)
		}
		if root.PC = at.pc; at.inlined {
			at.from.mark(m, root)
		}
		first, calling = false, true
		m.Poll()
		a.call(at)
		calling = false
		if m.Unwind(depth); a.unit.assumption.Broken && at.call.fn != nil {
			return nil
		}
	}
}

// Roots visits, from within a host function, every reference that compiled code may still
// use. A virtual counts as the references that it holds. It reports false if it cannot tell.
func (t *Tracer) Roots(visit func(any)) (complete bool) {
	if t.recordings > 0 {
		return false
	}
	for _, a := range t.running {
		at := a.program.pauses[a.exit]
		a.load(at.from.refs, at.state)
		for _, v := range at.from.objects {
			visit(a.maker.make(v).Ref)
		}
		for _, object := range a.kept {
			visit(object)
		}
	}
	return true
}
