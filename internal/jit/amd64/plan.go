package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
)

// A shape sums up the work that a routine does for each element.
type shape struct {
	widest int // bytes in a lane, outside rare regions
	live   int // the most bytes that a lane holds at once, likewise
	length int // instructions, rare ones too
}

func (r *routine) measure() shape {
	s := shape{widest: 1}
	widths := make([]uint8, len(r.Insts))
	var rare []bool // for each open region
	live := 0
	for i, in := range r.Insts {
		if r.scopes[i] != opt.PerElement {
			continue
		}
		s.length++
		for _, x := range [...]ir.Ref{in.A, in.B, in.C} {
			if int(r.users[x].last) == i {
				live -= int(widths[x])
				widths[x] = 0
			}
		}
		inRare := len(rare) > 0 && rare[len(rare)-1]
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
			s.widest, s.live = max(s.widest, r.workingWidth(&in)), max(s.live, live)
		}
	}
	return s
}

// workingWidth is the widest lane that an instruction's lowering needs.
func (r *routine) workingWidth(in *ir.Inst) int {
	w := max(in.Type.Size(), r.Insts[in.A].Type.Size())
	switch {
	case in.Op == ir.Div && in.Type.IsInt():
		return min(8, max(4, 2*w))
	case (in.Op == ir.Shl || in.Op == ir.Shr) && r.Insts[in.B].Op != ir.Const:
		return max(4, w)
	}
	return w
}

// vectorLanes is how many lanes of the widest type fill a vector.
func (g *generator) vectorLanes() int { return g.vl / g.widest }

// stages returns the lanes of the loops that run a row, one after the other. The first
// is unrolled as far as the registers allow, and the last takes single columns.
func (g *generator) stages() []int {
	const (
		maxUnroll = 4
		maxLength = 1200 // of the unrolled body: compiling takes time
		short     = 32   // a body that is cheap to compile once more
	)
	vector, registers := g.vectorLanes(), g.vl/2
	unroll := maxUnroll
	for unroll > 1 && (unroll*g.live > (registers+4)*g.widest || unroll*g.length > maxLength) {
		unroll /= 2
	}
	stages := append(make([]int, 0, 4), unroll*vector)
	if unroll > 1 {
		stages = append(stages, vector)
	}
	if vector >= 16 || vector == 8 && g.length <= short {
		stages = append(stages, max(4, vector/4))
	}
	return append(stages, 1)
}
