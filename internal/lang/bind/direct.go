package bind

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// Reflection takes as long as a small operation does, so the functions that loops call have their types listed here.
func init() {
	type (
		array = *np.Array
		run   = *value.Run
	)
	Invoker(options1[any, array])
	Invoker(options1[any, []array])
	Invoker(options1[any, Raw])
	Invoker(options1[array, array])
	Invoker(options1[array, value.Bytes])
	Invoker(options1[int, array])
	Invoker(options1[[]int, array])
	Invoker(options1[[]any, array])
	Invoker(options2[any, any, array])
	Invoker(options2[any, any, bool])
	Invoker(options2[any, dtype.DType, array])
	Invoker(options2[any, []int, array])
	Invoker(options2[any, []int, []array])
	Invoker(options2[[]int, any, array])
	Invoker(options2[np.Op, any, array])
	Invoker(options2[run, any, any])
	Invoker(options2[run, Raw, array])
	Invoker(options3[any, any, any, array])
	Invoker(options3[np.Op, any, any, array])
	Invoker(options3[run, array, Raw, array])
	Invoker(options3[run, any, Raw, array])

	Invoker(plain1[any, array])
	Invoker(plain1[array, array])
	Invoker(plain1[array, []int])
	Invoker(plain1[[]array, any])
	Invoker(plain2[any, []int, array])
	Invoker(plain2[run, Raw, any])
	Invoker(plain2[run, array, Raw])
	Invoker(plain3[any, int, int, array])
	Invoker(plain3[any, any, any, array])
	Invoker(plain3[run, array, Raw, array])
	Invoker(plain3[run, array, Raw, any])
	Invoker(plain4[run, Raw, Raw, Raw, any])
	Invoker(plain4[run, array, Raw, Raw, any])

	Invoker(func(fn func(any, ...np.Option) (array, error), a []any, opts []np.Option) any {
		return fault.Must(fn(a[0], opts...))
	})
	Invoker(func(fn func(any, any, ...np.Option) (array, error), a []any, opts []np.Option) any {
		return fault.Must(fn(a[0], a[1], opts...))
	})
	Invoker(func(fn func(run, array, Raw), a []any, _ []np.Option) any {
		fn(a[0].(run), as[array](a[1]), a[2])
		return nil
	})
	Invoker(func(fn func(Raw, any, ...np.Option), a []any, opts []np.Option) any {
		fn(a[0], a[1], opts...)
		return nil
	})
	Invoker(func(fn func(Raw, any, any, ...np.Option), a []any, opts []np.Option) any {
		fn(a[0], a[1], a[2], opts...)
		return nil
	})
	Invoker(func(fn func(run, Raw, Raw, Raw, any), a []any, _ []np.Option) any {
		fn(a[0].(run), a[1], a[2], a[3], a[4])
		return nil
	})
}

// as returns a converted argument, where nil stands for the zero value.
func as[T any](x any) T {
	converted, _ := x.(T)
	return converted
}

func options1[A, R any](fn func(A, ...np.Option) R, a []any, opts []np.Option) any {
	return fn(as[A](a[0]), opts...)
}

func options2[A, B, R any](fn func(A, B, ...np.Option) R, a []any, opts []np.Option) any {
	return fn(as[A](a[0]), as[B](a[1]), opts...)
}

func options3[A, B, C, R any](fn func(A, B, C, ...np.Option) R, a []any, opts []np.Option) any {
	return fn(as[A](a[0]), as[B](a[1]), as[C](a[2]), opts...)
}

func plain1[A, R any](fn func(A) R, a []any, _ []np.Option) any { return fn(as[A](a[0])) }

func plain2[A, B, R any](fn func(A, B) R, a []any, _ []np.Option) any {
	return fn(as[A](a[0]), as[B](a[1]))
}

func plain3[A, B, C, R any](fn func(A, B, C) R, a []any, _ []np.Option) any {
	return fn(as[A](a[0]), as[B](a[1]), as[C](a[2]))
}

func plain4[A, B, C, D, R any](fn func(A, B, C, D) R, a []any, _ []np.Option) any {
	return fn(as[A](a[0]), as[B](a[1]), as[C](a[2]), as[D](a[3]))
}
