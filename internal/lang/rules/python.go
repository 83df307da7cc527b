package rules

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
)

var plainOps = [value.NumOps]ir.Op{
	value.Add: ir.Add, value.Sub: ir.Sub, value.Mul: ir.Mul, value.And: ir.And, value.Or: ir.Or, value.Xor: ir.Xor,
}

func isBitwise(op value.Op) bool { return value.And <= op && op <= value.Xor }

// pythonBinary is an operator on two of Python's own numbers.
func (r recorder) pythonBinary(op value.Op, x, y number) val {
	switch {
	case x.Im != 0 || y.Im != 0:
		return r.complexBinary(op, r.cast(x.Val, dtype.Complex128), r.cast(y.Val, dtype.Complex128))
	case !x.isWhole() || !y.isWhole():
		if op.IsComparison() && (!r.isExact(x) || !r.isExact(y)) {
			return nil
		}
		return r.floatBinary(op, r.asFloat(x), r.asFloat(y))
	case x.DType == dtype.Bool && y.DType == dtype.Bool && isBitwise(op):
		return boxBool(r.Op(plainOps[op], x.Re, y.Re))
	case x.DType == dtype.Uint64 || y.DType == dtype.Uint64:
		return nil
	}
	if op == value.LShift && r.Retrying() && !r.Holds(r.Op(ir.Lt, r.Convert(x.Re, ir.I64), r.Int(0))) {
		return r.unsignedBinary(op, x, y)
	}
	if v := r.intBinary(op, r.Convert(x.Re, ir.I64), r.Convert(y.Re, ir.I64)); v != nil {
		return v
	}
	return r.unsignedBinary(op, x, y)
}

// isExact reports, under a guard, whether a float64 holds n.
func (r recorder) isExact(n number) bool {
	if n.DType == dtype.Int64 {
		return r.Holds(r.Below(r.Op(ir.Add, n.Re, r.Int(1<<53)), r.Int(1<<54)))
	}
	return n.DType != dtype.Uint64
}

func (r recorder) compare(op value.Op, a, b ir.Ref) val {
	if op == value.Gt || op == value.Ge {
		a, b = b, a
	}
	return boxBool(r.Op([...]ir.Op{ir.Lt, ir.Le, ir.Eq, ir.Ne, ir.Lt, ir.Le}[op-value.Lt], a, b))
}

func (r recorder) intBinary(op value.Op, a, b ir.Ref) val {
	switch op {
	case value.Add, value.Sub, value.Mul:
		if result, exact := r.Checked(plainOps[op], a, b); exact {
			return boxInt(result)
		}
	case value.And, value.Or, value.Xor:
		return boxInt(r.Op(plainOps[op], a, b))
	case value.Div:
		if r.isExact(python(dtype.Int64, a)) && r.isExact(python(dtype.Int64, b)) && !r.Holds(r.Op(ir.Eq, b, r.Int(0))) {
			return boxFloat(r.Op(ir.Div, r.Convert(a, ir.F64), r.Convert(b, ir.F64)))
		}
	case value.FloorDiv, value.Mod, value.DivMod:
		if r.Holds(r.Op(ir.Lt, r.Int(0), b)) {
			q, rest := r.DivMod(a, b)
			return r.division(op, boxInt(q), boxInt(rest))
		}
	case value.Pow:
		return r.intPower(a, b)
	case value.LShift:
		return r.shiftLeft(a, b)
	case value.RShift:
		if r.Holds(r.Below(b, r.Int(64))) {
			return boxInt(r.Op(ir.Shr, a, b))
		}
	case value.MatMul:
	default:
		return r.compare(op, a, b)
	}
	return nil
}

func (r recorder) division(op value.Op, q, rest val) val {
	switch op {
	case value.FloorDiv:
		return q
	case value.Mod:
		return rest
	}
	return makeTuple(r, []val{q, rest})
}

func (r recorder) shiftLeft(a, count ir.Ref) val {
	shifted := r.Op(ir.Shl, a, count)
	if r.Holds(r.Below(count, r.Int(64))) && r.Holds(r.Op(ir.Eq, r.Op(ir.Shr, shifted, count), a)) {
		return boxInt(shifted)
	}
	return nil
}

func (r recorder) intPower(a, exponent ir.Ref) val {
	switch base := int64(r.Bits(a)); {
	case r.Holds(r.Op(ir.Lt, exponent, r.Int(0))):
		return r.finite(r.realPower(r.Convert(a, ir.F64), r.Convert(exponent, ir.F64)))
	case r.IsConst(a) && base == 2:
		return r.shiftLeft(r.Int(1), exponent)
	case r.IsConst(a) && base == -1:
		return boxInt(r.Op(ir.Sub, r.Int(1), r.Op(ir.Shl, r.Op(ir.And, exponent, r.Int(1)), r.Int(1))))
	}
	r.GuardValue(exponent)
	power, exact := r.Int(1), true
	for n := r.Bits(exponent); exact && n > 0; n >>= 1 {
		if n&1 != 0 {
			power, exact = r.Checked(ir.Mul, power, a)
		}
		if exact && n > 1 {
			a, exact = r.Checked(ir.Mul, a, a)
		}
	}
	if !exact {
		return nil
	}
	return boxInt(power)
}

