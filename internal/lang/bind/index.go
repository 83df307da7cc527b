package bind

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/element"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func subscripts(index any) []any {
	switch t := index.(type) {
	case value.Tuple:
		return t
	case *value.NamedTuple:
		return t.Items
	}
	return []any{index}
}

// indices converts a subscript to the arguments of np.Array.Index.
func indices(r *value.Run, index any) []any {
	all := slices.Clone(subscripts(index))
	for i, x := range all {
		all[i] = toIndex(r, x)
	}
	return all
}

func toIndex(r *value.Run, x any) any {
	switch v := x.(type) {
	case int, nil, *np.Array:
		return x
	case value.Slice:
		return toSlice(v)
	case value.EllipsisValue:
		return np.Ellipsis
	case textScalar:
		return scalarItem(r, x)
	case uint:
		return value.Int(x)
	case value.Scalar:
		if v.DType.IsInteger() {
			return value.Int(x)
		}
	}
	if !isArrayLike(x) {
		value.Raise(value.IndexError, "only integers, slices, ellipsis, newaxis and integer or boolean arrays are valid indices, not %s", value.TypeName(x))
	}
	return operand(r, x)
}

func toSlice(s value.Slice) (converted np.Slice) {
	switch {
	case s.Start != nil && s.Stop != nil:
		converted = np.Span(value.SliceBound(s.Start), value.SliceBound(s.Stop))
	case s.Start != nil:
		converted = np.From(value.SliceBound(s.Start))
	case s.Stop != nil:
		converted = np.To(value.SliceBound(s.Stop))
	}
	if s.Step != nil {
		return converted.Step(value.SliceBound(s.Step))
	}
	return converted
}

// elementAt returns the address of the number that index selects, or nil if it selects
// anything else or is out of range.
func elementAt(h *core.Array, index any) unsafe.Pointer {
	positions, several := index.(value.Tuple)
	if !several {
		positions = value.Tuple{index}
	}
	if len(positions) != h.NDim() || !h.DType().IsNumeric() || !h.DType().IsNative() || h.Is(core.Mapped) {
		return nil
	}
	offset, strides := 0, h.Strides()
	for axis, n := range h.Shape() {
		i, ok := asInt64(positions[axis])
		if i < 0 {
			i += n
		}
		if !ok || uint(i) >= uint(n) {
			return nil
		}
		offset += i * strides[axis]
	}
	return h.At(offset)
}

func getItem(r *value.Run, x, index any) any {
	a := x.(*np.Array)
	if p := elementAt(header(a), index); p != nil {
		return loadScalar(a.DType(), p)
	}
	all := indices(r, index)
	result := a.Index(all...)
	if result.NDim() > 0 || slices.ContainsFunc(all, keepsArray) {
		return result
	}
	return scalarOf(r, result)
}

// keepsArray reports whether an index gives an array even when no axis is left.
func keepsArray(index any) bool {
	switch index.(type) {
	case np.Marker, string, []any:
		return true
	}
	return false
}

func setItem(r *value.Run, x, index, item any) {
	a := x.(*np.Array)
	item = take(r, item)
	r.Flush()
	h := header(a)
	if _, isNumber := numberOperand(item); isNumber && !h.Is(core.ReadOnly) {
		if p := elementAt(h, index); p != nil {
			storeScalar(convertScalar(checkedForSigned(item, h.DType()), h.DType()), p)
			return
		}
	}
	all := indices(r, index)
	if !slices.ContainsFunc(all, isFancy) {
		item = checkedForSigned(item, h.DType())
	}
	item = operand(r, item)
	if len(all) == h.NDim() && h.DType().IsNumeric() && !slices.ContainsFunc(all, isNotInt) {
		checkOneElement(a, all, item)
	}
	a.Set(item, all...)
}

func isNotInt(index any) bool {
	_, ok := index.(int)
	return !ok
}

func isFancy(index any) bool {
	switch index.(type) {
	case int, nil, np.Slice, np.Marker, string:
		return false
	}
	return true
}

// checkOneElement refuses a sequence, even of one item, as the value of one element.
func checkOneElement(a *np.Array, position []any, item any) {
	class := value.ValueError
	switch item := item.(type) {
	case *np.Array:
		if item.NDim() == 0 {
			return
		}
	case []any, value.Tuple:
		if kind := a.DType().Kind(); kind != dtype.KindFloat && kind != dtype.KindBool {
			class = value.TypeError
		}
	default:
		return
	}
	a.Index(position...) // an index out of range is reported first
	value.Raise(class, "setting an array element with a sequence.")
}

// checkedForSigned turns a real NumPy scalar into a Python number if dt is a signed
// integer type, since NumPy checks the range of that one assignment.
func checkedForSigned(item any, dt dtype.DType) any {
	s, ok := item.(value.Scalar)
	if ok && dt.Kind() == dtype.KindInt && s.DType != dt && (s.DType.IsInteger() || s.DType.Kind() == dtype.KindFloat) {
		return numberOf(s)
	}
	return item
}

// loadScalar reads a native number or time.
func loadScalar(dt dtype.DType, p unsafe.Pointer) any {
	s := value.Scalar{DType: dt}
	copy(element.Memory(s.Data(), dt.ItemSize()), element.Memory(p, dt.ItemSize()))
	if dt == dtype.Bool {
		return boolScalar(s.Bits != 0)
	}
	return s
}

func storeScalar(s value.Scalar, p unsafe.Pointer) {
	copy(element.Memory(p, s.DType.ItemSize()), element.Memory(s.Data(), s.DType.ItemSize()))
}
