package ops

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/engine/ops/realmath"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Rounding, and tests and surgery on floats, under NumPy's names.
var (
	Floor = &Ufunc{Name: "floor", In: 1, Out: 1, boolean: general(unchanged), integer: general(unchanged), float: primitive(ir.Floor)}
	Ceil  = &Ufunc{Name: "ceil", In: 1, Out: 1, boolean: general(unchanged), integer: general(unchanged), float: primitive(ir.Ceil)}
	Trunc = &Ufunc{Name: "trunc", In: 1, Out: 1, boolean: general(unchanged), integer: general(unchanged), float: primitive(ir.Trunc)}
	Rint  = &Ufunc{Name: "rint", In: 1, Out: 1, float: primitive(ir.Rint), complex: complexUnary(complexRint)}

	IsNaN = &Ufunc{Name: "isnan", In: 1, Out: 1, result: boolResult,
		all: always(false), float: unary(expr.V.IsNaN), complex: complexMeasure(expr.C.IsNaN)}
	IsInf = &Ufunc{Name: "isinf", In: 1, Out: 1, result: boolResult,
		all: always(false), float: unary(expr.V.IsInf), complex: complexMeasure(expr.C.IsInf)}
	IsFinite = &Ufunc{Name: "isfinite", In: 1, Out: 1, result: boolResult,
		all: always(true), float: unary(expr.V.IsFinite), complex: complexMeasure(expr.C.IsFinite)}
	IsNaT   = &Ufunc{Name: "isnat", In: 1, Out: 1, result: boolResult}
	Signbit = &Ufunc{Name: "signbit", In: 1, Out: 1, result: boolResult, float: unary(expr.V.SignBit)}

	Fabs      = &Ufunc{Name: "fabs", In: 1, Out: 1, float: primitive(ir.Abs)}
	Copysign  = &Ufunc{Name: "copysign", In: 2, Out: 1, float: binary(expr.V.CopySign)}
	Heaviside = &Ufunc{Name: "heaviside", In: 2, Out: 1, float: binary(heaviside)}
	Nextafter = &Ufunc{Name: "nextafter", In: 2, Out: 1, cost: 40, float: general(nextafter)}
	Spacing   = &Ufunc{Name: "spacing", In: 1, Out: 1, cost: 30, float: general(spacing)}
	Modf      = &Ufunc{Name: "modf", In: 1, Out: 2, float: unaryPair(modf)}
	Frexp     = &Ufunc{Name: "frexp", In: 1, Out: 2, result: withExponent, cost: 50, float: unaryPair(realmath.Frexp)}
	Ldexp     = &Ufunc{Name: "ldexp", In: 2, Out: 1, rule: scaling, cost: 80, float: binary(realmath.Ldexp)}

	Deg2Rad = &Ufunc{Name: "deg2rad", In: 1, Out: 1, float: unary(radians)}
	Radians = &Ufunc{Name: "radians", In: 1, Out: 1, floats: ofNumPy, float: unary(radians)}
	Rad2Deg = &Ufunc{Name: "rad2deg", In: 1, Out: 1, float: unary(degrees)}
	Degrees = &Ufunc{Name: "degrees", In: 1, Out: 1, floats: ofNumPy, float: unary(degrees)}
)

var floatRows = []*Ufunc{
	Floor, Ceil, Trunc, Rint, IsNaN, IsInf, IsFinite, IsNaT, Signbit,
	Fabs, Copysign, Heaviside, Nextafter, Spacing, Modf, Frexp, Ldexp, Deg2Rad, Radians, Rad2Deg, Degrees,
}

func complexRint(z expr.C) expr.C { return expr.C{Re: z.Re.Rint(), Im: z.Im.Rint()} }

func heaviside(x, atZero expr.V) expr.V {
	return x.Eq(0).Select(atZero, x.Gt(0).Select(1, x.AtLeast(0)))
}

func modf(x expr.V) (fraction, whole expr.V) {
	whole = x.Trunc()
	return x.IsInf().Select(0, x.Sub(whole)).CopySign(x), whole
}

// The factors are divided out in x's own precision, as NumPy's are.
func radians(x expr.V) expr.V { return x.Mul(x.Like(math.Pi).Div(180)) }

func degrees(x expr.V) expr.V { return x.Mul(x.Like(math.Pi).Into(180)) }

// neighbour returns the float of v's dtype next to v: further from zero where outward holds.
func (e Emitter) neighbour(v Val, outward expr.V) expr.V {
	step := func(bits expr.V) expr.V { return bits.Add(outward.Select(bits.Like(1), -1)) }
	if minifloat.Of(v.DType) != nil {
		return e.value(e.Widen(v.DType, step(e.value(e.Narrow(v.DType, v.Re))).Ref))
	}
	return step(e.re(v).Signed()).As(e.TypeOf(v.Re))
}

func nextafter(e Emitter, args []Val) []Val {
	x, y := e.re(args[0]), e.re(args[1])
	zero := x.Eq(0)
	start := Val{DType: args[0].DType, Re: zero.Select(y.Sign(), x).Ref}
	next := e.neighbour(start, zero.Or(x.Lt(y).Xor(x.Lt(0))))
	return reals(x.IsNaN().Or(y.IsNaN()).Select(x.Add(y), x.Eq(y).Select(y, next)))
}

// spacing measures away from zero, except that NumPy's float16 always measures upwards.
func spacing(e Emitter, args []Val) []Val {
	x := e.re(args[0]).Add(0)
	outward := x.Eq(x)
	if args[0].DType == dtype.Float16 {
		outward = x.Ge(0)
	}
	gap := e.neighbour(Val{DType: args[0].DType, Re: x.Ref}, outward).Sub(x)
	return reals(x.IsFinite().Select(gap, math.NaN()))
}
