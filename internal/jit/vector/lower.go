package vector

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
)

// hoistInvariants computes what holds for a whole row, and spreads it over a vector.
func (g *Generator[Op]) hoistInvariants(r *Routine) {
	g.Lanes, r.least = 1, opt.PerElement
	for r.at = range r.Insts {
		if scope := r.Scopes[r.at]; scope != opt.Once && scope != opt.PerRow {
			continue
		}
		var v Value
		if in := &r.Insts[r.at]; in.Op == ir.Load {
			w := in.Type.Size()
			v = g.decode(Value{Parts: []Reg{g.isa.Broadcast(g.Element(in, 0), w)}, Width: w, Uniform: true}, in.Type)
		} else {
			v = g.instruction(r, in)
		}
		if !v.Uniform && r.Users[r.at].perElement {
			v = Value{Parts: []Reg{g.isa.Broadcast(v.Parts[0], v.Width)}, Width: v.Width, Uniform: true}
		}
		r.Values[r.at] = v
	}
}

// run lowers r over the current lanes and returns what it yields.
func (g *Generator[Op]) run(r *Routine, params []Value) []Value {
	r.params, r.yields, r.at = params, nil, 0
	clear(g.Windows)
	g.sequence(r)
	return r.yields
}

// sequence lowers up to the next While, Next or End of the enclosing region.
func (g *Generator[Op]) sequence(r *Routine) {
	for r.at++; r.at < len(r.Insts); r.at++ {
		switch at, in := r.at, &r.Insts[r.at]; {
		case r.Scopes[at] < r.least:
		case in.Op == ir.While || in.Op == ir.Next || in.Op == ir.End:
			return
		case in.Op.Is(ir.Void):
			g.effect(r, in)
		case r.Users[at].Merged:
		case r.Users[in.A].Merged || r.Users[in.B].Merged:
			r.Values[at] = g.isa.LowerMerged(r, in)
		default:
			r.Values[at] = g.instruction(r, in)
		}
	}
}

func (g *Generator[Op]) instruction(r *Routine, in *ir.Inst) Value {
	if v, ok := g.isa.Shortcut(r, in); ok {
		return v
	}
	x, y := r.Values[in.A], r.Values[in.B]
	switch in.Op {
	case ir.Const:
		if in.Type == ir.Bool {
			return Constant(-in.Imm, g.widest)
		}
		return Constant(in.Imm, in.Type.Size())
	case ir.Param:
		return r.params[in.Imm]
	case ir.Index:
		return g.isa.Indices(in.Type.Size())
	case ir.Load:
		return g.decode(g.load(in, x), in.Type)
	case ir.Table:
		return g.isa.LookUp(r.Tables[in.Imm], in.Type.Size(), x)
	case ir.Phi:
		return g.Variable(x)
	case ir.Neg:
		if r.Scopes[r.at] == opt.PerElement && !r.Users[r.at].notFMA {
			x.Negated = true
			return x
		}
	}
	if in.Op.Is(ir.Commutative) && x.Uniform { // it may be in memory, which suits the last operand best
		x, y = y, x
	}
	return g.isa.Compute(in.Op, in.Type, r.Insts[in.A].Type, x, y, r.Values[in.C])
}

func (g *Generator[Op]) effect(r *Routine, in *ir.Inst) {
	x := r.Values[in.A]
	switch in.Op {
	case ir.Yield:
		for len(r.yields) <= int(in.Imm) {
			r.yields = append(r.yields, Value{})
		}
		r.yields[in.Imm] = x
	case ir.Store:
		g.storeOrPair(r, in)
	case ir.Fail:
		g.where(x, func() { g.isa.Fail(g.Mem(Scratch, g.status), in.Imm) })
	case ir.If:
		if g.deferRare != nil {
			g.isa.TestAny(g.running(x))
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

// running limits a mask to the lanes that run.
func (g *Generator[Op]) running(mask Value) Value {
	if g.Active.Width == 0 {
		return mask
	}
	return g.both(mask, g.Active)
}

func (g *Generator[Op]) both(x, y Value) Value {
	return g.isa.Compute(ir.And, ir.Bool, ir.Bool, x, y, Value{})
}

// where emits code, out of line, for the running lanes in which cond holds.
func (g *Generator[Op]) where(cond Value, code func()) {
	outer, resume := g.Active, g.isa.NewLabel()
	cond = g.running(cond)
	g.isa.TestAny(cond)
	g.Active = cond
	g.Rarely(NotEqual, resume, code)
	g.Active = outer
	g.Bind(resume)
}

func (g *Generator[Op]) loopRegion(r *Routine) {
	const turns = 8 // a guess, for the allocator
	outer, top, done := g.Active, g.isa.NewLabel(), g.isa.NewLabel()
	if outer.Width == 0 {
		g.Active = Constant(Ones(8), g.widest)
	}
	g.Active = g.Variable(g.Active)
	g.weight *= turns
	g.Bind(top)
	g.sequence(r)
	g.Assign(g.Active, g.both(g.Active, r.Values[r.Insts[r.at].A]))
	g.isa.TestAny(g.Active)
	g.Jump(Equal, done)
	g.sequence(r)
	g.nexts(r)
	g.Jump(Always, top)
	g.Bind(done)
	g.weight /= turns
	g.Active = outer
}

// nexts lowers the assignments that end a region, and leaves r at its End.
func (g *Generator[Op]) nexts(r *Routine) {
	var phis, values []Value
	for ; r.Insts[r.at].Op != ir.End; r.at++ {
		if in := &r.Insts[r.at]; r.Scopes[r.at] != opt.Dead {
			phi := r.Values[in.A]
			phis = append(phis, phi)
			values = append(values, g.isa.Choose(g.Active, g.MaskAt(r.Values[in.B], phi.Width), phi))
		}
	}
	for i, phi := range phis {
		g.Assign(phi, values[i])
	}
}
