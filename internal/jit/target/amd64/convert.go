package amd64

import (
	"math"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

// The float64 values whose lowest bit counts 1, and 2^32.
const (
	twoTo52 = (1023 + 52) << 52
	twoTo84 = (1023 + 84) << 52
)

func (g *generator) convert(x value, from, to ir.Type) value {
	switch w := to.Size(); {
	case from == to:
		return x
	case from == ir.Bool:
		return g.With(x86.Vpand, g.MaskAt(x, w), vector.One(to))
	case from.IsInt() && to.IsInt():
		return g.resize(x, w, from.IsSigned())
	case from.IsInt():
		return g.intToFloat(x, from, to)
	case to == ir.F64:
		return g.widen(x86.Vcvtps2pd, x, 8)
	case to == ir.F32:
		return g.halve(x, func(x reg, size int) reg { return g.Def(x86.Vcvtpd2ps, size, x) })
	case to == ir.I64:
		return g.truncate64(g.convert(x, from, ir.F64))
	case from == ir.F64:
		return g.halve(x, func(x reg, size int) reg { return g.Def(x86.Vcvttpd2dq, size, x) })
	}
	return g.Unary(x86.Vcvttps2dq, x)
}

func (g *generator) intToFloat(x value, from, to ir.Type) value {
	switch {
	case x.Width == 8 && to == ir.F32:
		return g.convert(g.int64ToFloat(g.roundToOdd(x, from), from), ir.F64, ir.F32)
	case x.Width == 8:
		return g.int64ToFloat(x, from)
	case from == ir.U32 && to == ir.F64:
		return g.With(x86.Vsubpd, g.With(x86.Vpor, g.resize(x, 8, false), twoTo52), twoTo52)
	case from == ir.U32:
		high := g.Unary(x86.Vcvtdq2ps, g.UnaryImm(x86.Vpsrld, x, 16))
		low := g.Unary(x86.Vcvtdq2ps, g.With(x86.Vpand, x, 0xFFFF))
		return g.float(ir.FMA, high, vector.Constant(uint64(math.Float32bits(1<<16)), 4), low)
	case to == ir.F64:
		return g.widen(x86.Vcvtdq2pd, g.resize(x, 4, from.IsSigned()), 8)
	}
	return g.Unary(x86.Vcvtdq2ps, g.resize(x, 4, from.IsSigned()))
}

// roundToOdd makes a 64-bit integer exact as a float64, and keeps how it rounds to float32.
func (g *generator) roundToOdd(x value, t ir.Type) value {
	const low = 1<<11 - 1
	sticky := g.With(x86.Vpaddq, g.With(x86.Vpand, x, low), low)
	odd := g.With(x86.Vpand, g.Binary(x86.Vpor, x, sticky), ^uint64(low))
	magnitude := x
	if t.IsSigned() {
		magnitude = g.Binary(x86.Vpxor, x, g.negative(x))
	}
	return g.Choose(g.compare(ir.Eq, t, g.UnaryImm(x86.Vpsrlq, magnitude, 53), vector.Constant(0, 8)), x, odd)
}

// int64ToFloat without AVX-512 puts each half into the low bits of a float, and rounds
// only when it adds them.
func (g *generator) int64ToFloat(x value, t ir.Type) value {
	switch {
	case g.avx512() && t.IsSigned():
		return g.Unary(x86.Vcvtqq2pd, x)
	case g.avx512():
		return g.Unary(x86.Vcvtuqq2pd, x)
	}
	bias := uint64(twoTo84)
	if t.IsSigned() {
		bias |= 1 << 31
	}
	high := g.With(x86.Vsubpd, g.With(x86.Vpxor, g.upper(x), bias), bias|1<<20)
	return g.Binary(x86.Vaddpd, high, g.With(x86.Vpor, g.With(x86.Vpand, x, vector.Ones(4)), twoTo52))
}

// truncate64 without AVX-512 shifts the significand down by the exponent.
func (g *generator) truncate64(x value) value {
	if g.avx512() {
		return g.Unary(x86.Vcvttpd2qq, x)
	}
	exponent := g.With(x86.Vpand, g.UnaryImm(x86.Vpsrlq, x, 52), 0x7FF)
	significand := g.With(x86.Vpor, g.UnaryImm(x86.Vpsllq, x, 11), vector.SignBit(8))
	magnitude := g.Binary(x86.Vpsrlvq, significand, g.Binary(x86.Vpsubq, vector.Constant(1023+63, 8), exponent))
	tooLarge := g.With(x86.Vpcmpgtq, exponent, 1023+62)
	return g.Choose(tooLarge, vector.Constant(vector.SignBit(8), 8), g.negateWhere(g.negative(x), magnitude))
}
