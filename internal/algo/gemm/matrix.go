package gemm

import (
	"math/bits"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
)

// A Number is an element of a product. Signed integers wrap as unsigned ones do, so they share them.
type Number interface {
	scalar | complex64 | complex128
}

type scalar interface {
	float32 | float64 | uint8 | uint16 | uint32 | uint64
}

// A Matrix is a view of Data with strides of any sign, counted in elements.
type Matrix[T Number] struct {
	Data                 []T
	Offset               int
	Rows, Cols           int
	RowStride, ColStride int
}

// Dense views data as a matrix that is stored row after row.
func Dense[T Number](data []T, rows, cols int) Matrix[T] {
	return Matrix[T]{data, 0, rows, cols, cols, 1}
}

// At returns the address of an element.
func (m *Matrix[T]) At(i, j int) *T { return &m.Data[m.Offset+i*m.RowStride+j*m.ColStride] }

// Row returns row i of a matrix whose rows are contiguous.
func (m *Matrix[T]) Row(i int) []T { return m.Data[m.Offset+i*m.RowStride:][:m.Cols] }

// Block returns a view of rows by cols elements that starts at (i, j).
func (m Matrix[T]) Block(i, j, rows, cols int) Matrix[T] {
	return Matrix[T]{m.Data, m.Offset + i*m.RowStride + j*m.ColStride, rows, cols, m.RowStride, m.ColStride}
}

// T returns the transpose of m, as a view.
func (m Matrix[T]) T() Matrix[T] {
	return Matrix[T]{m.Data, m.Offset, m.Cols, m.Rows, m.ColStride, m.RowStride}
}

// rowMajor reports whether each row of m is contiguous.
func (m *Matrix[T]) rowMajor() bool { return m.ColStride == 1 || m.Cols == 1 }

// checkBounds panics unless all of a non-empty m lies in its Data, as the kernels trust it to.
func (m *Matrix[T]) checkBounds() {
	down, across := (m.Rows-1)*m.RowStride, (m.Cols-1)*m.ColStride
	_ = m.Data[m.Offset+min(down, 0)+min(across, 0)]
	_ = m.Data[m.Offset+max(down, 0)+max(across, 0)]
}

// Copy stores src in dst, which has the same shape.
func Copy[T Number](dst, src Matrix[T]) {
	if dst.Rows*dst.Cols <= 32 && dst.Cols > 0 {
		for i := range dst.Rows {
			for j := range dst.Cols {
				*dst.At(i, j) = *src.At(i, j)
			}
		}
		return
	}
	if dst.RowStride == 1 && src.ColStride == 1 {
		dst, src = dst.T(), src.T()
	}
	rows, cols := 0, 0
	if size := sizeOf[T](); size <= 8 && size >= 4 && level != cpu.Portable && dst.ColStride == 1 && src.RowStride == 1 && dst.Rows*size >= 16 {
		rows, cols = dst.Rows&-(16/size), dst.Cols&-(32/size)
		for j := 0; j < cols; j += 32 / size {
			transposeNative(unsafe.Pointer(dst.At(0, j)), unsafe.Pointer(src.At(0, j)),
				dst.RowStride*size, src.ColStride*size, rows*size/16, size)
		}
		update(dst.Block(0, cols, rows, dst.Cols-cols), src.Block(0, cols, rows, dst.Cols-cols), Set)
	}
	update(dst.Block(rows, 0, dst.Rows-rows, dst.Cols), src.Block(rows, 0, dst.Rows-rows, dst.Cols), Set)
}

// update combines src into dst.
func update[T Number](dst, src Matrix[T], mode Mode) {
	if dst.Rows == 0 || dst.Cols == 0 {
		return
	}
	if dst.Cols == 1 || dst.ColStride != 1 && dst.Rows > 1 {
		dst, src = dst.T(), src.T()
	}
	// Narrow bands keep the lines of a transposed source in the cache.
	band := dst.Cols
	if src.ColStride != 1 && dst.Rows > 1 {
		band = 64
	}
	for j := 0; j < dst.Cols; j += band {
		n := min(band, dst.Cols-j)
		for i := range dst.Rows {
			to, from := dst.Offset+i*dst.RowStride+j*dst.ColStride, src.Offset+i*src.RowStride+j*src.ColStride
			if dst.ColStride == 1 && src.ColStride == 1 {
				updateRow(dst.Data[to:to+n], src.Data[from:from+n], mode)
				continue
			}
			for range n {
				store(&dst.Data[to], src.Data[from], mode)
				to, from = to+dst.ColStride, from+src.ColStride
			}
		}
	}
}

func updateRow[T Number](dst, src []T, mode Mode) {
	dst = dst[:len(src)]
	switch mode {
	case Set:
		copy(dst, src)
	case Add:
		for i, v := range src {
			dst[i] += v
		}
	default:
		for i, v := range src {
			dst[i] -= v
		}
	}
}

func store[T Number](c *T, v T, mode Mode) {
	switch mode {
	case Set:
		*c = v
	case Add:
		*c += v
	default:
		*c -= v
	}
}

func sizeOf[T Number]() int { return int(unsafe.Sizeof(*new(T))) }

// A buffer is pooled scratch memory.
type buffer struct{ words []uint64 }

// buffers holds a pool for each power of two, a size that also aligns the memory to cache lines.
var buffers [bits.UintSize]sync.Pool

// borrow returns n elements of any value, which the caller gives back by release.
func borrow[T Number](n int) ([]T, *buffer) {
	class := bits.Len(uint(max(n*sizeOf[T](), 512)-1) / 8)
	b, ok := buffers[class].Get().(*buffer)
	if !ok {
		b = &buffer{make([]uint64, 1<<class)}
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&b.words[0])), n), b
}

// release gives b back, unless it is nil.
func (b *buffer) release() {
	if b != nil {
		buffers[bits.TrailingZeros(uint(len(b.words)))].Put(b)
	}
}
