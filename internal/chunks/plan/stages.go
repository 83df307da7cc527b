package plan

import (
	"slices"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/task"
)

type planner struct {
	memory   int // for tasks
	reserved int // besides, for results
	roots    []*graph.Node
	outputs  map[*graph.Node]*Output
	nodes    []*graph.Node // by ID

	copies   map[*graph.Node]copying
	alone    map[*graph.Node]bool    // stored nodes that leave no room for others in their stage
	computed map[*graph.Node]float64 // elements, by the stages of this round so far
	changed  bool
}

func newPlanner(outputs []Output, memory int) *planner {
	p := &planner{memory: memory, outputs: map[*graph.Node]*Output{}, copies: map[*graph.Node]copying{}, alone: map[*graph.Node]bool{}}
	for _, o := range outputs {
		p.roots = append(p.roots, o.Node)
	}
	p.roots = copyGraph(p.roots)
	for i, n := range p.roots { // each output is a node of its own, which nothing reads
		root := n.Rechunk(n.FullChunks())
		root.Firmness, p.roots[i], p.outputs[root] = n.Firmness, root, &outputs[i]
		p.place(root, root.Chunks)
	}
	p.renumber()
	return p
}

func (p *planner) renumber() {
	p.nodes = p.nodes[:0]
	graph.Walk(p.roots, nil, func(n *graph.Node) { n.ID, p.nodes = len(p.nodes), append(p.nodes, n) })
}

// store gives n a stage.
func (p *planner) store(n *graph.Node) {
	n.Data, p.changed = dataset.NewWork(n.Type(), n.Shape), true
	n.Data.Chunks = n.FullChunks()
}

func (p *planner) plan() ([]*Stage, []*graph.Node) {
	p.cutChains()
	p.growTrees()
	var stages []*Stage
	for p.changed = true; p.changed; {
		p.changed, p.computed, stages = false, map[*graph.Node]float64{}, nil
		planned := map[*graph.Node]bool{}
		for roots := p.next(planned); roots != nil; roots = p.next(planned) {
			s := p.settle(roots)
			for _, root := range s.Roots {
				planned[root] = true
			}
			stages = append(stages, s)
		}
	}
	levels := p.levels()
	slices.Reverse(stages)
	slices.SortStableFunc(stages, func(a, b *Stage) int { return levels[a.Roots[0].ID] - levels[b.Roots[0].ID] })
	for _, s := range stages {
		if s.Tasks().Len() > 0 {
			c := task.Measure(&s.Stage)
			s.Arena, s.Peak, s.Read = c.Arena, c.Peak(), int(min(bytesRead(&s.Stage, c), 1<<62))
		}
		s.Written = bytesWritten(&s.Stage)
	}
	for root, o := range p.outputs {
		o.Data = root.Data
	}
	return stages, p.nodes
}

// cutChains stores an array that a loop carries through many reductions, as x in x -= x.mean(),
// every so many turns. The stage of each reduction would otherwise compute all the turns before it.
// It stores a reduction as often, so that Measure never goes deeper. An array that is larger than
// any input is left alone, as there may be no room for it.
func (p *planner) cutChains() {
	const maxTurns = 16
	largest := 0
	folds, turns := make([]int, len(p.nodes)), make([]int, len(p.nodes)) // by ID: one under another, and fused
	for _, n := range p.nodes {
		for _, arg := range n.Args {
			folds[n.ID] = max(folds[n.ID], folds[arg.ID]+arith.OneIf(n.Kind == graph.Fold))
		}
		for _, arg := range n.Args {
			if n.Kind != graph.Fold && arg.Data == nil {
				turns[n.ID] = max(turns[n.ID], turns[arg.ID]+arith.OneIf(folds[n.ID] > folds[arg.ID]))
			}
		}
		due := n.Kind == graph.Ufunc && turns[n.ID] >= maxTurns || n.Kind == graph.Fold && folds[n.ID]%maxTurns == 0
		if n.Kind == graph.Source {
			largest = max(largest, n.Size())
		} else if due && 0 < n.Size() && n.Size() <= largest {
			p.store(n)
		}
	}
}

// levels returns, by ID, how many stages lie one under another beneath each node.
func (p *planner) levels() []int {
	levels := make([]int, len(p.nodes))
	for _, n := range p.nodes {
		for _, arg := range n.Args {
			level := levels[arg.ID]
			if isStaged(arg) {
				level++
			}
			levels[n.ID] = max(levels[n.ID], level)
		}
	}
	return levels
}

func isStaged(n *graph.Node) bool { return n.Data != nil && n.Kind != graph.Source }

