package sorting

import (
	"math/bits"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// abreast is how many binary searches take their steps together, so that their reads overlap.
const abreast = 64

// A search looks for needles among sorted rows of the same dtype.
type search struct {
	sorted, needles *Rows
	length          int
	sorter          []int64 // if not nil, the positions that put the rows in order
	right           bool
}

// Search writes to dst, which is int64, where each element of the vector needles belongs
// in the vector sorted: before its equals, or to their right.
func Search(env *core.Env, dst, sorted, needles *core.Array, sorter []int64, right bool) {
	places := core.Elements[int64](dst)
	if sorter == nil && searchNumbers(env, places, sorted, needles, right) {
		return
	}
	s := &search{NewRows(env, false).Add(sorted), NewRows(env, false).Add(needles), sorted.Size(), sorter, right}
	if len(s.sorted.columns) == 0 || len(places) == 0 {
		for i := range places {
			places[i] = int64(s.length * arith.OneIf(right))
		}
		return
	}
	if s.length <= max(batch, len(places)) { // longer ones are checked as far as they are used
		s.checkPositions(sorter)
	}
	parallel.For(env, len(places), 3*float64(bits.Len(uint(s.length))), func(lo, hi int) {
		n := min(abreast, hi-lo)
		memory := make([]int64, 2*n+2)
		for ; lo < hi; lo += n {
			found := places[lo:min(lo+n, hi)]
			keys := memory[:len(found)]
			number(nil, keys, lo)
			s.needles.load(keys, 0, keys)
			clear(found)
			s.searchRows(found, keys, lo, memory[n:])
		}
	})
}

// load replaces ranks by a column's words of the sorted rows.
func (s *search) load(ranks []int64, column int) {
	if s.sorter != nil {
		for i, rank := range ranks {
			ranks[i] = s.sorter[rank]
		}
		s.checkPositions(ranks)
	}
	s.sorted.load(ranks, column, ranks)
}

func (s *search) checkPositions(positions []int64) {
	for _, position := range positions {
		if uint64(position) >= uint64(s.length) {
			fault.Raise(fault.Value, "searchsorted: sorter index %d is out of range for %d elements", position, s.length)
		}
	}
}

// searchRows searches for the needles from first on, whose first words are keys.
func (s *search) searchRows(found, keys []int64, first int, memory []int64) {
	pair, words := memory[:2], memory[2:][:len(found)]
	for n := int64(s.length); n > 0; n /= 2 {
		for i, at := range found {
			words[i] = at + (n-1)/2
		}
		s.load(words, 0)
		for i, word := range words {
			if word == keys[i] && s.precedes(found[i]+(n-1)/2, int64(first+i), pair) {
				found[i] += (n + 1) / 2
			}
			found[i] += (n + 1) / 2 & -int64(arith.OneIf(word < keys[i]))
		}
	}
}

// precedes reports whether a needle belongs after the row of some rank, whose first word it shares.
func (s *search) precedes(rank, needle int64, pair []int64) bool {
	for column := 1; column < len(s.sorted.columns); column++ {
		pair[0], pair[1] = rank, needle
		s.load(pair[:1], column)
		s.needles.load(pair[1:], column, pair[1:])
		if pair[0] != pair[1] {
			return pair[0] < pair[1]
		}
	}
	return s.right
}
