package rules

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// The special methods of instances, inlined in the place of the operations that call them.

func (o instance) callOperator(op value.Op, side value.Side, other ...val) val {
	return o.callHook(o.class().Operator(op, side), append([]val{o.self}, other...)...)
}

// An attempt is a method of an operator that has been called, and may give NotImplemented.
type attempt struct {
	op       value.Op
	side     value.Side
	first    bool // it is the Right one of a subclass, which goes before the Left one
	inverted bool // __eq__ stands in for __ne__
}

// try inlines the method of o for x op y.
func (o instance) try(a attempt, x, y val) val {
	op, other, run := a.op, y, o.run
	if a.side == value.Right {
		other = x
	}
	if a.inverted = op == value.Ne && o.class().Operator(op, a.side) == nil; a.inverted {
		op = value.Eq
	}
	return o.then(a, tracer.Continuation{
		Run: func(saved []any, call func() any) jitcode.Value {
			v := call()
			if value.IsNotImplemented(v) {
				v = value.BinaryAfter(run, a.op, a.side, a.first, saved[0], saved[1])
			} else if a.inverted {
				v = !value.Truth(run, v)
			}
			return jitcode.RefValue(v)
		},
		Record: o.recording(func(r recorder, _ []val, result val) val {
			if !result.IsVirtual() && r.HasType(result, value.NotImplemented) {
				return nil
			} else if a.inverted {
				return notRule(r, []val{result})
			}
			return result
		}),
	}, func(r recorder) val {
		o.recorder = r
		return o.callOperator(op, a.side, other)
	}, x, y)
}

// hasOperator reports whether a side has any method for op.
func (o instance) hasOperator(op value.Op, side value.Side) bool {
	return o.class().Operator(op, side) != nil || op == value.Ne && o.class().Operator(value.Eq, side) != nil
}

// overloaded follows value.Binary as far as the first method that it calls.
func (r recorder) overloaded(op value.Op, x, y val) val {
	if r.mapOf(x) == nil && r.mapOf(y) == nil {
		return nil
	}
	left, isLeft := r.instance(x)
	right, isRight := r.instance(y)
	tx, ty := r.typeOf(x), r.typeOf(y)
	switch {
	case tx == nil || ty == nil || isRight && tx != ty && ty.IsSubclass(tx) && !isLeft:
	case isRight && tx != ty && ty.IsSubclass(tx) && (op.IsComparison() || !value.Is(right.class().Operator(op, value.Right), left.class().Operator(op, value.Right))):
		if right.hasOperator(op, value.Right) {
			return right.try(attempt{op: op, side: value.Right, first: true}, x, y)
		} else if left.hasOperator(op, value.Left) {
			return left.try(attempt{op: op, side: value.Left}, x, y)
		}
	case isLeft && left.hasOperator(op, value.Left):
		return left.try(attempt{op: op, side: value.Left}, x, y)
	case !isLeft && (right.layout.Wraps() || tx != value.NoneType && !r.isNumber(x) || r.isScalar(x) && (right.class().Find("__array__") != nil || right.class().Find("__array_ufunc__") != nil)):
	case isRight && right.hasOperator(op, value.Right) && (tx != ty || op.IsComparison()):
		return right.try(attempt{op: op, side: value.Right}, x, y)
	case (op == value.Eq || op == value.Ne) && (isLeft || tx == value.NoneType) && (isRight || ty == value.NoneType):
		return boxBool(r.Bool(r.Identical(x, y) == (op == value.Eq)))
	}
	return nil
}

func (r recorder) isScalar(v val) bool { return r.isNumber(v) && r.boxOf(v).Tagged }

func (r recorder) augmented(op value.Op, x, y val) val {
	if o, ok := r.instance(x); ok && o.class().Operator(op, value.Augmented) != nil {
		if !r.areComputed([]val{y}) {
			return nil
		}
		return o.try(attempt{op: op, side: value.Augmented}, x, y)
	} else if !ok && !r.isNumber(x) {
		return nil
	}
	return r.overloaded(op, x, y)
}

// key returns the indices of a subscript as one value, or nil.
func (r recorder) key(indices []val) val {
	if len(indices) == 1 {
		return indices[0]
	}
	return makeTuple(r, indices)
}

func (o instance) getItem(args []val) val {
	key := o.key(args[1:])
	if key == nil {
		return nil
	}
	inner := o.unwrapped("__getitem__")
	if d, _ := o.class().Special("__getitem__").(*value.Descriptor); d != nil && d.Owner == value.ArrayType && d.Name == "__getitem__" {
		if inner = o.get(0); o.isElementOf(inner, args[1:]) {
			return getItem(o.recorder, append([]val{inner}, args[1:]...))
		}
		return nil // a view has the class of the instance
	} else if inner == nil {
		return o.callSpecial("__getitem__", key)
	} else if s, ok := o.search(inner, args[1:]); ok && !o.Holds(s.found) {
		return o.callSpecial("__missing__", key)
	}
	return getItem(o.recorder, append([]val{inner}, args[1:]...))
}

