package pycollections

import (
	"math"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// A tool is an iterator of itertools. What it keeps of a script's values lies in its fields,
// and not in next, so that the memory limit sees it.
type tool struct {
	class   *value.Type
	next    step
	sources []value.Iterator
	kept    value.List
	last    any
}

type step = func(r *value.Run) (any, bool)

// Type implements value.Object.
func (t *tool) Type() *value.Type { return t.class }

// Next implements value.Iterator.
func (t *tool) Next(r *value.Run) (any, bool) {
	if t.next == nil {
		return nil, false
	}
	x, ok := t.next(r)
	if !ok {
		t.next, t.sources, t.kept.Items, t.last = nil, nil, nil, nil
	}
	return x, ok
}

// over returns the steps of an iterable.
func (t *tool) over(r *value.Run, iterable any) step {
	source := value.Iter(r, iterable)
	t.sources = append(t.sources, source)
	return func(r *value.Run) (any, bool) {
		r.Tick()
		return value.Next(r, source)
	}
}

type maker = func(r *value.Run, t *tool, a []any) step

// Itertools returns the members of itertools.
func Itertools() value.Members {
	m := value.Functions(value.Def("tee(iterable, n=2, /)", tee))
	for signature, start := range map[string]maker{
		"count(start=0, step=1)": count, "cycle(iterable, /)": cycle, "repeat(object, times=None)": repeat,
		"accumulate(iterable, func=None, *, initial=None)": accumulate, "batched(iterable, n, *, strict=False)": batched,
		"chain(*iterables)": chain, "compress(data, selectors)": compress, "islice(iterable, *bounds)": islice,
		"dropwhile(predicate, iterable, /)": dropWhile, "takewhile(predicate, iterable, /)": takeWhile,
		"filterfalse(predicate, iterable, /)": filterFalse, "groupby(iterable, key=None)": groupBy,
		"pairwise(iterable, /)": pairwise, "starmap(function, iterable, /)": starMap, "zip_longest(*iterables, fillvalue=None)": zipLongest,
		"product(*iterables, repeat=1)": product, "permutations(iterable, r=None)": permutations,
		"combinations(iterable, r)": combinations(1), "combinations_with_replacement(iterable, r)": combinations(0),
	} {
		class := &value.Type{Name: signature[:strings.IndexByte(signature, '(')], Module: "itertools"}
		build := func(r *value.Run, a []any) any {
			t := &tool{class: class}
			t.next = start(r, t, a)
			return t
		}
		if class.New, m[class.Name] = bind.New(signature, build), class; class.Name == "chain" {
			class.Extend(func() value.Members { return value.Functions(bind.Static("from_iterable(iterable, /)", build)) })
		}
	}
	return m
}

func count(_ *value.Run, t *tool, a []any) step {
	t.last = value.OrElse(a[0], 0)
	by := value.OrElse(a[1], 1)
	return func(r *value.Run) (x any, ok bool) {
		x, t.last = t.last, value.Binary(r, value.Add, t.last, by)
		return x, true
	}
}

func cycle(r *value.Run, t *tool, a []any) step {
	source, turn := t.over(r, a[0]), -1
	return func(r *value.Run) (any, bool) {
		if turn < 0 {
			if x, ok := source(r); ok {
				t.kept.Append(r, x)
				return x, true
			} else if len(t.kept.Items) == 0 {
				return nil, false
			}
		}
		turn = (turn + 1) % len(t.kept.Items)
		return t.kept.Items[turn], true
	}
}

func repeat(_ *value.Run, t *tool, a []any) step {
	t.last = a[0]
	left := max(bind.IntOr(a[1], math.MaxInt), 0)
	return func(*value.Run) (any, bool) {
		left--
		return t.last, left >= 0
	}
}

func accumulate(r *value.Run, t *tool, a []any) step {
	source, combine, started := t.over(r, a[0]), a[1], false
	t.last = a[2]
	return func(r *value.Run) (any, bool) {
		first := !started
		if started = true; first && value.Given(t.last) {
			return t.last, true
		}
		x, ok := source(r)
		switch {
		case !ok || first:
		case value.Given(combine):
			x = value.CallWith(r, combine, t.last, x)
		default:
			x = value.Binary(r, value.Add, t.last, x)
		}
		t.last = x
		return x, ok
	}
}

func batched(r *value.Run, t *tool, a []any) step {
	source, n, strict := t.over(r, a[0]), value.Int(a[1]), bind.Flag(r, a[2])
	if n < 1 {
		value.Raise(value.ValueError, "n must be at least one")
	}
	return func(r *value.Run) (any, bool) {
		for t.kept.Items = nil; len(t.kept.Items) < n; {
			x, ok := source(r)
			if !ok && strict && len(t.kept.Items) > 0 {
				value.Raise(value.ValueError, "batched(): incomplete batch")
			} else if !ok {
				break
			}
			t.kept.Append(r, x)
		}
		return value.Tuple(t.kept.Items), len(t.kept.Items) > 0
	}
}

func chain(r *value.Run, t *tool, a []any) step {
	iterables := t.over(r, a[0])
	return func(r *value.Run) (any, bool) {
		for {
			if current, started := t.last.(value.Iterator); started {
				if x, ok := value.Next(r, current); ok {
					return x, true
				}
			}
			iterable, ok := iterables(r)
			if !ok {
				return nil, false
			}
			t.last = value.Iter(r, iterable)
		}
	}
}

// filtered passes over the items that keep refuses.
func filtered(source step, keep func(r *value.Run, x any) bool) step {
	return func(r *value.Run) (any, bool) {
		for {
			if x, ok := source(r); !ok || keep(r, x) {
				return x, ok
			}
		}
	}
}

func compress(r *value.Run, t *tool, a []any) step {
	data, selectors := t.over(r, a[0]), t.over(r, a[1])
	return filtered(func(r *value.Run) (any, bool) {
		x, ok := data(r)
		if ok {
			t.last, ok = selectors(r)
		}
		return x, ok
	}, func(r *value.Run, _ any) bool { return value.Truth(r, t.last) })
}

func dropWhile(r *value.Run, t *tool, a []any) step {
	predicate, passed := a[0], false
	return filtered(t.over(r, a[1]), func(r *value.Run, x any) bool {
		passed = passed || !value.Truth(r, value.CallOne(r, predicate, x))
		return passed
	})
}

func filterFalse(r *value.Run, t *tool, a []any) step {
	predicate := a[0]
	return filtered(t.over(r, a[1]), func(r *value.Run, x any) bool { return !value.Truth(r, keyed(r, predicate, x)) })
}

func takeWhile(r *value.Run, t *tool, a []any) step {
	predicate, source := a[0], t.over(r, a[1])
	return func(r *value.Run) (any, bool) {
		x, ok := source(r)
		return x, ok && value.Truth(r, value.CallOne(r, predicate, x))
	}
}

func islice(r *value.Run, t *tool, a []any) step {
	bounds := a[1].(value.Tuple)
	if len(bounds) < 1 || len(bounds) > 3 {
		value.Raise(value.TypeError, "islice takes a stop, or a start, a stop and perhaps a step")
	} else if len(bounds) == 1 {
		bounds = value.Tuple{nil, bounds[0]}
	}
	bounds = append(bounds, nil)
	wanted, stop, by := bind.IntOr(bounds[0], 0), bind.IntOr(bounds[1], math.MaxInt), bind.IntOr(bounds[2], 1)
	if wanted < 0 || stop < 0 || by < 1 {
		value.Raise(value.ValueError, "the bounds of islice() must be None or not negative, and its step positive")
	}
	source, taken := t.over(r, a[0]), 0
	return func(r *value.Run) (any, bool) {
		for taken < max(stop, wanted) {
			x, ok := source(r)
			if taken++; !ok {
				break
			} else if taken > wanted {
				wanted += min(by, stop-wanted)
				return x, true
			}
		}
		return nil, false
	}
}

func groupBy(r *value.Run, t *tool, a []any) step {
	source, keyOf := t.over(r, a[0]), a[1]
	var key, groupKey any
	var ahead bool // t.last has been read and not given out
	look := func(r *value.Run) bool {
		if !ahead {
			if t.last, ahead = source(r); ahead {
				key = keyed(r, keyOf, t.last)
			}
		}
		return ahead
	}
	groups := 0
	return func(r *value.Run) (any, bool) {
		for look(r) && groups > 0 && value.Equal(r, groupKey, key) {
			ahead = false
		}
		groups, groupKey = groups+1, key
		own := groups
		return value.Tuple{key, &tool{class: value.IteratorType, last: t, next: func(r *value.Run) (any, bool) {
			if own != groups || !look(r) || !value.Equal(r, groupKey, key) {
				return nil, false
			}
			ahead = false
			return t.last, true
		}}}, ahead
	}
}

func pairwise(r *value.Run, t *tool, a []any) step {
	source, started := t.over(r, a[0]), false
	return func(r *value.Run) (any, bool) {
		if !started {
			if t.last, started = source(r); !started {
				return nil, false
			}
		}
		x, ok := source(r)
		pair := value.NewTuple(r, t.last, x)
		t.last = x
		return pair, ok
	}
}

func starMap(r *value.Run, t *tool, a []any) step {
	function, source := a[0], t.over(r, a[1])
	return func(r *value.Run) (any, bool) {
		args, ok := source(r)
		if !ok {
			return nil, false
		}
		r.Enter()
		defer r.Leave()
		return value.Call(r, function, value.Collect(r, args), nil), true
	}
}

func zipLongest(r *value.Run, t *tool, a []any) step {
	var sources []step
	for _, iterable := range a[0].(value.Tuple) {
		sources = append(sources, t.over(r, iterable))
	}
	t.last = value.OrElse(a[1], nil)
	return func(r *value.Run) (any, bool) {
		items, found := slices.Repeat(value.Tuple{t.last}, len(sources)), false
		for i, source := range sources {
			if source == nil {
				continue
			}
			if x, ok := source(r); ok {
				items[i], found = x, true
			} else {
				sources[i] = nil
			}
		}
		return items, found
	}
}

// A link is one item of the chain that the iterators of a tee share.
type link struct {
	item any
	next *link
}

type branch struct {
	source value.Iterator
	at     *link
}

// Next implements value.Iterator.
func (b *branch) Next(r *value.Run) (any, bool) {
	if b.at.next == nil {
		x, ok := value.Next(r, b.source)
		if !ok {
			return nil, false
		}
		b.at.next = &link{item: x}
	}
	b.at = b.at.next
	return b.at.item, true
}

func tee(r *value.Run, a []any) any {
	n := bind.IntOr(a[1], 2)
	if n < 0 {
		value.Raise(value.ValueError, "n must be >= 0")
	}
	r.Reserve(n, 3*value.ItemSize)
	source, start, branches := value.Iter(r, a[0]), new(link), make(value.Tuple, n)
	for i := range branches {
		branches[i] = &branch{source, start}
	}
	return branches
}
