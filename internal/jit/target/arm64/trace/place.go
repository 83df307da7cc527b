package trace

import (
	"math/bits"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

func word(p place) a64.Operand { return a64.Mem(frame, 8*int(p)) }

// access loads or stores a register at any address. Like all moves, it leaves the flags alone.
func (c *compiler) access(op a64.Op, r, at a64.Operand) { c.Emit(op, r, c.Reach(op, at, addressTemp)) }

// target returns the register of p, or temp if p is none.
func (c *compiler) target(p place, temp a64.Operand) a64.Operand {
	if c.IsRegister(p) {
		return a64.Reg(c.Number(p))
	}
	return temp
}

// fetch is target, and loads temp by op.
func (c *compiler) fetch(op a64.Op, p place, temp a64.Operand) a64.Operand {
	if !c.IsRegister(p) {
		c.access(op, temp, word(p))
	}
	return c.target(p, temp)
}

// flush stores by op what was computed in the target of p.
func (c *compiler) flush(op a64.Op, p place, from a64.Operand) {
	if !c.IsRegister(p) {
		c.access(op, from, word(p))
	}
}

// addend returns the value of an integer constant that an addition or a subtraction can hold.
func addend(in *ir.Inst) (int64, bool) {
	n := int64(in.Type.Extend(in.Imm))
	return n, in.Op == ir.Const && !in.Type.IsFloat() && a64.IsAddend(max(n, -n))
}

// general returns the register of an integer, after putting it in temp if it has none.
func (c *compiler) general(x ir.Ref, temp a64.Operand) a64.Operand {
	if n, ok := addend(&c.Graph.Insts[x]); ok {
		c.MovImm(temp, uint64(n))
		return temp
	}
	return c.fetch(a64.Ldr, c.PlaceOf(x), temp)
}

// float is general for a float.
func (c *compiler) float(x ir.Ref, temp a64.Operand) a64.Operand {
	return c.fetch(a64.Vldr, c.PlaceOf(x), temp)
}

// Move may use temp0.
func (c *compiler) Move(to, from place) {
	d, s := c.target(to, temp0), c.target(from, temp0)
	switch {
	case to == from:
	case c.IsFloat(to) && c.IsFloat(from):
		c.Vmov(d, s)
	case c.IsFloat(to) && c.IsRegister(from):
		c.Emit(a64.FmovIn, d, s)
	case c.IsFloat(to):
		c.fetch(a64.Vldr, from, d)
	case c.IsFloat(from) && c.IsRegister(to):
		c.Emit(a64.FmovOut, d, s)
	case !c.IsRegister(to):
		c.put(word(to), from, temp0)
	case c.IsRegister(from):
		c.Emit(a64.Mov, d, s)
	default:
		c.fetch(a64.Ldr, from, d)
	}
}

// put copies a place to memory, through temp if need be.
func (c *compiler) put(to a64.Operand, from place, temp a64.Operand) {
	op := a64.Str
	if c.IsFloat(from) {
		op = a64.Vstr
	}
	c.access(op, c.fetch(a64.Ldr, from, temp), to)
}

// address returns the memory of a Read or a Write. It may use temp0 and temp1.
func (c *compiler) address(in *ir.Inst) a64.Operand {
	if in.Op == ir.Input {
		return word(ir.FirstInput + place(in.Imm))
	}
	base, disp := c.general(in.A, temp0), int(int32(in.Imm))
	if in.B == 0 {
		return a64.Mem(base, disp)
	}
	index, scale := c.Scaled(in.B)
	return a64.Indexed(base, c.general(index, temp1), bits.TrailingZeros(uint(scale)), disp)
}

func (c *compiler) Read(to place, in *ir.Inst) {
	t, from := in.Type, c.address(in)
	if t.IsFloat() {
		d := c.target(to, floatTemp0)
		c.access(a64.Vldr.Of(t.Size()), d, from)
		c.flush(a64.Vstr, to, d)
		return
	}
	d, op := c.target(to, temp0), a64.Ldr
	if t.IsSigned() && t.Size() < 8 {
		op = a64.Ldrs
	}
	c.access(op.Of(t.Size()), d, from)
	if t == ir.Bool {
		c.Emit(a64.CmpImm, d, a64.Imm(0))
		c.set(d, a64.NotEqual)
	}
	c.flush(a64.Str, to, d)
}

func (c *compiler) Write(in *ir.Inst) {
	if t := c.Graph.Insts[in.C].Type; t.IsFloat() {
		c.access(a64.Vstr.Of(t.Size()), c.float(in.C, floatTemp0), c.address(in))
	} else {
		c.access(a64.Str.Of(t.Size()), c.general(in.C, temp2), c.address(in))
	}
}

// widen extends the low bytes of from, which are of type t, into a register.
func (c *compiler) widen(to a64.Operand, t ir.Type, from a64.Operand) {
	switch field := a64.Imm(a64.Field(0, 8*t.Size())); {
	case t.IsSigned() && t.Size() < 8:
		c.Emit(a64.Sbfx, to, from, field)
	case t.IsInt() && t.Size() < 8:
		c.Emit(a64.Ubfx, to, from, field)
	case to != from:
		c.Emit(a64.Mov, to, from)
	}
}
