package kernel

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
)

// none is the index of no step.
const none = -1

const (
	maxSignedSteps = 255  // bounds the graphs whose plans are kept, so that a step's number fits a byte
	maxWalkDepth   = 1000 // bounds the recursion of a walk
)

// A graph is what a walk finds in some expressions. It numbers their arrays, arguments before
// users, and gives their signature. Only a planner needs the steps themselves.
type graph struct {
	env       *core.Env
	arrays    []*core.Array // by number
	inputs    []*core.Array // those in memory, of which the last are the destinations
	stores    int           // how many of them are destinations
	inTiles   bool          // the destination is that of WithTiles
	roots     []int32
	signature signature
	flatness
	length int // of flat work, or else 0

	keepSteps bool
	steps     []step

	index   map[*core.Array]int32 // of arrays, once they are too many to search
	tooDeep *core.Array           // where the last walk gave up
}

// A step is a node, an array in memory, or a store to one.
type step struct {
	array *core.Array
	loop  *ops.Loop
	args  [maxArgs]int32
	nargs uint8
	kind  kind
}

func (g *graph) reset() {
	clear(g.arrays)
	clear(g.inputs)
	clear(g.steps)
	g.arrays, g.inputs, g.steps, g.roots = g.arrays[:0], g.inputs[:0], g.steps[:0], g.roots[:0]
	g.env, g.stores, g.flatness, g.index = nil, 0, flatness{}, nil
}

// describe walks the sources, and adds a store of each to its destination if it has one.
func (g *graph) describe(env *core.Env, dsts, srcs []*core.Array, keepSteps bool) {
	g.env, g.keepSteps = env, keepSteps
	for _, src := range srcs {
		g.merge(unmarked(src))
	}
	for _, dst := range dsts {
		if dst != nil {
			g.include(dst)
		}
	}
	g.length, g.signature = g.flatness.length(), append(g.signature[:0], graphJob|bitsOf(g.inTiles)<<8)
	for _, src := range srcs {
		g.roots = append(g.roots, g.add(unmarked(src)))
	}
	for i, dst := range dsts {
		if dst != nil {
			g.signature = append(g.signature, uint64(kindStore)|uint64(g.roots[i])<<8).withArray(dst, g.length > 0)
			g.steps = append(g.steps, step{array: dst, kind: kindStore, nargs: 1, args: [maxArgs]int32{g.roots[i]}})
			g.roots[i], g.arrays, g.inputs = int32(len(g.arrays)), append(g.arrays, dst), append(g.inputs, dst)
			g.stores++
		}
	}
	for _, root := range g.roots {
		g.signature = append(g.signature, rootMark|uint64(root)<<8)
	}
	g.signature = append(g.signature, endMark).withOverlaps(g.inputs, g.stores)
}

// add walks the graph under a. That may be very deep, so where a walk gives up, the part
// below is walked first.
func (g *graph) add(a *core.Array) int32 {
	var above []*core.Array
	for {
		number := g.walk(a, 0)
		switch {
		case number == none:
			above, a, g.tooDeep = append(above, a), g.tooDeep, nil
		case len(above) == 0:
			return number
		default:
			above, a = above[:len(above)-1], above[len(above)-1]
		}
	}
}

// walk returns a's number, or none if it had to give up.
func (g *graph) walk(a *core.Array, depth int) int32 {
	if g.index == nil {
		for i, known := range g.arrays {
			if known == a {
				return int32(i)
			}
		}
	} else if i, ok := g.index[a]; ok {
		return i
	}
	a.CheckLive()
	if !a.Is(core.Lazy) {
		g.inputs, g.signature = append(g.inputs, a), append(g.signature, uint64(kindLoad)).withArray(a, g.length > 0)
		if g.keepSteps {
			g.steps = append(g.steps, step{array: a})
		}
		return g.number(a)
	}
	if depth == maxWalkDepth {
		g.tooDeep = a
		return none
	}
	return g.walkNode(nodeOf(a), depth)
}

func (g *graph) walkNode(n *node, depth int) int32 {
	n.checkArguments()
	loop, args := n.loop, n.args[:n.nargs]
	if n.special {
		loop, args = specialise(loop, append(make([]*core.Array, 0, maxArgs), args...))
	}
	var numbers [maxArgs]int32
	wiring := uint64(n.kind) | uint64(len(args))<<8 | uint64(n.result)<<16
	for k, arg := range args {
		number := g.walk(arg, depth+1)
		if number == none {
			return none
		}
		numbers[k], wiring = number, wiring|uint64(number)<<(24+8*k)
	}
	g.signature = append(g.signature, wiring, uint64(uintptr(unsafe.Pointer(loop))))
	if n.kind != kindApply || n.special || g.length == 0 { // or else the loop and the arguments say it all
		g.signature = n.signDetails(g.signature.withArray(&n.Array, g.length > 0))
	}
	if n.canceler != nil {
		g.env = g.env.CanceledBy(n.canceler)
	}
	if g.keepSteps {
		g.steps = append(g.steps, step{&n.Array, loop, numbers, uint8(len(args)), n.kind})
	}
	return g.number(&n.Array)
}

func (g *graph) number(a *core.Array) int32 {
	g.arrays = append(g.arrays, a)
	if len(g.arrays) >= searchable {
		g.extendIndex()
	}
	return int32(len(g.arrays) - 1)
}

// searchable is how many arrays are quicker to search than to index.
const searchable = 48

func (g *graph) extendIndex() {
	if g.index == nil {
		g.index = map[*core.Array]int32{}
	}
	for i := len(g.index); i < len(g.arrays); i++ {
		g.index[g.arrays[i]] = int32(i)
	}
}

func (n *node) signDetails(s signature) signature {
	switch n.kind {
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
