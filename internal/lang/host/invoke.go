package host

import (
	"slices"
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
	} else if fn.Generator && !s.reuser.observing {
		return s.generate(fn, first, lead, o, regs), nil
	}
	callee := s.Machine.Push(fn.Body())
	callee.Direct = true
	to := callee.Regs[:1+lead+len(o.args)]
	to[lead].Ref = first
	to[0].Ref, to = fn, to[1+lead:]
	for i := range to {
		to[i].Ref = value.Force(&s.Run, o.args[i].in(regs).Ref)
	}
	return s.resume(callee, s.Machine.TracesEntry(callee))
}

// generate is invoke for a function that only makes a generator, which needs no frame for that.
func (s *State) generate(fn *Function, first any, lead int, o *op, regs unsafe.Pointer) *Generator {
	g := NewGenerator(s.Machine, programOf(fn.Body()).ops[0].a.constant.Ref.(*jitcode.Code))
	for _, k := range g.at(0).kept {
		switch to, i := &g.Saved[k.place], k.slot-2-lead; {
		case k.slot == 1:
			to.Set(fn)
		case i < 0:
			to.Set(first)
		case i < len(o.args):
			to.Set(value.Force(&s.Run, o.args[i].in(regs).Ref))
		}
	}
	return g
}

func (s *State) invokeBound(fn *Function, first any, lead int, o *op, regs unsafe.Pointer) (any, *value.Exception) {
	if sources := o.planFor(fn, lead); sources != nil {
		callee := s.Machine.Push(fn.Body())
		callee.Regs[0].Ref, callee.Direct = fn, true
		for i, k := range sources {
			switch to := &callee.Regs[1+i]; {
			case k < 0:
				to.Ref = fn.Defaults[i]
			case k < lead:
				to.Ref = first
			default:
				to.Ref = value.Force(&s.Run, o.args[k-lead].in(regs).Ref)
			}
		}
		return s.start(callee)
	}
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
	code := f.Body()
	if bound {
		if f.Signature.Rest >= 0 || f.Signature.Extra {
			escapeAll(args, kw)
		}
		args = f.bind(s, args, kw)
	}
	frame := s.Machine.Push(code)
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
	return s.resume(f, s.Machine.TracesEntry(f))
}

// callOther calls a bound method, a plain class or a built-in. It reports false for anything else.
func (s *State) callOther(f *jitcode.Frame, callee any, o *op, regs unsafe.Pointer) (result any, raised *value.Exception, ok bool) {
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
		} else if text, ok := o.b.in(regs).Ref.(string); ok && len(o.args) == 1 && o.names == nil && (callee == value.IntType || callee == value.FloatType) {
			if result, raised = value.ParseNumber(&s.Run, callee, text); raised != nil {
				s.Raising(raised)
			}
			return result, raised, true
		} else if c == nil && o.names == nil && !s.reuser.observing {
			return s.callBuiltin(f, callee, nil, 0, o, regs), nil, true
		}
	case *value.Builtin:
		if o.names != nil {
			break
		} else if callee == s.length && len(o.args) == 1 {
			return s.BoxInt(value.Len(&s.Run, o.b.in(regs).Ref)), nil, true
		} else if callee == s.isInstance && len(o.args) == 2 {
			return value.IsInstance(&s.Run, value.Force(&s.Run, o.b.in(regs).Ref), o.c.in(regs).Ref), nil, true
		} else if it, ok := s.advanced(callee, o, regs); ok {
			if result, raised = s.item(it, 0); raised == nil && IsUnbound(result) {
				raised = s.raising(value.Stop(it))
			}
			return result, raised, true
		} else if object, a := s.namedAttr(callee, o, regs); a != nil && a.Read == value.ByField {
			if callee == s.hasAttr {
				return true, nil, true
			}
			return object.Fields[a.Field].Load(), nil, true
		} else if !s.reuser.observing {
			return s.callBuiltin(f, callee, nil, 0, o, regs), nil, true
		}
	}
	return nil, nil, false
}

// advanced returns the argument of a call of next, if it is an iterator whose items need no observer.
func (s *State) advanced(callee *value.Builtin, o *op, regs unsafe.Pointer) (value.Iterator, bool) {
	if callee != s.next || len(o.args) != 1 {
		return nil, false
	}
	switch it := o.b.in(regs).Ref.(type) {
	case *Generator:
		return it, true
	case value.Iterator:
		return it, !s.reuser.observing
	}
	return nil, false
}

// namedAttr returns the access of a call of hasattr or getattr with an instance and a constant name, or nil.
func (s *State) namedAttr(callee *value.Builtin, o *op, regs unsafe.Pointer) (*value.Instance, *value.Access) {
	if (callee != s.hasAttr || len(o.args) != 2) && (callee != s.getAttr || len(o.args) != 2 && len(o.args) != 3) || o.c.constant == nil {
		return nil, nil
	}
	object, isInstance := o.b.in(regs).Ref.(*value.Instance)
	name, isText := o.c.constant.Ref.(string)
	if !isInstance || !isText {
		return nil, nil
	} else if o.site == nil {
		o.site = &value.Site{Name: name}
	}
	return object, o.site.Access(object.Map)
}

// A binding is the built-in that an op called last.
type binding struct {
	callee   any
	lead     int
	receiver unsafe.Pointer // the Go type, if all values of that have this method
	value.Body
}

