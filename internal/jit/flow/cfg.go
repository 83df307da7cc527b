package flow

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A cfg is the control flow: the dominator tree and the loops of a graph. Its slices go by block ID.
type cfg struct {
	order []*ir.Block // the reachable blocks, each after its dominators
	preds [][]*ir.Block
	idom  []*ir.Block
	depth []int32     // in the dominator tree
	loop  []*ir.Block // the head of the innermost loop that holds the block
}

func cfgOf(g *ir.Graph) *cfg {
	n := len(g.Blocks)
	s := &cfg{order: reversePostorder(g), idom: make([]*ir.Block, n), depth: make([]int32, n), loop: make([]*ir.Block, n)}
	s.preds = g.Predecessors(s.order)
	s.findDominators()
	for _, b := range s.order {
		if b.Entry != nil && len(s.preds[b.ID]) > 1 {
			s.markLoop(b)
		}
	}
	return s
}

func reversePostorder(g *ir.Graph) []*ir.Block {
	order, seen := make([]*ir.Block, 0, len(g.Blocks)), make([]bool, len(g.Blocks))
	var visit func(b *ir.Block)
	visit = func(b *ir.Block) {
		if b == nil || seen[b.ID] {
			return
		}
		seen[b.ID] = true
		visit(b.Else)
		visit(b.Next)
		order = append(order, b)
	}
	visit(g.Blocks[0])
	slices.Reverse(order)
	return order
}

// findDominators is Cooper, Harvey and Kennedy's iteration.
func (s *cfg) findDominators() {
	rank := make([]int, len(s.idom))
	for i, b := range s.order {
		rank[b.ID] = i
	}
	s.idom[0] = s.order[0]
	for changed := true; changed; {
		changed = false
		for _, b := range s.order[1:] {
			var common *ir.Block
			for _, p := range s.preds[b.ID] {
				if s.idom[p.ID] == nil {
					continue
				}
				for common != nil && common != p {
					if rank[p.ID] < rank[common.ID] {
						p, common = common, p
					}
					p = s.idom[p.ID]
				}
				common = p
			}
			changed = changed || s.idom[b.ID] != common
			s.idom[b.ID] = common
		}
	}
	for _, b := range s.order[1:] {
		s.depth[b.ID] = s.depth[s.idom[b.ID].ID] + 1
	}
}

// markLoop claims the blocks that lead back to head. Inner loops come later, and claim theirs.
func (s *cfg) markLoop(head *ir.Block) {
	var claim func(b *ir.Block)
	claim = func(b *ir.Block) {
		if b == head.Entry || s.loop[b.ID] == head {
			return
		}
		s.loop[b.ID] = head
		for _, p := range s.preds[b.ID] {
			claim(p)
		}
	}
	claim(head)
}

func (s *cfg) outer(head *ir.Block) *ir.Block { return s.loop[head.Entry.ID] }

func (s *cfg) dominates(a, b *ir.Block) bool {
	for s.depth[b.ID] > s.depth[a.ID] {
		b = s.idom[b.ID]
	}
	return a == b
}

// loopWrites returns, by the ID of its head, what each loop may change.
func (s *cfg) loopWrites(g *ir.Graph) []ir.MemorySet {
	writes := make([]ir.MemorySet, len(g.Blocks))
	for _, b := range s.order {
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
		for _, p := range s.preds[b.ID] {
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
		for _, b := range slices.Backward(s.order) {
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
