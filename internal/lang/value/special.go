package value

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// The special methods of built-in types. Each is written once, in terms of the operation that
// it stands for, and a type has those that its slots or the table below call for.

const (
	comparisons = "lt le eq ne gt ge "
	arithmetic  = "add sub mul truediv pow radd rsub rmul rtruediv rpow neg pos abs bool format hash "
	flooring    = "floordiv mod divmod rfloordiv rmod rdivmod int float "
	bitwise     = "and or xor lshift rshift rand ror rxor rlshift rrshift invert "
	collection  = "len iter contains "
	sequence    = collection + comparisons + "getitem add mul rmul "
	setAlgebra  = collection + comparisons + "and or xor sub rand ror rxor rsub "
	mutable     = "getitem setitem delitem "
)

// coreSpecials lists the special methods of the types that the operations know without slots.
var coreSpecials = sync.OnceValue(func() map[*Type]string {
	return map[*Type]string{
		NoneType:      "bool",
		IntType:       comparisons + arithmetic + flooring + bitwise + "index",
		FloatType:     comparisons + arithmetic + flooring,
		ComplexType:   arithmetic + "eq ne complex",
		StrType:       sequence + "mod hash str format",
		BytesType:     sequence + "mod hash str",
		TupleType:     sequence + "hash",
		ListType:      sequence + mutable + "iadd imul",
		ByteArrayType: sequence + mutable + "mod iadd imul",
		DictType:      collection + mutable + "eq ne or ror ior",
		SetType:       setAlgebra + "iand ior ixor isub",
		FrozenSetType: setAlgebra + "hash",
		RangeType:     collection + "getitem eq ne hash bool",
		IteratorType:  "iter next",
		BuiltinType:   "call",
		FunctionType:  "call",
		MethodType:    "call",
		ArrayType:     "int float complex index delitem",

		ViewTypes[DictKeys]: setAlgebra, ViewTypes[DictItems]: setAlgebra, ViewTypes[DictValues]: "len iter",
	}
})

// offers reports whether a built-in type has the special method __word__.
func (t *Type) offers(word string) bool {
	if slices.Contains(strings.Fields(coreSpecials()[t]), word) {
		return true
	}
	switch word {
	case "repr":
		return t != ObjectType && !t.IsSubclass(BaseException) && (t.Repr != nil || len(t.Bases) == 0)
	case "str":
		return t.Str != nil
	case "format":
		return t.Format != nil
	case "bool":
		return t.Truth != nil
	case "len":
		return t.Len != nil
	case "contains":
		return t.Contains != nil
	case "getitem":
		return t.GetItem != nil && t != TypeType
	case "setitem":
		return t.SetItem != nil
	case "delitem":
		return t.DelItem != nil
	case "iter":
		return t.Iter != nil
	case "call":
		return t.Call != nil
	case "hash":
		return t.Hash != nil || t.Key != nil
	case "index":
		return t.Index != nil && !t.IsSubclass(FloatType)
	case "int", "float":
		return t.Plain != nil && t.Unary != nil
	}
	op, side, ok := operatorOf(word)
	switch {
	case !ok || t == TypeType || t == ByteArrayType:
		return false
	case op >= Neg:
		return t.Unary != nil
	case side == Augmented:
		return t.InPlace != nil
	}
	return t.Binary != nil && (op == Eq || op == Ne || t.Unary != nil || t.Len != nil)
}

// operatorOf returns the operator whose special method is __word__.
func operatorOf(word string) (Op, Side, bool) {
	for _, side := range []Side{Left, Right, Augmented} {
		if rest, ok := strings.CutPrefix(word, [...]string{"", "r", "i"}[side]); ok {
			if op := Op(slices.Index(operatorWords[:], rest)); op < NumOps && (side == Left || op <= DivMod) && op.methodName(side) != "" {
				return op, side, true
			}
		}
	}
	return 0, 0, false
}

var specialMethods map[string]func(r *Run, self any, a []any) any

