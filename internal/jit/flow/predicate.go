package flow

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// Loop predication replaces a check in every turn of a counted loop by guards before the loop.
//
// An index that rises or falls with the counter is inside its array if its least and its
// greatest value are. Those come from putting the counter's ends in its place, and then the
// same for the loops further out. Arithmetic on counters and invariants cannot overflow if
// these are small, which more guards make sure of. All the guards stand for the check that
// they replace, so if they fail, the tracer pins that check and it stays in its place.

// smallBits is the size of a small number: the sum of a few products of two cannot overflow.
const smallBits = 30

// An interval is what is known of an I64.
type interval struct{ low, high int64 }

var anyInteger = interval{math.MinInt64, math.MaxInt64}

func (r interval) isSmall() bool { return r.low >= -1<<smallBits && r.high <= 1<<smallBits }

// combine applies a linear operation, and reports whether that cannot overflow.
func (r interval) combine(op ir.Op, s interval) (interval, bool) {
	if op == ir.Shl {
		if s.low != s.high || uint64(s.low) > smallBits {
			return anyInteger, false
		}
		op, s = ir.Mul, interval{1 << s.low, 1 << s.low}
	}
	var corners []int64
	for _, a := range [...]int64{r.low, r.high} {
		for _, b := range [...]int64{s.low, s.high} {
			if overflows(op, a, b) {
				return anyInteger, false
			}
			corners = append(corners, [...]int64{a + b, a - b, a * b}[op-ir.Add])
		}
	}
	return interval{slices.Min(corners), slices.Max(corners)}, true
}

// A predicate is the guards that would replace a check.
type predicate struct {
	*optimiser
	head  *ir.Block // the innermost loop
	small []ir.Ref  // invariants that must be small
	conds []ir.Ref  // other conditions
}

// predicate reports whether it has put guards before the loop that make this one needless.
func (o *optimiser) predicate(guard ir.Inst) bool {
	p := predicate{optimiser: o, head: o.loop[o.here.ID]}
	if p.head == nil || p.head.Restart == 0 || o.here.Cold || o.in.Exits[guard.Imm].Pinned || !o.varies(guard.A, p.head) || !p.proves(o.out.Insts[guard.A]) {
		return false
	}
	for _, x := range p.small {
		shifted := o.op(ir.Bitcast, ir.U64, o.op(ir.Add, ir.I64, x, o.integer(1<<smallBits)), 0)
		p.conds = append(p.conds, o.op(ir.Lt, ir.Bool, shifted, o.out.Const(ir.U64, 2<<smallBits)))
	}
	if slices.ContainsFunc(p.conds, func(cond ir.Ref) bool { f, ok := o.known(cond); return ok && !f.holds }) {
		return false
	}
	for _, guard.A = range p.conds {
		if _, ok := o.known(guard.A); !ok {
			o.learn(guard.A, true, o.note(o.emitExit(guard, o.depthOf(guard.A))).where)
		}
	}
	return true
}

func (p *predicate) proves(cond ir.Inst) bool {
	switch a := p.out.Insts[cond.A]; {
	case cond.Op == ir.Not && a.Op >= ir.AddOverflows && a.Op <= ir.MulOverflows:
		_, exact := p.span(a.A, maxTermDepth).combine(ir.Add+a.Op-ir.AddOverflows, p.span(a.B, maxTermDepth))
		return exact
	case cond.Op != ir.Lt || a.Op != ir.Bitcast || p.out.Insts[a.A].Type != ir.I64 || a.Type != ir.U64 || p.varies(cond.B, p.head):
		return false
	default:
		n := p.op(ir.Bitcast, ir.I64, cond.B, 0)
		low, high := p.extreme(a.A, p.integer(0), false), p.extreme(a.A, n, true)
		if low == 0 || high == 0 {
			return false
		}
		p.conds = append(p.conds, p.op(ir.Lt, ir.Bool, p.integer(-1), low), p.op(ir.Lt, ir.Bool, high, n))
		return true
	}
}

// span returns an interval for x. Unless that is anyInteger, x is computed without overflow
// from counters and from invariants, wherever the guards that span adds hold.
func (p *predicate) span(x ir.Ref, depth int) interval {
	in, known := p.out.Insts[x], p.constantBounds(x)
	if c, ok := p.counterOf(x); ok && depth > 0 {
		sign := p.op(ir.Lt, ir.Bool, c.step, p.integer(1))
		if c.rises {
			sign = p.op(ir.Lt, ir.Bool, p.integer(-1), c.step)
		}
		p.conds = append(p.conds, sign)
		low, high, step := p.span(c.low, depth-1), p.span(c.high, depth-1), p.span(c.step, depth-1)
		// The margin covers the step past the limit, and the constant that findCounter has taken off.
		if max(low.high, high.high, step.high) < 1<<61 && min(low.low, high.low, step.low) > -1<<61 {
			return interval{min(low.low, high.low), max(low.high, high.high)}
		}
		return anyInteger
	}
	if isLinear(in.Op) && depth > 0 {
		before := *p
		if r, exact := p.span(in.A, depth-1).combine(in.Op, p.span(in.B, depth-1)); exact {
			return r
		}
		*p = before
	}
	switch {
	case known.isSmall() || in.Op == ir.Const:
		return known
	case p.varies(x, p.head):
		return anyInteger
	}
	p.small = append(p.small, x)
	return interval{-1 << smallBits, 1 << smallBits}
}

// extreme returns an invariant that x never exceeds or, if not greatest, never falls below. It
// goes out through the loops in which limit is invariant, and returns 0 if it leaves none.
func (p *predicate) extreme(x, limit ir.Ref, greatest bool) (found ir.Ref) {
	for head := p.head; head != nil && !p.varies(limit, head); head = p.outer(head) {
		before := *p
		if x = p.substitute(x, head, greatest, maxTermDepth); x == 0 {
			*p = before
			break
		}
		found = x
	}
	return found
}

func (p *predicate) substitute(x ir.Ref, head *ir.Block, greatest bool, depth int) ir.Ref {
	in := p.out.Insts[x]
	if !p.varies(x, head) {
		return x
	} else if p.span(x, maxTermDepth) == anyInteger {
		return 0
	} else if c, ok := p.counterOf(x); ok && greatest {
		return c.high
	} else if ok {
		return c.low
	} else if depth == 0 || !isLinear(in.Op) {
		return 0
	}
	if _, exact := p.span(in.A, maxTermDepth).combine(in.Op, p.span(in.B, maxTermDepth)); !exact {
		return 0
	}
	ofA, ofB := greatest, greatest != (in.Op == ir.Sub)
	if in.Op == ir.Mul {
		if p.varies(in.B, head) {
			in.A, in.B = in.B, in.A
		}
		if p.varies(in.B, head) {
			return 0
		} else if p.constantBounds(in.B).high < 0 {
			ofA = !greatest
		} else {
			p.conds = append(p.conds, p.op(ir.Lt, ir.Bool, p.integer(-1), in.B))
		}
	}
	a, b := p.substitute(in.A, head, ofA, depth-1), p.substitute(in.B, head, ofB, depth-1)
	if a == 0 || b == 0 {
		return 0
	}
	return p.op(in.Op, ir.I64, a, b)
}
