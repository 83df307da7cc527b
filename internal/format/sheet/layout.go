// Package sheet reads and writes CSV files as spreadsheets save them. The reader works out
// the delimiter, the header and the columns' types, and where a file can be read in two
// ways it fails with a *delimited.Error that names the keyword which decides.
package sheet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/format/delimited"
)

const (
	sampleRows  = 300
	sampleBytes = 1 << 20
	// whitespace is the delimiter of columns that are lined up with spaces.
	whitespace = ""
	// noDelimiter is that of a single column.
	noDelimiter = "\n"
)

// A row is a line's cells, or several lines' if it has quoted newlines.
type row struct {
	line    int
	cells   []string
	comment bool // it starts with "#"
}

// used returns the number of cells up to the last that is not empty.
func (r row) used() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// fits reports whether the row has so many cells, apart from trailing delimiters.
func (r row) fits(width int) bool { return width <= len(r.cells) && r.used() <= width }

func (r row) count(is func(cell string) bool) (n int) {
	for _, cell := range r.cells {
		if cell != "" && is(cell) {
			n++
		}
	}
	return n
}

func (r row) filled() int { return r.count(func(string) bool { return true }) }

// isValue reports whether a cell is a number, a date or a bool.
func isValue(cell string) bool {
	_, isBool := readBool(cell)
	return isBool || isNumber(cell) || isDate(cell) || isComplex(cell)
}

func isDate(cell string) bool {
	_, ok := readDate(cell, false)
	if !ok {
		_, ok = readDate(cell, true)
	}
	return ok
}

// A text is a file that is held in memory, to be read several times.
type text struct {
	*core.Call
	lines *delimited.Lines
	skip  int // lines before the table
}

// rows calls visit with each row that is not blank, with trimmed cells, until it returns
// false. It returns the line of a quote that is never closed, or 0.
func (t *text) rows(delimiter string, visit func(row) bool) (unclosed int) {
	splitter := delimited.Splitter{Env: t.Env, Delimiter: delimiter, Quote: `"`, Padded: true}
	for t.lines.Rewind(t.skip); ; {
		line, ok := t.lines.Next()
		if !ok {
			return 0
		}
		r := row{line: t.lines.Number, comment: strings.HasPrefix(line, "#")}
		if r.comment && strings.Count(line, `"`)%2 == 1 {
			line = strings.ReplaceAll(line, `"`, "'")
		}
		r.cells = splitter.Split(line, t.lines)
		if splitter.Unclosed {
			return r.line
		}
		for i, cell := range r.cells {
			r.cells[i] = strings.TrimSpace(cell)
		}
		if (r.used() > 0 || strings.Contains(line, `"`)) && !visit(r) {
			return 0
		}
	}
}

// A layout is the start of a text as one delimiter cuts it.
type layout struct {
	delimiter string
	sample    []row // without comments
	remark    row   // the last comment before the sample
	width     int

	start   int     // the first row of the sample that fits the width
	regular float64 // the share of the rows from there on that do
	values  float64 // the share of their cells that are values
}

// isRemark reports whether a row is a comment: "#" may also start a name or a colour.
func (r row) isRemark() bool {
	return r.comment && (strings.HasPrefix(r.cells[0], "# ") || strings.HasPrefix(r.cells[0], "##") || r.cells[0] == "#" && r.used() == 1)
}

func (t *text) cut(delimiter string) *layout {
	l, size := &layout{delimiter: delimiter}, 0
	t.rows(delimiter, func(r row) bool {
		r.cells = slices.Clone(r.cells)
		if r.isRemark() || r.comment && delimiter == whitespace && r.cells[0] == "#" {
			if len(l.sample) == 0 {
				l.remark = r
			}
			return true
		}
		l.sample, size = append(l.sample, r), size+len(r.cells)*8
		return len(l.sample) < sampleRows && (size < sampleBytes || len(l.sample) < 3)
	})
	l.measure()
	return l
}

// measure finds the width that most rows fit, leaving aside those with no delimiter.
func (l *layout) measure() {
	best := 0
	for _, candidate := range l.sample {
		width, n := max(candidate.used(), 1), 0
		if width == l.width {
			continue
		}
		for _, r := range l.sample {
			if len(r.cells) > 1 && r.fits(width) {
				n++
			}
		}
		if n > best || n == best && l.width == 0 {
			best, l.width = n, width
		}
	}
	if best == 0 {
		l.width = 1
		return
	}
	l.start = slices.IndexFunc(l.sample, func(r row) bool { return r.fits(l.width) })
	table, values := l.sample[l.start:], 0
	for _, r := range table {
		values += r.count(isValue)
	}
	l.regular, l.values = min(float64(best)/float64(len(table)), 1), float64(values)/float64(len(table)*l.width)
}

// isTitle reports whether a row is one piece of text.
func (r row) isTitle() bool { return r.filled() == 1 && r.count(isValue) == 0 }

// sniff returns the layout that explains the text best.
func (t *text) sniff() *layout {
	best := t.cut(noDelimiter)
	quoted := t.hasQuotes()
	for _, delimiter := range []string{"\t", ";", "|", ",", whitespace} {
		if delimiter == "," && t.String("decimal", "") == "," && !quoted {
			continue
		}
		l := t.cut(delimiter)
		if l.regular == 0 || delimiter == whitespace && !l.isLinedUp(best) {
			continue
		}
		if cmp.Or(cmp.Compare(l.rank(), best.rank()), cmp.Compare(l.values, best.values), cmp.Compare(best.start, l.start)) > 0 {
			best = l
		}
	}
	return best
}

// rank is how well the rows agree. Once nearly all do, other things decide.
func (l *layout) rank() float64 {
	const nearlyAll = 0.9
	rank := min(l.regular, nearlyAll)
	if l.regular > 0 && l.start > 0 && (l.sample[l.start].count(isValue) > 0 || l.start == len(l.sample)-1) {
		rank -= 0.01 // it drops lines, and finds no names after them
	}
	return rank
}

// isLinedUp tells columns between spaces from one column of words, or of dates with times.
func (l *layout) isLinedUp(other *layout) bool {
	if other.delimiter == noDelimiter {
		dates := 0
		for _, r := range other.sample {
			dates += r.count(isDate)
		}
		if 2*dates >= len(other.sample) {
			return false
		}
	}
	return l.values > other.values && (l.start == 0 || l.sample[l.start].count(isValue) == 0 || l.values == 1)
}

func (t *text) hasQuotes() bool {
	t.lines.Rewind(t.skip)
	for range sampleRows {
		if line, _ := t.lines.Next(); strings.Contains(line, `"`) {
			return true
		}
	}
	return false
}
