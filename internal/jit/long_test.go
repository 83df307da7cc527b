package jit

import (
	"math"
	"slices"
	"testing"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/ir"
)

// On arm64 this graph's first guards are beyond the reach of a conditional jump, and most of its
// constants beyond that of a load.
func TestLongGraph(t *testing.T) {
	const length = 50_000
	g := ir.NewGraph(4 * length)
	b := g.NewBlock()
	add := func(in ir.Inst) ir.Ref {
		b.Body = append(b.Body, g.Define(in))
		return b.Body[len(b.Body)-1]
	}
	x := add(ir.Inst{Op: ir.Input, Type: ir.I64})
	for i := range uint64(length) { // exit i is taken if x*i overflows
		overflows := add(ir.Inst{Op: ir.MulOverflows, Type: ir.Bool, A: x, B: g.Const(ir.I64, i+1)})
		add(ir.Inst{Op: ir.Guard, A: add(ir.Inst{Op: ir.Not, Type: ir.Bool, A: overflows}), Imm: uint64(g.AddExit(ir.Exit{}))})
	}
	b.Exit = g.AddExit(ir.Exit{})
	if size := len(backEnd(cpu.NEON).Trace(g).Code); size < 3<<19 {
		t.Fatalf("the code has only %d bytes", size)
	}
	for level := range cpu.Supported + 1 {
		code, _ := CompileGraph(g, level)
		for _, want := range []int{2, 40_000, b.Exit} {
			frame := slices.Clone(code.Layout().Frame)
			frame[ir.FirstInput] = uint64(math.MaxInt64 / (want - 1))
			if exit := code.Run(frame, 0); exit != want {
				t.Errorf("%v: took exit %d, want %d", level, exit, want)
			}
		}
	}
}
