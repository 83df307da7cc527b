package factor

import (
	"math"
	"unsafe"

	"github.com/numjit/numjit/internal/base/arith"
)

// Go may fuse a product with a sum, and does so on arm64: in our code, in complex products
// and quotients, and in packages math and cmplx. The functions here round each step, so that
// every machine gives the same bits. So does a product within float64().

// twoProducts returns ab + cd.
func twoProducts(a, b, c, d float64) float64 { return float64(a*b) + float64(c*d) }

// rotated returns (x, y) in axes that are turned by the angle of c and s.
func rotated(x, y, c, s float64) (float64, float64) {
	return float64(c*x) + float64(s*y), float64(c*y) - float64(s*x)
}

// quoComplex divides by Smith's method.
func quoComplex(x, y complex128) complex128 {
	a, b, c, d := real(x), imag(x), real(y), imag(y)
	if math.Abs(c) < math.Abs(d) {
		a, b, c, d = b, -a, d, -c
	}
	ratio := d / c
	size := c + float64(ratio*d)
	re, im := (a+float64(b*ratio))/size, (b-float64(a*ratio))/size
	if re != re && im != im {
		return x / y // which knows the infinities
	}
	return complex(re, im)
}

// sqrtComplex returns the root whose real part is not negative.
func sqrtComplex(z complex128) complex128 {
	if z == 0 {
		return 0
	}
	large := math.Sqrt(2*(math.Abs(real(z))+abs(z))) / 2
	small := math.Abs(imag(z)) / (2 * large)
	if real(z) < 0 {
		large, small = small, large
	}
	return complex(large, math.Copysign(small, imag(z)))
}

// asComplex views v, whose elements are complex, as such.
func asComplex[T Scalar](v []T) []complex128 {
	return unsafe.Slice((*complex128)(unsafe.Pointer(unsafe.SliceData(v))), len(v))
}

func mul[T Scalar](x, y T) T {
	if isComplex[T]() {
		return any(arith.MulComplex(complex(re(x), im(x)), complex(re(y), im(y)))).(T)
	}
	return fromReal[T](float64(re(x) * re(y)))
}

func quo[T Scalar](x, y T) T {
	if isComplex[T]() {
		return any(quoComplex(complex(re(x), im(x)), complex(re(y), im(y)))).(T)
	}
	return x / y
}

func scale[T Scalar](v []T, by T) {
	if !isComplex[T]() {
		x, factor := asReals(v), re(by)
		for ; len(x) >= 4; x = x[4:] {
			x[0], x[1], x[2], x[3] = x[0]*factor, x[1]*factor, x[2]*factor, x[3]*factor
		}
		for i := range x {
			x[i] *= factor
		}
		return
	}
	z, factor := asComplex(v), complex(re(by), im(by))
	for i := range z {
		z[i] = arith.MulComplex(z[i], factor)
	}
}

// subtractScaled takes x, times by, from the start of y.
func subtractScaled[T Scalar](y, x []T, by T) {
	if isComplex[T]() {
		z, factor := asComplex(y[:len(x)]), complex(re(by), im(by))
		for i, v := range asComplex(x) {
			z[i] -= arith.MulComplex(factor, v)
		}
		return
	}
	z, factor := asReals(y)[:len(x)], re(by)
	for i, v := range asReals(x) {
		z[i] -= float64(factor * v)
	}
}

// hypot returns the length of (x, y). It divides only where the squares are out of range.
func hypot(x, y float64) float64 {
	if sum := twoProducts(x, x, y, y); 0x1p-900 < sum && sum < 0x1p900 {
		return math.Sqrt(sum)
	}
	return hypotByRatio(x, y)
}

// hypotByRatio is math.Hypot, which rounds as LAPACK does.
func hypotByRatio(x, y float64) float64 {
	large, small := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	if large == 0 || !arith.IsFinite(large) {
		return math.Hypot(x, y)
	}
	ratio := small / large
	return float64(large * math.Sqrt(1+float64(ratio*ratio)))
}
