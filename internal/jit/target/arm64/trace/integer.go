package trace

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/regalloc"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// test sets the flags from a Bool, and returns the condition that stands for true.
func (c *compiler) test(cond ir.Ref) a64.Cond {
	x, negated, compares := c.Condition(cond)
	holds := a64.NotEqual
	if compares {
		holds = c.compare(&c.Graph.Insts[x])
	} else {
		c.Emit(a64.CmpImm, c.general(x, temp0), a64.Imm(0))
	}
	if negated {
		return holds.Not()
	}
	return holds
}

// cmp sets the flags from A - B, or from A + B if sign is -1.
func (c *compiler) cmp(in *ir.Inst, sign int64) {
	a := c.general(in.A, temp0)
	switch n, ok := addend(&c.Graph.Insts[in.B]); {
	case ok && sign*n >= 0:
		c.Emit(a64.CmpImm, a, a64.Imm(sign*n))
	case ok:
		c.Emit(a64.CmnImm, a, a64.Imm(-sign*n))
	case sign < 0:
		c.Emit(a64.Adds, a64.Zero, a, c.general(in.B, temp1))
	default:
		c.Emit(a64.Cmp, a, c.general(in.B, temp1))
	}
}

// The conditions, from ir.Eq on.
var (
	floatConds    = [...]a64.Cond{a64.Equal, a64.NotEqual, a64.Minus, a64.LowerSame}
	signedConds   = [...]a64.Cond{a64.Equal, a64.NotEqual, a64.Less, a64.LessEqual}
	unsignedConds = [...]a64.Cond{a64.Equal, a64.NotEqual, a64.Lower, a64.LowerSame}
)

// bySign chooses between what suits signed and unsigned integers.
func bySign[T any](t ir.Type, signed, unsigned T) T {
	if t.IsSigned() {
		return signed
	}
	return unsigned
}

func (c *compiler) compare(in *ir.Inst) a64.Cond {
	switch t := c.Graph.Insts[in.A].Type; {
	case t.IsFloat():
		c.Emit(a64.Fcmp.Of(t.Size()), c.float(in.A, floatTemp0), c.float(in.B, floatTemp1))
		return floatConds[in.Op-ir.Eq]
	case in.Op == ir.AddOverflows:
		c.cmp(in, -1)
	case in.Op == ir.SubOverflows:
		c.cmp(in, 1)
	case in.Op == ir.MulOverflows: // unless the upper half only repeats the sign
		a, b := c.general(in.A, temp0), c.general(in.B, temp1)
		c.Emit(a64.Mul, temp2, a, b)
		c.Emit(a64.Smulh, temp0, a, b)
		c.Emit(a64.CmpSign, temp0, temp2)
		return a64.NotEqual
	default:
		c.cmp(in, 1)
		return bySign(t, signedConds, unsignedConds)[in.Op-ir.Eq]
	}
	return a64.Overflow
}

func (c *compiler) set(d a64.Operand, cond a64.Cond) {
	c.Emit(a64.Csinc, d, a64.Zero, a64.Zero, cond.Not().Imm())
}

func (c *compiler) IntegerOp(to place, r ir.Ref) {
	in, d := &c.Graph.Insts[r], c.target(to, temp0)
	switch {
	case regalloc.IsComparison(in.Op):
		c.set(d, c.test(r))
	case in.Op == ir.Select:
		holds := c.test(in.A)
		c.Emit(a64.Csel, d, c.general(in.B, temp0), c.general(in.C, temp1), holds.Imm())
	case in.Op == ir.Min || in.Op == ir.Max:
		a, b, first := c.general(in.A, temp0), c.general(in.B, temp1), bySign(in.Type, a64.Less, a64.Lower)
		if in.Op == ir.Max {
			first = first.Not()
		}
		c.Emit(a64.Cmp, a, b)
		c.Emit(a64.Csel, d, a, b, first.Imm())
	case c.Graph.Insts[in.A].Type.IsFloat():
		c.fromFloat(d, in)
		c.widen(d, in.Type, d)
	case in.Op == ir.Convert || in.Op == ir.Bitcast:
		c.widen(d, in.Type, c.general(in.A, temp0))
	case in.B == 0:
		c.unary(d, c.general(in.A, temp0), in)
		c.widen(d, in.Type, d)
	default:
		c.binary(d, c.general(in.A, temp0), in)
		c.widen(d, in.Type, d)
	}
	c.flush(a64.Str, to, d)
}

