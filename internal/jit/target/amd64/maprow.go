package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// A tail is a way to run the columns that do not fill a vector.
type tail uint8

const (
	scalarTail  tail = iota // in narrower stages, down to single columns
	maskedTail              // with masked moves, for the lanes in tailMask
	clampedTail             // a lane at a time, and the spare lanes repeat the last column
)

// tailKind avoids narrower stages where it can, as each compiles the body again.
func (g *generator) tailKind() tail {
	const long = 60 // a body that outweighs moving its lanes one by one
	maskable, clampable := g.avx512(), g.length >= long && g.vectorLanes() <= 8
	for i := range g.body.Insts {
		if in := &g.body.Insts[i]; g.body.scopes[i] == opt.PerElement {
			w := g.body.accessWidth(in)
			maskable = maskable && (w == 0 || w <= g.widest && g.contiguous(in, w))
			clampable = clampable && in.Op != ir.Index
		}
	}
	switch {
	case maskable:
		return maskedTail
	case clampable:
		return clampedTail
	}
	return scalarTail
}

func (g *generator) mapRow() {
	stages, vector, scalar := g.stages(), g.vectorLanes(), g.tailKind() == scalarTail
	if stages[0] > vector && g.defersRare() {
		g.deferringStages(stages[0])
	} else if g.mainStage(stages[0]); stages[0] > vector || !scalar || g.streamedStore() != nil {
		g.vectorStage(g.cols)
	}
	for _, lanes := range stages {
		if scalar && lanes < vector {
			g.stage(lanes, g.cols, false, g.runBody)
		}
	}
}

// vectorStage runs a vector at a time: right up to end, unless the tail is a scalar one.
func (g *generator) vectorStage(end reg) {
	kind, top := g.tailKind(), g.asm.NewLabel()
	g.lanes = g.vectorLanes()
	if kind == scalarTail {
		g.stage(g.lanes, end, false, g.runBody)
		return
	}
	g.bind(top)
	g.present = g.def(x86.Mov, 8, end)
	g.emit(x86.Sub, 8, g.present, g.col)
	g.unless(x86.LessEqual, func() {
		g.emitImm(x86.Mov, 8, g.lanes, rax)
		g.emit(x86.Cmp, 8, g.present, rax)
		g.emit(x86.Cmov[x86.Greater], 8, g.present, rax)
		g.tail = kind
		if kind == maskedTail {
			g.emitImm(x86.Mov, 8, -1, rax)
			g.emit(x86.Bzhi, 8, rax, rax, g.present)
			g.emit(x86.Kmovq, 8, tailMask, rax)
			g.active = g.build(g.widest, func(int) reg { return g.def(maskToVector.at(g.widest), g.vl, tailMask) })
		}
		g.runBody()
		g.tail, g.active = scalarTail, value{}
		g.emit(x86.Add, 8, g.col, g.present)
		for _, c := range g.cursors {
			if !c.scales() {
				g.emit(x86.Mov, 8, rax, g.present)
				g.emit(x86.Imul, 8, rax, g.strideOf(&c))
				g.emit(x86.Add, 8, c.column, rax)
			}
		}
		g.jump(x86.Always, top)
	})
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
	g.vectorStage(end)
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

// streamRow goes on until the store is aligned, and streams from there.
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
		g.emit(x86.Add, 8, head, g.col)
		g.emit(x86.Cmp, 8, head, g.cols)
		g.emit(x86.Cmov[x86.Greater], 8, head, g.cols)
		if g.tailKind() == scalarTail {
			g.stage(1, head, false, g.runBody)
		} else {
			g.vectorStage(head)
		}
		g.streaming = store
		g.stage(lanes, g.cols, true, g.runBody)
		g.streaming = nil
	})
}
