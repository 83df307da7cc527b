package tracer

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Limits of one trace.
const (
	maxTraceSteps = 6000
	// After so many bridges from one instruction, it becomes a plain call, or stays interpreted.
	maxRuleRetries = 8
	maxRetries     = 32
)

// A Recorder runs code in the interpreter's place, and writes down what it did as one trace.
type Recorder struct {
	state
	tracer *Tracer
	unit   *unit
	graph  *ir.Graph
	root   *jitcode.Frame
	block  *ir.Block

	current    *snapshot   // of this instruction, once a guard has needed it
	held       []any       // the objects of which the recorder has only addresses
	unwatched  string      // the quasi-immutable field last announced, if its object is no constant
	because    string      // why this instruction makes a call, if there is more to say than its operands
	allocating []*Value    // the virtuals that are being taken from pools, the outermost first
	called     bool        // a residual call has been made since dropDead
	ranCode    bool        // a call that may run script code has been made since the head of the loop
	from       *activation // of a bridge: it holds what the state started with
	inRegion   bool
	inArm      bool
	assigned   []cachedGlobal // by the arm at hand, the latest first
	done       bool
}

// An abort ends a recording between two instructions, or in one that has had no effect yet.
type abort struct{ reason string }

// leftLoop is the reason for an abort after which the next turn is worth recording.
const leftLoop = "it ends before a second turn"

// tooShort is the reason why a function is left to its callers to inline.
const tooShort = "it is too short to gain"

func (r *Recorder) abort(reason string) { panic(abort{reason}) }

// record runs until the trace is complete. Otherwise it returns why not, and what was raised, if anything.
func (r *Recorder) record() (reason string, raised error) {
	m := r.tracer.machine
	depth := m.Depth()
	defer func() {
		switch p := recover().(type) {
		case nil:
		case abort:
			reason = p.reason
		default:
			reason, raised = "it raises an exception", m.Recovered(p)
			m.Unwind(depth)
		}
	}()
	steps, allocated := 0, r.tracer.allocated()
	for from := -1; !r.done; steps++ {
		r.tracer.steps++
		r.beforeInstruction(steps, r.tracer.allocated()-allocated)
		if from >= 0 {
			r.noteArrival(from)
		}
		if !r.done {
			frames, returns := len(r.frames), r.instr().Op == jitcode.Return
			in, size := r.instr(), len(r.graph.Insts)
			from = r.top().pc
			if r.step(in); len(r.frames) != frames || returns {
				from = -1
			}
			r.saved += savingOf(in, len(r.graph.Insts)-size)
			r.current, r.retries, r.because = nil, 0, ""
		}
	}
	if !r.paysOff(steps) {
		return tooShort, nil
	}
	r.unit.payoff.noteTrace(r.saved)
	return "", nil
}

// beforeInstruction prepares for the next instruction.
func (r *Recorder) beforeInstruction(steps, allocated int) {
	f := r.top()
	live := f.code.Live(f.pc)
	for s, v := range f.regs[:f.code.NumSlots()] {
		if !live.Has(s) {
			f.regs[s] = nil
		} else if v == nil {
			register, _ := f.code.RegisterAt(jitcode.Slot(s))
			f.regs[s] = r.literal(register.Kind, jitcode.Value{})
		}
	}
	if r.called {
		r.dropDead()
	}
	switch r.leaveScopes(); {
	case r.unit.loop != nil && !r.unit.loop.has(r.frames[0].pc):
		r.abort(leftLoop)
	case r.unit.assumption.Broken:
		r.abort("it changes what it takes for a constant")
	case allocated > maxRecordedBytes:
		r.abort("its time goes to large arrays")
	case steps > maxTraceSteps:
		r.abort("one turn is too long")
	}
}

// dropDead lets go of what the state no longer holds, as a turn may make many large arrays.
func (r *Recorder) dropDead() {
	var live []any
	var w walker
	r.each(func(v **Value) {
		w.walk(*v, func(v *Value) {
			if v.class != 0 {
				live = append(live, r.Object(v))
			}
		})
	})
	r.held, r.called = live, false
}

func (r *Recorder) snapshot() *snapshot {
	if r.current == nil {
		r.current = newSnapshot(r.graph, &r.state)
	}
	return r.current
}

func (r *Recorder) addExit(s *sideExit) int {
	r.unit.exits = append(r.unit.exits, s)
	if s.snapshot == nil {
		return r.graph.AddExit(ir.Exit{})
	}
	return r.graph.AddExit(ir.Exit{State: s.refs})
}

func (r *Recorder) literal(kind jitcode.Kind, v jitcode.Value) *Value {
	if kind == jitcode.Ref || kind == jitcode.Void {
		return r.Ref(v.Ref)
	}
	return Scalar(r.Const(typeOf(kind), v.Bits))
}

func (r *Recorder) get(s jitcode.Slot, kind jitcode.Kind) *Value {
	if f := r.top(); s < 0 {
		return r.literal(kind, f.code.Constants[^s])
	}
	return r.top().regs[s]
}

// operands returns the values of slots, which are the last ones of in.
func (r *Recorder) operands(in *jitcode.Instr, slots []jitcode.Slot) []*Value {
	values, kinds := make([]*Value, len(slots)), in.Kinds[len(in.Kinds)-len(slots):]
	for i, s := range slots {
		values[i] = r.get(s, kinds[i])
	}
	return values
}

// IsConstant reports whether v is a scalar or a real reference that is the same in every run.
func (r *Recorder) IsConstant(v *Value) bool {
	return r.IsConst(v.Word) && (v.class == 0 || r.IsConst(v.class))
}

