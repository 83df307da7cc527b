package regalloc

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A value has one place for its whole life. Values that can share a place form a web.
type value struct {
	span
	needed bool
	web    ir.Ref // the next value towards its web's representative, or 0
	at     int32  // the position that defines it
	weight int
	place  Place
}

// arrange orders the blocks so that the likeliest successor of each follows it.
func arrange(g *ir.Graph) []*ir.Block {
	order, placed := make([]*ir.Block, 0, len(g.Blocks)), make([]bool, len(g.Blocks))
	for _, b := range g.Blocks {
		for b != nil && !placed[b.ID] {
			order, placed[b.ID] = append(order, b), true
			if b.Else != nil && b.Else.Depth > b.Next.Depth {
				b = b.Else
			} else {
				b = b.Next
			}
		}
	}
	return order
}

// allocate gives each value a register or a word of the frame. Webs choose in order of
// weight, so inner loops come first, and what they only read yields to what they compute.
func (a *Allocation) allocate() {
	g := a.Graph
	a.preds, a.values = g.Predecessors(g.Blocks), make([]value, len(g.Insts))
	a.number()
	for _, b := range a.Order {
		a.eachUse(b, func(x ir.Ref, at int32, weight int) { a.use(x, b, at, weight) })
	}
	a.joinWebs()
	var webs []ir.Ref
	for r := range a.values {
		if v := &a.values[r]; v.words != nil && v.web == 0 {
			webs = append(webs, ir.Ref(r))
		}
	}
	a.sortByWeight(webs)
	a.taken = make([]span, 2*a.file.Size)
	for i := range a.taken {
		a.taken[i] = a.newSpan()
	}
	for _, x := range webs {
		a.choose(x)
	}
	if a.file.Loads != nil {
		a.keepConstants()
	}
}

func (a *Allocation) sortByWeight(values []ir.Ref) {
	slices.SortStableFunc(values, func(x, y ir.Ref) int { return cmp.Compare(a.values[y].weight, a.values[x].weight) })
}

func (a *Allocation) newSpan() span {
	if len(a.storage) < a.words {
		a.storage = make([]uint64, 64*a.words)
	}
	s := span{words: a.storage[:a.words], from: a.words}
	a.storage = a.storage[a.words:]
	return s
}

func frequency(b *ir.Block) int {
	if b.Cold {
		return 1
	}
	return 1 << (3 * min(b.Depth, 12))
}

// number finds the values that need computing, and gives them positions.
func (a *Allocation) number() {
	a.start, a.end = make([]int32, len(a.Graph.Blocks)), make([]int32, len(a.Graph.Blocks))
	at := int32(0)
	for _, b := range a.Order {
		a.start[b.ID], a.end[b.ID] = at, at+int32(len(b.Body))+1
		at = a.end[b.ID] + 1
	}
	a.words = int(at>>6) + 1
	for _, b := range slices.Backward(a.Graph.Blocks) {
		a.eachUse(b, func(x ir.Ref, _ int32, _ int) { a.values[x].needed = true })
	}
	define := func(x ir.Ref, b *ir.Block, at int32) {
		v := &a.values[x]
		v.span, v.at, v.weight = a.newSpan(), at, 4*frequency(b)
		v.cover(at, at)
	}
	for _, b := range a.Order {
		for _, x := range b.Params {
			define(x, b, a.start[b.ID])
		}
		for i, x := range b.Body {
			if a.values[x].needed {
				define(x, b, a.start[b.ID]+1+int32(i))
			}
		}
	}
}

// use keeps x alive from its definition up to a position in b.
func (a *Allocation) use(x ir.Ref, b *ir.Block, at int32, weight int) {
	v := &a.values[x]
	v.weight += weight
	a.extend(v, b, at-1)
}

func (a *Allocation) extend(v *value, b *ir.Block, last int32) {
	if v.has(last) {
		return
	}
	first := a.start[b.ID]
	if v.at >= first && v.at <= last {
		v.cover(v.at, last)
		return
	}
	reached := v.has(first)
	v.cover(first, last)
	if !reached {
		for _, p := range a.preds[b.ID] {
			a.extend(v, p, a.end[p.ID])
		}
	}
}

func (a *Allocation) webOf(x ir.Ref) *value {
	return &a.values[a.representative(x)]
}

func (a *Allocation) representative(x ir.Ref) ir.Ref {
	for x = a.Source(x); a.values[x].web != 0; {
		x = a.values[x].web
	}
	return x
}

// joinWebs lets an argument share its parameter's place where it can, the hottest first.
func (a *Allocation) joinWebs() {
	blocks := slices.Clone(a.Order)
	slices.SortStableFunc(blocks, func(x, y *ir.Block) int { return cmp.Compare(frequency(y), frequency(x)) })
	for _, b := range blocks {
		for i, arg := range b.Args {
			param := a.representative(b.Next.Params[i])
			if from, to := a.webOf(arg), &a.values[param]; from != to && from.words != nil && !from.meets(&to.span) {
				to.absorb(&from.span)
				from.web, to.weight = param, to.weight+from.weight
			}
		}
	}
}

func (a *Allocation) choose(x ir.Ref) {
	v, in := &a.values[x], &a.Graph.Insts[x]
	free := a.file.suiting(in.Type)
	try := func(n int) bool {
		if free>>n&1 == 0 || a.taken[n].meets(&v.span) {
			return false
		}
		a.taken[n].absorb(&v.span)
		v.place, a.Used = a.FirstRegister+Place(n), a.Used|1<<n
		return true
	}
	// Sharing the first argument's register saves a move.
	if hint := a.webOf(in.A).place; a.IsRegister(hint) && try(int(hint-a.FirstRegister)) {
		return
	}
	for rest := free; rest != 0; rest &= rest - 1 {
		if try(bits.TrailingZeros64(rest)) {
			return
		}
	}
	v.place = a.NewWord(0)
}
