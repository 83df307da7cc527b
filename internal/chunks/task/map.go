package task

import (
	"cmp"
	"errors"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// temporaries is the guess at how many arrays like its block a map's function makes.
const temporaries = 8

// wholeChunks widens a request to the chunks of a map, so that what its function sees does not depend on the plan.
func (f *frame) wholeChunks(r request) grid.Box {
	box := slices.Clone(r.box)
	for axis, s := range r.box {
		unit := r.node.Chunks[axis]
		start := grid.Floor(s.Start, unit)
		count := arith.RoundUp(s.End()-start, unit)
		if !f.isGeneral(s) {
			count = min(count, max(r.node.Shape[axis], s.End())-start) // a dry run may overshoot the edge
		} else if s.Advance%unit != 0 {
			count = arith.RoundUp(s.End()-s.Start-1, unit) + unit
		}
		box[axis].Start, box[axis].Count, box[axis].Step = start, count, 1
	}
	return box
}

// withHalo returns the box of a map's arguments for a box of its own, and where that lies within it.
func (f *frame) withHalo(n *graph.Node, box grid.Box) (wide, inner grid.Box) {
	wide, inner = slices.Clone(box), make(grid.Box, len(box))
	for axis, s := range box {
		depth := n.Halo.Depth[axis]
		before, after := depth, depth
		if !n.Halo.Padded {
			if !f.isGeneral(s) {
				before, after = min(depth, max(s.Start, 0)), min(depth, max(n.Shape[axis]-s.End(), 0))
			}
			wide[axis].Start -= before
		}
		wide[axis].Count += before + after
		inner[axis] = grid.Range(before, s.Count)
	}
	return wide, inner
}

func (f *frame) mapChunks(r request) *np.Array {
	n := r.node
	result := f.alloc(n.Type(), r.box.Shape())
	wide, _ := f.withHalo(n, r.box)
	requests := make([]request, len(n.Args))
	for i, arg := range n.Args {
		requests[i] = request{arg, wide}
	}
	f.within(f.turns, requests, func(args []*np.Array) {
		if args = f.inMemory(args...); f.dry() {
			size, itemSize := 1, n.DType.ItemSize()
			for axis, length := range n.Chunks {
				size *= min(length+2*n.Halo.Depth[axis], wide[axis].Count)
			}
			for _, a := range args {
				itemSize = max(itemSize, a.ItemSize())
			}
			f.eagerly(cmp.Or(n.N, temporaries*size*itemSize), nil)
			return
		}
		for part := range (grid.Grid{Shape: n.Shape, Cell: n.Chunks}).Parts(r.box) {
			place, inner := f.withHalo(n, part.Cell)
			for axis := range place {
				place[axis].Start -= wide[axis].Start
			}
			f.eagerly(0, func(s *np.Scope) {
				np.CopyTo(array(part.InBox.Of(npcall.Header(result))), array(inner.Of(npcall.Header(callOn(s, n, place, args)))), np.WithScope(s))
			})
		}
	})
	return result
}

// callOn calls a map's function on a box of its arguments, and checks the result.
func callOn(s *np.Scope, n *graph.Node, box grid.Box, args []*np.Array) (result *np.Array) {
	blocks := make([]*np.Array, len(args))
	for i, a := range args {
		blocks[i] = s.Use(array(box.Of(npcall.Header(a)).Mark(core.ReadOnly | core.Locked)))
	}
	err := np.Try(func() {
		if result = n.Func.Call(blocks...); result == nil {
			fault.Raise(fault.Type, "the function of a map over blocks returned no array")
		}
		result = result.Eval()
	})
	if errors.Is(err, fault.Memory) {
		fault.Raise(fault.Memory, "the function of a map over blocks took more memory than was planned; give the map a memory limit, or smaller chunks: %w", err)
	}
	fault.Check(err)
	if !slices.Equal(result.Shape(), box.Shape()) {
		fault.Raise(fault.Shape, "the function of a map over blocks must keep the shape, halo included, but made %s of %s", layout.Format(result.Shape()), layout.Format(box.Shape()))
	}
	if !dtype.CanCast(result.DType(), n.Type(), dtype.SameKind) {
		fault.Raise(fault.Cast, "the function of a map over blocks returned %v for an array of %v; give the map that dtype", result.DType(), n.Type())
	}
	return result
}
