package sheet

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/internal/format/note"
)

// A head is what precedes the data.
type head struct {
	names []string // nil for none
	line  int      // the data starts after it
}

// isPlainHeader reports whether a row has words above values, and no values but labels.
func (s *sample) isPlainHeader(i int) bool {
	r := &s.rows[i]
	if r.values == 0 {
		return s.contrast(i).names > 0
	}
	return s.hasLabels(i) && (r.values < r.filled() || r.cells[0] == "")
}

// findHead tells titles, names and units from data. A row is judged by its contrast with the
// columns below it. Titles are passed over first (title.go). The next row is the header if it has
// words or labels above values, and rows of units may follow it. Failing that, a comment just above
// the data may hold the names. Each doubtful choice leaves a note.
func (t *text) findHead(s *sample) head {
	top, mayBeNamed := 0, t.Bool("names", true)
	if !t.Has("skiprows") {
		top = s.skipTitles(mayBeNamed)
	} else if len(s.rows) > 1 && mayBeNamed && s.lacksLabelsName(0) {
		top = 1
	}
	first := &s.rows[top]
	if top > 0 && mayBeNamed && s.lacksLabelsName(top-1) {
		t.noteTitles(s.rows[:top-1])
		above := &s.rows[top-1]
		t.notes.Add(note.Note{Line: above.line, Option: "skiprows"}, "took the first column for row labels, as %.60q names one column too few; if that is a title, set the option skiprows", above.text)
		return head{append([]string{""}, above.cells...), above.line}
	}
	t.noteTitles(s.rows[:top])
	named, sure := s.isHeader(top)
	if t.Has("names") {
		named, sure = mayBeNamed, true
	}
	if named {
		if !sure {
			t.notes.Add(note.Note{Line: first.line, Option: "names"}, "took %.60q for the header; if it is data, set the option names to false", first.text)
		}
		s.checkHeaderWidth(first)
		return head{first.cells, t.skipUnits(s, top)}
	}
	s.checkNoDataAbove(top)
	if names := s.remarkedNames(); top == 0 && !t.Has("names") && names != nil {
		t.notes.Add(note.Note{Line: s.remark.line, Option: "names"}, "took the comment %.60q for the header; if it is none, set the option names to false", s.remark.text)
		return head{names, s.remark.line}
	}
	if !sure {
		t.notes.Add(note.Note{Line: first.line, Option: "names"}, "took %.60q for data; if it is the header, set the option names to true", first.text)
	}
	if top == 0 {
		return head{}
	}
	return head{line: s.rows[top-1].line}
}

// lacksLabelsName reports whether a row names all columns but a first one of labels, as R writes it.
func (s *sample) lacksLabelsName(i int) bool {
	r, next := &s.rows[i], &s.rows[i+1]
	isQuoted := r.quoted == len(r.cells)
	if reach, _ := s.extent(); len(r.cells) != s.width-1 || reach != s.width || r.filled() != len(r.cells) || next.apart || r.startsWithHash() || s.isPlainHeader(i+1) {
		return false
	}
	if r.values > 0 && !isQuoted && s.profiles(i + 1)[0].usual() != word || len(r.cells) == 1 && (!isQuoted || next.quoted == 0) && s.delimiter != "\t" {
		return false
	}
	seen := map[string]bool{}
	for _, below := range s.rows[i+1:] {
		label := below.cell(0)
		if below.class(0) == numeral && (seen[label] || !allDigits(label)) {
			return false
		}
		seen[label] = true
	}
	// Numbers among words make a row of data, or a title.
	return r.values == 0 || isQuoted || r.values == len(r.cells)
}

