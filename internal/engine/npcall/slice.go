package npcall

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/np"
)

// Resolve returns the positions that s selects from an axis of length n, as np finds them on a
// placeholder of bytes.
func Resolve(s np.Slice, n int) (start, count, step int) {
	line := new(core.Array)
	line.Describe(nil, dtype.Uint8, []int{n}, nil)
	line.PlaceAt(0)
	sliced := Header((*np.Array)(line).Index(s))
	if _, start = sliced.Origin(); sliced.Size() < 2 {
		return start, sliced.Size(), 1
	}
	return start, sliced.Size(), sliced.Strides()[0]
}
