package tracer

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// A Value is what the recorder knows of a register: a scalar, a reference to a real
// object, or a virtual, which is built only if something comes to need it.
type Value struct {
	Word  ir.Ref // a scalar, or the data pointer of a real reference
	class ir.Ref // the type word of a real reference

	Box   *Box // of a virtual number
	Parts [3]ir.Ref

	Type   *VirtualType // of any other virtual
	Fields []*Value

	// shared marks a virtual that has an identity, or holds one. The recorder changes
	// such a Value in place, so snapshots copy it.
	shared bool
	isLink bool // see GuardLink
}

// A Box describes an immutable Go type that holds a few scalars and has no identity.
// It must live as long as the program.
type Box struct {
	Name string
	// Format makes an object from its memory, starting at Offset. Bytes outside Parts are undefined.
	jitcode.Format
	Offset uintptr   // of the first part; the others follow without gaps
	Parts  []ir.Type // up to three of 8 bytes, two of 4, or any one
	Plain  ir.Type   // I64 if the Go type is int, F64 if it is float64, and otherwise 0
	Tagged bool      // several boxes share the Go type, and its first word tells them apart
}

// A VirtualType describes a virtual that is made of other values.
type VirtualType struct {
	Name     string
	Make     func(fields []jitcode.Value) any
	Identity bool         // the object must be built at most once
	Reads    ir.MemorySet // and before any of this memory changes
	// Record, if set, may record the making of the object in place of a call of Make. Otherwise it returns nil.
	Record func(r *Recorder, v *Value) *Value
	// Allocate, if set, is like Record for an object that must be kept. It takes the object from a pool.
	Allocate func(r *Recorder, v *Value) *Value
	Data     any // for the runtime

	// An object that the code itself allocates is built by repeating its instructions.
	alloc  *jitcode.Instr
	length int64
	writes []write // one for each field
}

type write struct {
	in    *jitcode.Instr
	index int64
}

func (s *VirtualType) equals(t *VirtualType) bool {
	return s == t || s != nil && t != nil && s.alloc != nil && s.alloc.Descr() == descrOf(t.alloc) && s.length == t.length &&
		slices.EqualFunc(s.writes, t.writes, func(a, b write) bool { return a.is(b.in, b.index) })
}

func descrOf(in *jitcode.Instr) any {
	if in == nil {
		return nil
	}
	return in.Descr()
}

// is reports whether w is to the field or the item that an instruction accesses.
func (w write) is(in *jitcode.Instr, index int64) bool {
	field, ok := in.Descr().(*jitcode.Field)
	return w.index == index && (!ok || w.in.Descr().(*jitcode.Field).Name == field.Name)
}

// Scalar returns x as a Value.
func Scalar(x ir.Ref) *Value { return &Value{Word: x} }

// Boxed returns a virtual number.
func Boxed(box *Box, parts ...ir.Ref) *Value {
	v := &Value{Box: box}
	copy(v.Parts[:], parts)
	return v
}

const maxNesting = 4

// Virtual returns a virtual object, or nil if it would nest too deeply.
func Virtual(typ *VirtualType, fields ...*Value) *Value {
	v := &Value{Type: typ, Fields: fields}
	v.shared = typ.Identity || slices.ContainsFunc(fields, func(f *Value) bool { return f.shared })
	if v.nests(maxNesting) {
		return nil
	}
	return v
}

func (v *Value) nests(depth int) bool {
	return v.Type != nil && (depth == 0 || slices.ContainsFunc(v.Fields, func(f *Value) bool { return f.nests(depth - 1) }))
}

// grows reports whether v is empty, or the end of a list or a tree, and so likely to grow with each turn.
func (v *Value) grows() bool {
	return v.Type != nil && v.Type.Allocate != nil && (len(v.Fields) == 0 || v.nests(maxNesting-1) || slices.ContainsFunc(v.Fields, func(f *Value) bool { return f.Type == v.Type && f.nests(1) }))
}

// Holds reports whether the shared virtual w is v, or is within it.
func (v *Value) Holds(w *Value) bool { return slices.Contains(sharedIn([]*Value{v}), w) }

// IsVirtual reports whether v is an object that has not been built.
func (v *Value) IsVirtual() bool { return v.Word == 0 }

// Same reports whether two real references, or two virtual numbers, are made of the same IR values.
func (v *Value) Same(w *Value) bool {
	return v.Type == nil && w.Type == nil && v.Word == w.Word && v.class == w.class && v.Box == w.Box && v.Parts == w.Parts
}

