package rules

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib/pymath"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

func callRule(r recorder, args []val) val {
	if v := r.callBound(args[0], args[1:], nil); v != nil {
		return v
	}
	switch r.object(args[0]).(type) {
	case *value.Builtin, *value.Type:
		if r.IsConst(args[0].Word) || r.isLibrary(r.Object(args[0])) {
			return r.callLibrary(r.Constant(args[0]), args[1:])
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
		return isUfunc || slices.ContainsFunc([]*value.Module{numpy.Import("numpy"), numpy.Import("numpy.random"), numpy.Import("numpy.linalg"), numpy.Import("numpy.fft"), pymath.Module}, func(m *value.Module) bool {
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
		return nil
	}
	if v := r.onNumbers(fn, args); v != nil {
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
		return r.elementwise(u, args...)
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

// inline enters a script function. The last arguments are keywords with the given names.
func (r recorder) inline(callee val, args []val, names []string) val {
	f := r.Object(callee).(*host.Function)
	bound := bindArguments(f.Signature, args, names)
	if bound == nil || !r.nothingPending() || !r.areComputed(args) {
		return nil
	}
	p := r.GuardClass(callee)
	r.Watch(f.Version)
	same := r.GuardValue(r.Read(ir.U64, p, unsafe.Offsetof(f.Prototype), ir.Immutable))
	r.Ref(f.Prototype) // keeps that address taken
	regs := []val{callee}
	for i, x := range bound {
		switch x := x.(type) {
		case val:
			regs = append(regs, x)
		case value.Tuple:
			var rest []val
			for _, item := range x {
				rest = append(rest, item.(val))
			}
			regs = append(regs, makeTuple(r, rest))
		default:
			regs = append(regs, r.goSlice(p, unsafe.Offsetof(f.Defaults)).item(r.Int(i), same))
		}
	}
	if f.Signature.Extra {
		regs = append(regs, tracer.Virtual(r.emptyDict))
	}
	// Each inlined level of a recursion multiplies its paths, so one is enough where calls are cheap.
	switch inlines := r.CanInline(f.Code); {
	case slices.Contains(regs, nil):
	case (!inlines || r.IsInlining()) && !r.continues && r.CanRecurse(f.Code, regs):
		return r.Recurse(regs, r.fn, r.args...)
	case inlines:
		return r.Inline(f.Code, regs...)
	default:
		r.Because("calls nest too deeply")
	}
	return nil
}

// bindArguments returns a value, a tuple of values or Absent for each parameter, or nil if the call would
// raise or has keywords for **kwargs.
func bindArguments(s *value.Signature, args []val, names []string) (bound []any) {
	defer func() {
		if p := recover(); p != nil && value.Caught(p) == nil {
			panic(p)
		}
	}()
	split := len(args) - len(names)
	positional, keywords := make([]any, split), make([]value.Keyword, len(names))
	for i := range positional {
		positional[i] = args[i]
	}
	for i, name := range names {
		keywords[i] = value.Keyword{Name: name, Value: args[split+i]}
	}
	bound, extra := s.Bind(positional, keywords)
	if len(extra) > 0 {
		return nil
	}
	return append([]any{}, bound...)
}

func freeCell(r recorder, args []val) val {
	p := r.GuardClass(args[0])
	const offset = unsafe.Offsetof(host.Function{}.Cells)
	inside := r.Below(args[1].Word, r.Read(ir.I64, p, offset+lengthOffset, ir.Immutable))
	r.Holds(inside)
	cells := tracer.Pointer{Base: r.Read(ir.U64, p, offset, ir.Immutable), Safe: inside}
	return r.RefTo(r.Read(ir.U64, cells, uintptr(8*r.Bits(args[1].Word)), ir.Immutable), (*jitcode.Cell)(nil))
}
