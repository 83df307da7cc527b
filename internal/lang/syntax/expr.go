package syntax

import "slices"

// expressions parses one expression, or a tuple without parentheses.
func (p *parser) expressions() Expr { return p.tupleOf(p.item) }

func (p *parser) tupleOf(item func() Expr) Expr {
	pos, first := p.tok.pos, item()
	if !p.is(",") {
		return first
	}
	items := []Expr{first}
	for p.accept(",") && p.startsExpression() {
		items = append(items, item())
	}
	return &Sequence{pos, Tuple, items}
}

func (p *parser) startsExpression() bool {
	switch p.tok.kind {
	case nameToken, numberToken, stringToken, bytesToken, fstringStart:
		return true
	case symbolToken:
		switch p.tok.text {
		case "(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "None", "True", "False", "yield", "await":
			return true
		}
	}
	return false
}

// item parses an entry of a display, which may be starred.
func (p *parser) item() Expr {
	if p.is("*") {
		return &Starred{p.next().pos, p.binary(1)}
	}
	return p.expression()
}

func (p *parser) expression() Expr {
	p.nest()
	defer p.unnest()
	if p.is("lambda") {
		f := &Function{Pos: p.next().pos, Name: "<lambda>"}
		p.parameters(f, ":")
		f.Body = []Stmt{&Return{p.tok.pos, p.expression()}}
		return f
	}
	if p.tok.kind == nameToken && p.following().is(":=") {
		target := p.name()
		return &Walrus{p.next().pos, target, p.expression()}
	}
	x := p.disjunction()
	if !p.is("if") {
		return x
	}
	pos, test := p.next().pos, p.disjunction()
	p.expect("else")
	return &Conditional{pos, test, x, p.expression()}
}

func (p *parser) disjunction() Expr { return p.logical("or", p.conjunction) }
func (p *parser) conjunction() Expr { return p.logical("and", p.inversion) }

func (p *parser) logical(op string, operand func() Expr) Expr {
	x := operand()
	for p.is(op) {
		x = &Logical{p.next().pos, op, x, operand()}
	}
	return x
}

func (p *parser) inversion() Expr {
	if !p.is("not") {
		return p.comparison()
	}
	p.nest()
	defer p.unnest()
	return &Unary{p.next().pos, "not", p.inversion()}
}

func (p *parser) comparison() Expr {
	x := p.binary(1)
	pos, op := p.tok.pos, p.comparator()
	if op == "" {
		return x
	}
	c := &Compare{Pos: pos, Operands: []Expr{x}}
	for ; op != ""; op = p.comparator() {
		c.Ops = append(c.Ops, op)
		c.Operands = append(c.Operands, p.binary(1))
	}
	return c
}

// comparator consumes a comparison operator, if there is one.
func (p *parser) comparator() string {
	if p.tok.kind != symbolToken {
		return ""
	}
	switch p.tok.text {
	case "<", "<=", ">", ">=", "==", "!=", "in":
		return p.next().text
	case "is":
		if p.next(); p.accept("not") {
			return "is not"
		}
		return "is"
	case "not":
		p.next()
		p.expect("in")
		return "not in"
	}
	return ""
}

// precedence ranks the left-associative operators from 1; it is 0 for other text.
func precedence(op string) int {
	switch op {
	case "|":
		return 1
	case "^":
		return 2
	case "&":
		return 3
	case "<<", ">>":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "//", "%", "@":
		return 6
	}
	return 0
}

func (p *parser) binary(lowest int) Expr {
	x := p.factor()
	for p.tok.kind == symbolToken && precedence(p.tok.text) >= lowest {
		op := p.next()
		x = &Binary{op.pos, op.text, x, p.binary(precedence(op.text) + 1)}
	}
	return x
}

func (p *parser) factor() Expr {
	if p.is("-") || p.is("+") || p.is("~") {
		return negated(p.next(), p.nestedFactor())
	}
	x := p.primary()
	if p.is("**") {
		return &Binary{p.next().pos, "**", x, p.nestedFactor()}
	}
	return x
}

func (p *parser) nestedFactor() Expr {
	p.nest()
	defer p.unnest()
	return p.factor()
}

// negated applies a prefix operator, folding a minus sign into a real literal.
func negated(op token, x Expr) Expr {
	if literal, ok := x.(*Literal); ok && op.text == "-" {
		switch v := literal.Value.(type) {
		case int:
			return &Literal{op.pos, -v}
		case float64:
			return &Literal{op.pos, -v}
		}
	}
	return &Unary{op.pos, op.text, x}
}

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
		name := p.name().ID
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
			if x = p.comprehension(pos, Generator, nil, x); len(c.Args) > 0 || !p.is(")") {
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
		if s.Start = p.item(); !p.is(":") {
			return s.Start
		}
	}
	if p.next(); p.startsExpression() {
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

// parameters parses a parameter list through its closing symbol.
func (p *parser) parameters(f *Function, closer string) {
	keywordOnly := false
	p.commaList(closer, func() {
		switch pos := p.tok.pos; {
		case f.VarKeywords != "":
			Fail(pos, "parameters cannot follow **%s", f.VarKeywords)
		case p.accept("**"):
			f.VarKeywords = p.parameter(f, closer)
		case !keywordOnly && p.accept("/"):
			f.PositionalOnly = len(f.Params)
		case !keywordOnly && p.accept("*"):
			if keywordOnly = true; !p.is(",") {
				f.VarArgs = p.parameter(f, closer)
			}
		default:
			f.Params = append(f.Params, p.parameter(f, closer))
			var preset Expr
			if p.accept("=") {
				preset = p.expression()
			}
			if !keywordOnly {
				if preset == nil && f.Positional > 0 && f.Defaults[f.Positional-1] != nil {
					Fail(pos, "parameter without a default follows parameter with a default")
				}
				f.Positional++
			}
			f.Defaults = append(f.Defaults, preset)
		}
	})
}

// parameter parses a name and skips its annotation.
func (p *parser) parameter(f *Function, closer string) string {
	name := p.name()
	if name.ID == f.VarArgs || slices.Contains(f.Params, name.ID) {
		Fail(name.Pos, "duplicate argument '%s' in function definition", name.ID)
	}
	if len(f.Params) == maxParameters {
		Fail(name.Pos, "more than %d parameters", maxParameters)
	}
	if closer != ":" && p.accept(":") {
		p.expression()
	}
	return name.ID
}
