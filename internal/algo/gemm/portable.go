package gemm

import (
	"math"
	"runtime"
	"unsafe"
)

// mulAdd returns a*b + c, rounded once.
func mulAdd[T scalar](a, b, c T) T {
	if runtime.GOARCH == "arm64" || T(1)/2 == 0 { // the arm64 compiler fuses, and integers are exact
		return a*b + c
	}
	return fma(a, b, c)
}

// fma is apart from mulAdd so that the compiler inlines that.
//
//go:noinline
func fma[T scalar](a, b, c T) T {
	if unsafe.Sizeof(a) == 8 {
		return T(math.FMA(float64(a), float64(b), float64(c)))
	}
	return T(fma32(float32(a), float32(b), float32(c)))
}

// fma32 is a fused multiply-add in single precision. The product is exact in double
// precision, and rounding the sum to odd keeps the second rounding from doing harm.
func fma32(a, b, c float32) float32 {
	p, q := float64(a)*float64(b), float64(c)
	sum := p + q
	bits := math.Float64bits(sum)
	if bits<<36 != 0 { // not half-way between two float32 values
		return float32(sum)
	}
	back := sum - p
	lost := (p - (sum - back)) + (q - back)
	switch {
	case lost == 0 || lost != lost:
	case (lost > 0) == (sum > 0):
		bits++
	default:
		bits--
	}
	return float32(math.Float64frombits(bits))
}

// mulTiny computes a product by plain loops.
func mulTiny[T scalar](p *product[T]) {
	a, b := &p.a, &p.b
	for i := range p.c.Rows {
		for j := range p.c.Cols {
			var sum T
			x, y := a.Offset+i*a.RowStride, b.Offset+j*b.ColStride
			for range a.Cols {
				sum = mulAdd(a.Data[x], b.Data[y], sum)
				x, y = x+a.ColStride, y+b.RowStride
			}
			store(p.c.At(i, j), sum, p.mode)
		}
	}
}

// stripGo computes cols columns of a strip whose panels have the given width.
func stripGo[T scalar](s *strip, cols, width int) {
	size := sizeOf[T]()
	for j := 0; j < cols; j += 4 {
		b := unsafe.Add(s.b, j/width*s.bPanel+j%width*size)
		for i := 0; i < s.rows; i += 2 {
			rows, n := min(2, s.rows-i), min(4, cols-j)
			sums := tileGo[T](s, unsafe.Add(s.a, i*s.aRow), b, (rows-1)*s.aRow, n)
			for r := range rows {
				c := unsafe.Slice((*T)(unsafe.Add(s.c, (i+r)*s.cRow+j*size)), n)
				for x := range c {
					store(&c[x], sums[r][x], s.mode)
				}
			}
		}
	}
}

// tileGo sums two rows of four columns. It repeats the last column where there are fewer.
func tileGo[T scalar](s *strip, a, b unsafe.Pointer, aRow, cols int) [2][4]T {
	var c00, c01, c02, c03, c10, c11, c12, c13 T
	size, aStep, bStep := int(unsafe.Sizeof(c00)), s.aStep, s.bStep
	second, third, fourth := min(1, cols-1)*size, min(2, cols-1)*size, (cols-1)*size
	for k := s.depth; ; a, b = unsafe.Add(a, aStep), unsafe.Add(b, bStep) {
		a0, a1 := *(*T)(a), *(*T)(unsafe.Add(a, aRow))
		v := *(*T)(b)
		c00, c10 = mulAdd(a0, v, c00), mulAdd(a1, v, c10)
		v = *(*T)(unsafe.Add(b, second))
		c01, c11 = mulAdd(a0, v, c01), mulAdd(a1, v, c11)
		v = *(*T)(unsafe.Add(b, third))
		c02, c12 = mulAdd(a0, v, c02), mulAdd(a1, v, c12)
		v = *(*T)(unsafe.Add(b, fourth))
		c03, c13 = mulAdd(a0, v, c03), mulAdd(a1, v, c13)
		if k--; k == 0 {
			return [2][4]T{{c00, c01, c02, c03}, {c10, c11, c12, c13}}
		}
	}
}

// dotGo returns the dot product of x and the start of y. It sums as four vectors of
// 32 bytes do, then as one, and takes the last elements singly.
func dotGo[T scalar](x, y []T) (sum T) {
	y = y[:len(x)]
	lanes, i := 32/sizeOf[T](), 0
	if T(1)/2 != 0 && len(x) >= lanes {
		var sums [32]T
		for ; i+4*lanes <= len(x); i += 4 * lanes {
			for l := range 4 * lanes {
				sums[l] = mulAdd(x[i+l], y[i+l], sums[l])
			}
		}
		for l := range lanes {
			sums[l] = (sums[l] + sums[2*lanes+l]) + (sums[lanes+l] + sums[3*lanes+l])
		}
		for ; i+lanes <= len(x); i += lanes {
			for l := range lanes {
				sums[l] = mulAdd(x[i+l], y[i+l], sums[l])
			}
		}
		for l := range lanes / 2 {
			sums[l] += sums[lanes/2+l]
		}
		sum = sums[0] + sums[1]
		if lanes == 8 {
			sum += sums[2] + sums[3]
		}
	}
	for ; i < len(x); i++ {
		sum = mulAdd(x[i], y[i], sum)
	}
	return sum
}
