package np

import (
	"math"
	"sync/atomic"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
)

// A constant is a Go number as an operand that kernels only ever read.
type constant struct {
	constantKey
	array *core.Array
}

type constantKey struct {
	bits    uint64
	isFloat bool
	dtype   dtype.DType
}

// constants holds some recent ones, as a program makes the same calls again and again.
var constants [256]atomic.Pointer[constant]

// constant is scalar for an array that nobody writes to or hands out, and so may be shared.
func (c *call) constant(x any, dt dtype.DType) *core.Array {
	key := constantKey{dtype: dt}
	switch x := x.(type) {
	case int:
		key.bits = uint64(x)
	case float64:
		key.bits, key.isFloat = math.Float64bits(x), true
	default:
		return newScalar(nil, x, dt)
	}
	slot := &constants[(key.bits^key.bits>>32+uint64(dt.Num())<<24)*0x9E3779B97F4A7C15>>56]
	known := slot.Load()
	if known == nil || known.constantKey != key {
		known = &constant{key, newScalar(nil, x, dt)}
		slot.Store(known)
	}
	return known.array
}
