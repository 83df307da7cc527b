package sorting

import (
	"github.com/numjit/numjit/internal/algo/sorting/quick"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// MarkMembers writes to dst, which is bool, whether each of elements is in set, by a table
// of the set's span. Both are dense and of one KeyType for integers, and set has elements.
// It reports false, with nothing done, if the table would be too large to pay.
func MarkMembers(env *core.Env, dst, elements, set *core.Array) bool {
	if set.DType().ItemSize() == 4 {
		return markMembers(env, core.Elements[bool](dst), core.Elements[int32](elements), core.Elements[int32](set))
	}
	return markMembers(env, core.Elements[bool](dst), core.Elements[int64](elements), core.Elements[int64](set))
}

func markMembers[K quick.Key](env *core.Env, dst []bool, elements, set []K) bool {
	low, high := quick.New[K](quick.Team{Env: env}).Bounds(set)
	span := uint64(high) - uint64(low)
	if span > uint64(64*(len(elements)+len(set))) {
		return false
	}
	table := core.Scratch[uint64](env, int(span+1)/64+1) // a bit for each value, and a clear one for all others
	quick.Team{Env: env, Solo: true}.For(len(set), 1, func(lo, hi int) {
		for _, x := range set[lo:hi] {
			i := uint64(x) - uint64(low)
			table[i/64] |= 1 << (i % 64)
		}
	})
	parallel.For(env, len(elements), 1, func(lo, hi int) { lookUp(dst[lo:hi], elements[lo:hi], table, uint64(low), span+1) })
	return true
}

func lookUp[K quick.Key](dst []bool, elements []K, table []uint64, low, outside uint64) {
	for j, x := range elements[:len(dst)] {
		i := uint64(x) - low
		i += (outside - i) & -uint64(arith.OneIf(i > outside))
		dst[j] = table[i/64]>>(i%64)&1 != 0
	}
}
