package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

var (
	floatOps = [...]byWidth{
		ir.Add: {2: x86.Vaddps, x86.Vaddpd}, ir.Sub: {2: x86.Vsubps, x86.Vsubpd},
		ir.Mul: {2: x86.Vmulps, x86.Vmulpd}, ir.Div: {2: x86.Vdivps, x86.Vdivpd},
		ir.Min: {2: x86.Vminps, x86.Vminpd}, ir.Max: {2: x86.Vmaxps, x86.Vmaxpd},
		ir.Sqrt: {2: x86.Vsqrtps, x86.Vsqrtpd},
	}
	round      = byWidth{2: x86.Vroundps, x86.Vroundpd}
	roundModes = [...]int{ir.Rint: 8, ir.Floor: 9, ir.Ceil: 10, ir.Trunc: 11}

	add      = byWidth{x86.Vpaddb, x86.Vpaddw, x86.Vpaddd, x86.Vpaddq}
	subtract = byWidth{x86.Vpsubb, x86.Vpsubw, x86.Vpsubd, x86.Vpsubq}
	multiply = byWidth{1: x86.Vpmullw, x86.Vpmulld, x86.Vpmullq}
	absolute = byWidth{x86.Vpabsb, x86.Vpabsw, x86.Vpabsd, x86.Vpabsq}

	signedExtremes = [...]byWidth{
		ir.Min: {x86.Vpminsb, x86.Vpminsw, x86.Vpminsd, x86.Vpminsq},
		ir.Max: {x86.Vpmaxsb, x86.Vpmaxsw, x86.Vpmaxsd, x86.Vpmaxsq},
	}
	unsignedExtremes = [...]byWidth{
		ir.Min: {x86.Vpminub, x86.Vpminuw, x86.Vpminud, x86.Vpminuq},
		ir.Max: {x86.Vpmaxub, x86.Vpmaxuw, x86.Vpmaxud, x86.Vpmaxuq},
	}
	bitwise = [...]x86.Op{ir.And: x86.Vpand, ir.Or: x86.Vpor, ir.Xor: x86.Vpxor}
)

func (g *generator) Compute(op ir.Op, t, from ir.Type, x, y, z value) value {
	switch op {
	case ir.And, ir.Or, ir.Xor:
		return g.Binary(bitwise[op], x, g.MaskAt(y, x.Width))
	case ir.Not:
		return g.not(x)
	case ir.Eq, ir.Ne, ir.Lt, ir.Le:
		return g.compare(op, from, x, y)
	case ir.Select:
		return g.Choose(x, y, z)
	case ir.Convert:
		return g.convert(x, from, t)
	case ir.Bitcast:
		return x
	case ir.FromHalf:
		return g.widen(x86.Vcvtph2ps, x, 4)
	case ir.ToHalf:
		return g.halve(x, func(x reg, size int) reg { return g.DefImm(x86.Vcvtps2ph, size, 0, x) })
	}
	if t.IsFloat() {
		return g.float(op, x, y, z)
	}
	return g.integer(op, t, x, y)
}

func (g *generator) not(x value) value { return g.With(x86.Vpxor, x, vector.Ones(x.Width)) }

func (g *generator) float(op ir.Op, x, y, z value) value {
	switch op {
	case ir.Neg:
		return g.With(x86.Vpxor, x, vector.SignBit(x.Width))
	case ir.Abs:
		return g.With(x86.Vpand, x, ^vector.SignBit(x.Width))
	case ir.Sqrt:
		return g.Unary(floatOps[op].at(x.Width), x)
	case ir.Floor, ir.Ceil, ir.Trunc, ir.Rint:
		return g.UnaryImm(round.at(x.Width), x, roundModes[op])
	case ir.FMA:
		return g.fused(g.Resolve(x), g.Resolve(y), g.Resolve(z))
	}
	return g.Binary(floatOps[op].at(x.Width), x, y)
}

func (g *generator) fused(x, y, z value) value {
	form := x.Width
	if z.Negated {
		form |= 1
	}
	if x.Negated != y.Negated {
		form |= 2
	}
	return g.Build(x.Width, func(i int) reg {
		return g.DefPseudo(fma, g.Size(x.Width), form, x.Part(i), y.Part(i), z.Part(i))
	})
}

