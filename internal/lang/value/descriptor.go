package value

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// The types of what classes hold, and of what that binds to.
var (
	MethodType       = &Type{Name: "method"}
	PropertyType     = &Type{Name: "property"}
	StaticMethodType = &Type{Name: "staticmethod"}
	ClassMethodType  = &Type{Name: "classmethod"}
	SuperType        = &Type{Name: "super"}
	CellType         = &Type{Name: "cell"}

	methodDescriptorType = &Type{Name: "method_descriptor"}
	getSetDescriptorType = &Type{Name: "getset_descriptor"}
	slotMemberType       = &Type{Name: "member_descriptor"}
)

type (
	// A BoundMethod is a callable with its first argument.
	BoundMethod struct{ Self, Func any }
	// A StaticMethod is what staticmethod makes.
	StaticMethod struct{ Func any }
	// A ClassMethod is what classmethod makes.
	ClassMethod struct{ Func any }
	// An Accessor is what property makes. A function that it lacks is nil.
	Accessor struct {
		Get, Set, Delete, Doc any
		name                  string
	}
	// A Super is super(Class, Self).
	Super struct {
		Class *Type
		Self  any
	}
	// A CellObject is the cell of a closure, as scripts see it.
	CellObject struct{ *jitcode.Cell }
	// A ClassBuiltin is a member of a built-in type whose first argument is the class.
	ClassBuiltin struct{ *Builtin }

	// A slotMember stands in a class for a name in its __slots__.
	slotMember struct {
		owner *Type
		name  string
	}
)

// Type implements Object.
func (*BoundMethod) Type() *Type { return MethodType }

// Type implements Object.
func (*StaticMethod) Type() *Type { return StaticMethodType }

// Type implements Object.
func (*ClassMethod) Type() *Type { return ClassMethodType }

// Type implements Object.
func (*Accessor) Type() *Type { return PropertyType }

// Type implements Object.
func (*Super) Type() *Type { return SuperType }

// Type implements Object.
func (*CellObject) Type() *Type { return CellType }

func (*slotMember) Type() *Type { return slotMemberType }

// A Descriptor is a method or a property of a built-in type as it stands in the class, such as list.append.
type Descriptor struct {
	Owner    *Type
	Name     string
	Method   *Builtin
	Property *Property

	whole   bool // it takes an instance of a subclass as it is
	ofClass bool // it takes the class
}

// Type implements Object.
func (d *Descriptor) Type() *Type {
	if d.Property != nil {
		return getSetDescriptorType
	}
	return methodDescriptorType
}

// TakesClass reports whether the method is bound to the class, and not to an instance.
func (d *Descriptor) TakesClass() bool { return d.ofClass }

// receiver returns what the Go code gets for x.
func (d *Descriptor) receiver(x any) any {
	if d.ofClass {
		if class, ok := x.(*Type); ok && class.IsSubclass(d.Owner) {
			return x
		}
	} else if TypeOf(x).IsSubclass(d.Owner) {
		if d.whole {
			return x
		}
		return Unwrap(x)
	}
	panic(NewException(TypeError, "descriptor '%s' for '%s' objects doesn't apply to a '%s' object", d.Name, d.Owner.FullName(), TypeName(x)))
}

// member returns the Go code for a receiver. A built-in subtype may be another Go type, with its own.
func (d *Descriptor) member(self any) (*Builtin, *Property) {
	if t := TypeOf(self); t != d.Owner && t.Class == nil && !d.whole && !d.ofClass && !t.IsSubclass(BaseException) {
		switch own := t.Members()[d.Name].(type) {
		case *Builtin:
			if d.Method != nil {
				return own, nil
			}
		case *Property:
			if d.Property != nil {
				return nil, own
			}
		}
	}
	return d.Method, d.Property
}

