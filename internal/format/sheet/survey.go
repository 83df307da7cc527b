package sheet

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/internal/format/note"
)

// maxFooter is how many lines of text may stand below the table.
const maxFooter = 100

// A tally counts the rows of some sort, and keeps the first.
type tally struct {
	witness
	n int
}

func (t *tally) add(r *row) {
	t.see(r.line, r.text)
	t.n++
}

// oddities are the rows that the reader skips or mends.
type oddities struct{ comments, empty, headers, short tally }

// data yields the first s.count rows of data, and tells odd of those that it skips.
func (s *reader) data(odd *oddities) iter.Seq2[*row, bool] {
	return func(yield func(r *row, apart bool) bool) {
		var blank tally // lines without even a delimiter count only between rows of data
		n, apart, keepsEmpty := 0, false, s.Bool("empty_rows", false)
		for r := range s.text.rows(s.delimiter) {
			if r.broken != "" {
				delimited.Fail(delimited.Error{Line: r.line, Option: "quotechar"}, `%s; if quotes are plain text, set the option quotechar to ""`, r.broken)
			}
			switch isBare := len(r.cells) > 1 || s.width == 1; {
			case n == s.count:
				return
			case r.isEmpty() && (!keepsEmpty || !isBare || r.line <= s.line):
				if apart = true; len(r.cells) > 1 && r.line > s.line {
					odd.empty.add(r)
				} else if n > 0 || s.width == 1 && s.names != nil && r.line > s.line { // it may be the first cell
					blank.add(r)
				}
			case s.isComment(r):
				if r.line != s.line {
					odd.comments.add(r)
				}
			case r.line <= s.line:
			case s.repeatsHeader(r):
				odd.headers.add(r)
			default:
				if n, odd.empty.n = n+1, odd.empty.n+blank.n; blank.n > 0 {
					odd.empty.see(blank.line, "")
					blank = tally{}
				}
				if !yield(r, apart) {
					return
				}
				apart = false
			}
		}
	}
}

// isComment reports whether a row is a drawn line, or starts with "#" and cannot be data.
func (s *reader) isComment(r *row) bool {
	switch {
	case r.text == "" || r.text[0]-'0' <= 9:
		return false
	case isSpacing(s.delimiter) && r.isSpacedComment():
		return true
	case !r.startsWithHash():
		return r.isRuler()
	case r.isRemark():
		return s.width == 1 || len(r.cells) != s.width || r.used() == 1 || r.line < s.sample.rows[0].line
	}
	return len(r.cells) == 1 && s.width > 1 && r.line > s.line
}

// repeatsHeader reports whether a row is the header again, as in files that were joined.
func (s *reader) repeatsHeader(r *row) bool {
	return s.hasWords && len(r.cells) > 1 && slices.Equal(r.cells, s.names)
}

// isFooter reports whether a row is a line of text, if no data follows. setOff says that an
// empty row or another such line precedes it.
func (s *reader) isFooter(r *row, setOff bool) bool {
	if s.width == 1 || !setOff && len(r.cells) == s.width || classOf(r.cell(0)) != word {
		return false
	}
	values := classified(r, false).values
	if isSpacing(s.delimiter) {
		return len(r.cells) != s.width && 2*values < len(r.cells)
	}
	if !setOff { // a single word may be a label whose other cells are missing
		return len(r.cells) == 1 && (s.columns[0].cells.usual() != word || strings.ContainsAny(r.text, " :`\x1a"))
	}
	return (r.filled() == 1 || values == 0 && len(r.cells) != s.width)
}

