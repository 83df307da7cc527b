package move

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
)

// A route is the two arrays between which items move. It takes their objects along.
type route struct{ dst, src *core.Array }

// gather is gatherItems for addresses in the two arrays.
func (r route) gather(dst, src unsafe.Pointer, offsets []int, unit, size int) {
	gatherItems(dst, src, offsets, unit, size)
	if r.dst.DType().HasObject() {
		for i, offset := range offsets {
			core.CopyObjects(r.dst, unsafe.Add(dst, i*size), r.src, unsafe.Add(src, offset*unit), size)
		}
	}
}

// scatter is the function of that name for addresses in the two arrays.
func (r route) scatter(dst, src unsafe.Pointer, offsets []int, unit, size, step int) {
	scatter(dst, src, offsets, unit, size, step)
	if r.dst.DType().HasObject() {
		for i, offset := range offsets {
			core.CopyObjects(r.dst, unsafe.Add(dst, offset*unit), r.src, unsafe.Add(src, i*step), size)
		}
	}
}

// gatherItems copies the items of a size that lie at the offsets from src, in units of so many bytes, to dst, one after another.
func gatherItems(dst, src unsafe.Pointer, offsets []int, unit, size int) {
	switch size {
	case 1:
		gatherAs[[1]byte](dst, src, offsets, unit)
	case 2:
		gatherAs[[2]byte](dst, src, offsets, unit)
	case 4:
		gatherAs[[4]byte](dst, src, offsets, unit)
	case 8:
		gatherAs[[8]byte](dst, src, offsets, unit)
	case 16:
		gatherAs[[16]byte](dst, src, offsets, unit)
	default:
		for i, offset := range offsets {
			copy(bytesAt(dst, i*size, size), bytesAt(src, offset*unit, size))
		}
	}
}

func gatherAs[T any](dst, src unsafe.Pointer, offsets []int, unit int) {
	items := unsafe.Slice((*T)(dst), len(offsets))
	for i, offset := range offsets {
		items[i] = *(*T)(unsafe.Add(src, offset*unit))
	}
}

// scatter copies items of a size that lie step bytes apart in src to the offsets from dst, in units of so many bytes.
func scatter(dst, src unsafe.Pointer, offsets []int, unit, size, step int) {
	switch size {
	case 1:
		scatterAs[[1]byte](dst, src, offsets, unit, step)
	case 2:
		scatterAs[[2]byte](dst, src, offsets, unit, step)
	case 4:
		scatterAs[[4]byte](dst, src, offsets, unit, step)
	case 8:
		scatterAs[[8]byte](dst, src, offsets, unit, step)
	case 16:
		scatterAs[[16]byte](dst, src, offsets, unit, step)
	default:
		for i, offset := range offsets {
			copy(bytesAt(dst, offset*unit, size), bytesAt(src, i*step, size))
		}
	}
}

func scatterAs[T any](dst, src unsafe.Pointer, offsets []int, unit, step int) {
	for i, offset := range offsets {
		*(*T)(unsafe.Add(dst, offset*unit)) = *(*T)(unsafe.Add(src, i*step))
	}
}

func bytesAt(p unsafe.Pointer, offset, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(p, offset)), n)
}
