package pattern

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Error is a mistake in a pattern. Pos counts characters, and is -1 if the mistake has no place.
type Error struct {
	Message string
	Pos     int
}

func (e *Error) Error() string { return e.Message }

const (
	unbounded = 1<<31 - 1
	maxDepth  = 200
)

type kind uint8

const (
	sequence kind = iota
	choice
	single // one character of a class
	anchor
	group
	repeat
	reference
	look
	atomic
	condition
)

type greed uint8

const (
	greedy greed = iota
	lazy
	possessive
)

// A node is a part of a parsed pattern.
type node struct {
	kind     kind
	parts    []*node
	class    *class
	index    int // of a group
	min, max int // of a repeat
	greed    greed
	at       rune // the anchor: one of ^ $ A Z b B
	flags    Flags
	behind   bool
	negated  bool
}

type parser struct {
	text    []rune
	pos     int
	depth   int
	flags   Flags
	bytes   bool
	groups  []*node // nil while open
	names   []Name
	indexes map[string]int
	tested  []*node // the conditions, whose groups may come later
}

func (p *parser) fail(pos int, format string, args ...any) {
	panic(&Error{fmt.Sprintf(format, args...), pos})
}

func (p *parser) ended() bool { return p.pos >= len(p.text) }

func (p *parser) peek(among string) bool {
	return !p.ended() && strings.ContainsRune(among, p.text[p.pos])
}

func (p *parser) accept(among string) bool {
	ok := p.peek(among)
	if ok {
		p.pos++
	}
	return ok
}

func (p *parser) next() rune {
	if p.ended() {
		p.fail(p.pos, "unexpected end of pattern")
	}
	p.pos++
	return p.text[p.pos-1]
}

// span takes up to most characters that are among the given ones.
func (p *parser) span(among string, most int) string {
	start := p.pos
	for p.pos-start < most && p.accept(among) {
	}
	return string(p.text[start:p.pos])
}

func (p *parser) alternatives() *node {
	if p.depth++; p.depth > maxDepth {
		p.fail(p.pos, "the pattern is nested more than %d deep", maxDepth)
	}
	n := &node{kind: choice, parts: []*node{p.sequence()}}
	for p.accept("|") {
		n.parts = append(n.parts, p.sequence())
	}
	p.depth--
	return n
}

func (p *parser) sequence() *node {
	s := &node{kind: sequence}
	for !p.ended() && !p.peek("|)") {
		start := p.pos
		if p.flags&Verbose != 0 && p.skipBlank() {
			continue
		}
		least, most, quantified := p.quantifier()
		if !quantified {
			if n := p.atom(len(s.parts) == 0); n != nil {
				s.parts = append(s.parts, n)
			}
			continue
		}
		last := len(s.parts) - 1
		if last < 0 || s.parts[last].kind == anchor {
			p.fail(start, "nothing to repeat")
		} else if s.parts[last].kind == repeat {
			p.fail(start, "multiple repeat")
		}
		n := &node{kind: repeat, parts: []*node{s.parts[last]}, min: least, max: most}
		if p.accept("?") {
			n.greed = lazy
		} else if p.accept("+") {
			n.greed = possessive
		}
		s.parts[last] = n
	}
	return s
}

func (p *parser) skipBlank() bool {
	if !p.peek("#") {
		return p.accept(" \t\n\r\v\f")
	}
	for !p.ended() && p.next() != '\n' {
	}
	return true
}

const (
	digits      = "0123456789"
	octalDigits = "01234567"
)

func (p *parser) quantifier() (least, most int, ok bool) {
	start := p.pos
	switch {
	case p.accept("*"):
		return 0, unbounded, true
	case p.accept("+"):
		return 1, unbounded, true
	case p.accept("?"):
		return 0, 1, true
	case !p.accept("{"):
		return 0, 0, false
	}
	low := p.span(digits, unbounded)
	high := low
	if p.accept(",") {
		high = p.span(digits, unbounded)
	}
	if p.pos == start+1 || !p.accept("}") { // a literal brace
		p.pos = start
		return 0, 0, false
	}
	number := func(text string, fallback int) int {
		n, err := strconv.ParseInt(text, 10, 32)
		if text == "" {
			return fallback
		} else if err != nil {
			p.fail(-1, "the repetition number is too large")
		}
		return int(n)
	}
	if least, most = number(low, 0), number(high, unbounded); most < least {
		p.fail(start+1, "min repeat greater than max repeat")
	}
	return least, most, true
}

