// Package script runs NumPy scripts and formulas inside a Go program, without Python.
//
// The language is Python 3.13 without async, with NumPy bound to np.
// A script is safe to take from a stranger: it sees no files, cannot write to the
// caller's arrays, and prints nowhere, unless an [Option] grants it. It stops when its
// context is done, and it reports every failure as an [*Error]. A service should give
// each run a deadline and [WithMemoryLimit].
//
// # Variables
//
// A variable handed to a script may be nil, a bool, a number, a string, an *np.Array or *ma.Array, a
// dtype.DType, a slice of numbers (an array), a []any (a list), an np.Tuple or a map with
// string keys (a dict). Values come back in the same forms, a dict as a map[string]any and a NumPy
// scalar as a 0-d *np.Array. An int is the first of int, uint and *big.Int that holds it.
// Variables with no Go form, such as functions, modules and instances, are left out. A script
// may also be handed a *chunked.Array, of which only computed values come back.
//
// # Functions
//
// A variable may also be a Go function, which the script then calls with positional arguments, on
// the goroutine of the run. Each parameter has one of the types above, any integer or float type,
// a slice or a string-keyed map of those, or any. A first parameter of type context.Context gets the
// run's. The results are converted as variables are, and several make a tuple. If the last is a non-nil
// error, the script sees a RuntimeError, or the usual exception for an *np.Error. An array that the
// function gets is the script's own, which may change it later.
package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
)

// A Program is a compiled script. Many goroutines may run it at once, and each run
// has its own variables and settings.
type Program struct{ program *interp.Program }

// Compile checks a script. The name stands for it in errors, which are of type [*Error].
func Compile(name, src string) (*Program, error) {
	p, err := interp.Compile(name, src)
	if err != nil {
		return nil, publish(err)
	}
	return &Program{p}, nil
}

// Run runs the script with vars as its first global variables, and returns those that
// it ends with. It leaves the map vars alone. A returned array may be a view of an
// array in vars, and is then read-only unless [WithWriteableInputs] was given.
func (p *Program) Run(ctx context.Context, vars map[string]any, options ...Option) (map[string]any, error) {
	results := map[string]any{}
	err := p.run(ctx, vars, options, func(r *value.Run, s *interp.Session, _ any) {
		e := newExporter(r)
		for name, v := range s.Variables() {
			if x, ok := e.export(v); ok {
				results[name] = x
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// Eval is like [Program.Run] for a script that ends with an expression, and returns the
// value of that.
func (p *Program) Eval(ctx context.Context, vars map[string]any, options ...Option) (result any, err error) {
	if p != nil && p.program != nil && !p.program.IsExpression() {
		return nil, &Error{Type: "SyntaxError", Message: "the script does not end with an expression"}
	}
	options = append(slices.Clip(options), option(func(s *settings) { s.DropVariables = true }))
	err = p.run(ctx, vars, options, func(r *value.Run, _ *interp.Session, v any) {
		var ok bool
		if result, ok = newExporter(r).export(v); !ok {
			value.Raise(value.TypeError, "the result, of type '%s', has no form in Go", value.TypeName(v))
		}
	})
	return result, err
}

// Eval compiles a formula and returns its value. Statements may come before it.
func Eval(ctx context.Context, expr string, vars map[string]any, options ...Option) (any, error) {
	p, err := Compile("<expr>", syntax.TrimIndent(expr))
	if err != nil {
		return nil, err
	}
	return p.Eval(ctx, vars, options...)
}

func (p *Program) run(ctx context.Context, vars map[string]any, options []Option, collect func(*value.Run, *interp.Session, any)) error {
	if p == nil || p.program == nil || ctx == nil {
		return errors.New("script: a run needs a context, and a Program from Compile")
	}
	set, err := configure(options)
	if err != nil {
		return err
	}
	session := interp.NewSession(set.Config)
	defer session.Close()
	err = session.Do(ctx, func(r *value.Run) {
		for name, v := range vars {
			if !syntax.IsIdentifier(name) {
				value.Raise(value.ValueError, "%q cannot be the name of a variable", name)
			}
			session.Set(name, adopt(r, name, v, set.writableInputs))
		}
	})
	if err != nil {
		return publish(err)
	}
	last, err := session.Run(ctx, p.program)
	if err = cmp.Or(err, session.Finish(ctx)); err == nil {
		err = session.Do(ctx, func(r *value.Run) { collect(r, session, last) })
	}
	return publish(err)
}

// An Error is a mistake in a script's text, or an exception that it did not catch.
// errors.Is finds the cause behind it, such as np.ErrShape or context.DeadlineExceeded.
type Error struct {
	Type    string // Python's name for it, such as "SyntaxError" or "ValueError"
	Message string
	File    string // the name given to Compile, or the path of an imported module
	Line    int    // of the innermost call, from 1; 0 if the script was not running

	inner *interp.Error
}

func publish(err error) error {
	inner, ok := errors.AsType[*interp.Error](err)
	if !ok {
		return err
	}
	e := &Error{Type: inner.Type, Message: inner.Message, inner: inner}
	if n := len(inner.Frames); n > 0 {
		e.File, e.Line = inner.Frames[n-1].File, inner.Frames[n-1].Line
	}
	return e
}

// Error gives the place, the type and the message, as in "model.py:3: ValueError: …".
func (e *Error) Error() string {
	text := (&interp.Error{Type: e.Type, Message: e.Message}).Error()
	if e.Line == 0 {
		return text
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, text)
}

// Unwrap returns the Go error behind the exception, or nil.
func (e *Error) Unwrap() error {
	if e.inner == nil {
		return nil
	}
	return e.inner.Cause
}

// Traceback lays the error out as Python does, with the text of each line that led to it.
func (e *Error) Traceback() string {
	if e.inner == nil {
		return e.Error() + "\n"
	}
	return e.inner.Traceback()
}
