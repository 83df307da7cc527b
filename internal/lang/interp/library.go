package interp

import (
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
)

// A library gives the scripts of a session Python's built-ins, NumPy as np without an import, and modules.
type library struct {
	state *host.State
	run   *value.Run
	files fs.FS                     // that hold the user's modules, or nil
	own   map[*value.Namespace]bool // the globals of the library's modules
}

// reflective is set by init, as those functions use the library in turn.
var reflective func() value.Members

// builtins is the template of the module of that name.
var builtins = &value.Module{Name: "builtins", Source: func() string { return "" }}

func init() {
	reflective = sync.OnceValue(reflectiveFunctions)
	builtins.Extend(func() value.Members {
		m, l := value.Members{}, new(library)
		for _, name := range l.Builtins() {
			m[name], _ = l.Builtin(name)
		}
		delete(m, "np")
		return m
	})
}

func (*library) Builtin(name string) (any, bool) {
	switch name {
	case "np":
		return numpy.Import("numpy"), true
	case "open":
		return pyio.Open, true
	case "input":
		return pyio.Input, true
	case "__debug__":
		return true, true
	}
	if v, ok := builtin.Lookup(name); ok {
		return v, true
	}
	v, ok := reflective()[name]
	return v, ok
}

func (*library) Builtins() []string {
	return slices.Concat(builtin.Names(), slices.Sorted(maps.Keys(reflective())), []string{"np", "open", "input"})
}
