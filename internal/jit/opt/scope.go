// Package opt holds the passes and the analyses that the back ends share.
package opt

import "github.com/numjit/numjit/internal/jit/ir"

// A Scope says how often an instruction has to run.
type Scope uint8

// The scopes, from the least often.
const (
	Dead Scope = iota
	Once
	PerRow
	PerElement
)

// Scopes finds the dead instructions of one of k's traces, and those that can be
// hoisted out of the loop.
func Scopes(k *ir.Kernel, t *ir.Trace) []Scope {
	var stored uint64
	for _, in := range t.Insts {
		if in.Op == ir.Store {
			stored |= 1 << in.Operand
		}
	}
	scopes := live(t)
	for r, in := range t.Insts {
		switch {
		case scopes[r] == Dead:
		case in.Op == ir.Load && t == k.Body && in.A == 0 && k.Operands[in.Operand].Step == 0 && stored>>in.Operand&1 == 0:
			scopes[r] = PerRow
		case in.Op.Is(ir.Pure) && in.Op != ir.Param && in.Op != ir.Index:
			scopes[r] = max(Once, scopes[in.A], scopes[in.B], scopes[in.C])
		}
	}
	return scopes
}

// live marks as PerElement whatever an effect depends on. A region lives if one of
// its Phis does or if it holds an effect.
func live(t *ir.Trace) []Scope {
	marks := make([]Scope, len(t.Insts))
	for grew := true; grew; {
		grew = markBackwards(t.Insts, marks)
	}
	marks[0] = Dead
	return marks
}

// markBackwards reports whether it marked a Phi after passing that Phi's Next.
func markBackwards(insts []ir.Inst, marks []Scope) (again bool) {
	type region struct {
		end  int
		live bool
	}
	open := make([]region, 1, 8)
	deadNexts := make([]ir.Ref, 0, 8)
	for r := len(insts) - 1; r > 0; r-- {
		in, top := &insts[r], &open[len(open)-1]
		switch in.Op {
		case ir.End:
			open = append(open, region{end: r, live: endsEffects(insts[:r])})
		case ir.Next:
			if marks[r] = marks[in.A]; marks[r] == Dead {
				deadNexts = append(deadNexts, in.A)
			}
			top.live = top.live || marks[r] != Dead
		case ir.While, ir.If, ir.Loop:
			if top.live {
				marks[r], marks[top.end] = PerElement, PerElement
			}
			if in.Op != ir.While {
				open = open[:len(open)-1]
			}
		default:
			if isEffect(in.Op) {
				marks[r] = PerElement
			}
		}
		if marks[r] != Dead {
			marks[in.A], marks[in.B], marks[in.C] = PerElement, PerElement, PerElement
		}
	}
	for _, phi := range deadNexts {
		again = again || marks[phi] != Dead
	}
	return again
}

func isEffect(op ir.Op) bool {
	return op.Is(ir.Void) && op != ir.Nop && (op < ir.Phi || op > ir.End)
}

// endsEffects reports whether the region that is open at the end of insts holds an effect.
func endsEffects(insts []ir.Inst) bool {
	for r, depth := len(insts)-1, 1; depth > 0; r-- {
		switch op := insts[r].Op; {
		case op == ir.End:
			depth++
		case op == ir.If || op == ir.Loop:
			depth--
		case isEffect(op):
			return true
		}
	}
	return false
}
