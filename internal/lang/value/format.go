package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/format/pytext"
)

// spec is a parsed format specification:
// [[fill]align][sign][z][#][0][width][grouping][.precision][verb].
type spec struct {
	fill, align, sign, grouping, verb rune
	noNegativeZero, alternate, zero   bool
	width, precision                  int // the precision is -1 if not given
}

func parseSpec(r *Run, text string) spec {
	s, rest := spec{precision: -1}, text
	take := func(choices string) rune {
		c, size := utf8.DecodeRuneInString(rest)
		if size == 0 || !strings.ContainsRune(choices, c) {
			return 0
		}
		rest = rest[size:]
		return c
	}
	if fill, size := utf8.DecodeRuneInString(rest); len(rest) > size && strings.Contains("<>=^", rest[size:size+1]) {
		s.fill, rest = fill, rest[size:]
	}
	s.align, s.sign = take("<>=^"), take("+- ")
	s.noNegativeZero, s.alternate, s.zero = take("z") != 0, take("#") != 0, take("0") != 0
	s.width = max(takeNumber(r, &rest), 0)
	s.grouping = take(",_")
	if take(".") != 0 {
		if s.precision = takeNumber(r, &rest); s.precision < 0 {
			Raise(ValueError, "Format specifier missing precision")
		}
	}
	if len(rest) > 1 {
		Raise(ValueError, "Invalid format specifier '%s'", text)
	}
	if rest != "" {
		s.verb = rune(rest[0])
	}
	return s
}

// takeNumber removes a width or precision from the front of text, or gives -1.
func takeNumber(r *Run, text *string) int {
	rest := strings.TrimLeft(*text, "0123456789")
	digits := (*text)[:len(*text)-len(rest)]
	if digits == "" {
		return -1
	}
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		Raise(ValueError, "Too many decimal digits in format string")
	}
	r.Reserve(int(n), utf8.UTFMax)
	*text = rest
	return int(n)
}

// Format is format(x, specification).
func Format(r *Run, x any, specification string) string {
	if t := TypeOf(x); t.Format != nil {
		return t.Format(r, Force(r, x), specification)
	}
	if specification == "" {
		return Str(r, x)
	}
	switch v := x.(type) {
	case string:
		return parseSpec(r, specification).text(v)
	case bool, int, uint, *big.Int:
		return parseSpec(r, specification).integer(x)
	case float64:
		return parseSpec(r, specification).float(v)
	case complex128:
		return parseSpec(r, specification).complex(v)
	}
	panic(NewException(TypeError, "unsupported format string passed to %s.__format__", TypeName(x)))
}

func (s spec) checkVerb(verbs, typeName string) {
	if s.verb != 0 && !strings.ContainsRune(verbs, s.verb) {
		Raise(ValueError, "Unknown format code '%c' for object of type '%s'", s.verb, typeName)
	}
}

func (s spec) text(text string) string {
	s.checkVerb("s", "str")
	if s.sign != 0 || s.alternate || s.grouping != 0 || s.align == '=' {
		Raise(ValueError, "a sign, '#', grouping and '=' are not allowed in a string format specifier")
	}
	if s.precision >= 0 && s.precision < utf8.RuneCountInString(text) {
		text = string([]rune(text)[:s.precision])
	}
	if s.zero {
		s.fill = cmp.Or(s.fill, '0')
	}
	s.align = cmp.Or(s.align, '<')
	return s.pad("", text)
}

func (s spec) pad(prefix, body string) string {
	n := max(s.width-len(prefix)-utf8.RuneCountInString(body), 0)
	fill := func(n int) string { return strings.Repeat(string(cmp.Or(s.fill, ' ')), n) }
	switch s.align {
	case '<':
		return prefix + body + fill(n)
	case '^':
		return fill(n/2) + prefix + body + fill(n-n/2)
	case '=':
		return prefix + fill(n) + body
	}
	return fill(n) + prefix + body
}

// number lays out a sign, a base prefix, the digits to group, and what follows them.
func (s spec) number(negative bool, prefix, digits, tail string) string {
	switch {
	case negative:
		prefix = "-" + prefix
	case s.sign == '+' || s.sign == ' ':
		prefix = string(s.sign) + prefix
	}
	if s.zero {
		s.fill, s.align = cmp.Or(s.fill, '0'), cmp.Or(s.align, '=')
	}
	if s.grouping != 0 && digits != "" {
		digits = s.group(digits, s.width-len(prefix)-len(tail))
	}
	return s.pad(prefix, digits+tail)
}

