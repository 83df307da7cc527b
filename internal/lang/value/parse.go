package value

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/numjit/numjit/internal/base/bigint"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
)

// ParseNumber is int(text) or float(text), as t says. It returns what that would raise for text that is no number,
// as programs try such things in loops, and a panic is slow.
func ParseNumber(r *Run, t *Type, text string) (number any, failure *Exception) {
	digits, point, ok := shortDecimal(text)
	switch {
	case ok && t == FloatType && digits != 0:
		return r.BoxFloat(float64(digits) / math.Pow10(max(point, 0))), nil // both are exact
	case ok && t == IntType && point < 0:
		return r.BoxInt(digits), nil
	case t == IntType:
		n, err := parseInt(r, text, 10)
		return n, Caught(err)
	}
	f, err := pytext.ParseFloat(text)
	return r.BoxFloat(f), Caught(err)
}

// shortDecimal reads up to 15 digits, with a sign. If there is a point it counts the digits after that, and else gives -1.
func shortDecimal(text string) (digits, point int, ok bool) {
	rest, negative := pytext.CutSign(text)
	if point = -1; rest == "" || len(rest) > 15 {
		return 0, 0, false
	}
	for i := range len(rest) {
		if c := rest[i] - '0'; c <= 9 {
			digits = 10*digits + int(c)
		} else if rest[i] != '.' || point >= 0 {
			return 0, 0, false
		} else {
			point = len(rest) - 1 - i
		}
	}
	if negative {
		digits = -digits
	}
	return digits, point, true
}

// ParseInt is int(text, base).
func ParseInt(r *Run, text string, base int) any { return fault.Must(parseInt(r, text, base)) }

func parseInt(r *Run, text string, base int) (any, error) {
	digits, radix, negative, err := pytext.SplitInt(text, base)
	if err != nil {
		return nil, err
	}
	r.checkDigits(len(digits), radix)
	if n, err := strconv.ParseInt(digits, radix, 64); err == nil && negative {
		return r.BoxInt(-int(n)), nil
	} else if err == nil {
		return r.BoxInt(int(n)), nil
	}
	r.ReserveBits(float64(len(digits) * bits.Len(uint(radix))))
	z := bigint.Parse(r, digits, radix)
	if negative {
		z.Neg(z)
	}
	return NewInt(r, z), nil
}
