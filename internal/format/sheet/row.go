package sheet

import (
	"io"
	"iter"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/internal/format/note"
)

// Delimiters that are no text.
const (
	whitespace  = ""     // any run of it
	wideGaps    = "  "   // two spaces or more, so that a cell may hold single ones
	noDelimiter = "\x00" // that of a single column
)

func isSpacing(delimiter string) bool { return delimiter == whitespace || delimiter == wideGaps }

// maxCell bounds the memory that a quote without its partner can take.
const maxCell = 64 << 20

// A row is the cells of a line, or of several if quoted text holds line ends. Its text
// lasts only until the next row is read.
type row struct {
	line   int
	text   string // of its first line
	cells  []string
	quoted int // how many of them are in quotes
	lines  int
	// broken says why a quoted cell has no proper end. No row follows then.
	broken string
}

// clone returns a row that lasts.
func (r *row) clone() row {
	kept := *r
	kept.text, kept.cells = strings.Clone(r.text), make([]string, len(r.cells))
	for i, cell := range r.cells {
		kept.cells[i] = strings.Clone(cell)
	}
	return kept
}

// cell returns a cell, which is empty past the end of a short row.
func (r *row) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// used returns the number of cells up to the last that is not empty.
func (r *row) used() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

func (r *row) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// isEmpty reports whether the row has nothing but delimiters and spaces.
func (r *row) isEmpty() bool { return r.quoted == 0 && r.used() == 0 }

func (r *row) startsWithHash() bool { return strings.HasPrefix(strings.TrimLeft(r.text, " \t"), "#") }

// isSpacedComment reports whether the row is a comment of NumPy's or of MATLAB's, between spaces.
func (r *row) isSpacedComment() bool { return r.startsWithHash() || strings.HasPrefix(r.text, "% ") }

// isRemark tells "# text" from a name or a colour that starts with "#".
func (r *row) isRemark() bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(r.text, " \t"), "#")
	return ok && (rest == "" || rest[0] == ' ' || rest[0] == '#')
}

// isRuler reports whether the row is a drawn line, as under a header.
func (r *row) isRuler() bool {
	return strings.TrimLeft(r.text, "-=+|:,; \t") == "" && (strings.Contains(r.text, "---") || strings.Contains(r.text, "==="))
}

// A text is a file that can be read from its start any number of times.
type text struct {
	*core.Call
	open  func() io.Reader
	skip  int    // lines before the table
	quote string // empty for none
	notes note.List
}

func (t *text) lines() *delimited.Lines {
	lines := delimited.NewTransientLines(t.Call, t.open())
	lines.Rewind(t.skip)
	return lines
}

// rows yields every row, empty ones too. Cells are trimmed, but for what is in quotes.
func (t *text) rows(delimiter string) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		s := splitter{lines: t.lines(), env: t.Env, delimiter: delimiter, quote: t.quote}
		for s.next() && yield(&s.row) && s.broken == "" {
		}
	}
}

// A splitter cuts lines into cells. Unlike encoding/csv, it keeps the line ends within quotes,
// says which cells had quotes, and takes delimiters of any length.
type splitter struct {
	row
	lines            *delimited.Lines
	env              *core.Env
	delimiter, quote string
}

func (s *splitter) next() bool {
	line, ok := s.lines.Next()
	s.row = row{line: s.lines.Number, text: line, cells: s.cells[:0], lines: 1}
	hasQuotes := s.quote != "" && strings.Contains(line, s.quote)
	switch {
	case len(s.delimiter) == 1 && !hasQuotes:
		s.splitPlain(line)
	case isSpacing(s.delimiter):
		for line = trim(line); line != "" && (len(s.cells) == 0 || !strings.HasPrefix(line, "# ")); line = trim(line) {
			line = s.take(line, hasQuotes)
		}
	default:
		for more := true; more; {
			line, more = strings.CutPrefix(s.take(line, hasQuotes), s.delimiter)
		}
	}
	return ok
}

func (s *splitter) splitPlain(line string) {
	start, delimiter := 0, s.delimiter[0]
	for i := range len(line) {
		if line[i] == delimiter {
			s.add(trim(line[start:i]))
			start = i + 1
		}
	}
	s.add(trim(line[start:]))
}

func (s *splitter) add(cell string) {
	if len(s.cells) == cap(s.cells) {
		s.cells = core.Grow(s.env, s.cells, 2*len(s.cells)+8)
	}
	s.cells = append(s.cells, cell)
}

// cellEnd returns where the next delimiter starts.
func (s *splitter) cellEnd(line string) int {
	if isSpacing(s.delimiter) {
		for i := range len(line) {
			if line[i] == '\t' || line[i] == ' ' && (s.delimiter == whitespace || strings.HasPrefix(line[i:], wideGaps)) {
				return i
			}
		}
	} else if end := strings.Index(line, s.delimiter); end >= 0 {
		return end
	}
	return len(line)
}

// take adds the cell that starts a line, and returns the rest from its delimiter on.
func (s *splitter) take(line string, mayBeQuoted bool) (rest string) {
	opened, isQuoted := "", false
	if mayBeQuoted {
		opened, isQuoted = strings.CutPrefix(strings.TrimLeft(line, " "), s.quote)
	}
	// A comment cannot open a quote that swallows the lines below.
	if !isQuoted || s.lines.Number == s.line && s.isRemark() && !strings.Contains(opened, s.quote) {
		end := s.cellEnd(line)
		s.add(trim(line[:end]))
		return line[end:]
	}
	from := s.lines.Number
	inside, rest := s.closeQuote(opened)
	end := s.cellEnd(rest)
	if after := trim(rest[:end]); after != "" && s.lines.Number > from {
		s.broken = "a quote opens here, and the next one stands in the middle of a cell"
	} else if after != "" { // the quotes are part of the text, but for a pair around all of it
		inside = trim(line[:len(line)-len(rest)+end])
		if strings.HasSuffix(after, s.quote) {
			inside = strings.ReplaceAll(inside[len(s.quote):len(inside)-len(s.quote)], `\`+s.quote, s.quote)
		}
	}
	s.quoted++
	s.add(inside)
	return rest[end:]
}

// closeQuote returns the text up to the closing quote, and what follows that in its line.
func (s *splitter) closeQuote(line string) (inside, rest string) {
	var joined strings.Builder
	for {
		before, after, found := strings.Cut(line, s.quote)
		doubled := strings.HasPrefix(after, s.quote)
		if found && !doubled && joined.Len() == 0 {
			return before, after
		}
		s.env.Reserve(len(before))
		joined.WriteString(before)
		switch {
		case doubled:
			joined.WriteString(s.quote)
			line = after[len(s.quote):]
			continue
		case found:
			return joined.String(), after
		}
		joined.WriteString(s.lines.Ending)
		if s.row.lines++; s.row.lines == 2 {
			s.row = s.clone() // the next line may overwrite this one
		}
		if line, found = s.lines.Next(); !found || joined.Len() > maxCell {
			s.broken = "a quote opens here and is never closed"
			return "", ""
		}
		line = strings.Clone(line)
	}
}

func trim(cell string) string {
	if cell == "" || cell[0]-'!' <= '~'-'!' && cell[len(cell)-1]-'!' <= '~'-'!' {
		return cell
	}
	return strings.TrimSpace(cell)
}
