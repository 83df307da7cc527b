package builtin

import (
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/lang/value"
)

// function is value.Def for an fn that keeps no reference to its slice of arguments, so
// that a call which leaves some out allocates nothing.
func function(signature string, fn func(r *value.Run, args []any) any) *value.Builtin {
	b, s := value.Def(signature, fn), value.ParseSignature(signature)
	if s.Rest >= 0 || s.Extra || len(s.Params) > len(value.Scratch{}) {
		return b
	}
	general, required := b.Fn, 0
	for i, p := range s.Params {
		if p.Default == "" {
			required = i + 1
		}
	}
	b.Fn = func(r *value.Run, args []any, kw []value.Keyword) any {
		switch {
		case len(kw) > 0 || len(args) < required || len(args) > s.Positional:
			return general(r, args, kw)
		case len(args) == len(s.Params):
			return r.Remember(fn(r, args), args)
		}
		space := r.Borrow()
		bound := space[:len(s.Params)]
		for i := range bound {
			if bound[i] = value.Absent; i < len(args) {
				bound[i] = args[i]
			}
		}
		result := r.Remember(fn(r, bound), bound)
		r.Return(space)
		return result
	}
	return b
}

// constructor makes fn what calling t does.
func constructor(t *value.Type, signature string, fn func(r *value.Run, args []any) any) {
	def := sync.OnceValue(func() *value.Builtin { return function(signature, fn) })
	t.New = func(r *value.Run, args []any, kw []value.Keyword) any { return def().Fn(r, args, kw) }
}

// receiver converts x, whose type is T or derives from it, as NumPy's scalars do.
func receiver[T any](r *value.Run, x any) T {
	if self, ok := x.(T); ok {
		return self
	}
	return value.Plain(r, x).(T)
}

func withSelf(signature string) string { return strings.Replace(signature, "(", "(self, ", 1) }

// method defines a method whose signature leaves the receiver out.
func method[T any](signature string, fn func(r *value.Run, self T, args []any) any) *value.Builtin {
	return function(withSelf(signature), func(r *value.Run, a []any) any { return fn(r, receiver[T](r, a[0]), a[1:]) })
}

// procedure is method for one that returns None.
func procedure[T any](signature string, fn func(r *value.Run, self T, args []any)) *value.Builtin {
	return function(withSelf(signature), func(r *value.Run, a []any) any {
		fn(r, receiver[T](r, a[0]), a[1:])
		return nil
	})
}
