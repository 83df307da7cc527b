package portable

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A Graph runs a traced loop nest one scalar step at a time, with a word of the frame for each value.
type Graph struct {
	layout ir.Layout
	steps  []scalarStep
	resume []int // by exit, the step after it
}

type scalarStep struct {
	compute    block.Func
	op         ir.Op // Nop leaves, Phi copies, Loop jumps, and If jumps unless a
	t          ir.Type
	d, a, b, c int32
	imm        uint64
}

// CompileGraph prepares an optimised graph to run.
func CompileGraph(g *ir.Graph) *Graph {
	// Value 0 has a word too, which stays zero: it is the absent offset of a Read.
	base := int32(ir.FirstInput + g.Inputs())
	c := graphCompiler{Graph: &Graph{resume: make([]int, len(g.Exits))}, g: g, base: base}
	c.layout.Frame = make([]uint64, int(base)+len(g.Insts))
	for r, in := range g.Insts {
		if in.Op == ir.Const {
			c.layout.Frame[c.slot(ir.Ref(r))] = in.Imm
		}
	}
	for _, e := range g.Exits {
		var slots []int32
		for _, x := range append(e.Args[:len(e.Args):len(e.Args)], e.State...) {
			slots = append(slots, c.slot(x))
		}
		c.layout.Slots = append(c.layout.Slots, slots)
	}
	starts := make([]uint64, len(g.Blocks))
	for _, b := range g.Blocks {
		starts[b.ID] = uint64(len(c.steps))
		for _, r := range b.Body {
			c.inst(r)
		}
		c.end(b)
	}
	for i := range c.steps {
		if s := &c.steps[i]; s.op == ir.Loop || s.op == ir.If {
			s.imm = starts[s.imm]
		}
	}
	return c.Graph
}

type graphCompiler struct {
	*Graph
	g    *ir.Graph
	base int32
}

func (c *graphCompiler) slot(x ir.Ref) int32 { return c.base + int32(x) }

func (c *graphCompiler) add(s scalarStep) { c.steps = append(c.steps, s) }

func (c *graphCompiler) inst(r ir.Ref) {
	in := c.g.Insts[r]
	s := scalarStep{op: in.Op, t: in.Type, d: c.slot(r), a: c.slot(in.A), b: c.slot(in.B), c: c.slot(in.C), imm: in.Imm}
	switch in.Op {
	case ir.Input:
		s.op, s.a = ir.Phi, ir.FirstInput+int32(in.Imm)
	case ir.Write:
		s.t = c.g.Insts[in.C].Type
	case ir.Call, ir.Poll:
		c.resume[in.Imm] = len(c.steps) + 1
	case ir.Read, ir.Guard:
	default:
		s.compute = block.ForScalar(in.Op, in.Type, c.g.Insts[in.A].Type)
	}
	c.add(s)
}

func (c *graphCompiler) end(b *ir.Block) {
	if b.Next == nil {
		c.add(scalarStep{op: ir.Nop, imm: uint64(b.Exit)})
		return
	}
	if b.Else != nil {
		c.add(scalarStep{op: ir.If, a: c.slot(b.Cond), imm: uint64(b.Else.ID)})
	}
	// An argument that is itself a parameter is saved before any parameter changes.
	from := make([]int32, len(b.Args))
	for i, x := range b.Args {
		from[i] = c.slot(x)
		if c.g.Insts[x].Op == ir.BlockArg {
			from[i] = int32(len(c.layout.Frame))
			c.layout.Frame = append(c.layout.Frame, 0)
			c.add(scalarStep{op: ir.Phi, d: from[i], a: c.slot(x)})
		}
	}
	for i, slot := range from {
		c.add(scalarStep{op: ir.Phi, d: c.slot(b.Next.Params[i]), a: slot})
	}
	if b.Next.ID != b.ID+1 {
		c.add(scalarStep{op: ir.Loop, imm: uint64(b.Next.ID)})
	}
}

// Layout returns how the graph uses its frame.
func (p *Graph) Layout() *ir.Layout { return &p.layout }

// Run goes on after the exit from, or starts if that is 0, and returns the next exit taken.
func (p *Graph) Run(w []uint64, from int) int {
	for pc := p.resume[from]; ; {
		s := &p.steps[pc]
		pc++
		if s.compute != nil {
			s.compute(unsafe.Pointer(&w[s.d]), unsafe.Pointer(&w[s.a]), unsafe.Pointer(&w[s.b]), unsafe.Pointer(&w[s.c]), 1)
			continue
		}
		switch s.op {
		case ir.Phi:
			w[s.d] = w[s.a]
		case ir.Read:
			w[s.d] = block.Read(s.t, w[s.a]+w[s.b]+s.imm)
		case ir.Write:
			block.Write(s.t, w[s.a]+w[s.b]+s.imm, w[s.c])
		case ir.Loop:
			pc = int(s.imm)
		case ir.If:
			if uint8(w[s.a]) == 0 {
				pc = int(s.imm)
			}
		case ir.Guard:
			if uint8(w[s.a]) == 0 {
				return int(s.imm)
			}
		case ir.Poll:
			if w[ir.FuelSlot]--; w[ir.FuelSlot] == 0 {
				return int(s.imm)
			}
		default:
			return int(s.imm)
		}
	}
}
