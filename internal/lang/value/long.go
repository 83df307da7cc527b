package value

import (
	"math"
	"math/big"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/np"
)

// Long is an int outside [-2^63, 2^64). It is a constant, a seed, or the result of an
// operation marked [Temp], such as the product in a * b % m. Only operators and
// conversions to float and text accept one: it is no [Integer].
type Long struct {
	magnitude string // big-endian
	negative  bool
}

// MaxLongBits bounds a Long, and so the time of an operation on it.
const MaxLongBits = 4096

// Type implements [Object].
func (Long) Type() *Type { return IntType }

// FromLong returns z as an int, a uint or a Long.
func FromLong(z *big.Int) any {
	switch {
	case z.IsInt64() || z.IsUint64():
		return FromBig(z)
	case z.BitLen() > MaxLongBits:
		RaiseIntRange()
	}
	return Long{string(z.Bytes()), z.Sign() < 0}
}

// ToLong is [ToBig] that accepts a Long too.
func ToLong(x any) *big.Int {
	n, ok := x.(Long)
	if !ok {
		return ToBig(x)
	}
	z := new(big.Int).SetBytes([]byte(n.magnitude))
	if n.negative {
		z.Neg(z)
	}
	return z
}

// Narrow returns the result v of op. It raises for a Long, unless op is marked Temp.
func Narrow(r *Run, op Op, v any) any {
	if n, ok := v.(Long); ok {
		if op&Temp == 0 {
			RaiseIntRange()
		}
		r.Hold(unsafe.Pointer(unsafe.StringData(n.magnitude)), len(n.magnitude))
	}
	return v
}

func isLong(x any) bool {
	_, ok := x.(Long)
	return ok
}

func (n Long) float() float64 {
	f, _ := exactFloat(n).Float64()
	if math.IsInf(f, 0) {
		Raise(OverflowError, "int too large to convert to float")
	}
	return f
}

// key is the float that equals n if there is one, and otherwise n.
func (n Long) key() any {
	if f, accuracy := exactFloat(n).Float64(); accuracy == big.Exact {
		return f
	}
	return n
}

// longBinary is an operator with a Long on either side.
func longBinary(r *Run, op Op, x, y any) (any, bool) {
	plain, other := op&^Temp, x
	if isLong(x) {
		other = y
	}
	switch rank := rankOf(other); {
	case rank == intRank || isLong(other):
		v, ok := bigBinary(plain, ToLong(x), ToLong(y))
		return Narrow(r, op, v), ok
	case rank == floatRank && plain.IsComparison() && arith.IsFinite(other.(float64)):
		return Compared(plain, exactFloat(x).Cmp(exactFloat(y)), 0), true
	case rank == notNumber:
		dt, ok := dtypeOf(Force(r, other))
		if !ok {
			return nil, false
		}
		if !dt.IsInexact() && plain.IsComparison() {
			return Binary(r, op, replaceLong(x, Long.beyond), replaceLong(y, Long.beyond)), true
		} else if !dt.IsInexact() && plain != Div {
			Raise(OverflowError, "Python int too large to convert to %s", dt.Name())
		}
	}
	return Binary(r, op, replaceLong(x, Long.float), replaceLong(y, Long.float)), true
}

// beyond is a float that compares with every 64-bit integer as n does.
func (n Long) beyond() float64 { return math.Inf(1 - 2*arith.OneIf(n.negative)) }

func replaceLong(x any, convert func(Long) float64) any {
	if n, ok := x.(Long); ok {
		return convert(n)
	}
	return x
}

func dtypeOf(x any) (dtype.DType, bool) {
	switch x := x.(type) {
	case *np.Array:
		return x.DType(), true
	case Scalar:
		return x.DType, true
	}
	return dtype.DType{}, false
}
