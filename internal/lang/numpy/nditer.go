package numpy

import (
	"slices"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// An nditer stands at an element, which a for loop or iternext moves on.
type nditer struct {
	*walk
	operands value.Tuple
	numbered layout.Order // of the axes in the attribute index
	memory   bool         // whether it follows the order of memory
	started  bool         // whether a loop has had the element at next
}

func defineNDIter() {
	// A loop calls these for each element, so they skip reflection.
	bind.Invoker(func(f func(*nditer) raw, a []any, _ []np.Option) any { return f(a[0].(*nditer)) })
	bind.Invoker(func(f func(*nditer) bool, a []any, _ []np.Option) any { return f(a[0].(*nditer)) })
	t := bind.Class[*nditer]("numpy", "nditer")
	bind.Constructor(t, row{"nditer(op, flags=None, op_flags=None, order='K')", newNditer})
	t.GetItem = func(r *value.Run, x, i any) any { return value.GetItem(r, x.(*nditer).views(), i) }
	t.SetItem = func(r *value.Run, x, i, item any) { value.SetItem(r, t.GetItem(r, x, i), value.Ellipsis, item) }
	bind.Properties(t, func() []row {
		return []row{
			{"multi_index", func(it *nditer) raw { return it.position() }},
			{"index", (*nditer).flatIndex},
			{"iterindex", func(it *nditer) int { return it.next }},
			{"itersize", func(it *nditer) int { return it.size() }},
			{"finished", (*nditer).finished},
			{"operands", func(it *nditer) raw { return it.operands }},
			{"value", func(it *nditer) raw { return it.current() }},
		}
	})
	bind.Methods(t, func() []row {
		return []row{
			{"iternext(self)", func(it *nditer) bool { it.next++; return !it.finished() }},
			{"reset(self)", func(it *nditer) { it.next, it.started = 0, false }},
			{"close(self)", func(*nditer) {}},
			{"__enter__(self)", func(it *nditer) raw { return it }},
			{"__exit__(self, *exception)", func(*nditer, raw) {}},
		}
	})
}

func newNditer(r *value.Run, op raw, flags []string, operandFlags raw, order string) raw {
	for _, flag := range flags {
		if !slices.Contains([]string{"multi_index", "c_index", "f_index", "zerosize_ok"}, flag) {
			value.Raise(value.NotImplementedError, "nditer() does not support the flag '%s'", flag)
		}
	}
	given, several := value.Items(op)
	if !several {
		given = []any{op}
	}
	it := &nditer{operands: withOutputs(r, given), memory: order == "K"}
	it.walk = broadcastWalk(it.operands)
	if it.size() == 0 && !slices.Contains(flags, "zerosize_ok") {
		value.Raise(value.ValueError, "Iteration of zero-sized operands is not enabled")
	}
	for i, x := range given {
		if x != nil && operandFlags == nil {
			it.arrays[i] = np.BroadcastTo(it.arrays[i], it.shape) // read-only
		}
	}
	it.numbered = it.order
	if slices.Contains(flags, "f_index") {
		it.numbered = layout.Fortran(len(it.shape))
	}
	switch order {
	case "F":
		it.order = layout.Fortran(len(it.shape))
	case "K":
		var layouts []layout.Strided
		for _, a := range it.arrays {
			layouts = append(layouts, header(a).Strided())
		}
		it.order = layout.Common(nil, len(it.shape), layouts...)
	}
	return it
}

// withOutputs returns the operands as arrays, with a new one for each None.
func withOutputs(r *value.Run, given []any) value.Tuple {
	operands, inputs := make(value.Tuple, len(given)), []any{}
	for i, x := range given {
		if x != nil {
			operands[i] = toArray(r, x)
			inputs = append(inputs, operands[i])
		}
	}
	for i, x := range operands {
		if x == nil {
			dt := np.ResultType(inputs...)
			operands[i] = value.CallWith(r, value.GetAttr(r, numpy, "zeros"), value.TupleOf(broadcastWalk(inputs).shape), dt)
		}
	}
	return operands
}

func (it *nditer) finished() bool { return it.next >= it.size() }

// position is the index of the current element. In memory order, axes that every array
// runs backwards along are reversed.
func (it *nditer) position() value.Tuple {
	if it.finished() {
		value.Raise(value.ValueError, "Iterator is past the end")
	}
	index := it.index(it.next)
	for axis, n := range it.shape {
		stride := func(a *np.Array) int { return header(a).Strides()[axis] }
		if it.memory && slices.ContainsFunc(it.arrays, func(a *np.Array) bool { return stride(a) < 0 }) &&
			!slices.ContainsFunc(it.arrays, func(a *np.Array) bool { return stride(a) > 0 }) {
			index[axis] = n - 1 - index[axis].(int)
		}
	}
	return index
}

func (it *nditer) flatIndex() (flat int) {
	index := it.position()
	for _, axis := range it.numbered {
		flat = flat*it.shape[axis] + index[axis].(int)
	}
	return flat
}

func (it *nditer) views() value.Tuple {
	index, views := it.position(), make(value.Tuple, len(it.arrays))
	for i, a := range it.arrays {
		offset := 0
		for axis, stride := range header(a).Strides() {
			offset += index[axis].(int) * stride
		}
		views[i] = (*np.Array)(header(a).View(a.DType(), offset, nil, nil))
	}
	return views
}

func (it *nditer) current() any {
	views := it.views()
	if len(views) == 1 {
		return views[0]
	}
	return views
}

// Next implements value.Iterator.
func (it *nditer) Next(*value.Run) (any, bool) {
	if it.started {
		it.next++
	}
	it.started = true
	if it.finished() {
		return nil, false
	}
	return it.current(), true
}
