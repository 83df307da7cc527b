package gemm

// rotateComplexNative is RotateComplex for as many of the first columns as it returns.
func rotateComplexNative(m *Matrix[complex128], c float64, s complex128) (done int) {
	re, im := real(s), imag(s)
	switch {
	case !isNative[float64]():
	case m.RowStride == 1:
		rotatePairs(m.At(0, 0), 16*m.ColStride, m.Cols, &[9]float64{re, re, -re, -re, -im, im, -im, im, c})
		return m.Cols
	case m.ColStride == 1 && m.Cols > 1:
		rotateLines(m.At(0, 0), 16*m.RowStride, m.Cols/2, &[9]float64{re, re, re, re, -im, im, -im, im, c})
		return m.Cols &^ 1
	}
	return 0
}

// The factors are a vector for the other element, one for that with its parts swapped, and the cosine.

// rotatePairs turns n pairs of neighbours, which lie stride bytes apart.
//
//go:noescape
func rotatePairs(x *complex128, stride, n int, factors *[9]float64)

// rotateLines turns 2n contiguous elements with those that lie stride bytes on.
//
//go:noescape
func rotateLines(x *complex128, stride, n int, factors *[9]float64)
