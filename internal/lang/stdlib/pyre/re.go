// Package pyre is the module re.
package pyre

import (
	"fmt"
	"strings"

	"github.com/numjit/numjit/internal/algo/pattern"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

var (
	patternType = &value.Type{Name: "Pattern", Module: "re"}
	matchType   = &value.Type{Name: "Match", Module: "re"}
	errorType   = &value.Type{Name: "PatternError", Module: "re", Bases: []*value.Type{value.AnyException}}
)

var flagNames = []struct {
	short, long string
	flag        pattern.Flags
}{
	{"A", "ASCII", pattern.ASCII}, {"I", "IGNORECASE", pattern.IgnoreCase}, {"L", "LOCALE", pattern.Locale}, {"U", "UNICODE", pattern.Unicode},
	{"M", "MULTILINE", pattern.Multiline}, {"S", "DOTALL", pattern.DotAll}, {"X", "VERBOSE", pattern.Verbose},
}

// A compiled is a re.Pattern.
type compiled struct {
	*pattern.Pattern
	source any
}

// Type implements value.Object.
func (*compiled) Type() *value.Type { return patternType }

// An operation is both a method of a pattern and a function that takes one first.
type operation struct {
	name, params string
	ranged       bool // the method also takes pos and endpos
	run          func(r *value.Run, p *compiled, a []any) any
}

func operations() []operation {
	finder := func(mode pattern.Mode) func(*value.Run, *compiled, []any) any {
		return func(r *value.Run, p *compiled, a []any) any {
			s := p.scan(r, a[0], a[1:]...)
			return s.match(s.matcher.Find(s.at, mode, false))
		}
	}
	return []operation{
		{"search", "string", true, finder(pattern.Anywhere)},
		{"match", "string", true, finder(pattern.AtStart)},
		{"fullmatch", "string", true, finder(pattern.Whole)},
		{"findall", "string", true, findAll},
		{"finditer", "string", true, func(r *value.Run, p *compiled, a []any) any { return p.scan(r, a[0], a[1:]...) }},
		{"split", "string, maxsplit=0", false, split},
		{"sub", "repl, string, count=0", false, func(r *value.Run, p *compiled, a []any) any { return substitute(r, p, a)[0] }},
		{"subn", "repl, string, count=0", false, func(r *value.Run, p *compiled, a []any) any { return substitute(r, p, a) }},
	}
}

// Members returns those of the module.
func Members() value.Members {
	m := bind.With(value.Members{"Pattern": patternType, "Match": matchType, "error": errorType, "PatternError": errorType, "NOFLAG": 0},
		value.Def("compile(pattern, flags=0)", func(r *value.Run, a []any) any { return compile(r, a[0], a[1]) }),
		value.Def("escape(pattern)", escape),
		value.Def("purge()", func(r *value.Run, _ []any) any {
			clear(*cacheOf(r))
			return nil
		}),
	)
	for _, f := range flagNames {
		m[f.short], m[f.long] = int(f.flag), int(f.flag)
	}
	for _, op := range operations() {
		m[op.name] = value.Def(op.name+"(pattern, "+op.params+", flags=0)", func(r *value.Run, a []any) any {
			return op.run(r, compile(r, a[0], a[len(a)-1]), a[1:len(a)-1])
		})
	}
	return m
}

func init() {
	patternType.Repr = func(r *value.Run, x any) string {
		p, flags := x.(*compiled), ""
		for _, f := range flagNames {
			if p.Flags&f.flag&^pattern.Unicode != 0 {
				flags += "|re." + f.long
			}
		}
		return fmt.Sprintf("re.compile(%s%s)", value.Repr(r, p.source), strings.Replace(flags, "|", ", ", 1))
	}
	patternType.Extend(func() value.Members {
		m := value.Members{
			"pattern": bind.Getter(func(p *compiled) any { return p.source }),
			"flags":   bind.Getter(func(p *compiled) int { return int(p.Flags) }),
			"groups":  bind.Getter(func(p *compiled) int { return p.Groups }),
			"groupindex": &value.Property{Get: func(r *value.Run, x any) any {
				return x.(*compiled).byName(r, func(index int) any { return index })
			}},
		}
		for _, op := range operations() {
			if op.ranged {
				op.params += ", pos=0, endpos=None"
			}
			m[op.name] = bind.Method(op.name+"("+op.params+")", op.run)
		}
		return m
	})
	defineMatch()
}

func (p *compiled) byName(r *value.Run, item func(index int) any) *value.Dict {
	d := value.NewDict()
	for _, n := range p.Names {
		d.Set(r, n.Name, item(n.Index))
	}
	return d
}

type cacheKey struct {
	text  string
	flags pattern.Flags
	bytes bool
}

type cache map[cacheKey]*compiled

func cacheOf(r *value.Run) *cache { return value.Local(r, func() *cache { return &cache{} }) }

func compile(r *value.Run, source, flags any) *compiled {
	key := cacheKey{flags: pattern.Flags(bind.IntOr(flags, 0))}
	if p, ok := source.(*compiled); ok {
		if key.flags != 0 {
			value.Raise(value.ValueError, "cannot process flags argument with a compiled pattern")
		}
		return p
	}
	if b, ok := source.(value.Bytes); ok {
		key.text, key.bytes = string(b), true
	} else if key.text, ok = value.AsString(r, source); !ok {
		value.Raise(value.TypeError, "first argument must be string or compiled pattern")
	}
	known := *cacheOf(r)
	if p := known[key]; p != nil {
		return p
	}
	const bytesPerCharacter, mostCached = 256, 256
	r.Reserve(min(len(key.text), pattern.MaxLength), bytesPerCharacter)
	p, err := pattern.Compile(key.text, key.flags, key.bytes)
	if err != nil && err.Pos < 0 {
		value.Raise(errorType, "%s", err.Message)
	} else if err != nil {
		value.Raise(errorType, "%s at position %d", err.Message, err.Pos)
	}
	if len(known) >= mostCached {
		clear(known)
	}
	known[key] = &compiled{p, source}
	return known[key]
}

// text returns x, which must be of the pattern's kind.
func (p *compiled) text(r *value.Run, x any) string {
	s, isText := value.AsString(r, x)
	switch _, isBytes := x.(value.Bytes); {
	case isText && p.Bytes:
		value.Raise(value.TypeError, "cannot use a bytes pattern on a string-like object")
	case isText:
		return s
	case isBytes && !p.Bytes:
		value.Raise(value.TypeError, "cannot use a string pattern on a bytes-like object")
	case !p.Bytes:
		value.Raise(value.TypeError, "expected string or bytes-like object, got '%s'", value.TypeName(x))
	}
	return string(value.BytesLike(r, x))
}

// wrap is the reverse of text.
func (p *compiled) wrap(s string) any {
	if p.Bytes {
		return value.Bytes(s)
	}
	return s
}

func escape(r *value.Run, a []any) any {
	_, isBytes := a[0].(value.Bytes)
	kind := compiled{Pattern: &pattern.Pattern{Bytes: isBytes}}
	text := kind.text(r, a[0])
	r.Reserve(len(text), 2)
	var b strings.Builder
	for _, c := range []byte(text) {
		if strings.IndexByte("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", c) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return kind.wrap(b.String())
}
