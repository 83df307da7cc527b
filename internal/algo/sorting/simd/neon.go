package simd

import (
	"encoding/binary"
	"math/bits"

	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// A neon generates code for arm64, with vectors of 16 bytes.
type neon struct {
	a64.Assembler
	key int // in bytes
}

const neonBytes = 16

// The arguments, and the scratch memory.
var neonKeys, neonCount, neonPivot, neonScratch = a64.Reg(0), a64.Reg(1), a64.Reg(2), a64.Reg(26)

var loadVector, storeVector, loadPair, storePair = a64.Vldr.Of(16), a64.Vstr.Of(16), a64.Vldp.Of(16), a64.Vstp.Of(16)

func (g *neon) lanes() int { return neonBytes / g.key }

func (g *neon) function(body func()) (entry int) {
	g.Align(16)
	entry = g.Len()
	body()
	g.Emit(a64.Ret)
	return entry
}

// keyed emits an instruction at the size of the keys.
func (g *neon) keyed(op a64.Op, operands ...a64.Operand) { g.Emit(op.Of(g.key), operands...) }

// while repeats body as long as the address in from is below that in to.
func (g *neon) while(from, to a64.Operand, body func()) {
	top, end := g.NewLabel(), g.NewLabel()
	g.Emit(a64.Cmp, from, to)
	g.Jump(a64.HigherSame, end)
	g.Bind(top)
	body()
	g.Emit(a64.Cmp, from, to)
	g.Jump(a64.Lower, top)
	g.Bind(end)
}

// constant loads the vector whose lane i, of the given width, is at(i).
func (g *neon) constant(r a64.Operand, width int, at func(i int) int64) {
	var data []byte
	for i := range neonBytes / width {
		data = binary.LittleEndian.AppendUint64(data, uint64(at(i)))[:(i+1)*width]
	}
	g.Emit(loadVector, r, g.Const(data))
}

// past sets d to the address of the key that lies count after base.
func (g *neon) past(d, base, count a64.Operand) {
	g.Lea(d, a64.Indexed(base, count, bits.TrailingZeros(uint(g.key)), 0))
}

func (g *neon) recode() {
	const constants = 16 // in recodeArguments
	dst, src, end, word := a64.Reg(2), a64.Reg(3), a64.Reg(4), a64.Reg(5)
	before, fold, flip, after, x, sign := a64.Reg(0), a64.Reg(1), a64.Reg(2), a64.Reg(3), a64.Reg(4), a64.Reg(5)
	for i, r := range []a64.Operand{before, fold, flip, after} {
		g.Emit(a64.Ldr, word, a64.Mem(a64.Reg(0), constants+8*i))
		g.keyed(a64.Vdup, r, word)
	}
	g.Emit(a64.Ldp, dst, src, a64.Mem(a64.Reg(0), 0))
	g.past(end, src, neonCount)
	g.while(src, end, func() {
		g.Emit(loadVector, x, a64.Advancing(src, neonBytes))
		g.keyed(a64.Vadd, x, x, before)
		g.keyed(a64.Vsshr, sign, x, a64.Imm(int64(8*g.key-1)))
		g.Emit(a64.Vand, sign, sign, fold)
		g.Emit(a64.Veor, x, x, flip)
		g.Emit(a64.Veor, x, x, sign)
		g.keyed(a64.Vadd, x, x, after)
		g.Emit(storeVector, x, a64.Advancing(dst, neonBytes))
	})
}
