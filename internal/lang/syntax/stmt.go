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
	case p.is("def"), p.is("class"), p.is("@"):
		return p.definition(body)
	case p.atMatchStatement():
		return append(body, p.matchStatement())
	}
	return p.simpleLine(body)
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
	p.indented(func() { body = p.statement(body) })
	return body
}

// indented calls parse for each part of the indented block on the next lines.
func (p *parser) indented(parse func()) {
	p.endLine()
	if p.tok.kind != indentToken {
		failIndentation(p.tok.pos, "expected an indented block")
	}
	p.nest()
	defer p.unnest()
	for p.next(); p.tok.kind != dedentToken; {
		parse()
	}
	p.next()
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
		star := p.accept("*")
		if len(s.Handlers) > 0 && star != s.Star {
			Fail(h.Pos, "cannot have both 'except' and 'except*' on the same 'try'")
		}
		if s.Star = star; star || !p.is(":") {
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
	case p.atTypeAlias():
		return p.typeAlias(body)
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
	pos := p.tok.pos
	x := p.yieldOrExpressions()
	op, augmented := strings.CutSuffix(p.tok.text, "=")
	if augmented && p.tok.kind == symbolToken && (op == "**" || precedence(op) > 0) {
		if _, several := x.(*Sequence); several {
			Fail(pos, "illegal expression for augmented assignment")
		}
		p.next()
		return append(body, &AugAssign{pos, op, assignable(x), p.yieldOrExpressions()})
	}
	if p.accept(":") {
		return p.annotated(body, pos, assignable(x))
	}
	var targets []Expr
	for ; p.accept("="); x = p.yieldOrExpressions() {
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

// annotated parses what follows "target:".
func (p *parser) annotated(body []Stmt, pos Pos, target Expr) []Stmt {
	hint := p.hint()
	if p.postponed {
		hint.X = nil
	}
	if p.accept("=") {
		body = append(body, &Assign{pos, []Expr{target}, p.yieldOrExpressions()})
	}
	if name, ok := target.(*Name); ok {
		body = append(body, &Annotate{pos, name.ID, hint})
	}
	return body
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
	module := ""
	for p.is(".") || p.is("...") {
		module += p.next().text
	}
	if module == "" || !p.is("import") {
		module += p.dottedName()
	}
	p.expect("import")
	member := func() {
		name := p.name()
		s := &Import{Pos: name.Pos, Module: module, Member: name.ID, Target: name}
		if p.accept("as") {
			s.Target = p.name()
		}
		if module != "__future__" {
			body = append(body, s)
		} else if name.ID == "annotations" {
			p.postponed = true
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
