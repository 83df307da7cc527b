package trace

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

func word(p place) x86.Operand { return x86.Mem(frame, 8*int32(p)) }

func (c *compiler) at(p place) x86.Operand {
	if c.IsRegister(p) {
		return x86.Reg(c.Number(p))
	}
	return word(p)
}

// operand returns x in a register or in memory.
func (c *compiler) operand(x ir.Ref) x86.Operand { return c.at(c.PlaceOf(x)) }

// small returns the value of an integer constant that fits an immediate, also when negated.
func (c *compiler) small(x ir.Ref) (int32, bool) {
	in := &c.Graph.Insts[x]
	n := int64(in.Type.Extend(in.Imm))
	return int32(n), in.Op == ir.Const && !in.Type.IsFloat() && n > -1<<31 && n < 1<<31
}

// anyOperand is like operand, but may return an immediate.
func (c *compiler) anyOperand(x ir.Ref) x86.Operand {
	if n, ok := c.small(x); ok {
		return x86.Imm(n)
	}
	return c.operand(x)
}

// inRegister returns x's register, after loading it into scratch if it has none.
func (c *compiler) inRegister(x ir.Ref, scratch x86.Operand) x86.Operand {
	if o := c.operand(x); !o.IsMem() {
		return o
	}
	c.load(scratch, x)
	return scratch
}

// load copies x to a register of its own file, and leaves the flags alone.
func (c *compiler) load(to x86.Operand, x ir.Ref) {
	switch from := c.anyOperand(x); {
	case from == to:
	case !c.Graph.Insts[x].Type.IsFloat():
		c.Emit(x86.Mov, 8, to, from)
	case from.IsMem():
		c.Emit(x86.Vmovsd, 16, to, from)
	default:
		c.Emit(x86.Vmovups, 16, to, from)
	}
}

// target returns the register in which to compute a value that belongs at p.
func (c *compiler) target(p place, scratch x86.Operand) x86.Operand {
	if c.IsRegister(p) {
		return c.at(p)
	}
	return scratch
}

// Move copies a word between any two places. It may use RDX.
func (c *compiler) Move(to, from place) {
	switch {
	case to == from:
	case c.IsFloat(to) && c.IsFloat(from):
		c.Emit(x86.Vmovups, 16, c.at(to), c.at(from))
	case c.IsFloat(to):
		c.Emit(x86.Vmovq, 16, c.at(to), c.at(from))
	case c.IsFloat(from):
		c.Emit(x86.VmovqOut, 16, c.at(to), c.at(from))
	case c.IsRegister(to) || c.IsRegister(from):
		c.Emit(x86.Mov, 8, c.at(to), c.at(from))
	default:
		c.Emit(x86.Mov, 8, x86.RDX, word(from))
		c.Emit(x86.Mov, 8, word(to), x86.RDX)
	}
}

// address returns the memory of a Read or a Write. It may use RAX, but leaves RDX free.
func (c *compiler) address(in *ir.Inst) x86.Operand {
	if in.Op == ir.Input {
		return word(ir.FirstInput + place(in.Imm))
	}
	base := c.inRegister(in.A, x86.RAX)
	if in.B == 0 {
		return x86.Mem(base, int32(in.Imm))
	}
	offset, scale := c.Scaled(in.B)
	index := c.inRegister(offset, x86.RDX)
	memory := x86.Indexed(base, index, scale, int32(in.Imm))
	if index != x86.RDX {
		return memory
	}
	c.Emit(x86.Lea, 8, x86.RAX, memory)
	return x86.Mem(x86.RAX, 0)
}

func (c *compiler) Read(to place, in *ir.Inst) {
	t, from := in.Type, c.address(in)
	if t.IsFloat() {
		d := c.target(to, scratchX)
		c.Emit(precisionOf(t).move, 16, d, from)
		c.storeFloat(to, d)
		return
	}
	d := c.target(to, x86.RAX)
	if t == ir.Bool {
		c.Emit(x86.Cmp, 1, from, x86.Imm(0))
		c.set(d, x86.NotEqual)
	} else {
		c.widen(d, t, from)
	}
	c.store(to, d)
}

func (c *compiler) Write(in *ir.Inst) {
	t, to := c.Graph.Insts[in.C].Type, c.address(in)
	if n, ok := c.small(in.C); ok {
		c.Emit(x86.Mov, t.Size(), to, x86.Imm(n))
	} else if t.IsFloat() {
		c.Emit(precisionOf(t).move, 16, to, c.inRegister(in.C, scratchX))
	} else {
		c.Emit(x86.Mov, t.Size(), to, c.inRegister(in.C, x86.RDX))
	}
}

// widen extends the low bytes of from, which are of type t, into a register.
func (c *compiler) widen(to x86.Operand, t ir.Type, from x86.Operand) {
	switch t {
	case ir.I8:
		c.Emit(x86.Movsx8, 8, to, from)
	case ir.I16:
		c.Emit(x86.Movsx16, 8, to, from)
	case ir.I32:
		c.Emit(x86.Movsx32, 8, to, from)
	case ir.U8:
		c.Emit(x86.Movzx8, 4, to, from)
	case ir.U16:
		c.Emit(x86.Movzx16, 4, to, from)
	case ir.U32:
		c.Emit(x86.Mov, 4, to, from)
	default:
		if to != from {
			c.Emit(x86.Mov, 8, to, from)
		}
	}
}

func (c *compiler) store(to place, from x86.Operand) {
	if c.at(to) != from {
		c.Emit(x86.Mov, 8, c.at(to), from)
	}
}

func (c *compiler) storeFloat(to place, from x86.Operand) {
	if !c.IsRegister(to) {
		c.Emit(x86.Vmovsd, 16, word(to), from)
	} else if c.at(to) != from {
		c.Emit(x86.Vmovups, 16, c.at(to), from)
	}
}
