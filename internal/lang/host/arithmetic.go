package host

import (
	"math"

	"github.com/numjit/numjit/internal/lang/value"
)

// The interpreter's arithmetic on ints and floats. Whatever overflows or raises is left to package value.

func both[T int | float64 | string](x, y any) (a, b T, ok bool) {
	if a, ok = x.(T); ok {
		b, ok = y.(T)
	}
	return a, b, ok
}

// floats converts two operands that are ints or floats.
func floats(x, y any) (a, b float64, ok bool) {
	if a, ok = asFloat(x); ok {
		b, ok = asFloat(y)
	}
	return a, b, ok
}

func asFloat(x any) (float64, bool) {
	if f, ok := x.(float64); ok {
		return f, true
	}
	n, ok := x.(int)
	return float64(n), ok
}

func compare[T int | float64 | string](op value.Op, a, b T) bool {
	switch op {
	case value.Lt:
		return a < b
	case value.Le:
		return a <= b
	case value.Eq:
		return a == b
	case value.Ne:
		return a != b
	case value.Gt:
		return a > b
	}
	return a >= b
}

// arithmetic returns nil to decline.
func (s *State) arithmetic(op value.Op, x, y any) any {
	if a, b, ok := both[int](x, y); ok {
		switch {
		case op == value.Mod && a >= 0 && b > 0:
			return s.BoxInt(a % b)
		case op == value.FloorDiv && a >= 0 && b > 0:
			return s.BoxInt(a / b)
		case op == value.And:
			return s.BoxInt(a & b)
		case op == value.Or:
			return s.BoxInt(a | b)
		case op == value.Xor:
			return s.BoxInt(a ^ b)
		case op == value.RShift && b >= 0:
			return s.BoxInt(a >> b)
		case op == value.LShift && b >= 0 && a<<b>>b == a:
			return s.BoxInt(a << b)
		case op == value.Pow:
			return nil
		case a != int(int32(a)) || b != int(int32(b)):
			return nil
		}
	}
	if a, b, ok := floats(x, y); ok && op == value.Div && b != 0 {
		return s.BoxFloat(a / b)
	} else if ok && op == value.Pow && a > 0 {
		if power := value.RealPow(a, b); power <= math.MaxFloat64 {
			return s.BoxFloat(power)
		}
	}
	return nil
}
