package trace

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/regalloc"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// test sets the flags from a Bool, and returns the condition that stands for true.
func (c *compiler) test(cond ir.Ref) x86.Cond {
	x, negated, compares := c.Condition(cond)
	holds := x86.NotEqual
	if compares {
		holds = c.compare(&c.Graph.Insts[x])
	} else {
		c.Emit(x86.Cmp, 8, c.operand(x), x86.Imm(0))
	}
	if negated {
		return holds.Not()
	}
	return holds
}

func (c *compiler) cmp(a ir.Ref, b x86.Operand) {
	if b.IsMem() {
		c.Emit(x86.Cmp, 8, c.inRegister(a, x86.RAX), b)
	} else {
		c.Emit(x86.Cmp, 8, c.operand(a), b)
	}
}

func (c *compiler) compare(in *ir.Inst) x86.Cond {
	t := c.Graph.Insts[in.A].Type
	n, isSmall := c.small(in.B)
	switch {
	case t.IsFloat():
		return c.compareFloats(in, precisionOf(t))
	case in.Op == ir.AddOverflows && isSmall:
		c.cmp(in.A, x86.Imm(-n))
	case in.Op == ir.AddOverflows:
		c.twoAddress(x86.Add, x86.RAX, in.A, in.B)
	case in.Op == ir.MulOverflows:
		c.multiply(x86.RAX, in)
	default:
		c.cmp(in.A, c.anyOperand(in.B))
	}
	return conditionOf(in.Op, t)
}

func conditionOf(op ir.Op, t ir.Type) x86.Cond {
	switch {
	case op == ir.Eq:
		return x86.Equal
	case op == ir.Ne:
		return x86.NotEqual
	case op == ir.Lt && t.IsSigned():
		return x86.Less
	case op == ir.Lt:
		return x86.Below
	case op == ir.Le && t.IsSigned():
		return x86.LessEqual
	case op == ir.Le:
		return x86.BelowEqual
	}
	return x86.Overflow
}

func (c *compiler) set(d x86.Operand, cond x86.Cond) {
	c.Emit(x86.Set[cond], 1, x86.RAX)
	c.Emit(x86.Movzx8, 4, d, x86.RAX)
}

func (c *compiler) IntegerOp(to place, r ir.Ref) {
	in, d := &c.Graph.Insts[r], c.target(to, x86.RAX)
	switch {
	case regalloc.IsComparison(in.Op):
		c.set(d, c.test(r))
	case in.Op == ir.Select:
		c.pick(d, c.test(in.A), in.B, in.C)
	case in.Op == ir.Min || in.Op == ir.Max:
		c.cmp(in.A, c.anyOperand(in.B))
		if less := conditionOf(ir.Lt, in.Type); in.Op == ir.Min {
			c.pick(d, less, in.A, in.B)
		} else {
			c.pick(d, less, in.B, in.A)
		}
	default:
		c.widen(d, in.Type, c.arithmetic(d, in))
	}
	c.store(to, d)
}

// pick sets d to yes if cond holds, and to no otherwise.
func (c *compiler) pick(d x86.Operand, cond x86.Cond, yes, no ir.Ref) {
	if c.operand(yes) == d {
		cond, yes, no = cond.Not(), no, yes
	}
	c.load(d, no)
	c.Emit(x86.Cmov[cond], 8, d, c.operand(yes))
}

// arithmetic returns where it left the low bytes of the result, which is d if it can be.
func (c *compiler) arithmetic(d x86.Operand, in *ir.Inst) x86.Operand {
	switch in.Op {
	case ir.Add:
		return c.add(d, in)
	case ir.Sub:
		return c.twoAddress(x86.Sub, d, in.A, in.B)
	case ir.And:
		return c.twoAddress(x86.And, d, in.A, in.B)
	case ir.Or:
		return c.twoAddress(x86.Or, d, in.A, in.B)
	case ir.Xor:
		return c.twoAddress(x86.Xor, d, in.A, in.B)
	case ir.Mul:
		return c.multiply(d, in)
	case ir.MulHi:
		return c.multiplyHigh(in)
	case ir.Div:
		return c.divide(in)
	case ir.Shl, ir.Shr:
		return c.shift(d, in)
	case ir.Convert, ir.Bitcast, ir.ToHalf:
		if c.Graph.Insts[in.A].Type.IsFloat() {
			return c.fromFloat(d, in)
		}
		return c.operand(in.A)
	}
	return c.unary(d, in)
}

