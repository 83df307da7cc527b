package value

// Set is Python's set or frozenset.
type Set struct {
	Frozen bool
	table  setTable
	hash   int // of a frozen set, or 0 until it is asked for
}

// NewSet returns an empty set, whose first table lies in its own allocation.
func NewSet() *Set {
	s := new(struct {
		Set
		slots [leastSlots]setSlot
	})
	s.table.slots = s.slots[:]
	return &s.Set
}

// SetOf is set(iterable).
func SetOf(r *Run, iterable any) *Set {
	s := NewSet()
	s.Update(r, iterable)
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
func (s *Set) Len() int { return s.table.live }

// Add puts item in s.
func (s *Set) Add(r *Run, item any) { s.table.add(r, item, Hash(r, item)) }

// Update adds the items of an iterable.
func (s *Set) Update(r *Run, iterable any) {
	switch source := iterable.(type) {
	case *Set:
		s.table.merge(r, &source.table)
		return
	case *Dict:
		s.table.expect(r, source.Len())
	case string:
		for it := (textIter{source}); it.rest != ""; r.Tick() {
			letter, _ := it.Next(r)
			s.Add(r, letter)
		}
		return
	}
	if items, ok := Items(iterable); ok {
		r.pollIfLong(len(items) * ItemSize)
		for _, item := range items {
			s.Add(r, item)
		}
		return
	}
	r.build(s)
	defer r.built()
	for item := range Each(r, iterable) {
		s.Add(r, item)
	}
}

// Has is "item in s".
func (s *Set) Has(r *Run, item any) bool {
	item = frozen(item)
	return s.table.has(r, item, Hash(r, item))
}

// Remove takes item out of s, and reports whether it was there.
func (s *Set) Remove(r *Run, item any) bool {
	item = frozen(item)
	return s.table.remove(r, item, Hash(r, item))
}

// frozen lets a set that is searched for stand for the frozenset of its items.
func frozen(item any) any {
	if s, ok := item.(*Set); ok && !s.Frozen {
		return &Set{Frozen: true, table: s.table}
	}
	return item
}

// Pop removes and returns an item of a set that is not empty.
func (s *Set) Pop() any {
	for t := &s.table; ; {
		at := t.finger & (len(t.slots) - 1)
		t.finger = at + 1
		if t.slots[at].live {
			item := t.slots[at].item
			t.vacate(&t.slots[at])
			return item
		}
	}
}

// Clear removes every item.
func (s *Set) Clear() { s.table.replace(setTable{}) }

// Clone returns a set of the same kind and items.
func (s *Set) Clone(r *Run) (c *Set) {
	if new(setTable).isCrowded(s.Len()) { // it would leave its first table at once
		c = new(Set)
	} else {
		c = NewSet()
	}
	c.Frozen = s.Frozen
	c.table.merge(r, &s.table)
	return c
}

// Combine returns s op other, for the operators |, &, - and ^.
func (s *Set) Combine(r *Run, op Op, other *Set) (*Set, bool) {
	frozen := s.Frozen
	if op == Xor || op == And && other.Len() <= s.Len() {
		s, other = other, s
	}
	if op == And || op == Sub && s.Len()/4 <= other.Len() {
		result := NewSet()
		result.Frozen = frozen
		for slot := range s.table.all() {
			if other.table.has(r, slot.item, slot.hash) == (op == And) {
				result.table.add(r, slot.item, slot.hash)
			}
		}
		return result, true
	}
	result := s.Clone(r)
	result.Frozen = frozen
	return result, result.CombineInPlace(r, op, other)
}

// CombineInPlace is s op= other. It reports whether sets have that operator.
func (s *Set) CombineInPlace(r *Run, op Op, other *Set) bool {
	switch t := &s.table; op {
	case Or:
		s.Update(r, other)
	case And:
		common, _ := s.Combine(r, And, other)
		t.replace(common.table)
	case Sub, Xor:
		if op == Sub && other.Len()/8 > s.Len() {
			other, _ = s.Combine(r, And, other)
		}
		for slot := range other.table.all() {
			if !t.remove(r, slot.item, slot.hash) && op == Xor {
				t.add(r, slot.item, slot.hash)
			}
		}
		if op == Sub && t.filled-t.live > (len(t.slots)-1)/4 {
			t.spread(r)
		}
	default:
		return false
	}
	return true
}

// A SetIter iterates over a set that must keep its Size.
type SetIter struct {
	Set         *Set
	Index, Size int
}

// Next implements Iterator.
func (it *SetIter) Next(*Run) (any, bool) {
	if it.Set.Len() != it.Size {
		Raise(RuntimeError, "Set changed size during iteration")
	}
	for slots := it.Set.table.slots; it.Index < len(slots); {
		if it.Index++; slots[it.Index-1].live {
			return slots[it.Index-1].item, true
		}
	}
	return nil, false
}

// TypeName names the type in the errors of packages that know nothing of scripts.
func (s *Set) TypeName() string { return TypeName(s) }
