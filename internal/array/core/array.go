// Package core holds what every array package shares: the array header and its
// memory, options, and the run environment.
package core

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// Flags are an array's properties.
type Flags uint8

// The flags.
const (
	CContiguous Flags = 1 << iota
	FContiguous
	ReadOnly
	Locked // ReadOnly for good: the memory is not ours to write
	Mapped // touching the memory may fault, so it needs Guard
	Lazy   // the header of a kernel's expression, with the layout that its value would have
	OwnsData
	LongLong // of int64 that NumPy holds as C's long long, which only repr shows

	inherited = ReadOnly | Locked | Mapped | LongLong
)

// An Array is a header that describes elements in memory. It must not be copied.
type Array struct {
	data    unsafe.Pointer // the first element
	dims    *int           // the shape, then the strides
	dtype   dtype.DType
	base    *Array // the array that spans the whole buffer, if that is another
	buffer  *buffer
	env     *Env
	size    int
	ndim    uint8
	flags   Flags
	version uint32
	inline  [6]int
}

// Tuple is a Python tuple among operands, where []any is a list. It fills a record.
type Tuple []any

// Bytes is a Python bytes object among operands, where []byte is an array of uint8.
type Bytes string

// DType returns the element type.
func (a *Array) DType() dtype.DType { return a.dtype }

// NDim returns the number of axes.
func (a *Array) NDim() int { return int(a.ndim) }

// Shape returns the header's own shape, which the caller must not change.
func (a *Array) Shape() []int { return unsafe.Slice(a.dims, a.ndim) }

// Strides returns the header's own strides in bytes, which the caller must not change.
func (a *Array) Strides() []int { return unsafe.Slice(a.dims, 2*int(a.ndim))[a.ndim:] }

// Strided returns the shape with the strides.
func (a *Array) Strided() layout.Strided {
	return layout.Strided{Shape: a.Shape(), Strides: a.Strides()}
}

// Size returns the number of elements.
func (a *Array) Size() int { return a.size }

// Is reports whether a has all the flags.
func (a *Array) Is(f Flags) bool { return a.flags&f == f }

// IsPlain reports whether a's elements lie in C order, in memory that cannot fault.
func (a *Array) IsPlain() bool { return a.flags&(CContiguous|Lazy|Mapped) == CContiguous }

// SameShape reports whether a and b have one shape.
func SameShape(a, b *Array) bool {
	return a.size == b.size && a.ndim == b.ndim && (a.ndim <= 1 || slices.Equal(a.Shape(), b.Shape()))
}

// IsRowOf reports whether a has like's shape, and its elements lie evenly spaced in C order.
func (a *Array) IsRowOf(like *Array) bool {
	if a.ndim == 1 {
		return like.ndim == 1 && a.size == like.size
	}
	return a.flags&CContiguous != 0 && SameShape(a, like)
}

// Mark sets flags on a header that nobody else has seen yet, and returns it.
func (a *Array) Mark(f Flags) *Array {
	a.flags |= f
	return a
}

// Data returns the address of the first element. A lazy array has none.
func (a *Array) Data() unsafe.Pointer { return a.data }

// At returns the address of the element that lies offset bytes from the first.
func (a *Array) At(offset int) unsafe.Pointer { return unsafe.Add(a.data, offset) }

// Version counts the times that Become has changed a.
func (a *Array) Version() uint32 { return a.version }

// Base returns the array whose memory a views, or nil.
func (a *Array) Base() *Array { return a.base }

// Env returns the environment of the scope or the running script that a belongs to, or nil.
func (a *Array) Env() *Env {
	if a.buffer != nil {
		if s := a.buffer.scope.Load(); s != nil {
			return &s.env
		}
	}
	if a.env == nil || !a.env.running.Load() {
		return nil
	}
	return a.env
}

// Aligned reports whether every element is aligned for its dtype.
func (a *Array) Aligned() bool {
	low := uintptr(a.data)
	for i, stride := range a.Strides() {
		if a.Shape()[i] > 1 {
			low |= uintptr(stride)
		}
	}
	return a.size == 0 || low&uintptr(a.dtype.Alignment()-1) == 0
}

// IsSlice reports whether Go may use a's memory as a slice of its elements in C order.
func (a *Array) IsSlice() bool { return a.IsPlain() && a.Aligned() }

