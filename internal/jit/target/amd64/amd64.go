// Package amd64 compiles kernels to AVX2 or AVX-512 code.
//
// A row runs through a series of stages, each a loop over fewer lanes than the last. The
// body is lowered once for each stage, to instructions on virtual registers; these are
// then allocated and encoded. Both instruction sets share all of that, and differ only
// where AVX-512 has a better instruction or lacks the old one.
package amd64

import (
	"bytes"
	"errors"
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target"
	"github.com/numjit/numjit/internal/jit/target/amd64/trace"
)

// maxDistance bounds constant steps and offsets, so that a stage's addresses fit 32 bits.
const maxDistance = 1 << 22

// A generator compiles one kernel.
type generator struct {
	machine
	*ir.Kernel
	shape
	body, combine *routine

	cursors             []cursor
	col, cols           reg
	status, laneBuffers int // offsets in scratch memory
	held                map[place]value
	windows             map[uint8][]value // by operand, of the current columns
	tables              map[tableKey]reg
	arena               []reg

	lanes     int      // of the stage being lowered
	active    value    // the mask of the running lanes, unless all are
	deferRare func()   // if set, jumps away unless the zero flag is, in the place of an If
	tail      tail     // unless it is scalarTail, not all lanes exist
	present   reg      // how many do, then
	streaming *ir.Inst // the Store that is aligned, and bypasses the cache
}

var generators = sync.Pool{New: func() any {
	return &generator{held: map[place]value{}, windows: map[uint8][]value{}, tables: map[tableKey]reg{}}
}}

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
	for _, operand := range k.Operands {
		if operand.Size > maxDistance || operand.Step != ir.AnyStep && max(operand.Step, -operand.Step) > maxDistance {
			return nil, 0, errors.New("an operand's elements are too far apart for native code")
		}
	}
	g := generators.Get().(*generator)
	g.prepare(k, cpu.Level(b))
	g.asm.Listing = listing
	g.function()
	g.allocate()
	g.assemble(false)
	g.assemble(true)
	code, scratch = bytes.Clone(g.asm.Finish()), g.reserved
	generators.Put(g)
	return code, scratch, nil
}

func (g *generator) prepare(k *ir.Kernel, level cpu.Level) {
	if level == cpu.AVX512 {
		g.reset(64)
	} else {
		g.reset(32)
	}
	clear(g.held)
	clear(g.tables)
	g.Kernel, g.cursors, g.arena = k, g.cursors[:0], g.arena[:0]
	g.body = g.newRoutine(k.Body)
	g.shape = g.body.measure()
	if k.Mode == ir.Fold || k.Mode == ir.Pairwise {
		g.combine = g.newRoutine(k.Combine)
		extra := g.combine.measure()
		g.shape = shape{max(g.widest, extra.widest), g.live + extra.live/2, g.length + extra.length, g.rare + extra.rare}
	}
}
