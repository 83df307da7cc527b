// Package arm64 generates NEON code for kernels, as the ISA of package vector. It needs only
// ARMv8.0. Package trace, below it, generates traced loops.
//
// Every instruction acts on whole vectors, whatever lies above the lanes in use. Min, Max
// and the conversion of floats to integers take a comparison and a selection, because
// NEON's own instructions treat NaNs and large numbers differently from the IR.
package arm64

import (
	"bytes"
	"errors"
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
	"github.com/numjit/numjit/internal/jit/target/arm64/trace"
	"github.com/numjit/numjit/internal/jit/vector"
)

// A BackEnd generates code for cpu.NEON.
type BackEnd struct{}

// A generator compiles one kernel. Its exported methods are those of vector.ISA.
type generator struct {
	vector.Generator[a64.Op]
	asm       a64.Assembler
	constants []a64.Operand
	loaded    [len(vectorTemps)]a64.Operand // the constant that each temporary still holds, if any
}

var generators = sync.Pool{New: func() any { return new(generator) }}

// Capabilities implements target.BackEnd.
func (BackEnd) Capabilities() target.Capabilities {
	return target.Capabilities{Native: true, VectorBytes: vectorBytes, VectorRegisters: 32}
}

// Trace implements target.BackEnd.
func (BackEnd) Trace(g *ir.Graph) *target.Trace { return trace.Compile(g) }

// Kernel implements target.BackEnd.
func (BackEnd) Kernel(k *ir.Kernel, listing *strings.Builder) (code []byte, scratch int, err error) {
	g := generators.Get().(*generator)
	g.asm.Reset()
	g.asm.Listing, g.constants = listing, g.constants[:0]
	if err := g.Generate(k, g, &traits); err != nil {
		return nil, 0, err
	}
	g.assemble(false)
	g.assemble(true)
	code, scratch = bytes.Clone(g.asm.Finish()), g.Reserved
	generators.Put(g)
	if code == nil {
		return nil, 0, errors.New("the code is too long to reach its constants")
	}
	return code, scratch, nil
}
