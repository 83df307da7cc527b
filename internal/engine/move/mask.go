package move

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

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
		const word = bits.UintSize / 8
		done, top := 0, uint(0)
		if len(part) >= word { // or the pointer to a word would reach past the mask
			done, top = largestInBlocks(unsafe.Slice((*uint)(unsafe.Pointer(&part[0])), len(part)/word))
		}
		if rest := part[word*done:]; top != 0 || !bytes.Equal(rest, zeros[:len(rest)]) {
			return true
		}
	}
	return false
}

// TruePositions returns the positions of those bytes, as int64.
func TruePositions(env *core.Env, mask []byte) *core.Array {
	if len(mask) <= 16*partLength { // too few for threads
		result := core.Uninitialised(env, dtype.Int64, []int{CountTrue(mask)}, nil)
		ListTrue(core.Elements[int](result), mask, 0)
		return result
	}
	starts := partStarts(env, mask)
	result := core.Uninitialised(env, dtype.Int64, starts[len(starts)-1:], nil)
	positions := core.Elements[int](result)
	parallel.For(env, len(starts)-1, 0.5*partLength, func(lo, hi int) {
		ListTrue(positions[starts[lo]:starts[hi]], parts(mask, lo, hi), lo*partLength)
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
			if starts[lo] == starts[hi] {
				return
			} else if whole.DType().HasObject() {
				transferObjects(whole, chosen, chosen.At(starts[lo]*size), parts(mask, lo, hi), lo*partLength, toWhole)
				return
			}
			from := spaced{whole.At(lo * partLength * stride), size, stride}
			from.transfer(chosen.At(starts[lo]*size), starts[hi]-starts[lo], parts(mask, lo, hi), toWhole)
		})
	}, whole, chosen)
}

// transferObjects is transfer for the part of a mask that starts at an element, whose chosen ones lie at dense.
func transferObjects(whole, chosen *core.Array, dense unsafe.Pointer, mask []byte, first int, toWhole bool) {
	size, stride, positions := whole.DType().ItemSize(), whole.Strides()[0], make([]int, CountTrue(mask))
	if ListTrue(positions, mask, first); toWhole {
		route{whole, chosen}.scatter(whole.Data(), dense, positions, stride, size, size)
	} else {
		route{chosen, whole}.gather(dense, whole.Data(), positions, stride, size)
	}
}

// Compress copies the items of a size at src for which mask is not zero to dst, which has room for all. It returns how many they are.
func Compress(dst, src unsafe.Pointer, size int, mask []byte) int {
	return spaced{src, size, size}.transfer(dst, len(mask), mask, false)
}

// spaced is items of a size that lie stride bytes apart.
type spaced struct {
	first        unsafe.Pointer
	size, stride int
}

// transfer copies between the items for which mask is not zero, and at most room dense ones. It returns how many it has copied.
func (s spaced) transfer(dense unsafe.Pointer, room int, mask []byte, toSpaced bool) (total int) {
	var space [64]int
	at, size := 0, s.size
	if !toSpaced && s.stride == size {
		at, total = compressBlocks(dense, s.first, size, room, mask)
	}
	for ; at < len(mask) && total < room; at += 64 {
		set := pack(mask[at:min(at+64, len(mask))])
		count, base, packed := min(bits.OnesCount64(set), room-total), unsafe.Add(s.first, at*s.stride), unsafe.Add(dense, total*size)
		total += count
		if first := bits.TrailingZeros64(set); s.stride == size && count > 4 && bits.Len64(set)-first == count {
			to, from := bytesAt(packed, 0, count*size), bytesAt(base, first*size, count*size)
			if toSpaced {
				to, from = from, to
			}
			copy(to, from)
			continue
		}
		offsets := space[:count]
		for i := range offsets {
			offsets[i] = bits.TrailingZeros64(set)
			set &= set - 1
		}
		if toSpaced {
			scatter(base, packed, offsets, s.stride, size, size)
		} else {
			gatherItems(packed, base, offsets, s.stride, size)
		}
	}
	return total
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

// ListTrue sets positions, which must be long enough, to those of mask's true bytes, counted from first. It returns how many there are.
func ListTrue(positions []int, mask []byte, first int) (count int) {
	const sparse = 16 // of 64
	i, count := listBlocks(positions, mask, first)
	for ; i < len(mask) && count < len(positions); i += 64 {
		set, at := pack(mask[i:min(i+64, len(mask))]), first+i
		if bits.OnesCount64(set) <= sparse || len(positions)-count < 64+8 {
			for ; set != 0; set &= set - 1 {
				positions[count] = at + bits.TrailingZeros64(set)
				count++
			}
			continue
		}
		// Eight positions are written for each byte of the set, and the next byte's overwrite those that do not count.
		for range 8 {
			to, from := (*[8]int)(positions[count:]), &bitPositions[uint8(set)]
			to[0], to[1], to[2], to[3] = at+int(from[0]), at+int(from[1]), at+int(from[2]), at+int(from[3])
			to[4], to[5], to[6], to[7] = at+int(from[4]), at+int(from[5]), at+int(from[6]), at+int(from[7])
			count, set, at = count+int(from[8]), set>>8, at+8
		}
	}
	return count
}

// bitPositions holds, for each byte, those of its ones, and last how many there are.
var bitPositions = func() (table [256][9]uint8) {
	for b := range table {
		for set := uint8(b); set != 0; set &= set - 1 {
			table[b][table[b][8]] = uint8(bits.TrailingZeros8(set))
			table[b][8]++
		}
	}
	return table
}()