func init() {
	specialMethods = map[string]func(r *Run, self any, a []any) any{
		"len":      func(r *Run, x any, _ []any) any { return Len(r, Unwrap(x)) },
		"iter":     func(r *Run, x any, _ []any) any { return Iter(r, Unwrap(x)) },
		"next":     func(r *Run, x any, _ []any) any { return NextItem(r, Unwrap(x)) },
		"bool":     func(r *Run, x any, _ []any) any { return Truth(r, Unwrap(x)) },
		"hash":     func(r *Run, x any, _ []any) any { return Hash(r, Unwrap(x)) },
		"str":      func(r *Run, x any, _ []any) any { return Str(r, Unwrap(x)) },
		"index":    func(_ *Run, x any, _ []any) any { return Integer(Unwrap(x)) },
		"int":      func(r *Run, x any, _ []any) any { return CallWith(r, IntType, Unwrap(x)) },
		"float":    func(r *Run, x any, _ []any) any { return CallWith(r, FloatType, Unwrap(x)) },
		"complex":  func(r *Run, x any, _ []any) any { return Complex(r, Unwrap(x)) },
		"repr":     nativeRepr,
		"contains": func(r *Run, x any, a []any) any { return Contains(r, Unwrap(x), a[0]) },
		"getitem":  func(r *Run, x any, a []any) any { return nativeItem(r, x, a[0]) },
		"delitem":  func(r *Run, x any, a []any) any { DelItem(r, Unwrap(x), a[0]); return nil },
		"setitem":  func(r *Run, x any, a []any) any { SetItem(r, Unwrap(x), a[0], a[1]); return nil },
		"format": func(r *Run, x any, a []any) any {
			if spec := String(r, a[0]); spec != "" || TypeOf(x).Class == nil {
				return Format(r, Unwrap(x), spec)
			}
			return Str(r, x)
		},
	}
}

func nativeRepr(r *Run, x any, _ []any) any {
	native := Unwrap(x)
	if t := TypeOf(native); TypeOf(x) != t && (t == SetType || t == FrozenSetType) {
		if Len(r, native) == 0 {
			return TypeName(x) + "()"
		}
		return TypeName(x) + "({" + joinRepr(r, Collect(r, native)) + "})"
	}
	if b, ok := native.(*ByteArray); ok {
		return TypeName(x) + "(" + Repr(r, Bytes(b.Data)) + ")"
	}
	return Repr(r, native)
}

// special returns the special method __word__, whose receiver may be an instance of a subclass.
func special(word string) *Builtin {
	name := "__" + word + "__"
	if word == "call" {
		return &Builtin{Name: name, Fn: func(r *Run, args []any, kw []Keyword) any { return Call(r, Unwrap(args[0]), args[1:], kw) }}
	}
	body, params := specialMethods[word], "(self, /)"
	switch op, side, isOperator := operatorOf(word); {
	case isOperator && op >= Neg:
		body = func(r *Run, x any, _ []any) any { return Unary(r, op, Unwrap(x)) }
	case isOperator:
		body, params = func(r *Run, x any, a []any) any { return nativeOperator(r, op, side, x, a[0]) }, "(self, value, /)"
	case word == "setitem":
		params = "(self, key, value, /)"
	case word == "contains", word == "getitem", word == "delitem", word == "format":
		params = "(self, key, /)"
	}
	return Def(name+params, func(r *Run, a []any) any { return body(r, a[0], a[1:]) })
}

// own returns an attribute that a built-in type does not inherit. The same name always gives the same object.
func (t *Type) own(name string) (any, bool) {
	v, ok := t.attributes()[name]
	return v, ok
}

// attributes is the __dict__ of a built-in type.
func (t *Type) attributes() Members {
	t.ownOnce.Do(func() {
		t.attrs = Members{"__new__": t.newFunction()}
		words := slices.Collect(maps.Keys(specialMethods))
		for _, word := range operatorWords {
			words = append(words, word, "r"+word, "i"+word)
		}
		for _, word := range append(words, "call") {
			if t.offers(word) {
				t.attrs["__"+word+"__"] = &Descriptor{Owner: t, Name: "__" + word + "__", Method: special(word), whole: true}
			}
		}
		if slices.Contains([]*Type{ListType, DictType, SetType, ByteArrayType, ArrayType}, t) {
			t.attrs["__hash__"] = nil
		}
		for name, member := range t.Members() {
			if !slices.ContainsFunc(t.Bases, func(base *Type) bool { v, ok := base.Members()[name]; return ok && Is(v, member) }) {
				t.attrs[name] = t.describe(name, member)
			}
		}
	})
	return t.attrs
}

// describe returns a member of a built-in type as scripts see it in the class.
func (t *Type) describe(name string, member any) any {
	d := &Descriptor{Owner: t, Name: name, whole: t == ObjectType}
	switch member := member.(type) {
	case *Property:
		d.Property = member
	case *Builtin:
		if member.Static {
			return member
		}
		d.Method, d.whole = member, d.whole || member.whole
	case ClassBuiltin:
		d.Method, d.ofClass = member.Builtin, true
	default:
		return member
	}
	return d
}
