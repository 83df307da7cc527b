package value

import (
	"iter"
	"math/bits"
)

// A setTable is probed and grown by CPython's rules. So a set of numbers, or of tuples of
// them, has the order that Python users see, and programs break ties as they do there.
type setTable struct {
	slots        []setSlot
	live, filled int // filled counts the vacated slots too
	finger       int // where Pop looks first
}

type setSlot struct {
	item           any
	hash           int
	live, occupied bool // occupied stays set when the item is removed
}

const (
	leastSlots  = 8
	setSlotSize = 32
)

// LinearProbes is how many slots are tried after each that the hash picks.
const LinearProbes = 9

// path yields the slots in which an item with the given hash may lie.
func (t *setTable) path(r *Run, hash int) iter.Seq[*setSlot] {
	return func(yield func(*setSlot) bool) {
		mask, perturb := uint64(len(t.slots)-1), uint64(hash)
		for i := perturb & mask; ; i = (i*5 + 1 + perturb) & mask {
			last := i
			if i+LinearProbes <= mask {
				last += LinearProbes
			}
			for k := i; k <= last; k++ {
				if !yield(&t.slots[k]) {
					return
				}
			}
			perturb >>= 5
			r.Tick()
		}
	}
}

// find returns the slot that holds item or, if that is not live, the one that would take it.
func (t *setTable) find(r *Run, item any, hash int) (found *setSlot) {
	for slot := range t.path(r, hash) {
		switch {
		case !slot.occupied && found != nil:
			return found
		case !slot.occupied, slot.live && slot.hash == hash && sameKey(r, slot.item, item):
			return slot
		case !slot.live:
			found = slot
		}
	}
	return found
}

func (t *setTable) has(r *Run, item any, hash int) bool {
	return t.live > 0 && t.find(r, item, hash).live
}

func (t *setTable) put(slot *setSlot, item any, hash int) {
	t.live++
	if !slot.occupied {
		t.filled++
	}
	*slot = setSlot{item, hash, true, true}
}

func (t *setTable) add(r *Run, item any, hash int) {
	if t.slots == nil {
		t.resize(r, 0)
	}
	if slot := t.find(r, item, hash); !slot.live {
		t.put(slot, item, hash)
		if t.isCrowded(0) {
			t.spread(r)
		}
	}
}

func (t *setTable) remove(r *Run, item any, hash int) bool {
	if t.live == 0 {
		return false
	}
	slot := t.find(r, item, hash)
	if !slot.live {
		return false
	}
	t.vacate(slot)
	return true
}

func (t *setTable) vacate(slot *setSlot) {
	*slot = setSlot{occupied: true}
	t.live--
}

func (t *setTable) isCrowded(more int) bool {
	return (t.filled+more)*5 >= (max(len(t.slots), leastSlots)-1)*3
}

func (t *setTable) spread(r *Run) {
	const large = 50000
	if t.live > large {
		t.resize(r, 2*t.live)
	} else {
		t.resize(r, 4*t.live)
	}
}

// resize moves the items to a table of more than n slots.
func (t *setTable) resize(r *Run, n int) {
	old, size := *t, max(1<<bits.Len(uint(n)), leastSlots)
	*t = setTable{slots: grow(r, []setSlot{}, size, setSlotSize)[:size], finger: t.finger}
	for from := range old.all() {
		for slot := range t.path(r, from.hash) {
			if !slot.occupied {
				t.put(slot, from.item, from.hash)
				break
			}
		}
	}
}

// expect makes room for so many more items.
func (t *setTable) expect(r *Run, more int) {
	if t.isCrowded(more) {
		t.resize(r, 2*(t.live+more))
	} else if t.slots == nil {
		t.resize(r, 0)
	}
}

func (t *setTable) merge(r *Run, other *setTable) {
	if t == other || other.live == 0 {
		return
	}
	t.expect(r, other.live)
	if t.filled == 0 && len(t.slots) == len(other.slots) && other.filled == other.live {
		t.live, t.filled = other.live, other.live
		copy(t.slots, other.slots)
		return
	}
	for slot := range other.all() {
		t.add(r, slot.item, slot.hash)
	}
}

// all yields the live slots in order.
func (t *setTable) all() iter.Seq[setSlot] {
	return func(yield func(setSlot) bool) {
		for _, slot := range t.slots {
			if slot.live && !yield(slot) {
				return
			}
		}
	}
}
