package gemm

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/cpu"
)

func narrowKernelsFor(dt dtype.DType) narrowKernels {
	if level == cpu.Portable {
		return narrowKernels{}
	}
	switch dt {
	case dtype.BFloat16:
		return narrowKernels{dotsBFloat16, addBFloat16}
	case dtype.Float16:
		return narrowKernels{dotsFloat16, addFloat16}
	case dtype.Float8E4M3FN:
		return narrowKernels{dotsFloat8E4M3FN, addFloat8E4M3FN}
	case dtype.Float8E5M2:
		return narrowKernels{dotsFloat8E5M2, addFloat8E5M2}
	case dtype.Int8:
		return narrowKernels{dotsInt8, addInt8}
	case dtype.Uint8:
		return narrowKernels{dotsUint8, addUint8}
	}
	return narrowKernels{}
}

func dotsBFloat16(l *narrowLines)
func addBFloat16(l *narrowLines)

func dotsFloat16(l *narrowLines)
func addFloat16(l *narrowLines)

func dotsFloat8E4M3FN(l *narrowLines)
func addFloat8E4M3FN(l *narrowLines)

func dotsFloat8E5M2(l *narrowLines)
func addFloat8E5M2(l *narrowLines)

func dotsInt8(l *narrowLines)
func addInt8(l *narrowLines)

func dotsUint8(l *narrowLines)
func addUint8(l *narrowLines)
