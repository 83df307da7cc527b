package factor

import (
	"math"

	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// ErrSingular is the failure of a system that has no unique solution.
var ErrSingular = fault.New(fault.LinAlg, "Singular matrix")

// An LU is a square matrix with its rows exchanged, as the product of a unit lower and an upper triangle.
type LU[T Scalar] struct {
	solver *Solver[T]
	both   matrix[T]
	pivots []int // step i exchanged row i with the row pivots[i] below it
}

// Factor makes f the factorisation of a. It reuses the memory of an earlier one of the same size.
func (f *LU[T]) Factor(s *Solver[T], a matrix[T]) {
	if f.solver == nil || len(f.pivots) != a.Rows {
		*f = LU[T]{s, s.zeros(a.Rows, a.Rows), make([]int, a.Rows)}
	}
	gemm.Copy(f.both, a)
	s.eliminate(f.both, f.pivots)
}

// eliminate factorises a tall matrix in place: its left half, then what remains of its right half.
func (s *Solver[T]) eliminate(a matrix[T], pivots []int) {
	if a.Cols <= panelCols {
		s.eliminatePanel(a, pivots)
		return
	}
	if !isComplex[T]() && a.Rows <= smallSide {
		eliminateSmall(realMatrix(a), pivots)
		return
	}
	s.env.Poll()
	n := split(a.Cols)
	left, right := a.Block(0, 0, a.Rows, n), from(a, 0, n)
	s.eliminate(left, pivots[:n])
	s.eachBand(right, n, func(s *Solver[T], band matrix[T]) {
		exchange(band, pivots[:n])
		top := band.Block(0, 0, n, band.Cols)
		s.substitute(a.Block(0, 0, n, n), top, unitLower)
		s.subtract(from(band, n, 0), from(left, n, 0), top)
	})
	s.eliminate(from(right, n, 0), pivots[n:])
	exchange(from(left, n, 0), pivots[n:])
}

// eachBand shares the columns of b among threads, for work of about depth terms on each element.
// The bands depend on the shape alone, so the bits do not depend on the threads.
func (s *Solver[T]) eachBand(b matrix[T], depth int, do func(s *Solver[T], band matrix[T])) {
	const narrowest, widest = 24, 192
	if b.Cols <= narrowest {
		do(s, b)
		return
	}
	bands := 2 * ((b.Cols + 2*widest - 1) / (2 * widest))
	width := arith.RoundUp(arith.CeilDiv(b.Cols, bands), 8)
	parallel.For(s.env, arith.CeilDiv(b.Cols, width), gemm.Nanos[T](b.Rows, width, depth), func(lo, hi int) {
		own := NewSolver[T](s.env)
		defer own.Release()
		for j := lo * width; j < hi*width; j += width {
			do(own, b.Block(0, j, b.Rows, min(width, b.Cols-j)))
		}
	})
}

// eliminatePanel brings each column up to date only when its turn comes.
func (s *Solver[T]) eliminatePanel(a matrix[T], pivots []int) {
	data, stride := a.Data[a.Offset:], a.ColStride
	for j := range a.Cols {
		col, byLoops := data[j*stride:][:a.Rows], a.Rows
		if a.Rows > panelCols {
			byLoops = j
		}
		for i := 1; i < byLoops; i++ {
			col[i] -= dot(data, i, stride, col, 0, 1, min(i, j))
		}
		if byLoops < a.Rows {
			subtractRows(col[j:], col[:j], data, j, stride)
		}
		p := pivot(col[j:])
		pivots[j] = p
		for at := j; p > 0 && at < a.Cols*stride; at += stride {
			data[at], data[at+p] = data[at+p], data[at]
		}
		if col[j] != 0 {
			divide(col[j+1:], col[j])
		}
	}
}

// subtractRows takes from y a panel's rows of its length, which start at data[first]
// and lie stride apart, each times its weight.
func subtractRows[T Scalar](y, weights, data []T, first, stride int) {
	var negated, imaginary [panelCols]float64
	for k, w := range weights {
		negated[k], imaginary[k] = -re(w), im(w)
	}
	if !isComplex[T]() {
		gemm.AddRows(asReals(y), negated[:len(weights)], asReals(data), first, stride)
		return
	}
	var room [128]float64 // every call clears it
	for parts, first := asReals(y), 2*first; len(parts) > 0; first += len(room) {
		turned := room[:min(len(room), len(parts))]
		clear(turned)
		gemm.AddRows(parts[:len(turned)], negated[:len(weights)], asReals(data), first, 2*stride)
		gemm.AddRows(turned, imaginary[:len(weights)], asReals(data), first, 2*stride)
		for j := 0; j+1 < len(turned); j += 2 {
			parts[j], parts[j+1] = parts[j]+turned[j+1], parts[j+1]-turned[j]
		}
		parts = parts[len(turned):]
	}
}

// dot sums n products of elements of x and y, each from a first index and a step apart.
// It serves where the matrix product would take longer to start.
func dot[T Scalar](x []T, i, xStep int, y []T, j, yStep, n int) T {
	if !isComplex[T]() {
		return fromReal[T](realDot(asReals(x), i, xStep, asReals(y), j, yStep, n))
	}
	a, b, sum := asComplex(x), asComplex(y), complex128(0)
	for ; n > 0; n, i, j = n-1, i+xStep, j+yStep {
		sum += arith.MulComplex(a[i], b[j])
	}
	return any(sum).(T)
}

func realDot(x []float64, i, xStep int, y []float64, j, yStep, n int) (sum float64) {
	for ; n > 0; n, i, j = n-1, i+xStep, j+yStep {
		sum = math.FMA(x[i], y[j], sum)
	}
	return sum
}

// pivot returns the index of the first largest element.
func pivot[T Scalar](v []T) int {
	best, size := 0, abs1(v[0])
	if !isComplex[T]() {
		for i, x := range asReals(v) {
			if x = math.Abs(x); x > size {
				best, size = i, x
			}
		}
		return best
	}
	for i, z := range v {
		if x := abs1(z); x > size {
			best, size = i, x
		}
	}
	return best
}

// exchange applies row exchanges to m, whose rows or columns are contiguous.
func exchange[T Scalar](m matrix[T], pivots []int) {
	for len(pivots) > 0 && pivots[len(pivots)-1] == 0 {
		pivots = pivots[:len(pivots)-1]
	}
	if m.RowStride == 1 {
		for j := range m.Cols {
			col := column(m, j)
			for i, p := range pivots[:min(len(pivots), len(col))] {
				col[i], col[i+p] = col[i+p], col[i]
			}
		}
		return
	}
	for i, p := range pivots {
		x, y := m.Row(i), m.Row(i+p)
		for j := 0; p > 0 && j < len(x); j++ {
			x[j], y[j] = y[j], x[j]
		}
	}
}

// Singular reports whether a pivot is exactly zero.
func (f *LU[T]) Singular() bool {
	for i := range f.pivots {
		if *f.both.At(i, i) == 0 {
			return true
		}
	}
	return false
}

// Sign returns the determinant divided by its magnitude, or 0, and stores the factors of that magnitude in sizes.
func (f *LU[T]) Sign(sizes []float64) T {
	if f.Singular() {
		clear(sizes)
		return 0
	}
	var sign T = 1
	for i, p := range f.pivots {
		d := *f.both.At(i, i)
		sizes[i] = abs(d)
		if isComplex[T]() {
			sign = mul(sign, quo(d, fromReal[T](sizes[i])))
		} else if re(d) < 0 {
			sign = -sign
		}
		if p != 0 {
			sign = -sign
		}
	}
	return sign
}

// Solve replaces b, whose rows are contiguous, with the x for which ax = b.
func (f *LU[T]) Solve(b matrix[T]) {
	if f.Singular() {
		panic(ErrSingular)
	}
	if b.Cols == 0 {
		return
	}
	if b.Rows <= panelCols {
		f.solve(f.solver, b)
	} else {
		f.solver.eachBand(b, b.Rows, f.solve)
	}
}

func (f *LU[T]) solve(s *Solver[T], b matrix[T]) {
	exchange(b, f.pivots)
	s.substitute(f.both, b, unitLower)
	s.substitute(f.both, b, upper)
}
