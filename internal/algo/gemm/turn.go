package gemm

import "math"

// RotateComplex multiplies a matrix of two rows by [c s; -conj(s) c].
func RotateComplex(m Matrix[complex128], c float64, s complex128) {
	if m.Cols == 0 {
		return
	}
	m.checkBounds()
	re, im, done := real(s), imag(s), rotateComplexNative(&m, c, s)
	for j, at := done, m.Offset+done*m.ColStride; j < m.Cols; j, at = j+1, at+m.ColStride {
		x, y := m.Data[at], m.Data[at+m.RowStride]
		m.Data[at] = complex(math.FMA(-im, imag(y), math.FMA(re, real(y), c*real(x))), math.FMA(im, real(y), math.FMA(re, imag(y), c*imag(x))))
		m.Data[at+m.RowStride] = complex(math.FMA(-im, imag(x), math.FMA(-re, real(x), c*real(y))), math.FMA(im, real(x), math.FMA(-re, imag(x), c*imag(y))))
	}
}
