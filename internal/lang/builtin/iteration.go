package builtin

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/value"
)

func iterationFunctions() []*value.Builtin {
	return []*value.Builtin{
		value.Def("iter(iterable, sentinel=None, /)", iterate),
		value.Def("next(iterator, default=None, /)", next),
		value.Def("enumerate(iterable, start=0)", func(r *value.Run, a []any) any {
			return value.Held(r, &value.Enumerate{Source: value.Iter(r, a[0]), Count: value.Int(orElse(a[1], 0))})
		}),
		value.Def("zip(*iterables, strict=False)", func(r *value.Run, a []any) any { return zip(r, a[0], a[1]) }),
		value.Def("map(function, /, *iterables, strict=False)", mapItems),
		value.Def("filter(function, iterable, /)", filter),
		value.Def("reversed(sequence, /)", reversed),
		value.Def("sorted(iterable, /, *, key=None, reverse=False)", func(r *value.Run, a []any) any {
			return value.NewList(sorted(r, value.Collect(r, a[0]), a[1], flag(r, a[2])))
		}),
		value.Def("any(iterable, /)", func(r *value.Run, a []any) any { return hasTruth(r, a[0], true) }),
		value.Def("all(iterable, /)", func(r *value.Run, a []any) any { return !hasTruth(r, a[0], false) }),
		value.Def("sum(iterable, /, start=0)", sum),
		extremum("min", value.Lt),
		extremum("max", value.Gt),
	}
}

func iterate(r *value.Run, a []any) any {
	source, sentinel, done := a[0], a[1], false
	if value.IsAbsent(sentinel) {
		return value.IterObject(r, source)
	}
	return value.NewIterator("callable_iterator", func(r *value.Run) (item any, ok bool) {
		if !done {
			r.Enter()
			defer r.Leave()
			item = value.CallWith(r, source)
			done = value.Equal(r, item, sentinel)
		}
		return item, !done
	})
}

func next(r *value.Run, a []any) any {
	if value.IsAbsent(a[1]) {
		return value.NextItem(r, a[0])
	}
	it, ok := value.AsIterator(a[0])
	if !ok {
		value.Raise(value.TypeError, "'%s' object is not an iterator", value.TypeName(a[0]))
	}
	if v, ok := it.Next(r); ok {
		return v
	}
	return a[1]
}

func zip(r *value.Run, iterables, strict any) *value.Zip {
	z := value.Held(r, &value.Zip{Strict: flag(r, strict)})
	for _, iterable := range iterables.(value.Tuple) {
		z.Sources = append(z.Sources, value.Iter(r, iterable))
	}
	return z
}

func mapItems(r *value.Run, a []any) any {
	fn, source := a[0], zip(r, a[1], a[2])
	if len(source.Sources) == 0 {
		value.Raise(value.TypeError, "map() must have at least two arguments.")
	}
	return value.NewIterator("map", func(r *value.Run) (any, bool) {
		args, ok := source.Next(r)
		if !ok {
			return nil, false
		}
		r.Enter()
		defer r.Leave()
		return value.Call(r, fn, args.(value.Tuple), nil), true
	})
}

func filter(r *value.Run, a []any) any {
	test, source := a[0], zip(r, value.Tuple{a[1]}, false)
	return value.NewIterator("filter", func(r *value.Run) (any, bool) {
		r.Enter()
		defer r.Leave()
		for one := range value.Each(r, source) {
			if item := one.(value.Tuple)[0]; value.Truth(r, applyKey(r, test, item)) {
				return item, true
			}
		}
		return nil, false
	})
}

func applyKey(r *value.Run, key, item any) any {
	if value.Given(key) {
		return value.CallWith(r, key, item)
	}
	return item
}

func reversed(r *value.Run, a []any) any {
	if it, ok := value.CallSpecial(r, a[0], "__reversed__"); ok {
		return it
	}
	sequence := value.Unwrap(a[0])
	switch s := sequence.(type) {
	case value.Range:
		return &value.RangeIter{Current: s.At(s.Len() - 1), Step: -s.Step, Left: s.Len()}
	case string, *value.Dict, *value.DictView:
		sequence = value.Tuple(value.Collect(r, s))
	case *value.Set:
		value.Raise(value.TypeError, "'set' object is not reversible")
	}
	i := value.Len(r, sequence)
	return value.NewIterator("reversed", func(r *value.Run) (any, bool) {
		if i == 0 || i > value.Len(r, sequence) {
			return nil, false
		}
		i--
		return value.GetItem(r, sequence, i), true
	})
}

// sorted sorts items in place, stably, with nothing but "<".
func sorted(r *value.Run, items []any, key any, reverse bool) []any {
	type keyed struct {
		key, item any
		position  int
	}
	r.Reserve(len(items), 3*value.ItemSize)
	all := make([]keyed, len(items))
	for i, item := range items {
		all[i] = keyed{applyKey(r, key, item), item, i}
	}
	slices.SortFunc(all, func(a, b keyed) int {
		r.Tick()
		// The later of two items goes first only if it is strictly ahead.
		order := 1
		if a.position < b.position {
			a, b, order = b, a, -1
		}
		if reverse && value.Less(r, b.key, a.key) || !reverse && value.Less(r, a.key, b.key) {
			return -order
		}
		return order
	})
	for i := range all {
		items[i] = all[i].item
	}
	return items
}

func hasTruth(r *value.Run, iterable any, truth bool) bool {
	for item := range value.Each(r, iterable) {
		if value.Truth(r, item) == truth {
			return true
		}
	}
	return false
}

func sum(r *value.Run, a []any) any {
	s := value.Sum{Total: orElse(a[1], 0)}
	if _, ok := s.Total.(string); ok {
		value.Raise(value.TypeError, "sum() can't sum strings [use ''.join(seq) instead]")
	}
	for item := range value.Each(r, a[0]) {
		s.Add(r, item)
	}
	return s.Result()
}

func extremum(name string, better value.Op) *value.Builtin {
	b := value.Def(name+"(*args, key=None, default=None)", func(r *value.Run, a []any) any {
		args, candidates := a[0].(value.Tuple), a[0]
		switch {
		case len(args) == 0:
			value.Raise(value.TypeError, "%s expected at least 1 argument, got 0", name)
		case len(args) == 1:
			candidates = args[0]
		case !value.IsAbsent(a[2]):
			value.Raise(value.TypeError, "Cannot specify a default for %s() with multiple positional arguments", name)
		}
		best, bestKey := a[2], value.Absent
		for item := range value.Each(r, candidates) {
			key := applyKey(r, a[1], item)
			if value.IsAbsent(bestKey) || value.Truth(r, value.Binary(r, better, key, bestKey)) {
				best, bestKey = item, key
			}
		}
		if value.IsAbsent(best) {
			value.Raise(value.ValueError, "%s() iterable argument is empty", name)
		}
		return best
	})
	general := b.Fn
	b.Fn = func(r *value.Run, args []any, kw []value.Keyword) any {
		if len(args) != 2 || len(kw) > 0 {
			return general(r, args, kw)
		}
		if value.Truth(r, value.Binary(r, better, args[1], args[0])) {
			return args[1]
		}
		return args[0]
	}
	return b
}
