package amd64

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// AVX-512 does any logic on three vectors in one instruction, and selects by a comparison's
// own mask. So some values are never computed: they merge into the only instruction that uses them.

func isLogic(op ir.Op) bool { return op == ir.And || op == ir.Or || op == ir.Xor || op == ir.Not }

func isComparison(op ir.Op) bool { return op == ir.Eq || op == ir.Ne || op == ir.Lt || op == ir.Le }

// FindMerges marks those values.
func (g *generator) FindMerges(r *routine) {
	if !g.avx512() {
		return
	}
	r.EachPerElement(func(in *ir.Inst, mergeable func(ir.Ref) bool) {
		switch {
		case in.Op == ir.Select:
			cond := &r.Insts[in.A]
			r.Users[in.A].Merged = mergeable(in.A) && isComparison(cond.Op) && in.Type.Size() > 1 && r.Insts[cond.A].Type.Size() == in.Type.Size()
		case isLogic(in.Op):
			for _, x := range [...]ir.Ref{in.A, in.B} {
				if mergeable(x) && isLogic(r.Insts[x].Op) {
					r.Users[x].Merged = true
					r.Users[x].Merged = len(leavesOf(r, in, make([]ir.Ref, 0, 6))) <= 3
				}
			}
		}
	})
}

// leavesOf adds to list the computed values that a logical instruction depends on.
func leavesOf(r *routine, in *ir.Inst, list []ir.Ref) []ir.Ref {
	for _, x := range [...]ir.Ref{in.A, in.B} {
		if r.Users[x].Merged {
			list = leavesOf(r, &r.Insts[x], list)
		} else if x != 0 && !slices.Contains(list, x) {
			list = append(list, x)
		}
	}
	return list
}

// truthTable evaluates a logical instruction for the eight cases of three leaves.
func truthTable(r *routine, in *ir.Inst, leaves []ir.Ref) uint8 {
	of := func(x ir.Ref) uint8 {
		if r.Users[x].Merged {
			return truthTable(r, &r.Insts[x], leaves)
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

func (g *generator) LowerMerged(r *routine, in *ir.Inst) value {
	if in.Op == ir.Select {
		cond := &r.Insts[in.A]
		compare := g.maskComparison(cond.Op, r.Insts[cond.A].Type, r.Values[cond.A], r.Values[cond.B])
		return g.blend(compare, g.Resolve(r.Values[in.B]), g.Resolve(r.Values[in.C]))
	}
	// The first leaf is overwritten, and only the last can be in memory.
	leaves := leavesOf(r, in, make([]ir.Ref, 0, 3))
	if last := len(leaves) - 1; r.Values[leaves[0]].Uniform {
		leaves[0], leaves[last] = leaves[last], leaves[0]
	}
	var sources [3]value
	for i := range sources {
		sources[i] = g.MaskAt(r.Values[leaves[min(i, len(leaves)-1)]], r.Values[leaves[0]].Width)
	}
	return g.logic(truthTable(r, in, leaves), sources[0], sources[1], sources[2])
}

// logic applies a truth table to three values of one width.
func (g *generator) logic(table uint8, x, y, z value) value {
	x, y, z, size := g.Resolve(x), g.Resolve(y), g.Resolve(z), g.Size(x.Width)
	return g.Build(x.Width, func(i int) reg {
		r := g.CopyOf(x.Part(i), size)
		g.EmitImm(x86.Vpternlogd, size, int(table), r, y.Part(i), z.Part(i))
		return r
	})
}

var blendByMask = byWidth{1: x86.Vpblendmw, x86.Vpblendmd, x86.Vpblendmq}

// blend returns x where compare holds, and y elsewhere.
func (g *generator) blend(compare func(k reg, part int), x, y value) value {
	return g.Build(x.Width, func(i int) reg {
		compare(k1, i)
		r := g.NewReg(g.Size(x.Width))
		g.Emit(blendByMask.at(x.Width), g.Size(x.Width), r, y.Part(i), x.Part(i)).Mask = 1
		return r
	})
}
