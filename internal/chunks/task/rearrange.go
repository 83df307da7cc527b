package task

import (
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// isGeneral reports whether s stands for all the turns of its loop, and so is not to be cut at an edge.
func (f *frame) isGeneral(s grid.Span) bool { return f.dry() && s.Loop != 0 }

func (f *frame) concat(r request) *np.Array {
	axis, offset := r.node.N, 0
	result := f.alloc(r.node.Type(), r.box.Shape())
	for _, arg := range r.node.Args {
		whole, length, turns := r.box[axis], arg.Shape[axis], f.turns
		whole.Start -= offset
		offset += length
		part, skipped := whole.Within(0, length)
		if f.isGeneral(whole) {
			skipped = 0
			part, turns = largestPart(whole, length, turns)
		}
		if part.Count == 0 {
			continue
		}
		box, place := slices.Clone(r.box), grid.Whole(r.box.Shape())
		box[axis], place[axis] = part, grid.Range(skipped, part.Count)
		f.within(turns, []request{{arg, box}}, func(values []*np.Array) { f.assign(array(place.Of(npcall.Header(result))), values[0]) })
	}
	return result
}

// largestPart returns the most that a moving span has from 0 up to length, as a span that
// follows a new loop over just the turns in which it has any.
func largestPart(s grid.Span, length int, turns []int) (grid.Span, []int) {
	n := turns[s.Loop-1]
	if s.Advance < 0 {
		s.Start, s.Advance = s.Start+(n-1)*s.Advance, -s.Advance
	}
	first := arith.CeilDiv(max(1-s.End(), 0), s.Advance)
	end := min(arith.CeilDiv(max(length-s.Start, 0), s.Advance), n)
	if first >= end {
		return grid.Span{}, turns
	}
	turns = append(slices.Clone(turns), end-first)
	turns[s.Loop-1] = 1
	s.Start, s.Loop = s.Start+first*s.Advance, len(turns)
	if all := arith.CeilDiv(length, s.Step); s.Count >= all {
		s.Start, s.Count = 0, all
	}
	return s, turns
}

// reshape computes, for each group of axes, the stretch of the argument from the first element
// of the box to the last, and views the box in that.
func (f *frame) reshape(r request) *np.Array {
	n, arg := r.node, r.node.Args[0]
	box, groups := grid.Whole(arg.Shape), n.Groups()
	steps, leads := make([]int, len(n.Shape)), make([]int, len(groups)) // in elements of the group
	for i, g := range groups {
		if g.FromInner == 1 && g.ToInner == 1 {
			box[g.From], steps[g.To] = r.box[g.To], 1
			continue
		}
		first, last, stride := 0, 0, 1
		loop, advance := 0, 0 // of the outermost axis that moves
		for axis := g.ToEnd - 1; axis >= g.To; axis-- {
			s := r.box[axis]
			first, last, steps[axis] = first+s.Start*stride, last+(s.End()-1)*stride, s.Step*stride
			if s.Loop != 0 {
				loop, advance = s.Loop, s.Advance*stride
			}
			stride *= n.Shape[axis]
		}
		lead, start := r.box[g.To], grid.Floor(first, g.FromInner)
		span := grid.Range(start/g.FromInner, (last-start)/g.FromInner+1)
		if loop != 0 {
			span.Loop, span.Advance = loop, max(layout.Abs(advance)/g.FromInner, 1)*(advance>>63|1)
		}
		if f.dry() && (lead.Advance*g.ToInner%g.FromInner != 0 || slices.ContainsFunc(r.box[g.To+1:g.ToEnd], f.isGeneral)) {
			span.Count = min(arith.CeilDiv(last-first, g.FromInner)+1, arg.Shape[g.From])
		}
		box[g.From], leads[i] = span, min(first-start, span.Count*g.FromInner-1-(last-first))
	}
	stretch := f.alloc(n.Type(), box.Shape())
	f.within(f.turns, []request{{arg, box}}, func(values []*np.Array) { f.assign(stretch, values[0]) })
	offset := 0
	for i, g := range groups {
		unit := npcall.Header(stretch).Strides()[g.FromEnd-1]
		offset += leads[i] * unit
		for axis := g.To; axis < g.ToEnd; axis++ {
			steps[axis] *= unit
		}
	}
	return array(npcall.Header(stretch).View(n.Type(), offset, r.box.Shape(), steps))
}
