package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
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
	maskable, clampable := g.avx512(), g.Length() >= long && g.VectorLanes() <= 8
	for i := range g.Body.Insts {
		if in := &g.Body.Insts[i]; g.Body.Scopes[i] == opt.PerElement {
			w := g.Body.AccessWidth(in)
			maskable = maskable && (w == 0 || w <= g.Widest() && g.Contiguous(in, w))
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

func (g *generator) RunsTails() bool { return g.tailKind() != scalarTail }
func (g *generator) Streams() bool   { return g.streamedStore() != nil }

func (g *generator) PartialStage(end reg) {
	kind, top := g.tailKind(), g.asm.NewLabel()
	g.Lanes = g.VectorLanes()
	g.Bind(top)
	g.present = g.Def(x86.Mov, 8, end)
	g.Emit(x86.Sub, 8, g.present, g.Col)
	g.Unless(vector.LessEqual, func() {
		g.EmitImm(x86.Mov, 8, g.Lanes, rax)
		g.Emit(x86.Cmp, 8, g.present, rax)
		g.Emit(x86.Cmov[x86.Greater], 8, g.present, rax)
		g.tail, g.Partial = kind, true
		if kind == maskedTail {
			g.EmitImm(x86.Mov, 8, -1, rax)
			g.Emit(x86.Bzhi, 8, rax, rax, g.present)
			g.Emit(x86.Kmovq, 8, tailMask, rax)
			g.Active = g.Build(g.Widest(), func(int) reg { return g.Def(maskToVector.at(g.Widest()), g.VectorBytes, tailMask) })
		}
		g.RunBody()
		g.tail, g.Partial, g.Active = scalarTail, false, value{}
		g.Emit(x86.Add, 8, g.Col, g.present)
		for _, c := range g.Cursors {
			if !c.Scales {
				g.Emit(x86.Mov, 8, rax, g.present)
				g.Emit(x86.Imul, 8, rax, g.strideOf(&c))
				g.Emit(x86.Add, 8, c.Column, rax)
			}
		}
		g.Jump(vector.Always, top)
	})
}

// streamedStore returns the Store that bypasses the cache. Only one can be kept aligned.
func (g *generator) streamedStore() *ir.Inst {
	for i := range g.Body.Insts {
		in := &g.Body.Insts[i]
		if g.Kernel.Mode == ir.Map && in.Op == ir.Store && g.Kernel.Operands[in.Operand].Stream && g.Contiguous(in, g.Body.Insts[in.A].Type.Size()) {
			return in
		}
	}
	return nil
}

// StreamRow goes on until the store is aligned, and streams from there.
// It does nothing if the elements straddle every boundary.
func (g *generator) StreamRow(lanes int) {
	const cacheLine = 64
	store := g.streamedStore()
	width := g.Cursors[store.Operand].Step
	head := g.Def(x86.Lea, 8, g.Element(store, 0))
	g.EmitImm(x86.Test, 8, width-1, head)
	g.Unless(vector.NotEqual, func() {
		g.Emit(x86.Neg, 8, head)
		g.EmitImm(x86.And, 8, cacheLine-1, head)
		g.EmitImm(x86.Shr, 8, vector.Log2(width), head)
		g.Emit(x86.Add, 8, head, g.Col)
		g.Emit(x86.Cmp, 8, head, g.Cols)
		g.Emit(x86.Cmov[x86.Greater], 8, head, g.Cols)
		if g.tailKind() == scalarTail {
			g.Stage(1, head, false, g.RunBody)
		} else {
			g.PartialStage(head)
		}
		g.streaming = store
		g.Stage(lanes, g.Cols, true, g.RunBody)
		g.streaming = nil
	})
}
