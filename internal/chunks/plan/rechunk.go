package plan

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/chunks/task"
)

// A copying is a node that only gives its argument other chunks.
type copying struct {
	block []int // that suits the argument
	depth int   // 1 for the copy of an input, 2 for a copy of that
}

// maxRereads is about how often reading a chunk again costs as much as a copy with better chunks.
const maxRereads = 4

// mostReread returns the visit that wastes most by reading chunks again and again, if one does.
func mostReread(s *task.Stage, c *task.Cost) (worst *task.Visit, rereads float64) {
	most := float64(Aims.Block)
	for i, v := range c.Visits {
		if !s.Reads(v.Node) {
			continue
		}
		grain := v.Node.Data.Grain()
		if times, bytes := v.Rereads(grain), v.Elements(grain)*float64(v.Node.DType.ItemSize()); times > maxRereads && bytes > most {
			worst, rereads, most = &c.Visits[i], times, bytes
		}
	}
	return worst, rereads
}

// copyReread puts a copy between a stage and chunks that it reads many times over
// although its block has grown. The copy is written in blocks that suit
// the old chunks, and read in those that suit the new, and its own chunks divide both.
func (p *planner) copyReread(s *task.Stage, least, grown *task.Cost) bool {
	const maxCopies = 3
	worst, rereads := mostReread(s, grown)
	if _, isCopy := p.copies[s.Roots[0]]; worst == nil || isCopy || p.copies[worst.Node].depth == maxCopies {
		return false
	}
	n := narrowest(s, worst.Node)
	if worst.Elements(worst.Node.Data.Grain()) < float64(n.Size()) { // the stage uses too little of it
		return false
	}
	visit := func(c *task.Cost) task.Visit {
		if v := *worst; n == v.Node && c == grown {
			return v
		}
		return c.Visits[max(slices.IndexFunc(c.Visits, func(v task.Visit) bool { return v.Node == n }), 0)]
	}
	if visit(least).Node != n {
		return false
	}
	block, chunks := p.copyShapes(n, visit(least).Box)
	if visit(grown).Rereads(dataset.PlainGrain(n.Type(), chunks)) > rereads/2 {
		return false
	}
	c := n.Rechunk(chunks)
	p.store(c)
	p.copies[c] = copying{block, p.copies[worst.Node].depth + 1}
	var users []*graph.Node
	s.Walk(func(user *graph.Node) {
		if !s.Reads(user) && slices.Contains(user.Args, n) {
			users = append(users, user)
		}
	})
	for _, user := range users {
		for i := range user.Args {
			if user.Args[i] == n {
				user.Args[i] = c
			}
		}
	}
	p.renumber()
	return true
}

// narrowest returns the slice of a leaf that is all that the stage uses of it, or else the leaf.
func narrowest(s *task.Stage, leaf *graph.Node) *graph.Node {
	users := map[*graph.Node][]*graph.Node{}
	s.Walk(func(n *graph.Node) {
		if !s.Reads(n) {
			for _, arg := range n.Args {
				users[arg] = append(users[arg], n)
			}
		}
	})
	best := leaf
	for n := leaf; len(users[n]) == 1; {
		if n = users[n][0]; n.Kind != graph.View || n.Data != nil || n.Firmness > leaf.Firmness {
			break
		} else if n.Size() < best.Size() {
			best = n
		}
	}
	return best
}

// copyShapes returns the block and the chunks of a copy of n, for a reader that wants the given box.
func (p *planner) copyShapes(n *graph.Node, wanted grid.Box) (block, chunks []int) {
	old := n.FullChunks()
	if n.Data != nil && n.Data.Format == dataset.Work {
		old = n.Data.Chunks
	}
	reach := make([]int, len(old))
	for axis, s := range wanted {
		reach[axis] = min(cmp.Or(layout.Abs(s.Advance), s.End()-s.Start), n.Shape[axis])
	}
	itemSize := n.DType.ItemSize()
	block = grid.Grow(old, reach, p.comfortable()/4/itemSize/layout.Size(old))
	for axis := range block {
		chunks = append(chunks, min(block[axis], reach[axis]))
	}
	chunks = grid.Grow(chunks, block, Aims.Piece/itemSize/layout.Size(chunks))
	return wholeCells(block, chunks, n.Shape), chunks
}
