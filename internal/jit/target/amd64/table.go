package amd64

import (
	"encoding/binary"
	"slices"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

type tableKey struct {
	first *uint64
	width int
}

// lookUp reads a table a lane at a time, which beats the gather instructions on most
// processors, or by permutation if it fits two vectors.
func (g *generator) lookUp(table []uint64, width int, index value) value {
	if width >= 4 && len(table)*width <= 2*g.vl && g.lanes > 1 {
		return g.permuteTable(tableBytes(table, width), g.resize(index, width, false))
	}
	key := tableKey{&table[0], width}
	if g.tables[key] == 0 {
		g.tables[key] = g.pool(tableBytes(table, width))
	}
	base := g.def(x86.Lea, 8, g.tables[key])
	index = g.with(x86.Vpand, index, uint64(len(table)-1))
	return g.fromLanes(width, func(i int) reg {
		g.laneTo(rax, index, i, 0)
		return g.indexed(base, rax, width, 0)
	})
}

func tableBytes(table []uint64, width int) []byte {
	data := make([]byte, len(table)*width+8)
	for i, entry := range table {
		binary.LittleEndian.PutUint64(data[i*width:], entry)
	}
	return data[:len(table)*width]
}

var (
	permuteOne = byWidth{2: x86.Vpermd, x86.VpermqBy}
	permuteTwo = byWidth{2: x86.Vpermi2d, x86.Vpermi2q}
)

func (g *generator) permuteTable(data []byte, index value) value {
	index, w := g.resolve(index), index.width
	if w == 8 && !g.avx512() {
		return g.permuteHalves(data, index)
	}
	low := g.pattern(data[:min(len(data), g.vl)])
	return g.build(w, func(i int) reg {
		at := index.part(i)
		switch {
		case len(data) <= g.vl:
			return g.def(permuteOne.at(w), g.vl, at, low)
		case g.avx512():
			r := g.copyOf(at, 64)
			g.emit(permuteTwo.at(w), 64, r, low, g.pattern(data[64:]))
			return r
		}
		fromLow, fromHigh := g.def(x86.Vpermd, 32, at, low), g.def(x86.Vpermd, 32, at, g.pattern(data[32:]))
		return g.def(x86.Vblendvps, 32, fromLow, fromHigh, g.defImm(x86.Vpslld, 32, 28, at))
	})
}

// permuteHalves looks up the halves of 64-bit entries apart, as AVX2 permutes only 32 bits.
func (g *generator) permuteHalves(data []byte, index value) value {
	var lows, highs []byte
	for entry := range slices.Chunk(data, 8) {
		lows, highs = append(lows, entry[:4]...), append(highs, entry[4:]...)
	}
	low, high := g.pattern(lows), g.pattern(highs)
	return g.build(8, func(i int) reg {
		at := g.defImm(x86.Vpshufd, 32, 0xA0, index.part(i))
		return g.defImm(x86.Vpblendd, 32, 0xAA, g.def(x86.Vpermd, 32, at, low), g.def(x86.Vpermd, 32, at, high))
	})
}
