package bind

import "github.com/numjit/numjit/internal/lang/value"

// Raised runs f, and returns the exception of one of the classes that ends it, or nil.
func Raised(f func(), classes any) (e *value.Exception) {
	defer func() {
		if p := recover(); p != nil {
			if e = value.Caught(p); e == nil || !value.Matches(e, classes) {
				panic(p)
			}
		}
	}()
	f()
	return nil
}

// Warn gives a warning through module warnings, which may raise it.
func Warn(r *value.Run, class any, message string) {
	Send(r, r.Import("warnings"), "warn", message, class)
}
