package value

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// hooks are the special methods of a script's class that no slot stands for. Each is nil
// where the class leaves the matter to object, or to type.
type hooks struct {
	Init any // __init__

	new, call                               any
	getattribute, getattr, setattr, delattr any
	get, set, delete                        any // of a descriptor
	next                                    any
	operators                               [3][NumOps]any // by Side
	finalises                               bool           // it has __del__
	abstract                                bool
	keepsItems                              bool // it iterates as the built-in value in it does
	comparesKeys                            bool // the script gave it __eq__ and __hash__
}

// A Side is one of the three methods for an operator.
type Side int

// The sides, as in __add__, __radd__ and __iadd__.
const (
	Left Side = iota
	Right
	Augmented
)

var operatorWords = [NumOps]string{
	"add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor", "lshift", "rshift", "divmod",
	"lt", "le", "eq", "ne", "gt", "ge", "neg", "pos", "invert", "abs",
}

// Word names the operator as its special method does, as "add" for +.
func (op Op) Word() string { return operatorWords[op] }

// mirrored returns the comparison that gives the same with its operands exchanged.
func (op Op) mirrored() Op { return [...]Op{Gt, Ge, Eq, Ne, Lt, Le}[op-Lt] }

// methodName returns the name of the special method for an operator, or "" if there is none.
func (op Op) methodName(side Side) string {
	switch {
	case side == Right && op.IsComparison():
		return op.mirrored().methodName(Left)
	case side != Left && op > DivMod, side == Augmented && op == DivMod:
		return ""
	}
	return [...]string{"__", "__r", "__i"}[side] + op.Word() + "__"
}

// Operator returns the class's method for an operator, or nil. The Right one of a comparison
// is that of its mirror image.
func (c *Class) Operator(op Op, side Side) any { return c.operators[side][op] }

// Special returns a special method that the class has or inherits, other than from object, or nil.
func (c *Class) Special(name string) any {
	cell := c.Find(name)
	if cell == nil {
		return nil
	}
	if d, ok := cell.Get().(*Descriptor); ok && d.Name == name && (d.Owner == ObjectType || d.Owner == TypeType) {
		return nil
	}
	return cell.Get()
}

// isNative reports whether a special method is the one of that name of a built-in type.
func isNative(method any, name string) bool {
	d, ok := method.(*Descriptor)
	return ok && d.Name == name && !d.makesSubarrays()
}

// LeavesToNative reports whether a special method is that of the built-in type behind the class.
func (c *Class) LeavesToNative(name string) bool { return isNative(c.Special(name), name) }

// refuses reports whether the class sets a special method to None.
func (c *Class) refuses(name string) bool {
	cell := c.Find(name)
	return cell != nil && cell.Get() == nil
}

// CallSpecial calls a special method of x, if a script defined it. The operations on built-in
// values use it for whatever a class may customise and no slot stands for, such as __round__.
func CallSpecial(r *Run, x any, name string, args ...any) (any, bool) {
	if c := TypeOf(x).Class; c != nil {
		if method := c.Special(name); method != nil && !isNative(method, name) {
			return callHook(r, method, x, args, nil), true
		}
	}
	return nil, false
}

// Converted returns what a conversion of the script's own, such as __int__, makes of x, and otherwise x.
func Converted(r *Run, x any, name string, to *Type) any {
	if a, ok := x.(*np.Array); ok && a.NDim() == 0 && a.DType() == dtype.Object {
		x = a.ToList()
	}
	v, ok := CallSpecial(r, x, name)
	if !ok {
		return x
	} else if !TypeOf(v).IsSubclass(to) {
		Raise(TypeError, "%s returned non-%s (type %s)", name, to.Name, TypeName(v))
	}
	return Unwrap(v)
}

// callHook calls an attribute of the class of x as a method of x. It leaves args as they are.
func callHook(r *Run, attr, x any, args []any, kw []Keyword) any {
	if f, ok := attr.(Callable); ok {
		return callScripted(r, f, x, args, kw)
	}
	r.Enter() // an object may be its own __call__
	defer r.Leave()
	fn, unbound := methodOf(r, attr, x, TypeOf(x))
	if unbound {
		return callWithFirst(r, fn, x, args, kw)
	}
	return Call(r, fn, slices.Clone(args), kw)
}

