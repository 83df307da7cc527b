package tracer

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// An activation is one run of a program.
//
// Compiled code holds references as plain words: see package rawref. At first the root
// frame keeps everything alive, and before each call the snapshot's references are pinned.
type activation struct {
	unit         *unit
	program      *program
	frame        []uint64
	materialiser materialiser
	scratch      jitcode.Call

	pins    rawref.Pins
	results []jitcode.Value // of the last call
	kept    map[int]any     // by exit, the results of shared calls
	regs    []jitcode.Value
	exit    int
	depth   int              // of its linked calls, when they were last counted
	marks   []*jitcode.Frame // that stand for the inlined calls at the last pause
}

func (u *unit) activate(p *program, m *jitcode.Machine) *activation {
	if n := len(p.idle); n > 0 {
		a := p.idle[n-1]
		p.idle, a.frame[ir.CallerSlot] = p.idle[:n-1], 0
		return a
	}
	return &activation{unit: u, program: p, frame: slices.Clone(p.Layout().Frame), materialiser: materialiser{machine: m}, scratch: jitcode.Call{M: m}}
}

func (a *activation) release() {
	a.pins.Clear()
	a.unit.sweepPools()
	rawref.Forget(a.results[:cap(a.results)])
	if rawref.Forget(a.scratch.R[:cap(a.scratch.R)]); len(a.kept) > 0 {
		clear(a.kept)
	}
	a.link()
	a.program.idle = append(a.program.idle, a)
}

// link lets a use the idle frames for its linked calls.
func (a *activation) link() {
	a.frame[ir.NextSlot] = 0
	if idle := a.program.idle; len(idle) > 0 {
		a.frame[ir.NextSlot] = rawref.Address(unsafe.Pointer(&idle[len(idle)-1].frame[0]))
	}
}

// enter runs the unit from the state in root, and leaves root where the interpreter goes on.
func (t *Tracer) enter(u *unit, root *jitcode.Frame) {
	a := u.activate(u.program, t.machine)
	t.Stats.Entries++
	for i, in := range u.inputs {
		putInput(a.frame, 2*i, in.kind, root.Regs[in.slot])
	}
	a.exit, a.frame[ir.CallingSlot], a.frame[ir.RoomSlot] = 0, 0, uint64(t.machine.Room()-maxFrames)
	t.runFrom(a, root, false)
}

// runFrom is enter for an activation that is ready to start, or has paused already.
func (t *Tracer) runFrom(a *activation, root *jitcode.Frame, paused bool) {
	u, raised := a.unit, t.run(a, root, paused)
	at := a.program.exits[a.exit]
	origin, from := at.origin, at.from
	retry := raised != nil && origin == from && origin.call.isUnasked(from.instr())
	a.load(from.refs, at.state)
	a.regs = from.rebuild(&a.materialiser, a.regs[:0], origin == from && origin.call != nil && !retry)

	var pending func(*jitcode.Frame)
	switch {
	case origin != from:
		exit := &u.graph.Exits[a.program.graph.Exits[a.exit].Origin]
		if origin.tick(t.bridgeThreshold(u)) && !u.recording && !exit.Pinned {
			exit.Pinned = true
			t.assemble(u)
		}
	case retry:
		u.assumption.Broken = true
	case raised != nil:
		u.payoff.balance -= raiseCost
		pending = func(f *jitcode.Frame) { t.machine.Throw(f, raised) }
	case origin.call != nil:
		var result jitcode.Value
		if len(a.results) > 0 {
			result = a.results[0]
		}
		pending = func(f *jitcode.Frame) { f.Complete(result) }
	case origin.guard != 0 && origin.tick(t.bridgeThreshold(u)) && t.canBridge(u, origin):
		t.bridge(u, origin, root, a)
		return
	case origin.reason != "" && origin.reason != leftLoop:
		t.noteDeadEnd(u, origin.reason)
	}
	u.payoff.note(from.saved - exitCost - frameCost*(len(from.frames)-1))
	t.review(u)
	from.resume(t.machine, root, a.regs, pending)
	a.release()
}

