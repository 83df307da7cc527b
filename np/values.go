package np

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// Data returns the memory of a as a slice, so that a write to either shows in both. It
// returns false unless a is writable, C-contiguous, aligned and exactly of the type T.
// The array leaves its [Scope], if it has one.
// A mapped file is refused too, as a slice of it could crash the program.
// A Go array type such as [3]float32 takes up the last axes.
func Data[T any](a *Array) ([]T, bool) {
	h, t := a.optional(), reflect.TypeFor[T]()
	if a == nil || !h.IsPlain() || h.Is(core.ReadOnly) || t.Size() == 0 {
		return nil, false
	}
	switch {
	case a.DType() == dtype.Object:
		values, ok := any(h.Escape().Objects()).([]T)
		return values, ok
	case a.DType() == dtype.String || a.DType() == dtype.String.WithCoerce(false):
		values, ok := any(h.Escape().Texts()).([]T)
		return values, ok
	}
	if uintptr(h.Data())%uintptr(t.Align()) != 0 || a.DType() != element.NumberType[T]() && !a.holds(t) {
		return nil, false
	}
	return core.Elements[T](h.Escape()), true
}

// holds reports whether a's elements, or the blocks of its last axes, are values of type t.
func (a *Array) holds(t reflect.Type) bool {
	own, err := dtype.ForType(t)
	inner := own.Shape()
	if err != nil || len(inner) > a.NDim() || !slices.Equal(a.shape()[a.NDim()-len(inner):], inner) {
		return false
	}
	whole := dtype.Subarray(a.DType(), inner...)
	return (own == whole || own.Base().IsRecord()) && element.SameMemory(t, whole)
}

// Values returns a copy of the elements of a, in C order. An integer converts to any integer
// type, and other numbers by the rule same_kind, so floats never become integers. A value that
// is out of T's range fails with ErrOverflow. T may also be string for text, time.Time, time.Duration, a struct whose
// fields are all in a's records, a slice or Go array that takes up the last axis, so that
// Values[[]float64] gives a matrix's rows, or any, for the values that ToList gives.
func Values[T any](a *Array) []T {
	c := begin("Values", nil)
	if h := c.operand(a).core(); h.DType() == element.NumberType[T]() && h.IsPlain() {
		c.Env.Reserve(a.NBytes())
		return slices.Clone(core.Elements[T](h))
	}
	return exported[T](&c, a)
}

// Item returns one element of a, converted as Values does. The index has one entry for each
// axis, or is a single position in C order, or is left out if a has just one element.
// Negative entries count from the end.
func Item[T any](a *Array, index ...int) T {
	c := begin("item", nil)
	h := c.array(a).core()
	offset := c.itemOffset(h, index)
	switch from, to := h.DType(), element.NumberType[T](); {
	case h.Is(core.Mapped):
	case from == to && to != dtype.Bool:
		return *(*T)(h.At(offset))
	case from.IsNumeric() && !to.IsZero():
		c.checkGoCast(from, to)
		c.checkElementFits(from, h.At(offset), to)
		item := new(T)
		element.Convert(to, unsafe.Pointer(item), from, h.At(offset))
		return *item
	}
	return exported[T](&c, public(h.View(h.DType(), offset, nil, nil)))[0]
}

func (c *call) itemOffset(h *core.Array, index []int) (offset int) {
	switch {
	case len(index) == 0 && h.Size() != 1:
		c.Fail(fault.Value, "can only convert an array of size 1 to a scalar, not one of shape %s", layout.Format(h.Shape()))
	case len(index) == 0:
	case len(index) == h.NDim():
		for axis, i := range index {
			offset += position(i, h.Shape()[axis], axis) * h.Strides()[axis]
		}
	case len(index) == 1:
		flat := position(index[0], h.Size(), 0)
		for axis, n := range slices.Backward(h.Shape()) {
			offset, flat = offset+flat%n*h.Strides()[axis], flat/n
		}
	default:
		c.Fail(fault.Value, "incorrect number of indices: %d for an array of %d axes", len(index), h.NDim())
	}
	return offset
}

// ToList returns the elements of a as nested []any, or the one element if a has no axes.
// As in Python, an element is a bool, an int (a uint from 2^63 up), a float64, a complex128,
// a string or Bytes. A record is a Tuple, with a copy of each subarray as an *Array. A time
// is nil for NaT, a time.Time or time.Duration in units from weeks to microseconds, and
// otherwise its count.
func (a *Array) ToList() any {
	c := begin("tolist", nil)
	h := c.array(a).core()
	return element.List(h, c.loader(h))
}

// loader is element.Loader, but gives a subarray as an array.
func (c *call) loader(a *core.Array) (load func(dtype.DType, unsafe.Pointer) any) {
	plain := element.Loader(a)
	if !a.DType().IsRecord() {
		return plain
	}
	env := c.Env
	return func(dt dtype.DType, p unsafe.Pointer) any {
		switch {
		case dt.IsSubarray():
			return public(element.Within(a, dt, p)).Copy(Option(core.WithEnv(env)))
		case dt.IsRecord():
			return element.Fields(dt, p, load)
		}
		return plain(dt, p)
	}
}

// ToBytes returns a copy of the memory of the elements, in C order unless WithOrder
// says otherwise.
func (a *Array) ToBytes(opts ...Option) []byte {
	c := begin("tobytes", opts, "order")
	c.checkPlain(a.DType(), fault.Type)
	order := c.Order('C', c.operand(a).NDim(), a.core())
	if c.OrderLetter('C') == 'K' {
		order = nil
	}
	if h := a.core(); order == nil && h.IsPlain() && a.NBytes() < 1<<16 { // more is worth huge pages and threads
		c.Env.Reserve(a.NBytes())
		return slices.Clone(element.Memory(h.Data(), a.NBytes()))
	}
	copied := c.eval(c.cast(a, a.DType(), order))
	return element.Memory(copied.core().Escape().Data(), copied.NBytes())
}
