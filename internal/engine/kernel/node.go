package kernel

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// maxArgs is the most arguments that a loop takes, those of ops.Specialise included.
const maxArgs = 5

type kind uint8

// The kinds of node, of step in a graph, and of term in a kernel.
const (
	kindLoad kind = iota // an array in memory
	kindApply
	kindCast
	kindView
	kindReduce
	kindSearch
	kindLateCall
	kindStore
)

// A node is a lazy array. Its header has the layout that its value would have.
type node struct {
	core.Array
	kind     kind
	result   uint8 // which of the loop's results
	nargs    uint8
	dense    bool      // every array under it is a scalar, or has its shape and is in C order
	versions [3]uint32 // of the arguments, when the node was made
	args     [3]*core.Array
	loop     *ops.Loop
	canceler *core.Env // that of the call which made it, if that has a context
}

// Views and reductions have more to them.
type (
	viewNode struct {
		node
		viewer   Viewer
		offset   int  // from the argument's first element
		barrier  bool // the argument must be computed first
		readOnly bool
	}
	reduceNode struct {
		node
		Reduction
	}
)

func nodeOf(a *core.Array) *node      { return (*node)(unsafe.Pointer(a)) }
func (n *node) view() *viewNode       { return (*viewNode)(unsafe.Pointer(n)) }
func (n *node) reduction() *Reduction { return &(*reduceNode)(unsafe.Pointer(n)).Reduction }

// connect gives a new node its kind and its arguments, leaving out those that are nil.
func (n *node) connect(env *core.Env, k kind, args ...*core.Array) {
	n.kind = k
	if env != nil && env.Context != nil {
		n.canceler = env
	}
	for _, a := range args {
		if a != nil {
			a = unmarked(a)
			n.args[n.nargs], n.versions[n.nargs] = a, a.Version()
			n.nargs++
		}
	}
}

// argument returns an argument, and fails if its layout is no longer the one that n was made for.
func (n *node) argument(i int) *core.Array {
	if n.args[i].Version() != n.versions[i] {
		fault.Raise(fault.Value, "an operand of a lazy array has been resized or unmarshalled into since; build the expression again")
	}
	return n.args[i]
}

// lazy finishes a node whose header has been described.
func (n *node) lazy() *core.Array {
	n.dense = n.Is(core.CContiguous)
	if n.kind == kindApply || n.kind == kindCast || n.kind == kindView {
		for _, a := range n.args[:n.nargs] {
			n.dense = n.dense && (a.Size() == 1 || core.SameShape(a, &n.Array) && isDense(a))
		}
	}
	return n.Mark(core.Lazy)
}

func isDense(a *core.Array) bool {
	if a.Is(core.Lazy) {
		return nodeOf(a).dense
	}
	return a.Is(core.CContiguous)
}

// unmarked returns the array that Lazy marked, or else a.
func unmarked(a *core.Array) *core.Array {
	if a.Is(core.Lazy) && nodeOf(a).kind == kindLoad {
		a = nodeOf(a).argument(0)
		a.CheckLive()
	}
	return a
}

// IsComputed reports whether a is lazy, and more than an array that Lazy marked.
func IsComputed(a *core.Array) bool { return unmarked(a).Is(core.Lazy) }

// Handles reports whether kernels compute with elements of dt.
func Handles(dt dtype.DType) bool { return dt.IsNumeric() || dt.IsTime() }

// Lazy marks a as the operand of an expression, if kernels handle its dtype.
func Lazy(a *core.Array) *core.Array {
	if a.Is(core.Lazy) || !Handles(a.DType()) {
		return a
	}
	n := new(node)
	n.connect(nil, kindLoad, a)
	n.DescribeLike(a.Env(), a)
	return n.lazy()
}

// Apply returns the lazy result number result of a loop, whose arguments broadcast to shape.
func Apply(env *core.Env, loop *ops.Loop, result int, shape []int, order layout.Order, args ...*core.Array) *core.Array {
	n := &node{loop: loop, result: uint8(result)}
	n.connect(env, kindApply, args...)
	if loop.Ufunc == ops.Power && hasSpecialScalar(loop, args) && n.args[1].Is(core.Lazy) {
		n.kind = kindLateCall
	}
	n.Describe(env, loop.Out[result], shape, order)
	return n.lazy()
}

// Cast returns a lazy copy of a as dt.
func Cast(env *core.Env, a *core.Array, dt dtype.DType, order layout.Order) *core.Array {
	n := new(node)
	n.connect(env, kindCast, a)
	n.Describe(env, dt, a.Shape(), order)
	return n.lazy()
}

// A Viewer returns a view of its argument. It works on any array of one shape,
// whatever its dtype.
type Viewer func(*core.Array) *core.Array

// View returns the lazy view of the lazy array a. The viewer must accept any strides.
// The view moves down to a's operands, so that only the elements in it are computed.
func View(a *core.Array, view Viewer) *core.Array { return newView(a, view, false) }

// Reshape is View for a viewer that accepts only a's own strides and C order.
func Reshape(a *core.Array, view Viewer) *core.Array { return newView(a, view, !isDense(a)) }

// ViewValue is View for a viewer that needs a's value, as it looks inside elements.
func ViewValue(a *core.Array, view Viewer) *core.Array { return newView(a, view, true) }

func newView(a *core.Array, viewer Viewer, barrier bool) *core.Array {
	if plain := unmarked(a); plain != a {
		return Lazy(viewer(plain))
	}
	// What the viewer makes of a's own layout tells it from every other in a signature.
	probe := new(core.Array)
	probe.DescribePlaceholder(a, firstPlaceholder)
	seen := viewer(probe)
	n := &viewNode{viewer: viewer, barrier: barrier, readOnly: seen.Is(core.ReadOnly)}
	_, n.offset = seen.Origin()
	n.connect(nil, kindView, a)
	n.DescribeLike(a.Env(), seen)
	return n.lazy()
}

// Inputs calls visit on a, or if that is lazy on the arrays that it reads, as often as
// each occurs. It returns false if visit does.
func Inputs(a *core.Array, visit func(*core.Array) bool) bool {
	if !a.Is(core.Lazy) {
		return visit(a)
	}
	n := nodeOf(a)
	for _, arg := range n.args[:n.nargs] {
		if !Inputs(arg, visit) {
			return false
		}
	}
	return true
}
