package tracer

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Only Go can allocate or store a reference, and a pause for each item of a list costs more
// than the rest of most loops. So native code notes such stores in a journal, with numbers
// unboxed, and looks there before it reads. Go carries them out before it does anything else.
//
// Go then leaves the entries in place, so a value that compiled code has read from one is
// still right, and a call need not count as a write to the journal.

const (
	journalBits = 11
	journalSize = 1 << journalBits
	maxStores   = 2 * journalSize
	entryBits   = 6
)

// A journal is a direct-mapped buffer of stores: the hash of an address picks its slot.
type journal struct {
	displaced []any
	slab      *[slabSize]uint64
	unused    int // of the slab's words
	count     int
	written   [maxStores]uint16   // the slot of each store so far
	addresses [journalSize]uint64 // by slot, the address stored to, or 0
	entries   [journalSize]entry
}

// An entry is the words of a reference. For a number, those point to its payload.
type entry struct {
	class, data uint64
	box         uintptr // a *Box, or 0
	payload     [1<<entryBits/8 - 3]uint64
}

func (j *journal) pending() bool { return j != nil && j.count > 0 }

// commit carries out the stores. What one displaces is kept to the end, as it may be the
// last reference to what another stores, or stores into.
func (j *journal) commit() {
	for _, slot := range j.written[:j.count] {
		if j.addresses[slot] == 0 {
			continue
		}
		target, e := (*any)(block.Pointer(j.addresses[slot])), &j.entries[slot]
		if class, _ := wordsOf(*target); class != 0 && (class != e.class || e.box == 0) {
			j.displaced = append(j.displaced, *target)
		}
		*target, j.addresses[slot] = j.value(e), 0
	}
	clear(j.displaced)
	j.displaced, j.count = j.displaced[:0], 0
}

// slabSize is how many numbers of one word share an allocation, which any of them keeps alive.
const slabSize = 16

func (j *journal) value(e *entry) any {
	box := *(**Box)(unsafe.Pointer(&e.box))
	switch {
	case box == nil:
		return reference(e.class, e.data)
	case box.Tagged || len(box.Parts) > 1 || box.Parts[0].Size() < 8:
		parts := e.payload[box.Offset/8:]
		return box.Box(parts[0], parts[1], parts[2])
	case j.unused == 0:
		j.slab, j.unused = new([slabSize]uint64), slabSize
	}
	j.unused--
	j.slab[j.unused] = e.payload[0]
	return reference(e.class, uint64(uintptr(unsafe.Pointer(&j.slab[j.unused]))))
}

// A slot is where the journal keeps a store to an address.
type slot struct {
	journal, address, number ir.Ref
	target, entry            Pointer
}

func (r *Recorder) slotOf(p Pointer, offset uintptr) (l slot) {
	if r.tracer.journal == nil {
		r.tracer.journal = new(journal)
	}
	j := r.tracer.journal
	l.journal, l.address = r.Address(unsafe.Pointer(j)), r.Op(ir.Add, r.Op(ir.Add, p.Base, r.Bitcast(p.Index, ir.U64)), r.word(offset))
	// Neighbours get neighbouring slots, and the lists that start at round addresses do not share theirs.
	skew := r.Op(ir.Mul, r.Op(ir.Shr, l.address, r.word(4+journalBits)), r.word(journalSize*618/1000|1))
	l.number = r.Op(ir.And, r.Op(ir.Add, r.Op(ir.Shr, l.address, r.word(4)), skew), r.word(journalSize-1))
	l.target = Pointer{r.Address(unsafe.Pointer(&j.addresses)), r.Op(ir.Shl, l.number, r.word(3)), r.Bool(true)}
	l.entry = Pointer{Base: r.Op(ir.Add, r.Address(unsafe.Pointer(&j.entries)), r.Op(ir.Shl, l.number, r.word(entryBits)))}
	return l
}

func (r *Recorder) payloadOf(l slot) ir.Ref {
	return r.Op(ir.Add, l.entry.Base, r.word(unsafe.Offsetof(entry{}.payload)))
}

// Load is ReadRef for a place that Store may write. All such places share one class of memory.
func (r *Recorder) Load(p Pointer, offset uintptr, memory ir.Memory) *Value {
	if !r.Native() {
		return r.ReadRef(p, offset, memory)
	}
	l := r.slotOf(p, offset)
	noted := r.Op(ir.Eq, r.Read(ir.U64, l.target, 0, memory), l.address)
	v := r.ReadRef(Pointer{Base: r.Op(ir.Select, noted, l.entry.Base, l.address), Safe: p.Safe}, 0, memory)
	// A payload may change, so no reference to one may be kept.
	if v = r.unbox(v, memory); v.Box == nil {
		r.guard(r.Op(ir.Ne, v.Word, r.payloadOf(l)))
	}
	return v
}

// CanStore reports whether Store takes v.
func (r *Recorder) CanStore(v *Value) bool { return r.Native() && v.Type == nil }

// makeRoom does nothing, as the journal is empty by the time of any call.
var makeRoom = &jitcode.Func{Call: func(*jitcode.Call) jitcode.Value { return jitcode.Value{} }}

// Store records the write of a reference, and carries it out. A virtual number must keep
// its Go type in every run. No guard may follow within the instruction.
func (r *Recorder) Store(p Pointer, offset uintptr, v *Value, memory ir.Memory) {
	l := r.slotOf(p, offset)
	j := Pointer{Base: l.journal}
	count := func() ir.Ref { return r.Read(ir.I64, j, unsafe.Offsetof(journal{}.count), memory) }
	other := r.Read(ir.U64, l.target, 0, memory)
	taken := r.Op(ir.And, r.Op(ir.Ne, other, l.address), r.Op(ir.Ne, other, r.word(0)))
	r.CallIf(r.Op(ir.Or, taken, r.Op(ir.Eq, count(), r.Int(maxStores))), makeRoom, 1<<memory)

	n := count()
	r.Write(Pointer{Base: j.Base, Index: r.Op(ir.Shl, n, r.Int(1))}, unsafe.Offsetof(journal{}.written), r.Convert(l.number, ir.U16), memory)
	r.Write(j, unsafe.Offsetof(journal{}.count), r.Op(ir.Add, n, r.Int(1)), memory)
	r.Write(l.target, 0, l.address, memory)
	box := r.Address(unsafe.Pointer(v.Box))
	if v.Box != nil {
		v = r.writeBox(r.payloadOf(l), v, r.Object(v), memory)
	}
	r.Write(l.entry, unsafe.Offsetof(entry{}.class), v.class, memory)
	r.Write(l.entry, unsafe.Offsetof(entry{}.data), v.Word, memory)
	r.Write(l.entry, unsafe.Offsetof(entry{}.box), box, memory)
	r.tracer.journal.commit()
}
