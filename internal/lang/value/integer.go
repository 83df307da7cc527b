package value

import (
	"math"
	"math/big"
	"math/bits"
)

// maxExactInt bounds the integers that a float64 holds exactly.
const maxExactInt = 1 << 53

// intBinary does in machine words what fits them, and leaves the rest to bigBinary.
func intBinary(r *Run, op Op, a, b int) (any, bool) {
	switch op {
	case Add:
		if s := a + b; (s > a) == (b > 0) {
			return r.BoxInt(s), true
		}
	case Sub:
		if d := a - b; (d < a) == (b > 0) {
			return r.BoxInt(d), true
		}
	case Mul:
		if p, ok := multiply(a, b); ok {
			return r.BoxInt(p), true
		}
	case Div:
		if -maxExactInt <= min(a, b) && max(a, b) <= maxExactInt {
			checkDivisor(b)
			return float64(a) / float64(b), true
		}
	case FloorDiv, Mod, DivMod:
		if b != -1 {
			return intDivMod(r, op, a, b), true
		}
	case Pow:
		if p, ok := intPow(a, b); ok {
			return r.BoxInt(p), true
		}
	case And:
		return a & b, true
	case Or:
		return a | b, true
	case Xor:
		return a ^ b, true
	case LShift:
		if b >= 0 && a<<b>>b == a {
			return a << b, true
		}
	case RShift:
		if b >= 0 {
			return a >> b, true
		}
	default:
		return Compared(op, a, b), op.IsComparison()
	}
	return bigBinary(r, op, a, b)
}

func multiply(a, b int) (int, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	signedHi := int(hi) - a>>63&b - b>>63&a
	return int(lo), signedHi == int(lo)>>63
}

func intDivMod(r *Run, op Op, a, b int) any {
	checkDivisor(b)
	q, m := a/b, a%b
	if m != 0 && (m < 0) != (b < 0) {
		q, m = q-1, m+b
	}
	switch op {
	case FloorDiv:
		return r.BoxInt(q)
	case Mod:
		return r.BoxInt(m)
	}
	return NewTuple(r, r.BoxInt(q), r.BoxInt(m))
}

func intPow(a, n int) (p int, ok bool) {
	p, ok = 1, n >= 0
	for ; ok && n > 0; n >>= 1 {
		if n&1 != 0 {
			p, ok = multiply(p, a)
		}
		if ok && n > 1 {
			a, ok = multiply(a, a)
		}
	}
	return p, ok
}

// mixedIntBinary takes any mix of bools and ints.
func mixedIntBinary(r *Run, op Op, x, y any) (any, bool) {
	x, _ = AsIndex(x)
	y, _ = AsIndex(y)
	a, smallX := x.(int)
	b, smallY := y.(int)
	if smallX && smallY {
		return intBinary(r, op, a, b)
	}
	return bigBinary(r, op, x, y)
}

// FromUint returns u as an int if it fits one, and as a uint if not.
func FromUint(u uint64) any {
	if u <= math.MaxInt64 {
		return int(u)
	}
	return uint(u)
}

// Truncate is int(f).
func Truncate(f float64) any {
	switch {
	case f != f:
		Raise(ValueError, "cannot convert float NaN to integer")
	case math.IsInf(f, 0):
		Raise(OverflowError, "cannot convert float infinity to integer")
	case f < -(1<<63) || f >= 1<<64:
		z, _ := big.NewFloat(f).Int(nil)
		return z
	case f >= 1<<63:
		return uint(f)
	}
	return int(f)
}

// Natural returns the integer x, or raises ValueError if it is negative.
func Natural(x any) uint64 {
	n := ToBig(x)
	if n.Sign() < 0 {
		Raise(ValueError, "expected a non-negative integer")
	} else if !n.IsUint64() {
		Raise(OverflowError, "int too large to convert to a 64-bit unsigned integer")
	}
	return n.Uint64()
}
