package trace

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// A precision is the instructions for one float type.
type precision struct {
	move, add, sub, mul, div, min, max, sqrt, fma213, fma231 x86.Op
	round, mask, compare, blend, fromOther, fromInt, toInt   x86.Op
	sign                                                     uint64
}

var single = precision{
	x86.Vmovss, x86.Vaddss, x86.Vsubss, x86.Vmulss, x86.Vdivss, x86.Vminss, x86.Vmaxss, x86.Vsqrtss, x86.Vfmadd213ss, x86.Vfmadd231ss,
	x86.Vroundss, x86.Vcmpss, x86.Vucomiss, x86.Vblendvps, x86.Vcvtsd2ss, x86.Vcvtsi2ss, x86.Vcvttss2si, 1 << 31,
}

var double = precision{
	x86.Vmovsd, x86.Vaddsd, x86.Vsubsd, x86.Vmulsd, x86.Vdivsd, x86.Vminsd, x86.Vmaxsd, x86.Vsqrtsd, x86.Vfmadd213sd, x86.Vfmadd231sd,
	x86.Vroundsd, x86.Vcmpsd, x86.Vucomisd, x86.Vblendvpd, x86.Vcvtss2sd, x86.Vcvtsi2sd, x86.Vcvttsd2si, 1 << 63,
}

func precisionOf(t ir.Type) *precision {
	if t == ir.F32 {
		return &single
	}
	return &double
}

// predicates are the immediates of VCMPSD, from ir.Eq on.
var predicates = [...]int32{0, 4, 1, 2}

// roundings are the immediates of VROUNDSD, from ir.Floor on.
var roundings = [...]int32{9, 10, 11, 8}

// floatMask leaves all ones in scratchY if a comparison holds, and else zero.
func (c *compiler) floatMask(in *ir.Inst, p *precision) {
	c.Emit(p.mask, 16, scratchY, c.inRegister(in.A, scratchY), c.operand(in.B), x86.Imm(predicates[in.Op-ir.Eq]))
}

func (c *compiler) compareFloats(in *ir.Inst, p *precision) x86.Cond {
	if in.Op == ir.Eq || in.Op == ir.Ne {
		c.floatMask(in, p)
		c.Emit(x86.VmovdOut, 16, x86.RAX, scratchY)
		c.Emit(x86.Test, 4, x86.RAX, x86.RAX)
		return x86.NotEqual
	}
	// With the operands swapped, a NaN makes both conditions false.
	c.Emit(p.compare, 16, c.inRegister(in.B, scratchY), c.operand(in.A))
	if in.Op == ir.Lt {
		return x86.Above
	}
	return x86.AboveEqual
}

func (p *precision) binary(op ir.Op) x86.Op {
	return [...]x86.Op{
		ir.Add: p.add, ir.Sub: p.sub, ir.Mul: p.mul, ir.Div: p.div, ir.Min: p.min, ir.Max: p.max,
		ir.And: x86.Vpand, ir.Or: x86.Vpor, ir.Xor: x86.Vpxor,
	}[op]
}

