package move

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// pack returns a bit for each of up to 64 bytes, set if the byte is not zero.
func pack(mask []byte) (set uint64) {
	const low7, high, squeeze = 0x7f7f7f7f7f7f7f7f, 0x8080808080808080, 0x0002040810204081
	i := 0
	for ; i+8 <= len(mask); i += 8 {
		word := binary.LittleEndian.Uint64(mask[i:])
		set |= ((word&low7 + low7 | word) & high * squeeze) >> 56 << (i & 63)
	}
	for ; i < len(mask); i++ {
		set |= uint64(min(mask[i], 1)) << (i & 63)
	}
	return set
}

// CountTrue returns the number of bytes in mask that are not zero.
func CountTrue(mask []byte) int {
	return len(mask) - bytes.Count(mask, []byte{0})
}

var zeros [4096]byte

// AnyTrue reports whether some byte of mask is not zero. It stops soon after the first.
func AnyTrue(mask []byte) bool {
	for part := range slices.Chunk(mask, len(zeros)) {
		if !bytes.Equal(part, zeros[:len(part)]) {
			return true
		}
	}
	return false
}

// TruePositions returns the positions of those bytes, as int64.
func TruePositions(env *core.Env, mask []byte) *core.Array {
	starts := partStarts(env, mask)
	result := core.Uninitialised(env, dtype.Int64, starts[len(starts)-1:], nil)
	positions := core.Elements[int](result)
	parallel.For(env, len(starts)-1, 0.5*partLength, func(lo, hi int) {
		listTrue(positions[starts[lo]:starts[hi]], parts(mask, lo, hi), lo*partLength)
	})
	return result
}

// Select returns a copy of the elements of the vector src where mask is not zero.
func Select(env *core.Env, src *core.Array, mask []byte) *core.Array {
	starts := partStarts(env, mask)
	result := core.Uninitialised(env, src.DType(), starts[len(starts)-1:], nil)
	transfer(env, src, result, mask, starts, false)
	return result
}

// Place is the reverse of Select. src is dense, and has one element for each true byte of
// mask. dst is dense too, and shares memory with neither.
func Place(env *core.Env, dst, src *core.Array, mask []byte) {
	transfer(env, dst, src, mask, partStarts(env, mask), true)
}

// transfer copies between the elements of the vector whole where mask is not zero, and those of chosen.
func transfer(env *core.Env, whole, chosen *core.Array, mask []byte, starts []int, toWhole bool) {
	size, stride := whole.DType().ItemSize(), whole.Strides()[0]
	core.Guard(func() {
		parallel.For(env, len(starts)-1, (0.5+0.05*float64(size))*partLength, func(lo, hi int) {
			var space [64]int
			rest := parts(mask, lo, hi)
			for at, next := lo*partLength, starts[lo]; len(rest) > 0 && next < starts[hi]; at += 64 {
				n := min(64, len(rest))
				set := pack(rest[:n])
				rest = rest[n:]
				count, base, packed := bits.OnesCount64(set), whole.At(at*stride), chosen.At(next*size)
				next += count
				if first := bits.TrailingZeros64(set); stride == size && count > 4 && bits.Len64(set)-first == count {
					to, from := bytesAt(packed, 0, count*size), bytesAt(base, first*size, count*size)
					if toWhole {
						to, from = from, to
					}
					copy(to, from)
					continue
				}
				offsets := space[:count]
				for i := range offsets {
					offsets[i] = bits.TrailingZeros64(set) * stride
					set &= set - 1
				}
				if toWhole {
					scatter(base, packed, offsets, 1, size, size)
				} else {
					gatherItems(packed, base, offsets, size)
				}
			}
		})
	}, whole, chosen)
}

// partLength is that of the parts of a mask that threads share out.
const partLength = 1024

func parts(mask []byte, lo, hi int) []byte {
	return mask[lo*partLength : min(hi*partLength, len(mask))]
}

// partStarts returns how many bytes are true before each part of mask, and then in all.
func partStarts(env *core.Env, mask []byte) []int {
	starts := make([]int, arith.CeilDiv(len(mask), partLength)+1)
	parallel.For(env, len(starts)-1, 0.04*partLength, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			starts[i+1] = CountTrue(parts(mask, i, i+1))
		}
	})
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	return starts
}

// listTrue fills offsets with the positions of the true bytes, counted from first.
func listTrue(offsets []int, mask []byte, first int) {
	next := 0
	for i := 0; i < len(mask) && next < len(offsets); i += 64 {
		for set := pack(mask[i:min(i+64, len(mask))]); set != 0; set &= set - 1 {
			offsets[next] = first + i + bits.TrailingZeros64(set)
			next++
		}
	}
}