// run goes on until a guard fails, a call raises, or one breaks the unit's assumptions.
// It leaves root at its first instruction, whose handlers cannot see its stale registers.
func (t *Tracer) run(a *activation, root *jitcode.Frame, paused bool) (raised error) {
	m := t.machine
	depth, start, calling := m.Depth(), root.PC, false
	t.running = append(t.running, a)
	defer func() {
		if t.running = t.running[:len(t.running)-1]; t.journal.Pending() {
			t.journal.Commit()
		}
		if t.activity = inRuntime; calling {
			raised = m.Recovered(recover())
			a.materialiser.forget()
		}
		m.Unwind(depth)
		a.marks = a.marks[:0]
		root.PC = start
	}()
	for first := true; ; paused = false {
		if !paused {
			t.advance(a)
		}
		at := a.compiledExit()
		if at.call == nil {
			return nil
		}
		if !a.isCalling() {
			a.pins.Set(a.frame, at.pins)
		} else if !paused { // these pins serve the callees too
			t.commit(a)
		}
		if first {
			clear(root.Regs)
		}
		a.marks = at.from.markStack(m, root, depth, a.marks)
		if failure := t.failure; failure != nil && !a.isCalling() {
			t.failure = nil
			return m.Recovered(failure)
		}
		first, calling = false, true
		m.Poll()
		t.Stats.Calls++
		if !at.call.rare && at.leaf == nil {
			a.unit.payoff.note(at.from.saved - pauseCost)
		}
		if at.call.ends {
			t.review(a.unit)
		}
		pushes := m.Pushes
		if t.call(a, at); at.call.sealed && m.Pushes != pushes {
			t.unseal(a.unit, at.origin.position())
		}
		if calling = false; at.call.ends && t.committed {
			t.committed = false
			a.unit.sweepPools()
		}
		if at.call.box != nil && !t.unboxResult(a, at) || a.unit.assumption.Broken && at.call.fn != nil {
			return nil
		}
	}
}

// advance runs compiled code until it needs more of Go than fuel, and empties the journal.
func (t *Tracer) advance(a *activation) {
	a.link()
	t.activity, t.failure, a.depth = inCompiledCode, nil, 0
	t.runCode(a)
	if t.activity = inRuntime; t.journal.Pending() {
		t.commit(a)
	} else if a.isCalling() {
		a.eachCall(func(*activation) {})
	}
}

// runCode serves the pauses that need little. A call that raises is left as t.failure.
func (t *Tracer) runCode(a *activation) {
	var inLeaf *activation
	defer func() {
		if inLeaf != nil {
			t.failure = recover()
			inLeaf.materialiser.forget()
			t.Stats.countTurns(a, int(a.program.fuel-inLeaf.frame[ir.FuelSlot]))
		}
	}()
	p := a.program
	for inner, fuel := a, p.fuel; ; {
		inner.frame[ir.FuelSlot] = fuel
		exit := p.Run(inner.frame, inner.exit)
		if inner = a; a.isCalling() {
			inner = a.innermost()
		}
		inner.exit, fuel = exit, inner.frame[ir.FuelSlot]
		at := p.exits[exit]
		if at == nil {
			at = inner.compileExit()
		}
		if at.routine != nil {
			at.routine()
		}
		if t.profile != nil {
			t.profile.pause(a.unit, at.origin)
		}
		if at.leaf != nil && t.machine.IsQuiet() {
			inLeaf = inner
			t.callLeaf(a, inner, at)
			if inLeaf = nil; t.profile != nil {
				t.profile.charge(at.origin.position())
			}
			continue
		}
		t.Stats.countTurns(a, int(p.fuel-fuel))
		if fuel = p.fuel; at.call != nil && at.call.rare && len(at.call.args) == 0 {
			// Each caller is pinned, so the call need not wait until Go has taken them over.
			if t.commit(a); t.machine.OnPoll != nil || t.machine.IsCanceled() || !t.serve(at.call) { // these calls renew the fuel, so they must poll
				return
			}
		} else if !at.origin.poll {
			return
		}
		if t.machine.IsCanceled() && at.origin.poll {
			inner.writeGlobals(at)
			t.machine.Poll()
		}
	}
}

// commit empties the journal, with all that a and its callees need pinned. What the stores displace
// may still be in use, and what they store may be alive through the old pins alone.
func (t *Tracer) commit(a *activation) {
	a.pins.Renew()
	if a.isCalling() {
		a.eachCall(func(each *activation) { a.pins.Add(each.frame, each.compiledExit().pins) })
	} else {
		a.pins.Add(a.frame, a.compiledExit().pins)
	}
	if t.journal.Pending() {
		t.journal.Commit()
		t.committed = true
	}
	a.pins.DropOld()
}

// writeGlobals writes the globals that a loop carries, for a run that ends at its poll.
func (a *activation) writeGlobals(at *compiledExit) {
	if at.origin.poll && at.from.snapshot != nil {
		a.load(at.from.refs, at.state)
		at.from.rebuild(&a.materialiser, nil, false)
	}
}

// Roots visits, from within a host function, every reference that compiled code may still
// use. A virtual counts as the references that it holds. It reports false if it cannot tell.
func (t *Tracer) Roots(visit func(any)) (complete bool) {
	if t.recordings > 0 {
		return false
	}
	for _, a := range t.running {
		if a.isCalling() {
			return false
		}
		at := a.program.exits[a.exit]
		a.load(at.from.refs, at.state)
		for _, v := range at.from.objects {
			visit(a.materialiser.make(v).Ref)
		}
		for _, object := range a.kept {
			visit(object)
		}
	}
	return true
}
