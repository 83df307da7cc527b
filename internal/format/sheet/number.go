package sheet

import (
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/format/delimited"
)

const (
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
func isPlain(cell string, decimal byte) (plain, whole bool) {
	if cell != "" && (cell[0] == '-' || cell[0] == '+') {
		cell = cell[1:]
	}
	marks := 0
	for i := range len(cell) {
		if cell[i] == decimal {
			marks++
		} else if cell[i]-'0' > 9 {
			return false, false
		}
	}
	return marks <= 1 && len(cell) > marks, marks == 0
}

// readNumber reads a cell as a spreadsheet shows it: with grouped thousands, a currency
// or a percent sign, and parentheses for a negative amount.
func readNumber(cell string, decimal byte) (n number, ok bool) {
	if plain, whole := isPlain(cell, decimal); plain {
		if decimal == ',' {
			cell = strings.Replace(cell, ",", ".", 1)
		}
		return number{text: cell, whole: whole}, true
	}
	if decimal == '.' || !strings.Contains(cell, ".") {
		if _, ok := delimited.ParseFloat(cell); ok {
			return number{text: cell}, true
		}
	}
	sign, digits, unit := undress(cell)
	mantissa, exponent := digits, ""
	if i := strings.IndexAny(digits, "eE"); i >= 0 {
		mantissa, exponent = digits[:i], digits[i:]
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
func undress(cell string) (sign, digits string, unit rune) {
	if strings.HasPrefix(cell, "(") && strings.HasSuffix(cell, ")") {
		sign, cell = "-", cell[1:len(cell)-1]
	}
	for {
		cell = strings.TrimSpace(cell)
		first, n := utf8.DecodeRuneInString(cell)
		last, m := utf8.DecodeLastRuneInString(cell)
		switch {
		case sign == "" && (first == '-' || first == '\u2212'):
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
func ungrouped(grouped string, decimal byte) (digits string, ok bool) {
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
	digits = strings.Join(groups, "")
	return digits, allDigits(digits)
}

func allDigits(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

func isNumber(cell string) bool {
	_, ok := readNumber(cell, '.')
	if !ok {
		_, ok = readNumber(cell, ',')
	}
	return ok
}

// isMissing reports whether a trimmed cell says that there is no value.
func isMissing(cell string) bool {
	switch cell {
	case "", "-", "--", "\u2013", "\u2014", "?", ".", "NA", "N/A", "n/a", "na", "n.a.", "#N/A", "<NA>", "NaT", "null", "NULL", "None", `\N`:
		return true
	}
	return false
}

func readBool(cell string) (value, ok bool) {
	value = strings.EqualFold(cell, "true")
	return value, value || strings.EqualFold(cell, "false")
}
