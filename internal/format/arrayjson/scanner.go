package arrayjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// maxDepth leaves room for the most axes, within a few records.
const maxDepth = 200

// A scanner reads JSON as it arrives, and the NaN and Infinity that Python writes. Package
// encoding/json takes neither, and holds each value whole.
type scanner struct {
	env    *core.Env
	source io.Reader // nil after its end
	buffer []byte
	rest   []byte // the end of buffer, which is yet to be read
	line   int
	depth  int
	keys   []byte // of the objects around the next token, one after another

	chars int     // of the tokens so far
	copy  *[]byte // if set, it receives them
}

func newScanner(env *core.Env, r io.Reader) *scanner {
	return &scanner{env: env, source: r, buffer: make([]byte, 512), line: 1}
}

func (s *scanner) fail(format string, args ...any) { failAt(s.line, format, args...) }

func failAt(line int, format string, args ...any) {
	fault.Raise(fault.Format, "JSON, line %d: %s", line, fmt.Sprintf(format, args...))
}

// fill lengthens rest, and reports false at the end of the text.
func (s *scanner) fill() bool {
	const fullBuffer = 64 << 10
	if s.source == nil {
		return false
	}
	s.env.Poll()
	if len(s.buffer) < fullBuffer || 2*len(s.rest) > len(s.buffer) {
		s.buffer = core.Make[byte](s.env, 2*len(s.buffer))
	}
	kept := len(s.rest)
	if kept > 0 && &s.rest[0] != &s.buffer[0] {
		copy(s.buffer, s.rest)
	}
	n, err := io.ReadAtLeast(s.source, s.buffer[kept:], 1)
	if s.rest = s.buffer[:kept+n]; errors.Is(err, io.EOF) {
		s.source = nil
		return false
	}
	fault.Check(err)
	return true
}

// peek returns the first byte of the next token, and false at the end of the text.
func (s *scanner) peek() (byte, bool) {
	for len(s.rest) > 0 || s.fill() {
		switch b := s.rest[0]; b {
		case '\n':
			s.line++
		case ' ', '\t', '\r':
		default:
			return b, true
		}
		s.rest = s.rest[1:]
	}
	return 0, false
}

func (s *scanner) at(b byte) bool {
	next, _ := s.peek()
	return next == b
}

// take returns the next n bytes, which last until the next token is read.
func (s *scanner) take(n int) string {
	token := s.rest[:n]
	s.rest, s.chars = s.rest[n:], s.chars+n
	if s.copy != nil {
		*s.copy = append(*s.copy, token...)
	}
	return unsafe.String(&token[0], n)
}

func (s *scanner) accept(b byte) bool {
	ok := s.at(b)
	if ok {
		s.take(1)
	}
	return ok
}

func (s *scanner) unexpected(wanted string) {
	b, more := s.peek()
	switch {
	case !more:
		s.fail("the text ends where %s should be", wanted)
	case b == '/' || b == '#':
		s.fail("comments are not allowed")
	}
	found, _, _ := bytes.Cut(s.rest, []byte("\n"))
	s.fail("found %.20q where %s should be", found, wanted)
}

// each calls visit before each item of the list or object that starts here.
func (s *scanner) each(closer byte, visit func()) {
	if s.depth++; s.depth > maxDepth {
		s.fail("the nesting is deeper than %d", maxDepth)
	}
	if !s.accept(closer - ']' + '[') { // braces are as far apart as brackets
		s.unexpected("a list or an object")
	}
	for more := !s.at(closer); more; {
		visit()
		if more = s.accept(','); more && s.at(closer) {
			s.fail("a comma follows the last item")
		}
	}
	if !s.accept(closer) {
		s.unexpected(fmt.Sprintf("a comma or %q", closer))
	}
	s.depth--
}

// items calls visit to read each item of the list that starts here, and returns their number.
func (s *scanner) items(visit func(i int)) (n int) {
	s.each(']', func() {
		visit(n)
		n++
	})
	return n
}

// members calls visit to read each value of the object that starts here. The key lasts until then.
func (s *scanner) members(visit func(key string)) {
	outer := len(s.keys)
	s.each('}', func() {
		if !s.at('"') {
			s.unexpected("a key in double quotes")
		}
		if s.keys = append(s.keys[:outer], s.text()...); !s.accept(':') {
			s.unexpected("a colon")
		}
		visit(unsafe.String(unsafe.SliceData(s.keys[outer:]), len(s.keys)-outer))
	})
	s.keys = s.keys[:outer]
}

// A kind is one of the types of JSON's values.
type kind uint8

const (
	null kind = iota
	boolean
	number
	text
	list
	object
	numKinds
)

// next returns the kind of the next value. It reads any but a list or an object, whose token is empty.
func (s *scanner) next() (k kind, token string) {
	switch b, _ := s.peek(); b {
	case '[':
		return list, ""
	case '{':
		return object, ""
	case '"':
		return text, s.text()
	}
	n := 0
	for (n < len(s.rest) || s.fill()) && (s.rest[n]|0x20-'a' < 26 || s.rest[n]-'0' <= 9 || s.rest[n] == '.' || s.rest[n] == '-' || s.rest[n] == '+') {
		n++
	}
	switch word := unsafe.String(unsafe.SliceData(s.rest), n); {
	case isNumber(word), word == infinity, word == "-"+infinity:
		k = number
	case word == "true", word == "false":
		k = boolean
	case word != "null" && word != nan:
		s.unexpected("a value")
	}
	return k, s.take(n)
}

func isNumber(word string) bool {
	skipDigits := func() (n int) {
		for n < len(word) && word[n]-'0' <= 9 {
			n++
		}
		word = word[n:]
		return n
	}
	word = strings.TrimPrefix(word, "-")
	leadingZero := strings.HasPrefix(word, "0")
	if n := skipDigits(); n == 0 || n > 1 && leadingZero {
		return false
	}
	if word != "" && word[0] == '.' {
		if word = word[1:]; skipDigits() == 0 {
			return false
		}
	}
	if len(word) > 1 && word[0]|0x20 == 'e' {
		if word = word[1:]; word[0] == '-' || word[0] == '+' {
			word = word[1:]
		}
		return skipDigits() > 0 && word == ""
	}
	return word == ""
}

// text reads the string that starts here.
func (s *scanner) text() string {
	n, isPlain := 1, true
	for escaped := false; ; n++ {
		if n == len(s.rest) && !s.fill() || s.rest[n] == '\n' {
			s.fail("a quote opens here and is never closed")
		}
		b := s.rest[n]
		if b == '"' && !escaped {
			break
		}
		escaped = b == '\\' && !escaped
		isPlain = isPlain && b >= ' ' && !escaped
	}
	literal := s.take(n + 1)
	if !utf8.ValidString(literal) {
		s.fail("%.40q is not UTF-8 text", literal[1:n])
	}
	if isPlain {
		return literal[1:n]
	}
	var decoded string
	if err := json.Unmarshal([]byte(literal), &decoded); err != nil {
		s.fail("%v", err)
	}
	return decoded
}

func (s *scanner) skip() { s.skipRest(s.next()) }

// skipRest passes over what next has left of a value.
func (s *scanner) skipRest(k kind, _ string) {
	switch k {
	case list:
		s.items(func(int) { s.skip() })
	case object:
		s.members(func(string) { s.skip() })
	}
}

// spelling returns a value that next has begun, as JSON without spaces.
func (s *scanner) spelling(k kind, token string) string {
	if k != list && k != object {
		return token
	}
	var tokens []byte
	s.copy = &tokens
	s.skipRest(k, token)
	s.copy = nil
	return string(tokens)
}
