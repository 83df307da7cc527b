package np

import (
	"math"
	"runtime"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// An Interface describes memory by version 3 of NumPy's array interface.
type Interface struct {
	Data     unsafe.Pointer // the first element
	ReadOnly bool
	Shape    []int
	Strides  []int  // in bytes, or nil for C order
	TypeStr  string // such as "<f8", or "|V12" for a record
	Descr    []any  // a Tuple of name, type and perhaps shape for each field; may be nil
	Version  int    // 3, for which 0 also stands

	pinner *runtime.Pinner
}

// Interface describes a's memory for other code, and pins it, so that even C may keep the
// address. The caller must call Release when that code is done. A lazy array is evaluated first.
// The array leaves its [Scope], if it has one.
func (a *Array) Interface() *Interface {
	c := begin("__array_interface__", nil)
	a = c.array(a)
	c.checkPlain(a.DType(), fault.Type)
	h := a.core().Escape()
	i := &Interface{
		Data: h.Data(), ReadOnly: h.Is(core.ReadOnly), Shape: a.Shape(),
		TypeStr: a.DType().TypeStr(), Version: 3, pinner: new(runtime.Pinner),
	}
	if !h.Is(core.CContiguous) {
		i.Strides = a.Strides()
	}
	if Try(func() { i.Descr = dtypespec.Descr(a.DType()) }) != nil { // fields overlap or are out of order
		i.Descr = dtypespec.Descr(dtype.Void(a.ItemSize()))
	}
	i.pinner.Pin(h) // keeps the owner of mapped memory alive
	i.pinner.Pin(i.Data)
	// A forgotten Release must not crash the program, as a leaked Pinner would.
	runtime.AddCleanup(i, (*runtime.Pinner).Unpin, i.pinner)
	return i
}

// Release unpins the memory, after which foreign code must not use its address.
// Further calls do nothing.
func (i *Interface) Release() {
	if i.pinner != nil {
		i.pinner.Unpin()
	}
}

// FromInterface returns an array over the memory that i describes, without a copy. The caller
// vouches for that memory and, unless it is Go's, keeps it alive while the array or any view
// of it is in use. It fails if the description contradicts itself.
func FromInterface(i *Interface) *Array {
	c := begin("FromInterface", nil)
	if i == nil || i.Version != 0 && i.Version != 3 {
		c.Fail(fault.Value, "version 3 of the array interface is required")
	}
	dt := c.interfaceType(i)
	c.checkPlain(dt, fault.Value)
	if layout.Bytes(i.Shape, dt.ItemSize()) == 0 {
		empty := c.zeros(dt, i.Shape...)
		empty.SetWriteable(!i.ReadOnly)
		return empty
	}
	if i.Data == nil {
		c.Fail(fault.Value, "the data pointer is nil")
	}
	low, high := c.interfaceExtent(i, dt)
	memory := core.Foreign(element.Memory(unsafe.Add(i.Data, low), high-low), 0)
	if i.ReadOnly {
		memory.Mark(core.ReadOnly | core.Locked)
	}
	return public(element.Expand(memory.View(dt, -low, i.Shape, i.Strides)))
}

func (c *call) interfaceType(i *Interface) dtype.DType {
	dt := dtype.MustParse(i.TypeStr)
	if dt.Kind() != dtype.KindVoid || i.Descr == nil {
		return dt
	}
	record := dtypespec.FromFormat(i.Descr)
	if record.ItemSize() != dt.ItemSize() {
		c.Fail(fault.Value, "the descr has %d bytes, but the typestr is %s", record.ItemSize(), i.TypeStr)
	}
	if record.NumFields() == 0 {
		return dt
	}
	return record
}

func (c *call) interfaceExtent(i *Interface, dt dtype.DType) (low, high int) {
	if i.Strides == nil {
		return 0, layout.Bytes(i.Shape, dt.ItemSize())
	}
	if len(i.Strides) != len(i.Shape) {
		c.Fail(fault.Shape, "strides %s do not match shape %s", layout.Format(i.Strides), layout.Format(i.Shape))
	}
	const addressSpace = 1 << 47
	span := 0.0
	for axis, n := range i.Shape {
		span += float64(math.Abs(float64(i.Strides[axis])) * float64(n-1))
	}
	if span > addressSpace {
		c.Fail(fault.Value, "strides %s reach beyond any memory", layout.Format(i.Strides))
	}
	return layout.Strided{Shape: i.Shape, Strides: i.Strides}.Extent(dt.ItemSize())
}
