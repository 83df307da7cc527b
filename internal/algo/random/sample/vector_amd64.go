package sample

import (
	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/base/cpu"
)

// vectorKeep is keep for the first words, if the integers have 64 bits.
func vectorKeep[T Unsigned](dst []T, words []uint32, low, limit uint64, masked bool) (used, kept int) {
	wide, n := bitgen.Words[uint64](dst), len(words)&^7
	switch {
	case cpu.Active < cpu.AVX512 || len(wide) != len(dst) || n == 0:
		return 0, 0
	case masked:
		return n, keepMaskedAVX512(&wide[0], &words[0], n, low, maskFor(limit), limit)
	case limit == 1<<32-1:
		return 0, 0
	}
	return n, keepScaledAVX512(&wide[0], &words[0], n, low, limit+1, 1<<32%(limit+1)<<32)
}

// vectorPlace does the start of Place, and returns how many elements that was.
func vectorPlace(x []float64, loc, scale float64) int {
	n := len(x) &^ 3
	if cpu.Active < cpu.AVX2 || n == 0 {
		return 0
	}
	placeAVX2(&x[0], n, loc, scale)
	return n
}

// vectorPolarFactors replaces the first logs by their polarFactor, and returns how many.
func vectorPolarFactors(logs, squares []float64) int {
	n := len(logs) &^ 3
	if cpu.Active < cpu.AVX2 || n == 0 {
		return 0
	}
	polarFactorsAVX2(&logs[0], &squares[0], n)
	return n
}

//go:noescape
func polarFactorsAVX2(logs, squares *float64, n int)

//go:noescape
func keepMaskedAVX512(dst *uint64, words *uint32, n int, low, mask, limit uint64) int

// keepScaledAVX512 takes the threshold in the high half of a word.
//
//go:noescape
func keepScaledAVX512(dst *uint64, words *uint32, n int, low, scale, threshold uint64) int

//go:noescape
func placeAVX2(x *float64, n int, loc, scale float64)
