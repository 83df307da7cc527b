package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

func (g *generator) Shortcut(r *routine, in *ir.Inst) (value, bool) {
	if in.Op == ir.Load && g.widensAtOnce(r, in) {
		return value{Width: in.Type.Size(), Pending: in}, true
	}
	if u, t := r.Users[r.Current()], r.Insts[in.A].Type; g.avx512() && isComparison(in.Op) && t != ir.Bool && u.Count == 1 && r.Insts[u.Last].Op == ir.Store {
		x := r.Values[in.A]
		return g.fromMasks(x.Width, 1, g.maskComparison(in.Op, t, x, r.Values[in.B])), true
	}
	return value{}, false
}

func (g *generator) Broadcast(from reg, width int) reg {
	return g.Def(broadcast.at(width), g.VectorBytes, from)
}

func (g *generator) Fail(status reg, bits uint64) {
	g.Pseudo(immediate, 8, int64(bits), rax)
	g.Emit(x86.Or, 8, status, rax)
}

// widensAtOnce reports whether the current Load only feeds an extension, which does better
// to read its slices from memory than to take a register apart.
func (g *generator) widensAtOnce(r *routine, in *ir.Inst) bool {
	u := r.Users[r.Current()]
	user := &r.Insts[u.Last]
	if u.Count != 1 || g.tail != scalarTail || in.Type == ir.Bool || !g.Contiguous(in, in.Type.Size()) ||
		user.Op != ir.Convert && user.Op != ir.FromHalf || user.Type.Size() <= in.Type.Size() {
		return false
	}
	for _, between := range r.Insts[r.Current():u.Last] {
		if between.Op == ir.Store {
			return false
		}
	}
	return true
}

func (g *generator) Indices(width int) value {
	size := g.Size(width)
	first := g.Def(broadcast.at(width), size, g.Def(x86.Vmovq, 16, g.Col))
	return g.Build(width, func(part int) reg {
		return g.Def(add.at(width), size, first, g.LaneNumbers(part, width))
	})
}
