package stdlib

import (
	"cmp"
	"math"
	"runtime"
	"strings"
	"time"
	"unicode"

	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func record(name, fields string, items ...any) any {
	return &value.NamedTuple{Name: name, Fields: strings.Fields(fields), Items: items}
}

// ofRun is a member that each run computes as it imports the module.
func ofRun(get func(r *value.Run) any) *value.Property {
	return &value.Property{Get: func(r *value.Run, _ any) any { return get(r) }}
}

func sysMembers() value.Members {
	version := record("sys.version_info", "major minor micro releaselevel serial", 3, 13, 0, "final", 0)
	m := bind.With(value.Members{
		"version": "3.13.0 (numjit)", "version_info": version, "hexversion": 0x030d00f0,
		"implementation": record("namespace", "name version", "numjit", version),
		"platform":       strings.Replace(runtime.GOOS, "windows", "win32", 1), "_machine": runtime.GOARCH,
		"maxsize": math.MaxInt, "maxunicode": int(unicode.MaxRune), "byteorder": "little", "executable": "",
		"float_info": record("sys.float_info", "max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix rounds",
			math.MaxFloat64, 1024, 308, 0x1p-1022, -1021, -307, 15, 53, 0x1p-52, 2, 1),
		"modules":     ofRun(func(r *value.Run) any { return r.Modules }),
		"path":        ofRun(func(r *value.Run) any { return r.Path }),
		"warnoptions": ofRun(func(*value.Run) any { return value.NewList(nil) }),
		"argv": ofRun(func(r *value.Run) any {
			if len(r.Args) == 0 {
				return value.NewList([]any{""})
			}
			return value.NewList(value.TupleOf(r.Args))
		}),
	},
		value.Def("_watch_stdout(globals)", func(r *value.Run, a []any) any {
			globals := a[0]
			r.Redirect = func() (any, bool) {
				file, _ := value.Variable(r, globals, "stdout")
				return file, !value.Is(file, pyio.Standard(r, 1))
			}
			return nil
		}),
		value.Def("_getframe(depth=0, /)", func(r *value.Run, a []any) any { return host.Frame(r, bind.IntOr(a[0], 0)) }),
		value.Def("exception()", func(r *value.Run, _ []any) any {
			if r.Handling == nil {
				return nil
			}
			return r.Handling
		}),
		value.Def("getrecursionlimit()", func(r *value.Run, _ []any) any { return cmp.Or(r.MaxDepth, value.DefaultMaxDepth) }),
		value.Def("setrecursionlimit(limit, /)", setRecursionLimit),
		value.Def("get_int_max_str_digits()", func(r *value.Run, _ []any) any { return r.MaxDigits() }),
		value.Def("set_int_max_str_digits(maxdigits)", func(r *value.Run, a []any) any {
			r.SetMaxDigits(value.Int(a[0]))
			return nil
		}),
		value.Def("getsizeof(object, default=None)", sizeOf),
	)
	for number, name := range []string{"stdin", "stdout", "stderr"} {
		m[name] = ofRun(func(r *value.Run) any { return pyio.Standard(r, number) })
		m["__"+name+"__"] = m[name]
	}
	return m
}

// setRecursionLimit goes no higher than the host allows. Programs ask for a million to mean "enough".
func setRecursionLimit(r *value.Run, a []any) any {
	limit := value.Int(a[0])
	if limit < 1 {
		value.Raise(value.ValueError, "recursion limit must be greater or equal than 1")
	}
	r.MaxDepth = min(limit, cmp.Or(r.DeepestAllowed, value.DefaultMaxDepth))
	r.Machine.MaxDepth = r.MaxDepth
	return nil
}

// sizeOf counts the memory of a value, but not of its items. For the simple types it gives CPython's figures, which lessons print.
func sizeOf(r *value.Run, a []any) any {
	const header = 64
	switch x := value.Unwrap(a[0]).(type) {
	case *np.Array:
		size := 112 + 16*(x.NDim()-1) // as NumPy's header
		if x.Base() == nil {
			size += x.NBytes()
		}
		return size
	case string:
		return 41 + len(x)
	case value.Bytes:
		return 33 + len(x)
	case value.Tuple:
		return 40 + 8*len(x)
	case *value.List:
		return 56 + 8*value.Len(r, x)
	case *value.Dict, *value.Set:
		return header + 3*value.ItemSize*value.Len(r, x)
	case bool, int:
		return 28
	case float64:
		return 24
	}
	return header
}

// gcMembers leave Go's collector alone, which is the host's.
func gcMembers() value.Members {
	giving := func(signature string, result any) *value.Builtin {
		return value.Def(signature, func(*value.Run, []any) any { return result })
	}
	collect := value.Def("collect(generation=2)", func(r *value.Run, _ []any) any {
		r.Collect()
		return 0
	})
	return value.Functions(collect, giving("enable()", nil), giving("disable()", nil), giving("isenabled()", true))
}

func tqdmMembers() value.Members {
	return value.Functions(value.Def("_line(label, done, total, seconds)", func(r *value.Run, a []any) any {
		elapsed := time.Duration(value.Float(r, a[3]) * float64(time.Second))
		return progress.Steps(value.String(r, a[0]), value.Float(r, a[1]), value.Float(r, a[2]), elapsed)
	}))
}

func inspectMembers() value.Members {
	// _declared gives the parameter list of a function written in Go, if it has one, and whether its receiver is bound.
	return value.Functions(value.Def("_declared(function)", func(_ *value.Run, a []any) any {
		switch f := a[0].(type) {
		case *value.Builtin:
			return value.Tuple{f.Params, false}
		case *value.Type:
			return value.Tuple{f.Params, false}
		case *value.Descriptor:
			return value.Tuple{f.Method.Params, false}
		case *value.Method:
			return value.Tuple{f.Fn.Params, true}
		}
		return value.Tuple{"", false}
	}))
}
