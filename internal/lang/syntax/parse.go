package syntax

// Parse parses a script, whose text has been through Normalize. Its error is an *Error.
func Parse(src string) (body []Stmt, err error) {
	defer Catch(&err)
	p := &parser{src: src, tokens: scan(src)}
	p.seek(0)
	for p.tok.kind != endToken {
		body = p.statement(body)
	}
	for _, s := range body {
		checkHeight(s, 0)
	}
	return body, nil
}

type parser struct {
	tokens  []token
	at      int
	tok     token // tokens[at]
	nesting int

	src        string
	lineStarts []int  // made when first needed
	class      string // around this point, without its leading underscores
	postponed  bool   // annotations stay text, by an import from __future__
}

func (p *parser) seek(at int) {
	p.at = min(at, len(p.tokens)-1)
	p.tok = p.tokens[p.at]
}

func (p *parser) next() token {
	t := p.tok
	p.seek(p.at + 1)
	return t
}

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

func (p *parser) is(symbol string) bool { return p.tok.is(symbol) }

// isWord reports whether the current token is a name that is a keyword only in some places.
func (p *parser) isWord(word string) bool { return p.tok.kind == nameToken && p.tok.text == word }

// following returns the token after the current one.
func (p *parser) following() token { return p.tokens[min(p.at+1, len(p.tokens)-1)] }

func (p *parser) accept(symbol string) bool {
	found := p.is(symbol)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		Fail(p.tok.pos, "invalid syntax: expected '%s'", symbol)
	}
}

func (p *parser) name() *Name {
	if p.tok.kind != nameToken {
		Fail(p.tok.pos, "invalid syntax: expected a name")
	}
	t := p.next()
	return &Name{t.pos, p.mangle(t.text)}
}

// unexpected reports the current token, naming the construct if it is one that we lack.
func (p *parser) unexpected() {
	switch pos := p.tok.pos; {
	case p.tok.kind == indentToken:
		failIndentation(pos, "unexpected indent")
	case p.is("async"), p.is("await"):
		Fail(pos, "'%s' is not supported", p.tok.text)
	default:
		Fail(pos, "invalid syntax")
	}
}

// nest counts a level of recursion, which the caller undoes with unnest.
func (p *parser) nest() {
	if p.nesting++; p.nesting > MaxNesting {
		Fail(p.tok.pos, "more than %d levels of nesting", MaxNesting)
	}
}

func (p *parser) unnest() { p.nesting-- }

// commaList calls item for each entry up to the closing symbol, which it consumes.
func (p *parser) commaList(closer string, item func()) {
	for !p.is(closer) {
		item()
		if !p.accept(",") {
			break
		}
	}
	p.expect(closer)
}
