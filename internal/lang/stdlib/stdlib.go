// Package stdlib is the table of the modules that scripts can import.
package stdlib

import (
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib/pymath"
	"github.com/numjit/numjit/internal/lang/stdlib/pytime"
	"github.com/numjit/numjit/internal/lang/value"
)

var modules = map[string]*value.Module{"math": pymath.Module, "time": pytime.Time, "typing": typing, "warnings": warnings}

// Import returns the module with the given dotted name, or raises ImportError.
func Import(name string) *value.Module {
	if m := modules[name]; m != nil {
		return m
	}
	return numpy.Import(name)
}
