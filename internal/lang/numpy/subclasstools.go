package numpy

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// subclassTools is the module numpy._arrays, on which the subclasses and the rules in stdlib/py/numpy are built.
func subclassTools() value.Members {
	return value.Functions(
		value.Def("adopt(cls, array, parent)", func(r *value.Run, a []any) any { return adopt(r, arrayClass(a[0]), target(a[1]), a[2]) }),
		value.Def("bare(cls, array)", func(_ *value.Run, a []any) any { return bare(arrayClass(a[0]), sameView(target(a[1])), a[1]) }),
		value.Def("become(array, other)", func(r *value.Run, a []any) any {
			r.Flush()
			header(target(a[0])).CheckWritable()
			header(target(a[0])).Become(header(target(a[1])))
			return nil
		}),
		value.Def("wrap(result, *inputs)", func(r *value.Run, a []any) any {
			return (&ufuncCall{ufunc: operatorUfunc(value.Add), method: "wrap", inputs: a[1].(value.Tuple)}).wrapResults(r, a[0], true)
		}),
		value.Def("record(cls, void)", func(_ *value.Run, a []any) any {
			class := bind.Self[*value.Type](a[0])
			if _, ok := a[1].(voidScalar); !ok || class.Class == nil || class.Class.Native != value.TypeOf(a[1]) {
				value.Raise(value.TypeError, "record() takes a subclass of np.void and one of its values")
			}
			return class.Wrap(a[1])
		}),
		value.Def("named_repr(array, name, max_line_width=None, precision=None, suppress_small=None)", func(r *value.Run, a []any) any {
			c := core.Call{Name: "array_repr"}
			for i, key := range []string{"max_line_width", "precision", "suppress_small"} {
				if value.Given(a[2+i]) {
					c.Set(key, operand(r, a[2+i]))
				}
			}
			p := arrayprint.New(r.Env)
			p.Apply(&c, func(a *core.Array) any { return (*np.Array)(a) })
			return p.NamedRepr(header(target(a[0])), value.String(r, a[1]))
		}))
}

// picklingMethods are the methods of ndarray that the module numpy._pickling holds.
func picklingMethods() value.Members {
	m := value.Members{}
	for name, params := range map[string]string{
		"__reduce__": "(self, /)", "__setstate__": "(self, state, /)", "__copy__": "(self, /)", "__deepcopy__": "(self, memo, /)",
		"dump": "(self, file=None)", "dumps": "(self, file=None)",
	} {
		m[name] = value.Whole(&value.Builtin{Name: name, Params: params, Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
			return value.Call(r, value.GetAttr(r, r.Import("numpy._pickling"), name), args, kw)
		}})
	}
	return m
}
