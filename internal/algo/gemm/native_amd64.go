package gemm

import (
	"math/bits"
	"unsafe"

	"github.com/numjit/numjit/internal/base/cpu"
)

// edgeMasks holds the mask of the first n bytes of a vector at index 8 - n/4.
var edgeMasks = [16]int32{-1, -1, -1, -1, -1, -1, -1, -1}

func loadKernels() bool { return true }

// stripNative computes a strip that is the given number of bytes wide, in panels of panelBytes.
func stripNative(s *strip, bytes, panelBytes, size int) {
	s.panels = bytes >> bits.TrailingZeros(uint(panelBytes))
	switch {
	case s.panels == 0:
	case panelBytes == 128 && size == 8:
		tiles64AVX512(s)
	case panelBytes == 128:
		tiles32AVX512(s)
	case size == 8:
		tiles64AVX2(s)
	default:
		tiles32AVX2(s)
	}
	b, c, done, last := s.b, s.c, s.panels*panelBytes, s.panels*s.bPanel
	s.panels = 1
	if bytes-done > 32 && panelBytes == 128 {
		s.b, s.c = unsafe.Add(b, last), unsafe.Add(c, done)
		if size == 8 {
			edgeWide64(s, 1<<((bytes-done)/8)-1)
		} else {
			edgeWide32(s, 1<<((bytes-done)/4)-1)
		}
		return
	}
	for at := done; at < bytes; at += 32 {
		s.b, s.c = unsafe.Add(b, last+at-done), unsafe.Add(c, at)
		if mask := &edgeMasks[8-min(bytes-at, 32)/4]; size == 8 {
			edge64(s, mask)
		} else {
			edge32(s, mask)
		}
	}
}

func dotsNative(y, a, x unsafe.Pointer, rows, stride, bytes, size int) {
	switch wide := level == cpu.AVX512; {
	case wide && size == 8:
		dotsWide64(y, a, x, rows, stride, bytes)
	case wide:
		dotsWide32(y, a, x, rows, stride, bytes)
	case size == 8:
		dots64(y, a, x, rows, stride, bytes)
	default:
		dots32(y, a, x, rows, stride, bytes)
	}
}

func combineNative(y, a, x unsafe.Pointer, rows, stride, bytes, size int) {
	switch wide := level == cpu.AVX512; {
	case wide && size == 8:
		combineWide64(y, a, x, rows, stride, bytes)
	case wide:
		combineWide32(y, a, x, rows, stride, bytes)
	case size == 8:
		combine64(y, a, x, rows, stride, bytes)
	default:
		combine32(y, a, x, rows, stride, bytes)
	}
}

func spread64(y, a, x unsafe.Pointer, rows, stride, bytes int) {
	if level == cpu.AVX512 {
		spreadWide64(y, a, x, rows, stride, bytes)
	} else {
		spreadNarrow64(y, a, x, rows, stride, bytes)
	}
}

// reflectNative starts Reflect, and returns how many rows it has done.
func reflectNative(x *float64, stride, n int, v1, v2, tau float64) int {
	if level == cpu.AVX512 {
		reflectWide64(x, stride, n, v1, v2, tau)
	} else if n &^= 3; n > 0 {
		reflect64(x, stride, n, v1, v2, tau)
	}
	return n
}

func crossNative(sums, x, y unsafe.Pointer, bytes, size int) {
	if size == 8 {
		cross64(sums, x, y, bytes)
	} else {
		cross32(sums, x, y, bytes)
	}
}

// transposeNative turns rows of 16*steps bytes, as many as a vector has lanes, into columns.
func transposeNative(dst, src unsafe.Pointer, dstStride, srcStride, steps, size int) {
	if size == 8 {
		transpose64(dst, src, dstStride, srcStride, steps)
	} else {
		transpose32(dst, src, dstStride, srcStride, steps)
	}
}

//go:noescape
func tiles32AVX2(s *strip)

//go:noescape
func tiles32AVX512(s *strip)

//go:noescape
func tiles64AVX2(s *strip)

//go:noescape
func tiles64AVX512(s *strip)

//go:noescape
func edge32(s *strip, mask *int32)

//go:noescape
func edge64(s *strip, mask *int32)

//go:noescape
func dots32(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func dots64(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func combine32(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func combine64(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func transpose32(dst, src unsafe.Pointer, dstStride, srcStride, steps int)

//go:noescape
func transpose64(dst, src unsafe.Pointer, dstStride, srcStride, steps int)

//go:noescape
func rotate64(band *float64, stride int, rotations *Rotation, n int)

//go:noescape
func cross32(sums, x, y unsafe.Pointer, bytes int)

//go:noescape
func cross64(sums, x, y unsafe.Pointer, bytes int)

//go:noescape
func spreadNarrow64(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func spreadWide64(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func dotsWide32(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func dotsWide64(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func combineWide32(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func combineWide64(y, a, x unsafe.Pointer, rows, stride, bytes int)

//go:noescape
func edgeWide32(s *strip, mask uint32)

//go:noescape
func edgeWide64(s *strip, mask uint32)

//go:noescape
func reflect64(x *float64, stride, n int, v1, v2, tau float64)

//go:noescape
func reflectWide64(x *float64, stride, n int, v1, v2, tau float64)
