package value

import (
	"math"
	"math/big"
	"math/bits"
)

// maxExactInt bounds the integers that a float64 holds exactly.
const maxExactInt = 1 << 53

// intBinary does in machine words what fits them, and leaves the rest to bigBinary.
func intBinary(op Op, a, b int) (any, bool) {
	switch op {
	case Add:
		if s := a + b; (s > a) == (b > 0) {
			return s, true
		}
	case Sub:
		if d := a - b; (d < a) == (b > 0) {
			return d, true
		}
	case Mul:
		if p, ok := multiply(a, b); ok {
			return p, true
		}
	case Div:
		if -maxExactInt <= min(a, b) && max(a, b) <= maxExactInt {
			checkDivisor(b)
			return float64(a) / float64(b), true
		}
	case FloorDiv, Mod, DivMod:
		if b != -1 {
			return intDivMod(op, a, b), true
		}
	case Pow:
		if p, ok := intPow(a, b); ok {
			return p, true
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
	return bigBinary(op, big.NewInt(int64(a)), big.NewInt(int64(b)))
}

func multiply(a, b int) (int, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	signedHi := int(hi) - a>>63&b - b>>63&a
	return int(lo), signedHi == int(lo)>>63
}

func intDivMod(op Op, a, b int) any {
	checkDivisor(b)
	q, m := a/b, a%b
	if m != 0 && (m < 0) != (b < 0) {
		q, m = q-1, m+b
	}
	switch op {
	case FloorDiv:
		return q
	case Mod:
		return m
	}
	return Tuple{q, m}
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

// mixedIntBinary takes any mix of bool, int and uint.
func mixedIntBinary(op Op, x, y any) (any, bool) {
	x, _ = AsIndex(x)
	y, _ = AsIndex(y)
	a, smallX := x.(int)
	b, smallY := y.(int)
	if smallX && smallY {
		return intBinary(op, a, b)
	}
	return bigBinary(op, ToBig(x), ToBig(y))
}

func bigBinary(op Op, a, b *big.Int) (any, bool) {
	z := new(big.Int)
	switch op {
	case Add:
		z.Add(a, b)
	case Sub:
		z.Sub(a, b)
	case Mul:
		z.Mul(a, b)
	case And:
		z.And(a, b)
	case Or:
		z.Or(a, b)
	case Xor:
		z.Xor(a, b)
	case Div:
		checkDivisor(b.Sign())
		q, _ := new(big.Rat).SetFrac(a, b).Float64()
		if math.IsInf(q, 0) {
			Raise(OverflowError, "integer division result too large for a float")
		}
		return math.Copysign(q, float64(a.Sign())*float64(b.Sign())), true
	case FloorDiv, Mod, DivMod:
		return bigDivMod(op, a, b), true
	case Pow:
		return bigPow(a, b), true
	case LShift:
		z.Lsh(a, shiftCount(b))
	case RShift:
		z.Rsh(a, shiftCount(b))
	default:
		return Compared(op, a.Cmp(b), 0), op.IsComparison()
	}
	return FromLong(z), true
}

// shiftCount caps a count at one that already moves every bit out of range.
func shiftCount(n *big.Int) uint {
	if n.Sign() < 0 {
		Raise(ValueError, "negative shift count")
	}
	if !n.IsUint64() {
		return MaxLongBits + 1
	}
	return uint(min(n.Uint64(), MaxLongBits+1))
}

func bigDivMod(op Op, a, b *big.Int) any {
	checkDivisor(b.Sign())
	q, m := new(big.Int).QuoRem(a, b, new(big.Int))
	if m.Sign() != 0 && m.Sign() != b.Sign() {
		q.Sub(q, big.NewInt(1))
		m.Add(m, b)
	}
	switch op {
	case FloorDiv:
		return FromLong(q)
	case Mod:
		return FromLong(m)
	}
	return Tuple{FromBig(q), FromBig(m)}
}

func bigPow(a, n *big.Int) any {
	if n.Sign() < 0 {
		return floatPow(toFloat(FromLong(a)), toFloat(FromLong(n)))
	}
	if a.BitLen() > 1 && (n.BitLen() > 32 || uint64(a.BitLen()-1)*n.Uint64() > MaxLongBits) {
		RaiseIntRange()
	}
	return FromLong(new(big.Int).Exp(a, n, nil))
}

// RaiseIntRange raises the error for an integer that scripts cannot hold.
func RaiseIntRange() {
	Raise(OverflowError, "integer result is outside the supported range [-2**63, 2**64)")
}

// ToBig converts anything that may stand for an integer.
func ToBig(x any) *big.Int {
	n := Integer(x)
	if u, ok := n.(uint); ok {
		return new(big.Int).SetUint64(uint64(u))
	}
	return big.NewInt(int64(n.(int)))
}

// FromBig returns z as an int or uint, and raises if it fits neither.
func FromBig(z *big.Int) any {
	if z.IsInt64() {
		return int(z.Int64())
	}
	if !z.IsUint64() {
		RaiseIntRange()
	}
	return uint(z.Uint64())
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
		RaiseIntRange()
	case f >= 1<<63:
		return uint(f)
	}
	return int(f)
}

// Natural returns the integer x, or raises ValueError if it is negative.
func Natural(x any) uint64 {
	n := ToBig(x)
	if n.Sign() < 0 {
		Raise(ValueError, "expected a non-negative integer, not %v", n)
	}
	return n.Uint64()
}
