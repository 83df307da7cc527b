// Package target says what a native back end is, and holds the part of compiling a trace
// that is the same for all. The back ends lie below it. Each runs on any machine, though
// its code does not.
package target

import (
	"strings"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A BackEnd turns the IR into position-independent code, which package exec enters.
type BackEnd interface {
	Capabilities() Capabilities

	// Kernel returns the code of a folded kernel, and the bytes of scratch memory that it
	// needs. The code takes the address of the first ir.Arg, the rows and the columns, and
	// returns the status word. If listing is not nil, it receives the code as text.
	Kernel(k *ir.Kernel, listing *strings.Builder) (code []byte, scratch int, err error)

	// Trace returns the code of an optimised graph.
	Trace(g *ir.Graph) *Trace
}

// Capabilities are what users of the IR may want to know of a back end. The portable one has none.
type Capabilities struct {
	Native          bool // an instruction costs about a cycle, and a graph may call itself (ir.Link)
	VectorBytes     int
	VectorRegisters int
	Extremes64      bool // Min and Max of 64-bit integers are single instructions
}
