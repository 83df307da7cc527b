package sorting

import (
	"math"
	"math/bits"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/parallel"
	"github.com/numjit/numjit/internal/sorting/quick"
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
	s := &search{NewRows(env, false).Add(sorted), NewRows(env, false).Add(needles), sorted.Size(), sorter, right}
	places := core.Elements[int64](dst)
	if len(s.sorted.columns) == 0 || len(places) == 0 {
		for i := range places {
			places[i] = int64(s.length * quick.Count(right))
		}
		return
	}
	steps := bits.Len(uint(s.length))
	var words []int64
	if len(s.sorted.columns) == 1 && len(places) > 8 && len(places)*steps > s.length {
		words = scratch[int64](env, dtype.Int64, s.length)
		parallel.For(env, len(words), 1, func(lo, hi int) {
			number(nil, words[lo:hi], lo)
			s.load(words[lo:hi], 0)
		})
	}
	parallel.For(env, len(places), float64(steps), func(lo, hi int) {
		n := min(abreast, hi-lo)
		memory := make([]int64, 2*n+2)
		for ; lo < hi; lo += n {
			found := places[lo:min(lo+n, hi)]
			keys := memory[:len(found)]
			number(nil, keys, lo)
			s.needles.load(keys, 0, keys)
			clear(found)
			if words != nil {
				searchWords(found, words, keys, right)
			} else {
				s.searchRows(found, keys, lo, memory[n:])
			}
		}
	})
}

// load replaces ranks by a column's words of the sorted rows.
func (s *search) load(ranks []int64, column int) {
	if s.sorter != nil {
		for i, rank := range ranks {
			if ranks[i] = s.sorter[rank]; uint64(ranks[i]) >= uint64(s.length) {
				fault.Raise(fault.Value, "searchsorted: sorter index out of range")
			}
		}
	}
	s.sorted.load(ranks, column, ranks)
}

// searchWords is the search among rows of one word that are all loaded.
func searchWords(found, words, keys []int64, right bool) {
	for i := 0; right && i < len(keys); i++ {
		keys[i]++ // what is not above a key is below the next one
	}
	for n := len(words); n > 0; n /= 2 {
		step(found, words[(n-1)/2:], keys, int64(n+1)/2)
	}
	for i := 0; right && i < len(keys); i++ {
		if keys[i] == math.MinInt64 { // there was no next one
			found[i] = int64(len(words))
		}
	}
}

// step moves each search on by half if the word that lies there is below its key.
func step(found, words, keys []int64, half int64) {
	keys = keys[:len(found)]
	for i, at := range found {
		found[i] = at + half&-int64(quick.Count(words[at] < keys[i]))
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
			passes := word < keys[i]
			if word == keys[i] {
				passes = s.precedes(found[i]+(n-1)/2, int64(first+i), pair)
			}
			found[i] += (n + 1) / 2 & -int64(quick.Count(passes))
		}
	}
}

// precedes reports whether a needle belongs after the row of some rank, whose first word it shares.
func (s *search) precedes(rank, needle int64, pair []int64) bool {
	for column := 1; column < len(s.sorted.columns); column++ {
		pair[0], pair[1] = rank, needle
		s.load(pair[:1], column)
		if s.needles.load(pair[1:], column, pair[1:]); pair[0] != pair[1] {
			return pair[0] < pair[1]
		}
	}
	return s.right
}
