package sheet

import (
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/format/delimited"
)

const (
	digits     = "0123456789"
	groupMarks = " '\u2019\u00a0\u202f\u2009" // besides the point or the comma
	currencies = "$€£¥₹₩₽"
)

// A number is a cell that spells one under some decimal mark.
type number struct {
	text  string // as delimited.ParseFloat reads it
	whole bool
	unit  rune // a currency, '%' or 0
}

// isPlain reports whether a cell is only digits after a sign, with at most one decimal
// mark, and whether it has none.
func isPlain(cell string, m mark) (plain, whole bool) {
	if cell != "" && (cell[0] == '-' || cell[0] == '+') {
		cell = cell[1:]
	}
	marks := 0
	for i := range len(cell) {
		if cell[i] == m.char() {
			marks++
		} else if cell[i]-'0' > 9 {
			return false, false
		}
	}
	return marks <= 1 && len(cell) > marks, marks == 0
}

// readNumber reads a cell as a spreadsheet shows it: with grouped thousands, a currency
// or a percent sign, and parentheses for a negative amount.
func readNumber(cell string, m mark) (n number, ok bool) {
	decimal := m.char()
	if strings.HasSuffix(cell, ",") || strings.HasPrefix(cell, ",") { // more likely a delimiter
		return n, false
	}
	if plain, whole := isPlain(cell, m); plain {
		if m == comma {
			cell = strings.Replace(cell, ",", ".", 1)
		}
		return number{text: cell, whole: whole}, true
	}
	// Fortran writes 1.5D+02. Without a point or a sign, 1D2 is more likely a code.
	if at := strings.IndexAny(cell, "dD"); at > 0 && strings.ContainsAny(cell[1:], ".+-") && isExponent("e"+cell[at+1:]) {
		cell = cell[:at] + "e" + cell[at+1:]
	}
	if m == point || !strings.Contains(cell, ".") {
		if _, ok := delimited.ParseFloat(cell); ok {
			return number{text: cell}, true
		}
	}
	sign, bare, unit := undress(cell)
	mantissa, exponent := bare, ""
	if i := strings.IndexAny(bare, "eE"); i >= 0 {
		mantissa, exponent = bare[:i], bare[i:]
	}
	whole, fraction, fractional := strings.Cut(mantissa, string(decimal))
	if whole, ok = ungrouped(whole, decimal); !ok || !allDigits(fraction) || whole+fraction == "" || unit == '%' && exponent != "" {
		return n, false
	}
	if unit == '%' {
		exponent = "e-2"
	}
	if n = (number{sign + whole, !fractional && exponent == "", unit}); n.whole {
		return n, true
	}
	n.text += "." + fraction + exponent
	_, ok = delimited.ParseFloat(n.text)
	return n, ok
}

// undress takes the sign and the unit off a number.
func undress(cell string) (sign, bare string, unit rune) {
	if strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")") {
		sign, cell = "-", cell[1:len(cell)-1]
	}
	for {
		cell = strings.TrimSpace(cell)
		first, n := utf8.DecodeRuneInString(cell)
		last, m := utf8.DecodeLastRuneInString(cell)
		switch {
		case sign == "" && (first == '-' || first == '\u2212' || first == '\u2013'):
			sign, cell = "-", cell[n:]
		case sign == "" && first == '+':
			sign, cell = "+", cell[n:]
		case sign == "" && last == '-':
			sign, cell = "-", cell[:len(cell)-m]
		case unit == 0 && strings.ContainsRune(currencies, first):
			unit, cell = first, cell[n:]
		case unit == 0 && (last == '%' || strings.ContainsRune(currencies, last)):
			unit, cell = last, cell[:len(cell)-m]
		default:
			return sign, cell, unit
		}
	}
}

// ungrouped returns digits without the marks between their thousands, if those are in place.
func ungrouped(grouped string, decimal byte) (bare string, ok bool) {
	at := strings.IndexFunc(grouped, func(r rune) bool { return r < '0' || r > '9' })
	if at < 0 {
		return grouped, true
	}
	mark, _ := utf8.DecodeRuneInString(grouped[at:])
	if at == 0 || at > 3 || grouped[0] == '0' || mark == rune(decimal) || !strings.ContainsRune(".,"+groupMarks, mark) {
		return "", false
	}
	groups := strings.Split(grouped, string(mark))
	for i, group := range groups[1:] {
		indian := mark == ',' && at < 3 && len(group) == 2 && i < len(groups)-2 // 12,34,567
		if len(group) != 3 && !indian {
			return "", false
		}
	}
	bare = strings.Join(groups, "")
	return bare, allDigits(bare)
}

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i]-'0' > 9 {
			return false
		}
	}
	return true
}
