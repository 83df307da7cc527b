package tracer

import (
	"math"
	"unsafe"

	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/flow"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// note gives x the value that it has in the run being recorded.
func (r *Recorder) note(x ir.Ref, bits uint64) ir.Ref {
	for u := r.unit; int(x) >= len(u.bits); {
		u.bits = append(u.bits, 0)
	}
	r.unit.bits[x] = bits
	return x
}

func (r *Recorder) define(in ir.Inst, bits uint64) ir.Ref { return r.note(r.graph.Define(in), bits) }

func (r *Recorder) append(in ir.Inst) ir.Ref {
	x := r.define(in, 0)
	r.block.Body = append(r.block.Body, x)
	return x
}

// TypeOf returns the type of x.
func (r *Recorder) TypeOf(x ir.Ref) ir.Type { return r.graph.Insts[x].Type }

// IsConst reports whether x is the same in every run.
func (r *Recorder) IsConst(x ir.Ref) bool { return r.graph.IsConst(x) }

// Bits returns the value of x in the run being recorded, extended by its signedness.
func (r *Recorder) Bits(x ir.Ref) uint64 { return r.TypeOf(x).Extend(r.unit.bits[x]) }

// Const returns the constant of type t with the given low bits.
func (r *Recorder) Const(t ir.Type, bits uint64) ir.Ref {
	return r.note(r.graph.Const(t, bits), t.Cut(bits))
}

// Int returns an I64 constant.
func (r *Recorder) Int(n int) ir.Ref { return r.Const(ir.I64, uint64(n)) }

func (r *Recorder) word(n uintptr) ir.Ref { return r.Const(ir.U64, uint64(n)) }

// Address returns the constant address of something that outlives the trace.
func (r *Recorder) Address(p unsafe.Pointer) ir.Ref { return r.word(uintptr(p)) }

// Float returns an F64 constant.
func (r *Recorder) Float(f float64) ir.Ref { return r.Const(ir.F64, math.Float64bits(f)) }

// Bool returns a Bool constant.
func (r *Recorder) Bool(b bool) ir.Ref { return r.Const(ir.Bool, jitcode.BoolValue(b).Bits) }

func (r *Recorder) pure(in ir.Inst) ir.Ref {
	if x := flow.Fold(r.graph, in); x != 0 {
		return r.note(x, r.graph.Insts[x].Imm)
	}
	bits := r.unit.bits
	result := block.Scalar(in.Op, in.Type, r.TypeOf(in.A), bits[in.A], bits[in.B], bits[in.C])
	return r.note(r.append(in), result)
}

// Op records a pure operation whose type follows from its arguments.
func (r *Recorder) Op(op ir.Op, args ...ir.Ref) ir.Ref {
	var a [3]ir.Ref
	copy(a[:], args)
	t := r.TypeOf(args[len(args)-1])
	switch op {
	case ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.AddOverflows, ir.SubOverflows, ir.MulOverflows:
		t = ir.Bool
	case ir.FromHalf:
		t = ir.F32
	case ir.ToHalf:
		t = ir.U16
	case ir.Select:
		if r.IsConst(a[0]) {
			return a[2-r.Bits(a[0])]
		}
	}
	return r.pure(ir.Inst{Op: op, Type: t, A: a[0], B: a[1], C: a[2]})
}

// Convert records x converted to t.
func (r *Recorder) Convert(x ir.Ref, t ir.Type) ir.Ref { return r.retype(ir.Convert, x, t) }

// Bitcast records the bits of x as t.
func (r *Recorder) Bitcast(x ir.Ref, t ir.Type) ir.Ref { return r.retype(ir.Bitcast, x, t) }

func (r *Recorder) retype(op ir.Op, x ir.Ref, t ir.Type) ir.Ref {
	if r.TypeOf(x) == t {
		return x
	}
	return r.pure(ir.Inst{Op: op, Type: t, A: x})
}

// Below records whether 0 <= i < n, for an n that is not negative.
func (r *Recorder) Below(i, n ir.Ref) ir.Ref {
	return r.Op(ir.Lt, r.Bitcast(i, ir.U64), r.Bitcast(n, ir.U64))
}

// Holds returns cond, and guards that it comes out the same in later runs. A failed
// guard repeats the instruction, so it must come before the instruction's effects.
func (r *Recorder) Holds(cond ir.Ref) bool {
	holds := r.Bits(cond) != 0
	if !holds {
		cond = r.Op(ir.Not, cond)
	}
	r.guard(cond)
	return holds
}

func (r *Recorder) guard(cond ir.Ref) {
	if !r.IsConst(cond) || r.Bits(cond) == 0 {
		if r.inRegion {
			r.abort("it applies an operation that may backOff to a whole array")
		}
		s := &sideExit{snapshot: r.snapshot()}
		s.guard = r.append(ir.Inst{Op: ir.Guard, A: cond, Imm: uint64(r.addExit(s))})
	}
}

// GuardValue guards that x keeps its value, and returns the condition.
func (r *Recorder) GuardValue(x ir.Ref) (same ir.Ref) {
	if r.TypeOf(x) == ir.F64 {
		x = r.Bitcast(x, ir.U64)
	}
	same = r.Op(ir.Eq, x, r.Const(r.TypeOf(x), r.Bits(x)))
	r.guard(same)
	return same
}

// Ref returns a constant reference.
func (r *Recorder) Ref(x any) *Value {
	r.unit.constants = append(r.unit.constants, x)
	class, data := rawref.Split(x)
	return &Value{class: r.Const(ir.U64, class), Word: r.Const(ir.U64, data)}
}

// Object returns what the reference v is in the run being recorded. A virtual is made anew.
func (r *Recorder) Object(v *Value) any { return r.materialiser().make(v).Ref }

func (r *Recorder) materialiser() *materialiser {
	return &materialiser{machine: r.tracer.machine, bits: r.unit.bits}
}

// Constant guards that the real reference v stays the same object, and returns it.
func (r *Recorder) Constant(v *Value) any {
	object := r.Object(v)
	r.unit.constants = append(r.unit.constants, object)
	r.GuardValue(v.class)
	r.GuardValue(v.Word)
	return object
}

// Identical returns whether two references are the same object, under guards. Numbers
// have no identity, so a virtual one equals nothing.
func (r *Recorder) Identical(x, y *Value) bool {
	if x.IsVirtual() || y.IsVirtual() {
		return x == y
	}
	if x.Word == y.Word && x.class == y.class {
		return true
	}
	if r.Bits(x.class) != r.Bits(y.class) {
		return r.Holds(r.Op(ir.Eq, x.class, y.class))
	}
	return r.Holds(r.Op(ir.Eq, x.Word, y.Word)) && r.Holds(r.Op(ir.Eq, x.class, y.class))
}

// HasType returns whether the real reference v has the Go type of sample, under a guard.
func (r *Recorder) HasType(v *Value, sample any) bool {
	class, _ := rawref.Split(sample)
	return r.Holds(r.Op(ir.Eq, v.class, r.Const(ir.U64, class)))
}

// GuardTypes guards that the real reference v has the Go type of one of the samples, as it has now.
func (r *Recorder) GuardTypes(v *Value, samples ...any) {
	known := r.Bool(false)
	for _, sample := range samples {
		class, _ := rawref.Split(sample)
		known = r.Op(ir.Or, known, r.Op(ir.Eq, v.class, r.Const(ir.U64, class)))
	}
	r.guard(known)
}

// GuardLink guards that the real reference v, which is nil or has the Go type of sample, stays one or
// the other, as the links of a list or a tree do.
func (r *Recorder) GuardLink(v *Value, sample any) *Value {
	class, _ := rawref.Split(sample)
	r.guard(r.Op(ir.Eq, r.Op(ir.Select, r.Op(ir.Eq, v.class, r.word(0)), r.Const(ir.U64, class), v.class), r.Const(ir.U64, class)))
	return &Value{class: v.class, Word: v.Word, isLink: true}
}

// Retrying reports whether a guard of this instruction has failed, so that a rule should assume less.
func (r *Recorder) Retrying() bool { return r.retries > 0 }

// Epoch returns a number that changes with each trace, and with each call or label in one.
func (r *Recorder) Epoch() int { return r.tracer.epoch }

// Native reports whether the trace will be machine code.
func (r *Recorder) Native() bool { return jit.CapabilitiesOf(r.tracer.level).Native }

// A Pointer is the address Base + Index, which may be read wherever Safe holds. Without
// Safe, a read stays where it was recorded.
type Pointer struct{ Base, Index, Safe ir.Ref }

// GuardClass guards that the real reference v keeps its Go type, and returns its data pointer.
func (r *Recorder) GuardClass(v *Value) Pointer {
	return Pointer{Base: v.Word, Safe: r.GuardValue(v.class)}
}

func (r *Recorder) address(p Pointer, offset uintptr) uint64 {
	return r.unit.bits[p.Base] + r.unit.bits[p.Index] + uint64(offset)
}

// Read records a read of memory, and carries it out.
func (r *Recorder) Read(t ir.Type, p Pointer, offset uintptr, memory ir.Memory) ir.Ref {
	if memory == ir.Immutable && r.IsConst(p.Base) && (p.Index == 0 || r.IsConst(p.Index)) {
		return r.Const(t, block.Read(t, r.address(p, offset)))
	}
	var bits uint64
	if !r.inRegion {
		bits = block.Read(t, r.address(p, offset))
	}
	return r.note(r.append(ir.Inst{Op: ir.Read, Type: t, Operand: uint8(memory), A: p.Base, B: p.Index, C: p.Safe, Imm: uint64(offset)}), bits)
}

// ReadRef is Read for a Go interface value.
func (r *Recorder) ReadRef(p Pointer, offset uintptr, memory ir.Memory) *Value {
	v := &Value{class: r.Read(ir.U64, p, offset, memory), Word: r.Read(ir.U64, p, offset+8, memory)}
	r.held = append(r.held, r.Object(v))
	return v
}

// RefTo returns a reference to what is at an address, with the Go type of the pointer sample.
func (r *Recorder) RefTo(address ir.Ref, sample any) *Value {
	class, _ := rawref.Split(sample)
	return &Value{class: r.Const(ir.U64, class), Word: address}
}

// Write records a write of a scalar to memory, and carries it out. No guard may follow
// it within the instruction.
func (r *Recorder) Write(p Pointer, offset uintptr, x ir.Ref, memory ir.Memory) {
	if r.beforeEffect(); !r.inRegion {
		block.Write(r.TypeOf(x), r.address(p, offset), r.Bits(x))
	}
	r.append(ir.Inst{Op: ir.Write, Operand: uint8(memory), A: p.Base, B: p.Index, C: x, Imm: uint64(offset)})
}

// Unbox returns v as a virtual number if it is a number, under guards, and otherwise v.
func (r *Recorder) Unbox(v *Value) *Value { return r.unbox(v, ir.Immutable) }

func (r *Recorder) unbox(v *Value, memory ir.Memory) *Value {
	box := r.boxOf(v)
	if box == nil || v.Box != nil {
		return v
	}
	p := r.GuardClass(v)
	if box.Tagged {
		r.GuardValue(r.Read(ir.U64, p, 0, memory))
	}
	return r.readParts(box, p, memory)
}

func (r *Recorder) boxOf(v *Value) *Box {
	if v.class == 0 || r.tracer.Runtime == nil {
		return v.Box
	}
	return r.tracer.Runtime.BoxOf(r.Object(v))
}

func (r *Recorder) readParts(box *Box, p Pointer, memory ir.Memory) *Value {
	v, at := &Value{Box: box}, box.Offset
	for i, t := range box.Parts {
		v.Parts[i] = r.Read(t, p, at, memory)
		at += uintptr(t.Size())
	}
	return v
}

func (r *Recorder) writeParts(p Pointer, at uintptr, v *Value, memory ir.Memory) {
	for i, t := range v.Box.Parts {
		r.Write(p, at, v.Parts[i], memory)
		at += uintptr(t.Size())
	}
}

// writeBox lays out a virtual number at an address as sample is laid out, and returns a reference to it.
func (r *Recorder) writeBox(address ir.Ref, v *Value, sample any, memory ir.Memory) *Value {
	if v.Box.Tagged {
		r.Write(Pointer{Base: address}, 0, r.Const(ir.U64, *(*uint64)(jitcode.WordsOf(sample).Data)), memory)
	}
	r.writeParts(Pointer{Base: address}, v.Box.Offset, v, memory)
	return r.RefTo(address, sample)
}
