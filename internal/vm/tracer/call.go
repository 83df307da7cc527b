package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// A call is a residual call: compiled code pauses, Go makes the call, and the code goes on.
type call struct {
	fn     *jitcode.Func // nil to build the args, and give them as results
	args   []*Value
	kinds  []jitcode.Kind
	result jitcode.Kind
	box    *Box // if set, the result is wanted as the parts of this
	ends   bool // its instruction ends with it
	rare   bool // it is made by CallIf
	sealed bool // the trace counts on it to run no code
	shared bool // the optimiser may reuse the result, which no snapshot then keeps alive
}

// isUnasked reports whether the call only allocates, at an instruction that cannot raise and
// so has no handler. If memory runs out there, the interpreter takes over, and finds that out for itself.
func (c *call) isUnasked(in *jitcode.Instr) bool {
	return (c.rare || c.fn == nil) && in.Op < jitcode.ResidualCall
}

// perform carries out the call, whose arguments m can make, and appends its results.
func (c *call) perform(m *materialiser, scratch *jitcode.Call, results []jitcode.Value) []jitcode.Value {
	if c.fn == nil {
		for _, v := range c.args {
			results = append(results, m.make(v))
		}
		m.forget()
		return results
	}
	c.gather(m, scratch)
	return append(results, invoke(c.fn, scratch))
}

func (c *call) gather(m *materialiser, scratch *jitcode.Call) {
	scratch.Reset()
	for i, v := range c.args {
		scratch.Add(c.kinds[i], m.make(v))
	}
	m.forget()
}

func invoke(fn *jitcode.Func, scratch *jitcode.Call) jitcode.Value {
	result := fn.Invoke(scratch)
	rawref.Forget(scratch.R)
	return result
}

// Call records a call of fn as the whole effect of the instruction, and makes it. The
// call changes no memory but writes, sees globals only if that is all memory, and gives the instruction's result.
func (r *Recorder) Call(fn *jitcode.Func, writes ir.MemorySet, args ...*Value) *Value {
	return r.residual(fn, ir.Exit{Writes: writes}, r.instr().Result, args)
}

// Pure records a call within an instruction, and makes it. The function must neither raise
// nor have effects, and its result must depend on its arguments alone.
func (r *Recorder) Pure(fn *jitcode.Func, result jitcode.Kind, args ...*Value) *Value {
	return r.elidable(fn, fn, result, args)
}

// Query is like Pure for a function whose result depends on one class of memory too. It gets no virtuals.
func (r *Recorder) Query(fn *jitcode.Func, reads ir.Memory, result jitcode.Kind, args ...*Value) *Value {
	return r.residual(fn, ir.Exit{Key: fn, Reads: reads}, result, args)
}

func (r *Recorder) kindOf(v *Value) jitcode.Kind {
	switch {
	case v.IsVirtual() || v.class != 0:
		return jitcode.Ref
	case r.TypeOf(v.Word) == ir.F64:
		return jitcode.Float
	}
	return jitcode.Int
}

func (r *Recorder) residual(fn *jitcode.Func, exit ir.Exit, kind jitcode.Kind, args []*Value) *Value {
	sealed := r.tracer.Runtime != nil && exit.Writes != ir.AllMemory && fn != storeCells
	if sealed && r.tracer.runsCode[r.position()] {
		exit, sealed = ir.Exit{Writes: ir.AllMemory}, false
	}
	if exit.Writes == ir.AllMemory {
		r.flushGlobals()
	}
	r.escape(args, exit.Writes)
	if slices.ContainsFunc(args, (*Value).IsVirtual) {
		exit.Key = nil
	}
	c := r.newCall(fn, kind, args)
	c.shared, c.ends = exit.Key != nil, exit.Writes != 0 && fn != storeCells
	c.sealed, exit.Name = sealed, fn.Name
	at, pushes := r.appendCall(c, exit), r.tracer.machine.Pushes
	result := r.perform(c)[0]
	if sealed && r.tracer.machine.Pushes != pushes {
		r.tracer.unseal(r.unit, r.position())
	}
	r.called = true
	if exit.Writes == ir.AllMemory {
		r.globals, r.ranCode = nil, true
	}
	return r.input(at, 0, c.result, result)
}

// unseal drops a unit that has taken a call for one that runs no code. The rules should know better, but
// what the unit holds of memory may be stale now, so its safety must not rest on them.
func (t *Tracer) unseal(u *unit, at position) { t.runsCode[at], u.assumption.Broken = true, true }

func (r *Recorder) newCall(fn *jitcode.Func, result jitcode.Kind, args []*Value) *call {
	c := &call{fn: fn, args: args, result: result}
	for _, v := range args {
		c.kinds = append(c.kinds, r.kindOf(v))
	}
	return c
}

// CallIf records a call within an instruction that is made only where cond holds. It gets no
// virtuals, gives nothing, and changes no memory from which virtuals are built. Without args, it gets no Call.
func (r *Recorder) CallIf(cond ir.Ref, fn *jitcode.Func, writes ir.MemorySet, args ...*Value) {
	r.beforeEffect()
	c := r.newCall(fn, jitcode.Void, args)
	c.rare = true
	r.choose(cond, true, nil, func() []ir.Ref {
		r.appendCall(c, ir.Exit{Name: fn.Name, Writes: writes})
		return nil
	})
	if r.Bits(cond) != 0 {
		r.perform(c)
	}
}

