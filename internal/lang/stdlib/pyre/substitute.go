package pyre

import (
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// A template is a replacement: pieces of text, each followed by a group, or by -1 for none.
type template []piece

type piece struct {
	text  string
	group int
}

func parseTemplate(p *compiled, source string) (t template) {
	for rest := source; ; {
		text, after, escaped := strings.Cut(rest, `\`)
		if !escaped {
			return append(t, piece{text, -1})
		}
		at := len(source) - len(after)
		next, size := parseEscape(p, after, at)
		if next.group > p.Groups {
			value.Raise(errorType, "invalid group reference %d at position %d", next.group, at)
		}
		t, rest = append(t, piece{text + next.text, next.group}), after[size:]
	}
}

// parseEscape reads what follows a backslash, at the position at.
func parseEscape(p *compiled, s string, at int) (escape piece, size int) {
	leading := func(among string, most int) string { return s[:min(len(s)-len(strings.TrimLeft(s, among)), most)] }
	switch octal, decimal := leading("01234567", 3), leading("0123456789", 2); {
	case s == "":
		value.Raise(errorType, "bad escape (end of pattern) at position %d", at-1)
	case len(octal) == 3 || s[0] == '0':
		code, _ := strconv.ParseUint(octal, 8, 8)
		if p.Bytes {
			return piece{string([]byte{byte(code)}), -1}, len(octal)
		}
		return piece{string(rune(code)), -1}, len(octal)
	case decimal != "":
		group, _ := strconv.Atoi(decimal)
		return piece{"", group}, len(decimal)
	case s[0] == 'g':
		name, _, closed := strings.Cut(s[1:], ">")
		name, opened := strings.CutPrefix(name, "<")
		if !opened || !closed {
			value.Raise(errorType, `\g needs a group between < and > at position %d`, at)
		}
		group, err := strconv.Atoi(name)
		if err != nil {
			group = p.Index(name)
		}
		if group < 0 {
			value.Raise(value.IndexError, "unknown group name '%s'", name)
		}
		return piece{"", group}, len(name) + len("g<>")
	}
	if i := strings.IndexByte(`abfnrtv\`, s[0]); i >= 0 {
		return piece{"\a\b\f\n\r\t\v\\"[i : i+1], -1}, 1
	} else if c := s[0] | 0x20; 'a' <= c && c <= 'z' {
		value.Raise(errorType, `bad escape \%c at position %d`, s[0], at-1)
	}
	return piece{`\`, -1}, 0
}

func (t template) expand(r *value.Run, b *strings.Builder, m match) {
	for _, p := range t {
		if value.WriteText(r, b, p.text); p.group >= 0 {
			value.WriteText(r, b, m.text(p.group))
		}
	}
}

// substitute returns the new text and the number of replacements.
func substitute(r *value.Run, p *compiled, a []any) value.Tuple {
	var t template
	if !value.IsCallable(a[0]) {
		t = parseTemplate(p, p.text(r, a[0]))
	}
	var b strings.Builder
	s, from, n := p.scan(r, a[1]), 0, 0
	for most := bind.IntOr(a[2], 0); most == 0 || n < most; n++ {
		spans := s.next()
		if spans == nil {
			break
		}
		value.WriteText(r, &b, s.text[from:spans[0]])
		if from = spans[1]; t != nil {
			t.expand(r, &b, match{s, spans})
		} else if replacement := value.CallWith(r, a[0], s.match(spans)); replacement != nil {
			value.WriteText(r, &b, p.text(r, replacement))
		}
	}
	value.WriteText(r, &b, s.text[from:])
	return value.Tuple{p.wrap(b.String()), n}
}
