package flow

import (
	"math"
	"math/bits"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Fold returns the constant that a pure instruction on constants gives, or 0.
func Fold(g *ir.Graph, in ir.Inst) ir.Ref {
	if !g.IsConst(in.A) || in.B != 0 && !g.IsConst(in.B) || in.C != 0 && !g.IsConst(in.C) {
		return 0
	}
	a := &g.Insts[in.A]
	return g.Const(in.Type, block.Scalar(in.Op, in.Type, a.Type, a.Imm, g.Insts[in.B].Imm, g.Insts[in.C].Imm))
}

// pure emits a pure instruction in its simplest form.
func (o *optimiser) pure(in ir.Inst) ir.Ref {
	g := o.out
	if r := Fold(g, in); r != 0 {
		return r
	}
	if in.Op.Is(ir.Commutative) && g.IsConst(in.A) {
		in.A, in.B = in.B, in.A
	}
	if r := o.simplify(in); r != 0 {
		return r
	}
	return o.share(in, max(o.depthOf(in.A), o.depthOf(in.B), o.depthOf(in.C)))
}

func (o *optimiser) op(op ir.Op, t ir.Type, a, b ir.Ref) ir.Ref {
	return o.pure(ir.Inst{Op: op, Type: t, A: a, B: b})
}

func (o *optimiser) not(x ir.Ref) ir.Ref { return o.op(ir.Not, ir.Bool, x, 0) }

func (o *optimiser) truth(b bool) ir.Ref {
	if b {
		return o.out.Const(ir.Bool, 1)
	}
	return o.out.Const(ir.Bool, 0)
}

// simplify returns a simpler value for in, or 0.
func (o *optimiser) simplify(in ir.Inst) ir.Ref {
	a, b := o.out.Insts[in.A], o.out.Insts[in.B]
	switch in.Op {
	case ir.Not:
		if a.Op == ir.Not {
			return a.A
		}
	case ir.Select:
		if a.Op == ir.Const && a.Imm == 0 {
			return in.C
		} else if a.Op == ir.Const || in.B == in.C {
			return in.B
		} else if c := o.out.Insts[in.C]; in.Type.IsInt() && b.Op == ir.Const && c.Op == ir.Const && b.Imm|c.Imm == 1 {
			return o.op(ir.Convert, in.Type, o.op(ir.Xor, ir.Bool, in.A, o.truth(b.Imm == 0)), 0)
		}
	case ir.Convert, ir.Bitcast:
		return o.simplifyCast(in, a)
	case ir.Ne:
		return o.not(o.op(ir.Eq, ir.Bool, in.A, in.B))
	case ir.Eq, ir.Lt, ir.Le:
		if !a.Type.IsFloat() {
			return o.simplifyComparison(in, a, b)
		}
	case ir.AddOverflows, ir.SubOverflows, ir.MulOverflows:
		if _, exact := o.constantBounds(in.A).combine(ir.Add+in.Op-ir.AddOverflows, o.constantBounds(in.B)); exact {
			return o.truth(false)
		}
	default:
		if b.Op == ir.Const && in.Type.IsFloat() {
			return o.simplifyFloat(in, b.Imm)
		} else if b.Op == ir.Const {
			return o.simplifyInteger(in, a, b.Imm)
		} else if in.Op == ir.Mul && in.Type == ir.I64 && a.Op == ir.Add && o.out.IsConst(a.B) {
			return o.stepProduct(in, a)
		}
	}
	return 0
}

func (o *optimiser) simplifyCast(in, a ir.Inst) ir.Ref {
	if in.Op == ir.Convert && in.Type.IsInt() && a.Type.IsInt() && in.Type.Size() == a.Type.Size() {
		return o.op(ir.Bitcast, in.Type, in.A, 0)
	}
	source := o.out.Insts[a.A].Type
	switch {
	case in.Type == a.Type:
		return in.A
	case in.Op == ir.Bitcast && a.Op == ir.Bitcast:
		return o.op(ir.Bitcast, in.Type, a.A, 0)
	case in.Op == ir.Convert && a.Op == ir.Convert && source == in.Type && source.IsInt() && a.Type.IsInt() && a.Type.Size() > source.Size():
		return a.A
	}
	return 0
}

func (o *optimiser) simplifyComparison(in, a, b ir.Inst) ir.Ref {
	switch {
	case in.A == in.B:
		return o.truth(in.Op != ir.Lt)
	case in.Op == ir.Le:
		return o.not(o.op(ir.Lt, ir.Bool, in.B, in.A))
	case in.Op == ir.Eq && b.Op == ir.Const && b.Imm == 0 && a.Type == ir.Bool:
		return o.not(in.A)
	case in.Op == ir.Eq && b.Op == ir.Const && b.Imm == 0 && a.Op == ir.Convert && o.out.Insts[a.A].Type == ir.Bool:
		return o.not(a.A)
	case in.Op == ir.Lt && a.Type == ir.U64 && o.isInside(a, b):
		return o.truth(true)
	case in.Op == ir.Lt && a.Type == ir.I64:
		x, y := o.constantBounds(in.A), o.constantBounds(in.B)
		if x.high < y.low || x.low >= y.high {
			return o.truth(x.high < y.low)
		}
	}
	return 0
}

// simplifyFloat turns a division by a power of two into an exact multiplication, and a doubling into a sum.
func (o *optimiser) simplifyFloat(in ir.Inst, k uint64) ir.Ref {
	d := math.Float64frombits(k)
	if in.Op == ir.Mul && in.Type == ir.F64 && d == 2 {
		return o.op(ir.Add, ir.F64, in.A, in.A)
	}
	if in.Op == ir.Div && in.Type == ir.F64 && k<<12 == 0 && math.Abs(d) > 0x1p-1000 && math.Abs(d) < 0x1p1000 {
		return o.op(ir.Mul, ir.F64, in.A, o.out.Const(ir.F64, math.Float64bits(1/d)))
	}
	return 0
}

// simplifyInteger handles an operation on integers or Bools whose second argument is the constant k.
func (o *optimiser) simplifyInteger(in, a ir.Inst, k uint64) ir.Ref {
	g, t := o.out, in.Type
	ones := t.Cut(math.MaxUint64)
	if t == ir.Bool {
		ones = 1
	}
	switch op := in.Op; {
	case k == 0 && (op == ir.Add || op == ir.Or || op == ir.Xor || op == ir.Shl || op == ir.Shr), k == ones && op == ir.And:
		return in.A
	case k == 0 && (op == ir.Mul || op == ir.And), k == ones && op == ir.Or:
		return in.B
	case op == ir.Xor && t == ir.Bool:
		return o.not(in.A)
	case op == ir.Sub:
		return o.op(ir.Add, t, in.A, g.Const(t, -k))
	case op == ir.Add && a.Op == ir.Add && g.IsConst(a.B):
		return o.op(ir.Add, t, a.A, g.Const(t, k+g.Insts[a.B].Imm))
	case op == ir.Mul && k&(k-1) == 0:
		return o.op(ir.Shl, t, in.A, g.Const(t, uint64(bits.TrailingZeros64(k))))
	}
	return 0
}

// stepProduct adds y to (x + k - 1) * y, if that is at hand, to give (x + k) * y.
func (o *optimiser) stepProduct(in, sum ir.Inst) ir.Ref {
	previous := in
	if previous.A = sum.A; o.out.Insts[sum.B].Imm != 1 {
		sum.B = o.out.Const(sum.Type, o.out.Insts[sum.B].Imm-1)
		previous.A = o.find(sum)
	}
	if known := o.find(in); known != 0 {
		return known
	}
	product := o.find(previous)
	if product == 0 {
		return 0
	}
	next := o.op(ir.Add, in.Type, product, in.B)
	o.standFor(in, next)
	return next
}

// constantBounds returns what the form of an I64 says of its value.
func (o *optimiser) constantBounds(x ir.Ref) interval { return o.boundsWithin(x, 4) }

func (o *optimiser) boundsWithin(x ir.Ref, depth int) interval {
	in := o.out.Insts[x]
	from := o.out.Insts[in.A].Type
	of := func(x ir.Ref) interval { return o.boundsWithin(x, depth-1) }
	switch {
	case in.Op == ir.Const:
		return interval{int64(in.Imm), int64(in.Imm)}
	case in.Op == ir.Convert && from.IsSigned():
		return interval{-1 << (8*from.Size() - 1), 1<<(8*from.Size()-1) - 1}
	case in.Op == ir.Convert && !from.IsFloat() && from.Size() < 8:
		return interval{0, 1<<(8*from.Size()) - 1}
	case depth == 0:
	case in.Op == ir.And && of(in.B).low >= 0:
		return interval{0, of(in.B).high}
	case in.Op == ir.Shr && o.out.IsConst(in.B):
		a, by := of(in.A), o.out.Insts[in.B].Imm&63
		return interval{a.low >> by, a.high >> by}
	case in.Op == ir.Select:
		yes, no := of(in.B), of(in.C)
		return interval{min(yes.low, no.low), max(yes.high, no.high)}
	case isLinear(in.Op):
		r, _ := of(in.A).combine(in.Op, of(in.B))
		return r
	}
	return anyInteger
}

func overflows(op ir.Op, a, b int64) bool {
	return uint8(block.Scalar(ir.AddOverflows+op-ir.Add, ir.Bool, ir.I64, uint64(a), uint64(b), 0)) != 0
}

// isInside reports whether an unsigned comparison is a bounds check that the index's form passes.
func (o *optimiser) isInside(index, n ir.Inst) bool {
	if index.Op != ir.Bitcast || o.out.Insts[index.A].Type != ir.I64 || n.Op != ir.Const {
		return false
	}
	r := o.constantBounds(index.A)
	return r.low >= 0 && uint64(r.high) < n.Imm
}
