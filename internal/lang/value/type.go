package value

import (
	"cmp"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"sync"

	"github.com/numjit/numjit/internal/base/typenum"
	"github.com/numjit/numjit/np"
)

// Type is a Python class. One that is declared in Go is shared by all runs, and changes only
// while packages initialise. One that a script defined has a Class.
type Type struct {
	Name   string
	Module string // empty for built-in types
	Bases  []*Type
	New    Func   // what calling the class does; nil if scripts cannot make one
	Params string // those of New, as inspect shows them, or empty
	Data   any    // for the type's owner, such as the dtype of a NumPy scalar type
	// Constructor, if set, returns the function that New calls.
	Constructor func() *Builtin
	Slots
	Class *Class
	// KeepsNothing says that NumPy's functions store no array in an instance that they are given.
	KeepsNothing bool

	sources []func() Members
	once    sync.Once
	members Members
	mroOnce sync.Once
	mro     []*Type
	ownOnce sync.Once
	attrs   Members
}

// Slots are the operations of a type that this package does not know. A nil slot
// is an operation that the type lacks. Slots are not inherited.
type Slots struct {
	Repr     func(r *Run, x any) string
	Str      func(r *Run, x any) string
	Format   func(r *Run, x any, spec string) string
	Truth    func(r *Run, x any) bool
	Len      func(r *Run, x any) int
	Contains func(r *Run, x, item any) bool
	GetItem  func(r *Run, x, index any) any
	SetItem  func(r *Run, x, index, item any)
	DelItem  func(r *Run, x, index any)
	Iter     func(r *Run, x any) Iterator
	Call     func(r *Run, x any, args []any, kw []Keyword) any

	// Binary gets the operands in order, whichever has this type. It, InPlace and
	// Unary report false for an operation that they do not offer.
	Binary  func(r *Run, op Op, x, y any) (any, bool)
	InPlace func(r *Run, op Op, x, y any) (any, bool)
	Unary   func(r *Run, op Op, x any) (any, bool)

	// Attr and SetAttr serve the names that are not members.
	Attr    func(r *Run, x any, name string) (any, bool)
	SetAttr func(r *Run, x any, name string, v any) bool
	DelAttr func(r *Run, x any, name string) bool

	// Plain returns the built-in value that x converts to, for int(x), float(x)
	// and the like.
	Plain func(r *Run, x any) any
	// Index returns x as an int of any size, if it may stand where an integer must.
	Index func(x any) (any, bool)
	// Key returns the value that stands for x in a dict or set, in place of x's
	// identity. It raises if x is unhashable.
	Key func(r *Run, x any) any
	// Hash is hash(x), where that is not the hash of its Key.
	Hash func(r *Run, x any) int

	// Fuses says that the operators and SetItem accept Virtual operands.
	Fuses bool
}

// Members are the attributes of a type or module. In a type, a *Builtin is a
// method, whose first argument is the receiver, and a *Property is computed.
type Members map[string]any

// Property is a computed attribute. Set is nil if it is read-only.
type Property struct {
	Get func(r *Run, x any) any
	Set func(r *Run, x, v any)
}

// Object is a value that knows its type.
type Object interface{ Type() *Type }

// The built-in types.
var (
	ObjectType     = &Type{Name: "object"}
	TypeType       = &Type{Name: "type"}
	NoneType       = &Type{Name: "NoneType"}
	EllipsisType   = &Type{Name: "ellipsis"}
	IntType        = &Type{Name: "int"}
	BoolType       = &Type{Name: "bool", Bases: []*Type{IntType}}
	FloatType      = &Type{Name: "float"}
	ComplexType    = &Type{Name: "complex"}
	StrType        = &Type{Name: "str"}
	BytesType      = &Type{Name: "bytes"}
	TupleType      = &Type{Name: "tuple"}
	NamedTupleType = &Type{Name: "namedtuple", Bases: []*Type{TupleType}}
	ListType       = &Type{Name: "list"}
	DictType       = &Type{Name: "dict"}
	SetType        = &Type{Name: "set"}
	FrozenSetType  = &Type{Name: "frozenset"}
	SliceType      = &Type{Name: "slice"}
	RangeType      = &Type{Name: "range"}
	ModuleType     = &Type{Name: "module"}
	FunctionType   = &Type{Name: "function"}
	BuiltinType    = &Type{Name: "builtin_function_or_method"}
	IteratorType   = &Type{Name: "iterator"}
)

