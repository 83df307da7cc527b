package value

import (
	"slices"
	"strings"
)

// List is Python's list.
type List struct{ Items []any }

// NewList returns a list that owns items.
func NewList(items []any) *List { return &List{items} }

// Grow makes room for n more items, within the memory limit.
func (l *List) Grow(r *Run, n int) {
	if n > cap(l.Items)-len(l.Items) {
		r.Reserve(max(n, len(l.Items)+n), ItemSize)
		l.Items = slices.Grow(l.Items, n)
	}
}

// Append adds one item.
func (l *List) Append(r *Run, item any) {
	l.Grow(r, 1)
	l.Items = append(l.Items, item)
}

// Extend adds the items of an iterable.
func (l *List) Extend(r *Run, iterable any) {
	if items, ok := Items(iterable); ok {
		l.Grow(r, len(items))
		l.Items = append(l.Items, items...)
		return
	}
	if g, ok := iterable.(Range); ok {
		l.Grow(r, g.Len())
	}
	for item := range Each(r, iterable) {
		l.Append(r, item)
	}
}

func (l *List) setSlice(r *Run, s Slice, iterable any) {
	items := Collect(r, iterable)
	at := s.Indices(len(l.Items))
	if at.Step == 1 {
		l.Grow(r, len(items)-at.Len())
		l.Items = slices.Replace(l.Items, at.Start, max(at.Start, at.Stop), items...)
		return
	}
	if len(items) != at.Len() {
		Raise(ValueError, "attempt to assign sequence of size %d to extended slice of size %d", len(items), at.Len())
	}
	for i, item := range items {
		l.Items[at.At(i)] = item
	}
}

func (l *List) deleteSlice(s Slice) {
	at, kept := s.Indices(len(l.Items)), l.Items[:0]
	for i, item := range l.Items {
		if !at.has(i) {
			kept = append(kept, item)
		}
	}
	clear(l.Items[len(kept):])
	l.Items = kept
}

func concat(r *Run, x, y any) (any, bool) {
	if TypeOf(x) != TypeOf(y) {
		return nil, false
	}
	switch x := x.(type) {
	case string:
		return concatText(r, x, y.(string)), true
	case Bytes:
		return Bytes(concatText(r, string(x), string(y.(Bytes)))), true
	case Tuple:
		return Tuple(concatItems(r, x, y.(Tuple))), true
	case *List:
		return NewList(concatItems(r, x.Items, y.(*List).Items)), true
	}
	return nil, false
}

func concatText(r *Run, a, b string) string {
	r.Reserve(len(a)+len(b), 1)
	return a + b
}

func concatItems(r *Run, a, b []any) []any {
	r.Reserve(len(a)+len(b), ItemSize)
	return slices.Concat(a, b)
}

func repeat(r *Run, x, count any) (any, bool) {
	if _, ok := AsIndex(count); !ok {
		return nil, false
	}
	switch x := x.(type) {
	case string:
		return RepeatText(r, x, Int(count)), true
	case Bytes:
		return Bytes(RepeatText(r, string(x), Int(count))), true
	case Tuple:
		return Tuple(repeatItems(r, x, Int(count))), true
	case *List:
		return NewList(repeatItems(r, x.Items, Int(count))), true
	}
	return nil, false
}

// RepeatText is s * n, within the memory limit.
func RepeatText(r *Run, s string, n int) string {
	if n <= 0 {
		return ""
	}
	r.Reserve(n, len(s))
	return strings.Repeat(s, n)
}

func repeatItems(r *Run, items []any, n int) []any {
	n = max(n, 0)
	r.Reserve(n, len(items)*ItemSize)
	return slices.Repeat(items, n)
}
