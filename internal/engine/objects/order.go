package objects

import (
	"sort"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/govalue"
)

// A Less reports whether element i comes before element j.
type Less func(i, j int) bool

// Order returns the order of the elements of a dense vector of objects, strings or int64. In
// descending order the missing strings are still last.
func Order(env *core.Env, a *core.Array, descending bool) Less {
	var less Less
	switch a.DType().Kind() {
	case dtype.KindObject:
		values, holds := a.Objects(), test(govalue.Of(env), "<")
		less = func(i, j int) bool { return holds(values[i], values[j]) }
	case dtype.KindString:
		texts, t := a.Texts(), newStringType(env, a.DType())
		if descending {
			return func(i, j int) bool {
				return t.compare(texts[i], texts[j]) != 0 && !t.isMissing(texts[i]) && (t.isMissing(texts[j]) || texts[j] < texts[i])
			}
		}
		less = func(i, j int) bool { return t.compare(texts[i], texts[j]) < 0 }
		if !t.hasNA {
			less = func(i, j int) bool { return texts[i] < texts[j] }
		}
	default:
		ranks := core.Elements[int](a)
		less = func(i, j int) bool { return ranks[i] < ranks[j] }
	}
	if descending {
		return less.Reversed()
	}
	return less
}

// Reversed returns the opposite order.
func (less Less) Reversed() Less { return func(i, j int) bool { return less(j, i) } }

// Then returns the order in which next breaks the ties of less.
func (less Less) Then(next Less) Less {
	return func(i, j int) bool { return less(i, j) || !less(j, i) && next(i, j) }
}

// ArgSort fills each lane of positions, of the given length, with those that sort the same lane of
// the elements. It is a stable merge sort, which ends whatever the comparisons say.
func (less Less) ArgSort(env *core.Env, positions []int, length int) {
	spare := core.Make[int](env, length/2)
	for start := 0; start < len(positions); start += length {
		lane := positions[start:][:length]
		for i := range lane {
			lane[i] = start + i
		}
		env.Poll()
		less.sort(env, lane, spare)
		for i := range lane {
			lane[i] -= start
		}
	}
}

func (less Less) sort(env *core.Env, lane, spare []int) {
	half := len(lane) / 2
	if half == 0 {
		return
	}
	less.sort(env, lane[:half], spare)
	less.sort(env, lane[half:], spare)
	left, right := spare[:copy(spare, lane[:half])], lane[half:]
	for to := 0; len(left) > 0; to++ {
		if poll(env, to+1); len(right) > 0 && less(right[0], left[0]) {
			lane[to], right = right[0], right[1:]
		} else {
			lane[to], left = left[0], left[1:]
		}
	}
}

// Search fills places with where the elements from n on belong among the first n, which are in
// order: before their equals, or to their right.
func (less Less) Search(env *core.Env, places []int, n int, right bool) {
	for k := range places {
		poll(env, k)
		places[k] = sort.Search(n, func(i int) bool { return right && less(n+k, i) || !right && !less(i, n+k) })
	}
}

// Least fills positions with that of the first least element in each lane of the given length.
func (less Less) Least(env *core.Env, positions []int, length int) {
	for k := range positions {
		best := 0
		for i := 1; i < length; i++ {
			if poll(env, i-1); less(k*length+i, k*length+best) {
				best = i
			}
		}
		positions[k] = best
	}
}
