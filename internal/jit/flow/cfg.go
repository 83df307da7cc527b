package flow

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A cfg is the control flow of a graph, with its loops.
type cfg struct {
	*ir.Flow
	loop []*ir.Block // by block ID, the head of the innermost loop that holds the block
}

func cfgOf(g *ir.Graph) *cfg {
	s := &cfg{g.Flow(), make([]*ir.Block, len(g.Blocks))}
	for _, b := range s.Order {
		if b.Entry != nil && len(s.Preds[b.ID]) > 1 {
			s.markLoop(b)
		}
	}
	return s
}

// markLoop claims the blocks that lead back to head. Inner loops come later, and claim theirs.
func (s *cfg) markLoop(head *ir.Block) {
	var claim func(b *ir.Block)
	claim = func(b *ir.Block) {
		if b == head.Entry || s.loop[b.ID] == head {
			return
		}
		s.loop[b.ID] = head
		for _, p := range s.Preds[b.ID] {
			claim(p)
		}
	}
	claim(head)
}

func (s *cfg) outer(head *ir.Block) *ir.Block { return s.loop[head.Entry.ID] }

// loopWrites returns, by the ID of its head, what each loop may change.
func (s *cfg) loopWrites(g *ir.Graph) []ir.MemorySet {
	writes := make([]ir.MemorySet, len(g.Blocks))
	for _, b := range s.Order {
		var own ir.MemorySet
		for _, r := range b.Body {
			if in := &g.Insts[r]; in.Op == ir.Write {
				own |= 1 << in.Operand
			} else if in.Op == ir.Call {
				own |= g.Exits[in.Imm].Writes
			}
		}
		for head := s.loop[b.ID]; head != nil; head = s.outer(head) {
			writes[head.ID] |= own
		}
	}
	return writes
}

// aliases finds the parameters that receive one value only, and maps each to it.
func (s *cfg) aliases(g *ir.Graph) []ir.Ref {
	alias := make([]ir.Ref, len(g.Insts))
	find := func(x ir.Ref) ir.Ref {
		for alias[x] != 0 {
			x = alias[x]
		}
		return x
	}
	sole := func(b *ir.Block, i int) (only ir.Ref) {
		for _, p := range s.Preds[b.ID] {
			if x := find(p.Args[i]); x != b.Params[i] && x != only {
				if only != 0 {
					return 0
				}
				only = x
			}
		}
		return only
	}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(s.Order) {
			for i, param := range b.Params {
				if alias[param] == 0 {
					alias[param] = sole(b, i)
					changed = changed || alias[param] != 0
				}
			}
		}
	}
	return alias
}
