// Package fault defines the one error type of array operations. Array maths
// panics with it, and the entry points that return errors recover it.
package fault

import (
	"errors"
	"fmt"
	"slices"
)

// A Kind classifies a failure. It is itself an error, so that errors.Is finds it.
type Kind struct {
	name      string
	exception string
}

func (k *Kind) Error() string { return k.name }

// Is makes a kind that package np has no name for match Value, its "any other bad argument",
// and MatrixShape match both the kinds that it is.
func (k *Kind) Is(target error) bool {
	if k == MatrixShape {
		return target == LinAlg || target == Shape
	}
	return target == Value && slices.Contains([]*Kind{Encode, Decode, Key, ZeroDivision, LinAlg, Recursion, Runtime, TooHard}, k)
}

// The kinds of failure, each with the exception that NumPy raises for it.
var (
	Value        = &Kind{"invalid value", "ValueError"}
	Shape        = &Kind{"incompatible shape", "ValueError"}
	ReadOnly     = &Kind{"read-only array", "ValueError"}
	Format       = &Kind{"malformed file", "ValueError"}
	Encode       = &Kind{"text cannot be encoded", "UnicodeEncodeError"}
	Decode       = &Kind{"text cannot be decoded", "UnicodeDecodeError"}
	Axis         = &Kind{"axis out of range", "AxisError"}
	Index        = &Kind{"invalid index", "IndexError"}
	Key          = &Kind{"unknown key", "KeyError"}
	Type         = &Kind{"unsupported type", "TypeError"}
	Cast         = &Kind{"cast not allowed", "TypeError"}
	Option       = &Kind{"invalid option", "TypeError"}
	Attribute    = &Kind{"no such method", "AttributeError"}
	Overflow     = &Kind{"value out of range", "OverflowError"}
	ZeroDivision = &Kind{"division by zero", "ZeroDivisionError"}
	LinAlg       = &Kind{"linear algebra failure", "LinAlgError"}
	MatrixShape  = &Kind{"not a matrix of the right shape", "LinAlgError"}
	Memory       = &Kind{"memory limit exceeded", "MemoryError"}
	Recursion    = &Kind{"nesting limit exceeded", "RecursionError"}
	Unsupported  = &Kind{"not supported", "NotImplementedError"}
	Runtime      = &Kind{"operation failed", "RuntimeError"}
	TooHard      = &Kind{"work limit exceeded", "TooHardError"}
	IO           = &Kind{"input or output failure", "OSError"}
	EOF          = &Kind{"no data", "EOFError"}
	Canceled     = &Kind{"canceled", "KeyboardInterrupt"}

	FloatingPoint = &Kind{"floating-point error", "FloatingPointError"}
)

// Error is a failed operation. Its message names the cause.
type Error struct {
	kind  *Kind
	cause error
}

// New returns an error of the given kind. The format may wrap a cause with %w.
func New(kind *Kind, format string, args ...any) *Error {
	Shorten(format, args)
	return &Error{kind, fmt.Errorf(format, args...)}
}

// Raise panics with New(kind, format, args...).
func Raise(kind *Kind, format string, args ...any) {
	panic(New(kind, format, args...))
}

func (e *Error) Error() string { return fmt.Sprint(e.cause) }

// Unwrap gives errors.Is the kind of the failure and its cause.
func (e *Error) Unwrap() []error { return []error{e.kind, e.cause} }

// KindOf returns the kind of e.
func KindOf(e *Error) *Kind { return e.kind }

// Exception names the Python exception type that stands for e.
func Exception(e *Error) string { return e.kind.exception }

// Catch, when deferred, stores a panicking *Error in *err. Other panics go on.
func Catch(err *error) {
	if r := recover(); r != nil {
		*err = Recovered(r)
	}
}

// Recovered returns the *Error that the recovered value r stands for, and panics
// with r again if there is none. A memory fault counts, as only a goroutine that
// reads a mapped file asks to survive one.
func Recovered(r any) *Error {
	switch r := r.(type) {
	case *Error:
		return r
	case interface{ Addr() uintptr }:
		return New(IO, "a mapped array was used after its file was closed or truncated")
	}
	panic(r)
}

// Check panics with err as an *Error, unless it is nil.
func Check(err error) {
	if err == nil {
		return
	}
	if e, ok := errors.AsType[*Error](err); ok {
		panic(&Error{e.kind, err})
	}
	panic(&Error{IO, err})
}

// Must returns v, after Check(err).
func Must[T any](v T, err error) T {
	Check(err)
	return v
}
