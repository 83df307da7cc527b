// Package amd64 generates AVX2 or AVX-512 code for kernels, as the ISA of package vector.
// Both instruction sets share all of it, and differ only where AVX-512 has a better
// instruction or lacks the old one. Package trace, below it, generates traced loops.
package amd64

import (
	"bytes"
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target"
	"github.com/numjit/numjit/internal/jit/target/amd64/trace"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

// A generator compiles one kernel. Its exported methods are those of vector.ISA and vector.Extras.
type generator struct {
	vector.Generator[x86.Op]
	asm       x86.Assembler
	constants []x86.Operand

	tail      tail     // unless it is scalarTail, not all lanes exist
	present   reg      // how many do, then
	streaming *ir.Inst // the Store that is aligned, and bypasses the cache
}

var generators = sync.Pool{New: func() any { return new(generator) }}

// A BackEnd generates code for a level, cpu.AVX2 or cpu.AVX512.
type BackEnd cpu.Level

// Capabilities implements target.BackEnd.
func (b BackEnd) Capabilities() target.Capabilities {
	if cpu.Level(b) == cpu.AVX512 {
		return target.Capabilities{Native: true, VectorBytes: 64, VectorRegisters: 32, Extremes64: true}
	}
	return target.Capabilities{Native: true, VectorBytes: 32, VectorRegisters: 16}
}

// Trace implements target.BackEnd.
func (BackEnd) Trace(g *ir.Graph) *target.Trace { return trace.Compile(g) }

// Kernel implements target.BackEnd.
func (b BackEnd) Kernel(k *ir.Kernel, listing *strings.Builder) (code []byte, scratch int, err error) {
	g := generators.Get().(*generator)
	g.asm.Reset()
	g.asm.Listing, g.constants = listing, g.constants[:0]
	if err := g.Generate(k, g, traits[cpu.Level(b)]); err != nil {
		return nil, 0, err
	}
	g.assemble(false)
	g.assemble(true)
	code, scratch = bytes.Clone(g.asm.Finish()), g.Reserved
	generators.Put(g)
	return code, scratch, nil
}
