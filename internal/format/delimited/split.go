package delimited

import (
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/format/pytext"
)

// A Splitter cuts lines into cells. Its results last until its next call.
type Splitter struct {
	Env       *core.Env
	Delimiter string // empty for runs of white space
	Comments  []string
	Quote     string // empty for none

	cells []string
}

// Split returns the cells of a line, or none if it is empty. While a quote is open, it
// takes more lines.
func (s *Splitter) Split(line string, more *Lines) []string {
	s.cells = s.cells[:0]
	if s.Quote != "" && strings.Contains(line, s.Quote) {
		s.splitQuoted(line, more)
		return s.cells
	}
	switch line = s.uncommented(line); {
	case line == "":
	case s.Delimiter == "":
		for line = trimSpace(line); line != ""; {
			end := wordEnd(line)
			s.add(line[:end])
			line = skipSpace(line[end:])
		}
	case len(s.Delimiter) == 1:
		start, delimiter := 0, s.Delimiter[0]
		for i := range len(line) {
			if line[i] == delimiter {
				s.add(line[start:i])
				start = i + 1
			}
		}
		s.add(line[start:])
	default:
		for cell := range strings.SplitSeq(line, s.Delimiter) {
			s.add(cell)
		}
	}
	return s.cells
}

func (s *Splitter) add(cell string) {
	if len(s.cells) == cap(s.cells) {
		s.grow()
	}
	s.cells = append(s.cells, cell)
}

func (s *Splitter) grow() {
	s.cells = core.Grow(s.Env, s.cells, 2*len(s.cells)+8)
}

func (s *Splitter) uncommented(line string) string {
	for _, mark := range s.Comments {
		line, _, _ = strings.Cut(line, mark)
	}
	return line
}

func (s *Splitter) splitQuoted(line string, more *Lines) {
	for {
		if s.Delimiter == "" {
			line = skipSpace(line)
		}
		var inside string
		opening, quoted := strings.CutPrefix(line, s.Quote)
		if quoted {
			inside, line = s.closeQuote(opening, more)
		}
		end := strings.Index(line, s.Delimiter)
		if s.Delimiter == "" {
			end = wordEnd(line)
		} else if end < 0 {
			end = len(line)
		}
		outside := s.uncommented(line[:end])
		if quoted || outside != "" || s.Delimiter != "" && (len(s.cells) > 0 || end == 0) {
			s.add(inside + outside)
		}
		if len(outside) < end || end == len(line) {
			return
		}
		line = line[end+len(s.Delimiter):]
	}
}

// closeQuote returns the text up to the closing quote, and what follows that in its line.
func (s *Splitter) closeQuote(line string, more *Lines) (inside, rest string) {
	var text []byte
	for {
		before, after, found := strings.Cut(line, s.Quote)
		doubled := strings.HasPrefix(after, s.Quote)
		if found && !doubled && text == nil {
			return before, after
		}
		if len(text)+len(before) >= cap(text) {
			text = core.Grow(s.Env, text, 2*(len(text)+len(before))+8)
		}
		text = append(text, before...)
		switch {
		case doubled:
			text, line = append(text, s.Quote...), after[len(s.Quote):]
		case found:
			return string(text), after
		default:
			if line, found = more.Next(); !found {
				return string(text), ""
			}
			text = append(text, '\n')
		}
	}
}

func isGraphicASCII(b byte) bool { return b-'!' < utf8.RuneSelf-'!' }

func wordEnd(s string) int {
	i := 0
	for i < len(s) && isGraphicASCII(s[i]) {
		i++
	}
	if i == len(s) || s[i] == ' ' || s[i] == '\t' {
		return i
	}
	if end := strings.IndexFunc(s[i:], pytext.IsSpace); end >= 0 {
		return i + end
	}
	return len(s)
}

func skipSpace(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t') {
		s = s[1:]
	}
	if s == "" || isGraphicASCII(s[0]) {
		return s
	}
	return strings.TrimLeftFunc(s, pytext.IsSpace)
}

func trimSpace(s string) string {
	if s = skipSpace(s); s == "" || isGraphicASCII(s[len(s)-1]) {
		return s
	}
	return strings.TrimRightFunc(s, pytext.IsSpace)
}
