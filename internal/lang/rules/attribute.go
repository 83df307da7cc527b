package rules

import (
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// A lookup is what the name of an attribute gives. If self is set, the attribute is fn bound to it.
type lookup struct{ fn, self val }

func siteName(r recorder, site val) string { return r.Object(site).(*value.Site).Name }

// bind returns what the attribute of a class gives for an instance or, if self is nil, for the class.
// It gives no fn for a descriptor that runs code.
func (r recorder) bind(attr *jitcode.Cell, self val, class *value.Type) lookup {
	if !value.IsDescriptor(attr.Get()) {
		return lookup{fn: r.ReadCell(attr)}
	} else if !r.Watch(attr) {
		return lookup{}
	}
	switch a := attr.Get().(type) {
	case *host.Function:
		return lookup{r.Ref(a), self}
	case *value.Descriptor:
		if a.Method != nil && !a.TakesClass() {
			return lookup{r.Ref(a), self}
		}
	case *value.StaticMethod:
		return lookup{fn: r.Ref(a.Func)}
	case *value.ClassMethod:
		return lookup{r.Ref(a.Func), r.Ref(class)}
	}
	return lookup{}
}

// class returns v, under a guard, if it is a script's class, whose attributes its metaclass leaves alone.
func (r recorder) class(v val) *value.Type {
	t, _ := r.object(v).(*value.Type)
	if t == nil || t.Class == nil || !r.Watch(t.Class.Version) {
		return nil
	}
	if meta := t.Class.Meta.Class; meta != nil && (!r.Watch(meta.Version) || meta.Special("__getattribute__") != nil) {
		return nil
	}
	r.Constant(v)
	return t
}

// moduleCell returns the cell of a variable, under guards, if v is a module of the run that has it.
func (r recorder) moduleCell(v val, name string) *jitcode.Cell {
	if m, ok := r.object(v).(*value.Module); ok && m.Globals != nil {
		if _, bound := m.Globals.Get(name); bound && !m.Globals.Inherits(name) {
			r.Constant(v)
			return m.Globals.Find(name)
		}
	}
	return nil
}

// lookUp finds the attribute of an instance, a class or a module, where that runs no code.
func (r recorder) lookUp(v val, name string) lookup {
	if o, ok := r.instance(v); ok {
		switch a := o.layout.Access(name); {
		case a.Read == value.ByField:
			return lookup{fn: o.get(a.Field)}
		case a.Read == value.ByClass && name == "__class__" && o.class().Special(name) == nil:
			return lookup{fn: r.Ref(o.layout.Type)}
		case a.Read == value.ByClass:
			return r.bind(a.Attr, v, o.layout.Type)
		}
	} else if t := r.class(v); t != nil {
		if cell := t.Class.Constant(name); cell != nil {
			return r.bind(cell, nil, t)
		} else if meta := t.Class.Meta.Class; meta != nil && t.Class.Find(name) == nil {
			if method, ok := meta.Special(name).(*host.Function); ok {
				return lookup{r.Ref(method), r.Ref(t)}
			}
		}
	} else if t, ok := r.object(v).(*value.Type); ok && t.Class == nil {
		attr, _ := t.Lookup(name)
		if d, ok := attr.(*value.Descriptor); ok && d.Method != nil && !d.TakesClass() || name == "__new__" {
			r.Constant(v)
			return lookup{fn: r.Ref(attr)}
		}
	} else if cell := r.moduleCell(v, name); cell != nil {
		if x := r.ReadCell(cell); !r.Identical(x, r.Ref(jitcode.Unbound)) {
			return lookup{fn: x}
		}
	}
	return lookup{}
}

func (r recorder) attribute(v val, name string) val {
	if found := r.lookUp(v, name); found.self != nil {
		if _, isNative := r.Object(found.fn).(*value.Descriptor); isNative {
			return nil
		}
		return tracer.Virtual(r.boundMethod, found.self, found.fn)
	} else if found.fn != nil {
		return found.fn
	}
	o, ok := r.instance(v)
	if !ok {
		return nil
	}
	a := o.layout.Access(name)
	if o.layout.Lacks(name) {
		return o.callSpecial("__getattr__", r.Ref(name))
	} else if a.Read != value.ByClass || !r.Watch(a.Attr) {
		return nil
	} else if property, ok := a.Attr.Get().(*value.Accessor); ok {
		return r.callHook(property.Get, v)
	} else if descriptor, ok := r.instance(r.Ref(a.Attr.Get())); ok {
		return descriptor.callSpecial("__get__", v, r.Ref(o.layout.Type))
	}
	return nil
}

func setAttr(r recorder, args []val) val {
	name, v := siteName(r, args[2]), args[1]
	if o, ok := r.instance(args[0]); ok {
		return o.setAttribute(name, v)
	}
	cell := r.moduleCell(args[0], name)
	if t := r.class(args[0]); t != nil && t.Class.Meta == value.TypeType {
		cell = t.PlainCell(name)
	}
	// A number is no descriptor, so the version of a class stays as it is.
	if cell == nil || cell.Fixed() || !r.isNumber(v) || r.Identical(r.ReadCell(cell), r.Ref(jitcode.Unbound)) {
		return nil
	}
	r.WriteNumber(cell, r.Unbox(v))
	return v
}

func (o instance) setAttribute(name string, v val) val {
	switch a := o.layout.Access(name); {
	case a.Write == value.ByField:
		return o.set(a.Field, o.layout, v)
	case a.Write == value.ByNewField:
		return o.set(o.layout.Len(), a.Grown(name), v)
	case o.class().Special("__setattr__") != nil:
		return o.callSpecial("__setattr__", o.Ref(name), v)
	case a.Attr == nil || !o.Watch(a.Attr):
	default:
		if property, ok := a.Attr.Get().(*value.Accessor); ok {
			return o.callHook(property.Set, o.self, v)
		} else if descriptor, ok := o.instance(o.Ref(a.Attr.Get())); ok {
			return descriptor.callSpecial("__set__", o.self, v)
		}
	}
	return nil
}

// constantName returns the string v, under a guard that it stays the same object.
func (r recorder) constantName(v val) (string, bool) {
	if _, ok := r.object(v).(string); !ok || r.Retrying() && !r.IsConstant(v) {
		return "", false
	}
	return r.Constant(v).(string), true
}

// setPlainly is object.__setattr__, by which frozen classes set their fields.
func (r recorder) setPlainly(args []val) val {
	if len(args) != 3 {
		return nil
	}
	o, isInstance := r.instance(args[0])
	name, ok := r.constantName(args[1])
	if !isInstance || !ok {
		return nil
	}
	i, next := o.layout.PlainField(name)
	if next == nil || !args[0].IsVirtual() && next != o.layout || o.set(i, next, args[2]) == nil {
		return nil
	}
	return r.Ref(nil)
}

// lacks reports, under guards, whether v is an instance that plainly has no such attribute.
func (r recorder) lacks(v val, name string) bool {
	o, ok := r.instance(v)
	return ok && o.layout.Lacks(name) && o.class().Special("__getattr__") == nil
}

func getAttrByName(r recorder, args []val) val {
	if len(args) != 2 && len(args) != 3 {
		return nil
	}
	switch name, ok := r.constantName(args[1]); {
	case !ok || !r.areComputed(args[2:]):
		return nil
	case len(args) == 2 || r.lookUp(args[0], name).fn != nil:
		return r.attribute(args[0], name)
	case r.lacks(args[0], name):
		return args[2]
	}
	return nil
}

func hasAttr(r recorder, args []val) val {
	if len(args) != 2 {
		return nil
	} else if name, ok := r.constantName(args[1]); ok && r.lookUp(args[0], name).fn != nil {
		return boxBool(r.Bool(true))
	} else if ok && r.lacks(args[0], name) {
		return boxBool(r.Bool(false))
	}
	return nil
}

// typeOf returns the class of v, under guards, or nil.
func (r recorder) typeOf(v val) *value.Type {
	if o, ok := r.instance(v); ok {
		return o.layout.Type
	}
	switch v = r.Unbox(v); {
	case v.Type == r.tuple:
		return value.TupleType
	case v.Type == r.list:
		return value.ListType
	case v.Type != nil && r.isArray(v):
		return value.ArrayType
	case v.Box != nil:
		return value.TypeOf(r.Object(v))
	}
	switch x := r.object(v).(type) {
	case string, value.Tuple, *value.List, *value.Dict, *host.Function, *np.Array:
		r.GuardClass(v)
		return value.TypeOf(x)
	}
	if r.Identical(v, r.Ref(nil)) {
		return value.NoneType
	}
	return nil
}

// checkInstance inlines the __instancecheck__ of a metaclass.
func (r recorder) checkInstance(check any, class, x val) val {
	run := r.run
	return r.then("__instancecheck__", tracer.Continuation{
		Run: func(_ []any, call func() any) jitcode.Value { return jitcode.RefValue(value.Truth(run, call())) },
		Record: r.recording(func(r recorder, _ []val, result val) val {
			if holds, ok := r.truth(result); ok {
				return boxBool(holds)
			}
			return nil
		}),
	}, func(r recorder) val { return r.callHook(check, class, x) })
}

// isInstanceRule is isInstance, which may also inline a call.
func isInstanceRule(r recorder, args []val) val {
	if v := isInstance(r, args); v != nil || len(args) != 2 || r.typeOf(args[0]) == nil {
		return v
	} else if t := r.class(args[1]); t != nil && t.Class.Meta.Class != nil {
		return r.checkInstance(t.Class.Meta.Class.Special("__instancecheck__"), r.Ref(t), args[0])
	}
	return nil
}

func typeRule(r recorder, args []val) val {
	if len(args) == 1 {
		if t := r.typeOf(args[0]); t != nil {
			return r.Ref(t)
		}
	}
	return nil
}

func isInstance(r recorder, args []val) val {
	if len(args) != 2 {
		return nil
	}
	t, classes := r.typeOf(args[0]), r.smallTuple(args[1])
	if t == nil {
		return nil
	} else if classes == nil {
		classes = args[1:]
	}
	for _, v := range classes {
		class, ok := r.object(v).(*value.Type)
		if !ok {
			return nil
		}
		r.Constant(v)
		if meta := value.TypeOf(class).Class; class != t && meta != nil && (!r.Watch(meta.Version) || meta.Special("__instancecheck__") != nil) {
			return nil
		} else if t.IsSubclass(class) {
			return boxBool(r.Bool(true))
		}
	}
	return boxBool(r.Bool(false))
}
