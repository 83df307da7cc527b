package builtin

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
)

// Typing is the module typing. Annotations are never evaluated, so its names need only
// survive an import and the definition of an alias.
var Typing = &value.Module{Name: "typing"}

// A hint is what stands for a type without being one.
type hint struct {
	text    string
	classes value.Tuple // for isinstance, if the hint is a union of types
}

var hintType = &value.Type{Name: "Hint", Module: "typing"}

func (*hint) Type() *value.Type { return hintType }

func init() {
	hintType.Repr = func(_ *value.Run, x any) string { return x.(*hint).text }
	hintType.GetItem = func(_ *value.Run, x, _ any) any { return x }
	hintType.Binary, value.TypeType.Binary = union, union
	value.TypeType.GetItem = func(_ *value.Run, x, _ any) any {
		t := x.(*value.Type)
		containers := []*value.Type{value.ListType, value.TupleType, value.DictType, value.SetType, value.FrozenSetType, value.TypeType}
		if t.Module != "numpy" && !slices.Contains(containers, t) {
			value.Raise(value.TypeError, "type '%s' is not subscriptable", t.FullName())
		}
		return t
	}
	Typing.Extend(typingMembers)
}

func typingMembers() value.Members {
	unchanged := func(_ *value.Run, a []any) any { return a[len(a)-1] }
	m := value.Functions(
		value.Def("cast(typ, val)", unchanged), value.Def("NewType(name, tp)", unchanged),
		value.Def("overload(func)", unchanged), value.Def("final(f)", unchanged),
		value.Def("TypeVar(name, *constraints, **options)", func(r *value.Run, a []any) any {
			return value.Held(r, &hint{text: value.String(r, a[0])})
		}),
	)
	for name := range strings.FieldsSeq(`Annotated Any Callable Collection Final Generator Hashable Iterable Iterator Literal
		Mapping MutableMapping MutableSequence NoReturn Optional Sequence Sized SupportsFloat SupportsIndex SupportsInt TypeAlias Union`) {
		m[name] = &hint{text: "typing." + name}
	}
	m["List"], m["Tuple"], m["Dict"], m["Type"] = value.ListType, value.TupleType, value.DictType, value.TypeType
	m["Set"], m["FrozenSet"], m["TYPE_CHECKING"] = value.SetType, value.FrozenSetType, false
	return m
}

// union is x | y, of types, hints and None.
func union(r *value.Run, op value.Op, x, y any) (any, bool) {
	if op&^value.Temp != value.Or {
		return nil, false
	}
	classes := value.Tuple{x, y}
	for i, part := range classes {
		switch part.(type) {
		case nil:
			classes[i] = value.NoneType
		case *value.Type, *hint:
		default:
			return nil, false
		}
	}
	return value.Held(r, &hint{"typing.Union", classes}), true
}
