package syntax

import "slices"

func (p *parser) primary() Expr {
	x := p.atom()
	for {
		switch pos := p.tok.pos; {
		case p.accept("."):
			x = &Attribute{pos, x, p.name().ID}
		case p.accept("("):
			call := &Call{Pos: pos, Func: x}
			p.commaList(")", func() { p.argument(call) })
			x = call
		case p.accept("["):
			x = &Subscript{pos, x, p.index()}
		default:
			return x
		}
	}
}

func (p *parser) argument(c *Call) {
	switch pos := p.tok.pos; {
	case p.accept("**"):
		c.Keywords = append(c.Keywords, Keyword{X: p.expression()})
	case p.accept("*"):
		c.Args = append(c.Args, &Starred{pos, p.expression()})
	case p.tok.kind == nameToken && p.following().is("="):
		name := p.next().text
		if slices.ContainsFunc(c.Keywords, func(k Keyword) bool { return k.Name == name }) {
			Fail(pos, "keyword argument repeated: %s", name)
		}
		if len(c.Keywords) == maxParameters {
			Fail(pos, "more than %d keyword arguments", maxParameters)
		}
		p.next()
		c.Keywords = append(c.Keywords, Keyword{name, p.expression()})
	case len(c.Keywords) > 0:
		Fail(pos, "positional argument follows keyword argument")
	default:
		x := p.expression()
		if p.is("for") {
			x = p.comprehension(pos, Generator, nil, x)
			if len(c.Args) > 0 || !p.is(")") {
				Fail(pos, "Generator expression must be parenthesized")
			}
		}
		c.Args = append(c.Args, x)
	}
}

// index parses a subscript through its closing bracket.
func (p *parser) index() Expr {
	pos, first := p.tok.pos, p.slice()
	if _, starred := first.(*Starred); !starred && p.accept("]") {
		return first
	}
	return &Sequence{pos, Tuple, p.moreItems(first, "]", p.slice)}
}

func (p *parser) slice() Expr {
	s := &Slice{Pos: p.tok.pos}
	if !p.is(":") {
		s.Start = p.item()
		if !p.is(":") {
			return s.Start
		}
	}
	p.next()
	if p.startsExpression() {
		s.Stop = p.expression()
	}
	if p.accept(":") && p.startsExpression() {
		s.Step = p.expression()
	}
	return s
}

// moreItems parses the rest of a bracketed list.
func (p *parser) moreItems(first Expr, closer string, item func() Expr) []Expr {
	items := []Expr{first}
	if !p.is(closer) && !p.accept(",") {
		Fail(p.tok.pos, "invalid syntax: expected ',' or '%s'", closer)
	}
	p.commaList(closer, func() { items = append(items, item()) })
	return items
}

func (p *parser) atom() Expr {
	switch pos := p.tok.pos; {
	case p.tok.kind == nameToken:
		return p.name()
	case p.tok.kind == numberToken:
		return &Literal{pos, numberValue(p.next())}
	case p.tok.kind == stringToken, p.tok.kind == bytesToken, p.tok.kind == fstringStart:
		return p.strings()
	case p.accept("None"):
		return &Literal{pos, nil}
	case p.is("True"), p.is("False"):
		return &Literal{pos, p.next().text == "True"}
	case p.accept("..."):
		return &Literal{pos, Ellipsis{}}
	case p.accept("("):
		if p.is("yield") {
			x := p.yieldOrExpressions()
			p.expect(")")
			return x
		}
		return p.display(pos, Tuple, Generator, ")")
	case p.accept("["):
		return p.display(pos, List, List, "]")
	case p.accept("{"):
		if p.is("}") || p.is("**") {
			return p.dict(&DictDisplay{Pos: pos})
		}
		return p.display(pos, Set, Set, "}")
	}
	p.unexpected()
	return nil
}

// display parses what follows an opening bracket: items, or a comprehension.
func (p *parser) display(pos Pos, plain, comprehended Container, closer string) Expr {
	if p.accept(closer) {
		return &Sequence{Pos: pos, Kind: plain}
	}
	var key Expr
	first := p.item()
	if plain == Set && p.accept(":") {
		key, first, comprehended = first, p.expression(), Dict
	}
	switch {
	case p.is("for"):
		c := p.comprehension(pos, comprehended, key, first)
		p.expect(closer)
		return c
	case key != nil:
		if !p.is("}") {
			p.expect(",")
		}
		return p.dict(&DictDisplay{pos, []Expr{key}, []Expr{first}})
	case plain == Tuple && p.accept(")"):
		return first
	}
	return &Sequence{pos, plain, p.moreItems(first, closer, p.item)}
}

func (p *parser) dict(d *DictDisplay) Expr {
	p.commaList("}", func() {
		var key Expr
		if !p.accept("**") {
			key = p.expression()
			p.expect(":")
		}
		d.Keys, d.Values = append(d.Keys, key), append(d.Values, p.expression())
	})
	return d
}

func (p *parser) comprehension(pos Pos, kind Container, key, item Expr) Expr {
	c := &Comprehension{Pos: pos, Kind: kind, Key: key, Item: item}
	for p.accept("for") {
		p.nest()
		clause := Clause{Target: p.loopTarget(), Iter: p.disjunction()}
		for p.accept("if") {
			clause.Tests = append(clause.Tests, p.disjunction())
		}
		c.Clauses = append(c.Clauses, clause)
	}
	p.nesting -= len(c.Clauses)
	return c
}

// loopTarget parses what lies between "for" and "in", and the "in".
func (p *parser) loopTarget() Expr {
	target := p.tupleOf(func() Expr {
		if p.is("*") {
			return p.item()
		}
		return p.primary()
	})
	p.expect("in")
	return assignable(target)
}

const maxParameters = 1000
