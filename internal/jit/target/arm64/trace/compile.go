// Package trace compiles the graph of a traced loop nest to scalar arm64 code.
package trace

import (
	"math/bits"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/regalloc"
	"github.com/numjit/numjit/internal/jit/target"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// X18 and X28 to X30 are not ours: see package exec.
var file = regalloc.File{
	Size:    32,
	General: 0x3FFF<<1 | 0x7F<<19, // X1 to X14 and X19 to X25
	Float:   1<<29 - 1,
	Spare:   27,
	Loads:   func(constant *ir.Inst) bool { _, ok := addend(constant); return !ok },
}

// The registers that hold no values.
var (
	frame, fuel         = a64.Reg(0), a64.Reg(26)
	temp0, temp1, temp2 = a64.Reg(16), a64.Reg(17), a64.Reg(27)
	addressTemp         = a64.Reg(15)
	floatTemp0          = a64.Reg(29)
	floatTemp1          = a64.Reg(30)
	floatTemp2          = a64.Reg(31)
)

type place = regalloc.Place

// A compiler is the target.Emitter of arm64.
type compiler struct {
	target.TraceCompiler
	a64.Assembler
}

// Compile compiles an optimised graph.
func Compile(g *ir.Graph) *target.Trace {
	c := &compiler{}
	if t := c.Compile(g, &file, c); t.Code != nil {
		return t
	}
	c = &compiler{Assembler: a64.Assembler{Far: true}}
	return c.Compile(g, &file, c)
}

func (c *compiler) Enter() {
	c.Emit(a64.Mov, temp0, a64.Reg(1))
	c.access(a64.Ldr, fuel, word(ir.FuelSlot))
	c.restore(c.Used)
	c.Emit(a64.Br, temp0)
}

func (c *compiler) Leave() {
	c.access(a64.Str, fuel, word(ir.FuelSlot))
	c.save(c.Used)
	c.Emit(a64.Mov, a64.Reg(0), temp0)
	c.Emit(a64.Ret)
}

// A transfer is the instructions that move one register or two, general and float.
type transfer [2][2]a64.Op

func (c *compiler) save(set uint64) {
	c.eachRegister(set, &transfer{{a64.Str, a64.Stp}, {a64.Vstr, a64.Vstp}})
}

func (c *compiler) restore(set uint64) {
	c.eachRegister(set, &transfer{{a64.Ldr, a64.Ldp}, {a64.Vldr, a64.Vldp}})
}

// eachRegister moves neighbours as a pair. X31 holds no value, so none straddles the two classes.
func (c *compiler) eachRegister(set uint64, ops *transfer) {
	if set != 0 {
		c.Lea(addressTemp, word(c.FirstRegister))
	}
	for set != 0 {
		n := bits.TrailingZeros64(set)
		if home := a64.Mem(addressTemp, 8*n); set>>n&2 != 0 {
			c.Emit(ops[n/32][1], a64.Reg(n%32), a64.Reg(n%32+1), home)
		} else {
			c.Emit(ops[n/32][0], a64.Reg(n%32), home)
		}
		set &^= 3 << n
	}
}

func (c *compiler) SetExit(exit int) { c.MovImm(temp0, uint64(exit)) }

func (c *compiler) AlignLoop() { c.Align(16) }

func (c *compiler) Goto(to a64.Label) { c.Jump(a64.Always, to) }

func (c *compiler) Branch(cond ir.Ref, value bool, to a64.Label) {
	x, negated, compares := c.Condition(cond)
	holds := a64.NotEqual
	if compares {
		holds = c.compare(&c.Graph.Insts[x])
	}
	if value == negated {
		holds = holds.Not()
	}
	if compares {
		c.Jump(holds, to)
	} else {
		c.JumpZero(holds, c.general(x, temp0), to)
	}
}

func (c *compiler) Poll(empty bool, to a64.Label) {
	c.Emit(a64.SubsImm, fuel, fuel, a64.Imm(1))
	if empty {
		c.Jump(a64.Equal, to)
	} else {
		c.Jump(a64.NotEqual, to)
	}
}
