package bind

import (
	"reflect"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// invoker returns a way to call fn. The commonest kinds do without reflection.
func invoker(fn any) func(args []any, opts []np.Option) any {
	if direct, ok := invokers[reflect.TypeOf(fn)]; ok {
		return direct(fn)
	}
	return func(args []any, opts []np.Option) any { return callReflected(reflect.ValueOf(fn), args, opts) }
}

var invokers = map[reflect.Type]func(fn any) func(args []any, opts []np.Option) any{}

// Invoker says how to call functions of type F without reflection. Call it from init.
func Invoker[F any](call func(fn F, args []any, opts []np.Option) any) {
	invokers[reflect.TypeFor[F]()] = func(fn any) func([]any, []np.Option) any {
		typed := fn.(F)
		return func(args []any, opts []np.Option) any { return call(typed, args, opts) }
	}
}

// results holds the several results of one function.
type results []any

func callReflected(fn reflect.Value, args []any, opts []np.Option) any {
	t := fn.Type()
	in := make([]reflect.Value, t.NumIn())
	for i, x := range args {
		in[i] = reflected(x, t.In(i))
	}
	if len(in) > len(args) {
		in[len(args)] = reflect.ValueOf(opts)
	}
	call := fn.Call
	if t.IsVariadic() {
		call = fn.CallSlice
	}
	var all results
	for _, result := range call(in) {
		if result.Type() != errorType {
			all = append(all, result.Interface())
		} else if !result.IsNil() {
			fault.Check(result.Interface().(error))
		}
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	}
	return all
}

func reflected(x any, t reflect.Type) reflect.Value {
	if x == nil {
		return reflect.Zero(t)
	}
	return reflect.ValueOf(x)
}
