// Package nditer is np.nditer and np.nested_iters.
//
// An iterator broadcasts its operands, and has one loop for each axis, in the order that was asked
// for. Unless it tracks a multi-index, it merges the loops that step evenly. An operand that must
// change its dtype is copied whole at the start, or a chunk at a time if the iterator is buffered.
package nditer

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

var class = &value.Type{Name: "nditer", Module: "numpy"}

// Type implements value.Object.
func (*iterator) Type() *value.Type { return class }

// Define adds the bindings.
func Define() {
	const shared = "flags=None, op_flags=None, op_dtypes=None, order='K', casting='safe', "
	construct := bind.New("nditer(op, "+shared+"op_axes=None, itershape=None, buffersize=0)", func(r *value.Run, a []any) any {
		r.Settle(a)
		q := parseRequest(r, a[0], a[1], a[2], a[3], a[4], a[5], a[8])
		q.parseAxes(r, a[6], a[7])
		return newIterator(r, q)
	})
	class.New = func(r *value.Run, args []any, kw []value.Keyword) any {
		// Programs for the first release give the order fourth, where NumPy takes dtypes.
		if len(args) == 4 && len(kw) == 0 && slices.ContainsFunc([]any{"C", "F", "A", "K"}, func(order any) bool { return value.Is(order, args[3]) }) {
			args = []any{args[0], args[1], args[2], nil, args[3]}
		}
		return construct(r, args, kw)
	}
	class.Slots = value.Slots{Len: func(_ *value.Run, x any) int { return len(x.(*iterator).operands) }, GetItem: getItem, SetItem: setItem}
	class.Extend(members)
	bind.Module("numpy").Extend(func() value.Members {
		return bind.With(value.Members{"nditer": class}, value.Def("nested_iters(op, axes, "+shared+"buffersize=0)", func(r *value.Run, a []any) any {
			r.Settle(a)
			return nest(r, parseRequest(r, a[0], a[2], a[3], a[4], a[5], a[6], a[7]), a[1])
		}))
	})
}

func getItem(r *value.Run, x, index any) any {
	it := x.(*iterator).standing()
	if _, isSlice := index.(value.Slice); isSlice {
		return value.GetItem(r, each(it, it.item), index)
	}
	return it.item(value.Position("Iterator operand", index, len(it.operands)))
}

func setItem(r *value.Run, x, index, item any) {
	it := x.(*iterator).standing()
	if s, isSlice := index.(value.Slice); isSlice {
		at := s.Indices(len(it.operands))
		for k, each := range value.Unpack(r, item, at.Len()) {
			setItem(r, x, at.Start+k*at.Step, each)
		}
		return
	}
	i := value.Position("Iterator operand", index, len(it.operands))
	if !it.operands[i].writes() {
		value.Raise(value.RuntimeError, "Iterator operand %d is not writeable", i)
	}
	value.SetItem(r, it.item(i), value.Ellipsis, item)
}

// settable defines an attribute that moves the iterator when it is assigned to.
func settable[V any](get func(*iterator) V, set func(r *value.Run, it *iterator, v any)) *value.Property {
	p := bind.Getter(get)
	p.Set = func(r *value.Run, x, v any) { set(r, x.(*iterator).live(), v) }
	return p
}

