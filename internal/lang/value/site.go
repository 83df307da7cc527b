package value

import "github.com/numjit/numjit/internal/vm/jitcode"

// A Route is the way to an attribute of an instance.
type Route uint8

// The routes.
const (
	ByProtocol Route = iota // through hooks, descriptors or a __dict__
	ByField                 // the field holds it
	ByClass                 // reading only: the class's attribute, bound to the instance
	ByNewField              // writing only: a field is added
)

// An Access says how the instances of one map read and write one attribute. It holds for as long
// as the Version of their class is fixed.
type Access struct {
	Map         *Map
	Read, Write Route
	Field       int           // for ByField
	Attr        *jitcode.Cell // the class's attribute, or nil

	next    *Map
	version jitcode.Assumption
}

// Access looks an attribute up. It runs no script code.
func (m *Map) Access(name string) *Access {
	if a := m.accesses[name]; a != nil && !a.version.Broken {
		return a
	}
	c := m.Type.Class
	a := &Access{Map: m, Field: m.Index(name), Attr: c.Find(name)}
	c.Version.Watch(&a.version)
	var attr any
	if a.Attr != nil {
		attr = a.Attr.Get()
	}
	_, isSlot := attr.(*slotMember)
	_, isFunction := attr.(Callable)
	overrides := !isSlot && isDataDescriptor(attr)
	switch {
	case c.getattribute != nil:
	case a.Field >= 0 && !overrides:
		a.Read = ByField
	case a.Attr == nil, isSlot, m.dict >= 0 && !overrides:
	case c.getattr == nil || isFunction || !IsDescriptor(attr): // or __getattr__ may have to catch what it raises
		a.Read = ByClass
	}
	switch {
	case c.setattr != nil, overrides, name == "__dict__":
	case a.Field >= 0:
		a.Write = ByField
	case m.grows(name):
		a.Write = ByNewField
	}
	if m.accesses == nil {
		m.accesses = map[string]*Access{}
	}
	m.accesses[name] = a
	return a
}

// Grown returns the map after a write ByNewField.
func (a *Access) Grown(name string) *Map {
	if a.next == nil {
		a.next = a.Map.With(name)
	}
	return a.next
}

// A Site is a place in compiled code that names an attribute. It remembers how it found that.
type Site struct {
	Name string
	// Enters marks the start of a with statement, where a missing attribute is a TypeError.
	Enters bool

	accesses [4]*Access // the latest first
	owner    any        // the built-in type or the module whose member this is
	member   any
	cell     *jitcode.Cell    // in place of member, for a module or a class of the run
	versions [2]*jitcode.Cell // of that class and its metaclass
}

// Access is Map.Access for the site's name.
func (s *Site) Access(m *Map) *Access {
	if a := s.accesses[0]; a != nil && a.Map == m && !a.version.Broken {
		return a
	}
	return s.search(m)
}

// Field returns the field that reading the site's attribute of o plainly gives, if the last access was the same. Otherwise it returns nil.
func (s *Site) Field(o *Instance) *Field {
	if a := s.accesses[0]; a != nil && a.Map == o.Map && a.Read == ByField && !a.version.Broken {
		return &o.Fields[a.Field]
	}
	return nil
}

func (s *Site) search(m *Map) *Access {
	for _, a := range s.accesses[1:] {
		if a != nil && a.Map == m && !a.version.Broken {
			return a
		}
	}
	copy(s.accesses[1:], s.accesses[:])
	s.accesses[0] = m.Access(s.Name)
	return s.accesses[0]
}

// Get is GetAttr, for a value that goes straight to a register.
func (s *Site) Get(r *Run, x any) any {
	switch o := x.(type) {
	case *Instance:
		switch a := s.Access(o.Map); a.Read {
		case ByField:
			return o.Fields[a.Field].Load()
		case ByClass:
			return bindAttr(r, a.Attr.Get(), x, o.Map.Type)
		}
	case *Module:
		if v, ok := s.inModule(o); ok {
			return v
		}
	case *Type:
		if cell := s.inClass(o); cell != nil {
			return bindAttr(r, cell.Get(), Absent, o)
		}
	default:
		if p, ok := s.inType(TypeOf(x)).(*Property); ok {
			return p.Get(r, Force(r, x))
		}
	}
	return GetAttr(r, x, s.Name)
}

func (s *Site) inModule(m *Module) (any, bool) {
	if owner, _ := s.owner.(*Module); owner != m {
		v, ok := m.Lookup(s.Name)
		if !ok {
			return nil, false
		}
		if s.owner, s.member, s.cell = m, v, nil; m.Globals != nil {
			s.cell = m.Globals.Find(s.Name)
		}
	}
	if s.cell != nil {
		v := s.cell.Load()
		return v, !IsUnbound(v)
	}
	return s.member, true
}

// inClass returns the cell of an attribute of a script's class, or nil if its metaclass has a say.
func (s *Site) inClass(t *Type) *jitcode.Cell {
	c := t.Class
	if c == nil {
		return nil
	}
	versions := [2]*jitcode.Cell{c.Version}
	if meta := c.Meta.Class; meta != nil {
		versions[1] = meta.Version
	}
	if owner, _ := s.owner.(*Type); owner != t || s.versions != versions {
		s.owner, s.member, s.versions, s.cell = t, nil, versions, c.Constant(s.Name)
	}
	return s.cell
}

// inType returns the member of a built-in type whose instances have no attributes of their own, or nil.
func (s *Site) inType(t *Type) any {
	if owner, _ := s.owner.(*Type); owner != t {
		if s.owner, s.member = t, nil; t.Class == nil && t != TypeType && !t.IsSubclass(BaseException) {
			s.member = t.Members()[s.Name]
		}
	}
	return s.member
}

// Set is SetAttr, and reports whether it only stored v in a field.
func (s *Site) Set(r *Run, x, v any) (inField bool) {
	if o, ok := x.(*Instance); ok {
		switch a := s.Access(o.Map); a.Write {
		case ByField:
			o.Fields[a.Field].Set(v)
			return true
		case ByNewField:
			o.Extend(a.Grown(s.Name), v)
			return true
		}
	}
	SetAttr(r, x, s.Name, v)
	return false
}

// Method returns what x.name(…) calls, without making a bound method. If unbound is true,
// x must go before the arguments.
func (s *Site) Method(r *Run, x any) (fn any, unbound bool) {
	switch o := x.(type) {
	case *Instance:
		if a := s.Access(o.Map); a.Read == ByClass {
			return methodOf(r, a.Attr.Get(), x, o.Map.Type)
		}
	case *Module, *Type:
	default:
		if method, ok := s.inType(TypeOf(x)).(*Builtin); ok {
			return method, !method.Static
		}
	}
	if s.Enters {
		if _, ok := LookupAttr(r, x, s.Name); !ok {
			Raise(TypeError, "'%s' object does not support the context manager protocol", TypeName(x))
		}
	}
	return s.Get(r, x), false
}

// methodOf is Site.Method for the attribute of a class.
func methodOf(r *Run, attr, x any, t *Type) (fn any, unbound bool) {
	switch d := attr.(type) {
	case Callable:
		return attr, true
	case *Descriptor:
		if d.Method != nil && !d.ofClass {
			return attr, true
		}
	}
	return bindAttr(r, attr, x, t), false
}
