package sorting

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/sorting/quick"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// Compact returns the first of each run of equals in a sorted, dense vector of a KeyType,
// which has elements. NaNs are one run. It overwrites the vector, and may return it.
func Compact(env *core.Env, sorted *core.Array) *core.Array {
	var n int
	switch dt := sorted.DType(); {
	case dt == dtype.Float32:
		n = compact(env, core.Elements[float32](sorted))
	case dt == dtype.Float64:
		n = compact(env, core.Elements[float64](sorted))
	case dt.ItemSize() == 4:
		n = compact(env, core.Elements[int32](sorted))
	default:
		n = compact(env, core.Elements[int64](sorted))
	}
	if n == sorted.Size() {
		return sorted
	}
	distinct := core.Uninitialised(env, sorted.DType(), []int{n}, nil)
	copy(core.Elements[byte](distinct), core.Elements[byte](sorted))
	return distinct
}

func compact[T realNumber](env *core.Env, sorted []T) int {
	const polled = 1 << 18
	kept, previous := 1, sorted[0]
	for i := 1; i < len(sorted) && !isMissing(previous, false); i++ {
		if i%polled == 0 {
			env.Poll()
		}
		x := sorted[i]
		sorted[kept] = x
		kept += arith.OneIf(x != previous)
		previous = x
	}
	return kept
}

// A Tally gives the results of NumPy's unique from a table with an entry for each value.
// All but the values are int64.
type Tally interface {
	Values() *core.Array
	Counts() *core.Array
	Indices() *core.Array
	Inverse() *core.Array
}

// NewTally counts dense integers of a KeyType. It returns nil if their span is too wide.
func NewTally(env *core.Env, a *core.Array) Tally {
	if a.DType().ItemSize() == 4 {
		return newTally[int32](env, a)
	}
	return newTally[int64](env, a)
}

type tally[K quick.Key] struct {
	env    *core.Env
	source *core.Array
	low    K
	table  []uint32 // from low on: the counts, and then each value's rank

	values, counts *core.Array
}

func newTally[K quick.Key](env *core.Env, a *core.Array) Tally {
	const widest = 1 << 21 // a larger table misses the cache
	low, table := quick.New[K](quick.Team{Env: env}).Tally(core.Elements[K](a), 0, min(widest, 2*a.Size()))
	if table == nil || low < 0 && a.DType().Kind() == dtype.KindUint {
		return nil
	}
	n := 0
	for _, count := range table {
		n += arith.OneIf(count != 0)
	}
	t := &tally[K]{env, a, low, table, core.Uninitialised(env, a.DType(), []int{n}, nil), core.Uninitialised(env, dtype.Int64, []int{n}, nil)}
	values, counts, rank := core.Elements[K](t.values), core.Elements[int64](t.counts), 0
	for i, count := range table { // the last count is not 0
		values[rank], counts[rank], table[i] = low+K(i), int64(count), uint32(rank)
		rank += arith.OneIf(count != 0)
	}
	return t
}

func (t *tally[K]) Values() *core.Array { return t.values }

func (t *tally[K]) Counts() *core.Array { return t.counts }

func (t *tally[K]) Indices() *core.Array {
	result := core.Uninitialised(t.env, dtype.Int64, t.counts.Shape(), nil)
	first, keys := core.Elements[int](result), core.Elements[K](t.source)
	quick.Team{Env: t.env, Solo: true}.For(len(keys), 1, func(lo, hi int) {
		for i := len(keys) - 1 - lo; i >= len(keys)-hi; i-- {
			first[t.table[keys[i]-t.low]] = i
		}
	})
	return result
}

func (t *tally[K]) Inverse() *core.Array {
	result := core.Uninitialised(t.env, dtype.Int64, t.source.Shape(), nil)
	ranks, keys := core.Elements[int](result), core.Elements[K](t.source)
	quick.Team{Env: t.env}.For(len(keys), 1, func(lo, hi int) {
		for i, key := range keys[lo:hi] {
			ranks[lo+i] = int(t.table[key-t.low])
		}
	})
	return result
}