func (r recorder) floatBinary(op value.Op, a, b ir.Ref) val {
	switch op {
	case value.Add, value.Sub, value.Mul:
		return boxFloat(r.Op(plainOps[op], a, b))
	case value.Div, value.FloorDiv, value.Mod, value.DivMod:
		if r.Holds(r.Op(ir.Eq, b, r.Float(0))) {
			return nil
		} else if op == value.Div {
			return boxFloat(r.Op(ir.Div, a, b))
		}
		both := r.real(ops.Divmod, a, b)
		return r.division(op, boxFloat(both[0].Re), boxFloat(both[1].Re))
	case value.Pow:
		return r.finite(r.realPower(a, b))
	}
	if op.IsComparison() {
		return r.compare(op, a, b)
	}
	return nil
}

// realPower follows value.RealPow.
func (r recorder) realPower(a, b ir.Ref) ir.Ref {
	exponent := math.NaN()
	if !r.isOrdinary(b) {
		r.GuardValue(b)
		exponent = math.Float64frombits(r.Bits(b))
	}
	if form := scalar.PowerForm(exponent); form != nil && (exponent != 0.5 || r.Holds(r.Op(ir.Lt, r.Float(0), a))) {
		return r.real(form, a)[0].Re
	}
	return r.real(ops.Power, a, b)[0].Re
}

// finite returns x as a float, unless it is an infinity or a NaN, for which Python may raise.
func (r recorder) finite(x ir.Ref) val {
	if r.Holds(r.isFinite(x)) {
		return boxFloat(x)
	}
	return nil
}

func boxComplex(z ops.Val) val { return tracer.Boxed(complexBox, z.Re, z.Im) }

func (r recorder) complexProduct(x, y ops.Val) ops.Val {
	return ops.Val{
		Re: r.Op(ir.Sub, r.Op(ir.Mul, x.Re, y.Re), r.Op(ir.Mul, x.Im, y.Im)),
		Im: r.Op(ir.Add, r.Op(ir.Mul, x.Re, y.Im), r.Op(ir.Mul, x.Im, y.Re)),
	}
}

func (r recorder) complexBinary(op value.Op, x, y ops.Val) val {
	switch op {
	case value.Add, value.Sub:
		return tracer.Boxed(complexBox, r.Op(plainOps[op], x.Re, y.Re), r.Op(plainOps[op], x.Im, y.Im))
	case value.Mul:
		return boxComplex(r.complexProduct(x, y))
	case value.Div:
		return r.complexQuotient(x, y)
	case value.Pow:
		return r.complexPower(x, y)
	case value.Eq, value.Ne:
		return r.compare(op, r.Op(ir.And, r.Op(ir.Eq, x.Re, y.Re), r.Op(ir.Eq, x.Im, y.Im)), r.Bool(true))
	}
	return nil
}

// complexQuotient is Smith's method.
func (r recorder) complexQuotient(x, y ops.Val) val {
	sum := func(a, b, c ir.Ref) ir.Ref { return r.Op(ir.Add, a, r.Op(ir.Mul, b, c)) }
	var re, im, scale ir.Ref
	if r.Holds(r.Op(ir.Le, r.Op(ir.Abs, y.Im), r.Op(ir.Abs, y.Re))) {
		if r.Holds(r.Op(ir.Eq, y.Re, r.Float(0))) {
			return nil
		}
		ratio := r.Op(ir.Div, y.Im, y.Re)
		re, im, scale = sum(x.Re, x.Im, ratio), r.Op(ir.Sub, x.Im, r.Op(ir.Mul, x.Re, ratio)), sum(y.Re, y.Im, ratio)
	} else {
		ratio := r.Op(ir.Div, y.Re, y.Im)
		re, im, scale = sum(x.Im, x.Re, ratio), r.Op(ir.Sub, r.Op(ir.Mul, x.Im, ratio), x.Re), sum(y.Im, y.Re, ratio)
	}
	return tracer.Boxed(complexBox, r.Op(ir.Div, re, scale), r.Op(ir.Div, im, scale))
}

// complexPower multiplies out a small constant exponent.
func (r recorder) complexPower(x, y ops.Val) val {
	exponent := math.Float64frombits(r.Bits(y.Re))
	if !r.IsConst(y.Re) || !r.IsConst(y.Im) || r.Bits(y.Im) != 0 || exponent != math.Floor(exponent) || exponent < 1 || exponent > 16 {
		return nil
	}
	power := ops.Val{Re: r.Float(1), Im: r.Float(0)}
	for n := int(exponent); n > 0; n >>= 1 {
		if n&1 != 0 {
			power = r.complexProduct(power, x)
		}
		x = r.complexProduct(x, x)
	}
	if r.finite(power.Re) == nil || r.finite(power.Im) == nil {
		return nil
	}
	return boxComplex(power)
}

func (r recorder) pythonUnary(op value.Op, x number) val {
	switch {
	case x.DType == dtype.Uint64:
		return nil
	case x.isWhole():
		return r.intUnary(op, r.Convert(x.Re, ir.I64))
	case op == value.Pos:
		return r.box(x)
	case op == value.Abs && x.Im != 0:
		return r.finite(r.real(ops.Hypot, x.Re, x.Im)[0].Re)
	case op == value.Abs:
		return boxFloat(r.Op(ir.Abs, x.Re))
	case op == value.Neg:
		if x.Re = r.Op(ir.Neg, x.Re); x.Im != 0 {
			x.Im = r.Op(ir.Neg, x.Im)
		}
		return r.box(x)
	}
	return nil
}

func (r recorder) intUnary(op value.Op, x ir.Ref) val {
	switch {
	case op == value.Pos:
		return boxInt(x)
	case op == value.Invert:
		return boxInt(r.Op(ir.Not, x))
	case r.Holds(r.Op(ir.SubOverflows, r.Int(0), x)):
		return nil
	case op == value.Neg:
		return boxInt(r.Op(ir.Neg, x))
	}
	return boxInt(r.Op(ir.Abs, x))
}
