package trace

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// links is what the calls of a graph to itself need. See ir.Link.
type links struct {
	wanted, back place   // in a callee's frame: the Result that its caller takes, and where that goes on
	addresses    []place // the words that hold an offset in the code, until that is loaded
}

// other is a word of the frame whose address is in RAX.
func other(p place) x86.Operand { return x86.Mem(x86.RAX, 8*int32(p)) }

// send copies a place to the other frame.
func (c *compiler) send(to, from place) {
	if c.isVector(from) {
		c.Emit(x86.Vmovsd, 16, other(to), c.at(from))
		return
	}
	via := c.target(from, x86.RDX)
	if !c.isRegister(from) {
		c.Emit(x86.Mov, 8, via, word(from))
	}
	c.Emit(x86.Mov, 8, other(to), via)
}

func (c *compiler) sendWords(e *ir.Exit) {
	for i, x := range e.Args[len(e.Args)-e.Link.Words:] {
		c.send(ir.FirstInput+place(i), c.placeOf(x))
	}
}

// liveAfter returns the set of registers whose values are needed after a position.
func (c *compiler) liveAfter(position int32) (set uint32) {
	for n := range c.taken {
		if c.taken[n].has(position) {
			set |= 1 << n
		}
	}
	return set
}

// linkedCall takes its exit if it lacks a frame, room or fuel.
func (c *compiler) linkedCall(exit uint64, position int32) {
	e, back := &c.g.Exits[exit], c.newWord(0)
	c.Emit(x86.Mov, 8, x86.RAX, word(ir.NextSlot))
	c.Emit(x86.Test, 8, x86.RAX, x86.RAX)
	c.exitIf(x86.Equal, exit)
	c.Emit(x86.Cmp, 8, fuel, x86.Imm(1))
	c.Jump(x86.BelowEqual, c.exits[exit])
	c.Emit(x86.Mov, 8, x86.RDX, word(ir.RoomSlot))
	c.Emit(x86.Sub, 8, x86.RDX, x86.Imm(int32(e.Link.Depth)))
	c.Jump(x86.LessEqual, c.exits[exit])

	c.Emit(x86.Sub, 8, fuel, x86.Imm(1))
	c.Emit(x86.Mov, 8, other(ir.RoomSlot), x86.RDX)
	c.Emit(x86.Mov, 8, other(ir.CallerSlot), frame)
	c.Emit(x86.Mov, 8, other(ir.CallingSlot), x86.Imm(0))
	c.Emit(x86.Mov, 8, word(ir.CallingSlot), x86.Imm(int32(exit)))
	c.send(c.wanted, c.constant(e.Link.Result))
	c.send(c.back, back)
	c.sendWords(e)
	c.save(c.liveAfter(position - 1))
	c.Emit(x86.Mov, 8, frame, x86.RAX)
	c.Jump(x86.Always, c.blocks[0])

	c.out.layout.Frame[back], c.addresses = uint64(c.Len()), append(c.addresses, back)
	c.Emit(x86.Mov, 8, word(ir.CallingSlot), x86.Imm(0))
	c.restore(c.liveAfter(position))
}

// linkedReturn takes its exit unless a caller waits for results of its form.
func (c *compiler) linkedReturn(exit int) {
	e := &c.g.Exits[exit]
	c.Emit(x86.Mov, 8, x86.RAX, word(ir.CallerSlot))
	c.Emit(x86.Test, 8, x86.RAX, x86.RAX)
	c.exitIf(x86.Equal, uint64(exit))
	c.Emit(x86.Mov, 8, x86.RDX, word(c.wanted))
	c.Emit(x86.Cmp, 8, x86.RDX, word(c.constant(e.Link.Result)))
	c.Jump(x86.NotEqual, c.exits[exit])
	c.sendWords(e)
	c.Emit(x86.Mov, 8, x86.RDX, word(c.back))
	c.Emit(x86.Mov, 8, frame, x86.RAX)
	c.Emit(x86.JmpTo, 8, x86.RDX)
}
