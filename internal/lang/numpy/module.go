package numpy

import (
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

var numpy = bind.Module("numpy")

// Import returns the module with the given dotted name, or raises ImportError.
func Import(name string) *value.Module {
	m := bind.Lookup(name)
	if m == nil {
		if inner, ok := strings.CutPrefix(name, "numpy."); ok {
			if first, _, _ := strings.Cut(inner, "."); absent[first] != "" {
				value.Raise(value.ModuleNotFoundError, "No module named '%s': %s", name, absent[first])
			}
		}
		value.Raise(value.ModuleNotFoundError, "No module named '%s': NumPy's private modules, and its tools for C, are not included", name)
	}
	return m
}

// absent says what to use in place of the names that NumPy 2 dropped or that are out of scope.
var absent = func() map[string]string {
	reasons := map[string]string{}
	for names, reason := range map[string]string{
		"float": "use float or np.float64", "int": "use int or np.int64", "complex": "use complex or np.complex128",
		"float_": "use np.float64", "complex_": "use np.complex128", "string_": "use np.bytes_", "unicode_": "use np.str_",
		"NaN NAN": "use np.nan", "Inf Infinity infty PINF": "use np.inf", "NINF": "use -np.inf", "round_": "use np.round",
		"product": "use np.prod", "cumproduct": "use np.cumprod", "alltrue": "use np.all", "sometrue": "use np.any",
		"trapz": "use np.trapezoid", "in1d": "use np.isin", "asfarray": "use np.asarray with a dtype",

		"object": "use object or np.object_",
		"longdouble float128 clongdouble complex256": "long double is not supported",
		"ctypeslib f2py get_include":                 "there is no interface to C or Fortran",
		"test":                                       "NumPy's own tests are not included",
	} {
		for name := range strings.FieldsSeq(names) {
			reasons[name] = reason
		}
	}
	return reasons
}()
