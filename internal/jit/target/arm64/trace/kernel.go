package trace

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// EnterKernel jumps into a kernel, which may use every register, and has it jump back.
func (c *compiler) EnterKernel(exit int, position int32) {
	routine, back, done := c.Graph.Exits[exit].Routine, c.NewWord(0), c.NewLabel()
	block := word(c.Constant(uint64(uintptr(unsafe.Pointer(&routine.Block[0])))))
	field := func(word int) a64.Operand { return a64.Mem(temp0, 8*word) }
	c.access(a64.Ldr, temp0, block)
	c.access(a64.Ldr, temp1, field(ir.RowsWord))
	c.access(a64.Ldr, temp2, field(ir.ColsWord))
	c.Emit(a64.Mul, temp1, temp1, temp2)
	c.JumpZero(a64.Equal, temp1, done)
	c.MovImm(temp2, uint64(routine.Cost))
	c.MovImm(addressTemp, ir.CallCost)
	c.Emit(a64.Madd, temp1, temp1, temp2, addressTemp)
	c.access(a64.Ldr, temp2, word(c.Constant(uint64(routine.Scratch))))
	budget := a64.Mem(temp2, ir.BudgetOffset)
	c.Emit(a64.Ldr, addressTemp, budget)
	c.Emit(a64.Subs, temp1, addressTemp, temp1)
	c.Emit(a64.Str, temp1, budget)
	c.Jump(a64.Less, c.Stub(exit))

	live, scratch := c.LiveAfter(position), fuel
	c.save(live)
	c.access(a64.Str, fuel, word(ir.FuelSlot))
	c.Emit(a64.Mov, scratch, temp2)
	c.access(a64.Str, frame, a64.Mem(scratch, ir.FrameOffset))
	c.access(a64.Ldr, a64.Reg(3), word(back))
	c.access(a64.Ldr, temp1, word(c.Constant(uint64(routine.Code))))
	c.access(a64.Ldr, a64.Reg(1), field(ir.RowsWord))
	c.access(a64.Ldr, a64.Reg(2), field(ir.ColsWord))
	c.Lea(a64.Reg(0), field(ir.FirstArgWord))
	c.Emit(a64.Br, temp1)

	c.SetAddress(back, c.Len())
	c.Emit(a64.Mov, temp2, a64.Reg(0))
	c.access(a64.Ldr, frame, a64.Mem(scratch, ir.FrameOffset))
	c.access(a64.Ldr, temp0, block)
	c.access(a64.Ldr, temp1, field(ir.StatusWord))
	c.Emit(a64.Orr, temp1, temp1, temp2)
	c.access(a64.Str, temp1, field(ir.StatusWord))
	c.access(a64.Ldr, fuel, word(ir.FuelSlot))
	c.restore(live | c.Constants)
	c.Bind(done)
}
