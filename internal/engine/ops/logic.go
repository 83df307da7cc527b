package ops

import (
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Logic on truth values and on bits, under NumPy's names.
var (
	LogicalAnd = &Ufunc{Name: "logical_and", In: 2, Out: 1, Identity: true, Reorderable: true, rule: logical,
		boolean: primitive(ir.And)}
	LogicalOr = &Ufunc{Name: "logical_or", In: 2, Out: 1, Identity: false, Reorderable: true, rule: logical,
		boolean: primitive(ir.Or)}
	LogicalXor = &Ufunc{Name: "logical_xor", In: 2, Out: 1, Identity: false, Reorderable: true, rule: logical,
		boolean: primitive(ir.Xor)}
	LogicalNot = &Ufunc{Name: "logical_not", In: 1, Out: 1, rule: logical,
		boolean: primitive(ir.Not)}

	BitwiseAnd = &Ufunc{Name: "bitwise_and", In: 2, Out: 1, Identity: -1, Reorderable: true,
		boolean: primitive(ir.And), integer: primitive(ir.And)}
	BitwiseOr = &Ufunc{Name: "bitwise_or", In: 2, Out: 1, Identity: 0, Reorderable: true,
		boolean: primitive(ir.Or), integer: primitive(ir.Or)}
	BitwiseXor = &Ufunc{Name: "bitwise_xor", In: 2, Out: 1, Identity: 0, Reorderable: true,
		boolean: primitive(ir.Xor), integer: primitive(ir.Xor)}
	Invert = &Ufunc{Name: "invert", aliases: []string{"bitwise_not", "bitwise_invert"}, In: 1, Out: 1,
		boolean: primitive(ir.Not), integer: primitive(ir.Not)}
	LeftShift = &Ufunc{Name: "left_shift", aliases: []string{"bitwise_left_shift"}, In: 2, Out: 1,
		integer: binary(leftShift)}
	RightShift = &Ufunc{Name: "right_shift", aliases: []string{"bitwise_right_shift"}, In: 2, Out: 1,
		integer: binary(rightShift)}
	BitwiseCount = &Ufunc{Name: "bitwise_count", In: 1, Out: 1, result: byteResult, cost: 30,
		integer: unary(bitCount)}
)

var logicRows = []*Ufunc{
	LogicalAnd, LogicalOr, LogicalXor, LogicalNot,
	BitwiseAnd, BitwiseOr, BitwiseXor, Invert, LeftShift, RightShift, BitwiseCount,
}

// keptBits is all ones, or zero if a shift by n pushes every bit out. A negative n does.
func keptBits(n expr.V) expr.V { return n.Unsigned().Lt(n.Width()).Select(n.Like(-1), 0) }

func leftShift(x, n expr.V) expr.V { return x.Shl(n).And(keptBits(n)) }

func rightShift(x, n expr.V) expr.V {
	if x.Type().IsSigned() {
		return x.Shr(n.Unsigned().Min(n.Width() - 1).Signed())
	}
	return x.Shr(n).And(keptBits(n))
}

func bitCount(x expr.V) expr.V { return intAbs(x).Op(ir.PopCount).To(ir.U8) }
