// Package delimited reads and writes arrays as text, by the rules of NumPy's loadtxt,
// genfromtxt, savetxt, fromfile and tofile. Its functions take their keywords from a
// core.Call, and fail by panicking with a *fault.Error.
package delimited

import (
	"fmt"

	"github.com/numjit/numjit/internal/base/fault"
)

// An Error is a place in a text that cannot be read.
type Error struct {
	Line   int    // from 1
	Column int    // the cell in that line, from 1, or 0 if the whole line is at fault
	Option string // the keyword that would mend it, which the message calls "the option ..."

	cause error
}

func (e *Error) Error() string {
	if e.Column == 0 {
		return fmt.Sprintf("line %d: %v", e.Line, e.cause)
	}
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.cause)
}

func (e *Error) Unwrap() error { return e.cause }

// Fail panics with the error for the place e.
func Fail(e Error, format string, args ...any) { failAs(fault.Format, e, format, args...) }

func failAs(kind *fault.Kind, e Error, format string, args ...any) {
	e.cause = fmt.Errorf(format, args...)
	fault.Raise(kind, "%w", &e)
}
