package target

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/regalloc"
)

// A Trace is the scalar code of a graph. It takes a frame and the address at which to go
// on, and returns the exit taken.
//
// Each value lives in one register or one word of the frame, and constants lie in the
// frame too. An integer is always extended to 64 bits, by its signedness. Every exit
// stores the registers in the frame and every entry loads them again, so neither a
// guard nor a call disturbs the allocation, and a guard costs only its jump.
type Trace struct {
	Code      []byte
	Layout    ir.Layout
	Resume    []int            // by exit, the offset in the code after it. That of exit 0 is the start
	Addresses []regalloc.Place // the words of the frame that hold an offset in the code
}

// A Label is a place in the code, as an assembler numbers them from 0.
type Label = int32

// An Emitter is the part of compiling a trace that knows the instruction set.
type Emitter interface {
	Len() int
	NewLabel() Label
	Bind(Label)
	Finish() []byte
	AlignLoop()

	// Enter loads the registers, and jumps to the address that the code was given.
	Enter()
	// Leave stores the registers, and returns the exit that SetExit named.
	Leave()
	SetExit(exit int)

	Goto(Label)
	// Branch jumps if a Bool has the given value.
	Branch(cond ir.Ref, value bool, to Label)
	// Poll takes one from the fuel, and jumps if it is then empty, or else if it is not.
	Poll(empty bool, to Label)
	// Move copies a word between any two places.
	Move(to, from regalloc.Place)
	// Read emits an ir.Read or an ir.Input.
	Read(to regalloc.Place, in *ir.Inst)
	Write(in *ir.Inst)
	FloatOp(to regalloc.Place, in *ir.Inst)
	// IntegerOp computes an integer or a Bool.
	IntegerOp(to regalloc.Place, r ir.Ref)

	// LinkedCall and LinkedReturn carry out an exit's ir.Link, or else jump to its Stub.
	LinkedCall(exit int, position int32)
	LinkedReturn(exit int)
}

// A KernelCaller is an Emitter whose kernels can jump back to a trace.
type KernelCaller interface {
	// EnterKernel carries out an exit's ir.Routine, which has Code, or else jumps to its Stub.
	EnterKernel(exit int, position int32)
}

// A TraceCompiler lays out the blocks and the exits of a graph.
type TraceCompiler struct {
	*regalloc.Allocation
	// In the frame of a linked call: the Result that its caller takes, and where that goes on.
	Wanted, Back regalloc.Place

	emit   Emitter
	out    *Trace
	blocks []Label
	turns  []Label // by the head of a loop, what follows its poll
	stubs  []Label // by exit, or 0 if it needs none
	leave  Label
}

// Compile allocates the registers of file to g, and has e emit its code.
func (c *TraceCompiler) Compile(g *ir.Graph, file *regalloc.File, e Emitter) *Trace {
	c.Allocation, c.emit = regalloc.Allocate(g, file), e
	c.out = &Trace{Resume: make([]int, len(g.Exits))}
	c.leave, c.stubs = e.NewLabel(), make([]Label, len(g.Exits))
	for range g.Blocks {
		c.blocks, c.turns = append(c.blocks, e.NewLabel()), append(c.turns, e.NewLabel())
	}
	e.Enter()
	e.Bind(c.leave)
	e.Leave()
	c.Wanted, c.Back = c.NewWord(0), c.NewWord(0)
	c.out.Resume[0] = e.Len()
	for i, b := range c.Order {
		c.block(b, c.Order[(i+1)%len(c.Order)])
	}
	for exit, stub := range c.stubs {
		if stub != 0 {
			e.Bind(stub)
			c.exit(exit)
		}
	}
	c.out.Code, c.out.Layout = e.Finish(), c.Layout()
	return c.out
}

// Entry is the label of the first block.
func (c *TraceCompiler) Entry() Label { return c.blocks[0] }

// Stub returns the label of code that takes an exit.
func (c *TraceCompiler) Stub(exit int) Label {
	if c.stubs[exit] == 0 {
		c.stubs[exit] = c.emit.NewLabel()
	}
	return c.stubs[exit]
}

// SetAddress has a word of the frame hold the address of an offset in the code.
func (c *TraceCompiler) SetAddress(word regalloc.Place, offset int) {
	c.Frame[word], c.out.Addresses = uint64(offset), append(c.out.Addresses, word)
}

func (c *TraceCompiler) exit(exit int) {
	c.emit.SetExit(exit)
	c.emit.Goto(c.leave)
}

// pollOf returns the exit of the poll with which b starts a loop, or 0. The back edges of
// such a loop make that poll themselves, as it can be their jump too.
func (c *TraceCompiler) pollOf(b *ir.Block) int {
	if b.Entry == nil || len(b.Body) == 0 || c.Graph.Insts[b.Body[0]].Op != ir.Poll {
		return 0
	}
	return int(c.Graph.Insts[b.Body[0]].Imm)
}

func (c *TraceCompiler) block(b, following *ir.Block) {
	c.emit.Bind(c.blocks[b.ID])
	for i, r := range b.Body {
		if c.inst(r, c.Position(b, i)); i == 0 && c.pollOf(b) != 0 {
			c.emit.AlignLoop()
			c.emit.Bind(c.turns[b.ID])
		}
	}
	next := b.Next
	switch {
	case next == nil && c.Graph.Exits[b.Exit].Link != nil:
		c.emit.LinkedReturn(b.Exit)
		return
	case next == nil:
		c.exit(b.Exit)
		return
	case b.Else == nil:
		c.Pass(b.Args, next.Params, c.emit.Move)
		if poll := c.pollOf(next); poll != 0 && b != next.Entry {
			c.emit.Poll(false, c.turns[next.ID])
			c.emit.Goto(c.Stub(poll))
			return
		}
	case b.Else == following:
		c.emit.Branch(b.Cond, true, c.blocks[next.ID])
		return
	default:
		c.emit.Branch(b.Cond, false, c.blocks[b.Else.ID])
	}
	if next != following {
		c.emit.Goto(c.blocks[next.ID])
	}
}

func (c *TraceCompiler) inst(r ir.Ref, position int32) {
	in := &c.Graph.Insts[r]
	switch exit := int(in.Imm); {
	case in.Op == ir.Guard:
		c.emit.Branch(in.A, false, c.Stub(exit))
	case in.Op == ir.Poll:
		c.emit.Poll(true, c.Stub(exit))
		c.out.Resume[exit] = c.emit.Len()
	case in.Op == ir.Call && c.Graph.Exits[exit].Link != nil:
		c.emit.LinkedCall(exit, position)
		c.out.Resume[exit] = c.emit.Len()
	case in.Op == ir.Call:
		caller, able := c.emit.(KernelCaller)
		if routine := c.Graph.Exits[exit].Routine; able && routine != nil && routine.Code != 0 {
			caller.EnterKernel(exit, position)
		} else {
			c.exit(exit)
		}
		c.out.Resume[exit] = c.emit.Len()
	case in.Op == ir.Write:
		c.emit.Write(in)
	case !c.Needed(r):
	case in.Op == ir.Read || in.Op == ir.Input:
		c.emit.Read(c.PlaceOf(r), in)
	case in.Type.IsFloat():
		c.emit.FloatOp(c.PlaceOf(r), in)
	default:
		c.emit.IntegerOp(c.PlaceOf(r), r)
	}
}
