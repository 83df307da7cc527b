package bind

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/emath"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/layout"
	"github.com/numjit/numjit/np"
)

func init() {
	functions(numpy, func() []row {
		return []row{
			{"isscalar(element)", func(x raw) bool { return isScalar(x) }},
			{"iterable(y)", func(r *value.Run, x raw) bool { return raised(func() { value.Iter(r, x) }, value.TypeError) == nil }},
			{"mintypecode(typechars, typeset='GDFgdf', default='d')", minTypeCode},
			{"from_dlpack(x, /, *, copy=None) -> array", np.AsArray},
			{"frompyfunc(func, /, nin, nout, *, identity=None)", func(fn raw, _, _ int, _ raw) *vectorized { return &vectorized{fn: fn} }},
		}
	})
	constants(numpy, func() value.Members {
		types, byName := value.Tuple{value.IntType, value.FloatType, value.ComplexType, value.BoolType, value.BytesType, value.StrType}, value.NewDict()
		for _, t := range scalarTypes {
			if t != nil {
				types = append(types, t)
				byName.Set(&value.Run{}, strings.TrimSuffix(t.Name, "_"), t)
			}
		}
		return value.Members{"ScalarType": types, "sctypeDict": mappingProxy{byName}}
	})
	methods(ndarray, func() []row {
		return []row{{"to_device(self, device, /) -> array", func(a *np.Array, device string) *np.Array {
			if device != "cpu" {
				value.Raise(value.ValueError, "Unsupported device: %s. Only 'cpu' is accepted.", device)
			}
			return a
		}}}
	})
	methods(ndarray, func() []row {
		return []row{{"dump|dumps(self, file=None)", func(_, _ raw) {
			value.Raise(value.NotImplementedError, "pickles are not supported; use np.save")
		}}}
	})
	functions(submodule("numpy.lib.array_utils"), func() []row {
		return []row{{"normalize_axis_index(axis, ndim)", layout.Axis}}
	})
	functions(submodule("numpy.emath"), emathRows)
	functions(submodule("numpy.lib.scimath"), emathRows)
}

func emathRows() []row {
	return []row{
		{"sqrt(x)", emath.Sqrt},
		{"log(x)", emath.Log},
		{"log2(x)", emath.Log2},
		{"log10(x)", emath.Log10},
		{"logn(n, x)", emath.LogN},
		{"power(x, p)", emath.Power},
		{"arccos(x)", emath.Arccos},
		{"arcsin(x)", emath.Arcsin},
		{"arctanh(x)", emath.Arctanh},
	}
}

func isScalar(x any) bool {
	t := value.TypeOf(x)
	return value.IsNumber(x) || t == value.StrType || t == value.BytesType || t == recordType || t.IsSubclass(generic)
}

// raised runs f, and returns the exception of one of the classes that ends it, or nil.
func raised(f func(), classes any) (e *value.Exception) {
	defer func() {
		if p := recover(); p != nil {
			if e = value.Caught(p); e == nil || !value.Matches(e, classes) {
				panic(p)
			}
		}
	}()
	f()
	return nil
}

func minTypeCode(r *value.Run, items []raw, allowed, fallback string) string {
	var present []byte
	for _, x := range items {
		codes, isText := x.(string)
		if !isText {
			codes = string(toArray(r, x).DType().Char())
		}
		present = append(present, codes...)
	}
	has := func(code byte) bool { return slices.Contains(present, code) && strings.IndexByte(allowed, code) >= 0 }
	if has(dtype.Complex64.Char()) && has(dtype.Float64.Char()) {
		return "D"
	}
	for _, code := range []byte("GDFgdfQqLlIiHhBb?") {
		if has(code) {
			return string(code)
		}
	}
	return fallback
}
