package simd

import (
	"math"
	"math/bits"
	"slices"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// A network is a bitonic sort of the keys in some registers. Each bit of a key's rank is
// held either by the number of its register or by that of its lane. Comparing across a
// register bit needs no shuffle, so a lane bit trades places with a register bit before
// its turn, and stays there until the place is needed.
type network struct {
	*generator
	rows, free        []x86.Operand
	rowBits, laneBits []int // which bit of the rank each holds
}

// network sorts count keys, which fill more than half of the given number of vectors if
// that is above 2. The rest is padded with the largest key.
func (g *generator) network(vectors int) {
	n := &network{generator: g}
	for i := range vectors + 5 {
		n.free = append(n.free, x86.Reg(i))
	}
	for bit := 0; 1<<bit < vectors*g.lanes(); bit++ {
		if 1<<bit < vectors {
			n.rowBits = append(n.rowBits, bit)
		} else {
			n.laneBits = append(n.laneBits, bit)
		}
	}
	n.load(vectors)
	n.sortColumns()
	n.mergeLanes()
	n.transpose()
	n.store()
}

func (n *network) take() x86.Operand {
	r := n.free[0]
	n.free = n.free[1:]
	return r
}

func (n *network) release(registers ...x86.Operand) { n.free = append(n.free, registers...) }

// isFull reports whether vector i of so many lies wholly within the keys.
func isFull(i, vectors int) bool { return vectors > 2 && i < vectors/2 }

// limit returns a register with the keys' length in dwords, in each dword.
func (n *network) limit() x86.Operand {
	r := n.take()
	n.Emit(x86.Vmovd, 16, r, count)
	n.vector(x86.Vpbroadcastd, r, r)
	if n.key == 8 {
		n.vector(x86.Vpaddd, r, r, r)
	}
	return r
}

// within marks the dwords of vector i that hold keys: in mask register 1, or else in mask.
func (n *network) within(mask, limit x86.Operand, i int) {
	positions := n.dwords(func(dword int) int { return i*n.size/4 + dword })
	if n.hasMasks() {
		n.vector(x86.Vpcmpd, x86.Reg(1), limit, positions, greater)
	} else {
		n.vector(x86.Vpcmpgtd, mask, limit, positions)
	}
}

func (n *network) load(vectors int) {
	limit, mask, padding := n.limit(), n.take(), n.take()
	n.vector(x86.Vmovups, padding, n.dwords(func(i int) int {
		if n.key == 8 && i%2 == 0 {
			return -1
		}
		return math.MaxInt32
	}))
	for i := range vectors {
		row, from := n.take(), x86.Mem(keys, int32(i*n.size))
		n.rows = append(n.rows, row)
		if isFull(i, vectors) {
			n.vector(x86.Vmovups, row, from)
		} else if n.within(mask, limit, i); n.hasMasks() {
			n.vector(x86.Vmovups, row, padding)
			n.EmitMasked(x86.Vmovdqu32, n.size, x86.Mask{Reg: 1}, row, from)
		} else {
			n.vector(x86.Vpmaskmovd, row, mask, from)
			n.vector(x86.Vblendvps, row, padding, row, mask)
		}
	}
	n.release(limit, mask, padding)
}

func (n *network) store() {
	limit, mask := n.limit(), n.take()
	for i := range n.rows {
		row := n.rows[gather(i<<len(n.laneBits), n.rowBits)]
		to := x86.Mem(keys, int32(i*n.size))
		if isFull(i, len(n.rows)) {
			n.vector(x86.Vmovups, to, row)
		} else if n.within(mask, limit, i); n.hasMasks() {
			n.EmitMasked(x86.Vmovdqu32, n.size, x86.Mask{Reg: 1}, to, row)
		} else {
			n.vector(x86.Vpmaskmovd, to, mask, row)
		}
	}
}

// gather returns the number whose bit i is the bit held[i] of rank.
func gather(rank int, held []int) (number int) {
	for i, bit := range held {
		number |= rank >> bit & 1 << i
	}
	return number
}

// order leaves the lesser keys of two rows in the first, and the greater in the second.
func (n *network) order(i, j int) {
	a, b, low := n.rows[i], n.rows[j], n.take()
	if n.hasMasks() || n.key == 4 {
		n.vector(n.byKey(x86.Vpminsd, x86.Vpminsq), low, a, b)
		n.vector(n.byKey(x86.Vpmaxsd, x86.Vpmaxsq), b, a, b)
	} else {
		swap := n.take()
		n.vector(x86.Vpcmpgtq, swap, a, b)
		n.vector(x86.Vblendvpd, low, a, b, swap)
		n.vector(x86.Vblendvpd, b, b, a, swap)
		n.release(swap)
	}
	n.rows[i] = low
	n.release(a)
}

// sortColumns sorts each lane across the rows, by Batcher's odd-even merges.
func (n *network) sortColumns() {
	for half := 1; half < len(n.rows); half *= 2 {
		for gap := half; gap > 0; gap /= 2 {
			for i := range len(n.rows) - gap {
				if i/(2*half) == (i+gap)/(2*half) && i&gap == gap%half {
					n.order(i, i+gap)
				}
			}
		}
	}
}

// mergeLanes doubles the length of the sorted runs until there is one.
func (n *network) mergeLanes() {
	var turns []int
	for _, top := range n.laneBits {
		for bit := top; bit >= 0; bit-- {
			turns = append(turns, bit)
		}
	}
	for t, bit := range turns {
		if lane := slices.Index(n.laneBits, bit); lane >= 0 {
			n.trade(n.neededLast(turns[t:]), lane)
		}
		step := 1 << slices.Index(n.rowBits, bit)
		if t == 0 || turns[t-1] == 0 {
			n.reverseUpperRuns(bit, step)
		}
		for i := range n.rows {
			if i&step == 0 {
				n.order(i, i|step)
			}
		}
	}
}

// neededLast returns the register bit whose next turn is furthest away.
func (n *network) neededLast(turns []int) int {
	wait := func(bit int) int {
		if t := slices.Index(turns, bit); t >= 0 {
			return t
		}
		return math.MaxInt - bit // low bits belong in the lanes at the end
	}
	return slices.Index(n.rowBits, slices.MaxFunc(n.rowBits, func(a, b int) int { return wait(a) - wait(b) }))
}

// reverseUpperRuns makes each pair of runs of 1<<bit keys bitonic. The upper runs are in
// the rows whose number has step set.
func (n *network) reverseUpperRuns(bit, step int) {
	rowFlip, laneFlip := gather(1<<bit-1, n.rowBits), gather(1<<bit-1, n.laneBits)
	var upper []x86.Operand
	for i, row := range slices.Clone(n.rows) {
		if i&step != 0 {
			n.rows[i^rowFlip] = row
			upper = append(upper, row)
		}
	}
	if laneFlip != 0 {
		n.permute(upper, func(lane int) int { return lane ^ laneFlip })
	}
}

func (n *network) permute(rows []x86.Operand, source func(lane int) int) {
	indices := n.take()
	n.vector(x86.Vmovups, indices, n.permutation(source))
	for _, row := range rows {
		n.vector(x86.Vpermd, row, indices, row)
	}
	n.release(indices)
}

// transpose puts the low bits of the rank in the lanes, as they are in memory.
func (n *network) transpose() {
	for lane, bit := range n.laneBits {
		if bit >= len(n.laneBits) {
			row := slices.Index(n.rowBits, lane)
			if row < 0 {
				row = slices.Index(n.rowBits, slices.Min(n.rowBits))
			}
			n.trade(row, lane)
		}
	}
	if !slices.IsSorted(n.laneBits) {
		n.permute(n.rows, func(lane int) int { return gather(lane, n.laneBits) })
	}
}

// trade swaps what a register bit and a lane bit hold.
func (n *network) trade(rowBit, laneBit int) {
	n.rowBits[rowBit], n.laneBits[laneBit] = n.laneBits[laneBit], n.rowBits[rowBit]
	for i := range n.rows {
		if j := i | 1<<rowBit; i != j {
			a, b := n.rows[i], n.rows[j]
			n.rows[i], n.rows[j] = n.take(), n.take()
			n.interleave(n.rows[i], n.rows[j], a, b, n.key<<laneBit)
			n.release(a, b)
		}
	}
}

// interleave cuts a and b into pieces of so many bytes. It alternates their even pieces
// in even, and their odd pieces in odd.
func (g *generator) interleave(even, odd, a, b x86.Operand, piece int) {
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
