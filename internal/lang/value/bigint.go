package value

import (
	"math"
	"math/big"
	"math/bits"
	"unsafe"

	"github.com/numjit/numjit/internal/base/bigint"
)

// IsInt reports whether x is an int: an int, a uint or a *big.Int.
func IsInt(x any) bool {
	switch x.(type) {
	case int, uint, *big.Int:
		return true
	}
	return false
}

// ToBig converts anything that may stand for an integer. The caller only reads the result.
func ToBig(x any) *big.Int {
	n := Integer(x)
	if z, ok := n.(*big.Int); ok {
		return z
	}
	return setBig(new(big.Int), n)
}

// setBig returns the int n as a *big.Int, which is space unless n is one already.
func setBig(space *big.Int, n any) *big.Int {
	switch n := n.(type) {
	case int:
		return space.SetInt64(int64(n))
	case uint:
		return space.SetUint64(uint64(n))
	}
	return n.(*big.Int)
}

// FromBig returns z as an int or uint if it fits one. Otherwise z itself must never change again.
func FromBig(z *big.Int) any {
	switch {
	case z.IsInt64():
		return int(z.Int64())
	case z.IsUint64():
		return uint(z.Uint64())
	}
	return z
}

// FromWords returns the int high<<64 + low.
func FromWords(low, high uint64) any {
	if high == 0 {
		return FromUint(low)
	}
	n := &struct {
		big.Int
		words [2]big.Word
	}{words: [2]big.Word{big.Word(low), big.Word(high)}}
	return n.SetBits(n.words[:])
}

// shortWords is the length up to which operands are worked on in the run's own space.
const shortWords = 512

// ReserveBits raises MemoryError unless there is room to compute an int of so many bits.
func (r *Run) ReserveBits(n float64) {
	const copies = 3 // the result, and the parts that it is made of
	if n >= 1<<60 {
		Raise(OverflowError, "too many digits in integer")
	}
	r.Reserve(int(n/8), copies)
}

// NewInt is FromBig for a result that counts against the memory limit.
func NewInt(r *Run, z *big.Int) any {
	r.track(unsafe.Pointer(unsafe.SliceData(z.Bits())), cap(z.Bits())*bits.UintSize/8)
	return FromBig(z)
}

// bigBinary is an operator on any two ints.
func bigBinary(r *Run, op Op, x, y any) (any, bool) {
	a, b := setBig(&r.bigs[0], x), setBig(&r.bigs[1], y)
	switch op {
	case Div:
		return bigRatio(a, b), true
	case Pow:
		return bigPow(r, a, b), true
	case LShift, RShift:
		return bigShift(r, op, a, b), true
	case MatMul:
		return nil, false
	case FloorDiv, Mod, DivMod:
		checkDivisor(b.Sign())
	}
	switch words := max(bigint.Words(a), bigint.Words(b)); {
	case op.IsComparison():
		return Compared(op, a.Cmp(b), 0), true
	case words <= shortWords:
		return shortBinary(r, op, a, b), true
	case op == Mul:
		r.ReserveBits(float64(a.BitLen() + b.BitLen()))
		return NewInt(r, bigint.Mul(r, a, b)), true
	case op == FloorDiv || op == Mod || op == DivMod:
		r.ReserveBits(float64(a.BitLen()))
		q, rest := bigint.DivMod(r, a, b)
		return division(op, q, rest, func(z *big.Int) any { return NewInt(r, z) }), true
	default:
		r.Reserve(words, bits.UintSize/8)
		return NewInt(r, linear(op, new(big.Int), a, b)), true
	}
}

// ScaleBig is a * n or a // n, for a long a and a positive n. It computes straight into the result.
func ScaleBig(r *Run, op Op, a *big.Int, n int) any {
	from := a.Bits()
	if len(from) > shortWords || a.Sign() < 0 {
		return Binary(r, op, a, n)
	}
	if op == FloorDiv {
		z, to := r.blankBig(len(from))
		bigint.DivWord(to, from, uint(n))
		return FromBig(z.SetBits(to))
	}
	z, to := r.blankBig(len(from) + 1)
	bigint.MulWord(to, from, uint(n))
	return z.SetBits(to)
}

