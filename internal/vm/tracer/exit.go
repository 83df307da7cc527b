package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// A compiledExit is an exit of a compiled program. It caches where in the frame Go finds its values.
type compiledExit struct {
	origin, from *sideExit // they differ if the exit was hoisted to a loop's entry
	state        []int32   // the slots of from.refs
	pins         []int32   // those that are pointers
	call         *call     // origin's
	isLeaf       bool      // see callLeaf

	args     []argument // of a call whose arguments are all scalars, numbers or real objects
	operands []ir.Ref   // or else what they are made of,
	slots    []int32    // and where that is
}

// An argument says where in the frame the words of a Value are, in the order of its refs.
type argument struct {
	kind  jitcode.Kind
	box   *Box
	slots [5]int32
}

// compiledExit returns where a has stopped.
func (a *activation) compiledExit() *compiledExit {
	if at := a.program.exits[a.exit]; at != nil {
		return at
	}
	return a.compileExit()
}

func (a *activation) compileExit() *compiledExit {
	u, p, exit := a.unit, a.program, a.exit
	e, slots := &p.graph.Exits[exit], p.Layout().Slots[exit]
	at := &compiledExit{origin: u.exits[e.Origin], from: u.exits[e.Resume], state: slots[len(e.Args):]}
	p.exits[exit] = at
	c, operands := at.origin.call, u.graph.Exits[e.Origin].Args
	if !at.origin.poll {
		at.pins = at.state[:at.from.pointers]
	}
	if c == nil {
		return at
	}
	at.call, at.isLeaf = c, c.fn != nil && c.fn.Reach != jitcode.Everything && (!c.shared || c.result != jitcode.Ref)
	if c.fn == nil || slices.ContainsFunc(c.args, func(v *Value) bool { return v.Type != nil }) {
		at.operands, at.slots = operands, slots
		return at
	}
	at.args = make([]argument, len(c.args))
	for i, v := range c.args {
		at.args[i].kind, at.args[i].box = c.kinds[i], v.Box
		for k, x := range v.refs() {
			if *x != 0 {
				at.args[i].slots[k] = slots[slices.Index(operands, *x)]
			}
		}
	}
	return at
}

// beforeBuilding does nothing. The machine's observer takes any call as a chance to find dead objects, whose memory the new ones can have.
var beforeBuilding = &jitcode.Func{Name: "build", Call: func(*jitcode.Call) jitcode.Value { return jitcode.Value{} }}

// call makes the call for which the program has paused, and gives it the results.
func (t *Tracer) call(a *activation, at *compiledExit) {
	c := at.call
	switch {
	case a.isCalling():
		a.results = append(a.results[:0], t.finishLinkedCall(a, at.from.frames[0].code))
	case c.fn == nil:
		a.scratch.Reset()
		beforeBuilding.Invoke(&a.scratch)
		a.load(at.operands, at.slots)
		a.results = c.perform(&a.materialiser, &a.scratch, a.results[:0])
	default:
		if a.gather(at); c.ends { // the last result may be large, and dead
			rawref.Forget(a.results[:cap(a.results)])
		}
		result := invoke(c.fn, &a.scratch)
		if a.results = a.results[:0]; c.result != jitcode.Void {
			a.results = append(a.results, result)
		}
	}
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

// callLeaf makes a call of little reach, for which inner has paused: that is a, or a callee that it waits
// for. As nothing is dropped, the pins stand and the journal may wait, and no stack need be shown.
// It reports false if the call has raised, and so must be made again in the usual way.
func (t *Tracer) callLeaf(a, inner *activation, at *compiledExit) (done bool) {
	defer func() {
		if !done {
			_ = recover()
			at.isLeaf = false
			inner.materialiser.forget()
		}
	}()
	m, fn := t.machine, at.call.fn
	if a.pins.Added >= rawref.MaxAdded || m.Heavy || fn.Reach == jitcode.Containers && t.journal.Pending() {
		m.Heavy = false
		t.commit(a)
	}
	t.Stats.Calls++
	inner.gather(at)
	var result jitcode.Value
	if fn.Reach == jitcode.Operands {
		result = fn.Call(&inner.scratch)
	} else {
		result = fn.Invoke(&inner.scratch)
	}
	if putInput(inner.frame, 0, at.call.result, result); at.call.result == jitcode.Ref {
		a.pins.Hold(result.Ref)
	}
	return true
}

// gather puts the arguments of a call in the scratch memory.
func (a *activation) gather(at *compiledExit) {
	c, w := &a.scratch, a.frame
	if at.args == nil {
		a.load(at.operands, at.slots)
		at.call.gather(&a.materialiser, c)
		return
	}
	c.Reset()
	for i := range at.args {
		switch arg := &at.args[i]; {
		case arg.box != nil:
			c.R = append(c.R, a.materialiser.number(arg.box, w[arg.slots[2]], w[arg.slots[3]], w[arg.slots[4]]))
		case arg.kind == jitcode.Ref:
			c.R = append(c.R, rawref.Join(w[arg.slots[1]], w[arg.slots[0]]))
		case arg.kind == jitcode.Int:
			c.I = append(c.I, int64(w[arg.slots[0]]))
		default:
			c.Add(arg.kind, jitcode.Value{Bits: w[arg.slots[0]]})
		}
	}
}

// load copies values from the frame to where the materialiser reads them.
func (a *activation) load(refs []ir.Ref, slots []int32) {
	bits := a.unit.bits
	for i, x := range refs {
		bits[x] = a.frame[slots[i]]
	}
	a.materialiser.bits = bits
}
