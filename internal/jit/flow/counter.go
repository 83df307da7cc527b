package flow

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// An induction variable is a loop's parameter to which every turn adds the same invariant.
type induction struct {
	head        *ir.Block
	first, step ir.Ref
}

// A counter is a linear function of an induction variable that a loop compares with an
// invariant limit in every turn. In the blocks that where dominates it lies from low to high,
// provided that these are small, and that step is small and has the sign of the count.
type counter struct {
	head, where *ir.Block
	low, high   ir.Ref
	test, step  ir.Ref
	rises       bool
}

// oldValue looks through the aliases of a value of the old graph.
func (o *optimiser) oldValue(x ir.Ref) ir.Ref {
	for o.alias[x] != 0 {
		x = o.alias[x]
	}
	return x
}

func (o *optimiser) latches(head *ir.Block) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(o.Preds[head.ID]), func(b *ir.Block) bool { return b == head.Entry })
}

// findInductions looks at the parameters of a loop's head, which have just been copied.
func (o *optimiser) findInductions(head *ir.Block) {
	latches := o.latches(head)
	for i, param := range head.Params {
		if o.alias[param] != 0 || o.in.Insts[param].Type != ir.I64 {
			continue
		}
		step := o.stepOf(param, latches[0].Args[i])
		if step != 0 && !o.varies(step, head) && !slices.ContainsFunc(latches, func(b *ir.Block) bool { return o.stepOf(param, b.Args[i]) != step }) {
			o.inductions[o.copies[param]] = induction{head, o.value(head.Entry.Args[i]), step}
		}
	}
}

// stepOf returns the copy of what next adds to param in the old graph, or 0 if it has none yet.
func (o *optimiser) stepOf(param, next ir.Ref) ir.Ref {
	in := o.in.Insts[o.oldValue(next)]
	switch {
	case o.oldValue(in.A) != param:
	case in.Op == ir.Add:
		return o.value(in.B)
	case in.Op == ir.Sub && o.value(in.B) != 0:
		return o.op(ir.Sub, ir.I64, o.integer(0), o.value(in.B))
	}
	return 0
}

func (o *optimiser) integer(n int64) ir.Ref { return o.out.Const(ir.I64, uint64(n)) }

// varies reports whether a value that may be used here is computed in a loop around here.
func (o *optimiser) varies(x ir.Ref, head *ir.Block) bool { return o.depthOf(x) >= o.Depth[head.ID] }

// findCounter takes note if cond, which has the given value in where, is the test of a counted loop.
func (o *optimiser) findCounter(cond ir.Ref, holds bool, where *ir.Block) {
	test, head := o.out.Insts[cond], o.loop[where.ID]
	if test.Op != ir.Lt || o.out.Insts[test.A].Type != ir.I64 || head == nil || head != o.loop[o.here.ID] || head.Restart == 0 || o.here.Cold ||
		o.varies(test.A, head) == o.varies(test.B, head) || slices.ContainsFunc(o.latches(head), func(b *ir.Block) bool { return !o.Dominates(where, b) }) {
		return
	}
	x, limit, rises := test.A, test.B, holds
	if o.varies(limit, head) {
		x, limit, rises = limit, x, !holds
	}
	first, step := o.progression(x, head, maxTermDepth)
	if first == 0 {
		return
	}
	if holds && rises {
		limit = o.op(ir.Add, ir.I64, limit, o.integer(-1))
	} else if holds {
		limit = o.op(ir.Add, ir.I64, limit, o.integer(1))
	}
	// Sums of constants are folded, so the uses of x + 1 show x.
	if in := o.out.Insts[x]; in.Op == ir.Add && o.out.IsConst(in.B) && o.constantBounds(in.B).isSmall() {
		x, first, limit = in.A, o.op(ir.Sub, ir.I64, first, in.B), o.op(ir.Sub, ir.I64, limit, in.B)
	}
	c := counter{head, where, first, limit, cond, step, rises}
	if !rises {
		c.low, c.high = limit, first
	}
	if _, known := o.counters[x]; !known {
		o.counters[x] = c
	}
	if !slices.ContainsFunc(o.counted, func(other counter) bool { return other.head == head }) {
		o.counted = append(o.counted, c)
	}
}

// progression returns, as I64s, the value of a word in the first turn of a loop and what each turn adds
// to it, both modulo 2^64, or zeros if x is not linear in the loop's induction variables.
func (o *optimiser) progression(x ir.Ref, head *ir.Block, depth int) (first, step ir.Ref) {
	in := o.out.Insts[x]
	if !o.varies(x, head) {
		return o.op(ir.Bitcast, ir.I64, x, 0), o.integer(0)
	} else if in.Op == ir.Bitcast && o.out.Insts[in.A].Type.IsInt() {
		return o.progression(in.A, head, depth)
	} else if v, ok := o.inductions[x]; ok && v.head == head {
		return v.first, v.step
	} else if depth == 0 || !isLinear(in.Op) {
		return 0, 0
	}
	if in.Op == ir.Mul && o.varies(in.B, head) {
		in.A, in.B = in.B, in.A
	}
	a, aStep := o.progression(in.A, head, depth-1)
	b, bStep := o.progression(in.B, head, depth-1)
	switch {
	case a == 0 || b == 0:
	case in.Op == ir.Add || in.Op == ir.Sub:
		return o.op(in.Op, ir.I64, a, b), o.op(in.Op, ir.I64, aStep, bStep)
	case !o.varies(in.B, head):
		return o.op(in.Op, ir.I64, a, b), o.op(in.Op, ir.I64, aStep, b)
	}
	return 0, 0
}

func isLinear(op ir.Op) bool { return op == ir.Add || op == ir.Sub || op == ir.Mul || op == ir.Shl }

// counterOf returns the counter x, if its range holds here.
func (o *optimiser) counterOf(x ir.Ref) (counter, bool) {
	c, ok := o.counters[x]
	return c, ok && o.Dominates(c.where, o.here) && o.isWithin(c.head)
}

// isWithin reports whether here is in the loop of head.
func (o *optimiser) isWithin(head *ir.Block) bool {
	around := o.loop[o.here.ID]
	for around != nil && around != head {
		around = o.outer(around)
	}
	return around != nil
}
