package kernel

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// emit translates a kernel's terms to the IR.
func emit(terms []term, mode ir.Mode) *ir.Kernel {
	e := ops.Emitter{Builder: ir.NewBuilder()}
	k := &ir.Kernel{Mode: mode, Body: e.Trace(), Operands: operandsOf(terms)}
	values := make([]ops.Val, len(terms))
	for i, t := range terms {
		var args [maxArgs]ops.Val
		for j, x := range t.args {
			args[j] = values[x]
		}
		var offset ir.Ref
		if t.indexed {
			offset = args[1].Re
		}
		switch t.kind {
		case kindLoad:
			values[i] = e.Load(int(t.operand), t.dtype, offset)
		case kindStore:
			e.Store(int(t.operand), t.dtype, offset, e.Cast(args[0], t.dtype.Native()))
		case kindCast:
			values[i] = e.Cast(args[0], t.dtype)
		case kindApply:
			values[i] = e.Apply(t.loop, args[:len(t.loop.In)]...)[t.operand]
		case kindReduce:
			yield(e, e.Cast(args[0], t.dtype))
			k.Combine, k.Lanes = emitCombine(t.loop), lanes(t.dtype)
			e = ops.Emitter{Builder: ir.NewBuilder()}
			k.Finish, values[i] = e.Trace(), param(e, t.dtype, 0)
		}
	}
	return k
}

func operandsOf(terms []term) []ir.Operand {
	var operands []ir.Operand
	for _, t := range terms {
		if t.kind == kindLoad || t.kind == kindStore {
			for len(operands) <= int(t.operand) {
				operands = append(operands, ir.Operand{})
			}
			operands[t.operand] = ir.Operand{Size: t.dtype.ItemSize(), Step: int(t.step), Stream: t.stream}
		}
	}
	return operands
}

func emitCombine(loop *ops.Loop) *ir.Trace {
	e, dt := ops.Emitter{Builder: ir.NewBuilder()}, loop.Out[0]
	yield(e, e.Apply(loop, param(e, dt, 0), param(e, dt, parts(dt)))[0])
	return e.Trace()
}

func param(e ops.Emitter, dt dtype.DType, first int) ops.Val {
	v := ops.Val{DType: dt, Re: e.Param(ops.PartType(dt), first)}
	if parts(dt) == 2 {
		v.Im = e.Param(ops.PartType(dt), first+1)
	}
	return v
}

func yield(e ops.Emitter, v ops.Val) {
	e.Yield(0, v.Re)
	if parts(v.DType) == 2 {
		e.Yield(1, v.Im)
	}
}

func parts(dt dtype.DType) int {
	if dt.Kind() == dtype.KindComplex {
		return 2
	}
	return 1
}

// lanes is the number of accumulators in NumPy's sum of dt.
func lanes(dt dtype.DType) int { return 8 / parts(dt) }
