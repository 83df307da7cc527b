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
	if p.c.Cols == 1 {
		mulDot(p)
		return
	}
	if p.b.RowStride == 1 && p.a.Cols > 1 {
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

// Dot returns what Mul gives for two vectors of one length, which is the same whatever their strides.
func Dot[T float](x, y []T) T {
	var sum [1]T
	switch {
	case isTiny(1, 1, len(x)):
		for i, v := range x {
			sum[0] = mulAdd(v, y[i], sum[0])
		}
	case len(x) <= longDepth:
		DotRows(sum[:], x, y, 0, 0)
	default:
		c := Dense(make([]T, 1), 1, 1)
		Mul(nil, c, Dense(x, 1, len(x)), Dense(y, len(y), 1), Set)
		return c.Data[0]
	}
	return sum[0]
}

// mulDot computes one dot product. A strided vector is copied, as one chain of additions would take far longer.
func mulDot[T scalar](p *product[T]) {
	a, b := &p.a, &p.b
	for k := 0; k < a.Cols; k += longDepth {
		if k > 0 {
			p.env.Poll()
		}
		n := min(longDepth, a.Cols-k)
		x, xBuffer := sideBySide(a.Data, a.Offset+k*a.ColStride, a.ColStride, n)
		y, yBuffer := sideBySide(b.Data, b.Offset+k*b.RowStride, b.RowStride, n)
		var sum [1]T
		DotRows(sum[:], x, y, 0, 0)
		store(p.c.At(0, 0), sum[0], p.mode.from(k))
		xBuffer.release()
		yBuffer.release()
	}
}

// sideBySide returns n elements of data, from first on and stride apart, copied into a buffer unless that is 1.
func sideBySide[T Number](data []T, first, stride, n int) ([]T, *buffer) {
	if stride == 1 || n == 1 {
		return data[first:][:n], nil
	}
	row, buf := borrow[T](n)
	_ = data[first+(n-1)*stride]
	from, step, i := unsafe.Pointer(&data[first]), stride*sizeOf[T](), 0
	for ; i+4 <= n; i += 4 {
		at, four := unsafe.Add(from, i*step), (*[4]T)(row[i:])
		four[0], four[1], four[2], four[3] = *(*T)(at), *(*T)(unsafe.Add(at, step)), *(*T)(unsafe.Add(at, 2*step)), *(*T)(unsafe.Add(at, 3*step))
	}
	for ; i < n; i++ {
		row[i] = data[first+i*stride]
	}
	return row, buf
}

// contiguous returns the elements of the row m, copied into a buffer if they lie apart.
func contiguous[T Number](m Matrix[T]) ([]T, *buffer) {
	return sideBySide(m.Data, m.Offset, m.ColStride, m.Cols)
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
