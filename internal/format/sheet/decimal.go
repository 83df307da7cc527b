package sheet

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/format/delimited"
)

// A mark is a decimal mark. The other one may group thousands.
type mark uint8

const (
	point mark = iota
	comma
)

func (m mark) char() byte { return ".,"[m] }

// numbers is the survey of the numbers in a column.
type numbers struct {
	only       [2]witness // by mark, a cell that is a number under that one alone
	either     [2]witness // by the mark that it holds, one such as 1.234 whose value depends on the choice
	commas     int        // the cells with a comma that can only be a decimal mark
	openCommas int        // and those with one that may also group thousands
	fraction   [2]bool    // by mark, whether some cell is no integer

	negative, complex bool
	inexact           witness // an integer that a float64 cannot hold
	unsigned, huge    witness // integers that need uint64, or more
	code              witness // digits that start with a zero, as a postcode may
	dressed           witness // a cell whose value is not what its digits alone say

	unit                rune
	otherUnit, unitless witness
}

// exactDigits is the length of the integers that a float64 surely holds.
const exactDigits = 15

// surveyPlain takes in a cell if it is a short integer or has a decimal point and nothing else.
func (n *numbers) surveyPlain(line int, cell string, s *style) bool {
	unsigned := strings.TrimPrefix(cell, "-")
	at, end := -1, 0
	for ; end < len(unsigned); end++ {
		if b := unsigned[end]; b == '.' && at < 0 {
			at = end
		} else if b-'0' > 9 {
			break
		}
	}
	switch {
	case end == 0 || at == 0 && end == 1 || at >= 0 && !s.marks[point] || end < len(unsigned) && (at < 0 || !isExponent(unsigned[end:])):
		return false
	case at < 0 && (end > exactDigits || end > 2 && unsigned[0] == '0'):
		return false
	case at < 0:
	case s.marks[comma] && at >= 1 && at <= 3 && len(unsigned) == at+4 && end == len(unsigned) && unsigned[0] != '0':
		n.either[point].see(line, cell)
		n.fraction[point] = true
	default:
		n.only[point].see(line, cell)
		n.fraction[point] = true
	}
	n.negative = n.negative || len(unsigned) < len(cell)
	if cell != "0" {
		n.unitless.see(line, cell)
	}
	return true
}

func isExponent(s string) bool {
	if len(s) > 2 && (s[1] == '-' || s[1] == '+') {
		return s[0]|0x20 == 'e' && allDigits(s[2:])
	}
	return len(s) > 1 && s[0]|0x20 == 'e' && allDigits(s[1:])
}

// survey takes in a cell if it is a number.
func (n *numbers) survey(line int, cell string, s *style) bool {
	if !strings.ContainsAny(cell, digits) && !strings.ContainsAny(cell[len(cell)-1:], "fFyYnN") { // as in inf, infinity and nan
		return false
	}
	if isComplex(cell) {
		n.complex = true
		return true
	}
	if s.marks[point] && strings.Count(cell, ".") == 3 {
		if _, err := netip.ParseAddr(cell); err == nil {
			return false
		}
	}
	var read [2]number
	var ok [2]bool
	for m := point; m <= comma; m++ {
		if s.marks[m] {
			if read[m], ok[m] = readNumber(cell, m); ok[m] {
				n.add(line, cell, read[m], m)
			}
		}
	}
	hasComma := strings.Contains(cell, ",")
	switch {
	case ok[point] && !ok[comma]:
		n.only[point].see(line, cell)
	case ok[comma] && !ok[point]:
		if n.only[comma].see(line, cell); hasComma {
			n.commas++
		}
	case read[point] == read[comma]:
	case hasComma:
		n.either[comma].see(line, cell)
		n.openCommas++
	default:
		n.either[point].see(line, cell)
	}
	return ok[point] || ok[comma]
}

func (n *numbers) add(line int, cell string, v number, m mark) {
	n.fraction[m], n.negative = n.fraction[m] || !v.whole, n.negative || v.text[0] == '-'
	switch {
	case v.unit == 0:
		n.unitless.see(line, cell)
	case n.unit == 0:
		n.unit = v.unit
	case n.unit != v.unit:
		n.otherUnit.see(line, cell)
	}
	if v.unit == '%' || cell[0] == '(' || cell[len(cell)-1] == '-' || v.whole && v.unit == 0 && strings.Contains(cell, " ") {
		n.dressed.see(line, cell)
	}
	if v.whole && len(cell) > 2 && cell[0] == '0' {
		n.code.see(line, cell)
	}
	if !v.whole || len(v.text) <= exactDigits {
		return
	}
	magnitude, err := strconv.ParseUint(strings.TrimLeft(v.text, "+-"), 10, 64)
	if _, fits := delimited.ParseInt(v.text); !fits {
		if n.unsigned.see(line, cell); err != nil {
			n.huge.see(line, cell)
		}
	}
	if magnitude > 1<<53 {
		n.inexact.see(line, cell)
	}
}

// marksShown reports, by mark, whether a column of numbers shows it beyond doubt.
func (s *reader) marksShown() (shown [2]bool) {
	for i := range s.columns {
		c := &s.columns[i]
		if c.isNumeric() && !c.numbers.only[comma].seen() {
			shown[point] = shown[point] || c.numbers.only[point].seen()
			s.hasPoints = s.hasPoints || c.numbers.only[point].seen() || c.numbers.either[point].seen()
		}
	}
	for i := range s.columns {
		shown[comma] = shown[comma] || s.columns[i].isNumeric() && s.hasDecimalCommas(&s.columns[i])
	}
	return shown
}

