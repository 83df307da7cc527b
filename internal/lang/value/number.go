package value

import (
	"cmp"
	"math"
	"math/big"
	"math/cmplx"

	"github.com/numjit/numjit/internal/arith"
	"github.com/numjit/numjit/internal/ops"
	"github.com/numjit/numjit/internal/ops/scalar"
	"github.com/numjit/numjit/np"
)

// rank orders Python's number types; an operation works in the higher of two.
type rank int

const (
	notNumber rank = iota
	intRank
	floatRank
	complexRank
)

func rankOf(x any) rank {
	switch x.(type) {
	case bool, int, uint:
		return intRank
	case float64:
		return floatRank
	case complex128:
		return complexRank
	}
	return notNumber
}

// IsNumber reports whether x is one of Python's own numbers.
func IsNumber(x any) bool { return rankOf(x) != notNumber }

func numberBinary(op Op, x, y any) (any, bool) {
	switch a := x.(type) {
	case *np.Array, Scalar:
		return nil, false
	case int:
		if b, ok := y.(int); ok {
			return intBinary(op, a, b)
		}
	case float64:
		if b, ok := y.(float64); ok {
			return floatBinary(op, a, b)
		}
	case bool:
		if b, ok := y.(bool); ok && And <= op && op <= Xor {
			v, _ := intBinary(op, arith.OneIf(a), arith.OneIf(b))
			return v != 0, true
		}
	}
	rx, ry := rankOf(x), rankOf(y)
	if rx == notNumber || ry == notNumber {
		return nil, false
	}
	switch max(rx, ry) {
	case intRank:
		return mixedIntBinary(op, x, y)
	case floatRank:
		if op.IsComparison() {
			return compareIntFloat(op, x, y), true
		}
		return floatBinary(op, toFloat(x), toFloat(y))
	}
	return complexBinary(op, toComplex(x), toComplex(y))
}

func numberUnary(op Op, x any) (any, bool) {
	switch x := x.(type) {
	case bool:
		return numberUnary(op, arith.OneIf(x))
	case int, uint:
		switch {
		case op == Invert:
			return mixedIntBinary(Sub, -1, x)
		case op == Neg, op == Abs && toFloat(x) < 0:
			return mixedIntBinary(Sub, 0, x)
		}
		return x, true
	case float64:
		switch op {
		case Neg:
			return -x, true
		case Abs:
			return math.Abs(x), true
		}
		return x, op == Pos
	case complex128:
		switch op {
		case Neg:
			return -x, true
		case Abs:
			return complexAbs(x), true
		}
		return x, op == Pos
	}
	return nil, false
}

// toFloat converts a bool, int, uint or float64.
func toFloat(x any) float64 {
	switch x := x.(type) {
	case bool:
		return float64(arith.OneIf(x))
	case int:
		return float64(x)
	case uint:
		return float64(x)
	}
	return x.(float64)
}

func toComplex(x any) complex128 {
	if c, ok := x.(complex128); ok {
		return c
	}
	return complex(toFloat(x), 0)
}

// Compared applies a comparison to two ordered Go values.
func Compared[T cmp.Ordered](op Op, a, b T) bool {
	switch op {
	case Lt:
		return a < b
	case Le:
		return a <= b
	case Eq:
		return a == b
	case Ne:
		return a != b
	case Gt:
		return a > b
	}
	return a >= b
}

// compareIntFloat compares exactly, although the int may not fit a float.
func compareIntFloat(op Op, x, y any) bool {
	a, b := toFloat(x), toFloat(y)
	if a != b || math.Abs(a) < maxExactInt {
		return Compared(op, a, b)
	}
	return Compared(op, exactFloat(x).Cmp(exactFloat(y)), 0)
}

func exactFloat(x any) *big.Float {
	if f, ok := x.(float64); ok {
		return big.NewFloat(f)
	}
	return new(big.Float).SetInt(ToBig(x))
}

func floatBinary(op Op, a, b float64) (any, bool) {
	switch op {
	case Add:
		return a + b, true
	case Sub:
		return a - b, true
	case Mul:
		return a * b, true
	case Div:
		checkDivisor(b)
		return a / b, true
	case FloorDiv:
		q, _ := floatDivMod(a, b)
		return q, true
	case Mod:
		_, m := floatDivMod(a, b)
		return m, true
	case DivMod:
		q, m := floatDivMod(a, b)
		return Tuple{q, m}, true
	case Pow:
		return floatPow(a, b), true
	}
	return Compared(op, a, b), op.IsComparison()
}

func checkDivisor[T int | float64 | complex128](b T) {
	if b == 0 {
		Raise(ZeroDivisionError, "division by zero")
	}
}

func floatDivMod(a, b float64) (q, m float64) {
	checkDivisor(b)
	m = math.Mod(a, b)
	q = (a - m) / b
	switch {
	case m == 0:
		m = math.Copysign(0, b)
	case (b < 0) != (m < 0):
		m += b
		q--
	}
	if q == 0 {
		return math.Copysign(0, a/b), m
	}
	floor := math.Floor(q)
	if q-floor > 0.5 {
		floor++
	}
	return floor, m
}

func floatPow(a, b float64) any {
	finite := arith.IsFinite(a) && arith.IsFinite(b)
	switch {
	case finite && a == 0 && b < 0:
		Raise(ZeroDivisionError, "zero to a negative power")
	case finite && a < 0 && b != math.Floor(b):
		return complexPow(complex(a, 0), complex(b, 0))
	}
	p := RealPow(a, b)
	if finite && math.IsInf(p, 0) {
		Raise(OverflowError, "numerical result out of range")
	}
	return p
}

// RealPow is C's pow, with the exact forms that arrays have for some exponents.
func RealPow(a, b float64) float64 {
	switch {
	case b == 2:
		return a * a
	case b == 0.5 && a > 0:
		return math.Sqrt(a)
	case b == 1:
		return a
	case b == -1:
		return 1 / a
	}
	if form := scalar.PowerForm(b); form != nil && b != 0.5 {
		return scalar.Float(form, a)
	}
	return scalar.Float(ops.Power, a, b)
}

func complexBinary(op Op, a, b complex128) (any, bool) {
	switch op {
	case Add:
		return a + b, true
	case Sub:
		return a - b, true
	case Mul:
		return complexMul(a, b), true
	case Div:
		return complexDiv(a, b), true
	case Pow:
		return complexPow(a, b), true
	}
	return (a == b) == (op == Eq), op == Eq || op == Ne
}

func complexMul(a, b complex128) complex128 {
	return complex(
		float64(real(a)*real(b))-float64(imag(a)*imag(b)),
		float64(real(a)*imag(b))+float64(imag(a)*real(b)))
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
			p = complexMul(p, a)
		}
		a = complexMul(a, a)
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
