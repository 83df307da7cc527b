// Package jit compiles kernels and traced loops for the best back end that the machine allows.
package jit

import (
	"cmp"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/exec"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
	"github.com/numjit/numjit/internal/jit/portable"
)

// A Program is a compiled kernel. Its code is freed when it is collected.
type Program struct {
	native   *exec.Code
	portable *portable.Program
	kernel   *ir.Kernel
	level    cpu.Level
}

// Compile compiles k, which must not change afterwards, for a level that this machine
// supports. If native code cannot be had, the program is a portable one.
func Compile(k *ir.Kernel, level cpu.Level) *Program {
	p := &Program{kernel: k, level: level}
	folded := opt.FoldKernel(k)
	if native := backEnd(level); native != nil {
		code, scratch, err := native.Kernel(folded, nil)
		if err == nil {
			p.native, err = exec.Load(cmp.Or(k.Name, "kernel"), code, scratch)
		}
		if err == nil {
			return p
		}
		Fallbacks.Add(1)
	}
	p.portable, p.level = portable.Compile(folded), cpu.Portable
	return p
}

// Run runs the kernel over rows × cols elements and returns the bits that its Fail
// instructions set. It is safe for concurrent use. Go cannot preempt native code, so
// a run should take about 100 µs at most.
func (p *Program) Run(args []ir.Arg, rows, cols int) (status uint64) {
	if p.native == nil {
		return p.portable.Run(args, rows, cols)
	}
	args = args[:len(p.kernel.Operands):len(args)] // native code checks no bounds
	return p.native.Call(0, unsafe.Pointer(unsafe.SliceData(args)), rows, cols, 0)
}

// Level returns the back end that runs the kernel, which may not be the one asked for.
func (p *Program) Level() cpu.Level { return p.level }

// Operands returns the number of the kernel's operands.
func (p *Program) Operands() int { return len(p.kernel.Operands) }

// Address returns where native code starts, or 0. See ir.Routine.
func (p *Program) Address() uintptr {
	if p.native == nil {
		return 0
	}
	return p.native.Address()
}

// Disassemble lists the machine code. A portable program has none.
func (p *Program) Disassemble() string {
	var listing strings.Builder
	if p.native != nil {
		_, _, _ = backEnd(p.level).Kernel(opt.FoldKernel(p.kernel), &listing) // it has succeeded before
	}
	return listing.String()
}
