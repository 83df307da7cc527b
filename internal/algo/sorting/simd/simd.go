// Package simd generates the inner loops of a vector quicksort, for signed keys of 4
// or 8 bytes and for AVX2, AVX-512 or NEON. Package quick drives them, and has their twins in Go.
package simd

import (
	"math/bits"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit"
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

// A generator emits the kernels for one instruction set.
type generator interface {
	function(body func()) (entry int)
	network(vectors int)
	split(block int)
	recode()
	Finish() []byte
}

// New returns the kernels, or nil if level has none or the system refuses to run them.
func New(level cpu.Level, keySize int) *Kernels {
	can := jit.CapabilitiesOf(level)
	size, vectors := can.VectorBytes, can.VectorRegisters/2
	var g generator
	switch level {
	case cpu.Portable:
		return nil
	case cpu.NEON:
		g = &neon{key: keySize}
	default:
		g = &avx{key: keySize, size: size, constants: map[string]x86.Operand{}}
	}
	k := &Kernels{Lanes: size / keySize, Capacity: vectors * size / keySize}
	for i := 1; 1<<i <= vectors; i++ {
		k.networks[i] = g.function(func() { g.network(1 << i) })
	}
	k.split = g.function(func() { g.split(CommonBlock) })
	k.ownSplit = g.function(func() { g.split(vectors / 2 * size) })
	k.recode = g.function(g.recode)
	var err error
	k.code, err = exec.Load("sort", g.Finish(), max(2*CommonBlock, vectors*size))
	if err != nil {
		return nil
	}
	return k
}

// SortFew sorts from 4 to Capacity keys.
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

// shuffleTable returns, for each mask of so many bits, the indices that arrange a vector:
// the lanes that the mask marks first, and the others reversed. A lane has per indices.
func shuffleTable(maskBits, lanes, per int) []byte {
	table := make([]byte, lanes*per<<maskBits)
	for mask := range 1 << maskBits {
		entry, front, back := table[mask*lanes*per:], 0, lanes
		for lane := range lanes {
			to := front
			if mask>>(lane*maskBits/lanes)&1 != 0 {
				front++
			} else {
				back--
				to = back
			}
			for i := range per {
				entry[to*per+i] = byte(lane*per + i)
			}
		}
	}
	return table
}
