package task

import (
	"slices"

	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/np"
)

// An accumulator is the states of one reducer so far.
type accumulator struct {
	node   *graph.Node
	states []*np.Array
}

// fold computes a fold, and in the same pass over the blocks every other of the frame that has its loop.
func (f *frame) fold(r request, all []*value) (result *np.Array) {
	var accumulators []accumulator
	found := map[*value]*np.Array{}
	for _, v := range all {
		n := v.node
		if v.array != nil || n.Loop != r.node.Loop || !slices.Equal(v.box, r.box) {
			continue
		}
		i := slices.IndexFunc(accumulators, func(a accumulator) bool { return a.node.IsSibling(n) })
		if i < 0 {
			i, accumulators = len(accumulators), append(accumulators, accumulator{node: n})
			for _, dt := range n.States {
				accumulators[i].states = append(accumulators[i].states, f.alloc(dt.DType, r.box.Shape()))
			}
		}
		found[v] = accumulators[i].states[n.Result]
	}

	first := true
	f.pieces(r.node.Loop, r.box, func(box grid.Box, turns []int) {
		f.absorb(accumulators, box, turns, first)
		first = false
	})
	for v, state := range found {
		if v.array = state; v.node == r.node {
			result = state
		}
	}
	return result
}

// pieces calls f on the boxes of the domain that make up a box of a fold, in order. That box has
// one group. A dry run takes only the first piece.
func (f *frame) pieces(l *graph.Loop, box grid.Box, use func(box grid.Box, turns []int)) {
	group, kept := box[0], box[1:]
	if l.Merges {
		kept = box
	}
	outer := slices.Clone(f.turns)
	if group.Loop != 0 {
		outer[group.Loop-1] = 1 // the loops over the pieces stand for those of all groups
	}
	blocks := l.Blocks()
	for b := group.Start * l.Group; b < min((group.Start+1)*l.Group, blocks.Len()); b++ {
		block := blocks.At(b)
		pieces := grid.Grid{Shape: block.Shape(), Cell: l.Piece}
		for p := range pieces.Len() {
			piece := pieces.At(p)
			turns := moving(piece, grid.Grid{Shape: blocks.Shape, Cell: l.Piece}, outer)
			for axis := range piece {
				if piece[axis].Start += block[axis].Start; !l.Axes.Has(axis) {
					piece[axis] = kept[axis]
				}
			}
			if use(piece, turns); f.dry() {
				return
			}
		}
	}
}

// absorb reduces one piece, and merges it into the states, all in one plan of the engine.
func (f *frame) absorb(accumulators []accumulator, box grid.Box, turns []int, first bool) {
	var requests []request
	for _, a := range accumulators {
		if args := a.node.Args; a.node.Op == graph.Histogram && !a.node.Loop.Merges {
			edges := args[len(args)-1]
			requests = append(append(requests, broadcast(args[:len(args)-1], box)...), request{edges, grid.Whole(edges.Shape)})
		} else {
			requests = append(requests, broadcast(args, box)...)
		}
	}
	f.within(turns, requests, func(args []*np.Array) {
		var dsts, alone, merged []*np.Array
		for _, a := range accumulators {
			n, reducer := a.node, reducerOf(a.node)
			states := args[:len(n.Args)]
			if args = args[len(n.Args):]; !n.Loop.Merges {
				states = reducer.reduce(f, n, box, states)
			}
			dsts, alone = append(dsts, a.states...), append(alone, states...)
			if !first || f.dry() {
				merged = append(merged, reducer.merge(n, lazy(a.states), lazy(states))...)
			}
		}
		if first {
			f.store(dsts, alone)
		}
		if !first || f.dry() && !isSingle(accumulators[0].node.Loop) {
			f.store(dsts, merged)
		}
	})
}

func isSingle(l *graph.Loop) bool { return l.Blocks().Len() == 1 && slices.Equal(l.Block, l.Piece) }

func lazy(arrays []*np.Array) []*np.Array {
	marked := make([]*np.Array, len(arrays))
	for i, a := range arrays {
		marked[i] = a.Lazy()
	}
	return marked
}
