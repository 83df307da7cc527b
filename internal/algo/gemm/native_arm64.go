package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/internal/algo/gemm/neon"
)

// kernels holds the code for float32, and then for float64.
var kernels [2]*neon.Kernels

// loadKernels reports whether the native levels can be used.
func loadKernels() bool {
	kernels = [...]*neon.Kernels{neon.Load(4), neon.Load(8)}
	return kernels[0] != nil && kernels[1] != nil
}

// stripNative computes a strip that is the given number of bytes wide, in panels of panelBytes.
// What is left of the last panel goes in tiles of half the width each.
func stripNative(s *strip, bytes, panelBytes, size int) {
	k, t := kernels[size/8], neon.Strip{
		A: s.a, B: s.b, C: s.c, Rows: s.rows, Depth: s.depth, Panels: bytes / panelBytes,
		ARow: s.aRow, AStep: s.aStep, BPanel: s.bPanel, BStep: s.bStep, CRow: s.cRow,
	}
	if s.mode != Set {
		t.Sign = s.sign
	}
	if t.Panels > 0 {
		k.Tiles(&t, panelBytes)
	}
	b, c := t.Panels*s.bPanel, t.Panels*panelBytes
	t.Panels = 1
	for width := panelBytes / 2; c < bytes; width /= 2 {
		if bytes&width != 0 {
			t.B, t.C = unsafe.Add(s.b, b), unsafe.Add(s.c, c)
			k.Tiles(&t, width)
			b, c = b+width, c+width
		}
	}
}

func dotsNative(y, a, x unsafe.Pointer, rows, stride, bytes, size int) {
	kernels[size/8].Dots(&neon.Rows{Y: y, A: a, X: x, Count: rows, Stride: stride, Bytes: bytes})
}

func combineNative(y, a, x unsafe.Pointer, rows, stride, bytes, size int) {
	kernels[size/8].Combine(&neon.Rows{Y: y, A: a, X: x, Count: rows, Stride: stride, Bytes: bytes})
}

func spread64(y, a, x unsafe.Pointer, rows, stride, bytes int) {
	kernels[1].Spread(&neon.Rows{Y: y, A: a, X: x, Count: rows, Stride: stride, Bytes: bytes})
}

func crossNative(sums, x, y unsafe.Pointer, bytes, size int) {
	kernels[size/8].Cross(&neon.Rows{Y: sums, A: x, X: y, Bytes: bytes})
}

func transposeNative(dst, src unsafe.Pointer, dstStride, srcStride, steps, size int) {
	kernels[size/8].Transpose(dst, src, dstStride, srcStride, steps)
}

func rotate64(band *float64, stride int, rotations *Rotation, n int) {
	kernels[1].Rotate(band, stride, (*neon.Rotation)(rotations), n)
}

func reflectNative(x *float64, stride, n int, v1, v2, tau float64) int {
	if n &^= 3; n > 0 {
		kernels[1].Reflect(&neon.Reflection{X: x, Stride: stride, N: n, V1: v1, V2: v2, Tau: tau})
	}
	return n
}
