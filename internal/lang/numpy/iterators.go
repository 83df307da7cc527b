package numpy

import (
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A walk visits the positions of a shape. It is the state of np.broadcast and its kin.
type walk struct {
	shape  []int
	order  layout.Order // of the axes, slowest first
	arrays []*np.Array  // of that shape
	next   int
	item   func(r *value.Run, w *walk, index value.Tuple) any
}

func (w *walk) size() int { return layout.Size(w.shape) }

// index returns position number n.
func (w *walk) index(n int) value.Tuple {
	index := make(value.Tuple, len(w.shape))
	for _, axis := range slices.Backward(w.order) {
		length := max(w.shape[axis], 1)
		index[axis], n = n%length, n/length
	}
	return index
}

// Next implements value.Iterator.
func (w *walk) Next(r *value.Run) (any, bool) {
	if w.next >= w.size() {
		return nil, false
	}
	w.next++
	return w.item(r, w, w.index(w.next-1)), true
}

// elements returns what each array holds at an index.
func elements(r *value.Run, w *walk, index value.Tuple) any {
	items := make(value.Tuple, len(w.arrays))
	for i, a := range w.arrays {
		items[i] = getItem(r, a, index)
	}
	return items
}

func broadcastWalk(operands []any) *walk {
	w := &walk{arrays: np.BroadcastArrays(operands...), item: elements}
	if len(w.arrays) > 0 {
		w.shape = w.arrays[0].Shape()
	}
	w.order = layout.Identity(len(w.shape))
	return w
}

type (
	broadcast   struct{ *walk }
	ndIndex     struct{ *walk }
	ndEnumerate struct{ *walk }
)

func defineIterators() {
	bind.Constructor(bind.Class[ndIndex]("numpy", "ndindex"), row{"ndindex(*shape)", newNDIndex})
	bind.Constructor(bind.Class[ndEnumerate]("numpy", "ndenumerate"), row{"ndenumerate(arr)", newNDEnumerate})

	t := bind.Class[broadcast]("numpy", "broadcast")
	bind.Constructor(t, row{"broadcast(*arrays)", func(r *value.Run, args []raw) broadcast {
		var arrays []any
		for _, x := range args {
			if inner, ok := x.(broadcast); ok {
				arrays = append(arrays, value.TupleOf(inner.arrays)...)
			} else {
				arrays = append(arrays, toArray(r, x))
			}
		}
		if len(arrays) > layout.MaxAxes {
			value.Raise(value.ValueError, "Need at least 0 and at most %d array objects.", layout.MaxAxes)
		}
		return broadcast{broadcastWalk(arrays)}
	}})
	bind.Methods(t, func() []row { return []row{{"reset(self)", func(b broadcast) { b.next = 0 }}} })
	bind.Properties(t, func() []row {
		return []row{
			{"shape", func(b broadcast) []int { return b.shape }},
			{"size", broadcast.size},
			{"ndim|nd", func(b broadcast) int { return len(b.shape) }},
			{"index", func(b broadcast) int { return b.next }},
			{"iters", func(b broadcast) (flats []*flatIter) {
				for _, a := range b.arrays {
					flats = append(flats, &flatIter{array: a, next: b.next})
				}
				return flats
			}},
			{"numiter", func(b broadcast) int { return len(b.arrays) }},
		}
	})
}

func newNDIndex(r *value.Run, lengths raw) raw {
	shape := spreadInts(r, lengths)
	layout.Bytes(shape, 1)
	w := &walk{shape: shape, order: layout.Identity(len(shape)), item: func(_ *value.Run, _ *walk, index value.Tuple) any { return index }}
	return ndIndex{w}
}

func newNDEnumerate(a *np.Array) raw {
	w := broadcastWalk([]any{a})
	w.item = func(r *value.Run, _ *walk, index value.Tuple) any { return value.Tuple{index, getItem(r, a, index)} }
	return ndEnumerate{w}
}
