package rules

import (
	"math/big"
	"math/bits"
	"reflect"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// A wide is an int from 0 to 2^128, such as the product in a hash's a * b & mask.
type wide struct{ low, high ir.Ref }

// The Go type of a wide goes by its value, and a real *big.Int is never unboxed into one.
var wideBox = pythonBox("int", func(low, high, _ uint64) any { return value.FromWords(low, high) }, ir.U64, ir.U64)

// Where a big.Int keeps its sign and its words.
var bigSignOffset, bigWordsOffset = reflect.TypeFor[big.Int]().Field(0).Offset, reflect.TypeFor[big.Int]().Field(1).Offset

// isLong reports whether v is an int that may not fit a word.
func (r recorder) isLong(v val) bool {
	_, long := r.object(v).(*big.Int)
	return long || v.Box == wideBox
}

// wide returns v as a wide, under guards, if it is one of Python's ints and fits.
func (r recorder) wide(v val) (w wide, ok bool) {
	switch box := r.boxOf(v); {
	case box == wideBox:
		return wide{v.Parts[0], v.Parts[1]}, true
	case box == intBox || box == naturalBox:
		n := r.open(r.Unbox(v))
		return wide{r.Convert(n.Re, ir.U64), r.Const(ir.U64, 0)}, n.DType == dtype.Uint64 || !r.Holds(r.Op(ir.Lt, n.Re, r.Int(0)))
	case r.isLong(v):
		return r.loadWide(v)
	}
	return w, false
}

// loadWide reads a real *big.Int that has two words.
func (r recorder) loadWide(v val) (w wide, ok bool) {
	z := r.Object(v).(*big.Int)
	if z.Sign() < 0 || len(z.Bits()) != 2 {
		return w, false
	} else if r.IsConst(v.Word) {
		return wide{r.Const(ir.U64, uint64(z.Bits()[0])), r.Const(ir.U64, uint64(z.Bits()[1]))}, true
	}
	p := r.GuardClass(v)
	fits := r.Op(ir.And, r.Op(ir.Eq, r.Read(ir.U8, p, bigSignOffset, ir.Immutable), r.Const(ir.U8, 0)),
		r.Op(ir.Eq, r.Read(ir.I64, p, bigWordsOffset+lengthOffset, ir.Immutable), r.Int(2)))
	r.Holds(fits)
	words := tracer.Pointer{Base: r.Read(ir.U64, p, bigWordsOffset, ir.Immutable), Safe: fits}
	return wide{r.Read(ir.U64, words, 0, ir.Immutable), r.Read(ir.U64, words, 8, ir.Immutable)}, true
}

// fixed guards that x keeps its value, as a modulus mostly does, unless that has proved false.
func (r recorder) fixed(x wide) wide {
	if r.Retrying() {
		return x
	}
	r.GuardValue(x.low)
	r.GuardValue(x.high)
	return wide{r.Const(ir.U64, r.Bits(x.low)), r.Const(ir.U64, r.Bits(x.high))}
}

// wideBinary is an operator whose operands or whose result may be wide.
func (r recorder) wideBinary(op value.Op, left, right val) val {
	x, ok := r.wide(left)
	if !ok {
		return nil
	}
	y, ok := r.wide(right)
	if !ok {
		return nil
	}
	switch {
	case op.IsComparison():
		tie := r.Op(ir.Eq, x.high, y.high)
		return r.compare(op, r.Op(ir.Select, tie, x.low, x.high), r.Op(ir.Select, tie, y.low, y.high))
	case op == value.Div:
		return r.wideQuotient(x, r.fixed(y))
	case op == value.Mod:
		y = r.fixed(y)
	}
	z, ok := r.wideResult(op, x, y)
	switch {
	case !ok:
		return nil
	case !r.isZero(z.high):
		return tracer.Boxed(wideBox, z.low, z.high)
	case (op == value.And || op == value.Mod) && r.IsConst(y.low) && r.isZero(y.high) && r.Bits(y.low) < 1<<63:
		return boxInt(r.Bitcast(z.low, ir.I64))
	}
	return tracer.Boxed(naturalBox, z.low)
}

func (r recorder) isZero(x ir.Ref) bool { return r.IsConst(x) && r.Bits(x) == 0 }

func (r recorder) fitsWord(x wide) bool { return r.Holds(r.Op(ir.Eq, x.high, r.Const(ir.U64, 0))) }

func (r recorder) wideResult(op value.Op, x, y wide) (z wide, ok bool) {
	zero := r.Const(ir.U64, 0)
	switch op {
	case value.And:
		if z = (wide{r.Op(ir.And, x.low, y.low), zero}); !r.isZero(x.high) && !r.isZero(y.high) {
			z.high = r.Op(ir.And, x.high, y.high)
		}
		return z, true
	case value.Or, value.Xor:
		return wide{r.Op(plainOps[op], x.low, y.low), r.Op(plainOps[op], x.high, y.high)}, true
	case value.Add:
		z = r.wideSum(x, y)
		return z, !r.Holds(r.wideLess(z, x))
	case value.Sub:
		borrow := r.Convert(r.Op(ir.Lt, x.low, y.low), ir.U64)
		return wide{r.Op(ir.Sub, x.low, y.low), r.Op(ir.Sub, r.Op(ir.Sub, x.high, y.high), borrow)}, !r.Holds(r.wideLess(x, y))
	case value.Mul:
		return r.wideProduct(x.low, y.low), r.fitsWord(x) && r.fitsWord(y)
	case value.LShift:
		return r.wideShift(x.low, y.low), r.fitsWord(x) && r.isShiftCount(y)
	case value.RShift:
		if r.IsConst(y.low) && r.isZero(y.high) && r.Bits(y.low)/64 == 1 {
			return wide{r.Op(ir.Shr, x.high, r.Const(ir.U64, r.Bits(y.low)-64)), zero}, true
		}
		spill := r.Op(ir.Shl, r.Op(ir.Add, x.high, x.high), r.Op(ir.Sub, r.Const(ir.U64, 63), y.low))
		return wide{r.Op(ir.Or, r.Op(ir.Shr, x.low, y.low), spill), r.Op(ir.Shr, x.high, y.low)}, r.isShiftCount(y)
	case value.Mod:
		if r.IsConst(y.low) && r.IsConst(y.high) {
			rest, ok := r.wideRemainder(x, r.Bits(y.low), r.Bits(y.high))
			return wide{rest, zero}, ok
		}
	}
	return z, false
}

func (r recorder) isShiftCount(n wide) bool {
	return r.fitsWord(n) && r.Holds(r.Op(ir.Lt, n.low, r.Const(ir.U64, 64)))
}

func (r recorder) wideLess(x, y wide) ir.Ref {
	return r.Op(ir.Or, r.Op(ir.Lt, x.high, y.high), r.Op(ir.And, r.Op(ir.Eq, x.high, y.high), r.Op(ir.Lt, x.low, y.low)))
}

// wideSum wraps at 2^128.
func (r recorder) wideSum(x, y wide) wide {
	low := r.Op(ir.Add, x.low, y.low)
	return wide{low, r.Op(ir.Add, r.Op(ir.Add, x.high, y.high), r.Convert(r.Op(ir.Lt, low, x.low), ir.U64))}
}

func (r recorder) wideProduct(a, b ir.Ref) wide {
	return wide{r.Op(ir.Mul, a, b), r.Op(ir.MulHi, a, b)}
}

// wideShift is x << count, for a count below 64.
func (r recorder) wideShift(x, count ir.Ref) wide {
	half := r.Op(ir.Shr, x, r.Const(ir.U64, 1))
	return wide{r.Op(ir.Shl, x, count), r.Op(ir.Shr, half, r.Op(ir.Sub, r.Const(ir.U64, 63), count))}
}

// wideRemainder is x modulo a constant of at most 2^64. It multiplies by a reciprocal, as
// in Möller and Granlund's "Improved division by invariant integers".
func (r recorder) wideRemainder(x wide, low, high uint64) (ir.Ref, bool) {
	word := func(n uint64) ir.Ref { return r.Const(ir.U64, n) }
	if high > 1 || (high == 0) == (low == 0) {
		return 0, false
	} else if low&(low-1) == 0 {
		return r.Op(ir.And, x.low, word(low-1)), true
	}
	shift := uint64(bits.LeadingZeros64(low))
	reciprocal, _ := bits.Div64(^(low << shift), 1<<64-1, low<<shift)
	divisor, u := word(low<<shift), r.wideShift(x.low, word(shift))
	u.high = r.Op(ir.Or, u.high, r.Op(ir.Shl, r.remainder(x.high, word(low)), word(shift)))
	q := r.wideSum(r.wideProduct(u.high, word(reciprocal)), u)
	rest := r.Op(ir.Sub, u.low, r.Op(ir.Mul, r.Op(ir.Add, q.high, word(1)), divisor))
	rest = r.Op(ir.Select, r.Op(ir.Lt, q.low, rest), r.Op(ir.Add, rest, divisor), rest)
	rest = r.Op(ir.Select, r.Op(ir.Lt, rest, divisor), rest, r.Op(ir.Sub, rest, divisor))
	return r.Op(ir.Shr, rest, word(shift)), true
}

// outgrowsWord reports whether left op right is 2^64 or more in the run being recorded. It guards nothing.
func (r recorder) outgrowsWord(op value.Op, left, right val) bool {
	var words [2]uint64
	for i, v := range [...]val{left, right} {
		switch box := r.boxOf(v); {
		case box != intBox && box != naturalBox:
			return false
		case v.IsVirtual():
			if words[i] = r.Bits(v.Parts[0]); box == intBox && int64(words[i]) < 0 {
				return false
			}
		default:
			z := value.ToBig(r.Object(v))
			if words[i] = z.Uint64(); z.Sign() < 0 {
				return false
			}
		}
	}
	a, b := words[0], words[1]
	high, _ := bits.Mul64(a, b)
	return op == value.Add && a+b < a || op == value.Mul && high != 0 || op == value.LShift && b < 64 && a<<b>>b != a
}

// operate is a binary operator of any operands.
func (r recorder) operate(op value.Op, left, right val) val {
	if !r.isLong(left) && !r.isLong(right) && !r.outgrowsWord(op, left, right) {
		return r.binary(op, left, right)
	} else if v := r.wideBinary(op, left, right); v != nil {
		return v
	}
	// A wide that is small after all can meet a float or a negative int.
	operands := []val{left, right}
	for i, v := range operands {
		if v.Box == wideBox && r.fitsWord(wide{v.Parts[0], v.Parts[1]}) {
			operands[i] = tracer.Boxed(naturalBox, v.Parts[0])
		}
	}
	if r.isLong(operands[0]) || r.isLong(operands[1]) {
		return nil
	}
	return r.binary(op, operands[0], operands[1])
}

// wideQuotient is x / 2**64, by which generators make floats. Scaling by a power of two is exact.
func (r recorder) wideQuotient(x, y wide) val {
	if !r.isZero(y.low) || !r.IsConst(y.high) || r.Bits(y.high) != 1 || !r.fitsWord(x) {
		return nil
	}
	return boxFloat(r.Op(ir.Mul, r.Convert(x.low, ir.F64), r.Float(0x1p-64)))
}
