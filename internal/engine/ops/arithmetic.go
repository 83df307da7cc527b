package ops

import (
	"github.com/numjit/numjit/internal/engine/ops/complexmath"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/engine/ops/realmath"
	"github.com/numjit/numjit/internal/jit/ir"
)

// Arithmetic, under NumPy's names.
var (
	Add = &Ufunc{Name: "add", In: 2, Out: 1, Identity: 0, Reorderable: true, rule: uniform,
		boolean: primitive(ir.Or), integer: primitive(ir.Add), float: primitive(ir.Add), complex: complexBinary(expr.C.Add)}
	Subtract = &Ufunc{Name: "subtract", In: 2, Out: 1, rule: uniform,
		integer: primitive(ir.Sub), float: primitive(ir.Sub), complex: complexBinary(expr.C.Sub)}
	Multiply = &Ufunc{Name: "multiply", In: 2, Out: 1, Identity: 1, Reorderable: true, rule: uniform,
		boolean: primitive(ir.And), integer: primitive(ir.Mul), float: primitive(ir.Mul), complex: complexBinary(complexmath.Mul)}
	Divide = &Ufunc{Name: "divide", aliases: []string{"true_divide"}, In: 2, Out: 1, rule: trueDivision, cost: 35,
		float: primitive(ir.Div), complex: complexBinary(complexmath.Div)}
	Negative = &Ufunc{Name: "negative", In: 1, Out: 1, rule: uniform,
		integer: primitive(ir.Neg), float: primitive(ir.Neg), complex: complexUnary(expr.C.Neg)}
	Positive = &Ufunc{Name: "positive", In: 1, Out: 1, rule: uniform,
		integer: general(unchanged), float: general(unchanged), complex: general(unchanged)}
	Conjugate = &Ufunc{Name: "conjugate", aliases: []string{"conj"}, In: 1, Out: 1,
		integer: general(unchanged), float: general(unchanged), complex: complexUnary(expr.C.Conj)}
	Absolute = &Ufunc{Name: "absolute", aliases: []string{"abs"}, In: 1, Out: 1, result: realResult,
		boolean: general(unchanged), integer: unary(intAbs), float: primitive(ir.Abs), complex: complexMeasure(complexmath.Abs)}
	Sign = &Ufunc{Name: "sign", In: 1, Out: 1, rule: uniform,
		integer: unary(intSign), float: unary(floatSign), complex: complexUnary(complexmath.Sign)}
	Square = &Ufunc{Name: "square", In: 1, Out: 1,
		integer: unary(square), float: unary(square), complex: complexUnary(complexmath.Square)}
	Reciprocal = &Ufunc{Name: "reciprocal", In: 1, Out: 1, cost: 35,
		integer: unary(intReciprocal), float: unary(reciprocal), complex: complexUnary(complexmath.Reciprocal)}
	Sqrt = &Ufunc{Name: "sqrt", In: 1, Out: 1, cost: 60,
		float: primitive(ir.Sqrt), complex: widened(complexmath.Sqrt)}
	Power = &Ufunc{Name: "power", aliases: []string{"pow"}, In: 2, Out: 1, cost: 400,
		integer: binary(intPower), float: binary(realmath.Pow), complex: complexBinary(complexmath.Pow)}
	FloatPower = &Ufunc{Name: "float_power", In: 2, Out: 1, floats: doubleOnly, cost: 400,
		float: binary(realmath.Pow), complex: complexBinary(complexmath.Pow)}
)

var arithmeticRows = []*Ufunc{
	Add, Subtract, Multiply, Divide, Negative, Positive, Conjugate, Absolute, Sign, Square, Reciprocal, Sqrt, Power, FloatPower,
}

func square(x expr.V) expr.V { return x.Mul(x) }

func reciprocal(x expr.V) expr.V { return x.Into(1) }

// intReciprocal goes through float64 as NumPy does, which decides what 1/0 gives.
func intReciprocal(x expr.V) expr.V { return floatToInt(x.To(ir.F64).Into(1), x.Type()) }

func intAbs(x expr.V) expr.V {
	if x.Type().IsSigned() {
		return x.Abs()
	}
	return x
}

func intSign(x expr.V) expr.V {
	if x.Type().IsSigned() {
		x = x.Max(-1)
	}
	return x.Min(1)
}

func floatSign(x expr.V) expr.V {
	return x.Abs().Gt(0).Select(x.Sign().Or(1.0), x.Abs())
}

// intPower squares and multiplies, wrapping like any integer product.
func intPower(base, exponent expr.V) expr.V {
	if exponent.Type().IsSigned() {
		exponent.Lt(0).Fail(negativePower)
	}
	return expr.While([]expr.V{base.Like(1), base, exponent},
		func(s []expr.V) expr.V { return s[2].Gt(0) },
		func(s []expr.V) []expr.V {
			power, base, exponent := s[0], s[1], s[2]
			return []expr.V{exponent.And(1).Eq(0).Select(power, power.Mul(base)), base.Mul(base), exponent.Shr(1)}
		})[0]
}
