package value

import (
	"math"
	"math/cmplx"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
)

func complexBinary(op Op, a, b complex128) (any, bool) {
	switch op {
	case Add:
		return a + b, true
	case Sub:
		return a - b, true
	case Mul:
		return arith.MulComplex(a, b), true
	case Div:
		return complexDiv(a, b), true
	case Pow:
		return complexPow(a, b), true
	}
	return nil, false
}

// complexDiv is Smith's method, which scales by the larger part of the divisor.
func complexDiv(a, b complex128) complex128 {
	checkDivisor(b)
	if math.Abs(real(b)) >= math.Abs(imag(b)) {
		ratio := imag(b) / real(b)
		scale := real(b) + float64(imag(b)*ratio)
		return complex((real(a)+float64(imag(a)*ratio))/scale, (imag(a)-float64(real(a)*ratio))/scale)
	}
	ratio := real(b) / imag(b)
	scale := float64(real(b)*ratio) + imag(b)
	return complex((float64(real(a)*ratio)+imag(a))/scale, (float64(imag(a)*ratio)-real(a))/scale)
}

func complexAbs(c complex128) float64 {
	length := scalar.Float(ops.Hypot, real(c), imag(c))
	if math.IsInf(length, 0) && !cmplx.IsInf(c) {
		Raise(OverflowError, "absolute value too large")
	}
	return length
}

func complexPow(a, b complex128) complex128 {
	const mostSquarings = 100
	if a == 0 && (imag(b) != 0 || real(b) < 0) {
		Raise(ZeroDivisionError, "zero to a negative or complex power")
	}
	var p complex128
	switch n := real(b); {
	case imag(b) == 0 && n == math.Floor(n) && math.Abs(n) <= mostSquarings:
		p = complexIntPow(a, int(n))
	case a != 0:
		p = polarPow(a, b)
	}
	if cmplx.IsInf(p) {
		Raise(OverflowError, "complex exponentiation")
	}
	return p
}

func complexIntPow(a complex128, n int) complex128 {
	if n < 0 {
		return complexDiv(1, complexIntPow(a, -n))
	}
	p := complex128(1)
	for ; n > 0; n >>= 1 {
		if n&1 != 0 {
			p = arith.MulComplex(p, a)
		}
		a = arith.MulComplex(a, a)
	}
	return p
}

func polarPow(a, b complex128) complex128 {
	radius, angle := scalar.Float(ops.Hypot, real(a), imag(a)), scalar.Float(ops.Arctan2, imag(a), real(a))
	length, phase := scalar.Float(ops.Power, radius, real(b)), float64(angle*real(b))
	if imag(b) != 0 {
		length /= scalar.Float(ops.Exp, angle*imag(b))
		phase += float64(imag(b) * scalar.Float(ops.Log, radius))
	}
	return complex(length*scalar.Float(ops.Cos, phase), length*scalar.Float(ops.Sin, phase))
}
