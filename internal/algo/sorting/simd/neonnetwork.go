package simd

import (
	"math"
	"math/bits"

	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

type neonNetwork = network[a64.Operand]

// The offsets of the last 16 bytes of the keys, and of those that a vector moves.
var lastWindow, window = a64.Reg(4), a64.Reg(5)

func (g *neon) network(vectors int) { sortInRegisters(g, a64.Reg, vectors, g.lanes(), g.key) }

// windowOf returns the memory of vector i. NEON has no masks, so one that would reach past
// the keys moves back to end with them.
func (g *neon) windowOf(i int) a64.Operand {
	g.MovImm(window, uint64(i*neonBytes))
	g.Emit(a64.Cmp, window, lastWindow)
	g.Emit(a64.Csel, window, window, lastWindow, a64.Less.Imm())
	return a64.Indexed(neonKeys, window, 0, 0)
}

// Load pads the lanes that repeat keys of an earlier vector.
func (g *neon) Load(n *neonNetwork, vectors int) {
	limit, mask, padding := n.take(), n.take(), n.take()
	g.keyed(a64.Vdup, limit, neonCount)
	g.constant(padding, g.key, func(int) int64 { return math.MaxInt64 >> (64 - 8*g.key) })
	g.Emit(a64.LslImm, lastWindow, neonCount, a64.Imm(int64(bits.TrailingZeros(uint(g.key)))))
	g.Lea(lastWindow, a64.Mem(lastWindow, -neonBytes))
	for i := range vectors {
		row := n.take()
		if n.rows = append(n.rows, row); i < vectors/2 {
			g.Emit(loadVector, row, a64.Mem(neonKeys, i*neonBytes))
			continue
		}
		g.Emit(loadVector, row, g.windowOf(i))
		g.constant(mask, g.key, func(lane int) int64 { return int64((i+1)*g.lanes() - 1 - lane) })
		g.keyed(a64.Vcmgt, mask, limit, mask)
		g.Emit(a64.Vbif, row, padding, mask)
	}
	n.release(limit, mask, padding)
}

// Store goes backwards, so that the lanes which a vector has moved over are written again.
func (g *neon) Store(n *neonNetwork) {
	shift, order := n.take(), n.take()
	for i := len(n.rows) - 1; i >= 0; i-- {
		row, to := n.sortedRow(i), a64.Mem(neonKeys, i*neonBytes)
		if i >= len(n.rows)/2 {
			to = g.windowOf(i)
			g.Emit(a64.Vdup.Of(1), shift, window)
			g.constant(order, 1, func(b int) int64 { return int64(b - i*neonBytes) })
			g.Emit(a64.Vadd.Of(1), order, order, shift)
			g.Emit(a64.Vtbl, row, row, order)
		}
		g.Emit(storeVector, row, to)
	}
}

func (g *neon) Order(n *neonNetwork, low, a, b a64.Operand) {
	if g.key == 4 {
		g.keyed(a64.Vsmin, low, a, b)
		g.keyed(a64.Vsmax, b, a, b)
		return
	}
	swap := n.take()
	g.keyed(a64.Vcmgt, swap, a, b)
	g.Vmov(low, a)
	g.Emit(a64.Vbit, low, b, swap)
	g.Emit(a64.Vbit, b, a, swap)
	n.release(swap)
}

func (g *neon) Permute(indices a64.Operand, rows []a64.Operand, source func(lane int) int) {
	g.constant(indices, 1, func(b int) int64 { return int64(source(b/g.key)*g.key + b%g.key) })
	for _, row := range rows {
		g.Emit(a64.Vtbl, row, row, indices)
	}
}

func (g *neon) Interleave(even, odd, a, b a64.Operand, piece int) {
	g.Emit(a64.Vtrn1.Of(piece), even, a, b)
	g.Emit(a64.Vtrn2.Of(piece), odd, a, b)
}
