package flow

import "github.com/numjit/numjit/internal/jit/ir"

// holdAddresses makes values of the constant addresses at which a loop without calls reads and writes
// elements, such as those of temporaries. A value can have a register, and a constant takes a load at each use.
func holdAddresses(g *ir.Graph) {
	s, calls := cfgOf(g), map[*ir.Block]bool{}
	for _, b := range g.Blocks {
		for _, x := range b.Body {
			if g.Insts[x].Op == ir.Call && !b.Cold {
				calls[s.loop[b.ID]] = true
			}
		}
	}
	type use struct {
		head    *ir.Block
		address ir.Ref
	}
	held := map[use]ir.Ref{}
	for _, b := range g.Blocks {
		for _, x := range b.Body {
			in := g.Insts[x]
			u := use{s.loop[b.ID], in.A}
			if in.Op != ir.Read && in.Op != ir.Write || ir.Memory(in.Operand) != ir.Elements || !g.IsConst(in.A) || u.head == nil || calls[u.head] {
				continue
			}
			if held[u] == 0 {
				t := g.Insts[in.A].Type
				held[u] = g.Define(ir.Inst{Op: ir.Add, Type: t, A: in.A, B: g.Const(t, 0)})
				u.head.Entry.Body = append(u.head.Entry.Body, held[u])
			}
			g.Insts[x].A = held[u]
		}
	}
}
