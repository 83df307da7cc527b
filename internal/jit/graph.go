package jit

import (
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/exec"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/portable"
	"github.com/numjit/numjit/internal/jit/target"
)

// A Runner is a compiled graph.
type Runner interface {
	// Layout returns how the graph uses its frame.
	Layout() *ir.Layout
	// Run goes on after the exit from, or starts if that is 0, and returns the next exit taken.
	Run(frame []uint64, from int) (exit int)
}

// CompileGraph compiles an optimised graph for a level that this machine supports. If
// native code cannot be had, the runner is a portable one.
func CompileGraph(g *ir.Graph, level cpu.Level) (r Runner, native bool) {
	if b := backEnd(level); b != nil {
		if loaded, err := load(b.Trace(g)); err == nil {
			return loaded, true
		}
		Fallbacks.Add(1)
	}
	return portable.CompileGraph(g), false
}

type nativeGraph struct {
	layout ir.Layout
	code   *exec.Code
	resume []int // by exit, the address after it
}

func load(t *target.Trace) (*nativeGraph, error) {
	code, err := exec.Load("traced loop", t.Code, 0)
	if err != nil {
		return nil, err
	}
	for i := range t.Resume {
		t.Resume[i] += int(code.Address())
	}
	for _, p := range t.Addresses {
		t.Layout.Frame[p] += uint64(code.Address())
	}
	return &nativeGraph{t.Layout, code, t.Resume}, nil
}

func (p *nativeGraph) Layout() *ir.Layout { return &p.layout }

func (p *nativeGraph) Run(frame []uint64, from int) int {
	return int(p.code.Call(0, unsafe.Pointer(&frame[0]), p.resume[from], 0, 0))
}
