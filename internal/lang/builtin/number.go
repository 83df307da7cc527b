package builtin

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/arith"
	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/numfmt"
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
		return value.Def(name+"(x, /)", func(r *value.Run, a []any) any { return value.Format(r, value.Integer(a[0]), spec) })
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

// numberText returns the text of a str or bytes that is to be read as a number.
func numberText(x any) (string, bool) {
	if b, ok := x.(value.Bytes); ok {
		return string(b), true
	}
	s, ok := x.(string)
	return s, ok
}

func newInt(r *value.Run, a []any) any {
	x := orElse(a[0], 0)
	plain := value.Plain(r, x)
	if text, ok := numberText(plain); ok {
		magnitude, negative, err := numfmt.ParseInt(text, value.Int(orElse(a[1], 10)))
		fault.Check(err)
		if negative {
			return -int(magnitude)
		}
		return value.FromUint(magnitude)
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
	x := orElse(a[0], 0)
	if text, ok := numberText(value.Plain(r, x)); ok {
		return fault.Must(numfmt.ParseFloat(text))
	}
	return value.Float(r, x)
}

func newComplex(r *value.Run, a []any) any {
	x := value.Plain(r, orElse(a[0], 0))
	if text, ok := x.(string); ok && value.IsAbsent(a[1]) {
		return fault.Must(numfmt.ParseComplex(text))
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
	modulus := value.ToBig(a[2])
	if modulus.Sign() == 0 {
		value.Raise(value.ValueError, "pow() 3rd argument cannot be 0")
	}
	size, base := new(big.Int).Abs(modulus), value.ToBig(a[0])
	p := new(big.Int).Exp(base.Mod(base, size), value.ToBig(a[1]), size)
	if p == nil {
		value.Raise(value.ValueError, "base is not invertible for the given modulus")
	}
	return value.Binary(r, value.Mod, value.FromBig(p), value.FromBig(modulus))
}

func round(r *value.Run, a []any) any {
	x, digits := a[0], orElse(a[1], nil)
	f, isFloat := x.(float64)
	switch {
	case isFloat && digits == nil:
		return value.Truncate(math.RoundToEven(f))
	case isFloat:
		return roundFloat(f, value.SliceBound(digits))
	case !value.TypeOf(x).IsSubclass(value.IntType):
		method, ok := value.LookupAttr(r, x, "__round__")
		if !ok {
			value.Raise(value.TypeError, "type %s doesn't define __round__ method", value.TypeName(x))
		}
		return value.CallWith(r, method, digits)
	case digits == nil || value.SliceBound(digits) >= 0:
		return value.Integer(x)
	}
	return value.FromBig(roundDecimal(new(big.Rat).SetInt(value.ToBig(x)), value.Int(digits)).Num())
}

// mostDigits is past the reach of any float, on either side of the point.
const mostDigits = 400

func roundFloat(f float64, digits int) float64 {
	if digits > mostDigits || !arith.IsFinite(f) {
		return f
	}
	if digits >= 0 {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'f', digits, 64), 64) // its own output parses
		return rounded
	}
	rounded, _ := roundDecimal(new(big.Rat).SetFloat64(f), digits).Float64()
	if math.IsInf(rounded, 0) {
		value.Raise(value.OverflowError, "rounded value too large to represent")
	}
	return math.Copysign(rounded, f)
}

// roundDecimal rounds x to a negative number of digits, with ties to even.
func roundDecimal(x *big.Rat, digits int) *big.Rat {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(-max(digits, -mostDigits))), nil)
	divisor := new(big.Int).Mul(x.Denom(), unit)
	q, rest := new(big.Int).DivMod(x.Num(), divisor, new(big.Int))
	if c := rest.Lsh(rest, 1).Cmp(divisor); c > 0 || c == 0 && q.Bit(0) == 1 {
		q.Add(q, big.NewInt(1))
	}
	return new(big.Rat).SetInt(q.Mul(q, unit))
}

