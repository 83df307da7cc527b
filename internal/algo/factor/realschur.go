package factor

import (
	"math"

	"github.com/numjit/numjit/internal/algo/gemm"
)

// A realSchur takes Francis's double shifts, and leaves conjugate eigenvalues in 2×2 blocks.
type realSchur struct{ *schur[float64] }

// eigenpairs stores the eigenvalues, and returns the eigenvectors if there is a basis.
func (f realSchur) eigenpairs(values []complex128) (v matrix[complex128]) {
	f.iterate(2, f.sweep, func(lo, hi int) {
		if lo == hi {
			values[lo] = complex(*f.h.At(lo, lo), 0)
		} else {
			values[lo], values[hi] = f.standardiseBlock(lo)
		}
	})
	n := f.z.Cols
	if n == 0 {
		return v
	}
	packed := f.product(f.z, f.blockEigenvectors(values))
	v = solverLike[complex128](f.Solver).zeros(n, n)
	for j, value := range values {
		for i, part := range column(packed, j) {
			switch z := v.At(i, j); {
			case imag(value) == 0:
				*z = complex(part, 0)
			case imag(value) > 0:
				*z = complex(part, *packed.At(i, j+1))
			default:
				*z = conj(*v.At(i, j-1))
			}
		}
	}
	return v
}

// standardiseBlock makes the 2×2 block at i a triangle or, if its eigenvalues are complex, gives it an equal diagonal.
func (f realSchur) standardiseBlock(i int) (first, second complex128) {
	h := &f.h
	a, b, c, d := h.At(i, i), h.At(i, i+1), h.At(i+1, i), h.At(i+1, i+1)
	block, t := pair{*a, *b, *c, *d}.standardised()
	*a, *b, *c, *d = block.a, block.b, block.c, block.d
	imaginary := float64(math.Sqrt(math.Abs(*b)) * math.Sqrt(math.Abs(*c)))
	if f.z.Cols > 0 {
		for _, m := range []matrix[float64]{h.Block(i, i+2, 2, h.Cols-i-2), h.Block(0, i, i, 2).T(), f.z.Block(0, i, h.Rows, 2).T()} {
			for j := range m.Cols {
				x, y := m.At(0, j), m.At(1, j)
				*x, *y = rotated(*x, *y, t.cos, t.sin)
			}
		}
	}
	return complex(*a, imaginary), complex(*d, 0-imaginary)
}

// shift returns an eigenvalue of the last 2×2 block: one of a conjugate pair, or the real one that
// is nearer its corner. Now and then it takes another block, which breaks a cycle.
func (f realSchur) shift(lo, hi, sweeps int) (re, im float64) {
	h := &f.h
	a, b, c, d := *h.At(hi-1, hi-1), *h.At(hi-1, hi), *h.At(hi, hi-1), *h.At(hi, hi)
	if sweeps%10 == 0 {
		top := hi - 2
		if sweeps%20 != 0 {
			top, d = lo, *h.At(lo, lo)
		}
		c = math.Abs(*h.At(top+1, top)) + math.Abs(*h.At(top+2, top+1))
		a, b, d = d+float64(0.75*c), -0.4375*c, d+float64(0.75*c)
	}
	size := math.Abs(a) + math.Abs(b) + math.Abs(c) + math.Abs(d)
	a, b, c, d = a/size, b/size, c/size, d/size
	mean := float64((a + d) / 2)
	discriminant := twoProducts(a-mean, d-mean, -b, c)
	root := math.Sqrt(math.Abs(discriminant))
	switch {
	case discriminant >= 0:
		return mean * size, root * size
	case math.Abs(mean+root-d) <= math.Abs(mean-root-d):
		return (mean + root) * size, 0
	}
	return (mean - root) * size, 0
}

// firstBulge returns the row where a sweep starts, and stores in v the first column of the doubly shifted block there.
// It is the lowest row that two small elements of the subdiagonal all but part from those above. The choice
// shows in the signs of the eigenvectors, and is LAPACK's.
func (f realSchur) firstBulge(v []float64, lo, hi int, re, im float64) int {
	h := &f.h
	for m := hi - 2; ; m-- {
		corner, next, below := *h.At(m, m), *h.At(m+1, m+1), *h.At(m+1, m)
		gap := corner - re
		size := math.Abs(gap) + im + math.Abs(below)
		below /= size
		v[0] = twoProducts(below, *h.At(m, m+1), gap, gap/size) + float64(im*(im/size))
		v[1], v[2] = below*(gap+next-re), below**h.At(m+2, m+1)
		if m == lo {
			return m
		}
		spill := math.Abs(*h.At(m, m-1)) * ((math.Abs(v[1]) + math.Abs(v[2])) / math.Abs(v[0]))
		if spill <= 2*epsilon*(math.Abs(*h.At(m-1, m-1))+math.Abs(corner)+math.Abs(next)) {
			return m
		}
	}
}

