package value

import (
	"iter"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/vm/rawref"
)

// Iterator is a Python iterator. Next reports false when it is exhausted.
type Iterator interface {
	Next(r *Run) (any, bool)
}

// The types of what the built-in functions of the same names return. Each is the Data of its function.
var (
	EnumerateType = iteratorType("enumerate")
	ZipType       = iteratorType("zip")
	MapType       = iteratorType("map")
	FilterType    = iteratorType("filter")
	ReversedType  = iteratorType("reversed")
)

// Type implements Object.
func (*Enumerate) Type() *Type { return EnumerateType }

// Type implements Object.
func (*Zip) Type() *Type { return ZipType }

// Type implements Object.
func (*Mapped) Type() *Type { return MapType }

// Type implements Object.
func (*Filtered) Type() *Type { return FilterType }

// Type implements Object.
func (*Reversed) Type() *Type { return ReversedType }

func iteratorType(name string) *Type { return &Type{Name: name, Bases: []*Type{IteratorType}} }

// RangeIter iterates over a range.
type RangeIter struct{ Current, Step, Left int }

// Next implements Iterator.
func (it *RangeIter) Next(r *Run) (any, bool) {
	if it.Left <= 0 {
		return nil, false
	}
	v := it.Current
	it.Current += it.Step
	it.Left--
	return r.BoxInt(v), true
}

// SeqIter iterates by index over a list, tuple, bytes or array, and sees changes
// made on the way.
type SeqIter struct {
	Seq   any
	Index int
}

// Next implements Iterator.
func (it *SeqIter) Next(r *Run) (any, bool) {
	i := it.Index
	if v, ok := it.take(); ok {
		return v, true
	} else if items, ok := Items(it.Seq); ok {
		if i >= len(items) {
			it.Index = math.MaxInt // it stays at an end if a list grows
			return nil, false
		}
		it.Index++
		return items[i], true
	}
	if i >= Len(r, it.Seq) {
		return nil, false
	}
	it.Index++
	return GetItem(r, it.Seq, i), true
}

// take is the usual case of Next, short enough to be inlined.
func (it *SeqIter) take() (any, bool) {
	items, _ := it.Seq.(Tuple)
	if l, ok := it.Seq.(*List); ok {
		items = l.Items
	}
	if it.Index >= len(items) {
		return nil, false
	}
	it.Index++
	return items[it.Index-1], true
}

// Reversed iterates backwards by index over any sequence.
type Reversed struct {
	Seq  any
	Left int
}

// Next implements Iterator.
func (it *Reversed) Next(r *Run) (any, bool) {
	if l, ok := it.Seq.(*List); ok && 0 < it.Left && it.Left <= len(l.Items) {
		it.Left--
		return l.Items[it.Left], true
	} else if text, ok := it.Seq.(string); ok && it.Left > 0 {
		it.Left--
		return r.TextOf(ViewBytes(r.Chars(text).at(it.Left))), true
	} else if it.Left == 0 || it.Left > Len(r, it.Seq) {
		it.Left = 0
		return nil, false
	}
	it.Left--
	return GetItem(r, it.Seq, r.BoxInt(it.Left)), true
}

// Enumerate is the result of enumerate().
type Enumerate struct {
	Source Iterator
	Count  int
}

// Next implements Iterator.
func (it *Enumerate) Next(r *Run) (any, bool) {
	v, ok := Next(r, it.Source)
	if !ok {
		return nil, false
	}
	it.Count++
	return NewTuple(r, r.BoxInt(it.Count-1), v), true
}

// Zip is the result of zip().
type Zip struct {
	Sources []Iterator
	Strict  bool
}

// Next implements Iterator.
func (it *Zip) Next(r *Run) (any, bool) {
	var items Tuple
	var tuple any
	for i, source := range it.Sources {
		v, ok := any(nil), false
		if indexed, isIndexed := source.(*SeqIter); isIndexed {
			v, ok = indexed.take()
		}
		if !ok {
			v, ok = Next(r, source)
		}
		if !ok {
			if it.Strict {
				it.checkEnded(r, i)
			}
			return nil, false
		} else if i == 0 {
			items, tuple = BlankTuple(r, len(it.Sources))
		}
		items[i] = v
	}
	return tuple, len(items) > 0
}

// NewZip is zip(*iterables, strict=strict).
func NewZip(r *Run, iterables []any, strict bool) Zip {
	z := Zip{allocate[[]Iterator](r, len(iterables)), strict}
	var indexed []SeqIter // in one allocation, as zip(*rows) has many
	for i, x := range iterables {
		switch x.(type) {
		case *List, Tuple:
			if indexed == nil {
				indexed = allocate[[]SeqIter](r, len(iterables))
			}
			indexed[i].Seq, z.Sources[i] = x, &indexed[i]
		default:
			z.Sources[i] = Iter(r, x)
		}
	}
	return z
}

// Mapped is the result of map().
type Mapped struct {
	Zip
	Function any
	body     Body // of a built-in function of one source
}

// NewMapped is map(function, *sources).
func NewMapped(function any, sources Zip) *Mapped {
	m := &Mapped{Zip: sources, Function: function}
	if body, ok := BodyOf(function, 1); ok && body.Size <= len(Scratch{}) {
		m.body = body
	}
	return m
}

func (it *Mapped) apply(r *Run, item any) any {
	if it.body.Run == nil {
		return CallOne(r, it.Function, item)
	}
	space := r.Borrow()
	args := space[:it.body.Size]
	for i := range args {
		args[i] = Absent
	}
	args[0] = item
	result := r.Remember(it.body.Run(r, args), args)
	r.Return(space)
	return result
}

