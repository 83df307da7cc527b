package bind

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func init() {
	functions(numpy, func() []row {
		return []row{
			{"array(object, dtype=None, *, copy=True, order='K', subok=False, ndmin=0) -> array", newArray},
			{"asarray|asanyarray(a, dtype=None, order=None, *, copy=None) -> array", np.AsArray},
			{"frombuffer(buffer, dtype=float, count=-1, offset=0)", np.FromBuffer},
			{"fromiter(iter, dtype, count=-1)", fromIter},
		}
	})
	methods(ndarray, func() []row {
		return []row{
			{"tolist(self)", toList},
			{"item(self, *args)", itemAt},
			{"tobytes(self, order='C')", (*np.Array).ToBytes},
			{"view(self, dtype=None, type=None) -> array", viewAs},
			{"byteswap(self, inplace=False) -> array", byteSwap},
		}
	})
	properties(ndarray, func() []row { return []row{{"__array_interface__", arrayInterface}} })
}

// newArray is np.array, where copy=None means only if needed.
func newArray(x any, opts ...np.Option) *np.Array {
	for _, o := range opts {
		if core.Option(o).Key() == "copy" && core.Option(o).Value() == (core.None{}) {
			return np.AsArray(x, opts...)
		}
	}
	return np.NewArray(x, opts...)
}

func fromIter(r *value.Run, iterable, dt raw, opts ...np.Option) *np.Array {
	return np.FromIter(func(yield func(any) bool) {
		for item := range value.Each(r, iterable) {
			if !yield(operand(r, item)) {
				return
			}
		}
	}, append(opts, np.WithDType(toDType(r, dt)))...)
}

func toList(r *value.Run, a *np.Array) any { return FromGo(r, a.ToList()) }

func itemAt(r *value.Run, a *np.Array, args []raw) any {
	if len(args) == 1 {
		if tuple, ok := args[0].(value.Tuple); ok {
			args = nil
			for _, i := range tuple {
				args = append(args, i)
			}
		}
	}
	index := make([]int, len(args))
	for i, x := range args {
		index[i] = value.Int(x)
	}
	return FromGo(r, np.Item[any](a, index...))
}

// viewAs is a.view, which also takes the class ndarray in place of a dtype.
func viewAs(r *value.Run, a *np.Array, dt, class raw) *np.Array {
	if class != nil && class != raw(ndarray) {
		value.Raise(value.ValueError, "Type must be ndarray: subclasses are not supported")
	}
	if dt == nil || dt == raw(ndarray) {
		return a.View(dtype.DType{})
	}
	return a.View(toDType(r, dt))
}

func byteSwap(a *np.Array, inPlace bool) *np.Array {
	if !inPlace {
		return a.ByteSwap()
	}
	a.ByteSwapInPlace()
	return a
}

func arrayInterface(r *value.Run, a *np.Array) *value.Dict {
	i := a.Interface()
	defer i.Release()
	var strides any
	if i.Strides != nil {
		strides = value.TupleOf(i.Strides)
	}
	d := value.NewDict()
	d.Set(r, "data", value.Tuple{int(uintptr(i.Data)), i.ReadOnly})
	d.Set(r, "strides", strides)
	d.Set(r, "descr", FromGo(r, i.Descr))
	d.Set(r, "typestr", i.TypeStr)
	d.Set(r, "shape", value.TupleOf(i.Shape))
	d.Set(r, "version", i.Version)
	return d
}
