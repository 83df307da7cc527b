package bind

import (
	"math/big"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A foreign value is one that may have a say in what NumPy's functions do with it: an instance of a
// script's class, or of a type in Go that has __array_function__ or __array_ufunc__. A call that has one
// among its arguments goes to Arrays.Dispatch. Any other call pays a type switch for each argument.

// IsForeign reports whether x is foreign.
func IsForeign(x any) bool {
	switch x.(type) {
	case *np.Array, *value.Virtual, int, float64, value.Scalar, nil, bool, string, value.Tuple, *value.List,
		dtype.DType, *value.Type, complex128, value.Slice, *big.Int, *value.Builtin:
		return false
	case *value.Instance:
		return true
	}
	members := value.TypeOf(x).Members()
	return members["__array_function__"] != nil || members["__array_ufunc__"] != nil
}

// holdsForeign is IsForeign for x and for the items of sequences, down to a depth.
func holdsForeign(r *value.Run, x any, depth int) bool {
	if depth > 0 {
		if items, ok := value.Items(x); ok {
			r.Tick()
			return slices.ContainsFunc(items, func(item any) bool { return holdsForeign(r, item, depth-1) })
		}
	}
	return IsForeign(x)
}

// SequenceDepth returns how deep in lists the function takes arrays, as concatenate does.
func SequenceDepth(b *value.Builtin) int {
	if b.Name == "block" {
		return 4
	}
	for _, param := range []string{"(arrays", "(tup", "condlist", "choices", "(keys", "(multi_index", "(sample"} {
		if strings.Contains(b.Params, param) {
			return 1
		}
	}
	return 0
}

// Dispatching makes a function of the named module, or a method of owner, honour NumPy's protocols.
// What it did before is its Plain.
func Dispatching(b *value.Builtin, module string, owner *value.Type) {
	plain, depth, first := b.Fused, SequenceDepth(b), 0
	if owner != nil {
		first = 1
	}
	if fn := b.Fn; plain == nil {
		plain = func(r *value.Run, args []any, kw []value.Keyword, _ value.Op) any {
			value.ForceAll(r, args)
			return fn(r, args, kw)
		}
	}
	checked := func(r *value.Run, args []any, kw []value.Keyword, temp value.Op) any {
		for i := first; i < len(args); i++ {
			if _, isArray := args[i].(*np.Array); !isArray && holdsForeign(r, args[i], depth) {
				return Arrays.Dispatch(r, b, owner, args, kw, temp)
			}
		}
		for _, k := range kw {
			if holdsForeign(r, k.Value, depth) || k.Name == "out" && holdsForeign(r, k.Value, 1) {
				return Arrays.Dispatch(r, b, owner, args, kw, temp)
			}
		}
		return plain(r, args, kw, temp)
	}
	if b.Module, b.Plain = module, plain; b.Fused != nil {
		b.Fused = checked
	}
	b.Fn = func(r *value.Run, args []any, kw []value.Keyword) any { return checked(r, args, kw, 0) }
}
