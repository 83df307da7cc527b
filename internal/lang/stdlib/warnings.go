package stdlib

import "github.com/numjit/numjit/internal/lang/value"

// warnings is the part of the module warnings that silences them. Nothing warns, so it has nothing to do.
var warnings = &value.Module{Name: "warnings", Missing: map[string]string{"warn": "there are no warnings; use print"}}

type warningScope struct{}

var warningScopeType = &value.Type{Name: "catch_warnings", Module: "warnings"}

func (warningScope) Type() *value.Type { return warningScopeType }

func init() {
	nothing := func(*value.Run, []any) any { return nil }
	filter := func(r *value.Run, a []any) any {
		if value.String(r, a[0]) == "error" {
			value.Raise(value.NotImplementedError, "there are no warnings to turn into errors")
		}
		return nil
	}
	warningScopeType.New = value.Def("catch_warnings()", func(*value.Run, []any) any { return warningScope{} }).Fn
	warningScopeType.Extend(func() value.Members {
		return value.Functions(value.Def("__enter__(self)", nothing), value.Def("__exit__(self, *exception)", nothing))
	})
	warnings.Extend(func() value.Members {
		m := value.Functions(
			value.Def("filterwarnings(action, message='', category=None, module='', lineno=0, append=False)", filter),
			value.Def("simplefilter(action, category=None, lineno=0, append=False)", filter),
			value.Def("resetwarnings()", nothing),
		)
		m[warningScopeType.Name] = warningScopeType
		return m
	})
}
