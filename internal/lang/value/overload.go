package value

import "github.com/numjit/numjit/np"

type notImplemented struct{}

// NotImplemented is what a special method returns for an operand that it does not know.
var NotImplemented any = notImplemented{}

var notImplementedType = &Type{Name: "NotImplementedType", Slots: Slots{Repr: func(*Run, any) string { return "NotImplemented" }}}

func (notImplemented) Type() *Type { return notImplementedType }

// IsNotImplemented reports whether x is NotImplemented.
func IsNotImplemented(x any) bool {
	_, ok := x.(notImplemented)
	return ok
}

// overloaded is Binary where the class of an operand is a script's.
func overloaded(r *Run, op Op, x, y any) any {
	x, y = Force(r, x), Force(r, y)
	tx, ty := TypeOf(x), TypeOf(y)
	reflects := tx != ty || op.IsComparison()
	if tx != ty && ty.Class != nil && ty.IsSubclass(tx) && (op.IsComparison() || !Is(ty.operator(op, Right), tx.operator(op, Right))) {
		if v := applyOperator(r, op, Right, y, x); !IsNotImplemented(v) {
			return v
		}
		reflects = false
	}
	if v := applyOperator(r, op, Left, x, y); !IsNotImplemented(v) {
		return v
	}
	return afterLeft(r, op, x, y, reflects)
}

// Reflected is the rest of x op y, once the method of x has given NotImplemented.
func Reflected(r *Run, op Op, x, y any) any {
	return afterLeft(r, op, x, Force(r, y), TypeOf(x) != TypeOf(y) || op.IsComparison())
}

func afterLeft(r *Run, op Op, x, y any, reflects bool) any {
	v := NotImplemented
	if reflects {
		v = applyOperator(r, op, Right, y, x)
	}
	if IsNotImplemented(v) {
		return unsupported(r, op, x, y)
	}
	return v
}

// BinaryAfter is the rest of Binary or InPlace once the method of a side has given NotImplemented.
// The Right one of a subclass goes first.
func BinaryAfter(r *Run, op Op, tried Side, first bool, x, y any) any {
	if tried == Augmented {
		return Binary(r, op, x, y)
	} else if first {
		if v := applyOperator(r, op, Left, x, y); !IsNotImplemented(v) {
			return v
		}
	} else if tried == Left && (TypeOf(x) != TypeOf(y) || op.IsComparison()) {
		if v := applyOperator(r, op, Right, y, x); !IsNotImplemented(v) {
			return v
		}
	}
	return unsupported(r, op, x, y)
}

// unsupported is x op y where neither side has a method for it.
func unsupported(r *Run, op Op, x, y any) any {
	switch {
	case op == Eq || op == Ne:
		return Is(x, y) == (op == Eq)
	case op.IsComparison():
		Raise(TypeError, "'%s' not supported between instances of '%s' and '%s'", op, TypeName(x), TypeName(y))
	case op == Or:
		if u, ok := unite(r, op, x, y); ok {
			return u
		}
	}
	panic(NewException(TypeError, "unsupported operand type(s) for %s: '%s' and '%s'", op, TypeName(x), TypeName(y)))
}

func (t *Type) operator(op Op, side Side) any {
	if t.Class != nil {
		return t.Class.operators[side][op]
	}
	method, _ := t.Lookup(op.methodName(side))
	return method
}

// applyOperator calls one side's method. The result may be NotImplemented.
func applyOperator(r *Run, op Op, side Side, self, other any) any {
	c := TypeOf(self).Class
	switch {
	case c == nil:
		return nativeOperator(r, op, side, self, other)
	case c.operators[side][op] != nil:
		return hook(r, c.operators[side][op], self, other)
	case op == Ne:
		return inverted(r, applyOperator(r, Eq, side, self, other))
	}
	return NotImplemented
}

func inverted(r *Run, equal any) any {
	if IsNotImplemented(equal) {
		return equal
	}
	return !Truth(r, equal)
}

