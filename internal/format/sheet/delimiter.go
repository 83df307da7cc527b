package sheet

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/internal/format/note"
)

const (
	sampleRows  = 300
	sampleCells = 1 << 17
	sampleBytes = 8 << 20
)

// A sampleRow is a row that is neither empty nor a comment, with the class of each cell.
type sampleRow struct {
	row
	classes []class
	values  int  // its numbers, dates and bools
	apart   bool // an empty row precedes it
}

func (r *sampleRow) class(column int) class {
	if column < len(r.classes) {
		return r.classes[column]
	}
	return missing
}

// A sample is the first rows of a text as one delimiter cuts them.
type sample struct {
	delimiter string
	rows      []sampleRow
	remark    row // the last comment above them
	width     int // the commonest number of cells, other than one
}

func (t *text) sample(delimiter string) *sample {
	s, apart, cells, bytes := &sample{delimiter: delimiter}, false, 0, 0
	for r := range t.rows(delimiter) {
		switch {
		case r.isEmpty():
			apart = true
		case r.isRemark() || isSpacing(delimiter) && r.isSpacedComment() || r.isRuler():
			if len(s.rows) == 0 && !r.isRuler() {
				s.remark = r.clone()
			}
		default:
			s.rows, apart = append(s.rows, classified(r, apart)), false
			cells, bytes = cells+len(r.cells), bytes+len(r.text)
		}
		if len(s.rows) == sampleRows || len(s.rows) >= 4 && (cells > sampleCells || bytes > sampleBytes) {
			break
		}
	}
	counts := map[int]int{}
	for _, r := range s.rows {
		if n := len(r.cells); n > 1 {
			if counts[n]++; counts[n] > counts[s.width] || counts[n] == counts[s.width] && (n > s.width || r.values > 0 && !s.hasValuesAt(s.width)) {
				s.width = n
			}
		}
	}
	s.width = max(s.width, 1)
	return s
}

func (s *sample) hasValuesAt(width int) bool {
	return slices.ContainsFunc(s.rows, func(r sampleRow) bool { return len(r.cells) == width && r.values > 0 })
}

func classified(r *row, apart bool) sampleRow {
	kept := sampleRow{row: r.clone(), classes: make([]class, len(r.cells)), apart: apart}
	for i, cell := range r.cells {
		if kept.classes[i] = classOf(cell); kept.classes[i].isValue() {
			kept.values++
		}
	}
	return kept
}

// A score says how well a delimiter explains a sample. Titles do not count against it.
type score struct {
	first   int     // the first row that has the usual width
	cut     int     // the rows that it cuts, less the later ones that it does not
	regular int     // the rows that have the usual width
	values  int     // in those rows
	share   float64 // of values among their cells that are not missing
}

func (s *sample) score() (sc score) {
	cells, started := 0, false
	for i, r := range s.rows {
		if len(r.cells) > 1 {
			sc.cut, started = sc.cut+1, true
		} else if started {
			sc.cut--
		}
		if len(r.cells) != s.width {
			continue
		}
		if sc.regular++; sc.regular == 1 {
			sc.first = i
		}
		cells += r.values + count(r.classes, word)
		if !slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, "\t") }) { // a tab is seldom text
			sc.values += r.values
		}
	}
	sc.share = float64(sc.values) / float64(max(cells, 1))
	return sc
}

func count[T comparable](list []T, wanted T) (n int) {
	for _, item := range list {
		if item == wanted {
			n++
		}
	}
	return n
}

// chooseDelimiter returns the sample under the delimiter that is given, declared or found.
func (t *text) chooseDelimiter() *sample {
	line, _ := t.lines().Next()
	if strings.ContainsRune(line, 0) {
		delimited.Fail(delimited.Error{Line: 1, Option: "encoding"}, `it holds NUL bytes; if the file is text, set the option encoding, for instance to "utf-16le"`)
	}
	if strings.HasPrefix(line, "\ufeff") {
		delimited.Fail(delimited.Error{Line: 1, Option: "encoding"}, "it starts with a byte-order mark; leave out the option encoding")
	}
	t.skip = delimited.Count(t.Call, "skiprows", 0)
	declared := declaredDelimiter(line)
	if declared != "" {
		t.skip = max(t.skip, 1)
	} else if !t.Has("delimiter") {
		return t.sniff()
	}
	switch delimiter := t.String("delimiter", declared); {
	case delimiter == " ":
		return t.sample(whitespace)
	case delimiter == "" || strings.ContainsAny(delimiter, t.quote+"\r\n"):
		panic(fault.New(fault.Value, "%q cannot be a delimiter", delimiter))
	default:
		return t.sample(delimiter)
	}
}

// declaredDelimiter returns that of Excel's line "sep=;", or nothing.
func declaredDelimiter(line string) string {
	rest, ok := strings.CutPrefix(strings.Trim(line, `"`), "sep=")
	_, size := utf8.DecodeRuneInString(rest)
	if !ok || strings.Trim(rest[size:], rest[:size]+" ") != "" {
		return ""
	}
	return strings.Clone(rest[:size])
}

