package value

import "slices"

// Set is Python's set or frozenset.
type Set struct {
	Frozen bool
	items  Dict
}

// NewSet returns an empty set.
func NewSet() *Set { return &Set{} }

// SetOf is set(iterable).
func SetOf(r *Run, iterable any) *Set {
	s := NewSet()
	for item := range Each(r, iterable) {
		s.Add(r, item)
	}
	return s
}

// Type implements Object.
func (s *Set) Type() *Type {
	if s.Frozen {
		return FrozenSetType
	}
	return SetType
}

// Len is the number of items.
func (s *Set) Len() int { return s.items.Len() }

// Add puts item in s.
func (s *Set) Add(r *Run, item any) { s.items.Set(r, item, nil) }

// Has is "item in s".
func (s *Set) Has(r *Run, item any) bool {
	_, ok := s.items.Get(r, item)
	return ok
}

// Remove takes item out of s, and reports whether it was there.
func (s *Set) Remove(r *Run, item any) bool {
	_, ok := s.items.Delete(r, item)
	return ok
}

// Pop removes and returns the oldest item of a set that is not empty.
func (s *Set) Pop() any { return s.items.remove(s.items.first).key }

// Clear removes every item.
func (s *Set) Clear() { s.items.Clear() }

// Combine returns s op other, for the operators |, &, - and ^.
func (s *Set) Combine(r *Run, op Op, other *Set) (*Set, bool) {
	result := &Set{Frozen: s.Frozen, items: *s.items.Clone(r)}
	return result, result.CombineInPlace(r, op, other)
}

// CombineInPlace is s op= other. It reports whether sets have that operator.
func (s *Set) CombineInPlace(r *Run, op Op, other *Set) bool {
	switch op {
	case And:
		for item := range s.items.All() {
			if !other.Has(r, item) {
				s.Remove(r, item)
			}
		}
	case Or, Sub, Xor:
		for item := range other.items.All() {
			if removed := op != Or && s.Remove(r, item); !removed && op != Sub {
				s.Add(r, item)
			}
		}
	default:
		return false
	}
	return true
}

func (s *Set) compare(r *Run, op Op, other *Set) bool {
	switch op {
	case Ne:
		return !s.compare(r, Eq, other)
	case Gt:
		return other.compare(r, Lt, s)
	case Ge:
		return other.compare(r, Le, s)
	}
	if !Compared(op, s.Len(), other.Len()) {
		return false
	}
	for item := range s.items.All() {
		if !other.Has(r, item) {
			return false
		}
	}
	return true
}

// setOperands converts two sets, or views of a dict's keys or items.
func setOperands(r *Run, x, y any) (a, b *Set, ok bool) {
	if !isSetLike(x) || !isSetLike(y) {
		return nil, nil, false
	}
	convert := func(x any) *Set {
		if s, ok := x.(*Set); ok {
			return s
		}
		return SetOf(r, x)
	}
	return convert(x), convert(y), true
}

func isSetLike(x any) bool {
	switch x := x.(type) {
	case *Set:
		return true
	case *DictView:
		return x.Part != DictValues
	}
	return false
}

// ordered lists the items as they would lie in CPython's hash table, so that a
// set of numbers prints and iterates in the order that Python users see.
func (s *Set) ordered(r *Run) []any {
	table, used := make(hashTable, 8), 0
	for item := range s.items.All() {
		table.insert(&hashedItem{item, uint64(Hash(r, item))})
		if used++; used*5 >= (len(table)-1)*3 {
			table = table.grown(used)
		}
	}
	items := make([]any, 0, used)
	for _, slot := range table {
		if slot != nil {
			items = append(items, slot.item)
		}
	}
	return items
}

type hashedItem struct {
	item any
	hash uint64
}

type hashTable []*hashedItem

func (t hashTable) insert(h *hashedItem) {
	const linearProbes = 9
	mask, perturb := uint64(len(t)-1), h.hash
	for i := h.hash & mask; ; i = (i*5 + 1 + perturb) & mask {
		end := i + 1
		if i+linearProbes <= mask {
			end += linearProbes
		}
		if free := slices.Index(t[i:end], nil); free >= 0 {
			t[int(i)+free] = h
			return
		}
		perturb >>= 5
	}
}

func (t hashTable) grown(used int) hashTable {
	want, size := 4*used, len(t)
	if used > 50000 {
		want = 2 * used
	}
	for size <= want {
		size *= 2
	}
	bigger := make(hashTable, size)
	for _, h := range t {
		if h != nil {
			bigger.insert(h)
		}
	}
	return bigger
}

// TypeName names the type in the errors of packages that know nothing of scripts.
func (s *Set) TypeName() string { return TypeName(s) }
