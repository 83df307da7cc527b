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
			return &value.Enumerate{Source: value.Iter(r, a[0]), Count: value.Int(orElse(a[1], 0))}
		}),
		zip(),
		mapping(),
		value.Def("filter(function, iterable, /)", filter),
		value.Def("reversed(sequence, /)", reversed),
		value.Def("sorted(iterable, /, *, key=None, reverse=False)", func(r *value.Run, a []any) any {
			l := listOf(r, a[0])
			l.Sort(r, orElse(a[1], nil), flag(r, a[2]))
			return l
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

func mapping() *value.Builtin {
	b := value.Def("map(function, /, *iterables, strict=False)", mapItems)
	general := b.Fn
	b.Fn = func(r *value.Run, args []any, kw []value.Keyword) any {
		if len(kw) > 0 || len(args) < 2 {
			return general(r, args, kw)
		}
		return value.NewMapped(args[0], value.NewZip(r, args[1:], false))
	}
	return b
}

func mapItems(r *value.Run, a []any) any {
	if len(a[1].(value.Tuple)) == 0 {
		value.Raise(value.TypeError, "map() must have at least two arguments.")
	}
	return value.NewMapped(a[0], value.NewZip(r, a[1].(value.Tuple), flag(r, a[2])))
}

// zip takes its iterables as they are given, since there may be many.
func zip() *value.Builtin {
	b := value.Def("zip(*iterables, strict=False)", func(r *value.Run, a []any) any { return new(value.NewZip(r, a[0].(value.Tuple), flag(r, a[1]))) })
	general := b.Fn
	b.Fn = func(r *value.Run, args []any, kw []value.Keyword) any {
		if len(kw) > 0 {
			return general(r, args, kw)
		}
		return new(value.NewZip(r, args, false))
	}
	return b
}

func filter(r *value.Run, a []any) any {
	return &value.Filtered{Source: value.Iter(r, a[1]), Function: a[0]}
}

func applyKey(r *value.Run, key, item any) any {
	if value.Given(key) {
		return value.CallOne(r, key, item)
	}
	return item
}

func reversed(r *value.Run, a []any) any {
	if it, ok := value.CallSpecial(r, a[0], "__reversed__"); ok {
		return it
	}
	sequence := a[0]
	if value.AsSubarray(sequence) == nil { // ndarray has no __reversed__, so a subclass's own items count
		sequence = value.Unwrap(sequence)
	}
	switch s := sequence.(type) {
	case value.Range:
		return &value.RangeIter{Current: s.At(s.Len() - 1), Step: -s.Step, Left: s.Len()}
	case *value.LongRange:
		return value.Iter(r, value.GetItem(r, s, value.Slice{Step: -1}))
	case *value.Dict:
		return (&value.DictView{Dict: s}).Reversed()
	case *value.DictView:
		return s.Reversed()
	case *value.Set:
		value.Raise(value.TypeError, "'set' object is not reversible")
	case *value.Instance:
		if s.Type().GetItem == nil {
			value.Raise(value.TypeError, "'%s' object is not reversible", s.TypeName())
		}
	}
	return &value.Reversed{Seq: sequence, Left: value.Len(r, sequence)}
}

func hasTruth(r *value.Run, iterable any, truth bool) bool {
	if items, ok := value.Items(iterable); ok {
		return slices.ContainsFunc(items, func(item any) bool { return value.Truth(r, item) == truth })
	}
	for item := range value.Each(r, iterable) {
		if value.Truth(r, item) == truth {
			return true
		}
	}
	return false
}

func sum(r *value.Run, a []any) any {
	s := value.Sum{Total: orElse(a[1], 0)}
	switch s.Total.(type) {
	case string, value.Bytes, *value.ByteArray:
		value.Raise(value.TypeError, "sum() can't sum strings or bytes [use ''.join(seq) instead]")
	}
	if items, ok := value.Items(a[0]); ok {
		s.AddAll(r, items)
		return s.Result()
	}
	if g, ok := a[0].(value.Range); ok && value.IsInt(s.Total) {
		subtotal := 0
		for i := range g.Len() {
			if n := g.At(i); (subtotal+n > subtotal) == (n > 0) {
				subtotal += n
			} else {
				s.Add(r, n)
			}
			r.Tick()
		}
		s.Add(r, subtotal)
		return s.Total
	}
	if value.IsAbsent(a[1]) {
		if driver := r.Drive(value.SumDriver, a[0], 0); driver != nil {
			return r.CallDriver(driver, a[0])
		}
	}
	// A batch at a time keeps the total unboxed. Only numbers wait, as adding them has no effects.
	var space [16]any
	batch, count := space[:0], 0
	for source := value.Iter(r, a[0]); ; count++ {
		item, ok := source.Next(r)
		if !ok {
			break
		}
		if batch = append(batch, item); len(batch) == len(space) || !value.IsNumber(item) || !value.IsNumber(s.Total) {
			s.AddAll(r, batch)
			batch = space[:0]
		}
	}
	s.AddAll(r, batch)
	r.Drive(value.SumDriver, a[0], count) // for the next time
	return s.Result()
}

func extremum(name string, better value.Op) *value.Builtin {
	b := value.Def(name+"(*args, key=None, default=None)", func(r *value.Run, a []any) any {
		return best(r, name, better, a[0].(value.Tuple), a[1], a[2])
	})
	general := b.Fn
	b.Fn = func(r *value.Run, args []any, kw []value.Keyword) any {
		if len(kw) == 1 && kw[0].Name == "key" {
			return best(r, name, better, args, kw[0].Value, value.Absent)
		} else if len(kw) > 0 {
			return general(r, args, kw)
		}
		return best(r, name, better, args, nil, value.Absent)
	}
	return b
}

// bestOfAlike returns the best of the Ts that items starts with, and the items after those.
func bestOfAlike[T int | float64](items []any, greatest bool) (winner any, rest []any) {
	at, best := 0, items[0].(T)
	for i, item := range items {
		if x, ok := item.(T); !ok {
			return items[at], items[i:]
		} else if greatest && x > best || !greatest && x < best {
			at, best = i, x
		}
	}
	return items[at], nil
}

func best(r *value.Run, name string, better value.Op, args []any, key, fallback any) any {
	items, known := args, true
	switch {
	case len(args) == 0:
		value.Raise(value.TypeError, "%s expected at least 1 argument, got 0", name)
	case len(args) == 1:
		items, known = value.Items(args[0])
	case !value.IsAbsent(fallback):
		value.Raise(value.TypeError, "Cannot specify a default for %s() with multiple positional arguments", name)
	}
	if known && len(items) > 0 && !value.Given(key) {
		winner, rest := items[0], items[1:]
		if _, ok := winner.(int); ok {
			winner, rest = bestOfAlike[int](items, better == value.Gt)
		} else if _, ok := winner.(float64); ok {
			winner, rest = bestOfAlike[float64](items, better == value.Gt)
		}
		for _, item := range rest {
			if value.Holds(r, better, item, winner) {
				winner = item
			}
		}
		return winner
	}
	candidates := args[0]
	if len(args) > 1 {
		candidates = value.NewTuple(r, args...)
	}
	winner, winnerKey := fallback, value.Absent
	driver := value.LeastDriver
	if better == value.Gt {
		driver = value.GreatestDriver
	}
	if loop := r.Drive(driver, key, max(len(items), 8)); loop != nil {
		winner = r.CallDriver(loop, fallback, candidates, key)
	} else {
		for item := range value.Each(r, candidates) {
			if own := applyKey(r, key, item); value.IsAbsent(winnerKey) || value.Holds(r, better, own, winnerKey) {
				winner, winnerKey = item, own
			}
		}
	}
	if value.IsAbsent(winner) {
		value.Raise(value.ValueError, "%s() iterable argument is empty", name)
	}
	return winner
}
