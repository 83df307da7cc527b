package trace

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// EnterKernel jumps into a kernel, which may use every register, and has it jump back.
func (c *compiler) EnterKernel(exit int, position int32) {
	routine, back, done := c.Graph.Exits[exit].Routine, c.NewWord(0), c.NewLabel()
	block, scratch := word(c.Constant(uint64(uintptr(unsafe.Pointer(&routine.Block[0]))))), word(c.Constant(uint64(routine.Scratch)))
	c.Emit(x86.Mov, 8, x86.RDX, block)
	c.Emit(x86.Mov, 8, x86.RAX, x86.Mem(x86.RDX, 8*ir.RowsWord))
	c.Emit(x86.Imul, 8, x86.RAX, x86.Mem(x86.RDX, 8*ir.ColsWord))
	c.Emit(x86.Test, 8, x86.RAX, x86.RAX)
	c.Jump(x86.Equal, done)
	c.Emit(x86.ImulImm, 8, x86.RAX, x86.RAX, x86.Imm(int32(routine.Cost)))
	c.Emit(x86.Add, 8, x86.RAX, x86.Imm(ir.CallCost))
	c.Emit(x86.Mov, 8, x86.RDX, scratch)
	c.Emit(x86.Sub, 8, x86.Mem(x86.RDX, ir.BudgetOffset), x86.RAX)
	c.exitIf(x86.Less, exit)

	live := c.LiveAfter(position)
	c.save(live)
	c.Emit(x86.Mov, 8, word(ir.FuelSlot), fuel)
	c.Emit(x86.Mov, 8, x86.R15, x86.RDX)
	c.Emit(x86.Mov, 8, x86.Mem(x86.R15, ir.FrameOffset), frame)
	c.Emit(x86.Mov, 8, x86.R9, word(back))
	c.Emit(x86.Mov, 8, x86.RAX, word(c.Constant(uint64(routine.Code))))
	c.Emit(x86.Mov, 8, x86.RDI, block)
	c.Emit(x86.Mov, 8, x86.RSI, x86.Mem(x86.RDI, 8*ir.RowsWord))
	c.Emit(x86.Mov, 8, x86.R8, x86.Mem(x86.RDI, 8*ir.ColsWord))
	c.Emit(x86.Add, 8, x86.RDI, x86.Imm(8*ir.FirstArgWord))
	c.Emit(x86.JmpTo, 8, x86.RAX)

	c.SetAddress(back, c.Len())
	c.Emit(x86.Mov, 8, frame, x86.Mem(x86.R15, ir.FrameOffset))
	c.Emit(x86.Mov, 8, x86.RDX, block)
	c.Emit(x86.Or, 8, x86.Mem(x86.RDX, 8*ir.StatusWord), x86.RAX)
	c.Emit(x86.Mov, 8, fuel, word(ir.FuelSlot))
	c.restore(live)
	c.Bind(done)
}
