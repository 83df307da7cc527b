package stdlib

import (
	"strings"

	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/value"
)

// typing is the module typing. Annotations are never evaluated, so its names need only
// survive an import and the definition of an alias.
var typing = &value.Module{Name: "typing"}

func init() { typing.Extend(typingMembers) }

func typingMembers() value.Members {
	unchanged := func(_ *value.Run, a []any) any { return a[len(a)-1] }
	m := value.Functions(
		value.Def("cast(typ, val)", unchanged), value.Def("NewType(name, tp)", unchanged),
		value.Def("overload(func)", unchanged), value.Def("final(f)", unchanged),
		value.Def("TypeVar(name, *constraints, **options)", func(r *value.Run, a []any) any {
			return builtin.Hint(value.String(r, a[0]))
		}),
	)
	for name := range strings.FieldsSeq(`Annotated Any Callable Collection Final Generator Hashable Iterable Iterator Literal
		Mapping MutableMapping MutableSequence NoReturn Optional Sequence Sized SupportsFloat SupportsIndex SupportsInt TypeAlias Union`) {
		m[name] = builtin.Hint("typing." + name)
	}
	m["List"], m["Tuple"], m["Dict"], m["Type"] = value.ListType, value.TupleType, value.DictType, value.TypeType
	m["Set"], m["FrozenSet"], m["TYPE_CHECKING"] = value.SetType, value.FrozenSetType, false
	return m
}