// copies maps shared virtuals to their counterparts, so that sharing and cycles survive.
type copies map[*Value]*Value

func (c *copies) put(from, to *Value) {
	if *c == nil {
		*c = copies{}
	}
	(*c)[from] = to
}

func (c *copies) clone(v *Value) *Value {
	if v == nil || !v.shared {
		return v
	}
	if done := (*c)[v]; done != nil {
		return done
	}
	twin := *v
	c.put(v, &twin)
	twin.Fields = make([]*Value, len(v.Fields))
	for i, f := range v.Fields {
		twin.Fields[i] = c.clone(f)
	}
	return &twin
}

// A walker visits each shared virtual once.
type walker struct{ seen []*Value }

// walk visits v, if there is one, and all that it holds.
func (w *walker) walk(v *Value, visit func(*Value)) {
	if v == nil || v.shared && slices.Contains(w.seen, v) {
		return
	}
	if v.shared {
		w.seen = append(w.seen, v)
	}
	visit(v)
	for _, f := range v.Fields {
		w.walk(f, visit)
	}
}

// A materialiser builds the objects that Values stand for, from the words of a run.
type materialiser struct {
	machine *jitcode.Machine
	numbers rawref.Numbers
	bits    []uint64 // by IR value
	made    []made   // few, so a search is fastest
	fields  []jitcode.Value
}

type made struct {
	from   *Value
	object any
}

func (m *materialiser) make(v *Value) jitcode.Value {
	switch {
	case v.class != 0:
		return jitcode.RefValue(rawref.Join(m.bits[v.class], m.bits[v.Word]))
	case v.Box != nil:
		return jitcode.RefValue(m.number(v.Box, m.bits[v.Parts[0]], m.bits[v.Parts[1]], m.bits[v.Parts[2]]))
	case v.Type != nil:
		return jitcode.RefValue(m.object(v))
	}
	return jitcode.Value{Bits: m.bits[v.Word]}
}

func (m *materialiser) number(b *Box, x, y, z uint64) any {
	switch {
	case b.Plain == ir.I64:
		return m.numbers.BoxInt(int(x))
	case b.Plain == ir.F64:
		return m.numbers.BoxFloat(math.Float64frombits(x))
	case len(b.Parts) == 2 && b.Parts[0].Size() == 4:
		x = uint64(uint32(x)) | y<<32
	}
	return b.Box(x, y, z)
}

func (m *materialiser) find(v *Value) any {
	for i := range m.made {
		if m.made[i].from == v {
			return m.made[i].object
		}
	}
	return nil
}

func (m *materialiser) object(v *Value) any {
	if object := m.find(v); object != nil {
		return object
	} else if v.Type.alloc != nil {
		return m.replay(v)
	}
	start := len(m.fields)
	for _, f := range v.Fields {
		field := m.make(f)
		m.fields = append(m.fields, field)
	}
	object := m.find(v) // it has been made meanwhile if it holds itself, through a cell
	if object == nil {
		object = v.Type.Make(m.fields[start:])
		jitcode.Built(object, m.fields[start:])
		m.remember(v, object)
	}
	rawref.Forget(m.fields[start:])
	m.fields = m.fields[:start]
	return object
}

func (m *materialiser) remember(v *Value, object any) {
	if v.shared {
		m.made = append(m.made, made{v, object})
	}
}

func (v *Value) isCell() bool {
	return len(v.Type.writes) == 1 && v.Type.writes[0].in.Descr() == jitcode.CellValue
}

func (m *materialiser) replay(v *Value) any {
	if v.isCell() {
		cell := new(jitcode.Cell)
		m.remember(v, cell)
		cell.Set(m.make(v.Fields[0]).Ref)
		return cell
	}
	c := &jitcode.Call{M: m.machine, Args: jitcode.Args{I: []int64{v.Type.length}}}
	object := v.Type.alloc.Host.Invoke(c).Ref
	m.remember(v, object)
	for i, w := range v.Type.writes {
		c.Reset()
		c.R, c.I = append(c.R, object), append(c.I, w.index)
		c.Add(w.in.Kinds[len(w.in.Kinds)-1], m.make(v.Fields[i]))
		w.in.Host.Invoke(c)
	}
	return object
}

// forget drops the objects made so far.
func (m *materialiser) forget() {
	rawref.Forget(m.made)
	m.made = m.made[:0]
}
