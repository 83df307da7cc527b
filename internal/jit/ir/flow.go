package ir

import "slices"

// A Flow is the control flow of a graph. Its slices but Order go by block ID.
type Flow struct {
	Order     []*Block // the reachable blocks, each after its dominators
	Preds     [][]*Block
	Dominator []*Block // the immediate one
	Depth     []int32  // in the tree of dominators
}

// Flow analyses the blocks as they are now.
func (g *Graph) Flow() *Flow {
	n := len(g.Blocks)
	s := &Flow{Order: g.ReversePostorder(), Dominator: make([]*Block, n), Depth: make([]int32, n)}
	s.Preds = g.Predecessors(s.Order)
	s.findDominators()
	return s
}

// ReversePostorder lists the reachable blocks, each after its dominators.
func (g *Graph) ReversePostorder() []*Block {
	order, seen := make([]*Block, 0, len(g.Blocks)), make([]bool, len(g.Blocks))
	var visit func(b *Block)
	visit = func(b *Block) {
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
func (s *Flow) findDominators() {
	rank := make([]int, len(s.Dominator))
	for i, b := range s.Order {
		rank[b.ID] = i
	}
	s.Dominator[0] = s.Order[0]
	for changed := true; changed; {
		changed = false
		for _, b := range s.Order[1:] {
			var common *Block
			for _, p := range s.Preds[b.ID] {
				if s.Dominator[p.ID] == nil {
					continue
				}
				for common != nil && common != p {
					if rank[p.ID] < rank[common.ID] {
						p, common = common, p
					}
					p = s.Dominator[p.ID]
				}
				common = p
			}
			changed = changed || s.Dominator[b.ID] != common
			s.Dominator[b.ID] = common
		}
	}
	for _, b := range s.Order[1:] {
		s.Depth[b.ID] = s.Depth[s.Dominator[b.ID].ID] + 1
	}
}

// Dominates reports whether every path to b passes through a.
func (s *Flow) Dominates(a, b *Block) bool {
	for s.Depth[b.ID] > s.Depth[a.ID] {
		b = s.Dominator[b.ID]
	}
	return a == b
}
