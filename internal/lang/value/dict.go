package value

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

// Dict is Python's dict, which keeps its keys in order of insertion.
type Dict struct {
	slots   []int32 // a hash table with linear probing: a position in entries plus 1, vacant or vacated
	entries []entry // with room for half as many as there are slots
	first   int     // no live entry comes before this one
	live    int
	filled  int // slots that are not vacant
}

const (
	vacant  = 0
	vacated = -1
)

type entry struct {
	key, value any
	probe
	deleted bool
}

// NewDict returns an empty dict.
func NewDict() *Dict { return &Dict{} }

// Len is the number of keys.
func (d *Dict) Len() int { return d.live }

// find returns the position of key in entries, or -1.
func (d *Dict) find(r *Run, key any, p probe) int {
	if d.live == 0 {
		return -1
	}
	mask := uint64(len(d.slots) - 1)
	for at := p.hash; d.slots[at&mask] != vacant; at++ {
		i := int(d.slots[at&mask]) - 1
		if i < 0 || d.entries[i].probe != p {
			continue
		} else if p.kind != 0 {
			return i
		}
		table := &d.slots[0]
		same := sameKey(r, d.entries[i].key, key)
		if unsafe.SliceData(d.slots) != table || int(d.slots[at&mask]) != i+1 { // an __eq__ has changed the dict
			return d.find(r, key, p)
		} else if same {
			return i
		}
	}
	return -1
}

// PositionOfText returns where in the entries a long string is, or -1. It runs no script code.
func (d *Dict) PositionOfText(key string) int {
	p, mask := probeOf(nil, key), uint64(len(d.slots)-1)
	for at := p.hash; d.live > 0 && d.slots[at&mask] != vacant; at++ {
		if i := int(d.slots[at&mask]) - 1; i >= 0 && d.entries[i].probe == p {
			if text, _ := Unwrap(d.entries[i].key).(string); text == key {
				return i
			}
		}
	}
	return -1
}

// Get returns the value of key, if d has it.
func (d *Dict) Get(r *Run, key any) (any, bool) {
	if i := d.find(r, key, probeOf(r, key)); i >= 0 {
		return d.entries[i].value, true
	}
	return nil, false
}

// Set is d[key] = v.
func (d *Dict) Set(r *Run, key, v any) { d.store(r, key, v, probeOf(r, key)) }

func (d *Dict) store(r *Run, key, v any, p probe) {
	if i := d.find(r, key, p); i >= 0 {
		d.entries[i].value = v
		return
	}
	if 2*max(d.filled, len(d.entries)) >= len(d.slots) {
		d.rebuild(r)
	}
	d.entries = append(d.entries, entry{key: key, value: v, probe: p})
	d.place(len(d.entries) - 1)
	d.live++
}

// place gives entry i the first free slot on its path.
func (d *Dict) place(i int) {
	at, mask := d.entries[i].hash, uint64(len(d.slots)-1)
	for d.slots[at&mask] > 0 {
		at++
	}
	if d.slots[at&mask] == vacant {
		d.filled++
	}
	d.slots[at&mask] = int32(i + 1)
}

// rebuild drops the deleted entries, and makes room for at least half as many again.
func (d *Dict) rebuild(r *Run) {
	size := 1 << bits.Len(uint(max(3*d.live, 7)))
	if size > math.MaxInt32 {
		Raise(MemoryError, "a dict cannot hold more than %d keys", d.live)
	}
	if len(d.entries) > d.live {
		d.entries, d.first = slices.DeleteFunc(d.entries, func(e entry) bool { return e.deleted }), 0
	}
	if cap(d.entries) < size/2 {
		d.entries = grow(r, d.entries, size/2-d.live)
	}
	d.slots, d.filled = allocate[[]int32](r, size), 0
	for i := range d.entries {
		d.place(i)
	}
}

// Delete removes key and returns its value, if d has it.
func (d *Dict) Delete(r *Run, key any) (any, bool) {
	i := d.find(r, key, probeOf(r, key))
	if i < 0 {
		return nil, false
	}
	return d.remove(i).value, true
}

func (d *Dict) remove(i int) entry {
	e := d.entries[i]
	at, mask := e.hash, uint64(len(d.slots)-1)
	for int(d.slots[at&mask]) != i+1 {
		at++
	}
	d.slots[at&mask] = vacated
	d.live--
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
	c.merge(r, d)
	return c
}

func (d *Dict) merge(r *Run, other *Dict) {
	if d.filled == 0 && other.live > 0 && other.live == len(other.entries) && len(other.slots) <= 8*other.live {
		*d = Dict{pick(r, other.slots, Slice{}), append(allocate[[]entry](r, len(other.slots)/2)[:0], other.entries...), 0, other.live, other.filled}
		return
	}
	for i := other.first; i < len(other.entries); i++ {
		if e := other.entries[i]; !e.deleted {
			d.store(r, e.key, e.value, e.probe)
		}
	}
}

// Update adds the entries of a mapping, or of an iterable of pairs.
func (d *Dict) Update(r *Run, source any) {
	if other, ok := source.(*Dict); ok {
		d.merge(r, other)
		return
	}
	r.build(d)
	defer r.built()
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
