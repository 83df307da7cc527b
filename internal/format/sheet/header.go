package sheet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/format/delimited"
)

// maxPreamble is how many rows may stand above the names.
const maxPreamble = 30

// A head is what precedes the data.
type head struct {
	names []string // nil for none
	line  int      // the last line on which a row of it starts
}

// findHead tells titles and names from data.
func (t *text) findHead(l *layout) head {
	top := 0
	if !t.Has("skiprows") {
		top = l.preamble(t.Bool("names", true))
	}
	first := l.sample[top]
	named := t.Bool("names", false)
	if !t.Has("names") {
		named = l.isHeader(top)
	}
	if named {
		l.checkWidth(first)
		return head{first.cells, first.line}
	}
	if !t.Has("decimal") && !t.Has("delimiter") {
		l.checkCommas(top)
	}
	if names := l.remarkedNames(); top == 0 && !t.Has("names") && names != nil {
		return head{names, first.line - 1}
	}
	return head{line: first.line - 1}
}

// holdsValues reports whether most of a column, from a row of the sample on, is values.
func (l *layout) holdsValues(column, from int) bool {
	balance := 0
	for _, r := range l.sample[from:] {
		switch {
		case column >= len(r.cells) || isMissing(r.cells[column]):
		case isValue(r.cells[column]):
			balance += 2
		default:
			balance--
		}
	}
	return balance > 0
}

// namesValues reports whether a row has a word above a column of values.
func (l *layout) namesValues(i int) bool {
	for column, cell := range l.sample[i].cells {
		if !isMissing(cell) && !isValue(cell) && l.holdsValues(column, i+1) {
			return true
		}
	}
	return false
}

// preamble returns how many rows of titles and notes precede the table.
func (l *layout) preamble(mayHaveNames bool) int {
	fullest := 0
	for i, r := range l.sample[:min(len(l.sample), maxPreamble)] {
		if !mayHaveNames || r.filled() > 0 && r.count(isValue) == r.filled() {
			break
		}
		if !r.fits(l.width) {
			continue
		}
		complete := r.filled() >= l.usedColumns() || r.filled() == l.usedColumns()-1 && r.cells[0] == "" && r.filled() > 1
		if i+1 < len(l.sample) && l.isHeaderApart(i+1) {
			continue // a title with as many parts as there are columns
		}
		if complete && r.filled() > fullest && r.count(isValue) == 0 && (l.namesValues(i) || i == l.start || l.standsApart(i)) {
			return i
		}
		fullest = max(fullest, r.filled())
	}
	top := 0
	for top < len(l.sample)-1 && l.isTitleAt(top) {
		top++
	}
	return top
}

// isTitleAt reports whether a row can be neither the names nor data.
func (l *layout) isTitleAt(i int) bool {
	r := l.sample[i]
	if !r.fits(l.width) {
		return r.isTitle() || r.comment
	}
	return r.isTitle() && r.cells[0] != "" && l.usedColumns() > 1 && (l.namesValues(i) || l.standsApart(i+1))
}

// standsApart reports whether a blank line precedes a row.
func (l *layout) standsApart(i int) bool { return i > 0 && l.sample[i].line > l.sample[i-1].line+1 }

// usedColumns counts the columns that are not empty throughout.
func (l *layout) usedColumns() (n int) {
	for column := range l.width {
		if slices.ContainsFunc(l.sample[l.start:], func(r row) bool { return column < len(r.cells) && r.cells[column] != "" }) {
			n++
		}
	}
	return n
}

// isHeader reports whether a row is names. Over columns that are all text, it is taken to be.
func (l *layout) isHeader(i int) bool {
	r := l.sample[i]
	values, hasWord := r.count(isValue), l.namesValues(i)
	if values == 0 {
		return hasWord || r.count(isMissing) < r.filled() && !l.hasValues(i+1)
	}
	labels := areLabels(r.cells)
	switch {
	case labels && (hasWord || r.cells[0] == "" && l.sample[len(l.sample)-1].cells[0] != ""):
		return true
	case hasWord, labels && l.differsFromLabels(i):
		delimited.Fail(delimited.Error{Line: r.line, Option: "names"},
			"%.60q may be the columns' names or a row of data; set the option names to true or false", strings.Join(r.cells, ", "))
	}
	return false
}

func (l *layout) hasValues(from int) bool {
	for column := range l.width {
		if l.holdsValues(column, from) {
			return true
		}
	}
	return false
}

