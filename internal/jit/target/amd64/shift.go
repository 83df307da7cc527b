package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

// shifts holds the forms of a shift.
type shifts struct {
	fixed byWidth // by an immediate
	each  byWidth // by a count in each lane
	words x86.Op  // by the count in a vector's low 64 bits
}

var (
	shiftLeft  = shifts{byWidth{x86.Vpsllw, x86.Vpsllw, x86.Vpslld, x86.Vpsllq}, byWidth{1: x86.Vpsllvw, x86.Vpsllvd, x86.Vpsllvq}, x86.VpsllwBy}
	shiftRight = shifts{byWidth{x86.Vpsrlw, x86.Vpsrlw, x86.Vpsrld, x86.Vpsrlq}, byWidth{1: x86.Vpsrlvw, x86.Vpsrlvd, x86.Vpsrlvq}, x86.VpsrlwBy}
	shiftSign  = shifts{byWidth{1: x86.Vpsraw, x86.Vpsrad, x86.Vpsraq}, byWidth{1: x86.Vpsravw, x86.Vpsravd, x86.Vpsravq}, x86.VpsrawBy}
)

func (g *generator) shift(op ir.Op, t ir.Type, x, count value) value {
	forms := &shiftLeft
	switch {
	case op == ir.Shr && t.IsSigned():
		forms = &shiftSign
	case op == ir.Shr:
		forms = &shiftRight
	}
	w := x.Width
	if count.IsConstant() {
		return g.shiftBy(forms, x, int(count.Bits%uint64(8*w)))
	}
	if count.Uniform && w <= 2 {
		return g.shiftAlike(forms, x, count)
	}
	count = g.With(x86.Vpand, count, uint64(8*w-1))
	if forms == &shiftSign && g.lacks64(w) {
		sign := g.negative(x)
		return g.Binary(x86.Vpxor, g.Binary(x86.Vpsrlvq, g.Binary(x86.Vpxor, x, sign), count), sign)
	}
	wide := max(w, 4)
	if g.avx512() {
		wide = max(w, 2)
	}
	return g.resize(g.Binary(forms.each.at(wide), g.resize(x, wide, t.IsSigned()), g.resize(count, wide, false)), w, false)
}

func (g *generator) shiftBy(forms *shifts, x value, n int) value {
	w := x.Width
	if forms == &shiftSign && (w == 1 || g.lacks64(w)) {
		sign := vector.SignBit(w) >> n
		return g.With(subtract.at(w), g.With(x86.Vpxor, g.shiftBy(&shiftRight, x, n), sign), sign)
	}
	x = g.UnaryImm(forms.fixed.at(w), x, n)
	switch {
	case w > 1:
		return x
	case forms == &shiftLeft:
		return g.With(x86.Vpand, x, 0xFF<<n)
	}
	return g.With(x86.Vpand, x, 0xFF>>n)
}

// shiftAlike shifts lanes of 1 or 2 bytes by a count that is the same in each.
func (g *generator) shiftAlike(forms *shifts, x, count value) value {
	w, size := x.Width, g.Size(x.Width)
	n := g.Def(x86.Vpand, 16, count.Parts[0], g.Splat(uint64(8*w-1), 8))
	shifted := func(op x86.Op, x value) value { return g.WithPattern(op, x, n) }
	if w == 2 {
		return shifted(forms.words, x)
	}
	// Bytes shift as words, and a mask that has shifted likewise drops their neighbours' bits.
	op := shiftRight.words
	if forms == &shiftLeft {
		op = forms.words
	}
	shiftedByte := func(bits uint64) reg {
		return g.Def(x86.Vpshufb, size, g.Def(op, size, g.Splat(bits, 2), n), g.Splat(0, 1))
	}
	x = g.WithPattern(x86.Vpand, shifted(op, x), shiftedByte(0xFF))
	if forms != &shiftSign {
		return x
	}
	sign := shiftedByte(0x80)
	return g.WithPattern(x86.Vpsubb, g.WithPattern(x86.Vpxor, x, sign), sign)
}
