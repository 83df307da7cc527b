package graph

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// A Func is the function of a Map. Code cannot travel in a plan, so another process looks it up by
// the node's Op, which is empty if it has no name.
type Func struct {
	Call func(blocks ...*np.Array) *np.Array
}

// A Halo is the margin with which a Map's function sees each chunk.
type Halo struct {
	Depth []int `json:"depth"`
	// Padded says that the arguments are longer by Depth at each end. Otherwise the margin stops at the edges.
	Padded bool `json:"padded,omitempty"`
}

// A Mapping describes a Map.
type Mapping struct {
	Func   *Func
	Name   string
	DType  dtype.DType
	Depth  []int
	Mode   string // as for np.Pad, or "none"
	Fill   any    // for the mode "constant"
	Memory int    // that the function takes, or 0 for a guess
}

// Over returns the map over arguments of one shape.
func (m Mapping) Over(args []*Node) *Node {
	n := newNode(Map, m.DType, args[0].Shape, slices.Clone(args)...).adoptChunks()
	n.Chunks, n.Firmness = n.FullChunks(), max(n.Firmness, Stored)
	n.Op, n.Func, n.N, n.Halo = m.Name, m.Func, m.Memory, &Halo{m.Depth, m.Mode != "none"}
	for i := range args {
		for axis, depth := range m.Depth {
			if n.Halo.Padded && depth > 0 && n.Size() > 0 {
				n.Args[i] = m.pad(n.Args[i], axis, depth)
			}
		}
	}
	return n
}

func (m Mapping) pad(n *Node, axis, depth int) *Node {
	length, margin := n.Shape[axis], slices.Clone(n.Shape)
	margin[axis] = depth
	ends := func(skip int) (first, last *Node) {
		if depth+skip > length {
			fault.Raise(fault.Value, "a halo of %d in the mode %q needs an axis of at least %d elements, but axis %d has %d", depth, m.Mode, depth+skip, axis, length)
		}
		return n.Along(axis, np.Span(skip, skip+depth)), n.Along(axis, np.Span(length-skip-depth, length-skip))
	}
	var before, after *Node
	switch m.Mode {
	case "constant":
		before = ofArray(np.Full(nil, m.Fill, np.WithDType(n.Type()))).Broadcast(margin)
		after = before
	case "edge":
		before, after = n.Along(axis, np.To(1)).Broadcast(margin), n.Along(axis, np.From(-1)).Broadcast(margin)
	case "wrap":
		after, before = ends(0)
	default:
		before, after = ends(map[string]int{"reflect": 1, "symmetric": 0}[m.Mode])
		before, after = before.Along(axis, np.Whole.Step(-1)), after.Along(axis, np.Whole.Step(-1))
	}
	return Join([]*Node{before, n, after}, axis, n.Type())
}
