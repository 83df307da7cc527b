package bind

import (
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/lang/value"
)

// These define functions that take a script's values as they are, and so need no reflection.

// Self returns the receiver x, whose type is T or derives from it.
func Self[T any](x any) T {
	self, ok := x.(T)
	if !ok {
		self, ok = value.Unwrap(x).(T)
	}
	if !ok {
		value.Raise(value.TypeError, "the method does not apply to a '%s' object", value.TypeName(x))
	}
	return self
}

// Method defines a method whose signature leaves the receiver out.
func Method[T any](signature string, fn func(r *value.Run, self T, args []any) any) *value.Builtin {
	return value.Def(strings.Replace(signature, "(", "(self, ", 1), func(r *value.Run, a []any) any { return fn(r, Self[T](a[0]), a[1:]) })
}

// Procedure is Method for one that returns None.
func Procedure[T any](signature string, fn func(r *value.Run, self T, args []any)) *value.Builtin {
	return Method(signature, func(r *value.Run, self T, a []any) any {
		fn(r, self, a)
		return nil
	})
}

// Static defines a member of a type that takes no receiver.
func Static(signature string, fn func(r *value.Run, args []any) any) *value.Builtin {
	b := value.Def(signature, fn)
	b.Static = true
	return b
}

// Getter defines a read-only attribute.
func Getter[T, V any](get func(self T) V) *value.Property {
	return &value.Property{Get: func(_ *value.Run, x any) any { return get(Self[T](x)) }}
}

// New returns what calling a type does. The signature is read at the first call.
func New(signature string, fn func(r *value.Run, args []any) any) value.Func {
	def := sync.OnceValue(func() *value.Builtin { return value.Def(signature, fn) })
	return func(r *value.Run, args []any, kw []value.Keyword) any { return def().Fn(r, args, kw) }
}

// With returns members, with functions added under their names.
func With(members value.Members, functions ...*value.Builtin) value.Members {
	for _, f := range functions {
		members[f.Name] = f
	}
	return members
}

// IntOr returns an integer argument, or fallback if it is None or was left out.
func IntOr(arg any, fallback int) int {
	if value.Given(arg) {
		return value.Int(arg)
	}
	return fallback
}

// FloatOr is IntOr for a real number.
func FloatOr(r *value.Run, arg any, fallback float64) float64 {
	if value.Given(arg) {
		return value.Float(r, arg)
	}
	return fallback
}

// TextOr is IntOr for a str.
func TextOr(r *value.Run, arg any, fallback string) string {
	if value.Given(arg) {
		return value.String(r, arg)
	}
	return fallback
}

// Flag returns the truth of an argument, or false if it was left out.
func Flag(r *value.Run, arg any) bool { return value.Given(arg) && value.Truth(r, arg) }

// Send is x.name(args...).
func Send(r *value.Run, x any, name string, args ...any) any {
	return value.CallWith(r, value.GetAttr(r, x, name), args...)
}
