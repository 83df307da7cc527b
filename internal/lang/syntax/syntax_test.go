package syntax

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// outline prints a tree in prefix form.
func outline(n Node) string {
	head := strings.TrimPrefix(fmt.Sprintf("%T", n), "*syntax.")
	switch n := n.(type) {
	case *Name:
		return n.ID
	case *Literal:
		return fmt.Sprintf("%#v", n.Value)
	case *ExprStmt:
		return outline(n.X)
	case *Binary:
		head = n.Op
	case *Unary:
		head = n.Op
	case *Logical:
		head = n.Op
	case *Compare:
		head = strings.Join(n.Ops, ",")
	}
	Children(n, func(child Node) { head += " " + outline(child) })
	return "(" + head + ")"
}

var trees = [][2]string{
	{"-a ** -b * c + d << 1 & e", "(& (<< (+ (* (- (** a (- b))) c) d) 1) e)"},
	{"-2 ** 2, -2", "(Sequence (- (** 2 2)) -2)"},
	{"not a < b is not c or d and e", "(or (not (<,is not a b c)) (and d e))"},
	{"0x_ff, 1_0.5e1, 2j, 9223372036854775808, 1if 0else 00", "(Sequence 255 105 (0+2i) 0x8000000000000000 (Conditional 0 1 0))"},
	{`'a\x41\101\q' r"\n\"" '\u00e9'`, `"aAA\\q\\n\\\"é"`},
	{`f'\N{DEGREE SIGN}{x}\N{greek small letter pi}'`, `(FString "°" (Field x) "π")`},
	{`b'\xff\u1'`, `"\xff\\u1"`},
	{`f'{{{x = :{w}.2f}{d['k']!r}{a!=b}'`, `(FString "{" "x = " (Field x (FString (Field w) ".2f")) (Field (Subscript d "k")) (Field (!= a b)))`},
	{"a[1:, ::2, ...]", "(Subscript a (Sequence (Slice 1) (Slice 2) syntax.Ellipsis{}))"},
	{"f(x for x in y if x)", "(Call f (Comprehension y x x x))"},
	{"{k: v for k, *v in d}, {1: 2, **e}", "(Sequence (Comprehension d (Sequence k (Starred v)) k v) (DictDisplay 1 2 e))"},
	{"lambda a, /, b=1, *c, d, **e: (n := a)", "(Function 1 (Return (Walrus a n)))"},
	{"@d\ndef f(a: int = 1) -> int: return", "(Assign (Call d (Function 1 (Return))) f)"},
	{"with (a as b, c): pass", "(With a b (With c))"},
	{"\ufeffif a:\r\n\tb; c;\r\n\r\n # note\r\nelif d: e\r\nelse:\r\n  f", "(If a b c (If d e f))"},
	{"\xff\xfex\x00", "x"},
	{"x = y = \\\n 1", "(Assign 1 x y)"},
	{"x: list[int]", "(Annotate (Hint (Subscript list int)))"},
	{"@d\nclass _A(B, k=v):\n __x = __y__", "(Assign (Call d (Class B v (Assign __y__ _A__x))) _A)"},
	{"def f[T](): x = yield from (yield)", "(Assign (Function (Assign (Yield (Yield)) x)) f)"},
	{"type X = a | b", "(Assign (Hint (| a b)) X)"},
	{"from ..a import b", "(Import b)"},
	{"try: a\nexcept* (B, C) as e: d", "(Try a (Sequence B C) e d)"},
	{"match = match(x)", "(Assign (Call match x) match)"},
	{"match x, y:\n case (1 | a.b) as c, *_ if g: z", "(Match (Sequence x y) (SequencePattern (Capture (Alternatives 1 (Attribute a)) c) (Capture)) g z)"},
	{"match x:\n case {'k': C(p, q=-1), **r}: z", `(Match x (MappingPattern "k" (ClassPattern C (Capture p) -1) (Capture r)) z)`},
}

func TestTrees(t *testing.T) {
	for _, c := range trees {
		body, err := Parse(Normalize(c[0]))
		if err != nil {
			t.Errorf("%q: %v", c[0], err)
		} else if got := outline(body[0]); got != c[1] {
			t.Errorf("%q:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"x = 1\nasync def f(): pass", "line 2: SyntaxError: 'async'"},
		{"try: a\nexcept* B: c\nexcept D: e", "cannot have both"},
		{"f(yield 1)", "invalid syntax"},
		{"match x:\n  case y: pass\n  case 1: pass", "unreachable"},
		{"match x:\n  case [*a, *b]: pass", "multiple starred"},
		{"match x:\n  case C(a=1, 2): pass", "positional patterns follow"},
		{"match x:\n  case 1 + f(): pass", "only match literals"},
		{"f(1,\n2", "line 1: SyntaxError: '(' was never closed"},
		{"if x:\npass", "line 2: IndentationError"},
		{"x\n  y", "unexpected indent"},
		{"if x:\n\ta\n        b", "line 3: TabError"},
		{"x = 'a\n'", "unterminated string"},
		{"x = “a”", "invalid character '“'"},
		{"f() = 1", "cannot assign"},
		{"1__0", "invalid number"},
		{"017", "leading zeros"},
		{"print 'a'", "Missing parentheses"},
		{"f'{x'", "unterminated string"},
		{"f'}'", "single '}'"},
		{"def f(a=1, b): pass", "without a default"},
		{"\n\xe9", "line 2: SyntaxError: the script is not UTF-8"},
		{strings.Repeat("(", 1e5), "nested brackets"},
		{strings.Repeat("f'{", 1e5), "nested brackets"},
		{strings.Repeat("-", 1e5) + "x", "levels of nesting"},
		{strings.Repeat("lambda:", 1e4) + "x", "levels of nesting"},
		{strings.Repeat("x+", 1e4) + "x", "in one chain"},
		{strings.Repeat(" ", MaxSource+1), "longer than"},
	} {
		if _, err := Parse(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range trees {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, src string) {
		_, err := Parse(Normalize(src))
		if e, ok := errors.AsType[*Error](err); err != nil && (!ok || e.Line < 1) {
			t.Errorf("error without a position: %v", err)
		}
	})
}

func TestADeclaredEncodingIsHonoured(t *testing.T) {
	for head, want := range map[string]string{
		"# -*- coding: latin-1 -*-\n":            "é\u0080",
		"#!python\n# vim: fileencoding=cp1252\n": "é€",
		"\n\n# coding: latin-1\n":                "\xe9\x80",
		"x = 1 # coding: latin-1\n":              "\xe9\x80",
		"# coding: utf-8\n":                      "\xe9\x80",
		"# coding: unknown\n":                    "\xe9\x80",
	} {
		if got := Normalize(head + "\xe9\x80"); got != head+want || Normalize(got) != got {
			t.Errorf("got %q, want %q", got, head+want)
		}
	}
}
