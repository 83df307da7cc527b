package interp

import (
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
)

// library gives scripts Python's built-ins, and NumPy as np without an import.
type library struct{}

func (library) Builtin(name string) (any, bool) {
	switch name {
	case "np":
		return numpy.Import("numpy"), true
	case "open":
		return pyio.Open, true
	case "__name__":
		return "__main__", true
	}
	return builtin.Lookup(name)
}

func (library) Builtins() []string { return append(builtin.Names(), "np", "open") }

func (library) Import(name string) *value.Module { return stdlib.Import(name) }
