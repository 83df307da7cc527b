package syntax

import (
	"slices"
	"strings"
)

// statement appends one compound statement, or one line of simple ones, to body.
func (p *parser) statement(body []Stmt) []Stmt {
	switch pos := p.tok.pos; {
	case p.accept("if"):
		return append(body, p.ifStatement(pos))
	case p.accept("while"):
		return append(body, &While{pos, p.expression(), p.block(), p.optionalBlock("else")})
	case p.accept("for"):
		return append(body, &For{pos, p.loopTarget(), p.expressions(), p.block(), p.optionalBlock("else")})
	case p.accept("try"):
		return append(body, p.tryStatement(pos))
	case p.accept("with"):
		return append(body, p.withStatement())
	case p.is("def"), p.is("@"):
		return append(body, p.definition())
	case p.atMatchStatement():
		Fail(pos, "'match' statements are not supported")
	}
	return p.simpleLine(body)
}

// atMatchStatement tells the statement from a use of the name: only its line ends in a colon.
func (p *parser) atMatchStatement() bool {
	if p.tok.kind != nameToken || p.tok.text != "match" {
		return false
	}
	rest := p.tokens[p.at:]
	return rest[slices.IndexFunc(rest, func(t token) bool { return t.kind == newlineToken })-1].is(":")
}

func (p *parser) simpleLine(body []Stmt) []Stmt {
	for {
		body = p.simple(body)
		if !p.accept(";") || p.tok.kind == newlineToken {
			p.endLine()
			return body
		}
	}
}

func (p *parser) endLine() {
	if p.tok.kind != newlineToken {
		p.unexpected()
	}
	p.next()
}

// block parses a colon and the statements that it governs.
func (p *parser) block() (body []Stmt) {
	p.expect(":")
	if p.tok.kind != newlineToken {
		return p.simpleLine(nil)
	}
	p.next()
	if p.tok.kind != indentToken {
		failIndentation(p.tok.pos, "expected an indented block")
	}
	p.nest()
	defer p.unnest()
	for p.next(); p.tok.kind != dedentToken; {
		body = p.statement(body)
	}
	p.next()
	return body
}

func (p *parser) optionalBlock(word string) []Stmt {
	if p.accept(word) {
		return p.block()
	}
	return nil
}

func (p *parser) ifStatement(pos Pos) Stmt {
	first := &If{Pos: pos, Test: p.expression(), Body: p.block()}
	last := first
	for p.is("elif") {
		branch := &If{Pos: p.next().pos, Test: p.expression(), Body: p.block()}
		last.Else, last = []Stmt{branch}, branch
	}
	last.Else = p.optionalBlock("else")
	return first
}

func (p *parser) tryStatement(pos Pos) Stmt {
	s := &Try{Pos: pos, Body: p.block()}
	if !p.is("except") && !p.is("finally") {
		Fail(p.tok.pos, "expected 'except' or 'finally' block")
	}
	for p.is("except") {
		if n := len(s.Handlers); n > 0 && s.Handlers[n-1].Type == nil {
			Fail(s.Handlers[n-1].Pos, "default 'except:' must be last")
		}
		h := Handler{Pos: p.next().pos}
		if p.is("*") {
			Fail(h.Pos, "'except*' is not supported")
		}
		if !p.is(":") {
			h.Type = p.expressions()
			if p.accept("as") {
				h.Target = p.name()
			}
		}
		h.Body = p.block()
		s.Handlers = append(s.Handlers, h)
	}
	s.Else, s.Finally = p.optionalBlock("else"), p.optionalBlock("finally")
	return s
}

func (p *parser) withStatement() Stmt {
	var items []*With
	item := func() {
		w := &With{Pos: p.tok.pos, X: p.expression()}
		if p.accept("as") {
			w.Target = assignable(p.primary())
		}
		items = append(items, w)
	}
	if p.atParenthesizedHeader() && p.accept("(") {
		p.commaList(")", item)
	} else {
		for item(); p.accept(","); {
			item()
		}
	}
	body := p.block()
	for _, w := range slices.Backward(items) {
		w.Body, body = body, []Stmt{w}
	}
	return body[0]
}

// atParenthesizedHeader reports whether a non-empty pair of parentheses reaches to the colon.
func (p *parser) atParenthesizedHeader() bool {
	depth := 0
	for i, t := range p.tokens[p.at:] {
		if t.is("(") {
			depth++
		} else if t.is(")") {
			depth--
		}
		if depth == 0 {
			return i > 1 && p.tokens[p.at+i+1].is(":")
		}
	}
	return false
}