// next returns the highest stored node that has no stage yet, with those that can share one:
// they have its blocks, do not depend on it, and read some of the same data.
func (p *planner) next(planned map[*graph.Node]bool) (roots []*graph.Node) {
	var levels []int
	var read []*graph.Node
	for _, n := range slices.Backward(p.nodes) {
		if !isStaged(n) || planned[n] {
			continue
		}
		if roots == nil {
			if roots, read = []*graph.Node{n}, leaves(n); p.alone[n] {
				break
			}
			continue
		}
		first := roots[0]
		if !slices.Equal(n.Shape, first.Shape) || !slices.Equal(n.FullChunks(), first.FullChunks()) || p.alone[n] || hasGroups(n) != hasGroups(first) {
			continue
		}
		if levels == nil {
			levels = p.levels()
		}
		if levels[n.ID] != levels[first.ID] {
			continue
		}
		if own := leaves(n); slices.ContainsFunc(own, func(leaf *graph.Node) bool { return slices.Contains(read, leaf) }) {
			roots, read = append(roots, n), append(read, own...)
		}
	}
	return roots
}

// hasGroups reports whether n is a level of a tree, whose first axis a task takes one at a time.
func hasGroups(n *graph.Node) bool { return n.Kind == graph.Fold && n.Shape[0] > 1 }

// leaves returns what must be read to compute n, constants aside.
func leaves(n *graph.Node) (read []*graph.Node) {
	s := &task.Stage{Roots: []*graph.Node{n}}
	s.Walk(func(m *graph.Node) {
		if s.Reads(m) && m.Data.Format != dataset.Inline {
			read = append(read, m)
		}
	})
	return read
}

// settle returns the stage of some of the roots, the first among them. It measures a task, and
// starts again each time that changes the graph or the roots: a node is stored because it crowds
// the task or would be computed repeatedly, or chunks are copied because they would be reread.
// Between those tests the block shrinks until it fits the memory, and then grows while that pays.
func (p *planner) settle(roots []*graph.Node) *Stage {
	for {
		s := &task.Stage{Roots: roots, Block: roots[0].FullChunks()}
		if s.Tasks().Len() == 0 {
			return &Stage{Stage: *s}
		}
		first := task.Measure(s)
		if first.Crowded != nil {
			p.store(first.Crowded)
			continue
		}
		if p.storeRepeated(s, first) {
			continue
		}
		if first.Peak() > p.memory && len(roots) > 1 && !allSiblings(roots) {
			p.alone[roots[0]], roots = true, roots[:1]
			continue
		}
		c := p.shrink(s, first)
		if c == nil {
			continue
		}
		c = p.gather(s, c)
		least := c
		if c = p.grow(s, c, p.comfortable()); p.copyReread(s, least, c) {
			continue
		}
		if worst, _ := mostReread(s, c); worst != nil {
			c = p.grow(s, c, p.memory)
		}
		for _, v := range c.Visits {
			if !s.Reads(v.Node) {
				p.computed[v.Node] += v.Elements(nil)
			}
		}
		for _, root := range roots {
			if _, isCopy := p.copies[root]; root.Data.Format == dataset.Work && !isCopy {
				root.Data.Chunks = s.Block
			}
		}
		return &Stage{Stage: *s}
	}
}

func allSiblings(roots []*graph.Node) bool {
	return !slices.ContainsFunc(roots, func(n *graph.Node) bool { return n.Kind != graph.Fold || !n.IsSibling(roots[0]) })
}

// storeRepeated stores the highest costly node that would be computed several times over.
func (p *planner) storeRepeated(s *task.Stage, c *task.Cost) bool {
	costly := map[*graph.Node]bool{}
	s.Walk(func(n *graph.Node) {
		costly[n] = !s.Reads(n) && (isCostly(n) || slices.ContainsFunc(n.Args, func(arg *graph.Node) bool { return costly[arg] }))
	})
	var highest *graph.Node
	total := map[*graph.Node]float64{}
	for _, v := range c.Visits {
		if n := v.Node; costly[n] && n.Data == nil && (highest == nil || n.ID > highest.ID) {
			if total[n] += v.Elements(nil); total[n]+p.computed[n] > 1.5*float64(n.Size()) {
				highest = n
			}
		}
	}
	if highest == nil {
		return false
	}
	for _, n := range cheapest(highest, costly) {
		p.store(n)
	}
	return true
}

// isCostly reports whether n takes much more to compute than to read: a reduction, a map, or a thin slice of chunks.
func isCostly(n *graph.Node) bool {
	return n.Kind == graph.Fold || n.Kind == graph.Map ||
		n.Kind == graph.View && n.Firmness != graph.Loose && n.Args[0].Size() > 4*n.Size() && n.Args[0].ChunkSize() > 4*n.ChunkSize()
}

// cheapest returns what to store so that n is no longer costly: smaller arrays below it if that will do, or else n.
func cheapest(n *graph.Node, costly map[*graph.Node]bool) (smaller []*graph.Node) {
	enough := true
	graph.Walk([]*graph.Node{n}, func(m *graph.Node) bool { return costly[m] && m.Size() >= n.Size() && !isCostly(m) }, func(m *graph.Node) {
		if costly[m] && m.Size() < n.Size() {
			smaller = append(smaller, m)
		} else if costly[m] && isCostly(m) {
			enough = false
		}
	})
	if !enough {
		return []*graph.Node{n}
	}
	return smaller
}
