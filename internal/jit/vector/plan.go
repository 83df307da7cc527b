package vector

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
)

// A shape sums up the work that a routine does for each element.
type shape struct {
	widest int // bytes in a lane, outside rare regions
	live   int // the most bytes that a lane holds at once, likewise
	length int // instructions, likewise
	rare   int // the other instructions
}

func (r *Routine) measure(shiftWidth int) shape {
	s := shape{widest: 1}
	widths := make([]uint8, len(r.Insts))
	var rare []bool // for each open region
	live := 0
	for i, in := range r.Insts {
		if r.Scopes[i] != opt.PerElement {
			continue
		}
		for _, x := range [...]ir.Ref{in.A, in.B, in.C} {
			if int(r.Users[x].Last) == i {
				live -= int(widths[x])
				widths[x] = 0
			}
		}
		inRare := len(rare) > 0 && rare[len(rare)-1]
		if inRare {
			s.rare++
		} else {
			s.length++
		}
		switch {
		case in.Op == ir.If || in.Op == ir.Loop:
			rare = append(rare, inRare || in.Op == ir.If)
		case in.Op == ir.End:
			rare = rare[:len(rare)-1]
		case !inRare:
			if in.Type == ir.Bool {
				widths[i] = uint8(s.widest)
			} else {
				widths[i] = uint8(in.Type.Size())
			}
			live += int(widths[i])
			s.widest, s.live = max(s.widest, r.workingWidth(&in, shiftWidth)), max(s.live, live)
		}
	}
	return s
}

// workingWidth is the widest lane that an instruction's lowering needs.
func (r *Routine) workingWidth(in *ir.Inst, shiftWidth int) int {
	w := max(in.Type.Size(), r.Insts[in.A].Type.Size())
	switch {
	case in.Op == ir.Div && in.Type.IsInt():
		return min(8, max(4, 2*w))
	case (in.Op == ir.Shl || in.Op == ir.Shr) && r.Scopes[in.B] == opt.PerElement:
		return max(shiftWidth, w)
	}
	return w
}

// defersRare reports whether the unrolled stage leaves out the rare regions, which are
// long, and hands the columns that need them to the next stage. It has stored nothing by then.
func (g *Generator[Op]) defersRare() bool {
	const long = 24
	isStore := func(in ir.Inst) bool { return in.Op == ir.Store }
	isIf := func(in ir.Inst) bool { return in.Op == ir.If }
	first := slices.IndexFunc(g.Body.Insts, isStore)
	return g.Kernel.Mode == ir.Map && g.rare >= long && first > 0 && !slices.ContainsFunc(g.Body.Insts[first:], isIf)
}

// VectorLanes is how many lanes of the widest type fill a vector.
func (g *Generator[Op]) VectorLanes() int { return g.VectorBytes / g.widest }

// shortBody is the length of a body that is cheap to compile once more.
const shortBody = 20

// unroll returns how many vectors the main stage interleaves. Long chains need two even
// if that spills a little, and short ones hold less at once than their shape says.
func (g *Generator[Op]) unroll() int {
	const long, maxUnrolled = 100, 1200
	length, spare := g.length, 0
	if !g.defersRare() {
		length += g.rare
	}
	if g.length <= shortBody {
		spare = 4
	}
	registers, needed := g.Registers, g.live/g.widest
	switch {
	case g.Narrow && length <= shortBody/2 && 8*needed <= registers-8 && g.VectorLanes() <= 4:
		return 8
	case 4*needed <= registers+spare && 4*length <= maxUnrolled:
		return 4
	case (2*needed <= registers+4 || g.length >= long && needed < 16) && 2*length <= maxUnrolled:
		return 2
	}
	return 1
}

// stages returns the lanes of the loops that run a row, one after the other.
func (g *Generator[Op]) stages() []int {
	vector := g.VectorLanes()
	stages := append(make([]int, 0, 4), g.unroll()*vector, vector)
	if vector >= 16 || vector == 8 && g.length+g.rare <= shortBody {
		stages = append(stages, max(4, vector/4))
	}
	return append(slices.Compact(stages), 1)
}

// Widest returns the bytes in the widest lane, outside rare regions.
func (g *Generator[Op]) Widest() int { return g.widest }

// Length returns the instructions for each element, likewise.
func (g *Generator[Op]) Length() int { return g.length }
