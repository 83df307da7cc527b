package pytext

import (
	"math"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/base/arith"
)

// Trim says what happens to trailing zeros. The values are NumPy's codes.
type Trim byte

// The ways to trim, shown on 1.00.
const (
	KeepZeros   Trim = 'k' // 1.00
	KeepPoint   Trim = '.' // 1.
	KeepOneZero Trim = '0' // 1.0
	TrimPoint   Trim = '-' // 1
)

// Options are the keywords of NumPy's format_float_positional and
// format_float_scientific. A negative number leaves its setting open.
type Options struct {
	Precision   int  // the most digits
	MinDigits   int  // the fewest digits, unless Exact
	Exact       bool // go on past the digits that identify the value
	Significant bool // in positional form, count all digits and not only the fraction's
	Sign        bool // write + before a positive value
	Trim        Trim
	PadLeft     int // the width before the point
	PadRight    int // the width after the point, in positional form
	ExpDigits   int // the fewest digits of the exponent
}

// Shortest returns the options that write just the digits that identify a value.
func Shortest(trim Trim) Options {
	return Options{Precision: -1, MinDigits: -1, Trim: trim, PadLeft: -1, PadRight: -1, ExpDigits: -1}
}

// Positional writes v without an exponent.
func (o Options) Positional(v float64, bits int) string {
	if !arith.IsFinite(v) {
		return o.nonFinite(v)
	}
	d := o.generate(v, bits, !o.Significant, 0)
	whole, fraction := "0", repeat("0", -d.exp-1)+d.digits
	if d.exp >= 0 {
		digits := d.digits + repeat("0", d.exp+1-len(d.digits))
		whole, fraction = digits[:d.exp+1], digits[d.exp+1:]
	}
	places := o.wantedDigits()
	if o.Significant {
		places -= len(whole)
	}
	fraction = o.fraction(fraction, places)
	if o.PadRight >= 0 {
		fraction += repeat(" ", o.PadRight+1-len(fraction))
	}
	return o.whole(v, whole) + fraction
}

// Scientific writes v with one digit before the point, and an exponent.
func (o Options) Scientific(v float64, bits int) string {
	if !arith.IsFinite(v) {
		return o.nonFinite(v)
	}
	d := o.generate(v, bits, false, 1)
	sign, width := "e+", min(o.ExpDigits, 5)
	if d.exp < 0 {
		sign, d.exp = "e-", -d.exp
	}
	if width < 0 {
		width = 2
	}
	if o.Trim == TrimPoint && len(d.digits) > 1 {
		o.Trim = KeepPoint // NumPy leaves the point before zeros that it has trimmed
	}
	exp := strconv.Itoa(d.exp)
	return o.whole(v, d.digits[:1]) + o.fraction(d.digits[1:], o.wantedDigits()) + sign + repeat("0", width-len(exp)) + exp
}

func (o Options) wantedDigits() int {
	if o.Exact {
		return o.Precision
	}
	return o.MinDigits
}

func (o Options) sign(v float64) string {
	switch {
	case math.Signbit(v):
		return "-"
	case o.Sign:
		return "+"
	}
	return ""
}

func (o Options) whole(v float64, digits string) string {
	s := o.sign(v) + digits
	return repeat(" ", o.PadLeft-len(s)) + s
}

// fraction returns the point and the digits after it, trimmed or filled to places.
func (o Options) fraction(digits string, places int) string {
	if o.Trim == KeepZeros {
		return "." + digits + repeat("0", places-len(digits))
	}
	digits = strings.TrimRight(digits, "0")
	switch {
	case digits == "" && o.Trim == KeepOneZero:
		return ".0"
	case digits == "" && o.Trim == TrimPoint:
		return ""
	}
	return "." + digits
}

func (o Options) nonFinite(v float64) string {
	if math.IsNaN(v) {
		return "nan"
	}
	return o.sign(v) + "inf"
}

// Repr returns Python's repr of a float: 1.0, 1e-05, inf.
func Repr(v float64) string { return string(AppendRepr(make([]byte, 0, 32), v)) }

// AppendRepr appends what Repr returns.
func AppendRepr(text []byte, v float64) []byte {
	switch size := math.Abs(v); {
	case !arith.IsFinite(v):
		return append(text, Options{}.nonFinite(v)...)
	case size != 0 && size < 1e-4 || size >= PositionalLimit(64):
		return strconv.AppendFloat(text, v, 'e', -1, 64)
	case v == math.Trunc(v):
		return append(strconv.AppendFloat(text, v, 'f', -1, 64), ".0"...)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}

// Scalar returns NumPy's str of a float16, float32 or float64.
func Scalar(v float64, bits int) string { return ScalarBelow(v, bits, PositionalLimit(bits)) }

// ScalarBelow is Scalar with an exponent from the magnitude limit on.
func ScalarBelow(v float64, bits int, limit float64) string {
	return Shortest(KeepOneZero).general(v, bits, limit)
}

// PositionalLimit returns the magnitude from which a scalar of the given width
// is written with an exponent.
func PositionalLimit(bits int) float64 {
	switch bits {
	case 16:
		return 1e3
	case 32:
		return 1e6
	}
	return 1e16
}

func (o Options) general(v float64, bits int, limit float64) string {
	if size := math.Abs(v); size == 0 || size >= 1e-4 && size < limit {
		return o.Positional(v, bits)
	}
	o.Trim = TrimPoint
	return o.Scientific(v, bits)
}

// ComplexRepr returns Python's repr of a complex number: (1+2j), 2j.
func ComplexRepr(c complex128) string { return ComplexScalar(c, 128) }

// ComplexScalar returns NumPy's str of a complex64 or complex128; bits is 64 or 128.
func ComplexScalar(c complex128, bits int) string {
	return ComplexScalarBelow(c, bits, PositionalLimit(bits/2))
}

// ComplexScalarBelow is ComplexScalar with an exponent from the magnitude limit on.
func ComplexScalarBelow(c complex128, bits int, limit float64) string {
	o := Shortest(TrimPoint)
	re, im := real(c), imag(c)
	if re == 0 && !math.Signbit(re) {
		return o.general(im, bits/2, limit) + "j"
	}
	text := "(" + o.general(re, bits/2, limit)
	if math.IsNaN(im) {
		return text + "+nanj)"
	}
	o.Sign = true
	return text + o.general(im, bits/2, limit) + "j)"
}
