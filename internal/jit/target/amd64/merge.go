package amd64

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// AVX-512 does any logic on three vectors in one instruction, and selects by a comparison's
// own mask. So some values are never computed: they merge into the only instruction that uses them.

func isLogic(op ir.Op) bool { return op == ir.And || op == ir.Or || op == ir.Xor || op == ir.Not }

func isComparison(op ir.Op) bool { return op == ir.Eq || op == ir.Ne || op == ir.Lt || op == ir.Le }

// findMerges marks those values. None merges across the edge of a region, where Phis change.
func (r *routine) findMerges() {
	edge := ir.Ref(0)
	mergeable := func(x ir.Ref) bool { return x > edge && r.users[x].count == 1 && r.scopes[x] == opt.PerElement }
	for i := range r.Insts {
		switch in := &r.Insts[i]; {
		case r.scopes[i] != opt.PerElement:
		case in.Op == ir.If || in.Op == ir.Loop || in.Op == ir.While || in.Op == ir.End:
			edge = ir.Ref(i)
		case in.Op == ir.Select:
			cond := &r.Insts[in.A]
			r.users[in.A].merged = mergeable(in.A) && isComparison(cond.Op) && in.Type.Size() > 1 && r.Insts[cond.A].Type.Size() == in.Type.Size()
		case isLogic(in.Op):
			for _, x := range [...]ir.Ref{in.A, in.B} {
				if mergeable(x) && isLogic(r.Insts[x].Op) {
					r.users[x].merged = true
					r.users[x].merged = len(r.leaves(in, make([]ir.Ref, 0, 6))) <= 3
				}
			}
		}
	}
}

// leaves adds to list the computed values that a logical instruction depends on.
func (r *routine) leaves(in *ir.Inst, list []ir.Ref) []ir.Ref {
	for _, x := range [...]ir.Ref{in.A, in.B} {
		if r.users[x].merged {
			list = r.leaves(&r.Insts[x], list)
		} else if x != 0 && !slices.Contains(list, x) {
			list = append(list, x)
		}
	}
	return list
}

// truthTable evaluates a logical instruction for the eight cases of three leaves.
func (r *routine) truthTable(in *ir.Inst, leaves []ir.Ref) uint8 {
	of := func(x ir.Ref) uint8 {
		if r.users[x].merged {
			return r.truthTable(&r.Insts[x], leaves)
		}
		return [...]uint8{0xF0, 0xCC, 0xAA}[slices.Index(leaves, x)]
	}
	switch in.Op {
	case ir.And:
		return of(in.A) & of(in.B)
	case ir.Or:
		return of(in.A) | of(in.B)
	case ir.Xor:
		return of(in.A) ^ of(in.B)
	}
	return ^of(in.A)
}

// lowerMerged lowers an instruction together with the values that merge into it.
func (g *generator) lowerMerged(r *routine, in *ir.Inst) value {
	if in.Op == ir.Select {
		cond := &r.Insts[in.A]
		compare := g.maskComparison(cond.Op, r.Insts[cond.A].Type, r.values[cond.A], r.values[cond.B])
		return g.blend(compare, g.resolve(r.values[in.B]), g.resolve(r.values[in.C]))
	}
	// The first leaf is overwritten, and only the last can be in memory.
	leaves := r.leaves(in, make([]ir.Ref, 0, 3))
	if last := len(leaves) - 1; r.values[leaves[0]].uniform {
		leaves[0], leaves[last] = leaves[last], leaves[0]
	}
	var sources [3]value
	for i := range sources {
		sources[i] = g.maskAt(r.values[leaves[min(i, len(leaves)-1)]], r.values[leaves[0]].width)
	}
	return g.logic(r.truthTable(in, leaves), sources[0], sources[1], sources[2])
}

// logic applies a truth table to three values of one width.
func (g *generator) logic(table uint8, x, y, z value) value {
	x, y, z, size := g.resolve(x), g.resolve(y), g.resolve(z), g.size(x.width)
	return g.build(x.width, func(i int) reg {
		r := g.copyOf(x.part(i), size)
		g.emitImm(x86.Vpternlogd, size, int(table), r, y.part(i), z.part(i))
		return r
	})
}

var blendByMask = byWidth{1: x86.Vpblendmw, x86.Vpblendmd, x86.Vpblendmq}

// blend returns x where compare holds, and y elsewhere.
func (g *generator) blend(compare func(k reg, part int), x, y value) value {
	return g.build(x.width, func(i int) reg {
		compare(k1, i)
		r := g.newReg(g.size(x.width))
		g.emit(blendByMask.at(x.width), g.size(x.width), r, y.part(i), x.part(i)).mask = x86.Mask{Reg: 1}
		return r
	})
}
