package rules

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// objects is the part of a Runtime that concerns instances, generators and their like.
type objects struct {
	functionTypes                          map[*host.Prototype]*tracer.VirtualType
	instanceTypes                          map[*value.Map]*tracer.VirtualType
	boundMethod, scriptIterator, emptyDict *tracer.VirtualType
	dictTypes                              map[*value.Dict]*tracer.VirtualType // by their keys
	keywordKeys                            map[string]*value.Dict
	drivers                                map[value.Driver]any
	continuations                          map[any]*tracer.Continuation // so that labels can compare them
}

func newObjects() objects {
	return objects{
		instanceTypes: map[*value.Map]*tracer.VirtualType{},
		functionTypes: map[*host.Prototype]*tracer.VirtualType{},
		dictTypes:     map[*value.Dict]*tracer.VirtualType{},
		keywordKeys:   map[string]*value.Dict{},
		drivers:       map[value.Driver]any{},
		continuations: map[any]*tracer.Continuation{},
		boundMethod: &tracer.VirtualType{Name: "method", Identity: true, Make: func(f []jitcode.Value) any {
			return &value.BoundMethod{Self: f[0].Ref, Func: f[1].Ref}
		}},
		scriptIterator: &tracer.VirtualType{Name: "iterator", Identity: true, Make: func(f []jitcode.Value) any {
			return &value.ScriptIterator{Object: f[0].Ref}
		}},
		emptyDict: &tracer.VirtualType{
			Name: "dict", Identity: true, Make: func([]jitcode.Value) any { return value.NewDict() },
			Allocate: func(r *tracer.Recorder, _ val) val { return r.Allocate(func() any { return value.NewDict() }) },
		},
	}
}

// objectRules come before those of table. They decline unless an operand is such an object.
var objectRules = sync.OnceValue(func() map[*jitcode.Func]rule {
	call := func(r recorder, args []val) val { return r.callObject(args[0], args[1:], nil) }
	callNamed := func(r recorder, args []val) val {
		return r.callObject(args[0], args[2:], r.Object(args[1]).(*host.KeywordNames).Names)
	}
	method := func(r recorder, args []val) val {
		return r.callFound(r.lookUp(args[0], siteName(r, args[1])), args[2:])
	}
	t := map[*jitcode.Func]rule{
		host.GetAttr: func(r recorder, args []val) val { return r.attribute(args[0], siteName(r, args[1])) },
		host.SetAttr: setAttr, host.CallSuper: callSuper, host.CallSpread: callSpread, host.Extend: extendVirtual,
		host.Call: call, host.CallTemp: call, host.CallKeywords: callNamed, host.CallKeywordsTemp: callNamed,
		host.CallMethod: method, host.CallMethodTemp: method,
		host.GetItem: ofInstance(0, instance.getItem), host.SetItem: ofInstance(0, instance.setItem), host.In: ofInstance(1, instance.contains),
		host.Truth: ofInstance(0, instance.truthValue), host.Not: ofInstance(0, instance.truthValue), host.Unpack: ofInstance(0, instance.unpack),
		host.ForPrepare: prepareIterator, host.Iterate: prepareIterator, host.ForItem: nextItem, host.Send: send,
		host.MakeFunction:  makeFunction,
		host.ForReversed:   func(r recorder, args []val) val { return r.reverse(args[1]) },
		host.LoadName:      func(r recorder, args []val) val { return r.dictItem(args[0], args[1:], r.Ref(jitcode.Unbound)) },
		host.MakeGenerator: makeGenerator,
		host.Finish:        finishGenerator,
		host.Caught:        func(r recorder, _ []val) val { return r.call(1 << pendingMemory) },
		host.Handle:        func(r recorder, _ []val) val { return r.within(jitcode.Operands) },
		host.Matches:       matches,
	}
	for op := range value.NumOps {
		binary := func(r recorder, args []val) val { return r.overloaded(op, args[0], args[1]) }
		unary := ofInstance(0, func(o instance, _ []val) val { return o.callOperator(op, value.Left) })
		t[host.Binary[op]], t[host.BinaryTemp[op]], t[host.Unary[op]], t[host.UnaryTemp[op]] = binary, binary, unary, unary
		t[host.InPlace[op]] = func(r recorder, args []val) val { return r.augmented(op, args[0], args[1]) }
	}
	return t
})

func ofInstance(operand int, body func(o instance, args []val) val) rule {
	return func(r recorder, args []val) val {
		if o, ok := r.instance(args[operand]); ok {
			return body(o, args)
		}
		return nil
	}
}

