package gemm

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// mulComplexDots computes a row as dot products with the contiguous columns of B.
func mulComplexDots[F float, T Number](p product[T]) {
	for k := 0; k < p.a.Cols; k += longDepth {
		p.env.Poll()
		run := p.terms(k, longDepth)
		x, buf := contiguous(run.a)
		for j := range p.c.Cols {
			store(p.c.At(0, j), complexDot[F](x, run.b.Data[run.b.Offset+j*run.b.ColStride:], 1), run.mode)
		}
		buf.release()
	}
}

// ConjugateDot returns the sum of the products of the conjugates of x with y, where F is the type of their parts.
func ConjugateDot[F float, T complex64 | complex128](env *core.Env, x, y []T) (sum T) {
	sums := make([]T, arith.CeilDiv(len(x), longDepth))
	share(env, len(sums), 0.5*float64(len(x)), func(t int) {
		lo := t * longDepth
		sums[t] = complexDot[F](x[lo:min(lo+longDepth, len(x))], y[lo:], -1)
	})
	for _, part := range sums {
		sum += part
	}
	return sum
}

// complexDot returns the dot product of x, with its imaginary parts times sign, and the start of y.
func complexDot[F float, T Number](x, y []T, sign F) (sum T) {
	size, n := sizeOf[F](), 2*len(x)
	a, b := unsafe.Slice((*F)(unsafe.Pointer(&x[0])), n), unsafe.Slice((*F)(unsafe.Pointer(&y[:len(x)][0])), n)
	var sums [16]F
	lanes, whole := 32/size, n&-(64/size)
	if isNative[F]() && whole > 0 {
		crossNative(unsafe.Pointer(&sums), unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0]), whole*size, size)
	} else {
		crossGo(sums[:2*lanes], a[:whole], b)
	}
	var rr, ii, ri, ir F
	for l := 0; l < lanes; l += 2 {
		rr, ii, ri, ir = rr+sums[l], ii+sums[l+1], ri+sums[lanes+l], ir+sums[lanes+l+1]
	}
	for i := whole; i < n; i += 2 {
		rr, ii, ri, ir = rr+F(a[i]*b[i]), ii+F(a[i+1]*b[i+1]), ri+F(a[i]*b[i+1]), ir+F(a[i+1]*b[i]) //nolint:unconvert // stops contraction
	}
	*pair[F](&sum) = [2]F{rr - sign*ii, ri + sign*ir}
	return sum
}

// crossGo sums, lane by lane, the products of a with b and with b swapped in pairs. Each
// half of sums is a vector, which is summed as two.
func crossGo[F float](sums, a, b []F) {
	var straight, swapped [16]F
	lanes := len(sums) / 2
	for i, v := range a {
		l := i & (2*lanes - 1)
		straight[l], swapped[l] = mulAdd(v, b[i], straight[l]), mulAdd(v, b[i^1], swapped[l])
	}
	for l := range lanes {
		sums[l], sums[lanes+l] = straight[l]+straight[lanes+l], swapped[l]+swapped[lanes+l]
	}
}