func (c *compiler) FloatOp(to place, in *ir.Inst) {
	p, d := precisionOf(in.Type), c.target(to, scratchX)
	switch in.Op {
	case ir.Neg:
		c.Emit(x86.Vpxor, 16, d, c.inRegister(in.A, scratchX), word(c.Constant(p.sign)))
	case ir.Abs:
		c.Emit(x86.Vpand, 16, d, c.inRegister(in.A, scratchX), word(c.Constant(p.sign-1)))
	case ir.Sqrt:
		a := c.inRegister(in.A, scratchX)
		c.Emit(p.sqrt, 16, d, a, a)
	case ir.Floor, ir.Ceil, ir.Trunc, ir.Rint:
		a := c.inRegister(in.A, scratchX)
		c.Emit(p.round, 16, d, a, a, x86.Imm(roundings[in.Op-ir.Floor]))
	case ir.FMA:
		d = c.fma(d, in, p)
	case ir.Select:
		c.blend(d, in, p)
	case ir.Bitcast:
		c.Emit(x86.Vmovq, 16, d, c.operand(in.A))
	case ir.FromHalf:
		c.Emit(x86.Vmovq, 16, d, c.operand(in.A))
		c.Emit(x86.Vcvtph2ps, 16, d, d)
	case ir.Convert:
		c.toFloat(d, in.A, p)
	case ir.And, ir.Or, ir.Xor:
		// A 16-byte read of a spilled word could not be forwarded from its store.
		c.Emit(p.binary(in.Op), 16, d, c.inRegister(in.A, scratchX), c.inRegister(in.B, scratchY))
	default:
		c.Emit(p.binary(in.Op), 16, d, c.inRegister(in.A, scratchX), c.operand(in.B))
	}
	c.storeFloat(to, d)
}

func (c *compiler) fma(d x86.Operand, in *ir.Inst, p *precision) x86.Operand {
	a, b := in.A, in.B
	if c.operand(b) == d {
		a, b = b, a
	}
	if c.operand(a) == d {
		c.Emit(p.fma213, 16, d, c.inRegister(b, scratchY), c.operand(in.C))
		return d
	}
	c.load(d, in.C)
	c.Emit(p.fma231, 16, d, c.inRegister(a, scratchY), c.operand(b))
	return d
}

func (c *compiler) blend(d x86.Operand, in *ir.Inst, p *precision) {
	yes, no := in.B, in.C
	test, negated, compares := c.Condition(in.A)
	if compared := &c.Graph.Insts[test]; compares && c.Graph.Insts[compared.A].Type == in.Type {
		c.floatMask(compared, p)
		if negated {
			yes, no = no, yes
		}
	} else {
		c.set(x86.RAX, c.test(in.A))
		c.Emit(x86.Neg, 8, x86.RAX)
		c.Emit(x86.Vmovq, 16, scratchY, x86.RAX)
	}
	c.Emit(p.blend, 16, d, c.inRegister(no, scratchX), c.operand(yes), scratchY)
}

func (c *compiler) toFloat(d x86.Operand, x ir.Ref, p *precision) {
	from := c.Graph.Insts[x].Type
	if from.IsFloat() {
		a := c.inRegister(x, scratchX)
		c.Emit(p.fromOther, 16, d, a, a)
		return
	}
	c.Emit(x86.Vpxor, 16, scratchY, scratchY, scratchY) // or the result would wait for d's last value
	c.Emit(p.fromInt, 8, d, scratchY, c.operand(x))
	if from != ir.U64 {
		return
	}
	// From 2^63 up, convert half, with the lost bit kept for the rounding.
	done := c.NewLabel()
	c.Emit(x86.Cmp, 8, c.operand(x), x86.Imm(0))
	c.Jump(x86.GreaterEqual, done)
	c.load(x86.RAX, x)
	c.load(x86.RDX, x)
	c.Emit(x86.Shr, 8, x86.RAX, x86.Imm(1))
	c.Emit(x86.And, 4, x86.RDX, x86.Imm(1))
	c.Emit(x86.Or, 8, x86.RAX, x86.RDX)
	c.Emit(p.fromInt, 8, d, scratchY, x86.RAX)
	c.Emit(p.add, 16, d, d, d)
	c.Bind(done)
}

func (c *compiler) fromFloat(d x86.Operand, in *ir.Inst) x86.Operand {
	a := c.inRegister(in.A, scratchX)
	switch in.Op {
	case ir.Convert:
		c.Emit(precisionOf(c.Graph.Insts[in.A].Type).toInt, in.Type.Size(), d, a)
		return d
	case ir.ToHalf:
		c.Emit(x86.Vcvtps2ph, 16, scratchX, a, x86.Imm(0))
		a = scratchX
	}
	c.Emit(x86.VmovqOut, 16, d, a)
	return d
}
