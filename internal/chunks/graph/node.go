// Package graph is the expression of a chunked array: a few kinds of node, each of which can say
// what it needs of its arguments to give any box of its own elements. Building one reads nothing.
// Package np works out the dtypes and shapes, on stand-ins, so its errors are np's.
package graph

import (
	"context"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
)

// A Kind is a kind of node.
type Kind string

// The kinds. Those from Ufunc to View fuse into one expression of the engine.
const (
	Source  Kind = "source" // Data
	Scalar  Kind = "scalar" // Weak, an operand of a ufunc
	Ufunc   Kind = "ufunc"  // result number Result of the ufunc Op
	Cast    Kind = "cast"
	Call    Kind = "call" // the function Op, element by element, with the parameter N
	View    Kind = "view" // by Axes
	Concat  Kind = "concat"
	Reshape Kind = "reshape"
	Fold    Kind = "fold" // state number Result of the reducer Op, over Loop
	Map     Kind = "map"  // a Go function of each chunk, with a Halo
)

// The functions of Call.
const (
	Real        = "real"
	Imag        = "imag"
	Round       = "round"        // to N decimals
	BinEdges    = "bin_edges"    // of equal bins, from the least and the greatest element
	UnlessEmpty = "unless_empty" // the first argument, and an error where the second is true
)

// A Firmness says how much a node's chunks matter.
type Firmness int

// The degrees of firmness.
const (
	Loose  Firmness = iota // any others would do
	Stored                 // an input has them
	Chosen                 // the user asked for them
)

// A Node is an array. It never changes once built, but for the planner's own copy. The fields
// with a name in JSON are its form in a plan.
type Node struct {
	Kind  Kind          `json:"kind"`
	DType dataset.DType `json:"dtype"`
	Shape []int         `json:"shape"`
	Args  []*Node       `json:"-"`

	// Chunks is the shape of the boxes that are cheapest to compute. An axis of 0 has no preference.
	Chunks   []int    `json:"chunks"`
	Firmness Firmness `json:"-"`

	Op     string          `json:"op,omitempty"`
	Result int             `json:"result,omitempty"`
	N      int             `json:"n,omitempty"` // a Concat's axis, a Call's parameter, or a Map's working memory
	Weak   *Weak           `json:"weak,omitempty"`
	Axes   []Axis          `json:"axes,omitempty"`
	States []dataset.DType `json:"states,omitempty"`
	Halo   *Halo           `json:"halo,omitempty"`
	Loop   *Loop           `json:"-"`
	Func   *Func           `json:"-"`

	// Data is where a Source is read, and where the planner has a stage store any other node.
	Data *dataset.Dataset `json:"-"`
	// ID is a planned node's place in an order that has arguments first.
	ID int `json:"-"`

	depth int
}

// A Handle is a node that shows none of its fields. The public array is defined on it.
type Handle struct{ node *Node }

// Handle returns a handle on n.
func (n *Node) Handle() *Handle { return &Handle{n} }

// Node returns the node, or nil for the zero Handle.
func (h *Handle) Node() *Node { return h.node }

const maxDepth = 10_000

func newNode(kind Kind, dt dtype.DType, shape []int, args ...*Node) *Node {
	n := &Node{Kind: kind, DType: dataset.DType{DType: dataset.Plain(dt)}, Shape: shape, Args: args, Chunks: make([]int, len(shape))}
	layout.CheckAxes(len(shape) + 2) // a fold and its groups add theirs
	layout.Bytes(shape, dt.ItemSize())
	for _, arg := range args {
		n.depth, n.Firmness = max(n.depth, arg.depth+1), max(n.Firmness, arg.Firmness)
	}
	if n.depth > maxDepth {
		fault.Raise(fault.Recursion, "a chunked expression may be %d operations deep; save it, and go on from what was saved", maxDepth)
	}
	return n
}

// Type returns the dtype.
func (n *Node) Type() dtype.DType { return n.DType.DType }

