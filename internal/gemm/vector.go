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
		inBlocks(p, min(max(dotsBytes/size/p.a.Cols, 1), 1024), mulDots[T])
		return
	}
	cols := min(combineBytes/size, ceilDiv(p.c.Cols, parallel.Workers(p.nanos())))
	inBlocks(p, evenly(p.c.Cols, cols, groupBytes/size), mulRows[T])
}

func inBlocks[T scalar](p *product[T], cols int, do func(product[T])) {
	if p.c.Cols <= cols {
		do(*p)
		return
	}
	eachBlock(*p, 1, cols, do)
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
	wide := 0
	if p.b.ColStride == 1 {
		wide = p.c.Cols & -(groupBytes / sizeOf[T]())
	}
	for k := 0; k < p.a.Cols; k += blockDepth {
		if k > 0 {
			p.env.Poll()
		}
		run := p.terms(k, blockDepth)
		viaRow(&run, func(y []T) {
			if wide > 0 {
				combine(y[:wide], run.a, run.b)
			}
			if wide < len(y) {
				rest := run.block(0, wide, 1, len(y))
				rest.c, rest.mode = Dense(y[wide:], 1, rest.c.Cols), Set
				mulMatrices(&rest)
			}
		})
	}
}

// combine sets y to the sum of the rows of b, each times its element of the row weights.
func combine[T scalar](y []T, weights, b Matrix[T]) {
	size := sizeOf[T]()
	x, buf := contiguous(weights)
	clear(y)
	if isNative[T]() {
		for k := 0; k < len(x); k += combineRows {
			combineNative(unsafe.Pointer(&y[0]), unsafe.Pointer(b.At(k, 0)), unsafe.Pointer(&x[k]),
				min(combineRows, len(x)-k), b.RowStride*size, len(y)*size, size)
		}
	} else {
		for k, weight := range x {
			for j, v := range b.Row(k)[:len(y)] {
				y[j] = mulAdd(weight, v, y[j])
			}
		}
	}
	buf.release()
}
