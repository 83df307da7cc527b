package ops

import (
	"slices"
	"sync"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Floating-point errors are read from the values, and not from the processor's flags, which Go
// cannot reach and which our elementary functions raise in lanes that they discard. A NaN from
// operands that hold none is invalid. An infinity from finite operands is a division by zero at
// a pole, and otherwise an overflow.

// A Check says what a loop reports in the status word.
type Check struct {
	Kinds     fault.FloatErrors
	Operation string // for the message
	Wrapping  bool   // integers that wrap overflow, as they do in the operators of NumPy's scalars
}

// The status word has a field of floating-point errors for each of so many operations, above the other bits.
const (
	StatusFields   = 15
	statusFieldBit = 4
)

// FloatErrors returns one field of a status word.
func FloatErrors(status uint64, field int) fault.FloatErrors {
	return fault.FloatErrors(status>>(statusFieldBit*(field+1))) & fault.AllFloatErrors
}

type checkedKey struct {
	loop  *Loop
	check Check
}

var checkedLoops sync.Map // checkedKey to *Loop

// Checked returns the loop that gives l's results and reports as c says. It is l if there is nothing to report.
func (l *Loop) Checked(c Check) *Loop {
	if c.Kinds == 0 || l.Ufunc == Where || l.Ufunc.IsSpecial() || classOf(l.Out[0]) > complexClass {
		return l
	}
	key := checkedKey{l, c}
	checked, ok := checkedLoops.Load(key)
	if !ok {
		checked, _ = checkedLoops.LoadOrStore(key, &Loop{Ufunc: l.Ufunc, In: l.In, Out: l.Out, Cost: l.Cost + 3*basicCost, Check: c, body: l.body})
	}
	return checked.(*Loop)
}

var castRow = &Ufunc{Name: "cast", In: 1, Out: 1, all: general(unchanged)}

// CheckedCast returns a loop that casts and reports, or nil if the cast can raise none of the kinds.
func CheckedCast(from, to dtype.DType, kinds fault.FloatErrors) *Loop {
	if kinds == 0 || !castMayFail(from, to) {
		return nil
	}
	types := []dtype.DType{to.Native()}
	return castRow.intern(types, types, 0, castRow.all).Checked(Check{Kinds: kinds, Operation: castRow.Name})
}

func castMayFail(from, to dtype.DType) bool {
	return from.IsNumeric() && (from.IsInexact() && to.IsInteger() || to.IsInexact() && !dtype.CanCast(from, to, dtype.Safe))
}

// CastChecked is Cast that reports as c says.
func (e Emitter) CastChecked(v Val, to dtype.DType, c Check) Val {
	out := e.Cast(v, to)
	if c.Kinds == 0 || !castMayFail(v.DType, to) {
		return out
	}
	k := checker{e, c}
	if to.IsInteger() {
		k.raise(fault.Invalid, convertsToInt(e.re(v), PartType(to)).Not())
		return out
	}
	wide := e.Cast(v, dtype.Complex128)
	k.raise(fault.Over, k.finite(wide).And(k.finite(out).Not()))
	back := e.complex(e.Cast(out, dtype.Complex128))
	k.raise(fault.Under, k.tiny(out).And(back.Re.Ne(e.re(wide))))
	return out
}

// convertsToInt reports whether the instruction behind floatToInt has an answer for x.
func convertsToInt(x expr.V, t ir.Type) expr.V {
	low, high := -0x1p31, 0x1p31
	switch t {
	case ir.U64:
		low, high = -0x1p63, 0x1p64
	case ir.U32, ir.I64:
		low, high = -0x1p63, 0x1p63
	}
	return x.Trunc().Ge(low).And(x.Lt(high))
}

type checker struct {
	Emitter
	Check
}

func (k checker) raise(kind fault.FloatErrors, where expr.V) {
	if k.Kinds&kind != 0 {
		where.Fail(uint64(kind) << (statusFieldBit * (k.Field + 1)))
	}
}

// inEachPart reports whether test holds for all parts of the floats among vs.
func (k checker) inEachPart(test func(expr.V) expr.V, vs ...Val) expr.V {
	all := k.value(k.Bits(ir.Bool, 1))
	for _, v := range vs {
		for _, part := range [...]ir.Ref{v.Re, v.Im} {
			if part != 0 && v.DType.IsInexact() {
				all = all.And(test(k.value(part)))
			}
		}
	}
	return all
}

func (k checker) finite(vs ...Val) expr.V { return k.inEachPart(expr.V.IsFinite, vs...) }

func (k checker) noNaN(vs ...Val) expr.V {
	return k.inEachPart(func(x expr.V) expr.V { return x.Eq(x) }, vs...)
}

func (k checker) noInf(vs ...Val) expr.V {
	return k.inEachPart(func(x expr.V) expr.V { return x.IsInf().Not() }, vs...)
}

// tiny reports whether v is below the normal numbers of its dtype.
func (k checker) tiny(v Val) expr.V {
	least := 0x1p-1022
	if f := minifloat.Of(v.DType); f != nil {
		least = float64(f.Decode(1 << f.Mant))
	} else if PartType(v.DType) == ir.F32 {
		least = 0x1p-126
	}
	return k.inEachPart(func(x expr.V) expr.V { return x.Abs().Lt(least) }, v)
}

// check reports the errors of one application of u.
func (k checker) check(u *Ufunc, in, out []Val) {
	if out[0].DType.IsInteger() && in[0].DType.IsInteger() {
		k.checkIntegers(u, in, k.re(out[0]))
	}
	if !out[0].DType.IsInexact() || u == Spacing || u == Absolute || u == Sign || u == castRow {
		return
	}
	finite := k.finite(in...)
	infinite, pole := finite.And(k.noInf(out...).Not()), k.pole(u, in)
	k.raise(fault.Divide, infinite.And(pole))
	k.raise(fault.Over, infinite.And(pole.Not()))
	k.raise(fault.Invalid, k.noNaN(in...).And(k.noNaN(out...).Not()))
	if lost, ok := k.inexact(u, in, out[0]); ok {
		k.raise(fault.Under, finite.And(k.tiny(out[0])).And(k.truth(in[0])).And(lost))
	}
}

// pole reports whether an infinite result is exact.
func (k checker) pole(u *Ufunc, in []Val) expr.V {
	switch u {
	case Divide, FloorDivide, Divmod:
		return k.truth(in[1]).Not()
	case Log1p, Arctan, Arctanh:
		return k.value(k.Bits(ir.Bool, 1))
	}
	return k.truth(in[0]).Not()
}

// inexact reports whether a tiny result from a first operand other than zero has lost digits, if u can underflow.
// Only products and quotients are known to be exact at times.
func (k checker) inexact(u *Ufunc, in []Val, out Val) (lost expr.V, ok bool) {
	isReal := out.Im == 0
	switch {
	case u == Multiply && isReal:
		return k.truth(in[1]).And(k.re(out).Div(k.re(in[1])).Ne(k.re(in[0]))), true
	case u == Divide && isReal:
		return k.re(out).Mul(k.re(in[1])).Ne(k.re(in[0])), true
	case u == Multiply:
		return k.truth(in[1]), true
	}
	rounds := slices.Contains([]*Ufunc{Divide, Square, Reciprocal, Power, FloatPower, Exp, Exp2, Ldexp}, u) || slices.Contains(wholePowers[:], u)
	return k.value(k.Bits(ir.Bool, 1)), rounds
}

func (k checker) checkIntegers(u *Ufunc, in []Val, result expr.V) {
	x, y := k.re(in[0]), k.re(in[len(in)-1])
	signed := x.Type().IsSigned()
	switch u {
	case FloorDivide, Remainder, Divmod, Fmod, Reciprocal:
		k.raise(fault.Divide, y.Eq(0))
		if signed && (u == FloorDivide || u == Divmod) {
			k.raise(fault.Over, x.And(y).And(result).Lt(0))
		}
	}
	if !k.Wrapping {
		return
	}
	switch {
	case u == Add && signed:
		k.raise(fault.Over, x.Xor(result).And(y.Xor(result)).Lt(0))
	case u == Add:
		k.raise(fault.Over, result.Lt(x))
	case u == Subtract && signed:
		k.raise(fault.Over, x.Xor(y).And(x.Xor(result)).Lt(0))
	case u == Subtract:
		k.raise(fault.Over, x.Lt(y))
	case u == Multiply:
		quotient, _ := truncatedDivmod(result, x)
		k.raise(fault.Over, x.Ne(0).And(quotient.Ne(y)).Or(x.And(y).And(result).Lt(0)))
	case signed && (u == Negative || u == Absolute):
		k.raise(fault.Over, x.And(result).Lt(0))
	case u == Negative:
		k.raise(fault.Over, x.Ne(0))
	}
}
