package sheet

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/internal/format/pytext"
)

// A witness is the first cell of some sort in a column.
type witness struct {
	line int // 0 if there is none
	cell string
}

func (w *witness) note(line int, cell string) {
	if w.line == 0 {
		*w = witness{line, cell}
	}
}

func (w *witness) seen() bool { return w.line != 0 }

// A dilemma gathers the evidence for two ways to read a column.
type dilemma struct {
	only   [2]witness // cells that can be read in just that way
	either witness    // a cell that differs between the ways
}

func (d *dilemma) note(line int, cell string, first, second, differ bool) {
	switch {
	case !second:
		d.only[0].note(line, cell)
	case !first:
		d.only[1].note(line, cell)
	case differ:
		d.either.note(line, cell)
	}
}

// A reading counts the cells of a column that spell numbers under one decimal mark.
type reading struct {
	fraction, negative bool
	inexact            witness // an integer that a float64 cannot hold
	unsigned, huge     bool    // integers that need uint64, or more
}

// A column is the survey of one column's cells.
type column struct {
	position int // from 1

	numbers, dates, bools, complexes, gaps, words int
	word, notNumber, notDate                      witness
	chars                                         int
	filled                                        bool

	decimal  dilemma // point, comma
	readings [2]reading
	unit     rune
	mixed    bool // whether its numbers have several units
	code     bool // whether digits start with a zero, as in a postcode

	order    dilemma // month first, day first
	timeUnit dtype.Unit

	mark     byte // the decimal mark, once it is settled
	dayFirst bool
}

// survey takes in a cell, which may be read with the given decimal marks.
func (c *column) survey(line int, cell, marks string) {
	c.filled = c.filled || cell != ""
	if len(cell) > c.chars {
		c.chars = max(c.chars, utf8.RuneCountInString(unguarded(cell)))
	}
	const surelyText = 1000
	switch {
	case c.words > surelyText && c.words > c.numbers+c.dates:
		c.words++
		return
	case isMissing(cell):
		c.gaps++
		return
	case c.surveyNumber(line, cell, marks):
		c.numbers++
		c.notDate.note(line, cell)
		return
	}
	c.notNumber.note(line, cell)
	if c.surveyDate(line, cell) {
		c.dates++
		return
	}
	c.notDate.note(line, cell)
	if _, ok := readBool(cell); ok {
		c.bools++
	} else if isComplex(cell) {
		c.complexes++
	} else {
		c.words++
		c.word.note(line, cell)
	}
}

func isComplex(cell string) bool {
	if len(cell) < 2 || !strings.HasSuffix(strings.TrimSuffix(cell, ")"), "j") {
		return false
	}
	_, err := pytext.ParseComplex(cell)
	return err == nil
}

func (c *column) surveyNumber(line int, cell, marks string) bool {
	var n [2]number
	var ok [2]bool
	for way, mark := range []byte(".,") {
		switch {
		case strings.IndexByte(marks, mark) < 0:
		case way == 1 && ok[0] && strings.IndexByte(cell, '.') < 0 && strings.IndexByte(cell, ',') < 0:
			n[1], ok[1] = n[0], true
		case way == 1 && ok[0] && c.decimal.only[0].seen(): // it adds no evidence
		default:
			n[way], ok[way] = readNumber(cell, mark)
		}
		if ok[way] {
			c.readings[way].add(line, n[way])
			c.unit = cmp.Or(c.unit, n[way].unit)
			c.mixed = c.mixed || n[way].unit != 0 && n[way].unit != c.unit
			c.code = c.code || n[way].whole && len(cell) > 2 && cell[0] == '0'
		}
	}
	if ok[0] || ok[1] {
		c.decimal.note(line, cell, ok[0], ok[1], n[0] != n[1])
	}
	return ok[0] || ok[1]
}

func (r *reading) add(line int, n number) {
	const exactDigits = 15
	r.fraction, r.negative = r.fraction || !n.whole, r.negative || n.text[0] == '-'
	if !n.whole || len(n.text) <= exactDigits {
		return
	}
	magnitude, err := strconv.ParseUint(strings.TrimLeft(n.text, "+-"), 10, 64)
	if _, fits := delimited.ParseInt(n.text); !fits {
		r.unsigned, r.huge = true, r.huge || err != nil
	}
	if magnitude > 1<<53 {
		r.inexact.note(line, n.text)
	}
}

