package bind

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/layout"
	"github.com/numjit/numjit/np"
)

// A walk visits the positions of a shape. It is the state of np.nditer and its kin.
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
	broadcast struct{ *walk }
	nditer    struct{ *walk }
)

func init() {
	functions(numpy, func() []row {
		return []row{{"ndindex(*shape)", ndindex}, {"ndenumerate(arr)", ndenumerate}}
	})

	t := class[broadcast]("numpy", "broadcast")
	constructor(t, row{"broadcast(*arrays)", func(operands []any) broadcast { return broadcast{broadcastWalk(operands)} }})
	properties(t, func() []row {
		return []row{
			{"shape", func(b broadcast) []int { return b.shape }},
			{"size", broadcast.size},
			{"ndim|nd", func(b broadcast) int { return len(b.shape) }},
			{"numiter", func(b broadcast) int { return len(b.arrays) }},
		}
	})

	t = class[nditer]("numpy", "nditer")
	constructor(t, row{"nditer(op, flags=None, op_flags=None, order='K')", newNditer})
	properties(t, func() []row {
		return []row{
			{"multi_index", func(it nditer) raw { return it.index(max(it.next-1, 0)) }},
			{"itersize", nditer.size},
		}
	})
	methods(t, func() []row {
		return []row{
			{"__enter__(self)", func(it nditer) nditer { return it }},
			{"__exit__(self, *exception)", func(nditer, raw) {}},
		}
	})
}

func ndindex(r *value.Run, lengths raw) raw {
	shape := spreadInts(r, lengths)
	layout.Bytes(shape, 1)
	w := &walk{shape: shape, order: layout.Identity(len(shape)), item: func(_ *value.Run, _ *walk, index value.Tuple) any { return index }}
	return value.NewIterator("ndindex", w.Next)
}

func ndenumerate(a *np.Array) raw {
	w := broadcastWalk([]any{a})
	w.item = func(r *value.Run, _ *walk, index value.Tuple) any { return value.Tuple{index, getItem(r, a, index)} }
	return value.NewIterator("ndenumerate", w.Next)
}

// newNditer offers the part of np.nditer that loops use: 0-d views, in the order of memory.
func newNditer(r *value.Run, op raw, flags []string, operandFlags raw, order string) nditer {
	for _, flag := range flags {
		if flag != "multi_index" && flag != "zerosize_ok" {
			value.Raise(value.NotImplementedError, "nditer() does not support the flag '%s'", flag)
		}
	}
	operands := []any{operand(r, op)}
	if items, ok := value.Items(op); ok {
		operands = operand(r, value.Tuple(items)).(value.Tuple)
	}
	w := broadcastWalk(operands)
	if w.size() == 0 && !slices.Contains(flags, "zerosize_ok") {
		value.Raise(value.ValueError, "Iteration of zero-sized operands is not enabled")
	}
	for i := 0; operandFlags == nil && i < len(w.arrays); i++ {
		w.arrays[i] = np.BroadcastTo(w.arrays[i], w.shape) // read-only
	}
	switch order {
	case "F":
		w.order = layout.Fortran(len(w.shape))
	case "K":
		var layouts []layout.Strided
		for _, a := range w.arrays {
			layouts = append(layouts, header(a).Strided())
		}
		w.order = layout.Common(nil, len(w.shape), layouts...)
	}
	w.item = func(r *value.Run, w *walk, index value.Tuple) any {
		if order == "K" {
			w.forwards(index)
		}
		views := elements(r, w, append(index, value.Ellipsis)).(value.Tuple)
		if len(views) == 1 {
			return views[0]
		}
		return views
	}
	return nditer{w}
}

// forwards mirrors index along the axes on which every array runs backwards through memory.
func (w *walk) forwards(index value.Tuple) {
	for axis, n := range w.shape {
		stride := func(a *np.Array) int { return header(a).Strides()[axis] }
		if slices.ContainsFunc(w.arrays, func(a *np.Array) bool { return stride(a) < 0 }) &&
			!slices.ContainsFunc(w.arrays, func(a *np.Array) bool { return stride(a) > 0 }) {
			index[axis] = n - 1 - index[axis].(int)
		}
	}
}