func (c *compiler) unary(d, a a64.Operand, in *ir.Inst) {
	size := in.Type.Size()
	switch {
	case in.Op == ir.Not && in.Type == ir.Bool:
		c.Emit(a64.EorImm, d, a, a64.Imm(1))
	case in.Op == ir.Not:
		c.Emit(a64.Mvn, d, a)
	case in.Op == ir.Neg:
		c.Emit(a64.Neg, d, a)
	case in.Op == ir.Abs:
		c.Emit(a64.CmpImm, a, a64.Imm(0))
		c.Emit(a64.Csneg, d, a, a, a64.Plus.Imm())
	case in.Op == ir.PopCount:
		c.Emit(a64.LslImm, d, a, a64.Imm(int64(64-8*size)))
		c.Emit(a64.FmovIn, floatTemp0, d)
		c.Emit(a64.Vcnt, floatTemp0, floatTemp0)
		c.Emit(a64.Vaddv.Of(1), floatTemp0, floatTemp0)
		c.Emit(a64.FmovOut, d, floatTemp0)
	case in.Op == ir.Bswap:
		c.Emit(a64.Rev, d, a)
		c.Emit(a64.LsrImm, d, d, a64.Imm(int64(64-8*size)))
	default:
		panic("trace: no integer form of " + in.Op.String())
	}
}

// The forms of an operation on two registers, and with an immediate.
var forms = [...][2]a64.Op{
	ir.Add: {a64.Add}, ir.Sub: {a64.Sub}, ir.Mul: {a64.Mul},
	ir.And: {a64.And, a64.AndImm}, ir.Or: {a64.Orr, a64.OrrImm}, ir.Xor: {a64.Eor, a64.EorImm},
}

func (c *compiler) binary(d, a a64.Operand, in *ir.Inst) {
	b, t := &c.Graph.Insts[in.B], in.Type
	switch n, small := addend(b); {
	case in.Op == ir.Shl:
		c.shift(d, a, in, [...]a64.Op{a64.Lsl, a64.LslImm})
	case in.Op == ir.Shr:
		c.shift(d, a, in, bySign(t, [...]a64.Op{a64.Asr, a64.AsrImm}, [...]a64.Op{a64.Lsr, a64.LsrImm}))
	case in.Op == ir.Div:
		c.Emit(bySign(t, a64.Sdiv, a64.Udiv), d, a, c.general(in.B, temp1))
	case in.Op == ir.MulHi && t.Size() == 8:
		c.Emit(bySign(t, a64.Smulh, a64.Umulh), d, a, c.general(in.B, temp1))
	case in.Op == ir.MulHi:
		c.Emit(a64.Mul, d, a, c.general(in.B, temp1))
		c.Emit(a64.LsrImm, d, d, a64.Imm(int64(8*t.Size())))
	case in.Op == ir.Add && small:
		c.Lea(d, a64.Mem(a, int(n)))
	case in.Op == ir.Sub && small:
		c.Lea(d, a64.Mem(a, int(-n)))
	case forms[in.Op][1] != 0 && b.Op == ir.Const && a64.IsMask(uint64(n)):
		c.Emit(forms[in.Op][1], d, a, a64.Imm(n))
	default:
		c.Emit(forms[in.Op][0], d, a, c.general(in.B, temp1))
	}
}

func (c *compiler) shift(d, a a64.Operand, in *ir.Inst, forms [2]a64.Op) {
	mask := int64(8*in.Type.Size() - 1)
	if by := &c.Graph.Insts[in.B]; by.Op == ir.Const {
		c.Emit(forms[1], d, a, a64.Imm(int64(by.Imm)&mask))
		return
	}
	count := c.general(in.B, temp1)
	if mask != 63 {
		c.Emit(a64.AndImm, temp1, count, a64.Imm(mask))
		count = temp1
	}
	c.Emit(forms[0], d, a, count)
}
