//go:build !amd64 && !arm64

package gemm

import "unsafe"

// Other processors have only the portable level, which calls none of these.

func loadKernels() bool { return false }

func stripNative(*strip, int, int, int)                       { panic("gemm: no native kernels") }
func dotsNative(_, _, _ unsafe.Pointer, _, _, _, _ int)       { panic("gemm: no native kernels") }
func combineNative(_, _, _ unsafe.Pointer, _, _, _, _ int)    { panic("gemm: no native kernels") }
func transposeNative(_, _ unsafe.Pointer, _, _, _, _ int)     { panic("gemm: no native kernels") }
func rotate64(*float64, int, *Rotation, int)                  { panic("gemm: no native kernels") }
func crossNative(_, _, _ unsafe.Pointer, _, _ int)            { panic("gemm: no native kernels") }
func spread64(_, _, _ unsafe.Pointer, _, _, _ int)            { panic("gemm: no native kernels") }
func reflectNative(_ *float64, _, _ int, _, _, _ float64) int { panic("gemm: no native kernels") }
