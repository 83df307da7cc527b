package numpy

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

var ndarray = value.ArrayType

func defineNDArray() {
	numpy.Extend(func() value.Members { return value.Members{"ndarray": ndarray} })
	ndarray.Slots = value.Slots{
		Repr:   printed((*arrayprint.Printer).Repr, "array(..., dtype=object)"),
		Str:    printed((*arrayprint.Printer).Str, "..."),
		Len:    func(_ *value.Run, x any) int { return x.(*np.Array).Len() },
		Format: formatArray, Truth: arrayTruth, Iter: iterateArray, Plain: arrayItem, Index: arrayIndex,
		GetItem: getItem, SetItem: setItem,
		Binary: arrayBinary, InPlace: arrayInPlace, Unary: arrayUnary,
		SetAttr: setArrayAttr, Fuses: true,
		Contains: func(r *value.Run, x, item any) bool {
			return value.Truth(r, np.Any(operand(r, value.Binary(r, value.Eq, x, item)), env(r)))
		},
		Key: func(_ *value.Run, x any) any {
			value.RaiseUnhashable(x)
			return nil
		},
	}
	ndarray.Extend(arrayProperties)
}

// printed returns a slot that writes an array, or the text again for one that lies within itself.
func printed(write func(*arrayprint.Printer, *core.Array) string, again string) func(*value.Run, any) string {
	return func(r *value.Run, x any) string {
		a := header(x.(*np.Array))
		if o, ok := r.Env.Objects.(*scriptObjects); ok && a.DType().HasObject() {
			if slices.Contains(o.printing, a) {
				return again
			}
			o.printing = append(o.printing, a)
			defer func() { o.printing = o.printing[:len(o.printing)-1] }()
		}
		return write(arrayprint.New(r.Env), a)
	}
}

func arrayProperties() value.Members {
	m := value.Members{}
	for name, get := range map[string]func(*np.Array) any{
		"shape":    func(a *np.Array) any { return value.TupleOf(header(a).Shape()) },
		"strides":  func(a *np.Array) any { return value.TupleOf(header(a).Strides()) },
		"ndim":     func(a *np.Array) any { return a.NDim() },
		"size":     func(a *np.Array) any { return a.Size() },
		"itemsize": func(a *np.Array) any { return a.ItemSize() },
		"nbytes":   func(a *np.Array) any { return a.NBytes() },
		"dtype":    dtypeOf,
		"T":        func(a *np.Array) any { return a.T() },
		"mT":       func(a *np.Array) any { return a.MT() },
		"real":     func(a *np.Array) any { return a.Real() },
		"imag":     func(a *np.Array) any { return a.Imag() },
		"flags":    func(a *np.Array) any { return arrayFlags{a} },
		"flat":     func(a *np.Array) any { return &flatIter{array: a} },
		"device":   func(*np.Array) any { return "cpu" },
		"base": func(a *np.Array) any {
			if a.Base() == nil {
				return nil
			}
			return a.Base()
		},
	} {
		m[name] = &value.Property{Get: func(_ *value.Run, x any) any { return get(x.(*np.Array)) }}
	}
	return m
}

func setArrayAttr(r *value.Run, x any, name string, v any) bool {
	a := x.(*np.Array)
	switch name {
	case "shape":
		checkReshapable(r)
		reshaped := value.CallWith(r, value.GetAttr(r, a, "reshape"), v).(*np.Array)
		if a.Size() > 0 && !core.MayOverlap(header(a), header(reshaped)) {
			value.Raise(value.AttributeError, "Incompatible shape for in-place modification. Use `.reshape()` to make a copy with the desired shape.")
		}
		header(a).Become(header(reshaped))
	case "dtype":
		checkReshapable(r)
		header(a).Become(header(value.CallWith(r, value.GetAttr(r, a, "view"), toDType(r, v)).(*np.Array)))
	case "strides":
		header(a).Become(header(a).CheckedView(a.DType(), 0, a.Shape(), spreadInts(r, value.Tuple{v})))
	case "real":
		a.Real().Set(operand(r, v))
	case "imag":
		if a.DType().Kind() != dtype.KindComplex {
			value.Raise(value.TypeError, "array does not have imaginary part to set")
		}
		a.Imag().Set(operand(r, v))
	case "flat":
		setFlat(r, &flatIter{array: a}, value.Slice{}, v)
	default:
		return false
	}
	return true
}

func formatArray(r *value.Run, x any, spec string) string {
	if a := x.(*np.Array); a.NDim() == 0 {
		r.Enter() // an object array may hold itself
		defer r.Leave()
		return value.Format(r, scalarOf(r, a), spec)
	}
	if spec != "" {
		value.Raise(value.TypeError, "unsupported format string passed to numpy.ndarray.__format__")
	}
	return value.Str(r, x)
}

func arrayTruth(r *value.Run, x any) bool {
	a := x.(*np.Array)
	switch {
	case a.Size() == 0:
		value.Raise(value.ValueError, "The truth value of an empty array is ambiguous. Use `array.size > 0` to check that an array is not empty.")
	case a.Size() > 1:
		value.Raise(value.ValueError, "The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()")
	}
	return r.Env.Objects.Truth(scalarOf(r, a.Reshape()))
}

func iterateArray(_ *value.Run, x any) value.Iterator {
	if x.(*np.Array).NDim() == 0 {
		value.Raise(value.TypeError, "iteration over a 0-d array")
	}
	return &value.SeqIter{Seq: x}
}

func arrayItem(r *value.Run, x any) any {
	if x.(*np.Array).NDim() > 0 {
		value.Raise(value.TypeError, "only 0-dimensional arrays can be converted to Python scalars")
	}
	if a := x.(*np.Array); a.DType() == dtype.Object {
		r.Enter()
		defer r.Leave()
		return value.Plain(r, a.ToList())
	}
	return bind.FromGo(r, pythonItems(x.(*np.Array)))
}

func arrayIndex(x any) (any, bool) {
	if a := x.(*np.Array); a.NDim() == 0 && a.DType().IsInteger() {
		return a.ToList(), true
	}
	return nil, false
}