func hook(r *Run, attr, x any, args ...any) any {
	if f, ok := attr.(Callable); ok && len(args) == 0 {
		return f.CallPair(x, Absent)
	} else if ok && len(args) == 1 {
		return f.CallPair(x, Force(r, args[0]))
	}
	return callHook(r, attr, x, args, nil)
}

// callWithFirst is fn(first, *args, **kw).
func callWithFirst(r *Run, fn, first any, args []any, kw []Keyword) any {
	if f, ok := fn.(Callable); ok {
		return callScripted(r, f, first, args, kw)
	}
	r.Enter() // built-ins may call each other in a circle, with no frame to count
	defer r.Leave()
	space := r.Borrow()
	result := Call(r, fn, append(append(space[:0], first), args...), kw)
	r.Return(space)
	return result
}

// callScripted needs no new slice, as a script's function takes its arguments before it runs any code.
func callScripted(r *Run, f Callable, first any, args []any, kw []Keyword) any {
	r.Flush()
	r.arguments = append(append(r.arguments[:0], first), args...)
	ForceAll(r, r.arguments)
	return f.Call(r, r.arguments, kw)
}

// fillSlots makes the slots of a script's class call its special methods.
func (t *Type) fillSlots() {
	c := t.Class
	c.hooks = hooks{
		Init: c.Special("__init__"), new: c.Special("__new__"), call: c.Special("__call__"), next: c.Special("__next__"),
		getattribute: c.Special("__getattribute__"), getattr: c.Special("__getattr__"),
		setattr: c.Special("__setattr__"), delattr: c.Special("__delattr__"),
		get: c.Special("__get__"), set: c.Special("__set__"), delete: c.Special("__delete__"),
		finalises: c.Special("__del__") != nil,
	}
	if b, ok := c.new.(*Builtin); ok && b.Name == "__new__" && b.Static {
		c.new = nil
	}
	if methods, ok := c.attrs.Get("__abstractmethods__"); ok {
		n, _ := length(c.run, methods)
		c.abstract = n > 0
	}
	for side := range c.operators {
		for op := range NumOps {
			if name := op.methodName(Side(side)); name != "" {
				c.operators[side][op] = c.Special(name)
			}
		}
	}
	t.Slots = Slots{InPlace: overloadedInPlace, Unary: overloadedUnary}
	t.New = func(r *Run, args []any, kw []Keyword) any {
		if meta := c.Meta.Class; meta != nil && meta.call != nil {
			return callHook(r, meta.call, t, args, kw)
		}
		return t.instantiate(r, args, kw)
	}
	if c.call != nil {
		t.Call = func(r *Run, x any, args []any, kw []Keyword) any { return callHook(r, c.call, x, args, kw) }
	}
	t.fillTextSlots()
	t.fillContainerSlots()
	t.fillIterSlot()
	t.fillNumberSlots()
	t.fillKeySlots()
}

func (t *Type) fillTextSlots() {
	c := t.Class
	text := func(r *Run, name string, method, x any, args ...any) string {
		v := hook(r, method, x, args...)
		s, ok := AsString(r, v)
		if !ok {
			Raise(TypeError, "%s returned non-string (type %s)", name, TypeName(v))
		}
		return s
	}
	t.Repr = func(_ *Run, x any) string { return objectRepr(x) }
	if method := c.Special("__repr__"); method != nil {
		t.Repr = func(r *Run, x any) string { return text(r, "__repr__", method, x) }
	}
	if method := c.Special("__str__"); method != nil {
		t.Str = func(r *Run, x any) string { return text(r, "__str__", method, x) }
	}
	if method := c.Special("__format__"); method != nil {
		t.Format = func(r *Run, x any, spec string) string { return text(r, "__format__", method, x, spec) }
	}
}

