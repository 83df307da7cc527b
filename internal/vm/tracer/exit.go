package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// A compiledExit is an exit of a compiled program. It caches where in the frame Go finds its values.
type compiledExit struct {
	origin, from *sideExit     // they differ if the exit was hoisted to a loop's entry
	state        []int32       // the slots of from.refs
	pins         []int32       // those that are pointers
	call         *call         // origin's
	routine      func()        // origin's
	leaf         *jitcode.Func // the call's, if it has little reach
	result       jitcode.Kind

	refs     []argument // of a call whose arguments share no virtual,
	ints     []int32    // and where its integers are
	operands []ir.Ref   // or else what they are made of,
	slots    []int32    // and where that is
}

// An argument says where in the frame the words of a reference are: its data pointer and its Go type, or the parts of a number.
type argument struct {
	slots  [3]int32
	isReal bool
	box    *Box
	typ    *VirtualType
	fields []argument // of a virtual. One that is neither real nor virtual is a scalar
}

// describe reports false for a virtual that needs the materialiser, as it has been seen before or is built by instructions.
func (arg *argument) describe(v *Value, slotOf func(ir.Ref) int32, seen map[*Value]bool) bool {
	*arg = argument{isReal: v.class != 0, box: v.Box, typ: v.Type, fields: make([]argument, len(v.Fields))}
	words := [3]ir.Ref{v.Word, v.class}
	if v.Box != nil {
		words = v.Parts
	} else if v.Type != nil && (seen[v] || v.Type.alloc != nil) {
		return false
	}
	seen[v] = true
	for i, x := range words {
		if x != 0 {
			arg.slots[i] = slotOf(x)
		}
	}
	for i, f := range v.Fields {
		if !arg.fields[i].describe(f, slotOf, seen) {
			return false
		}
	}
	return true
}

// make builds an argument from the words of a frame.
func (arg *argument) make(m *materialiser, w []uint64) jitcode.Value {
	switch {
	case arg.isReal:
		return jitcode.RefValue(rawref.Join(w[arg.slots[1]], w[arg.slots[0]]))
	case arg.box != nil:
		return jitcode.RefValue(m.number(arg.box, w[arg.slots[0]], w[arg.slots[1]], w[arg.slots[2]]))
	case arg.typ == nil:
		return jitcode.Value{Bits: w[arg.slots[0]]}
	}
	start := len(m.fields)
	for i := range arg.fields {
		field := arg.fields[i].make(m, w)
		m.fields = append(m.fields, field)
	}
	object := arg.typ.Make(m.fields[start:])
	jitcode.Built(object, m.fields[start:])
	rawref.Forget(m.fields[start:])
	m.fields = m.fields[:start]
	return jitcode.RefValue(object)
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
	p.exits[exit], at.routine = at, at.origin.routine
	c, operands := at.origin.call, u.graph.Exits[e.Origin].Args
	if !at.origin.poll {
		at.pins = at.state[:at.from.pointers]
	}
	if c == nil {
		return at
	}
	if at.call, at.result = c, c.result; c.fn != nil && c.fn.Reach != jitcode.Everything && (!c.shared || c.result != jitcode.Ref) {
		at.leaf = c.fn
	}
	slotOf, seen := func(x ir.Ref) int32 { return slots[slices.Index(operands, x)] }, map[*Value]bool{}
	at.operands, at.slots = operands, slots
	if c.fn == nil {
		return at
	}
	refs := []argument{}
	for i, v := range c.args {
		var arg argument
		switch {
		case c.kinds[i] == jitcode.Int:
			at.ints = append(at.ints, slotOf(v.Word))
		case c.kinds[i] != jitcode.Ref || !arg.describe(v, slotOf, seen):
			return at
		default:
			refs = append(refs, arg)
		}
	}
	at.refs = refs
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
func (t *Tracer) callLeaf(a, inner *activation, at *compiledExit) {
	m, fn := t.machine, at.leaf
	if a.pins.Added >= rawref.MaxAdded || m.Heavy {
		m.Heavy = false
		t.commit(a)
	} else if fn.Reach == jitcode.Containers && t.journal.Pending() {
		t.journal.CommitFor(&a.pins)
		t.committed = true
	}
	t.Stats.Calls++
	inner.gather(at)
	var result jitcode.Value
	if fn.Reach == jitcode.Operands {
		result = fn.Call(&inner.scratch)
	} else {
		result = fn.Invoke(&inner.scratch)
	}
	if putInput(inner.frame, 0, at.result, result); at.result == jitcode.Ref {
		a.pins.Hold(result.Ref)
	}
}

// gather puts the arguments of a call in the scratch memory.
func (a *activation) gather(at *compiledExit) {
	c, w := &a.scratch, a.frame
	if at.refs == nil {
		a.load(at.operands, at.slots)
		at.call.gather(&a.materialiser, c)
		return
	} else if len(at.refs) > cap(c.R) {
		c.R = make([]any, len(at.refs))
	}
	c.R, c.I = c.R[:len(at.refs)], c.I[:0]
	for i, refs := 0, c.R; i < len(refs); i++ {
		if arg := &at.refs[i]; arg.isReal {
			refs[i] = rawref.Join(w[arg.slots[1]], w[arg.slots[0]])
		} else {
			refs[i] = arg.make(&a.materialiser, w).Ref
		}
	}
	for _, slot := range at.ints {
		c.I = append(c.I, int64(w[slot]))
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
