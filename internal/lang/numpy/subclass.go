package numpy

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// An instance of a subclass of ndarray is a *value.Instance around a header that nothing else holds. So no
// fast path, and no trace, takes it for a plain array. What it inherits runs on that header, and an array
// that comes out gets the class and a call of __array_finalize__.

func defineSubclasses() {
	s := &value.Subclassing
	s.New, s.Call, s.Get, s.Operator, s.Convert = newSubarray, callInherited, getInherited, foreignOperator, offeredArray
	s.Element = asElement
	ndarray.Extend(func() value.Members {
		m := value.Functions(
			value.Whole(value.Def("view(self, dtype=None, type=None)", view)),
			value.Def("_set_shape(self, shape, /)", func(r *value.Run, a []any) any { r.Flush(); setArrayAttr(r, a[0], "shape", a[1]); return nil }),
			value.Whole(value.Def("__array_finalize__(self, obj, /)", func(*value.Run, []any) any { return nil })),
			value.Whole(value.Def("__array_wrap__(self, array, context=None, return_scalar=False, /)", arrayWrap)),
			value.Whole(value.Def("__array__(self, dtype=None, /, *, copy=None)", func(r *value.Run, a []any) any {
				return value.Call(r, value.GetAttr(r, numpy, "asarray"), []any{a[0], orNone(a[1])}, []value.Keyword{{Name: "copy", Value: orNone(a[2])}})
			})))
		m["view"].(*value.Builtin).KeepsNothing = true
		m["__array_priority__"] = &value.Property{Get: func(*value.Run, any) any { return 0.0 }}
		return m
	})
	ndarray.Extend(picklingMethods)
	generic.Extend(func() value.Members {
		return bind.With(value.Members{"__array_priority__": scalarPriority},
			value.Def("__array_wrap__(self, array, context=None, return_scalar=None, /)", func(r *value.Run, a []any) any {
				if array := target(a[1]); array.NDim() == 0 && (!value.Given(a[3]) || value.Truth(r, a[3])) {
					return scalarOf(r, array)
				}
				return a[1]
			}))
	})
	bind.Module("numpy._arrays").Extend(subclassTools)
	bind.Scripted(numpy, "numpy._matrix", "matrix", "asmatrix", "bmat")
	bind.Scripted(numpy, "numpy._novalue", "_NoValue")
	bind.Scripted(numpy, "numpy._memmap", "memmap")
	bind.Scripted(numpy, "numpy.rec", "recarray", "record")
	for _, name := range []string{"numpy.lib.mixins", "numpy.matlib", "numpy.rec"} {
		bind.ScriptedModule(name)
	}
}

// plainArray returns the array in an instance of a subclass, and any other x as it is.
func plainArray(x any) any {
	if value.AsSubarray(x) != nil {
		return value.Unwrap(x)
	}
	return x
}

// holds reports whether x is an instance of a subclass around a.
func holds(x any, a *np.Array) bool { return value.AsSubarray(x) != nil && value.Unwrap(x) == any(a) }

func sameView(a *np.Array) *np.Array { return a.View(dtype.DType{}) }

func isArrayClass(x any) bool {
	t, ok := x.(*value.Type)
	return ok && t.IsSubclass(ndarray)
}

func arrayClass(x any) *value.Type {
	if !isArrayClass(x) {
		value.Raise(value.ValueError, "Type must be a sub-type of ndarray type")
	}
	return x.(*value.Type)
}

// adopt gives a class to a header that nothing else holds, and finalizes it from parent, which may be None.
func adopt(r *value.Run, class *value.Type, a *np.Array, parent any) any {
	if class == ndarray {
		return a
	}
	o := bare(class, a, parent)
	method, _ := class.Lookup("__array_finalize__")
	if _, isDefault := method.(*value.Descriptor); method != nil && !isDefault {
		value.CallWith(r, method, o, parent)
	}
	return o
}

// bare is adopt for a subclass, without the call of __array_finalize__.
func bare(class *value.Type, a *np.Array, parent any) *value.Instance {
	if class == ndarray {
		value.Raise(value.TypeError, "the class must be a subclass of ndarray")
	}
	o := class.Wrap(a)
	if a.Base() != nil {
		o.Fields[value.BaseField].Set(baseFor(class, a, parent))
	}
	return o
}

// baseFor returns the base of a view. As in NumPy, a chain of views is cut short only among arrays of one class.
func baseFor(class *value.Type, view *np.Array, parent any) any {
	from, ok := plainArray(parent).(*np.Array)
	if !ok || cmp.Or(from.Base(), from) != view.Base() {
		return view.Base()
	}
	if o := value.AsSubarray(parent); o != nil {
		if base := o.Fields[value.BaseField].Get(); value.TypeOf(base) == class {
			return base
		}
	}
	return parent
}

func newSubarray(r *value.Run, class *value.Type, args []any, kw []value.Keyword) any {
	return adopt(r, class, value.Call(r, ndarray, slices.Clone(args), kw).(*np.Array), nil)
}

