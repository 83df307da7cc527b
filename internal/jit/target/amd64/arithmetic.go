package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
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

// compute lowers a pure operation with a result of type t whose first argument has the type from.
func (g *generator) compute(op ir.Op, t, from ir.Type, x, y, z value) value {
	if op.Is(ir.Commutative) && x.uniform { // only the last operand can be in memory
		x, y = y, x
	}
	switch op {
	case ir.And, ir.Or, ir.Xor:
		return g.binary(bitwise[op], x, g.maskAt(y, x.width))
	case ir.Not:
		return g.not(x)
	case ir.Eq, ir.Ne, ir.Lt, ir.Le:
		return g.compare(op, from, x, y)
	case ir.Select:
		return g.choose(x, y, z)
	case ir.Convert:
		return g.convert(x, from, t)
	case ir.Bitcast:
		return x
	case ir.FromHalf:
		return g.widen(x86.Vcvtph2ps, x, 4)
	case ir.ToHalf:
		return g.halve(x, func(x reg, size int) reg { return g.defImm(x86.Vcvtps2ph, size, 0, x) })
	}
	if t.IsFloat() {
		return g.float(op, x, y, z)
	}
	return g.integer(op, t, x, y)
}

func (g *generator) not(x value) value { return g.with(x86.Vpxor, x, ones(x.width)) }

func (g *generator) float(op ir.Op, x, y, z value) value {
	switch op {
	case ir.Neg:
		return g.with(x86.Vpxor, x, signBit(x.width))
	case ir.Abs:
		return g.with(x86.Vpand, x, ^signBit(x.width))
	case ir.Sqrt:
		return g.unary(floatOps[op].at(x.width), x)
	case ir.Floor, ir.Ceil, ir.Trunc, ir.Rint:
		return g.unaryImm(round.at(x.width), x, roundModes[op])
	case ir.FMA:
		return g.fused(g.resolve(x), g.resolve(y), g.resolve(z))
	}
	return g.binary(floatOps[op].at(x.width), x, y)
}

func (g *generator) fused(x, y, z value) value {
	form := x.width
	if z.negated {
		form |= 1
	}
	if x.negated != y.negated {
		form |= 2
	}
	return g.build(x.width, func(i int) reg {
		return g.define(fma, 0, g.size(x.width), form, []reg{x.part(i), y.part(i), z.part(i)})
	})
}

func (g *generator) integer(op ir.Op, t ir.Type, x, y value) value {
	switch w := x.width; op {
	case ir.Add:
		return g.binary(add.at(w), x, y)
	case ir.Sub:
		return g.binary(subtract.at(w), x, y)
	case ir.Neg:
		return g.binary(subtract.at(w), constant(0, w), x)
	case ir.Abs:
		if g.lacks64(w) {
			return g.negateWhere(g.negative(x), x)
		}
		return g.unary(absolute.at(w), x)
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
		return g.unaryImm(x86.Vpsraq, x, 63)
	}
	return g.binary(x86.Vpcmpgtq, constant(0, 8), x)
}

func (g *generator) negateWhere(mask, x value) value {
	return g.binary(subtract.at(x.width), g.binary(x86.Vpxor, x, mask), mask)
}

func (g *generator) extreme(op ir.Op, t ir.Type, x, y value) value {
	switch {
	case g.lacks64(x.width) && op == ir.Min:
		return g.choose(g.compare(ir.Lt, t, x, y), x, y)
	case g.lacks64(x.width):
		return g.choose(g.compare(ir.Lt, t, y, x), x, y)
	case t.IsSigned():
		return g.binary(signedExtremes[op].at(x.width), x, y)
	}
	return g.binary(unsignedExtremes[op].at(x.width), x, y)
}

// upper moves the upper half of each 64 bits down.
func (g *generator) upper(x value) value {
	if x.isConstant() && x.width == 8 {
		return constant(x.bits>>32, 8)
	}
	return g.unaryImm(x86.Vpsrlq, x, 32)
}

func (g *generator) product(x, y value) value {
	switch {
	case x.width == 1:
		even := g.binary(x86.Vpmullw, x, y)
		odd := g.binary(x86.Vpmullw, g.unaryImm(x86.Vpsrlw, x, 8), g.withPattern(x86.Vpand, y, g.splat(0xFF00, 2)))
		return g.binary(x86.Vpor, g.withPattern(x86.Vpand, even, g.splat(0xFF, 2)), odd)
	case g.lacks64(x.width):
		cross := g.binary(x86.Vpmuludq, g.upper(x), y)
		if !y.isConstant() || y.bits>>32 != 0 {
			cross = g.binary(x86.Vpaddq, cross, g.binary(x86.Vpmuludq, x, g.upper(y)))
		}
		return g.binary(x86.Vpaddq, g.unaryImm(x86.Vpsllq, cross, 32), g.binary(x86.Vpmuludq, x, y))
	}
	return g.binary(multiply.at(x.width), x, y)
}

