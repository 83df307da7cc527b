package arm64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
	"github.com/numjit/numjit/internal/jit/vector"
)

var (
	floatOps = [...]a64.Op{
		ir.Add: a64.Vfadd, ir.Sub: a64.Vfsub, ir.Mul: a64.Vfmul, ir.Div: a64.Vfdiv, ir.Neg: a64.Vfneg, ir.Abs: a64.Vfabs,
		ir.Sqrt: a64.Vfsqrt, ir.Floor: a64.Vfrintm, ir.Ceil: a64.Vfrintp, ir.Trunc: a64.Vfrintz, ir.Rint: a64.Vfrintn,
	}
	integerOps = [...]a64.Op{
		ir.Add: a64.Vadd, ir.Sub: a64.Vsub, ir.Mul: a64.Vmul, ir.Neg: a64.Vneg, ir.Abs: a64.Vabs,
		ir.And: a64.Vand, ir.Or: a64.Vorr, ir.Xor: a64.Veor,
	}
)

// bySign chooses between the forms of an instruction for signed and unsigned integers.
func bySign(t ir.Type, signed, unsigned a64.Op) a64.Op {
	if t.IsSigned() {
		return signed
	}
	return unsigned
}

func (g *generator) Compute(op ir.Op, t, from ir.Type, x, y, z value) value {
	switch op {
	case ir.And, ir.Or, ir.Xor:
		return g.binary(integerOps[op], x, g.MaskAt(y, x.Width))
	case ir.Not:
		return g.unary(a64.Vmvn, x)
	case ir.Eq, ir.Ne, ir.Lt, ir.Le:
		return g.compare(op, from, x, y)
	case ir.Select:
		return g.Choose(x, y, z)
	case ir.Min, ir.Max:
		return g.extreme(op, t, x, y)
	case ir.Convert:
		return g.convert(x, from, t)
	case ir.Bitcast:
		return x
	case ir.FromHalf:
		return g.widen(a64.Vfcvtl, a64.Vfcvtl2, x)
	case ir.ToHalf:
		return g.narrow(a64.Vfcvtn, a64.Vfcvtn2, x)
	}
	if t.IsFloat() {
		return g.float(op, x, y, z)
	}
	return g.integer(op, t, x, y)
}

func (g *generator) float(op ir.Op, x, y, z value) value {
	switch {
	case op == ir.FMA:
		return g.fused(x, y, z)
	case op == ir.Div && g.Lanes == 1: // these two take longer for more lanes
		return g.binary(a64.Fdiv, x, y)
	case op == ir.Sqrt && g.Lanes == 1:
		return g.unary(a64.Fsqrt, x)
	case op.Info().Args == 1:
		return g.unary(floatOps[op], x)
	}
	return g.binary(floatOps[op], x, y)
}

// fused adds to a copy of z, which vanishes if this is z's last use. A constant is loaded
// in the place of that copy, which spares a register and the vector units.
func (g *generator) fused(x, y, z value) value {
	op, w := a64.Vfmla, x.Width
	if x.Negated != y.Negated {
		op = a64.Vfmls
	}
	if z.IsConstant() {
		z.Parts = []reg{g.Unhoisted(z.Bits, w)}
	}
	x, y = g.Resolve(x), g.Resolve(y)
	return g.Build(w, func(i int) (sum reg) {
		if z.Negated {
			sum = g.vec(a64.Vfneg.Of(w), z.Part(i))
		} else {
			sum = g.CopyOf(z.Part(i), vectorBytes)
		}
		g.do(op.Of(w), sum, x.Part(i), y.Part(i))
		return sum
	})
}

func (g *generator) extreme(op ir.Op, t ir.Type, x, y value) value {
	switch native := t.IsInt() && x.Width < 8; {
	case native && op == ir.Min:
		return g.binary(bySign(t, a64.Vsmin, a64.Vumin), x, y)
	case native:
		return g.binary(bySign(t, a64.Vsmax, a64.Vumax), x, y)
	case op == ir.Min:
		return g.Choose(g.compare(ir.Lt, t, x, y), x, y)
	}
	return g.Choose(g.compare(ir.Lt, t, y, x), x, y)
}

