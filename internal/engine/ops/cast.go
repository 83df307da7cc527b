package ops

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/minifloat"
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
	case minifloat.Of(to) != nil:
		x = e.roundTo(minifloat.Of(to), x)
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
