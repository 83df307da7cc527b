package arrays

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Library records a call of run, which takes headers for arrays that are not empty. It must
// not fail or keep them. That suits an algorithm whose work outweighs a few headers.
func (r Recorder) Library(name string, run func(headers []*core.Array), arrays ...Array) {
	var words []ir.Ref
	caches := make([]headerCache, len(arrays))
	for i, a := range arrays {
		Require(!r.is(r.Size(a.Shape), 0))
		r.checkAligned(a)
		low, high := r.extent(a)
		words = append(words, slices.Concat([]ir.Ref{r.add(r.address(a), low), r.Op(ir.Sub, high, low), r.Op(ir.Neg, low)}, a.Shape, a.Strides)...)
		caches[i].dt, caches[i].rank = a.DType, a.Rank()
	}
	headers := make([]*core.Array, len(arrays))
	r.Call(name, ir.I64, func(args []uint64) uint64 {
		for i := range caches {
			n := 3 + 2*caches[i].rank
			headers[i], args = caches[i].get(args[:n]), args[n:]
		}
		run(headers)
		return 0
	}, words...)
}

// A headerCache keeps the headers of the last two places where an operand lay, as buffers take turns.
type headerCache struct {
	dt      dtype.DType
	rank    int
	words   [2][]uint64
	headers [2]*core.Array
}

// get takes the address of the lowest byte, the bytes from there, the offset of the first element, the shape and the strides.
func (c *headerCache) get(words []uint64) *core.Array {
	for i := range c.words {
		if slices.Equal(c.words[i], words) {
			return c.headers[i]
		}
	}
	var dims [2 * MaxAxes]int
	for i, n := range words[3:] {
		dims[i] = int(n)
	}
	h := core.Foreign(SliceAt[byte](words[0], words[1]), 0).View(c.dt, int(words[2]), dims[:c.rank], dims[c.rank:2*c.rank])
	c.words, c.headers = [2][]uint64{append(c.words[1][:0], words...), c.words[0]}, [2]*core.Array{h, c.headers[0]}
	return h
}

// checkAligned declines an array that Go cannot read as a slice of its elements.
func (r Recorder) checkAligned(a Array) {
	if !a.Escaped() {
		return
	}
	misplaced := r.Op(ir.And, r.address(a), r.Int(a.DType.Alignment()-1))
	for _, stride := range a.Strides {
		misplaced = r.Op(ir.Or, misplaced, r.Op(ir.And, stride, r.Int(a.DType.ItemSize()-1)))
	}
	Require(r.is(misplaced, 0))
}
