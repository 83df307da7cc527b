package trace

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A span is a set of positions in the code: those after which a value is still needed.
type span struct {
	words    []uint64
	from, to int // the words that may be nonzero
}

func (s *span) has(p int32) bool { return s.words[p>>6]>>(p&63)&1 != 0 }

// cover adds the positions from first to last.
func (s *span) cover(first, last int32) {
	s.from, s.to = min(s.from, int(first>>6)), max(s.to, int(last>>6)+1)
	for w := first >> 6; w <= last>>6; w++ {
		mask := ^uint64(0)
		if w == first>>6 {
			mask <<= first & 63
		}
		if w == last>>6 {
			mask &= ^uint64(0) >> (63 - last&63)
		}
		s.words[w] |= mask
	}
}

func (s *span) meets(t *span) bool {
	for w := max(s.from, t.from); w < min(s.to, t.to); w++ {
		if s.words[w]&t.words[w] != 0 {
			return true
		}
	}
	return false
}

func (s *span) absorb(t *span) {
	s.from, s.to = min(s.from, t.from), max(s.to, t.to)
	for w := t.from; w < t.to; w++ {
		s.words[w] |= t.words[w]
	}
}

// A value has one place for its whole life. Values that can share a place form a web.
type value struct {
	span
	needed bool
	web    ir.Ref // the next value towards its web's representative, or 0
	at     int32  // the position that defines it
	weight int
	place  place
}

