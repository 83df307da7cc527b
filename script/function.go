package script

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

var (
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
	arrayType   = reflect.TypeFor[*np.Array]()
)

// A function is one of the caller's, as a script calls it.
type function struct {
	name     string
	fn       reflect.Value
	params   []reflect.Type // that the script gives
	writable bool           // for the arrays that it returns
}

func adoptFunction(name string, fn reflect.Value, writable bool) *value.Builtin {
	if fn.IsNil() {
		value.Raise(value.TypeError, "the Go function %s is nil", name)
	}
	f := &function{name: name, fn: fn, writable: writable}
	for i := range fn.Type().NumIn() {
		if t := fn.Type().In(i); i > 0 || t != contextType {
			f.params = append(f.params, t)
		}
	}
	return &value.Builtin{Name: name, Fn: f.call}
}

func (f *function) call(r *value.Run, args []any, kw []value.Keyword) any {
	value.NoKeywords(f.name, kw)
	r.Flush()
	t, fixed := f.fn.Type(), len(f.params)
	if t.IsVariadic() {
		fixed--
	}
	if len(args) < fixed || len(args) > fixed && !t.IsVariadic() {
		value.Raise(value.TypeError, "%s() takes %d arguments (%d given)", f.name, fixed, len(args))
	}
	var in []reflect.Value
	if len(f.params) < t.NumIn() {
		in = append(in, reflect.ValueOf(r.Env.Context))
	}
	for i, x := range args {
		param := f.params[min(i, fixed)]
		if i >= fixed {
			param = param.Elem()
		}
		in = append(in, f.argument(r, x, param))
	}
	return f.results(r, f.invoke(in))
}

// invoke lets a failure of np pass as an exception. Any other panic stops the script.
func (f *function) invoke(in []reflect.Value) []reflect.Value {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case *fault.Error:
			panic(p)
		default:
			jitcode.Faultf("the Go function %s panicked: %v", f.name, p)
		}
	}()
	return f.fn.Call(in)
}

// argument converts a script's value to the type of a parameter.
func (f *function) argument(r *value.Run, x any, t reflect.Type) reflect.Value {
	r.Enter()
	defer r.Leave()
	v := reflect.New(t).Elem()
	switch kind := t.Kind(); {
	case t == arrayType:
		x = value.CallWith(r, value.GetAttr(r, numpy.Import("numpy"), "asarray"), x)
	case kind == reflect.Bool:
		v.SetBool(value.Truth(r, x))
		return v
	case v.CanInt(), v.CanUint():
		setInteger(v, value.Integer(x))
		return v
	case v.CanFloat():
		v.SetFloat(value.Float(r, x))
		return v
	case v.CanComplex():
		v.SetComplex(value.Complex(r, x))
		return v
	case kind == reflect.String && t != reflect.TypeFor[np.Bytes]():
		v.SetString(value.String(r, x))
		return v
	case kind == reflect.Slice:
		items := value.Collect(r, x)
		r.Reserve(len(items), int(t.Elem().Size()))
		for _, item := range items {
			v = reflect.Append(v, f.argument(r, item, t.Elem()))
		}
		return v
	case kind == reflect.Map && t.Key().Kind() == reflect.String:
		v.Set(reflect.MakeMap(t))
		for key, item := range value.CallWith(r, value.DictType, x).(*value.Dict).All() {
			v.SetMapIndex(f.argument(r, key, t.Key()), f.argument(r, item, t.Elem()))
		}
		return v
	}
	e := newExporter(r)
	e.detach = true
	exported, ok := e.export(x)
	if ok && exported == nil && t.Kind() == reflect.Interface {
		return v
	} else if !ok || exported == nil || !reflect.TypeOf(exported).AssignableTo(t) {
		value.Raise(value.TypeError, "%s() cannot take a '%s' for a Go %s", f.name, value.TypeName(x), t)
	}
	return reflect.ValueOf(exported)
}

func setInteger(v reflect.Value, n any) {
	switch z := value.ToBig(n); {
	case v.CanInt() && z.IsInt64() && !v.OverflowInt(z.Int64()):
		v.SetInt(z.Int64())
	case v.CanUint() && z.IsUint64() && !v.OverflowUint(z.Uint64()):
		v.SetUint(z.Uint64())
	default:
		value.Raise(value.OverflowError, "the int does not fit a Go %s", v.Type())
	}
}

// results gives None, the one result or a tuple of several. An error at the end is raised.
func (f *function) results(r *value.Run, out []reflect.Value) any {
	if n := len(out) - 1; n >= 0 && out[n].Type() == errorType {
		if !out[n].IsNil() {
			r.Poll()
			panic(f.exception(out[n].Interface().(error)))
		}
		out = out[:n]
	}
	var items value.Tuple
	for _, v := range out {
		switch {
		case v.Kind() == reflect.Pointer && v.IsNil():
			items = append(items, nil)
		case v.CanInt():
			items = append(items, int(v.Int()))
		case v.CanUint():
			items = append(items, value.FromUint(v.Uint()))
		default:
			items = append(items, adopt(r, f.name, v.Interface(), f.writable))
		}
	}
	switch len(items) {
	case 0:
		return nil
	case 1:
		return items[0]
	}
	return items
}

// exception gives an error of np its usual class, and makes any other a RuntimeError.
func (f *function) exception(err error) *value.Exception {
	class := value.RuntimeError
	if known, ok := errors.AsType[*fault.Error](err); ok && !errors.Is(err, fault.Canceled) {
		class = value.Caught(known).Class
	}
	return &value.Exception{Class: class, Args: value.Tuple{fmt.Sprint(err)}, Cause: err}
}
