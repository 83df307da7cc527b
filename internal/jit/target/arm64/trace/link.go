package trace

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// other is a word of the frame whose address is in temp0.
func other(p place) a64.Operand { return a64.Mem(temp0, 8*int(p)) }

func (c *compiler) sendWords(e *ir.Exit) {
	for i, x := range e.Args[len(e.Args)-e.Link.Words:] {
		c.put(other(ir.FirstInput+place(i)), c.PlaceOf(x), temp1)
	}
}

// LinkedCall takes its exit if it lacks a frame, room or fuel.
func (c *compiler) LinkedCall(exit int, position int32) {
	e, back := &c.Graph.Exits[exit], c.NewWord(0)
	c.access(a64.Ldr, temp0, word(ir.NextSlot))
	c.JumpZero(a64.Equal, temp0, c.Stub(exit))
	c.Emit(a64.CmpImm, fuel, a64.Imm(1))
	c.Jump(a64.LowerSame, c.Stub(exit))
	c.access(a64.Ldr, temp1, word(ir.RoomSlot))
	c.Emit(a64.SubsImm, temp1, temp1, a64.Imm(int64(e.Link.Depth)))
	c.Jump(a64.LessEqual, c.Stub(exit))

	c.Emit(a64.SubImm, fuel, fuel, a64.Imm(1))
	c.access(a64.Str, temp1, other(ir.RoomSlot))
	c.access(a64.Str, frame, other(ir.CallerSlot))
	c.access(a64.Str, a64.Zero, other(ir.CallingSlot))
	c.MovImm(temp1, uint64(exit))
	c.access(a64.Str, temp1, word(ir.CallingSlot))
	c.put(other(c.Wanted), c.Constant(e.Link.Result), temp1)
	c.put(other(c.Back), back, temp1)
	c.sendWords(e)
	c.save(c.LiveAfter(position - 1))
	c.Emit(a64.Mov, frame, temp0)
	c.Goto(c.Entry())

	c.SetAddress(back, c.Len())
	c.access(a64.Str, a64.Zero, word(ir.CallingSlot))
	c.restore(c.LiveAfter(position))
}

// LinkedReturn takes its exit unless a caller waits for results of its form.
func (c *compiler) LinkedReturn(exit int) {
	e := &c.Graph.Exits[exit]
	c.access(a64.Ldr, temp0, word(ir.CallerSlot))
	c.JumpZero(a64.Equal, temp0, c.Stub(exit))
	c.Emit(a64.Cmp, c.fetch(a64.Ldr, c.Wanted, temp1), c.fetch(a64.Ldr, c.Constant(e.Link.Result), temp2))
	c.Jump(a64.NotEqual, c.Stub(exit))
	c.sendWords(e)
	c.access(a64.Ldr, temp1, word(c.Back))
	c.Emit(a64.Mov, frame, temp0)
	c.Emit(a64.Br, temp1)
}