func (d *Descriptor) call(r *Run, args []any, kw []Keyword) any {
	if len(args) == 0 {
		Raise(TypeError, "unbound method %s.%s() needs an argument", d.Owner.Name, d.Name)
	}
	x := args[0]
	self := d.receiver(x)
	if o := AsSubarray(x); o != nil && d.Owner == ArrayType {
		if v, ok := Subclassing.Call(r, o, d.Name, args[1:], kw); ok {
			return v
		}
	}
	method, _ := d.member(self)
	args[0] = self
	v := method.call(r, args, kw, 0)
	if _, wrapped := x.(*Instance); wrapped && d.Name == "__enter__" && Is(v, self) {
		return x
	}
	return v
}

// IsDescriptor reports whether the attribute of a class binds when it is read.
func IsDescriptor(attr any) bool {
	switch attr.(type) {
	case nil, bool, int, float64, string, Tuple, *List, *Dict:
		return false
	case Callable:
		return true
	}
	_, ok := TypeOf(attr).Lookup("__get__")
	return ok
}

// isDataDescriptor reports whether the attribute of a class comes before those of its instances.
func isDataDescriptor(attr any) bool {
	switch attr := attr.(type) {
	case nil, bool, int, float64, string, Tuple, *List, *Dict, Callable, *StaticMethod, *ClassMethod:
		return false
	case *Accessor, *slotMember:
		return true
	case *Descriptor:
		return attr.Property != nil
	}
	t := TypeOf(attr)
	if c := t.Class; c != nil {
		return c.set != nil || c.delete != nil
	}
	return t.Members()["__set__"] != nil
}

// bindAttr returns what the attribute of a class gives for its instance x or, if x is Absent, for the class.
func bindAttr(r *Run, attr, x any, class *Type) any {
	onClass := IsAbsent(x)
	switch a := attr.(type) {
	case nil, bool, int, float64, string, Tuple, *List, *Dict:
		return attr
	case *Accessor:
		if onClass {
			return attr
		} else if a.Get == nil {
			a.refuse(x, "getter")
		}
		return callWithFirst(r, a.Get, x, nil, nil)
	case *StaticMethod:
		return a.Func
	case *ClassMethod:
		return &BoundMethod{class, a.Func}
	case Callable:
		if onClass {
			return attr
		}
		return &BoundMethod{x, attr}
	case *Descriptor:
		return a.bind(r, x, class)
	case *slotMember:
		if onClass {
			return attr
		}
		v, ok := ownAttr(r, a.check(x), a.name)
		if !ok {
			raiseNoAttr(r, x, a.name)
		}
		return v
	}
	t := TypeOf(attr)
	if t.Class != nil && t.Class.get != nil {
		return hook(r, t.Class.get, attr, OrElse(x, nil), class)
	} else if get, ok := t.Members()["__get__"].(*Builtin); ok {
		return CallWith(r, get, attr, OrElse(x, nil), class)
	}
	return attr
}

func (d *Descriptor) bind(r *Run, x any, class *Type) any {
	switch {
	case d.ofClass:
		return &Method{d.receiver(class), d.Method}
	case IsAbsent(x):
		return d
	}
	self := d.receiver(x)
	method, property := d.member(self)
	if o := AsSubarray(x); o != nil && property != nil && d.Owner == ArrayType {
		return Subclassing.Get(r, o, d.Name)
	} else if property != nil {
		return property.Get(r, Force(r, self))
	} else if _, wrapped := x.(*Instance); wrapped {
		return &BoundMethod{x, d}
	}
	return &Method{self, method}
}

