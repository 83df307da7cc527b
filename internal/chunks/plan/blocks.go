package plan

import (
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/chunks/task"
	"github.com/numjit/numjit/internal/format/zarr"
)

// comfortable returns the memory up to which a task may grow of its own accord. Past some size
// that gains nothing, and so plans are the same on all but small machines.
func (p *planner) comfortable() int { return min(p.memory/4, 128<<20) }

// place gives a stored node its dataset, with the given chunks unless the user chose others.
func (p *planner) place(n *graph.Node, chunks []int) {
	o := p.outputs[n]
	if n.Chunks = chunks; o == nil || o.Store == nil {
		n.Data = dataset.NewWork(n.Type(), n.Shape)
		n.Data.Chunks = chunks
		return
	}
	spec := o.Spec
	if spec.DType, spec.Shape = n.Type(), n.Shape; spec.Chunks == nil {
		spec.Chunks = chunks
		for axis, shard := range spec.Shards {
			if len(spec.Shards) != len(chunks) || shard > 0 && shard%chunks[axis] != 0 {
				spec.Chunks = nil
			}
		}
	}
	n.Data = dataset.OfZarr(o.Store, zarr.New(o.Store, spec))
	n.Chunks = grid.Complete(n.Data.Chunks, n.Shape, 1)
}

// isFixed reports whether the user chose the chunks that n is stored in.
func (p *planner) isFixed(n *graph.Node) bool {
	o := p.outputs[n]
	return o != nil && o.Store != nil && (n.Firmness == graph.Chosen || o.Spec.Chunks != nil || o.Spec.Shards != nil)
}

// wholeCells returns block rounded up to whole cells, within shape.
func wholeCells(block, cell, shape []int) []int {
	rounded := make([]int, len(block))
	for axis := range block {
		rounded[axis] = min(arith.RoundUp(block[axis], cell[axis]), shape[axis])
	}
	return rounded
}

func bytesRead(s *task.Stage, c *task.Cost) (bytes float64) {
	for _, v := range c.Visits {
		if s.Reads(v.Node) && v.Node.Data.Format != dataset.Inline {
			bytes += v.Elements(v.Node.Data.Grain()) * float64(v.Node.DType.ItemSize())
		}
	}
	return bytes
}

func bytesWritten(s *task.Stage) (bytes int) {
	for _, root := range s.Roots {
		bytes += root.NBytes()
	}
	return bytes
}

func traffic(s *task.Stage, c *task.Cost) float64 { return bytesRead(s, c) + float64(bytesWritten(s)) }

// grow enlarges the block by whole units, within a limit on a task's memory: until a task is
// worth starting, and then for as long as that saves much reading. This is all of a rechunk
// whose old and new chunks fit one block.
func (p *planner) grow(s *task.Stage, c *task.Cost, limit int) *task.Cost {
	root := s.Roots[0]
	shape, unit := slices.Clone(root.Shape), root.FullChunks()
	if hasGroups(root) {
		shape[0] = 1
	}
	limit = max(limit, min(c.Peak()+c.Peak()/4, p.memory))
	try := func(block []int) *task.Cost {
		if cost := task.Measure(&task.Stage{Roots: s.Roots, Block: block}); cost.Crowded == nil && cost.Peak() <= limit {
			return cost
		}
		return nil
	}
	for factor := int(min(float64(Aims.Block)*float64(s.Tasks().Len())/traffic(s, c), 1<<40)); factor > 1; factor /= 2 {
		block := grid.Grow(s.Block, shape, factor)
		if cost := try(block); cost != nil {
			s.Block, c = block, cost
			break
		}
	}
	for {
		candidates := [][]int{wholeCells(p.suited(root), unit, shape)}
		all := slices.Clone(s.Block)
		for axis := range all {
			all[axis] = min(2*all[axis], shape[axis])
			if block := slices.Clone(s.Block); all[axis] > block[axis] {
				block[axis] = all[axis]
				candidates = append(candidates, block)
			}
		}
		var best []int
		least, bestCost := traffic(s, c), c
		for _, block := range append(candidates, all) {
			worthwhile := 0.85
			if (grid.Grid{Shape: root.Shape, Cell: block}).Len() < 8 { // too few to share out
				worthwhile = 0.6
			}
			if slices.Equal(block, s.Block) {
				continue
			}
			if cost := try(block); cost != nil && traffic(s, cost) < min(0.95*least, worthwhile*traffic(s, c)) {
				best, least, bestCost = block, traffic(s, cost), cost
			}
		}
		if best == nil {
			return c
		}
		s.Block, c = best, bestCost
	}
}

