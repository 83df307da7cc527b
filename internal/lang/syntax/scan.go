package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	nameToken             // an identifier
	symbolToken           // a keyword, an operator or a bracket
	numberToken
	stringToken // text holds the value
	bytesToken
	fstringStart // then string tokens and fields, up to fstringEnd
	fstringEnd
	newlineToken
	indentToken
	dedentToken
)

type token struct {
	kind tokenKind
	pos  Pos
	text string
}

// An indentation is measured with tabs of 8 columns and of 1. Unless both measures
// order two lines alike, the meaning of the script depends on the editor.
type indentation struct{ wide, narrow int }

type scanner struct {
	src       string
	at        int
	line      int32
	lineStart int
	tokens    []token
	brackets  []token
	indents   []indentation
}

func scan(src string) []token {
	checkText(src)
	s := &scanner{src: src, line: 1, indents: []indentation{{}}}
	for s.startLine() {
		for s.skipSpace(); s.peek(0) != '\n' && s.peek(0) != 0; s.skipSpace() {
			s.token()
		}
		if n := len(s.brackets); n > 0 {
			Fail(s.brackets[n-1].pos, "'%s' was never closed", s.brackets[n-1].text)
		}
		s.emit(newlineToken, s.pos(), "")
	}
	for range s.indents[1:] {
		s.emit(dedentToken, s.pos(), "")
	}
	s.emit(endToken, s.pos(), "")
	return s.tokens
}

func (s *scanner) pos() Pos { return Pos{s.line, int32(s.at-s.lineStart) + 1} }

// peek returns the byte n places ahead, or 0 past the end.
func (s *scanner) peek(n int) byte {
	if s.at+n < len(s.src) {
		return s.src[s.at+n]
	}
	return 0
}

func (s *scanner) advance() {
	if s.src[s.at] == '\n' {
		s.line++
		s.lineStart = s.at + 1
	}
	s.at++
}

func (s *scanner) emit(kind tokenKind, pos Pos, text string) {
	s.tokens = append(s.tokens, token{kind, pos, text})
}

// take emits the next n bytes as a token.
func (s *scanner) take(kind tokenKind, n int) {
	s.emit(kind, s.pos(), s.src[s.at:s.at+n])
	s.at += n
}

// startLine moves to the first token of the next logical line, if there is one.
func (s *scanner) startLine() bool {
	for {
		var in indentation
		for ; s.peek(0) == ' ' || s.peek(0) == '\t'; s.at++ {
			in.narrow++
			in.wide++
			if s.peek(0) == '\t' {
				in.wide = (in.wide + 7) / 8 * 8
			}
		}
		s.skipSpace()
		switch s.peek(0) {
		case 0:
			return false
		case '\n':
			s.advance()
		default:
			s.indent(in)
			return true
		}
	}
}

func (s *scanner) indent(in indentation) {
	top := s.indents[len(s.indents)-1]
	consistent := in.narrow > top.narrow
	if in.wide > top.wide {
		s.indents = append(s.indents, in)
		s.emit(indentToken, s.pos(), "")
	} else {
		for in.wide < top.wide {
			s.indents = s.indents[:len(s.indents)-1]
			top = s.indents[len(s.indents)-1]
			s.emit(dedentToken, s.pos(), "")
		}
		if in.wide != top.wide {
			failIndentation(s.pos(), "unindent does not match any outer indentation level")
		}
		consistent = in == top
	}
	if !consistent {
		panic(&Error{s.pos(), "TabError", "inconsistent use of tabs and spaces in indentation"})
	}
}

// skipSpace passes blanks, comments, and line breaks that do not end a statement.
func (s *scanner) skipSpace() {
	for {
		switch c := s.peek(0); {
		case c == ' ', c == '\t', c == '\f', c == '\n' && len(s.brackets) > 0:
			s.advance()
		case c == '\\':
			if s.peek(1) != '\n' {
				Fail(s.pos(), "unexpected character after line continuation character")
			}
			s.at++
			s.advance()
		case c == '#':
			for s.peek(0) != '\n' && s.peek(0) != 0 {
				s.at++
			}
		default:
			return
		}
	}
}

