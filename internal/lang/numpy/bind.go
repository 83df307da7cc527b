// Package numpy makes NumPy's functions and objects available to scripts. It holds
// no numerical logic: a binding is a row, which pairs a Python signature with a Go
// function.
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
package numpy

import (
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

type row struct {
	signature string
	fn        any
}

// functions adds rows to a module.
func functions(m *value.Module, rows func() []row) {
	m.Extend(func() value.Members { return members(rows()) })
}

// methods adds rows to a type. Their first parameter is the receiver.
func methods(t *value.Type, rows func() []row) {
	t.Extend(func() value.Members { return members(rows()) })
}

// both adds rows as functions of numpy and as methods of ndarray.
func both(rows func() []row) {
	functions(numpy, rows)
	methods(ndarray, rows)
}

// properties adds read-only attributes to a type. Their signatures have no parameter list.
func properties(t *value.Type, rows func() []row) {
	t.Extend(func() value.Members {
		m := value.Members{}
		for _, row := range rows() {
			names, style, _ := strings.Cut(row.signature, " ")
			for name := range strings.SplitSeq(names, "|") {
				m[name] = &value.Property{Get: getter(name+"(self) "+style, row.fn)}
			}
		}
		return m
	})
}

func getter(signature string, fn any) func(r *value.Run, x any) any {
	get := newBuiltin(row{signature, fn})
	return func(r *value.Run, x any) any { return get.Fn(r, []any{x}, nil) }
}

// class returns a new type for the Go type T, and puts it in the named module.
func class[T comparable](module, name string) *value.Type {
	t := &value.Type{Name: name, Module: module}
	value.Register[T](t)
	constants(submodule(module), func() value.Members { return value.Members{name: t} })
	return t
}

// constructor says what calling t does.
func constructor(t *value.Type, new row) { t.New = newBuiltin(new).Fn }

func members(rows []row) value.Members {
	m := make(value.Members, len(rows))
	for _, each := range rows {
		names, rest, _ := strings.Cut(each.signature, "(")
		for name := range strings.SplitSeq(names, "|") {
			m[name] = newBuiltin(row{name + "(" + rest, each.fn})
		}
	}
	return m
}

// newBuiltin puts off all work on a row until it is first called.
func newBuiltin(row row) *value.Builtin {
	name, _, _ := strings.Cut(row.signature, "(")
	params, _, _ := strings.Cut(row.signature[len(name):], " ->")
	if fn, ok := row.fn.(func(*value.Run, []any, []value.Keyword) any); ok {
		row.fn = value.Func(fn)
	}
	if fn, ok := row.fn.(value.Func); ok {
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

// env returns the option that runs a call within r's limits and settings.
func env(r *value.Run) np.Option { return np.Option(core.WithEnv(r.Env)) }

func header(a *np.Array) *core.Array { return (*core.Array)(a) }
