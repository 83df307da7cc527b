package value

import (
	"maps"
	"slices"
	"strings"
	"weak"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// BuildClass carries out a class statement. The body takes the mapping for its variables, and
// returns the cell that its methods know as __class__, or None.
func BuildClass(r *Run, body any, name string, written Tuple, kw []Keyword) any {
	bases, replaced := resolveBases(r, written)
	var meta any = TypeType
	if i := slices.IndexFunc(kw, func(k Keyword) bool { return k.Name == "metaclass" }); i >= 0 {
		meta, kw = kw[i].Value, slices.Delete(slices.Clone(kw), i, i+1)
	}
	if t, ok := meta.(*Type); ok {
		meta = metaclassOf(t, bases)
	}
	var attrs any = NewDict()
	if prepare, ok := LookupAttr(r, meta, "__prepare__"); ok {
		attrs = Call(r, prepare, []any{name, bases}, kw)
	}
	if cell, ok := CallWith(r, body, attrs).(*jitcode.Cell); ok {
		SetItem(r, attrs, "__classcell__", &CellObject{cell})
	}
	if replaced {
		SetItem(r, attrs, "__orig_bases__", written)
	}
	return Call(r, meta, []any{name, bases, attrs}, kw)
}

// resolveBases replaces each base that is no class, such as list[int], by what it stands for.
func resolveBases(r *Run, written Tuple) (bases Tuple, replaced bool) {
	for _, base := range written {
		if _, isClass := base.(*Type); !isClass {
			if entries, ok := LookupAttr(r, base, "__mro_entries__"); ok {
				bases, replaced = append(bases, Collect(r, CallWith(r, entries, written))...), true
				continue
			}
		}
		bases = append(bases, base)
	}
	return bases, replaced
}

// metaclassOf returns the most derived of meta and the types of the bases.
func metaclassOf(meta *Type, bases Tuple) *Type {
	for _, base := range bases {
		switch t := TypeOf(base); {
		case meta.IsSubclass(t):
		case t.IsSubclass(meta):
			meta = t
		case !t.IsSubclass(TypeType):
			Raise(TypeError, "bases must be types, not '%s'", t.FullName())
		default:
			Raise(TypeError, "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the metaclasses of all its bases")
		}
	}
	return meta
}

// newClass is type.__new__(meta, name, bases, attrs, **kw).
func newClass(r *Run, meta *Type, args []any, kw []Keyword) any {
	if len(args) != 3 {
		Raise(TypeError, "type() takes 1 or 3 arguments")
	}
	name := String(r, args[0])
	bases, isTuple := Unwrap(args[1]).(Tuple)
	attrs, isDict := Plain(r, args[2]).(*Dict)
	if !isTuple || !isDict {
		Raise(TypeError, "type() takes a name, a tuple of bases and a dict")
	}
	if winner := metaclassOf(meta, bases); winner != meta {
		return Call(r, GetAttr(r, winner, "__new__"), append([]any{winner}, args...), kw)
	}
	r.NoClasses.Release()
	c := &Class{Meta: meta, QualName: name, Version: newVersion(), run: r, slots: map[string]bool{}}
	t := &Type{Name: name, Class: c}
	c.attrs.readOnly = true
	t.derive(r, bases)
	t.adopt(r, attrs)
	t.layOut(r)
	t.fillSlots()
	for _, base := range t.Bases {
		if b := base.Class; b != nil {
			if len(b.subclasses) == cap(b.subclasses) {
				base.subclasses() // drops the dead
			}
			b.subclasses = append(b.subclasses, weak.Make(t))
		}
	}
	for key, v := range c.attrs.Dict(r).All() {
		CallSpecial(r, v, "__set_name__", t, key)
	}
	Call(r, GetAttr(r, &Super{t, t}, "__init_subclass__"), nil, kw)
	return t
}

// derive gives a new class its bases.
func (t *Type) derive(r *Run, bases Tuple) {
	if len(bases) > maxAncestors {
		Raise(RecursionError, "a class cannot have more than %d ancestors", maxAncestors)
	}
	for _, base := range bases {
		t.Bases = append(t.Bases, asClass(base, "bases must be types"))
	}
	c := t.Class
	t.Bases, c.Native = t.bases(), ObjectType
	for _, base := range t.Bases {
		native := base
		if base.Class != nil {
			native, c.hasDict = base.Class.Native, c.hasDict || base.Class.hasDict
			maps.Copy(c.slots, base.Class.slots)
		}
		switch {
		case slices.Contains([]*Type{BoolType, NoneType, RangeType, SliceType, EllipsisType, FunctionType, MethodType}, base):
			Raise(TypeError, "type '%s' is not an acceptable base type", base.Name)
		case native.IsSubclass(c.Native):
			c.Native = native
		case c.Native.IsSubclass(native), c.Native.IsSubclass(BaseException) && native.IsSubclass(BaseException):
		default:
			Raise(TypeError, "multiple bases have instance lay-out conflict")
		}
	}
	c.mro = linearize(r, t)
}

// adopt gives a new class the attributes of its body.
func (t *Type) adopt(r *Run, attrs *Dict) {
	c := t.Class
	for key, v := range attrs.All() {
		name := String(r, key)
		_, isFunction := v.(Callable)
		switch cell, isCell := v.(*CellObject); {
		case name == "__classcell__" && isCell:
			cell.Set(t)
			continue
		case name == "__qualname__":
			c.QualName = String(r, v)
			continue
		case name == "__new__" && isFunction:
			v = &StaticMethod{v}
		case (name == "__init_subclass__" || name == "__class_getitem__") && isFunction:
			v = &ClassMethod{v}
		}
		c.attrs.Set(name, v)
	}
	if c.attrs.Find("__module__") == nil {
		c.attrs.Set("__module__", r.CallerModule(0))
	}
	if c.attrs.Find("__doc__") == nil {
		c.attrs.Set("__doc__", nil)
	}
	if c.attrs.Find("__eq__") != nil && c.attrs.Find("__hash__") == nil {
		c.attrs.Set("__hash__", nil)
	}
}

// layOut decides which attributes the instances of a new class may have.
func (t *Type) layOut(r *Run) {
	c := t.Class
	c.Root = &Map{Type: t, dict: -1}
	if c.Native != ObjectType {
		c.Root.names, c.Root.wraps = []string{""}, true
	}
	if c.Native == ArrayType {
		c.Root.names = []string{ArrayField: "", BaseField: ""}
	}
	slots, ok := c.attrs.Get("__slots__")
	if !ok {
		c.hasDict = true
		return
	} else if _, ok := slots.(string); ok {
		slots = Tuple{slots}
	}
	for slot := range Each(r, slots) {
		name := String(r, slot)
		if strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__") {
			name = "_" + strings.TrimLeft(t.Name, "_") + name
		}
		switch {
		case name == "__dict__":
			c.hasDict = true
		case name == "__weakref__":
		case c.attrs.Find(name) != nil:
			Raise(ValueError, "'%s' in __slots__ conflicts with class variable", name)
		default:
			c.slots[name] = true
			c.attrs.Set(name, &slotMember{t, name})
		}
	}
}