func intMembers() value.Members {
	magnitude := func(x any) uint64 { return new(big.Int).Abs(value.ToBig(x)).Uint64() }
	m := value.Functions(
		method("bit_length()", func(_ *value.Run, x any, _ []any) any { return bits.Len64(magnitude(x)) }),
		method("bit_count()", func(_ *value.Run, x any, _ []any) any { return bits.OnesCount64(magnitude(x)) }),
		method("conjugate()", func(_ *value.Run, x any, _ []any) any { return value.Integer(x) }),
		method("is_integer()", func(*value.Run, any, []any) any { return true }),
		method("as_integer_ratio()", func(_ *value.Run, x any, _ []any) any { return value.Tuple{value.Integer(x), 1} }),
		method("to_bytes(length=1, byteorder='big', *, signed=False)", intToBytes),
		static(value.Def("from_bytes(bytes, byteorder='big', *, signed=False)", intFromBytes)),
	)
	m["real"], m["numerator"] = getter(value.Integer), getter(value.Integer)
	m["imag"], m["denominator"] = getter(func(any) any { return 0 }), getter(func(any) any { return 1 })
	return m
}

// reorder converts between big-endian data and the named byte order, in place.
func reorder(r *value.Run, data []byte, order any) []byte {
	switch textOr(r, order, "big") {
	case "big":
	case "little":
		slices.Reverse(data)
	default:
		value.Raise(value.ValueError, "byteorder must be either 'little' or 'big'")
	}
	return data
}

func intToBytes(r *value.Run, x any, a []any) any {
	n, length := value.ToBig(x), value.Int(orElse(a[0], 1))
	if length < 0 {
		value.Raise(value.ValueError, "length argument must be non-negative")
	}
	r.Reserve(length, 2)
	negative, signed := n.Sign() < 0, flag(r, a[2])
	if negative {
		n.Not(n)
	}
	if negative && (!signed || length == 0) || n.BitLen() > 8*length || signed && length > 0 && n.BitLen() == 8*length {
		value.Raise(value.OverflowError, "int does not fit in %d bytes", length)
	}
	data := n.FillBytes(make([]byte, length))
	if negative {
		for i := range data {
			data[i] = ^data[i]
		}
	}
	return value.Bytes(reorder(r, data, a[1]))
}

func intFromBytes(r *value.Run, a []any) any {
	data := reorder(r, []byte(bytesOf(r, a[0])), a[1])
	n := new(big.Int).SetBytes(data)
	if flag(r, a[2]) && len(data) > 0 && data[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return value.FromBig(n)
}

func floatMembers() value.Members {
	m := value.Functions(
		method("conjugate()", func(_ *value.Run, f float64, _ []any) any { return f }),
		method("is_integer()", func(_ *value.Run, f float64, _ []any) any { return f-math.Floor(f) == 0 }),
		method("as_integer_ratio()", func(_ *value.Run, f float64, _ []any) any {
			value.Truncate(f) // raises for NaN and infinity
			ratio := new(big.Rat).SetFloat64(f)
			return value.Tuple{value.FromBig(ratio.Num()), value.FromBig(ratio.Denom())}
		}),
		method("hex()", floatHex),
		static(value.Def("fromhex(text, /)", floatFromHex)),
	)
	m["real"], m["imag"] = getter(func(f float64) any { return f }), getter(func(float64) any { return 0.0 })
	return m
}

func floatHex(r *value.Run, f float64, _ []any) any {
	const fractionBits, bias = 52, 1023
	sign, raw := "", math.Float64bits(math.Abs(f))
	if math.Signbit(f) {
		sign = "-"
	}
	switch exponent := int(raw >> fractionBits); {
	case !arith.IsFinite(f):
		return numfmt.Repr(f)
	case f == 0:
		return sign + "0x0.0p+0"
	default:
		parts := value.Tuple{min(exponent, 1), int(raw & (1<<fractionBits - 1)), max(exponent, 1) - bias}
		return sign + value.Percent(r, "0x%d.%013xp%+d", parts)
	}
}

func floatFromHex(r *value.Run, a []any) any {
	text := strings.ToLower(strings.TrimSpace(value.String(r, a[0])))
	if digits := strings.TrimLeft(text, "+-"); !strings.Contains(text, "n") { // not inf or nan
		text = text[:len(text)-len(digits)] + "0x" + strings.TrimPrefix(digits, "0x")
		if !strings.Contains(text, "p") {
			text += "p0"
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		value.Raise(value.ValueError, "invalid hexadecimal floating-point string")
	}
	return f
}

func complexMembers() value.Members {
	m := value.Functions(method("conjugate()", func(_ *value.Run, c complex128, _ []any) any { return complex(real(c), -imag(c)) }))
	m["real"] = getter(func(c complex128) any { return real(c) })
	m["imag"] = getter(func(c complex128) any { return imag(c) })
	return m
}
