package grid

import (
	"iter"
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
)

// A Grid cuts an array into cells of one shape, but for those at the far edges. They are
// numbered in C order.
type Grid struct{ Shape, Cell []int }

// Along returns the number of cells along an axis.
func (g Grid) Along(axis int) int { return arith.CeilDiv(g.Shape[axis], g.Cell[axis]) }

// Len returns the number of cells.
func (g Grid) Len() int {
	n := 1
	for axis := range g.Shape {
		n *= g.Along(axis)
	}
	return n
}

// At returns cell number i.
func (g Grid) At(i int) Box {
	box := make(Box, len(g.Shape))
	for axis := len(box) - 1; axis >= 0; axis-- {
		start := i % g.Along(axis) * g.Cell[axis]
		box[axis] = Range(start, min(g.Cell[axis], g.Shape[axis]-start))
		i /= g.Along(axis)
	}
	return box
}

// A Part is what a box has in one cell.
type Part struct {
	Number int // of the cell
	Cell   Box
	InCell Box // the elements, counted within the cell
	InBox  Box // and within the box
}

// Parts yields the parts of a box, in C order. The caller may not keep their boxes.
func (g Grid) Parts(box Box) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		p := Part{Cell: make(Box, len(box)), InCell: make(Box, len(box)), InBox: make(Box, len(box))}
		var walk func(axis, number int) bool
		walk = func(axis, number int) bool {
			if axis == len(box) {
				p.Number = number
				return yield(p)
			}
			s, length := box[axis], g.Cell[axis]
			for done := 0; done < s.Count; {
				index := (s.Start + done*s.Step) / length
				cell := Range(index*length, min(length, g.Shape[axis]-index*length))
				part, _ := s.Within(cell.Start, cell.End())
				part.Start -= cell.Start
				p.Cell[axis], p.InCell[axis], p.InBox[axis] = cell, part, Range(done, part.Count)
				if !walk(axis+1, number*g.Along(axis)+index) {
					return false
				}
				done += part.Count
			}
			return true
		}
		walk(0, 0)
	}
}

// Grow returns cell made up to factor times as large, by whole multiples and within limit. The
// last axes grow first, as they are the closest in memory.
func Grow(cell, limit []int, factor int) []int {
	cell = slices.Clone(cell)
	for axis := len(cell) - 1; axis >= 0 && factor > 1; axis-- {
		if cell[axis] >= limit[axis] {
			continue
		}
		all := arith.CeilDiv(limit[axis], cell[axis])
		times := arith.CeilDiv(all, arith.CeilDiv(all, factor)) // so that the last cell is no sliver
		cell[axis], factor = min(cell[axis]*times, limit[axis]), factor/times
	}
	return cell
}

// Complete returns cell within shape, with each 0 replaced so that it has up to size elements.
func Complete(cell, shape []int, size int) []int {
	cell, limit := slices.Clone(cell), slices.Clone(shape)
	for axis, n := range cell {
		if cell[axis] = max(min(n, shape[axis]), 1); n != 0 {
			limit[axis] = cell[axis]
		}
	}
	return Grow(cell, limit, size/layout.Size(cell))
}

// Slab returns the shape of a contiguous run of up to size elements.
func Slab(shape []int, size int) []int { return Complete(make([]int, len(shape)), shape, size) }