// Next implements Iterator.
func (it *Mapped) Next(r *Run) (any, bool) {
	r.Enter()
	defer r.Leave()
	if len(it.Sources) == 1 {
		if item, ok := it.Sources[0].Next(r); ok {
			return it.apply(r, item), true
		}
	} else if args, ok := it.Zip.Next(r); ok {
		return Call(r, it.Function, args.(Tuple), nil), true
	}
	return nil, false
}

// Filtered is the result of filter(). Its Function may be None.
type Filtered struct {
	Source   Iterator
	Function any
}

// Next implements Iterator.
func (it *Filtered) Next(r *Run) (any, bool) {
	r.Enter()
	defer r.Leave()
	for {
		r.Tick()
		if item, ok := it.Source.Next(r); !ok || it.keeps(r, item) {
			return item, ok
		}
	}
}

func (it *Filtered) keeps(r *Run, item any) bool {
	if it.Function != nil {
		item = CallOne(r, it.Function, item)
	}
	return Truth(r, item)
}

func (it *Zip) checkEnded(r *Run, ended int) {
	if ended > 0 {
		Raise(ValueError, "zip() argument %d is shorter than argument 1", ended+1)
	}
	for i, source := range it.Sources[1:] {
		if _, ok := Next(r, source); ok {
			Raise(ValueError, "zip() argument %d is longer than argument 1", i+2)
		}
	}
}

// Next advances an iterator that another one wraps. It counts as a level of
// nesting, since scripts can chain iterators without end.
func Next(r *Run, source Iterator) (any, bool) {
	switch it := source.(type) { // these wrap no other
	case *SeqIter:
		return it.Next(r)
	case *RangeIter:
		return it.Next(r)
	}
	return nextNested(r, source)
}

func nextNested(r *Run, source Iterator) (any, bool) {
	r.Enter()
	defer r.Leave()
	return source.Next(r)
}

type funcIterator struct {
	name  string
	next  func(*Run) (any, bool)
	holds []any // see Run.Remember
}

// NewIterator returns an iterator that next drives. The name shows in its repr.
func NewIterator(name string, next func(r *Run) (any, bool)) Iterator {
	return &funcIterator{name: name, next: next}
}

func (it *funcIterator) Next(r *Run) (any, bool) { return it.next(r) }

// Iter is iter(x).
func Iter(r *Run, x any) Iterator {
	switch v := x.(type) {
	case Range:
		return &RangeIter{v.Start, v.Step, v.Len()}
	case *List, Tuple, *NamedTuple, Bytes:
		return &SeqIter{Seq: x}
	case string:
		return &textIter{v}
	case *Dict:
		return v.iterate(DictKeys)
	case *DictView:
		return v.Dict.iterate(v.Part)
	case *Set:
		return &SetIter{Set: v, Size: v.Len()}
	case Iterator:
		return v
	}
	t := TypeOf(x)
	if t.Iter == nil {
		Raise(TypeError, "'%s' object is not iterable", t.FullName())
	}
	return t.Iter(r, Force(r, x))
}

type textIter struct{ rest string }

func (it *textIter) Next(r *Run) (any, bool) {
	if it.rest != "" && it.rest[0] < utf8.RuneSelf {
		letter := rawref.InPlace(&Letters[it.rest[0]])
		it.rest = it.rest[1:]
		return letter, true
	}
	_, size := utf8.DecodeRuneInString(it.rest)
	char := it.rest[:size]
	it.rest = it.rest[size:]
	return r.TextOf(ViewBytes(char)), size > 0
}

// Each yields the items of an iterable, and polls for cancellation as it goes. It is short enough
// to be inlined, so a loop over it allocates no closures.
func Each(r *Run, iterable any) iter.Seq[any] {
	return func(yield func(any) bool) {
		for it := Iter(r, iterable); ; {
			r.Tick()
			if v, ok := it.Next(r); !ok || !yield(v) {
				return
			}
		}
	}
}

// Collect returns the items of an iterable in a new slice.
func Collect(r *Run, iterable any) []any {
	if items, ok := Items(iterable); ok {
		return pick(r, items, Slice{})
	}
	l := List{Items: []any{}}
	l.Extend(r, iterable)
	return l.Items
}

// Unpack returns the items of an iterable that must have exactly n. The caller
// only reads the result.
func Unpack(r *Run, x any, n int) []any {
	if t, ok := x.(Tuple); ok && len(t) == n {
		return t
	} else if items, ok := Items(x); ok && len(items) == n {
		return slices.Clone(items)
	}
	r.Reserve(n, ItemSize)
	items := make([]any, 0, n)
	for item := range Each(r, x) {
		if len(items) == n {
			Raise(ValueError, "too many values to unpack (expected %d)", n)
		}
		items = append(items, item)
	}
	if len(items) < n {
		Raise(ValueError, "not enough values to unpack (expected %d, got %d)", n, len(items))
	}
	return items
}

// UnpackStar is Unpack for a starred target with so many others before and after
// it. The starred one gets a list.
func UnpackStar(r *Run, x any, before, after int) []any {
	items := Collect(r, x)
	end := len(items) - after
	if end < before {
		Raise(ValueError, "not enough values to unpack (expected at least %d, got %d)", before+after, len(items))
	}
	return slices.Concat(items[:before], []any{NewList(items[before:end:end])}, items[end:])
}

// TypeName names the iterator in the errors of packages that know nothing of scripts.
func (it *funcIterator) TypeName() string { return it.name }
