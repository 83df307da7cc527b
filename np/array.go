package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// An Array is an n-dimensional array whose dtype is known at run time. Several arrays
// may view the same memory. Use it only through a pointer.
type Array core.Array

var errNoArray = fault.New(fault.Type, "the array is nil, or a zero Array that no function made")

// core returns the header of a, which must be an array.
func (a *Array) core() *core.Array {
	if a == nil || (*core.Array)(a).DType() == (dtype.DType{}) {
		panic(errNoArray)
	}
	(*core.Array)(a).CheckLive()
	return (*core.Array)(a)
}

// optional is core for an array that may be nil.
func (a *Array) optional() *core.Array {
	if a == nil {
		return nil
	}
	return a.core()
}

func public(a *core.Array) *Array { return (*Array)(a) }

// DType returns the type of the elements.
func (a *Array) DType() dtype.DType { return a.core().DType() }

// Shape returns the length of each axis, in a new slice.
func (a *Array) Shape() []int { return append([]int{}, a.shape()...) }

// shape is Shape without the copy, which the caller must not change.
func (a *Array) shape() []int { return slices.Clip(a.core().Shape()) }

// Strides returns the bytes between neighbours along each axis, in a new slice.
func (a *Array) Strides() []int { return append([]int{}, a.core().Strides()...) }

// NDim returns the number of axes.
func (a *Array) NDim() int { return a.core().NDim() }

// Size returns the number of elements.
func (a *Array) Size() int { return a.core().Size() }

// Len returns the length of the first axis, like Python's len. It fails if there is none.
func (a *Array) Len() int {
	if a.NDim() == 0 {
		fault.Raise(fault.Type, "len() of unsized object")
	}
	return a.shape()[0]
}

// ItemSize returns the size of an element in bytes.
func (a *Array) ItemSize() int { return a.DType().ItemSize() }

// NBytes returns the size of all elements in bytes.
func (a *Array) NBytes() int { return a.Size() * a.ItemSize() }

// Base returns the array whose memory a views, or nil if a is no view.
func (a *Array) Base() *Array { return public(a.core().Base()) }

// Flags describes an array's memory, as NumPy's a.flags does.
type Flags struct {
	CContiguous bool // dense, with the last axis varying fastest
	FContiguous bool // dense, with the first axis varying fastest
	OwnData     bool // not a view
	Writeable   bool
	Aligned     bool
}

// Flags returns the properties of a's memory.
func (a *Array) Flags() Flags {
	h := a.core()
	return Flags{
		CContiguous: h.Is(core.CContiguous),
		FContiguous: h.Is(core.FContiguous),
		OwnData:     h.Is(core.OwnsData),
		Writeable:   !h.Is(core.ReadOnly) && !h.Is(core.Lazy),
		Aligned:     h.Aligned(),
	}
}

// SetWriteable allows or forbids writes through a, and through views of it made
// later. It fails to allow them if a views memory that is read-only.
func (a *Array) SetWriteable(writeable bool) { a.core().SetWritable(writeable) }
