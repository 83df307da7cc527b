package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/parallel"
)

const (
	groupBytes   = 128  // what the vector kernels take in one step
	combineBytes = 8192 // sums that stay in the first-level cache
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
	cols := min(combineBytes/size, arith.CeilDiv(p.c.Cols, parallel.Workers(p.nanos())))
	if cols < p.c.Cols {
		eachBlock(*p, 1, evenly(p.c.Cols, cols, groupBytes/size), mulRows[T])
	} else {
		mulRows(*p)
	}
}

// contiguous returns the elements of the row m, copied into a buffer if they lie apart.
func contiguous[T Number](m Matrix[T]) ([]T, *buffer) {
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
func dots[T scalar](y, x []T, b *Matrix[T]) { DotRows(y, x, b.Data, b.Offset, b.ColStride) }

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

// dotEach computes the dot products from lo to hi of a stack that starts with p and has the
// given steps. It does nothing and reports false unless the vectors are short, real and contiguous.
func dotEach[T Number](p *product[T], lo, hi, cStep, aStep, bStep int) bool {
	depth, size := p.a.Cols, sizeOf[T]()
	if p.isTiny() || depth > longDepth || p.a.ColStride != 1 || p.b.RowStride != 1 || level == cpu.Portable || !laneType[T]().IsFloat() {
		return false
	}
	for i := lo; i < hi; i++ {
		c, a, b := &p.c.Data[p.c.Offset+i*cStep], p.a.Data[p.a.Offset+i*aStep:][:depth], p.b.Data[p.b.Offset+i*bStep:][:depth]
		dotsNative(unsafe.Pointer(c), unsafe.Pointer(&b[0]), unsafe.Pointer(&a[0]), 1, 0, depth*size, size)
	}
	return true
}
