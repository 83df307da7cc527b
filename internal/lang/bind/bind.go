// Package bind makes Go functions available to scripts. A binding is a row, which
// pairs a Python signature with a Go function.
//
//	{"median(a, axis=None, out=None, *, keepdims=False)", np.Median}
//
// The Go function's fixed parameters take the first parameters of the signature,
// converted by Go type (params.go), or their defaults as written. Parameters of type
// *value.Run and *core.Env are supplied besides. Every other argument that was given
// becomes an option under its name, if the function ends in ...np.Option. The default
// "_" is value.Absent, for a parameter that tells None from nothing.
//
// Results are converted by Go type too (results.go). After "->" a signature may list:
//
//	array   a 0-d result stays an array
//	same    a 0-d result stays an array, unless the first argument is a NumPy scalar
//	python  a 0-d result becomes a Python value
//	numpy   a Go number becomes a NumPy scalar
//	list    a Go slice becomes a list
//	fused   the function takes lazy arrays, so it runs as one kernel with its arguments
//	lazy    fused, and elementwise, so its result may stay virtual too
//	view    fused, and its result may stay virtual if its argument is
//
// Names separated by "|" are aliases. In place of the Go function a row may give a
// value.Func, which gets the arguments as they came.
package bind

import (
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// Row pairs a signature with a Go function. It is an alias so that vet lets its literals go without keys.
type Row = struct {
	Signature string
	Fn        any
}

// Functions adds rows to a module.
func Functions(m *value.Module, rows func() []Row) {
	m.Extend(func() value.Members { return membersOf(m.Name, nil, rows()) })
}

// Methods adds rows to a type. Their first parameter is the receiver.
func Methods(t *value.Type, rows func() []Row) {
	t.Extend(func() value.Members { return membersOf(t.Module, t, rows()) })
}

// membersOf is Members for a module. NumPy's functions keep arrays only in the objects that they
// return or are called on, and honour its protocols.
func membersOf(module string, owner *value.Type, rows []Row) value.Members {
	members := Members(rows)
	if !strings.HasPrefix(module+".", "numpy.") {
		return members
	}
	for _, member := range members {
		Dispatching(member.(*value.Builtin), module, owner)
	}
	return KeepingNothing(members)
}

// KeepingNothing declares that of the functions among new members. See value.Builtin.
func KeepingNothing(m value.Members) value.Members {
	for _, member := range m {
		if b, ok := member.(*value.Builtin); ok {
			b.KeepsNothing = true
		}
	}
	return m
}

// Properties adds read-only attributes to a type. Their signatures have no parameter list.
func Properties(t *value.Type, rows func() []Row) {
	t.Extend(func() value.Members {
		m := value.Members{}
		for _, row := range rows() {
			names, style, _ := strings.Cut(row.Signature, " ")
			for name := range strings.SplitSeq(names, "|") {
				m[name] = &value.Property{Get: getter(name+"(self) "+style, row.Fn)}
			}
		}
		return m
	})
}

func getter(signature string, fn any) func(r *value.Run, x any) any {
	get := Builtin(Row{signature, fn})
	return func(r *value.Run, x any) any { return get.Fn(r, []any{x}, nil) }
}

// Class returns a new type for the Go type T, and puts it in the named module.
func Class[T comparable](module, name string) *value.Type {
	t := &value.Type{Name: name, Module: module}
	value.Register[T](t)
	Module(module).Extend(func() value.Members { return value.Members{name: t} })
	return t
}

// Constructor says what calling t does.
func Constructor(t *value.Type, new Row) {
	b := Builtin(new)
	t.New, t.Params = b.Fn, b.Params
}

// Members returns the functions of rows, each under its names.
func Members(rows []Row) value.Members {
	m := make(value.Members, len(rows))
	for _, each := range rows {
		names, rest, _ := strings.Cut(each.Signature, "(")
		for name := range strings.SplitSeq(names, "|") {
			m[name] = Builtin(Row{name + "(" + rest, each.Fn})
		}
	}
	return m
}

// Builtin returns the function of a row. It puts off all work on a row until it is first called.
func Builtin(row Row) *value.Builtin {
	name, _, _ := strings.Cut(row.Signature, "(")
	params, _, _ := strings.Cut(row.Signature[len(name):], " ->")
	if fn, ok := row.Fn.(func(*value.Run, []any, []value.Keyword) any); ok {
		row.Fn = value.Func(fn)
	}
	if fn, ok := row.Fn.(value.Func); ok {
		return &value.Builtin{Name: name, Params: params, Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
			r.Flush()
			return fn(r, args, kw)
		}}
	}
	prepared := sync.OnceValue(func() *binding { return newBinding(row) })
	b := value.Fusing(name, func(r *value.Run, args []any, kw []value.Keyword, temp value.Op) any {
		return prepared().call(r, args, kw, temp)
	})
	b.Params = params
	return b
}

// Env returns the option that runs a call within r's limits and settings.
func Env(r *value.Run) np.Option { return np.Option(core.WithEnv(r.Env)) }