// assignThrough sets an attribute of x through a data descriptor or, if v is Absent, deletes it.
func assignThrough(r *Run, attr, x, v any) {
	deletes := IsAbsent(v)
	switch a := attr.(type) {
	case *Accessor:
		switch {
		case deletes && a.Delete == nil:
			a.refuse(x, "deleter")
		case deletes:
			callWithFirst(r, a.Delete, x, nil, nil)
		case a.Set == nil:
			a.refuse(x, "setter")
		default:
			callWithFirst(r, a.Set, x, []any{v}, nil)
		}
	case *slotMember:
		if !setOwnAttr(r, a.check(x), a.name, v) {
			raiseNoAttr(r, x, a.name)
		}
	case *Descriptor:
		self := a.receiver(x)
		if a.Owner == ArrayType {
			setNativeAttr(r, self, a.Name, v)
			return
		}
		_, property := a.member(self)
		if deletes || property.Set == nil {
			Raise(AttributeError, "attribute '%s' of '%s' objects is not writable", a.Name, a.Owner.FullName())
		}
		r.Flush()
		property.Set(r, self, v)
	default:
		name, args := "__set__", []any{x, v}
		if deletes {
			name, args = "__delete__", args[:1]
		}
		method, ok := TypeOf(attr).Lookup(name)
		if !ok {
			Raise(AttributeError, "%s", name)
		}
		callHook(r, method, attr, args, nil)
	}
}

func (a *Accessor) refuse(x any, part string) {
	if a.name == "" {
		Raise(AttributeError, "property of '%s' object has no %s", TypeName(x), part)
	}
	Raise(AttributeError, "property '%s' of '%s' object has no %s", a.name, TypeName(x), part)
}

func (m *slotMember) check(x any) any {
	if !TypeOf(x).IsSubclass(m.owner) {
		Raise(TypeError, "descriptor '%s' for '%s' objects doesn't apply to a '%s' object", m.name, m.owner.Name, TypeName(x))
	}
	return x
}

// NewSuper is super(class, self).
func NewSuper(class, self any) *Super {
	s := &Super{asClass(class, "super() argument 1 must be a type"), self}
	s.Start()
	return s
}

// Start returns the class whose MRO is searched.
func (s *Super) Start() *Type {
	if t, ok := s.Self.(*Type); ok && t.IsSubclass(s.Class) {
		return t
	}
	t := TypeOf(s.Self)
	if !t.IsSubclass(s.Class) {
		Raise(TypeError, "super(type, obj): obj (instance of %s) is not an instance or subtype of type (%s).", t.Name, s.Class.Name)
	}
	return t
}

// Method is Site.Method for an attribute of s, whose receiver is s.Self.
func (s *Super) Method(r *Run, name string) (fn any, unbound bool) {
	attr, t, ok := s.find(name)
	switch {
	case !ok:
		return GetAttr(r, &Super{s.Class, s.Self}, name), false
	case s.Self == any(t):
		return bindAttr(r, attr, Absent, t), false
	}
	return methodOf(r, attr, s.Self, t)
}

func (s *Super) find(name string) (any, *Type, bool) {
	t := s.Start()
	var cell *jitcode.Cell
	if t.Class != nil {
		cell = t.Class.FindAfter(s.Class, name)
	} else {
		cell = searchClasses(t.MRO()[slices.Index(t.MRO(), s.Class)+1:], name)
	}
	if cell == nil || name == "__class__" {
		return nil, t, false
	}
	return cell.Get(), t, true
}

func (s *Super) attr(r *Run, name string) (any, bool) {
	attr, t, ok := s.find(name)
	switch {
	case !ok:
		return nil, false
	case s.Self == any(t):
		return bindAttr(r, attr, Absent, t), true
	}
	return bindAttr(r, attr, s.Self, t), true
}

// A methodKey is what makes bound methods equal: the identity of the receiver, and the function.
type methodKey struct{ self, fn unsafe.Pointer }

func keyOfMethod(_ *Run, x any) any {
	switch m := x.(type) {
	case *BoundMethod:
		return methodKey{jitcode.WordsOf(m.Self).Data, jitcode.WordsOf(m.Func).Data}
	case *Method:
		return methodKey{jitcode.WordsOf(m.Self).Data, unsafe.Pointer(m.Fn)}
	}
	return x
}

func equalMethods(r *Run, op Op, x, y any) (any, bool) {
	op &^= Temp
	return Is(keyOfMethod(r, x), keyOfMethod(r, y)) == (op == Eq), op == Eq || op == Ne
}
