package gemm

import (
	"slices"
	"sync"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/gemm/neon"
	"github.com/numjit/numjit/internal/base/cpu"
)

var (
	narrowDTypes = [...]dtype.DType{
		neon.BFloat16: dtype.BFloat16, neon.Float16: dtype.Float16, neon.Float8E4M3FN: dtype.Float8E4M3FN,
		neon.Float8E5M2: dtype.Float8E5M2, neon.Int8: dtype.Int8, neon.Uint8: dtype.Uint8,
	}
	narrowCode [neon.Formats]struct {
		sync.Once
		narrowKernels
	}
)

func narrowKernelsFor(dt dtype.DType) narrowKernels {
	format := slices.Index(narrowDTypes[:], dt)
	if level == cpu.Portable || format < 0 {
		return narrowKernels{}
	}
	code := &narrowCode[format]
	code.Do(func() {
		if k := neon.LoadNarrow(neon.Format(format)); k != nil {
			code.dots = func(l *narrowLines) { k.Dots(new(l.rows()), neonScalings[l.scaling]) }
			code.add = func(l *narrowLines) { k.Combine(new(l.rows()), neonScalings[l.scaling]) }
		}
	})
	return code.narrowKernels
}

var neonScalings = [...]int{unscaled: neon.Unscaled, scaledAlong: neon.ScaledAlong, scaledByLine: neon.ScaledByRow}

func (l *narrowLines) rows() neon.NarrowRows {
	return neon.NarrowRows{
		Rows:   neon.Rows{Y: l.y, A: l.weights, X: l.x, Count: l.lines, Stride: l.line, Bytes: 4 * l.length},
		Scales: l.scales, ScaleStride: l.scaleLine, Tail: l.tail, TailBytes: l.tailBytes,
	}
}
