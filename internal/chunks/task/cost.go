package task

import (
	"sync/atomic"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
)

// Overflows counts the arrays that did not fit the arena that Measure asked for.
var Overflows atomic.Int64

// A Cost is what the tasks of a stage take. Sizes are bytes, for the largest task.
type Cost struct {
	Arena   int // blocks and states
	Working int // the engine's temporaries
	Eager   int // what is taken by functions that do not fuse
	Reading int // the buffers of codecs
	Writing int

	Visits []Visit
	// Crowded is a node that a task computes in so many separate parts that Measure gave up.
	Crowded *graph.Node

	parts map[*graph.Node]int
}

// Peak returns the memory of one task. The engine rounds sizes up by a quarter at most.
func (c *Cost) Peak() int {
	const smallChange = 128 << 10
	return c.Arena + (c.Working+c.Eager)/4*5 + c.Reading + c.Writing + smallChange
}

// A Visit is a box of a node that is computed or read in each turn of some loops.
type Visit struct {
	Node  *graph.Node
	Box   grid.Box
	turns []int
}

// Measure returns the cost of a stage, which has at least one task.
func Measure(s *Stage) (cost *Cost) {
	w := &Worker{Stage: s, cost: &Cost{parts: map[*graph.Node]int{}}}
	defer func() {
		if cost = w.cost; cost.Crowded != nil {
			_ = recover()
		}
	}()
	w.run(0)
	return w.cost
}

func (f *frame) visit(r request) {
	const maxParts = 32
	if !f.dry() {
		return
	}
	f.cost.Visits = append(f.cost.Visits, Visit{r.node, r.box, f.turns})
	if f.cost.parts[r.node]++; f.cost.parts[r.node] > maxParts && r.node.Data == nil && r.node.Kind != graph.View {
		f.cost.Crowded = r.node
		panic(r.node) // the number of parts may double with each node below
	}
}

// Elements returns how many elements all the turns touch, if cells of the given shape are
// touched whole or not at all. With a nil grain it counts only those in the boxes.
func (v Visit) Elements(grain []int) float64 {
	total := v.repeats()
	for axis, s := range v.Box {
		turns := 1
		if s.Loop != 0 {
			turns = v.turns[s.Loop-1]
		}
		// Of a long loop the start stands for all.
		sampled, sum := min(turns, 256), 0
		for range sampled {
			if part, _ := s.Within(0, v.Node.Shape[axis]); grain == nil {
				sum += part.Count
			} else {
				sum += covered(part, grain[axis], v.Node.Shape[axis])
			}
			s.Start += s.Advance
		}
		total *= float64(sum) * float64(turns) / float64(sampled)
	}
	return total
}

// covered returns the length of the cells that a span touches.
func covered(s grid.Span, cell, length int) int {
	if s.Count == 0 {
		return 0
	}
	return min(min(arith.RoundUp(s.End(), cell), length)-grid.Floor(s.Start, cell), s.Count*cell)
}

// repeats returns the number of turns in which the box is the same.
func (v Visit) repeats() float64 {
	total := 1.0
	for _, n := range v.turns {
		total *= float64(n)
	}
	for _, s := range v.Box {
		if s.Loop != 0 {
			total /= float64(v.turns[s.Loop-1])
		}
	}
	return total
}

// Rereads returns how often a cell is touched that is touched at all, repeats aside.
func (v Visit) Rereads(grain []int) float64 {
	once := v.repeats()
	for axis, s := range v.Box {
		if s.Loop != 0 {
			turns := v.turns[s.Loop-1]
			reach := (turns - 1) * s.Advance
			all, _ := grid.Range(s.Start+min(reach, 0), s.End()-s.Start+max(reach, -reach)).Within(0, v.Node.Shape[axis])
			once *= float64(min(covered(all, grain[axis], v.Node.Shape[axis]), turns*s.Count*grain[axis]))
		} else {
			once *= float64(covered(s, grain[axis], v.Node.Shape[axis]))
		}
	}
	return v.Elements(grain) / max(once, 1)
}