// gather enlarges the crumbs that a slice or a reduction leaves of its input's chunks, where that
// takes little more memory. Each would otherwise be a task, and a file of a few bytes.
func (p *planner) gather(s *task.Stage, c *task.Cost) *task.Cost {
	root, size := s.Roots[0], layout.Size(s.Block)
	isCrumb := slices.ContainsFunc(c.Visits, func(v task.Visit) bool {
		return s.Reads(v.Node) && v.Node.Data.Format == dataset.Zarr && layout.Size(v.Node.Data.Grain()) > size
	})
	if !isCrumb || slices.ContainsFunc(s.Roots, func(n *graph.Node) bool { return p.outputs[n] == nil || p.isFixed(n) }) {
		return c
	}
	for factor := min(Aims.Piece/root.DType.ItemSize()/size, s.Tasks().Len()/Aims.Tasks); factor > 1; factor /= 2 {
		block := grid.Grow(s.Block, root.Shape, factor)
		if cost := task.Measure(&task.Stage{Roots: s.Roots, Block: block}); cost.Crowded == nil && cost.Peak() <= min(c.Peak()+c.Peak()/4, p.memory) {
			p.apply(s, halving{&s.Block, block})
			return task.Measure(s)
		}
	}
	return c
}

// suited returns the block that suits what lies beneath the changes of chunks at the top of n.
func (p *planner) suited(n *graph.Node) []int {
	if copied, ok := p.copies[n]; ok {
		return copied.block
	}
	for root := n; n.Kind == graph.View && (n == root || n.Data == nil) && slices.Equal(n.Shape, n.Args[0].Shape); {
		n = n.Args[0]
	}
	return n.FullChunks()
}

// A halving is one way to make a task smaller: shape, which is its block or the piece of a loop, becomes half.
type halving struct {
	shape *[]int
	half  []int
}

func (p *planner) halvings(s *task.Stage, c *task.Cost) (ways []halving) {
	var shapes []*[]int
	if !slices.ContainsFunc(s.Roots, p.isFixed) {
		shapes = append(shapes, &s.Block)
	}
	for _, v := range c.Visits {
		if l := v.Node.Loop; l != nil && !s.Reads(v.Node) && !slices.Contains(shapes, &l.Piece) {
			shapes = append(shapes, &l.Piece)
		}
	}
	for _, shape := range shapes {
		for axis, length := range *shape {
			if half := slices.Clone(*shape); length > 1 {
				half[axis] = arith.CeilDiv(length, 2)
				ways = append(ways, halving{shape, half})
			}
		}
	}
	return ways
}

// measure returns the cost of a stage after a halving, which it then undoes.
func (p *planner) measure(s *task.Stage, h halving) *task.Cost {
	before := *h.shape
	defer p.apply(s, halving{h.shape, before})
	p.apply(s, h)
	return task.Measure(s)
}

func (p *planner) apply(s *task.Stage, h halving) {
	if *h.shape = h.half; h.shape == &s.Block {
		for _, root := range s.Roots {
			p.place(root, h.half)
		}
	}
}