func (g *generator) integer(op ir.Op, t ir.Type, x, y value) value {
	switch w := x.Width; op {
	case ir.Add:
		return g.Binary(add.at(w), x, y)
	case ir.Sub:
		return g.Binary(subtract.at(w), x, y)
	case ir.Neg:
		return g.Binary(subtract.at(w), vector.Constant(0, w), x)
	case ir.Abs:
		if g.lacks64(w) {
			return g.negateWhere(g.negative(x), x)
		}
		return g.Unary(absolute.at(w), x)
	case ir.Min, ir.Max:
		return g.extreme(op, t, x, y)
	case ir.Mul:
		return g.product(x, y)
	case ir.MulHi:
		return g.productHigh(t, x, y)
	case ir.Div:
		return g.quotient(t, x, y)
	case ir.Shl, ir.Shr:
		return g.shift(op, t, x, y)
	case ir.PopCount:
		return g.popCount(x)
	case ir.Bswap:
		return g.shuffle(x, func(i int) int { return i ^ (w - 1) })
	}
	panic("amd64: no lowering of " + op.String())
}

// lacks64 reports whether lanes of that width need what only AVX-512 has.
func (g *generator) lacks64(width int) bool { return width == 8 && !g.avx512() }

// negative returns the mask of the 64-bit lanes whose top bit is set.
func (g *generator) negative(x value) value {
	if g.avx512() {
		return g.UnaryImm(x86.Vpsraq, x, 63)
	}
	return g.Binary(x86.Vpcmpgtq, vector.Constant(0, 8), x)
}

func (g *generator) negateWhere(mask, x value) value {
	return g.Binary(subtract.at(x.Width), g.Binary(x86.Vpxor, x, mask), mask)
}

func (g *generator) extreme(op ir.Op, t ir.Type, x, y value) value {
	switch {
	case g.lacks64(x.Width) && op == ir.Min:
		return g.Choose(g.compare(ir.Lt, t, x, y), x, y)
	case g.lacks64(x.Width):
		return g.Choose(g.compare(ir.Lt, t, y, x), x, y)
	case t.IsSigned():
		return g.Binary(signedExtremes[op].at(x.Width), x, y)
	}
	return g.Binary(unsignedExtremes[op].at(x.Width), x, y)
}

// upper moves the upper half of each 64 bits down.
func (g *generator) upper(x value) value {
	if x.IsConstant() && x.Width == 8 {
		return vector.Constant(x.Bits>>32, 8)
	}
	return g.UnaryImm(x86.Vpsrlq, x, 32)
}

func (g *generator) product(x, y value) value {
	switch {
	case x.Width == 1:
		even := g.Binary(x86.Vpmullw, x, y)
		odd := g.Binary(x86.Vpmullw, g.UnaryImm(x86.Vpsrlw, x, 8), g.WithPattern(x86.Vpand, y, g.Splat(0xFF00, 2)))
		return g.Binary(x86.Vpor, g.WithPattern(x86.Vpand, even, g.Splat(0xFF, 2)), odd)
	case g.lacks64(x.Width):
		cross := g.Binary(x86.Vpmuludq, g.upper(x), y)
		if !y.IsConstant() || y.Bits>>32 != 0 {
			cross = g.Binary(x86.Vpaddq, cross, g.Binary(x86.Vpmuludq, x, g.upper(y)))
		}
		return g.Binary(x86.Vpaddq, g.UnaryImm(x86.Vpsllq, cross, 32), g.Binary(x86.Vpmuludq, x, y))
	}
	return g.Binary(multiply.at(x.Width), x, y)
}

func (g *generator) productHigh(t ir.Type, x, y value) value {
	switch {
	case x.Width == 2 && t.IsSigned():
		return g.Binary(x86.Vpmulhw, x, y)
	case x.Width == 2:
		return g.Binary(x86.Vpmulhuw, x, y)
	case x.Width == 4:
		widening, yOdd := x86.Vpmuludq, y
		if t.IsSigned() {
			widening = x86.Vpmuldq
		}
		if !y.Uniform {
			yOdd = g.upper(y)
		}
		even, odd := g.Binary(widening, x, y), g.Binary(widening, g.upper(x), yOdd)
		return g.Binary(x86.Vpor, g.upper(even), g.WithPattern(x86.Vpand, odd, g.Splat(vector.Ones(4)<<32, 8)))
	}
	xHigh, yHigh := g.upper(x), g.upper(y)
	middle := g.Binary(x86.Vpaddq, g.Binary(x86.Vpmuludq, xHigh, y), g.upper(g.Binary(x86.Vpmuludq, x, y)))
	carry := g.Binary(x86.Vpaddq, g.Binary(x86.Vpmuludq, x, yHigh), g.With(x86.Vpand, middle, vector.Ones(4)))
	high := g.Binary(x86.Vpaddq, g.Binary(x86.Vpmuludq, xHigh, yHigh), g.Binary(x86.Vpaddq, g.upper(middle), g.upper(carry)))
	if t.IsSigned() {
		high = g.Binary(x86.Vpsubq, high, g.Binary(x86.Vpand, g.negative(x), y))
		high = g.Binary(x86.Vpsubq, high, g.Binary(x86.Vpand, g.negative(y), x))
	}
	return high
}

