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
func (l *List) Grow(r *Run, n int) { l.Items = grow(r, l.Items, n, ItemSize) }

// Append adds one item.
func (l *List) Append(r *Run, item any) {
	r.Tick()
	if len(l.Items) == cap(l.Items) {
		l.Expand(r)
	}
	l.Items = append(l.Items, item)
}

// Expand makes room for half as many items again. Go's own steps copy a long list five times over.
func (l *List) Expand(r *Run) { l.Grow(r, len(l.Items)/2+1) }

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
	var text strings.Builder
	growText(r, &text, len(a)+len(b))
	text.WriteString(a)
	text.WriteString(b)
	return text.String()
}

func concatItems(r *Run, a, b []any) []any {
	return append(append(grow(r, []any{}, len(a)+len(b), ItemSize), a...), b...)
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
	var text strings.Builder
	growText(r, &text, n*len(s))
	text.WriteString(s)
	for text.Len() < n*len(s) {
		text.WriteString(text.String()[:min(text.Len(), n*len(s)-text.Len())])
	}
	return text.String()
}

func repeatItems(r *Run, items []any, n int) []any {
	n = max(n, 0)
	r.Reserve(n, len(items)*ItemSize)
	all := grow(r, []any{}, n*len(items), ItemSize)
	for part := items; len(all) < n*len(items); part = all {
		all = append(all, part[:min(len(part), n*len(items)-len(all))]...)
	}
	return all
}