// callBuiltin calls anything but a script's function with the arguments of o, after first if lead is 1.
func (s *State) callBuiltin(f *jitcode.Frame, fn, first any, lead int, o *op, regs unsafe.Pointer) any {
	if o.bound == nil {
		o.bound = new(binding)
	}
	if b := o.bound; fn == nil || jitcode.WordsOf(b.callee) != jitcode.WordsOf(fn) || b.lead != lead {
		if body, ok := value.BodyOf(fn, lead+len(o.args)); ok {
			*b = binding{callee: fn, lead: lead, Body: body}
		} else {
			return s.callAny(f, fn, first, lead, o, regs)
		}
	}
	return s.callBound(f, first, o, regs)
}

func (s *State) callBound(f *jitcode.Frame, first any, o *op, regs unsafe.Pointer) any {
	b := o.bound
	args := room(f, b.Size)
	if b.lead > 0 {
		args[0] = value.Force(&s.Run, first)
	}
	for i := range args[b.lead:] {
		if i < len(o.args) {
			args[b.lead+i] = value.Force(&s.Run, o.args[i].in(regs).Ref)
		} else {
			args[b.lead+i] = value.Absent
		}
	}
	if s.reuser.observing { // forcing them allocated
		escapeAll(args, nil)
	}
	return s.Remember(b.Run(&s.Run, args), args)
}

func (s *State) callAny(f *jitcode.Frame, fn, first any, lead int, o *op, regs unsafe.Pointer) any {
	args := room(f, 1+len(o.args))
	args[0] = first
	for i := range o.args {
		args[1+i] = o.args[i].in(regs).Ref
	}
	if s.reuser.observing { // finding the method ran code that allocated
		escapeAll(args, nil)
	}
	if o.temp {
		return value.CallTemp(&s.Run, fn, args[1-lead:], nil)
	}
	return value.Call(&s.Run, fn, args[1-lead:], nil)
}

// callMethod is CallMethod, for when no array is being watched.
func (s *State) callMethod(f *jitcode.Frame, x any, o *op, regs unsafe.Pointer) (any, *value.Exception) {
	if o.bound != nil && o.bound.receiver == jitcode.WordsOf(x).Type && x != nil {
		return s.callBound(f, x, o, regs), nil
	}
	callee, unbound := o.site.Method(&s.Run, x)
	lead := 0
	if unbound {
		lead = 1
	} else if bound, ok := callee.(*value.BoundMethod); ok && value.TypeOf(bound.Func) == value.FunctionType {
		callee, x, lead = bound.Func, bound.Self, 1
	}
	if fn, ok := callee.(*Function); ok {
		return s.invoke(fn, x, lead, o, regs)
	}
	result := s.callBuiltin(f, callee, x, lead, o, regs)
	switch x.(type) {
	case string, *value.List, *value.Dict, value.Tuple, int, float64:
		if unbound && jitcode.WordsOf(o.bound.callee) == jitcode.WordsOf(callee) && o.bound.lead == 1 {
			o.bound.receiver = jitcode.WordsOf(x).Type
		}
	}
	return result, nil
}

// overload returns the function that has the first say in a binary operator, or nil.
func (o *op) overload(regs unsafe.Pointer) *Function {
	x, ok := o.a.in(regs).Ref.(*value.Instance)
	if !ok {
		return nil
	}
	t := x.Map.Type
	if y, ok := o.b.in(regs).Ref.(*value.Instance); ok && y.Map.Type != t && y.Map.Type.IsSubclass(t) {
		return nil
	} else if o.inPlace && t.Class.Operator(o.operator, value.Augmented) != nil {
		return nil
	}
	fn, _ := t.Class.Operator(o.operator, value.Left).(*Function)
	return fn
}

// special returns the function that the class of x has under the name of o's site, or nil.
func (o *op) special(x any) (fn *Function) {
	if object, ok := x.(*value.Instance); ok {
		if cell := o.site.Access(object.Map).Attr; cell != nil {
			fn, _ = cell.Get().(*Function)
		}
	}
	return fn
}

// A plan says which argument of a call each parameter takes, or -1 for its default.
type plan struct {
	prototype *Prototype
	lead      int
	sources   []int // nil if the call needs bind
}

func (o *op) planFor(fn *Function, lead int) []int {
	if o.plan == nil {
		o.plan = new(plan)
	}
	if o.plan.prototype != fn.Prototype || o.plan.lead != lead {
		*o.plan = plan{fn.Prototype, lead, fn.match(lead+len(o.args)-len(o.names), o.names)}
	}
	return o.plan.sources
}

// match returns the sources of a plan.
func (f *Function) match(positional int, names []string) []int {
	sig := f.Signature
	if sig.Rest >= 0 || sig.Extra || positional > sig.Positional {
		return nil
	}
	sources, used := make([]int, len(sig.Params)), positional
	for i, p := range sig.Params {
		switch k := slices.Index(names, p.Name); {
		case i < positional:
			sources[i] = i
		case k >= 0 && !p.Unnamed:
			sources[i], used = positional+k, used+1
		case p.Default == "":
			return nil
		default:
			sources[i] = -1
		}
	}
	if used != positional+len(names) {
		return nil
	}
	return sources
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
