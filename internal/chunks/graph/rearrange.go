package graph

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/np"
)

// Join returns parts, cast to dt, end to end along an axis.
func Join(parts []*Node, axis int, dt dtype.DType) *Node {
	shape, length := slices.Clone(parts[0].Shape), 0
	var args []*Node
	for i, part := range parts {
		if len(part.Shape) == len(shape) {
			shape[axis] = part.Shape[axis]
		}
		if !slices.Equal(part.Shape, shape) {
			fault.Raise(fault.Shape, "concatenate: all the input array dimensions except for axis %d must match, but array 0 has shape %s and array %d has shape %s",
				axis, layout.Format(parts[0].Shape), i, layout.Format(part.Shape))
		}
		if length += shape[axis]; shape[axis] > 0 {
			args = append(args, part.AsType(dt))
		}
	}
	shape[axis] = length
	n := newNode(Concat, dt, shape, args...)
	n.N, n.Chunks = axis, leadingChunks(shape, args)
	n.Chunks[axis] = 0
	for _, arg := range args {
		if arg.Firmness == n.Firmness {
			n.Chunks[axis] = max(n.Chunks[axis], arg.Chunks[axis])
		}
	}
	return n.boundChunks()
}

// Reshape returns n's elements, in C order, with another shape. One length may be -1.
func (n *Node) Reshape(shape []int) *Node {
	shape = layout.Resolve(slices.Clone(shape), n.Size())
	if n.Size() == 0 {
		return ofArray(np.Zeros(n.Type(), shape...))
	}
	// Views add and drop the axes of length 1.
	from, axes := squeeze(n.Shape)
	to, back := squeeze(shape)
	r := n.view(from, axes)
	if !slices.Equal(from, to) {
		r = newNode(Reshape, n.Type(), to, r).reshapeChunks()
	}
	axes = make([]Axis, len(to))
	for i, axis := range back {
		if axis.Step != 0 {
			axes[axis.To] = Axis{To: i, Step: 1}
		}
	}
	return r.view(shape, axes)
}

// reshapeChunks gives a Reshape chunks that cover those of its argument. They have the inner axes
// of a group whole unless that makes them too large, as when hours are split into days of maps.
func (n *Node) reshapeChunks() *Node {
	arg, groups := n.Args[0], n.Groups()
	for _, g := range groups {
		copy(n.Chunks[g.To:g.ToEnd], n.Shape[g.To:g.ToEnd])
		n.Chunks[g.To] = min(arith.CeilDiv(arg.Chunks[g.From]*g.FromInner, g.ToInner), n.Shape[g.To])
	}
	for _, g := range groups {
		if run := arg.Chunks[g.From] * g.FromInner; 0 < run && run < g.ToInner && n.ChunkSize() > max(chunkSize, arg.ChunkSize()) {
			copy(n.Chunks[g.To:], grid.Slab(n.Shape[g.To:g.ToEnd], run))
		}
	}
	return n.boundChunks()
}

// squeeze returns the shape without its axes of length 1, and the view that drops those.
func squeeze(shape []int) (rest []int, axes []Axis) {
	axes = make([]Axis, len(shape))
	for i, length := range shape {
		if length != 1 {
			axes[i], rest = Axis{To: len(rest), Step: 1}, append(rest, length)
		}
	}
	return rest, axes
}

// A Group is a run of axes of a Reshape's argument, and the run of its own that has the same elements.
type Group struct {
	From, FromEnd, To, ToEnd int
	FromInner, ToInner       int // the elements for each position along the run's first axis
}

// Groups returns the shortest such runs.
func (n *Node) Groups() (groups []Group) {
	from, to := n.Args[0].Shape, n.Shape
	for i, j := 0, 0; i < len(from); {
		g := Group{From: i, To: j}
		have, want := from[i], to[j]
		for i, j = i+1, j+1; have != want; {
			if have < want {
				have, i = have*from[i], i+1
			} else {
				want, j = want*to[j], j+1
			}
		}
		g.FromEnd, g.ToEnd, g.FromInner, g.ToInner = i, j, have/from[g.From], want/to[g.To]
		groups = append(groups, g)
	}
	return groups
}
