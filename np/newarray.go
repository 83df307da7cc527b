package np

import (
	"iter"
	"reflect"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Tuple is Python's tuple among operands, where a []any is a list. For a record dtype
// it gives one record, field by field, as in Tuple{"AAPL", 1.5}. Its underlying type is []any.
type Tuple = core.Tuple

// Bytes is a byte string among operands, where a []byte is an array of uint8. Its
// underlying type is string, as in Bytes("abc").
type Bytes = core.Bytes

// WithNDMin puts axes of length 1 in front of the result until it has n.
func WithNDMin(n int) Option { return keyword("ndmin", n) }

// WithCount sets how many elements to read, where a negative count means all. It is an
// integer, or for npstrings.Replace also an array of them.
func WithCount(count any) Option { return keyword("count", count) }

// NewArray is NumPy's array: it returns a new array of the values in x, which is a number,
// a string, a time, a struct or an array, or slices of those nested to any depth. It fails
// if the nesting is ragged or a value does not fit the dtype. Options: WithDType, WithOrder,
// WithNDMin, and WithCopy(false), which fails rather than copy.
func NewArray(x any, opts ...Option) *Array {
	c := begin("array", opts, "dtype", "order", "copy", "ndmin", "ndmax", "subok")
	return c.toArray(x, c.Bool("copy", true))
}

// AsArray is like NewArray, but returns x itself if it is an array that fits the options,
// unless WithCopy(true) is given. A slice is always copied: see Wrap.
func AsArray(x any, opts ...Option) *Array {
	c := begin("asarray", opts, "dtype", "order", "copy", "ndmin", "ndmax", "subok")
	return c.toArray(x, c.Bool("copy", false))
}

func (c *call) toArray(x any, alwaysCopy bool) *Array {
	dt, fresh := c.DType(), true
	a, isArray := x.(*Array)
	most := c.Int("ndmax", layout.MaxAxes)
	switch {
	case most < 0 || most > layout.MaxAxes:
		c.Fail(fault.Value, "ndmax must be in the range [0, %d]", layout.MaxAxes)
	case isArray:
		fresh = c.operand(a).IsLazy()
	case dt == dtype.Object && most < layout.MaxAxes:
		a = public(c.reader().ReadObjects(x, most))
	default:
		a = convert(c, x, dt)
	}
	if a.NDim() > most {
		c.Fail(fault.Value, "setting an array element with a sequence. The requested array would exceed the maximum number of dimension of %d.", most)
	}
	if !isArray || dt.IsZero() {
		dt = a.DType()
	} else if dt != a.DType() {
		if dt = castTarget(c, a, dt); dt != a.DType() && dt.IsText() && dt.Equal(a.DType()) { // a script's "c" and "S1"
			a = public(c.eval(a).core().As(dt))
		}
	}
	order := c.OrderLetter('K')
	mustCopy := dt != a.DType() || order != 'A' && !a.inOrder(order) // here, unlike in AsType, any layout is "A"
	if (fresh || mustCopy) && !c.Bool("copy", true) {
		c.Fail(fault.Value, "unable to avoid a copy while creating the array as requested")
	}
	if mustCopy || alwaysCopy && !fresh {
		c.checkCast(a.DType(), dt, dtype.Unsafe)
		c.warnIfRealOnly(a.DType(), dt)
		a = c.cast(a, dt, c.Order('K', a.NDim(), a.core()))
	}
	a = c.eval(a)
	if n := c.Int("ndmin", 0); n > a.NDim() {
		layout.CheckAxes(n)
		a = ExpandDims(a, layout.Identity(n-a.NDim())...)
	}
	return a
}

// Scalar returns x as an array with no axes, like a NumPy scalar. Unlike a bare int or
// float64, it is strong in promotion. Option: WithDType.
func Scalar(x any, opts ...Option) *Array {
	c := begin("scalar", opts, "dtype")
	a := c.toArray(x, true)
	if a.NDim() > 0 {
		c.Fail(fault.Shape, "the value has shape %s", layout.Format(a.shape()))
	}
	return a
}

// FromSlice returns a copy of s, whose dtype stands for T, in the given shape if there
// is one. One length may be -1.
func FromSlice[T any](s []T, shape ...int) *Array {
	c := begin("FromSlice", nil)
	a := convert(&c, s, dtype.DType{})
	if len(shape) > 0 {
		a.core().Describe(nil, a.DType(), layout.Resolve(shape, a.Size()), nil)
	}
	return a
}

// Wrap returns an array over the memory of s, in the given shape if there is one: a write
// to either shows in both. T is a number, a time.Duration, or a Go array or struct of
// those; or it is string, for the dtype String, or any, for Object. A field of one of database/sql's Null types is a record of its value and Valid, as
// it lies in memory. Wrap fails for any other type, and if the shape does not fit.
func Wrap[T any](s []T, shape ...int) *Array {
	if vector := wrapValues(s); vector != nil && len(shape) == 0 {
		return public(vector)
	} else if vector != nil {
		return public(vector.View(vector.DType(), 0, layout.Resolve(shape, len(s)), nil))
	}
	dt := dtype.Of[T]()
	if t := reflect.TypeFor[T](); !dt.IsNumeric() && !element.SameMemory(t, dt) {
		if dt = withNullsAsRecords(t); !element.SameMemory(t, dt) {
			fault.Raise(fault.Type, "Wrap: the memory of a %v is not that of the dtype %v; FromSlice makes a copy", t, dtype.Of[T]())
		}
	}
	memory := sliceMemory(s)
	if len(shape) == 0 {
		return public(element.Expand(memory.View(dt, 0, []int{len(s)}, nil)))
	}
	return public(memory.View(dt.Base(), 0, layout.Resolve(shape, len(s)*layout.Size(dt.Shape())), nil))
}

// wrapValues returns a vector over a []string or a []any, and nil for any other slice.
func wrapValues[T any](s []T) *core.Array {
	switch any((*T)(nil)).(type) {
	case *string:
		return core.WrapStrings(*(*[]string)(unsafe.Pointer(&s)))
	case *any:
		return core.WrapObjects(*(*[]any)(unsafe.Pointer(&s)))
	}
	return nil
}

// sliceMemory returns the bytes of s as an array.
func sliceMemory[T any](s []T) *core.Array {
	if len(s) == 0 {
		return core.Zeros(nil, dtype.Uint8, []int{0}, nil)
	}
	return core.Foreign(element.Memory(unsafe.Pointer(&s[0]), len(s)*int(unsafe.Sizeof(s[0]))), 0)
}

// FromBuffer returns a 1-d view of a buffer: a []byte, a C-contiguous array, or Bytes,
// which is read-only. It fails unless the buffer holds whole elements. Options: WithDType
// (float64 by default), WithCount, and WithOffset in bytes.
func FromBuffer(buffer any, opts ...Option) *Array {
	c := begin("frombuffer", opts, "dtype", "count", "offset")
	memory, dt := c.bufferMemory(buffer), c.DType()
	if dt.IsZero() {
		dt = dtype.Float64
	}
	c.checkPlain(dt, fault.Value)
	c.checkPlain(memory.DType(), fault.Value)
	length, offset, count := memory.Size()*memory.DType().ItemSize(), c.Int("offset", 0), c.Int("count", -1)
	switch {
	case dt.ItemSize() == 0:
		c.Fail(fault.Value, "itemsize cannot be zero in type")
	case offset < 0 || offset > length:
		c.Fail(fault.Value, "offset must be non-negative and no greater than buffer length (%d)", length)
	case count > (length-offset)/dt.ItemSize():
		c.Fail(fault.Value, "a buffer of %d bytes is smaller than the requested %d elements of %v", length-offset, count, dt)
	case count < 0 && (length-offset)%dt.ItemSize() != 0:
		c.Fail(fault.Value, "buffer size %d must be a multiple of element size %d", length-offset, dt.ItemSize())
	case count < 0:
		count = (length - offset) / dt.ItemSize()
	}
	return public(element.Expand(memory.View(dt, offset, []int{count}, nil)).In(c.Env))
}

func (c *call) bufferMemory(buffer any) *core.Array {
	switch b := buffer.(type) {
	case []byte:
		return sliceMemory(b)
	case Bytes:
		return sliceMemory(unsafe.Slice(unsafe.StringData(string(b)), len(b))).Mark(core.ReadOnly | core.Locked)
	case *Array:
		h := c.array(b).core()
		if !h.Is(core.CContiguous) {
			c.Fail(fault.Value, "the array is not C-contiguous")
		}
		return h
	}
	panic(fault.New(fault.Type, "frombuffer: a bytes-like object is required, not '%s'", fault.TypeName(buffer)))
}

// FromIter returns a new 1-d array of the values that seq yields. A subarray dtype adds
// its axes. Options: WithDType, and WithCount, which fails if there are too few.
func FromIter[T any](seq iter.Seq[T], opts ...Option) *Array {
	c := begin("fromiter", opts, "dtype", "count")
	c.needs(seq != nil)
	dt, count := c.DType(), c.Int("count", -1)
	if dt.IsUnsized() {
		c.Fail(fault.Value, "the dtype %v needs a length", dt)
	}
	items := collect(&c, seq, count)
	if len(items) < count {
		c.Fail(fault.Value, "iterator too short: expected %d items, but it had only %d", count, len(items))
	}
	if dt.IsZero() || dt.IsTime() {
		return convert(&c, items, dt)
	}
	h, reader := core.Zeros(c.Env, dt, []int{len(items)}, nil), c.reader()
	for i, item := range items {
		reader.Into(h).Store(dt, h.At(i*dt.ItemSize()), item)
	}
	return public(element.Expand(h))
}

// collect returns up to limit items of seq, within the memory limit; all if limit is negative.
func collect[T any](c *call, seq iter.Seq[T], limit int) (items []T) {
	if limit == 0 {
		return nil
	}
	for item := range seq {
		if len(items) == cap(items) {
			c.Env.Poll()
			c.Env.Reserve(2 * len(items) * int(unsafe.Sizeof(item)))
			items = slices.Grow(items, len(items))
		}
		if items = append(items, item); len(items) == limit {
			break
		}
	}
	return items
}
