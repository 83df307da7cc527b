package numpy

import (
	"strings"

	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func defineUtilities() {
	bind.Functions(numpy, func() []row {
		return []row{
			{"isscalar(element)", func(r *value.Run, x raw) bool {
				if _, isInstance := x.(*value.Instance); isInstance && !isScalar(x) { // a fraction, say
					return value.IsSubclass(r, value.TypeOf(x), value.GetAttr(r, r.Import("numbers"), "Number"))
				}
				return isScalar(x)
			}},
			{"iterable(y)", func(r *value.Run, x raw) bool {
				return bind.Raised(func() { value.Iter(r, x) }, value.TypeError) == nil
			}},
			{"mintypecode(typechars, typeset='GDFgdf', default='d')", minTypeCode},
			{"frompyfunc(func, /, nin, nout, *, identity=_)", fromPyFunc},
		}
	})
	numpy.Extend(func() value.Members {
		types, byName := value.Tuple{value.IntType, value.FloatType, value.ComplexType, value.BoolType, value.BytesType, value.StrType}, value.NewDict()
		for _, t := range scalarTypes {
			if t != nil {
				types = append(types, t)
				byName.Set(&value.Run{}, strings.TrimSuffix(t.Name, "_"), t)
			}
		}
		return value.Members{"ScalarType": types, "sctypeDict": mappingProxy{byName}}
	})
	bind.Methods(ndarray, func() []row {
		return []row{{"to_device(self, device, /, *, stream=None) -> array", func(a *np.Array, device string, stream raw) *np.Array {
			if stream != nil {
				value.Raise(value.ValueError, "The stream argument in to_device() is not supported")
			} else if device != "cpu" {
				value.Raise(value.ValueError, "Unsupported device: %s. Only 'cpu' is accepted.", device)
			}
			return a
		}}}
	})
}

func isScalar(x any) bool {
	t := value.TypeOf(x)
	return value.IsNumber(x) || t == value.StrType || t == value.BytesType || t.IsSubclass(generic)
}

func minTypeCode(r *value.Run, items []raw, allowed, fallback string) string {
	var present []byte
	for _, x := range items {
		codes, isText := x.(string)
		if !isText {
			codes = string(toArray(r, x).DType().Char())
		}
		r.Reserve(len(present)+len(codes), 3)
		present = append(present, codes...)
	}
	return dtypespec.MinTypeCode(string(present), allowed, fallback)
}
