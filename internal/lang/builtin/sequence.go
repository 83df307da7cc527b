package builtin

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/value"
)

func init() {
	constructor(value.TupleType, "tuple(iterable=(), /)", func(r *value.Run, a []any) any {
		return value.Tuple(value.Collect(r, orElse(a[0], value.Tuple{})))
	})
	constructor(value.ListType, "list(iterable=(), /)", func(r *value.Run, a []any) any {
		return value.NewList(value.Collect(r, orElse(a[0], value.Tuple{})))
	})
	constructor(value.SliceType, "slice(start, stop=None, step=None, /)", func(r *value.Run, a []any) any {
		if value.IsAbsent(a[1]) {
			return value.NewSlice(r, nil, a[0], nil)
		}
		return value.NewSlice(r, a[0], a[1], orElse(a[2], nil))
	})
	constructor(value.RangeType, "range(start, stop=None, step=1, /)", newRange)
	for _, t := range []*value.Type{value.TupleType, value.ListType, value.RangeType} {
		t.Extend(searchMethods)
	}
	value.ListType.Extend(listMethods)
	value.SliceType.Extend(sliceMembers)
	value.RangeType.Extend(rangeMembers)
	value.NamedTupleType.Extend(func() value.Members {
		return value.Members{"_fields": getter(func(t *value.NamedTuple) any { return value.TupleOf(t.Fields) })}
	})
}

func newRange(_ *value.Run, a []any) any {
	if value.IsAbsent(a[1]) {
		return value.NewRange(0, a[0], 1)
	}
	return value.NewRange(a[0], a[1], orElse(a[2], 1))
}

func rangeMembers() value.Members {
	part := func(i int) *value.Property {
		return getter(func(x any) any {
			if g, ok := x.(value.Range); ok {
				return [...]int{g.Start, g.Stop, g.Step}[i]
			}
			g := x.(*value.LongRange)
			return [...]any{g.Start, g.Stop, g.Step}[i]
		})
	}
	return value.Members{"start": part(0), "stop": part(1), "step": part(2)}
}

func sliceMembers() value.Members {
	return value.Members{
		"start": getter(func(s value.Slice) any { return s.Start }),
		"stop":  getter(func(s value.Slice) any { return s.Stop }),
		"step":  getter(func(s value.Slice) any { return s.Step }),
		"indices": method("indices(length, /)", func(_ *value.Run, s value.Slice, a []any) any {
			g := s.Indices(max(value.Int(a[0]), 0))
			return value.Tuple{g.Start, g.Stop, g.Step}
		}),
	}
}

// span returns the positions that optional start and stop arguments select.
func span(start, stop any, n int) value.Range {
	return value.Slice{Start: orElse(start, nil), Stop: orElse(stop, nil)}.Indices(n)
}

func searchMethods() value.Members {
	return value.Functions(
		method("index(value, start=0, stop=None, /)", func(r *value.Run, sequence any, a []any) any {
			return indexOf(r, sequence, a[0], span(a[1], a[2], value.Len(r, sequence)))
		}),
		method("count(value, /)", func(r *value.Run, sequence any, a []any) any {
			n := 0
			for item := range value.Each(r, sequence) {
				if value.Equal(r, item, a[0]) {
					n++
				}
			}
			return n
		}),
	)
}

func indexOf(r *value.Run, sequence, item any, within value.Range) int {
	for i := within.Start; i < within.Stop; i++ {
		if value.Equal(r, value.GetItem(r, sequence, i), item) {
			return i
		}
	}
	panic(value.NewException(value.ValueError, "%s is not in %s", value.Repr(r, item), value.TypeName(sequence)))
}

// procedure is method for one that returns None.
func procedure[T any](signature string, fn func(r *value.Run, self T, args []any)) *value.Builtin {
	return method(signature, func(r *value.Run, self T, args []any) any {
		fn(r, self, args)
		return nil
	})
}

func listMethods() value.Members {
	return value.Functions(
		procedure("append(object, /)", func(r *value.Run, l *value.List, a []any) { l.Append(r, a[0]) }),
		procedure("extend(iterable, /)", func(r *value.Run, l *value.List, a []any) { l.Extend(r, a[0]) }),
		procedure("clear()", func(_ *value.Run, l *value.List, _ []any) { l.Items = nil }),
		procedure("reverse()", func(_ *value.Run, l *value.List, _ []any) { slices.Reverse(l.Items) }),
		procedure("insert(index, object, /)", func(r *value.Run, l *value.List, a []any) {
			l.Grow(r, 1)
			l.Items = slices.Insert(l.Items, span(value.Integer(a[0]), nil, len(l.Items)).Start, a[1])
		}),
		procedure("remove(value, /)", func(r *value.Run, l *value.List, a []any) {
			value.DelItem(r, l, indexOf(r, l, a[0], span(nil, nil, len(l.Items))))
		}),
		procedure("sort(*, key=None, reverse=False)", func(r *value.Run, l *value.List, a []any) {
			l.Items = sorted(r, value.Collect(r, l), a[0], flag(r, a[1]))
		}),
		method("copy()", func(r *value.Run, l *value.List, _ []any) any { return value.NewList(value.Collect(r, l)) }),
		method("pop(index=-1, /)", pop),
	)
}

func pop(_ *value.Run, l *value.List, a []any) any {
	if len(l.Items) == 0 {
		value.Raise(value.IndexError, "pop from empty list")
	}
	i := value.Position("pop", orElse(a[0], -1), len(l.Items))
	item := l.Items[i]
	if i == 0 { // a list used as a queue need not move
		l.Items[0], l.Items = nil, l.Items[1:]
	} else {
		l.Items = slices.Delete(l.Items, i, i+1)
	}
	return item
}
