package value

import (
	"fmt"
	"hash/maphash"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// The members of object and of type.

// object has a size, so that each one has its own address.
type object struct{ _ byte }

func onceDef(signature string, fn func(r *Run, args []any) any) func() *Builtin {
	return sync.OnceValue(func() *Builtin { return Def(signature, fn) })
}

func init() {
	ObjectType.New = lazyDef("object()", func(*Run, []any) any { return new(object) })
	ObjectType.Extend(objectMembers)
	TypeType.New = func(r *Run, args []any, kw []Keyword) any {
		if len(args) == 1 && len(kw) == 0 {
			return TypeOf(args[0])
		}
		return newClass(r, TypeType, args, kw)
	}
	TypeType.GetItem, TypeType.Binary = classItem, unite
	TypeType.Extend(typeMembers)
	TypeType.Extend(typeProperties)
	for _, t := range []*Type{ListType, DictType, SetType} {
		t.Extend(func() Members { return Members{"__init__": refill(t)} })
	}
}

// refill returns the __init__ of a mutable container.
func refill(t *Type) *Builtin {
	return &Builtin{Name: "__init__", Fn: func(r *Run, args []any, kw []Keyword) any {
		self, method := args[0], "update"
		if t == ListType {
			method = "extend"
		}
		content := t.construct(r, args[1:], kw)
		if t != DictType {
			CallWith(r, GetAttr(r, self, "clear"))
		}
		return CallWith(r, GetAttr(r, self, method), content)
	}}
}

var identitySeed = maphash.MakeSeed()

// Identity returns a number that stands for an address, which scripts never see.
func Identity(address unsafe.Pointer) int {
	return int(maphash.Comparable(identitySeed, address) >> 16)
}

// QualifiedName is the name of t with its module, as its repr gives it.
func (t *Type) QualifiedName() string {
	if t.Class == nil {
		return t.FullName()
	} else if module, ok := t.module().(string); ok && module != "builtins" {
		return module + "." + t.Class.QualName
	}
	return t.Class.QualName
}

func (t *Type) module() any {
	if t.Class != nil {
		module, _ := t.Class.attrs.Get("__module__")
		return module
	} else if t.Module == "" {
		return "builtins"
	}
	return t.Module
}

// Address describes the identity of x, as the default repr does.
func Address(x any) string { return fmt.Sprintf("%#x", Identity(jitcode.WordsOf(x).Data)) }

func objectMembers() Members {
	m := attributeMembers(objectAttr, setObjectAttr)
	add := func(signature string, fn func(r *Run, a []any) any) { b := Def(signature, fn); m[b.Name] = b }
	add("__repr__(self, /)", func(_ *Run, a []any) any { return objectRepr(a[0]) })
	add("__str__(self, /)", func(r *Run, a []any) any { return Repr(r, a[0]) })
	add("__hash__(self, /)", func(_ *Run, a []any) any { return Identity(jitcode.WordsOf(a[0]).Data) })
	add("__dir__(self, /)", func(r *Run, a []any) any { return NewList(TupleOf(names(r, a[0]))) })
	add("__format__(self, format_spec, /)", func(r *Run, a []any) any {
		if String(r, a[1]) != "" {
			Raise(TypeError, "unsupported format string passed to %s.__format__", TypeName(a[0]))
		}
		return Str(r, a[0])
	})
	for op := Lt; op <= Ge; op++ {
		add(op.methodName(Left)+"(self, value, /)", func(r *Run, a []any) any {
			if op == Eq && Is(a[0], a[1]) {
				return true
			} else if op == Ne {
				return inverted(r, CallWith(r, GetAttr(r, a[0], "__eq__"), a[1]))
			}
			return NotImplemented
		})
	}
	m["__init__"] = &Builtin{Name: "__init__", Fn: func(_ *Run, args []any, kw []Keyword) any {
		if c := TypeOf(args[0]).Class; len(args)+len(kw) > 1 && c != nil && (c.Init != nil || c.new == nil && !c.Root.wraps) {
			Raise(TypeError, "object.__init__() takes exactly one argument (the instance to initialize)")
		}
		return nil
	}}
	m["__init_subclass__"] = ClassBuiltin{&Builtin{Name: "__init_subclass__", Fn: func(_ *Run, args []any, kw []Keyword) any {
		NoKeywords(args[0].(*Type).Name+".__init_subclass__", kw)
		return nil
	}}}
	m["__subclasshook__"] = ClassBuiltin{Def("__subclasshook__(cls, subclass, /)", func(*Run, []any) any { return NotImplemented })}
	m["__class__"] = &Property{Get: func(_ *Run, x any) any { return TypeOf(x) }, Set: changeClass}
	m["__doc__"] = nil
	return m
}

// attributeMembers returns __getattribute__, __setattr__ and __delattr__.
func attributeMembers(get func(*Run, any, string) (any, bool), set func(r *Run, x any, name string, v any)) Members {
	return Functions(
		Def("__getattribute__(self, name, /)", func(r *Run, a []any) any {
			v, ok := get(r, a[0], String(r, a[1]))
			if !ok {
				raiseNoAttr(r, a[0], String(r, a[1]))
			}
			return v
		}),
		Def("__setattr__(self, name, value, /)", func(r *Run, a []any) any { set(r, a[0], String(r, a[1]), a[2]); return nil }),
		Def("__delattr__(self, name, /)", func(r *Run, a []any) any { set(r, a[0], String(r, a[1]), Absent); return nil }),
	)
}

// changeClass is x.__class__ = v.
func changeClass(_ *Run, x, v any) {
	o, ok := x.(*Instance)
	t := asClass(v, "__class__ must be set to a class")
	if !ok || t.Class == nil {
		Raise(TypeError, "__class__ assignment only supported for mutable types")
	}
	if old := o.Map.Type.Class; old.Native != t.Class.Native || old.hasDict != t.Class.hasDict || len(old.slots) != len(t.Class.slots) {
		Raise(TypeError, "__class__ assignment: '%s' object layout differs from '%s'", t.Name, TypeName(x))
	}
	o.rebuild(t, func(string, any) bool { return true })
}

func typeMembers() Members {
	m := attributeMembers(typeAttr, setTypeAttr)
	add := func(signature string, fn func(r *Run, t *Type, a []any) any) {
		b := Def(signature, func(r *Run, a []any) any { return fn(r, a[0].(*Type), a[1:]) })
		m[b.Name] = b
	}
	add("mro(self, /)", func(_ *Run, t *Type, _ []any) any { return NewList(TupleOf(t.MRO())) })
	add("__repr__(self, /)", func(_ *Run, t *Type, _ []any) any { return objectRepr(t) })
	add("__init__(self, /, *args, **kwargs)", func(*Run, *Type, []any) any { return nil })
	add("__subclasses__(self, /)", func(_ *Run, t *Type, _ []any) any { return NewList(TupleOf(t.subclasses())) })
	add("__instancecheck__(self, instance, /)", func(_ *Run, t *Type, a []any) any { return TypeOf(a[0]).IsSubclass(t) })
	add("__subclasscheck__(self, subclass, /)", func(_ *Run, t *Type, a []any) any {
		return asClass(a[0], "issubclass() arg 1 must be a class").IsSubclass(t)
	})
	m["__prepare__"] = ClassBuiltin{Def("__prepare__(cls, /, *args, **kwargs)", func(*Run, []any) any { return NewDict() })}
	m["__call__"] = &Builtin{Name: "__call__", Fn: func(r *Run, args []any, kw []Keyword) any {
		if t := args[0].(*Type); t.Class != nil {
			return t.instantiate(r, args[1:], kw)
		}
		return Call(r, args[0], args[1:], kw)
	}}
	return m
}

func typeProperties() Members {
	// inAttrs is a property that a script's class keeps among its attributes, and does not inherit.
	inAttrs := func(name string, otherwise func(t *Type) any) *Property {
		return &Property{
			Get: func(_ *Run, x any) any {
				t := x.(*Type)
				if t.Class != nil {
					if v, ok := t.Class.attrs.Get(name); ok {
						return v
					}
				}
				return otherwise(t)
			},
			Set: func(_ *Run, x, v any) { mutableType(x, name).store(name, v) },
		}
	}
	return Members{
		"__name__": &Property{
			Get: func(_ *Run, x any) any { return x.(*Type).Name },
			Set: func(r *Run, x, v any) { mutableType(x, "__name__").Name = String(r, v) },
		},
		"__qualname__": &Property{
			Get: func(_ *Run, x any) any {
				if c := x.(*Type).Class; c != nil {
					return c.QualName
				}
				return x.(*Type).Name
			},
			Set: func(r *Run, x, v any) { mutableType(x, "__qualname__").Class.QualName = String(r, v) },
		},
		"__module__": inAttrs("__module__", (*Type).module),
		"__doc__":    inAttrs("__doc__", func(*Type) any { return nil }),
		"__annotations__": inAttrs("__annotations__", func(t *Type) any {
			if t.Class == nil {
				Raise(AttributeError, "type object '%s' has no attribute '__annotations__'", t.Name)
			}
			d := NewDict()
			t.store("__annotations__", d)
			return d
		}),
		"__mro__":   Getter(func(t *Type) any { return TupleOf(t.MRO()) }),
		"__bases__": Getter(func(t *Type) any { return TupleOf(t.bases()) }),
		"__base__": Getter(func(t *Type) any {
			if t == ObjectType {
				return nil
			}
			return t.bases()[0]
		}),
		"__dict__": Getter(func(t *Type) any {
			if t.Class != nil {
				return &t.Class.attrs
			}
			n := &Namespace{readOnly: true}
			for _, name := range sortedNames(t.attributes()) {
				n.Set(name, t.attrs[name])
			}
			return n
		}),
	}
}

// mutableType returns x, a class, if a script may set its attributes. Other runs share the built-in ones.
func mutableType(x any, name string) *Type {
	t := x.(*Type)
	if t.Class == nil {
		Raise(TypeError, "cannot set '%s' attribute of immutable type '%s'", name, t.FullName())
	}
	return t
}
