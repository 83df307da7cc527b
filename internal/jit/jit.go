// Package jit compiles kernels for the best back end that the machine allows.
package jit

import (
	"github.com/numjit/numjit/internal/cpu"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/portable"
)

// A Program is a compiled kernel. Its code is freed when it is collected.
type Program struct {
	portable *portable.Program
}

// Compile compiles k, which must not change afterwards.
func Compile(k *ir.Kernel, level cpu.Level) *Program {
	return &Program{portable: portable.Compile(k)}
}

// Run runs the kernel over rows × cols elements and returns the bits that its Fail
// instructions set. It is safe for concurrent use. Go cannot preempt native code, so
// a run should take about 100 µs at most.
func (p *Program) Run(args []ir.Arg, rows, cols, index int) (status uint64) {
	return p.portable.Run(args, rows, cols, index)
}

// Disassemble lists the machine code, of which the portable back end has none.
func (p *Program) Disassemble() string { return "" }
