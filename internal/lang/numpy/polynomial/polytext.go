package polynomial

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/polynomial"
)

// bareRepr returns an array's repr without the array( ) around it.
func bareRepr(r *value.Run, a *np.Array) string {
	return strings.TrimSuffix(strings.TrimPrefix(value.Repr(r, a), "array("), ")")
}

// formula writes the polynomial in pairs of lines, with the exponents in the upper.
func (p *poly1d) formula(r *value.Run) string {
	const width = 70
	var text strings.Builder
	upper, lower, pending, first := "", "", "", true
	for i, c := range np.Values[complex128](p.coefficients) {
		power := p.order() - i
		if c == 0 && (power > 0 || !first) {
			continue
		}
		switch term := shortNumber(r, c); {
		case first:
			pending, first = term, false
		case term[0] == '-':
			pending += " - " + term[1:]
		default:
			pending += " + " + term
		}
		if power > 0 {
			pending += " " + p.variable
		}
		if power > 1 {
			exponent := strconv.Itoa(power)
			above, below := strings.Repeat(" ", len(pending)-1)+exponent, pending+strings.Repeat(" ", len(exponent)-1)
			if len(lower+below) > width {
				value.WriteText(r, &text, upper+"\n"+lower+"\n ")
				upper, lower = "", ""
			}
			upper, lower, pending = upper+above, lower+below, ""
		}
	}
	return " " + text.String() + upper + "\n" + lower + pending
}

func shortNumber(r *value.Run, c complex128) string {
	re, im := value.Format(r, real(c), ".4g"), value.Format(r, imag(c), ".4g")
	switch {
	case imag(c) == 0:
		return re
	case real(c) == 0:
		return im + "j"
	}
	return fmt.Sprintf("(%s + %sj)", re, im)
}

// formula writes the series as a sum, in lines of the printing width.
func (s *series) formula(r *value.Run) string {
	options := arrayprint.New(r.Env).PrintOptions
	number := func(x any, brackets bool) string { return coefficientText(r, x, options.Precision, brackets) }
	argument := s.symbol
	offset, scale := s.MapParms()
	if scale != 1 {
		argument = number(scale, false) + argument
	}
	if offset != 0 {
		argument = number(offset, false) + " + " + argument
	}
	if argument != s.symbol {
		argument = "(" + argument + ")"
	}
	var text strings.Builder
	line := number(s.Coef.Index(0), false)
	for k := 1; k < s.Coef.Len(); k++ {
		sign, size := "+", s.Coef.Index(k)
		if !np.Item[bool](size.GreaterEqual(0)) {
			sign, size = "-", size.Neg()
		}
		term, room := number(size, true)+"·"+s.basisText(k, argument), options.LineWidth-3
		if k < s.Coef.Len()-1 {
			room -= 2
		}
		if line += " " + sign; utf8.RuneCountInString(line+term)-2 < room {
			line += " " + term
		} else {
			value.WriteText(r, &text, line+"\n")
			line = term
		}
	}
	return text.String() + line
}

func (s *series) basisText(degree int, argument string) string {
	in := func(digits string) string {
		return strings.Map(func(digit rune) rune { return []rune(digits)[digit-'0'] }, strconv.Itoa(degree))
	}
	switch {
	case s.Basis != polynomial.Power:
		return basisNames[s.Basis].symbol + in("₀₁₂₃₄₅₆₇₈₉") + "(" + argument + ")"
	case degree > 1:
		return argument + in("⁰¹²³⁴⁵⁶⁷⁸⁹")
	}
	return argument
}

func coefficientText(r *value.Run, x any, precision int, brackets bool) string {
	a := np.AsArray(x)
	if a.DType().Kind() == dtype.KindComplex {
		return value.Str(r, bind.Arrays.Scalar(r, a))
	}
	style := []np.Option{np.WithPrecision(precision), np.WithTrim("0")}
	size := math.Abs(np.Item[float64](a))
	if scientific := size != 0 && !math.IsInf(size, 0) && (size >= 1e8 || size < math.Pow10(-precision/2)); !scientific {
		return np.FormatFloatPositional(a, style...)
	}
	if brackets {
		return "(" + np.FormatFloatScientific(a, style...) + ")"
	}
	return np.FormatFloatScientific(a, style...)
}