// group separates the digits. Zeros that pad them to the width are grouped too.
func (s spec) group(digits string, width int) string {
	size := 3
	if strings.ContainsRune("boxX", s.verb) {
		size = 4
	}
	if s.fill == '0' && s.align == '=' {
		needed := width - (width-1)/(size+1)
		digits = strings.Repeat("0", max(needed-len(digits), 0)) + digits
	}
	var b strings.Builder
	for i, digit := range digits {
		if i > 0 && (len(digits)-i)%size == 0 {
			b.WriteRune(s.grouping)
		}
		b.WriteRune(digit)
	}
	return b.String()
}

func (s spec) integer(x any) string {
	if strings.ContainsRune("eEfFgG%", s.verb) {
		return s.float(toFloat(x))
	}
	s.checkVerb("bcdnoxX", "int")
	if s.precision >= 0 {
		Raise(ValueError, "Precision not allowed in integer format specifier")
	}
	if s.grouping == ',' && strings.ContainsRune("bcoxX", s.verb) {
		Raise(ValueError, "Cannot specify ',' with '%c'.", s.verb)
	}
	if s.verb == 'c' {
		return s.pad("", Char(x))
	}
	return s.digits(x)
}

// digits writes an integer, with at least as many digits as the precision.
func (s spec) digits(x any) string {
	base, prefix := 10, ""
	if i := strings.IndexRune("boxX", s.verb); i >= 0 {
		base = [...]int{2, 8, 16, 16}[i]
		if s.alternate {
			prefix = "0" + string(s.verb)
		}
	}
	digits, negative := strings.CutPrefix(ToBig(x).Text(base), "-")
	if s.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	return s.number(negative, prefix, strings.Repeat("0", max(s.precision-len(digits), 0))+digits, "")
}

// Char is chr(x).
func Char(x any) string {
	n := Int(x)
	if n < 0 || n > unicode.MaxRune {
		Raise(ValueError, "chr() arg not in range(0x110000)")
	}
	return string(rune(n))
}

func (s spec) float(f float64) string {
	s.checkVerb("eEfFgGn%", "float")
	body := s.magnitude(math.Abs(f))
	if unicode.IsUpper(s.verb) {
		body = strings.ToUpper(body)
	}
	negative := math.Signbit(f) && f == f
	if mantissa, _, _ := strings.Cut(strings.ToLower(body), "e"); s.noNegativeZero && strings.Trim(mantissa, "0.%") == "" {
		negative = false
	}
	tail := strings.TrimLeft(body, "0123456789")
	return s.number(negative, "", body[:len(body)-len(tail)], tail)
}

func (s spec) magnitude(f float64) string {
	if s.verb == '%' {
		s.verb = 'f'
		return s.magnitude(f*100) + "%"
	}
	if !arith.IsFinite(f) || s.verb == 0 && s.precision < 0 {
		return pytext.Repr(f)
	}
	if s.precision < 0 {
		s.precision = 6
	}
	text := ""
	if verb := unicode.ToLower(s.verb); verb == 'e' || verb == 'f' {
		text = strconv.FormatFloat(f, byte(verb), s.precision, 64)
	} else {
		text = s.general(f)
	}
	if s.alternate && !strings.Contains(text, ".") {
		mantissa, exponent := cutExponent(text)
		return mantissa + "." + exponent
	}
	return text
}

func cutExponent(text string) (mantissa, exponent string) {
	mantissa, _, _ = strings.Cut(text, "e")
	return mantissa, text[len(mantissa):]
}

// general is the g format or, with no verb, its variant that keeps a digit after
// the point.
func (s spec) general(f float64) string {
	digits := max(s.precision, 1)
	mantissa, exponent := cutExponent(strconv.FormatFloat(f, 'e', digits-1, 64))
	if power, _ := strconv.Atoi(exponent[1:]); power >= -4 && power < digits-arith.OneIf(s.verb == 0) {
		mantissa, exponent = strconv.FormatFloat(f, 'f', digits-1-power, 64), ""
	}
	if !s.alternate && strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if s.verb == 0 && exponent == "" && !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	return mantissa + exponent
}

func (s spec) complex(c complex128) string {
	s.checkVerb("eEfFgGn", "complex")
	if s.zero || s.align == '=' {
		Raise(ValueError, "zero padding and '=' are not allowed in a complex format specifier")
	}
	part := s
	part.width = 0
	if s.verb == 0 && s.precision >= 0 {
		part.verb = 'g'
	}
	write := func(f float64) string {
		if part.verb == 0 {
			return strings.TrimSuffix(part.float(f), ".0")
		}
		return part.float(f)
	}
	if s.verb == 0 && math.Float64bits(real(c)) == 0 {
		return s.pad("", write(imag(c))+"j")
	}
	text := write(real(c))
	part.sign = '+'
	text += write(imag(c)) + "j"
	if s.verb == 0 {
		text = "(" + text + ")"
	}
	return s.pad("", text)
}
