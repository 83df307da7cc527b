package pytext

import (
	"bytes"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/base/arith"
)

// AppendFloat writes x by one of the verbs e, f, g, n and %, or by none.
func (s *Spec) AppendFloat(text []byte, x float64) []byte {
	start := len(text)
	text = s.appendSign(text, math.Signbit(x) && !math.IsNaN(x))
	digits := len(text)
	if s.Verb == '%' {
		text = append(s.appendMagnitude(text, 100*math.Abs(x), 'f'), '%')
	} else {
		text = s.appendMagnitude(text, math.Abs(x), s.Verb)
	}
	if s.NoNegativeZero && math.Signbit(x) {
		if rest := bytes.TrimLeft(text[digits:], "0.%"); len(rest) == 0 || rest[0] == 'e' {
			return s.AppendFloat(text[:start], 0)
		}
	}
	return s.fitNumber(text, start, digits)
}

func (s *Spec) appendMagnitude(text []byte, x float64, verb byte) []byte {
	if !arith.IsFinite(x) {
		return AppendRepr(text, x)
	}
	start, precision := len(text), s.Precision
	if precision < 0 {
		precision = 6
	}
	switch letter := verb | 0x20; {
	case verb == 0 && s.Precision < 0:
		text = AppendRepr(text, x)
	case letter == 'e' && precision == 18:
		text = appendNineteenDigits(text, x)
	case letter == 'e' || letter == 'f':
		text = strconv.AppendFloat(text, x, letter, precision, 64)
	case verb != 0 && !s.Alternate:
		text = strconv.AppendFloat(text, x, 'g', precision, 64)
	default:
		text = append(text, s.general(x, max(precision, 1))...)
	}
	if s.Alternate && bytes.IndexByte(text[start:], '.') < 0 {
		mantissa, _, _ := bytes.Cut(text[start:], []byte("e"))
		return insert(text, start+len(mantissa), '.', 1)
	}
	return text
}

// general is the g format with its zeros or, with no verb, with a digit after the point.
func (s *Spec) general(x float64, digits int) string {
	text := strconv.FormatFloat(x, 'e', digits-1, 64)
	mantissa, _, _ := strings.Cut(text, "e")
	exponent := text[len(mantissa):]
	if power, _ := strconv.Atoi(exponent[1:]); power >= -4 && power < digits-arith.OneIf(s.Verb == 0) {
		mantissa, exponent = strconv.FormatFloat(x, 'f', digits-1-power, 64), ""
	}
	if !s.Alternate && strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if s.Verb == 0 && exponent == "" && !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	return mantissa + exponent
}

// AppendComplex writes both parts of c as AppendFloat does, and pads them as one.
func (s *Spec) AppendComplex(text []byte, c complex128) []byte {
	start, part, plain := len(text), *s, s.Verb == 0
	if part.Width = 0; plain && s.Precision >= 0 {
		part.Verb = 'g'
	}
	write := func(x float64) {
		if text = part.AppendFloat(text, x); part.Verb == 0 {
			text = bytes.TrimSuffix(text, []byte(".0"))
		}
	}
	both := !plain || math.Float64bits(real(c)) != 0
	if both {
		write(real(c))
		part.Sign = '+'
	}
	write(imag(c))
	if text = append(text, 'j'); plain && both {
		text = append(insert(text, start, '(', 1), ')')
	}
	return s.pad(text, start, start, len(text)-start, '>')
}

// powersOfFive has all that fit in 64 bits.
var powersOfFive = func() (all [28]uint64) {
	all[0] = 1
	for i := range len(all) - 1 {
		all[i+1] = 5 * all[i]
	}
	return all
}()

// appendNineteenDigits is %.18e, savetxt's default, which is one digit more than strconv
// has a quick way for. Here x·10^k is exact in 128 bits, as long as 5^k fits in 64.
func appendNineteenDigits(text []byte, x float64) []byte {
	const lowest, highest = 1e-8, 1e12
	if x < lowest || x >= highest {
		if x == 0 {
			return append(text, "0.000000000000000000e+00"...)
		}
		return strconv.AppendFloat(text, x, 'e', 18, 64)
	}
	fraction, power := math.Frexp(x)
	mantissa := uint64(fraction * (1 << 53))
	// The decimal exponent is this estimate, or one less.
	for exponent := power * 78913 >> 18; ; exponent-- {
		k := 18 - exponent
		hi, lo := bits.Mul64(mantissa, powersOfFive[k])
		shift := uint(53 - power - k)
		n, rest := hi<<(64-shift)|lo>>shift, lo<<(64-shift)
		if n < 1e18 {
			continue
		}
		if rest > 1<<63 || rest == 1<<63 && n&1 == 1 {
			n++ // never to 1e19, as no float64 lies that near below a power of ten
		}
		at := len(text)
		text = strconv.AppendUint(append(text, 0), n, 10)
		text[at], text[at+1] = text[at+1], '.'
		if exponent < 0 {
			return append(text, 'e', '-', '0', byte('0'-exponent))
		}
		return append(text, 'e', '+', byte('0'+exponent/10), byte('0'+exponent%10))
	}
}
