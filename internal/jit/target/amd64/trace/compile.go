// Package trace compiles the graph of a traced loop nest to scalar x86-64 code.
package trace

import (
	"math/bits"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/regalloc"
	"github.com/numjit/numjit/internal/jit/target"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

var file = regalloc.File{
	Size:    16,
	General: 1<<1 | 1<<3 | 1<<6 | 0x7F<<8, // RCX, RBX, RSI, R8 to R14
	Float:   0x3FFF,
	Spare:   0, // RAX
}

// The registers that hold no values. RAX and RDX are scratch too.
var (
	frame, fuel        = x86.RDI, x86.R15
	scratchX, scratchY = x86.Reg(14), x86.Reg(15)
)

type place = regalloc.Place

// A compiler is the target.Emitter of x86-64.
type compiler struct {
	target.TraceCompiler
	x86.Assembler
}

// Compile compiles an optimised graph, for a processor with AVX2.
func Compile(g *ir.Graph) *target.Trace {
	c := &compiler{}
	return c.Compile(g, &file, c)
}

func (c *compiler) Enter() {
	c.Emit(x86.Mov, 8, x86.RAX, x86.RSI)
	c.Emit(x86.Mov, 8, fuel, word(ir.FuelSlot))
	c.restore(c.Used)
	c.Emit(x86.JmpTo, 8, x86.RAX)
}

func (c *compiler) Leave() {
	c.Emit(x86.Mov, 8, word(ir.FuelSlot), fuel)
	c.save(c.Used)
	c.Emit(x86.Ret, 0) // only 128-bit instructions ran, so there are no upper halves to clear
}

func (c *compiler) save(set uint64) {
	c.eachRegister(set, func(move x86.Op, size int, reg, home x86.Operand) { c.Emit(move, size, home, reg) })
}

func (c *compiler) restore(set uint64) {
	c.eachRegister(set, func(move x86.Op, size int, reg, home x86.Operand) { c.Emit(move, size, reg, home) })
}

func (c *compiler) eachRegister(set uint64, visit func(move x86.Op, size int, reg, home x86.Operand)) {
	for rest := set; rest != 0; rest &= rest - 1 {
		if p := c.FirstRegister + place(bits.TrailingZeros64(rest)); c.IsFloat(p) {
			visit(x86.Vmovsd, 16, c.at(p), word(p))
		} else {
			visit(x86.Mov, 8, c.at(p), word(p))
		}
	}
}

func (c *compiler) SetExit(exit int) { c.MovImm(x86.RAX, uint64(exit)) }

func (c *compiler) exitIf(cond x86.Cond, exit int) { c.Jump(cond, c.Stub(exit)) }

func (c *compiler) AlignLoop() { c.Align(32) }

func (c *compiler) Goto(to x86.Label) { c.Jump(x86.Always, to) }

func (c *compiler) Branch(cond ir.Ref, value bool, to x86.Label) {
	holds := c.test(cond)
	if !value {
		holds = holds.Not()
	}
	c.Jump(holds, to)
}

func (c *compiler) Poll(empty bool, to x86.Label) {
	c.Emit(x86.Sub, 8, fuel, x86.Imm(1))
	if empty {
		c.Jump(x86.Equal, to)
	} else {
		c.Jump(x86.NotEqual, to)
	}
}