// isElementOf reports whether indices select one number of an array, which no subclass has a say in.
func (r recorder) isElementOf(v val, indices []val) bool {
	a, ok := r.array(v)
	return ok && r.isElement(a, r.splitIndices(indices))
}

func (o instance) setItem(args []val) val {
	if inner := o.unwrapped("__setitem__"); inner != nil && o.isNumber(args[1]) && o.isElementOf(inner, args[2:]) {
		return o.setArrayItem(inner, args[1], o.splitIndices(args[2:]))
	} else if inner != nil {
		return o.storeInDict(inner, args[2:], args[1])
	} else if key := o.key(args[2:]); key != nil {
		return o.callSpecial("__setitem__", key, args[1])
	}
	return nil
}

func (o instance) unpack(args []val) val {
	if inner := o.unwrapped("__iter__"); inner != nil && !o.isArray(inner) {
		return unpack(o.recorder, []val{inner, args[1]})
	}
	return nil
}

// convert inlines a special method, whose result run converts, or else record does.
func (o instance) convert(key any, name string, args []val, run func(result any) jitcode.Value, record func(r recorder, result val) val) val {
	return o.then(key, tracer.Continuation{
		Run:    func(_ []any, call func() any) jitcode.Value { return run(call()) },
		Record: o.recording(func(r recorder, _ []val, result val) val { return record(r, result) }),
	}, func(r recorder) val {
		o.recorder = r
		return o.callSpecial(name, args...)
	})
}

func (o instance) contains(args []val) val {
	if inner := o.unwrapped("__contains__"); inner != nil {
		return o.isIn(args[0], inner)
	}
	run := o.run
	return o.convert("__contains__", "__contains__", args[:1],
		func(result any) jitcode.Value { return jitcode.RefValue(value.Truth(run, result)) },
		func(r recorder, result val) val {
			if holds, ok := r.truth(result); ok {
				return boxBool(holds)
			}
			return nil
		})
}

// checkedLength returns what __len__ gave, under guards, if it is a length.
func (r recorder) checkedLength(result val) (ir.Ref, bool) {
	n, ok := r.index(result)
	return n, ok && !r.Holds(r.Op(ir.Lt, n, r.Int(0)))
}

func (o instance) length() val {
	if inner := o.unwrapped("__len__"); inner != nil {
		return length(o.recorder, []val{inner})
	}
	return o.convert("__len__", "__len__", nil,
		func(result any) jitcode.Value { return jitcode.RefValue(value.CheckLen(result)) },
		func(r recorder, result val) val {
			if n, ok := r.checkedLength(result); ok {
				return boxInt(n)
			}
			return nil
		})
}

func (o instance) hashValue() val {
	run := o.run
	return o.convert("__hash__", "__hash__", nil,
		func(result any) jitcode.Value { return jitcode.RefValue(value.CheckHash(run, result)) },
		func(r recorder, result val) val {
			if result = r.Unbox(result); result.Box != intBox || r.Holds(r.Op(ir.Eq, result.Parts[0], r.Int(-1))) {
				return nil
			}
			return result
		})
}

// truthValue is the rule for both host.Truth and host.Not.
func (o instance) truthValue([]val) val {
	fn, name := o.fn, "__bool__"
	give := func(r recorder, holds ir.Ref) val {
		if fn == host.Not {
			return boxBool(r.Op(ir.Not, holds))
		}
		return tracer.Scalar(r.Convert(holds, ir.I64))
	}
	if o.class().Special(name) == nil {
		name = "__len__"
	}
	if o.class().Special(name) == nil && !o.layout.Wraps() {
		return give(o.recorder, o.Bool(true))
	} else if inner := o.unwrapped(name); inner != nil {
		if holds, ok := o.truth(inner); ok {
			return give(o.recorder, holds)
		}
		return nil
	}
	return o.convert([2]any{fn, name}, name, nil, func(result any) jitcode.Value {
		holds := name == "__len__" && value.CheckLen(result) != 0 || name == "__bool__" && value.CheckBool(result)
		if fn == host.Not {
			return jitcode.RefValue(!holds)
		}
		return jitcode.BoolValue(holds)
	}, func(r recorder, result val) val {
		if name == "__bool__" && r.boxOf(result) == boolBox {
			return give(r, r.Unbox(result).Parts[0])
		} else if n, ok := r.checkedLength(result); ok && name == "__len__" {
			return give(r, r.Op(ir.Ne, n, r.Int(0)))
		}
		return nil
	})
}
