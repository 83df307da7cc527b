package graph

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// An Axis says what a view makes of one axis of its argument: position i along the view's axis To
// is Start + i×Step. With a Step of 0 the view has only position Start. Along an axis of the view
// that no Axis names, the elements repeat.
type Axis struct {
	To    int `json:"to"`
	Start int `json:"start"`
	Step  int `json:"step"`
}

func (n *Node) view(shape []int, axes []Axis) *Node {
	v := newNode(View, n.Type(), shape, n)
	v.Axes = axes
	for i, axis := range axes {
		if axis.Step != 0 {
			v.Chunks[axis.To] = min(arith.CeilDiv(n.Chunks[i], layout.Abs(axis.Step)), shape[axis.To])
		}
	}
	return v
}

func identity(ndim, shift int) []Axis {
	axes := make([]Axis, ndim)
	for i := range axes {
		axes[i] = Axis{To: i + shift, Step: 1}
	}
	return axes
}

// Rechunk returns n with other chunks. It moves nothing itself: the planner copies an array
// whose users would read its chunks many times over.
func (n *Node) Rechunk(chunks []int) *Node {
	v := n.view(n.Shape, identity(len(n.Shape), 0))
	v.Chunks, v.Firmness = grid.Complete(chunks, n.Shape, chunkSize), Chosen
	return v
}

// IsRechunk reports whether n is a view that leaves every element where it is.
func (n *Node) IsRechunk() bool {
	return n.Kind == View && n.Args != nil && slices.Equal(n.Shape, n.Args[0].Shape) && slices.Equal(n.Axes, identity(len(n.Shape), 0))
}

// Transpose returns n with the axes in the given order, which np checks.
func (n *Node) Transpose(order ...int) *Node {
	shape, axes := n.standIn().Transpose(order...).Shape(), identity(len(n.Shape), 0)
	for to := range axes {
		from := len(axes) - 1 - to
		if len(order) > 0 {
			from = layout.Axis(order[to], len(axes))
		}
		axes[from].To = to
	}
	return n.view(shape, axes)
}

// Broadcast returns n repeated to a shape.
func (n *Node) Broadcast(shape []int) *Node {
	if shape = np.BroadcastTo(n.standIn(), shape).Shape(); slices.Equal(shape, n.Shape) {
		return n
	}
	axes := identity(len(n.Shape), len(shape)-len(n.Shape))
	for i, length := range n.Shape {
		if length == 1 {
			axes[i] = Axis{}
		}
	}
	return n.view(shape, axes)
}

// Index returns n[indices], for integers, np.Slice and np.Marker.
func (n *Node) Index(indices ...any) *Node {
	indices = slices.Clone(indices)
	used := 0
	for i, index := range indices {
		switch index.(type) {
		case np.Marker, nil:
			continue
		case np.Slice:
		default:
			at, ok := core.AsInt(index)
			if !ok || np.AsArray(index).DType() == dtype.Bool {
				fault.Raise(fault.Unsupported, "indexing by arrays, masks or fields has no chunked form; use integers and slices, or where")
			}
			indices[i] = at
		}
		used++
	}
	shape := n.standIn().Index(indices...).Shape()
	var axes []Axis
	to := 0
	whole := func(count int) {
		axes, to = append(axes, identity(count, to)...), to+count
	}
	for _, index := range indices {
		switch index := index.(type) {
		case int:
			axes = append(axes, Axis{Start: index + n.Shape[len(axes)]&(index>>63)})
		case np.Slice:
			start, _, step := npcall.Resolve(index, n.Shape[len(axes)])
			axes, to = append(axes, Axis{to, start, step}), to+1
		default:
			if index == np.Ellipsis {
				whole(len(n.Shape) - used)
			} else {
				to++
			}
		}
	}
	whole(len(n.Shape) - len(axes))
	return n.view(shape, axes)
}

// Along returns n[index] along one axis.
func (n *Node) Along(axis int, index any) *Node {
	return n.Index(append(slices.Repeat([]any{np.Whole}, axis), index)...)
}

// ViewBox returns the box of a view's argument that holds a box of the view.
func (n *Node) ViewBox(box grid.Box) grid.Box {
	from := make(grid.Box, len(n.Axes))
	for i, axis := range n.Axes {
		if axis.Step == 0 {
			from[i] = grid.Range(axis.Start, 1)
			continue
		}
		s := box[axis.To]
		if axis.Step < 0 {
			s.Start = s.End() - 1
		}
		s.Start, s.Step, s.Advance = axis.Start+s.Start*axis.Step, s.Step*layout.Abs(axis.Step), s.Advance*axis.Step
		from[i] = s
	}
	return from
}

// Like returns n with the chunks of another node of its shape.
func (n *Node) Like(other *Node) *Node {
	v := n.Rechunk(other.FullChunks())
	v.Firmness = other.Firmness
	return v
}
