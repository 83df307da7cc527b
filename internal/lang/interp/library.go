package interp

import (
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/value"
)

// library gives scripts Python's built-ins.
type library struct{}

func (library) Builtin(name string) (any, bool) {
	if name == "__name__" {
		return "__main__", true
	}
	return builtin.Lookup(name)
}

func (library) Builtins() []string { return builtin.Names() }

func (library) Import(name string) *value.Module {
	if name != "time" {
		value.Raise(value.ModuleNotFoundError, "No module named '%s'", name)
	}
	return builtin.Time
}
