package rules

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// byteArray returns a bytearray as a sequence, and where its bytes are. Arrays may view those.
func (r recorder) byteArray(v val) (s sequence, at func(i, inside ir.Ref) tracer.Pointer) {
	p, offset := r.GuardClass(v), unsafe.Offsetof(value.ByteArray{}.Data)
	at = func(i, inside ir.Ref) tracer.Pointer {
		return tracer.Pointer{Base: r.Read(ir.U64, p, offset, ir.Headers), Index: i, Safe: inside}
	}
	return sequence{r.Read(ir.I64, p, offset+lengthOffset, ir.Headers), func(i, inside ir.Ref) val {
		return boxInt(r.Convert(r.Read(ir.U8, at(i, inside), 0, ir.Elements), ir.I64))
	}}, at
}

func (r recorder) setByte(v val, indices []val, item val) val {
	_, i, inside, ok := r.locate(v, indices)
	if !ok {
		return nil
	}
	n, ok := r.index(item)
	if r.boxOf(item) == boolBox {
		n, ok = r.Convert(r.Unbox(item).Parts[0], ir.I64), true
	}
	if !ok || !r.Holds(r.Below(n, r.Int(256))) || !r.nothingPending() {
		return nil
	}
	_, at := r.byteArray(v)
	r.BeforeWrite(ir.Elements)
	r.Write(at(i, inside), 0, r.Convert(n, ir.U8), ir.Elements)
	return v
}
