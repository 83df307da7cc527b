package kernel

import (
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
)

// emit translates a kernel's terms to the IR.
func emit(terms []term, mode ir.Mode) *ir.Kernel {
	e := ops.Emitter{Builder: ir.NewBuilder()}
	k := &ir.Kernel{Mode: mode, Body: e.Trace(), Operands: operandsOf(terms)}
	values, operations := make([]ops.Val, len(terms)), operationsOf(terms)
	for i, t := range terms {
		var args [maxArgs]ops.Val
		for j, x := range t.args {
			args[j] = values[x]
		}
		var offset ir.Ref
		if t.indexed {
			offset = args[1].Re
		}
		// A store's cast counts as part of the operation that it ends.
		var check ops.Check
		if source := terms[t.args[0]].loop; t.kind == kindStore && source != nil {
			check, e.Field = source.Check, fieldOf(source, operations)
		} else if t.loop != nil {
			e.Field = fieldOf(t.loop, operations)
		}
		switch t.kind {
		case kindLoad:
			values[i] = e.Load(int(t.operand), t.dtype, offset)
		case kindStore:
			e.Store(int(t.operand), t.dtype, offset, e.CastChecked(args[0], t.dtype.Native(), check))
		case kindCast:
			values[i] = e.Cast(args[0], t.dtype)
		case kindApply:
			values[i] = e.Apply(t.loop, args[:len(t.loop.In)]...)[t.operand]
		case kindReduce:
			e, values[i] = e.Fold(k, t.loop, args[0])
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