func (c *compiler) unary(d x86.Operand, in *ir.Inst) x86.Operand {
	c.load(d, in.A)
	spare := int32(64 - 8*in.Type.Size())
	switch {
	case in.Op == ir.Not && in.Type == ir.Bool:
		c.Emit(x86.Xor, 4, d, x86.Imm(1))
	case in.Op == ir.Not:
		c.Emit(x86.Not, 8, d)
	case in.Op == ir.Neg:
		c.Emit(x86.Neg, 8, d)
	case in.Op == ir.Abs:
		c.Emit(x86.Mov, 8, x86.RDX, d)
		c.Emit(x86.Neg, 8, x86.RDX)
		c.Emit(x86.Cmov[x86.NoSign], 8, d, x86.RDX)
	case in.Op == ir.PopCount:
		c.Emit(x86.Shl, 8, d, x86.Imm(spare))
		c.Emit(x86.Popcnt, 8, d, d)
	case in.Op == ir.Bswap:
		c.Bswap(8, d)
		c.Emit(x86.Shr, 8, d, x86.Imm(spare))
	default:
		panic("trace: no integer form of " + in.Op.String())
	}
	return d
}

func (c *compiler) twoAddress(op x86.Op, d x86.Operand, a, b ir.Ref) x86.Operand {
	if c.anyOperand(b) == d && op == x86.Sub {
		d = x86.RAX
	} else if c.anyOperand(b) == d {
		a, b = b, a
	}
	c.load(d, a)
	if op == x86.Imul {
		c.Emit(op, 8, d, c.operand(b))
	} else {
		c.Emit(op, 8, d, c.anyOperand(b))
	}
	return d
}

func (c *compiler) add(d x86.Operand, in *ir.Inst) x86.Operand {
	a, b := c.operand(in.A), c.anyOperand(in.B)
	if a.IsMem() || b.IsMem() || a == d || b == d {
		return c.twoAddress(x86.Add, d, in.A, in.B)
	}
	if n, ok := c.small(in.B); ok {
		c.Emit(x86.Lea, 8, d, x86.Mem(a, n))
	} else {
		c.Emit(x86.Lea, 8, d, x86.Indexed(a, b, 1, 0))
	}
	return d
}

func (c *compiler) multiply(d x86.Operand, in *ir.Inst) x86.Operand {
	if n, ok := c.small(in.B); ok {
		c.Emit(x86.ImulImm, 8, d, c.operand(in.A), x86.Imm(n))
		return d
	}
	return c.twoAddress(x86.Imul, d, in.A, in.B)
}

func (c *compiler) multiplyHigh(in *ir.Inst) x86.Operand {
	if size := in.Type.Size(); size < 8 {
		c.Emit(x86.Shr, 8, c.multiply(x86.RAX, in), x86.Imm(int32(8*size)))
		return x86.RAX
	}
	c.load(x86.RAX, in.A)
	if in.Type.IsSigned() {
		c.Emit(x86.ImulWide, 8, c.operand(in.B))
	} else {
		c.Emit(x86.MulWide, 8, c.operand(in.B))
	}
	return x86.RDX
}

// divide goes round the divisors for which the instruction can trap: 0, and -1.
func (c *compiler) divide(in *ir.Inst) x86.Operand {
	done, divisor := c.NewLabel(), c.operand(in.B)
	c.load(x86.RAX, in.A)
	if in.Type.IsSigned() {
		c.Emit(x86.Neg, 8, x86.RAX)
		c.Emit(x86.Mov, 8, x86.RDX, divisor)
		c.Emit(x86.Add, 8, x86.RDX, x86.Imm(1))
		c.Emit(x86.Cmp, 8, x86.RDX, x86.Imm(1))
		c.Jump(x86.BelowEqual, done)
		c.load(x86.RAX, in.A)
		c.Emit(x86.Cqo, 8)
		c.Emit(x86.Idiv, 8, divisor)
	} else {
		c.Emit(x86.Cmp, 8, divisor, x86.Imm(0))
		c.Jump(x86.Equal, done)
		c.Emit(x86.Xor, 4, x86.RDX, x86.RDX)
		c.Emit(x86.Div, 8, divisor)
	}
	c.Bind(done)
	return x86.RAX
}

func (c *compiler) shift(d x86.Operand, in *ir.Inst) x86.Operand {
	fixed, variable := x86.Shr, x86.Shrx
	if in.Op == ir.Shl {
		fixed, variable = x86.Shl, x86.Shlx
	} else if in.Type.IsSigned() {
		fixed, variable = x86.Sar, x86.Sarx
	}
	mask := int32(8*in.Type.Size() - 1)
	if n, ok := c.small(in.B); ok {
		c.load(d, in.A)
		c.Emit(fixed, 8, d, x86.Imm(n&mask))
		return d
	}
	count := x86.RDX
	if mask == 63 {
		count = c.inRegister(in.B, count)
	} else {
		c.load(count, in.B)
		c.Emit(x86.And, 4, count, x86.Imm(mask))
	}
	c.Emit(variable, 8, d, c.operand(in.A), count)
	return d
}
