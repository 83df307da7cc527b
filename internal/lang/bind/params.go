package bind

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// Raw is the type of a Go parameter or result that is a script's value as it is.
type Raw any

// A converter turns a script's value into one of a certain Go type. It may return
// nil for that type's zero value.
type converter func(r *value.Run, x any) any

var (
	optionsType = reflect.TypeFor[[]np.Option]()
	runType     = reflect.TypeFor[*value.Run]()
	envType     = reflect.TypeFor[*core.Env]()
	errorType   = reflect.TypeFor[error]()
)

func converterFor(t reflect.Type) converter {
	switch t {
	case runType:
		return func(r *value.Run, _ any) any { return r }
	case envType:
		return func(r *value.Run, _ any) any { return r.Env }
	case reflect.TypeFor[Raw]():
		return func(_ *value.Run, x any) any { return x }
	case reflect.TypeFor[any]():
		return Arrays.Operand
	case reflect.TypeFor[*np.Array]():
		return func(r *value.Run, x any) any { return ToArray(r, x) }
	case reflect.TypeFor[dtype.DType]():
		return orZero(func(r *value.Run, x any) any { return Arrays.DType(r, x) })
	case reflect.TypeFor[value.Bytes](), reflect.TypeFor[[]byte]():
		return converting(t, func(r *value.Run, x any) any { return instance(value.Plain(r, x), reflect.TypeFor[value.Bytes]()) })
	}
	if convert, ok := converters[t]; ok {
		return convert
	}
	return converterForKind(t)
}

var converters = map[reflect.Type]converter{}

// Converter says how a script's value becomes a parameter of type T. Call it from init.
func Converter[T any](convert func(r *value.Run, x any) T) {
	converters[reflect.TypeFor[T]()] = func(r *value.Run, x any) any { return convert(r, x) }
}

func converterForKind(t reflect.Type) converter {
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return converting(t, func(_ *value.Run, x any) any { return value.Int(x) })
	case zero.CanUint():
		return converting(t, func(_ *value.Run, x any) any { return value.Natural(x) })
	case zero.CanFloat():
		return converting(t, func(r *value.Run, x any) any { return value.Float(r, x) })
	case zero.CanComplex():
		return converting(t, func(r *value.Run, x any) any { return value.Complex(r, x) })
	case t.Kind() == reflect.Bool:
		return converting(t, func(r *value.Run, x any) any { return value.Truth(r, x) })
	case t.Kind() == reflect.String:
		return converting(t, func(r *value.Run, x any) any { return value.String(r, x) })
	case t.Kind() == reflect.Slice:
		return sliceConverter(t)
	case t.Kind() == reflect.Func:
		return orZero(func(r *value.Run, x any) any { return Callback(r, x, t) })
	case t.Kind() == reflect.Map:
		return func(r *value.Run, x any) any { return instance(Arrays.Keyword(r, x), t) }
	}
	return func(_ *value.Run, x any) any { return instance(x, t) }
}

// orZero lets None stand for the zero value.
func orZero(base converter) converter {
	return func(r *value.Run, x any) any {
		if x == nil {
			return nil
		}
		return base(r, x)
	}
}

// converting follows base by Go's conversion to t.
func converting(t reflect.Type, base converter) converter {
	return func(r *value.Run, x any) any {
		if x = base(r, x); reflect.TypeOf(x) == t {
			return x
		}
		return reflect.ValueOf(x).Convert(t).Interface()
	}
}

func instance(x any, t reflect.Type) any {
	if x == nil || !reflect.TypeOf(x).AssignableTo(t) {
		value.Raise(value.TypeError, "an argument of type '%s' cannot be used here", value.TypeName(x))
	}
	return x
}

// sliceConverter takes any iterable. A lone number or str counts as a sequence of one.
func sliceConverter(t reflect.Type) converter {
	convert := converterFor(t.Elem())
	plainItems := t.Elem().Kind() != reflect.Interface && t.Elem().Kind() != reflect.Pointer
	return func(r *value.Run, x any) any {
		if x == nil {
			return nil
		}
		items, ok := value.Items(x)
		switch {
		case ok:
		case plainItems && IsLone(x):
			items = []any{x}
		default:
			items = value.Collect(r, x)
		}
		if t == reflect.TypeFor[[]int]() {
			return Ints(items)
		}
		s := reflect.MakeSlice(t, len(items), len(items))
		for i, item := range items {
			s.Index(i).Set(reflected(convert(r, item), t.Elem()))
		}
		return s.Interface()
	}
}

// Ints converts integers.
func Ints(items []any) []int {
	ints := make([]int, len(items))
	for i, item := range items {
		if _, isPlain := item.(int); !isPlain && value.TypeOf(item) == value.IntType {
			value.Raise(value.ValueError, "Maximum allowed dimension exceeded")
		}
		ints[i] = value.Int(item)
	}
	return ints
}

// IsLone reports whether x is a number or a str, and no sequence of them.
func IsLone(x any) bool {
	switch x := x.(type) {
	case *value.Instance:
		return x.Map.Type.Iter == nil || x.Map.Type.IsSubclass(value.StrType)
	case string, value.Scalar:
		return true
	case *np.Array:
		return x.NDim() == 0
	}
	t := value.TypeOf(x)
	return value.IsNumber(x) || t.IsSubclass(Arrays.Generic) && (t.IsSubclass(value.StrType) || t.IsSubclass(value.BytesType))
}

// Callback returns a Go function of type t that calls the script's fn.
func Callback(r *value.Run, fn any, t reflect.Type) any {
	if !value.IsCallable(fn) {
		value.Raise(value.TypeError, "'%s' object is not callable", value.TypeName(fn))
	}
	return reflect.MakeFunc(t, func(in []reflect.Value) []reflect.Value {
		var args []any
		for i, arg := range in {
			if t.IsVariadic() && i == len(in)-1 {
				args = append(args, Style(0).items(r, arg)...)
			} else {
				args = append(args, FromGo(r, arg.Interface()))
			}
		}
		for _, arg := range args {
			jitcode.Escape(arg)
		}
		r.Enter()
		defer r.Leave()
		all := []any{value.Call(r, fn, args, nil)}
		if t.NumOut() > 1 {
			all = value.Unpack(r, all[0], t.NumOut())
		}
		out := make([]reflect.Value, t.NumOut())
		for i := range out {
			out[i] = reflected(converterFor(t.Out(i))(r, all[i]), t.Out(i))
		}
		return out
	}).Interface()
}

// literal evaluates a default as a signature spells it.
func literal(text string) any {
	switch text {
	case "", "None":
		return nil
	case "_":
		return value.Absent
	case "True", "False":
		return text == "True"
	case "int":
		return value.IntType
	case "float":
		return value.FloatType
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	if inner, ok := strings.CutPrefix(text, "("); ok {
		items := value.Tuple{}
		for item := range strings.FieldsFuncSeq(inner, func(c rune) bool { return strings.ContainsRune(", )", c) }) {
			items = append(items, literal(item))
		}
		return items
	}
	return strings.Trim(text, `'"`)
}
