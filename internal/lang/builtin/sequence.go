package builtin

import (
	"slices"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/value"
)

func init() {
	constructor(value.TupleType, "tuple(iterable=(), /)", func(r *value.Run, a []any) any {
		if l, ok := a[0].(*value.List); ok {
			return value.NewTuple(r, l.Items...)
		} else if _, ok := a[0].(value.Tuple); ok {
			return a[0]
		}
		return value.Tuple(value.Collect(r, orElse(a[0], value.Tuple{})))
	})
	constructor(value.ListType, "list(iterable=(), /)", func(r *value.Run, a []any) any {
		return listOf(r, orElse(a[0], value.Tuple{}))
	})
	constructor(value.SliceType, "slice(start, stop=None, step=None, /)", func(r *value.Run, a []any) any {
		if value.IsAbsent(a[1]) {
			return value.Slice{Stop: a[0]}
		}
		return value.Slice{Start: a[0], Stop: a[1], Step: orElse(a[2], nil)}
	})
	constructor(value.RangeType, "range(start, stop=None, step=1, /)", newRange)
	value.TupleType.Extend(searchMethods)
	value.ListType.Extend(searchMethods)
	value.ListType.Extend(listMethods)
	value.SliceType.Extend(sliceMembers)
	value.RangeType.Extend(rangeMembers)
	value.NamedTupleType.Extend(func() value.Members {
		return value.Members{"_fields": getter(func(t *value.NamedTuple) any { return value.TupleOf(t.Fields) })}
	})
}

// listOf is list(iterable).
func listOf(r *value.Run, iterable any) *value.List {
	if items, ok := value.Items(iterable); ok {
		return value.ListOf(r, items...)
	}
	if text, ok := iterable.(string); ok && strKind.isNarrow(text) {
		l := value.BlankList(r, len(text), 0)
		for i := range l.Items {
			l.Items[i] = value.BoxText(text[i : i+1])
		}
		return l
	}
	room := 4
	switch iterable.(type) {
	case *value.Dict, *value.DictView, *value.Set:
		room = value.Len(r, iterable)
	}
	l := value.BlankList(r, 0, room)
	l.Extend(r, iterable)
	return l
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
	m := value.Functions(
		method("count(value, /)", func(r *value.Run, g any, a []any) any { return arith.OneIf(value.Contains(r, g, a[0])) }),
		method("index(value, start=0, stop=None, /)", func(r *value.Run, g any, a []any) any {
			if !value.Contains(r, value.GetItem(r, g, value.Slice{Start: value.OrElse(a[1], nil), Stop: value.OrElse(a[2], nil)}), a[0]) {
				value.Raise(value.ValueError, "%s is not in range", value.Repr(r, a[0]))
			}
			return value.Binary(r, value.FloorDiv, value.Binary(r, value.Sub, newInt(r, []any{a[0], value.Absent}), part(0).Get(r, g)), part(2).Get(r, g))
		}),
	)
	m["start"], m["stop"], m["step"] = part(0), part(1), part(2)
	return m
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
			items, _ := value.Items(value.Plain(r, sequence))
			if value.IsAbsent(a[1]) {
				return r.BoxInt(indexOf(r, sequence, items, a[0]))
			}
			at := span(a[1], a[2], len(items))
			return at.Start + indexOf(r, sequence, items[at.Start:max(at.Start, at.Stop)], a[0])
		}),
		method("count(value, /)", func(r *value.Run, sequence any, a []any) any {
			items, _ := value.Items(value.Plain(r, sequence))
			for n := 0; ; n++ {
				i := value.IndexIn(r, items, a[0])
				if i < 0 {
					return n
				}
				items = items[i+1:]
			}
		}),
	)
}

func indexOf(r *value.Run, sequence any, items []any, item any) int {
	i := value.IndexIn(r, items, item)
	if i < 0 {
		value.Raise(value.ValueError, "%s is not in %s", value.Repr(r, item), value.TypeName(sequence))
	}
	return i
}

func listMethods() value.Members {
	return value.Functions(
		procedure("append(object, /)", func(r *value.Run, l *value.List, a []any) { l.Append(r, a[0]) }),
		procedure("extend(iterable, /)", func(r *value.Run, l *value.List, a []any) { l.Extend(r, a[0]) }),
		procedure("clear()", func(_ *value.Run, l *value.List, _ []any) { l.Clear() }),
		procedure("reverse()", func(_ *value.Run, l *value.List, _ []any) { slices.Reverse(l.Items) }),
		procedure("insert(index, object, /)", func(r *value.Run, l *value.List, a []any) {
			index := value.Integer(a[0])
			i := span(index, nil, len(l.Items)).Start
			l.Replace(r, i, i, a[1])
		}),
		procedure("remove(value, /)", func(r *value.Run, l *value.List, a []any) { value.DelItem(r, l, indexOf(r, l, l.Items, a[0])) }),
		procedure("sort(*, key=None, reverse=False)", func(r *value.Run, l *value.List, a []any) {
			l.Sort(r, orElse(a[0], nil), flag(r, a[1]))
		}),
		method("copy()", func(r *value.Run, l *value.List, _ []any) any { return value.ListOf(r, l.Items...) }),
		method("pop(index=-1, /)", func(_ *value.Run, l *value.List, a []any) any {
			index := value.Integer(orElse(a[0], -1))
			if len(l.Items) == 0 {
				value.Raise(value.IndexError, "pop from empty list")
			}
			return l.Pop(value.Position("pop", index, len(l.Items)))
		}),
	)
}
