package value

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/vm/rawref"
	"github.com/numjit/numjit/np"
)

// List is Python's list. Other packages read Items, and change a list by its methods.
type List struct{ Items []any }

// NewList returns a list that owns items.
func NewList(items []any) *List { return &List{items} }

// Grow makes room for n more items, within the memory limit.
func (l *List) Grow(r *Run, n int) { l.move(grow(r, l.Items, n)) }

// move gives l other items. If the old ones lie in its own allocation, they must keep nothing alive.
func (l *List) move(items []any) {
	if cap(l.Items) <= maxInlineItems && unsafe.SliceData(items) != unsafe.SliceData(l.Items) {
		rawref.Forget(l.Items)
	}
	l.Items = items
}

// Expand makes room for half as many items again, or more while that is little. Go's own steps copy a long list five times over.
func (l *List) Expand(r *Run) { l.Grow(r, max(len(l.Items)/2, min(2*len(l.Items), 128), 4)) }

// Append adds one item.
func (l *List) Append(r *Run, item any) {
	r.Tick()
	if len(l.Items) == cap(l.Items) {
		l.Expand(r)
	}
	l.Items = append(l.Items, item)
}

// Extend adds the items of an iterable.
func (l *List) Extend(r *Run, iterable any) {
	if items, ok := Items(iterable); ok {
		l.Replace(r, len(l.Items), len(l.Items), items...)
		return
	}
	switch source := iterable.(type) {
	case Range:
		l.extendRange(r, source)
		return
	case *Dict:
		l.extendFrom(r, DictView{Dict: source})
		return
	case *DictView:
		l.extendFrom(r, *source)
		return
	case *Set, string, Bytes, *np.Array:
		it := Iter(r, iterable) // first, as it may refuse
		l.Grow(r, Len(r, iterable))
		iterable = it
	case *Reversed:
		if _, isBuiltIn := Items(source.Seq); isBuiltIn {
			l.Grow(r, source.Left)
		}
	}
	r.build(l)
	defer r.built()
	it := Iter(r, iterable)
	if m, ok := it.(*Mapped); ok && len(m.Sources) == 1 {
		l.extendBy(r, m.Sources[0], m)
	} else if f, ok := it.(*Filtered); ok {
		l.extendWhere(r, f)
	} else if driver := r.DriveEach(ExtendDriver, it, it, func(item any) { l.Append(r, item) }); driver != nil {
		r.CallDriver(driver, l, it)
	}
}

func (l *List) extendFrom(r *Run, v DictView) {
	l.Grow(r, v.Dict.live)
	r.build(l)
	defer r.built()
	for it := (DictIter{v.Dict, v.Part, v.Dict.first, 1, v.Dict.live}); ; r.Tick() {
		item, ok := it.Next(r)
		if !ok {
			return
		}
		l.Items = append(l.Items, item)
	}
}

// extendBy adds what m makes of each item of source.
func (l *List) extendBy(r *Run, source Iterator, m *Mapped) {
	r.Enter()
	defer r.Leave()
	if driver := r.DriveEach(ApplyDriver, m.Function, source, func(item any) { l.Append(r, m.apply(r, item)) }); driver != nil {
		r.CallDriver(driver, l, source, m.Function)
	}
}

// extendWhere adds the items that pass a filter.
func (l *List) extendWhere(r *Run, f *Filtered) {
	r.Enter()
	defer r.Leave()
	if driver := r.DriveEach(FilterDriver, f.Function, f.Source, func(item any) {
		if f.keeps(r, item) {
			l.Append(r, item)
		}
	}); driver != nil {
		r.CallDriver(driver, l, f.Source, f.Function)
	}
}

// extendRange boxes the ints a batch at a time.
func (l *List) extendRange(r *Run, g Range) {
	const batch = 32
	n := g.Len()
	l.Grow(r, n)
	for start := 0; start < n; start += batch {
		r.Tick()
		boxes := make([]int, min(batch, n-start))
		for i := range boxes {
			boxes[i] = g.At(start + i)
			l.Items = append(l.Items, rawref.InPlace(&boxes[i]))
		}
	}
}

// Store is l[i] = item, for a position that is inside.
func (l *List) Store(i int, item any) { l.Items[i] = item }

// Replace is l[start:stop] = items, for positions that are inside.
func (l *List) Replace(r *Run, start, stop int, items ...any) {
	l.move(replaceAt(r, l.Items, Range{start, stop, 1}, items))
}

