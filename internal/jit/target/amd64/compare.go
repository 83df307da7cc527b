package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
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
		return g.Binary(x86.Vpxor, x, g.MaskAt(y, x.Width))
	case t == ir.Bool:
		return g.not(g.compare(ir.Ne, t, x, y))
	case g.avx512():
		return g.fromMasks(x.Width, x.Width, g.maskComparison(op, t, x, y))
	case t.IsFloat():
		x, y := g.Resolve(x), g.Resolve(y)
		return g.Build(x.Width, func(i int) reg {
			return g.DefImm(compareFloats.at(x.Width), g.Size(x.Width), predicates[op], x.Part(i), y.Part(i))
		})
	case op == ir.Eq:
		return g.Binary(equal.at(x.Width), x, y)
	case op == ir.Ne:
		return g.not(g.compare(ir.Eq, t, x, y))
	case op == ir.Le:
		return g.not(g.compare(ir.Lt, t, y, x))
	case !t.IsSigned():
		x, y = g.flipSign(x), g.flipSign(y)
	}
	return g.Binary(greater.at(x.Width), y, x)
}

func (g *generator) flipSign(x value) value {
	if x.IsConstant() {
		return vector.Constant(x.Bits^vector.SignBit(x.Width), x.Width)
	}
	return g.With(x86.Vpxor, x, vector.SignBit(x.Width))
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
		g.Emit(joinMasks.at(parts/2*g.VectorBytes/from/8), 32, k, k+1, k)
	}
	parts := max(1, g.Filled(to)/to*from/g.VectorBytes) // for each part of the result
	return g.Build(to, func(i int) reg {
		join(k1, i*parts, parts)
		return g.Def(maskToVector.at(to), g.Size(to), k1)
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
	x, y = g.Resolve(x), g.Resolve(y)
	return func(k reg, i int) {
		g.EmitImm(forms.at(x.Width), g.Size(x.Width), predicates[op], k, x.Part(i), y.Part(i))
	}
}

func (g *generator) Choose(cond, x, y value) value {
	const firstPicks = 0xCA // the truth table of a ? b : c
	cond, y = g.MaskAt(cond, x.Width), g.MaskAt(y, x.Width)
	switch {
	case y.IsConstant() && y.Bits == 0:
		return g.Binary(x86.Vpand, cond, x)
	case x.IsConstant() && x.Bits == 0:
		return g.Binary(x86.Vpandn, cond, y)
	case g.avx512():
		return g.logic(firstPicks, cond, x, y)
	}
	cond, x, y = g.Resolve(cond), g.Resolve(x), g.Resolve(y)
	return g.Build(x.Width, func(i int) reg { return g.Def(x86.Vpblendvb, g.Size(x.Width), y.Part(i), x.Part(i), cond.Part(i)) })
}

func (g *generator) TestAny(mask value) {
	mask, size := g.Resolve(mask), g.Size(mask.Width)
	union := mask.Parts[0]
	for _, part := range mask.Parts[1:] {
		union = g.Def(x86.Vpor, size, union, part)
	}
	if g.avx512() {
		g.Emit(x86.Vpmovb2m, size, k1, union)
		g.Emit(x86.KmovqOut, 8, rax, k1)
	} else {
		g.Emit(x86.Vpmovmskb, size, rax, union)
	}
	if filled := g.Filled(mask.Width); filled < size {
		g.EmitImm(x86.Test, 4, 1<<filled-1, rax)
	} else {
		g.Emit(x86.Test, 8, rax, rax)
	}
}
