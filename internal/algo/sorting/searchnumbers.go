package sorting

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
)

type realNumber interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// searchNumbers is Search for dense elements that Go can compare. It reports whether they are such.
func searchNumbers(env *core.Env, places []int64, sorted, needles *core.Array, right bool) bool {
	search := numberSearches[sorted.DType()]
	if sorted.DType().IsTime() {
		search = searchAs[int64]
	}
	if search == nil || !sorted.Is(core.CContiguous) || !sorted.Aligned() {
		return false
	}
	search(env, places, sorted, needles, right)
	return true
}

var numberSearches = map[dtype.DType]func(*core.Env, []int64, *core.Array, *core.Array, bool){
	dtype.Int8: searchAs[int8], dtype.Int16: searchAs[int16], dtype.Int32: searchAs[int32], dtype.Int64: searchAs[int64],
	dtype.Uint8: searchAs[uint8], dtype.Uint16: searchAs[uint16], dtype.Uint32: searchAs[uint32], dtype.Uint64: searchAs[uint64],
	dtype.Float32: searchAs[float32], dtype.Float64: searchAs[float64],
}

func searchAs[T realNumber](env *core.Env, places []int64, sorted, needles *core.Array, right bool) {
	all, keys, isTime := core.Elements[T](sorted), core.Elements[T](needles), sorted.DType().IsTime()
	numbers := all // NaN and NaT, at the end, do not compare as they sort
	if len(all) > 0 && isMissing(all[len(all)-1], isTime) {
		numbers = all[:sort.Search(len(all), func(i int) bool { return isMissing(all[i], isTime) })]
	}
	missingPlace := int64(len(numbers) + (len(all)-len(numbers))*arith.OneIf(right))
	b := bisection[T]{numbers, missingPlace, isTime, right}
	if len(places) <= abreast {
		b.search(places, keys)
		return
	}
	parallel.For(env, len(places), float64(1+bits.Len(uint(len(all)))), func(lo, hi int) {
		for ; lo < hi; lo += abreast {
			b.search(places[lo:min(lo+abreast, hi)], keys[lo:min(lo+abreast, hi)])
		}
	})
}

func isMissing[T realNumber](x T, isTime bool) bool {
	return math.IsNaN(float64(x)) || isTime && int64(x) == math.MinInt64
}

type bisection[T realNumber] struct {
	numbers       []T
	missingPlace  int64
	isTime, right bool
}

func (b bisection[T]) search(places []int64, keys []T) {
	numbers, first := b.numbers, 0
	if len(keys) == abreast && slices.IsSorted(keys) && !isMissing(keys[0], b.isTime) { // they all lie between the outer two
		var ends [2]int64
		b.search(ends[:], []T{keys[0], keys[len(keys)-1]})
		numbers, first = numbers[ends[0]:max(ends[0], ends[1])], int(ends[0])
	}
	clear(places)
	for n := len(numbers); n > 0; n /= 2 {
		if b.right {
			stepRight(places, numbers[(n-1)/2:], keys, int64(n+1)/2)
		} else {
			stepLeft(places, numbers[(n-1)/2:], keys, int64(n+1)/2)
		}
	}
	for i, key := range keys {
		places[i] += int64(first)
		if isMissing(key, b.isTime) {
			places[i] = b.missingPlace
		}
	}
}

// stepLeft moves each search on by half if the number that lies there is below its key.
func stepLeft[T realNumber](places []int64, numbers, keys []T, half int64) {
	keys = keys[:len(places)]
	for i, at := range places {
		places[i] = at + half&-int64(arith.OneIf(numbers[at] < keys[i]))
	}
}

func stepRight[T realNumber](places []int64, numbers, keys []T, half int64) {
	keys = keys[:len(places)]
	for i, at := range places {
		places[i] = at + half&-int64(arith.OneIf(numbers[at] <= keys[i]))
	}
}
