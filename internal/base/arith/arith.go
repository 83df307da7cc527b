// Package arith holds the small arithmetic that Go and its library lack.
package arith

import "math"

// CeilDiv returns n/d rounded up, for n ≥ 0 and d > 0.
func CeilDiv(n, d int) int { return int((uint(n) + uint(d) - 1) / uint(d)) }

// RoundUp returns the least multiple of d that is not below n, for n ≥ 0 and d > 0.
func RoundUp(n, d int) int { return CeilDiv(n, d) * d }

// GCD returns the greatest common divisor of two numbers that are not negative.
func GCD[T int | int64](a, b T) T {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// OneIf returns 1 or 0. It compiles to code without a branch.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// IsFinite reports whether x is neither infinite nor NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// NaN returns the NaN of Python and NumPy. That of package math has a payload of 1.
func NaN() float64 { return math.Float64frombits(0x7ff8 << 48) }

// TwoSum returns a+b and its rounding error.
func TwoSum(a, b float64) (sum, err float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}

// MulComplex returns a*b with each product rounded, where Go might fuse it with the sum.
func MulComplex(a, b complex128) complex128 {
	return complex(float64(real(a)*real(b))-float64(imag(a)*imag(b)), float64(real(a)*imag(b))+float64(imag(a)*real(b)))
}