func shortBinary(r *Run, op Op, a, b *big.Int) any {
	z, rest := &r.bigs[2], &r.bigs[3]
	switch op {
	case Mul:
		return r.copyBig(z.Mul(a, b))
	case FloorDiv, Mod, DivMod:
		if op == Mod && a.Sign() > 0 && b.Sign() > 0 && b.IsInt64() {
			return r.BoxInt(int(bigint.ModWord(a, b.Uint64())))
		}
		bigint.QuoRem(z, rest, a, b)
		bigint.Floor(z, rest, b)
		return division(op, z, rest, r.copyBig)
	}
	return r.copyBig(linear(op, z, a, b))
}

// linear does the operators that pass once over their operands.
func linear(op Op, z, a, b *big.Int) *big.Int {
	switch op {
	case Add:
		return z.Add(a, b)
	case Sub:
		return z.Sub(a, b)
	case And:
		return z.And(a, b)
	case Or:
		return z.Or(a, b)
	}
	return z.Xor(a, b)
}

func division[T any](op Op, q, rest T, box func(T) any) any {
	switch op {
	case FloorDiv:
		return box(q)
	case Mod:
		return box(rest)
	}
	return Tuple{box(q), box(rest)}
}

func bigRatio(a, b *big.Int) float64 {
	checkDivisor(b.Sign())
	q := bigint.Ratio(a, b)
	if math.IsInf(q, 0) {
		Raise(OverflowError, "integer division result too large for a float")
	}
	return q
}

func bigShift(r *Run, op Op, a, count *big.Int) any {
	if count.Sign() < 0 {
		Raise(ValueError, "negative shift count")
	}
	n := uint(math.MaxInt)
	if count.IsInt64() {
		n = uint(count.Int64())
	}
	shift, length := (*big.Int).Rsh, float64(a.BitLen())
	if op == LShift && a.Sign() != 0 {
		shift, length = (*big.Int).Lsh, length+float64(n)
	}
	if length <= shortWords*bits.UintSize {
		return r.copyBig(shift(&r.bigs[2], a, n))
	}
	r.ReserveBits(length)
	return NewInt(r, shift(new(big.Int), a, n))
}

func bigPow(r *Run, a, n *big.Int) any {
	switch {
	case n.Sign() < 0:
		return floatPow(bigFloat(a), bigFloat(n))
	case n.Sign() == 0:
		return 1
	case a.BitLen() <= 1 && n.Bit(0) == 0: // 0, 1 and -1 stay small
		return a.BitLen()
	case a.BitLen() <= 1:
		return a.Sign()
	}
	r.ReserveBits(min(math.Log2(math.Abs(bigint.Float(a))), float64(a.BitLen())) * bigint.Float(n))
	return NewInt(r, bigint.Pow(r, a, uint(n.Uint64())))
}

func bigFloat(z *big.Int) float64 {
	f := bigint.Float(z)
	if math.IsInf(f, 0) {
		Raise(OverflowError, "int too large to convert to float")
	}
	return f
}

// DefaultMaxDigits is the most digits that an int may have as text in a base that is no
// power of two. As in CPython, it guards against the time that long conversions take.
const DefaultMaxDigits = 4300

// MaxDigits is sys.get_int_max_str_digits(), where 0 stands for no limit.
func (r *Run) MaxDigits() int { return r.moreDigits + DefaultMaxDigits }

// SetMaxDigits is sys.set_int_max_str_digits(n).
func (r *Run) SetMaxDigits(n int) {
	const least = 640
	if n != 0 && n < least {
		Raise(ValueError, "maxdigits must be 0 or larger than %d", least)
	}
	r.moreDigits = n - DefaultMaxDigits
}

func (r *Run) checkDigits(count, base int) {
	if limit := r.MaxDigits(); limit > 0 && count > limit && base&(base-1) != 0 {
		Raise(ValueError, "Exceeds the limit (%d digits) for integer string conversion; use sys.set_int_max_str_digits() to increase the limit", limit)
	}
}

// bigDigits writes the magnitude of z.
func bigDigits(r *Run, z *big.Int, base int) string {
	least := int(float64(z.BitLen()-1) / math.Log2(float64(base)))
	r.checkDigits(least, base)
	r.Reserve(least, 3)
	digits := bigint.Digits(r, z, base)
	r.checkDigits(len(digits), base)
	return digits
}
