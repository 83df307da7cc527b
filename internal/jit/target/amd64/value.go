package amd64

import (
	"math/bits"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// A value is an IR value over the lanes of the current stage. It spans as many
// registers as it needs, or fills the low bytes of one and leaves anything above. A Bool
// is a mask: each lane is all ones or zero, at whatever width it was made.
type value struct {
	parts   []reg
	width   int      // bytes in a lane
	uniform bool     // every lane of a whole vector is the same: parts[0], or else bits
	negated bool     // a Neg is left to the FMAs that use it
	bits    uint64   // of a constant
	pending *ir.Inst // a contiguous Load that its one user reads in slices
}

func constant(bits uint64, width int) value { return value{width: width, uniform: true, bits: bits} }

func (v value) isConstant() bool { return v.uniform && v.parts == nil }

// byWidth holds the forms of an instruction for lanes of 1, 2, 4 and 8 bytes.
type byWidth [4]x86.Op

func (ops *byWidth) at(width int) x86.Op { return ops[log2(width)] }

func log2(n int) int { return bits.TrailingZeros(uint(n)) }

// filled is how many bytes of each register a value of that width fills.
func (g *generator) filled(width int) int { return min(g.lanes*width, g.vl) }

// size is the size of the instructions on such a value.
func (g *generator) size(width int) int { return max(16, g.filled(width)) }

// build makes a value from its parts. Emitting one instruction for all the parts before
// the next is what interleaves the chains of an unrolled loop.
func (g *generator) build(width int, part func(i int) reg) value {
	n := max(1, g.lanes*width/g.vl)
	if len(g.arena)+n > cap(g.arena) {
		g.arena = make([]reg, 0, 2*cap(g.arena)+n+1024)
	}
	g.arena = g.arena[:len(g.arena)+n]
	parts := g.arena[len(g.arena)-n:]
	for i := range parts {
		parts[i] = part(i)
	}
	return value{parts: parts, width: width}
}

// resolve gives a constant its register, so that its parts need no more look-ups.
func (g *generator) resolve(v value) value {
	if v.isConstant() {
		r := g.splat(v.bits, v.width)
		v.parts = g.build(v.width, func(int) reg { return r }).parts
	}
	return v
}

func (v value) part(i int) reg {
	if v.uniform {
		return v.parts[0]
	}
	return v.parts[i]
}

func (g *generator) unary(op x86.Op, x value) value {
	x, size := g.resolve(x), g.size(x.width)
	return g.build(x.width, func(i int) reg { return g.def(op, size, x.part(i)) })
}

func (g *generator) unaryImm(op x86.Op, x value, imm int) value {
	x, size := g.resolve(x), g.size(x.width)
	return g.build(x.width, func(i int) reg { return g.defImm(op, size, imm, x.part(i)) })
}

func (g *generator) binary(op x86.Op, x, y value) value {
	x, y, size := g.resolve(x), g.resolve(y), g.size(x.width)
	return g.build(x.width, func(i int) reg { return g.def(op, size, x.part(i), y.part(i)) })
}

// with applies op to x and a constant.
func (g *generator) with(op x86.Op, x value, bits uint64) value {
	return g.binary(op, x, constant(bits, x.width))
}

// withPattern applies op to x and a vector.
func (g *generator) withPattern(op x86.Op, x value, pattern reg) value {
	return g.binary(op, x, value{parts: []reg{pattern}, width: x.width, uniform: true})
}

// variable returns a copy of x that may be assigned.
func (g *generator) variable(x value) value {
	x = g.resolve(x)
	return g.build(x.width, func(i int) reg { return g.copyOf(x.part(i), g.size(x.width)) })
}

// declared returns a variable that has no value yet.
func (g *generator) declared(width int) value {
	return g.build(width, func(int) reg { return g.define(declare, 0, g.size(width), 0, nil) })
}

// assign sets a variable. Only a mask can differ from it in width.
func (g *generator) assign(variable, x value) {
	const carried = 64 // in memory, it would delay each turn of its loop
	x = g.resolve(g.maskAt(x, variable.width))
	for i, part := range variable.parts {
		g.pseudo(move, g.size(x.width), 0, part, x.part(i))
		g.regs[part].weight += carried * g.weight
	}
}

// slice returns a register whose low bytes are n lanes of v, from first on.
func (g *generator) slice(v value, first, n int) reg {
	switch {
	case v.uniform:
		return g.resolve(v).parts[0]
	case v.pending != nil:
		return g.loadBytes(g.element(v.pending, first), n*v.width)
	}
	r, offset := v.parts[first*v.width/g.vl], first*v.width%g.vl
	switch {
	case offset == 32:
		r = g.defImm(x86.Vextracti64x4, 64, 1, r)
	case offset >= 16:
		r = g.defImm(x86.Vextracti128, g.size(v.width), offset/16, r)
	}
	if offset%16 != 0 {
		r = g.defImm(x86.Vpsrldq, 16, offset%16, r)
	}
	return r
}

// section returns n lanes of each value, from first on.
func (g *generator) section(values []value, first, n int) []value {
	sections := make([]value, len(values))
	for i, v := range values {
		switch {
		case v.uniform:
		case n*v.width >= g.vl:
			v.parts = v.parts[first*v.width/g.vl:][:n*v.width/g.vl]
		default:
			v.parts = []reg{g.slice(v, first, n)}
		}
		sections[i] = v
	}
	return sections
}

// join builds a register of size bytes from its 16-byte chunks, from first on. A chunk
// may be in memory.
func (g *generator) join(size, first int, chunk func(i int) reg) reg {
	if size == 64 {
		return g.defImm(x86.Vinserti64x4, 64, 1, g.join(32, first, chunk), g.join(32, first+2, chunk))
	}
	low := chunk(first)
	if low < 0 {
		low = g.def(x86.Vmovups, 16, low)
	}
	if size == 16 {
		return low
	}
	return g.defImm(x86.Vinserti128, 32, 1, low, chunk(first+1))
}

// widen applies an instruction that makes lanes of the given width from narrower ones.
func (g *generator) widen(op x86.Op, x value, width int) value {
	n := g.filled(width) / width
	return g.build(width, func(i int) reg { return g.def(op, g.size(width), g.slice(x, i*n, n)) })
}

// halve applies a step that turns each register into half a register.
func (g *generator) halve(x value, step func(x reg, size int) reg) value {
	x, size := g.resolve(x), g.size(x.width)
	return g.build(x.width/2, func(i int) reg {
		if g.lanes*x.width <= g.vl {
			return step(x.part(0), size)
		}
		insert := x86.Vinserti128
		if g.avx512() {
			insert = x86.Vinserti64x4
		}
		return g.defImm(insert, size, 1, step(x.part(2*i), size), step(x.part(2*i+1), size))
	})
}

// The extensions, by the width that they start from.
var (
	signExtend = [3]byWidth{{1: x86.Vpmovsxbw, x86.Vpmovsxbd, x86.Vpmovsxbq}, {2: x86.Vpmovsxwd, x86.Vpmovsxwq}, {3: x86.Vpmovsxdq}}
	zeroExtend = [3]byWidth{{1: x86.Vpmovzxbw, x86.Vpmovzxbd, x86.Vpmovzxbq}, {2: x86.Vpmovzxwd, x86.Vpmovzxwq}, {3: x86.Vpmovzxdq}}
)

// resize extends or truncates integers.
func (g *generator) resize(x value, width int, signed bool) value {
	switch {
	case width > x.width && signed:
		return g.widen(signExtend[log2(x.width)].at(width), x, width)
	case width > x.width:
		return g.widen(zeroExtend[log2(x.width)].at(width), x, width)
	}
	for cleared := false; x.width > width; {
		if x.width < 8 && !cleared { // packing saturates
			x, cleared = g.with(x86.Vpand, x, ones(width)), true
		}
		x = g.pack(&byWidth{1: x86.Vpackuswb, x86.Vpackusdw}, x)
	}
	return x
}

// maskAt returns a mask with lanes of the given width.
func (g *generator) maskAt(x value, width int) value {
	switch {
	case x.width == width:
		return x
	case x.uniform:
		x.width, x.bits = width, -(x.bits & 1)
		return x
	case g.avx512() && x.width >= 4*width:
		return g.fromMasks(x.width, width, func(k reg, i int) { g.emit(vectorToMask.at(x.width), g.size(x.width), k, x.parts[i]) })
	}
	for x.width > width {
		x = g.pack(&byWidth{1: x86.Vpacksswb, x86.Vpackssdw}, x)
	}
	return g.resize(x, width, true)
}

// pack halves the width of x.
func (g *generator) pack(ops *byWidth, x value) value {
	x, total := g.resolve(x), g.lanes*x.width
	return g.build(x.width/2, func(i int) reg {
		size, low, high := g.size(x.width/2), x.part(2*i), x.part(2*i)
		switch {
		case total > g.vl:
			high = x.part(2*i + 1)
		case total > 16:
			high = g.slice(x, g.lanes/2, g.lanes/2)
		}
		var r reg
		if x.width == 8 {
			r = g.defImm(x86.Vshufps, size, 0x88, low, high)
		} else {
			r = g.def(ops.at(x.width), size, low, high)
		}
		// Packing works within 16-byte chunks, so the two sources now alternate.
		switch size {
		case 32:
			return g.defImm(x86.Vpermq, 32, 0xD8, r)
		case 64:
			return g.def(x86.Vpermd, 64, g.dwords(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15), r)
		}
		return r
	})
}
