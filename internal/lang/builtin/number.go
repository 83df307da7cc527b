package builtin

import (
	"math"
	"math/big"
	"strconv"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/bigint"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/lang/value"
)

func init() {
	constructor(value.BoolType, "bool(x=False, /)", func(r *value.Run, a []any) any { return flag(r, a[0]) })
	constructor(value.IntType, "int(x=0, /, base=10)", newInt)
	constructor(value.FloatType, "float(x=0, /)", newFloat)
	constructor(value.ComplexType, "complex(real=0, imag=0)", newComplex)
	value.IntType.Extend(intMembers)
	value.FloatType.Extend(floatMembers)
	value.ComplexType.Extend(complexMembers)
}

func numberFunctions() []*value.Builtin {
	inBase := func(name, spec string) *value.Builtin {
		return value.Def(name+"(x, /)", func(r *value.Run, a []any) any {
			return value.Format(r, value.Integer(a[0]), spec)
		})
	}
	return []*value.Builtin{
		inBase("bin", "#b"), inBase("oct", "#o"), inBase("hex", "#x"), absolute(),
		value.Def("divmod(x, y, /)", func(r *value.Run, a []any) any { return value.Binary(r, value.DivMod, a[0], a[1]) }),
		value.Def("pow(base, exp, mod=None)", power),
		value.Def("round(number, ndigits=None)", round),
	}
}

func absolute() *value.Builtin {
	signature := value.ParseSignature("abs(x, /)")
	return value.Fusing(signature.Name, func(r *value.Run, args []any, kw []value.Keyword, temp value.Op) any {
		args, _ = signature.Bind(args, kw)
		return value.Unary(r, value.Abs|temp, args[0])
	})
}

// numberText returns the text of a str, bytes or bytearray that is to be read as a number.
func numberText(r *value.Run, x any) (string, bool) {
	switch x := x.(type) {
	case string:
		return x, true
	case value.Bytes, value.Exporter:
		return string(value.BytesLike(r, x)), true
	}
	return "", false
}

func parsed(r *value.Run, t *value.Type, text string) any {
	n, failure := value.ParseNumber(r, t, text)
	if failure != nil {
		panic(failure)
	}
	return n
}

func newInt(r *value.Run, a []any) any {
	if text, ok := a[0].(string); ok && value.IsAbsent(a[1]) {
		return parsed(r, value.IntType, text)
	}
	x := value.Converted(r, orElse(a[0], 0), "__int__", value.IntType)
	plain := value.Plain(r, x)
	if text, ok := numberText(r, plain); ok {
		return value.ParseInt(r, text, value.Int(orElse(a[1], 10)))
	}
	if !value.IsAbsent(a[1]) {
		value.Raise(value.TypeError, "int() can't convert non-string with explicit base")
	}
	if n, ok := value.AsIndex(plain); ok {
		return n
	}
	return value.Truncate(value.Float(r, x))
}

func newFloat(r *value.Run, a []any) any {
	if text, ok := a[0].(string); ok {
		return parsed(r, value.FloatType, text)
	}
	x := value.Converted(r, orElse(a[0], 0), "__float__", value.FloatType)
	if text, ok := numberText(r, value.Plain(r, x)); ok {
		return fault.Must(pytext.ParseFloat(text))
	}
	return value.Float(r, x)
}

func newComplex(r *value.Run, a []any) any {
	x := value.Plain(r, value.Converted(r, orElse(a[0], 0), "__complex__", value.ComplexType))
	if text, ok := x.(string); ok && value.IsAbsent(a[1]) {
		return fault.Must(pytext.ParseComplex(text))
	}
	first := value.Complex(r, x)
	if value.IsAbsent(a[1]) {
		return first
	}
	second := value.Complex(r, a[1])
	if imag(first) == 0 && imag(second) == 0 {
		return complex(real(first), real(second)) // keeps the signs of zeros
	}
	return complex(real(first)-imag(second), imag(first)+real(second))
}

