package simd

import (
	"encoding/binary"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// An avx generates code for AVX2 or AVX-512.
type avx struct {
	x86.Assembler
	key, size int // in bytes, of a key and of a vector
	constants map[string]x86.Operand
}

// The predicates of AVX-512's comparisons.
var less, notLess, greater = x86.Imm(1), x86.Imm(5), x86.Imm(6)

func (g *avx) lanes() int { return g.size / g.key }

func (g *avx) hasMasks() bool { return g.size == 64 }

func (g *avx) function(body func()) (entry int) {
	g.Align(64)
	entry = g.Len()
	body()
	g.Emit(x86.Vzeroupper, 16)
	g.Emit(x86.Ret, 8)
	return entry
}

func (g *avx) vector(op x86.Op, operands ...x86.Operand) { g.Emit(op, g.size, operands...) }

func (g *avx) general(op x86.Op, operands ...x86.Operand) { g.Emit(op, 8, operands...) }

// byKey chooses between the forms of an instruction for 4 and 8 bytes.
func (g *avx) byKey(dword, qword x86.Op) x86.Op {
	if g.key == 4 {
		return dword
	}
	return qword
}

// while repeats body as long as the address in from is below that in to.
func (g *avx) while(from, to x86.Operand, body func()) {
	top, end := g.NewLabel(), g.NewLabel()
	g.general(x86.Cmp, from, to)
	g.Jump(x86.AboveEqual, end)
	g.Bind(top)
	body()
	g.general(x86.Cmp, from, to)
	g.Jump(x86.Below, top)
	g.Bind(end)
}

func (g *avx) constant(data []byte) x86.Operand {
	if _, known := g.constants[string(data)]; !known {
		g.constants[string(data)] = g.Const(data)
	}
	return g.constants[string(data)]
}

// dwords returns the constant vector whose dword i is at(i).
func (g *avx) dwords(at func(i int) int) x86.Operand {
	var data []byte
	for i := range g.size / 4 {
		data = binary.LittleEndian.AppendUint32(data, uint32(at(i)))
	}
	return g.constant(data)
}

// permutation returns the dword indices that fill each lane from the lane source(lane).
func (g *avx) permutation(source func(lane int) int) x86.Operand {
	per := g.key / 4
	return g.dwords(func(i int) int { return source(i/per)*per + i%per })
}

func (g *avx) recode() {
	const dst, src, constants = 0, 8, 16 // in recodeArguments
	before, fold, flip, after, zero, x, sign := x86.Reg(0), x86.Reg(1), x86.Reg(2), x86.Reg(3), x86.Reg(4), x86.Reg(5), x86.Reg(6)
	for i, r := range []x86.Operand{before, fold, flip, after} {
		g.vector(g.byKey(x86.Vpbroadcastd, x86.Vpbroadcastq), r, x86.Mem(x86.RDI, int32(constants+8*i)))
	}
	g.vector(x86.Vpxor, zero, zero, zero)
	g.general(x86.Mov, x86.R8, x86.Mem(x86.RDI, dst))
	g.general(x86.Mov, x86.R9, x86.Mem(x86.RDI, src))
	g.general(x86.Xor, x86.RAX, x86.RAX)
	add := g.byKey(x86.Vpaddd, x86.Vpaddq)
	g.while(x86.RAX, x86.RSI, func() {
		g.vector(add, x, before, x86.Indexed(x86.R9, x86.RAX, g.key, 0))
		if g.hasMasks() {
			g.vector(g.byKey(x86.Vpsrad, x86.Vpsraq), sign, x, x86.Imm(int32(8*g.key-1)))
		} else {
			g.vector(g.byKey(x86.Vpcmpgtd, x86.Vpcmpgtq), sign, zero, x)
		}
		g.vector(x86.Vpand, sign, sign, fold)
		g.vector(x86.Vpxor, x, x, flip)
		g.vector(x86.Vpxor, x, x, sign)
		g.vector(add, x, x, after)
		g.vector(x86.Vmovups, x86.Indexed(x86.R8, x86.RAX, g.key, 0), x)
		g.general(x86.Add, x86.RAX, x86.Imm(int32(g.lanes())))
	})
}