func members() value.Members {
	flag := func(some flags) *value.Property {
		return bind.Getter(func(it *iterator) bool { return it.live().flags.has(some) })
	}
	procedure := func(signature string, do func(*iterator, *value.Run)) *value.Builtin {
		return bind.Procedure(signature, func(r *value.Run, it *iterator, _ []any) { do(it, r) })
	}
	clone := func(r *value.Run, it *iterator, _ []any) any { return it.clone(r) }
	return bind.With(value.Members{
		"multi_index": settable((*iterator).multiIndex, func(r *value.Run, it *iterator, v any) {
			if bind.IsLone(v) {
				refuse("multi_index must be set with a sequence")
			}
			it.setMultiIndex(r, bind.Ints(value.Collect(r, v)))
		}),
		"index":     settable((*iterator).flatIndex, func(r *value.Run, it *iterator, v any) { it.setFlatIndex(r, value.Int(v)) }),
		"iterindex": settable(func(it *iterator) int { return it.live().at }, func(r *value.Run, it *iterator, v any) { it.jump(r, value.Int(v)) }),
		"iterrange": settable(func(it *iterator) value.Tuple { return value.Tuple{it.live().begin, it.end} }, func(r *value.Run, it *iterator, v any) {
			ends := bind.Ints(value.Unpack(r, v, 2))
			it.setRange(r, ends[0], ends[1])
		}),
		"value":    bind.Getter((*iterator).current),
		"finished": bind.Getter((*iterator).finished),
		"itersize": bind.Getter(func(it *iterator) int { return it.live().size }),
		"ndim":     bind.Getter(func(it *iterator) int { return len(it.live().axes) }),
		"nop":      bind.Getter(func(it *iterator) int { return len(it.live().operands) }),
		"shape":    bind.Getter(func(it *iterator) value.Tuple { return value.TupleOf(it.shape()) }),
		"operands": bind.Getter(func(it *iterator) value.Tuple { return each(it, func(i int) any { return it.operands[i].object }) }),
		"dtypes": bind.Getter(func(it *iterator) value.Tuple {
			return each(it, func(i int) dtype.DType { return it.operands[i].dtype })
		}),
		"itviews": bind.Getter(func(it *iterator) value.Tuple { return each(it, it.wholeView) }),

		"has_index": flag(cIndex | fIndex), "has_multi_index": flag(multiIndex),
		"has_delayed_bufalloc": bind.Getter(func(it *iterator) bool { return it.live().delayed }),
		"iterationneedsapi":    bind.Getter(func(it *iterator) bool { return it.live().needsAPI }),
	},
		bind.Method("iternext()", func(r *value.Run, it *iterator, _ []any) any { return it.advance(r) }),
		bind.Method("copy()", clone), bind.Method("__copy__()", clone),
		bind.Procedure("remove_axis(i, /)", func(r *value.Run, it *iterator, a []any) { it.removeAxis(r, value.Int(a[0])) }),
		procedure("remove_multi_index()", (*iterator).removeMultiIndex),
		procedure("enable_external_loop()", (*iterator).enableExternalLoop),
		procedure("reset()", func(it *iterator, r *value.Run) { it.live().reset(r) }),
		procedure("close()", (*iterator).close), procedure("__exit__(*exception)", (*iterator).close),
		bind.Method("__enter__()", func(_ *value.Run, it *iterator, _ []any) any {
			if it.closed {
				value.Raise(value.RuntimeError, "operation on non-initialized iterator")
			}
			it.entered = true
			return it
		}),
	)
}

// nest is np.nested_iters. The outermost iterator makes the copies, and only the innermost has buffers.
func nest(r *value.Run, q *request, axes any) value.Tuple {
	levels, _ := value.Items(axes)
	if len(levels) < 2 {
		refuse("axes must be a tuple of at least 2 axis arrays")
	}
	var used []int
	iterators := make(value.Tuple, len(levels))
	for k, level := range slices.Clone(levels) {
		own, list := *q, axisList(r, level)
		for _, a := range list {
			if a < 0 || slices.Contains(used, a) {
				refuse("An axis is out of bounds, or is used more than once")
			}
			used = append(used, a)
		}
		own.ndim, own.operands = len(list), slices.Clone(q.operands)
		isInnermost := k == len(levels)-1
		if !isInnermost {
			own.flags &^= externalLoop | buffered
		}
		for i := range own.operands {
			o := &own.operands[i]
			if o.array != nil {
				o.axes = list
			}
			if !isInnermost && q.flags.has(buffered) && !o.flags.has(mayCopy|updateIfCopy|allocate) {
				o.dtype, o.flags = dtype.DType{}, o.flags&^(nbo|aligned|contig)
			}
		}
		it := newIterator(r, &own)
		for i, o := range it.operands {
			q.operands[i].object, q.operands[i].array = o.object, o.array
			q.operands[i].flags &^= mayCopy | updateIfCopy | allocate
		}
		if iterators[k], q.flags = it, q.flags&^commonDType; k > 0 {
			iterators[k-1].(*iterator).child = it
		}
	}
	iterators[0].(*iterator).reset(r)
	return iterators
}
