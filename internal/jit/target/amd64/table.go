package amd64

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

// LookUp reads a table a lane at a time, which beats the gather instructions on most
// processors, or by permutation if it fits two vectors.
func (g *generator) LookUp(table []uint64, width int, index value) value {
	if width >= 4 && len(table)*width <= 2*g.VectorBytes && g.Lanes > 1 {
		return g.permuteTable(vector.TableBytes(table, width), g.resize(index, width, false))
	}
	base := g.Def(x86.Lea, 8, g.PooledTable(table, width))
	index = g.With(x86.Vpand, index, uint64(len(table)-1))
	return g.fromLanes(width, func(i int) reg {
		g.laneTo(rax, index, i, 0)
		return g.Indexed(base, rax, width, 0)
	})
}

var (
	permuteOne = byWidth{2: x86.Vpermd, x86.VpermqBy}
	permuteTwo = byWidth{2: x86.Vpermi2d, x86.Vpermi2q}
)

func (g *generator) permuteTable(data []byte, index value) value {
	index, w := g.Resolve(index), index.Width
	if w == 8 && !g.avx512() {
		return g.permuteHalves(data, index)
	}
	low := g.Pattern(data[:min(len(data), g.VectorBytes)])
	return g.Build(w, func(i int) reg {
		at := index.Part(i)
		switch {
		case len(data) <= g.VectorBytes:
			return g.Def(permuteOne.at(w), g.VectorBytes, at, low)
		case g.avx512():
			r := g.CopyOf(at, 64)
			g.Emit(permuteTwo.at(w), 64, r, low, g.Pattern(data[64:]))
			return r
		}
		fromLow, fromHigh := g.Def(x86.Vpermd, 32, at, low), g.Def(x86.Vpermd, 32, at, g.Pattern(data[32:]))
		return g.Def(x86.Vblendvps, 32, fromLow, fromHigh, g.DefImm(x86.Vpslld, 32, 28, at))
	})
}

// permuteHalves looks up the halves of 64-bit entries apart, as AVX2 permutes only 32 bits.
func (g *generator) permuteHalves(data []byte, index value) value {
	var lows, highs []byte
	for entry := range slices.Chunk(data, 8) {
		lows, highs = append(lows, entry[:4]...), append(highs, entry[4:]...)
	}
	low, high := g.Pattern(lows), g.Pattern(highs)
	return g.Build(8, func(i int) reg {
		at := g.DefImm(x86.Vpshufd, 32, 0xA0, index.Part(i))
		return g.DefImm(x86.Vpblendd, 32, 0xAA, g.Def(x86.Vpermd, 32, at, low), g.Def(x86.Vpermd, 32, at, high))
	})
}
