package opt

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
)

// FoldKernel returns k with each of its traces folded.
func FoldKernel(k *ir.Kernel) *ir.Kernel {
	folded := *k
	for _, t := range [...]**ir.Trace{&folded.Body, &folded.Combine, &folded.Finish} {
		if *t != nil {
			*t = foldTrace(*t)
		}
	}
	return &folded
}

// foldTrace returns t with constants evaluated, identities applied and equal values shared.
// No rule changes a result, other than the payload of a NaN.
func foldTrace(t *ir.Trace) *ir.Trace {
	f := folder{Builder: ir.NewBuilder()}
	f.Grow(len(t.Insts))
	f.Trace().Tables = t.Tables
	renamed := make([]ir.Ref, len(t.Insts))
	for r, in := range t.Insts {
		if in.Op != ir.Nop {
			in.A, in.B, in.C = renamed[in.A], renamed[in.B], renamed[in.C]
			renamed[r] = f.emit(in)
		}
	}
	return f.Trace()
}

type folder struct{ *ir.Builder }

func (f folder) inst(x ir.Ref) *ir.Inst { return &f.Trace().Insts[x] }

func (f folder) isConst(x ir.Ref) bool { return x == 0 || f.inst(x).Op == ir.Const }

func (f folder) emit(in ir.Inst) ir.Ref {
	if !in.Op.Is(ir.Pure) || in.A == 0 {
		return f.Emit(in)
	}
	if f.isConst(in.A) && f.isConst(in.B) && f.isConst(in.C) {
		return f.Bits(in.Type, f.evaluate(in))
	}
	if in.Op.Is(ir.Commutative) && (f.isConst(in.A) || !f.isConst(in.B) && in.A > in.B) {
		in.A, in.B = in.B, in.A
	}
	r := f.byFirst(in, *f.inst(in.A))
	if r == 0 && in.B != 0 && in.C == 0 && f.isConst(in.B) {
		r = f.byConstant(in, f.inst(in.B).Imm)
	}
	if r == 0 {
		return f.Emit(in)
	}
	return r
}

func (f folder) evaluate(in ir.Inst) uint64 {
	v := &[4]uint64{0, f.inst(in.A).Imm, f.inst(in.B).Imm, f.inst(in.C).Imm}
	if in.Op == ir.Table {
		table := f.Trace().Tables[in.Imm]
		return table[v[1]&uint64(len(table)-1)]
	}
	loop := block.For(in.Op, in.Type, f.TypeOf(in.A))
	loop(unsafe.Pointer(&v[0]), unsafe.Pointer(&v[1]), unsafe.Pointer(&v[2]), unsafe.Pointer(&v[3]), 1)
	return v[0]
}

// byFirst applies the rules that depend on the first argument, a. It returns 0 if none does.
func (f folder) byFirst(in, a ir.Inst) ir.Ref {
	switch {
	case in.Op == ir.Select && (in.B == in.C || a.Op == ir.Const && a.Imm != 0):
		return in.B
	case in.Op == ir.Select && a.Op == ir.Const:
		return in.C
	case in.Op == ir.Select && a.Op == ir.Not:
		in.A, in.B, in.C = a.A, in.C, in.B
		return f.emit(in)
	case in.Op == ir.Not && (a.Op == ir.Eq || a.Op == ir.Ne):
		a.Op = ir.Eq + ir.Ne - a.Op
		return f.emit(a)
	case in.Op != a.Op:
		return 0
	case in.Op == ir.Not || in.Op == ir.Neg || in.Op == ir.Bswap:
		return a.A
	case in.Op == ir.Bitcast:
		return f.Bitcast(a.A, in.Type)
	case in.Op == ir.Convert && convertsDirectly(f.TypeOf(a.A), a.Type, in.Type):
		return f.Convert(a.A, in.Type)
	}
	return 0
}

// convertsDirectly reports whether a conversion can skip the type in the middle.
func convertsDirectly(from, middle, to ir.Type) bool {
	if from.IsFloat() || middle.IsFloat() {
		return from == ir.F32 && middle == ir.F64
	}
	keepsValue := from == ir.Bool || middle.Size() > from.Size() && (middle.IsSigned() || !from.IsSigned())
	return keepsValue || to.IsInt() && to.Size() <= middle.Size()
}

// byConstant applies the rules for a second argument with the bits c. It returns 0 if none does.
func (f folder) byConstant(in ir.Inst, c uint64) ir.Ref {
	t := in.Type
	all := t.Cut(math.MaxUint64)
	if t == ir.Bool {
		all = 1
	}
	switch op := in.Op; {
	case op == ir.And && c == all, (op == ir.Or || op == ir.Xor || op == ir.Sub || op == ir.Shl || op == ir.Shr) && c == 0:
		return in.A
	case op == ir.And && c == 0, op == ir.Or && c == all:
		return in.B
	case t.IsFloat():
		return f.byFloat(in, c)
	case op == ir.Add && c == 0:
		return in.A
	case op == ir.Mul && bits.OnesCount64(c) == 1:
		return f.emit(ir.Inst{Op: ir.Shl, Type: t, A: in.A, B: f.Bits(t, uint64(bits.TrailingZeros64(c)))})
	}
	return 0
}

func (f folder) byFloat(in ir.Inst, c uint64) ir.Ref {
	v := math.Float64frombits(c)
	if in.Type == ir.F32 {
		v = float64(math.Float32frombits(uint32(c)))
	}
	fraction, exponent := math.Frexp(v)
	switch {
	case in.Op == ir.Add && v == 0 && math.Signbit(v), in.Op == ir.Mul && v == 1:
		return in.A
	case in.Op == ir.Div && math.Abs(fraction) == 0.5 && max(exponent, -exponent) < 120: // the reciprocal is exact
		return f.emit(ir.Inst{Op: ir.Mul, Type: in.Type, A: in.A, B: f.Float(in.Type, 1/v)})
	}
	return 0
}
