package arrays

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// An Array is elements of an owner, or a scalar. It is good for one instruction. Its slices are never changed.
type Array struct {
	DType          dtype.DType
	Shape, Strides []ir.Ref
	Offset         ir.Ref // in bytes from the owner's first element

	owner    *tracer.Value // nil for a scalar
	scalar   ops.Val
	isOwner  bool // it is the owner itself, and no view of it
	readOnly bool // even if the owner is not
	// Those of a real owner, if they have been read.
	data, flags ir.Ref
}

// Scalar returns v as an operand.
func Scalar(v ops.Val) Array { return Array{DType: v.DType, scalar: v} }

// Rank returns the number of axes.
func (a Array) Rank() int { return len(a.Shape) }

// IsVirtual reports whether v is a virtual array.
func IsVirtual(v *tracer.Value) bool { return formOf(v) != nil || expressionOf(v) != nil }

// Open returns v, under guards, if it is an array whose dtype accepts takes.
func (r Recorder) Open(v *tracer.Value, accepts func(dtype.DType) bool) (a Array, ok bool) {
	if e := expressionOf(v); e != nil {
		return r.dense(v, e.root.dt, e.shape, e.order), true
	} else if f := formOf(v); f != nil {
		return r.openVirtual(v, f), accepts(f.dt)
	} else if v.IsVirtual() {
		return a, false
	}
	public, _ := r.Object(v).(*np.Array)
	h := (*core.Array)(public)
	if h == nil || h.Is(core.Lazy) || h.NDim() > MaxAxes || !accepts(h.DType()) {
		return a, false
	}
	p := r.GuardClass(v)
	a = Array{DType: h.DType(), Offset: r.Int(0), owner: v, isOwner: true}
	a.flags, a.data = r.Read(ir.U8, p, core.FlagsOffset, ir.Headers), r.Read(ir.U64, p, core.DataOffset, ir.Headers)
	r.GuardValue(r.Read(ir.U64, p, core.DTypeOffset, ir.Headers))
	r.hasAny(a, core.Lazy)
	dims := tracer.Pointer{Safe: r.GuardValue(r.Read(ir.U8, p, core.NDimOffset, ir.Headers)), Base: r.Read(ir.U64, p, core.DimsOffset, ir.Headers)}
	for axis := range h.NDim() {
		a.Shape = append(a.Shape, r.Read(ir.I64, dims, uintptr(8*axis), ir.Headers))
		a.Strides = append(a.Strides, r.Read(ir.I64, dims, uintptr(8*(h.NDim()+axis)), ir.Headers))
	}
	return a, true
}

// Operand opens v for an operation on all its elements.
func (r Recorder) Operand(v *tracer.Value) Array {
	a, ok := r.Open(v, Handles)
	Require(ok)
	return r.Checked(r.Speculated(a))
}

// Checked declines an array that kernels must not touch, or whose results would need more than a dtype.
func (r Recorder) Checked(a Array) Array {
	Require(Handles(a.DType) && !r.hasAny(a, core.Mapped|core.LongLong))
	return a
}

// hasAny reports, under a guard, whether a's owner is real and has one of the flags.
func (r Recorder) hasAny(a Array, flags core.Flags) bool {
	if a.owner.IsVirtual() {
		return false
	} else if a.flags == 0 {
		a.flags = r.Read(ir.U8, r.GuardClass(a.owner), core.FlagsOffset, ir.Headers)
	}
	return r.Holds(r.Op(ir.Ne, r.Op(ir.And, a.flags, r.Const(ir.U8, uint64(flags))), r.Const(ir.U8, 0)))
}

// Writable reports, under a guard, whether a's elements may be written.
func (r Recorder) Writable(a Array) bool { return !a.readOnly && !r.hasAny(a, core.ReadOnly) }

// Escaped reports whether anything but the trace may refer to a's elements.
func (a Array) Escaped() bool { return !a.owner.IsVirtual() }

// Value returns a as an object, which is an array even if it has no axes.
func (r Recorder) Value(a Array) *tracer.Value {
	if a = r.asArray(a); a.isOwner {
		return a.owner
	}
	r.compute(a)
	f := form{kind: viewKind, dt: a.DType, rank: a.Rank(), readOnly: a.readOnly}
	fields := r.pack(&f, a.Shape, a.Strides)
	return tracer.Virtual(r.rt.typeOf(f), append([]*tracer.Value{a.owner, tracer.Scalar(a.Offset)}, fields...)...)
}

// Pointer returns where the element lies that is so many bytes from a's first. It puts a in memory.
func (r Recorder) Pointer(a Array, offset ir.Ref) tracer.Pointer {
	r.store(a)
	switch {
	case a.owner.IsVirtual():
		a.data = bufferOf(a.owner).address
	case a.data == 0:
		a.data = r.Read(ir.U64, r.GuardClass(a.owner), core.DataOffset, ir.Headers)
	}
	if !r.isAlways(a.Offset, 0) {
		a.data = r.Op(ir.Add, a.data, r.Bitcast(a.Offset, ir.U64))
	}
	return tracer.Pointer{Base: a.data, Index: offset}
}

// address returns that of a's first element, as an I64. It puts a in memory.
func (r Recorder) address(a Array) ir.Ref { return r.Bitcast(r.Pointer(a, 0).Base, ir.I64) }

// Item returns the only element of a.
func (r Recorder) Item(a Array) ops.Val { return r.Load(a, r.Int(0)) }

// Load returns the element that is so many bytes from a's first.
func (r Recorder) Load(a Array, offset ir.Ref) ops.Val {
	if a.owner == nil {
		return a.scalar
	}
	v, t := ops.Val{DType: a.DType}, ops.PartType(a.DType)
	if parts := r.registersAt(a, offset); parts != nil {
		for i, x := range partsOf(&v) {
			*x = parts[i].Word
		}
		return v
	}
	p := r.Pointer(a, offset)
	for i, x := range partsOf(&v) {
		*x = r.Read(t, p, uintptr(i*t.Size()), ir.Elements)
	}
	return v
}

// Store sets the element that Load gives. It follows BeforeWrite, unless a is new, and needs no guard.
func (r Recorder) Store(a Array, offset ir.Ref, v ops.Val) {
	if parts := r.registersAt(a, offset); parts != nil {
		for i, x := range partsOf(&v) {
			parts[i] = tracer.Scalar(*x)
		}
		return
	}
	p := r.Pointer(a, offset)
	for i, x := range partsOf(&v) {
		r.Write(p, uintptr(i*r.TypeOf(*x).Size()), *x, ir.Elements)
	}
}

// Locate prepares for a Load or a Store at an offset, after which those add no guard.
func (r Recorder) Locate(a Array, offset ir.Ref) Array {
	if r.registersAt(a, offset) == nil {
		whole := a
		whole.Offset = r.Int(0)
		a.data = r.Pointer(whole, 0).Base
	}
	return a
}

// registersAt returns the fields of a's owner from an element on, or nil if that is not known to be a register.
func (r Recorder) registersAt(a Array, offset ir.Ref) []*tracer.Value {
	r.compute(a)
	if f := formOf(a.owner); f == nil || f.kind != registerKind || !r.allConst(a.Offset, offset) {
		return nil
	}
	return a.owner.Fields[(r.now(a.Offset)+r.now(offset))/ops.PartType(a.DType).Size():]
}

// partsOf returns the real part of v, and the imaginary one if its dtype has that.
func partsOf(v *ops.Val) []*ir.Ref { return []*ir.Ref{&v.Re, &v.Im}[:ops.NumParts(v.DType)] }
