package pytext

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/base/fault"
)

// A Spec says how to lay out one value. It is a specification of format(),
// [[fill]align][sign][z][#][0][width][grouping][.precision][verb], or a conversion of %.
type Spec struct {
	Fill                            rune
	Align, Sign, Grouping, Verb     byte
	NoNegativeZero, Alternate, Zero bool
	Width, Precision                int // the precision is -1 if not given
}

// A scanner is the rest of a specification.
type scanner string

// take removes the first character if it is among the choices, and otherwise returns 0.
func (s *scanner) take(choices string) byte {
	for i := 0; *s != "" && i < len(choices); i++ {
		if c := choices[i]; c == (*s)[0] {
			*s = (*s)[1:]
			return c
		}
	}
	return 0
}

// number removes a width or a precision, or gives -1.
func (s *scanner) number() int {
	n := -1
	for ; *s != "" && (*s)[0]-'0' <= 9; *s = (*s)[1:] {
		if n = 10*max(n, 0) + int((*s)[0]-'0'); n > math.MaxInt32 {
			fault.Raise(fault.Value, "Too many decimal digits in format string")
		}
	}
	return n
}

// ParseSpec reads a specification of format(). It panics on a malformed one.
func ParseSpec(text string) Spec {
	s, rest := Spec{Precision: -1}, scanner(text)
	if fill, size := utf8.DecodeRuneInString(text); size > 0 {
		after := rest[size:]
		if s.Align = after.take("<>=^"); s.Align != 0 {
			s.Fill, rest = fill, after
		} else {
			s.Align = rest.take("<>=^")
		}
	}
	s.Sign = rest.take("+- ")
	s.NoNegativeZero, s.Alternate, s.Zero = rest.take("z") != 0, rest.take("#") != 0, rest.take("0") != 0
	s.Width, s.Grouping = max(rest.number(), 0), rest.take(",_")
	if rest.take(".") != 0 {
		if s.Precision = rest.number(); s.Precision < 0 {
			fault.Raise(fault.Value, "Format specifier missing precision")
		}
	}
	if len(rest) > 1 {
		fault.Raise(fault.Value, "Invalid format specifier '%s'", text)
	} else if rest != "" {
		s.Verb = rest[0]
	}
	return s
}

// CutConversion reads the conversion at the start of text, which follows a % and any key
// in brackets. For each * it asks star, which may be nil. It panics if text ends too soon.
func CutConversion(text string, star func() int) (Spec, string) {
	s, rest := Spec{Align: '>', Precision: -1}, scanner(text)
	for flag := rest.take("-+ #0"); flag != 0; flag = rest.take("-+ #0") {
		switch flag {
		case '-':
			s.Align = '<'
		case '#':
			s.Alternate = true
		case '0':
			s.Zero = true
		default:
			s.Sign = max(s.Sign, flag)
		}
	}
	count := func() int {
		if star != nil && rest.take("*") != 0 {
			return max(star(), -math.MaxInt)
		}
		return max(rest.number(), 0)
	}
	if s.Width = count(); s.Width < 0 {
		s.Align, s.Width = '<', -s.Width
	}
	if rest.take(".") != 0 {
		s.Precision = max(count(), 0)
	}
	if rest.take("hlL"); rest == "" {
		fault.Raise(fault.Value, "incomplete format")
	}
	s.Verb = rest[0]
	if s.Zero = s.Zero && s.Align == '>' && strings.IndexByte("diuoxXeEfFgG", s.Verb) >= 0; s.Zero {
		s.Align = '='
	}
	return s, string(rest[1:])
}

// Base is that in which the verb writes an integer.
func (s *Spec) Base() int {
	switch s.Verb {
	case 'b':
		return 2
	case 'o':
		return 8
	case 'x', 'X':
		return 16
	}
	return 10
}

// insert puts n copies of c at a position of text.
func insert(text []byte, at int, c rune, n int) []byte {
	if n <= 0 {
		return text
	}
	size := utf8.RuneLen(c)
	text = append(text, make([]byte, n*size)...)
	copy(text[at+n*size:], text[at:])
	for i := range n {
		utf8.EncodeRune(text[at+i*size:], c)
	}
	return text
}

