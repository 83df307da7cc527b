package tracer

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// A compiled function calls itself without Go, on the frames of its idle activations: see
// ir.Link. When a callee needs Go after all, each call in progress becomes an ordinary one.

// A parameter is an input of a function as its first trace took it. That trace unboxes
// numbers before all else. So a caller may pass them in scratch memory if all have those
// very boxes, as then no guard can fail and keep a reference to it.
type parameter struct {
	box     *Box
	sample  any
	scratch [3]uint64
}

// unboxParameters starts the first trace of a function.
func (r *Recorder) unboxParameters() {
	u := r.unit
	if r.tracer.Runtime == nil || !r.Native() {
		return
	}
	r.snapshot()
	u.parameters = make([]parameter, len(u.inputs))
	for i, in := range u.inputs {
		v := &r.top().regs[in.slot]
		if *v = r.Unbox(*v); (*v).Box != nil {
			u.parameters[i] = parameter{box: (*v).Box, sample: r.Object(*v)}
		}
	}
	r.current = nil
}

// CanRecurse reports, under guards, whether Recurse may call code with these first registers, which it unboxes.
func (r *Recorder) CanRecurse(code *jitcode.Code, regs []*Value) bool {
	u := r.unit
	if u.parameters == nil || code != r.frames[0].code {
		return false
	}
	for i, in := range u.inputs {
		if in.kind != jitcode.Ref || int(in.slot) >= len(regs) {
			return false
		}
		r.allocateFromPools(regs[in.slot : in.slot+1])
		box := u.parameters[i].box
		if box != nil {
			regs[in.slot] = r.Unbox(regs[in.slot])
		}
		if v := regs[in.slot]; v.Type != nil || v.Box != box {
			return false
		}
	}
	return true
}

// Recurse is Call for a host function that does no more than call the unit's own code with regs.
func (r *Recorder) Recurse(regs []*Value, fn *jitcode.Func, args ...*Value) *Value {
	u := r.unit
	r.flushGlobals()
	r.escape(args, ir.AllMemory)
	var words []ir.Ref
	for i, in := range u.inputs {
		v, p := regs[in.slot], &u.parameters[i]
		if v.Box != nil {
			v = r.writeBox(r.Address(unsafe.Pointer(&p.scratch)), v, p.sample, ir.Cells)
		}
		words = append(words, v.class, v.Word)
	}
	c, link := r.newCall(fn, jitcode.Ref, args), &ir.Link{Words: len(words), Depth: len(r.frames)}
	at := r.appendCall(c, ir.Exit{Name: "itself", Writes: ir.AllMemory, Link: link})
	exit := r.graph.Insts[at].Imm
	r.graph.Exits[exit].Args = append(r.graph.Exits[exit].Args, words...)

	result := r.perform(c)[0]
	r.globals = nil
	box := r.tracer.Runtime.BoxOf(result.Ref)
	if box == nil || u.entryPoint.mixedResults {
		return r.input(at, 0, jitcode.Ref, result)
	}
	link.Result, u.exits[exit].call.box = boxID(box), box
	v := &Value{Box: box}
	for i, bits := range box.partsOf(result.Ref) {
		if i < len(box.Parts) {
			v.Parts[i] = r.inputWord(at, box.Parts[i], i, bits)
		}
	}
	return v
}

func boxID(box *Box) uint64 { return rawref.Address(unsafe.Pointer(box)) }

func (b *Box) partsOf(number any) (parts [3]uint64) {
	_, at := rawref.Split(number)
	for i, t := range b.Parts {
		parts[i] = block.Read(t, at+uint64(b.Offset)+uint64(i*t.Size()))
	}
	return parts
}

// leaveWith ends a function's trace at its return, which a waiting caller can take as it is.
func (r *Recorder) leaveWith(result *Value) {
	result = r.Unbox(result)
	if r.flushNumbers(nil); r.unit.entryPoint.recurses {
		r.allocateFromPools([]*Value{result})
	}
	if r.leave(leftLoop); result.Type != nil || slices.ContainsFunc(r.globals, func(g cachedGlobal) bool { return g.dirty }) {
		return
	}
	words := []ir.Ref{result.class, result.Word}
	if result.Box != nil {
		words = result.Parts[:len(result.Box.Parts)]
	}
	e := &r.graph.Exits[r.block.Exit]
	e.Args, e.Link = words, &ir.Link{Words: len(words), Result: boxID(result.Box)}
}

// isCalling reports whether a waits for a callee that Go has not seen.
func (a *activation) isCalling() bool { return a.frame[ir.CallingSlot] != 0 }

// eachCall visits a and the callees that it waits for, and notes where each caller has stopped.
func (a *activation) eachCall(visit func(*activation)) {
	for idle := a.program.idle; a.isCalling(); a, idle = idle[len(idle)-1], idle[:len(idle)-1] {
		a.exit = int(a.frame[ir.CallingSlot])
		visit(a)
	}
	visit(a)
}

// innermost returns the last of the callees that a waits for. It starts to look where it last found one.
func (a *activation) innermost() *activation {
	idle := a.program.idle
	i := len(idle) - max(a.depth, 1)
	for i+1 < len(idle) && !idle[i+1].isCalling() {
		i++
	}
	for idle[i].isCalling() {
		i--
	}
	a.depth = len(idle) - i
	return idle[i]
}

// finishLinkedCall finishes the call that a waits for.
func (t *Tracer) finishLinkedCall(a *activation, code *jitcode.Code) jitcode.Value {
	a.frame[ir.CallingSlot] = 0
	callee, f := a.unit.activate(a.program, t.machine), t.machine.Push(code)
	f.Direct = true
	return t.machine.Resume(f, func() { t.runFrom(callee, f, true) })
}

// unboxResult gives a the parts of its call's result, and reports whether that has the
// box that a takes. If it often has not, the function is recorded again with boxed results.
func (t *Tracer) unboxResult(a *activation, at *compiledExit) bool {
	box, result := at.call.box, a.results[0].Ref
	if t.Runtime.BoxOf(result) == box {
		parts := box.partsOf(result)
		copy(a.frame[ir.FirstInput:], parts[:len(box.Parts)])
		return true
	}
	if at.origin.tick(t.Threshold) {
		a.unit.entryPoint.mixedResults, a.unit.assumption.Broken = true, true
	}
	return false
}