// Size returns the number of elements.
func (n *Node) Size() int { return layout.Size(n.Shape) }

// NBytes returns the size of the elements.
func (n *Node) NBytes() int { return n.Size() * n.DType.ItemSize() }

// Fuses reports whether n is computed in one expression with its arguments.
func (n *Node) Fuses() bool {
	return n.Kind == Ufunc || n.Kind == Cast || n.Kind == Call || n.Kind == View
}

// chunkSize is the number of elements to which a chunk is filled where there is a choice.
const chunkSize = 1 << 20

// FullChunks returns Chunks with a length for every axis.
func (n *Node) FullChunks() []int { return grid.Complete(n.Chunks, n.Shape, chunkSize) }

// standIn returns an array with n's dtype and shape, and one element of memory. It is lazy if
// its dtype can be.
func (n *Node) standIn() *np.Array {
	return (*np.Array)(core.Zeros(nil, n.Type(), nil, nil).Broadcast(n.Shape)).Lazy()
}

// OfData returns the node that reads a dataset, in native byte order.
func OfData(d *dataset.Dataset) *Node {
	n := newNode(Source, d.DType.DType, d.Shape)
	n.Data, n.Chunks = d, d.Chunks
	if d.Format == dataset.Zarr {
		n.Chunks, n.Firmness = d.Grain(), Stored
	}
	n.Chunks = n.FullChunks()
	return n.AsType(n.Type().Native())
}

// OfNPY returns the node of an .npy file.
func OfNPY(ctx context.Context, store zarr.Store, key string) *Node {
	d, reversed := dataset.OfNPY(ctx, store, key)
	if reversed {
		return OfData(d).Transpose()
	}
	return OfData(d)
}

// ofArray returns the node of an array in memory.
func ofArray(a *np.Array) *Node { return OfData(dataset.OfArray((*core.Array)(a.Eval()))) }

// adoptChunks gives n, along each axis, the chunks of the argument that matters most there.
func (n *Node) adoptChunks() *Node {
	n.Chunks = leadingChunks(n.Shape, n.Args)
	return n.boundChunks()
}

func leadingChunks(shape []int, args []*Node) []int {
	args = slices.Clone(args)
	slices.SortStableFunc(args, func(a, b *Node) int {
		if a.Firmness != b.Firmness {
			return int(b.Firmness - a.Firmness)
		}
		return b.Size() - a.Size()
	})
	chunks := make([]int, len(shape))
	for _, arg := range slices.Backward(args) {
		lead := len(shape) - len(arg.Shape)
		for axis, length := range arg.Chunks {
			if length != 0 && arg.Shape[axis] == shape[lead+axis] {
				chunks[lead+axis] = length
			}
		}
	}
	return chunks
}

// boundChunks keeps the chunks of an outer product no larger than its arguments', or than is usual.
func (n *Node) boundChunks() *Node {
	most := chunkSize
	for _, arg := range n.Args {
		most = max(most, arg.ChunkSize())
	}
	for n.ChunkSize() > most {
		axis := slices.Index(n.Chunks, slices.Max(n.Chunks))
		n.Chunks[axis] = (n.Chunks[axis] + 1) / 2
	}
	return n
}

// ChunkSize returns the number of elements in a chunk, along the axes that have a preference.
func (n *Node) ChunkSize() int {
	size := 1
	for _, length := range n.Chunks {
		size *= max(length, 1)
	}
	return size
}

// Walk calls visit once on the roots and on each node below, arguments first. It goes below only
// the nodes that enter allows, or all if that is nil.
func Walk(roots []*Node, enter func(*Node) bool, visit func(*Node)) {
	seen := map[*Node]bool{}
	var walk func(n *Node)
	walk = func(n *Node) {
		if seen[n] {
			return
		}
		if seen[n] = true; enter == nil || enter(n) {
			for _, arg := range n.Args {
				walk(arg)
			}
		}
		visit(n)
	}
	for _, root := range roots {
		walk(root)
	}
}
