package trace

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// other is a word of the frame whose address is in RAX.
func other(p place) x86.Operand { return x86.Mem(x86.RAX, 8*int32(p)) }

// send copies a place to the other frame.
func (c *compiler) send(to, from place) {
	if c.IsFloat(from) {
		c.Emit(x86.Vmovsd, 16, other(to), c.at(from))
		return
	}
	via := c.target(from, x86.RDX)
	if !c.IsRegister(from) {
		c.Emit(x86.Mov, 8, via, word(from))
	}
	c.Emit(x86.Mov, 8, other(to), via)
}

func (c *compiler) sendWords(e *ir.Exit) {
	for i, x := range e.Args[len(e.Args)-e.Link.Words:] {
		c.send(ir.FirstInput+place(i), c.PlaceOf(x))
	}
}

// LinkedCall takes its exit if it lacks a frame, room or fuel.
func (c *compiler) LinkedCall(exit int, position int32) {
	e, back := &c.Graph.Exits[exit], c.NewWord(0)
	c.Emit(x86.Mov, 8, x86.RAX, word(ir.NextSlot))
	c.Emit(x86.Test, 8, x86.RAX, x86.RAX)
	c.exitIf(x86.Equal, exit)
	c.Emit(x86.Cmp, 8, fuel, x86.Imm(1))
	c.Jump(x86.BelowEqual, c.Stub(exit))
	c.Emit(x86.Mov, 8, x86.RDX, word(ir.RoomSlot))
	c.Emit(x86.Sub, 8, x86.RDX, x86.Imm(int32(e.Link.Depth)))
	c.Jump(x86.LessEqual, c.Stub(exit))

	c.Emit(x86.Sub, 8, fuel, x86.Imm(1))
	c.Emit(x86.Mov, 8, other(ir.RoomSlot), x86.RDX)
	c.Emit(x86.Mov, 8, other(ir.CallerSlot), frame)
	c.Emit(x86.Mov, 8, other(ir.CallingSlot), x86.Imm(0))
	c.Emit(x86.Mov, 8, word(ir.CallingSlot), x86.Imm(int32(exit)))
	c.send(c.Wanted, c.Constant(e.Link.Result))
	c.send(c.Back, back)
	c.sendWords(e)
	c.save(c.LiveAfter(position - 1))
	c.Emit(x86.Mov, 8, frame, x86.RAX)
	c.Jump(x86.Always, c.Entry())

	c.SetAddress(back, c.Len())
	c.Emit(x86.Mov, 8, word(ir.CallingSlot), x86.Imm(0))
	c.restore(c.LiveAfter(position))
}

// LinkedReturn takes its exit unless a caller waits for results of its form.
func (c *compiler) LinkedReturn(exit int) {
	e := &c.Graph.Exits[exit]
	c.Emit(x86.Mov, 8, x86.RAX, word(ir.CallerSlot))
	c.Emit(x86.Test, 8, x86.RAX, x86.RAX)
	c.exitIf(x86.Equal, exit)
	c.Emit(x86.Mov, 8, x86.RDX, word(c.Wanted))
	c.Emit(x86.Cmp, 8, x86.RDX, word(c.Constant(e.Link.Result)))
	c.Jump(x86.NotEqual, c.Stub(exit))
	c.sendWords(e)
	c.Emit(x86.Mov, 8, x86.RDX, word(c.Back))
	c.Emit(x86.Mov, 8, frame, x86.RAX)
	c.Emit(x86.JmpTo, 8, x86.RDX)
}
