package factor

import (
	"math"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/base/arith"
)

// blockEigenvectors finds the eigenvectors of the finished h by back substitution. A
// conjugate pair has the real and imaginary parts of its first in neighbouring columns.
func (f realSchur) blockEigenvectors(values []complex128) matrix[float64] {
	x := f.zeros(f.h.Rows, f.h.Rows)
	for k, value := range values {
		f.env.Poll()
		switch {
		case imag(value) == 0:
			*x.At(k, k) = 1
			f.substituteBack(x.Block(0, k, k+1, 1), values[:k+1])
		case imag(value) > 0: // the phase shows in the result, and is LAPACK's
			if above, below := *f.h.At(k, k+1), *f.h.At(k+1, k); math.Abs(above) >= math.Abs(below) {
				*x.At(k, k), *x.At(k+1, k+1) = 1, imag(value)/above
			} else {
				*x.At(k, k), *x.At(k+1, k+1) = -imag(value)/below, 1
			}
			f.substituteBack(x.Block(0, k, k+2, 2), values[:k+1])
		}
	}
	return x
}

// substituteBack completes the eigenvector v of the last of values, of which the rows from that one on are set.
func (f realSchur) substituteBack(v matrix[float64], values []complex128) {
	h, value := &f.h, values[len(values)-1]
	least := max(2*epsilon*abs1(value), minNormal*float64(h.Rows)/(2*epsilon))
	shrink := func(by float64) {
		for part := range v.Cols {
			scale(column(v, part), by)
		}
	}
	for lo, hi := len(values)-1, v.Rows; lo > 0; {
		for part := range v.Cols {
			col := column(v, part)
			weights := [2]float64{-col[lo], -col[hi-1]}
			gemm.AddRows(col[:lo], weights[:hi-lo], h.Data, h.Offset+lo*h.ColStride, h.ColStride)
		}
		if lo, hi = lo-1, lo; imag(values[lo]) != 0 {
			lo--
		}
		var block [2][2]complex128
		var side [2]complex128
		for i := range hi - lo {
			for j := range hi - lo {
				block[i][j] = complex(*h.At(lo+i, lo+j), 0)
			}
			block[i][i] -= value
			if side[i] = complex(*v.At(lo+i, 0), 0); v.Cols == 2 {
				side[i] += complex(0, *v.At(lo+i, 1))
			}
		}
		solution, by := solveBlock(block, side, hi-lo, least)
		if by != 1 {
			shrink(by)
		}
		for i, z := range solution[:hi-lo] {
			if *v.At(lo+i, 0) = real(z); v.Cols == 2 {
				*v.At(lo+i, 1) = imag(z)
			}
		}
		if size := max(abs1(solution[0]), abs1(solution[1])); size > 0x1p50 {
			shrink(1 / size)
		}
	}
}

// solveBlock solves n equations, one or two, with complete pivoting. No pivot is taken for
// less than least. The right side is first scaled by by, so that the solution cannot overflow.
func solveBlock(m [2][2]complex128, side [2]complex128, n int, least float64) (x [2]complex128, by float64) {
	row, col := 0, 0
	for i := range n {
		for j := range n {
			if abs1(m[i][j]) > abs1(m[row][col]) {
				row, col = i, j
			}
		}
	}
	atLeast := func(z complex128) complex128 {
		if abs1(z) < least {
			return complex(least, 0)
		}
		return z
	}
	first := atLeast(m[row][col])
	second, factor := first, complex128(0)
	if n == 2 {
		factor = quoComplex(m[1-row][col], first)
		second = atLeast(m[1-row][1-col] - arith.MulComplex(factor, m[row][1-col]))
	}
	if by = min(1, min(abs1(first), abs1(second), 1)*0x1p600/max(abs1(side[0]), abs1(side[1]))); by != 1 {
		scale(side[:], complex(by, 0))
	}
	if n == 2 {
		x[1-col] = quoComplex(side[1-row]-arith.MulComplex(factor, side[row]), second)
	}
	x[col] = quoComplex(side[row]-arith.MulComplex(m[row][1-col], x[1-col]), first)
	return x, by
}
