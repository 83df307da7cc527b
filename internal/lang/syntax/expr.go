package syntax

import "slices"

// expressions parses one expression, or a tuple without parentheses.
func (p *parser) expressions() Expr { return p.tupleOf(p.item) }

// yieldOrExpressions is expressions for the places where a yield needs no parentheses.
func (p *parser) yieldOrExpressions() Expr {
	if !p.is("yield") {
		return p.expressions()
	}
	y := &Yield{Pos: p.next().pos}
	if y.From = p.accept("from"); y.From {
		y.X = p.expression()
	} else if p.startsExpression() {
		y.X = p.expressions()
	}
	return y
}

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
		p.next()
		if p.accept("not") {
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
			keywordOnly = true
			if !p.is(",") {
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

// parameter parses a name and its annotation.
func (p *parser) parameter(f *Function, closer string) string {
	name := p.name()
	if name.ID == f.VarArgs || slices.Contains(f.Params, name.ID) {
		Fail(name.Pos, "duplicate argument '%s' in function definition", name.ID)
	}
	if len(f.Params) == maxParameters {
		Fail(name.Pos, "more than %d parameters", maxParameters)
	}
	if closer != ":" && p.accept(":") {
		p.annotate(f, name.ID)
	}
	return name.ID
}