// instantiate is type.__call__(t, …) for a script's class.
func (t *Type) instantiate(r *Run, args []any, kw []Keyword) any {
	c := t.Class
	var x any
	if c.new == nil {
		x = t.allocate(r, args, kw)
	} else {
		x = callWithFirst(r, bindAttr(r, c.new, Absent, t), t, args, kw)
	}
	return t.Initialise(r, x, args, kw)
}

// Initialise is the rest of calling a class, once __new__ has given x.
func (t *Type) Initialise(r *Run, x any, args []any, kw []Keyword) any {
	own := TypeOf(x)
	if !own.IsSubclass(t) || own.Class.Init == nil {
		return x
	} else if e, ok := x.(*Exception); ok && isNative(own.Class.Init, "__init__") {
		e.initialise(r, args, kw)
	} else {
		CheckInit(callHook(r, own.Class.Init, x, args, kw))
	}
	return x
}

// CheckInit raises unless what __init__ returned is None.
func CheckInit(result any) {
	if result != nil {
		Raise(TypeError, "__init__() should return None, not '%s'", TypeName(result))
	}
}

// IsPlain reports whether calling the class only makes Root.New(), and calls Init on that if it is not nil.
// That holds while the Version of the class, and of its metaclass, is fixed.
func (c *Class) IsPlain() bool {
	return c.new == nil && c.StartsBlank() && (c.Meta.Class == nil || c.Meta.Class.call == nil)
}

