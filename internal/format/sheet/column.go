package sheet

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/internal/format/note"
	"github.com/numjit/numjit/internal/format/pytext"
)

// A class is what a cell spells.
type class uint8

const (
	missing class = iota
	word
	numeral
	date
	truth
	numClasses
)

func (c class) isValue() bool { return c >= numeral }

// classOf returns the class of a cell under any decimal mark and order of dates.
func classOf(cell string) class {
	var c column
	c.survey(1, cell, &anyStyle)
	return c.cells.usual()
}

// A style is what the caller has said of how values are spelled.
type style struct {
	marks   [2]bool // whether the decimal mark may be a point, and a comma
	century int     // the first year that two digits can stand for
}

var anyStyle = style{[2]bool{true, true}, 1969}

func styleOf(c *core.Call) style {
	s := anyStyle
	if c.Has("decimal") {
		mark := c.Choice("decimal", ".", ",")
		s.marks = [2]bool{mark == ".", mark == ","}
	}
	if s.century = c.Int("century", s.century); s.century < 100 || s.century > 9900 {
		c.Fail(fault.Value, "century must be its first year, such as 1900, not %d", s.century)
	}
	return s
}

// A witness is the first cell of some sort in a column.
type witness struct {
	line int // 0 if there is none
	cell string
}

func (w *witness) see(line int, cell string) {
	if w.line == 0 {
		const enough = 256 // for a message
		*w = witness{line, strings.Clone(cell[:min(len(cell), enough)])}
	}
}

func (w *witness) seen() bool { return w.line != 0 }

// A column is the survey of one column's cells, and then how to read them.
type column struct {
	position    int    // from 1
	name, field string // as in the header, and in the result
	notes       *note.List

	cells   profile
	first   [numClasses]witness
	dash    witness // a missing cell that could be text
	chars   int
	filled  bool
	suffix  string // what follows a number in every word, such as "kg"
	numbers numbers
	dates   dates

	mark  mark
	order order
}

// surelyText is the number of words from which a column that is mostly words needs no more survey.
const surelyText = 1000

func (c *column) survey(line int, cell string, s *style) {
	if len(cell) > c.chars {
		c.chars, c.filled = max(c.chars, utf8.RuneCountInString(unguarded(cell))), true
	}
	cell = trim(cell)
	class := word
	switch {
	case c.cells[word] > surelyText && !c.cells.usual().isValue():
	case c.numbers.surveyPlain(line, cell, s):
		class = numeral
	case isMissing(cell):
		if class = missing; isDash(cell) {
			c.dash.see(line, cell)
		}
	case c.dates.surveyISO(line, cell):
		class = date
	case c.numbers.survey(line, cell, s):
		class = numeral
	case c.dates.survey(line, cell, s):
		class = date
	case isBool(cell):
		class = truth
	case c.cells[word] == 0:
		c.suffix = strings.Clone(unitSuffix(cell))
	case c.suffix != "" && c.suffix != unitSuffix(cell):
		c.suffix = ""
	}
	c.cells[class]++
	c.first[class].see(line, cell)
}

// unitSuffix returns the short text that follows a number.
func unitSuffix(cell string) string {
	const longest = 8
	suffix := strings.TrimLeft(cell, "+-0123456789., ")
	if len(suffix) > longest || !strings.ContainsAny(cell[:len(cell)-len(suffix)], digits) || strings.ContainsAny(suffix, digits) {
		return ""
	}
	return suffix
}

func isComplex(cell string) bool {
	if len(cell) < 2 || !strings.HasSuffix(strings.TrimSuffix(cell, ")"), "j") {
		return false
	}
	_, err := pytext.ParseComplex(cell)
	return err == nil
}

// isMissing reports whether a trimmed cell says that there is no value.
func isMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "na", "n.a.", "#N/A", "#NA", "<NA>", "NaN", "nan", "NaT", "null", "NULL", "None", `\N`:
		return true
	}
	return isDash(cell)
}

// isDash reports whether a cell is a mark that only some take for a missing value.
func isDash(cell string) bool {
	switch cell {
	case "-", "--", "\u2013", "\u2014", "?", ".", "..", "...":
		return true
	}
	return false
}

func isBool(cell string) bool {
	return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
}

func (c *column) fail(w witness, option, format string, args ...any) {
	delimited.Fail(delimited.Error{Line: w.line, Column: c.position, Option: option}, "%.60q "+format, append([]any{w.cell}, args...)...)
}

func (c *column) note(w witness, option, format string, args ...any) {
	c.notes.Add(note.Note{Line: w.line, Column: c.position, Option: option}, format, args...)
}

// asText returns the dtype of text, with a note that blames a cell.
func (c *column) asText(w witness, option, cause string, args ...any) dtype.DType {
	c.note(w, option, "read %.40q as text, since %.60q "+cause, append([]any{c.field, w.cell}, args...)...)
	return dtype.Str(0)
}

// inferType returns the dtype that all of a column's cells spell, or else that of text.
func (s *reader) inferType(c *column, marks [2]bool, orders orderSet) (dt dtype.DType) {
	usual := c.cells.usual()
	for class := word; class < numClasses && usual.isValue(); class++ {
		if class != usual && c.cells[class] > 0 {
			return c.asText(c.first[class], "", "is not %s", [...]string{numeral: "a number", date: "a date", truth: "true or false"}[usual])
		}
	}
	switch usual {
	case word:
		if c.suffix != "" && c.cells[word] > 1 {
			return c.asText(c.first[word], "", "and the others end in %q", c.suffix)
		}
		return dtype.Str(0)
	case numeral:
		dt = s.numberType(c, marks)
	case date:
		dt = s.dateType(c, orders)
	case truth:
		if dt = dtype.Bool; c.cells[missing] > 0 {
			c.note(c.first[missing], "", "read true and false in %.40q as 1 and 0, since a cell is missing", c.field)
			dt = dtype.Float64
		}
	default:
		dt = dtype.Float64
	}
	if c.dash.seen() && !dt.IsText() {
		c.note(c.dash, "", "read %q as a missing value", c.dash.cell)
	}
	return dt
}

// parser returns the parser of the column's cells as dt.
func (c *column) parser(dt dtype.DType, s *style) delimited.Parser {
	parse := delimited.ParserFor(dt)
	switch {
	case dt.IsText():
		return func(cell string, p unsafe.Pointer) bool { return parse(unguarded(cell), p) }
	case dt.IsTime():
		return func(cell string, p unsafe.Pointer) bool {
			if cell = trim(cell); isMissing(cell) {
				return parse("", p)
			}
			if looksISO(cell) && parse(cell, p) {
				return true
			}
			if d, ok := splitDate(cell); ok {
				cell = d.iso(c.order, s.century)
			}
			return cell != "" && parse(cell, p)
		}
	}
	return func(cell string, p unsafe.Pointer) bool {
		if (c.mark == point || strings.IndexByte(cell, '.') < 0) && parse(cell, p) {
			return true
		}
		switch cell = trim(cell); {
		case isMissing(cell):
			if dt.IsInexact() {
				element.Store(dt, p, arith.NaN())
			}
			return dt.IsInexact()
		case isBool(cell):
			element.Store(dt, p, strings.EqualFold(cell, "true"))
			return true
		}
		if n, ok := readNumber(cell, c.mark); ok {
			return parse(n.text, p)
		}
		return dt.Kind() == dtype.KindComplex && parse(cell, p)
	}
}
