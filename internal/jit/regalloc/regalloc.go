// Package regalloc allocates registers, for any instruction set.
//
// The values of an ir.Graph get theirs by priority. The blocks are put in order, and each
// value's live range is a set of positions. An argument of a jump joins the web of its
// parameter if their ranges do not meet. The webs then take the first register that is
// free over their whole range, the most used first, and the rest live in the frame.
package regalloc

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A File describes the registers of a machine.
type File struct {
	Size           int    // registers in each class, at most 32
	General, Float uint64 // the sets that may hold values
	Spare          int    // a general register that holds none, and that moves leave alone
	// Loads, if set, reports whether using a constant takes a load. Those then compete for the registers that are left.
	Loads func(constant *ir.Inst) bool
}

// suiting returns the set of registers that may hold a type.
func (f *File) suiting(t ir.Type) uint64 {
	if t.IsFloat() {
		return f.Float << f.Size
	}
	return f.General
}

// A Place is a word of the frame. The words where exits store the registers stand for
// those registers: the general ones, and then the floats. Sets of registers count likewise.
type Place int32

// An Allocation gives each value of a graph its place.
type Allocation struct {
	Graph         *ir.Graph
	Order         []*ir.Block
	Frame         []uint64 // as it must be before the first run
	FirstRegister Place
	Used          uint64 // the set of registers that hold values
	Constants     uint64 // the subset that hold constants, and that no position counts as live

	file       *File
	constants  map[uint64]Place
	preds      [][]*ir.Block
	start, end []int32 // the positions of each block's parameters and of its last jump
	values     []value
	taken      []span // where each register holds a value
	words      int
	storage    []uint64
}

// Allocate orders the blocks of an optimised graph, and places its values.
func Allocate(g *ir.Graph, file *File) *Allocation {
	a := &Allocation{Graph: g, Order: arrange(g), file: file, constants: map[uint64]Place{}}
	a.FirstRegister = Place(ir.FirstInput + g.Inputs())
	a.Frame = make([]uint64, int(a.FirstRegister)+2*file.Size)
	a.allocate()
	return a
}

// NewWord adds a word to the frame.
func (a *Allocation) NewWord(content uint64) Place {
	a.Frame = append(a.Frame, content)
	return Place(len(a.Frame) - 1)
}

// Constant returns a word of the frame that always has the given content.
func (a *Allocation) Constant(content uint64) Place {
	p, ok := a.constants[content]
	if !ok {
		p = a.NewWord(content)
		a.constants[content] = p
	}
	return p
}

// PlaceOf returns where a value lives.
func (a *Allocation) PlaceOf(x ir.Ref) Place {
	if in := &a.Graph.Insts[x]; in.Op == ir.Const && a.values[x].place == 0 {
		return a.Constant(in.Type.Extend(in.Imm))
	}
	return a.webOf(x).place
}

// Needed reports whether a value has to be computed, and not just as a part of its users.
func (a *Allocation) Needed(x ir.Ref) bool { return a.values[x].needed }

// IsRegister reports whether p stands for a register.
func (a *Allocation) IsRegister(p Place) bool {
	return p >= a.FirstRegister && p < a.FirstRegister+Place(2*a.file.Size)
}

// IsFloat reports whether p stands for a register of floats.
func (a *Allocation) IsFloat(p Place) bool {
	return a.IsRegister(p) && p >= a.FirstRegister+Place(a.file.Size)
}

// Number returns the number of a register in its class.
func (a *Allocation) Number(p Place) int { return int(p-a.FirstRegister) & (a.file.Size - 1) }

// Position returns the position of instruction i of a block.
func (a *Allocation) Position(b *ir.Block, i int) int32 { return a.start[b.ID] + 1 + int32(i) }

// LiveAfter returns the set of registers whose values are needed after a position.
func (a *Allocation) LiveAfter(position int32) (set uint64) {
	for n := range a.taken {
		if a.taken[n].has(position) {
			set |= 1 << n
		}
	}
	return set
}

// Pass moves the arguments of a jump to its parameters, as if all at once.
func (a *Allocation) Pass(args, params []ir.Ref, emit func(to, from Place)) {
	type move struct{ to, from Place }
	var moves []move
	for i, x := range args {
		if m := (move{a.PlaceOf(params[i]), a.PlaceOf(x)}); m.to != m.from {
			moves = append(moves, m)
		}
	}
	for len(moves) > 0 {
		ready := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other.from == m.to })
		})
		if ready < 0 { // the spare register breaks the cycle
			ready = 0
			spare := a.FirstRegister + Place(a.file.Spare)
			emit(spare, moves[0].to)
			for i := range moves {
				if moves[i].from == moves[0].to {
					moves[i].from = spare
				}
			}
		}
		emit(moves[ready].to, moves[ready].from)
		moves = slices.Delete(moves, ready, ready+1)
	}
}

// Layout completes the frame, and says where each exit leaves its values.
func (a *Allocation) Layout() ir.Layout {
	total := 0
	for _, e := range a.Graph.Exits {
		total += len(e.Args) + len(e.State)
	}
	all, slots := make([]int32, 0, total), make([][]int32, len(a.Graph.Exits))
	for i, e := range a.Graph.Exits {
		for _, refs := range [...][]ir.Ref{e.Args, e.State} {
			for _, x := range refs {
				all = append(all, int32(a.PlaceOf(x)))
			}
		}
		slots[i], all = all, all[len(all):]
	}
	a.NewWord(0) // a vector instruction reads 16 bytes
	return ir.Layout{Frame: a.Frame, Slots: slots}
}