// areLabels reports whether the values among the cells are positions from 0, rising years
// or dates, as names often are.
func areLabels(cells []string) bool {
	n, previous, positions, years, dates := 0, 1799, true, true, true
	for _, cell := range cells {
		if !isValue(cell) {
			continue
		}
		v, err := strconv.Atoi(cell)
		positions, years, dates = positions && err == nil && v == n, years && v > previous && v <= 2200, dates && isDate(cell)
		n, previous = n+1, v
	}
	return n >= 2 && (positions || years || dates)
}

// differsFromLabels reports whether a row of labels is unlike all the rows below it.
func (l *layout) differsFromLabels(i int) bool {
	first, below := l.sample[i], l.sample[i+1:]
	if len(below) == 0 || first.count(isDate) > 0 {
		return len(below) > 0 && below[0].count(isDate) == 0
	}
	positions := slices.Contains(first.cells, "0")
	return !slices.ContainsFunc(below, func(r row) bool {
		return r.count(func(cell string) bool {
			v, err := strconv.Atoi(cell)
			return err == nil && (positions || v >= 1800 && v <= 2200)
		}) > 0
	})
}

// remarkedNames returns the names in a comment just above the data, where savetxt puts them.
func (l *layout) remarkedNames() []string {
	if l.remark.line != l.sample[0].line-1 || l.remark.cells == nil {
		return nil
	}
	names := slices.Clone(l.remark.cells)
	if names[0] = strings.TrimLeft(names[0], "# "); l.delimiter == whitespace && names[0] == "" {
		names = names[1:]
	}
	if r := (row{cells: names}); l.width == 1 || r.filled() != l.width || !r.fits(l.width) || r.count(isValue) > 0 {
		return nil
	}
	return names
}

// checkCommas fails if two columns of digits show signs of being one with decimal commas.
func (l *layout) checkCommas(top int) {
	if l.delimiter != "," || l.width != 2 {
		return
	}
	suspect := top > 0 // a title, or the one column's name
	for _, r := range l.sample[top:] {
		if plain, _ := isPlain(strings.Join(r.cells, ","), ','); !plain {
			return
		}
		last := r.cells[len(r.cells)-1]
		suspect = suspect || len(r.cells) == 1 || len(last) > 1 && last[0] == '0'
	}
	if suspect {
		delimited.Fail(delimited.Error{Line: l.sample[top].line, Option: "decimal"},
			`%.40q may be two columns or one with a decimal comma; set the option decimal to "." or ","`, strings.Join(l.sample[top].cells, ","))
	}
}

func (l *layout) checkWidth(r row) {
	if r.fits(l.width) {
		return
	}
	at, hint := delimited.Error{Line: r.line, Option: "delimiter"}, "a cell that holds the delimiter needs quotes, and if the delimiter is another, set the option delimiter"
	if r.line <= l.sample[l.start].line {
		at.Option, hint = "skiprows", "if it is a title, pass over it with the option skiprows"
	} else if r.line == l.sample[len(l.sample)-1].line && len(l.sample) < sampleRows {
		at.Option, hint = "skip_footer", "if it is a note or was cut short, drop it with the option skip_footer"
	}
	n := len(r.cells)
	if n > l.width {
		n = r.used()
	}
	at.Column = min(n, l.width) + 1
	delimited.Fail(at, "the line has %d cells where others have %d, split at %s; %s", n, l.width, l.delimiterName(), hint)
}

func (l *layout) delimiterName() string {
	if l.delimiter == whitespace {
		return "white space"
	}
	return strconv.Quote(l.delimiter)
}

// fieldNames makes the names of n columns distinct, and numbers those that have none.
func fieldNames(given []string, n int) []string {
	names, taken, copies := make([]string, n), map[string]bool{}, map[string]int{}
	copy(names, given)
	for i, name := range names {
		if name = unguarded(name); name == "" {
			name = "f" + strconv.Itoa(i)
		}
		for names[i] = name; taken[names[i]]; {
			copies[name]++
			names[i] = name + "_" + strconv.Itoa(copies[name])
		}
		taken[names[i]] = true
	}
	return names
}

// isHeaderApart reports whether row i of the sample stands apart, and names the values below it.
func (l *layout) isHeaderApart(i int) bool {
	r := l.sample[i]
	return l.standsApart(i) && r.fits(l.width) && r.count(isValue) == 0 && l.namesValues(i)
}
