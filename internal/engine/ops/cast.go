package ops

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Cast converts v to the native form of a dtype, as astype does. Where C leaves the
// result open (a NaN or a float out of an integer's range), it is NumPy's on x86-64.
func (e Emitter) Cast(v Val, to dtype.DType) Val {
	to = to.Native()
	if v.DType == to {
		return v
	}
	if classOf(v.DType) == timeClass || classOf(to) == timeClass {
		return e.castTime(v, to)
	}
	x, t := e.value(v.Re), PartType(to)
	switch {
	case t == ir.Bool:
		x = e.truth(v)
	case to == dtype.Float16:
		x = e.value(e.roundToHalf(narrowForHalf(x).Ref))
	case t.IsInt() && x.Type().IsFloat():
		x = floatToInt(x, t)
	default:
		x = x.To(t)
	}
	out := Val{DType: to, Re: x.Ref}
	if classOf(to) == complexClass {
		out.Im = e.Float(t, 0)
		if v.Im != 0 {
			out.Im = e.Convert(v.Im, t)
		}
	}
	return out
}

// truth reports whether v is not zero.
func (e Emitter) truth(v Val) expr.V {
	x := e.value(v.Re)
	switch {
	case x.Type() == ir.Bool:
		return x
	case v.Im != 0:
		return x.Ne(0).Or(e.value(v.Im).Ne(0))
	}
	return x.Ne(0)
}

func floatToInt(x expr.V, t ir.Type) expr.V {
	switch t {
	case ir.U64:
		high := x.Ge(0x1p63)
		low := high.Select(x.Sub(0x1p63), x).To(ir.I64).To(t)
		return high.Select(low.Xor(uint64(1)<<63), low)
	case ir.U32, ir.I64:
		return x.To(ir.I64).To(t)
	}
	return x.To(ir.I32).To(t)
}

// narrowForHalf converts x to an F32 that rounds to the same float16 as x does. The
// bits that a float64 loses stick to the last one kept, so no false tie appears.
func narrowForHalf(x expr.V) expr.V {
	if x.Type() == ir.F64 {
		const lost = uint64(1)<<29 - 1
		bits := x.Unsigned()
		x = bits.Or(bits.And(lost).Add(lost)).And(^lost).As(ir.F64)
	}
	return x.To(ir.F32)
}

// halfBits returns the float16 bits nearest to the F32 x.
func (e Emitter) halfBits(x ir.Ref) ir.Ref {
	if in := e.Trace().Insts[x]; in.Op == ir.FromHalf {
		return in.A
	}
	return e.Op(ir.ToHalf, x)
}

func (e Emitter) roundToHalf(x ir.Ref) ir.Ref { return e.Op(ir.FromHalf, e.halfBits(x)) }
