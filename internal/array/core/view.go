package core

import (
	"runtime"
	"runtime/debug"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

// Foreign returns an array of uint8 over memory that is someone else's. Views of it
// give that memory a dtype and a shape.
func Foreign(memory []byte, flags Flags) *Array {
	a := &Array{data: unsafe.Pointer(unsafe.SliceData(memory)), flags: flags}
	a.setLayout(dtype.Uint8, []int{len(memory)}, []int{1})
	return a
}

// View returns a new header on a's memory, whose first element lies offset bytes
// from a's. Nil strides mean C order. The caller vouches that it stays within the
// buffer. A view of a lazy array only describes a layout.
func (a *Array) View(dt dtype.DType, offset int, shape, strides []int) *Array {
	v := &Array{data: a.data, base: a.root(), buffer: a.buffer, env: a.env, flags: a.flags & inherited}
	v.setShape(dt, shape)
	if strides == nil {
		layout.Order(nil).Fill(v.Strides(), shape, dt.ItemSize())
	}
	copy(v.Strides(), strides)
	v.setContiguity()
	// A view without bytes keeps its parent's address, lest it point past the buffer.
	if v.size > 0 && dt.ItemSize() > 0 && a.data != nil {
		v.data = a.At(offset)
	}
	v.countHeader()
	return v
}

// CheckedView is View for a layout that comes from outside, and fails unless it
// stays within the buffer.
func (a *Array) CheckedView(dt dtype.DType, offset int, shape, strides []int) *Array {
	if strides == nil {
		strides = make([]int, len(shape))
		layout.Order(nil).Fill(strides, shape, dt.ItemSize())
	}
	if len(strides) != len(shape) {
		fault.Raise(fault.Shape, "strides %s do not match shape %s", layout.Format(strides), layout.Format(shape))
	}
	if layout.Bytes(shape, dt.ItemSize()) > 0 && !a.contains(offset, layout.Strided{Shape: shape, Strides: strides}, dt.ItemSize()) {
		fault.Raise(fault.Value, "shape %s with strides %s reaches outside the array's buffer", layout.Format(shape), layout.Format(strides))
	}
	return a.View(dt, offset, shape, strides)
}

func (a *Array) contains(offset int, s layout.Strided, itemSize int) bool {
	start, end := a.root().Bounds()
	room := end - start
	for i, d := range s.Shape {
		if d > 1 && (s.Strides[i] > room/(d-1) || s.Strides[i] < -room/(d-1)) {
			return false
		}
	}
	low, high := s.Extent(itemSize)
	first := int(uintptr(a.data)) + offset
	return -room <= offset && offset <= room && first+low >= start && first+high <= end
}

func (a *Array) root() *Array {
	if a.base != nil {
		return a.base
	}
	return a
}

// Alias returns a new header with a's layout.
func (a *Array) Alias() *Array { return a.As(a.dtype) }

// As returns a view that reads the start of each element as dt.
func (a *Array) As(dt dtype.DType) *Array { return a.View(dt, 0, a.Shape(), a.Strides()) }

// In returns a view of a that belongs to env's scope, or to the script that runs in env.
func (a *Array) In(env *Env) *Array {
	if s := env.Scope(); s != nil {
		return s.Borrow(a)
	}
	v := a.Alias()
	v.env = env
	return v
}

// Permute returns a view whose axis i is a's axis order[i].
func (a *Array) Permute(order []int) *Array {
	shape, strides := make([]int, 0, 8), make([]int, 0, 8)
	for _, axis := range order {
		shape, strides = append(shape, a.Shape()[axis]), append(strides, a.Strides()[axis])
	}
	return a.View(a.dtype, 0, shape, strides)
}

// Slice returns the view of count entries along axis, from start, step apart.
func (a *Array) Slice(axis, start, count, step int) *Array {
	shape, strides := append(make([]int, 0, 8), a.Shape()...), append(make([]int, 0, 8), a.Strides()...)
	offset := start * strides[axis]
	shape[axis], strides[axis] = count, strides[axis]*step
	return a.View(a.dtype, offset, shape, strides)
}

// Broadcast returns a view of a with a shape that it is known to broadcast to.
func (a *Array) Broadcast(shape []int) *Array {
	strides := make([]int, 0, 8)
	for axis := range shape {
		strides = append(strides, a.Strided().Stride(axis, len(shape)))
	}
	return a.View(a.dtype, 0, shape, strides)
}

// Order returns the order of a's axes in memory, which a copy keeps.
func (a *Array) Order() layout.Order {
	switch {
	case a.Is(CContiguous):
		return nil
	case a.Is(FContiguous):
		return layout.Fortran(a.NDim())
	}
	return layout.ByStride(a.Strides())
}

// Bounds returns the address of a's lowest byte and of the byte after its highest.
func (a *Array) Bounds() (start, end int) {
	first := int(uintptr(a.data))
	if a.Is(CContiguous) {
		return first, first + a.size*a.dtype.ItemSize()
	}
	low, high := a.Strided().Extent(a.dtype.ItemSize())
	return first + low, first + high
}

// MayOverlap reports whether the spans of memory of a and b meet.
func MayOverlap(a, b *Array) bool {
	aStart, aEnd := a.Bounds()
	bStart, bEnd := b.Bounds()
	return max(aStart, bStart) < min(aEnd, bEnd)
}

// Guard runs f, which touches the memory of the arrays. If a file under one of them
// has been closed or truncated, f fails with an error rather than crash.
func Guard(f func(), arrays ...*Array) {
	for _, a := range arrays {
		if a.Is(Mapped) {
			defer endGuard(debug.SetPanicOnFault(true))
			break
		}
	}
	f()
	runtime.KeepAlive(arrays) // a script's map closes once its arrays are gone
}

func endGuard(before bool) {
	debug.SetPanicOnFault(before)
	if r := recover(); r != nil {
		panic(fault.Recovered(r))
	}
}