// objectBuiltins holds the rules of the built-in functions that take objects.
var objectBuiltins = sync.OnceValue(func() map[any]rule {
	sole := func(body func(o instance) val) rule {
		return func(r recorder, args []val) val {
			if len(args) != 1 {
				return nil
			}
			return ofInstance(0, func(o instance, _ []val) val { return body(o) })(r, args)
		}
	}
	rules := map[any]rule{}
	for name, body := range map[string]rule{
		"isinstance": isInstanceRule, "type": typeRule, "getattr": getAttrByName, "hasattr": hasAttr, "next": nextRule, "iter": iterRule,
		"len": sole(instance.length), "hash": sole(instance.hashValue), "abs": sole(func(o instance) val { return o.callOperator(value.Abs, value.Left) }),
	} {
		fn, _ := builtin.Lookup(name)
		rules[fn] = body
	}
	return rules
})

// callHook inlines a call of a script's function, and declines any other.
func (r recorder) callHook(fn any, args ...val) val {
	if _, ok := fn.(*host.Function); ok {
		return r.inline(r.Ref(fn), args, nil)
	}
	return nil
}

func (o instance) callSpecial(name string, args ...val) val {
	return o.callHook(o.class().Special(name), append([]val{o.self}, args...)...)
}

// then has the call that enter inlines followed by a continuation. All with one key must do the same.
func (r recorder) then(key any, next tracer.Continuation, enter func(r recorder) val, saved ...val) val {
	if r.continues = true; enter(r) == nil {
		return nil
	}
	if r.continuations[key] == nil {
		r.continuations[key] = &next
	}
	return r.Then(r.continuations[key], saved...)
}

// recording adapts a rule's function to a tracer.Continuation.
func (rt *Runtime) recording(body func(r recorder, saved []val, result val) val) func(*tracer.Recorder, []val, val) val {
	return func(r *tracer.Recorder, saved []val, result val) val {
		return body(recorder{Recorder: r, Runtime: rt}, saved, result)
	}
}

func (r recorder) callFound(found lookup, args []val) val {
	if found.fn == nil {
		return nil
	} else if found.self != nil {
		args = append([]val{found.self}, args...)
	}
	if v := r.callObject(found.fn, args, nil); v != nil || found.self != nil {
		return v
	}
	return callRule(r, append([]val{found.fn}, args...))
}

// callObject calls whatever leads to a script's function. The last arguments are keywords with the given names.
func (r recorder) callObject(fn val, args []val, names []string) val {
	if fn.Type == r.boundMethod {
		return r.callObject(fn.Fields[1], append([]val{fn.Fields[0]}, args...), names)
	} else if o, ok := r.instance(fn); ok {
		if method, ok := o.class().Special("__call__").(*host.Function); ok {
			return r.inline(r.Ref(method), append([]val{fn}, args...), names)
		}
		return nil
	}
	if r.prototypeOf(fn) != nil {
		return r.inline(fn, args, names)
	}
	switch x := r.object(fn).(type) {
	case *value.BoundMethod:
		if _, ok := x.Func.(*host.Function); ok {
			p := r.GuardClass(fn)
			self := r.ReadRef(p, unsafe.Offsetof(x.Self), ir.Immutable)
			return r.inline(r.ReadRef(p, unsafe.Offsetof(x.Func), ir.Immutable), append([]val{self}, args...), names)
		}
	case *value.Descriptor:
		if names == nil && len(args) > 0 && r.mapOf(args[0]) != nil {
			r.Constant(fn)
			return r.callDescriptor(x, args)
		}
	case *value.Type, *value.Builtin:
		if t := r.class(fn); t != nil {
			return r.construct(t, args, names)
		} else if body := objectBuiltins()[x]; body != nil && names == nil {
			r.Constant(fn)
			return body(r, args)
		} else if b, ok := x.(*value.Builtin); ok && b.Name == "__new__" && names == nil {
			r.Constant(fn)
			return r.allocateNative(b, args)
		} else if ok && names == nil {
			return r.drive(fn, b, args)
		}
	default:
		if names == nil {
			return r.recall(fn, args)
		}
	}
	return nil
}

// callDescriptor calls a method of a built-in type on an instance.
func (r recorder) callDescriptor(d *value.Descriptor, args []val) val {
	o, ok := r.instance(args[0])
	switch {
	case !ok || !o.layout.Type.IsSubclass(d.Owner):
	case d.Owner == value.ObjectType && d.Name == "__init__" && len(args) == 1:
		return r.Ref(nil)
	case d.Owner == value.ObjectType && d.Name == "__setattr__":
		return r.setPlainly(args)
	case o.layout.Wraps():
		return r.containerMethod(o.get(0), d.Name, args[1:])
	}
	return nil
}

