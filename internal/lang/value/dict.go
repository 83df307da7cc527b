package value

import (
	"iter"
	"math"
	"math/bits"
	"unsafe"
)

// Dict is Python's dict, which keeps its keys in order of insertion.
type Dict struct {
	slots   []int32 // a hash table with linear probing: a position in entries plus 1, vacant or vacated
	entries []entry // with room for half as many as there are slots
	first   int     // no live entry comes before this one
	live    int
	filled  int // slots that are not vacant
	// byHash says that the dict has met an instance with its own __eq__. That may equal any key with the
	// same Hash, so all are placed by that.
	byHash bool
}

const (
	vacant  = 0
	vacated = -1
)

type entry struct {
	key, value any
	word       uint64 // of its probe, which as a field would make it larger
	kind       uint8
	deleted    bool
}

func (e *entry) probe() probe { return probe{e.word, e.kind} }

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
	for at := p.hash(); d.slots[at&mask] != vacant; at++ {
		i := int(d.slots[at&mask]) - 1
		if i < 0 || d.entries[i].word != p.word || d.entries[i].kind != p.kind {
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

// PositionOfText returns where in the entries a long string is, or -1. The dict must not go by Hash.
func (d *Dict) PositionOfText(r *Run, key string) int {
	p, mask := textProbe(key), uint64(len(d.slots)-1)
	for at := p.hash(); d.live > 0 && d.slots[at&mask] != vacant; at++ {
		if i := int(d.slots[at&mask]) - 1; i >= 0 && d.entries[i].probe() == p {
			if text, _ := AsString(r, d.entries[i].key); text == key {
				return i
			}
		}
	}
	return -1
}

// rehash places the keys by Hash. They keep their positions, for the sake of iterators.
func (d *Dict) rehash(r *Run) {
	moved := Dict{entries: grow(r, []entry{}, cap(d.entries)), first: d.first, live: d.live, byHash: true}
	moved.entries, moved.slots = append(moved.entries, d.entries...), allocate[[]int32](r, len(d.slots))
	for i := range moved.entries {
		if e := &moved.entries[i]; !e.deleted {
			e.word, e.kind = moved.probe(r, e.key).word, 0
			moved.place(i)
		}
	}
	forgetSmall(d.entries)
	*d = moved
}

// Count adds step to the value of key, which starts at 0.
func (d *Dict) Count(r *Run, key, step any) {
	p := d.probe(r, key)
	i := d.find(r, key, p)
	if i < 0 {
		d.insert(r, key, step, p)
	} else if total, ok := numberBinary(r, Add, d.entries[i].value, step); ok {
		d.entries[i].value = total
	} else {
		d.Set(r, key, Binary(r, Add, d.entries[i].value, step))
	}
}

// WithValues returns a dict of the same keys, which have no gaps, and the given values.
func (d *Dict) WithValues(r *Run, values []any) *Dict {
	c := d.Clone(r)
	for i, v := range values {
		c.entries[i].value = v
	}
	return c
}

// Get returns the value of key, if d has it.
func (d *Dict) Get(r *Run, key any) (any, bool) {
	if i := d.find(r, key, d.probe(r, key)); i >= 0 {
		return d.entries[i].value, true
	}
	return nil, false
}

// GetPair is Get for the key (first, second), which it does not build if it can help it.
func (d *Dict) GetPair(r *Run, first, second any) (any, bool) {
	p, ok := pairProbe(first, second)
	if !ok || d.byHash {
		return d.Get(r, NewTuple(r, first, second))
	} else if i := d.find(r, nil, p); i >= 0 {
		return d.entries[i].value, true
	}
	return nil, false
}

// Position returns where a key is among the entries, or -1.
func (d *Dict) Position(r *Run, key any) int { return d.find(r, key, d.probe(r, key)) }

// Set is d[key] = v.
func (d *Dict) Set(r *Run, key, v any) { d.store(r, key, v, d.probe(r, key)) }

// SetDefault returns the value of key, which becomes v if d lacks it. It hashes the key once.
func (d *Dict) SetDefault(r *Run, key, v any) any {
	p := d.probe(r, key)
	if i := d.find(r, key, p); i >= 0 {
		return d.entries[i].value
	}
	d.insert(r, key, v, p)
	return v
}

func (d *Dict) store(r *Run, key, v any, p probe) {
	if i := d.find(r, key, p); i >= 0 {
		d.entries[i].value = v
	} else {
		d.insert(r, key, v, p)
	}
}

func (d *Dict) insert(r *Run, key, v any, p probe) {
	if 2*max(d.filled, len(d.entries)) >= len(d.slots) || len(d.entries) == cap(d.entries) {
		d.rebuild(r)
	}
	n := len(d.entries)
	d.entries = d.entries[:n+1]
	e := &d.entries[n]
	e.key, e.value, e.word, e.kind, e.deleted = key, v, p.word, p.kind, false
	d.place(n)
	d.live++
}

// place gives entry i the first free slot on its path.
func (d *Dict) place(i int) {
	at, mask := d.entries[i].probe().hash(), uint64(len(d.slots)-1)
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
		kept := d.entries[:0]
		for i := d.first; i < len(d.entries); i++ {
			if !d.entries[i].deleted {
				kept = append(kept, d.entries[i])
			}
		}
		clear(d.entries[len(kept):])
		d.entries, d.first = kept, 0
	}
	d.resize(r, size)
	for i := range d.entries {
		d.place(i)
	}
}

// resize gives d so many vacant slots, and room for half as many entries. A small dict gets both at once.
func (d *Dict) resize(r *Run, size int) {
	d.filled = 0
	switch {
	case size == len(d.slots):
		clear(d.slots)
	case size == smallSlots:
		table := new(smallTable)
		d.entries, d.slots = append(table.entries[:0], d.entries...), table.slots[:]
	default:
		d.slots = allocate[[]int32](r, size)
	}
	if old := d.entries; size/2 > cap(old) {
		d.entries = grow(r, old, size/2-len(old))
		forgetSmall(old)
	}
}

const smallSlots = 8

type smallTable struct {
	entries [smallSlots / 2]entry
	slots   [smallSlots]int32
}

// forgetSmall clears entries that a dict has left, if they may lie in its own allocation.
func forgetSmall(entries []entry) {
	if cap(entries) == smallSlots/2 {
		clear(entries)
	}
}

// Delete removes key and returns its value, if d has it.
func (d *Dict) Delete(r *Run, key any) (any, bool) {
	i := d.find(r, key, d.probe(r, key))
	if i < 0 {
		return nil, false
	}
	_, v := d.remove(i)
	return v, true
}

func (d *Dict) remove(i int) (key, v any) {
	e := &d.entries[i]
	at, mask := e.probe().hash(), uint64(len(d.slots)-1)
	for int(d.slots[at&mask]) != i+1 {
		at++
	}
	d.slots[at&mask] = vacated
	d.live--
	key, v = e.key, e.value
	e.key, e.value, e.deleted = nil, nil, true
	for n := len(d.entries); n > 0 && d.entries[n-1].deleted; n-- {
		d.entries = d.entries[:n-1]
	}
	d.first = min(d.first, len(d.entries))
	for d.first < len(d.entries) && d.entries[d.first].deleted {
		d.first++
	}
	return key, v
}

// PopLast removes the newest entry of a dict that is not empty.
func (d *Dict) PopLast() (key, v any) { return d.remove(len(d.entries) - 1) }

// Clear removes every entry.
func (d *Dict) Clear() {
	forgetSmall(d.entries)
	*d = Dict{}
}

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
	if len(d.slots) == smallSlots {
		c := new(struct {
			Dict
			table smallTable
		})
		c.Dict = *d
		c.entries, c.slots = append(c.table.entries[:0], d.entries...), append(c.table.slots[:0], d.slots...)
		return &c.Dict
	}
	c := NewDict()
	c.merge(r, d)
	return c
}

