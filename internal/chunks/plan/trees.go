package plan

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
)

// A Tuning is the sizes that the planner aims for. Tests shrink them, so that small arrays get large plans.
type Tuning struct {
	Block   int // bytes of work, below which a block costs more to start than to do
	Piece   int // the least bytes in a chunk of a copy
	Tasks   int // enough for a stage to keep many workers busy
	FanIn   int // the most blocks that are merged one after another, which bounds the rounding error
	Leanest int // how many times its states a task of a fold should read
}

// Aims is the tuning in use.
var Aims = Tuning{Block: 2 << 20, Piece: 256 << 10, Tasks: 64, FanIn: 64, Leanest: 16}

// growTrees chooses the blocks and groups of each loop. A fold with several groups is stored,
// and becomes the argument of one that merges those.
func (p *planner) growTrees() {
	var loops []*graph.Loop
	folds, work := map[*graph.Loop][]*graph.Node{}, map[*graph.Node]float64{}
	for _, n := range p.nodes {
		work[n] = workOf(n, work)
		if n.Kind == graph.Fold && n.Size() > 0 {
			if folds[n.Loop] == nil {
				loops = append(loops, n.Loop)
			}
			folds[n.Loop] = append(folds[n.Loop], n)
		}
	}
	for _, l := range loops {
		most := 0.0
		for _, n := range folds[l] {
			most = max(most, work[n])
		}
		p.growTree(l, folds[l], most)
	}
	p.renumber()
	for _, n := range p.nodes {
		if n.Kind == graph.Concat {
			p.shareLoops(n)
		}
	}
}

// shareLoops stores the folds in the parts of a join that go over the same blocks of the same data.
// The join would take them one after another, and one stage computes them in one pass.
func (p *planner) shareLoops(join *graph.Node) {
	type pass struct {
		loop *graph.Loop
		over *graph.Node
	}
	first := map[pass]*graph.Node{}
	graph.Walk(join.Args, func(n *graph.Node) bool { return n.Data == nil && n.Fuses() }, func(n *graph.Node) {
		if n.Kind != graph.Fold || n.Data != nil || n.Loop.Merges || n.Size() == 0 {
			return
		}
		for _, leaf := range leaves(n) {
			if other := first[pass{n.Loop, leaf}]; other == nil {
				first[pass{n.Loop, leaf}] = n
			} else {
				p.store(n)
				p.store(other)
			}
		}
	})
}

// workOf returns about how many bytes pass through the largest step of computing n.
func workOf(n *graph.Node, work map[*graph.Node]float64) (bytes float64) {
	for _, arg := range n.Args {
		bytes = max(bytes, work[arg])
	}
	switch {
	case n.Kind == graph.View && len(n.Args) > 0:
		bytes *= min(float64(n.Size())/float64(n.Args[0].Size()), 1)
	case n.Op == graph.Product:
		steps := 1.0
		for _, length := range n.Loop.Domain {
			steps *= float64(length)
		}
		bytes = max(bytes, steps/4)
	}
	return max(bytes, float64(n.NBytes()))
}

func (p *planner) growTree(l *graph.Loop, folds []*graph.Node, work float64) {
	kept := grid.Grid{Shape: folds[0].Shape, Cell: folds[0].FullChunks()}.Len()
	blockWork := func() float64 { return work / float64(kept) / float64(l.Blocks().Len()) }
	if !l.Merges {
		l.Block = grid.Grow(l.Block, l.Blocks().Shape, int(float64(Aims.Block)/blockWork()))
	}
	states := 0
	for _, n := range folds {
		states = max(states, n.NBytes()*len(n.States)/kept)
	}
	blocks := l.Blocks().Len()
	l.Piece, l.Group = l.Block, Aims.FanIn // states are few beside the data, so a merge is not worth more stages
	if !l.Merges {
		least := max(float64(Aims.Leanest*states), float64(Aims.Block)) / blockWork()
		l.Group = int(math.Ceil(min(max(float64(blocks)*float64(kept)/float64(Aims.Tasks), least), float64(Aims.FanIn))))
	}
	groups := l.Groups()
	if l.Group = arith.CeilDiv(blocks, groups); groups == 1 {
		return
	}

	shape := append([]int{groups}, folds[0].Shape[1:]...)
	ones := slices.Repeat([]int{1}, len(shape))
	merge := &graph.Loop{Domain: shape, Axes: 1, Block: ones, Merges: true}
	parts := make([][]*graph.Node, len(folds))
	for i, n := range folds {
		if k := slices.IndexFunc(folds[:i], n.IsSibling); k >= 0 {
			parts[i] = parts[k]
			continue
		}
		for result, dt := range n.States {
			part := new(*n)
			part.Shape, part.Result, part.DType = shape, result, dt
			p.store(part)
			parts[i] = append(parts[i], part)
		}
	}
	for i, n := range folds {
		n.Args, n.Loop = slices.Clone(parts[i]), merge
	}
	p.growTree(merge, folds, float64(groups)*float64(kept)*float64(states))
}
