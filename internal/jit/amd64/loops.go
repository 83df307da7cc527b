package amd64

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
	"github.com/numjit/numjit/internal/jit/x86"
)

// function emits the whole kernel: the loop over rows.
func (g *generator) function() {
	const rowWeight = 1.0 / 64
	g.status, g.laneBuffers = g.reserve(8), g.reserve(2*g.vl)
	g.weight = rowWeight
	g.emitImm(x86.Mov, 8, 0, g.mem(scratch, g.status))
	// The allocator may hand out the registers that the arguments arrive in.
	arguments := [...]reg{argsIn, rowsIn, colsIn, indexIn}
	for i, r := range arguments {
		g.emit(x86.Mov, 8, g.mem(scratch, g.laneBuffers+8*i), r)
	}
	for i := range arguments {
		arguments[i] = g.def(x86.Mov, 8, g.mem(scratch, g.laneBuffers+8*i))
	}
	args, rows := arguments[0], arguments[1]
	g.cols, g.index = arguments[2], arguments[3]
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

func (g *generator) mapRow() {
	stages, vector := g.stages(), g.vectorLanes()
	switch {
	case stages[0] > vector && g.defersRare():
		g.deferringStages(stages[0])
	case stages[0] > vector || g.streamedStore() != nil:
		g.mainStage(stages[0])
		g.stage(vector, g.cols, false, g.runBody)
	default:
		g.mainStage(vector)
	}
	if g.canMaskTail() {
		g.maskedTail()
		return
	}
	for _, lanes := range stages {
		if lanes < vector {
			g.stage(lanes, g.cols, false, g.runBody)
		}
	}
}

func (g *generator) mainStage(lanes int) {
	if store := g.streamedStore(); store != nil {
		g.streamRow(store, lanes)
	} else {
		g.stage(lanes, g.cols, true, g.runBody)
	}
}

// deferringStages emits a main stage without rare regions, and a stage of one vector with
// them. That takes over for a stretch, since rare values tend to come together.
func (g *generator) deferringStages(lanes int) {
	const stretch = 8
	again, detour, narrow := g.asm.NewLabel(), g.asm.NewLabel(), g.asm.NewLabel()
	g.bind(again)
	end := g.def(x86.Mov, 8, g.cols)
	g.deferRare = func() { g.jump(x86.NotEqual, detour) }
	g.mainStage(lanes)
	g.deferRare = nil
	g.jump(x86.Always, narrow)
	g.bind(detour)
	g.fits(stretch*lanes, end)
	g.emit(x86.Cmov[x86.Less], 8, end, rax)
	g.bind(narrow)
	g.stage(g.vectorLanes(), end, false, g.runBody)
	g.emit(x86.Cmp, 8, end, g.cols)
	g.jump(x86.NotEqual, again)
}

// streamedStore returns the Store that bypasses the cache. Only one can be kept aligned.
func (g *generator) streamedStore() *ir.Inst {
	for i := range g.body.Insts {
		in := &g.body.Insts[i]
		if g.Mode == ir.Map && in.Op == ir.Store && g.Operands[in.Operand].Stream && g.contiguous(in, g.body.Insts[in.A].Type.Size()) {
			return in
		}
	}
	return nil
}

// streamRow goes a column at a time until the store is aligned, and streams from there.
// It does nothing if the elements straddle every boundary.
func (g *generator) streamRow(store *ir.Inst, lanes int) {
	const cacheLine = 64
	width := g.cursors[store.Operand].step
	head := g.def(x86.Lea, 8, g.element(store, 0))
	g.emitImm(x86.Test, 8, width-1, head)
	g.unless(x86.NotEqual, func() {
		g.emit(x86.Neg, 8, head)
		g.emitImm(x86.And, 8, cacheLine-1, head)
		g.emitImm(x86.Shr, 8, log2(width), head)
		g.emit(x86.Cmp, 8, head, g.cols)
		g.emit(x86.Cmov[x86.Greater], 8, head, g.cols)
		g.stage(1, head, false, g.runBody)
		g.streaming = store
		g.stage(lanes, g.cols, true, g.runBody)
		g.streaming = nil
	})
}

// canMaskTail reports whether every access of a vector's lanes is one masked move.
func (g *generator) canMaskTail() bool {
	for i := range g.body.Insts {
		in := &g.body.Insts[i]
		if w := g.body.accessWidth(in); w != 0 && g.body.scopes[i] == opt.PerElement && (w > g.widest || !g.contiguous(in, w)) {
			return false
		}
	}
	return g.avx512()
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

// maskedTail runs the columns that fill less than a vector.
func (g *generator) maskedTail() {
	left := g.def(x86.Mov, 8, g.cols)
	g.emit(x86.Sub, 8, left, g.col)
	g.unless(x86.Equal, func() {
		g.emitImm(x86.Mov, 8, -1, rax)
		g.emit(x86.Bzhi, 8, rax, rax, left)
		g.emit(x86.Kmovq, 8, k2, rax)
		g.lanes, g.masked = g.vectorLanes(), true
		g.active = g.build(g.widest, func(int) reg { return g.def(maskToVector.at(g.widest), g.vl, k2) })
		g.runBody()
		g.masked, g.active = false, value{}
	})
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
