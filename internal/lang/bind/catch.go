package bind

import (
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/value"
)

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

// DeliverWarnings gives those that package np has noted.
func DeliverWarnings(r *value.Run) {
	if w := r.Env.Warnings; w != nil && len(*w) > 0 {
		deliverWarnings(r, w)
	}
}

// deliverWarnings lets nothing be recycled, as the results of the call are in no register yet.
func deliverWarnings(r *value.Run, noted *[]core.Warning) {
	all := *noted
	if *noted = nil; r.Env.Recycler != nil {
		r.Env.Recycler.EscapeAll()
	}
	for _, w := range all {
		i := slices.IndexFunc(value.ExceptionClasses, func(class *value.Type) bool { return class.Name == w.Category })
		Warn(r, value.ExceptionClasses[i], w.Message)
	}
}
