package bind

import (
	"strings"

	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/value"
)

var (
	numpy   = &value.Module{Name: "numpy", Missing: absent}
	modules = map[string]*value.Module{"numpy": numpy, "math": builtin.Math, "time": builtin.Time}
)

// Import returns the module with the given dotted name, or raises ImportError.
func Import(name string) *value.Module {
	m := modules[name]
	if m == nil {
		value.Raise(value.ModuleNotFoundError, "No module named '%s': scripts can import numpy, math and time", name)
	}
	return m
}

// submodule returns the module with the given name, making it and its parents if need be.
func submodule(name string) *value.Module {
	if m := modules[name]; m != nil {
		return m
	}
	m, dot := &value.Module{Name: name}, strings.LastIndexByte(name, '.')
	modules[name] = m
	constants(submodule(name[:dot]), func() value.Members { return value.Members{name[dot+1:]: m} })
	return m
}

// constants adds values to a module.
func constants(m *value.Module, members func() value.Members) { m.Extend(members) }

// absent says what to use in place of the names that NumPy 2 dropped or that are out of scope.
var absent = map[string]string{
	"float": "use float or np.float64", "int": "use int or np.int64", "complex": "use complex or np.complex128",
	"float_": "use np.float64", "complex_": "use np.complex128", "string_": "use np.bytes_", "unicode_": "use np.str_",
	"NaN": "use np.nan", "Inf": "use np.inf", "product": "use np.prod", "trapz": "use np.trapezoid", "in1d": "use np.isin",
	"object_": "the object dtype is not supported", "longdouble": "long double is not supported",
	"float128": "long double is not supported", "clongdouble": "long double is not supported",
	"ma": "masked arrays are not supported", "matrix": "np.matrix is not supported; use 2-d arrays and @",
}
