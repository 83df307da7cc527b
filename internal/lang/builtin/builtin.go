// Package builtin holds Python's built-in functions, and the methods of its built-in types.
package builtin

import (
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/value"
)

var names = sync.OnceValue(func() value.Members {
	m := value.Functions(slices.Concat(objectFunctions(), numberFunctions(), iterationFunctions())...)
	for _, t := range slices.Concat(value.ExceptionClasses, []*value.Type{
		value.ObjectType, value.TypeType, value.BoolType, value.IntType, value.FloatType, value.ComplexType,
		value.StrType, value.BytesType, value.TupleType, value.ListType, value.DictType, value.SetType,
		value.FrozenSetType, value.SliceType, value.RangeType, value.ByteArrayType, memoryViewType,
		value.SuperType, value.PropertyType, value.StaticMethodType, value.ClassMethodType,
	}) {
		if t.Module == "" {
			m[t.Name] = t
		}
	}
	for name := range strings.FieldsSeq("abs isinstance len max min print repr round sum") {
		m[name].(*value.Builtin).KeepsNothing = true
	}
	for _, t := range []*value.Type{value.EnumerateType, value.ZipType, value.MapType, value.FilterType, value.ReversedType} {
		m[t.Name].(*value.Builtin).Data = t
	}
	m["Ellipsis"], m["IOError"] = value.Ellipsis, value.OSError
	m["NotImplemented"], m["EnvironmentError"] = value.NotImplemented, value.OSError
	return m
})

// Lookup returns the built-in with the given name.
func Lookup(name string) (any, bool) {
	v, ok := names()[name]
	return v, ok
}

// Names lists the built-ins in order.
func Names() []string { return slices.Sorted(maps.Keys(names())) }

func static(b *value.Builtin) *value.Builtin {
	b.Static = true
	return b
}

func getter[T any](get func(self T) any) *value.Property {
	return &value.Property{Get: func(r *value.Run, x any) any { return get(receiver[T](r, x)) }}
}

// orElse returns an argument, or fallback if it was left out.
func orElse(arg, fallback any) any { return value.OrElse(arg, fallback) }

func textOr(r *value.Run, arg any, fallback string) string {
	if value.Given(arg) {
		return value.String(r, arg)
	}
	return fallback
}

func flag(r *value.Run, arg any) bool { return value.Truth(r, orElse(arg, false)) }

func objectFunctions() []*value.Builtin {
	return []*value.Builtin{
		value.Def("print(*args, sep=' ', end='\\n', file=None, flush=False)", printValues),
		value.Def("len(obj, /)", func(r *value.Run, a []any) any { return r.BoxInt(value.Len(r, a[0])) }),
		value.Def("repr(obj, /)", func(r *value.Run, a []any) any { return r.BoxText(value.Repr(r, a[0])) }),
		value.Def("ascii(obj, /)", func(r *value.Run, a []any) any { return value.ASCII(r, a[0]) }),
		value.Def("hash(obj, /)", func(r *value.Run, a []any) any { return value.Hash(r, a[0]) }),
		value.Def("callable(obj, /)", func(_ *value.Run, a []any) any { return value.IsCallable(a[0]) }),
		value.Def("chr(i, /)", func(r *value.Run, a []any) any {
			if n, ok := a[0].(int); ok && uint(n) < utf8.RuneSelf {
				return r.TextOf([]byte{byte(n)})
			}
			return value.Char(a[0])
		}),
		value.Def("exit(code=None)", exit), value.Def("quit(code=None)", exit),
		value.Def("id(obj, /)", identity),
		value.Def("ord(c, /)", ord),
		value.Def("dir(obj, /)", func(r *value.Run, a []any) any { return value.Directory(r, a[0]) }),
		value.Def("vars(obj, /)", func(r *value.Run, a []any) any {
			d, ok := value.LookupAttr(r, a[0], "__dict__")
			if !ok {
				value.Raise(value.TypeError, "vars() argument must have __dict__ attribute")
			}
			return d
		}),
		value.Def("delattr(obj, name, /)", func(r *value.Run, a []any) any {
			value.DelAttr(r, a[0], value.String(r, a[1]))
			return nil
		}),
		value.Def("format(value, format_spec='', /)", func(r *value.Run, a []any) any {
			return value.Format(r, a[0], textOr(r, a[1], ""))
		}),
		value.Def("isinstance(obj, classes, /)", func(r *value.Run, a []any) any { return value.IsInstance(r, a[0], a[1]) }),
		value.Def("issubclass(cls, classes, /)", func(r *value.Run, a []any) any { return value.IsSubclass(r, a[0], a[1]) }),
		value.Def("hasattr(obj, name, /)", func(r *value.Run, a []any) any {
			_, ok := value.LookupAttr(r, a[0], value.String(r, a[1]))
			return ok
		}),
		value.Def("getattr(obj, name, default=None, /)", getattr),
		value.Def("setattr(obj, name, value, /)", func(r *value.Run, a []any) any {
			value.SetAttr(r, a[0], value.String(r, a[1]), a[2])
			return nil
		}),
	}
}

func exit(_ *value.Run, a []any) any {
	panic(&value.Exception{Class: value.SystemExit, Args: value.Tuple{orElse(a[0], 0)}})
}

func printValues(r *value.Run, a []any) any {
	separator, end := textOr(r, a[1], " "), textOr(r, a[2], "\n")
	var line strings.Builder
	for i, x := range a[0].(value.Tuple) {
		if i > 0 {
			value.WriteText(r, &line, separator)
		}
		value.WriteText(r, &line, value.Str(r, x))
	}
	line.WriteString(end)
	file, elsewhere := a[3], value.Given(a[3])
	if !elsewhere && r.Redirect != nil {
		file, elsewhere = r.Redirect()
	}
	if elsewhere && file != nil {
		flush := flag(r, a[4])
		if value.CallWith(r, value.GetAttr(r, file, "write"), line.String()); flush {
			value.CallWith(r, value.GetAttr(r, file, "flush"))
		}
	}
	if elsewhere || r.Stdout == nil {
		return nil
	}
	_, err := io.WriteString(r.Stdout, line.String())
	if buffered, ok := r.Stdout.(interface{ Flush() error }); ok && err == nil && flag(r, a[4]) {
		err = buffered.Flush()
	}
	fault.Check(err)
	return nil
}

// identity is id(x). Immutable values are the same object if they are equal.
func identity(r *value.Run, a []any) any {
	if v := reflect.ValueOf(a[0]); v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice {
		return value.Identity(v.UnsafePointer())
	}
	return value.Hash(r, value.Repr(r, a[0]))
}

func ord(r *value.Run, a []any) any {
	switch c := value.Plain(r, a[0]).(type) {
	case string:
		if code, size := utf8.DecodeRuneInString(c); size > 0 && size == len(c) {
			return int(code)
		}
	case value.Bytes, *value.ByteArray:
		if data := value.BytesLike(r, c); len(data) == 1 {
			return int(data[0])
		}
	}
	panic(value.NewException(value.TypeError, "ord() expected a single character"))
}

func getattr(r *value.Run, a []any) any {
	name := value.String(r, a[1])
	if value.IsAbsent(a[2]) {
		return value.GetAttr(r, a[0], name)
	}
	if v, ok := value.LookupAttr(r, a[0], name); ok {
		return v
	}
	return a[2]
}
