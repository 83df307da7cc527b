package builtin

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/lang/value"
)

func init() {
	constructor(value.StrType, "str(object='', encoding='utf-8', errors='strict')", func(r *value.Run, a []any) any {
		if _, ok := a[0].(string); ok && !value.Given(a[1]) && !value.Given(a[2]) {
			return a[0]
		} else if value.IsAbsent(a[0]) {
			return ""
		} else if value.Given(a[1]) || value.Given(a[2]) {
			return decode(r, bytesKind.text(r, a[0]), a[1:])
		}
		return value.BoxStr(r, a[0])
	})
	value.StrType.Extend(func() value.Members {
		k := strKind
		return value.Functions(append(append(k.methods(), k.characterMethods()...),
			k.method("encode(encoding='utf-8', errors='strict')", func(r *value.Run, s string, a []any) any { return value.Bytes(encode(r, s, a)) }),
			&value.Builtin{Name: "format", Params: "(self, *args, **kwargs)", Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
				return (&formatter{r: r, args: args[1:], keywords: kw, mapping: value.Absent}).format(k.text(r, args[0]))
			}},
			k.method("format_map(mapping, /)", func(r *value.Run, s string, a []any) any { return (&formatter{r: r, mapping: a[0]}).format(s) }),
			static(value.Def("maketrans(x, y=None, z=None, /)", makeTranslation)),
			k.method("translate(table, /)", translate),
		)...)
	})
}

// characterMethods are str's alone in Python. Bytes have them too, as released scripts may use them.
func (k textKind) characterMethods() []*value.Builtin {
	return []*value.Builtin{
		k.recasing("casefold", pytext.Fold),
		k.every("isdecimal", pytext.Alphabet.IsDecimal), k.every("isnumeric", pytext.Alphabet.IsNumeric),
		k.method("isprintable()", func(_ *value.Run, s string, _ []any) any { return k.trimLeft(s, unicode.IsPrint, true) == "" }),
		k.method("isidentifier()", isIdentifier),
	}
}

func isIdentifier(_ *value.Run, s string, _ []any) any {
	for i, c := range s {
		if c != '_' && !unicode.In(c, unicode.L, unicode.Nl, unicode.Other_ID_Start) &&
			(i == 0 || !unicode.In(c, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Continue)) {
			return false
		}
	}
	return s != ""
}

// codec looks up the encoding that an argument names.
func codec(r *value.Run, name any) *pytext.Codec {
	c := pytext.LookupCodec(textOr(r, name, "utf-8"))
	if c == nil {
		value.Raise(value.LookupError, "unknown encoding: %s (there are %s)", value.String(r, name), pytext.Encodings)
	}
	return c
}

func encode(r *value.Run, text string, a []any) string {
	if value.Given(a[0]) {
		r.Reserve(len(text), 2)
	}
	return codec(r, a[0]).Encode(text, textOr(r, a[1], "strict"))
}

func decode(r *value.Run, data string, a []any) any {
	r.Reserve(len(data), 1)
	return value.CopyText(r, codec(r, a[0]).Decode(data, textOr(r, a[1], "strict")))
}

func makeTranslation(r *value.Run, a []any) any {
	table := value.NewDict()
	if value.IsAbsent(a[1]) {
		given := value.NewDict()
		given.Update(r, a[0])
		for key, v := range given.All() {
			if _, isText := value.AsString(r, key); isText {
				key = ord(r, []any{key})
			}
			table.Set(r, key, v)
		}
		return table
	}
	from, to := []rune(value.String(r, a[0])), []rune(value.String(r, a[1]))
	if len(from) != len(to) {
		value.Raise(value.ValueError, "the first two maketrans arguments must have equal length")
	}
	for i, c := range from {
		table.Set(r, int(c), int(to[i]))
	}
	for _, c := range textOr(r, a[2], "") {
		table.Set(r, int(c), nil)
	}
	return table
}

func translate(r *value.Run, s string, a []any) any {
	var b strings.Builder
	value.GrowText(r, &b, len(s))
	var known [utf8.RuneSelf]struct {
		text string
		done bool
	}
	for _, c := range s {
		if c >= utf8.RuneSelf {
			value.WriteText(r, &b, translation(r, a[0], c))
			continue
		} else if !known[c].done {
			known[c].text, known[c].done = translation(r, a[0], c), true
		}
		if text := known[c].text; len(text) == 1 && b.Len() < b.Cap() {
			b.WriteByte(text[0])
		} else {
			value.WriteText(r, &b, text)
		}
	}
	return b.String()
}

// translation returns what a table puts in place of c.
func translation(r *value.Run, table any, c rune) string {
	v, found := lookUp(r, table, int(c))
	switch text, isText := value.AsString(r, v); {
	case !found && c < utf8.RuneSelf:
		return value.BoxText(string(c)).(string)
	case !found:
		return string(c)
	case isText || v == nil:
		return text
	}
	return value.Char(v)
}

// lookUp is table[key], which reports a LookupError instead of raising it.
func lookUp(r *value.Run, table any, key int) (v any, found bool) {
	if d, ok := table.(*value.Dict); ok {
		return d.Get(r, key)
	}
	missing := r.Catch(value.LookupError, func() { v = value.GetItem(r, table, key) }) != nil
	return v, !missing
}