func (r *Recorder) appendCall(c *call, exit ir.Exit) ir.Ref {
	r.beforeEffect()
	r.tracer.epoch++
	kept := *c
	kept.args = make([]*Value, len(c.args))
	var twins copies
	for i, v := range c.args {
		kept.args[i] = twins.clone(v)
	}
	n := r.addExit(&sideExit{snapshot: r.snapshot(), call: &kept, reason: r.whyCall(c)})
	exit.Args, exit.State = partsOf(c.args), r.graph.Exits[n].State
	r.graph.Exits[n], r.saved = exit, c.savedAfter(r.saved, exit)
	return r.append(ir.Inst{Op: ir.Call, Imm: uint64(n)})
}

// perform makes a call while recording. If it raises, recording ends.
func (r *Recorder) perform(c *call) []jitcode.Value {
	m := r.tracer.machine
	depth := m.Depth()
	r.markStack(m, r.root, depth, nil)
	defer r.tracer.switchTo(r.tracer.switchTo(inRuntime))
	if c.isUnasked(r.instr()) {
		defer func() {
			if p := recover(); p != nil {
				_ = m.Recovered(p) // which passes a bug on
				m.Unwind(depth)
				r.abort("memory is short")
			}
		}()
	}
	results := c.perform(r.materialiser(), &jitcode.Call{M: m}, nil)
	m.Unwind(depth)
	return results
}

// input returns the value that Go has put in the frame from word n on, at the start or after a call.
func (r *Recorder) input(call ir.Ref, n int, kind jitcode.Kind, v jitcode.Value) *Value {
	switch kind {
	case jitcode.Void:
		return r.Ref(nil)
	case jitcode.Ref:
		r.held = append(r.held, v.Ref)
		class, data := rawref.Split(v.Ref)
		return &Value{class: r.inputWord(call, ir.U64, n, class), Word: r.inputWord(call, ir.U64, n+1, data)}
	}
	return Scalar(r.inputWord(call, typeOf(kind), n, v.Bits))
}

func (r *Recorder) inputWord(call ir.Ref, t ir.Type, n int, bits uint64) ir.Ref {
	return r.note(r.append(ir.Inst{Op: ir.Input, Type: t, A: call, Imm: uint64(n)}), bits)
}

// putInput is the other half of input. Every value takes two words.
func putInput(frame []uint64, n int, kind jitcode.Kind, v jitcode.Value) {
	if at := ir.FirstInput + n; kind == jitcode.Ref {
		frame[at], frame[at+1] = rawref.Split(v.Ref)
	} else {
		frame[at] = v.Bits
	}
}

// escape forces two kinds of virtual before a call: arguments that the trace goes on using,
// which must keep their identity, and those that are built from memory that the call may write.
func (r *Recorder) escape(args []*Value, writes ir.MemorySet) {
	if r.keepPending(args); writes == ir.AllMemory {
		r.keepPending(r.liveVirtuals())
	}
	r.recordAllocations(args)
	r.recordAllocations(slices.DeleteFunc(r.liveVirtuals(), func(v *Value) bool { return v.Type.Reads&writes == 0 }))
	given := sharedIn(args)
	needed := slices.DeleteFunc(r.liveVirtuals(), func(v *Value) bool { return !slices.Contains(given, v) && v.Type.Reads&writes == 0 })
	if len(needed) > 0 {
		r.Force(append(needed, given...)...)
	}
}

// sharedIn lists the shared virtuals among values, and within them.
func sharedIn(values []*Value) []*Value {
	var w walker
	for _, v := range values {
		w.walk(v, func(*Value) {})
	}
	return w.seen
}

// liveVirtuals lists the shared virtuals that are needed after this instruction.
func (r *Recorder) liveVirtuals() []*Value {
	var values []*Value
	for depth := range r.frames {
		for s, v := range r.frames[depth].regs {
			if v != nil && v.shared && (depth < len(r.frames)-1 || r.top().outlives(s)) {
				values = append(values, v)
			}
		}
	}
	for _, g := range r.globals {
		values = append(values, g.value)
	}
	return sharedIn(values)
}

// recordAllocations makes real those shared virtuals whose type can record their allocation.
func (r *Recorder) recordAllocations(values []*Value) {
	for _, v := range sharedIn(values) {
		if v.Type == nil || v.Type.Record == nil {
			continue
		}
		if object := v.Type.Record(r, v); object != nil {
			*v, r.current = *object, nil
		}
	}
}

// New records a call within an instruction that gives a new object, and makes it. The call
// gets no virtuals but numbers, and changes nothing.
func (r *Recorder) New(fn *jitcode.Func, args ...*Value) *Value {
	return r.residual(fn, ir.Exit{}, jitcode.Ref, args)
}

// BeforeWrite must come before writes to memory from which virtuals may have to be built.
func (r *Recorder) BeforeWrite(memory ir.Memory) {
	r.beforeEffect()
	r.escape(nil, 1<<memory)
}

// outlives reports whether a register's present value is needed after f's instruction.
func (f *frame) outlives(slot int) bool {
	if handler := f.code.Handler(f.pc); slot >= f.code.NumSlots() || handler >= 0 && f.code.Live(handler).Has(slot) {
		return true
	}
	in := &f.code.Instrs[f.pc]
	return !in.Ends() && f.code.Live(f.pc+1).Has(slot) && (!in.Writes() || int(in.Dest) != slot)
}

// Force turns shared virtuals, and those that they hold, into real objects.
func (r *Recorder) Force(values ...*Value) {
	r.keepPending(values)
	r.recordAllocations(values)
	r.allocateFromPools(values)
	all := sharedIn(values)
	if len(all) == 0 {
		return
	}
	c := &call{args: all, result: jitcode.Ref}
	at := r.appendCall(c, ir.Exit{Name: "build"})
	for i, object := range r.perform(c) {
		*all[i] = *r.input(at, 2*i, jitcode.Ref, object)
	}
	r.current = nil
}
