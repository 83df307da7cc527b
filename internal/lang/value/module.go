package value

import (
	"maps"
	"slices"
)

// Module is an importable namespace. One that is declared in Go is shared by all runs, and
// its members are read-only. One that has Globals belongs to a run.
type Module struct {
	Name    string
	Missing map[string]string // why the module lacks certain names

	// Borrowed holds, by name, the module that defines each attribute that is written in the script
	// language. A run imports that at the first use. A submodule stands for itself.
	Borrowed map[string]string

	// Source, if set, makes the module a template. Each run that imports it gets a module of
	// its own, which starts with the members (a *Property is computed then) and runs this text.
	Source func() string
	// Package says that a template has submodules.
	Package bool

	Globals *Namespace
	Loading bool // its code has not ended yet
	scope   Type
}

// AnyName is the key in Missing of the reason for all other names.
const AnyName = "*"

// NewModule returns an empty module for one run.
func NewModule(name string) *Module {
	m := &Module{Name: name, Globals: new(Namespace)}
	m.Globals.Set("__name__", name)
	m.Globals.Set("__doc__", nil)
	m.Globals.Set("__package__", nil)
	m.Globals.Set("__spec__", nil)
	return m
}

// Extend adds members to m, as [Type.Extend] does.
func (m *Module) Extend(source func() Members) { m.scope.Extend(source) }

// Lookup returns the member of m with the given name.
func (m *Module) Lookup(name string) (any, bool) {
	if m.Globals != nil {
		return m.Globals.Get(name)
	}
	v, ok := m.scope.Members()[name]
	return v, ok
}

// Names lists the members of m in order.
func (m *Module) Names() []string {
	if m.Globals != nil {
		return m.Globals.Names()
	}
	return slices.Sorted(maps.Keys(m.scope.Members()))
}

// attr is Lookup with the attributes that are no members.
func (m *Module) attr(r *Run, name string) (any, bool) {
	if v, ok := m.Lookup(name); ok {
		return v, true
	}
	switch home := m.Borrowed[name]; {
	case home == m.Name+"."+name:
		return r.Import(home), true
	case home != "":
		return GetAttr(r, r.Import(home), name), true
	case name == "__dict__" && m.Globals != nil:
		return m.Globals, true
	case name == "__dict__":
		d := NewDict()
		for _, name := range m.Names() {
			d.Set(r, name, m.scope.Members()[name])
		}
		return d, true
	case name == "__all__" && m.Globals == nil:
		names := slices.DeleteFunc(slices.AppendSeq(m.Names(), maps.Keys(m.Borrowed)), func(name string) bool { return name[0] == '_' })
		slices.Sort(names)
		return NewList(TupleOf(slices.Compact(names))), true
	case name == "__name__":
		return m.Name, true
	}
	if m.Globals == nil {
		if v, ok := additionsOf(r).Get(r, Tuple{m.Name, name}); ok {
			return v, true
		}
	}
	if hook, ok := m.Lookup("__getattr__"); ok && name != "__class__" {
		return callWithFirst(r, hook, name, nil, nil), true
	}
	return nil, false
}

// additions holds what a run has added to the shared modules, by the name of a module and of its attribute.
type additions struct{ *Dict }

func additionsOf(r *Run) *additions {
	return Local(r, func() *additions { return &additions{NewDict()} })
}

// add gives a shared module a new attribute for one run, as in np.float = float. Its members stay, since traces take them
// for constants. But the slip np.random.seed = 1 passes, with no effect: in Python, nothing can call that function afterwards.
func (m *Module) add(r *Run, name string, v any) {
	member, isMember := m.Lookup(name)
	_, replacesFunction := member.(*Builtin)
	switch {
	case !isMember && m.Borrowed[name] == "":
		additionsOf(r).Set(r, Tuple{m.Name, name}, v)
	case isMember && Is(member, v), replacesFunction && (v == nil || IsInt(v)):
	default:
		Raise(AttributeError, "cannot set attribute '%s': the members of the module '%s' are read-only", name, m.Name)
	}
}

func init() {
	ModuleType.New = Def("module(name, doc=None)", func(r *Run, a []any) any {
		m := NewModule(String(r, a[0]))
		m.Globals.Set("__doc__", OrElse(a[1], nil))
		return m
	}).Fn
	ModuleType.SetAttr = func(r *Run, x any, name string, v any) bool {
		if m := x.(*Module); m.Globals == nil {
			m.add(r, name, v)
		} else {
			m.Globals.Set(name, v)
		}
		return true
	}
	ModuleType.DelAttr = func(r *Run, x any, name string) bool {
		m := x.(*Module)
		if m.Globals != nil {
			return m.Globals.Delete(name)
		}
		_, added := additionsOf(r).Delete(r, Tuple{m.Name, name})
		return added
	}
}
