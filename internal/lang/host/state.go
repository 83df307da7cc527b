// Package host holds the functions that compiled scripts call, one for each
// operation of the language, and the objects that only compiled code makes:
// script functions and generators.
//
// Each function's comment gives its arguments. Those marked # are integers, and
// the others references. The tracer knows the functions by their addresses.
package host

import (
	"maps"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Library supplies what a script can use without defining it.
type Library interface {
	// Builtin returns the value of a name that needs no import.
	Builtin(name string) (any, bool)
	// Builtins lists those names.
	Builtins() []string
	// Import returns a module, or raises ImportError.
	Import(name string) *value.Module
}

// State is the Host of a machine that runs scripts.
type State struct {
	value.Run
	Library Library
	Globals map[string]*jitcode.Cell
	// DropVariables says that only the script reads its globals, so the compiler may
	// leave one unbound that only carries a value to a later statement.
	DropVariables bool

	scanAfter int // bytes to allocate before looking for dead arrays again
}

// StateOf returns the state of the script that m runs.
func StateOf(m *jitcode.Machine) *State { return m.Host.(*State) }

// Global returns the cell of a global variable, which starts unbound.
func (s *State) Global(name string) *jitcode.Cell {
	cell, ok := s.Globals[name]
	if !ok {
		cell = jitcode.NewGlobal(name, jitcode.Unbound)
		s.Globals[name] = cell
	}
	return cell
}

// Variables returns the global variables that are bound.
func (s *State) Variables() map[string]any {
	vars := make(map[string]any, len(s.Globals))
	for name, cell := range s.Globals {
		if v := cell.Get(); !IsUnbound(v) {
			vars[name] = v
		}
	}
	return vars
}

// Names lists the global variables that are bound, and the built-in names.
func (s *State) Names() []string {
	return append(slices.Sorted(maps.Keys(s.Variables())), s.Library.Builtins()...)
}

// IsUnbound reports whether x marks an unbound variable or the end of a loop.
func IsUnbound(x any) bool { return jitcode.WordsOf(x) == jitcode.WordsOf(jitcode.Unbound) }

func run(c *jitcode.Call) *value.Run { return &StateOf(c.M).Run }

// define returns a host function that may do anything, and whose result is a reference.
func define(name string, body func(c *jitcode.Call) any) *jitcode.Func {
	return &jitcode.Func{Name: name, Effect: jitcode.Anything, Call: func(c *jitcode.Call) jitcode.Value {
		return jitcode.RefValue(body(c))
	}}
}

// procedure is define for a function without a result.
func procedure(name string, body func(c *jitcode.Call)) *jitcode.Func {
	return &jitcode.Func{Name: name, Effect: jitcode.Anything, Call: func(c *jitcode.Call) jitcode.Value {
		body(c)
		return jitcode.Value{}
	}}
}

// predicate is define for a function whose result is the integer 0 or 1.
func predicate(name string, body func(c *jitcode.Call) bool) *jitcode.Func {
	return &jitcode.Func{Name: name, Effect: jitcode.Anything, Call: func(c *jitcode.Call) jitcode.Value {
		return jitcode.BoolValue(body(c))
	}}
}

// Names and imports.
var (
	// MissingGlobal(name) gives the built-in behind an unbound global, or raises.
	MissingGlobal = define("missing_global", func(c *jitcode.Call) any {
		s, name := StateOf(c.M), c.R[0].(string)
		v, ok := s.Library.Builtin(name)
		if !ok {
			value.Raise(value.NameError, "name '%s' is not defined%s", name, spelling.Suggest(name, s.Names()))
		}
		return v
	})
	// Import(name) gives a module.
	Import = define("import", func(c *jitcode.Call) any { return StateOf(c.M).Library.Import(c.R[0].(string)) })
	// ImportFrom(module, name) gives a member.
	ImportFrom = define("import_from", func(c *jitcode.Call) any {
		module, name := c.R[0].(*value.Module), c.R[1].(string)
		v, ok := module.Lookup(name)
		if !ok {
			value.Raise(value.ImportError, "cannot import name '%s' from '%s'%s", name, module.Name, spelling.Suggest(name, module.Names()))
		}
		return v
	})
	// ImportAll(module) makes each public member a global.
	ImportAll = procedure("import_all", func(c *jitcode.Call) {
		module := c.R[0].(*value.Module)
		for _, name := range module.Names() {
			if v, _ := module.Lookup(name); !strings.HasPrefix(name, "_") {
				StateOf(c.M).Global(name).Set(v)
			}
		}
	})
)

// Exceptions.
var (
	// Raise(x) raises an exception or an exception class.
	Raise = procedure("raise", func(c *jitcode.Call) { panic(value.ToException(run(c), c.R[0])) })
	// Fail(class, message) raises a new exception.
	Fail = procedure("fail", func(c *jitcode.Call) { value.Raise(c.R[0].(*value.Type), "%s", c.R[1]) })
	// Matches(exception, classes) gives # whether "except classes" catches the exception.
	Matches = predicate("matches", func(c *jitcode.Call) bool { return value.Matches(c.R[0].(*value.Exception), c.R[1]) })
	// Discard() drops the pending array operations of a statement that raised.
	Discard = procedure("discard", func(c *jitcode.Call) { run(c).Discard() })
	// Enter(manager) starts a with statement, and gives the value for its target.
	Enter = define("enter", func(c *jitcode.Call) any {
		enter, ok := value.LookupAttr(run(c), c.R[0], "__enter__")
		if !ok {
			value.Raise(value.TypeError, "'%s' object does not support the context manager protocol", value.TypeName(c.R[0]))
		}
		return value.CallWith(run(c), enter)
	})
	// Exit(manager, exception or None) ends a with statement, and gives what is left to raise.
	Exit = define("exit", func(c *jitcode.Call) any {
		r, raised := run(c), c.R[1]
		var class any
		if raised != nil {
			class = value.TypeOf(raised)
		}
		if value.Truth(r, value.CallWith(r, value.GetAttr(r, c.R[0], "__exit__"), class, raised, nil)) {
			return nil
		}
		return raised
	})
)