// pad fills text[start:], which has so many characters, out to the width. Its digits begin at digits.
func (s *Spec) pad(text []byte, start, digits, count int, usual byte) []byte {
	n, fill := s.Width-count, s.fill()
	switch cmp.Or(s.Align, usual) {
	case '<':
		return insert(text, len(text), fill, n)
	case '^':
		return insert(insert(text, len(text), fill, n-n/2), start, fill, n/2)
	case '=':
		return insert(text, digits, fill, n)
	}
	return insert(text, start, fill, n)
}

func (s *Spec) fill() rune {
	if s.Zero {
		return cmp.Or(s.Fill, '0')
	}
	return cmp.Or(s.Fill, ' ')
}

// FitText cuts text[start:] to the precision and pads it to the width.
func (s *Spec) FitText(text []byte, start int) []byte {
	if s.Width == 0 && s.Precision < 0 {
		return text
	}
	count, end := 0, start
	for ; end < len(text) && count != s.Precision; count++ {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return s.pad(text[:end], start, start, count, '<')
}

// FitBytes is FitText where each byte is a character.
func (s *Spec) FitBytes(text []byte, start int) []byte {
	if s.Precision >= 0 {
		text = text[:min(len(text), start+s.Precision)]
	}
	return s.pad(text, start, start, len(text)-start, '<')
}

func (s *Spec) appendSign(text []byte, negative bool) []byte {
	if negative {
		return append(text, '-')
	} else if s.Sign == '+' || s.Sign == ' ' {
		return append(text, s.Sign)
	}
	return text
}

// fitNumber finishes text[start:], which is a sign and a prefix, and from digits on a number.
func (s *Spec) fitNumber(text []byte, start, digits int) []byte {
	if 'A' <= s.Verb && s.Verb <= 'Z' {
		RecaseASCII(text[start:], Upper)
	}
	usual := byte('>')
	if s.Zero {
		usual = '='
	}
	if s.Grouping != 0 {
		text = s.group(text, start, digits, s.fill() == '0' && cmp.Or(s.Align, usual) == '=')
	}
	if len(text)-start >= s.Width {
		return text
	}
	return s.pad(text, start, digits, len(text)-start, usual)
}

// group separates the whole digits. Zeros that pad them to the width are grouped too.
func (s *Spec) group(text []byte, start, digits int, zeros bool) []byte {
	size, end := 4, len(text)
	if s.Base() == 10 {
		size, end = 3, len(text)-len(bytes.TrimLeft(text[digits:], "0123456789"))
	}
	whole, tail := bytes.Clone(text[digits:end]), string(text[end:])
	if width := s.Width - (digits - start) - len(tail); zeros && end > digits {
		whole = insert(whole, 0, '0', width-(width-1)/(size+1)-len(whole))
	}
	text = text[:digits]
	for i, digit := range whole {
		if i > 0 && (len(whole)-i)%size == 0 {
			text = append(text, s.Grouping)
		}
		text = append(text, digit)
	}
	return append(text, tail...)
}

// AppendDigits writes an integer, given its digits in s.Base, with no fewer than the precision.
func (s *Spec) AppendDigits(text, digits []byte, negative bool) []byte {
	start := len(text)
	if text = s.appendSign(text, negative); s.Alternate && s.Base() != 10 {
		text = append(text, '0', s.Verb)
	}
	first := len(text)
	return s.fitNumber(append(insert(text, first, '0', s.Precision-len(digits)), digits...), start, first)
}

// AppendInteger is AppendDigits for an integer of up to 64 bits.
func (s *Spec) AppendInteger(text []byte, magnitude uint64, negative bool) []byte {
	var space [64]byte
	return s.AppendDigits(text, strconv.AppendUint(space[:0], magnitude, s.Base()), negative)
}

// AppendTruncated is %d of a float. It panics for one that is not finite.
func (s *Spec) AppendTruncated(text []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		fault.Raise(fault.Value, "cannot convert float NaN to integer")
	case math.IsInf(x, 0):
		fault.Raise(fault.Overflow, "cannot convert float infinity to integer")
	case math.Abs(x) < 1<<63:
		return s.AppendInteger(text, uint64(math.Abs(x)), x <= -1)
	}
	return s.AppendDigits(text, strconv.AppendFloat(nil, math.Abs(x), 'f', 0, 64), x < 0)
}
