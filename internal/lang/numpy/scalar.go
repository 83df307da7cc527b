package numpy

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A textScalar is an np.str_ or np.bytes_.
type textScalar struct{ item any } // a string or value.Bytes

// scalarSlots are those of every scalar type but void.
func scalarSlots() value.Slots {
	return value.Slots{
		Repr:    func(r *value.Run, x any) string { return arrayprint.New(r.Env).ScalarRepr(header(toArray(r, x))) },
		Str:     func(r *value.Run, x any) string { return arrayprint.New(r.Env).ScalarStr(header(toArray(r, x))) },
		GetItem: func(r *value.Run, x, index any) any { return getItem(r, toArray(r, x), index) },
		Format:  formatScalar, Truth: scalarTruth, Binary: scalarBinary, Unary: arrayUnary,
		Plain: scalarItem, Key: scalarKey, Index: scalarIndex, Attr: scalarAttr,
	}
}

// addTextSlots makes a text scalar a sequence, as str and bytes are.
func addTextSlots(s *value.Slots) {
	s.Len = func(r *value.Run, x any) int { return value.Len(r, scalarItem(r, x)) }
	s.Iter = func(r *value.Run, x any) value.Iterator { return value.Iter(r, scalarItem(r, x)) }
	s.GetItem = func(r *value.Run, x, index any) any { return value.GetItem(r, scalarItem(r, x), index) }
	s.Contains = func(r *value.Run, x, item any) bool { return value.Contains(r, scalarItem(r, x), item) }
}

func defineScalar() {
	value.ScalarTypes = scalarTypes
	value.RegisterFunc(func(s textScalar) *value.Type {
		if _, ok := s.item.(string); ok {
			return scalarTypes[dtype.NumStr]
		}
		return scalarTypes[dtype.NumBytes]
	})
	bind.Methods(number, func() []row { return []row{{"__round__(self, ndigits=None)", roundScalar}} })
	floating.Extend(func() value.Members { return inherit(value.FloatType, "is_integer", "as_integer_ratio") })
	integer.Extend(func() value.Members {
		return inherit(value.IntType, "is_integer", "bit_count", "numerator", "denominator")
	})
	generic.Extend(func() value.Members {
		// These hide the members of float and complex, whose results are Python's numbers.
		m := value.Members{}
		for _, name := range []string{"real", "imag", "conjugate"} {
			m[name] = &value.Property{Get: func(r *value.Run, x any) any {
				v, _ := scalarAttr(r, x, name)
				return v
			}}
		}
		return m
	})
}

func inherit(from *value.Type, names ...string) value.Members {
	m := value.Members{}
	for _, name := range names {
		m[name] = from.Members()[name]
	}
	return m
}

// scalarOf returns the element of a 0-d array as a NumPy scalar.
func scalarOf(r *value.Run, a *np.Array) any {
	h := header(a)
	switch dt := h.DType(); {
	case dt.Kind() == dtype.KindVoid:
		return newVoid(a)
	case dt.HasObject():
		return a.ToList()
	case dt.IsText():
		return textScalar{a.ToList()}
	case h.Is(core.Lazy) || h.Is(core.Mapped) || !dt.IsNative():
		h = header(np.NewArray(a, np.WithDType(dt.Native()), env(r)))
	}
	return loadScalar(h.DType(), h.Data())
}

// scalarArray returns a 0-d array of x, if x is a NumPy scalar.
func scalarArray(r *value.Run, x any) (*np.Array, bool) {
	switch x := x.(type) {
	case value.Scalar:
		a := core.Zeros(r.Env, x.DType, nil, nil)
		storeScalar(x, a.Data())
		return (*np.Array)(a), true
	case textScalar:
		return np.NewArray(x.item, env(r)), true
	case voidScalar:
		return x.Array, true
	}
	return nil, false
}

// scalarItem is x.item().
func scalarItem(r *value.Run, x any) any {
	s, ok := x.(value.Scalar)
	switch {
	case !ok:
		return x.(textScalar).item
	case s.DType == dtype.Float64:
		return math.Float64frombits(s.Bits)
	case s.DType.IsTime():
		return bind.FromGo(r, pythonItems(toArray(r, x)))
	}
	return numberOf(s)
}

func numberOf(s value.Scalar) any { return element.Load(s.DType, s.Data()) }

func scalarTruth(r *value.Run, x any) bool {
	if s, ok := x.(value.Scalar); ok && !s.DType.IsInexact() {
		return s.Bits != 0
	}
	return value.Truth(r, scalarItem(r, x))
}

func scalarKey(r *value.Run, x any) any {
	if s, ok := x.(value.Scalar); ok && s.DType.IsTime() {
		return timeKey(r, s)
	}
	return scalarItem(r, x)
}

func scalarIndex(x any) (any, bool) {
	s, ok := x.(value.Scalar)
	switch {
	case !ok || !s.DType.IsInteger():
		return nil, false
	case s.DType == dtype.Int64:
		return int(s.Bits), true
	}
	return numberOf(s), true
}

func formatScalar(r *value.Run, x any, spec string) string {
	if s, ok := x.(value.Scalar); ok && s.DType.IsTime() {
		return value.Format(r, value.Str(r, x), spec)
	}
	return value.Format(r, scalarItem(r, x), spec)
}

// scalarAttr gives a scalar the attributes and methods of a 0-d array, but for those that need axes.
func scalarAttr(r *value.Run, x any, name string) (any, bool) {
	switch name {
	case "mT", "dot", "partition", "argpartition", "__array_ufunc__", "__array_function__", "__array_finalize__":
		return nil, false
	}
	if _, ok := ndarray.Members()[name]; !ok {
		return nil, false
	}
	a := toArray(r, x)
	if !a.DType().IsRecord() { // a record is a view, and the others are copies
		a.SetWriteable(name != "flags")
	}
	attr, ok := value.LookupAttr(r, a, name)
	method, isMethod := attr.(*value.Method)
	if !isMethod || name == "__array__" {
		return asScalar(r, attr), ok
	}
	return &value.Builtin{Name: name, Data: method, Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
		return asScalar(r, value.Call(r, method, args, kw))
	}}, true
}

func asScalar(r *value.Run, x any) any {
	if a, ok := x.(*np.Array); ok {
		return bind.FromGo(r, a)
	}
	return x
}

func roundScalar(r *value.Run, x, digits raw) any {
	if digits == nil {
		round, _ := builtin.Lookup("round")
		return value.CallWith(r, round, scalarItem(r, x))
	}
	return value.CallWith(r, value.GetAttr(r, x, "round"), digits)
}
