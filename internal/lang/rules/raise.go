package rules

import (
	"unsafe"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Exceptions that programs expect. A trace follows those to their handlers.

// throw raises a new exception at an instruction that IsCaught.
func (r recorder) throw(exception func(c *jitcode.Call) *value.Exception, args ...val) val {
	run := r.run
	return r.Throw(r.New(&jitcode.Func{Name: "raising", Why: host.InExceptions, Call: func(c *jitcode.Call) jitcode.Value {
		e := exception(c)
		run.Raising(e)
		return jitcode.RefValue(e)
	}}, args...))
}

// tryParsing is int(text) or float(text), within a try statement.
func (r recorder) tryParsing(t *value.Type, text val) val {
	run, failure := r.run, new(*value.Exception) // no snapshot would keep it alive between the two calls
	number := r.New(&jitcode.Func{Name: t.Name, Reach: jitcode.Operands, Call: func(c *jitcode.Call) (v jitcode.Value) {
		if v.Ref, *failure = value.ParseNumber(run, t, c.R[0].(string)); *failure != nil {
			return jitcode.Value{}
		}
		return v
	}}, r.sameClass(text))
	if r.HasType(number, nil) {
		return r.throw(func(*jitcode.Call) *value.Exception { return *failure })
	}
	return number
}

// tryDividing is a division of Python's real numbers by zero, within a try statement.
func (r recorder) tryDividing(op value.Op, x, y val) val {
	isReal := func(v val) bool { return r.boxOf(v) == intBox || r.boxOf(v) == floatBox }
	if op != value.Div && op != value.FloorDiv && op != value.Mod || !r.IsCaught() || !isReal(x) || !isReal(y) {
		return nil
	} else if n, _ := r.numbers(x, y); r.Holds(r.nonzero(n[1])) {
		return nil
	}
	return r.throw(func(*jitcode.Call) *value.Exception { return value.DivisionByZero() })
}

// trySubscript is a key that a dict lacks or an index outside a list, within a try statement.
func (r recorder) trySubscript(container val, indices []val) val {
	if _, isList := r.object(container).(*value.List); isList && len(indices) == 1 {
		i, ok := r.index(indices[0])
		if n := r.openList(container).length(); !ok || r.Holds(r.Below(r.Op(ir.Add, i, n), r.Op(ir.Add, n, n))) {
			return nil
		}
		return r.throw(func(*jitcode.Call) *value.Exception { return value.OutOfRange("list") })
	}
	s, ok := r.search(container, indices)
	if key := r.key(indices); ok && key != nil && !r.Holds(s.found) {
		return r.throw(func(c *jitcode.Call) *value.Exception {
			return &value.Exception{Class: value.KeyError, Args: value.Tuple{c.R[0]}}
		}, key)
	}
	return nil
}

// classOfException returns the class of an exception, under a guard.
func (r recorder) classOfException(v val) *value.Type {
	e := r.Object(v).(*value.Exception)
	r.Ref(e.Class) // keeps that address taken
	r.GuardValue(r.Read(ir.U64, r.GuardClass(v), unsafe.Offsetof(e.Class), ir.Immutable))
	return e.Class
}

func matches(r recorder, args []val) val {
	class, wanted := r.classOfException(args[0]), r.smallTuple(args[1])
	if wanted == nil {
		wanted = args[1:]
	}
	found := false
	for _, v := range wanted {
		t, ok := r.object(v).(*value.Type)
		if !ok || !t.IsSubclass(value.BaseException) {
			return nil
		}
		r.Constant(v)
		found = found || class.IsSubclass(t)
	}
	return tracer.Scalar(r.Int(arith.OneIf(found)))
}