func (g *generator) integer(op ir.Op, t ir.Type, x, y value) value {
	switch w := x.Width; {
	case op == ir.Mul && w == 8 && g.Lanes < 4:
		return g.byLanes(a64.Mul, x, y)
	case op == ir.Mul && w == 8:
		return g.product64(x, y)
	case op == ir.MulHi && w == 8:
		return g.byLanes(bySign(t, a64.Smulh, a64.Umulh), x, y)
	case op == ir.MulHi:
		return g.productHigh(t, x, y)
	case op == ir.Div && w == 8:
		return g.byLanes(bySign(t, a64.Sdiv, a64.Udiv), x, y)
	case op == ir.Div:
		return g.quotient(t, x, y)
	case op == ir.Shl || op == ir.Shr:
		return g.shift(op, t, x, y)
	case op == ir.PopCount:
		x = g.unary(a64.Vcnt, x)
		for wide := 2; wide <= w; wide *= 2 {
			x = g.Unary(a64.Vuaddlp.Of(wide), x)
		}
		return x
	case op == ir.Bswap && w == 1:
		return x
	case op == ir.Bswap:
		return g.Unary([...]a64.Op{2: a64.Vrev16, 4: a64.Vrev32, 8: a64.Vrev64}[w].Of(1), x)
	case op.Info().Args == 1:
		return g.unary(integerOps[op], x)
	}
	return g.binary(integerOps[op], x, y)
}

// product64 adds the product of the lower halves to the two cross products, moved up.
func (g *generator) product64(x, y value) value {
	half := func(op a64.Op, v value) value {
		return g.once(v, func(v value) value { return g.unzip(op, v, 4) })
	}
	xLow, yLow := half(a64.Vuzp1, x), half(a64.Vuzp1, y)
	cross := g.binary(a64.Vmul, half(a64.Vuzp2, x), yLow)
	if !y.IsConstant() || y.Bits>>32 != 0 {
		cross = g.binary(a64.Vadd, cross, g.binary(a64.Vmul, xLow, half(a64.Vuzp2, y)))
	}
	zero := g.Splat(0, 8)
	return g.Build(8, func(i int) reg {
		r := g.vec([...]a64.Op{a64.Vzip1, a64.Vzip2}[i%2].Of(4), zero, cross.Part(i/2))
		g.do([...]a64.Op{a64.Vumlal, a64.Vumlal2}[i%2], r, xLow.Part(i/2), yLow.Part(i/2))
		return r
	})
}

func (g *generator) productHigh(t ir.Type, x, y value) value {
	x, y, w := g.Resolve(x), g.Resolve(y), 2*x.Width
	halves := [...]a64.Op{bySign(t, a64.Vsmull, a64.Vumull), bySign(t, a64.Vsmull2, a64.Vumull2)}
	product := g.Build(w, func(i int) reg { return g.vec(halves[i%2].Of(w), x.Part(i/2), y.Part(i/2)) })
	return g.unzip(a64.Vuzp2, product, x.Width)
}

// quotient divides as floats, which hold the operands with bits to spare.
func (g *generator) quotient(t ir.Type, x, y value) value {
	through := ir.F32
	if x.Width == 4 {
		through = ir.F64
	}
	q := g.float(ir.Div, g.convert(x, t, through), g.convert(y, t, through), value{})
	return g.resize(g.unary(a64.Vfcvtzs, q), x.Width, false)
}

func (g *generator) shift(op ir.Op, t ir.Type, x, count value) value {
	w := x.Width
	switch n := int(count.Bits % uint64(8*w)); {
	case !count.IsConstant():
	case n == 0:
		return x
	case op == ir.Shl:
		return g.UnaryImm(a64.Vshl.Of(w), x, n)
	default:
		return g.UnaryImm(bySign(t, a64.Vsshr, a64.Vushr).Of(w), x, n)
	}
	by := g.once(count, func(count value) value { return g.signedCount(op, count) })
	return g.binary(bySign(t, a64.Vsshl, a64.Vushl), x, by)
}

// signedCount returns a count as NEON takes it: negative for a shift to the right.
func (g *generator) signedCount(op ir.Op, count value) value {
	if count = g.With(a64.Vand, count, uint64(8*count.Width-1)); op == ir.Shr {
		return g.unary(a64.Vneg, count)
	}
	return count
}

// shiftWhere shifts zeros into x where cond holds, and gives zero elsewhere.
func (g *generator) shiftWhere(cond value, op ir.Op, x, count value) value {
	if !cond.Uniform || count.IsConstant() {
		return g.Choose(cond, g.shift(op, ir.U64, x, count), vector.Constant(0, x.Width))
	}
	return g.binary(a64.Vushl, x, g.once(count, func(count value) value {
		return g.Choose(cond, g.signedCount(op, count), vector.Constant(64, x.Width))
	}))
}
