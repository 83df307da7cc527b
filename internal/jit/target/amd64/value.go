package amd64

import (
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

// byWidth holds the forms of an instruction for lanes of 1, 2, 4 and 8 bytes.
type byWidth [4]x86.Op

func (ops *byWidth) at(width int) x86.Op { return ops[vector.Log2(width)] }

func (g *generator) Slice(v value, first, n int) reg {
	switch {
	case v.Uniform:
		return g.Resolve(v).Parts[0]
	case v.Pending != nil:
		return g.LoadBytes(g.Element(v.Pending, first), n*v.Width)
	}
	r, offset := v.Parts[first*v.Width/g.VectorBytes], first*v.Width%g.VectorBytes
	switch {
	case offset == 32:
		r = g.DefImm(x86.Vextracti64x4, 64, 1, r)
	case offset >= 16:
		r = g.DefImm(x86.Vextracti128, g.Size(v.Width), offset/16, r)
	}
	if offset%16 != 0 {
		r = g.DefImm(x86.Vpsrldq, 16, offset%16, r)
	}
	return r
}

// join builds a register of size bytes from its 16-byte chunks, from first on. A chunk
// may be in memory.
func (g *generator) join(size, first int, chunk func(i int) reg) reg {
	if size == 64 {
		return g.DefImm(x86.Vinserti64x4, 64, 1, g.join(32, first, chunk), g.join(32, first+2, chunk))
	}
	low := chunk(first)
	if low < 0 {
		low = g.Def(x86.Vmovups, 16, low)
	}
	if size == 16 {
		return low
	}
	return g.DefImm(x86.Vinserti128, 32, 1, low, chunk(first+1))
}

// widen applies an instruction that makes lanes of the given width from narrower ones.
func (g *generator) widen(op x86.Op, x value, width int) value {
	n := g.Filled(width) / width
	return g.Build(width, func(i int) reg { return g.Def(op, g.Size(width), g.Slice(x, i*n, n)) })
}

// halve applies a step that turns each register into half a register.
func (g *generator) halve(x value, step func(x reg, size int) reg) value {
	x, size := g.Resolve(x), g.Size(x.Width)
	return g.Build(x.Width/2, func(i int) reg {
		if g.Lanes*x.Width <= g.VectorBytes {
			return step(x.Part(0), size)
		}
		insert := x86.Vinserti128
		if g.avx512() {
			insert = x86.Vinserti64x4
		}
		return g.DefImm(insert, size, 1, step(x.Part(2*i), size), step(x.Part(2*i+1), size))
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
	case width > x.Width && signed:
		return g.widen(signExtend[vector.Log2(x.Width)].at(width), x, width)
	case width > x.Width:
		return g.widen(zeroExtend[vector.Log2(x.Width)].at(width), x, width)
	}
	for cleared := false; x.Width > width; {
		if x.Width < 8 && !cleared { // packing saturates
			x, cleared = g.With(x86.Vpand, x, vector.Ones(width)), true
		}
		x = g.pack(&byWidth{1: x86.Vpackuswb, x86.Vpackusdw}, x)
	}
	return x
}

func (g *generator) ResizeMask(x value, width int) value {
	if g.avx512() && x.Width >= 4*width {
		return g.fromMasks(x.Width, width, func(k reg, i int) { g.Emit(vectorToMask.at(x.Width), g.Size(x.Width), k, x.Parts[i]) })
	}
	for x.Width > width {
		x = g.pack(&byWidth{1: x86.Vpacksswb, x86.Vpackssdw}, x)
	}
	return g.resize(x, width, true)
}

// pack halves the width of x.
func (g *generator) pack(ops *byWidth, x value) value {
	x, total := g.Resolve(x), g.Lanes*x.Width
	return g.Build(x.Width/2, func(i int) reg {
		size, low, high := g.Size(x.Width/2), x.Part(2*i), x.Part(2*i)
		switch {
		case total > g.VectorBytes:
			high = x.Part(2*i + 1)
		case total > 16:
			high = g.Slice(x, g.Lanes/2, g.Lanes/2)
		}
		var r reg
		if x.Width == 8 {
			r = g.DefImm(x86.Vshufps, size, 0x88, low, high)
		} else {
			r = g.Def(ops.at(x.Width), size, low, high)
		}
		// Packing works within 16-byte chunks, so the two sources now alternate.
		switch size {
		case 32:
			return g.DefImm(x86.Vpermq, 32, 0xD8, r)
		case 64:
			return g.Def(x86.Vpermd, 64, g.dwords(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15), r)
		}
		return r
	})
}