// Elements returns the memory of a contiguous array as a slice of any type. It refuses an array
// that holds objects, so that no code takes its bytes for their values.
func Elements[T any](a *Array) []T {
	if a.flags&(CContiguous|FContiguous) == 0 || a.Is(Lazy) {
		panic("core: Elements of an array that is not contiguous memory")
	}
	if a.dtype.HasObject() {
		panic(errNoBytes)
	}
	var element T
	return unsafe.Slice((*T)(a.data), a.size*a.dtype.ItemSize()/int(unsafe.Sizeof(element)))
}

// CheckWritable fails unless a's elements may be written.
func (a *Array) CheckWritable() {
	if a.Is(Lazy) {
		fault.Raise(fault.ReadOnly, "a lazy array cannot be written to; call Eval first")
	}
	if a.Is(ReadOnly) {
		fault.Raise(fault.ReadOnly, "assignment destination is read-only")
	}
}

// SetWritable allows or forbids writes through this header and later views of it.
func (a *Array) SetWritable(writable bool) {
	if !writable {
		a.flags |= ReadOnly
		return
	}
	if a.Is(Locked) || a.base != nil && a.base.Is(ReadOnly) {
		fault.Raise(fault.ReadOnly, "cannot set WRITEABLE flag to True of this array")
	}
	a.flags &^= ReadOnly
}

// Describe fills in a new header for a dense array in the given order, without memory.
func (a *Array) Describe(env *Env, dt dtype.DType, shape []int, order layout.Order) {
	a.setShape(dt, shape)
	if a.size > 0 {
		order.Fill(a.Strides(), shape, dt.ItemSize())
	}
	a.setContiguity()
	a.join(env)
}

func (a *Array) join(env *Env) {
	switch {
	case env == nil:
	case env.scope != nil && a.buffer == nil:
		a.buffer = &env.scope.expressions
	case env.running.Load():
		a.env = env
	}
}

// DescribeLike fills in a new header with the dtype and layout of like, without memory.
func (a *Array) DescribeLike(env *Env, like *Array) {
	a.copyLayout(like)
	a.join(env)
}

func (a *Array) copyLayout(like *Array) {
	a.dims = &a.inline[0]
	if like.dims == &like.inline[0] {
		a.inline = like.inline
	} else {
		a.dims = &slices.Concat(like.Shape(), like.Strides())[0]
	}
	a.dtype, a.size, a.ndim = like.dtype, like.size, like.ndim
	a.flags = like.flags & (CContiguous | FContiguous)
}

func (a *Array) setLayout(dt dtype.DType, shape, strides []int) {
	a.setShape(dt, shape)
	copy(a.Strides(), strides)
	a.setContiguity()
}

func (a *Array) setShape(dt dtype.DType, shape []int) {
	a.dims = &a.inline[0]
	if 2*len(shape) > len(a.inline) {
		layout.CheckAxes(len(shape))
		a.dims = &make([]int, 2*len(shape))[0]
	}
	a.dtype, a.ndim, a.size = dt, uint8(len(shape)), 1
	own, all := a.Shape(), 0
	for i, d := range shape {
		own[i], all = d, all|d
		a.size *= d
	}
	if bits.Len(uint(all))*len(shape) >= 32 { // or else the size cannot overflow
		layout.Bytes(shape, dt.ItemSize())
	}
}

func (a *Array) setContiguity() {
	c, fortran := a.Strided().Contiguity(a.dtype.ItemSize())
	a.flags &^= CContiguous | FContiguous
	if c {
		a.flags |= CContiguous
	}
	if fortran {
		a.flags |= FContiguous
	}
}

// Rename gives a the record dtype dt, which differs from its own only in the names of the fields.
func (a *Array) Rename(dt dtype.DType) {
	a.dtype = dt
	a.version++
}

// Become makes a describe what other does, for NumPy's changes of shape in place.
func (a *Array) Become(other *Array) {
	if other.base != a {
		a.base, a.flags = other.base, other.flags
	}
	a.Unwatch() // whoever holds a has counted only the old buffer
	other.Unwatch()
	a.data, a.buffer = other.data, other.buffer
	a.version++
	a.setLayout(other.dtype, other.Shape(), other.Strides())
}
