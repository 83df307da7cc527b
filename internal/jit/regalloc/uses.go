package regalloc

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// Source looks through the conversions that change no bit of a register.
func (a *Allocation) Source(x ir.Ref) ir.Ref {
	for {
		in := &a.Graph.Insts[x]
		if in.Op != ir.Convert && in.Op != ir.Bitcast || in.Type != ir.I64 && in.Type != ir.U64 || a.Graph.Insts[in.A].Type.IsFloat() {
			return x
		}
		x = in.A
	}
}

// Condition looks through negations, to the comparison that a jump or a select does itself.
func (a *Allocation) Condition(x ir.Ref) (test ir.Ref, negated, compares bool) {
	for a.Graph.Insts[x].Op == ir.Not {
		x, negated = a.Graph.Insts[x].A, !negated
	}
	return x, negated, IsComparison(a.Graph.Insts[x].Op)
}

// IsComparison reports whether a back end computes op in the flags.
func IsComparison(op ir.Op) bool {
	return op >= ir.Eq && op <= ir.Le || op >= ir.AddOverflows && op <= ir.MulOverflows
}

// Scaled splits an offset into an index and a scale that an address can hold.
func (a *Allocation) Scaled(offset ir.Ref) (index ir.Ref, scale int) {
	in := &a.Graph.Insts[a.Source(offset)]
	if by := &a.Graph.Insts[in.B]; in.Op == ir.Shl && in.Type.Size() == 8 && by.Op == ir.Const && by.Imm <= 3 {
		return in.A, 1 << by.Imm
	}
	return offset, 1
}

// eachUse visits, last first, what the needed instructions of b read. An exit can
// read a value from any place, so it adds no weight.
func (a *Allocation) eachUse(b *ir.Block, visit func(x ir.Ref, at int32, weight int)) {
	at, hot := a.end[b.ID], frequency(b)
	use := func(weight int, refs ...ir.Ref) {
		for _, x := range refs {
			if x = a.Source(x); a.Graph.IsConst(x) {
				a.values[x].weight += weight / 2 // it is visited twice
			} else if x != 0 {
				visit(x, at, weight)
			}
		}
	}
	useCondition := func(cond ir.Ref) {
		if test, _, compares := a.Condition(cond); compares {
			use(hot, a.Graph.Insts[test].A, a.Graph.Insts[test].B)
		} else {
			use(hot, test)
		}
	}
	use(hot, b.Args...)
	use(0, a.Graph.Exits[b.Exit].Args...)
	use(0, a.Graph.Exits[b.Exit].State...)
	useCondition(b.Cond)
	for _, r := range slices.Backward(b.Body) {
		at--
		switch in := &a.Graph.Insts[r]; {
		case in.Op == ir.Guard || in.Op == ir.Call || in.Op == ir.Poll:
			useCondition(in.A)
			use(0, a.Graph.Exits[in.Imm].Args...)
			use(0, a.Graph.Exits[in.Imm].State...)
		case in.Op == ir.Input || in.Op != ir.Write && !a.values[r].needed:
		case in.Op == ir.Read || in.Op == ir.Write:
			index, _ := a.Scaled(in.B)
			use(2*hot, in.A, index, in.C)
		case in.Op == ir.Select:
			useCondition(in.A)
			use(hot, in.B, in.C)
		default:
			use(hot, in.A, in.B, in.C)
		}
	}
}
