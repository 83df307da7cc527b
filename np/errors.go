package np

import "github.com/numjit/numjit/internal/base/fault"

// An Error is what an operation panics with when its arguments are wrong. Its message
// names the cause, and errors.Is matches it against one of the Err values. An *Error is
// an error, and has no fields to read.
type Error = fault.Error

// The kinds of Error. One from a canceled context matches the context's error.
var (
	ErrShape       error = fault.Shape       // shapes that do not fit
	ErrAxis        error = fault.Axis        // an axis out of range
	ErrIndex       error = fault.Index       // an index out of range, or of the wrong kind
	ErrType        error = fault.Type        // a dtype or Go type that the operation does not take
	ErrCast        error = fault.Cast        // a cast that the casting mode forbids
	ErrValue       error = fault.Value       // any other bad argument
	ErrOverflow    error = fault.Overflow    // a number that does not fit its dtype
	ErrOption      error = fault.Option      // an option that does not apply
	ErrReadOnly    error = fault.ReadOnly    // a write to a read-only or lazy array
	ErrMemory      error = fault.Memory      // an allocation beyond the memory limit
	ErrUnsupported error = fault.Unsupported // a feature of NumPy that is out of scope

	ErrFloatingPoint error = fault.FloatingPoint // a NaN or an infinity that WithErrState asked to be told of
)

// Catch, when deferred, stops a panic with an *Error and stores that in *err. Any
// other panic goes on.
func Catch(err *error) {
	if r := recover(); r != nil {
		*err = fault.Recovered(r)
	}
}

// Try calls f and returns the *Error that it panics with, or nil.
func Try(f func()) (err error) {
	defer Catch(&err)
	c := begin("Try", nil)
	c.needs(f != nil)
	f()
	return nil
}
