package block

import (
	"math"
	"sync"

	"github.com/x448/float16"

	"github.com/numjit/numjit/internal/jit/ir"
)

// floatOp takes the unsigned type of T's width as U.
func floatOp[T float, U unsigned](op ir.Op, t ir.Type) Func {
	switch {
	case op == ir.FMA && t == ir.F32 && contracts():
		return contracted32
	case op == ir.FMA && t == ir.F32:
		return fma32
	case op == ir.Convert && t == ir.I32:
		return truncate[int32, T]
	case op == ir.Convert && t == ir.I64:
		return truncate[int64, T]
	}
	switch op {
	case ir.FMA:
		return fma64
	case ir.Div:
		return div[T]
	case ir.Abs:
		return absFloat[U]
	case ir.Min:
		return minFloat[T, U]
	case ir.Max:
		return maxFloat[T, U]
	case ir.Sqrt:
		return sqrt[T]
	case ir.Floor:
		return floor[T]
	case ir.Ceil:
		return ceil[T]
	case ir.Trunc:
		return trunc[T]
	case ir.Rint:
		return rint[T]
	case ir.ToHalf:
		return toHalf
	}
	return numberOp[T](op, t)
}

func div[T float](d, a, b, _ ptr, n int) {
	z, x, y := views3[T, T](d, a, b, n)
	for i := range z {
		z[i] = x[i] / y[i]
	}
}

func absFloat[U unsigned](d, a, _, _ ptr, n int) {
	z, x := views2[U, U](d, a, n)
	for i := range z {
		z[i] = x[i] << 1 >> 1
	}
}

// minFloat picks between the bits, as Go moves only integers without a branch.
func minFloat[T float, U unsigned](d, a, b, _ ptr, n int) {
	z, x, y := views3[U, T](d, a, b, n)
	_, xBits, yBits := views3[U, U](d, a, b, n)
	for i := range z {
		p, q := xBits[i], yBits[i]
		if x[i] < y[i] {
			q = p
		}
		z[i] = q
	}
}

func maxFloat[T float, U unsigned](d, a, b, _ ptr, n int) {
	z, x, y := views3[U, T](d, a, b, n)
	_, xBits, yBits := views3[U, U](d, a, b, n)
	for i := range z {
		p, q := xBits[i], yBits[i]
		if x[i] > y[i] {
			q = p
		}
		z[i] = q
	}
}

func sqrt[T float](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = T(math.Sqrt(float64(x[i])))
	}
}

func floor[T float](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = T(math.Floor(float64(x[i])))
	}
}

func ceil[T float](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = T(math.Ceil(float64(x[i])))
	}
}

func trunc[T float](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = T(math.Trunc(float64(x[i])))
	}
}

func rint[T float](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = T(math.RoundToEven(float64(x[i])))
	}
}

func fma64(d, a, b, c ptr, n int) {
	z, x, y := views3[float64, float64](d, a, b, n)
	for i, w := range view[float64](c, n)[:len(z)] {
		z[i] = math.FMA(x[i], y[i], w)
	}
}

// contracted32 is a fused multiply-add wherever the compiler makes it one, as on arm64.
//
//go:noinline
func contracted32(d, a, b, c ptr, n int) {
	z, x, y := views3[float32, float32](d, a, b, n)
	for i, w := range view[float32](c, n)[:len(z)] {
		z[i] = x[i]*y[i] + w
	}
}

// contracts reports whether contracted32 keeps the low bits of its product.
var contracts = sync.OnceValue(func() bool {
	v := [...]float32{0, 1 + 0x1p-20, 1 - 0x1p-20, -1}
	contracted32(ptr(&v[0]), ptr(&v[1]), ptr(&v[2]), ptr(&v[3]), 1)
	return v[0] != 0
})

// fma32 works in float64, where the product is exact. Rounding the sum twice can go
// wrong only if it lands halfway between two float32 values, which needs 28 zero bits.
func fma32(d, a, b, c ptr, n int) {
	const (
		dropped   = 1<<29 - 1
		minNormal = (1023 - 126) << 52
	)
	for i := 0; i < n; i++ {
		var product, addend, sum float64
		for { // the usual case, in a loop of its own so that it takes no branch
			product, addend = float64(*at[float32](a, i))*float64(*at[float32](b, i)), float64(*at[float32](c, i))
			sum = product + addend
			if s := math.Float64bits(sum); s&dropped == 1<<28 || s<<1-1 < minNormal<<1 {
				break
			}
			*at[float32](d, i) = float32(sum)
			if i++; i == n {
				return
			}
		}
		*at[float32](d, i) = float32(roundToOdd(product, addend, sum))
	}
}

// roundToOdd turns the rounded sum of x and y into its odd neighbour if it is inexact.
func roundToOdd(x, y, sum float64) float64 {
	v := sum - x
	lost := (x - (sum - v)) + (y - v)
	s := math.Float64bits(sum)
	if lost == 0 {
		return sum
	}
	return math.Float64frombits((s - (s^math.Float64bits(lost))>>63) | 1)
}

func truncate[D int32 | int64, T float](d, a, _, _ ptr, n int) {
	z, x := views2[D, T](d, a, n)
	lowest := D(-1) << (width[D]() - 1)
	for i := range z {
		if v := x[i]; v > T(lowest) && v < -T(lowest) {
			z[i] = D(v)
		} else {
			z[i] = lowest
		}
	}
}

func toHalf(d, a, _, _ ptr, n int) {
	z, x := views2[float16.Float16, float32](d, a, n)
	for i := range z {
		z[i] = float16.Fromfloat32(x[i])
	}
}