func (p *parser) definition() Stmt {
	var decorators []*Call
	for p.is("@") {
		decorators = append(decorators, &Call{Pos: p.next().pos, Func: p.expression()})
		p.endLine()
	}
	if !p.is("def") {
		p.unexpected()
	}
	pos, name := p.next().pos, p.name()
	f := &Function{Pos: pos, Name: name.ID}
	p.expect("(")
	p.parameters(f, ")")
	if p.accept("->") {
		p.expression()
	}
	f.Body = p.block()
	var x Expr = f
	for _, call := range slices.Backward(decorators) {
		call.Args, x = []Expr{x}, call
	}
	return &Assign{pos, []Expr{name}, x}
}

func (p *parser) simple(body []Stmt) []Stmt {
	switch pos := p.tok.pos; {
	case p.accept("pass"):
		return body
	case p.is("break"), p.is("continue"):
		return append(body, &Jump{pos, p.next().text})
	case p.accept("return"):
		s := &Return{Pos: pos}
		if p.startsExpression() {
			s.X = p.expressions()
		}
		return append(body, s)
	case p.accept("raise"):
		s := &Raise{Pos: pos}
		if p.startsExpression() {
			s.X, s.Cause = p.expression(), p.optionalExpression("from")
		}
		return append(body, s)
	case p.accept("assert"):
		return append(body, &Assert{pos, p.expression(), p.optionalExpression(",")})
	case p.accept("del"):
		return append(body, &Delete{pos, assignable(p.expressions())})
	case p.is("global"), p.is("nonlocal"):
		s := &Declare{pos, p.next().text, []string{p.name().ID}}
		for p.accept(",") {
			s.Names = append(s.Names, p.name().ID)
		}
		return append(body, s)
	case p.accept("import"):
		for body = append(body, p.importModule()); p.accept(","); {
			body = append(body, p.importModule())
		}
		return body
	case p.accept("from"):
		return p.importMembers(body)
	}
	return p.assignment(body)
}

func (p *parser) optionalExpression(after string) Expr {
	if p.accept(after) {
		return p.expression()
	}
	return nil
}

// assignment parses a statement that starts with an expression.
func (p *parser) assignment(body []Stmt) []Stmt {
	pos, x := p.tok.pos, p.expressions()
	op, augmented := strings.CutSuffix(p.tok.text, "=")
	if augmented && p.tok.kind == symbolToken && (op == "**" || precedence(op) > 0) {
		if _, several := x.(*Sequence); several {
			Fail(pos, "illegal expression for augmented assignment")
		}
		p.next()
		return append(body, &AugAssign{pos, op, assignable(x), p.expressions()})
	}
	if annotation := p.optionalExpression(":"); annotation != nil && !p.is("=") {
		assignable(x)
		return body
	}
	var targets []Expr
	for ; p.accept("="); x = p.expressions() {
		targets = append(targets, assignable(x))
	}
	if targets != nil {
		return append(body, &Assign{pos, targets, x})
	}
	if name, ok := x.(*Name); ok && name.ID == "print" && p.startsExpression() {
		Fail(pos, "Missing parentheses in call to 'print'")
	}
	return append(body, &ExprStmt{pos, x})
}

// assignable returns x, after checking that it can be a target.
func assignable(x Expr) Expr {
	switch x := x.(type) {
	case *Name, *Attribute, *Subscript:
		return x
	case *Sequence:
		stars := 0
		for _, item := range x.Items {
			if starred, ok := item.(*Starred); ok {
				item = starred.X
				stars++
			}
			assignable(item)
		}
		if stars > 1 {
			Fail(x.Pos, "multiple starred expressions in assignment")
		}
		if x.Kind != Set {
			return x
		}
	}
	Fail(x.Position(), "cannot assign to this expression")
	return nil
}

func (p *parser) dottedName() string {
	if p.is(".") || p.is("...") {
		Fail(p.tok.pos, "relative imports are not supported")
	}
	parts := []string{p.name().ID}
	for p.accept(".") {
		parts = append(parts, p.name().ID)
	}
	return strings.Join(parts, ".")
}

func (p *parser) importModule() Stmt {
	s := &Import{Pos: p.tok.pos}
	s.Module = p.dottedName()
	if p.accept("as") {
		s.Target = p.name()
	} else {
		top, _, dotted := strings.Cut(s.Module, ".")
		s.Target, s.Top = &Name{s.Pos, top}, dotted
	}
	return s
}

func (p *parser) importMembers(body []Stmt) []Stmt {
	module := p.dottedName()
	p.expect("import")
	member := func() {
		name := p.name()
		s := &Import{Pos: name.Pos, Module: module, Member: name.ID, Target: name}
		if p.accept("as") {
			s.Target = p.name()
		}
		if module != "__future__" {
			body = append(body, s)
		}
	}
	switch {
	case p.is("*"):
		body = append(body, &Import{Pos: p.next().pos, Module: module})
	case p.accept("("):
		p.commaList(")", member)
	default:
		for member(); p.accept(","); {
			member()
		}
	}
	return body
}
