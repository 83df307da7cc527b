package factor

import (
	"math"
	"math/cmplx"

	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/fault"
)

// A schur is a complex Hessenberg matrix h on its way to a triangle, in the basis z.
// Without a basis, only the diagonal of the result is right.
type schur struct {
	env  *core.Env
	h, z matrix[complex128]
}

// triangulate runs the QR algorithm with single shifts.
func (f *schur) triangulate() {
	h, sweeps := &f.h, 0
	for hi := h.Rows - 1; hi > 0; {
		lo := hi
		for lo > 0 && !f.negligible(lo) {
			lo--
		}
		if lo > 0 {
			*h.At(lo, lo-1) = 0
		}
		if lo == hi {
			hi, sweeps = hi-1, 0
			continue
		}
		if sweeps++; sweeps > 30*max(10, h.Rows) {
			fault.Raise(fault.LinAlg, "Eigenvalues did not converge")
		}
		f.env.Poll()
		f.sweep(lo, hi, f.shift(lo, hi, sweeps))
	}
}

// negligible reports whether the element left of the diagonal in row i may be taken for zero.
func (f *schur) negligible(i int) bool {
	h := &f.h
	near := abs1(*h.At(i-1, i-1)) + abs1(*h.At(i, i))
	if near == 0 && i > 1 {
		near = abs1(*h.At(i-1, i-2))
	}
	return abs1(*h.At(i, i-1)) <= max(epsilon*near, minNormal/epsilon)
}

// shift returns the eigenvalue of the last 2×2 block that is nearer its corner or,
// now and then, another value that breaks a cycle.
func (f *schur) shift(lo, hi, sweeps int) complex128 {
	h := &f.h
	corner := *h.At(hi, hi)
	switch sweeps % 20 {
	case 0:
		return corner + complex(0.75*abs1(*h.At(hi, hi-1)), 0)
	case 10:
		return *h.At(lo, lo) + complex(0.75*abs1(*h.At(lo+1, lo)), 0)
	}
	u := cmplx.Sqrt(*h.At(hi-1, hi)) * cmplx.Sqrt(*h.At(hi, hi-1))
	if u == 0 {
		return corner
	}
	x := (*h.At(hi-1, hi-1) - corner) / 2
	size := complex(max(abs1(u), abs1(x)), 0)
	y := size * cmplx.Sqrt((x/size)*(x/size)+(u/size)*(u/size))
	if real(x/size)*real(y)+imag(x/size)*imag(y) < 0 {
		y = -y
	}
	return corner - u*(u/(x+y))
}

// sweep chases a bulge from row lo to row hi.
func (f *schur) sweep(lo, hi int, shift complex128) {
	h, first, last := &f.h, lo, hi
	if f.z.Cols > 0 {
		first, last = 0, h.Rows-1
	}
	x, y := *h.At(lo, lo)-shift, *h.At(lo+1, lo)
	for k := lo; k < hi; k++ {
		if k > lo {
			x, y = *h.At(k, k-1), *h.At(k+1, k-1)
		}
		c, s := complexGivens(x, y)
		left := max(k-1, lo)
		rotateRows(h.Block(k, left, 2, last+1-left), c, s)
		if k > lo {
			*h.At(k+1, k-1) = 0
		}
		rotateRows(h.Block(first, k, min(k+2, hi)+1-first, 2).T(), c, cmplx.Conj(s))
		rotateRows(f.z.Block(0, k, f.z.Rows, 2).T(), c, cmplx.Conj(s))
	}
}

// complexGivens returns the rotation that clears y against x.
func complexGivens(x, y complex128) (c float64, s complex128) {
	size := cmplx.Abs(x)
	if size == 0 {
		return 0, 1
	}
	length := math.Hypot(size, cmplx.Abs(y))
	return size / length, x / complex(size, 0) * cmplx.Conj(y) / complex(length, 0)
}

// rotateRows multiplies a matrix of two rows by [c s; -conj(s) c].
func rotateRows(m matrix[complex128], c float64, s complex128) {
	for j, at := 0, m.Offset; j < m.Cols; j, at = j+1, at+m.ColStride {
		x, y := m.Data[at], m.Data[at+m.RowStride]
		m.Data[at] = complex(c*real(x), c*imag(x)) + s*y
		m.Data[at+m.RowStride] = complex(c*real(y), c*imag(y)) - cmplx.Conj(s)*x
	}
}