func (s *scanner) token() {
	switch c := s.peek(0); {
	case isDigit(c), c == '.' && isDigit(s.peek(1)):
		s.number()
	case c == '"', c == '\'':
		s.quoted(s.pos(), "")
	case strings.IndexByte("([{", c) >= 0:
		s.open()
	case strings.IndexByte(")]}", c) >= 0:
		s.close()
	default:
		if n := operatorLength(s.src[s.at:]); n > 0 {
			s.take(symbolToken, n)
		} else {
			s.word()
		}
	}
}

func (s *scanner) open() {
	if len(s.brackets) == MaxNesting {
		Fail(s.pos(), "more than %d nested brackets", MaxNesting)
	}
	s.take(symbolToken, 1)
	s.brackets = append(s.brackets, s.tokens[len(s.tokens)-1])
}

func (s *scanner) close() {
	c, n := s.peek(0), len(s.brackets)
	if n == 0 {
		Fail(s.pos(), "unmatched '%c'", c)
	}
	if opener := s.brackets[n-1].text; strings.Index("([{", opener) != strings.IndexByte(")]}", c) {
		Fail(s.pos(), "closing parenthesis '%c' does not match opening parenthesis '%s'", c, opener)
	}
	s.brackets = s.brackets[:n-1]
	s.take(symbolToken, 1)
}

func operatorLength(text string) int {
	for n := min(3, len(text)); n > 0; n-- {
		switch text[:n] {
		case "**=", "//=", ">>=", "<<=", "...",
			"**", "//", ">>", "<<", "<=", ">=", "==", "!=", "->", ":=",
			"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@=",
			"+", "-", "*", "/", "%", "&", "|", "^", "@", "~", "<", ">", "=", ".", ",", ":", ";":
			return n
		}
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isKeyword(word string) bool {
	switch word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class",
		"continue", "def", "del", "elif", "else", "except", "finally", "for", "from", "global",
		"if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return",
		"try", "while", "with", "yield":
		return true
	}
	return false
}

// wordLength returns the length of the identifier that text starts with.
func wordLength(text string) int {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc)) {
			return i
		}
	}
	return len(text)
}

// IsIdentifier reports whether name can name a variable.
func IsIdentifier(name string) bool {
	return name != "" && wordLength(name) == len(name) && !isKeyword(name)
}

func (s *scanner) word() {
	n := wordLength(s.src[s.at:])
	if n == 0 {
		r, _ := utf8.DecodeRuneInString(s.src[s.at:])
		Fail(s.pos(), "invalid character %q (%U)", r, r)
	}
	word := s.src[s.at : s.at+n]
	if quote := s.peek(n); quote == '"' || quote == '\'' {
		switch prefix := strings.ToLower(word); prefix {
		case "r", "b", "u", "f", "rb", "br", "rf", "fr":
			pos := s.pos()
			s.at += n
			s.quoted(pos, prefix)
			return
		}
	}
	if isKeyword(word) {
		s.take(symbolToken, n)
	} else {
		s.take(nameToken, n)
	}
}

// number emits the extent of a numeric literal; numberValue checks its form.
func (s *scanner) number() {
	n := 0
	skip := func(set string) {
		for strings.IndexByte(set, s.peek(n)) >= 0 {
			n++
		}
	}
	const digits = "0123456789_"
	if s.peek(0) == '0' && strings.IndexByte("xXoObB", s.peek(1)) >= 0 {
		n = 2
		skip(digits + "abcdefABCDEF")
	} else {
		skip(digits)
		if s.peek(n) == '.' {
			n++
			skip(digits)
		}
		if next := s.peek(n + 1); s.peek(n)|0x20 == 'e' && (isDigit(next) || next == '+' || next == '-') {
			n += 2
			skip(digits)
		}
		if s.peek(n)|0x20 == 'j' {
			n++
		}
	}
	if rest := s.src[s.at+n:]; wordLength(rest) > 0 && !isKeyword(rest[:wordLength(rest)]) {
		Fail(s.pos(), "invalid number literal")
	}
	s.take(numberToken, n)
}
