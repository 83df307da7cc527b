package value

import (
	"maps"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// What scripts can do with methods, properties and the like.

func init() {
	BuiltinType.Key, BuiltinType.Binary = keyOfMethod, equalMethods
	BuiltinType.Attr = func(_ *Run, x any, name string) (any, bool) {
		if m, ok := x.(*Method); ok && name == "__self__" {
			return m.Self, true
		} else if name == "__qualname__" {
			return nameOf(x)
		}
		if b, ok := x.(*Builtin); ok && b.Module != "" {
			return b.Module, name == "__module__"
		}
		return "builtins", name == "__module__"
	}
	MethodType.Slots = Slots{
		Key: keyOfMethod, Binary: equalMethods,
		Attr: func(r *Run, x any, name string) (any, bool) {
			if name == "__class__" || name == "__call__" || name == "__eq__" || name == "__hash__" {
				return nil, false
			}
			r.Enter()
			defer r.Leave()
			return LookupAttr(r, x.(*BoundMethod).Func, name)
		},
		Repr: func(r *Run, x any) string {
			m := x.(*BoundMethod)
			name, _ := LookupAttr(r, m.Func, "__qualname__")
			r.Enter()
			defer r.Leave()
			return "<bound method " + Str(r, name) + " of " + Repr(r, m.Self) + ">"
		},
	}
	MethodType.New = lazyDef("method(function, instance, /)", func(_ *Run, a []any) any { return &BoundMethod{a[1], a[0]} })
	MethodType.Extend(func() Members {
		return Members{
			"__self__": Getter(func(m *BoundMethod) any { return m.Self }), "__func__": Getter(func(m *BoundMethod) any { return m.Func }),
		}
	})
	SuperType.New = lazyDef("super(type=None, object=None, /)", func(_ *Run, a []any) any {
		if IsAbsent(a[1]) {
			Raise(RuntimeError, "super(): no arguments")
		}
		return NewSuper(a[0], a[1])
	})
	SuperType.Repr = func(_ *Run, x any) string {
		s := x.(*Super)
		return "<super: <class '" + s.Class.Name + "'>, <" + s.Start().Name + " object>>"
	}
	CellType.Extend(func() Members {
		return Members{"cell_contents": &Property{
			Get: func(_ *Run, x any) any {
				v := x.(*CellObject).Get()
				if IsUnbound(v) {
					Raise(ValueError, "Cell is empty")
				}
				return v
			},
			Set: func(_ *Run, x, v any) { x.(*CellObject).Set(v) },
		}}
	})
	defineWrapper(StaticMethodType, func(m *StaticMethod) *any { return &m.Func })
	defineWrapper(ClassMethodType, func(m *ClassMethod) *any { return &m.Func })
	StaticMethodType.Call = func(r *Run, x any, args []any, kw []Keyword) any {
		r.Enter()
		defer r.Leave()
		return Call(r, x.(*StaticMethod).Func, args, kw)
	}
	PropertyType.New = initialised[Accessor](PropertyType)
	PropertyType.Extend(propertyMembers)
	methodDescriptorType.Call = func(r *Run, x any, args []any, kw []Keyword) any { return x.(*Descriptor).call(r, args, kw) }
	for _, t := range []*Type{methodDescriptorType, getSetDescriptorType, slotMemberType} {
		t.Extend(func() Members {
			m := descriptorMembers(t != methodDescriptorType)
			m["__name__"] = Getter(func(x any) any { _, name := ownerOf(x); return name })
			m["__qualname__"] = Getter(func(x any) any { owner, name := ownerOf(x); return owner.Name + "." + name })
			m["__objclass__"] = Getter(func(x any) any { owner, _ := ownerOf(x); return owner })
			return m
		})
		t.Repr = func(_ *Run, x any) string {
			owner, name := ownerOf(x)
			kind := map[*Type]string{methodDescriptorType: "method", getSetDescriptorType: "attribute", slotMemberType: "member"}[t]
			return "<" + kind + " '" + name + "' of '" + owner.FullName() + "' objects>"
		}
	}
	FunctionType.Extend(func() Members { return descriptorMembers(false) })
}

func ownerOf(descriptor any) (*Type, string) {
	if m, ok := descriptor.(*slotMember); ok {
		return m.owner, m.name
	}
	return descriptor.(*Descriptor).Owner, descriptor.(*Descriptor).Name
}

// Getter returns a read-only property of the Go type T.
func Getter[T any](get func(self T) any) *Property {
	return &Property{Get: func(_ *Run, x any) any { return get(x.(T)) }}
}

// lazyDef is Def for a constructor, and reads the signature only when that is called.
func lazyDef(signature string, fn func(r *Run, args []any) any) Func {
	def := onceDef(signature, fn)
	return func(r *Run, args []any, kw []Keyword) any { return def().Fn(r, args, kw) }
}

// initialised returns a constructor that leaves its arguments to the type's __init__, as subclasses need.
func initialised[T any](t *Type) Func {
	return func(r *Run, args []any, kw []Keyword) any {
		x := new(T)
		if len(args)+len(kw) > 0 {
			callWithFirst(r, t.Members()["__init__"], x, args, kw)
		}
		return x
	}
}

func descriptorMembers(data bool) Members {
	m := Functions(Def("__get__(self, instance, owner=None, /)", func(r *Run, a []any) any {
		if !Given(a[2]) {
			a[2] = TypeOf(a[1])
		}
		if a[1] == nil {
			a[1] = Absent
		}
		return bindAttr(r, a[0], a[1], asClass(a[2], "__get__() argument 2 must be a type"))
	}))
	if data {
		maps.Copy(m, Functions(
			Def("__set__(self, instance, value, /)", func(r *Run, a []any) any { assignThrough(r, a[0], a[1], a[2]); return nil }),
			Def("__delete__(self, instance, /)", func(r *Run, a []any) any { assignThrough(r, a[0], a[1], Absent); return nil }),
		))
	}
	return m
}

// defineWrapper defines staticmethod or classmethod.
func defineWrapper[T any](t *Type, function func(*T) *any) {
	t.New = initialised[T](t)
	t.Attr = func(r *Run, x any, name string) (any, bool) {
		switch name {
		case "__name__", "__qualname__", "__doc__", "__module__", "__annotations__":
			r.Enter()
			defer r.Leave()
			return LookupAttr(r, *function(x.(*T)), name)
		}
		return nil, false
	}
	t.Extend(func() Members {
		m := descriptorMembers(false)
		m["__func__"] = Getter(func(x *T) any { return *function(x) })
		m["__wrapped__"] = m["__func__"]
		m["__isabstractmethod__"] = &Property{Get: func(r *Run, x any) any { return isAbstract(r, *function(x.(*T))) }}
		m["__init__"] = Def("__init__(self, function, /)", func(_ *Run, a []any) any {
			fillOnce(function(a[0].(*T)), a[1])
			return nil
		})
		return m
	})
}

// fillOnce sets a part of a descriptor. Traces take the parts for constants.
func fillOnce(part *any, v any) {
	if *part != nil && jitcode.WordsOf(*part) != jitcode.WordsOf(v) {
		Raise(TypeError, "a descriptor cannot be initialised twice")
	}
	*part = v
}

func isAbstract(r *Run, functions ...any) bool {
	r.Enter()
	defer r.Leave()
	for _, f := range functions {
		if v, ok := LookupAttr(r, f, "__isabstractmethod__"); ok && Truth(r, v) {
			return true
		}
	}
	return false
}

func propertyMembers() Members {
	m := descriptorMembers(true)
	for i, names := range [][2]string{{"fget", "getter"}, {"fset", "setter"}, {"fdel", "deleter"}} {
		m[names[0]] = Getter(func(p *Accessor) any { return []any{p.Get, p.Set, p.Delete}[i] })
		m[names[1]] = Whole(Def(names[1]+"(self, function, /)", func(r *Run, a []any) any {
			p := Unwrap(a[0]).(*Accessor)
			parts := []any{p.Get, p.Set, p.Delete, p.Doc}
			parts[i] = a[1]
			return Call(r, TypeOf(a[0]), parts, nil)
		}))
	}
	m["__init__"] = Def("__init__(self, fget=None, fset=None, fdel=None, doc=None)", func(r *Run, a []any) any {
		p := a[0].(*Accessor)
		for i, part := range []*any{&p.Get, &p.Set, &p.Delete} {
			fillOnce(part, OrElse(a[1+i], nil))
		}
		if p.Doc = OrElse(a[4], nil); p.Doc == nil && p.Get != nil {
			p.Doc, _ = LookupAttr(r, p.Get, "__doc__")
		}
		if name, ok := LookupAttr(r, p.Get, "__name__"); ok {
			p.name = Str(r, name)
		}
		return nil
	})
	m["__doc__"] = &Property{
		Get: func(_ *Run, x any) any { return x.(*Accessor).Doc },
		Set: func(_ *Run, x, v any) { x.(*Accessor).Doc = v },
	}
	m["__name__"] = Getter(func(p *Accessor) any { return p.name })
	m["__isabstractmethod__"] = &Property{Get: func(r *Run, x any) any {
		p := x.(*Accessor)
		return isAbstract(r, p.Get, p.Set, p.Delete)
	}}
	return m
}

// Whole marks a method whose receiver stays an instance of a script's subclass, rather than the built-in value in that.
func Whole(method *Builtin) *Builtin {
	method.whole = true
	return method
}

// IsWhole reports whether b is marked [Whole].
func (b *Builtin) IsWhole() bool { return b.whole }
