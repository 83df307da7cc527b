package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
)

var modules = map[string]*value.Module{}

// Module returns the module with the given dotted name, making it and its parents if need be.
// Call it while packages initialise.
func Module(name string) *value.Module {
	if m := modules[name]; m != nil {
		return m
	}
	m := &value.Module{Name: name}
	modules[name] = m
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		Module(name[:dot]).Extend(func() value.Members { return value.Members{name[dot+1:]: m} })
	}
	return m
}

// Lookup returns the module that Module made under the given name, or nil.
func Lookup(name string) *value.Module { return modules[name] }

// Modules lists the names of the modules that Module made, in order.
func Modules() []string { return slices.Sorted(maps.Keys(modules)) }

// Scripted gives m the attributes of these names from home, a module in the script language.
// Call it while packages initialise.
func Scripted(m *value.Module, home string, names ...string) {
	if m.Borrowed == nil {
		m.Borrowed = map[string]string{}
	}
	for _, name := range names {
		m.Borrowed[name] = home
	}
}

// ScriptedModule makes a module in the script language an attribute of its parent, which Module makes.
func ScriptedModule(name string) {
	dot := strings.LastIndexByte(name, '.')
	Scripted(Module(name[:dot]), name, name[dot+1:])
}
