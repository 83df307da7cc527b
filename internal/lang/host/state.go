// Package host holds the functions that compiled scripts call, one for each
// operation of the language, and the objects that only compiled code makes:
// script functions and generators.
//
// Each function's comment gives its arguments. Those marked # are integers, and
// the others references. The tracer knows the functions by their addresses.
package host

import (
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Library supplies what a script can use without defining it.
type Library interface {
	// Builtin returns the value of a name that needs no import.
	Builtin(name string) (any, bool)
	// Builtins lists those names.
	Builtins() []string
	// Import returns a module, or raises ImportError. The importer's globals resolve a name that starts with dots.
	Import(name string, globals any) any
}

// State is the Host of a machine that runs scripts.
type State struct {
	value.Run
	Library Library
	Globals *value.Namespace // of the main module
	// Sources holds the latest text of each file that has been compiled.
	Sources map[string]string
	// DropVariables says that only the script reads its globals, so the compiler may
	// leave one unbound that only carries a value to a later statement.
	DropVariables bool

	length, isInstance, hasAttr, getAttr, next *value.Builtin // which the interpreter knows
	positional                                 []any          // the arguments of a call, as they are given
	keywords                                   []value.Keyword
	bound                                      []any // the arguments of a call, by parameter
	reuser                                     reuser
}

// Install makes s the host of m, and its interpreter. The Library must be set.
func (s *State) Install(m *jitcode.Machine) {
	m.Host, m.Interpreter, s.Machine = s, s, m
	builtin := func(name string) *value.Builtin { v, _ := s.Library.Builtin(name); return v.(*value.Builtin) }
	s.length, s.isInstance, s.hasAttr, s.getAttr = builtin("len"), builtin("isinstance"), builtin("hasattr"), builtin("getattr")
	s.next = builtin("next")
}

// StateOf returns the state of the script that m runs.
func StateOf(m *jitcode.Machine) *State { return m.Host.(*State) }

// IsUnbound reports whether x marks an unbound variable or the end of a loop.
func IsUnbound(x any) bool { return value.IsUnbound(x) }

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
