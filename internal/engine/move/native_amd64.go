package move

import (
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
)

// AVX-512 can pack the chosen lanes of a vector. These functions take a mask 64 bytes at a time, while
// the results fit. They return how many of its bytes they have done, and how many of those were true.

// listBlocks starts ListTrue.
func listBlocks(positions []int, mask []byte, first int) (done, count int) {
	if cpu.Active != cpu.AVX512 {
		return 0, 0
	}
	return listWords(unsafe.Pointer(unsafe.SliceData(positions)), first, len(positions), mask)
}

// compressBlocks starts Compress, with room for so many items.
func compressBlocks(dst, src unsafe.Pointer, size, room int, mask []byte) (done, count int) {
	switch {
	case cpu.Active != cpu.AVX512:
	case size == 4:
		return compress4(dst, src, room, mask)
	case size == 8:
		return compress8(dst, src, room, mask)
	case size == 16:
		return compress16(dst, src, room, mask)
	}
	return 0, 0
}

// largestInBlocks returns how many of the words it has read, and the greatest of those.
func largestInBlocks(words []uint) (done int, top uint) {
	if done = len(words) &^ 31; done == 0 || cpu.Active != cpu.AVX512 {
		return 0, 0
	}
	return done, largestWord(words[:done])
}

//go:noescape
func largestWord(words []uint) uint

//go:noescape
func listWords(dst unsafe.Pointer, first, room int, mask []byte) (done, count int)

//go:noescape
func compress4(dst, src unsafe.Pointer, room int, mask []byte) (done, count int)

//go:noescape
func compress8(dst, src unsafe.Pointer, room int, mask []byte) (done, count int)

//go:noescape
func compress16(dst, src unsafe.Pointer, room int, mask []byte) (done, count int)
