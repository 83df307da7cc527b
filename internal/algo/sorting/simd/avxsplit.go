package simd

import (
	"math/bits"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// The registers of a split. Keys are read from between the two read pointers. They are
// written upwards from the front if they are below the pivot, and else downwards from the back.
var (
	keys, count, pivot    = x86.RDI, x86.RSI, x86.R8
	writeFront, writeBack = x86.RAX, x86.RDX
	readFront, readBack   = x86.R9, x86.R10
	shuffles, scratch     = x86.R11, x86.R15

	pivots, reversal, arranged, spare = x86.Reg(15), x86.Reg(14), x86.Reg(13), x86.Reg(12)
)

// split partitions in place. It sets a block from each end aside, which leaves room to
// write. Then it reads the odd keys, and a block at a time from the end that has less
// room, and last the two that it set aside. The arrangement is that of placing one key
// after the other, so it depends on the block but not on the vectors' width.
func (g *avx) split(block int) {
	vectors, bytes := block/g.size, int32(block)
	at := func(base x86.Operand, i int) x86.Operand { return x86.Mem(base, int32(i*g.size)) }
	g.Emit(x86.Vmovq, 16, pivots, pivot)
	g.vector(g.byKey(x86.Vpbroadcastd, x86.Vpbroadcastq), pivots, pivots)
	if g.compresses() {
		g.vector(x86.Vmovups, reversal, g.permutation(func(lane int) int { return g.lanes() - 1 - lane }))
	} else {
		g.general(x86.Lea, shuffles, g.constant(shuffleTable(8, g.lanes(), g.key/4)))
	}
	g.general(x86.Mov, writeFront, keys)
	g.general(x86.Lea, writeBack, x86.Indexed(keys, count, g.key, 0))
	g.general(x86.Lea, readFront, x86.Mem(writeFront, bytes))
	g.general(x86.Lea, readBack, x86.Mem(writeBack, -bytes))
	for i := range vectors {
		for end, from := range []x86.Operand{keys, readBack} {
			g.vector(x86.Vmovups, spare, at(from, i))
			g.vector(x86.Vmovups, at(scratch, end*vectors+i), spare)
		}
	}
	g.placeOddKeys(block)
	g.while(readFront, readBack, func() {
		source, next, other := x86.RCX, x86.RBX, x86.R12
		g.general(x86.Lea, source, x86.Mem(readBack, -bytes))
		g.general(x86.Lea, next, x86.Mem(readFront, bytes))
		g.general(x86.Lea, other, x86.Mem(readFront, -bytes))
		g.general(x86.Cmp, other, writeFront) // is there a block of room in front, at most?
		g.general(x86.Cmov[x86.Above], readBack, source)
		g.general(x86.Cmov[x86.BelowEqual], source, readFront)
		g.general(x86.Cmov[x86.BelowEqual], readFront, next)
		for i := range vectors {
			g.vector(x86.Vmovups, x86.Reg(i), at(source, i))
		}
		for i := range vectors {
			g.place(x86.Reg(i))
		}
	})
	for i := range 2 * vectors {
		g.vector(x86.Vmovups, x86.Reg(0), at(scratch, i))
		g.place(x86.Reg(0))
	}
	g.general(x86.Sub, x86.RAX, keys)
	g.general(x86.Shr, x86.RAX, x86.Imm(int32(bits.TrailingZeros(uint(g.key)))))
}

// placeOddKeys leaves a whole number of blocks to read.
func (g *avx) placeOddKeys(block int) {
	singlesEnd, vectorsEnd := x86.R12, x86.R13
	for i, end := range []x86.Operand{singlesEnd, vectorsEnd} {
		g.general(x86.Mov, end, count)
		g.general(x86.And, end, x86.Imm(int32([]int{g.size, block}[i]/g.key-1)))
		g.general(x86.Lea, end, x86.Indexed(readFront, end, g.key, 0))
	}
	g.while(readFront, singlesEnd, func() {
		key, below := x86.RBX, x86.RCX
		g.Emit(x86.Mov, g.key, key, x86.Mem(readFront, 0))
		g.general(x86.Add, readFront, x86.Imm(int32(g.key)))
		g.Emit(x86.Mov, g.key, x86.Mem(writeFront, 0), key)
		g.Emit(x86.Mov, g.key, x86.Mem(writeBack, int32(-g.key)), key)
		g.Emit(x86.Xor, 4, below, below)
		g.Emit(x86.Cmp, g.key, key, pivot)
		g.Emit(x86.Set[x86.Less], 1, below)
		g.advance(below, g.key, g.key)
	})
	g.while(readFront, vectorsEnd, func() {
		g.vector(x86.Vmovups, x86.Reg(0), x86.Mem(readFront, 0))
		g.general(x86.Add, readFront, x86.Imm(int32(g.size)))
		g.place(x86.Reg(0))
	})
}

// advance moves the write pointers past some bytes, of which below*scale went to the front.
func (g *avx) advance(below x86.Operand, scale, bytes int) {
	g.general(x86.Lea, writeFront, x86.Indexed(writeFront, below, scale, 0))
	g.general(x86.Lea, writeBack, x86.Indexed(writeBack, below, scale, int32(-bytes)))
}

// compresses reports whether a vector has too many lanes for a table of shuffles.
func (g *avx) compresses() bool { return g.lanes() > 8 }

// place arranges a vector with the keys below the pivot first and the others reversed,
// and stores all of it at both ends. What is surplus at either is overwritten later.
func (g *avx) place(v x86.Operand) {
	mask, below, scale := x86.RCX, x86.RBX, g.key
	low, high := x86.Mask{Reg: 1}, x86.Mask{Reg: 2, Zero: true}
	if g.hasMasks() {
		g.vector(g.byKey(x86.Vpcmpd, x86.Vpcmpq), x86.Reg(1), v, pivots, less)
		g.general(x86.KmovqOut, mask, x86.Reg(1))
	} else {
		g.vector(g.byKey(x86.Vpcmpgtd, x86.Vpcmpgtq), spare, pivots, v)
		g.vector(x86.Vmovmskps, mask, spare)
		scale = 4
	}
	g.Emit(x86.Popcnt, 4, below, mask)
	if g.compresses() {
		g.vector(x86.Vpcmpd, x86.Reg(2), v, pivots, notLess)
		g.EmitMasked(x86.Vpcompressd, g.size, high, spare, v)
		g.vector(x86.Vpermd, arranged, reversal, spare)
		g.EmitMasked(x86.Vpcompressd, g.size, low, arranged, v)
	} else {
		if g.hasMasks() { // the entries have 16 bytes
			g.Emit(x86.Add, 4, mask, mask)
		}
		g.vector(x86.Vpmovzxbd, spare, x86.Indexed(shuffles, mask, 8, 0))
		g.vector(x86.Vpermd, arranged, spare, v)
	}
	g.vector(x86.Vmovups, x86.Mem(writeFront, 0), arranged)
	g.vector(x86.Vmovups, x86.Mem(writeBack, int32(-g.size)), arranged)
	g.advance(below, scale, g.size)
}
