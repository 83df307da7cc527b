package value

import (
	"slices"
	"strings"
)

// A Union is X | Y, of classes, aliases and None.
type Union struct{ Args Tuple }

// An Alias is a class with type arguments, such as list[int].
type Alias struct {
	Origin any
	Args   Tuple
}

// The types of a Union and an Alias.
var (
	UnionType = &Type{Name: "UnionType", Module: "types"}
	AliasType = &Type{Name: "GenericAlias", Module: "types"}
)

// Type implements Object.
func (*Union) Type() *Type { return UnionType }

// Type implements Object.
func (*Alias) Type() *Type { return AliasType }

func newAlias(origin, index any) *Alias {
	args, ok := index.(Tuple)
	if !ok {
		args = Tuple{index}
	}
	return &Alias{origin, args}
}

// classItem is class[index].
func classItem(r *Run, x, index any) any {
	t := x.(*Type)
	if method, ok := t.Lookup("__class_getitem__"); ok {
		return CallWith(r, bindAttr(r, method, Absent, t), index)
	}
	for _, base := range t.MRO() {
		if base.Class == nil && (base.Module != "" || slices.Contains([]*Type{ListType, TupleType, DictType, SetType, FrozenSetType, TypeType}, base)) {
			return newAlias(t, index)
		}
	}
	panic(NewException(TypeError, "type '%s' is not subscriptable", t.FullName()))
}

// unite is the Binary slot of classes, aliases and unions.
func unite(r *Run, op Op, x, y any) (any, bool) {
	switch op &^= Temp; {
	case op == Eq || op == Ne:
		return equalHints(r, x, y) == (op == Eq), !TypeOf(x).IsSubclass(TypeType) && TypeOf(x) == TypeOf(y)
	case op != Or || x == nil && y == nil:
		return nil, false
	}
	u := &Union{}
	for _, operand := range []any{x, y} {
		parts := Tuple{operand}
		switch operand := operand.(type) {
		case nil:
			parts[0] = NoneType
		case *Union:
			parts = operand.Args
		case *Type, *Alias:
		default:
			return nil, false
		}
		for _, part := range parts {
			if !Contains(r, u.Args, part) {
				u.Args = append(u.Args, part)
			}
		}
	}
	if len(u.Args) == 1 {
		return u.Args[0], true
	}
	return u, true
}

func equalHints(r *Run, x, y any) bool {
	switch x := x.(type) {
	case *Alias:
		y, ok := y.(*Alias)
		return ok && Equal(r, Tuple{x.Origin, x.Args}, Tuple{y.Origin, y.Args})
	case *Union:
		y, ok := y.(*Union)
		return ok && len(x.Args) == len(y.Args) && !slices.ContainsFunc(x.Args, func(arg any) bool { return !Contains(r, y.Args, arg) })
	}
	return false
}

// hintsRepr writes classes by their names.
func hintsRepr(r *Run, hints []any, separator string) string {
	r.Enter()
	defer r.Leave()
	var b strings.Builder
	for i, hint := range hints {
		if i > 0 {
			b.WriteString(separator)
		}
		switch t, isClass := hint.(*Type); {
		case t == NoneType:
			b.WriteString("None")
		case isClass:
			WriteText(r, &b, t.QualifiedName())
		case hint == Ellipsis:
			b.WriteString("...")
		default:
			WriteText(r, &b, Repr(r, hint))
		}
	}
	return b.String()
}

func init() {
	UnionType.Slots = Slots{
		Binary: unite,
		Key:    func(r *Run, x any) any { return CallWith(r, FrozenSetType, x.(*Union).Args) },
		Repr:   func(r *Run, x any) string { return hintsRepr(r, x.(*Union).Args, " | ") },
	}
	UnionType.Extend(func() Members { return Members{"__args__": Getter(func(u *Union) any { return u.Args })} })
	AliasType.New = lazyDef("GenericAlias(origin, args, /)", func(_ *Run, a []any) any {
		return newAlias(asClass(a[0], "GenericAlias() argument 1 must be a class"), a[1])
	})
	AliasType.Slots = Slots{
		Binary:  unite,
		Key:     func(_ *Run, x any) any { return Tuple{AliasType, x.(*Alias).Origin, x.(*Alias).Args} },
		GetItem: func(_ *Run, x, index any) any { return newAlias(x.(*Alias).Origin, index) },
		Call:    func(r *Run, x any, args []any, kw []Keyword) any { return Call(r, x.(*Alias).Origin, args, kw) },
		Attr: func(r *Run, x any, name string) (any, bool) {
			if isSpecialName(name) && name != "__name__" && name != "__qualname__" {
				return nil, false
			}
			return LookupAttr(r, x.(*Alias).Origin, name)
		},
		Repr: func(r *Run, x any) string {
			a := x.(*Alias)
			return hintsRepr(r, Tuple{a.Origin}, "") + "[" + hintsRepr(r, a.Args, ", ") + "]"
		},
	}
	AliasType.Extend(func() Members {
		return Members{
			"__origin__":      Getter(func(a *Alias) any { return a.Origin }),
			"__args__":        Getter(func(a *Alias) any { return a.Args }),
			"__mro_entries__": Def("__mro_entries__(self, bases, /)", func(_ *Run, a []any) any { return Tuple{a[0].(*Alias).Origin} }),
		}
	})
}
