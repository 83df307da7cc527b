// Package vector is the part of compiling a kernel that is the same for every instruction set.
//
// A row runs through a series of stages, each a loop over fewer lanes than the last. The
// body is lowered once for each stage, to instructions on virtual registers, which are then
// allocated. A target embeds a Generator, chooses the instructions as its ISA, and encodes them.
package vector

import (
	"errors"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target"
)

// Traits describe a target's registers.
type Traits struct {
	VectorBytes int
	Registers   int  // of vectors
	ShiftWidth  int  // the narrowest lane that can shift by a count of its own
	Narrow      bool // it takes eight vectors to outweigh the counting of a short loop
	Coalesces   bool // copies of vectors take time
	BufferBytes int  // of scratch memory, at Generator.Buffer

	Fixed             []int8 // by Reg, the numbers of the fixed registers: Temp, the four arguments, Scratch and the target's own
	Generals, Vectors uint32 // the sets to allocate
}

// A ScalarOp acts on 64 bits in a general register, which is also its first source. One side
// of a Mov may be an address, and so may the source of an Add. Sub and Cmp set the flags.
type ScalarOp uint8

// The operations that run the loops.
const (
	Mov       ScalarOp = iota
	MovIfLess          // by the flags
	Lea                // takes an address as a number
	Add
	Sub
	And
	Shr
	Cmp
)

// An ISA chooses instructions. Those on values act on the Generator's current Lanes.
type ISA interface {
	NewLabel() target.Label
	// Intern adds data to the constant pool, and returns a number for Virtual.At.
	Intern(data []byte) int32

	Scalar(op ScalarOp, dst, src Reg)
	ScalarImm(op ScalarOp, dst Reg, imm int)
	Multiply(dst, src Reg, by int)
	// Scales reports whether an Address can step by so many bytes for each column.
	Scales(step int) bool
	// Fail sets bits in the status word.
	Fail(status Reg, bits uint64)
	// Return returns it: to Go, or to the trace at the address in back unless that is 0. See ir.Routine.
	Return(status, back Reg)

	// Compute lowers a pure operation with a result of type t, whose first argument has the type from.
	Compute(op ir.Op, t, from ir.Type, x, y, z Value) Value
	// Choose returns x where cond holds, and y elsewhere.
	Choose(cond, x, y Value) Value
	// TestAny makes NotEqual hold if any lane of a mask is set, and else Equal.
	TestAny(mask Value)
	ResizeMask(x Value, width int) Value
	LookUp(table []uint64, width int, index Value) Value
	// Indices returns the number of each lane's column.
	Indices(width int) Value
	// Broadcast fills a vector from an address, or from a register's first lane.
	Broadcast(from Reg, width int) Reg
	// Slice returns a register whose low bytes are n lanes of v, from first on.
	Slice(v Value, first, n int) Reg
	// CombineTree combines the lanes into one: neighbours first, then neighbouring pairs, and so on.
	CombineTree(partial []Value) []Value

	Load(in *ir.Inst, offsets Value) Value
	Store(in *ir.Inst, x, offsets Value)
	// StorePair stores x and y side by side, as the halves of contiguous elements.
	StorePair(in *ir.Inst, x, y Value)
	LoadBytes(at Reg, n int) Reg
	StoreWord(at, x Reg)

	// FindMerges marks the values that their one user computes, and LowerMerged lowers such a user.
	FindMerges(r *Routine)
	LowerMerged(r *Routine, in *ir.Inst) Value
	// Shortcut may lower the current instruction in a way that suits its users.
	Shortcut(r *Routine, in *ir.Inst) (Value, bool)
}

// Extras are further ways to run a Map, which an ISA may have.
type Extras interface {
	// RunsTails reports whether PartialStage serves this kernel. That runs a vector at a
	// time right up to end, so that the last may lack some lanes.
	RunsTails() bool
	PartialStage(end Reg)
	// Streams reports whether StreamRow serves as the main stage. That bypasses the cache.
	Streams() bool
	StreamRow(lanes int)
}

// A Generator lowers one kernel at a time to instructions whose operations are of type Op.
type Generator[Op any] struct {
	Machine[Op]
	Kernel *ir.Kernel
	Body   *Routine

	Cursors   []Cursor
	Col, Cols Reg
	Buffer    int               // an offset in scratch memory
	Windows   map[uint8][]Value // by operand, vectors of the current columns that Loads may share
	Lanes     int               // of the stage being lowered
	Partial   bool              // not all of them exist
	Active    Value             // the mask of the running lanes, unless all are

	shape
	extras    Extras
	combine   *Routine
	status    int // an offset in scratch memory
	held      map[place]Value
	tables    map[tableKey]Reg
	arena     []Reg
	deferRare func() // if set, jumps away if NotEqual holds, in the place of an If
}

// maxDistance bounds constant steps and offsets, so that a stage's addresses fit 32 bits.
const maxDistance = 1 << 22

// Generate leaves the instructions of k in Insts, and the place of each register in Regs.
func (g *Generator[Op]) Generate(k *ir.Kernel, isa ISA, traits *Traits) error {
	for _, operand := range k.Operands {
		if operand.Size > maxDistance || operand.Step != ir.AnyStep && max(operand.Step, -operand.Step) > maxDistance {
			return errors.New("an operand's elements are too far apart for native code")
		}
	}
	g.reset(isa, traits)
	g.extras, _ = isa.(Extras)
	g.prepare(k)
	g.function()
	if g.Coalesces {
		g.coalesce()
	}
	g.allocate()
	return nil
}

func (g *Generator[Op]) prepare(k *ir.Kernel) {
	if g.held == nil {
		g.held, g.Windows, g.tables = map[place]Value{}, map[uint8][]Value{}, map[tableKey]Reg{}
	}
	clear(g.held)
	clear(g.tables)
	g.Kernel, g.Cursors, g.arena = k, g.Cursors[:0], g.arena[:0]
	g.Body = g.newRoutine(k.Body)
	g.shape = g.Body.measure(g.ShiftWidth)
	if k.Mode == ir.Fold || k.Mode == ir.Pairwise {
		g.combine = g.newRoutine(k.Combine)
		extra := g.combine.measure(g.ShiftWidth)
		g.shape = shape{max(g.widest, extra.widest), g.live + extra.live/2, g.length + extra.length, g.rare + extra.rare}
	}
}