// The types of arrays and of [Scalar], by type number. The package that binds NumPy fills them in.
var (
	ArrayType   = &Type{Name: "ndarray", Module: "numpy"}
	ScalarTypes [typenum.Limit]*Type
)

type registration struct {
	goType reflect.Type
	typeOf func(any) *Type
}

// registered is short, and searched in order: that beats hashing the Go type.
var registered []registration

// Register makes t the type of all values of the Go type T, which must be
// comparable. Call it from init.
func Register[T comparable](t *Type) { RegisterFunc(func(T) *Type { return t }) }

// RegisterFunc is Register for a Go type that stands for several classes.
func RegisterFunc[T comparable](typeOf func(T) *Type) {
	registered = append(registered, registration{reflect.TypeFor[T](), func(x any) *Type { return typeOf(x.(T)) }})
}

// TypeOf is type(x). It gives ObjectType for a Go type that is not known.
func TypeOf(x any) *Type {
	switch x := x.(type) {
	case *np.Array, *Virtual:
		return ArrayType
	case Scalar:
		return ScalarTypes[x.DType.Num()]
	case *Instance:
		return x.Map.Type
	case nil:
		return NoneType
	case bool:
		return BoolType
	case int, uint, *big.Int:
		return IntType
	case float64:
		return FloatType
	case complex128:
		return ComplexType
	case string:
		return StrType
	case Bytes:
		return BytesType
	case Tuple:
		return TupleType
	case *NamedTuple:
		return NamedTupleType
	case *List:
		return ListType
	case *Dict:
		return DictType
	case Slice:
		return SliceType
	case Range:
		return RangeType
	case EllipsisValue:
		return EllipsisType
	case *Type:
		if x.Class != nil {
			return x.Class.Meta
		}
		return TypeType
	case *Module:
		return ModuleType
	case *Builtin:
		return cmp.Or(x.Class, BuiltinType)
	case *Method:
		return BuiltinType
	case *Exception:
		return x.Class
	case Object:
		return x.Type()
	}
	goType := reflect.TypeOf(x)
	for i := range registered {
		if registered[i].goType == goType {
			return registered[i].typeOf(x)
		}
	}
	if _, ok := x.(Iterator); ok {
		return IteratorType
	}
	return ObjectType
}

// TypeName names the type of x, as error messages do.
func TypeName(x any) string { return TypeOf(x).FullName() }

// FullName is the name of t with its module.
func (t *Type) FullName() string {
	if t.Module == "" {
		return t.Name
	}
	return t.Module + "." + t.Name
}

// IsSubclass reports whether t is base or derives from it.
func (t *Type) IsSubclass(base *Type) bool {
	return t == base || base == ObjectType || len(t.Bases) > 0 && slices.Contains(t.MRO(), base)
}

// Extend adds members to t. Call it from init: source runs only when a script
// first asks t for an attribute.
func (t *Type) Extend(source func() Members) { t.sources = append(t.sources, source) }

// Members returns the members of t, with those it inherits. Callers only read it.
// A script's class has none: see Lookup.
func (t *Type) Members() Members {
	if t.Class != nil {
		return nil
	}
	t.once.Do(func() {
		t.members = Members{}
		for _, base := range slices.Backward(t.Bases) {
			maps.Copy(t.members, base.Members())
		}
		for _, source := range t.sources {
			maps.Copy(t.members, source())
		}
	})
	return t.members
}