// quotient divides as floats where those hold the operands with bits to spare.
func (g *generator) quotient(t ir.Type, x, y value) value {
	if x.Width == 8 {
		return g.quotient64(t, x, y)
	}
	through := ir.F32
	if x.Width == 4 {
		through = ir.F64
	}
	q := g.float(ir.Div, g.convert(x, t, through), g.convert(y, t, through), value{})
	if t == ir.U32 {
		return g.resize(g.With(x86.Vaddpd, g.float(ir.Trunc, q, value{}, value{}), twoTo52), 4, false)
	}
	return g.resize(g.convert(q, through, ir.I32), x.Width, false)
}

// quotient64 divides magnitudes: as floats if they are all below 2^52, or else a lane at a time.
func (g *generator) quotient64(t ir.Type, x, y value) value {
	if t.IsSigned() {
		q := g.quotient64(ir.U64, g.integer(ir.Abs, t, x, value{}), g.integer(ir.Abs, t, y, value{}))
		return g.negateWhere(g.negative(g.Binary(x86.Vpxor, x, y)), q)
	}
	if g.Lanes == 1 {
		return g.quotientByLanes(x, y)
	}
	q, done := g.Declared(8), g.asm.NewLabel()
	g.TestAny(g.compare(ir.Lt, ir.I64, vector.Constant(0, 8), g.UnaryImm(x86.Vpsrlq, g.Binary(x86.Vpor, x, y), 52)))
	g.Rarely(vector.NotEqual, done, func() { g.Assign(q, g.quotientByLanes(x, y)) })
	toFloat := func(x value) value { return g.With(x86.Vsubpd, g.With(x86.Vpor, x, twoTo52), twoTo52) }
	whole := g.float(ir.Trunc, g.Binary(x86.Vdivpd, toFloat(x), toFloat(y)), value{}, value{})
	g.Assign(q, g.With(x86.Vpxor, g.With(x86.Vaddpd, whole, twoTo52), twoTo52))
	g.Bind(done)
	return q
}

// quotientByLanes divides unsigned numbers, which cannot overflow, and by 1 for 0.
func (g *generator) quotientByLanes(x, y value) value {
	return g.fromLanes(8, func(i int) reg {
		g.laneTo(rax, x, i, 0)
		g.laneTo(rcx, y, i, 1)
		g.EmitImm(x86.Cmp, 8, 1, rcx)
		g.EmitImm(x86.Adc, 8, 0, rcx)
		g.Emit(x86.Xor, 4, rdx, rdx)
		g.Emit(x86.Div, 8, rcx)
		return rax
	})
}

func (g *generator) popCount(x value) value {
	counts := value{Parts: []reg{g.Pattern([]byte{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4})}, Width: x.Width, Uniform: true}
	nibble := func(x value) value { return g.Binary(x86.Vpshufb, counts, g.WithPattern(x86.Vpand, x, g.Splat(15, 1))) }
	x = g.Binary(x86.Vpaddb, nibble(x), nibble(g.UnaryImm(x86.Vpsrlw, x, 4)))
	switch x.Width {
	case 1:
		return x
	case 8:
		return g.With(x86.Vpsadbw, x, 0)
	}
	if x = g.WithPattern(x86.Vpmaddubsw, x, g.Splat(1, 1)); x.Width == 4 {
		x = g.WithPattern(x86.Vpmaddwd, x, g.Splat(1, 2))
	}
	return x
}

// shuffle rearranges each 16 bytes of x.
func (g *generator) shuffle(x value, source func(i int) int) value {
	return g.WithPattern(x86.Vpshufb, x, g.ByteOrder(source))
}
