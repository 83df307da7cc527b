package value

import "iter"

// DictPart says what a DictView shows.
type DictPart int

// The parts of a dict.
const (
	DictKeys DictPart = iota
	DictValues
	DictItems
)

// ViewTypes are the classes of views, by their part.
var ViewTypes = [...]*Type{{Name: "dict_keys"}, {Name: "dict_values"}, {Name: "dict_items"}}

// DictView is the result of keys(), values() or items().
type DictView struct {
	Dict *Dict
	Part DictPart
}

// Type implements Object.
func (v *DictView) Type() *Type { return ViewTypes[v.Part] }

// TypeName names the type in the errors of packages that know nothing of scripts.
func (v *DictView) TypeName() string { return TypeName(v) }

func (v *DictView) has(r *Run, item any) bool {
	switch v.Part {
	case DictValues:
		return search(r, v, item)
	case DictKeys:
		_, found := v.Dict.Get(r, item)
		return found
	}
	pair, _ := plainTuple(item).(Tuple)
	if len(pair) != 2 {
		return false
	}
	own, found := v.Dict.Get(r, pair[0])
	return found && Equal(r, own, pair[1])
}

// Reversed is reversed(v).
func (v *DictView) Reversed() Iterator {
	return &DictIter{Dict: v.Dict, Part: v.Part, Index: len(v.Dict.entries) - 1, Step: -1, Size: v.Dict.live}
}

// A DictIter iterates over a dict that must keep its Size. Its Step is 1 or -1, and 0 once it has ended.
type DictIter struct {
	Dict              *Dict
	Part              DictPart
	Index, Step, Size int
}

func (d *Dict) iterate(part DictPart) Iterator { return &DictIter{d, part, d.first, 1, d.live} }

// Next implements Iterator.
func (it *DictIter) Next(r *Run) (any, bool) {
	switch key, v, ok := it.NextPair(); {
	case !ok || it.Part == DictKeys:
		return key, ok
	case it.Part == DictValues:
		return v, true
	default:
		return NewTuple(r, key, v), true
	}
}

// NextPair is Next for both parts of an entry.
func (it *DictIter) NextPair() (key, v any, ok bool) {
	if it.Step == 0 {
		return nil, nil, false
	} else if it.Dict.live != it.Size {
		Raise(RuntimeError, "dictionary changed size during iteration")
	}
	for entries := it.Dict.entries; uint(it.Index) < uint(len(entries)); {
		e := &entries[it.Index]
		if it.Index += it.Step; !e.deleted {
			return e.key, e.value, true
		}
	}
	it.Step = 0
	return nil, nil, false
}

func isSetLike(x any) bool {
	_, isSet := x.(*Set)
	return isSet || isSetView(x)
}

func isSetView(x any) bool {
	v, ok := x.(*DictView)
	return ok && v.Part != DictValues
}

// compareSets compares sets, or views of a dict's keys or items.
func compareSets(r *Run, op Op, x, y any) bool {
	switch op {
	case Ne:
		return !compareSets(r, Eq, x, y)
	case Gt:
		return compareSets(r, Lt, y, x)
	case Ge:
		return compareSets(r, Le, y, x)
	}
	if !Compared(op, Len(r, x), Len(r, y)) {
		return false
	}
	r.Enter()
	defer r.Leave()
	if a, ok := x.(*Set); ok {
		if b, ok := y.(*Set); ok { // whose hashes are known
			for slot := range a.table.all() {
				if r.Tick(); !b.table.has(r, slot.item, slot.hash) {
					return false
				}
			}
			return true
		}
	}
	for item := range Each(r, x) {
		if !Contains(r, y, item) {
			return false
		}
	}
	return true
}

// combineSets is an operator on two sets, or on a view and any iterable.
func combineSets(r *Run, op Op, x, y any) (any, bool) {
	a, isSetX := x.(*Set)
	b, isSetY := y.(*Set)
	switch {
	case isSetX && isSetY:
		return a.Combine(r, op, b)
	case !isSetView(x) && !isSetView(y), op != Sub && (op < And || op > Xor):
		return nil, false
	case op == And:
		common := NewSet()
		for item := range Common(r, x, y) {
			common.Add(r, item)
		}
		return common, true
	case op == Sub && isSetLike(y):
		rest := NewSet()
		for item := range Each(r, x) {
			if !Contains(r, y, item) {
				rest.Add(r, item)
			}
		}
		return rest, true
	}
	result := SetOf(r, x)
	return result, result.CombineInPlace(r, op, SetOf(r, y))
}

// Common yields what two iterables share, of which at least one is a set or a view like
// one. It goes through the shorter if it has the choice.
func Common(r *Run, x, y any) iter.Seq[any] {
	return func(yield func(any) bool) {
		searched, listed := x, y
		if !isSetLike(x) || isSetLike(y) && Len(r, y) > Len(r, x) {
			searched, listed = y, x
		}
		for item := range Each(r, listed) {
			if Contains(r, searched, item) && !yield(item) {
				return
			}
		}
	}
}