// survey is the first pass. It counts the rows, and shows each cell to its column.
func (s *reader) survey() {
	s.count = math.MaxInt
	if footer := delimited.Count(s.Call, "skip_footer", 0); footer > 0 {
		n := 0
		for range s.data(new(oddities)) {
			n++
		}
		s.count = max(n-footer, 0)
	}
	var (
		odd     oddities
		footers []row
		total   witness
	)
	n, findsFooter := 0, !s.Has("skip_footer")
	for r, apart := range s.data(&odd) {
		if findsFooter && n > 0 && len(footers) < maxFooter && s.isFooter(r, apart || len(footers) > 0) {
			footers = append(footers, r.clone())
			continue
		}
		for i := range footers {
			s.surveyRow(&footers[i], &odd)
		}
		s.surveyRow(r, &odd)
		n, footers, total = n+len(footers)+1, footers[:0], witness{}
		if isTotal(r.cell(0)) {
			total.see(r.line, r.text)
		}
	}
	s.count = n
	s.noteOddities(&odd)
	if len(footers) > 0 {
		s.notes.Add(note.Note{Line: footers[0].line, Option: "skip_footer"}, "skipped %.60q%s below the table; if that is data, set the option skip_footer to 0",
			footers[0].text, andMore(len(footers)-1, "line"))
	}
	if total.seen() && n > 1 && findsFooter {
		s.notes.Add(note.Note{Line: total.line, Option: "skip_footer"}, "kept %.60q, which looks like a row of totals; to drop it, set the option skip_footer to %d",
			total.cell, len(footers)+1)
	}
}

func (s *reader) surveyRow(r *row, odd *oddities) {
	if len(r.cells) != s.width {
		s.checkWidth(r, odd)
	}
	if r.lines > 1 && slices.ContainsFunc(r.cells, s.holdsRows) {
		s.notes.Add(note.Note{Line: r.line, Option: "quotechar"}, `read %d lines as one row, as a quote spans them; if quotes are plain text, set the option quotechar to ""`, r.lines)
	}
	for i := range s.columns {
		s.columns[i].survey(r.line, r.cell(i), &s.style)
	}
}

// holdsRows reports whether the lines of a quoted cell look like rows that a stray quote has swallowed.
func (s *reader) holdsRows(cell string) bool {
	ends := strings.Count(cell, "\n")
	return ends > 0 && s.width > 1 && !isSpacing(s.delimiter) && strings.Count(cell, s.delimiter) == ends*(s.width-1)
}

// checkWidth lets a row end early, unless spaces leave open which of its cells are missing.
func (s *reader) checkWidth(r *row, odd *oddities) {
	switch {
	case r.used() > len(s.columns) && !isSpacing(s.delimiter):
		s.failWidth(r, "delimiter", "a cell that holds the delimiter needs quotes, and if the delimiter is another, set the option delimiter")
	case isSpacing(s.delimiter):
		s.failWidth(r, "skip_footer", "fill in any missing cells and quote those that hold spaces, or if the table ends above, set the option skip_footer")
	case len(r.cells) < s.needed:
		odd.short.add(r)
	}
}

func (s *reader) noteOddities(odd *oddities) {
	if t := odd.comments; t.seen() {
		s.notes.Add(note.Note{Line: t.line}, "skipped the comment %.60q%s", t.cell, andMore(t.n-1, "line"))
	}
	if t := odd.empty; t.seen() {
		s.notes.Add(note.Note{Line: t.line, Option: "empty_rows"}, "skipped an empty row%s; to keep bare delimiters as missing cells, set the option empty_rows to true", andMore(t.n-1, "row"))
	}
	if t := odd.headers; t.seen() {
		s.notes.Add(note.Note{Line: t.line}, "skipped a copy of the header%s", andMore(t.n-1, "line"))
	}
	if t := odd.short; t.seen() {
		s.notes.Add(note.Note{Line: t.line}, "filled the short row %.60q%s with missing cells", t.cell, andMore(t.n-1, "row"))
	}
}

func isTotal(cell string) bool {
	if len(cell) > len("grand total:") || cell == "" || cell[0] <= '9' {
		return false
	}
	return slices.ContainsFunc([]string{"total", "totals", "grand total", "sum", "summe", "gesamt"}, func(total string) bool {
		return strings.EqualFold(strings.TrimSuffix(cell, ":"), total)
	})
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func andMore(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return " and " + counted(n, "more "+noun)
}
