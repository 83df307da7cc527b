package np

import (
	"iter"
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
)

// Rows iterates over the first axis, as Python's enumerate(a) does. Each row is a view.
// It fails if a has no axes.
func (a *Array) Rows() iter.Seq2[int, *Array] {
	a = a.Eval()
	n := a.Len()
	return func(yield func(int, *Array) bool) {
		for i := 0; i < n && yield(i, a.Index(i, Ellipsis)); i++ {
		}
	}
}

// Flat iterates over the elements of a in C order, converted as [Values] does. It copies
// a few thousand at a time, so a write during the loop may go unseen.
func Flat[T any](a *Array) iter.Seq[T] {
	a = a.Eval()
	return func(yield func(T) bool) { yieldElements(a, yield) }
}

func yieldElements[T any](a *Array, yield func(T) bool) bool {
	const block = 4096
	if a.Size() <= block {
		return !slices.ContainsFunc(Values[T](a), func(v T) bool { return !yield(v) })
	}
	if a.Len() == 1 {
		return yieldElements(a.Index(0), yield)
	}
	step := max(block/(a.Size()/a.Len()), 1)
	for i := 0; i < a.Len(); i += step {
		if !yieldElements(a.Index(Span(i, i+step)), yield) {
			return false
		}
	}
	return true
}

// NDEnumerate is [Flat] with the index of each element, in a slice that the next turn reuses.
func NDEnumerate[T any](a *Array) iter.Seq2[[]int, T] {
	elements, shape := Flat[T](a), a.Shape()
	return func(yield func([]int, T) bool) {
		index := make([]int, len(shape))
		for v := range elements {
			if !yield(index, v) {
				return
			}
			advance(index, shape)
		}
	}
}

// NDIndex iterates over the indices of a shape in C order, in a slice that the next turn
// reuses. It fails for a negative length.
func NDIndex(shape ...int) iter.Seq[[]int] {
	shape = slices.Clone(shape)
	size := layout.Bytes(shape, 1)
	return func(yield func([]int) bool) {
		index := make([]int, len(shape))
		for i := 0; i < size && yield(index); i++ {
			advance(index, shape)
		}
	}
}

// advance moves index to the next in C order.
func advance(index, shape []int) {
	for axis := len(index) - 1; axis >= 0; axis-- {
		if index[axis]++; index[axis] < shape[axis] {
			return
		}
		index[axis] = 0
	}
}
