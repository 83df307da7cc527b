package pattern

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// parenthesis parses what follows "(".
func (p *parser) parenthesis(first bool) *node {
	start := p.pos - 1
	if !p.accept("?") {
		return p.capture(start)
	}
	if p.peek(flagLetters + "-") {
		return p.flagged(start, first)
	}
	switch c := p.next(); {
	case c == ':':
		return p.body(start)
	case c == '>':
		return &node{kind: atomic, parts: []*node{p.body(start)}}
	case c == '=' || c == '!':
		return &node{kind: look, negated: c == '!', parts: []*node{p.body(start)}}
	case c == '<' && p.peek("=!"):
		n := &node{kind: look, behind: true, negated: p.next() == '!'}
		n.parts = []*node{p.body(start)}
		if n.min, n.max = p.width(n.parts[0]); n.min != n.max {
			p.fail(-1, "look-behind requires fixed-width pattern")
		}
		return n
	case c == '#':
		length := slices.Index(p.text[p.pos:], ')')
		if length < 0 {
			p.fail(start, "missing ), unterminated comment")
		}
		p.pos += length + 1
		return nil
	case c == '(':
		return p.condition(start)
	case c == 'P' && p.accept("<"):
		name := p.name('>')
		if !isIdentifier(name) {
			p.fail(start+4, "bad character in group name '%s'", name)
		} else if earlier := p.indexes[name]; earlier > 0 {
			p.fail(start+4, "redefinition of group name '%s' as group %d; was group %d", name, len(p.groups)+1, earlier)
		}
		p.names, p.indexes[name] = append(p.names, Name{name, len(p.groups) + 1}), len(p.groups)+1
		return p.capture(start)
	case c == 'P' && p.accept("="):
		return p.reference(p.named(p.name(')'), start+4), start+4)
	case c == 'P' || c == '<':
		p.next()
	}
	p.fail(start+1, "unknown extension %s", string(p.text[start+1:p.pos]))
	return nil
}

func (p *parser) body(start int) *node {
	n := p.alternatives()
	if !p.accept(")") {
		p.fail(start, "missing ), unterminated subpattern")
	}
	return n
}

func (p *parser) capture(start int) *node {
	p.groups = append(p.groups, nil)
	n := &node{kind: group, index: len(p.groups)}
	n.parts = []*node{p.body(start)}
	n.min, n.max = p.width(n.parts[0])
	p.groups[n.index-1] = n
	return n
}

func (p *parser) name(end rune) string {
	length := slices.Index(p.text[p.pos:], end)
	if length < 0 {
		p.fail(p.pos, "missing %c, unterminated name", end)
	} else if length == 0 {
		p.fail(p.pos, "missing group name")
	}
	p.pos += length + 1
	return string(p.text[p.pos-length-1 : p.pos-1])
}

func (p *parser) named(name string, pos int) int {
	index := p.indexes[name]
	if index == 0 {
		p.fail(pos, "unknown group name '%s'", name)
	}
	return index
}

func isIdentifier(name string) bool {
	for i, c := range name {
		if c != '_' && !unicode.IsLetter(c) && (i == 0 || !unicode.IsDigit(c)) {
			return false
		}
	}
	return true
}

// condition parses (?(group)yes|no).
func (p *parser) condition(start int) *node {
	name := p.name(')')
	index, err := strconv.Atoi(name)
	if err != nil {
		index = p.named(name, start+3)
	} else if index <= 0 {
		p.fail(start+3, "bad group number")
	}
	n := &node{kind: condition, index: index, min: start + 3, parts: p.body(start).parts}
	if len(n.parts) > 2 {
		p.fail(start, "conditional backref with more than two branches")
	} else if len(n.parts) == 1 {
		n.parts = append(n.parts, &node{kind: sequence})
	}
	p.tested = append(p.tested, n)
	return n
}

// flagLetters spell the flags, from the lowest bit but one.
const flagLetters = "iLmsux\x00a"

func (p *parser) letters() (flags Flags) {
	for _, c := range p.span(flagLetters, unbounded) {
		flags |= IgnoreCase << strings.IndexRune(flagLetters, c)
	}
	return flags
}

// flagged parses (?flags) and (?on-off:pattern).
func (p *parser) flagged(start int, first bool) *node {
	outer := p.flags
	on := p.letters()
	if p.flags |= on; on&Unicode != 0 {
		p.flags &^= ASCII
	}
	if p.accept(")") {
		if !first || p.depth > 1 {
			p.fail(start, "global flags not at the start of the expression")
		}
		return nil
	}
	if p.accept("-") {
		p.flags &^= p.letters()
	}
	if !p.accept(":") {
		p.fail(p.pos, "missing -, : or )")
	}
	n := p.body(start)
	p.flags = outer
	return n
}

// width returns the fewest and the most characters that n matches.
func (p *parser) width(n *node) (least, most int) {
	switch n.kind {
	case single:
		return 1, 1
	case anchor, look:
		return 0, 0
	case group, reference:
		if n.kind == reference {
			n = p.groups[n.index-1]
		}
		return n.min, n.max
	case repeat:
		least, most = p.width(n.parts[0])
		return min(least*n.min, unbounded), min(most*n.max, unbounded)
	}
	for i, part := range n.parts {
		if low, high := p.width(part); i == 0 || n.kind == sequence {
			least, most = min(least+low, unbounded), min(most+high, unbounded)
		} else {
			least, most = min(least, low), max(most, high)
		}
	}
	return least, most
}
