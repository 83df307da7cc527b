package ops

import (
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/engine/ops/realmath"
)

// Division with a remainder, under NumPy's names. An integer divided by zero gives zero.
var (
	FloorDivide = &Ufunc{Name: "floor_divide", In: 2, Out: 1, cost: 200,
		integer: quotient(intDivmod), float: quotient(floatDivmod)}
	Remainder = &Ufunc{Name: "remainder", aliases: []string{"mod"}, In: 2, Out: 1, cost: 200,
		integer: remainder(intDivmod), float: remainder(floatDivmod)}
	Divmod = &Ufunc{Name: "divmod", In: 2, Out: 2, cost: 200,
		integer: binaryPair(intDivmod), float: binaryPair(floatDivmod)}
	Fmod = &Ufunc{Name: "fmod", In: 2, Out: 1, cost: 200,
		integer: remainder(truncatedDivmod), float: binary(realmath.Fmod)}
	GCD = &Ufunc{Name: "gcd", In: 2, Out: 1, Identity: 0, Reorderable: true, rule: uniform, cost: 3000,
		integer: binary(gcd)}
	LCM = &Ufunc{Name: "lcm", In: 2, Out: 1, rule: uniform, cost: 3000,
		integer: binary(lcm)}
)

var divisionRows = []*Ufunc{FloorDivide, Remainder, Divmod, Fmod, GCD, LCM}

// These bodies keep one half of a division.
type (
	quotient  binaryPair
	remainder binaryPair
)

func (f quotient) emit(e Emitter, x []Val) []Val { return binaryPair(f).emit(e, x)[:1] }

func (f remainder) emit(e Emitter, x []Val) []Val { return binaryPair(f).emit(e, x)[1:] }

// truncatedDivmod divides as C does, but for a zero divisor and MIN / -1.
func truncatedDivmod(x, y expr.V) (q, r expr.V) {
	q = x.Div(y)
	if x.Type().IsSigned() {
		q = y.Eq(-1).Select(x.Neg(), q)
	}
	zero := y.Eq(0)
	return zero.Select(0, q), zero.Select(0, x.Sub(q.Mul(y)))
}

func intDivmod(x, y expr.V) (q, r expr.V) {
	q, r = truncatedDivmod(x, y)
	if !x.Type().IsSigned() {
		return q, r
	}
	above := r.Ne(0).And(r.Xor(y).Lt(0))
	return above.Select(q.Sub(1), q), above.Select(r.Add(y), r)
}

// floatDivmod takes the steps of Python's divmod, whose roundings NumPy shares.
func floatDivmod(x, y expr.V) (q, r expr.V) {
	r = realmath.Fmod(x, y)
	q = x.Sub(r).Div(y)
	exact := r.Eq(0)
	above := exact.Not().And(y.Lt(0).Xor(r.Lt(0)))
	r = exact.Select(y.Sign(), above.Select(r.Add(y), r))
	q = above.Select(q.Sub(1), q)

	whole := q.Floor()
	whole = q.Sub(whole).Gt(0.5).Select(whole.Add(1), whole)
	ratio := x.Div(y)
	return y.Eq(0).Select(ratio, q.Eq(0).Select(ratio.Sign(), whole)), r
}

func gcd(x, y expr.V) expr.V {
	return expr.While([]expr.V{intAbs(x).Unsigned(), intAbs(y).Unsigned()},
		func(s []expr.V) expr.V { return s[1].Ne(0) },
		func(s []expr.V) []expr.V { return []expr.V{s[1], s[0].Sub(s[0].Div(s[1]).Mul(s[1]))} },
	)[0].As(x.Type())
}

func lcm(x, y expr.V) expr.V {
	q, _ := truncatedDivmod(intAbs(x).Unsigned(), gcd(x, y).Unsigned())
	return q.As(x.Type()).Mul(intAbs(y))
}
