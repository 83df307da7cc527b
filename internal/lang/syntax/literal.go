package syntax

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"
)

func numberValue(t token) any {
	text := strings.ToLower(t.text)
	based := strings.ContainsAny(text, "xob")
	if !based && strings.ContainsAny(text, ".ej") {
		digits, imaginary := strings.CutSuffix(text, "j")
		f, err := strconv.ParseFloat(digits, 64)
		if errors.Is(err, strconv.ErrSyntax) {
			Fail(t.pos, "invalid number literal")
		}
		if imaginary {
			return complex(0, f)
		}
		return f
	}
	if !based && text[0] == '0' && strings.Trim(text, "0_") != "" {
		Fail(t.pos, "leading zeros in decimal integer literals are not permitted")
	}
	n, err := strconv.ParseUint(text, 0, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return HugeInt(t.text)
	case err != nil:
		Fail(t.pos, "invalid number literal")
	case n > math.MaxInt64:
		return uint(n)
	}
	return int(n)
}

// A quoting is the form of a string literal.
type quoting struct {
	pos                Pos
	quote              string
	raw, bytes, format bool
}

// quoted scans a string literal from its opening quote.
func (s *scanner) quoted(pos Pos, prefix string) {
	q := quoting{
		pos: pos, quote: s.src[s.at : s.at+1],
		raw: strings.Contains(prefix, "r"), bytes: strings.Contains(prefix, "b"), format: strings.Contains(prefix, "f"),
	}
	if s.peek(1) == s.peek(0) && s.peek(2) == s.peek(0) {
		q.quote = s.src[s.at : s.at+3]
	}
	s.at += len(q.quote)
	switch {
	case q.format:
		s.emit(fstringStart, pos, "")
		s.template(q, false)
		if s.peek(0) == '}' {
			Fail(s.pos(), "f-string: single '}' is not allowed")
		}
		s.emit(fstringEnd, s.pos(), "")
	case q.bytes:
		s.emit(bytesToken, pos, s.characters(q, false))
	default:
		s.emit(stringToken, pos, s.characters(q, false))
	}
	s.at += len(q.quote)
}

// characters decodes text up to the closing quote or, in an f-string, a brace.
func (s *scanner) characters(q quoting, inSpec bool) string {
	var text []byte
	for !strings.HasPrefix(s.src[s.at:], q.quote) {
		switch c := s.peek(0); {
		case c == 0, c == '\n' && len(q.quote) == 1:
			Fail(q.pos, "unterminated string literal")
		case c >= utf8.RuneSelf && q.bytes:
			Fail(q.pos, "bytes can only contain ASCII literal characters")
		case c == '\\':
			text = s.escape(q, text)
		case q.format && (c == '{' || c == '}'):
			if inSpec || s.peek(1) != c {
				return string(text)
			}
			text = append(text, c)
			s.at += 2
		default:
			text = append(text, c)
			s.advance()
		}
	}
	return string(text)
}

func (s *scanner) escape(q quoting, text []byte) []byte {
	s.at++
	c := s.peek(0)
	simple := strings.IndexByte("\n\\'\"abfnrtv", c)
	switch {
	case simple >= 0:
		s.advance()
		if q.raw {
			return append(text, '\\', c)
		}
		if c == '\n' {
			return text
		}
		return append(text, "\n\\'\"\a\b\f\n\r\t\v"[simple])
	case q.raw:
	case '0' <= c && c <= '7':
		n := 1
		for n < 3 && '0' <= s.peek(n) && s.peek(n) <= '7' {
			n++
		}
		return s.numericEscape(q, text, n, 8)
	case c == 'x', !q.bytes && c|0x20 == 'u':
		s.at++
		return s.numericEscape(q, text, 2<<strings.IndexByte("xuU", c), 16)
	case c == 'N' && !q.bytes:
		return s.namedEscape(text)
	}
	return append(text, '\\')
}

// runesByName takes some milliseconds to make, and few scripts need it.
var runesByName = sync.OnceValue(func() map[string]rune {
	runes := map[string]rune{}
	for r := range rune(0x20000) { // the later planes hold no named characters that a script would want
		if name := runenames.Name(r); name != "" && name[0] != '<' {
			runes[name] = r
		}
	}
	return runes
})

