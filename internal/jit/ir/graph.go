package ir

import "math"

// A Graph is a loop nest with all its bridges: traces, cut into blocks where they
// branch and join. It runs on a frame of words that Go provides, which holds its
// inputs, and in which Go finds the values of an exit.
type Graph struct {
	Insts  []Inst   // Insts[0] is a Nop. Constants belong to no block
	Blocks []*Block // the entry first
	Exits  []Exit

	constants map[[2]uint64]Ref
}

// A Block is a run of instructions that ends in a jump, a branch or an exit.
type Block struct {
	ID     int // its index in Blocks
	Params []Ref
	Body   []Ref

	Next *Block // where it jumps with Args, or branches if Cond holds; nil to leave by Exit
	Args []Ref
	Cond Ref
	Else *Block // a branch's targets have no other predecessor, and no Params
	Exit int

	// Entry makes the block a loop's head. Every way into the loop passes through
	// Entry, which has no effects, and ends by jumping here.
	Entry *Block
	// Restart is an exit that resumes at Entry, for the guards that are hoisted there, or 0.
	Restart int
	Cold    bool
	Depth   int // of loops, once optimised
}

// An Exit is a place where control passes to Go, for good or for a call. Exit 0 is none.
type Exit struct {
	Args  []Ref // of a call
	State []Ref // what the interpreter needs to take over

	Name   string    // of a call
	Key    any       // if set, calls of equal keys and arguments agree until Reads is written
	Reads  Memory    // what such a call depends on
	Writes MemorySet // what a call may change
	Pinned bool      // not to be hoisted
	Link   *Link     // if a back end may do without Go
	// Routine, if set, is all that the call does.
	Routine *Routine

	// In an optimised graph: the recorded exit that this one came from, and the one
	// whose State it has. They differ if it was hoisted.
	Origin, Resume int
}

// A Link lets a graph call itself. A Call may start the graph on the frame that NextSlot
// names, and an exit of that run may return to it. If any other is taken, Go finds the
// callers waiting at their Calls, and takes them over.
type Link struct {
	Words  int    // the last so many Args are the inputs of the callee, or its results
	Result uint64 // names the form of the results, on which both sides must agree
	Depth  int    // what a call takes from RoomSlot, which must stay positive
}

// A Memory is a class of locations that no other class aliases.
type Memory uint8

// The classes. Those from Fields up are shared out among the fields of objects.
const (
	Immutable Memory = iota
	Headers          // what only calls change
	Cells
	Elements
	Journal // what the tracer keeps for itself
	Fields
	NumMemories = 32
)

// A MemorySet has a bit for each Memory.
type MemorySet uint32

// AllMemory is whatever can change.
const AllMemory = ^MemorySet(1 << Immutable)

// NewGraph returns a graph with room for about size instructions, and no blocks.
func NewGraph(size int) *Graph {
	return &Graph{Insts: make([]Inst, 1, size+1), Exits: make([]Exit, 1, size/8+1), constants: make(map[[2]uint64]Ref, 32)}
}

// NewBlock adds an empty block.
func (g *Graph) NewBlock() *Block {
	b := &Block{ID: len(g.Blocks)}
	g.Blocks = append(g.Blocks, b)
	return b
}

// Define adds an instruction that is in no block yet.
func (g *Graph) Define(in Inst) Ref {
	g.Insts = append(g.Insts, in)
	return Ref(len(g.Insts) - 1)
}

// AddExit adds an exit and returns its number.
func (g *Graph) AddExit(e Exit) int {
	g.Exits = append(g.Exits, e)
	return len(g.Exits) - 1
}

// Const returns the one constant of type t with the given low bits.
func (g *Graph) Const(t Type, bits uint64) Ref {
	key := [2]uint64{uint64(t), t.Cut(bits)}
	r, ok := g.constants[key]
	if !ok {
		r = g.Define(Inst{Op: Const, Type: t, Imm: key[1]})
		g.constants[key] = r
	}
	return r
}

// IsConst reports whether x is a constant.
func (g *Graph) IsConst(x Ref) bool { return g.Insts[x].Op == Const }

// Successors returns the blocks that may follow b.
func (b *Block) Successors() []*Block {
	switch {
	case b.Next == nil:
		return nil
	case b.Else == nil:
		return []*Block{b.Next}
	}
	return []*Block{b.Next, b.Else}
}

// Predecessors lists, by ID, the blocks that may precede each.
func (g *Graph) Predecessors(reachable []*Block) [][]*Block {
	preds := make([][]*Block, len(g.Blocks))
	for _, b := range reachable {
		for _, next := range b.Successors() {
			preds[next.ID] = append(preds[next.ID], b)
		}
	}
	return preds
}

// Cut returns the low bits of a word that make a value of type t.
func (t Type) Cut(word uint64) uint64 { return word & (math.MaxUint64 >> (64 - 8*t.Size())) }

// Extend is like Cut, but extends the sign of a signed integer.
func (t Type) Extend(word uint64) uint64 {
	if shift := 64 - 8*t.Size(); t.IsSigned() {
		return uint64(int64(word<<shift) >> shift)
	}
	return t.Cut(word)
}

// The first words of a frame.
const (
	FuelSlot    = iota // each Poll takes one from it
	RoomSlot           // for linked calls
	NextSlot           // the address of a spare frame, or 0
	CallerSlot         // that of the frame whose linked call this one runs, or 0
	CallingSlot        // the exit of the linked call that this frame waits for, or 0
	FirstInput
)

// A Layout says how a compiled graph uses its frame.
type Layout struct {
	Frame []uint64  // as it must be before the first run
	Slots [][]int32 // by exit, where its Args and then its State are. Bits above a value's width are undefined
}

// Inputs returns how many words the graph's inputs and results take.
func (g *Graph) Inputs() int {
	n := 2
	for _, in := range g.Insts {
		if in.Op == Input {
			n = max(n, int(in.Imm)+1)
		}
	}
	return n
}