// nativeOperator is a binary special method of a built-in type, such as int.__radd__.
func nativeOperator(r *Run, op Op, side Side, self, other any) (result any) {
	x, y := Unwrap(self), Unwrap(other)
	t := TypeOf(x)
	_, isText := x.(string)
	_, isArray := x.(*np.Array)
	_, isScalar := x.(Scalar)
	switch {
	case t.Class != nil:
		return NotImplemented
	case isText && op == Mod && side == Left:
		return Binary(r, op, x, other)
	case isArray || isScalar:
		return arrayOperator(r, op, side, self, other)
	case AsSubarray(other) != nil && side != Augmented:
		return NotImplemented
	case IsNumber(x):
		if !TypeOf(y).IsSubclass(t) && (!IsNumber(y) || rankOf(y) > rankOf(x)) {
			return NotImplemented
		}
	case TypeOf(y).Class != nil:
		if method, ok := t.Members()[op.methodName(side)].(*Builtin); ok { // slots get no instances
			return CallWith(r, method, x, y)
		}
		n, ok := any(nil), op == Mul
		if ok {
			n, ok = AsIndex(y)
		}
		if y = n; !ok && side != Augmented {
			return NotImplemented
		} else if !ok {
			y = other
		}
	case op.IsComparison() && (t.Binary == nil || t == ByteArrayType) && !comparableTypes(t, TypeOf(y)):
		return NotImplemented
	}
	apply := func() {
		switch side {
		case Left:
			result = Binary(r, op, x, y)
		case Right:
			result = Binary(r, op, y, x)
		default:
			if result = InPlace(r, op, x, y); Is(result, x) {
				result = self
			}
		}
	}
	if op.IsComparison() || side == Augmented {
		apply()
	} else if r.Catch(TypeError, apply) != nil {
		return NotImplemented
	}
	return result
}

func comparableTypes(a, b *Type) bool {
	isSet := func(t *Type) bool {
		return t == SetType || t == FrozenSetType || t == ViewTypes[DictKeys] || t == ViewTypes[DictItems]
	}
	return a.IsSubclass(b) || b.IsSubclass(a) || isSet(a) && isSet(b) || b.Binary != nil || a == ByteArrayType && b == BytesType
}

// ArrayLike returns what NumPy sees in an instance of a script's class: the array that it offers,
// the built-in value in it, or the items of a sequence. Any other x comes back as it is.
func ArrayLike(r *Run, x any) any {
	o, ok := x.(*Instance)
	if s, isSequence := x.(Sequence); isSequence {
		return s.List()
	} else if !ok {
		return x
	}
	if AsSubarray(x) != nil {
		return Unwrap(x)
	} else if a := Subclassing.Convert(r, o); a != nil {
		return a
	}
	if t := o.Map.Type; !o.Map.wraps && t.Len != nil && t.GetItem != nil {
		return sequenceItems(r, o)
	} else if s, ok := Unwrap(x).(Sequence); ok {
		return s.List()
	}
	return Unwrap(x)
}

// sequenceItems returns a list of the items of o, or o itself if it proves to have no length or to be a mapping.
// Indexing stops at the length, whether or not it raises IndexError there.
func sequenceItems(r *Run, o *Instance) any {
	var n int
	if e := r.Catch(AnyException, func() { n = Len(r, o) }); e != nil && (Matches(e, MemoryError) || Matches(e, RecursionError)) {
		panic(e)
	} else if e != nil {
		return o
	}
	items := NewList(nil)
	if r.Catch(KeyError, func() {
		for next, bounded := Iter(r, o), o.Map.Type.Class.Find("__iter__") == nil; !bounded || len(items.Items) < n; r.Tick() {
			item, ok := next.Next(r)
			if !ok {
				return
			}
			items.Append(r, item)
		}
	}) != nil {
		return o
	}
	return items
}

// A Sequence is a container written in Go, which NumPy takes as a list of its items.
type Sequence interface{ List() *List }

func overloadedInPlace(r *Run, op Op, x, y any) (any, bool) {
	method := TypeOf(x).Class.operators[Augmented][op&^Temp]
	if method == nil {
		return nil, false
	}
	v := hook(r, method, x, y)
	return v, !IsNotImplemented(v)
}

func overloadedUnary(r *Run, op Op, x any) (any, bool) {
	method := TypeOf(x).Class.operators[Left][op&^Temp]
	if method == nil {
		return nil, false
	}
	return hook(r, method, x), true
}