func (r recorder) construct(t *value.Type, args []val, names []string) val {
	c := t.Class
	if meta := c.Meta.Class; meta != nil && meta.Special("__call__") != nil {
		if method, ok := meta.Special("__call__").(*host.Function); ok {
			return r.inline(r.Ref(method), append([]val{r.Ref(t)}, args...), names)
		}
		return nil
	} else if !c.IsPlain() || c.Root.Len() > 0 {
		return r.constructByNew(t, args, names)
	}
	self := r.newInstance(c.Root)
	if c.Init == nil && len(args) == 0 {
		return self
	} else if _, ok := c.Init.(*host.Function); !ok {
		return nil
	}
	return r.then("__init__", tracer.Continuation{
		Run: func(saved []any, call func() any) jitcode.Value {
			value.CheckInit(call())
			return jitcode.RefValue(saved[0])
		},
		Record: r.recording(func(r recorder, saved []val, result val) val {
			if r.Identical(result, r.Ref(nil)) {
				return saved[0]
			}
			return nil
		}),
	}, func(r recorder) val { return r.inline(r.Ref(c.Init), append([]val{self}, args...), names) }, self)
}

// constructByNew inlines the __new__ of a class that has no __init__, such as a named tuple.
func (r recorder) constructByNew(t *value.Type, args []val, names []string) val {
	method, ok := t.Class.Special("__new__").(*value.StaticMethod)
	if !ok || t.Class.Init != nil {
		return nil
	} else if _, ok := method.Func.(*host.Function); !ok {
		return nil
	}
	run, args := r.run, append([]val{r.Ref(t)}, args...)
	return r.then("__new__ "+strings.Join(names, " "), tracer.Continuation{
		Run: func(saved []any, call func() any) jitcode.Value {
			split, keywords := len(saved)-len(names), []value.Keyword(nil)
			for i, name := range names {
				keywords = append(keywords, value.Keyword{Name: name, Value: saved[split+i]})
			}
			return jitcode.RefValue(saved[0].(*value.Type).Initialise(run, call(), saved[1:split], keywords))
		},
		Record: r.recording(func(r recorder, _ []val, result val) val {
			if o, ok := r.instance(result); ok && o.class().Init == nil {
				return result
			}
			return nil
		}),
	}, func(r recorder) val { return r.inline(r.Ref(method.Func), args, names) }, args...)
}

// allocateNative is object.__new__(class), or tuple.__new__(class, items).
func (r recorder) allocateNative(fn *value.Builtin, args []val) val {
	ofObject, _ := value.ObjectType.Lookup("__new__")
	ofTuple, _ := value.TupleType.Lookup("__new__")
	switch {
	case ofObject == any(fn) && len(args) == 1:
		if t := r.class(args[0]); t != nil && t.Class.StartsBlank() {
			return r.newInstance(t.Class.Root)
		}
	case ofTuple == any(fn) && len(args) == 2 && r.isVirtualSequence(args[1]):
		if t, items := r.class(args[0]), makeTuple(r, args[1].Fields); t != nil && items != nil && t.Class.Native == value.TupleType {
			return r.newInstance(t.Class.Root, items)
		}
	}
	return nil
}

func callSuper(r recorder, args []val) val {
	after, isClass := r.object(args[0]).(*value.Type)
	self, t := val(nil), r.class(args[2])
	if o, ok := r.instance(args[2]); ok {
		self, t = o.self, o.layout.Type
	}
	if !isClass || t == nil || !t.IsSubclass(after) {
		return nil
	}
	r.Constant(args[0])
	if cell := t.Class.FindAfter(after, siteName(r, args[1])); cell != nil {
		return r.callFound(r.bind(cell, self, t), args[3:])
	}
	return nil
}

// callSpread is f(*args, **kwargs) of a virtual list or a short tuple, and of virtual dicts, as a decorator passes its arguments on.
func callSpread(r recorder, args []val) val {
	names, keywords, ok := r.spreadKeywords(args[2:])
	if !ok {
		return nil
	}
	items := r.shortItems(args[1])
	if items == nil {
		if items = r.fewElements(args[1]); items == nil {
			return nil
		}
	}
	if names == nil {
		return r.callFound(lookup{fn: args[0]}, items)
	}
	return r.callObject(args[0], slices.Concat(items, keywords), names)
}

func extendVirtual(r recorder, args []val) val {
	if args[0].Type != r.list {
		return nil
	}
	more := r.shortItems(args[1])
	longer := makeList(r, slices.Concat(args[0].Fields, more))
	if more == nil || longer == nil || args[1].Holds(args[0]) {
		return nil
	}
	r.Replace(args[0], longer)
	return args[0]
}
