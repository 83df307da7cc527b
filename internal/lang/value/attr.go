package value

import (
	"cmp"
	"maps"
	"slices"

	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// GetAttr is x.name. A Virtual x stays so only as the receiver of a method.
func GetAttr(r *Run, x any, name string) any {
	v, ok := findAttr(r, x, name)
	if !ok {
		raiseNoAttr(r, x, name)
	}
	return v
}

// LookupAttr is GetAttr that reports a missing name instead of raising.
func LookupAttr(r *Run, x any, name string) (v any, ok bool) {
	if o, isInstance := x.(*Instance); isInstance && !o.Map.wraps && name != "__dict__" {
		if c := o.Map.Type.Class; c.getattribute == nil && c.getattr == nil && c.Find(name) == nil {
			return o.get(r, name)
		}
	}
	if r.Catch(AttributeError, func() { v, ok = findAttr(r, x, name) }) != nil {
		return nil, false
	}
	return v, ok
}

// findAttr reports a missing name, or lets the script's hook raise for it.
func findAttr(r *Run, x any, name string) (v any, ok bool) {
	c := TypeOf(x).Class
	if o, isInstance := x.(*Instance); isInstance && c.getattr != nil && o.Map.Lacks(name) {
		return hook(r, c.getattr, x, name), true
	}
	first := func() {
		if _, isClass := x.(*Type); c != nil && c.getattribute != nil {
			v, ok = hook(r, c.getattribute, x, name), true
		} else if isClass {
			v, ok = typeAttr(r, x, name)
		} else {
			v, ok = objectAttr(r, x, name)
		}
	}
	if c == nil || c.getattr == nil {
		first()
	} else if r.Catch(AttributeError, first) != nil || !ok {
		return hook(r, c.getattr, x, name), true
	}
	return v, ok
}

// objectAttr is object.__getattribute__.
func objectAttr(r *Run, x any, name string) (any, bool) {
	t := TypeOf(x)
	if _, isException := x.(*Exception); t.Class == nil && !isException {
		return nativeAttr(r, x, name)
	}
	attr, found := t.Lookup(name)
	if slot, ok := attr.(*slotMember); ok {
		return ownAttr(r, x, slot.name)
	} else if isDataDescriptor(attr) && IsDescriptor(attr) {
		return bindAttr(r, attr, x, t), true
	}
	if v, ok := ownAttr(r, x, name); ok {
		return v, true
	} else if found {
		return bindAttr(r, attr, x, t), true
	}
	if name == "__dict__" {
		return ownDict(r, x)
	} else if o, ok := x.(*Instance); ok && o.Map.wraps {
		return dynamicAttr(r, Unwrap(x), name)
	}
	return nil, false
}

// ownAttr returns an attribute that x holds itself.
func ownAttr(r *Run, x any, name string) (any, bool) {
	switch x := x.(type) {
	case *Instance:
		return x.get(r, name)
	case *Exception:
		if x.attrs != nil {
			return x.attrs.Get(r, name)
		}
	}
	return nil, false
}

// setOwnAttr sets an attribute that x holds itself or, if v is Absent, deletes it. It reports whether it could.
func setOwnAttr(r *Run, x any, name string, v any) bool {
	switch x := x.(type) {
	case *Instance:
		if IsAbsent(v) {
			return x.delete(r, name)
		}
		return x.set(r, name, v)
	case *Exception:
		if IsAbsent(v) {
			_, ok := x.dict().Delete(r, name)
			return ok
		}
		x.dict().Set(r, name, v)
		return true
	}
	return false
}

func ownDict(r *Run, x any) (any, bool) {
	switch x := x.(type) {
	case *Instance:
		if x.Map.Type.Class.hasDict {
			x.dict(r)
			return x.Fields[x.Map.dict].Get(), true
		}
	case *Exception:
		return x.dict(), true
	}
	return nil, false
}

// nativeAttr is objectAttr for a value of a built-in type.
func nativeAttr(r *Run, x any, name string) (any, bool) {
	t := TypeOf(x)
	if s, ok := x.(*Super); ok {
		if v, ok := s.attr(r, name); ok {
			return v, true
		}
	}
	switch member := t.Members()[name].(type) {
	case *Property:
		return member.Get(r, Force(r, x)), true
	case *Builtin:
		if !member.Static {
			return &Method{x, member}, true
		}
	case ClassBuiltin:
		return &Method{t, member.Builtin}, true
	}
	if _, isMember := t.Members()[name]; !isMember {
		if v, ok := dynamicAttr(r, x, name); ok {
			return v, true
		} else if !isSpecialName(name) {
			return nil, false
		}
	}
	if attr, ok := t.Lookup(name); ok {
		return bindAttr(r, attr, x, t), true
	}
	if _, isIterator := x.(Iterator); isIterator && (name == "__iter__" || name == "__next__") {
		return &Method{x, IteratorType.attributes()[name].(*Descriptor).Method}, true
	} else if name == "__name__" {
		return nameOf(x)
	}
	return nil, false
}

// dynamicAttr returns an attribute of a built-in value that is no member of its type.
func dynamicAttr(r *Run, x any, name string) (any, bool) {
	switch x := x.(type) {
	case *Module:
		return x.attr(r, name)
	case *NamedTuple:
		if i := slices.Index(x.Fields, name); i >= 0 {
			return x.Items[i], true
		}
	}
	if t := TypeOf(x); t.Attr != nil {
		return t.Attr(r, Force(r, x), name)
	}
	return nil, false
}

// typeAttr is type.__getattribute__.
func typeAttr(r *Run, x any, name string) (any, bool) {
	t, meta := x.(*Type), TypeOf(x)
	metaAttr, inMeta := meta.Lookup(name)
	if isDataDescriptor(metaAttr) {
		return bindAttr(r, metaAttr, t, meta), true
	} else if attr, ok := t.Lookup(name); ok {
		return bindAttr(r, attr, Absent, t), true
	} else if inMeta {
		return bindAttr(r, metaAttr, t, meta), true
	}
	return nil, false
}

func nameOf(x any) (string, bool) {
	switch x := x.(type) {
	case *Builtin:
		return x.Name, true
	case *Method:
		return x.Fn.Name, true
	}
	return "", false
}

func sortedNames(m Members) []string { return slices.Sorted(maps.Keys(m)) }

// Dir lists in order the attributes of x, other than the special ones of built-in types.
func Dir(x any) []string {
	all := Members{}
	add := func(names []string) {
		for _, name := range names {
			all[name] = nil
		}
	}
	t, isClass := x.(*Type)
	switch x := x.(type) {
	case *Module:
		return slices.Sorted(slices.Values(slices.AppendSeq(x.Names(), maps.Keys(x.Borrowed))))
	case *NamedTuple:
		return slices.Sorted(slices.Values(x.Fields))
	case *Instance:
		add(x.names(x.Map.Type.Class.run))
	case *Exception:
		add(keyNames(x.dict()))
	}
	if !isClass {
		t = TypeOf(x)
	}
	for _, base := range t.MRO() {
		if base.Class != nil {
			add(base.Class.attrs.Names())
		} else if base != ObjectType {
			add(sortedNames(base.Members()))
		}
	}
	return sortedNames(all)
}

// names is object.__dir__.
func names(r *Run, x any) []string {
	all := Dir(x)
	if _, isModule := x.(*Module); isModule {
		return all
	}
	t, isClass := x.(*Type)
	if !isClass {
		t = TypeOf(x)
	}
	for _, base := range t.MRO() {
		if base.Class == nil {
			all = append(all, sortedNames(base.attributes())...)
		} else if base.Class.hasDict {
			all = append(all, "__dict__")
		}
	}
	if _, isFunction := x.(Callable); isFunction {
		all = append(all, keyNames(GetAttr(r, x, "__dict__").(*Dict))...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Directory is dir(x).
func Directory(r *Run, x any) *List {
	custom, ok := CallSpecial(r, x, "__dir__")
	if !ok {
		return NewList(TupleOf(names(r, x)))
	}
	list := NewList(Collect(r, custom))
	CallWith(r, GetAttr(r, list, "sort"))
	return list
}

// raiseNoAttr raises AttributeError. The hint is left for the traceback, as scripts often catch and print the message.
func raiseNoAttr(_ *Run, x any, name string) {
	var e *Exception
	switch x := x.(type) {
	case *Module:
		e = NewException(AttributeError, "module '%s' has no attribute '%s'", x.Name, name)
		if reason, ok := x.Missing[name]; ok {
			Raise(AttributeError, "%s: %s", e.Args[0], reason)
		} else if reason, ok := x.Missing[AnyName]; ok {
			e.Missing, e.Hint = name, func() string { return cmp.Or(spelling.Suggest(name, Dir(x)), "; "+reason) }
			panic(e)
		}
	case *Type:
		e = NewException(AttributeError, "type object '%s' has no attribute '%s'", x.FullName(), name)
	default:
		e = NewException(AttributeError, "'%s' object has no attribute '%s'", TypeName(x), name)
	}
	e.Missing, e.Hint = name, func() string { return spelling.Suggest(name, Dir(x)) }
	panic(e)
}

// SetAttr is x.name = v.
func SetAttr(r *Run, x any, name string, v any) {
	if c := TypeOf(x).Class; c != nil && c.setattr != nil {
		hook(r, c.setattr, x, name, v)
	} else if _, isClass := x.(*Type); isClass {
		setTypeAttr(r, x, name, v)
	} else {
		setObjectAttr(r, x, name, v)
	}
}

// DelAttr is del x.name.
func DelAttr(r *Run, x any, name string) {
	if c := TypeOf(x).Class; c != nil && c.delattr != nil {
		hook(r, c.delattr, x, name)
	} else if _, isClass := x.(*Type); isClass {
		setTypeAttr(r, x, name, Absent)
	} else {
		setObjectAttr(r, x, name, Absent)
	}
}

// setTypeAttr is type.__setattr__ or, if v is Absent, type.__delattr__.
func setTypeAttr(r *Run, x any, name string, v any) {
	t := mutableType(x, name)
	switch attr, _ := TypeOf(x).Lookup(name); {
	case isDataDescriptor(attr):
		assignThrough(r, attr, x, v)
	case !IsAbsent(v):
		t.store(name, v)
	case t.Class.attrs.Find(name) != nil:
		t.store(name, jitcode.Unbound)
	default:
		raiseNoAttr(r, x, name)
	}
}

// setObjectAttr is object.__setattr__ or, if v is Absent, object.__delattr__.
func setObjectAttr(r *Run, x any, name string, v any) {
	t := TypeOf(x)
	if _, isClass := x.(*Type); isClass {
		Raise(TypeError, "can't apply this __setattr__ to %s object", t.Name)
	} else if _, isException := x.(*Exception); t.Class == nil && !isException {
		setNativeAttr(r, x, name, v)
		return
	}
	attr, found := t.Lookup(name)
	switch o, isInstance := x.(*Instance); {
	case isDataDescriptor(attr):
		assignThrough(r, attr, x, v)
	case name == "__dict__" && isInstance && t.Class.hasDict:
		if v = OrElse(v, NewDict()); TypeOf(Unwrap(v)) != DictType {
			Raise(TypeError, "__dict__ must be set to a dictionary, not a '%s'", TypeName(v))
		}
		o.dict(r)
		o.Fields[o.Map.dict].Set(v)
	case setOwnAttr(r, x, name, v):
	case IsAbsent(v):
		raiseNoAttr(r, x, name)
	case found:
		Raise(AttributeError, "'%s' object attribute '%s' is read-only", t.Name, name)
	default:
		Raise(AttributeError, "'%s' object has no attribute '%s' and no __dict__ for setting new attributes", t.Name, name)
	}
}

func setNativeAttr(r *Run, x any, name string, v any) {
	r.Flush()
	t := TypeOf(x)
	if IsAbsent(v) {
		if t.DelAttr == nil || !t.DelAttr(r, x, name) {
			Raise(AttributeError, "cannot delete attribute '%s' of a '%s' object", name, t.FullName())
		}
		return
	}
	member, known := t.Members()[name]
	if p, ok := member.(*Property); ok && p.Set != nil {
		p.Set(r, x, v)
		return
	}
	if _, isProperty := member.(*Property); t.SetAttr != nil && (!isProperty || t != FunctionType) && t.SetAttr(r, x, name, v) {
		return
	}
	if known {
		Raise(AttributeError, "attribute '%s' of '%s' objects is not writable", name, t.FullName())
	}
	Raise(AttributeError, "'%s' object has no attribute '%s' and no __dict__ for setting new attributes", t.FullName(), name)
}
