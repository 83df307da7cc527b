package rules

import (
	"hash/crc32"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// A value.Field keeps an int, a float, a bool or a NumPy scalar in its Bits, and has a
// reference of the same type beside it. So while a field keeps its type, only Bits is written.

const (
	fieldSize = unsafe.Sizeof(value.Field{})
	refOffset = unsafe.Offsetof(value.Field{}.Ref)

	fieldMemories = ir.AllMemory &^ (1<<firstFieldMemory - 1)
)

// A field is the place of a value.Field.
type field struct {
	recorder
	fields tracer.Pointer
	offset uintptr
	memory ir.Memory
}

// field returns field i of an array. Fields with different keys never lie at one address.
func (r recorder) field(fields tracer.Pointer, i int, key string) field {
	return field{r, fields, uintptr(i) * fieldSize, memoryOfField(key)}
}

func memoryOfField(key string) ir.Memory {
	return firstFieldMemory + ir.Memory(crc32.ChecksumIEEE([]byte(key))%uint32(ir.NumMemories-firstFieldMemory))
}

// partsInBits returns how many parts of a number lie in Bits.
func partsInBits(box *tracer.Box) int {
	if box == nil || box != intBox && box != floatBox && box != boolBox && !box.Tagged {
		return 0
	}
	return min(len(box.Parts), 8/box.Parts[0].Size())
}

// isInBits reports whether all of v lies in Bits.
func isInBits(v val) bool { return v.Box != nil && partsInBits(v.Box) == len(v.Box.Parts) }

func (f field) loadRef() val { return f.Unbox(f.Load(f.fields, f.offset+refOffset, f.memory)) }

func (f field) load() val {
	v := f.loadRef()
	if v.Box == nil {
		return f.guardNoNumber(v) // or it might be a stale box
	}
	for i, t := range v.Box.Parts[:partsInBits(v.Box)] {
		v.Parts[i] = f.Read(t, f.fields, f.offset+uintptr(i*t.Size()), f.memory)
	}
	return v
}

// writeBits does its part of Field.Set.
func (f field) writeBits(v val) {
	n := partsInBits(v.Box)
	if n > 0 && n*v.Box.Parts[0].Size() < 8 {
		f.Write(f.fields, f.offset, f.Int(0), f.memory)
	}
	for i, part := range v.Parts[:n] {
		f.Write(f.fields, f.offset+uintptr(i*f.TypeOf(part).Size()), part, f.memory)
	}
}

// storeRef does the other part.
func (f field) storeRef(v val) {
	if isInBits(v) {
		v = f.Ref(f.Object(v))
	}
	f.StoreCounted(f.fields, f.offset+refOffset, v, f.memory)
}

// fieldValue returns v in a form that a field takes, under guards, or nil.
func (r recorder) fieldValue(v val) val {
	if v = r.storable(r.Unbox(v)); v != nil && v.Box == nil {
		if _, isLazy := r.Object(v).(*value.Virtual); isLazy {
			return nil
		}
		return r.guardNoNumber(v)
	}
	return v
}

// guardNoNumber guards that a real reference stays what it is, or one of None and an instance.
func (r recorder) guardNoNumber(v val) val {
	switch r.Object(v).(type) {
	case nil, *value.Instance:
		if !r.IsConstant(v) {
			return r.GuardLink(v, (*value.Instance)(nil))
		}
	}
	r.GuardClass(v)
	return v
}

// prepare records the guards that a store needs, and returns what records the store, or nil.
func (f field) prepare(v val) (store func()) {
	if v = f.Unbox(v); isInBits(v) && !f.Retrying() && f.loadRef().Box == v.Box {
		return func() { f.writeBits(v) }
	} else if v = f.fieldValue(v); v == nil {
		return nil
	}
	return func() {
		f.storeRef(v)
		f.writeBits(v)
	}
}

// stillHolds reports, under guards, whether the field has the object or the range v already.
func (f field) stillHolds(v val) bool {
	if v.Type != nil || f.Retrying() || v.Box != rangeBox && f.boxOf(v) != nil {
		return false
	}
	old := f.loadRef()
	if v.Box == nil {
		return old.Box == nil && jitcode.WordsOf(f.Object(old)) == jitcode.WordsOf(f.Object(v)) && f.Identical(old, v)
	}
	same := f.Bool(old.Box == v.Box)
	for i := 0; old.Box == v.Box && i < len(v.Box.Parts); i++ {
		same = f.Op(ir.And, same, f.Op(ir.Eq, old.Parts[i], v.Parts[i]))
	}
	return f.Bits(same) != 0 && f.Holds(same)
}
