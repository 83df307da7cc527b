package value

import (
	"math"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
)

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
		panic(DivisionByZero())
	}
}

// DivisionByZero returns the exception for that.
func DivisionByZero() *Exception {
	return &Exception{Class: ZeroDivisionError, Args: Tuple{"division by zero"}}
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
