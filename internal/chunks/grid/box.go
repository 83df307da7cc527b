// Package grid is the geometry of chunked arrays: boxes of elements, and regular grids of them.
package grid

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// A Span is Count positions along an axis, from Start and Step apart. Step is positive.
//
// A span that belongs to one turn of a loop over blocks also says how it moves. That lets one
// turn stand for all: spans that move alike keep their distance, and so overlap in every turn.
type Span struct {
	Start, Count, Step int

	Loop    int // counted from 1, or 0 if the span is the same in every turn
	Advance int // of Start, from one turn to the next
}

// Range returns the fixed span of count neighbours.
func Range(start, count int) Span { return Span{Start: start, Count: count, Step: 1} }

// End returns the position after the last.
func (s Span) End() int { return s.Start + (s.Count-1)*s.Step + 1 }

// Within returns the part of s from low up to high, and how many positions of s precede it.
func (s Span) Within(low, high int) (part Span, skipped int) {
	skipped = min(arith.CeilDiv(max(low-s.Start, 0), s.Step), s.Count)
	end := min(arith.CeilDiv(max(high-s.Start, 0), s.Step), s.Count)
	s.Start, s.Count = s.Start+skipped*s.Step, max(end-skipped, 0)
	return s, skipped
}

func (s Span) movesWith(t Span) bool { return s.Loop == t.Loop && s.Advance == t.Advance }

// Floor returns the greatest multiple of unit that is at most n, which may be negative.
func Floor(n, unit int) int { return n - (n%unit+unit)%unit }

// A Box is a span for each axis.
type Box []Span

// Whole returns the box of all elements.
func Whole(shape []int) Box {
	box := make(Box, len(shape))
	for i, n := range shape {
		box[i] = Range(0, n)
	}
	return box
}

func (b Box) each(field func(Span) int) []int {
	values := make([]int, len(b))
	for i, s := range b {
		values[i] = field(s)
	}
	return values
}

// Shape returns the count of each span.
func (b Box) Shape() []int { return b.each(func(s Span) int { return s.Count }) }

// Starts returns the start of each span.
func (b Box) Starts() []int { return b.each(func(s Span) int { return s.Start }) }

// Steps returns the step of each span.
func (b Box) Steps() []int { return b.each(func(s Span) int { return s.Step }) }

// Size returns the number of elements.
func (b Box) Size() int {
	n := 1
	for _, s := range b {
		n *= s.Count
	}
	return n
}

// Broadcast returns the box that b, of a result, takes from an operand of the given shape.
func (b Box) Broadcast(shape []int) Box {
	box := slices.Clone(b[len(b)-len(shape):])
	for i, n := range shape {
		if n == 1 {
			box[i] = Range(0, 1)
		}
	}
	return box
}

// Locate returns where inner lies among the elements of b, if it does so in every turn.
func (b Box) Locate(inner Box) (place Box, ok bool) {
	place = make(Box, len(b))
	for i, s := range b {
		t := inner[i]
		if !s.movesWith(t) || t.Start < s.Start || t.End() > s.End() || (t.Start-s.Start)%s.Step != 0 || t.Step%s.Step != 0 {
			return nil, false
		}
		place[i] = Span{Start: (t.Start - s.Start) / s.Step, Count: t.Count, Step: t.Step / s.Step}
	}
	return place, true
}

// Merge returns the least box that holds b and c in every turn, if it is no larger than the two together.
func (b Box) Merge(c Box) (hull Box, ok bool) {
	hull = slices.Clone(b)
	for i, s := range b {
		t := c[i]
		if !s.movesWith(t) {
			return nil, false
		}
		start, step := min(s.Start, t.Start), arith.GCD(arith.GCD(s.Step, t.Step), max(s.Start-t.Start, t.Start-s.Start))
		hull[i].Start, hull[i].Step, hull[i].Count = start, step, (max(s.End(), t.End())-1-start)/step+1
	}
	return hull, hull.Size() <= b.Size()+c.Size()
}

// Of returns the view of a that b selects.
func (b Box) Of(a *core.Array) *core.Array {
	strides, offset := slices.Clone(a.Strides()), 0
	for i, s := range b {
		offset += s.Start * strides[i]
		strides[i] *= s.Step
	}
	return a.View(a.DType(), offset, b.Shape(), strides)
}

// Position returns where element i of a box of neighbours lies in an array, both in C order.
func (b Box) Position(i int, shape []int) (at int) {
	for axis, stride := len(b)-1, 1; axis >= 0; axis-- {
		at += (b[axis].Start + i%b[axis].Count) * stride
		i, stride = i/b[axis].Count, stride*shape[axis]
	}
	return at
}