// atom returns nil for a comment or the pattern's flags.
func (p *parser) atom(first bool) *node {
	switch c := p.next(); c {
	case '(':
		return p.parenthesis(first)
	case '[':
		return p.single(p.bracket())
	case '.':
		if p.flags&DotAll != 0 {
			return p.single(&class{negated: true})
		}
		return p.single(&class{negated: true, ranges: [][2]rune{{'\n', '\n'}}})
	case '^', '$':
		return &node{kind: anchor, at: c, flags: p.flags}
	case '\\':
		return p.escape()
	default:
		return p.single(literal(c))
	}
}

func (p *parser) single(c *class) *node {
	c.finish(p.flags&IgnoreCase != 0, p.bytes || p.flags&ASCII != 0)
	return &node{kind: single, class: c}
}

func (p *parser) escape() *node {
	start := p.pos - 1
	switch {
	case p.peek("AZbB"):
		return &node{kind: anchor, at: p.next(), flags: p.flags}
	case p.peek(categories):
		return p.single(&class{categories: string(p.next())})
	case p.peek(digits[1:]):
		if len(p.span(octalDigits, 3)) < 3 {
			p.pos = start + 1
			index, _ := strconv.Atoi(p.span(digits, 2))
			if index > len(p.groups) {
				p.fail(start+1, "invalid group reference %d", index)
			}
			return p.reference(index, start)
		}
		p.pos = start + 1
	}
	return p.single(literal(p.escapedCharacter()))
}

func (p *parser) reference(index, pos int) *node {
	if p.groups[index-1] == nil {
		p.fail(pos, "cannot refer to an open group")
	}
	return &node{kind: reference, index: index, flags: p.flags}
}

// escapedCharacter reads what follows a backslash.
func (p *parser) escapedCharacter() rune {
	start := p.pos - 1
	if p.ended() {
		p.fail(start, "bad escape (end of pattern)")
	}
	if octal := p.span(octalDigits, 3); octal != "" {
		code, err := strconv.ParseUint(octal, 8, 8)
		if err != nil {
			p.fail(start, `octal escape value \%s outside of range 0-0o377`, octal)
		}
		return rune(code)
	}
	c := p.next()
	if i := strings.IndexRune("abfnrtv", c); i >= 0 {
		return rune("\a\b\f\n\r\t\v"[i])
	}
	if i := strings.IndexRune("xuU", c); i == 0 || i > 0 && !p.bytes {
		hex := p.span(digits+"abcdefABCDEF", 2<<i)
		code, _ := strconv.ParseUint(hex, 16, 32)
		if len(hex) < 2<<i {
			p.fail(start, `incomplete escape \%c%s`, c, hex)
		} else if code > unicode.MaxRune {
			p.fail(start, `bad escape \%c%s`, c, hex)
		}
		return rune(code)
	}
	if c == 'N' && !p.bytes {
		p.fail(start, `\N{name} is not supported; give the character or its code`)
	}
	if c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
		p.fail(start, `bad escape \%c`, c)
	}
	return c
}

func (p *parser) bracket() *class {
	start := p.pos - 1
	c := &class{negated: p.accept("^")}
	// member returns -1 for a category, which it adds itself.
	member := func() rune {
		switch {
		case p.ended():
			p.fail(start, "unterminated character set")
		case !p.accept(`\`):
			return p.next()
		case p.peek(categories):
			if letter := p.next(); !strings.ContainsRune(c.categories, letter) {
				c.categories += string(letter)
			}
			return -1
		}
		return p.escapedCharacter()
	}
	for first := true; first || !p.accept("]"); first = false {
		from := p.pos
		low := member()
		high := low
		if p.peek("-") && p.pos+1 < len(p.text) && p.text[p.pos+1] != ']' {
			p.pos++
			if high = member(); low < 0 || high < low {
				p.fail(from, "bad character range %s", string(p.text[from:p.pos]))
			}
		}
		if low >= 0 {
			c.ranges = append(c.ranges, [2]rune{low, high})
		}
	}
	return c
}
