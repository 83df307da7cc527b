package factor

import "github.com/numjit/numjit/internal/algo/gemm"

// A triangle names the part of a square matrix that is read.
type triangle uint8

const (
	unitLower triangle = iota // with ones on the diagonal
	lower
	upper
)

// substitute replaces b with the x for which tx = b.
func (s *Solver[T]) substitute(t, b matrix[T], part triangle) {
	if t.Rows <= panelCols {
		s.substituteRows(t, b, part)
		return
	}
	if !isComplex[T]() && t.Rows <= smallSide && t.RowStride == 1 && b.Cols == 1 && b.RowStride == 1 {
		substituteSmall(realMatrix(t), asReals(column(b, 0)), part)
		return
	}
	n := split(t.Rows)
	top, bottom := b.Block(0, 0, n, b.Cols), from(b, n, 0)
	if part == upper {
		s.substitute(from(t, n, n), bottom, part)
		s.subtract(top, t.Block(0, n, n, t.Rows-n), bottom)
		s.substitute(t.Block(0, 0, n, n), top, part)
		return
	}
	s.substitute(t.Block(0, 0, n, n), top, part)
	s.subtract(bottom, t.Block(n, 0, t.Rows-n, n), top)
	s.substitute(from(t, n, n), bottom, part)
}

// substituteRows is substitute a row at a time.
func (s *Solver[T]) substituteRows(t, b matrix[T], part triangle) {
	if b.ColStride != 1 && b.Cols > 1 {
		if len(s.rows) < b.Rows*b.Cols {
			s.rows = s.vector(panelCols * b.Cols)
		}
		rows := gemm.Dense(s.rows, b.Rows, b.Cols)
		gemm.Copy(rows, b)
		s.substituteRows(t, rows, part)
		gemm.Copy(b, rows)
		return
	}
	for done := range t.Rows {
		i, first := done, 0
		if part == upper {
			i = t.Rows - 1 - done
			first = i + 1
		}
		row := b.Row(i)
		if len(row) > 4 {
			var weights [panelCols]T
			for k := range done {
				weights[k] = *t.At(i, first+k)
			}
			subtractRows(row, weights[:done], b.Data, b.Offset+first*b.RowStride, b.RowStride)
		} else {
			for j := range row {
				row[j] -= dot(t.Data, t.Offset+i*t.RowStride+first*t.ColStride, t.ColStride,
					b.Data, b.Offset+first*b.RowStride+j, b.RowStride, done)
			}
		}
		if part != unitLower {
			diagonal := *t.At(i, i)
			if len(row) > panelCols {
				divide(row, diagonal)
				continue
			}
			for j := range row {
				row[j] = quo(row[j], diagonal)
			}
		}
	}
}
