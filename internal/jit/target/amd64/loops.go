package amd64

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// function emits the whole kernel: the loop over rows.
func (g *generator) function() {
	const rowWeight = 1.0 / 64
	g.status, g.laneBuffers = g.reserve(8), g.reserve(2*g.vl)
	back := g.reserve(8)
	g.weight = rowWeight
	g.emit(x86.Mov, 8, g.mem(scratch, back), backIn)
	g.emitImm(x86.Mov, 8, 0, g.mem(scratch, g.status))
	// The allocator starts from R14, so no copy overwrites an argument.
	args, rows := g.def(x86.Mov, 8, argsIn), g.def(x86.Mov, 8, rowsIn)
	g.cols = g.def(x86.Mov, 8, colsIn)
	field := func(operand int, offset uintptr) reg {
		return g.mem(args, operand*int(unsafe.Sizeof(ir.Arg{}))+int(offset))
	}
	for i, operand := range g.Operands {
		c := cursor{step: operand.Step, row: g.def(x86.Mov, 8, field(i, unsafe.Offsetof(ir.Arg{}.Ptr)))}
		if c.step == ir.AnyStep {
			c.stride = g.def(x86.Mov, 8, field(i, unsafe.Offsetof(ir.Arg{}.Step)))
		}
		g.cursors = append(g.cursors, c)
	}

	top := g.asm.NewLabel()
	g.bind(top)
	g.row()
	for i, c := range g.cursors {
		g.emit(x86.Add, 8, c.row, field(i, unsafe.Offsetof(ir.Arg{}.Row)))
	}
	g.emitImm(x86.Sub, 8, 1, rows)
	g.jump(x86.Greater, top)

	if g.streamedStore() != nil {
		g.emit(x86.Sfence, 0)
	}
	g.emit(x86.Mov, 8, rax, g.mem(scratch, g.status))
	g.emit(x86.Vzeroupper, 16)
	g.emit(x86.Mov, 8, rdx, g.mem(scratch, back))
	g.emitImm(x86.Cmp, 8, 0, rdx)
	g.unless(x86.Equal, func() { g.emit(x86.JmpTo, 8, rdx) }) // to a trace; see ir.Routine
	g.emit(x86.Ret, 0)
}

func (g *generator) row() {
	g.col = g.defImm(x86.Mov, 8, 0)
	for i := range g.cursors {
		if c := &g.cursors[i]; !c.scales() {
			c.column = g.def(x86.Mov, 8, c.row)
		}
	}
	g.hoistInvariants(g.body)
	switch g.Mode {
	case ir.Map:
		g.mapRow()
	case ir.Serial:
		g.holdAccumulators()
		g.stage(1, g.cols, true, g.runBody)
	case ir.Fold:
		g.finishRow(g.foldRow())
	case ir.Pairwise:
		g.finishRow(g.pairwiseRow())
	}
}

func (g *generator) runBody() { g.run(g.body, nil) }

// stage emits a loop that runs body on so many lanes for as long as they fit before end.
func (g *generator) stage(lanes int, end reg, main bool, body func()) {
	weight := g.weight
	g.fits(lanes, end)
	g.unless(x86.Greater, func() {
		start, top, kind := len(g.insts), g.asm.NewLabel(), label
		g.weight, g.hoisting = 4*weight, main
		if main {
			g.weight, kind = 1, loopLabel
		}
		g.pseudo(kind, 0, int64(top))
		g.lanes = lanes
		body()
		g.advance(lanes)
		g.fits(lanes, end)
		g.jump(x86.LessEqual, top)
		g.insts = slices.Insert(g.insts, start, g.preloads...)
		g.preloads, g.hoisting, g.weight = g.preloads[:0], false, weight
		clear(g.hoisted)
	})
}

// fits compares the column after so many lanes with end.
func (g *generator) fits(lanes int, end reg) {
	g.emit(x86.Lea, 8, rax, g.mem(g.col, lanes))
	g.emit(x86.Cmp, 8, rax, end)
}

func (g *generator) advance(lanes int) {
	g.emitImm(x86.Add, 8, lanes, g.col)
	for _, c := range g.cursors {
		switch {
		case c.scales():
		case c.step != ir.AnyStep:
			g.emitImm(x86.Add, 8, lanes*c.step, c.column)
		case lanes == 1:
			g.emit(x86.Add, 8, c.column, c.stride)
		default:
			g.emitImm(x86.ImulImm, 8, lanes, rax, c.stride)
			g.emit(x86.Add, 8, c.column, rax)
		}
	}
}

// accessWidth is the bytes that a Load or a Store moves, and 0 for other instructions.
func (r *routine) accessWidth(in *ir.Inst) int {
	switch in.Op {
	case ir.Load:
		return in.Type.Size()
	case ir.Store:
		return r.Insts[in.A].Type.Size()
	}
	return 0
}

// A place is where a Load or a Store points within an operand.
type place struct {
	operand uint8
	offset  uint64
}

// holdAccumulators keeps a copy in a register of what a Serial kernel loads and stores
// again in every column, so that the next column need not wait for the store.
func (g *generator) holdAccumulators() {
	var widths [ir.MaxOperands]int // of all an operand's accesses, or -1 if they may overlap
	for i := range g.body.Insts {
		in := &g.body.Insts[i]
		if w := g.body.accessWidth(in); w != 0 {
			if seen := widths[in.Operand]; seen != 0 && seen != w || in.Imm%uint64(w) != 0 || offsetOf(in) != 0 {
				w = -1
			}
			widths[in.Operand] = w
		}
	}
	for i := range g.body.Insts {
		in := &g.body.Insts[i]
		if in.Op == ir.Load && g.body.scopes[i] == opt.PerElement && widths[in.Operand] > 0 && g.cursors[in.Operand].step == 0 {
			g.held[place{in.Operand, in.Imm}] = g.load(in, value{})
		}
	}
}