// sweep chases a bulge down to row hi, in the block from row lo.
func (f realSchur) sweep(lo, hi, count int) {
	h, v := &f.h, make([]float64, 3)
	first, last := f.reach(lo, hi)
	re, im := f.shift(lo, hi, count)
	start := f.firstBulge(v, lo, hi, re, im)
	var w window
	for k := start; k < hi; k++ {
		if k == start || k == w.end {
			w.open(k, hi, last)
		}
		v = v[:min(3, hi+1-k)]
		var bulge []float64
		if k > start {
			bulge = column(*h, k-1)[k:][:len(v)]
			copy(v, bulge)
		}
		tau := f.bulgeReflector(v)
		clear(bulge)
		if k > start {
			bulge[0] = v[0]
		} else if k > lo {
			*h.At(k, k-1) *= 1 - tau
		}
		reflectRows(h.Block(k, k, len(v), w.far-k), v, tau)
		if w.keep(k, v, tau); k+1 == w.end && w.far <= last {
			f.catchUp(&w, hi, last)
		}
		f.reflectAcross(h, first, min(k+3, hi)+1, k, v, tau)
		f.reflectAcross(&f.z, 0, f.z.Rows, k, v, tau)
	}
}

// bulgeReflector is reflector, with its usual case for three elements written out.
func (f realSchur) bulgeReflector(v []float64) float64 {
	if len(v) < 3 {
		return f.reflector(v)
	}
	alpha, sum := v[0], math.FMA(v[2], v[2], float64(v[1]*v[1]))
	if !(0x1p-900 < sum && sum < 0x1p800 && math.Abs(alpha) < 0x1p400) {
		return f.reflector(v)
	}
	rest := math.Sqrt(sum)
	beta := -math.Copysign(math.Sqrt(twoProducts(alpha, alpha, rest, rest)), alpha)
	by := 1 / (alpha - beta)
	v[0], v[1], v[2] = beta, v[1]*by, v[2]*by
	return (beta - alpha) / beta
}

// windowSteps is how many steps of a sweep reach the columns far to its right together.
const windowSteps = 22

// A window is the steps from start to end. Reflecting rows is slow, as their elements lie apart, so
// the steps leave out the columns from far on, whose rows are then transposed once for them all.
type window struct {
	start, end, far int
	vectors         [windowSteps][3]float64
	taus            [windowSteps]float64
}

func (w *window) open(k, hi, last int) {
	const worthTransposing = 24 // columns
	w.start, w.end = k, min(k+windowSteps, hi)
	if w.far = w.end + 2; last-w.far < worthTransposing {
		w.far = last + 1
	}
}

func (w *window) keep(k int, v []float64, tau float64) {
	copy(w.vectors[k-w.start][:], v)
	w.taus[k-w.start] = tau
}

// catchUp applies the reflectors of a window to the columns that it left out.
func (f realSchur) catchUp(w *window, hi, last int) {
	const bandCols = 128 // which stay in the first cache
	if f.band == nil {
		f.band = f.vector(bandCols * (windowSteps + 2))
	}
	for j := w.far; j <= last; j += bandCols {
		rows := f.h.Block(w.start, j, min(w.end+2, hi+1)-w.start, min(bandCols, last+1-j)).T()
		band := byColumns(f.band, bandCols, rows.Cols).Block(0, 0, rows.Rows, rows.Cols)
		gemm.Copy(band, rows)
		for i := range w.end - w.start {
			f.reflectAcross(&band, 0, band.Rows, i, w.vectors[i][:min(3, band.Cols-i)], w.taus[i])
		}
		gemm.Copy(rows, band)
	}
}

// reflectAcross applies a reflector to the two or three columns of m from k on, in the rows from top to bottom.
func (f realSchur) reflectAcross(m *matrix[float64], top, bottom, k int, v []float64, tau float64) {
	if bottom <= top {
		return
	} else if len(v) == 3 {
		gemm.Reflect(m.Data[m.Offset+k*m.ColStride+top:], m.ColStride, bottom-top, v[1], v[2], tau)
	} else {
		reflectRows(m.Block(top, k, bottom-top, len(v)).T(), v, tau)
	}
}

// reflectRows applies a reflector to a matrix of two or three rows.
func reflectRows(m matrix[float64], v []float64, tau float64) {
	data, down, v1 := m.Data, m.RowStride, v[1]
	if len(v) == 2 {
		for j, at := 0, m.Offset; j < m.Cols; j, at = j+1, at+m.ColStride {
			sum := float64(tau * (data[at] + float64(v1*data[at+down])))
			data[at] -= sum
			data[at+down] -= float64(sum * v1)
		}
		return
	}
	v2 := v[2] // three rows lie side by side
	for j, at := 0, m.Offset; j < m.Cols; j, at = j+1, at+m.ColStride {
		x := (*[3]float64)(data[at : at+3])
		sum := float64(tau * (x[0] + float64(v1*x[1]) + float64(v2*x[2])))
		x[0], x[1], x[2] = x[0]-sum, x[1]-float64(sum*v1), x[2]-float64(sum*v2)
	}
}
