package npy

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
)

// maxNesting allows records 64 deep, each a tuple in a list.
const maxNesting = 132

// literalText writes a value as Python's repr does.
func literalText(v any) string {
	switch v := v.(type) {
	case string:
		return pytext.Quote(v)
	case bool:
		if v {
			return "True"
		}
		return "False"
	case []any:
		return "[" + strings.Join(itemTexts(v), ", ") + "]"
	case core.Tuple:
		return pytext.Tuple(itemTexts(v))
	}
	return fmt.Sprint(v)
}

func itemTexts(items []any) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = literalText(item)
	}
	return texts
}

func lengths(v any) ([]int, bool) {
	tuple, ok := v.(core.Tuple)
	shape := make([]int, len(tuple))
	for i, item := range tuple {
		if shape[i], ok = item.(int); !ok {
			break
		}
	}
	return shape, ok
}

// A literalParser reads the Python literals that headers hold, with Python 2's prefix u and suffix L.
type literalParser struct {
	rest  string
	depth int
}

func parseLiteral(text string) any {
	p := literalParser{rest: text}
	v := p.value()
	if strings.Trim(p.rest, " \t\r\n\x00") != "" {
		p.fail()
	}
	return v
}

func (p *literalParser) fail() {
	fault.Raise(fault.Format, "cannot parse the header at %.30q", strings.TrimSpace(p.rest))
}

func (p *literalParser) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\r\n"), token)
	return found
}

func (p *literalParser) value() any {
	switch {
	case p.take("{"):
		return p.dict()
	case p.take("["):
		items, _ := p.items("]")
		return items
	case p.take("("):
		items, comma := p.items(")")
		if len(items) == 1 && !comma {
			return items[0]
		}
		return core.Tuple(items)
	case p.take("True"):
		return true
	case p.take("False"):
		return false
	case p.take("'"), p.take("u'"):
		return p.text('\'')
	case p.take(`"`), p.take(`u"`):
		return p.text('"')
	}
	rest := strings.TrimLeft(p.rest, "0123456789")
	n, err := strconv.Atoi(p.rest[:len(p.rest)-len(rest)])
	if err != nil {
		p.fail()
	}
	p.rest = strings.TrimPrefix(rest, "L")
	return n
}

// each calls item for each of the items before end, and reports whether a comma followed the last.
func (p *literalParser) each(end string, item func()) (comma bool) {
	if p.depth++; p.depth > maxNesting {
		fault.Raise(fault.Format, "the header is nested more than %d deep", maxNesting)
	}
	for comma = true; !p.take(end); comma = p.take(",") {
		if !comma {
			p.fail()
		}
		item()
	}
	p.depth--
	return comma
}

func (p *literalParser) items(end string) (items []any, comma bool) {
	comma = p.each(end, func() { items = append(items, p.value()) })
	return items, comma
}

func (p *literalParser) dict() map[string]any {
	entries := map[string]any{}
	p.each("}", func() {
		key, ok := p.value().(string)
		if !ok || !p.take(":") {
			p.fail()
		}
		entries[key] = p.value()
	})
	return entries
}

func (p *literalParser) text(quote byte) string {
	var text strings.Builder
	for p.rest == "" || p.rest[0] != quote {
		c, _, rest, err := strconv.UnquoteChar(p.rest, quote)
		if err != nil {
			p.fail()
		}
		text.WriteRune(c)
		p.rest = rest
	}
	p.rest = p.rest[1:]
	return text.String()
}
