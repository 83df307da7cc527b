package arm64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
	"github.com/numjit/numjit/internal/jit/vector"
)

// FindMerges marks the negations that their one user can take for nothing: a selection
// swaps its arms, and And and Or have forms that invert a source. It also marks a shift
// that is kept or cleared as a whole, as NumPy's are: NEON gives zero for a large count anyway.
func (g *generator) FindMerges(r *routine) {
	r.EachPerElement(func(in *ir.Inst, mergeable func(ir.Ref) bool) {
		merge := func(x ir.Ref) bool {
			source := &r.Insts[x]
			r.Users[x].Merged = mergeable(x) && (source.Op == ir.Not || source.Op == ir.Ne && r.Insts[source.A].Type != ir.Bool)
			return r.Users[x].Merged
		}
		if in.Op == ir.And && mergeable(in.A) && isMaskedShift(r, in.A, in.B) {
			r.Users[in.A].Merged = true
		} else if in.Op == ir.And && mergeable(in.B) && isMaskedShift(r, in.B, in.A) {
			r.Users[in.B].Merged = true
		} else if in.Op == ir.Select || (in.Op == ir.And || in.Op == ir.Or) && !merge(in.B) {
			merge(in.A)
		}
	})
}

// isMaskedShift reports whether x shifts zeros in, and mask is all ones or zero for a whole row.
func isMaskedShift(r *routine, x, mask ir.Ref) bool {
	shift, choice := &r.Insts[x], &r.Insts[mask]
	is := func(x ir.Ref, bits uint64) bool { return r.Insts[x].Op == ir.Const && r.Insts[x].Imm == bits }
	return (shift.Op == ir.Shl || shift.Op == ir.Shr && !shift.Type.IsSigned()) && r.Scopes[mask] != opt.PerElement &&
		choice.Op == ir.Select && is(choice.B, vector.Ones(choice.Type.Size())) && is(choice.C, 0)
}

// inverse returns the negation of a merged value.
func (g *generator) inverse(r *routine, x ir.Ref) value {
	in := &r.Insts[x]
	if in.Op == ir.Not {
		return r.Values[in.A]
	}
	return g.compare(ir.Eq, r.Insts[in.A].Type, r.Values[in.A], r.Values[in.B])
}

func (g *generator) LowerMerged(r *routine, in *ir.Inst) value {
	if in.Op == ir.Select {
		return g.Choose(g.inverse(r, in.A), r.Values[in.C], r.Values[in.B])
	}
	op, plain, merged := a64.Vbic, in.A, in.B
	if in.Op == ir.Or {
		op = a64.Vorn
	}
	if r.Users[plain].Merged {
		plain, merged = merged, plain
	}
	if shift := &r.Insts[merged]; shift.Op == ir.Shl || shift.Op == ir.Shr {
		return g.shiftWhere(r.Values[plain], shift.Op, r.Values[shift.A], r.Values[shift.B])
	}
	y := g.inverse(r, merged)
	return g.binary(op, g.MaskAt(r.Values[plain], y.Width), y)
}

func (g *generator) Shortcut(*routine, *ir.Inst) (value, bool) { return value{}, false }
