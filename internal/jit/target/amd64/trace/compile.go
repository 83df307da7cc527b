// Package trace compiles the graph of a traced loop nest to scalar x86-64 code.
//
// Each value lives in one register or one word of the frame, and constants lie in the
// frame too. An integer is always extended to 64 bits, by its signedness. Every exit
// stores the registers in the frame and every entry loads them again, so neither a
// guard nor a call disturbs the allocation, and a guard costs only its jump.
package trace

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/exec"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// Registers are numbered from 0 in the general file and from 16 in the vector file.
const (
	registers   = 16
	freeGeneral = 1<<1 | 1<<3 | 1<<6 | 0x7F<<8 // RCX, RBX, RSI, R8 to R14
	freeVector  = 0x3FFF << registers
)

// The registers that hold no values. RAX and RDX are scratch too.
var (
	frame, fuel        = x86.RDI, x86.R15
	scratchX, scratchY = x86.Reg(14), x86.Reg(15)
)

// A place is a word of the frame. The words where exits store the registers stand for those registers.
type place int32

// A Graph is compiled code.
type Graph struct {
	layout ir.Layout
	code   *exec.Code
	resume []int // by exit, the address after it
}

type compiler struct {
	allocator
	x86.Assembler
	out       *Graph
	registers place  // the word of register 0
	used      uint32 // the set of registers that hold values
	constants map[uint64]place
	blocks    []x86.Label
	exits     []x86.Label // 0 for an exit that needs no stub
	leave     x86.Label
	links
}

// Compile compiles an optimised graph, for a processor with AVX2. It fails if the
// system refuses executable memory.
func Compile(g *ir.Graph) (*Graph, error) {
	c := &compiler{allocator: allocator{g: g, order: arrange(g)}, constants: map[uint64]place{}}
	c.out = &Graph{resume: make([]int, len(g.Exits))}
	c.registers = place(ir.FirstInput + g.Inputs())
	c.out.layout.Frame = make([]uint64, c.registers+2*registers)
	c.allocate()

	c.leave, c.exits = c.NewLabel(), make([]x86.Label, len(g.Exits))
	for range g.Blocks {
		c.blocks = append(c.blocks, c.NewLabel())
	}
	c.enterAndLeave()
	c.wanted, c.back = c.newWord(0), c.newWord(0)
	c.out.resume[0] = c.Len()
	for i, b := range c.order {
		c.block(b, c.order[(i+1)%len(c.order)])
	}
	c.stubs()
	c.describeExits()
	c.newWord(0) // a vector instruction reads 16 bytes

	var err error
	if c.out.code, err = exec.Load(c.Finish(), 0); err != nil {
		return nil, err
	}
	for i := range c.out.resume {
		c.out.resume[i] += int(c.out.code.Address())
	}
	for _, p := range c.addresses {
		c.out.layout.Frame[p] += uint64(c.out.code.Address())
	}
	return c.out, nil
}

// Layout returns how the graph uses its frame.
func (p *Graph) Layout() *ir.Layout { return &p.layout }

// Run goes on after the exit from, or starts if that is 0, and returns the next exit taken.
func (p *Graph) Run(frame []uint64, from int) int {
	return int(p.code.Call(0, unsafe.Pointer(&frame[0]), p.resume[from], 0, 0))
}

func (c *compiler) enterAndLeave() {
	c.Emit(x86.Mov, 8, x86.RAX, x86.RSI)
	c.Emit(x86.Mov, 8, fuel, word(ir.FuelSlot))
	c.restore(c.used)
	c.Emit(x86.JmpTo, 8, x86.RAX)

	c.Bind(c.leave)
	c.Emit(x86.Mov, 8, word(ir.FuelSlot), fuel)
	c.save(c.used)
	c.Emit(x86.Ret, 0) // only 128-bit instructions ran, so there are no upper halves to clear
}

func (c *compiler) save(set uint32) {
	c.eachRegister(set, func(move x86.Op, size int, reg, home x86.Operand) { c.Emit(move, size, home, reg) })
}

func (c *compiler) restore(set uint32) {
	c.eachRegister(set, func(move x86.Op, size int, reg, home x86.Operand) { c.Emit(move, size, reg, home) })
}

