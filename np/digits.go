package np

import (
	"math/big"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/format/pytext"
)

// WithUnique says whether a float's digits end once they identify it, which is the
// default. If not, they go on to the precision.
func WithUnique(unique bool) Option { return keyword("unique", unique) }

// WithFractional says whether the precision counts the digits after the point,
// which is the default, or all significant digits.
func WithFractional(fractional bool) Option { return keyword("fractional", fractional) }

// WithTrim says what to trim. For the zeros of 1.00, "k" keeps them, "." gives 1.,
// "0" gives 1.0 and "-" gives 1.
func WithTrim(trim string) Option { return keyword("trim", trim) }

// WithMinDigits sets the fewest digits of a float.
func WithMinDigits(n int) Option { return keyword("min_digits", n) }

// WithExpDigits sets the fewest digits of an exponent.
func WithExpDigits(n int) Option { return keyword("exp_digits", n) }

// WithPadLeft pads a float with spaces to n characters before the point.
func WithPadLeft(n int) Option { return keyword("pad_left", n) }

// WithPadRight pads a float with spaces to n characters after the point.
func WithPadRight(n int) Option { return keyword("pad_right", n) }

// WithWidth sets the number of digits that BinaryRepr writes.
func WithWidth(digits int) Option { return keyword("width", digits) }

// WithPadding sets the number of zeros that BaseRepr puts before the digits.
func WithPadding(zeros int) Option { return keyword("padding", zeros) }

// FormatFloatPositional writes the number x without an exponent, by default with the
// fewest digits that identify it in its dtype. It takes WithPrecision, WithUnique,
// WithFractional, WithTrim, WithSign("+"), WithPadLeft, WithPadRight and WithMinDigits.
func FormatFloatPositional(x any, opts ...Option) string {
	o, v, bits := floatFormat("format_float_positional", x, opts, "fractional", "pad_right")
	return o.Positional(v, bits)
}

// FormatFloatScientific is like [FormatFloatPositional], but writes an exponent. It
// takes WithExpDigits in place of WithFractional and WithPadRight.
func FormatFloatScientific(x any, opts ...Option) string {
	o, v, bits := floatFormat("format_float_scientific", x, opts, "exp_digits")
	return o.Scientific(v, bits)
}

func floatFormat(name string, x any, opts []Option, keys ...string) (o pytext.Options, v float64, bits int) {
	c := begin(name, opts, append(keys, "precision", "unique", "trim", "sign", "pad_left", "min_digits")...)
	if sign, ok := c.Any("sign").(string); ok {
		c.Set("sign", sign == "+")
	}
	o = pytext.Options{
		Precision: arrayprint.Digits(&c.Call, "precision", -1), MinDigits: arrayprint.Digits(&c.Call, "min_digits", -1),
		PadLeft: arrayprint.Digits(&c.Call, "pad_left", -1), PadRight: arrayprint.Digits(&c.Call, "pad_right", -1),
		ExpDigits: arrayprint.Digits(&c.Call, "exp_digits", -1),
		Exact:     !c.Bool("unique", true), Significant: !c.Bool("fractional", true), Sign: c.Bool("sign", false),
	}
	trim := c.String("trim", "k")
	a := c.array(x)
	v, isReal := core.AsFloat(a)
	switch {
	case !isReal:
		c.Fail(fault.Type, "x must be one real number")
	case len(trim) != 1 || !strings.Contains("k.0-", trim):
		c.Fail(fault.Type, "trim must be 'k', '.', '0' or '-', not '%s'", trim)
	case o.Significant && o.Precision == 0:
		c.Fail(fault.Value, "precision must be greater than 0 if fractional=False")
	case o.Precision > 0 && o.MinDigits > o.Precision:
		c.Fail(fault.Value, "min_digits must be less than or equal to precision")
	case o.Exact && o.Precision < 0:
		c.Fail(fault.Type, "in non-unique mode a precision must be supplied")
	}
	o.Trim, bits = pytext.Trim(trim[0]), 64
	if a.DType().Kind() == dtype.KindFloat {
		bits = element.TextBits(a.DType())
	}
	return o, v, bits
}

// BinaryRepr writes the integer num in base 2. With WithWidth, it has that many
// digits and a negative number is in two's complement. It panics if they are too few.
func BinaryRepr(num any, opts ...Option) string {
	c := begin("binary_repr", opts, "width")
	n := exactInteger(&c, num)
	if !c.Has("width") {
		return n.Text(2)
	}
	width, needed := arrayprint.Digits(&c.Call, "width", 0), n.BitLen()
	if n.Sign() < 0 {
		needed = new(big.Int).Not(n).BitLen() + 1
		n.Add(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
	}
	if width < needed {
		c.Fail(fault.Value, "Insufficient bit width=%d provided for binwidth=%d", width, needed)
	}
	digits := n.Text(2)
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}

// BaseRepr writes an integer in a base from 2 to 36. It takes WithPadding.
func BaseRepr(number any, base int, opts ...Option) string {
	c := begin("base_repr", opts, "padding")
	if base < 2 || base > 36 {
		c.Fail(fault.Value, "the base must be from 2 to 36, not %d", base)
	}
	n, zeros := exactInteger(&c, number), strings.Repeat("0", arrayprint.Digits(&c.Call, "padding", 0))
	if n.Sign() == 0 && zeros != "" {
		return zeros
	}
	if n.Sign() < 0 {
		zeros = "-" + zeros
	}
	return zeros + strings.ToUpper(n.Abs(n).Text(base))
}

func exactInteger(c *call, x any) *big.Int {
	if z, ok := x.(*big.Int); ok && z != nil {
		return new(big.Int).Set(z)
	}
	a := c.array(x)
	if a.NDim() != 0 || !a.DType().IsInteger() && a.DType() != dtype.Bool {
		c.Fail(fault.Type, "expected one integer")
	}
	v := element.List(a.core(), element.Load)
	if large, ok := v.(uint); ok {
		return new(big.Int).SetUint64(uint64(large))
	}
	n, _ := core.AsInt(v)
	return big.NewInt(int64(n))
}
