package syntax

import (
	"slices"
	"strings"
)

// definition appends a def or a class, with its decorators.
func (p *parser) definition(body []Stmt) []Stmt {
	var decorators []*Call
	for p.is("@") {
		decorators = append(decorators, &Call{Pos: p.next().pos, Func: p.expression()})
		p.endLine()
	}
	if !p.is("def") && !p.is("class") {
		p.unexpected()
	}
	keyword := p.next()
	written := p.tok.text
	name := p.name()
	parameters := p.typeParameters()
	var x Expr
	if keyword.is("def") {
		x = p.function(keyword.pos, written)
	} else {
		x = p.classDefinition(keyword.pos, written, len(parameters) > 0)
	}
	x = withTypeParameters(x, parameters)
	for _, call := range slices.Backward(decorators) {
		call.Args, x = []Expr{x}, call
	}
	return append(body, &Assign{keyword.pos, []Expr{name}, x})
}

func (p *parser) function(pos Pos, name string) *Function {
	f := &Function{Pos: pos, Name: name}
	p.expect("(")
	p.parameters(f, ")")
	if p.accept("->") {
		p.annotate(f, "return")
	}
	f.Body = p.block()
	return f
}

// annotate parses the annotation of a parameter or a result, and keeps its text.
func (p *parser) annotate(f *Function, name string) {
	start := p.tok.pos
	p.item()
	f.Annotations = append(f.Annotations, Annotation{name, p.textFrom(start), p.postponed})
}

func (p *parser) classDefinition(pos Pos, name string, generic bool) *Class {
	header := &Call{Pos: pos}
	if p.accept("(") {
		p.commaList(")", func() { p.argument(header) })
	}
	outer := p.class
	p.class = strings.TrimLeft(name, "_")
	body := p.block()
	p.class = outer
	return &Class{pos, name, header.Args, header.Keywords, generic, body}
}

// typeParameters parses "[T, *Ts, **P]", if that follows, and returns the names.
func (p *parser) typeParameters() (names []string) {
	if !p.accept("[") {
		return nil
	}
	p.commaList("]", func() {
		_ = p.accept("*") || p.accept("**")
		name := p.name()
		if slices.Contains(names, name.ID) {
			Fail(name.Pos, "duplicate type parameter '%s'", name.ID)
		} else if len(names) == maxParameters {
			Fail(name.Pos, "more than %d parameters", maxParameters)
		}
		p.optionalExpression(":")
		p.optionalExpression("=")
		names = append(names, name.ID)
	})
	return names
}

// TypeScope is the name of the function that holds type parameters. It is no part of qualified names.
const TypeScope = "<type parameters>"

// withTypeParameters evaluates x where each of the names stands for the class object, if it uses any.
func withTypeParameters(x Expr, names []string) Expr {
	used := false
	if names != nil {
		Walk(x, func(n Node) bool {
			name, ok := n.(*Name)
			used = used || ok && slices.Contains(names, name.ID)
			return !used
		})
	}
	if !used {
		return x
	}
	pos, n := x.Position(), len(names)
	scope := &Function{Pos: pos, Name: TypeScope, Params: names, Defaults: make([]Expr, n), Positional: n, Body: []Stmt{&Return{pos, x}}}
	call := &Call{Pos: pos, Func: scope}
	for range names {
		call.Args = append(call.Args, &Name{pos, "object"})
	}
	return call
}

// atTypeAlias reports whether a statement starts as "type X = …" does.
func (p *parser) atTypeAlias() bool { return p.isWord("type") && p.following().kind == nameToken }

// typeAlias binds the name to the annotation's value.
func (p *parser) typeAlias(body []Stmt) []Stmt {
	pos, name := p.next().pos, p.name()
	parameters := p.typeParameters()
	p.expect("=")
	return append(body, &Assign{pos, []Expr{name}, withTypeParameters(p.hint(), parameters)})
}

func (p *parser) hint() *Hint {
	h := &Hint{Pos: p.tok.pos}
	h.X = p.expression()
	h.Text = p.textFrom(h.Pos)
	return h
}

// textFrom returns the source from a position up to the current token.
func (p *parser) textFrom(start Pos) string {
	if p.lineStarts == nil {
		at := 0
		for line := range strings.Lines(p.src) {
			p.lineStarts, at = append(p.lineStarts, at), at+len(line)
		}
		p.lineStarts = append(p.lineStarts, at)
	}
	offset := func(pos Pos) int { return p.lineStarts[pos.Line-1] + int(pos.Col) - 1 }
	return strings.TrimSpace(p.src[offset(start):offset(p.tok.pos)])
}

// mangle makes a name that starts with two underscores private to the class around it.
func (p *parser) mangle(name string) string {
	if p.class == "" || !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") {
		return name
	}
	return "_" + p.class + name
}
