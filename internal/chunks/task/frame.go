package task

import (
	"slices"

	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A request is a box of a node.
type request struct {
	node *graph.Node
	box  grid.Box
}

// A value is a request with its elements, which may be lazy.
type value struct {
	request
	array *np.Array
}

// A frame holds the values that one fused expression needs. It may use those of the frames around it.
type frame struct {
	*Worker
	outer  *frame
	turns  []int // of each loop that the frame lies in
	values map[*graph.Node][]*value
}

// within calls use with the values of some requests, whose memory ends when it returns.
func (f *frame) within(turns []int, requests []request, use func([]*np.Array)) {
	mark := f.used
	inner := &frame{Worker: f.Worker, outer: f, turns: turns}
	use(inner.evaluate(requests))
	f.used = mark
}

// evaluate returns the elements of each request. From users to arguments it finds the boxes
// that are needed of each node, and merges those that overlap, so that the shifted slices of a
// stencil are read once. Then it builds their values, arguments first.
func (f *frame) evaluate(requests []request) []*np.Array {
	f.env.Poll()
	f.values = map[*graph.Node][]*value{}
	roots := make([]*graph.Node, len(requests))
	for i, r := range requests {
		roots[i] = r.node
		f.need(r)
	}
	var nodes []*graph.Node
	graph.Walk(roots, f.fuses, func(n *graph.Node) { nodes = append(nodes, n) })
	slices.SortFunc(nodes, func(a, b *graph.Node) int { return a.ID - b.ID })

	var values []*value
	for _, n := range slices.Backward(nodes) {
		for _, v := range f.values[n] {
			f.visit(v.request)
			if values = append(values, v); f.fuses(n) {
				for _, r := range arguments(v.request) {
					f.need(r)
				}
			}
		}
	}
	slices.Reverse(values)
	for _, v := range values { // first, so that inner frames find them
		if f.Stage.Reads(v.node) {
			v.array = f.read(v.request)
		}
	}
	for _, v := range values {
		if v.array == nil {
			v.array = f.compute(v.request, values)
		}
	}
	arrays := make([]*np.Array, len(requests))
	for i, r := range requests {
		arrays[i] = f.find(r)
	}
	return arrays
}

func (f *frame) fuses(n *graph.Node) bool { return n.Fuses() && !f.Stage.Reads(n) }

// need notes a request, unless an outer frame has it.
func (f *frame) need(r request) {
	if r.node.Kind == graph.Scalar || f.outer.find(r) != nil {
		return
	}
	if r.node.Kind == graph.Map && !f.Stage.Reads(r.node) {
		r.box = f.wholeChunks(r)
	}
	for _, v := range f.values[r.node] {
		if hull, ok := v.box.Merge(r.box); ok {
			v.box = hull
			return
		}
	}
	f.values[r.node] = append(f.values[r.node], &value{request: r})
}

// find returns the elements of a request if they have been built, or else nil.
func (f *frame) find(r request) *np.Array {
	for ; f != nil; f = f.outer {
		for _, v := range f.values[r.node] {
			if v.array == nil {
				continue
			}
			if slices.Equal(v.box, r.box) {
				return v.array
			}
			if place, ok := v.box.Locate(r.box); ok {
				return view(v.array, place.Of)
			}
		}
	}
	return nil
}

// arguments returns what a node that fuses needs of each argument.
func arguments(r request) []request {
	n := r.node
	if n.Kind == graph.View {
		return []request{{n.Args[0], n.ViewBox(r.box)}}
	}
	return broadcast(n.Args, r.box)
}

func broadcast(args []*graph.Node, box grid.Box) []request {
	requests := make([]request, len(args))
	for i, arg := range args {
		requests[i] = request{arg, box.Broadcast(arg.Shape)}
	}
	return requests
}

// read always copies, even from memory: the order of a sum follows the layout of its operand,
// and must not depend on where an executor keeps things.
func (f *frame) read(r request) *np.Array {
	d := r.node.Data
	a := f.alloc(r.node.Type(), r.box.Shape())
	if f.dry() {
		f.cost.Reading = max(f.cost.Reading, d.ReadMemory())
		return a
	}
	f.Storage.Read(f.env, d, r.box, npcall.Header(a))
	f.Tidy()
	return a
}

func (f *frame) compute(r request, all []*value) *np.Array {
	switch r.node.Kind {
	case graph.Fold:
		return f.fold(r, all)
	case graph.Concat:
		return f.concat(r)
	case graph.Reshape:
		return f.reshape(r)
	case graph.Map:
		return f.mapChunks(r)
	}
	var args []*np.Array
	for _, arg := range arguments(r) {
		args = append(args, f.find(arg))
	}
	return f.fused(r, args)
}
