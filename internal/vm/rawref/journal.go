package rawref

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// The size of a Journal.
const (
	SlotBits  = 11
	Slots     = 1 << SlotBits
	MaxStores = 2 * Slots
	EntryBits = 6 // an Entry has 2 to this power bytes
)

// A Journal is a direct-mapped buffer of the references that compiled code wants stored: the
// hash of an address picks its slot. Compiled code writes the exported fields.
//
// Commit leaves the entries in place, so a value that compiled code has read from one is
// still right afterwards.
type Journal struct {
	displaced []any
	slab      *[slabSize]uint64
	unused    int // of the slab's words

	Count     int
	Written   [MaxStores]uint16 // the slot of each store so far
	Addresses [Slots]uint64     // by slot, the address stored to, or 0
	Entries   [Slots]Entry
}

// An Entry is the words of a reference. For an unboxed number, Data points to Payload,
// which is laid out as the number's object.
type Entry struct {
	Class, Data uint64
	Boxer       uintptr // a *Boxer for an unboxed number, or 0
	Payload     [1<<EntryBits/8 - 3]uint64
}

// A Boxer says how to make the object for a Payload. It must live as long as the program.
type Boxer struct {
	Box   func(a, b, c uint64) any // nil if the object is just the first word
	First int                      // the word of the payload that is a
}

// Counted stands in for the Boxer of a reference that goes to a place which jitcode.Counter counts.
// Any other reference escapes.
var Counted = new(Boxer)

// Pending reports whether there is anything to commit. The journal may be nil.
func (j *Journal) Pending() bool { return j != nil && j.Count > 0 }

// Commit carries out the stores. What one displaces is kept to the end, as it may be the
// last reference to what another stores, or stores into.
func (j *Journal) Commit() { j.CommitFor(nil) }

// CommitFor is Commit that adds what is displaced to some pins, which then need not be renewed first.
func (j *Journal) CommitFor(pins *Pins) {
	for _, slot := range j.Written[:j.Count] {
		if j.Addresses[slot] == 0 {
			continue
		}
		target, e := (*any)(block.Pointer(j.Addresses[slot])), &j.Entries[slot]
		isCounted := e.Boxer == uintptr(unsafe.Pointer(Counted))
		if class, _ := Split(*target); class != 0 && (class != e.Class || e.Boxer == 0 || isCounted) {
			j.displaced = append(j.displaced, *target)
		}
		v := j.value(e)
		if isCounted {
			jitcode.Swap(*target, v)
		} else if e.Boxer == 0 {
			jitcode.Escape(v)
		}
		*target, j.Addresses[slot] = v, 0
	}
	for i, x := range j.displaced {
		if j.displaced[i] = nil; pins != nil {
			pins.Hold(x)
		}
	}
	j.displaced, j.Count = j.displaced[:0], 0
}

// slabSize is how many numbers of one word share an allocation, which any of them keeps alive.
const slabSize = 16

func (j *Journal) value(e *Entry) any {
	switch boxer := *(**Boxer)(unsafe.Pointer(&e.Boxer)); {
	case boxer == nil || boxer == Counted:
		return Join(e.Class, e.Data)
	case boxer.Box != nil:
		parts := e.Payload[boxer.First:]
		return boxer.Box(parts[0], parts[1], parts[2])
	case e.Class == Address(intClass) && e.Payload[0] < uint64(len(smallInts)):
		return Join(e.Class, Address(unsafe.Pointer(&smallInts[e.Payload[0]])))
	case j.unused == 0:
		j.slab, j.unused = new([slabSize]uint64), slabSize
	}
	j.unused--
	j.slab[j.unused] = e.Payload[0]
	return Join(e.Class, Address(unsafe.Pointer(&j.slab[j.unused])))
}
