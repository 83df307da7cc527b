package polynomial

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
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
	for i, c := range np.Values[complex128](p.coefficients.AsType(dtype.Complex128, bind.Env(r))) {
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
