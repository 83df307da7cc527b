package tracer

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// Only Go can allocate or store a reference, and a pause for each store costs more than the
// rest of most loops. So native code notes such stores in a rawref.Journal, with numbers
// unboxed, and looks there before it reads. Go commits them before it does anything else.
//
// The journal is empty whenever compiled code starts or goes on. So the look-ups in a class of
// memory fold away unless the unit stores to that class, which is known when it is assembled.

// journalUse is what a unit does with the journal.
type journalUse struct {
	stores ir.MemorySet
	// By class, a Bool constant of its own that is set once the unit stores there.
	mayBeNoted [ir.NumMemories]ir.Ref
}

// prepare brings the recorded graph in line with the stores that it now has. A store to one
// class may reuse the entry of another, so it counts as a write to them all.
func (j *journalUse) prepare(u *unit) {
	for class, flag := range j.mayBeNoted {
		if flag != 0 {
			u.graph.Insts[flag].Imm = uint64(j.stores >> class & 1)
		}
	}
	for i, e := range u.exits {
		if e != nil && e.call != nil && e.call.fn == commitJournal {
			u.graph.Exits[i].Writes = j.stores
		}
	}
}

// A slot is where the journal keeps a store to an address.
type slot struct {
	journal, address, number ir.Ref
	target, entry            Pointer
}

func (r *Recorder) slotOf(p Pointer, offset uintptr) (s slot) {
	if r.tracer.journal == nil {
		r.tracer.journal = new(rawref.Journal)
	}
	j := r.tracer.journal
	if p.Index == 0 {
		p.Index = r.Int(0)
	}
	s.journal, s.address = r.Address(unsafe.Pointer(j)), r.Op(ir.Add, r.Op(ir.Add, p.Base, r.Bitcast(p.Index, ir.U64)), r.word(offset))
	// Neighbours get neighbouring slots, and the lists that start at round addresses do not share theirs.
	skew := r.Op(ir.Mul, r.Op(ir.Shr, s.address, r.word(4+rawref.SlotBits)), r.word(rawref.Slots*618/1000|1))
	s.number = r.Op(ir.And, r.Op(ir.Add, r.Op(ir.Shr, s.address, r.word(4)), skew), r.word(rawref.Slots-1))
	s.target = Pointer{r.Address(unsafe.Pointer(&j.Addresses)), r.Op(ir.Shl, s.number, r.word(3)), r.Bool(true)}
	s.entry = Pointer{Base: r.Op(ir.Add, r.Address(unsafe.Pointer(&j.Entries)), r.Op(ir.Shl, s.number, r.word(rawref.EntryBits)))}
	return s
}

func (r *Recorder) payloadOf(s slot) ir.Ref {
	return r.Op(ir.Add, s.entry.Base, r.word(unsafe.Offsetof(rawref.Entry{}.Payload)))
}

// lookUp reads a reference from the journal if it is there, and else from its place.
func (r *Recorder) lookUp(p Pointer, offset uintptr, memory ir.Memory) (v *Value, s slot, mayBeNoted ir.Ref) {
	flag := &r.unit.journal.mayBeNoted[memory]
	if *flag == 0 {
		*flag = r.define(ir.Inst{Op: ir.Const, Type: ir.Bool}, 1)
	}
	s = r.slotOf(p, offset)
	noted := r.Op(ir.And, r.Op(ir.Eq, r.Read(ir.U64, s.target, 0, memory), s.address), *flag)
	return r.ReadRef(Pointer{Base: r.Op(ir.Select, noted, s.entry.Base, s.address), Safe: p.Safe}, 0, memory), s, *flag
}

// Load is ReadRef for a place that Store may write. It unboxes a number.
func (r *Recorder) Load(p Pointer, offset uintptr, memory ir.Memory) *Value {
	if !r.Native() {
		return r.ReadRef(p, offset, memory)
	}
	v, s, mayBeNoted := r.lookUp(p, offset, memory)
	// A payload may change, so no reference to one may be kept.
	if v = r.unbox(v, memory); v.Box == nil {
		r.guard(r.Op(ir.Not, r.Op(ir.And, r.Op(ir.Eq, v.Word, r.payloadOf(s)), mayBeNoted)))
	}
	return v
}

// CanStore reports whether Store takes v.
func (r *Recorder) CanStore(v *Value) bool { return r.Native() && v.Type == nil }

// commitJournal does nothing, as the journal is empty by the time of any call.
var commitJournal = &jitcode.Func{Name: "commit", Call: func(*jitcode.Call) jitcode.Value { return jitcode.Value{} }}

// Store records the write of a reference, and carries it out. A virtual number must keep
// its Go type in every run. No guard may follow within the instruction.
func (r *Recorder) Store(p Pointer, offset uintptr, v *Value, memory ir.Memory) {
	r.store(p, offset, v, memory, r.word(0))
}

// StoreCounted is Store for a place whose references jitcode.Counter counts.
func (r *Recorder) StoreCounted(p Pointer, offset uintptr, v *Value, memory ir.Memory) {
	r.store(p, offset, v, memory, r.Address(unsafe.Pointer(rawref.Counted)))
}

func (r *Recorder) store(p Pointer, offset uintptr, v *Value, memory ir.Memory, boxer ir.Ref) {
	r.unit.journal.stores |= 1<<memory | 1<<ir.Journal
	s := r.slotOf(p, offset)
	j := Pointer{Base: s.journal}
	count := func() ir.Ref { return r.Read(ir.I64, j, unsafe.Offsetof(rawref.Journal{}.Count), ir.Journal) }
	other := r.Read(ir.U64, s.target, 0, ir.Journal)
	taken := r.Op(ir.And, r.Op(ir.Ne, other, s.address), r.Op(ir.Ne, other, r.word(0)))
	r.CallIf(r.Op(ir.Or, taken, r.Op(ir.Eq, count(), r.Int(rawref.MaxStores))), commitJournal, 0)

	n := count()
	r.Write(Pointer{Base: j.Base, Index: r.Op(ir.Shl, n, r.Int(1))}, unsafe.Offsetof(rawref.Journal{}.Written), r.Convert(s.number, ir.U16), ir.Journal)
	r.Write(j, unsafe.Offsetof(rawref.Journal{}.Count), r.Op(ir.Add, n, r.Int(1)), ir.Journal)
	r.Write(s.target, 0, s.address, memory)
	if v.Box != nil {
		boxer = r.Address(unsafe.Pointer(r.tracer.boxerOf(v.Box)))
		v = r.writeBox(r.payloadOf(s), v, r.Object(v), memory)
	}
	r.Write(s.entry, unsafe.Offsetof(rawref.Entry{}.Class), v.class, memory)
	r.Write(s.entry, unsafe.Offsetof(rawref.Entry{}.Data), v.Word, memory)
	r.Write(s.entry, unsafe.Offsetof(rawref.Entry{}.Boxer), boxer, memory)
	r.tracer.journal.Commit()
}

func (t *Tracer) boxerOf(box *Box) *rawref.Boxer {
	if t.boxers[box] == nil {
		t.boxers[box] = new(rawref.Boxer)
		if box.Tagged || len(box.Parts) > 1 || box.Parts[0].Size() < 8 {
			*t.boxers[box] = rawref.Boxer{Box: box.Box, First: int(box.Offset / 8)}
		}
	}
	return t.boxers[box]
}
