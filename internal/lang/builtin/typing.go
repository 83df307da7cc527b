package builtin

import (
	"slices"

	"github.com/numjit/numjit/internal/lang/value"
)

// A hint is what stands for a type without being one.
type hint struct {
	text    string
	classes value.Tuple // for isinstance, if the hint is a union of types
}

var hintType = &value.Type{Name: "Hint", Module: "typing"}

// Hint returns a value that stands for a type, and prints as text.
func Hint(text string) any { return &hint{text: text} }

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