func (c *compiler) eachRegister(set uint32, visit func(move x86.Op, size int, reg, home x86.Operand)) {
	for rest := set; rest != 0; rest &= rest - 1 {
		if p := c.registers + place(bits.TrailingZeros32(rest)); c.isVector(p) {
			visit(x86.Vmovsd, 16, c.at(p), word(p))
		} else {
			visit(x86.Mov, 8, c.at(p), word(p))
		}
	}
}

func (c *compiler) stubs() {
	for exit, label := range c.exits {
		if label != 0 {
			c.Bind(label)
			c.exit(exit)
		}
	}
}

func (c *compiler) exit(exit int) {
	c.MovImm(x86.RAX, uint64(exit))
	c.Jump(x86.Always, c.leave)
}

func (c *compiler) exitIf(cond x86.Cond, exit uint64) {
	c.exits[exit] = c.NewLabel()
	c.Jump(cond, c.exits[exit])
}

func (c *compiler) describeExits() {
	total := 0
	for _, e := range c.g.Exits {
		total += len(e.Args) + len(e.State)
	}
	all := make([]int32, 0, total)
	c.out.layout.Slots = make([][]int32, len(c.g.Exits))
	for i, e := range c.g.Exits {
		for _, refs := range [...][]ir.Ref{e.Args, e.State} {
			for _, x := range refs {
				all = append(all, int32(c.placeOf(x)))
			}
		}
		c.out.layout.Slots[i], all = all, all[len(all):]
	}
}

func (c *compiler) block(b, following *ir.Block) {
	if b.Entry != nil {
		c.Align(32)
	}
	c.Bind(c.blocks[b.ID])
	for i, r := range b.Body {
		c.inst(r, c.start[b.ID]+1+int32(i))
	}
	next := b.Next
	switch {
	case next == nil && c.g.Exits[b.Exit].Link != nil:
		c.linkedReturn(b.Exit)
		return
	case next == nil:
		c.exit(b.Exit)
		return
	case b.Else == nil:
		c.pass(b.Args, next.Params)
	case b.Else == following:
		c.Jump(c.test(b.Cond), c.blocks[next.ID])
		return
	default:
		c.Jump(c.test(b.Cond).Not(), c.blocks[b.Else.ID])
	}
	if next != following {
		c.Jump(x86.Always, c.blocks[next.ID])
	}
}

func (c *compiler) inst(r ir.Ref, position int32) {
	switch in := &c.g.Insts[r]; {
	case in.Op == ir.Guard:
		c.exitIf(c.test(in.A).Not(), in.Imm)
	case in.Op == ir.Poll:
		c.Emit(x86.Sub, 8, fuel, x86.Imm(1))
		c.exitIf(x86.Equal, in.Imm)
		c.out.resume[in.Imm] = c.Len()
	case in.Op == ir.Call && c.g.Exits[in.Imm].Link != nil:
		c.linkedCall(in.Imm, position)
		c.out.resume[in.Imm] = c.Len()
	case in.Op == ir.Call:
		c.exit(int(in.Imm))
		c.out.resume[in.Imm] = c.Len()
	case in.Op == ir.Write:
		c.write(in)
	case !c.values[r].needed:
	case in.Op == ir.Input:
		c.read(c.placeOf(r), in.Type, word(ir.FirstInput+place(in.Imm)))
	case in.Op == ir.Read:
		c.read(c.placeOf(r), in.Type, c.address(in))
	case in.Type.IsFloat():
		c.floatOp(c.placeOf(r), in)
	default:
		c.integerOp(c.placeOf(r), r)
	}
}

// pass moves the arguments of a jump to its parameters, as if all at once.
func (c *compiler) pass(args, params []ir.Ref) {
	type move struct{ to, from place }
	var moves []move
	for i, x := range args {
		if m := (move{c.placeOf(params[i]), c.placeOf(x)}); m.to != m.from {
			moves = append(moves, m)
		}
	}
	for len(moves) > 0 {
		ready := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other.from == m.to })
		})
		if ready < 0 {
			ready = 0
			c.move(c.registers, moves[0].to) // RAX breaks the cycle
			for i := range moves {
				if moves[i].from == moves[0].to {
					moves[i].from = c.registers
				}
			}
		}
		c.move(moves[ready].to, moves[ready].from)
		moves = slices.Delete(moves, ready, ready+1)
	}
}
