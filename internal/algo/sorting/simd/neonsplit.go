package simd

import (
	"math/bits"

	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// A neonSplit is the registers of a split, which goes as avx.split does. It places two vectors at a time.
type neonSplit struct {
	*neon
	writeFront, writeBack, readFront, readBack, shuffles a64.Operand
	pivots, weights                                      a64.Operand
}

const pairBytes = 2 * neonBytes

func (g *neon) split(block int) {
	s := neonSplit{g, a64.Reg(3), a64.Reg(4), a64.Reg(5), a64.Reg(6), a64.Reg(7), a64.Reg(31), a64.Reg(30)}
	pairs := block / pairBytes
	move := func(op a64.Op, pair int, base a64.Operand, at int) {
		g.Emit(op, a64.Reg(2*pair), a64.Reg(2*pair+1), a64.Mem(base, at*pairBytes))
	}
	g.keyed(a64.Vdup, s.pivots, neonPivot)
	// The sum of the weights has a mask in its low byte, and above that the bytes of those keys.
	g.constant(s.weights, g.key/2, func(lane int) int64 { return int64(1<<lane | g.key<<8) })
	g.Lea(s.shuffles, g.Const(shuffleTable(pairBytes/g.key, pairBytes/g.key, g.key)))
	g.Emit(a64.Mov, s.writeFront, neonKeys)
	g.past(s.writeBack, neonKeys, neonCount)
	g.Lea(s.readFront, a64.Mem(s.writeFront, block))
	g.Lea(s.readBack, a64.Mem(s.writeBack, -block))
	for end, from := range []a64.Operand{neonKeys, s.readBack} {
		for i := range pairs {
			move(loadPair, 0, from, i)
			move(storePair, 0, neonScratch, end*pairs+i)
		}
	}
	s.placeOddKeys(block)
	g.while(s.readFront, s.readBack, func() {
		source, next, other := a64.Reg(8), a64.Reg(9), a64.Reg(10)
		g.Lea(source, a64.Mem(s.readBack, -block))
		g.Lea(next, a64.Mem(s.readFront, block))
		g.Lea(other, a64.Mem(s.readFront, -block))
		g.Emit(a64.Cmp, other, s.writeFront) // is there a block of room in front, at most?
		g.Emit(a64.Csel, s.readBack, source, s.readBack, a64.Higher.Imm())
		g.Emit(a64.Csel, source, source, s.readFront, a64.Higher.Imm())
		g.Emit(a64.Csel, s.readFront, s.readFront, next, a64.Higher.Imm())
		for i := range pairs {
			move(loadPair, i, source, i)
		}
		for i := range pairs {
			s.place(2 * i)
		}
	})
	for i := range 2 * pairs {
		move(loadPair, 0, neonScratch, i)
		s.place(0)
	}
	g.Emit(a64.Sub, neonKeys, s.writeFront, neonKeys)
	g.Emit(a64.LsrImm, neonKeys, neonKeys, a64.Imm(int64(bits.TrailingZeros(uint(g.key)))))
}

// placeOddKeys leaves a whole number of blocks to read.
func (s neonSplit) placeOddKeys(block int) {
	singlesEnd, pairsEnd, key, below := a64.Reg(8), a64.Reg(9), a64.Reg(10), a64.Reg(11)
	for i, end := range []a64.Operand{singlesEnd, pairsEnd} {
		s.Emit(a64.AndImm, end, neonCount, a64.Imm(int64([]int{pairBytes, block}[i]/s.key-1)))
		s.past(end, s.readFront, end)
	}
	s.while(s.readFront, singlesEnd, func() {
		s.keyed(a64.Ldr, key, a64.Advancing(s.readFront, s.key))
		s.keyed(a64.Str, key, a64.Mem(s.writeFront, 0))
		s.keyed(a64.Str, key, a64.Mem(s.writeBack, -s.key))
		s.keyed(a64.Cmp, key, neonPivot)
		s.MovImm(below, uint64(s.key))
		s.Emit(a64.Csel, below, below, a64.Zero, a64.Less.Imm())
		s.advance(below, s.key)
	})
	s.while(s.readFront, pairsEnd, func() {
		s.Emit(loadPair, a64.Reg(0), a64.Reg(1), a64.Advancing(s.readFront, pairBytes))
		s.place(0)
	})
}

// advance moves the write pointers past some bytes, of which below went to the front. It changes below.
func (s neonSplit) advance(below a64.Operand, bytes int) {
	s.Emit(a64.Add, s.writeFront, s.writeFront, below)
	s.Lea(below, a64.Mem(below, -bytes))
	s.Emit(a64.Add, s.writeBack, s.writeBack, below)
}

// place is avx.place for two vectors, from first on.
func (s neonSplit) place(first int) {
	low, high, sum, entry := a64.Reg(28), a64.Reg(29), a64.Reg(11), a64.Reg(12)
	s.keyed(a64.Vcmgt, low, s.pivots, a64.Reg(first))
	s.keyed(a64.Vcmgt, high, s.pivots, a64.Reg(first+1))
	s.Emit(a64.Vuzp1.Of(s.key/2), low, low, high)
	s.Emit(a64.Vand, low, low, s.weights)
	s.Emit(a64.Vaddv.Of(s.key/2), low, low)
	s.Emit(a64.FmovOut, sum, low)
	s.Emit(a64.AndImm, entry, sum, a64.Imm(0xFF))
	s.Lea(entry, a64.Indexed(s.shuffles, entry, 5, 0))
	s.Emit(loadPair, low, high, a64.Mem(entry, 0))
	s.Emit(a64.Vtbl2, low, a64.Reg(first), low)
	s.Emit(a64.Vtbl2, high, a64.Reg(first), high)
	s.Emit(storePair, low, high, a64.Mem(s.writeFront, 0))
	s.Emit(storePair, low, high, a64.Mem(s.writeBack, -pairBytes))
	s.Emit(a64.LsrImm, sum, sum, a64.Imm(8))
	s.advance(sum, pairBytes)
}