type allocator struct {
	g          *ir.Graph
	order      []*ir.Block
	preds      [][]*ir.Block
	start, end []int32 // the positions of each block's parameters and of its last jump
	values     []value
	taken      [2 * registers]span // where each register holds a value
	words      int
	storage    []uint64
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
func (c *compiler) allocate() {
	g := c.g
	c.preds, c.values = g.Predecessors(g.Blocks), make([]value, len(g.Insts))
	c.number()
	for _, b := range c.order {
		c.eachUse(b, func(x ir.Ref, at int32, weight int) { c.use(x, b, at, weight) })
	}
	c.joinWebs()
	var webs []ir.Ref
	for r := range c.values {
		if v := &c.values[r]; v.words != nil && v.web == 0 {
			webs = append(webs, ir.Ref(r))
		}
	}
	slices.SortStableFunc(webs, func(x, y ir.Ref) int { return cmp.Compare(c.values[y].weight, c.values[x].weight) })
	for i := range c.taken {
		c.taken[i] = c.newSpan()
	}
	for _, x := range webs {
		c.choose(x)
	}
}

func (a *allocator) newSpan() span {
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
func (a *allocator) number() {
	a.start, a.end = make([]int32, len(a.g.Blocks)), make([]int32, len(a.g.Blocks))
	at := int32(0)
	for _, b := range a.order {
		a.start[b.ID], a.end[b.ID] = at, at+int32(len(b.Body))+1
		at = a.end[b.ID] + 1
	}
	a.words = int(at>>6) + 1
	for _, b := range slices.Backward(a.g.Blocks) {
		a.eachUse(b, func(x ir.Ref, _ int32, _ int) { a.values[x].needed = true })
	}
	define := func(x ir.Ref, b *ir.Block, at int32) {
		v := &a.values[x]
		v.span, v.at, v.weight = a.newSpan(), at, 4*frequency(b)
		v.cover(at, at)
	}
	for _, b := range a.order {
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

// source looks through the conversions that change no bit of a register.
func (a *allocator) source(x ir.Ref) ir.Ref {
	for {
		in := &a.g.Insts[x]
		if in.Op != ir.Convert && in.Op != ir.Bitcast || in.Type != ir.I64 && in.Type != ir.U64 || a.g.Insts[in.A].Type.IsFloat() {
			return x
		}
		x = in.A
	}
}

// condition looks through negations, to the comparison that a jump or a select does itself.
func (a *allocator) condition(x ir.Ref) (test ir.Ref, negated, compares bool) {
	for a.g.Insts[x].Op == ir.Not {
		x, negated = a.g.Insts[x].A, !negated
	}
	return x, negated, isComparison(a.g.Insts[x].Op)
}

func isComparison(op ir.Op) bool {
	return op >= ir.Eq && op <= ir.Le || op >= ir.AddOverflows && op <= ir.MulOverflows
}

// scaled splits an offset into an index and a scale that an address can hold.
func (a *allocator) scaled(offset ir.Ref) (index ir.Ref, scale int) {
	in := &a.g.Insts[a.source(offset)]
	if by := &a.g.Insts[in.B]; in.Op == ir.Shl && in.Type.Size() == 8 && by.Op == ir.Const && by.Imm <= 3 {
		return in.A, 1 << by.Imm
	}
	return offset, 1
}

// eachUse visits, last first, what the needed instructions of b read. An exit can
// read a value from any place, so it adds no weight.
func (a *allocator) eachUse(b *ir.Block, visit func(x ir.Ref, at int32, weight int)) {
	at, hot := a.end[b.ID], frequency(b)
	use := func(weight int, refs ...ir.Ref) {
		for _, x := range refs {
			if x = a.source(x); x != 0 && !a.g.IsConst(x) {
				visit(x, at, weight)
			}
		}
	}
	useCondition := func(cond ir.Ref) {
		if test, _, compares := a.condition(cond); compares {
			use(hot, a.g.Insts[test].A, a.g.Insts[test].B)
		} else {
			use(hot, test)
		}
	}
	use(hot, b.Args...)
	use(0, a.g.Exits[b.Exit].Args...)
	use(0, a.g.Exits[b.Exit].State...)
	useCondition(b.Cond)
	for _, r := range slices.Backward(b.Body) {
		at--
		switch in := &a.g.Insts[r]; {
		case in.Op == ir.Guard || in.Op == ir.Call:
			useCondition(in.A)
			use(0, a.g.Exits[in.Imm].Args...)
			use(0, a.g.Exits[in.Imm].State...)
		case in.Op == ir.Input || in.Op != ir.Write && !a.values[r].needed:
		case in.Op == ir.Read || in.Op == ir.Write:
			index, _ := a.scaled(in.B)
			use(2*hot, in.A, index, in.C)
		case in.Op == ir.Select:
			useCondition(in.A)
			use(hot, in.B, in.C)
		default:
			use(hot, in.A, in.B, in.C)
		}
	}
}

// use keeps x alive from its definition up to a position in b.
func (a *allocator) use(x ir.Ref, b *ir.Block, at int32, weight int) {
	v := &a.values[x]
	v.weight += weight
	a.extend(v, b, at-1)
}

func (a *allocator) extend(v *value, b *ir.Block, last int32) {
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

func (a *allocator) webOf(x ir.Ref) *value {
	return &a.values[a.representative(x)]
}

func (a *allocator) representative(x ir.Ref) ir.Ref {
	for x = a.source(x); a.values[x].web != 0; {
		x = a.values[x].web
	}
	return x
}

// joinWebs lets an argument share its parameter's place where it can, the hottest first.
func (a *allocator) joinWebs() {
	blocks := slices.Clone(a.order)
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

func (c *compiler) choose(x ir.Ref) {
	v, in := &c.values[x], &c.g.Insts[x]
	free := uint32(freeGeneral)
	if in.Type.IsFloat() {
		free = freeVector
	}
	try := func(n int) bool {
		if free>>n&1 == 0 || c.taken[n].meets(&v.span) {
			return false
		}
		c.taken[n].absorb(&v.span)
		v.place, c.used = c.registers+place(n), c.used|1<<n
		return true
	}
	// Sharing the first argument's register saves a move.
	if hint := c.webOf(in.A).place; c.isRegister(hint) && try(int(hint-c.registers)) {
		return
	}
	for rest := free; rest != 0; rest &= rest - 1 {
		if try(bits.TrailingZeros32(rest)) {
			return
		}
	}
	v.place = c.newWord(0)
}
