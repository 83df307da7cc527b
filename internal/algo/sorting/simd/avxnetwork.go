package simd

import (
	"math"
	"math/bits"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

type avxNetwork = network[x86.Operand]

func (g *avx) network(vectors int) { sortInRegisters(g, x86.Reg, vectors, g.lanes(), g.key) }

// isFull reports whether vector i of so many lies wholly within the keys.
func isFull(i, vectors int) bool { return vectors > 2 && i < vectors/2 }

// limit returns a register with the keys' length in dwords, in each dword.
func (g *avx) limit(n *avxNetwork) x86.Operand {
	r := n.take()
	g.Emit(x86.Vmovd, 16, r, count)
	g.vector(x86.Vpbroadcastd, r, r)
	if g.key == 8 {
		g.vector(x86.Vpaddd, r, r, r)
	}
	return r
}

// within marks the dwords of vector i that hold keys: in mask register 1, or else in mask.
func (g *avx) within(mask, limit x86.Operand, i int) {
	positions := g.dwords(func(dword int) int { return i*g.size/4 + dword })
	if g.hasMasks() {
		g.vector(x86.Vpcmpd, x86.Reg(1), limit, positions, greater)
	} else {
		g.vector(x86.Vpcmpgtd, mask, limit, positions)
	}
}

func (g *avx) Load(n *avxNetwork, vectors int) {
	limit, mask, padding := g.limit(n), n.take(), n.take()
	g.vector(x86.Vmovups, padding, g.dwords(func(i int) int {
		if g.key == 8 && i%2 == 0 {
			return -1
		}
		return math.MaxInt32
	}))
	for i := range vectors {
		row, from := n.take(), x86.Mem(keys, int32(i*g.size))
		n.rows = append(n.rows, row)
		if isFull(i, vectors) {
			g.vector(x86.Vmovups, row, from)
		} else if g.within(mask, limit, i); g.hasMasks() {
			g.vector(x86.Vmovups, row, padding)
			g.EmitMasked(x86.Vmovdqu32, g.size, x86.Mask{Reg: 1}, row, from)
		} else {
			g.vector(x86.Vpmaskmovd, row, mask, from)
			g.vector(x86.Vblendvps, row, padding, row, mask)
		}
	}
	n.release(limit, mask, padding)
}

func (g *avx) Store(n *avxNetwork) {
	limit, mask := g.limit(n), n.take()
	for i := range n.rows {
		row := n.sortedRow(i)
		to := x86.Mem(keys, int32(i*g.size))
		if isFull(i, len(n.rows)) {
			g.vector(x86.Vmovups, to, row)
		} else if g.within(mask, limit, i); g.hasMasks() {
			g.EmitMasked(x86.Vmovdqu32, g.size, x86.Mask{Reg: 1}, to, row)
		} else {
			g.vector(x86.Vpmaskmovd, to, mask, row)
		}
	}
}

func (g *avx) Interleave(even, odd, a, b x86.Operand, piece int) {
	switch {
	case piece == 8:
		g.vector(x86.Vpunpcklqdq, even, a, b)
		g.vector(x86.Vpunpckhqdq, odd, a, b)
	case g.hasMasks():
		step := piece / 4
		for parity, dst := range []x86.Operand{even, odd} {
			g.vector(x86.Vmovups, dst, g.dwords(func(i int) int {
				return i&^step + parity*step + 16*bits.OnesCount(uint(i&step))
			}))
			g.vector(x86.Vpermi2d, dst, a, b)
		}
	case piece == 16:
		g.vector(x86.Vperm2i128, even, a, b, x86.Imm(0x20))
		g.vector(x86.Vperm2i128, odd, a, b, x86.Imm(0x31))
	default:
		g.vector(x86.Vpsllq, even, b, x86.Imm(32))
		g.vector(x86.Vpblendd, even, a, even, x86.Imm(0xAA))
		g.vector(x86.Vpsrlq, odd, a, x86.Imm(32))
		g.vector(x86.Vpblendd, odd, odd, b, x86.Imm(0xAA))
	}
}

func (g *avx) Order(n *avxNetwork, low, a, b x86.Operand) {
	if g.hasMasks() || g.key == 4 {
		g.vector(g.byKey(x86.Vpminsd, x86.Vpminsq), low, a, b)
		g.vector(g.byKey(x86.Vpmaxsd, x86.Vpmaxsq), b, a, b)
	} else {
		swap := n.take()
		g.vector(x86.Vpcmpgtq, swap, a, b)
		g.vector(x86.Vblendvpd, low, a, b, swap)
		g.vector(x86.Vblendvpd, b, b, a, swap)
		n.release(swap)
	}
}

func (g *avx) Permute(indices x86.Operand, rows []x86.Operand, source func(lane int) int) {
	g.vector(x86.Vmovups, indices, g.permutation(source))
	for _, row := range rows {
		g.vector(x86.Vpermd, row, indices, row)
	}
}
