package host

import (
	"unsafe"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// The interpreter's calls, which take their arguments straight from the caller's registers.

// invoke calls fn with the arguments of o, after first if lead is 1.
func (s *State) invoke(fn *Function, first any, lead int, o *op, regs unsafe.Pointer) (any, *value.Exception) {
	s.flush()
	if !fn.Simple || lead+len(o.args) != len(fn.Defaults) || o.names != nil {
		return s.invokeBound(fn, first, lead, o, regs)
	}
	callee := s.Machine.Push(fn.Code)
	callee.Direct = true
	to := callee.Regs[:1+lead+len(o.args)]
	to[lead].Ref = first
	to[0].Ref, to = fn, to[1+lead:]
	for i := range to {
		to[i].Ref = value.Force(&s.Run, o.args[i].in(regs).Ref)
	}
	return s.start(callee)
}

func (s *State) invokeBound(fn *Function, first any, lead int, o *op, regs unsafe.Pointer) (any, *value.Exception) {
	args, kw := append(s.positional[:0], first)[:lead], s.keywords[:0]
	split := len(o.args) - len(o.names)
	for i := range o.args {
		if x := value.Force(&s.Run, o.args[i].in(regs).Ref); i < split {
			args = append(args, x)
		} else {
			kw = append(kw, value.Keyword{Name: o.names[i-split], Value: x})
		}
	}
	s.positional, s.keywords = args, kw
	callee := fn.push(s, args, kw)
	callee.Direct = true
	for i := range args {
		args[i] = nil
	}
	for i := range kw {
		kw[i].Value = nil
	}
	return s.start(callee)
}

// push returns a new frame that holds the arguments of a call.
func (f *Function) push(s *State, args []any, kw []value.Keyword) *jitcode.Frame {
	bound := !f.Simple || len(kw) > 0 || len(args) != len(f.Defaults)
	if bound {
		if f.Signature.Rest >= 0 || f.Signature.Extra {
			escapeAll(args, kw)
		}
		args = f.bind(s, args, kw)
	}
	frame := s.Machine.Push(f.Code)
	frame.Regs[0].Ref = f
	for i, x := range args {
		if frame.Regs[1+i].Ref = x; bound {
			args[i] = nil
		}
	}
	return frame
}

// start is resume for a frame that has just been pushed.
func (s *State) start(f *jitcode.Frame) (any, *value.Exception) {
	if s.Machine.TracesEntry(f) {
		return s.Machine.Start(f).Ref, nil
	}
	return s.resume(f)
}

// callOther calls a bound method, a plain class or one of the most used built-ins. It reports false for anything else.
func (s *State) callOther(callee any, o *op, regs unsafe.Pointer) (result any, raised *value.Exception, ok bool) {
	switch callee := callee.(type) {
	case *value.BoundMethod:
		if fn, ok := callee.Func.(*Function); ok {
			result, raised = s.invoke(fn, callee.Self, 1, o, regs)
			return result, raised, true
		}
	case *value.Type:
		if c := callee.Class; c != nil && c.IsPlain() {
			if fn, ok := c.Init.(*Function); ok {
				object := c.Root.New()
				result, raised = s.invoke(fn, object, 1, o, regs)
				value.CheckInit(result)
				return object, raised, true
			}
		}
	case *value.Builtin:
		if o.names != nil {
			break
		} else if callee == s.length && len(o.args) == 1 {
			return s.boxInt(value.Len(&s.Run, o.b.in(regs).Ref)), nil, true
		} else if callee == s.isInstance && len(o.args) == 2 {
			return value.IsInstance(&s.Run, value.Force(&s.Run, o.b.in(regs).Ref), o.c.in(regs).Ref), nil, true
		}
	}
	return nil, nil, false
}

// getterOf returns the function of the property that an access reads, or nil.
func getterOf(a *value.Access) *Function {
	if a.Read == value.ByClass {
		if property, ok := a.Attr.Get().(*value.Accessor); ok {
			fn, _ := property.Get.(*Function)
			return fn
		}
	}
	return nil
}

// A superMethod is what a call through super found last.
type superMethod struct {
	class, receiver *value.Type
	version         *jitcode.Cell
	fn              *Function
}

// superMethod returns the function that super().name stands for, or nil if that is anything else.
func (o *op) superMethod(regs unsafe.Pointer) *Function {
	class, _ := o.a.in(regs).Ref.(*value.Type)
	object, ok := o.c.in(regs).Ref.(*value.Instance)
	if !ok || class == nil {
		return nil
	}
	t := object.Map.Type
	if last := o.super; last == nil || last.class != class || last.receiver != t || last.version != t.Class.Version {
		if last == nil {
			o.super = new(superMethod)
		}
		*o.super = superMethod{class: class, receiver: t, version: t.Class.Version}
		if cell := t.Class.FindAfter(class, o.site.Name); cell != nil && t.IsSubclass(class) {
			o.super.fn, _ = cell.Get().(*Function)
		}
	}
	return o.super.fn
}