func (t *Type) fillContainerSlots() {
	c := t.Class
	if method := c.Special("__len__"); isNative(method, "__len__") {
		t.Len = func(r *Run, x any) int { return Len(r, Unwrap(x)) }
	} else if method != nil {
		t.Len = func(r *Run, x any) int { return CheckLen(hook(r, method, x)) }
	}
	if method := c.Special("__getitem__"); isNative(method, "__getitem__") {
		t.GetItem = nativeItem
	} else if method != nil {
		t.GetItem = func(r *Run, x, index any) any { return hook(r, method, x, index) }
	} else if c.Native == TypeType {
		t.GetItem = classItem
	}
	if method := c.Special("__setitem__"); isNative(method, "__setitem__") {
		t.SetItem = func(r *Run, x, index, item any) { SetItem(r, Unwrap(x), index, item) }
	} else if method != nil {
		t.SetItem = func(r *Run, x, index, item any) { hook(r, method, x, index, item) }
	}
	if method := c.Special("__delitem__"); method != nil {
		t.DelItem = func(r *Run, x, index any) { hook(r, method, x, index) }
	}
	if method := c.Special("__contains__"); isNative(method, "__contains__") {
		t.Contains = func(r *Run, x, item any) bool { return Contains(r, Unwrap(x), item) }
	} else if method != nil {
		t.Contains = func(r *Run, x, item any) bool { return Truth(r, hook(r, method, x, item)) }
	} else if c.refuses("__contains__") {
		t.Contains = func(*Run, any, any) bool { panic(NewException(TypeError, "'%s' object is not a container", t.Name)) }
	}
}

// CheckLen converts what __len__ returned.
func CheckLen(result any) int {
	n := Int(result)
	if n < 0 {
		Raise(ValueError, "__len__() should return >= 0")
	}
	return n
}

// CheckIterator converts what __iter__ returned.
func CheckIterator(result any) Iterator {
	it, ok := AsIterator(result)
	if !ok {
		Raise(TypeError, "iter() returned non-iterator of type '%s'", TypeName(result))
	}
	return it
}

// CheckBool converts what __bool__ returned.
func CheckBool(result any) bool {
	truth, ok := result.(bool)
	if !ok {
		Raise(TypeError, "__bool__ should return bool, returned %s", TypeName(result))
	}
	return truth
}

// nativeItem is the __getitem__ of a built-in type. A subclass of dict may supply what is missing.
func nativeItem(r *Run, x, index any) any {
	native := Unwrap(x)
	if d, ok := native.(*Dict); ok {
		if v, ok := d.Get(r, index); ok {
			return v
		} else if v, ok := CallSpecial(r, x, "__missing__", index); ok {
			return v
		}
		RaiseKey(index)
	}
	return GetItem(r, native, index)
}

func (t *Type) fillIterSlot() {
	c := t.Class
	switch method := c.Special("__iter__"); {
	case isNative(method, "__iter__"):
		t.Iter, c.keepsItems = func(r *Run, x any) Iterator { return Iter(r, Unwrap(x)) }, true
	case method != nil:
		t.Iter = func(r *Run, x any) Iterator { return CheckIterator(hook(r, method, x)) }
	case c.Special("__getitem__") != nil && !c.refuses("__iter__"):
		t.Iter = func(_ *Run, x any) Iterator {
			i := 0
			return NewIterator("iterator", func(r *Run) (v any, ok bool) {
				if i >= 0 && r.Catch(Tuple{IndexError, StopIteration}, func() { v = GetItem(r, x, i) }) == nil {
					i++
					return v, true
				}
				i = -1
				return nil, false
			})
		}
	}
}

func (t *Type) fillNumberSlots() {
	c := t.Class
	if method := c.Special("__bool__"); method != nil {
		t.Truth = func(r *Run, x any) bool { return CheckBool(hook(r, method, x)) }
	}
	if method := c.Special("__index__"); c.Native.IsSubclass(IntType) || c.Native == ArrayType && isNative(method, "__index__") {
		t.Index = func(x any) (any, bool) { return AsIndex(Unwrap(x)) }
	} else if method != nil {
		t.Index = func(x any) (any, bool) {
			v := Unwrap(hook(c.run, method, x))
			if !TypeOf(v).IsSubclass(IntType) {
				Raise(TypeError, "__index__ returned non-int (type %s)", TypeName(v))
			}
			return AsIndex(v)
		}
	}
	if c.Root.wraps && c.Native != TypeType && !c.Native.IsSubclass(BaseException) {
		t.Plain = func(r *Run, x any) any { return Plain(r, Unwrap(x)) }
		if c.Native == ArrayType {
			t.Plain = func(r *Run, x any) any { return Plain(r, Unwrap(Subclassing.Element(r, x))) }
		}
		return
	}
	for _, name := range []string{"__complex__", "__index__", "__float__"} {
		if method := c.Special(name); method != nil {
			t.Plain = func(r *Run, x any) any {
				v := hook(r, method, x)
				if TypeOf(Unwrap(v)).Class == nil && IsNumber(Plain(r, v)) {
					return Plain(r, v)
				}
				panic(NewException(TypeError, "%s.%s returned non-%s (type %s)", t.Name, name, name[2:len(name)-2], TypeName(v)))
			}
		}
	}
}