// StartsBlank reports whether object.__new__ only makes Root.New() for the class.
func (c *Class) StartsBlank() bool { return c.Native == ObjectType && !c.abstract && !c.finalises }

// allocate is the __new__ of the built-in type behind a script's class.
func (t *Type) allocate(r *Run, args []any, kw []Keyword) any {
	c := t.Class
	switch {
	case c.Native == ObjectType:
		if c.Init == nil && c.new == nil && len(args)+len(kw) > 0 {
			Raise(TypeError, "%s() takes no arguments", t.Name)
		} else if c.abstract {
			t.refuseAbstract(r)
		}
		if c.finalises {
			return r.newMortal(c.Root)
		}
		return c.Root.New()
	case c.Native == TypeType:
		return newClass(r, t, args, kw)
	case c.Native == ArrayType:
		return Subclassing.New(r, t, args, kw)
	case c.Native.IsSubclass(BaseException):
		e := &Exception{Class: t, Args: append(Tuple{}, args...)}
		if t.IsSubclass(BaseExceptionGroup) {
			e.gather(r, args)
		}
		return e
	case c.Native.Members()["__init__"] != nil:
		args, kw = nil, nil
	}
	return t.Wrap(c.Native.construct(r, slices.Clone(args), kw))
}

// Wrap returns a new instance of a script's class around a value of its Native type.
func (t *Type) Wrap(native any) *Instance {
	o := t.Class.Root.New()
	o.Fields[0].Set(native)
	return o
}

func (t *Type) refuseAbstract(r *Run) {
	methods, _ := t.Class.attrs.Get("__abstractmethods__")
	var names []string
	for name := range Each(r, methods) {
		names = append(names, Repr(r, name))
	}
	slices.Sort(names)
	Raise(TypeError, "Can't instantiate abstract class %s without an implementation for abstract method%s %s",
		t.Name, "s"[:min(len(names)-1, 1)], strings.Join(names, ", "))
}

// newFunction returns t.__new__ for a built-in type.
func (t *Type) newFunction() *Builtin {
	return &Builtin{Name: "__new__", Static: true, Fn: func(r *Run, args []any, kw []Keyword) any {
		if len(args) == 0 {
			Raise(TypeError, "%s.__new__(): not enough arguments", t.Name)
		}
		class := asClass(args[0], t.Name+".__new__(X): X is not a type object")
		switch c := class.Class; {
		case !class.IsSubclass(t):
			Raise(TypeError, "%s.__new__(%s): %[2]s is not a subtype of %[1]s", t.Name, class.Name)
		case c == nil:
			return class.construct(r, args[1:], kw)
		case t == ObjectType && c.Native != ObjectType:
			Raise(TypeError, "object.__new__(%s) is not safe, use %s.__new__()", class.Name, c.Native.Name)
		case t == ObjectType && c.new != nil && len(args)+len(kw) > 1:
			Raise(TypeError, "object.__new__() takes exactly one argument (the type to instantiate)")
		}
		return class.allocate(r, args[1:], kw)
	}}
}
