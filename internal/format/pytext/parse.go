package pytext

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// IsSpace reports whether Python counts r as white space.
func IsSpace(r rune) bool { return Unicode.IsSpace(r) }

// normalize trims s, and writes the digits of every script in ASCII.
func normalize(s string) string {
	if s != "" && s[0] > ' ' && s[len(s)-1] > ' ' && ASCIIPrefix(s) == len(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII || !unicode.IsDigit(r) {
			return r
		}
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, strings.TrimFunc(s, IsSpace))
}

// CutSign returns s without a leading + or -.
func CutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// SplitInt checks an integer as Python's int(s, base) does; base 0 goes by the prefix.
// It returns the bare digits and their radix.
func SplitInt(s string, base int) (digits string, radix int, negative bool, err error) {
	if base != 0 && (base < 2 || base > 36) {
		return "", 0, false, fault.New(fault.Value, "int() base must be >= 2 and <= 36, or 0")
	}
	digits, negative = CutSign(normalize(s))
	digits, radix = cutRadix(digits, base)
	valid := digits != "" && digits[len(digits)-1] != '_'
	for i := 0; valid && i < len(digits); i++ {
		c := digits[i]
		valid = int(c-'0') < min(radix, 10) || int(c|0x20-'a') < radix-10 || c == '_' && i > 0 && digits[i-1] != '_'
	}
	if !valid || base == 0 && radix == 10 && digits[0] == '0' && strings.Trim(digits, "0_") != "" {
		return "", 0, false, fault.New(fault.Value, "invalid literal for int() with base %d: %s", base, Quote(s))
	}
	return strings.ReplaceAll(digits, "_", ""), radix, negative, nil
}

// ParseInt reads what SplitInt accepts. It returns the magnitude and whether the value is
// below zero. The error is an overflow if the value lies outside [-2^63, 2^64).
func ParseInt(s string, base int) (magnitude uint64, negative bool, err error) {
	digits, radix, negative, err := SplitInt(s, base)
	if err != nil {
		return 0, false, err
	}
	if magnitude, err = strconv.ParseUint(digits, radix, 64); err != nil || negative && magnitude > 1<<63 {
		return 0, false, fault.New(fault.Overflow, "integer %s does not fit in 64 bits", Quote(s))
	}
	return magnitude, negative && magnitude != 0, nil
}

// cutRadix removes a prefix such as 0x if it agrees with base.
func cutRadix(s string, base int) (digits string, radix int) {
	if len(s) > 2 && s[0] == '0' {
		if i := strings.IndexByte("bBoOxX", s[1]); i >= 0 {
			if radix = [...]int{2, 8, 16}[i/2]; base == 0 || base == radix {
				return strings.TrimPrefix(s[2:], "_"), radix
			}
		}
	}
	if base == 0 {
		return s, 10
	}
	return s, base
}

// ParseFloat reads a number as Python's float(s) does.
func ParseFloat(s string) (float64, error) {
	v, ok := parseFloat(normalize(s))
	if !ok {
		return 0, fault.New(fault.Value, "could not convert string to float: %s", Quote(s))
	}
	return v, nil
}

func parseFloat(s string) (float64, bool) {
	rest, negative := CutSign(s)
	if len(rest) == 3 && strings.EqualFold(rest, "nan") {
		nan := arith.NaN()
		if negative {
			nan = math.Copysign(nan, -1)
		}
		return nan, true
	}
	v, err := strconv.ParseFloat(s, 64)
	isHex := len(rest) > 1 && rest[1]|0x20 == 'x'
	return v, (err == nil || !errors.Is(err, strconv.ErrSyntax)) && !isHex
}

// ParseComplex reads a number as Python's complex(s) does.
func ParseComplex(s string) (complex128, error) {
	text := normalize(s)
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		text = normalize(text[1 : len(text)-1])
	}
	reText, imText := splitComplex(text)
	re, reOK := parseFloat(reText)
	im, imOK := parseFloat(imText)
	if !reOK || !imOK {
		return 0, fault.New(fault.Value, "complex() arg is a malformed string: %s", Quote(s))
	}
	return complex(re, im), nil
}

func splitComplex(s string) (re, im string) {
	if !strings.HasSuffix(s, "j") && !strings.HasSuffix(s, "J") {
		return s, "0"
	}
	re, im = "0", s[:len(s)-1]
	for i := len(im) - 1; i > 0; i-- {
		if (im[i] == '+' || im[i] == '-') && im[i-1] != 'e' && im[i-1] != 'E' {
			re, im = im[:i], im[i:]
			break
		}
	}
	if rest, _ := CutSign(im); rest == "" {
		im += "1"
	}
	return re, im
}
