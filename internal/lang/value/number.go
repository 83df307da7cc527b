package value

import (
	"cmp"
	"math"
	"math/big"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/bigint"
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
	case bool, int, uint, *big.Int:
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

func numberBinary(r *Run, op Op, x, y any) (any, bool) {
	switch a := x.(type) {
	case *np.Array, Scalar, string, *List, Tuple:
		return nil, false
	case int:
		if b, ok := y.(int); ok {
			return intBinary(r, op, a, b)
		} else if _, ok := y.(*big.Int); ok {
			return bigBinary(r, op, x, y)
		}
	case *big.Int:
		if IsInt(y) {
			return bigBinary(r, op, x, y)
		}
	case float64:
		if b, ok := y.(float64); ok {
			return floatBinary(op, a, b)
		}
	case bool:
		if b, ok := y.(bool); ok && And <= op && op <= Xor {
			v, _ := intBinary(r, op, arith.OneIf(a), arith.OneIf(b))
			return v != 0, true
		}
	}
	rx, ry := rankOf(x), rankOf(y)
	if rx == notNumber || ry == notNumber {
		return nil, false
	}
	switch max(rx, ry) {
	case intRank:
		return mixedIntBinary(r, op, x, y)
	case floatRank:
		if op.IsComparison() {
			return compareIntFloat(op, x, y), true
		}
		return floatBinary(op, toFloat(x), toFloat(y))
	}
	if op == Eq || op == Ne { // exact, as between an int and a float
		x, imagX := complexParts(x)
		y, imagY := complexParts(y)
		return (imagX == imagY && compareIntFloat(Eq, x, y)) == (op == Eq), true
	}
	return complexBinary(op, toComplex(x), toComplex(y))
}

func numberUnary(r *Run, op Op, x any) (any, bool) {
	switch x := x.(type) {
	case bool:
		return numberUnary(r, op, arith.OneIf(x))
	case int, uint, *big.Int:
		switch {
		case op == Invert:
			return mixedIntBinary(r, Sub, -1, x)
		case op == Neg, op == Abs && isNegative(x):
			return mixedIntBinary(r, Sub, 0, x)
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

func isNegative(n any) bool {
	if z, ok := n.(*big.Int); ok {
		return z.Sign() < 0
	}
	i, _ := n.(int)
	return i < 0
}

// toFloat converts a bool, an int or a float.
func toFloat(x any) float64 {
	switch x := x.(type) {
	case bool:
		return float64(arith.OneIf(x))
	case int:
		return float64(x)
	case uint:
		return float64(x)
	case *big.Int:
		return bigFloat(x)
	}
	return x.(float64)
}

func complexParts(x any) (re any, im float64) {
	if c, ok := x.(complex128); ok {
		return real(c), imag(c)
	}
	return x, 0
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
	a, b := nearestFloat(x), nearestFloat(y)
	if a != b || math.Abs(a) < maxExactInt {
		return Compared(op, a, b)
	}
	return Compared(op, exactFloat(x).Cmp(exactFloat(y)), 0)
}

// nearestFloat is toFloat, with an infinity for an int that is too large.
func nearestFloat(x any) float64 {
	if z, ok := x.(*big.Int); ok {
		return bigint.Float(z)
	}
	return toFloat(x)
}

func exactFloat(x any) *big.Float {
	if f, ok := x.(float64); ok {
		return big.NewFloat(f)
	}
	return new(big.Float).SetInt(ToBig(x))
}
