package syntax

import "slices"

// Patterns of a match statement. Any other expression in their place is a value to compare with.
type (
	// Capture is "Pattern as Target". Either may be nil: a name has no Pattern, and _ has neither.
	Capture struct {
		Pos
		Pattern Node
		Target  *Name
	}
	// Alternatives is Patterns[0] | Patterns[1] | ….
	Alternatives struct {
		Pos
		Patterns []Node
	}
	// SequencePattern is [Items]. The one at Star takes any number of items; Star may be -1.
	SequencePattern struct {
		Pos
		Items []Node
		Star  int
	}
	// MappingPattern is {Keys[0]: Values[0], …, **Rest}. Rest may be nil.
	MappingPattern struct {
		Pos
		Keys   []Expr
		Values []Node
		Rest   Node
	}
	// ClassPattern is Class(Args). The last of Args match the attributes with the given Names.
	ClassPattern struct {
		Pos
		Class Expr
		Args  []Node
		Names []string
	}
)

// Match is a match statement.
type Match struct {
	Pos
	Subject Expr
	Cases   []Case
}

// Case is "case Pattern if Guard". Guard may be nil.
type Case struct {
	Pattern Node
	Guard   Expr
	Body    []Stmt
}

// atMatchStatement tells the statement from a use of the name: only its line ends in a colon.
func (p *parser) atMatchStatement() bool {
	if !p.isWord("match") {
		return false
	}
	rest := p.tokens[p.at:]
	return rest[slices.IndexFunc(rest, func(t token) bool { return t.kind == newlineToken })-1].is(":")
}

func (p *parser) matchStatement() Stmt {
	s := &Match{Pos: p.next().pos, Subject: p.expressions()}
	p.expect(":")
	p.indented(func() {
		if !p.isWord("case") {
			Fail(p.tok.pos, "invalid syntax: expected 'case'")
		}
		if n := len(s.Cases); n > 0 && s.Cases[n-1].Guard == nil && irrefutable(s.Cases[n-1].Pattern) {
			Fail(s.Cases[n-1].Pattern.Position(), "a pattern that matches anything makes remaining patterns unreachable")
		}
		p.next()
		s.Cases = append(s.Cases, Case{p.openPattern(), p.optionalExpression("if"), p.block()})
	})
	return s
}

func irrefutable(pattern Node) bool {
	switch pattern := pattern.(type) {
	case *Capture:
		return pattern.Pattern == nil || irrefutable(pattern.Pattern)
	case *Alternatives:
		return slices.ContainsFunc(pattern.Patterns, irrefutable)
	}
	return false
}

// openPattern parses one pattern, or a sequence of them without brackets.
func (p *parser) openPattern() Node {
	s := &SequencePattern{Pos: p.tok.pos, Star: -1}
	if p.sequenceItem(s); !p.is(",") && s.Star < 0 {
		return s.Items[0]
	}
	for p.accept(",") && !p.is(":") && !p.is("if") && !p.is(")") {
		p.sequenceItem(s)
	}
	return s
}

func (p *parser) sequenceItem(s *SequencePattern) {
	if !p.is("*") {
		s.Items = append(s.Items, p.pattern())
		return
	}
	if pos := p.next().pos; s.Star >= 0 {
		Fail(pos, "multiple starred names in sequence pattern")
	}
	s.Star, s.Items = len(s.Items), append(s.Items, capture(p.name()))
}

func capture(name *Name) *Capture {
	if name.ID == "_" {
		return &Capture{Pos: name.Pos}
	}
	return &Capture{Pos: name.Pos, Target: name}
}

func (p *parser) pattern() Node {
	p.nest()
	defer p.unnest()
	pos := p.tok.pos
	x := p.closedPattern()
	if p.is("|") {
		either := &Alternatives{pos, []Node{x}}
		for p.accept("|") {
			either.Patterns = append(either.Patterns, p.closedPattern())
		}
		x = either
	}
	if p.accept("as") {
		return &Capture{pos, x, p.name()}
	}
	return x
}

func (p *parser) closedPattern() Node {
	switch pos := p.tok.pos; {
	case p.accept("("):
		if p.accept(")") {
			return &SequencePattern{Pos: pos, Star: -1}
		}
		x := p.openPattern()
		p.expect(")")
		return x
	case p.accept("["):
		s := &SequencePattern{Pos: pos, Star: -1}
		p.commaList("]", func() { p.sequenceItem(s) })
		return s
	case p.accept("{"):
		return p.mappingPattern(pos)
	}
	x := p.patternValue()
	if pos := p.tok.pos; p.accept("(") {
		return p.classPattern(pos, x)
	} else if name, ok := x.(*Name); ok {
		return capture(name)
	}
	return x
}

// patternValue parses a literal or a dotted name.
func (p *parser) patternValue() Expr {
	if p.tok.kind == nameToken {
		var x Expr = p.name()
		for p.is(".") {
			x = &Attribute{p.next().pos, x, p.name().ID}
		}
		return x
	}
	x := p.binary(precedence("+"))
	Walk(x, func(n Node) bool {
		switch n.(type) {
		case *Literal, *Unary, *Binary:
		default:
			Fail(n.Position(), "patterns may only match literals and attribute lookups")
		}
		return true
	})
	return x
}

func (p *parser) mappingPattern(pos Pos) Node {
	m := &MappingPattern{Pos: pos}
	p.commaList("}", func() {
		switch {
		case m.Rest != nil:
			p.unexpected()
		case p.accept("**"):
			m.Rest = capture(p.name())
		default:
			m.Keys = append(m.Keys, p.patternValue())
			p.expect(":")
			m.Values = append(m.Values, p.pattern())
		}
	})
	return m
}

func (p *parser) classPattern(pos Pos, class Expr) Node {
	c := &ClassPattern{Pos: pos, Class: class}
	p.commaList(")", func() {
		if p.tok.kind == nameToken && p.following().is("=") {
			c.Names = append(c.Names, p.next().text)
			p.next()
		} else if len(c.Names) > 0 {
			Fail(p.tok.pos, "positional patterns follow keyword patterns")
		}
		c.Args = append(c.Args, p.pattern())
	})
	return c
}

func patternChildren(n Node, each func(...Node)) {
	switch n := n.(type) {
	case *Match:
		each(n.Subject)
		for _, c := range n.Cases {
			each(c.Pattern, c.Guard)
			each(c.Body...)
		}
	case *Capture:
		if each(n.Pattern); n.Target != nil {
			each(n.Target)
		}
	case *Alternatives:
		each(n.Patterns...)
	case *SequencePattern:
		each(n.Items...)
	case *MappingPattern:
		each(n.Keys...)
		each(n.Values...)
		each(n.Rest)
	case *ClassPattern:
		each(n.Class)
		each(n.Args...)
	}
}