func (g *generator) productHigh(t ir.Type, x, y value) value {
	switch {
	case x.width == 2 && t.IsSigned():
		return g.binary(x86.Vpmulhw, x, y)
	case x.width == 2:
		return g.binary(x86.Vpmulhuw, x, y)
	case x.width == 4:
		widening, yOdd := x86.Vpmuludq, y
		if t.IsSigned() {
			widening = x86.Vpmuldq
		}
		if !y.uniform {
			yOdd = g.upper(y)
		}
		even, odd := g.binary(widening, x, y), g.binary(widening, g.upper(x), yOdd)
		return g.binary(x86.Vpor, g.upper(even), g.withPattern(x86.Vpand, odd, g.splat(ones(4)<<32, 8)))
	}
	xHigh, yHigh := g.upper(x), g.upper(y)
	middle := g.binary(x86.Vpaddq, g.binary(x86.Vpmuludq, xHigh, y), g.upper(g.binary(x86.Vpmuludq, x, y)))
	carry := g.binary(x86.Vpaddq, g.binary(x86.Vpmuludq, x, yHigh), g.with(x86.Vpand, middle, ones(4)))
	high := g.binary(x86.Vpaddq, g.binary(x86.Vpmuludq, xHigh, yHigh), g.binary(x86.Vpaddq, g.upper(middle), g.upper(carry)))
	if t.IsSigned() {
		high = g.binary(x86.Vpsubq, high, g.binary(x86.Vpand, g.negative(x), y))
		high = g.binary(x86.Vpsubq, high, g.binary(x86.Vpand, g.negative(y), x))
	}
	return high
}

// quotient divides as floats where those hold the operands with bits to spare.
func (g *generator) quotient(t ir.Type, x, y value) value {
	if x.width == 8 {
		return g.quotient64(t, x, y)
	}
	through := ir.F32
	if x.width == 4 {
		through = ir.F64
	}
	q := g.float(ir.Div, g.convert(x, t, through), g.convert(y, t, through), value{})
	if t == ir.U32 {
		return g.resize(g.with(x86.Vaddpd, g.float(ir.Trunc, q, value{}, value{}), twoTo52), 4, false)
	}
	return g.resize(g.convert(q, through, ir.I32), x.width, false)
}

// quotient64 divides magnitudes: as floats if they are all below 2^52, or else a lane at a time.
func (g *generator) quotient64(t ir.Type, x, y value) value {
	if t.IsSigned() {
		q := g.quotient64(ir.U64, g.integer(ir.Abs, t, x, value{}), g.integer(ir.Abs, t, y, value{}))
		return g.negateWhere(g.negative(g.binary(x86.Vpxor, x, y)), q)
	}
	if g.lanes == 1 {
		return g.quotientByLanes(x, y)
	}
	q, done := g.declared(8), g.asm.NewLabel()
	g.testAny(g.compare(ir.Lt, ir.I64, constant(0, 8), g.unaryImm(x86.Vpsrlq, g.binary(x86.Vpor, x, y), 52)))
	g.rarely(x86.NotEqual, done, func() { g.assign(q, g.quotientByLanes(x, y)) })
	toFloat := func(x value) value { return g.with(x86.Vsubpd, g.with(x86.Vpor, x, twoTo52), twoTo52) }
	whole := g.float(ir.Trunc, g.binary(x86.Vdivpd, toFloat(x), toFloat(y)), value{}, value{})
	g.assign(q, g.with(x86.Vpxor, g.with(x86.Vaddpd, whole, twoTo52), twoTo52))
	g.bind(done)
	return q
}

// quotientByLanes divides unsigned numbers, which cannot overflow, and by 1 for 0.
func (g *generator) quotientByLanes(x, y value) value {
	return g.fromLanes(8, func(i int) reg {
		g.laneTo(rax, x, i, 0)
		g.laneTo(rcx, y, i, 1)
		g.emitImm(x86.Cmp, 8, 1, rcx)
		g.emitImm(x86.Adc, 8, 0, rcx)
		g.emit(x86.Xor, 4, rdx, rdx)
		g.emit(x86.Div, 8, rcx)
		return rax
	})
}

func (g *generator) popCount(x value) value {
	counts := value{parts: []reg{g.pattern([]byte{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4})}, width: x.width, uniform: true}
	nibble := func(x value) value { return g.binary(x86.Vpshufb, counts, g.withPattern(x86.Vpand, x, g.splat(15, 1))) }
	x = g.binary(x86.Vpaddb, nibble(x), nibble(g.unaryImm(x86.Vpsrlw, x, 4)))
	switch x.width {
	case 1:
		return x
	case 8:
		return g.with(x86.Vpsadbw, x, 0)
	}
	if x = g.withPattern(x86.Vpmaddubsw, x, g.splat(1, 1)); x.width == 4 {
		x = g.withPattern(x86.Vpmaddwd, x, g.splat(1, 2))
	}
	return x
}

// shuffle rearranges each 16 bytes of x.
func (g *generator) shuffle(x value, source func(i int) int) value {
	return g.withPattern(x86.Vpshufb, x, g.byteOrder(source))
}

// byteOrder returns the control of a shuffle in which byte i comes from source(i), or is
// zero if that is negative.
func (g *generator) byteOrder(source func(i int) int) reg {
	var order [16]byte
	for i := range order {
		order[i] = byte(source(i))
	}
	return g.pattern(order[:])
}
