// Package pyobjects walks a script's values for the modules copy and pickle. It knows the
// built-in ones, and asks a function in the script language about any other.
package pyobjects

import (
	"math/big"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// Copy returns the members of copy that are written in Go.
func Copy() value.Members {
	return value.Functions(
		value.Def("_shallow(x, other)", func(r *value.Run, a []any) any {
			if _, isTuple := a[0].(value.Tuple); isTuple || isAtom(a[0]) {
				return a[0]
			} else if twin, ok := duplicate(r, a[0]); ok {
				return twin
			}
			return value.CallWith(r, a[1], a[0])
		}),
		value.Def("_attributes(x)", func(r *value.Run, a []any) any {
			if o, ok := a[0].(*value.Instance); ok {
				if d := o.Attributes(r, customisers...); d != nil {
					return d
				}
			}
			return nil
		}),
		value.Def("_set_attributes(x, state)", func(r *value.Run, a []any) any {
			bind.Self[*value.Instance](a[0]).SetAttributes(r, bind.Self[*value.Dict](a[1]))
			return nil
		}),
		value.Def("_deep(x, memo, other)", func(r *value.Run, a []any) any {
			id, _ := builtin.Lookup("id")
			return copier{r, bind.Self[*value.Dict](a[1]), id, a[2]}.copy(a[0])
		}),
	)
}

// customisers are the names by which a class has a say in how its instances are taken apart and made again.
var customisers = strings.Fields("__reduce_ex__ __reduce__ __getstate__ __setstate__ __getnewargs__ __getnewargs_ex__ __new__ __slots__ __dict__ __getattribute__")

// isAtom reports whether x is its own copy.
func isAtom(x any) bool {
	switch x.(type) {
	case nil, bool, int, uint, *big.Int, float64, complex128, string, value.Bytes, value.Scalar, value.Range, value.EllipsisValue,
		*value.Type, *value.Builtin, *value.Method, value.Callable, *value.NamedTuple, *value.Accessor, dtype.DType:
		return true
	case *value.List, *value.Dict, *value.Instance, *np.Array:
		return false
	}
	t := value.TypeOf(x)
	return t.Module == "re" || t.IsSubclass(value.StrType) || t.IsSubclass(value.BytesType) || value.Is(x, value.NotImplemented)
}

// duplicate copies a value of a type written in Go, by its own method.
func duplicate(r *value.Run, x any) (any, bool) {
	t := value.TypeOf(x)
	if dt, ok := x.(*value.DType); ok {
		twin := *dt
		twin.Owner = nil
		return &twin, true
	} else if t == value.ArrayType {
		return bind.Send(r, x, "copy", "K"), true
	} else if t.Members()["copy"] != nil {
		return bind.Send(r, x, "copy"), true
	}
	return nil, false
}

type copier struct {
	r         *value.Run
	memo      *value.Dict // from the id of an original to its copy
	id, other any
}

func (c copier) copy(x any) any {
	r := c.r
	if r.Tick(); isAtom(x) {
		return x
	}
	key := value.CallWith(r, c.id, x)
	if twin, ok := c.memo.Get(r, key); ok {
		return twin
	}
	r.Enter()
	defer r.Leave()
	c.memo.Set(r, ^value.Int(key), x) // kept alive, so that no other value gets its id
	var twin any
	switch x := x.(type) {
	case *value.List:
		list := value.NewList(value.Collect(r, x))
		c.memo.Set(r, key, list)
		for i := 0; i < len(list.Items); i++ {
			if item := c.copy(list.Items[i]); i < len(list.Items) {
				list.Items[i] = item
			}
		}
		return list
	case *value.Dict:
		dict := value.NewDict()
		c.memo.Set(r, key, dict)
		for name, item := range x.Clone(r).All() {
			dict.Set(r, c.copy(name), c.copy(item))
		}
		return dict
	case value.Tuple:
		twin = c.tuple(x)
	case *value.BoundMethod:
		twin = &value.BoundMethod{Self: c.copy(x.Self), Func: x.Func}
	default:
		var ok bool
		if strings.HasPrefix(value.TypeOf(x).Module, "numpy") {
			twin, ok = duplicate(r, x)
		}
		if ok && (value.TypeOf(twin) == value.ArrayType || value.TypeOf(twin).IsSubclass(bind.Arrays.Generic)) {
			c.memo.Set(r, key, twin)
			element.EachObject((*core.Array)(bind.ToArray(r, twin)).Alias(), func(slot *any) {
				*slot = c.copy(*slot)
				jitcode.Escape(*slot)
			})
		}
		if !ok {
			twin = value.CallWith(r, c.other, x, c.memo)
		}
	}
	if first, ok := c.memo.Get(r, key); ok { // made on the way round a cycle
		return first
	}
	c.memo.Set(r, key, twin)
	return twin
}

func (c copier) tuple(x value.Tuple) value.Tuple {
	twin, same := value.Tuple(value.Collect(c.r, x)), true
	for i, item := range x {
		twin[i] = c.copy(item)
		same = same && value.Is(twin[i], item)
	}
	if same {
		return x
	}
	return twin
}