// constant guards that v keeps its value, and returns that as a constant.
func (r *Recorder) constant(v *Value, kind jitcode.Kind) *Value {
	if kind != jitcode.Ref {
		r.GuardValue(v.Word)
		return r.literal(kind, jitcode.Value{Bits: r.Bits(v.Word)})
	}
	if r.Force(v); v.IsVirtual() {
		r.abort("it takes a new object for a constant")
	}
	return r.Ref(r.Constant(v))
}

// fix makes a register constant.
func (r *Recorder) fix(s jitcode.Slot, kind jitcode.Kind) {
	if s >= 0 {
		r.top().regs[s] = r.constant(r.top().regs[s], kind)
	}
}

// complete gives the instruction its result, and steps past it.
func (r *Recorder) complete(result *Value) {
	if result == inlined {
		return
	}
	if in := r.instr(); in.Writes() {
		r.top().regs[in.Dest] = result
	}
	r.top().pc++
}

func (r *Recorder) jumpUnless(holds bool) {
	if f := r.top(); holds {
		f.pc++
	} else {
		f.pc = int(r.instr().Target)
	}
}

func (r *Recorder) flag(b bool) *Value { return r.literal(jitcode.Int, jitcode.BoolValue(b)) }

func (r *Recorder) step(in *jitcode.Instr) {
	switch in.Op {
	case jitcode.Nop, jitcode.CatchException:
		r.complete(nil)
	case jitcode.Copy, jitcode.Push, jitcode.Pop:
		r.complete(r.get(in.A, in.Kinds[0]))
	case jitcode.Compute:
		r.complete(Scalar(r.Convert(r.compute(in), typeOf(in.Result))))
	case jitcode.Checked:
		r.checked(in)
	case jitcode.Goto:
		r.jumpUnless(false)
	case jitcode.GotoIfNot:
		r.branchOn(r.compute(in))
	case jitcode.PtrTest:
		r.complete(r.flag(r.testRefs(in)))
	case jitcode.GotoIfNotPtr:
		r.jumpUnless(r.testRefs(in))
	case jitcode.Switch:
		r.switchOn(in)
	case jitcode.GuardValue:
		r.fix(in.A, in.Kinds[0])
		r.complete(nil)
	case jitcode.IsConstant:
		r.complete(r.flag(r.IsConstant(r.get(in.A, in.Kinds[0]))))
	case jitcode.IsVirtual:
		r.complete(r.flag(r.get(in.A, jitcode.Ref).IsVirtual()))
	case jitcode.RecordQuasi:
		r.recordQuasi(in, r.get(in.A, jitcode.Ref))
		r.complete(nil)
	case jitcode.LoopHeader:
		r.backEdge = true
		r.complete(nil)
	case jitcode.MergePoint:
		r.mergePoint(in)
	case jitcode.InlineCall:
		r.complete(r.inlineCall(in.Args[0].(*jitcode.Callee), r.operands(in, in.Slots)))
	case jitcode.Return:
		r.recordReturn(in)
	case jitcode.Raise:
		r.recordRaise(in)
	case jitcode.Yield:
		r.recordYield(in)
	default:
		if in.Host == nil {
			r.leave("it raises an exception")
		} else {
			r.complete(r.host(in, r.operands(in, in.Slots)))
		}
	}
}

func (r *Recorder) checked(in *jitcode.Instr) {
	op := directOp(in.Name[len("int_"):][:len("add")])
	if result, exact := r.Checked(op, r.get(in.A, jitcode.Int).Word, r.get(in.B, jitcode.Int).Word); exact {
		r.complete(Scalar(result))
	} else {
		r.jumpUnless(false)
	}
}

func (r *Recorder) testRefs(in *jitcode.Instr) bool {
	refs := append(r.operands(in, in.Slots), r.Ref(nil))
	return in.Eval(jitcode.BoolValue(r.Identical(refs[0], refs[1])).Bits, 0, 0) != 0
}

func (r *Recorder) switchOn(in *jitcode.Instr) {
	f, key := r.top(), r.get(in.A, jitcode.Int).Word
	target := f.code.SwitchTarget(f.pc, int64(r.Bits(key)))
	for _, c := range in.Descr().(jitcode.SwitchTable) {
		if target == f.pc+1 || c.Key == int64(r.Bits(key)) {
			r.Holds(r.Op(ir.Eq, key, r.Int(int(c.Key))))
		}
	}
	f.pc = target
}

func (r *Recorder) inlineCall(callee *jitcode.Callee, args []*Value) *Value {
	switch {
	case callee.Code != nil && r.CanInline(callee.Code):
		return r.Inline(callee.Code, args...)
	case callee.Code == nil && callee.Func != nil:
		return r.byEffect(callee.Func, callee.Func.Effect, args)
	}
	return r.Call(&jitcode.Func{Name: callee.Name, Call: callee.Invoke}, ir.AllMemory, args...)
}

// leave ends a function's trace at an instruction that is the interpreter's to run.
// A loop gains nothing from such a trace.
func (r *Recorder) leave(reason string) {
	if r.unit.loop != nil {
		r.abort(reason)
	}
	r.block.Exit, r.done = r.addExit(&sideExit{snapshot: r.snapshot()}), true
}

// maxRecordedBytes bounds what a recording allocates, since it keeps all of that alive.
const maxRecordedBytes = 8 << 20

func (t *Tracer) allocated() int {
	if t.Allocated == nil {
		return 0
	}
	return t.Allocated()
}
