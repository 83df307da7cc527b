package trace

import (
	"math"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

var floatOps = [...]a64.Op{
	ir.Add: a64.Fadd, ir.Sub: a64.Fsub, ir.Mul: a64.Fmul, ir.Div: a64.Fdiv, ir.Neg: a64.Fneg, ir.Abs: a64.Fabs,
	ir.Sqrt: a64.Fsqrt, ir.Floor: a64.Frintm, ir.Ceil: a64.Frintp, ir.Trunc: a64.Frintz, ir.Rint: a64.Frintn,
	ir.And: a64.Vand, ir.Or: a64.Vorr, ir.Xor: a64.Veor,
}

func (c *compiler) FloatOp(to place, in *ir.Inst) {
	d, size := c.target(to, floatTemp0), in.Type.Size()
	switch {
	case in.Op == ir.Select:
		holds := c.test(in.A)
		c.Emit(a64.Fcsel.Of(size), d, c.float(in.B, floatTemp0), c.float(in.C, floatTemp1), holds.Imm())
	case !c.Graph.Insts[in.A].Type.IsFloat():
		c.fromInteger(d, in)
	case in.Op == ir.Convert && in.Type == ir.F64:
		c.Emit(a64.FcvtDS, d, c.float(in.A, floatTemp0))
	case in.Op == ir.Convert:
		c.Emit(a64.FcvtSD, d, c.float(in.A, floatTemp0))
	case in.Op == ir.Min || in.Op == ir.Max: // FMIN and FMAX treat NaNs and zeros differently
		a, b, first := c.float(in.A, floatTemp0), c.float(in.B, floatTemp1), a64.Minus
		if in.Op == ir.Max {
			first = a64.Greater
		}
		c.Emit(a64.Fcmp.Of(size), a, b)
		c.Emit(a64.Fcsel.Of(size), d, a, b, first.Imm())
	case in.Op == ir.FMA:
		c.Emit(a64.Fmadd.Of(size), d, c.float(in.A, floatTemp0), c.float(in.B, floatTemp1), c.float(in.C, floatTemp2))
	case in.B == 0:
		c.Emit(floatOps[in.Op].Of(size), d, c.float(in.A, floatTemp0))
	default:
		c.Emit(floatOps[in.Op].Of(size), d, c.float(in.A, floatTemp0), c.float(in.B, floatTemp1))
	}
	c.flush(a64.Vstr, to, d)
}

func (c *compiler) fromInteger(d a64.Operand, in *ir.Inst) {
	a := c.general(in.A, temp0)
	if in.Op == ir.Convert {
		c.Emit(bySign(c.Graph.Insts[in.A].Type, a64.Scvtf, a64.Ucvtf).Of(in.Type.Size()), d, a)
		return
	}
	c.Emit(a64.FmovIn, d, a)
	if in.Op == ir.FromHalf {
		c.Emit(a64.FcvtSH, d, d)
	}
}

// fromFloat leaves the low bytes of the result in d.
func (c *compiler) fromFloat(d a64.Operand, in *ir.Inst) {
	a := c.float(in.A, floatTemp0)
	switch in.Op {
	case ir.Convert:
		c.truncate(d, a, c.Graph.Insts[in.A].Type, 8*in.Type.Size()-1)
		return
	case ir.ToHalf:
		c.Emit(a64.FcvtHS, floatTemp0, a)
		a = floatTemp0
	}
	c.Emit(a64.FmovOut, d, a)
}

// truncate gives MIN unless the magnitude of a is below 2^power. The instruction alone would saturate.
func (c *compiler) truncate(d, a a64.Operand, from ir.Type, power int) {
	size, limit := from.Size(), math.Float64bits(math.Ldexp(1, power))
	if from == ir.F32 {
		limit = uint64(math.Float32bits(float32(math.Ldexp(1, power))))
	}
	c.Emit(a64.Fcvtzs.Of(size), d, a)
	c.Emit(a64.Fabs.Of(size), floatTemp0, a)
	c.Emit(a64.Fcmp.Of(size), floatTemp0, c.fetch(a64.Vldr, c.Constant(limit), floatTemp1))
	c.MovImm(temp1, 1<<power)
	c.Emit(a64.Csel, d, d, temp1, a64.Minus.Imm())
}