// isHeader reports whether a row is the columns' names, and whether that is beyond doubt.
func (s *sample) isHeader(i int) (header, sure bool) {
	r, c := &s.rows[i], s.contrast(i)
	words := count(r.classes, word)
	switch {
	case s.isPlainHeader(i):
		return true, r.values != 1 || words == 0
	case c.alike > c.names && c.names > 0 && !slices.ContainsFunc(r.cells, isName):
		return false, false
	case c.names > 0, c.unlike > 0 && c.alike == 0:
		return true, c.alike == 0 && c.names > 0
	case r.values == 0 && c.columns == 0:
		return words > 0 || r.quoted > 0, len(s.rows) == i+1
	case r.values == 0: // it has nothing above the values
		return words > 1 && !s.recursBelow(i, slices.Index(r.classes, word)), false
	case i+1 == len(s.rows):
		return false, words == 0
	case s.hasLabels(i) && (r.cells[0] != "0" || r.values > 2 && !isSpacing(s.delimiter)), s.isQuotedAlone(i), s.isIndexed(i):
		return true, false
	}
	return false, words == 0 && (r.values == 1 || !s.hasLabels(i))
}

// isName tells a word from a number that was mistyped, and from a spreadsheet's error.
func isName(cell string) bool {
	return classOf(cell) == word && !strings.ContainsFunc(cell, unicode.IsDigit) && cell[0] != '#'
}

// isQuotedAlone reports whether a row has quotes that its numbers do not need, and those below none.
func (s *sample) isQuotedAlone(i int) bool {
	r := &s.rows[i]
	return r.quoted == len(r.cells) && s.rows[i+1].quoted < len(s.rows[i+1].cells) && !strings.Contains(strings.Join(r.cells, ""), ",")
}

// isIndexed reports whether a row has an empty corner above a full column of labels or of positions.
func (s *sample) isIndexed(i int) bool {
	r := &s.rows[i]
	if r.cells[0] != "" || r.filled() != len(r.cells)-1 {
		return false
	}
	for n, below := range s.rows[i+1:] {
		if c := below.class(0); c != word && c != date && below.cells[0] != strconv.Itoa(n) {
			return false
		}
	}
	return true
}

func asYear(cell string) (year int, ok bool) {
	year, err := strconv.Atoi(cell)
	return year, err == nil && year >= 1700 && year <= 2200
}

// hasLabels reports whether a row's values are what often names columns, and unlike the values
// below: dates, years in order, or positions from 0.
func (s *sample) hasLabels(i int) bool {
	r, below := &s.rows[i], s.rows[i+1:]
	var years []int
	n, positions, dates, sameBelow, wholeBelow, cellsBelow := 0, true, true, 0, 0, 0
	for column, cell := range r.cells {
		if !r.class(column).isValue() {
			continue
		}
		year, isYear := asYear(cell)
		if isYear {
			years = append(years, year)
		}
		positions, dates, n = positions && cell == strconv.Itoa(n), dates && r.class(column) == date, n+1
		for _, b := range below {
			if b.class(column) == missing {
				continue
			}
			cellsBelow++
			if _, ok := asYear(b.cells[column]); ok && isYear || dates && b.class(column) == date {
				sameBelow++
			}
			if _, whole := isPlain(b.cells[column], point); whole {
				wholeBelow++
			}
		}
	}
	if n == 0 || cellsBelow == 0 {
		return false
	}
	if positions {
		hasCorner := r.cells[0] == "" && n == len(r.cells)-1 && below[0].cell(0) != ""
		return hasCorner || wholeBelow == 0 && n > 1 || n > 1 && s.contrast(i).names > 0
	}
	steps := yearSteps(years)
	isSeries := len(years) == n && (n > 1 && steps > 0 || n == 1 && r.filled() > 1 && count(r.classes, word) > 0 && sameBelow == 0)
	return (dates || isSeries) && (2*sameBelow < cellsBelow || !dates && n > 2 && s.contrast(i).names > 0)
}

// yearSteps returns the largest step of years that only rise or only fall by at most ten, or else 0.
func yearSteps(years []int) (largest int) {
	for i := 1; i < len(years); i++ {
		step := years[i] - years[i-1]
		if years[len(years)-1] < years[0] {
			step = -step
		}
		if step < 1 || step > 10 {
			return 0
		}
		largest = max(largest, step)
	}
	return largest
}