func power(r *value.Run, a []any) any {
	if !value.Given(a[2]) {
		return value.Binary(r, value.Pow, a[0], a[1])
	}
	if v, ok := value.CallSpecial(r, a[0], "__pow__", a[1], a[2]); ok && !value.IsNotImplemented(v) {
		return v
	}
	for _, x := range a {
		if _, ok := value.AsIndex(x); !ok {
			value.Raise(value.TypeError, "pow() 3rd argument not allowed unless all arguments are integers")
		}
	}
	if b, ok := a[0].(int); ok && b >= 0 {
		if n, ok := a[1].(int); ok && n >= 0 {
			if m, ok := a[2].(int); ok && m > 0 {
				return int(bigint.PowModWord(uint64(b), uint64(n), uint64(m)))
			}
		}
	}
	base, exponent, modulus := value.ToBig(a[0]), value.ToBig(a[1]), value.ToBig(a[2])
	if modulus.Sign() == 0 {
		value.Raise(value.ValueError, "pow() 3rd argument cannot be 0")
	}
	r.ReserveBits(2 * float64(modulus.BitLen()))
	size := new(big.Int).Abs(modulus)
	if exponent.Sign() < 0 {
		if base, exponent = bigint.Inverse(r, base, size), new(big.Int).Neg(exponent); base == nil {
			value.Raise(value.ValueError, "base is not invertible for the given modulus")
		}
	}
	p := bigint.PowMod(r, base, exponent, size)
	if modulus.Sign() < 0 && p.Sign() != 0 {
		p = new(big.Int).Sub(p, size)
	}
	return value.NewInt(r, p)
}

func round(r *value.Run, a []any) any {
	x, digits := a[0], orElse(a[1], nil)
	if _, isInstance := x.(*value.Instance); isInstance {
		args := []any{digits}
		if digits == nil {
			args = nil
		}
		if v, ok := value.CallSpecial(r, x, "__round__", args...); ok {
			return v
		}
		x = value.Unwrap(x)
	}
	f, isFloat := x.(float64)
	switch {
	case isFloat && digits == nil:
		return value.Truncate(math.RoundToEven(f))
	case isFloat:
		return roundFloat(r, f, value.SliceBound(digits))
	case !value.TypeOf(x).IsSubclass(value.IntType):
		method, ok := value.LookupAttr(r, x, "__round__")
		if !ok {
			value.Raise(value.TypeError, "type %s doesn't define __round__ method", value.TypeName(x))
		}
		return value.CallWith(r, method, digits)
	case digits == nil || value.SliceBound(digits) >= 0:
		return value.Integer(x)
	}
	return value.NewInt(r, roundDecimal(r, value.ToBig(x), big.NewInt(1), -value.SliceBound(digits)))
}

// mostDigits is past the reach of any float, on either side of the point.
const mostDigits = 400

func roundFloat(r *value.Run, f float64, digits int) float64 {
	if digits > mostDigits || !arith.IsFinite(f) {
		return f
	}
	if digits >= 0 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'f', digits, 64), 64) // its own output parses
		return rounded
	}
	exact := new(big.Rat).SetFloat64(f)
	rounded := bigint.Float(roundDecimal(r, exact.Num(), exact.Denom(), -digits))
	if math.IsInf(rounded, 0) {
		value.Raise(value.OverflowError, "rounded value too large to represent")
	}
	return math.Copysign(rounded, f)
}

// roundDecimal rounds a/b to a multiple of 10^zeros, with ties to even.
func roundDecimal(r *value.Run, a, b *big.Int, zeros int) *big.Int {
	if zeros > a.BitLen() {
		return new(big.Int)
	}
	unit := bigint.Pow(r, big.NewInt(10), uint(zeros))
	divisor := bigint.Mul(r, b, unit)
	q, rest := bigint.DivMod(r, a, divisor)
	if c := rest.Lsh(rest, 1).Cmp(divisor); c > 0 || c == 0 && q.Bit(0) == 1 {
		q.Add(q, big.NewInt(1))
	}
	return bigint.Mul(r, q, unit)
}