// view is a.view, which also takes a class in place of the dtype.
func view(r *value.Run, args []any) any {
	self, dt, class := args[0], orNone(args[1]), orNone(args[2])
	if isArrayClass(dt) {
		if class != nil {
			value.Raise(value.ValueError, "Cannot specify output type twice.")
		}
		dt, class = nil, dt
	}
	if class == nil {
		class = value.TypeOf(self)
	}
	var elements dtype.DType
	if dt != nil {
		elements = toDType(r, dt)
	}
	return adopt(r, arrayClass(class), target(self).View(elements), self)
}

func arrayWrap(r *value.Run, args []any) any {
	self, a := args[0], target(args[1])
	switch class := value.TypeOf(self); {
	case (class == ndarray || class.Decays()) && a.NDim() == 0 && bind.Flag(r, args[3]):
		return scalarOf(r, a)
	case class == value.TypeOf(args[1]), class.Decays():
		return args[1]
	default:
		return adopt(r, class, sameView(a), self)
	}
}

// inherited gives the class of self to what one of its methods or properties made.
func inherited(r *value.Run, self *value.Instance, result any) any {
	a, ok := result.(*np.Array)
	switch {
	case ok && holds(self, a):
		return self
	case !ok || self.Type().Decays() && !header(a).Is(core.Mapped):
		return result
	}
	return adopt(r, self.Type(), a, self)
}

func getInherited(r *value.Run, self *value.Instance, name string) any {
	switch name {
	case "base":
		return self.Fields[value.BaseField].Get()
	case "flat":
		return &flatIter{array: target(self), owner: self}
	}
	attr := value.GetAttr(r, value.Unwrap(self), name)
	if d, isRecord := attr.(*value.DType); isRecord { // which is made afresh
		class, _ := self.Type().Lookup("_record_type")
		d.Scalar, _ = class.(*value.Type)
	}
	return inherited(r, self, attr)
}

// plainMethods give plain arrays, whatever the class of the receiver.
const plainMethods nameSet = "searchsorted item tolist"

var unaryMethods = map[string]value.Op{"__neg__": value.Neg, "__pos__": value.Pos, "__invert__": value.Invert, "__abs__": value.Abs}

func callInherited(r *value.Run, self *value.Instance, name string, args []any, kw []value.Keyword) (any, bool) {
	a := value.Unwrap(self).(*np.Array)
	op, isUnary := unaryMethods[name]
	member, _ := ndarray.Members()[name].(*value.Builtin)
	r.Settle(args)
	switch n := len(args) + len(kw); {
	case name == "__getitem__" && n == 1 && len(kw) == 0:
		return itemOf(r, self, args[0]), true
	case name == "__iter__" && n == 0 && a.NDim() > 0:
		return &value.SeqIter{Seq: self}, true
	case name == "__repr__" && n == 0:
		return arrayprint.New(r.Env).NamedRepr(header(a), self.Type().Name), true
	case isUnary && n == 0:
		return value.CallWith(r, operatorUfunc(op), self), true
	case member == nil || member.IsWhole():
		return nil, false
	case name[0] != '_' && !self.Type().Decays() && ruleFor(r, ndarray.Name, name) != nil:
		return implement(r, member, ndarray.Name, append([]any{self}, args...), kw), true
	}
	args = append([]any{a}, args...)
	result := callPlain(r, member, args, kw)
	if plainMethods.has(name) || outOf(member, args, kw) != nil {
		return result, true
	}
	return inherited(r, self, result), true
}

// itemOf is self[index]. An element keeps its own type, even if it is an array within an array of objects.
func itemOf(r *value.Run, self *value.Instance, index any) any {
	a := value.Unwrap(self).(*np.Array)
	result := getItem(r, a, index)
	parts := subscripts(index)
	if len(parts) == a.NDim() && !slices.ContainsFunc(parts, func(x any) bool { _, ok := value.AsIndex(x); return !ok || x == true || x == false }) {
		return result
	} else if result == any(a) {
		result = sameView(a)
	}
	return inherited(r, self, result)
}

// asElement lets an instance without axes say what float it is as an element. A masked one is NaN.
func asElement(r *value.Run, x any) any {
	a, _ := plainArray(x).(*np.Array)
	if value.AsSubarray(x) == nil || a.NDim() > 0 || a.DType().Kind() != dtype.KindFloat || !overrides(x, "__float__") {
		return x
	}
	f := bind.Send(r, x, "__float__")
	if a.DType() == dtype.Float64 {
		return f
	}
	return np.AsArray(operand(r, f), np.WithDType(a.DType()), env(r))
}

// joinedAs gives an array that was joined from parts the class of the first with the highest priority.
func joinedAs(r *value.Run, joined *np.Array, parts []any) any {
	class, highest := ndarray, 0.0
	for _, part := range parts {
		if value.AsSubarray(part) != nil && priorityOf(r, part, 0) > highest {
			class, highest = value.TypeOf(part), priorityOf(r, part, 0)
		}
	}
	return adopt(r, class, joined, nil)
}

// elementOf is asElement for one that is stored in an array of dtype dt.
func elementOf(r *value.Run, x any, dt dtype.DType) any {
	if dt.IsInteger() && target(x).NDim() == 0 && overrides(x, "__int__") {
		return bind.Send(r, x, "__int__")
	}
	return asElement(r, x)
}
