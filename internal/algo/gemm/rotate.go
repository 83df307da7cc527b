package gemm

import (
	"math"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// A Rotation replaces the columns x and y, numbered I and J, with x·Cos + y·Sin and y·Cos - x·Sin.
type Rotation struct {
	I, J     int32
	Cos, Sin float64
}

// bandRows is the part of a column that the kernel holds in registers.
const bandRows = 32

// Rotate applies rotations of its own columns, in turn, to a matrix whose columns are contiguous.
// It is fastest where each starts from the column at which the one before ended.
func Rotate(env *core.Env, m Matrix[float64], rotations []Rotation) {
	if len(rotations) == 0 {
		return
	}
	if m.Rows <= bandRows {
		rotateBand(m, rotations)
		return
	}
	rotateBands(env, m, rotations)
}

func rotateBands(env *core.Env, m Matrix[float64], rotations []Rotation) {
	parallel.For(env, arith.CeilDiv(m.Rows, bandRows), 6*float64(len(rotations)), func(lo, hi int) {
		for top := lo * bandRows; top < hi*bandRows; top += bandRows {
			rotateBand(m.Block(top, 0, min(bandRows, m.Rows-top), m.Cols), rotations)
		}
	})
}

func rotateBand(m Matrix[float64], rotations []Rotation) {
	if !isNative[float64]() || m.Rows < 6 {
		for _, r := range rotations {
			x, y := m.Data[m.Offset+int(r.I)*m.ColStride:][:m.Rows], m.Data[m.Offset+int(r.J)*m.ColStride:][:m.Rows]
			for i := range x {
				x[i], y[i] = math.FMA(r.Sin, y[i], r.Cos*x[i]), math.FMA(-r.Sin, x[i], r.Cos*y[i])
			}
		}
		return
	}
	// A dense copy has room for a whole band, and lies in few pages.
	data, buf := borrow[float64](bandRows * m.Cols)
	clear(data)
	band := Matrix[float64]{data, 0, m.Rows, m.Cols, 1, bandRows}
	Copy(band, m)
	rotate64(&data[0], 8*bandRows, &rotations[0], len(rotations))
	Copy(m, band)
	buf.release()
}

// Reflect applies I - τvvᵀ, where v is (1, v1, v2), to three columns of n elements that lie stride apart in data.
func Reflect(data []float64, stride, n int, v1, v2, tau float64) {
	x, y, z, done := data[:n], data[stride:][:n], data[2*stride:][:n], 0
	if isNative[float64]() && n > 0 {
		done = reflectNative(&x[0], 8*stride, n, v1, v2, tau)
	}
	for i := done; i < n; i++ {
		sum := float64(tau * (x[i] + float64(v1*y[i]) + float64(v2*z[i])))
		x[i], y[i], z[i] = x[i]-sum, y[i]-float64(sum*v1), z[i]-float64(sum*v2)
	}
}
