package jit

import (
	"slices"
	"testing"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/ir"
)

// On arm64 this graph's guard is beyond the reach of a conditional jump, and most of its
// constants beyond that of a load.
func TestLongGraph(t *testing.T) {
	const length = 80_000
	g := ir.NewGraph(2 * length)
	b := g.NewBlock()
	add := func(in ir.Inst) ir.Ref {
		b.Body = append(b.Body, g.Define(in))
		return b.Body[len(b.Body)-1]
	}
	x := add(ir.Inst{Op: ir.Input, Type: ir.I64})
	positive := add(ir.Inst{Op: ir.Lt, Type: ir.Bool, A: g.Const(ir.I64, 0), B: x})
	early := g.AddExit(ir.Exit{State: []ir.Ref{x}})
	add(ir.Inst{Op: ir.Guard, A: positive, Imm: uint64(early)})
	want := uint64(1)
	for i := range uint64(length) {
		x, want = add(ir.Inst{Op: ir.Add, Type: ir.I64, A: x, B: g.Const(ir.I64, i<<40|i)}), want+(i<<40|i)
		if i%2 == 0 {
			x, want = add(ir.Inst{Op: ir.Neg, Type: ir.I64, A: x}), -want
		}
	}
	b.Exit = g.AddExit(ir.Exit{State: []ir.Ref{x}})
	for level := range cpu.Supported + 1 {
		code, native := CompileGraph(g, level)
		for input, wantExit := range []int{early, b.Exit} {
			frame := slices.Clone(code.Layout().Frame)
			frame[ir.FirstInput] = uint64(input)
			exit := code.Run(frame, 0)
			if got := frame[code.Layout().Slots[exit][0]]; exit != wantExit || got != want*uint64(input) || native != (level != cpu.Portable) {
				t.Errorf("%v, native %v: input %d gave %#x at exit %d", level, native, input, got, exit)
			}
		}
	}
}