func (d *Dict) merge(r *Run, other *Dict) {
	if d.filled == 0 && other.live > 0 && other.live == len(other.entries) && len(other.slots) <= 8*other.live {
		d.resize(r, len(other.slots))
		copy(d.slots, other.slots)
		d.entries, d.first, d.live, d.filled, d.byHash = append(d.entries, other.entries...), 0, other.live, other.filled, other.byHash
		return
	}
	for i := other.first; i < len(other.entries); i++ {
		if e := other.entries[i]; !e.deleted && d.byHash == other.byHash {
			d.store(r, e.key, e.value, e.probe())
		} else if !e.deleted {
			d.Set(r, e.key, e.value)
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
	if z, ok := source.(*Zip); ok && len(z.Sources) == 2 && !z.Strict {
		d.updatePairs(r, z.Sources[0], z.Sources[1])
		return
	} else if keys, ok := LookupAttr(r, source, "keys"); ok {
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

func (d *Dict) updatePairs(r *Run, keys, values Iterator) {
	for {
		r.Tick()
		key, ok := Next(r, keys)
		if !ok {
			return
		}
		v, ok := Next(r, values)
		if !ok {
			return
		}
		d.Set(r, key, v)
	}
}

// PopFirst removes the oldest entry of a dict that is not empty.
func (d *Dict) PopFirst() (key, v any) { return d.remove(d.first) }

// MoveToEnd makes key the newest or else the oldest, and reports whether d has it.
func (d *Dict) MoveToEnd(r *Run, key any, newest bool) bool {
	i := d.find(r, key, d.probe(r, key))
	if i < 0 {
		return false
	}
	e := d.entries[i]
	if d.remove(i); newest || d.live == 0 {
		d.insert(r, e.key, e.value, e.probe())
	} else {
		d.prepend(r, e)
	}
	return true
}

// prepend leaves a gap of deleted entries at the start when it must make room there, so that this is rare.
func (d *Dict) prepend(r *Run, e entry) {
	if d.first == 0 || 2*d.filled >= len(d.slots) {
		gap, old := d.live/2+1, d.entries
		*d = Dict{live: d.live, first: gap, byHash: d.byHash}
		d.resize(r, 1<<bits.Len(uint(max(4*d.live, 7))))
		for range gap {
			d.entries = append(d.entries, entry{deleted: true})
		}
		for _, e := range old {
			if !e.deleted {
				d.entries = append(d.entries, e)
				d.place(len(d.entries) - 1)
			}
		}
		forgetSmall(old)
	}
	d.first, d.live = d.first-1, d.live+1
	d.entries[d.first] = e
	d.place(d.first)
}
