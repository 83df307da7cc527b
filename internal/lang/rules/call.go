package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib/pymath"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/arrays"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

func callRule(r recorder, args []val) val {
	if v := r.callBound(args[0], args[1:], nil); v != nil {
		return v
	}
	switch r.object(args[0]).(type) {
	case *value.Builtin, *value.Type:
		if row := pythonDrawRow(r.Object(args[0])); row.body != nil {
			r.Constant(args[0])
			return row.call(r, args[1:], nil)
		}
		if fn := r.Object(args[0]); r.IsConst(args[0].Word) || r.isLibrary(fn) || atomFunctions()[fn] || fn == value.ListType || fn == value.SetType || fn == value.DictType {
			if v := r.callLibrary(r.Constant(args[0]), args[1:]); v != nil || r.isLibrary(fn) && builtinRules()[fn] == nil {
				return v
			}
			return r.direct(fn, ir.AllMemory, args[1:])
		}
	}
	return nil
}

func callKeywords(r recorder, args []val) val {
	names := r.Object(args[1]).(*host.KeywordNames).Names
	if _, ok := r.object(args[0]).(*value.Builtin); ok {
		return r.callNumPy(args[0], args[2:], names)
	}
	return r.callBound(args[0], args[2:], names)
}

// isLibrary reports whether fn is a function of NumPy or math, or one with a rule. Given plain
// arguments, those run no script code.
func (r recorder) isLibrary(fn any) bool {
	if builtinRules()[fn] != nil {
		return true
	}
	switch fn := fn.(type) {
	case *value.Type:
		_, isScalarType := fn.Data.(dtype.DType)
		return isScalarType
	case *value.Builtin:
		_, isUfunc := fn.Data.(*ops.Ufunc)
		return isUfunc || arrayTable().functions[fn].body != nil || slices.ContainsFunc([]*value.Module{numpy.Import("numpy"), numpy.Import("numpy.random"), numpy.Import("numpy.linalg"), numpy.Import("numpy.fft"), pymath.Module}, func(m *value.Module) bool {
			member, _ := m.Lookup(fn.Name)
			return member == any(fn)
		})
	}
	return false
}

func (r recorder) callLibrary(fn any, args []val) val {
	switch fn.(type) {
	case *value.Builtin, *value.Type:
	default:
		return nil
	}
	if !r.isLibrary(fn) {
		return r.callInGo(fn, args)
	}
	if v := r.onNumbers(fn, args); v != nil {
		return v
	} else if v := r.callInGo(fn, args); v != nil {
		return v
	}
	if v := r.callFunction(fn, args, nil); v != nil {
		return v
	}
	if !r.arePlain(args) && (builtinRules()[fn] != nil || !r.areOperands(args)) {
		return nil
	}
	call := host.Call
	if r.staysLazy(args) {
		call = host.CallTemp
	}
	return r.Call(named(call, nameOf(fn)), writesElements, append([]val{r.Ref(fn)}, args...)...)
}

// named gives a host function the name by which explanations show it.
func named(fn *jitcode.Func, name string) *jitcode.Func {
	return &jitcode.Func{Name: name, Call: fn.Call}
}

func nameOf(fn any) string {
	if t, ok := fn.(*value.Type); ok {
		return t.Name
	}
	return fn.(*value.Builtin).Name
}

func (r recorder) onNumbers(fn any, args []val) val {
	if body := builtinRules()[fn]; body != nil {
		return body(r, args)
	}
	x, ok := r.numbers(args...)
	if b, isBuiltin := fn.(*value.Builtin); !ok && isBuiltin && b.Class != nil {
		u, _ := b.Data.(*ops.Ufunc)
		return arrays.Try(func() val { return r.result(r.applyUfunc(u, args...)) })
	} else if !ok {
		return nil
	}
	if t, ok := fn.(*value.Type); ok {
		return r.newScalar(t.Data.(dtype.DType), x)
	}
	b := fn.(*value.Builtin)
	u, _ := b.Data.(*ops.Ufunc)
	if u != nil && b.Class == nil {
		return r.mathFunction(u, x)
	}
	return r.ufunc(u, x...)
}

func (r recorder) newScalar(dt dtype.DType, args []number) val {
	if len(args) != 1 || boxFor(dt) == nil {
		return nil
	}
	if v, ok := r.toElement(args[0], dt); ok {
		return r.box(number{Val: v})
	}
	return nil
}

// areComputed reports, under guards, whether no value is a virtual array.
func (r recorder) areComputed(values []val) bool {
	return !slices.ContainsFunc(values, func(v val) bool { return !v.IsVirtual() && r.HasType(v, (*value.Virtual)(nil)) })
}
