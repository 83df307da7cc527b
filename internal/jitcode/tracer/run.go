package tracer

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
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
	clear(a.pins)
	clear(a.results)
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
	exit := &a.program.graph.Exits[a.exit]
	origin, from := u.sites[exit.Origin], u.sites[exit.Resume]
	a.load(from.refs, a.program.slots[a.exit][len(exit.Args):])
	a.regs = from.rebuild(&a.maker, a.regs[:0])

	var pending func() jitcode.Value
	switch {
	case origin != from:
		if origin.warm(t.bridgeThreshold(u)) && !u.recording && !u.graph.Exits[exit.Origin].Pinned {
			u.graph.Exits[exit.Origin].Pinned = true
			u.compile(t.level)
		}
	case raised != nil:
		pending = func() jitcode.Value { panic(raised) }
	case origin.call != nil:
		result := a.results[0]
		pending = func() jitcode.Value { return result }
	case origin.guard != 0 && origin.warm(t.bridgeThreshold(u)) && t.canBridge(u, origin):
		t.bridge(u, origin, root, a.regs)
		return
	}
	from.resume(t.machine, root, a.regs, pending)
	a.release()
}

// run goes on until a guard fails, a call raises, or one breaks the unit's assumptions.
func (t *Tracer) run(a *activation, root *jitcode.Frame) (raised error) {
	m, p := t.machine, a.program
	depth, calling := m.Depth(), false
	t.running = append(t.running, a)
	defer func() {
		t.running = t.running[:len(t.running)-1]
		if calling {
			raised = m.Recovered(recover())
			m.Unwind(depth)
		}
	}()
	a.frame[ir.FuelSlot], a.exit = p.fuel, 0
	for first := true; ; {
		a.exit = p.Run(a.frame, a.exit)
		exit := &p.graph.Exits[a.exit]
		s := a.unit.sites[exit.Origin]
		if s.poll {
			a.frame[ir.FuelSlot] = p.fuel
			m.Poll()
			continue
		} else if s.call == nil {
			return nil
		}
		from, slots := a.unit.sites[exit.Resume], p.slots[a.exit]
		a.pin(slots[len(exit.Args):][:from.pointers])
		if first {
			clear(root.Regs)
		}
		a.load(a.unit.graph.Exits[exit.Origin].Args, slots)
		from.mark(m, root)
		first, calling = false, true
		m.Poll()
		a.perform(s.call)
		calling = false
		if m.Unwind(depth); a.unit.assumption.Broken && s.call.fn != nil {
			return nil
		}
	}
}

// load copies values from the frame to where the maker reads them.
func (a *activation) load(refs []ir.Ref, slots []int32) {
	bits := a.unit.bits
	for i, x := range refs {
		bits[x] = a.frame[slots[i]]
	}
	a.maker.bits = bits
}

// pin drops the old pins only when the new ones stand, as those may be reachable from them alone.
func (a *activation) pin(slots []int32) {
	pins := a.spare[:0]
	for _, slot := range slots {
		pins = append(pins, block.Pointer(a.frame[slot]))
	}
	clear(a.pins)
	a.pins, a.spare = pins, a.pins
}

func (a *activation) perform(c *call) {
	a.results = c.perform(&a.maker, &a.scratch, a.results[:0])
	for i, v := range a.results {
		putInput(a.frame, 2*i, c.result, v)
	}
	if c.shared && c.result == jitcode.Ref {
		if a.kept == nil {
			a.kept = map[int]any{}
		}
		a.kept[a.exit] = a.results[0].Ref
	}
}

// Roots visits, from within a host function, every reference that compiled code may still
// use. A virtual counts as the references that it holds. It reports false if it cannot tell.
func (t *Tracer) Roots(visit func(any)) (complete bool) {
	if t.recordings > 0 {
		return false
	}
	for _, a := range t.running {
		exit := &a.program.graph.Exits[a.exit]
		from := a.unit.sites[exit.Resume]
		a.load(from.refs, a.program.slots[a.exit][len(exit.Args):])
		for _, v := range from.objects {
			visit(a.maker.make(v).Ref)
		}
		for _, object := range a.kept {
			visit(object)
		}
	}
	return true
}
