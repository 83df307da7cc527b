package rules

import (
	"slices"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/stdlib/pycollections"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// The built-ins that may run script code, and so have no promises to make.

// direct calls the body of a built-in that the caller has guarded, which spares Go the search for it and for its arguments.
func (r recorder) direct(fn any, writes ir.MemorySet, args []val) val {
	body, ok := value.BodyOf(fn, len(args))
	if !ok || slices.ContainsFunc(args, r.mayBeLazy) {
		return nil
	}
	run, args := r.run, r.padded(args, body)
	return r.Call(&jitcode.Func{Name: nameOf(fn), Call: func(c *jitcode.Call) jitcode.Value {
		value.ForceAll(run, c.R)
		return jitcode.RefValue(run.Remember(body.Run(run, c.R), c.R))
	}}, writes, args...)
}

// mayBeLazy reports whether v is an array in this run. A host function may borrow one, where a body would let it escape.
func (r recorder) mayBeLazy(v val) bool {
	_, isLazy := r.object(v).(*value.Virtual)
	return isLazy || r.isArray(v)
}

func (r recorder) padded(args []val, body value.Body) []val {
	return slices.Concat(args, slices.Repeat([]val{r.Ref(value.Absent)}, body.Size-len(args)))
}

// builtinMethod returns the method of a built-in container, under guards, or nil.
func (r recorder) builtinMethod(self val, name string) *value.Builtin {
	x := r.object(self)
	switch x.(type) {
	case *value.List, *value.Dict, *value.Set, value.Tuple, string, value.Bytes, *value.ByteArray, *pycollections.Ring:
	default:
		return nil
	}
	method, _ := value.TypeOf(x).Members()[name].(*value.Builtin)
	if method == nil || method.Static {
		return nil
	}
	if p := r.GuardClass(self); value.TypeOf(x) == value.SetType || value.TypeOf(x) == value.FrozenSetType {
		r.GuardValue(r.Read(ir.Bool, p, value.SetFrozenOffset, ir.Immutable))
	}
	return method
}

// drive inlines the driver of a function of heapq, where the items are compared by script code.
func (r recorder) drive(fn val, b *value.Builtin, args []val) val {
	d, ok := b.Data.(value.Driver)
	if !ok || len(args) != 2-arith.OneIf(d == value.HeapPopDriver) || !r.Native() {
		return nil
	}
	heap, _ := r.object(args[0]).(*value.List)
	if heap == nil || len(heap.Items) == 0 || value.TypeOf(heap.Items[0]).Class == nil {
		return nil
	}
	r.Constant(fn)
	if n := r.openList(args[0]).length(); d != value.HeapPushDriver && r.Holds(r.Op(ir.Eq, n, r.Int(0))) {
		return nil
	}
	if r.drivers[d] == nil {
		r.drivers[d] = r.run.NewDriver(d)
	}
	return r.inline(r.Ref(r.drivers[d]), args, nil)
}

// recall gives what functools.cache holds for some arguments, if it does.
func (r recorder) recall(fn val, args []val) val {
	if !pycollections.IsPlainCache(r.object(fn)) || len(args) == 0 || !r.Native() {
		return nil
	}
	if _, isText := r.object(args[0]).(string); len(args) == 1 && !isText && r.Unbox(args[0]).Box != intBox {
		args = []val{makeTuple(r, args)}
	} else if len(args) == 1 {
		r.sameClass(args[0])
	}
	if args[0] == nil {
		return nil
	}
	// A cache never changes its kind, but the next may be of another.
	p := r.GuardClass(fn)
	r.GuardValue(r.Read(ir.Bool, p, pycollections.PlainOffset, ir.Immutable))
	item := r.dictItem(r.dictAt(p, pycollections.ResultsOffset), args, nil)
	if item != nil {
		r.increase(p, pycollections.HitsOffset, r.Int(1))
	}
	return item
}
