package ops

import (
	"math"
	"math/bits"
	"strconv"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/engine/ops/realmath"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Specialise returns a cheaper form of l for when its last operand is the one native
// scalar given, or nil. That loop takes l's first operand, and then a scalar for each
// word of extra, of dtype special.In[1+i], held in the word's low bytes.
func Specialise(l *Loop, scalar unsafe.Pointer) (special *Loop, extra []uint64) {
	dt := l.In[0]
	switch l.Ufunc {
	case Power, FloatPower:
		if special = fixedPower(dt, scalar); special != nil {
			return special.Checked(l.Check), nil
		}
	case FloorDivide, Remainder, Divmod, Fmod:
		if c := classOf(dt); (c == signedClass || c == unsignedClass) && l.In[1] == dt && l.Check.Kinds == 0 {
			return fixedDivisor(l, scalar)
		}
	}
	return nil, nil
}

// onesLike is x**0.
var onesLike = &Ufunc{Name: "ones_like", In: 1, Out: 1, all: general(func(e Emitter, x []Val) []Val {
	return []Val{e.Cast(Val{DType: dtype.Int8, Re: e.Int(ir.I8, 1)}, x[0].DType)}
})}

// MaxFixedExponent bounds the size of the whole exponents that Specialise multiplies out.
// The only other exponent with a form of its own is 0.5.
const MaxFixedExponent = 8

// wholePowers holds x**n at n + MaxFixedExponent. Integers have no negative powers.
var wholePowers = func() (rows [2*MaxFixedExponent + 1]*Ufunc) {
	for i := range rows {
		n := i - MaxFixedExponent
		rows[i] = &Ufunc{Name: "power_" + strconv.Itoa(n), In: 1, Out: 1, cost: 50,
			integer: unary(func(x expr.V) expr.V { return expr.Repeated(x, n, func(x, y expr.V) expr.V { return x.Mul(y) }) }),
			float:   unary(func(x expr.V) expr.V { return realmath.WholePow(x, n) })}
	}
	return rows
}()

func fixedPower(dt dtype.DType, scalar unsafe.Pointer) *Loop {
	var u *Ufunc
	switch exponent := readNumber(dt, scalar); {
	case exponent == 2:
		u = Square
	case exponent == 1:
		u = Positive
	case exponent == 0:
		u = onesLike
	case exponent == 0.5:
		u = Sqrt
	case exponent == -1 && classOf(dt) >= floatClass:
		u = Reciprocal
	case classOf(dt) <= floatClass && isSmallWhole(real(exponent)):
		u = wholePowers[int(real(exponent))+MaxFixedExponent]
	default:
		return nil
	}
	return u.Resolve([]Operand{{DType: dt}}, dtype.DType{}, dtype.SameKind)
}

func isSmallWhole(y float64) bool { return y == math.Trunc(y) && math.Abs(y) <= MaxFixedExponent }

func readNumber(dt dtype.DType, p unsafe.Pointer) complex128 {
	if f := minifloat.Of(dt); f != nil {
		return complex(float64(f.Decode(uint16(readBits(dt, p)))), 0)
	}
	switch dt {
	case dtype.Float32:
		return complex(float64(*(*float32)(p)), 0)
	case dtype.Float64:
		return complex(*(*float64)(p), 0)
	case dtype.Complex64:
		return complex128(*(*complex64)(p))
	case dtype.Complex128:
		return *(*complex128)(p)
	}
	return complex(float64(readBits(dt, p)), 0)
}

// readBits returns an integer's bits, zero-extended.
func readBits(dt dtype.DType, p unsafe.Pointer) (word uint64) {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&word)), 8), unsafe.Slice((*byte)(p), dt.ItemSize()))
	return word
}

// fixedDivisor turns division by d into a shift, or a multiplication by Granlund and
// Montgomery's rounded-up reciprocal of |d|.
func fixedDivisor(l *Loop, scalar unsafe.Pointer) (*Loop, []uint64) {
	dt := l.In[0]
	d, signed, width := readBits(dt, scalar), classOf(dt) == signedClass, 8*dt.ItemSize()
	if d == 0 {
		return nil, nil
	}
	b := divisorBody{loop: l, negative: signed && d>>(width-1) != 0}
	if b.negative {
		d = -d << (64 - width) >> (64 - width)
	}
	log := bits.Len64(d - 1)
	if b.byShift = d&(d-1) == 0; b.byShift {
		return b.special(), []uint64{d, uint64(log)}
	}
	// The multiplier is the low word of 2^(width+log)/d, rounded up. A signed dividend
	// has a bit less, so half of that is enough and fits the word.
	high := uint64(1)<<log - d
	if signed {
		high = 1 << (log - 1)
	}
	multiplier, _ := bits.Div64(high, 0, d)
	multiplier >>= 64 - 8*divisorWord(dt).ItemSize()
	return b.special(), []uint64{d, uint64(log - 1), multiplier + 1}
}

// divisorWord is the type in which numbers of dtype dt are multiplied by a reciprocal.
func divisorWord(dt dtype.DType) dtype.DType {
	return [...]dtype.DType{1: dtype.Uint16, 2: dtype.Uint16, 4: dtype.Uint32, 8: dtype.Uint64}[dt.ItemSize()]
}

// A divisorBody takes a dividend, the divisor's magnitude, a shift and, unless that is
// enough, a multiplier.
type divisorBody struct {
	loop              *Loop
	byShift, negative bool
}

var divisorLoops sync.Map // divisorBody to *Loop

func (b divisorBody) special() *Loop {
	special, ok := divisorLoops.Load(b)
	if !ok {
		dt := b.loop.In[0]
		in := []dtype.DType{dt, dt, divisorWord(dt), divisorWord(dt)}
		if b.byShift {
			in = []dtype.DType{dt, dt, dt}
		}
		special, _ = divisorLoops.LoadOrStore(b, &Loop{Ufunc: b.loop.Ufunc, In: in, Out: b.loop.Out, Cost: 4 * basicCost, body: b})
	}
	return special.(*Loop)
}

func (b divisorBody) emit(e Emitter, args []Val) []Val {
	x, d, shift := e.re(args[0]), e.re(args[1]), e.re(args[2])
	var q, r expr.V
	if b.byShift {
		q, r = x.Shr(shift), x.And(d.Sub(1))
	} else {
		q = multiplyDivide(x, e.re(args[3]), shift)
		r = x.Sub(q.Mul(d))
	}
	exact := r.Eq(0)
	if b.loop.Ufunc == Fmod {
		return reals(x.Lt(0).And(exact.Not()).Select(r.Sub(d), r))
	}
	if b.negative {
		q, r = exact.Select(q.Neg(), q.Not()), exact.Select(0, r.Sub(d))
	}
	switch b.loop.Ufunc {
	case FloorDivide:
		return reals(q)
	case Divmod:
		return reals(q, r)
	}
	return reals(r)
}

func multiplyDivide(x, multiplier, shift expr.V) expr.V {
	if x.Type().IsSigned() {
		// For a negative x, the floor of x/d is ^(^x / d).
		sign := x.Shr(x.Width() - 1)
		return x.Xor(sign).To(shift.Type()).Op(ir.MulHi, multiplier).Shr(shift).To(x.Type()).Xor(sign)
	}
	n := x.To(shift.Type())
	high := n.Op(ir.MulHi, multiplier)
	return n.Sub(high).Shr(1).Add(high).Shr(shift).To(x.Type())
}
