package amd64

import (
	"encoding/binary"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// A routine is a trace, which is lowered anew for each stage that runs it.
type routine struct {
	*ir.Trace
	scopes         []opt.Scope
	values         []value
	users          []usage
	params, yields []value
	at             int
	least          opt.Scope // what runs less often has been hoisted
}

// A usage sums up the live instructions that read a value.
type usage struct {
	count, last int32
	perElement  bool
	notFMA      bool
	merged      bool // its one user computes it
}

func (g *generator) newRoutine(t *ir.Trace) *routine {
	r := &routine{Trace: t, scopes: opt.Scopes(g.Kernel, t), least: opt.Once}
	r.values, r.users = make([]value, len(t.Insts)), make([]usage, len(t.Insts))
	for i, in := range t.Insts {
		if r.scopes[i] == opt.Dead {
			continue
		}
		for _, x := range [...]ir.Ref{in.A, in.B, in.C} {
			u := &r.users[x]
			*u = usage{u.count + 1, int32(i), u.perElement || r.scopes[i] == opt.PerElement, u.notFMA || in.Op != ir.FMA, false}
		}
	}
	if g.avx512() {
		r.findMerges()
	}
	return r
}

// hoistInvariants computes what holds for a whole row, and spreads it over a vector.
func (g *generator) hoistInvariants(r *routine) {
	g.lanes, r.least = 1, opt.PerElement
	for r.at = range r.Insts {
		if scope := r.scopes[r.at]; scope != opt.Once && scope != opt.PerRow {
			continue
		}
		var v value
		if in := &r.Insts[r.at]; in.Op == ir.Load {
			w := in.Type.Size()
			v = g.decode(value{parts: []reg{g.def(broadcast.at(w), g.vl, g.element(in, 0))}, width: w, uniform: true}, in.Type)
		} else {
			v = g.instruction(r, in)
		}
		if !v.uniform && r.users[r.at].perElement {
			v = value{parts: []reg{g.def(broadcast.at(v.width), g.vl, v.parts[0])}, width: v.width, uniform: true}
		}
		r.values[r.at] = v
	}
}

// run lowers r over the current lanes and returns what it yields.
func (g *generator) run(r *routine, params []value) []value {
	r.params, r.yields, r.at = params, nil, 0
	clear(g.windows)
	g.sequence(r)
	return r.yields
}

// sequence lowers up to the next While, Next or End of the enclosing region.
func (g *generator) sequence(r *routine) {
	for r.at++; r.at < len(r.Insts); r.at++ {
		switch at, in := r.at, &r.Insts[r.at]; {
		case r.scopes[at] < r.least:
		case in.Op == ir.While || in.Op == ir.Next || in.Op == ir.End:
			return
		case in.Op.Is(ir.Void):
			g.effect(r, in)
		case r.users[at].merged:
		case r.users[in.A].merged || r.users[in.B].merged:
			r.values[at] = g.lowerMerged(r, in)
		default:
			r.values[at] = g.instruction(r, in)
		}
	}
}

func (g *generator) instruction(r *routine, in *ir.Inst) value {
	x := r.values[in.A]
	switch in.Op {
	case ir.Const:
		if in.Type == ir.Bool {
			return constant(-in.Imm, g.widest)
		}
		return constant(in.Imm, in.Type.Size())
	case ir.Param:
		return r.params[in.Imm]
	case ir.Index:
		return g.indices(in.Type.Size())
	case ir.Load:
		if g.widensAtOnce(r, in) {
			return value{width: in.Type.Size(), pending: in}
		}
		return g.decode(g.load(in, x), in.Type)
	case ir.Table:
		return g.lookUp(r.Tables[in.Imm], in.Type.Size(), x)
	case ir.Eq, ir.Ne, ir.Lt, ir.Le:
		if u, t := r.users[r.at], r.Insts[in.A].Type; g.avx512() && t != ir.Bool && u.count == 1 && r.Insts[u.last].Op == ir.Store {
			return g.fromMasks(x.width, 1, g.maskComparison(in.Op, t, x, r.values[in.B]))
		}
	case ir.Phi:
		return g.variable(x)
	case ir.Neg:
		if r.scopes[r.at] == opt.PerElement && !r.users[r.at].notFMA {
			x.negated = true
			return x
		}
	}
	return g.compute(in.Op, in.Type, r.Insts[in.A].Type, x, r.values[in.B], r.values[in.C])
}

// widensAtOnce reports whether the current Load only feeds an extension, which does better
// to read its slices from memory than to take a register apart.
func (g *generator) widensAtOnce(r *routine, in *ir.Inst) bool {
	u := r.users[r.at]
	user := &r.Insts[u.last]
	if u.count != 1 || g.tail != scalarTail || in.Type == ir.Bool || !g.contiguous(in, in.Type.Size()) ||
		user.Op != ir.Convert && user.Op != ir.FromHalf || user.Type.Size() <= in.Type.Size() {
		return false
	}
	for _, between := range r.Insts[r.at:u.last] {
		if between.Op == ir.Store {
			return false
		}
	}
	return true
}

func (g *generator) indices(width int) value {
	size := g.size(width)
	first := g.def(broadcast.at(width), size, g.def(x86.Vmovq, 16, g.col))
	return g.build(width, func(part int) reg {
		offsets := make([]byte, 0, 64+8)
		for i := range size / width {
			offsets = binary.LittleEndian.AppendUint64(offsets, uint64(part*size/width+i))[:(i+1)*width]
		}
		return g.def(add.at(width), size, first, g.pattern(offsets))
	})
}

func (g *generator) effect(r *routine, in *ir.Inst) {
	x := r.values[in.A]
	switch in.Op {
	case ir.Yield:
		for len(r.yields) <= int(in.Imm) {
			r.yields = append(r.yields, value{})
		}
		r.yields[in.Imm] = x
	case ir.Store:
		g.storeOrPair(r, in)
	case ir.Fail:
		g.where(x, func() {
			g.pseudo(immediate, 8, int64(in.Imm), rax)
			g.emit(x86.Or, 8, g.mem(scratch, g.status), rax)
		})
	case ir.If:
		if g.deferRare != nil {
			g.testAny(g.running(x))
			g.deferRare()
			r.skipRegion()
			return
		}
		g.where(x, func() {
			g.sequence(r)
			g.nexts(r)
		})
	case ir.Loop:
		g.loopRegion(r)
	}
}

// storeOrPair leaves the lower half of a complex number to the Store of its upper half.
func (g *generator) storeOrPair(r *routine, in *ir.Inst) {
	t := r.Insts[in.A].Type
	if w := t.Size(); w >= 4 && g.lanes*w >= 16 && g.tail == scalarTail && g.cursors[in.Operand].step == 2*w {
		switch low, high := r.pairOf(in.Operand); in {
		case low:
			return
		case high:
			g.storePair(low, r.values[low.A], r.values[high.A])
			return
		}
	}
	g.store(in, g.encode(r.values[in.A], t), r.values[in.B])
}

// pairOf returns the Stores to an operand if they are two of one type, side by side.
func (r *routine) pairOf(operand uint8) (low, high *ir.Inst) {
	stores := make([]*ir.Inst, 0, 2)
	for i := range r.Insts {
		if in := &r.Insts[i]; in.Op == ir.Store && in.Operand == operand {
			stores = append(stores, in)
		}
	}
	if len(stores) != 2 {
		return nil, nil
	}
	low, high = stores[0], stores[1]
	if t := r.Insts[low.A].Type; t != r.Insts[high.A].Type || high.Imm != low.Imm+uint64(t.Size()) {
		return nil, nil
	}
	return low, high
}

// running limits a mask to the lanes that run.
func (g *generator) running(mask value) value {
	if g.active.width == 0 {
		return mask
	}
	return g.binary(x86.Vpand, mask, g.maskAt(g.active, mask.width))
}

// skipRegion moves r from the start of a region to its End.
func (r *routine) skipRegion() {
	for r.at++; r.Insts[r.at].Op != ir.End; r.at++ {
		if op := r.Insts[r.at].Op; op == ir.If || op == ir.Loop {
			r.skipRegion()
		}
	}
}

// where emits code, out of line, for the running lanes in which cond holds.
func (g *generator) where(cond value, code func()) {
	outer, resume := g.active, g.asm.NewLabel()
	cond = g.running(cond)
	g.testAny(cond)
	g.active = cond
	g.rarely(x86.NotEqual, resume, code)
	g.active = outer
	g.bind(resume)
}

func (g *generator) loopRegion(r *routine) {
	const turns = 8 // a guess, for the allocator
	outer, top, done := g.active, g.asm.NewLabel(), g.asm.NewLabel()
	if outer.width == 0 {
		g.active = constant(ones(8), g.widest)
	}
	g.active = g.variable(g.active)
	g.weight *= turns
	g.bind(top)
	g.sequence(r)
	cond := g.maskAt(r.values[r.Insts[r.at].A], g.active.width)
	g.assign(g.active, g.binary(x86.Vpand, g.active, cond))
	g.testAny(g.active)
	g.jump(x86.Equal, done)
	g.sequence(r)
	g.nexts(r)
	g.jump(x86.Always, top)
	g.bind(done)
	g.weight /= turns
	g.active = outer
}

// nexts lowers the assignments that end a region, and leaves r at its End.
func (g *generator) nexts(r *routine) {
	var phis, values []value
	for ; r.Insts[r.at].Op != ir.End; r.at++ {
		if in := &r.Insts[r.at]; r.scopes[r.at] != opt.Dead {
			phi := r.values[in.A]
			phis = append(phis, phi)
			values = append(values, g.choose(g.active, g.maskAt(r.values[in.B], phi.width), phi))
		}
	}
	for i, phi := range phis {
		g.assign(phi, values[i])
	}
}