func (t *Type) fillKeySlots() {
	c := t.Class
	hash, equal := c.Special("__hash__"), c.Operator(Eq, Left)
	switch {
	case c.refuses("__hash__"):
		t.Key = unhashable
		return
	case isNative(equal, "__eq__") && c.Native != ArrayType: // a plain array is no key
		t.Key = func(_ *Run, x any) any { return Unwrap(x) }
	case equal != nil:
		c.comparesKeys = true
	}
	if hash != nil {
		t.Hash = func(r *Run, x any) int {
			if known := &r.KnownKey; known.Key == x {
				known.Key = nil
				return known.Hash
			}
			return CheckHash(r, hook(r, hash, x))
		}
	}
}

// A KnownKey is what compiled code has learnt in a look-up that it leaves to Go, which so calls no method twice.
type KnownKey struct {
	Key, Other any // each is nil once it has been used
	Hash       int // of Key
	Equal      any // what Other.__eq__(Key) gave
}

// HasScriptKeys reports whether the class has script functions for both __hash__ and __eq__.
func (c *Class) HasScriptKeys() bool {
	_, hashes := c.Special("__hash__").(Callable)
	_, compares := c.operators[Left][Eq].(Callable)
	return hashes && compares
}

// CheckHash converts what __hash__ returned.
func CheckHash(r *Run, result any) int {
	v := Unwrap(result)
	if n, ok := v.(int); ok {
		return notMinusOne(n)
	} else if !TypeOf(v).IsSubclass(IntType) {
		Raise(TypeError, "__hash__ method should return an integer")
	}
	return Hash(r, v)
}

// ComparesKeys reports whether dicts and sets must find x by Hash and Equal, which run script code.
func ComparesKeys(x any) bool {
	c := TypeOf(x).Class
	return c != nil && c.comparesKeys
}

// A ScriptIterator is an object with a __next__ method, as Go code iterates over it.
type ScriptIterator struct {
	Object any
	Result any // the value of the StopIteration that ended it
}

// Next implements Iterator.
func (it *ScriptIterator) Next(r *Run) (v any, ok bool) {
	var raised *Exception
	stop := r.Catch(StopIteration, func() {
		f, scripted := TypeOf(it.Object).Class.next.(Callable)
		if !scripted {
			v = NextItem(r, it.Object)
			return
		}
		r.Flush()
		r.arguments = append(r.arguments[:0], it.Object)
		if v, raised = f.Try(r, r.arguments, nil); raised != nil && !raised.Class.IsSubclass(StopIteration) {
			panic(raised)
		}
	})
	if stop = cmp.Or(stop, raised); stop != nil {
		it.Result = stop.arg(0)
		return nil, false
	}
	return v, true
}

// AsIterator returns x as an Iterator, if it is one to scripts.
func AsIterator(x any) (Iterator, bool) {
	if it, ok := x.(Iterator); ok {
		return it, true
	} else if c := TypeOf(x).Class; c != nil && c.next != nil {
		return &ScriptIterator{Object: x}, true
	}
	return nil, false
}

// IterObject is iter(x) as scripts see it.
func IterObject(r *Run, x any) any {
	it := Iter(r, x)
	if scripted, ok := it.(*ScriptIterator); ok {
		return scripted.Object
	}
	return it
}

// NextItem is next(x).
func NextItem(r *Run, x any) any {
	it, ok := x.(Iterator)
	if !ok {
		c := TypeOf(x).Class
		if c == nil || c.next == nil {
			Raise(TypeError, "'%s' object is not an iterator", TypeName(x))
		}
		return hook(r, c.next, x)
	}
	v, ok := it.Next(r)
	if !ok {
		panic(Stop(it))
	}
	return v
}

// ResultOf returns what an iterator that has just ended returned, as a generator can.
func ResultOf(it Iterator) any {
	switch it := it.(type) {
	case *ScriptIterator:
		return it.Result
	case interface{ TakeResult() any }:
		return it.TakeResult()
	}
	return nil
}

// Stop returns the StopIteration of an iterator that has just ended.
func Stop(it Iterator) *Exception {
	if result := ResultOf(it); result != nil {
		return &Exception{Class: StopIteration, Args: Tuple{result}}
	}
	return &Exception{Class: StopIteration}
}
