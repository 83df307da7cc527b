// Package ops is the table of ufuncs. A row names a ufunc and gives a body for each
// class of dtype that it takes; its loops, their resolution, and the IR of every
// call, reduction and traced scalar operation follow from that row.
package ops

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A Val is one element in a trace. Its dtype is native. A narrow float is held as an F32
// that is already rounded to its format, and a date or a duration as an I64.
type Val struct {
	DType  dtype.DType
	Re, Im ir.Ref // Im is set for complex numbers only
}

// An Emitter writes typed operations into a trace.
type Emitter struct {
	*ir.Builder
	Field int // of the status word, for the errors of checked loops
}

// PartType returns the IR type of the Re of a Val of dtype dt.
func PartType(dt dtype.DType) ir.Type {
	size := dt.ItemSize()
	switch classOf(dt) {
	case boolClass:
		return ir.Bool
	case floatClass:
		return floatOfSize(size)
	case complexClass:
		return floatOfSize(size / 2)
	case unsignedClass:
		return unsignedOfSize(size)
	}
	return unsignedOfSize(size) - ir.U8 + ir.I8
}

func floatOfSize(size int) ir.Type {
	if size == 8 {
		return ir.F64
	}
	return ir.F32
}

func unsignedOfSize(size int) ir.Type {
	return [...]ir.Type{1: ir.U8, 2: ir.U16, 4: ir.U32, 8: ir.U64}[size]
}

func (e Emitter) value(r ir.Ref) expr.V { return expr.Of(e.Builder, r) }

// Load reads an element of dtype dt, in either byte order, from an operand. The
// offset is a number of bytes known at run time, or 0 for none.
func (e Emitter) Load(operand int, dt dtype.DType, offset ir.Ref) Val {
	v := Val{DType: dt.Native()}
	t := StoredType(dt)
	load := func(at int) ir.Ref {
		in := ir.Inst{Op: ir.Load, Type: t, Operand: uint8(operand), A: offset, Imm: uint64(at)}
		if v.DType == dt {
			return e.Emit(in)
		}
		in.Type = unsignedOfSize(t.Size())
		return e.Bitcast(e.Op(ir.Bswap, e.Emit(in)), t)
	}
	v.Re = e.Widen(dt, load(0))
	if classOf(dt) == complexClass {
		v.Im = load(t.Size())
	}
	return v
}

// Store writes v, which has the native form of dt, as Load would read it.
func (e Emitter) Store(operand int, dt dtype.DType, offset ir.Ref, v Val) {
	store := func(x ir.Ref, at int) {
		if dt != dt.Native() {
			x = e.value(x).Unsigned().Op(ir.Bswap).Ref
		}
		e.Emit(ir.Inst{Op: ir.Store, Operand: uint8(operand), A: x, B: offset, Imm: uint64(at)})
	}
	store(e.Narrow(dt, v.Re), 0)
	if v.Im != 0 {
		store(v.Im, dt.ItemSize()/2)
	}
}

// Apply casts args to the loop's inputs, runs its body, and rounds the results to
// the loop's outputs.
func (e Emitter) Apply(l *Loop, args ...Val) []Val {
	in := make([]Val, len(args))
	for i, x := range args {
		in[i] = e.CastChecked(x, l.In[i], l.Check)
	}
	out := l.body.emit(e, in)
	for i, dt := range l.Out {
		out[i].DType = dt
		if f := minifloat.Of(dt); f != nil {
			out[i].Re = e.roundTo(f, e.re(out[i])).Ref
		}
	}
	if l.Check.Kinds != 0 {
		checker{e, l.Check}.check(l.Ufunc, in, out)
	}
	return out
}