// namedEscape scans N{name}.
func (s *scanner) namedEscape(text []byte) []byte {
	const longest = 100
	name, _, closed := strings.Cut(s.src[s.at:min(s.at+longest, len(s.src))], "}")
	r, known := runesByName()[strings.TrimPrefix(strings.ToUpper(name), "N{")]
	if !closed || !known || s.peek(1) != '{' {
		Fail(s.pos(), `unknown Unicode character name in a \N escape`)
	}
	s.at += len(name) + 1
	return utf8.AppendRune(text, r)
}

func (s *scanner) numericEscape(q quoting, text []byte, digits, base int) []byte {
	code, err := strconv.ParseUint(s.src[s.at:min(s.at+digits, len(s.src))], base, 32)
	if err != nil || s.at+digits > len(s.src) || code > unicode.MaxRune {
		Fail(s.pos(), "invalid escape sequence in a string")
	}
	s.at += digits
	if q.bytes {
		return append(text, byte(code))
	}
	return utf8.AppendRune(text, rune(code))
}

// template scans the text and the fields of an f-string, or of a format specification.
func (s *scanner) template(q quoting, inSpec bool) {
	for {
		pos := s.pos()
		if text := s.characters(q, inSpec); text != "" {
			s.emit(stringToken, pos, text)
		}
		if s.peek(0) != '{' {
			return
		}
		s.field(q)
	}
}

// field emits "{", an expression, any of ("=", its source), ("!", a name) and
// (":", a template), and "}".
func (s *scanner) field(q quoting) {
	s.open()
	start, depth := s.at, len(s.brackets)
	for s.skipSpace(); s.peek(0) != 0 && (len(s.brackets) > depth || !s.atFieldSuffix()); s.skipSpace() {
		s.token()
	}
	if s.peek(0) == '=' {
		s.take(symbolToken, 1)
		s.skipSpace()
		s.emit(stringToken, s.pos(), s.src[start:s.at])
	}
	if s.peek(0) == '!' {
		s.take(symbolToken, 1)
		s.take(nameToken, wordLength(s.src[s.at:]))
		s.skipSpace()
	}
	if s.peek(0) == ':' {
		s.take(symbolToken, 1)
		s.template(q, true)
	}
	if s.peek(0) != '}' {
		Fail(q.pos, "f-string: expecting '}'")
	}
	s.close()
}

func (s *scanner) atFieldSuffix() bool {
	c := s.peek(0)
	return c == '}' || c == ':' || (c == '=' || c == '!') && s.peek(1) != '='
}

// strings parses adjacent string literals as one.
func (p *parser) strings() Expr {
	first := p.tok
	var parts []Expr
	for p.tok.kind == stringToken || p.tok.kind == bytesToken || p.tok.kind == fstringStart {
		if (p.tok.kind == bytesToken) != (first.kind == bytesToken) {
			Fail(p.tok.pos, "cannot mix bytes and nonbytes literals")
		}
		if t := p.next(); t.kind == fstringStart {
			parts = append(parts, p.template()...)
			p.next()
		} else {
			parts = append(parts, &Literal{t.pos, t.text})
		}
	}
	joined := join(first.pos, parts)
	if first.kind == bytesToken {
		return &Literal{first.pos, Bytes(joined.(*Literal).Value.(string))}
	}
	return joined
}

// join returns a literal if all the parts are literals, and otherwise an f-string.
func join(pos Pos, parts []Expr) Expr {
	var text strings.Builder
	for _, part := range parts {
		literal, ok := part.(*Literal)
		if !ok {
			return &FString{pos, parts}
		}
		text.WriteString(literal.Value.(string))
	}
	return &Literal{pos, text.String()}
}

func (p *parser) template() (parts []Expr) {
	for {
		switch {
		case p.tok.kind == stringToken:
			t := p.next()
			parts = append(parts, &Literal{t.pos, t.text})
		case p.is("{"):
			parts = p.field(parts)
		default:
			return parts
		}
	}
}

func (p *parser) field(parts []Expr) []Expr {
	f := &Field{Pos: p.next().pos}
	f.X = p.expressions()
	if p.accept("=") {
		if p.tok.kind != stringToken {
			p.unexpected()
		}
		parts = append(parts, &Literal{f.Pos, p.next().text})
		if p.is("}") {
			f.Conversion = 'r'
		}
	}
	if p.accept("!") {
		t := p.next()
		if t.text != "r" && t.text != "s" && t.text != "a" {
			Fail(t.pos, "f-string: invalid conversion character: expected 's', 'r', or 'a'")
		}
		f.Conversion = t.text[0]
	}
	if p.accept(":") {
		f.Spec = join(f.Pos, p.template())
	}
	p.expect("}")
	return append(parts, f)
}
