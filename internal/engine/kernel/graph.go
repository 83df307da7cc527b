package kernel

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
)

// none is the index of no step.
const none = -1

// A graph lists the nodes of some expressions, with arguments before their users.
type graph struct {
	env     *core.Env
	steps   []step
	roots   []int32
	inputs  []*core.Array // the arrays in memory, of which the last are the destinations
	stores  int           // how many of them are destinations
	inTiles bool          // the destination is that of WithTiles

	index map[*core.Array]int32 // of steps, once they are too many to search
	stack []visit
}

// A step is a node, an array in memory, or a store to one.
type step struct {
	array *core.Array
	loop  *ops.Loop
	args  [maxArgs]int32
	nargs uint8
	kind  kind
}

type visit struct {
	step
	arrays [maxArgs]*core.Array
	next   uint8
}

func (g *graph) reset() {
	clear(g.steps)
	clear(g.inputs)
	g.env, g.steps, g.roots, g.inputs, g.stores, g.index = nil, g.steps[:0], g.roots[:0], g.inputs[:0], 0, nil
}

// describe lists the sources, and a store of each to its destination if it has one.
func (g *graph) describe(dsts, srcs []*core.Array) {
	for _, src := range srcs {
		g.roots = append(g.roots, g.add(unmarked(src)))
	}
	for i, dst := range dsts {
		if dst != nil {
			g.steps = append(g.steps, step{array: dst, kind: kindStore, nargs: 1, args: [maxArgs]int32{g.roots[i]}})
			g.roots[i], g.inputs = int32(len(g.steps)-1), append(g.inputs, dst)
			g.stores++
		}
	}
}

// add lists the graph under a, without recursion as it may be very deep.
func (g *graph) add(a *core.Array) int32 {
	last := g.find(a)
	for len(g.stack) > 0 {
		top := &g.stack[len(g.stack)-1]
		if last != none {
			top.args[top.next] = last
			top.next++
		}
		if top.next < top.nargs {
			last = g.find(top.arrays[top.next])
		} else {
			last = g.list(top.step)
			*top, g.stack = visit{}, g.stack[:len(g.stack)-1]
		}
	}
	return last
}

// find returns a's step, or none after starting a visit of a's arguments.
func (g *graph) find(a *core.Array) int32 {
	if g.index == nil {
		for i := range g.steps {
			if g.steps[i].array == a {
				return int32(i)
			}
		}
	} else if i, ok := g.index[a]; ok {
		return i
	}
	a.CheckLive()
	if !a.Is(core.Lazy) {
		g.inputs = append(g.inputs, a)
		return g.list(step{array: a})
	}
	g.visit(nodeOf(a))
	return none
}

func (g *graph) visit(n *node) {
	if n.canceler != nil {
		g.env = g.env.CanceledBy(n.canceler)
	}
	g.stack = append(g.stack, visit{})
	v := &g.stack[len(g.stack)-1]
	v.array, v.loop, v.kind = &n.Array, n.loop, n.kind
	args := v.arrays[:n.nargs]
	for i := range args {
		args[i] = n.argument(i)
	}
	if n.kind == kindApply {
		v.loop, args = specialise(n.loop, args)
	}
	v.nargs = uint8(len(args))
}

func (g *graph) list(s step) int32 {
	const searchable = 48
	g.steps = append(g.steps, s)
	if len(g.steps) == searchable {
		g.index = map[*core.Array]int32{}
	}
	for i := len(g.index); g.index != nil && i < len(g.steps); i++ {
		g.index[g.steps[i].array] = int32(i)
	}
	return int32(len(g.steps) - 1)
}

// maxSignedSteps bounds the graphs whose plans are kept, so that a step's number fits a byte.
const maxSignedSteps = 255

// sign appends all that the graph's plan depends on to s. It returns the number of elements
// if the graph is flat, and otherwise 0.
func (g *graph) sign(s signature) (_ signature, length int) {
	var flat flatness
	for i := range g.steps {
		st := &g.steps[i]
		flat.include(st.array)
		switch st.kind {
		case kindReduce:
			flat.broken = flat.broken || st.array.Size() != 1
		case kindView, kindSearch, kindLateCall:
			flat.broken = true
		}
	}
	length = flat.length()
	s = append(s, graphJob|uint64(len(g.steps))<<8|uint64(len(g.roots))<<16|bitsOf(g.inTiles)<<32)
	for _, root := range g.roots {
		s = append(s, uint64(root))
	}
	for i := range g.steps {
		s = g.steps[i].sign(s.withArray(g.steps[i].array, length > 0))
	}
	return s.withOverlaps(g.inputs, g.stores), length
}

func (st *step) sign(s signature) signature {
	wiring := uint64(st.kind)
	if st.kind == kindLoad {
		return append(s, wiring)
	}
	for k, arg := range st.args[:st.nargs] {
		wiring |= uint64(arg) << (24 + 8*k)
	}
	wiring |= uint64(st.nargs) << 8
	if st.kind == kindStore {
		return append(s, wiring)
	}
	n := nodeOf(st.array)
	s = append(s, wiring|uint64(n.result)<<16, uint64(uintptr(unsafe.Pointer(st.loop))))
	switch st.kind {
	case kindView:
		v := n.view()
		return append(s, uint64(v.offset), bitsOf(v.barrier, v.readOnly))
	case kindReduce:
		r := n.reduction()
		return append(s, uint64(r.Axes), bitsOf(r.Initial != nil, r.Neutral, r.KeepDims, r.Running))
	}
	return s
}

func bitsOf(flags ...bool) (word uint64) {
	for _, flag := range flags {
		if word <<= 1; flag {
			word |= 1
		}
	}
	return word
}
