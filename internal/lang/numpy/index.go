package numpy

import (
	"math/big"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func subscripts(index any) []any {
	switch t := value.Unwrap(index).(type) {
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
	case int, nil, string, *np.Array:
		return x
	case value.Slice:
		return toSlice(v)
	case *value.Instance:
		if n, ok := value.AsIndex(x); ok {
			return toIndex(r, n)
		} else if like := value.ArrayLike(r, x); !value.Is(like, x) {
			return toIndex(r, like)
		}
	case value.EllipsisValue:
		return np.Ellipsis
	case textScalar:
		return scalarItem(r, x)
	case *big.Int:
		value.Raise(value.IndexError, "cannot fit 'int' into an index-sized integer")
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
	converted := operand(r, x)
	if inner, ok := converted.(value.Tuple); ok { // within a subscript, a tuple is a sequence of positions
		converted = []any(inner)
	}
	if items, ok := converted.([]any); ok && slices.ContainsFunc(items, func(item any) bool {
		return item == nil || value.Is(item, value.Ellipsis) || value.TypeOf(item) == value.SliceType
	}) {
		value.Raise(value.IndexError, "a sequence of positions cannot hold None, slices or an ellipsis; give those in a tuple")
	}
	return converted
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

func getItem(r *value.Run, x, index any) any { return getAt(r, x, subscripts(index)) }

func setItem(r *value.Run, x, index, item any) { setAt(r, x, subscripts(index), item) }

func getAt(r *value.Run, x any, parts []any) any {
	a := x.(*np.Array)
	if p := elementAt(header(a), parts); p != nil {
		return loadScalar(a.DType(), p)
	}
	if slot := objectAt(header(a), parts); slot != nil {
		return *slot
	}
	if p := textAt(header(a), parts); p != nil {
		return textScalar{element.Load(a.DType(), p)}
	}
	if view := viewAt(header(a), parts); view != nil {
		return (*np.Array)(view)
	}
	all := indices(r, value.Tuple(parts))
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

func setAt(r *value.Run, x any, parts []any, item any) {
	a := x.(*np.Array)
	item = bind.TakeAndFlush(r, item)
	h := header(a)
	if h.DType().HasObject() {
		setObjects(r, a, parts, item)
		return
	}
	if value.AsSubarray(item) != nil && elementAt(h, parts) != nil {
		item = elementOf(r, item, h.DType())
	}
	if _, isNumber := numberOperand(item); isNumber && !h.Is(core.ReadOnly) && !isCheckedStore(r, item, h.DType()) {
		if p := elementAt(h, parts); p != nil {
			storeScalar(convertScalar(checkedForSigned(item, h.DType()), h.DType()), p)
			return
		}
	}
	if _, isText := item.(string); isText && !h.Is(core.ReadOnly) {
		if p := textAt(h, parts); p != nil {
			element.Store(h.DType(), p, item)
			return
		}
	}
	if h.DType() == letter && textAt(h, parts) == nil {
		item = splitText(r, bind.Take(r, item))
	}
	if view := viewAt(h, parts); view != nil {
		setView(r, view, checkedForSigned(item, h.DType()))
		bind.DeliverWarnings(r)
		return
	}
	item = bind.Take(r, item)
	all := indices(r, value.Tuple(parts))
	if !slices.ContainsFunc(all, isFancy) {
		item = checkedForSigned(item, h.DType())
	}
	item = operand(r, item)
	if len(all) == h.NDim() && h.DType().IsNumeric() && !slices.ContainsFunc(all, isNotInt) {
		checkOneElement(a, all, item)
	}
	a.Set(item, all...)
	bind.DeliverWarnings(r)
}

// isCheckedStore reports whether storing a number may raise a floating-point error that is looked for.
func isCheckedStore(r *value.Run, item any, dt dtype.DType) bool {
	if r.Env.Checked() == 0 {
		return false
	}
	s, isScalar := item.(value.Scalar)
	return r.Env.ChecksConversion(dt) || isScalar && s.DType.IsInexact() && dt.IsInteger()
}

func setView(r *value.Run, view *core.Array, item any) {
	if source, ok := item.(*np.Array); ok && sameElements(view, header(source)) {
		return
	}
	(*np.Array)(view).Set(operand(r, item))
}

// sameElements spots the store that ends "a[i:j] += x", which has nothing left to do.
func sameElements(to, from *core.Array) bool {
	return to.Data() == from.Data() && to.DType() == from.DType() && !to.Is(core.ReadOnly) && !from.Is(core.Lazy) &&
		slices.Equal(to.Shape(), from.Shape()) && slices.Equal(to.Strides(), from.Strides())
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

// Indices is indices, for arrays of other kinds.
func Indices(r *value.Run, index any) []any { return indices(r, index) }
