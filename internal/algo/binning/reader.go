package binning

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/kernel"
)

// block is how many elements are handled at a time.
const block = 2048

// A Number is a type in which elements are read and added up.
type Number interface{ int | float64 | complex128 }

// A reader gives one goroutine the elements of a vector of any dtype and stride as T,
// a block at a time, so that no converted copy of the whole is needed.
type reader[T Number] struct {
	vector  *core.Array
	direct  []T
	scratch *core.Array
}

func newReader[T Number](vector *core.Array) reader[T] {
	dt := dtype.Of[T]()
	if vector.DType() == dt && vector.IsSlice() {
		return reader[T]{direct: core.Elements[T](vector)}
	}
	return reader[T]{vector: vector, scratch: core.Uninitialised(nil, dt, []int{min(block, vector.Size())}, nil)}
}

// read returns n elements from start on, which are valid until the next read.
func (r *reader[T]) read(start, n int) []T {
	if r.scratch == nil {
		return r.direct[start : start+n]
	}
	dst := r.scratch.Slice(0, 0, n, 1)
	kernel.Copy(nil, dst, r.vector.Slice(0, start, n, 1))
	return core.Elements[T](dst)
}
