package amd64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// permutes reports whether a Load's elements are close enough together for loadPermuted.
func (g *generator) permutes(in *ir.Inst) bool {
	w, operand := in.Type.Size(), g.Kernel.Operands[in.Operand]
	span := max(operand.Step, -operand.Step)
	return g.Size(w) == 64 && w >= 4 && (span|operand.Size|int(in.Imm))%4 == 0 && span >= operand.Size && span <= 4*w
}

// loadPermuted picks each vector of lanes from whole vectors of memory, the last of which
// moves back to end with the highest element. The parts of an element share these windows.
func (g *generator) loadPermuted(in *ir.Inst) value {
	w, operand := in.Type.Size(), g.Kernel.Operands[in.Operand]
	n, step, offset := 64/w, operand.Step, int(in.Imm)
	lowest, extent := min(0, (n-1)*step), (n-1)*max(step, -step)+operand.Size
	start := func(window int) int { return min(64*window, extent-64) }
	windows := g.Windows[in.Operand]
	for window := len(windows); 64*window < extent; window++ {
		windows = append(windows, g.Build(w, func(i int) reg {
			return g.Def(x86.Vmovups, 64, g.ByteAt(in, i*n, lowest+start(window)-offset))
		}))
	}
	if g.Active.Width == 0 {
		g.Windows[in.Operand] = windows
	}
	result := windows[0]
	for window := min(1, len(windows)-1); window < len(windows); window++ {
		var order [16]uint32
		for i := range order {
			switch at := 4*i/w*step + 4*i%w + offset - lowest; {
			case at/64 == window:
				order[i] = uint32(16 + (at-start(window))/4)
			case window == 1:
				order[i] = uint32(at / 4 % 16)
			default:
				order[i] = uint32(i)
			}
		}
		result = g.permuted(result, windows[window], order)
	}
	return result
}

// permuted picks 32-bit lanes from the 16 of x and the 16 of y that follow them.
func (g *generator) permuted(x, y value, order [16]uint32) value {
	x, y, indices := g.Resolve(x), g.Resolve(y), g.dwords(order[:]...)
	return g.Build(x.Width, func(i int) reg {
		r := g.CopyOf(indices, 64)
		g.Emit(x86.Vpermi2d, 64, r, x.Part(i), y.Part(i))
		return r
	})
}

// loadAlternate reads every second lane. The two halves of a complex number share their windows.
func (g *generator) loadAlternate(in *ir.Inst, w int) value {
	size, offset := g.Size(w), int(in.Imm)
	whole := g.Kernel.Operands[in.Operand].Size == 2*w && offset%w == 0
	// Each 16 bytes of the result take two 32-bit lanes from either window. Unless the
	// element fills its step, the second window moves back to end with it.
	picks := [...][2]int{4: {0b10_00, 0b11_01}, 8: {0b01_00, 0b11_10}}[w]
	start, back, order := 0, w, picks[0]|picks[1]<<4
	if whole {
		start, back, order = -offset, 0, picks[offset/w]*0x11
	}
	windows, ok := g.Windows[in.Operand]
	if !ok || !whole {
		windows = make([]value, 2)
		for i, at := range [...]int{start, start + 16 - back} {
			chunk := func(c int) reg { return g.ByteAt(in, c*16/w, at) }
			windows[i] = g.Build(w, func(i int) reg { return g.join(size, i*size/16, chunk) })
		}
	}
	if whole && g.Active.Width == 0 {
		g.Windows[in.Operand] = windows
	}
	return g.Build(w, func(i int) reg { return g.DefImm(x86.Vshufps, size, order, windows[0].Parts[i], windows[1].Parts[i]) })
}

// loadShuffled reads elements that lie close together. Each 16 bytes of the result are
// picked from a few 16-byte windows, which stay between its first and last elements.
func (g *generator) loadShuffled(in *ir.Inst, w, step int) value {
	n, size := 16/w, g.Size(w)
	lowest, extent := min(0, (n-1)*step), (n-1)*max(step, -step)+w
	var result value
	for window := 0; window < extent; window += 16 {
		start := min(window, extent-16)
		chunk := func(c int) reg { return g.ByteAt(in, c*n, lowest+start) }
		picked := g.shuffle(g.Build(w, func(i int) reg { return g.join(size, i*size/16, chunk) }), func(i int) int {
			if at := i/w*step + i%w - lowest; at&^15 == window {
				return at - start
			}
			return -1
		})
		if window > 0 {
			picked = g.Binary(x86.Vpor, result, picked)
		}
		result = picked
	}
	return result
}

func (g *generator) StorePair(in *ir.Inst, x, y value) {
	w := x.Width
	if g.Size(w) == 64 {
		for half := range 2 {
			var order [16]uint32
			for i := range order {
				lane := 4 * i / w
				order[i] = uint32(lane%2*16 + half*8 + (lane/2*w+4*i%w)/4)
			}
			for i, part := range g.permuted(x, y, order).Parts {
				g.Emit(x86.Vmovups, 64, g.ByteAt(in, i*64/w, 64*half), part)
			}
		}
		return
	}
	low, high := g.Binary(unpackLow.at(w), x, y), g.Binary(unpackHigh.at(w), x, y)
	if g.Size(w) == 32 && !g.avx512() {
		for i := range low.Parts {
			g.Emit(x86.Vmovups, 32, g.ByteAt(in, i*32/w, 0), g.DefImm(x86.Vinserti128, 32, 1, low.Parts[i], high.Parts[i]))
			g.Emit(x86.Vmovups, 32, g.ByteAt(in, i*32/w, 32), g.DefImm(x86.Vperm2i128, 32, 0x31, low.Parts[i], high.Parts[i]))
		}
		return
	}
	for c := range g.Lanes * w / 16 {
		g.storeChunk(g.ByteAt(in, c*16/w, 0), low, c)
		g.storeChunk(g.ByteAt(in, c*16/w, 16), high, c)
	}
}
