package value

import (
	"iter"
	"slices"
)

// entrySize is the memory that one entry of a dict or set is charged for.
const entrySize = 96

// Dict is Python's dict, which keeps its keys in order of insertion.
type Dict struct {
	index   map[any]int // position in entries, by keyOf
	entries []entry
	first   int // no live entry comes before this one
}

type entry struct {
	id, key, value any
	deleted        bool
}

// NewDict returns an empty dict.
func NewDict() *Dict { return &Dict{} }

// Len is the number of keys.
func (d *Dict) Len() int { return len(d.index) }

// Get returns the value of key, if d has it.
func (d *Dict) Get(r *Run, key any) (any, bool) {
	if i, ok := d.index[keyOf(r, key)]; ok {
		return d.entries[i].value, true
	}
	return nil, false
}

// Set is d[key] = v.
func (d *Dict) Set(r *Run, key, v any) {
	id := keyOf(r, key)
	if i, ok := d.index[id]; ok {
		d.entries[i].value = v
		return
	}
	if d.index == nil {
		d.index = map[any]int{}
	}
	if len(d.entries) == cap(d.entries) {
		d.compact()
		d.entries = grow(r, d.entries, len(d.entries)/2+1, entrySize)
	}
	d.index[id] = len(d.entries)
	d.entries = append(d.entries, entry{id: id, key: key, value: v})
}

func (d *Dict) compact() {
	if len(d.entries) == d.Len() {
		return
	}
	d.entries, d.first = slices.DeleteFunc(d.entries, func(e entry) bool { return e.deleted }), 0
	for i, e := range d.entries {
		d.index[e.id] = i
	}
}

// Delete removes key and returns its value, if d has it.
func (d *Dict) Delete(r *Run, key any) (any, bool) {
	i, ok := d.index[keyOf(r, key)]
	if !ok {
		return nil, false
	}
	return d.remove(i).value, true
}

func (d *Dict) remove(i int) entry {
	e := d.entries[i]
	delete(d.index, e.id)
	d.entries[i] = entry{deleted: true}
	for n := len(d.entries); n > 0 && d.entries[n-1].deleted; n-- {
		d.entries = d.entries[:n-1]
	}
	d.first = min(d.first, len(d.entries))
	for d.first < len(d.entries) && d.entries[d.first].deleted {
		d.first++
	}
	return e
}

// PopLast removes the newest entry of a dict that is not empty.
func (d *Dict) PopLast() (key, v any) {
	e := d.remove(len(d.entries) - 1)
	return e.key, e.value
}

// Clear removes every entry.
func (d *Dict) Clear() { *d = Dict{} }

// All yields the keys and values in order.
func (d *Dict) All() iter.Seq2[any, any] {
	return func(yield func(any, any) bool) {
		for i := d.first; i < len(d.entries); i++ {
			if e := d.entries[i]; !e.deleted && !yield(e.key, e.value) {
				return
			}
		}
	}
}

// Clone returns a shallow copy.
func (d *Dict) Clone(r *Run) *Dict {
	c := NewDict()
	c.Update(r, d)
	return c
}

// Update adds the entries of a mapping, or of an iterable of pairs.
func (d *Dict) Update(r *Run, source any) {
	if other, ok := source.(*Dict); ok {
		for key, v := range other.All() {
			d.Set(r, key, v)
		}
		return
	}
	if keys, ok := LookupAttr(r, source, "keys"); ok {
		for key := range Each(r, CallWith(r, keys)) {
			d.Set(r, key, GetItem(r, source, key))
		}
		return
	}
	for item := range Each(r, source) {
		pair := Unpack(r, item, 2)
		d.Set(r, pair[0], pair[1])
	}
}

func (d *Dict) equal(r *Run, other *Dict) bool {
	if d.Len() != other.Len() {
		return false
	}
	r.Enter()
	defer r.Leave()
	for key, v := range d.All() {
		if w, ok := other.Get(r, key); !ok || !Equal(r, v, w) {
			return false
		}
	}
	return true
}

// DictPart says what a DictView shows.
type DictPart int

// The parts of a dict.
const (
	DictKeys DictPart = iota
	DictValues
	DictItems
)

var viewTypes = [...]*Type{{Name: "dict_keys"}, {Name: "dict_values"}, {Name: "dict_items"}}

// DictView is the result of keys(), values() or items().
type DictView struct {
	Dict *Dict
	Part DictPart
}

// Type implements Object.
func (v *DictView) Type() *Type { return viewTypes[v.Part] }

func (d *Dict) iterate(part DictPart) Iterator {
	i, size := d.first, d.Len()
	return NewIterator("dict_iterator", func(*Run) (any, bool) {
		if d.Len() != size {
			Raise(RuntimeError, "dictionary changed size during iteration")
		}
		for i < len(d.entries) && d.entries[i].deleted {
			i++
		}
		if i >= len(d.entries) {
			return nil, false
		}
		e := &d.entries[i]
		i++
		switch part {
		case DictKeys:
			return e.key, true
		case DictValues:
			return e.value, true
		}
		return Tuple{e.key, e.value}, true
	})
}
