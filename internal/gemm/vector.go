package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/internal/parallel"
)

const (
	groupBytes   = 128  // what the vector kernels take in one step
	combineBytes = 8192 // sums that stay in the first-level cache
	combineRows  = 8    // rows read side by side
	dotsBytes    = 1 << 20
)

// mulVector computes a product whose c is one row.
func mulVector[T scalar](p *product[T]) {
	size := sizeOf[T]()
	if p.b.RowStride == 1 && p.a.Cols > 1 {
		if p.c.Cols == 1 && p.a.ColStride == 1 && p.a.Cols <= longDepth {
			var sum [1]T
			dots(sum[:], p.a.Row(0), &p.b)
			store(p.c.At(0, 0), sum[0], p.mode)
			return
		}
		if cols := min(max(dotsBytes/size/p.a.Cols, 1), 1024); cols < p.c.Cols {
			eachBlock(*p, 1, cols, mulDots[T])
		} else {
			mulDots(*p)
		}
		return
	}
	cols := min(combineBytes/size, ceilDiv(p.c.Cols, parallel.Workers(p.nanos())))
	if cols < p.c.Cols {
		eachBlock(*p, 1, evenly(p.c.Cols, cols, groupBytes/size), mulRows[T])
	} else {
		mulRows(*p)
	}
}

// contiguous returns the elements of the row m, copied into a buffer if they lie apart.
func contiguous[T scalar](m Matrix[T]) ([]T, *buffer) {
	if m.rowMajor() {
		return m.Row(0), nil
	}
	row, buf := borrow[T](m.Cols)
	Copy(Dense(row, 1, m.Cols), m)
	return row, buf
}

// viaRow lets set compute a contiguous row, and combines that into p.c.
func viaRow[T scalar](p *product[T], set func(y []T)) {
	if p.mode == Set && p.c.rowMajor() {
		set(p.c.Row(0))
		return
	}
	y, buf := borrow[T](p.c.Cols)
	set(y)
	update(p.c, Dense(y, 1, len(y)), p.mode)
	buf.release()
}

// mulDots computes a row as dot products with the contiguous columns of B.
func mulDots[T scalar](p product[T]) {
	for k := 0; k < p.a.Cols; k += longDepth {
		if k > 0 {
			p.env.Poll()
		}
		run := p.terms(k, longDepth)
		x, buf := contiguous(run.a)
		viaRow(&run, func(y []T) { dots(y, x, &run.b) })
		buf.release()
	}
}

// dots sets y to the dot products of x with the contiguous columns of b.
func dots[T scalar](y, x []T, b *Matrix[T]) {
	if size := sizeOf[T](); isNative[T]() {
		dotsNative(unsafe.Pointer(&y[0]), unsafe.Pointer(b.At(0, 0)), unsafe.Pointer(&x[0]),
			len(y), b.ColStride*size, len(x)*size, size)
		return
	}
	for j := range y {
		y[j] = dotGo(x, b.Data[b.Offset+j*b.ColStride:])
	}
}

// mulRows computes a row as a weighted sum of the rows of B.
func mulRows[T scalar](p product[T]) {
	for k := 0; k < p.a.Cols; k += blockDepth {
		if k > 0 {
			p.env.Poll()
		}
		run := p.terms(k, blockDepth)
		viaRow(&run, func(y []T) {
			if run.b.ColStride != 1 || len(y)*sizeOf[T]() < 32 {
				row := product[T]{p.env, Dense(y, 1, len(y)), run.a, run.b, Set}
				mulMatrices(&row)
				return
			}
			x, buf := contiguous(run.a)
			clear(y)
			AddRows(y, x, run.b.Data, run.b.Offset, run.b.RowStride)
			buf.release()
		})
	}
}

// AddRows adds to y, in turn, rows of its length that start at data[first] and lie stride apart, each times its weight.
func AddRows[T scalar](y, weights, data []T, first, stride int) {
	size, done := sizeOf[T](), 0
	if isNative[T]() && len(weights) > 0 && len(y)*size >= 32 {
		done = len(y) & -(32 / size)
		_ = data[max(first, first+(len(weights)-1)*stride)+done-1]
		_ = data[first+(len(weights)-1)*stride]
		for k := 0; k < len(weights); k += combineRows {
			combineNative(unsafe.Pointer(&y[0]), unsafe.Pointer(&data[first+k*stride]), unsafe.Pointer(&weights[k]),
				min(combineRows, len(weights)-k), stride*size, done*size, size)
		}
	}
	if y = y[done:]; len(y) == 0 {
		return
	}
	for k, weight := range weights {
		for j, v := range data[first+k*stride+done:][:len(y)] {
			y[j] = mulAdd(weight, v, y[j])
		}
	}
}
