package rules

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/random"
)

// numberMethod is x.name().
func (r recorder) numberMethod(x number, name string) val {
	switch {
	case name == "conjugate" && x.Im != 0:
		x.Im = r.Op(ir.Neg, x.Im)
		return r.box(x)
	case name == "bit_count" && x.python && x.DType == dtype.Int64:
		return boxInt(r.Op(ir.PopCount, r.Op(ir.Abs, x.Re)))
	case name != "item" || x.python:
	case x.DType == dtype.Bool:
		return boxBool(x.Re)
	case x.Im != 0:
		return boxComplex(r.cast(x.Val, dtype.Complex128))
	case !x.isWhole():
		return boxFloat(r.asFloat(x))
	default:
		if n, ok := r.asInt(x); ok {
			return boxInt(n)
		}
	}
	return nil
}

func callMethod(r recorder, args []val) val {
	name := r.Object(args[1]).(*value.Site).Name
	if member, ok := r.member(args[0], name); ok {
		return r.callFound(lookup{fn: r.Ref(member)}, args[2:])
	}
	if v := r.methodRow(args[0], name).call(r, slices.Concat(args[:1], args[2:]), nil); v != nil {
		return v
	}
	if x, ok := r.number(args[0]); ok && len(args) == 2 {
		if v := r.numberMethod(x, name); v != nil {
			return v
		}
	}
	if v := r.atomMethod(args[0], name, args[2:]); v != nil {
		return v
	}
	if r.isVirtualContainer(args[0]) && (keysOf(args[0]) == nil || name != "get") {
		r.Force(args[0])
	}
	if v := r.containerMethod(args[0], name, args[2:]); v != nil {
		return v
	}
	_, isList := r.object(args[0]).(*value.List)
	switch {
	case isList && (name == "append" || name == "reverse" || name == "clear"):
		return r.method(name, writesElements|1<<listMemory)
	case isList && (name == "pop" || name == "insert"):
		return r.method(name, r.unlessHooked(writesElements|1<<listMemory, args[2:min(3, len(args))]...))
	case r.isDictOrSet(args[0]) && name == "get":
		return r.method(name, r.unlessHooked(writesElements, args[2:min(3, len(args))]...))
	case r.isDictOrSet(args[0]) && slices.Contains([]string{"setdefault", "pop", "add", "discard"}, name):
		return r.method(name, r.unlessHooked(writesElements|1<<listMemory, args[2:min(3, len(args))]...))
	case r.isRandomGenerator(args[0]) && r.areOperands(args[2:]):
		return r.method(name, writesElements)
	case ufuncOf(r.object(args[0])) != nil && ufuncOf(r.Object(args[0])).Func == nil && r.areOperands(args[2:]):
		r.Constant(args[0])
		return r.Call(named(host.CallMethod, name), writesElements, args...)
	case name == "resize" || name == "setflags":
	case r.isPlain(args[0]) && r.arePlain(args[2:]), r.isArray(args[0]) && r.isPlain(args[0]) && r.areOperands(args[2:]):
		call := host.CallMethod
		if r.staysLazy(args) {
			call = r.fn
		}
		return r.Call(named(call, name), writesElements, args...)
	}
	if method := r.builtinMethod(args[0], name); method != nil {
		return r.direct(method, ir.AllMemory, slices.Concat(args[:1], args[2:]))
	}
	return nil
}

// containerMethod covers the methods of lists and dicts that need no look-up.
func (r recorder) containerMethod(self val, name string, args []val) val {
	if d, ok := r.deque(self); ok {
		return d.method(name, args)
	}
	x := r.object(self)
	if keysOf(self) != nil {
		x = keysOf(self)
	}
	switch x.(type) {
	case *value.List:
		if name == "append" && len(args) == 1 && r.areComputed(args) {
			return r.appendItem(self, args[0])
		} else if name == "pop" && len(args) == 0 {
			return r.popItem(self)
		} else if name == "extend" && len(args) == 1 && r.extendList(self, args[0]) {
			return r.Ref(nil)
		} else if name == "copy" && len(args) == 0 {
			return r.builtinLeaf(value.ListType, jitcode.Containers, r.sameClass(self))
		}
	case *value.Set:
		if len(args) == 1 {
			return r.setMethod(self, name, args[0])
		}
	case *value.Dict:
		if len(args) == 0 && !self.IsVirtual() {
			return r.viewOf(self, name)
		} else if name == "get" && len(args) == 1 {
			return r.dictItem(self, args, r.Ref(nil))
		} else if name == "get" && len(args) == 2 && r.areComputed(args[1:]) {
			return r.dictItem(self, args[:1], args[1])
		} else if name == "setdefault" && len(args) == 2 {
			return r.setDefault(self, args[0], args[1])
		}
	}
	return nil
}

func (r recorder) isDictOrSet(v val) bool {
	switch r.object(v).(type) {
	case *value.Dict, *value.Set:
		return true
	}
	return false
}

func (r recorder) isRandomGenerator(v val) bool {
	switch r.object(v).(type) {
	case *random.Generator, *random.RandomState:
		return true
	}
	return false
}

// method records the call of a method of a built-in type, which it looks up once.
func (r recorder) method(name string, writes ir.MemorySet) val {
	r.GuardClass(r.args[0])
	if method := r.builtinMethod(r.args[0], name); method != nil {
		if v := r.direct(method, writes, slices.Concat(r.args[:1], r.args[2:])); v != nil {
			return v
		}
	}
	return r.Call(named(r.fn, name), writes, r.args...)
}
