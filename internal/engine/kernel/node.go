package kernel

import (
	"slices"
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
	special  bool      // its second argument is a scalar in memory, whose value may choose a cheaper loop
	versions [3]uint32 // of the arguments, when the node was made
	args     [3]*core.Array
	loop     *ops.Loop
	flatness           // of the node and all that is under it
	canceler *core.Env // that of the call which made it, if that has a context or an error state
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
	if env != nil && (env.Context != nil || env.ErrState != nil) {
		n.canceler = env
	}
	for _, a := range args {
		if a != nil {
			a = unmarked(a)
			n.args[n.nargs], n.versions[n.nargs] = a, a.Version()
			n.nargs++
			n.merge(a)
		}
	}
}

// checkArguments fails unless their layouts are still those that n was made for.
func (n *node) checkArguments() {
	for i, a := range n.args[:n.nargs] {
		if a.Version() != n.versions[i] {
			panic(errChanged)
		}
	}
}

var errChanged = fault.New(fault.Value, "an operand of a lazy array has been resized or unmarshalled into since; build the expression again")

// lazy finishes a node whose header has been described.
func (n *node) lazy() *core.Array {
	switch n.kind {
	case kindView, kindSearch, kindLateCall:
		n.broken = true
	case kindReduce:
		n.broken = n.broken || n.Size() != 1
	}
	n.include(&n.Array)
	return n.Mark(core.Lazy)
}

// isDense reports whether a is in C order, and every array that would be fused with it is a
// scalar or has its shape and is in C order too. It gives up after so many nodes.
func isDense(a *core.Array, nodes *int) bool {
	if !a.Is(core.CContiguous | core.Lazy) {
		return a.Is(core.CContiguous)
	}
	n := nodeOf(a)
	if n.kind != kindApply && n.kind != kindCast && n.kind != kindView {
		return true
	}
	*nodes--
	return *nodes >= 0 && !slices.ContainsFunc(n.args[:n.nargs], func(arg *core.Array) bool {
		return arg.Size() != 1 && (!core.SameShape(arg, a) || !isDense(arg, nodes))
	})
}

// unmarked returns the array that Lazy marked, or else a.
func unmarked(a *core.Array) *core.Array {
	if a.Is(core.Lazy) && nodeOf(a).kind == kindLoad {
		return nodeOf(a).marked()
	}
	return a
}

// IsComputed reports whether a is lazy, and more than an array that Lazy marked.
func IsComputed(a *core.Array) bool { return unmarked(a).Is(core.Lazy) }

func (n *node) marked() *core.Array {
	n.checkArguments()
	n.args[0].CheckLive()
	return n.args[0]
}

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
	n := newApply(env, loop, result, args)
	n.Describe(env, loop.Out[result], shape, order)
	return n.lazy()
}

// LazyCall is Call that only returns the expression. Its arguments may be lazy.
func LazyCall(env *core.Env, loop *ops.Loop, args ...*core.Array) *core.Array {
	n, dt := newApply(env, loop, 0, args), loop.Out[0]
	for _, a := range n.args[:n.nargs] {
		// In flat work an argument of the full length has the result's shape, and usually its layout.
		if a.Size() == n.length() && a.Size() > 0 && a.DType() == dt && a.Is(core.CContiguous) {
			n.DescribeLike(env, a)
			return n.lazy()
		}
	}
	shape := ResultShape(loop.Ufunc.Name, make([]int, 0, 8), args)
	n.Describe(env, dt, shape, ResultOrder(len(shape), args...))
	return n.lazy()
}

func newApply(env *core.Env, loop *ops.Loop, result int, args []*core.Array) *node {
	n := &node{loop: loop, result: uint8(result)}
	n.connect(env, kindApply, args...)
	if hasSpecialScalar(loop, args) {
		if n.special = !n.args[1].Is(core.Lazy); !n.special && loop.Ufunc == ops.Power {
			n.kind = kindLateCall
		}
	}
	return n
}

// Cast returns a lazy copy of a as dt.
func Cast(env *core.Env, a *core.Array, dt dtype.DType, order layout.Order) *core.Array {
	if loop := ops.CheckedCast(a.DType(), dt, env.Checked()); loop != nil {
		a = Apply(env, loop, 0, a.Shape(), order, a)
	}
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
func Reshape(a *core.Array, view Viewer) *core.Array {
	return newView(a, view, !isDense(a, new(maxFusedNodes)))
}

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

// Inputs calls visit on a, or if that is lazy on the arrays that it reads, as often as each occurs.
func Inputs(a *core.Array, visit func(*core.Array)) {
	if !a.Is(core.Lazy) {
		visit(a)
		return
	}
	n := nodeOf(a)
	for _, arg := range n.args[:n.nargs] {
		Inputs(arg, visit)
	}
}
