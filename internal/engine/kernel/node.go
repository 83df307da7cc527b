// Package kernel turns expressions over arrays into loops and runs them.
//
// An expression is a graph of lazy arrays (node.go). Evaluating it cuts the graph
// into kernels (plan.go). Each kernel is a formula over operands (formula.go), which
// is compiled once and cached (emit.go, cache.go), and a nest of loops that is merged,
// reordered, tiled and shared among threads (nest.go, elementwise.go, reduce.go).
package kernel

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
)

// maxArgs is the most arguments that a loop takes, those of ops.Specialise included.
const maxArgs = 5

type kind uint8

// The kinds of node, of step in a plan, and of term in a formula.
const (
	kindLoad kind = iota // an array in memory
	kindApply
	kindCast
	kindView
	kindReduce
	kindDeferred
	kindStore
)

// A node is a lazy array. Its header has the layout that its value would have.
type node struct {
	core.Array
	kind   kind
	result uint8 // which of the loop's results
	nargs  uint8
	dense  bool // every array under it is a scalar, or has its shape and is in C order
	weight uint8
	args   [3]*core.Array
	loop   *ops.Loop
	detail any // a view's function, a *Reduction or a deferred function
}

func nodeOf(a *core.Array) *node { return (*node)(unsafe.Pointer(a)) }

func newNode(k kind, args ...*core.Array) *node {
	n := &node{kind: k, nargs: uint8(len(args))}
	for i, a := range args {
		n.args[i] = unmarked(a)
	}
	return n
}

// lazy finishes a node whose header has been described.
func (n *node) lazy() *core.Array {
	n.dense, n.weight = n.Is(core.CContiguous), n.weigh()
	if n.kind == kindApply || n.kind == kindCast || n.kind == kindView {
		for _, a := range n.args[:n.nargs] {
			whole := core.SameShape(a, &n.Array) && isDense(a)
			n.dense = n.dense && (whole || a.Size() == 1)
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
		return nodeOf(a).args[0]
	}
	return a
}

// Handles reports whether kernels compute with elements of dt.
func Handles(dt dtype.DType) bool { return dt.IsNumeric() || dt.IsTime() }

// Lazy marks a as the operand of an expression, if kernels handle its dtype.
func Lazy(a *core.Array) *core.Array {
	if a.Is(core.Lazy) || !Handles(a.DType()) {
		return a
	}
	if marker := a.Marker().Load(); marker != nil && marker.Is(core.Lazy) && marker.IsLike(a) {
		return marker
	}
	n := newNode(kindLoad, a)
	n.DescribeLike(a)
	a.Marker().Store(n.lazy())
	return &n.Array
}

// Apply returns the lazy result number result of a loop, whose arguments broadcast to shape.
func Apply(env *core.Env, loop *ops.Loop, result int, shape []int, order layout.Order, args ...*core.Array) *core.Array {
	layout.Bytes(shape, loop.Out[result].ItemSize())
	n := newNode(kindApply, args...)
	n.loop, n.result = loop, uint8(result)
	n.Describe(env, loop.Out[result], shape, order)
	return n.lazy()
}

// ApplyLike is Apply for a loop with one result that has the dtype and layout of like.
func ApplyLike(loop *ops.Loop, like *core.Array, args ...*core.Array) *core.Array {
	n := newNode(kindApply, args...)
	n.loop = loop
	n.DescribeLike(like)
	return n.lazy()
}

// ResultOrder returns the layout that NumPy gives to the result of a ufunc.
func ResultOrder(ndim int, args ...*core.Array) layout.Order {
	if ndim < 2 || !slices.ContainsFunc(args, func(a *core.Array) bool { return !a.Is(core.CContiguous) }) {
		return nil
	}
	operands := make([]layout.Strided, 0, maxArgs)
	for _, a := range args {
		operands = append(operands, a.Strided())
	}
	return layout.Common(make(layout.Order, 0, ndim), ndim, operands...)
}

// Cast returns a lazy copy of a as dt.
func Cast(env *core.Env, a *core.Array, dt dtype.DType, order layout.Order) *core.Array {
	layout.Bytes(a.Shape(), dt.ItemSize())
	n := newNode(kindCast, a)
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

type viewDetail struct {
	view    Viewer
	barrier bool // the argument must be computed first
}

func newView(a *core.Array, view Viewer, barrier bool) *core.Array {
	if plain := unmarked(a); plain != a {
		return Lazy(view(plain))
	}
	n := newNode(kindView, a)
	n.detail = &viewDetail{view, barrier}
	n.DescribeLike(view(a))
	return n.lazy()
}

// Defer returns a lazy array in C order whose value compute gives.
func Defer(env *core.Env, dt dtype.DType, shape []int, compute func(*core.Env) *core.Array) *core.Array {
	n := newNode(kindDeferred)
	n.detail = compute
	n.Describe(env, dt, shape, nil)
	return n.lazy()
}

// Inputs calls visit on a, or if that is lazy on the arrays that it reads, as often as
// each occurs. It returns false if visit does, or if it cannot know them all.
func Inputs(a *core.Array, visit func(*core.Array) bool) bool {
	if !a.Is(core.Lazy) {
		return visit(a)
	}
	n := nodeOf(a)
	return n.kind != kindDeferred && n.kind != kindReduce &&
		!slices.ContainsFunc(n.args[:n.nargs], func(arg *core.Array) bool { return !Inputs(arg, visit) })
}
