package numpy

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A flatIter is a.flat: the elements in C order, as an iterator and as a sequence.
type flatIter struct {
	array *np.Array
	next  int
	owner *value.Instance // the instance of a subclass that array is in, or nil
}

// part gives elements that were taken from f the class of its owner.
func (f *flatIter) part(r *value.Run, elements any) any {
	if f.owner == nil {
		return elements
	}
	return inherited(r, f.owner, elements)
}

// Next implements value.Iterator.
func (f *flatIter) Next(r *value.Run) (any, bool) {
	if f.next >= f.array.Size() {
		return nil, false
	}
	f.next++
	if h := header(f.array); h.IsPlain() && h.DType().IsNumeric() && h.DType().IsNative() {
		return loadScalar(h.DType(), h.At((f.next-1)*h.DType().ItemSize())), true
	}
	return getItem(r, f.array, coordinates(r, f.array, f.next-1)), true
}

func defineFlat() {
	t := bind.Class[*flatIter]("numpy", "flatiter")
	t.Slots = value.Slots{
		Len:     func(_ *value.Run, x any) int { return x.(*flatIter).array.Size() },
		GetItem: func(r *value.Run, x, index any) any { return x.(*flatIter).part(r, getFlat(r, x, index)) },
		SetItem: setFlat,
		Binary: func(r *value.Run, op value.Op, x, y any) (any, bool) {
			if !(op &^ value.Temp).IsComparison() {
				return nil, false
			}
			return arrayBinary(r, op, x, y)
		},
	}
	bind.Methods(t, func() []row {
		return []row{
			{"copy(self)", func(r *value.Run, f *flatIter) raw { return f.part(r, f.array.Flatten()) }},
			{"__array__(self, dtype=None, /, *, copy=None)", func(r *value.Run, f *flatIter, dt dtype.DType, _ raw) *np.Array {
				return np.AsArray(f.array.Ravel(env(r)), np.WithDType(dt), env(r))
			}},
		}
	})
	bind.Properties(t, func() []row {
		return []row{
			{"base", func(r *value.Run, f *flatIter) raw { return f.part(r, f.array) }},
			{"index", func(f *flatIter) int { return f.next }},
			{"coords", func(r *value.Run, f *flatIter) any { return coordinates(r, f.array, f.next) }},
		}
	})
}

// coordinates turns positions in C order, an int or an array, into an index of a.
func coordinates(r *value.Run, a *np.Array, position any) value.Tuple {
	shape := header(a).Shape()
	index := make(value.Tuple, len(shape))
	for axis := len(shape) - 1; axis > 0; axis-- {
		parts := value.Binary(r, value.DivMod, position, max(shape[axis], 1)).(value.Tuple)
		position, index[axis] = parts[0], parts[1]
	}
	if len(index) > 0 {
		index[0] = position
	}
	return index
}

// flatIndex returns the subscript of a.flat as a slice, an integer or an array.
func flatIndex(r *value.Run, index any) any {
	if parts, ok := index.(value.Tuple); ok && len(parts) < 2 {
		index = append(slices.Clip(parts), value.Slice{})[0]
	}
	switch x := index.(type) {
	case int, value.Slice:
		return x
	case value.EllipsisValue:
		return value.Slice{}
	case bool: // True is the first element, and False none
		if x {
			return 0
		}
		return value.Slice{Stop: 0}
	case nil, value.Tuple:
	default:
		if n, ok := value.AsIndex(x); ok {
			return n
		} else if !isArrayLike(x) && !value.TypeOf(x).IsSubclass(ndarray) {
			break
		}
		at, isArray := toArray(r, x), value.TypeOf(x).IsSubclass(ndarray)
		if kind := at.DType().Kind(); kind == dtype.KindBool && isArray && at.NDim() == 1 || at.DType().IsInteger() {
			return at
		} else if !isArray && (kind == dtype.KindFloat || at.Size() == 0) {
			return bind.FromGo(r, np.AsType(at, dtype.Int64, env(r)))
		}
	}
	value.Raise(value.IndexError, "only an integer, a slice, an ellipsis, an integer array or a boolean vector is a valid index of a flat iterator")
	return nil
}

// locate returns an array and an index of it that select what a.flat[index] does.
func (f *flatIter) locate(r *value.Run, index any) (*np.Array, any) {
	a, index := f.array, flatIndex(r, index)
	if a.NDim() == 1 || header(a).Is(core.CContiguous) {
		return a.Reshape(a.Size()), index
	}
	if _, ok := value.AsIndex(index); ok {
		return a, coordinates(r, a, value.Position("flat", index, a.Size()))
	}
	if s, ok := index.(value.Slice); ok {
		at := s.Indices(a.Size())
		return a, coordinates(r, a, np.Arange(at.Start, at.Stop, at.Step, env(r)))
	}
	return a, coordinates(r, a, getItem(r, np.Arange(a.Size(), env(r)), index))
}

func getFlat(r *value.Run, x, index any) any {
	a, index := x.(*flatIter).locate(r, index)
	selected := getItem(r, a, index)
	if view, ok := selected.(*np.Array); ok && view.Base() != nil {
		return view.Copy()
	}
	return selected
}

// setFlat repeats or cuts the values to fill the selection.
func setFlat(r *value.Run, x, index, item any) {
	if parts, ok := index.(value.Tuple); ok && len(parts) == 0 {
		value.Raise(value.IndexError, "Assigning to a flat iterator with a 0-D index is not supported")
	}
	a, index := x.(*flatIter).locate(r, index)
	selected, ok := getItem(r, a, index).(*np.Array)
	if !ok {
		if _, isList := item.(*value.List); isList {
			value.Raise(value.ValueError, "Error setting single item of array.")
		}
		setItem(r, a, index, item)
		return
	}
	values := np.AsArray(operand(r, item), np.WithDType(a.DType()), env(r)).Reshape(-1)
	header(a).CheckWritable()
	if values.Size() == 0 {
		return
	}
	if values.Size() > 1 {
		values = np.Resize(values, selected.Shape(), env(r))
	}
	setItem(r, a, index, values)
}
