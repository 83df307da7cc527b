package value

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/format/pytext"
)

// Format is format(x, specification).
func Format(r *Run, x any, specification string) string {
	if !hasOwnFormat(x) {
		if t := TypeOf(x); t.Format != nil {
			return t.Format(r, Force(r, x), specification)
		} else if specification != "" {
			Raise(TypeError, "unsupported format string passed to %s.__format__", TypeName(x))
		}
	} else if specification != "" {
		var space [64]byte
		return newText(r, appendFormatted(r, space[:0], x, pytext.ParseSpec(specification)))
	}
	return Str(r, x)
}

// hasOwnFormat reports whether appendFormatted takes x.
func hasOwnFormat(x any) bool {
	switch x.(type) {
	case string, bool, int, uint, *big.Int, float64, complex128:
		return true
	}
	return false
}

// AppendFormat appends format(x, specification), within the memory limit.
func AppendFormat(r *Run, text []byte, x any, specification string) []byte {
	if specification != "" && hasOwnFormat(x) {
		return appendFormatted(r, text, x, pytext.ParseSpec(specification))
	} else if n, ok := x.(int); ok {
		return strconv.AppendInt(text, int64(n), 10)
	} else if f, ok := x.(float64); ok {
		return pytext.AppendRepr(text, f)
	}
	s := Format(r, x, specification)
	reserveText(r, text, len(s))
	return append(text, s...)
}

// reserveText makes sure that there is room to append n bytes to text.
func reserveText(r *Run, text []byte, n int) {
	if n > cap(text)-len(text) {
		r.Reserve(len(text)+n, 2)
	}
}

// BoxStr is Str as a value.
func BoxStr(r *Run, x any) any {
	switch x.(type) {
	case string:
		return x
	case int, float64:
		var space [32]byte
		return r.TextOf(AppendFormat(r, space[:0], x, ""))
	}
	return Str(r, x)
}

func appendFormatted(r *Run, text []byte, x any, s pytext.Spec) []byte {
	reserveText(r, text, max(s.Width, s.Precision, 8)*utf8.UTFMax)
	allow := func(verbs string) {
		if s.Verb != 0 && strings.IndexByte(verbs, s.Verb) < 0 {
			Raise(ValueError, "Unknown format code '%c' for object of type '%s'", s.Verb, TypeName(x))
		}
	}
	if s.Grouping != 0 && (s.Verb == 'c' || s.Verb == 'n' || s.Grouping == ',' && s.Base() != 10) {
		Raise(ValueError, "Cannot specify '%c' with '%c'.", s.Grouping, s.Verb)
	}
	switch x := x.(type) {
	case string:
		if allow("s"); s.Sign != 0 || s.Alternate || s.NoNegativeZero || s.Grouping != 0 || s.Align == '=' {
			Raise(ValueError, "a sign, 'z', '#', grouping and '=' are not allowed in a string format specifier")
		}
		reserveText(r, text, len(x))
		return s.FitText(append(text, x...), len(text))
	case float64:
		allow("eEfFgGn%")
		return s.AppendFloat(text, x)
	case complex128:
		if allow("eEfFgGn"); s.Zero || s.Fill == '0' || s.Align == '=' {
			Raise(ValueError, "zero padding and '=' are not allowed in a complex format specifier")
		}
		return s.AppendComplex(text, x)
	}
	if s.Verb != 'd' && strings.IndexByte("eEfFgG%", s.Verb) >= 0 {
		return s.AppendFloat(text, toFloat(x))
	}
	if allow("dbcnoxX"); s.Precision >= 0 || s.NoNegativeZero {
		Raise(ValueError, "a precision and 'z' are not allowed in an integer format specifier")
	} else if s.Verb == 'c' {
		s.Align = cmp.Or(s.Align, '>')
		return s.FitText(append(text, formatChar(x)...), len(text))
	}
	return appendInteger(r, text, &s, Integer(x))
}

// reserveFor makes sure of room for the padding and the digits that s asks for.
func reserveFor(r *Run, s *pytext.Spec) { r.Reserve(max(s.Width, s.Precision), 2*utf8.UTFMax) }

func appendInteger(r *Run, text []byte, s *pytext.Spec, n any) []byte {
	if i, ok := n.(int); ok {
		return s.AppendInteger(text, uint64(max(i, -i)), i < 0)
	}
	return s.AppendDigits(text, []byte(bigDigits(r, ToBig(n), s.Base())), isNegative(n))
}

// Char is chr(x).
func Char(x any) string {
	n := Int(x)
	if n < 0 || n > unicode.MaxRune {
		Raise(ValueError, "chr() arg not in range(0x110000)")
	}
	return string(rune(n))
}

func formatChar(x any) string {
	if uint(SliceBound(x)) > unicode.MaxRune {
		Raise(OverflowError, "%%c arg not in range(0x110000)")
	}
	return Char(x)
}
