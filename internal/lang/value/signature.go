package value

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Signature is the parameter list of a function written in Go.
type Signature struct {
	Name       string
	Params     []Param
	Positional int  // how many of Params may be given by position
	Rest       int  // the index of *args in Params, or -1
	Extra      bool // whether there is a **kwargs
}

// Param is one parameter.
type Param struct {
	Name    string
	Default string // as written; empty if the parameter is required
	Unnamed bool   // positional only
}

type absent struct{}

// Absent stands for an argument that was not given.
var Absent any = absent{}

// Given reports whether an argument was given, and is not None.
func Given(x any) bool { return x != nil && !IsAbsent(x) }

// IsAbsent reports whether x is Absent.
func IsAbsent(x any) bool {
	_, ok := x.(absent)
	return ok
}

// OrElse returns an argument, or fallback if it was left out.
func OrElse(arg, fallback any) any {
	if IsAbsent(arg) {
		return fallback
	}
	return arg
}

// ParseSignature reads Python's notation, as in "f(a, /, b=1, *rest, c=None, **kw)".
func ParseSignature(text string) *Signature {
	name, list, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	s := &Signature{Name: name, Rest: -1, Positional: -1}
	for _, part := range splitParams(list) {
		switch name, def, _ := strings.Cut(part, "="); {
		case name == "/":
			for i := range s.Params {
				s.Params[i].Unnamed = true
			}
		case strings.HasPrefix(name, "**"):
			s.Extra = true
		case strings.HasPrefix(name, "*"):
			s.Positional = len(s.Params)
			if name != "*" {
				s.Rest = len(s.Params)
				s.Params = append(s.Params, Param{Name: name[1:], Unnamed: true})
			}
		default:
			s.Params = append(s.Params, Param{Name: name, Default: def})
		}
	}
	if s.Positional < 0 {
		s.Positional = len(s.Params)
	}
	return s
}

// splitParams cuts at the commas that lie outside brackets and quotes.
func splitParams(list string) (parts []string) {
	depth, start, quote := 0, 0, rune(0)
	for i, c := range list + "," {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',' && depth == 0:
			if part := strings.TrimSpace(list[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		}
	}
	return parts
}

// Bind matches arguments to parameters. It returns one value for each parameter,
// with Absent for those left out and a Tuple for *args, and the keywords that
// belong to **kwargs. The result may be args itself.
func (s *Signature) Bind(args []any, kw []Keyword) (bound []any, extra []Keyword) {
	if len(kw) == 0 && s.Rest < 0 && len(args) == len(s.Params) && len(args) == s.Positional {
		return args, nil
	}
	bound = make([]any, len(s.Params))
	return bound, s.bindTo(bound, args, kw)
}

// bindTo is Bind into a slice with a place for each parameter.
func (s *Signature) bindTo(bound, args []any, kw []Keyword) (extra []Keyword) {
	if len(args) > s.Positional && s.Rest < 0 {
		Raise(TypeError, "%s() takes at most %d positional arguments (%d given)", s.Name, s.Positional, len(args))
	}
	n := copy(bound[:s.Positional], args)
	for i := n; i < len(bound); i++ {
		bound[i] = Absent
	}
	if s.Rest >= 0 {
		bound[s.Rest] = copyToTuple(args[n:])
	}
	for _, k := range kw {
		switch i := s.Position(k.Name); {
		case i >= 0 && IsAbsent(bound[i]):
			bound[i] = k.Value
		case i >= 0:
			Raise(TypeError, "%s() got multiple values for argument '%s'", s.Name, k.Name)
		case s.Extra:
			extra = append(extra, k)
		default:
			Raise(TypeError, "%s() got an unexpected keyword argument '%s'%s", s.Name, k.Name, spelling.Suggest(k.Name, s.keywords()))
		}
	}
	for i, p := range s.Params[n:] {
		if p.Default == "" && IsAbsent(bound[n+i]) {
			Raise(TypeError, "%s() missing required argument '%s'", s.Name, p.Name)
		}
	}
	return extra
}

func copyToTuple(items []any) any {
	if len(items) > maxInlineItems {
		return Tuple(slices.Clone(items))
	}
	t, boxed := BlankTuple(nil, len(items)) // so short, it needs no run
	copyItems(t, items)
	return boxed
}

// Position returns the parameter that takes a keyword, or -1.
func (s *Signature) Position(keyword string) int {
	for i := range s.Params {
		if p := &s.Params[i]; p.Name == keyword && !p.Unnamed {
			return i
		}
	}
	return -1
}

func (s *Signature) keywords() (names []string) {
	for _, p := range s.Params {
		if !p.Unnamed {
			names = append(names, p.Name)
		}
	}
	return names
}

// Def returns a Builtin that hands fn the arguments as [Signature.Bind] arranges
// them. A **kwargs arrives last, as a *Dict. As any Func, fn must not keep the slice.
func Def(signature string, fn func(r *Run, args []any) any) *Builtin {
	s := ParseSignature(signature)
	least, most := 0, s.Positional // of the arguments that need no matching
	for i, p := range s.Params {
		if p.Default == "" {
			least = i + 1
		}
	}
	if s.Rest >= 0 || s.Extra || len(s.Params) > len(Scratch{}) {
		most = -1
	}
	general := func(r *Run, args []any, kw []Keyword) any {
		plain := len(kw) == 0 && least <= len(args) && len(args) <= most
		if plain && len(args) == len(s.Params) {
			return r.Remember(fn(r, args), args)
		} else if most < 0 {
			bound := make([]any, len(s.Params), len(s.Params)+1)
			if extra := s.bindTo(bound, args, kw); s.Extra {
				bound = append(bound, KeywordDict(r, extra))
			}
			return r.Remember(fn(r, bound), bound)
		}
		space := r.Borrow()
		bound := space[:len(s.Params)]
		if plain {
			for i := range bound {
				if i < len(args) {
					bound[i] = args[i]
				} else {
					bound[i] = Absent
				}
			}
		} else {
			s.bindTo(bound, args, kw)
		}
		result := r.Remember(fn(r, bound), bound)
		r.Return(space)
		return result
	}
	return &Builtin{Name: s.Name, Params: signature[len(s.Name):], Fn: general, definition: &definition{Body{fn, len(s.Params)}, least, most, general}}
}

// A definition is what Def knows of a function.
type definition struct {
	Body
	least, most int
	general     Func
}

// serves reports whether the body takes n arguments as they are, and b has not been given other code since.
func (d *definition) serves(b *Builtin, n int) bool {
	return d.least <= n && n <= d.most && b.Fused == nil && jitcode.WordsOf(b.Fn) == jitcode.WordsOf(d.general)
}

// KeywordDict returns keywords as a dict.
func KeywordDict(r *Run, kw []Keyword) *Dict {
	d := NewDict()
	for _, k := range kw {
		d.Set(r, k.Name, k.Value)
	}
	return d
}

// Functions returns the given functions as members, each under its name.
func Functions(functions ...*Builtin) Members {
	m := make(Members, len(functions))
	for _, f := range functions {
		m[f.Name] = f
	}
	return m
}
