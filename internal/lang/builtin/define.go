package builtin

import (
	"strings"
	"sync"

	"github.com/numjit/numjit/internal/lang/value"
)

// constructor makes fn what calling t does.
func constructor(t *value.Type, signature string, fn func(r *value.Run, args []any) any) {
	def := sync.OnceValue(func() *value.Builtin { return value.Def(signature, fn) })
	t.Constructor = def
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
	return value.Def(withSelf(signature), func(r *value.Run, a []any) any { return fn(r, receiver[T](r, a[0]), a[1:]) })
}

// procedure is method for one that returns None.
func procedure[T any](signature string, fn func(r *value.Run, self T, args []any)) *value.Builtin {
	return value.Def(withSelf(signature), func(r *value.Run, a []any) any {
		fn(r, receiver[T](r, a[0]), a[1:])
		return nil
	})
}
