package value

import (
	"cmp"
	"iter"
	"math/bits"
	"unsafe"

	"github.com/numjit/numjit/internal/vm/jitcode"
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

const leastSlots = 8

// LinearProbes is how many slots a search tries after each that its hash leads to.
const LinearProbes = 9

// stretch returns the slots from i on that a search tries in a row.
func (t *setTable) stretch(i uint64) []setSlot {
	if i+LinearProbes < uint64(len(t.slots)) {
		return t.slots[i : i+LinearProbes+1]
	}
	return t.slots[i : i+1]
}

// find returns the slot that holds item or, if that is not live, the one that would take it.
func (t *setTable) find(r *Run, item any, hash int) (found *setSlot) {
	if t.slots == nil {
		t.resize(r, 0)
	}
	table := t.slots
	mask, perturb := uint64(len(table)-1), uint64(hash)
	for i := perturb & mask; ; i = (i*5 + 1 + perturb) & mask {
		for k, slots := 0, t.stretch(i); k < len(slots); k++ {
			switch slot := &slots[k]; {
			case !slot.occupied:
				return cmp.Or(found, slot)
			case !slot.live:
				found = slot
			case slot.hash == hash:
				if order, ok := quickOrder(slot.item, item); ok && order == 0 || jitcode.WordsOf(slot.item) == jitcode.WordsOf(item) {
					return slot
				}
				same := sameKey(r, slot.item, item)
				if unsafe.SliceData(t.slots) != &table[0] || !slot.live { // an __eq__ has changed the set
					return t.find(r, item, hash)
				} else if same {
					return slot
				}
			}
		}
		perturb >>= 5
		r.Tick()
	}
}

// addNew puts in an item that is known to be missing from a table without vacated slots.
func (t *setTable) addNew(r *Run, from *setSlot) {
	mask, perturb := uint64(len(t.slots)-1), uint64(from.hash)
	for i := perturb & mask; ; i = (i*5 + 1 + perturb) & mask {
		for k, slots := 0, t.stretch(i); k < len(slots); k++ {
			if !slots[k].occupied {
				slots[k] = *from
				t.live++
				t.filled++
				return
			}
		}
		perturb >>= 5
		r.Tick()
	}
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
	*t = setTable{slots: allocate[[]setSlot](r, size), finger: t.finger}
	for i := range old.slots {
		if old.slots[i].live {
			t.addNew(r, &old.slots[i])
		}
	}
	old.replace(setTable{})
}

// replace clears the old slots if they may lie in the set's own allocation, where they would keep their items alive.
func (t *setTable) replace(other setTable) {
	if len(t.slots) == leastSlots {
		clear(t.slots)
	}
	*t = other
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
	for i, slots, empty := 0, other.slots, t.filled == 0; i < len(slots); i++ {
		if slot := &slots[i]; slot.live && empty {
			t.addNew(r, slot)
		} else if slot.live {
			t.add(r, slot.item, slot.hash)
		}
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
