// Package simd generates the inner loops of a vector quicksort, for signed keys of 4
// or 8 bytes and for AVX2 or AVX-512. Package quick drives them, and has their twins in Go.
package simd

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/exec"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// CommonBlock is the bytes that Split takes at a time on every instruction set.
const CommonBlock = 256

// Kernels is the code for one key size and instruction set. Counts are in keys.
type Kernels struct {
	Lanes    int // the keys in a vector
	Capacity int // the most keys that SortFew takes

	code                    *exec.Code
	networks                [5]int // the entries, by the logarithm of the number of vectors
	split, ownSplit, recode int
}

// New returns the kernels, or nil if level has none or the system refuses to run them.
func New(level cpu.Level, keySize int) *Kernels {
	if level == cpu.Portable {
		return nil
	}
	g := &generator{key: keySize, size: 32, constants: map[string]x86.Operand{}}
	vectors := 8 // half of the registers
	if level == cpu.AVX512 {
		g.size, vectors = 64, 16
	}
	k := &Kernels{Lanes: g.lanes(), Capacity: vectors * g.lanes()}
	for i := 1; 1<<i <= vectors; i++ {
		k.networks[i] = g.function(func() { g.network(1 << i) })
	}
	k.split = g.function(func() { g.split(CommonBlock) })
	k.ownSplit = g.function(func() { g.split(vectors / 2 * g.size) })
	k.recode = g.function(g.recode)
	var err error
	k.code, err = exec.Load(g.Finish(), max(2*CommonBlock, vectors*g.size))
	if err != nil {
		return nil
	}
	return k
}

// SortFew sorts from 1 to Capacity keys.
func (k *Kernels) SortFew(keys unsafe.Pointer, n int) {
	vectors := max(1, bits.Len(uint(n-1))-bits.TrailingZeros(uint(k.Lanes)))
	k.code.Call(k.networks[vectors], keys, n, 0, 0)
}

// Split moves the keys below pivot to the front, and returns their number. It needs at
// least two CommonBlocks, and leaves the same arrangement on every instruction set.
func (k *Kernels) Split(keys unsafe.Pointer, n int, pivot int64) int {
	return int(k.code.Call(k.split, keys, n, int(pivot), 0))
}

// SplitFreely is Split for Capacity keys or more, in an arrangement of its own.
func (k *Kernels) SplitFreely(keys unsafe.Pointer, n int, pivot int64) int {
	return int(k.code.Call(k.ownSplit, keys, n, int(pivot), 0))
}

// A Recoding is a one-to-one map of keys: add Before, xor Fold if that is negative,
// xor Flip, and add After.
type Recoding struct{ Before, Fold, Flip, After int64 }

type recodeArguments struct {
	dst, src unsafe.Pointer
	Recoding
}

// Recode maps n keys, a positive multiple of Lanes, from src to dst.
func (k *Kernels) Recode(dst, src unsafe.Pointer, n int, r Recoding) {
	k.code.Call(k.recode, unsafe.Pointer(&recodeArguments{dst, src, r}), n, 0, 0)
}

type generator struct {
	x86.Assembler
	key, size int // in bytes, of a key and of a vector
	constants map[string]x86.Operand
}

// The predicates of AVX-512's comparisons.
var less, notLess, greater = x86.Imm(1), x86.Imm(5), x86.Imm(6)

func (g *generator) lanes() int { return g.size / g.key }

func (g *generator) hasMasks() bool { return g.size == 64 }

func (g *generator) function(body func()) (entry int) {
	g.Align(64)
	entry = g.Len()
	body()
	g.Emit(x86.Vzeroupper, 16)
	g.Emit(x86.Ret, 8)
	return entry
}

func (g *generator) vector(op x86.Op, operands ...x86.Operand) { g.Emit(op, g.size, operands...) }

func (g *generator) general(op x86.Op, operands ...x86.Operand) { g.Emit(op, 8, operands...) }

// byKey chooses between the forms of an instruction for 4 and 8 bytes.
func (g *generator) byKey(dword, qword x86.Op) x86.Op {
	if g.key == 4 {
		return dword
	}
	return qword
}

// while repeats body as long as the address in from is below that in to.
func (g *generator) while(from, to x86.Operand, body func()) {
	top, end := g.NewLabel(), g.NewLabel()
	g.general(x86.Cmp, from, to)
	g.Jump(x86.AboveEqual, end)
	g.Bind(top)
	body()
	g.general(x86.Cmp, from, to)
	g.Jump(x86.Below, top)
	g.Bind(end)
}

func (g *generator) constant(data []byte) x86.Operand {
	if _, known := g.constants[string(data)]; !known {
		g.constants[string(data)] = g.Const(data)
	}
	return g.constants[string(data)]
}

// dwords returns the constant vector whose dword i is at(i).
func (g *generator) dwords(at func(i int) int) x86.Operand {
	var data []byte
	for i := range g.size / 4 {
		data = binary.LittleEndian.AppendUint32(data, uint32(at(i)))
	}
	return g.constant(data)
}

// permutation returns the dword indices that fill each lane from the lane source(lane).
func (g *generator) permutation(source func(lane int) int) x86.Operand {
	per := g.key / 4
	return g.dwords(func(i int) int { return source(i/per)*per + i%per })
}

func (g *generator) recode() {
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
