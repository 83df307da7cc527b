package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

var (
	// predicates are the immediates of the comparisons, for floats and for AVX-512's integers.
	predicates = [...]int{ir.Eq: 0, ir.Lt: 1, ir.Le: 2, ir.Ne: 4}

	compareFloats = byWidth{2: x86.Vcmpps, x86.Vcmppd}
	equal         = byWidth{x86.Vpcmpeqb, x86.Vpcmpeqw, x86.Vpcmpeqd, x86.Vpcmpeqq}
	greater       = byWidth{x86.Vpcmpgtb, x86.Vpcmpgtw, x86.Vpcmpgtd, x86.Vpcmpgtq}

	floatsToMask   = byWidth{2: x86.VcmppsMask, x86.VcmppdMask}
	signedToMask   = byWidth{x86.Vpcmpb, x86.Vpcmpw, x86.Vpcmpd, x86.Vpcmpq}
	unsignedToMask = byWidth{x86.Vpcmpub, x86.Vpcmpuw, x86.Vpcmpud, x86.Vpcmpuq}
	vectorToMask   = byWidth{2: x86.Vpmovd2m, x86.Vpmovq2m}
	joinMasks      = byWidth{x86.Kunpckbw, x86.Kunpckwd, x86.Kunpckdq} // by the bytes in each
	maskToVector   = byWidth{x86.Vpmovm2b, x86.Vpmovm2w, x86.Vpmovm2d, x86.Vpmovm2q}
)

func (g *generator) compare(op ir.Op, t ir.Type, x, y value) value {
	switch {
	case t == ir.Bool && op == ir.Ne:
		return g.binary(x86.Vpxor, x, g.maskAt(y, x.width))
	case t == ir.Bool:
		return g.not(g.compare(ir.Ne, t, x, y))
	case g.avx512():
		return g.fromMasks(x.width, x.width, g.maskComparison(op, t, x, y))
	case t.IsFloat():
		x, y := g.resolve(x), g.resolve(y)
		return g.build(x.width, func(i int) reg {
			return g.defImm(compareFloats.at(x.width), g.size(x.width), predicates[op], x.part(i), y.part(i))
		})
	case op == ir.Eq:
		return g.binary(equal.at(x.width), x, y)
	case op == ir.Ne:
		return g.not(g.compare(ir.Eq, t, x, y))
	case op == ir.Le:
		return g.not(g.compare(ir.Lt, t, y, x))
	case !t.IsSigned():
		x, y = g.flipSign(x), g.flipSign(y)
	}
	return g.binary(greater.at(x.width), y, x)
}

func (g *generator) flipSign(x value) value {
	if x.isConstant() {
		return constant(x.bits^signBit(x.width), x.width)
	}
	return g.with(x86.Vpxor, x, signBit(x.width))
}

// fromMasks expands AVX-512's mask registers into a vector, so that both instruction sets
// hold a Bool in the same way. set fills a register from one part of a value of width from.
func (g *generator) fromMasks(from, to int, set func(k reg, part int)) value {
	var join func(k reg, first, parts int)
	join = func(k reg, first, parts int) {
		if parts == 1 {
			set(k, first)
			return
		}
		join(k, first, parts/2)
		join(k+1, first+parts/2, parts/2)
		g.emit(joinMasks.at(parts/2*g.vl/from/8), 32, k, k+1, k)
	}
	parts := max(1, g.filled(to)/to*from/g.vl) // for each part of the result
	return g.build(to, func(i int) reg {
		join(k1, i*parts, parts)
		return g.def(maskToVector.at(to), g.size(to), k1)
	})
}

// maskComparison returns the function that compares one part of x and y into a mask register.
func (g *generator) maskComparison(op ir.Op, t ir.Type, x, y value) func(k reg, part int) {
	forms := &unsignedToMask
	switch {
	case t.IsFloat():
		forms = &floatsToMask
	case t.IsSigned():
		forms = &signedToMask
	}
	x, y = g.resolve(x), g.resolve(y)
	return func(k reg, i int) {
		g.emitImm(forms.at(x.width), g.size(x.width), predicates[op], k, x.part(i), y.part(i))
	}
}

// choose returns x where cond holds, and y elsewhere.
func (g *generator) choose(cond, x, y value) value {
	const firstPicks = 0xCA // the truth table of a ? b : c
	cond, y = g.maskAt(cond, x.width), g.maskAt(y, x.width)
	switch {
	case y.isConstant() && y.bits == 0:
		return g.binary(x86.Vpand, cond, x)
	case x.isConstant() && x.bits == 0:
		return g.binary(x86.Vpandn, cond, y)
	case g.avx512():
		return g.logic(firstPicks, cond, x, y)
	}
	cond, x, y = g.resolve(cond), g.resolve(x), g.resolve(y)
	return g.build(x.width, func(i int) reg { return g.def(x86.Vpblendvb, g.size(x.width), y.part(i), x.part(i), cond.part(i)) })
}

// testAny clears the zero flag if any lane of a mask is set.
func (g *generator) testAny(mask value) {
	mask, size := g.resolve(mask), g.size(mask.width)
	union := mask.parts[0]
	for _, part := range mask.parts[1:] {
		union = g.def(x86.Vpor, size, union, part)
	}
	if g.avx512() {
		g.emit(x86.Vpmovb2m, size, k1, union)
		g.emit(x86.KmovqOut, 8, rax, k1)
	} else {
		g.emit(x86.Vpmovmskb, size, rax, union)
	}
	if filled := g.filled(mask.width); filled < size {
		g.emitImm(x86.Test, 4, 1<<filled-1, rax)
	} else {
		g.emit(x86.Test, 8, rax, rax)
	}
}
