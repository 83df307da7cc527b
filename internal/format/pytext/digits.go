// Package pytext writes and reads numbers and strings as Python and NumPy do.
//
// Floats of every width travel as float64, with their width in bits (16, 32 or
// 64) beside them: the width decides how many digits identify the value.
package pytext

import (
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// A decimal is the non-negative number d.ddd × 10^exp.
type decimal struct {
	digits string
	exp    int
}

func decimalOf(v float64, precision, bits int) decimal {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', precision, bits), "e")
	exp, _ := strconv.Atoi(exponent)
	if len(mantissa) > 1 {
		mantissa = mantissa[:1] + strings.TrimRight(mantissa[2:], "0")
	}
	return decimal{mantissa, exp}
}

// exact returns every digit of v.
func exact(v float64) decimal {
	const longest = 767
	return decimalOf(v, longest, 64)
}

// shortest returns the fewest digits that identify v among the floats of its width.
func shortest(v float64, bits int) decimal {
	if bits == 16 {
		return searchShortest(v, bits, 1)
	}
	d := decimalOf(v, -1, bits)
	if mantissa, _ := math.Frexp(v); mantissa == 0.5 && bits == 32 && len(d.digits) > 6 {
		// Here strconv may break a tie upwards, where NumPy goes to the even digit.
		return searchShortest(v, bits, len(d.digits))
	}
	return d
}

// searchShortest returns the nearest decimal of the fewest digits, from least on,
// that narrows to v.
func searchShortest(v float64, bits, least int) decimal {
	all := exact(v)
	identifies := func(d decimal) bool {
		x, _ := strconv.ParseFloat("0."+d.digits+"e"+strconv.Itoa(d.exp+1), 64)
		return Narrow(x, bits) == v
	}
	for n := least; n < len(all.digits); n++ {
		below := decimal{all.digits[:n], all.exp}
		for _, d := range [...]decimal{all.round(n), below, below.next()} {
			if identifies(d) {
				return d
			}
		}
	}
	return all
}

// Narrow rounds v to a float of the given width, by way of float32.
func Narrow(v float64, bits int) float64 {
	switch bits {
	case 16:
		return float64(float16.Fromfloat32(float32(v)).Float32())
	case 32:
		return float64(float32(v))
	}
	return v
}

// next returns d with one added to its last digit, without trailing zeros.
func (d decimal) next() decimal {
	s := strings.TrimRight(d.digits, "9")
	if s == "" {
		return decimal{"1", d.exp + 1}
	}
	return decimal{s[:len(s)-1] + string(s[len(s)-1]+1), d.exp}
}

// round keeps n digits of d, with ties going to even. When n is not positive,
// the place that is kept lies before the first digit.
func (d decimal) round(n int) decimal {
	if n >= len(d.digits) {
		return d
	}
	if n < 1 {
		d = decimal{repeat("0", 1-n) + d.digits, d.exp + 1 - n}
		n = 1
	}
	kept, rest := decimal{d.digits[:n], d.exp}, d.digits[n:]
	if rest > "5" || rest == "5" && d.digits[n-1]&1 == 1 {
		return kept.next()
	}
	return kept
}

// generate returns the digits of |v| under the limits of o. The limits count the
// places after the point if fractional, and otherwise significant digits less extra.
func (o Options) generate(v float64, bits int, fractional bool, extra int) decimal {
	v = math.Abs(v)
	if v == 0 {
		return decimal{"0", 0}
	}
	count := func(d decimal, limit int) int {
		if fractional {
			return d.exp + 1 + limit
		}
		return limit + extra
	}
	limit := o.Precision
	if !o.Exact {
		d := shortest(v, bits)
		if o.MinDigits >= 0 && len(d.digits) < count(d, o.MinDigits) {
			d = exact(v)
			n := count(d, o.MinDigits)
			if limit >= 0 {
				n = min(n, count(d, limit))
			}
			d.digits += repeat("0", n-len(d.digits))
			return d.round(n)
		}
		if limit < 0 || len(d.digits) <= count(d, limit) {
			return d
		}
	}
	d := exact(v)
	if limit < 0 {
		return d
	}
	return d.round(count(d, limit))
}

// repeat is strings.Repeat, with no copies for a negative count.
func repeat(s string, n int) string { return strings.Repeat(s, max(n, 0)) }
