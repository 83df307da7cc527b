package numpy

import (
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/value"
)

// elementAt returns the address of the number that positions select, or nil.
func elementAt(h *core.Array, positions []any) unsafe.Pointer {
	if len(positions) != h.NDim() || !h.DType().IsNumeric() || !h.DType().IsNative() || h.Is(core.Mapped) {
		return nil
	}
	return addressAt(h, positions)
}

// textAt is elementAt for text of a fixed length.
func textAt(h *core.Array, positions []any) unsafe.Pointer {
	if len(positions) != h.NDim() || !h.DType().IsText() || h.DType().HasObject() || h.Is(core.Mapped) {
		return nil
	}
	return addressAt(h, positions)
}

// addressAt returns the address that a position along each axis selects, or nil.
func addressAt(h *core.Array, positions []any) unsafe.Pointer {
	offset, strides := 0, h.Strides()
	for axis, n := range h.Shape() {
		i, ok := positionIn(positions[axis], n)
		if !ok {
			return nil
		}
		offset += i * strides[axis]
	}
	return h.At(offset)
}

func positionIn(index any, n int) (int, bool) {
	i, ok := asInt64(index)
	if i < 0 {
		i += n
	}
	return i, ok && uint(i) < uint(n)
}

// viewAt returns the view that integers and slices select, if it has an axis, or nil.
func viewAt(h *core.Array, parts []any) *core.Array {
	const most = 4
	if len(parts) > h.NDim() || h.NDim() > most {
		return nil
	}
	var shape, strides [most]int
	offset, ndim := 0, 0
	for axis, n := range h.Shape() {
		stride := h.Strides()[axis]
		if axis < len(parts) {
			s, ok := parts[axis].(value.Slice)
			if !ok {
				i, ok := positionIn(parts[axis], n)
				if !ok {
					return nil
				}
				offset += i * stride
				continue
			}
			at := s.Indices(n)
			if n = at.Len(); n > 0 {
				offset, stride = offset+at.Start*stride, stride*at.Step
			}
		}
		shape[ndim], strides[ndim] = n, stride
		ndim++
	}
	if ndim == 0 {
		return nil
	}
	return h.View(h.DType(), offset, shape[:ndim], strides[:ndim])
}

// loadScalar reads a native number or time.
func loadScalar(dt dtype.DType, p unsafe.Pointer) any {
	s := value.Scalar{DType: dt}
	moveElement(s.Data(), p, dt.ItemSize())
	if dt == dtype.Bool {
		return boolScalar(s.Bits != 0)
	}
	return s
}

func storeScalar(s value.Scalar, p unsafe.Pointer) { moveElement(p, s.Data(), s.DType.ItemSize()) }

func moveElement(to, from unsafe.Pointer, size int) {
	if size == 8 {
		*(*[8]byte)(to) = *(*[8]byte)(from)
		return
	}
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}