// shrink halves the block, or the pieces of loops, until a task fits. It returns nil if it has
// stored part of the stage instead, and fails if nothing helps.
func (p *planner) shrink(s *task.Stage, c *task.Cost) *task.Cost {
	for c.Peak() > p.memory {
		// The best way saves a fair part of the memory and reads least. Failing that, it saves most.
		var best halving
		bestCost, fair := c, c.Peak()-c.Peak()/8
		for _, h := range p.halvings(s, c) {
			cost := p.measure(s, h)
			better := cost.Peak() < bestCost.Peak()
			if bestCost.Peak() <= fair {
				better = cost.Peak() <= fair && traffic(s, cost) < 0.99*traffic(s, bestCost)
			}
			if better && cost.Crowded == nil {
				best, bestCost = h, cost
			}
		}
		stuck := bestCost.Peak() > max(c.Peak()-c.Peak()/200, p.memory)
		if (stuck || traffic(s, bestCost) > 1.5*traffic(s, c)) && p.cut(s, stuck) {
			return nil
		}
		if stuck {
			p.refuse(s, c)
		}
		p.apply(s, best)
		c, p.changed = bestCost, true
	}
	return c
}

// cut stores the part of a stage that takes about half its inputs, if it has many, or if all else has failed.
func (p *planner) cut(s *task.Stage, lastResort bool) bool {
	const many = 4
	weight, total := map[*graph.Node]int{}, 0
	var inner []*graph.Node
	s.Walk(func(n *graph.Node) {
		if s.Reads(n) && n.Data.Format != dataset.Inline {
			total++
		} else if n.Data == nil && n.Kind != graph.Scalar && n.Kind != graph.View {
			inner = append(inner, n)
		}
	})
	if total <= many && !lastResort {
		return false
	}
	var best *graph.Node
	for _, n := range inner {
		// Storing what has one input helps only if it has memory of its own.
		if weight[n] = len(leaves(n)); (weight[n] > 1 || lastResort && !n.Fuses()) && !isAllOf(s, n) {
			if best == nil || layout.Abs(2*weight[n]-total) < layout.Abs(2*weight[best]-total) {
				best = n
			}
		}
	}
	if best != nil {
		p.store(best)
	}
	return best != nil
}

// isAllOf reports whether a stage does nothing but compute n and store it as it is.
func isAllOf(s *task.Stage, n *graph.Node) bool {
	top := s.Roots[0]
	for top.Kind == graph.View && !s.Reads(top) && top != n {
		top = top.Args[0]
	}
	return top == n && slices.Equal(n.FullChunks(), s.Block)
}

func (p *planner) refuse(s *task.Stage, c *task.Cost) {
	var largest *dataset.Dataset
	most := 0
	s.Walk(func(n *graph.Node) {
		if s.Reads(n) && n.Data.Format == dataset.Zarr && n.Data.ReadMemory() > most {
			largest, most = n.Data, n.Data.ReadMemory()
		}
	})
	chunks := func(d *dataset.Dataset, shape []int) string {
		return fmt.Sprintf("%s, %s each", layout.Format(shape), size(layout.Bytes(shape, d.DType.ItemSize())))
	}
	advice := ""
	out := s.Roots[0].Data
	if i := slices.IndexFunc(c.Visits, func(v task.Visit) bool { return v.Node.Kind == graph.Map && !s.Reads(v.Node) }); i >= 0 && c.Eager > most {
		advice = ", or map over chunks smaller than " + layout.Format(c.Visits[i].Node.Chunks)
	} else if p.isFixed(s.Roots[0]) && c.Arena+c.Writing > most {
		advice = ", or save in chunks smaller than " + chunks(out, out.Chunks)
	} else if largest != nil && 2*most > c.Peak() {
		advice = fmt.Sprintf(", or store %s in chunks smaller than %s", largest.Name(), chunks(largest, largest.Grain()))
	}
	need := c.Peak() + p.reserved
	fault.Raise(fault.Memory, "the smallest task that can be planned needs %s, and the memory given is %s: give at least %dMB%s",
		size(need), size(p.memory+p.reserved), arith.CeilDiv(need, 1e6), advice)
}
