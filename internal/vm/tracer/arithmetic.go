package tracer

import (
	"math/bits"
	"strings"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

func typeOf(kind jitcode.Kind) ir.Type {
	if kind == jitcode.Float {
		return ir.F64
	}
	return ir.I64
}

// compute records the arithmetic or the comparison of an instruction. A comparison gives a Bool.
func (r *Recorder) compute(in *jitcode.Instr) ir.Ref {
	var x [3]ir.Ref
	for i, v := range r.operands(in, in.Slots) {
		x[i] = v.Word
	}
	a, b := x[0], x[1]
	name := strings.TrimSuffix(strings.TrimPrefix(in.Name, "goto_if_not_"), "_jump_if_ovf")
	family, operation, _ := strings.Cut(name, "_")
	if family == "uint" {
		a, b = r.Bitcast(a, ir.U64), r.Bitcast(b, ir.U64)
	}
	if op := directOp(operation); op != ir.Nop {
		return r.Op(op, []ir.Ref{a, b}[:op.Info().Args]...)
	}
	switch operation {
	case "gt":
		return r.Op(ir.Lt, b, a)
	case "ge":
		return r.Op(ir.Le, b, a)
	case "is_zero":
		return r.Op(ir.Eq, a, r.Int(0))
	case "is_true", "if_not":
		return r.Op(ir.Ne, a, r.Int(0))
	case "between":
		return r.Op(ir.And, r.Op(ir.Le, a, b), r.Op(ir.Lt, b, x[2]))
	case "force_ge_zero":
		return r.Op(ir.Max, a, r.Int(0))
	case "signext":
		spare := r.Op(ir.Sub, r.Int(64), r.Op(ir.Shl, b, r.Int(3)))
		return r.Op(ir.Shr, r.Op(ir.Shl, a, spare), spare)
	case "int_to_float", "float_to_int":
		return r.Convert(a, typeOf(in.Result))
	case "float_to_singlefloat":
		return r.Bitcast(r.Convert(a, ir.F32), ir.U32)
	case "singlefloat_to_float":
		return r.Convert(r.Bitcast(r.Convert(a, ir.U32), ir.F32), ir.F64)
	}
	return r.Bitcast(a, typeOf(in.Result))
}

func directOp(operation string) ir.Op {
	switch operation {
	case "truediv":
		return ir.Div
	case "invert":
		return ir.Not
	case "mul_high":
		return ir.MulHi
	case "lshift":
		return ir.Shl
	case "rshift":
		return ir.Shr
	}
	for op := ir.Add; op <= ir.Le; op++ {
		if op.String() == operation {
			return op
		}
	}
	return ir.Nop
}

// Checked records an Add, a Sub or a Mul of I64s under a guard, and reports whether the result is exact.
func (r *Recorder) Checked(op ir.Op, a, b ir.Ref) (result ir.Ref, exact bool) {
	exact = !r.Holds(r.Op(ir.AddOverflows+op-ir.Add, a, b))
	return r.Op(op, a, b), exact
}

// DivMod records the floored quotient and the remainder of two I64s, for a positive divisor.
func (r *Recorder) DivMod(x, y ir.Ref) (q, rest ir.Ref) {
	d := r.Bits(y)
	if r.IsConst(y) && d&(d-1) == 0 {
		return r.Op(ir.Shr, x, r.Int(bits.TrailingZeros64(d))), r.Op(ir.And, x, r.Int(int(d-1)))
	}
	// For a negative x, the floor of x/y is ^(^x / y). The first trace guards that x is not negative.
	sign := r.Op(ir.Shr, x, r.Int(63))
	if r.retries == 0 && int64(r.Bits(x)) >= 0 && !r.Holds(r.Op(ir.Lt, x, r.Int(0))) {
		sign = r.Int(0)
	}
	n := r.Bitcast(r.Op(ir.Xor, x, sign), ir.U64)
	if r.IsConst(y) {
		// The dividend has 63 bits, so this rounded-up reciprocal is exact enough.
		log := bits.Len64(d-1) - 1
		multiplier, _ := bits.Div64(1<<log, 0, d)
		q = r.Op(ir.Shr, r.Op(ir.MulHi, n, r.Const(ir.U64, multiplier+1)), r.Const(ir.U64, uint64(log)))
	} else {
		q = r.Op(ir.Div, n, r.Bitcast(y, ir.U64))
	}
	q = r.Op(ir.Xor, r.Bitcast(q, ir.I64), sign)
	return q, r.Op(ir.Sub, x, r.Op(ir.Mul, q, y))
}
