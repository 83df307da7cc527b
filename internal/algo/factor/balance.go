package factor

import "github.com/numjit/numjit/internal/array/layout"

// balance returns the order and the scales of rows and columns that isolate eigenvalues and
// even out the norms of a, by the method of Parlett and Reinsch.
func (s *Solver[T]) balance(a matrix[T]) (order []int, scales []float64) {
	order, scales = layout.Identity(a.Rows), make([]float64, a.Rows)
	lo, hi := s.isolate(a, order)
	n := hi - lo
	sizes := matrix[float64]{Data: s.floats(n * n), Rows: n, Cols: n, RowStride: 1, ColStride: n}
	for j := range n {
		for i := range n {
			*sizes.At(i, j) = abs(*a.At(order[lo+i], order[lo+j]))
		}
	}
	for i := range scales {
		scales[i] = 1
	}
	(&Solver[float64]{workspace: s.workspace}).evenOut(scales[lo:hi], sizes)
	return order, scales
}

// isolate moves the rows that hold nothing off the diagonal to the end, and then such
// columns to the start. It returns the places between them.
func (s *Solver[T]) isolate(a matrix[T], order []int) (lo, hi int) {
	hi = len(order)
	isAlone := func(m *matrix[T], i int) bool {
		for _, j := range order[lo:hi] {
			if j != order[i] && *m.At(order[i], j) != 0 {
				return false
			}
		}
		return true
	}
	for i := hi - 1; i >= 0; i-- {
		if isAlone(&a, i) {
			s.env.Poll()
			hi--
			order[i], order[hi], i = order[hi], order[i], hi
		}
	}
	for j, transpose := 0, a.T(); j < hi; j++ {
		if isAlone(&transpose, j) {
			s.env.Poll()
			order[j], order[lo], j = order[lo], order[j], lo
			lo++
		}
	}
	return lo, hi
}

// evenOut scales each column of sizes by a power of two, and its row by the inverse, for as
// long as that brings their lengths closer.
func (s *Solver[T]) evenOut(scales []float64, sizes matrix[T]) {
	const limit = 0x1p500 // of a scale, so that the ratio of two is finite
	row := s.vector(len(scales))
	for changed := true; changed; {
		changed = false
		s.env.Poll()
		for i := range scales {
			for j := range row {
				row[j] = *sizes.At(i, j)
			}
			down, across, by := s.norm(column(sizes, i)), s.norm(row), 1.0
			if down == 0 || across == 0 {
				continue
			}
			before := down + across
			for down < across/2 && by*scales[i] < limit {
				down, across, by = 2*down, across/2, 2*by
			}
			for across <= down/2 && by*scales[i] > 1/limit {
				down, across, by = down/2, 2*across, by/2
			}
			if down+across < 0.95*before {
				scales[i], changed = scales[i]*by, true
				for j := range row {
					*sizes.At(i, j) /= fromReal[T](by)
				}
				scale(column(sizes, i), fromReal[T](by))
			}
		}
	}
}
