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
		if o.cannotOverflow(in, b) {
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
	case in.Op == ir.Lt && a.Type == ir.I64:
		x, y := o.boundsOf(in.A), o.boundsOf(in.B)
		if x.high < y.low || x.low >= y.high {
			return o.truth(x.high < y.low)
		}
	}
	return 0
}

// simplifyFloat turns a division by a power of two into an exact multiplication.
func (o *optimiser) simplifyFloat(in ir.Inst, divisor uint64) ir.Ref {
	d := math.Float64frombits(divisor)
	if in.Op == ir.Div && in.Type == ir.F64 && divisor<<12 == 0 && math.Abs(d) > 0x1p-1000 && math.Abs(d) < 0x1p1000 {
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

type bounds struct{ low, high int64 }

// boundsOf returns what the form of an I64 says of its value.
func (o *optimiser) boundsOf(x ir.Ref) bounds {
	in := o.out.Insts[x]
	from, b := o.out.Insts[in.A].Type, o.out.Insts[in.B]
	switch {
	case in.Op == ir.Const:
		return bounds{int64(in.Imm), int64(in.Imm)}
	case in.Op == ir.Convert && from.IsSigned():
		return bounds{-1 << (8*from.Size() - 1), 1<<(8*from.Size()-1) - 1}
	case in.Op == ir.Convert && !from.IsFloat() && from.Size() < 8:
		return bounds{0, 1<<(8*from.Size()) - 1}
	case in.Op == ir.And && b.Op == ir.Const && int64(b.Imm) >= 0:
		return bounds{0, int64(b.Imm)}
	}
	return bounds{math.MinInt64, math.MaxInt64}
}

func (o *optimiser) cannotOverflow(in, b ir.Inst) bool {
	if b.Op == ir.Const && (b.Imm == 0 || b.Imm == 1 && in.Op == ir.MulOverflows) {
		return true
	}
	small := func(x ir.Ref) bool { r := o.boundsOf(x); return r.low >= -1<<31 && r.high <= 1<<31 }
	return small(in.A) && small(in.B)
}