func (c *column) surveyDate(line int, cell string) bool {
	first, ok := readDate(cell, false)
	second, otherOK := first, ok
	if first.iso != cell {
		second, otherOK = readDate(cell, true)
	}
	if ok || otherOK {
		c.order.note(line, cell, ok, otherOK, first != second)
		if !ok {
			first = second
		}
		if c.dates == 0 || first.unit > c.timeUnit {
			c.timeUnit = first.unit
		}
	}
	return ok || otherOK
}

func (c *column) fail(w witness, option, format string, args ...any) {
	delimited.Fail(delimited.Error{Line: w.line, Column: c.position, Option: option}, "%.60q "+format, append([]any{w.cell}, args...)...)
}

// kind returns the dtype that the cells call for, with float64 for any number. A few odd
// cells among numbers or dates are an error, lest the column quietly turn into text.
func (c *column) kind(named bool) dtype.DType {
	total := c.numbers + c.dates + c.bools + c.complexes + c.words
	few := func(n int) bool { return 2*n <= total && n <= max(2, total/10) }
	const mend = `like the rest of its column; mend the cell, or set the option dtype, for instance to "str"`
	switch {
	case total == 0:
		return dtype.Float64
	case c.numbers == total && !c.mixed && (!named || !c.code || c.readings[0].fraction || c.readings[1].fraction):
		return dtype.Float64
	case c.numbers == total:
	case c.numbers+c.complexes == total:
		return dtype.Complex128
	case c.dates == total:
		return dtype.Datetime64(c.timeUnit)
	case c.bools == total && c.gaps == 0:
		return dtype.Bool
	case c.bools == total:
		return dtype.Float64
	case few(total-c.numbers) && !c.code:
		c.fail(c.notNumber, "dtype", "is not a number "+mend)
	case few(total - c.dates):
		c.fail(c.notDate, "dtype", "is not a date "+mend)
	}
	return dtype.Str(0)
}

// narrowed returns an integer type in place of float64 if every cell is an integer.
func (c *column) narrowed(named bool) dtype.DType {
	r := c.readings[strings.IndexByte(".,", c.mark)]
	switch {
	case c.numbers == 0 || r.fraction:
	case named && (r.huge || r.unsigned && r.negative):
		return dtype.Str(0) // so long a number is an identifier, whose digits all count
	case c.gaps > 0 && r.inexact.seen():
		c.fail(r.inexact, "dtype", `would be rounded, as the column's empty cells need float64; set the option dtype, for instance to "str"`)
	case c.gaps > 0, r.huge, r.unsigned && r.negative:
	case r.unsigned:
		return dtype.Uint64
	default:
		return dtype.Int64
	}
	return dtype.Float64
}

// parser returns the parser of the column's cells as dt.
func (c *column) parser(dt dtype.DType) delimited.Parser {
	parse := delimited.ParserFor(dt)
	switch {
	case dt.IsText():
		return func(cell string, p unsafe.Pointer) bool { return parse(unguarded(cell), p) }
	case dt.IsTime():
		return func(cell string, p unsafe.Pointer) bool {
			if d, ok := readDate(cell, c.dayFirst); ok {
				cell = d.iso
			} else if isMissing(cell) {
				cell = ""
			}
			return parse(cell, p)
		}
	}
	return func(cell string, p unsafe.Pointer) bool {
		if (c.mark == '.' || strings.IndexByte(cell, '.') < 0) && parse(cell, p) {
			return true
		}
		if n, ok := readNumber(cell, c.mark); ok {
			return parse(n.text, p)
		}
		truth, ok := readBool(cell)
		if ok {
			element.Store(dt, p, truth)
		} else if ok = isMissing(cell) && dt.IsInexact(); ok {
			element.Store(dt, p, arith.NaN())
		}
		return ok || dt.Kind() == dtype.KindComplex && parse(cell, p)
	}
}
