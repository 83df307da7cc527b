package prompt

import (
	"slices"
	"strings"
	"unicode"
)

// A statement gathers lines until they are complete. It follows only quotes, brackets and
// indentation, and leaves mistakes for the compiler to name.
type statement struct {
	text      strings.Builder
	depth     int    // of open brackets
	quote     string // that opened the string that goes on, if any
	joined    bool   // the last line ended with a backslash
	block     bool   // indented lines or further clauses may follow
	decorated bool   // the last line was a decorator
}

var (
	blockStarts = []string{"if", "for", "while", "def", "try", "with", "class"}
	clauses     = []string{"elif", "else", "except", "finally"}
)

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func firstWord(line string) string {
	return line[:len(line)-len(strings.TrimLeftFunc(line, isNamePart))]
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func (s *statement) empty() bool { return s.text.Len() == 0 }

// midLine reports whether the next line continues the last.
func (s *statement) midLine() bool { return s.depth > 0 || s.quote != "" || s.joined }

func (s *statement) complete() bool { return !s.midLine() && !s.block }

// endsBefore reports whether line starts the statement after a block.
func (s *statement) endsBefore(line string) bool {
	return s.block && !s.midLine() && !s.decorated && !isBlank(line) &&
		!strings.ContainsAny(line[:1], " \t#") && !slices.Contains(clauses, firstWord(line))
}

func (s *statement) add(line string) {
	if s.empty() {
		line = strings.TrimLeft(line, " \t")
		s.block = strings.HasPrefix(line, "@") || slices.Contains(blockStarts, firstWord(line))
	}
	if !s.midLine() && !isBlank(line) && line[0] != '#' {
		s.decorated = line[0] == '@'
	}
	s.text.WriteString(line + "\n")
	s.joined = false
	for line != "" {
		line = line[s.step(line):]
	}
	if len(s.quote) == 1 && !s.joined {
		s.quote, s.depth = "", 0
	}
}

// step reads the start of rest, and returns how many bytes that took.
func (s *statement) step(rest string) int {
	switch c := rest[0]; {
	case c == '\\':
		s.joined = len(rest) == 1
		return min(2, len(rest))
	case s.quote != "":
		if n := len(s.quote); strings.HasPrefix(rest, s.quote) {
			s.quote = ""
			return n
		}
	case c == '#':
		return len(rest)
	case c == '"', c == '\'':
		if s.quote = rest[:1]; strings.HasPrefix(rest, strings.Repeat(s.quote, 3)) {
			s.quote = rest[:3]
		}
		return len(s.quote)
	case c == '(', c == '[', c == '{':
		s.depth++
	case c == ')', c == ']', c == '}':
		s.depth--
	}
	return 1
}