// skipUnits passes over rows of units or further names below the header, and returns the line
// of the last.
func (t *text) skipUnits(s *sample, header int) (line int) {
	const most = 3
	last := header
	for last+2 < len(s.rows) && last < header+most && !t.Has("names") && !t.Has("dtype") && s.rows[last+1].values == 0 {
		last++
	}
	for !s.areUnits(header+1, last) {
		last--
	}
	if r := s.rows[min(header+1, last)]; last > header {
		t.notes.Add(note.Note{Line: r.line, Option: "names"}, "skipped %.60q%s as units or further names; if that is data, set the option names to true",
			r.text, andMore(last-header-1, "line"))
	}
	return s.rows[last].line
}

// areUnits reports whether the rows from first to last have words only where all below are values.
// A label and one word, or one word repeated, is more likely a row of data, such as "ann,absent".
func (s *sample) areUnits(first, last int) bool {
	if last < first {
		return true
	}
	below := s.profiles(last + 1)
	for _, r := range s.rows[first : last+1] {
		units, labelled, blankLabel, bracketed := map[string]bool{}, false, false, true
		for column, cell := range r.cells[:min(len(r.cells), s.width)] {
			if r.class(column) != word {
				blankLabel = blankLabel || cell == "" && below[column].usual() == word
				continue
			}
			inBrackets := strings.ContainsAny(cell[:1], "([") && strings.ContainsAny(cell[len(cell)-1:], ")]")
			if bracketed = bracketed && inBrackets; below[column].usual().isValue() && below[column][word] == 0 {
				units[cell] = true
			} else {
				labelled = labelled || !inBrackets
			}
		}
		if len(units) == 0 && (labelled || !blankLabel || !slices.Contains(r.cells, "-")) || !bracketed && (s.width == 1 || labelled && len(units) < 2) {
			return false
		}
	}
	return true
}

// remarkedNames returns the names in a comment just above the data, where savetxt puts them.
func (s *sample) remarkedNames() []string {
	if s.remark.line != s.rows[0].line-1 || s.remark.cells == nil || s.width == 1 {
		return nil
	}
	r := s.remark.clone()
	if r.cells[0] = strings.TrimLeft(r.cells[0], "#% "); isSpacing(s.delimiter) && r.cells[0] == "" {
		r.cells = r.cells[1:]
	}
	if reach, _ := s.extent(); r.filled() != r.used() || r.used() < reach || r.used() > s.width || classified(&r, false).values > 0 {
		return nil
	}
	return r.cells
}

func (s *sample) checkHeaderWidth(r *sampleRow) {
	if reach, _ := s.extent(); !s.fits(r) || len(r.cells) < reach {
		s.failWidth(&r.row, "skiprows", "if it is a title, pass over it with the option skiprows")
	}
}

func (s *sample) failWidth(r *row, option, hint string) {
	n := len(r.cells)
	if n > s.width {
		n = r.used()
	}
	delimited.Fail(delimited.Error{Line: r.line, Column: min(n, s.width) + 1, Option: option},
		"the line has %s where others have %d, split at %s; %s", counted(n, "cell"), s.width, delimiterName(s.delimiter), hint)
}

// fieldNames makes the names of columns distinct, and numbers those that have none.
func fieldNames(given []string) []string {
	names, taken, copies := slices.Clone(given), map[string]bool{}, map[string]int{}
	for _, name := range names {
		taken[unguarded(name)] = false
	}
	for i, name := range names {
		name = unguarded(name)
		isOwn := name != "" && !taken[name]
		if name == "" {
			name = "f" + strconv.Itoa(i)
		}
		for names[i] = name; !isOwn; {
			if _, exists := taken[names[i]]; !exists {
				break
			}
			copies[name]++
			names[i] = name + "_" + strconv.Itoa(copies[name])
		}
		taken[names[i]] = true
	}
	return names
}
