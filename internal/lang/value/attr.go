package value

import (
	"maps"
	"slices"

	"github.com/numjit/numjit/internal/base/spelling"
)

// GetAttr is x.name. A Virtual x stays so only as the receiver of a method.
func GetAttr(r *Run, x any, name string) any {
	v, ok := LookupAttr(r, x, name)
	if !ok {
		raiseNoAttr(x, name)
	}
	return v
}

// LookupAttr is GetAttr that reports a missing name instead of raising.
func LookupAttr(r *Run, x any, name string) (any, bool) {
	switch x := x.(type) {
	case *Module:
		if v, ok := x.Lookup(name); ok {
			return v, true
		}
	case *Type:
		if v, ok := x.attr(name); ok {
			return v, true
		}
	case *NamedTuple:
		if i := slices.Index(x.Fields, name); i >= 0 {
			return x.Items[i], true
		}
	}
	t := TypeOf(x)
	if member, ok := t.Members()[name]; ok {
		return bindMember(r, x, member), true
	}
	if t.Attr != nil {
		if v, ok := t.Attr(r, Force(r, x), name); ok {
			return v, true
		}
	}
	return specialAttr(r, x, name)
}

// specialAttr gives the attributes by which scripts ask what a value can do.
func specialAttr(r *Run, x any, name string) (any, bool) {
	t := TypeOf(x)
	switch name {
	case "__class__":
		return t, true
	case "__name__":
		return nameOf(x)
	case "__call__":
		return x, IsCallable(x)
	case "__len__":
		return Def("__len__()", func(r *Run, _ []any) any { return Len(r, x) }), isSized(r, x)
	case "__getitem__":
		_, isDict := x.(*Dict)
		_, isSequence := Items(x)
		return Def("__getitem__(key, /)", func(r *Run, a []any) any { return GetItem(r, x, a[0]) }), isDict || isSequence || t == StrType || t.GetItem != nil && t != TypeType
	case "__iter__":
		_, isIterator := x.(Iterator)
		return Def("__iter__()", func(r *Run, _ []any) any { return Iter(r, x) }), isIterator || t.Iter != nil || t.Len == nil && isSized(r, x)
	}
	return nil, false
}

func isSized(r *Run, x any) bool {
	if TypeOf(x).Len != nil {
		return true
	}
	_, sized := length(r, x)
	return sized
}

func bindMember(r *Run, x, member any) any {
	switch member := member.(type) {
	case *Property:
		return member.Get(r, Force(r, x))
	case *Builtin:
		if !member.Static {
			return &Method{x, member}
		}
	}
	return member
}

// attr returns an attribute of the class itself, such as str.upper.
func (t *Type) attr(name string) (any, bool) {
	member, ok := t.Members()[name]
	switch member := member.(type) {
	case *Property:
		return nil, false
	case *Builtin:
		if !member.Static {
			return t.unbound(member), true
		}
	}
	return member, ok
}

func (t *Type) unbound(method *Builtin) *Builtin {
	return &Builtin{Name: method.Name, Fn: func(r *Run, args []any, kw []Keyword) any {
		if len(args) == 0 || !TypeOf(args[0]).IsSubclass(t) {
			Raise(TypeError, "%s.%s() needs a '%s' object as its first argument", t.Name, method.Name, t.Name)
		}
		return Call(r, GetAttr(r, args[0], method.Name), args[1:], kw)
	}}
}

func nameOf(x any) (string, bool) {
	switch x := x.(type) {
	case *Type:
		return x.Name, true
	case *Module:
		return x.Name, true
	case *Builtin:
		return x.Name, true
	case *Method:
		return x.Fn.Name, true
	case interface {
		Callable
		Name() string
	}:
		return x.Name(), true
	}
	return "", false
}

// Dir lists the attributes of x in order.
func Dir(x any) []string {
	switch x := x.(type) {
	case *Module:
		return x.Names()
	case *Type:
		return slices.Sorted(maps.Keys(x.Members()))
	case *NamedTuple:
		return slices.Sorted(slices.Values(x.Fields))
	}
	return Dir(TypeOf(x))
}

func raiseNoAttr(x any, name string) {
	hint := spelling.Suggest(name, Dir(x))
	switch x := x.(type) {
	case *Module:
		if reason, ok := x.Missing[name]; ok {
			hint = ": " + reason
		}
		Raise(AttributeError, "module '%s' has no attribute '%s'%s", x.Name, name, hint)
	case *Type:
		Raise(AttributeError, "type object '%s' has no attribute '%s'%s", x.FullName(), name, hint)
	}
	Raise(AttributeError, "'%s' object has no attribute '%s'%s", TypeName(x), name, hint)
}

// SetAttr is x.name = v.
func SetAttr(r *Run, x any, name string, v any) {
	r.Flush()
	t := TypeOf(x)
	member, known := t.Members()[name]
	if p, ok := member.(*Property); ok && p.Set != nil {
		p.Set(r, x, v)
		return
	}
	if t.SetAttr != nil && t.SetAttr(r, x, name, v) {
		return
	}
	if known {
		Raise(AttributeError, "attribute '%s' of '%s' objects is not writable", name, t.FullName())
	}
	Raise(AttributeError, "cannot set attribute '%s' of a '%s' object", name, t.FullName())
}

// DelAttr is del x.name, which no value allows.
func DelAttr(_ *Run, x any, name string) {
	Raise(AttributeError, "cannot delete attribute '%s' of a '%s' object", name, TypeName(x))
}
