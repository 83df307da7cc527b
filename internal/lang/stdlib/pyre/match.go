package pyre

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/algo/pattern"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// A scanner walks the matches in one text. The matcher counts bytes, and scripts characters.
type scanner struct {
	p       *compiled
	matcher *pattern.Matcher
	subject any
	text    string
	from    int
	at      int
	empty   bool // the last match was

	byteMark, charMark int // the same place, kept so that a walk counts each character once
}

// scan takes the bounds pos and endpos, or none.
func (p *compiled) scan(r *value.Run, subject any, bounds ...any) *scanner {
	s := &scanner{p: p, subject: subject, text: p.text(r, subject)}
	if len(bounds) > 0 && (value.Given(bounds[0]) || value.Given(bounds[1])) {
		s.from = s.offset(bind.IntOr(bounds[0], 0))
		if value.Given(bounds[1]) {
			s.text = s.text[:s.offset(value.Int(bounds[1]))]
		}
	}
	s.at, s.matcher = s.from, p.Matcher(r, s.text)
	return s
}

func (s *scanner) offset(position int) int {
	if s.p.Bytes || position <= 0 {
		return min(max(position, 0), len(s.text))
	}
	for offset := range s.text {
		if position--; position < 0 {
			return offset
		}
	}
	return len(s.text)
}

func (s *scanner) position(offset int) int {
	switch {
	case s.p.Bytes || offset < 0:
		return offset
	case offset >= s.byteMark:
		s.charMark += utf8.RuneCountInString(s.text[s.byteMark:offset])
	default:
		s.charMark -= utf8.RuneCountInString(s.text[offset:s.byteMark])
	}
	s.byteMark = offset
	return s.charMark
}

// next returns the spans of the next match, or nil. The next call overwrites them.
func (s *scanner) next() []int {
	spans := s.matcher.Find(s.at, pattern.Anywhere, s.empty)
	if spans == nil {
		s.at = len(s.text) + 1
	} else {
		s.at, s.empty = spans[1], spans[0] == spans[1]
	}
	return spans
}

// Next implements value.Iterator.
func (s *scanner) Next(*value.Run) (any, bool) {
	m := s.match(s.next())
	return m, m != nil
}

func (s *scanner) match(spans []int) any {
	if spans == nil {
		return nil
	}
	return &match{s, slices.Clone(spans)}
}

// A match is a re.Match.
type match struct {
	s     *scanner
	spans []int
}

// Type implements value.Object.
func (*match) Type() *value.Type { return matchType }

func (m match) took(index int) bool {
	return 0 <= m.spans[2*index] && m.spans[2*index] <= m.spans[2*index+1]
}

func (m match) text(index int) string {
	if !m.took(index) {
		return ""
	}
	return m.s.text[m.spans[2*index]:m.spans[2*index+1]]
}

func (m match) group(index int, fallback any) any {
	if !m.took(index) {
		return fallback
	}
	return m.s.p.wrap(m.text(index))
}

func (m match) groups(fallback any) value.Tuple {
	all := make(value.Tuple, m.s.p.Groups)
	for i := range all {
		all[i] = m.group(i+1, fallback)
	}
	return all
}

func (m match) index(r *value.Run, group any) int {
	index := -1
	if name, ok := value.AsString(r, group); ok {
		index = m.s.p.Index(name)
	} else if _, ok := value.AsIndex(value.OrElse(group, 0)); ok {
		index = bind.IntOr(group, 0)
	}
	if index < 0 || index > m.s.p.Groups {
		value.Raise(value.IndexError, "no such group")
	}
	return index
}

func (m match) span(r *value.Run, group any) value.Tuple {
	i := m.index(r, group)
	return value.Tuple{m.s.position(m.spans[2*i]), m.s.position(m.spans[2*i+1])}
}

func (m match) last() int { return m.spans[len(m.spans)-1] }

func defineMatch() {
	matchType.GetItem = func(r *value.Run, x, group any) any { return x.(*match).group(x.(*match).index(r, group), nil) }
	matchType.Repr = func(r *value.Run, x any) string {
		m := x.(*match)
		return fmt.Sprintf("<re.Match object; span=%s, match=%.50s>", value.Repr(r, m.span(r, 0)), value.Repr(r, m.group(0, nil)))
	}
	matchType.Extend(func() value.Members {
		return bind.With(value.Members{
			"re":     bind.Getter(func(m *match) any { return m.s.p }),
			"string": bind.Getter(func(m *match) any { return m.s.subject }),
			"pos":    bind.Getter(func(m *match) int { return m.s.position(m.s.from) }),
			"endpos": bind.Getter(func(m *match) int { return m.s.position(len(m.s.text)) }),
			"lastindex": bind.Getter(func(m *match) any {
				if m.last() < 0 {
					return nil
				}
				return m.last()
			}),
			"lastgroup": bind.Getter(func(m *match) any {
				if i := slices.IndexFunc(m.s.p.Names, func(n pattern.Name) bool { return n.Index == m.last() }); i >= 0 {
					return m.s.p.Names[i].Name
				}
				return nil
			}),
		},
			bind.Method("group(*groups)", func(r *value.Run, m *match, a []any) any {
				wanted := a[0].(value.Tuple)
				for i, group := range wanted {
					wanted[i] = m.group(m.index(r, group), nil)
				}
				switch len(wanted) {
				case 0:
					return m.group(0, nil)
				case 1:
					return wanted[0]
				}
				return wanted
			}),
			bind.Method("groups(default=None)", func(_ *value.Run, m *match, a []any) any { return m.groups(value.OrElse(a[0], nil)) }),
			bind.Method("groupdict(default=None)", func(r *value.Run, m *match, a []any) any {
				return m.s.p.byName(r, func(index int) any { return m.group(index, value.OrElse(a[0], nil)) })
			}),
			bind.Method("span(group=0, /)", func(r *value.Run, m *match, a []any) any { return m.span(r, a[0]) }),
			bind.Method("start(group=0, /)", func(r *value.Run, m *match, a []any) any { return m.span(r, a[0])[0] }),
			bind.Method("end(group=0, /)", func(r *value.Run, m *match, a []any) any { return m.span(r, a[0])[1] }),
			bind.Method("expand(template)", func(r *value.Run, m *match, a []any) any {
				var b strings.Builder
				parseTemplate(m.s.p, m.s.p.text(r, a[0])).expand(r, &b, *m)
				return m.s.p.wrap(b.String())
			}),
		)
	})
}

func findAll(r *value.Run, p *compiled, a []any) any {
	s, found, nothing := p.scan(r, a[0], a[1:]...), value.NewList(nil), p.wrap("")
	for spans := s.next(); spans != nil; spans = s.next() {
		if m := (match{s, spans}); p.Groups <= 1 {
			found.Append(r, m.group(p.Groups, nothing))
		} else {
			found.Append(r, m.groups(nothing))
		}
	}
	return found
}

func split(r *value.Run, p *compiled, a []any) any {
	s, parts, from := p.scan(r, a[0]), value.NewList(nil), 0
	for n, most := 0, bind.IntOr(a[1], 0); most == 0 || n < most; n++ {
		spans := s.next()
		if spans == nil {
			break
		}
		parts.Append(r, p.wrap(s.text[from:spans[0]]))
		parts.Extend(r, match{s, spans}.groups(nil))
		from = spans[1]
	}
	parts.Append(r, p.wrap(s.text[from:]))
	return parts
}