// Pop removes and returns the item at a position that is inside.
func (l *List) Pop(i int) any {
	item := l.Items[i]
	if last := len(l.Items) - 1; i == last {
		l.Items[last], l.Items = nil, l.Items[:last]
	} else {
		l.delete(Range{i, i + 1, 1})
	}
	return item
}

// Clear removes every item.
func (l *List) Clear() { l.move(nil) }

func (l *List) setSlice(r *Run, s Slice, iterable any) {
	items, ok := Items(iterable)
	if !ok || Is(iterable, l) {
		items = Collect(r, iterable)
	}
	s = s.resolved()
	at := s.Indices(len(l.Items))
	l.move(replaceAt(r, l.Items, at, items))
}

func (l *List) delete(at Range) { l.Items = deleteAt(l.Items, at) }

// replaceAt puts items at some positions of s. If those lie in a row, there may be more items or fewer.
func replaceAt[S ~[]T, T any](r *Run, s S, at Range, items []T) S {
	if at.Step == 1 {
		if more := len(items) - at.Len(); more > cap(s)-len(s) {
			s = grow(r, s, max(more, len(s)/2))
		}
		return slices.Replace(s, at.Start, max(at.Start, at.Stop), items...)
	}
	if len(items) != at.Len() {
		Raise(ValueError, "attempt to assign sequence of size %d to extended slice of size %d", len(items), at.Len())
	}
	for i, item := range items {
		s[at.At(i)] = item
	}
	return s
}

// deleteAt removes some positions of s.
func deleteAt[S ~[]T, T any](s S, at Range) S {
	switch n := at.Len(); {
	case n == 0:
		return s
	case at.Step == 1 && at.Start == 0: // a queue need not move
		clear(s[:n])
		return s[n:]
	case at.Step == 1:
		return slices.Delete(s, at.Start, at.Stop)
	}
	kept := s[:0]
	for i, item := range s {
		if !at.has(i) {
			kept = append(kept, item)
		}
	}
	clear(s[len(kept):])
	return kept
}

// pick is items[s], in new memory.
func pick[S ~[]T, T any](r *Run, items S, s Slice) S { return pickAt(r, items, s.Indices(len(items))) }

func pickAt[S ~[]T, T any](r *Run, items S, at Range) S {
	picked := allocate[S](r, at.Len())
	pickInto(picked, items, at)
	return picked
}

func pickInto[S ~[]T, T any](picked, items S, at Range) {
	if at.Step == 1 {
		copy(picked, items[at.Start:])
		return
	}
	for i := range picked {
		picked[i] = items[at.At(i)]
	}
}

func concat(r *Run, x, y any) (any, bool) {
	switch x := x.(type) {
	case string:
		if y, ok := y.(string); ok {
			return Concat(r, x, y), true
		}
	case Bytes:
		if y, ok := y.(Bytes); ok {
			return Bytes(concatText(r, string(x), string(y))), true
		}
	case Tuple:
		if y, ok := y.(Tuple); ok {
			all, joined := BlankTuple(r, len(x)+len(y))
			copyItems(all, x)
			copyItems(all[len(x):], y)
			return joined, true
		}
	case *List:
		if y, ok := y.(*List); ok {
			joined := BlankList(r, len(x.Items)+len(y.Items), 0)
			copyItems(joined.Items, x.Items)
			copyItems(joined.Items[len(x.Items):], y.Items)
			return joined, true
		}
	}
	return nil, false
}

func repeat(r *Run, x, count any) (any, bool) {
	if _, ok := AsIndex(count); !ok {
		return nil, false
	}
	switch x := x.(type) {
	case string:
		n := Int(count)
		if n <= 0 || n > shortText || n*len(x) > shortText {
			return RepeatText(r, x, n), true
		}
		data, text := r.NewText(n * len(x))
		for len(data) > 0 {
			data = data[copy(data, x):]
		}
		return text, true
	case Bytes:
		return Bytes(RepeatText(r, string(x), Int(count))), true
	case Tuple:
		return Tuple(repeatItems(r, x, Int(count))), true
	case *List:
		n := max(Int(count), 0)
		if len(x.Items) != 1 || n > maxInlineItems {
			return NewList(repeatItems(r, x.Items, n)), true
		}
		short := BlankList(r, n, 0)
		for i := range short.Items {
			short.Items[i] = x.Items[0]
		}
		return short, true
	}
	return nil, false
}

func repeatItems(r *Run, items []any, n int) []any {
	n = max(n, 0)
	r.Reserve(n, len(items)*ItemSize)
	all := grow(r, []any{}, n*len(items))
	for part := items; len(all) < n*len(items); part = all {
		all = append(all, part[:min(len(part), n*len(items)-len(all))]...)
	}
	return all
}
