package jitcode

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/numjit/numjit/internal/base/fault"
)

// A Site is a position in a running function.
type Site struct {
	Code *Code
	Pos  Pos
}

// An Exception is what code raised, or a host function. Handlers catch it.
type Exception struct {
	Value any    // the exception object
	Stack []Site // where it was raised, outermost first; with Machine.Wrap, the object keeps that
}

func (e *Exception) Error() string { return fmt.Sprint(e.Value) }

// Unwrap returns the exception object, if that is an error.
func (e *Exception) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// A Fault stops the machine, and no handler catches it: a null access, a wrong
// class, an unbound callee, a cancelled context.
type Fault struct {
	Err   error
	Stack []Site // outermost first
}

func (f *Fault) Error() string { return f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }

// Faultf panics with a *Fault.
func Faultf(format string, args ...any) { panic(&Fault{Err: fmt.Errorf(format, args...)}) }

func describe(x any) string {
	if x == nil {
		return "null"
	}
	return fmt.Sprintf("a %T", x)
}

// Recovered turns a recovered panic into an *Exception or a *Fault. The frames that it
// unwound must still be on the stack. A panic that is no error goes on.
func (m *Machine) Recovered(panicked any) error {
	switch p := panicked.(type) {
	case *Exception:
		if p.Stack == nil && m.Wrap == nil {
			p.Stack = m.Stack()
		}
		return p
	case *Fault:
		if p.Stack == nil {
			p.Stack = m.Stack()
		}
		return p
	case interface{ Addr() uintptr }:
		return m.exception(fault.Recovered(p))
	case runtime.Error:
		return &Fault{p, m.Stack()}
	case error:
		return m.exception(p)
	}
	panic(panicked)
}

func (m *Machine) exception(err error) error {
	var object any = err
	switch {
	case errors.Is(err, fault.Canceled):
		object = nil
	case m.Wrap != nil:
		object = m.Wrap(err)
	case errors.Is(err, fault.Recursion):
		object = nil
	}
	if object == nil {
		return &Fault{err, m.Stack()}
	}
	return m.Recovered(&Exception{Value: object})
}

// Class returns the class word of an object.
func (m *Machine) Class(object any) int64 {
	if s, ok := object.(*Struct); ok {
		return s.Size.Class
	}
	if object == nil {
		Faultf("null has no class")
	}
	if m.ClassOf != nil {
		return m.ClassOf(object)
	}
	return int64(uintptr(WordsOf(object).Type))
}

func caught(slot Value) *Exception {
	e, ok := slot.Ref.(*Exception)
	if !ok {
		Faultf("no exception has been caught")
	}
	return e
}
