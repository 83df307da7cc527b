package numpy

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A voidScalar is an np.void. That of a record views the array that it came from.
type voidScalar struct{ Array *np.Array }

// newVoid returns the scalar for a 0-d array of records or raw bytes.
func newVoid(a *np.Array) any {
	if !a.DType().IsRecord() {
		a = a.Copy()
	}
	return voidScalar{a}
}

func defineVoid() {
	t := scalarTypes[dtype.NumVoid]
	value.Register[voidScalar](t)
	t.Slots = value.Slots{
		Repr:  scalarSlots().Repr,
		Str:   scalarSlots().Str,
		Attr:  scalarAttr,
		Plain: func(r *value.Run, x any) any { return toList(r, toArray(r, x)) },
		Len:   func(r *value.Run, x any) int { return toArray(r, x).DType().NumFields() },
		Truth: func(r *value.Run, x any) bool { return np.Item[int](np.CountNonzero(toArray(r, x))) != 0 },
		Iter:  voidIter,
		GetItem: func(r *value.Run, x, index any) any {
			if name, ok := voidIndex(x, index).(string); ok && x.(voidScalar).Array.DType().IsRecord() {
				return bind.FromGo(r, x.(voidScalar).Array.Field(name))
			}
			return asScalar(r, value.GetItem(r, toArray(r, x), voidIndex(x, index)))
		},
		SetItem: func(r *value.Run, x, index, item any) { value.SetItem(r, toArray(r, x), voidIndex(x, index), item) },
		Binary: func(r *value.Run, op value.Op, x, y any) (any, bool) {
			return value.Binary(r, op, voidAsArray(x), voidAsArray(y)), true
		},
		Key: func(_ *value.Run, x any) any {
			a := x.(voidScalar).Array
			if a.DType().IsRecord() {
				value.Raise(value.TypeError, "unhashable type: 'writeable void-scalar'")
			}
			return a.ToList()
		},
	}
	bind.Constructor(t, row{"void(length_or_data, /, dtype=None)", makeVoid})
}

func voidAsArray(x any) any {
	if v, ok := x.(voidScalar); ok {
		return v.Array
	}
	return x
}

// voidIndex turns the position of a field into its name.
func voidIndex(x, index any) any {
	if _, ok := value.AsIndex(index); ok {
		return fieldAt(x.(voidScalar).Array.DType(), index).Name
	}
	return index
}

func voidIter(r *value.Run, x any) value.Iterator {
	a := x.(voidScalar).Array
	var fields value.Tuple
	for _, name := range a.DType().Names() {
		fields = append(fields, bind.FromGo(r, a.Field(name)))
	}
	return value.Iter(r, fields)
}

func makeVoid(r *value.Run, x raw, dt dtype.DType) *np.Array {
	if _, isLength := value.AsIndex(x); isLength && dt.IsZero() {
		if value.Int(x) < 0 {
			value.Raise(value.OverflowError, "size must be non-negative")
		}
		return np.Full(nil, nil, np.WithDType(dtype.Void(value.Int(x))), env(r))
	}
	if _, isText := x.(string); isText && dt.IsZero() {
		value.Raise(value.TypeError, "A bytes-like object is required, not 'str'")
	} else if dt.IsZero() {
		dt = dtype.Void(0)
	}
	if dt.Kind() != dtype.KindVoid {
		value.Raise(value.TypeError, "void: descr must be a `void` dtype that is not a subarray dtype (structured or unstructured)")
	}
	return np.NewArray(operandFor(r, x, dt), np.WithDType(dt), env(r))
}

// Export implements value.Exporter.
func (v voidScalar) Export(*value.Run) *np.Array { return v.Array }
