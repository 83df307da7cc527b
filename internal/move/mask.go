package move

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/parallel"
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

// TruePositions returns the positions of those bytes, as int64.
func TruePositions(env *core.Env, mask []byte) *core.Array {
	const length = 1 << 15 // of the parts that threads share out
	parts := (len(mask) + length - 1) / length
	part := func(i int) []byte { return mask[i*length : min((i+1)*length, len(mask))] }
	starts := make([]int, parts+1)
	parallel.For(env, parts, 0.1*length, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			starts[i+1] = CountTrue(part(i))
		}
	})
	for i := range parts {
		starts[i+1] += starts[i]
	}
	result := core.Uninitialised(env, dtype.Int64, []int{starts[parts]}, nil)
	positions := core.Elements[int](result)
	parallel.For(env, parts, 0.5*length, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			listTrue(positions[starts[i]:starts[i+1]], part(i), i*length)
		}
	})
	return result
}

func listTrue(positions []int, mask []byte, first int) {
	next := 0
	for i := 0; i < len(mask); i += 64 {
		for set := pack(mask[i:min(i+64, len(mask))]); set != 0; set &= set - 1 {
			positions[next] = first + i + bits.TrailingZeros64(set)
			next++
		}
	}
}
