package builtin

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/lang/value"
)

func intMembers() value.Members {
	m := value.Functions(
		method("bit_length()", func(r *value.Run, x any, _ []any) any {
			if n, ok := x.(int); ok {
				return bits.Len(uint(max(n, -n)))
			}
			return r.BoxInt(value.ToBig(x).BitLen())
		}),
		method("bit_count()", func(_ *value.Run, x any, _ []any) any {
			if n, ok := x.(int); ok {
				return bits.OnesCount(uint(max(n, -n)))
			}
			count := 0
			for _, word := range value.ToBig(x).Bits() {
				count += bits.OnesCount(uint(word))
			}
			return count
		}),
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
		n = new(big.Int).Not(n)
	}
	if negative && !signed {
		value.Raise(value.OverflowError, "can't convert negative int to unsigned")
	}
	if negative && length == 0 || n.BitLen() > 8*length || signed && length > 0 && n.BitLen() == 8*length {
		value.Raise(value.OverflowError, "int too big to convert")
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
	data := reorder(r, bytes.Clone(value.BytesOf(r, a[0])), a[1])
	n := new(big.Int).SetBytes(data)
	if flag(r, a[2]) && len(data) > 0 && data[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	return value.NewInt(r, n)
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
		return pytext.Repr(f)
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
	if errors.Is(err, strconv.ErrRange) {
		value.Raise(value.OverflowError, "hexadecimal value too large to represent as a float")
	} else if err != nil {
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
