package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

const (
	maxFrames = 12 // of inlined calls
	// Recursion is inlined until the copies of a function have so many instructions.
	maxRecursionSize = 100
)

// A Continuation is what a host function still does after a call that a trace has inlined
// in its place, as a constructor gives its instance and not what __init__ returns.
type Continuation struct {
	// Run does it for the interpreter, around the rest of the call.
	Run func(saved []any, call func() any) jitcode.Value
	// Record does it for the trace, under guards but with no call. It returns nil to leave it to Run.
	// It may instead inline another call, which takes the place of the one that has ended.
	Record func(r *Recorder, saved []*Value, result *Value) *Value
	// Catch, if set, returns the result that Run makes of an exception, under guards, or nil if that passes through.
	Catch func(r *Recorder, exception *Value) *Value
}

// IsInlining reports whether the instruction belongs to an inlined call.
func (r *Recorder) IsInlining() bool { return len(r.frames) > 1 }

// CanInline reports whether Inline may follow code.
func (r *Recorder) CanInline(code *jitcode.Code) bool {
	size := 0
	for _, f := range r.frames {
		if f.code == code {
			size += len(code.Instrs)
		}
	}
	return len(r.frames) < maxFrames && size <= maxRecursionSize
}

// Inline makes the instruction a call of code, which is traced in turn. A Rule returns its result.
func (r *Recorder) Inline(code *jitcode.Code, args ...*Value) *Value {
	regs, counts := make([]*Value, code.NumSlots()), map[jitcode.Kind]int{}
	for _, v := range args {
		if kind := r.kindOf(v); counts[kind] < code.Registers(kind) {
			regs[code.SlotOf(jitcode.Reg(kind, counts[kind]))] = v
			counts[kind]++
		}
	}
	return r.InlineAt(code, 0, regs)
}

// InlineAt is Inline for a call that goes on at pc, with the given registers, by slot.
func (r *Recorder) InlineAt(code *jitcode.Code, pc int, regs []*Value) *Value {
	r.beforeEffect()
	caller := r.top()
	for s := range caller.regs {
		if !caller.outlives(s) {
			caller.regs[s] = nil
		}
	}
	r.frames = append(r.frames, frame{code: code, pc: pc, regs: regs})
	return inlined
}

// Then gives the call that has just been inlined a continuation, and the references that it needs.
func (r *Recorder) Then(then *Continuation, saved ...*Value) *Value {
	f := r.top()
	f.then, f.regs = then, append(f.regs, saved...)
	return inlined
}

// inlined stands for the result of a call that has only been entered.
var inlined = new(Value)

func (r *Recorder) recordReturn(in *jitcode.Instr) {
	var result *Value
	if len(in.Kinds) > 0 {
		result = r.get(in.A, in.Kinds[0])
	}
	switch {
	case len(r.frames) > 1:
		r.returnToCaller(result)
	case r.unit.parameters != nil && result != nil && in.Kinds[0] == jitcode.Ref:
		r.leaveWith(result)
	default:
		r.leave(leftLoop)
	}
}

func (r *Recorder) returnToCaller(result *Value) {
	f, caller := r.top(), &r.frames[len(r.frames)-2]
	if depth := len(r.frames) - 1; f.then != nil {
		if result = f.then.Record(r, slices.Clone(f.saved()), result); result == nil {
			r.leave("a special method returns something unusual")
			return
		} else if result == inlined {
			r.frames = slices.Delete(r.frames, depth, depth+1)
			return
		}
	}
	if wanted := caller.code.Instrs[caller.pc].Result; wanted != jitcode.Void && (result == nil || r.kindOf(result) != wanted) {
		r.leave("a callee returns a value of the wrong kind")
		return
	}
	r.frames = r.frames[:len(r.frames)-1]
	r.complete(result)
}

// recordRaise follows an exception of the runtime to a handler among the inlined calls.
func (r *Recorder) recordRaise(in *jitcode.Instr) {
	if r.tracer.Runtime == nil || !r.unwind(r.get(in.A, jitcode.Ref)) {
		r.leave("it raises an exception")
	}
}

// IsCaught reports whether the instruction has a handler of its own.
func (r *Recorder) IsCaught() bool { return !r.inArm && r.top().code.Handler(r.top().pc) >= 0 }

// Throw makes an instruction that IsCaught raise an exception. A Rule returns its result.
func (r *Recorder) Throw(exception *Value) *Value {
	r.unwind(exception)
	return inlined
}

// unwind goes to the innermost handler, and reports whether there is one. If not, it has done nothing.
func (r *Recorder) unwind(exception *Value) bool {
	for depth := len(r.frames) - 1; depth >= 0; depth-- {
		f, result := &r.frames[depth], (*Value)(nil)
		if handler := f.code.Handler(f.pc); handler >= 0 {
			f.pc, result, r.frames = handler, exception, r.frames[:depth+1] // a handler starts with last_exc_value
		} else if f.then != nil && f.then.Catch != nil {
			if result = f.then.Catch(r, exception); result != nil {
				r.frames = r.frames[:depth]
			}
		}
		if result != nil {
			r.complete(result)
			return true
		}
	}
	return false
}

// recordYield suspends a coroutine. One that has not been inlined yields to the interpreter.
func (r *Recorder) recordYield(in *jitcode.Instr) {
	f := r.top()
	if len(r.frames) == 1 || r.tracer.Runtime == nil {
		r.leave("it yields to a caller that is not compiled")
		return
	}
	item := r.get(in.B, jitcode.Ref)
	if f.then != nil { // its guards must come before any effect
		if item = f.then.Record(r, slices.Clone(f.saved()), item); item == nil {
			r.leave("a generator yields something unusual")
			return
		}
	}
	if !r.tracer.Runtime.Suspend(r, r.get(in.A, jitcode.Ref), f.pc+1, f.regs) {
		r.leave("a generator keeps what compiled code cannot store")
		return
	}
	f.then = nil
	r.returnToCaller(item)
}