func (c *column) isNumeric() bool {
	return c.cells[numeral] > 0 && c.cells[word]+c.cells[date]+c.cells[truth] == 0
}

// hasDecimalCommas tells a column of such numbers from one where "1,2" is a list. It takes most
// of the cells, or a file without decimal points; between commas it takes both.
func (s *reader) hasDecimalCommas(c *column) bool {
	n := &c.numbers
	if !n.only[comma].seen() || n.only[point].seen() {
		return false
	}
	alone := !s.hasPoints && (s.delimiter == ";" || !n.either[point].seen())
	if s.isCommaDelimited() {
		return 2*n.commas > c.cells[numeral] && alone
	}
	return 2*(n.commas+n.openCommas) > c.cells[numeral] || alone
}

// isCommaDelimited counts a single column too, whose commas must be in quotes.
func (s *reader) isCommaDelimited() bool { return s.delimiter == "," || s.delimiter == noDelimiter }

// settleMark sets the column's decimal mark. It reports false if the column has none that reads
// all its cells, unless the caller has asked for numbers.
func (s *reader) settleMark(c *column, shown [2]bool, asked bool) bool {
	const choose = `set the option decimal to "." or ","`
	n := &c.numbers
	switch {
	case s.Has("decimal"):
		if s.style.marks[comma] {
			c.mark = comma
		}
	case n.only[comma].seen():
		if !s.hasDecimalCommas(c) && (!asked || n.only[point].seen()) {
			if asked {
				c.fail(n.only[comma], "decimal", "has a decimal comma, but %.40q in line %d a decimal point; mend one, as the option decimal takes only one mark", n.only[point].cell, n.only[point].line)
			}
			return false
		}
		if c.mark = comma; s.delimiter != ";" || shown[point] {
			c.note(n.only[comma], "decimal", `read %.40q with a decimal comma; if it is text, set the option decimal to "."`, n.only[comma].cell)
		}
		if n.either[point].seen() {
			c.note(n.either[point], "", "read %.40q as thousands, since %.40q is a number only with a decimal comma", n.either[point].cell, n.only[comma].cell)
		}
	case n.only[point].seen():
		if n.either[comma].seen() && !s.isCommaDelimited() {
			c.note(n.either[comma], "", "read %.40q as thousands, since %.40q is a number only with a decimal point", n.either[comma].cell, n.only[point].cell)
		}
	case n.either[point].seen(): // such a cell is read as it stands, or not at all
		if n.either[comma].seen() || shown[comma] && !shown[point] || s.delimiter == ";" && (shown[comma] || !shown[point]) {
			c.fail(n.either[point], "decimal", "may have decimals or thousands; "+choose)
		}
	case n.either[comma].seen():
		hints := [2]bool{shown[point] || s.isCommaDelimited(), shown[comma] || s.delimiter == ";"}
		if hints[point] == hints[comma] {
			c.fail(n.either[comma], "decimal", "may have decimals or thousands; "+choose)
		}
		if hints[comma] {
			c.mark = comma
		}
		if !shown[c.mark] || !s.isCommaDelimited() && s.delimiter != ";" {
			read, _ := readNumber(n.either[comma].cell, c.mark)
			c.note(n.either[comma], "decimal", "read %.40q as %s; if that is wrong, set the option decimal to %q", n.either[comma].cell, read.text, string((1 - c.mark).char()))
		}
	}
	return true
}

// numberType returns the dtype of a column whose cells are all numbers or missing.
func (s *reader) numberType(c *column, shown [2]bool) dtype.DType {
	n, named := &c.numbers, s.names != nil
	switch {
	case n.complex:
		return dtype.Complex128
	case n.otherUnit.seen():
		return c.asText(n.otherUnit, "", "has another unit than %q", string(n.unit))
	case n.unit == '%' && n.unitless.seen():
		return c.asText(n.unitless, "", "lacks the others' percent sign")
	case !s.settleMark(c, shown, false):
		return c.asText(n.only[comma], "decimal", `is a number only with a decimal comma; for that, set the option decimal to ","`)
	}
	dt, gaps := dtype.Float64, c.cells[missing] > 0
	switch {
	case n.fraction[c.mark]:
	case named && n.code.seen():
		return c.asText(n.code, "dtype", "starts with a zero; for numbers, set the option dtype")
	case named && n.huge.seen():
		return c.asText(n.huge, "dtype", "has too many digits for an integer; for floats, set the option dtype")
	case n.inexact.seen() && (gaps || named && n.unsigned.seen() && n.negative):
		return c.asText(n.inexact, "dtype", "would be rounded in a column of floats; for that, set the option dtype")
	case gaps, n.huge.seen(), n.unsigned.seen() && n.negative:
	case n.unsigned.seen():
		dt = dtype.Uint64
	default:
		dt = dtype.Int64
	}
	if n.inexact.seen() && dt == dtype.Float64 {
		c.note(n.inexact, "dtype", "read %.60q as a float, which may round it; for text, set the option dtype", n.inexact.cell)
	}
	if n.code.seen() && !n.fraction[c.mark] {
		c.note(n.code, "dtype", "read %.40q as a number, without its leading zeros; for text, set the option dtype", n.code.cell)
	}
	if c.mayHoldSerialDates() {
		c.note(c.first[numeral], "", "read %q in %.40q as a number; if it is a spreadsheet's date, it counts days from 1899-12-30", c.first[numeral].cell, c.field)
	}
	if read, ok := readNumber(n.dressed.cell, c.mark); ok {
		value, _ := delimited.ParseFloat(read.text)
		c.note(n.dressed, "", "read %.40q as %s", n.dressed.cell, strconv.FormatFloat(value, 'f', -1, 64))
	}
	return dt
}
