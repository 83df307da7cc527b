package value

import (
	"math"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Field holds a value in an instance, or a register of a suspended generator.
//
// If Ref is an int, a float64, a bool or a Scalar, then Bits is the number. Ref only gives its
// type, and is a box that may be out of date. So compiled code, which cannot allocate or store
// a pointer, changes a number by writing Bits.
type Field struct {
	Bits uint64
	Ref  any
}

// Get returns the field's value, which escapes.
func (f *Field) Get() any { return jitcode.Escape(f.Load()) }

// Load is Get for a value that goes straight to a register.
func (f *Field) Load() any {
	// Comparing one type at a time is quicker than a type switch.
	if x, ok := f.Ref.(float64); ok {
		if math.Float64bits(x) != f.Bits {
			f.Ref = math.Float64frombits(f.Bits)
		}
	} else if x, ok := f.Ref.(int); ok {
		if uint64(x) != f.Bits {
			f.Ref = int(f.Bits)
		}
	} else if _, ok := f.Ref.(bool); ok {
		return f.Bits != 0
	} else if x, ok := f.Ref.(Scalar); ok && x.Bits != f.Bits {
		x.Bits = f.Bits
		f.Ref = x
	}
	return f.Ref
}

// HasBits reports whether the field holds a number.
func (f *Field) HasBits() bool {
	switch f.Ref.(type) {
	case float64, int, bool, Scalar:
		return true
	}
	return false
}

// IsFresh reports whether Load would plainly give Ref. It is short enough to be inlined.
func (f *Field) IsFresh() bool {
	if x, ok := f.Ref.(float64); ok {
		return math.Float64bits(x) == f.Bits
	} else if x, ok := f.Ref.(int); ok {
		return uint64(x) == f.Bits
	}
	_, isBool := f.Ref.(bool)
	_, isScalar := f.Ref.(Scalar)
	return !isBool && !isScalar
}

// Set changes the field's value. Go code stores into a field in no other way.
func (f *Field) Set(v any) {
	jitcode.Swap(f.Ref, v)
	f.Ref = v
	if x, ok := v.(float64); ok {
		f.Bits = math.Float64bits(x)
	} else if x, ok := v.(int); ok {
		f.Bits = uint64(x)
	} else if x, ok := v.(bool); ok {
		f.Bits = uint64(arith.OneIf(x))
	} else if x, ok := v.(Scalar); ok {
		f.Bits = x.Bits
	}
}

// An Instance is an object of a script's class, other than an exception or a class. If the class
// derives from a built-in type, such as list, the first field holds a value of that type.
type Instance struct {
	Map    *Map
	Fields []Field
}

// Type implements Object.
func (o *Instance) Type() *Type { return o.Map.Type }

// TypeName names the type in the errors of packages that know nothing of scripts.
func (o *Instance) TypeName() string { return o.Map.Type.Name }

// Unwrap returns the built-in value in an instance of a subclass of its type, and any other x as it is.
func Unwrap(x any) any {
	if o, ok := x.(*Instance); ok && o.Map.wraps {
		return o.Fields[0].Get()
	}
	return x
}

// A Map is the layout that instances share: their class, and the names of their fields in
// the order that they were first set. It never changes.
type Map struct {
	Type  *Type
	names []string
	wraps bool // field 0 is a built-in value
	dict  int  // the field that holds a __dict__ with all attributes but the slots, or -1

	next     map[string]*Map
	accesses map[string]*Access
}

// Past these limits, an instance keeps its attributes in a dict.
const (
	maxFields = 128
	maxMaps   = 1024 // of a class
)

// Len returns the number of fields.
func (m *Map) Len() int { return len(m.names) }

// Name returns that of a field.
func (m *Map) Name(i int) string { return m.names[i] }

// Wraps reports whether field 0 holds a built-in value.
func (m *Map) Wraps() bool { return m.wraps }

// PlainField returns the field that object.__setattr__ writes and the map afterwards, or nil if it does more.
func (m *Map) PlainField(name string) (int, *Map) {
	attr, _ := m.Type.Lookup(name)
	if _, isSlot := attr.(*slotMember); !isSlot && isDataDescriptor(attr) || name == "__dict__" {
		return 0, nil
	} else if i := m.Index(name); i >= 0 {
		return i, m
	} else if m.grows(name) {
		return m.Len(), m.With(name)
	}
	return 0, nil
}

// Lacks reports whether no instance with the map has an attribute, other than by __getattr__.
func (m *Map) Lacks(name string) bool {
	c := m.Type.Class
	return !m.wraps && m.dict < 0 && c.getattribute == nil && name != "__dict__" && m.Index(name) < 0 && c.Find(name) == nil
}

func (m *Map) isNamed(i int) bool { return i != m.dict && i >= m.Type.Class.Root.Len() }

// Index returns the field that holds an attribute, or -1.
func (m *Map) Index(name string) int {
	for i, own := range m.names {
		if own == name && m.isNamed(i) {
			return i
		}
	}
	return -1
}

// With returns the map that has one more field.
func (m *Map) With(name string) *Map {
	next := m.next[name]
	if next == nil {
		next = &Map{Type: m.Type, names: append(slices.Clip(m.names), name), wraps: m.wraps, dict: m.dict}
		if name == "__dict__" {
			next.dict = len(m.names)
		}
		if m.next == nil {
			m.next = map[string]*Map{}
		}
		m.next[name] = next
		c := m.Type.Class
		c.maps, c.fields = c.maps+1, max(c.fields, min(len(next.names), maxInlineFields))
	}
	return next
}

// grows reports whether a new attribute may be a field.
func (m *Map) grows(name string) bool {
	c := m.Type.Class
	return c.slots[name] || c.hasDict && m.dict < 0 && (m.next[name] != nil || len(m.names) < maxFields && c.maps < maxMaps)
}

const maxInlineFields = 16

// New returns an instance with this map, whose fields are None. It has room for as many as
// others of its class have had, in the same allocation.
func (m *Map) New() *Instance {
	var o *Instance
	switch n := max(m.Type.Class.fields, len(m.names)); {
	case n <= 1:
		o = withFields[[1]Field]()
	case n == 2:
		o = withFields[[2]Field]()
	case n == 3:
		o = withFields[[3]Field]()
	case n == 4:
		o = withFields[[4]Field]()
	case n <= 6:
		o = withFields[[6]Field]()
	case n <= 9:
		o = withFields[[9]Field]()
	case n <= maxInlineFields:
		o = withFields[[maxInlineFields]Field]()
	default:
		o = &Instance{Fields: make([]Field, n)}
	}
	o.Map, o.Fields = m, o.Fields[:len(m.names)]
	return o
}

func withFields[Array any]() *Instance {
	p := new(struct {
		Instance
		fields Array
	})
	p.Fields = unsafe.Slice((*Field)(unsafe.Pointer(&p.fields)), unsafe.Sizeof(p.fields)/unsafe.Sizeof(Field{}))
	return &p.Instance
}

// Extend adds a field. The map next is o.Map.With its name.
func (o *Instance) Extend(next *Map, v any) {
	n := len(o.Fields)
	o.Map, o.Fields = next, append(o.Fields, Field{})
	o.Fields[n].Set(v)
}

func (o *Instance) get(r *Run, name string) (any, bool) {
	if i := o.Map.Index(name); i >= 0 {
		return o.Fields[i].Get(), true
	} else if o.Map.dict >= 0 {
		return o.dict(r).Get(r, name)
	}
	return nil, false
}

// set reports false if the instance has no room for such an attribute.
func (o *Instance) set(r *Run, name string, v any) bool {
	switch i := o.Map.Index(name); {
	case i >= 0:
		o.Fields[i].Set(v)
	case o.Map.grows(name):
		o.Extend(o.Map.With(name), v)
	case o.Map.Type.Class.hasDict:
		o.dict(r).Set(r, name, v)
	default:
		return false
	}
	return true
}

func (o *Instance) delete(r *Run, name string) bool {
	if o.Map.Index(name) >= 0 {
		o.rebuild(o.Map.Type, func(field string, _ any) bool { return field != name })
		return true
	} else if o.Map.dict < 0 {
		return false
	}
	_, ok := o.dict(r).Delete(r, name)
	return ok
}

// rebuild lays the instance out anew, for a class, with the attributes that keep chooses.
func (o *Instance) rebuild(t *Type, keep func(name string, v any) bool) {
	old, fields := o.Map, slices.Clone(o.Fields)
	o.Map = t.Class.Root
	for i := o.Map.Len(); i < len(fields); i++ {
		o.Fields[i].Set(nil)
	}
	o.Fields = o.Fields[:o.Map.Len()]
	for i := o.Map.Len(); i < len(fields); i++ {
		if v := fields[i].Get(); !old.isNamed(i) || keep(old.names[i], v) {
			o.Extend(o.Map.With(old.names[i]), v)
		}
	}
}

// dict returns o.__dict__. The attributes move into it for good, so that it is an ordinary dict.
func (o *Instance) dict(r *Run) *Dict {
	if o.Map.dict < 0 {
		d, c := NewDict(), o.Map.Type.Class
		o.rebuild(o.Map.Type, func(name string, v any) bool {
			if !c.slots[name] {
				d.Set(r, name, v)
			}
			return c.slots[name]
		})
		o.Extend(o.Map.With("__dict__"), d)
	}
	return Unwrap(o.Fields[o.Map.dict].Get()).(*Dict)
}

// Attributes returns a copy of o.__dict__, without moving the fields to a dict, which would slow o down. It gives nil
// if they are there already, if o is a built-in value at heart, or if one of its script's classes has one of some names.
func (o *Instance) Attributes(r *Run, unless ...string) *Dict {
	if o.Map.wraps || o.Map.dict >= 0 {
		return nil
	}
	for _, t := range o.Map.Type.MRO() {
		if t != ObjectType && (t.Class == nil || slices.ContainsFunc(unless, func(name string) bool { return t.Class.attrs.Find(name) != nil })) {
			return nil
		}
	}
	d := NewDict()
	for i, name := range o.Map.names {
		if o.Map.isNamed(i) {
			d.Set(r, name, o.Fields[i].Get())
		}
	}
	return d
}

// SetAttributes is o.__dict__.update, for what Attributes has given.
func (o *Instance) SetAttributes(r *Run, d *Dict) {
	for name, v := range d.All() {
		o.set(r, String(r, name), v)
	}
}

// names lists the instance's own attributes.
func (o *Instance) names(r *Run) (names []string) {
	for i, name := range o.Map.names {
		if o.Map.isNamed(i) {
			names = append(names, name)
		}
	}
	if o.Map.dict >= 0 {
		names = append(names, keyNames(o.dict(r))...)
	}
	return names
}

func keyNames(d *Dict) (names []string) {
	for key := range d.All() {
		if name, ok := key.(string); ok {
			names = append(names, name)
		}
	}
	return names
}