// sniff takes the mark that cuts most rows, or else spaces if they line up values, or else
// reads one column.
func (t *text) sniff() *sample {
	whole := t.sample(noDelimiter)
	holds := func(mark string) bool {
		return mark != "" && slices.ContainsFunc(whole.rows, func(r sampleRow) bool { return strings.Contains(r.text, mark) })
	}
	best, bestScore := whole, score{}
	for _, mark := range []string{"\t", ";", "|", ","} {
		if !holds(mark) || mark == "," && t.String("decimal", "") == "," && !holds(t.quote) {
			continue
		}
		s := t.sample(mark)
		sc := s.score()
		isTable := 2*sc.cut >= len(s.rows) || 2*sc.regular > len(s.rows) || sc.cut > 1 && sc.values > 0
		if isTable && cmp.Or(sc.cut-bestScore.cut, cmp.Compare(sc.share, bestScore.share), sc.regular-bestScore.regular) > 0 {
			best, bestScore = s, sc
		}
	}
	for _, spacing := range []string{whitespace, wideGaps} {
		if !holds(cmp.Or(spacing, " ")) && !holds("\t") {
			continue
		}
		if s := t.sample(spacing); s.isLinedUp(whole) && s.beats(best, bestScore) {
			best, bestScore = s, s.score()
		}
	}
	if best == whole {
		t.noteOneColumn(whole)
	}
	return best
}

// isLinedUp tells columns between spaces from one column of words, addresses or times.
func (s *sample) isLinedUp(whole *sample) bool {
	sc, dates := s.score(), 0
	for _, r := range whole.rows {
		dates += count(r.classes, date)
	}
	if s.width == 1 || 2*dates >= len(whole.rows) {
		return false
	}
	last, below := s.rows[len(s.rows)-1], len(s.rows)-sc.first
	switch {
	case sc.share == 1 && sc.cut > 0, last.quoted > 1:
		return true
	case sc.values == 0 && s.delimiter == whitespace, 5*sc.regular < 4*below && sc.share < 0.5, 2*sc.regular <= below:
		return false
	case sc.values == 0:
		return sc.first == 0 && sc.regular == below && below > 1
	}
	// Under a single word, such as "room", rows like "Room 1" are text.
	above := s.rows[max(sc.first-1, 0)]
	return sc.first == 0 || s.rows[sc.first].values == 0 || len(above.cells) > 1 && s.width > 2 || above.quoted > 0 || sc.share > 0.5
}

// beats reports whether spaces make a better table than another delimiter.
func (s *sample) beats(other *sample, its score) bool {
	sc := s.score()
	if other.delimiter == noDelimiter {
		return true
	}
	if other.delimiter == "\t" || other.delimiter == whitespace { // columns may be lined up with several tabs
		if sc.regular > its.regular && sc.share >= its.share*0.5 && sc.values >= its.values && !other.hasHeaderOfWidth(s) {
			return true
		}
	}
	return sc.regular >= its.regular && sc.share > its.share && sc.values >= its.values
}

// hasHeaderOfWidth reports whether the first row cuts into all of the sample's columns, and
// into more than spaces find in the rows, which then have empty cells.
func (s *sample) hasHeaderOfWidth(spaced *sample) bool {
	return s.delimiter == "\t" && s.rows[0].filled() >= s.width && s.rows[0].filled() > spaced.width
}

// noteOneColumn says so if rows that look like several cells are read as one.
func (t *text) noteOneColumn(whole *sample) {
	for _, r := range whole.rows {
		words := strings.Fields(r.text)
		numbers := len(slices.DeleteFunc(words, func(w string) bool { return classOf(w) != numeral }))
		if r.quoted == 0 && r.values == 0 && (strings.ContainsAny(r.text, "\t;|,") || numbers > 1) {
			t.notes.Add(note.Note{Line: r.line, Option: "delimiter"}, "read %.60q as one cell, as no delimiter cuts the rows alike; if there is one, set the option delimiter", r.text)
			return
		}
	}
}

// checkCommas fails if digits around commas show signs of being one column with decimal commas.
func (s *sample) checkCommas(h head) {
	if s.delimiter != noDelimiter && (s.delimiter != "," || s.width != 2 || h.names != nil) {
		return
	}
	var example *sampleRow
	suspect := s.rows[0].line <= h.line // a title, or the one column's name
	for i, r := range s.rows {
		if r.line <= h.line {
			continue
		}
		if plain, _ := isPlain(r.text, comma); !plain {
			return
		}
		_, fraction, hasComma := strings.Cut(r.text, ",")
		suspect = suspect || !hasComma || len(fraction) > 1 && fraction[0] == '0'
		if hasComma && example == nil {
			example = &s.rows[i]
		}
	}
	if suspect && example != nil {
		delimited.Fail(delimited.Error{Line: example.line, Option: "decimal"},
			`%.40q may be two columns or one with a decimal comma; set the option decimal to "." or ","`, example.text)
	}
}

func delimiterName(delimiter string) string {
	if isSpacing(delimiter) {
		return "white space"
	}
	return strconv.Quote(delimiter)
}
