package builtin

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/lang/value"
)

func init() {
	constructor(value.StrType, "str(object='', encoding='utf-8', errors='strict')", func(r *value.Run, a []any) any {
		if b, ok := a[0].(value.Bytes); ok && (value.Given(a[1]) || value.Given(a[2])) {
			return decode(r, b, a[1:])
		}
		if s, ok := orElse(a[0], "").(string); ok {
			return s
		}
		return value.Charged(r, value.Str(r, a[0]))
	})
	value.StrType.Extend(func() value.Members {
		return value.Functions(append(textMethods(),
			method("encode(encoding='utf-8', errors='strict')", encode),
			method("format(*args, **kwargs)", func(r *value.Run, s string, a []any) any {
				return formatFields(r, s, a[0].(value.Tuple), a[1])
			}),
			static(value.Def("maketrans(x, y=None, z=None, /)", makeTranslation)),
			method("translate(table, /)", translate),
			method("expandtabs(tabsize=8)", expandTabs),
			method("format_map(mapping, /)", func(r *value.Run, s string, a []any) any { return formatFields(r, s, nil, a[0]) }),
		)...)
	})
}

// textMethods are the methods that str and bytes share.
func textMethods() []*value.Builtin {
	return slices.Concat(caseMethods(), searchTextMethods(), cuttingMethods(), paddingMethods())
}

func caseMethods() []*value.Builtin {
	plain := func(name string, fn func(string) any) *value.Builtin {
		return method(name+"()", func(_ *value.Run, s string, _ []any) any { return fn(s) })
	}
	every := func(name string, test func(rune) bool) *value.Builtin {
		return plain(name, func(s string) any {
			return s != "" && !strings.ContainsFunc(s, func(c rune) bool { return !test(c) })
		})
	}
	hasUpper := func(s string) bool { return strings.ContainsFunc(s, unicode.IsUpper) }
	hasLower := func(s string) bool { return strings.ContainsFunc(s, unicode.IsLower) }
	return []*value.Builtin{
		plain("lower", func(s string) any { return strings.ToLower(s) }),
		plain("casefold", func(s string) any { return strings.ToLower(upper(s)) }),
		plain("upper", func(s string) any { return upper(s) }),
		plain("title", func(s string) any { return title(s) }),
		plain("swapcase", func(s string) any { return strings.Map(swapCase, s) }),
		plain("capitalize", func(s string) any {
			_, size := utf8.DecodeRuneInString(s)
			return strings.ToTitle(s[:size]) + strings.ToLower(s[size:])
		}),
		plain("islower", func(s string) any { return hasLower(s) && !hasUpper(s) }),
		plain("isupper", func(s string) any { return hasUpper(s) && !hasLower(s) }),
		plain("istitle", func(s string) any { return hasUpper(s) && title(s) == s }),
		plain("isascii", func(s string) any { return utf8.RuneCountInString(s) == len(s) }),
		plain("isidentifier", func(s string) any {
			first, _ := utf8.DecodeRuneInString(s)
			return s != "" && !unicode.IsDigit(first) && !strings.ContainsFunc(s, func(c rune) bool { return c != '_' && !unicode.In(c, unicode.L, unicode.Nd) })
		}),
		every("isalpha", unicode.IsLetter), every("isspace", pytext.IsSpace), every("isprintable", unicode.IsPrint),
		every("isdigit", unicode.IsDigit), every("isdecimal", unicode.IsDigit), every("isnumeric", unicode.IsNumber),
		every("isalnum", func(c rune) bool { return unicode.IsLetter(c) || unicode.IsNumber(c) }),
	}
}

func upper(s string) string { return strings.ToUpper(strings.ReplaceAll(s, "ß", "SS")) }

func swapCase(c rune) rune {
	if unicode.IsUpper(c) {
		return unicode.ToLower(c)
	}
	return unicode.ToUpper(c)
}

func title(s string) string {
	inWord := false
	return strings.Map(func(c rune) rune {
		first := !inWord
		inWord = unicode.IsUpper(c) || unicode.IsLower(c) || unicode.IsTitle(c)
		if first {
			return unicode.ToTitle(c)
		}
		return unicode.ToLower(c)
	}, s)
}

// window returns s[start:end] and the position at which it starts. It reports
// false if that lies past the end, where not even an empty string is found.
func window(r *value.Run, s string, start, end any) (part string, offset int, ok bool) {
	if !value.Given(start) && !value.Given(end) {
		return s, 0, true
	}
	n := utf8.RuneCountInString(s)
	at := span(start, end, n)
	part = value.GetItem(r, s, value.Slice{Start: at.Start, Stop: at.Stop}).(string)
	return part, at.Start, at.Start <= at.Stop && (!value.Given(start) || value.SliceBound(start) <= n)
}

func searchTextMethods() []*value.Builtin {
	finding := func(name string, index func(s, sub string) int, missingOK bool) *value.Builtin {
		return method(name+"(sub, start=None, end=None, /)", func(r *value.Run, s string, a []any) any {
			part, offset, ok := window(r, s, a[1], a[2])
			if i := index(part, value.String(r, a[0])); ok && i >= 0 {
				return offset + utf8.RuneCountInString(part[:i])
			}
			if !missingOK {
				value.Raise(value.ValueError, "substring not found")
			}
			return -1
		})
	}
	affixed := func(name string, has func(s, affix string) bool) *value.Builtin {
		return method(name+"(affix, start=None, end=None, /)", func(r *value.Run, s string, a []any) any {
			part, _, ok := window(r, s, a[1], a[2])
			affixes, several := a[0].(value.Tuple)
			if !several {
				affixes = value.Tuple{a[0]}
			}
			return ok && slices.ContainsFunc(affixes, func(affix any) bool { return has(part, value.String(r, affix)) })
		})
	}
	return []*value.Builtin{
		finding("find", strings.Index, true), finding("rfind", strings.LastIndex, true),
		finding("index", strings.Index, false), finding("rindex", strings.LastIndex, false),
		affixed("startswith", strings.HasPrefix), affixed("endswith", strings.HasSuffix),
		method("count(sub, start=None, end=None, /)", func(r *value.Run, s string, a []any) any {
			if part, _, ok := window(r, s, a[1], a[2]); ok {
				return strings.Count(part, value.String(r, a[0]))
			}
			return 0
		}),
		method("replace(old, new, /, count=-1)", func(r *value.Run, s string, a []any) any {
			old, replacement := value.String(r, a[0]), value.String(r, a[1])
			r.Reserve(strings.Count(s, old), len(replacement))
			return strings.Replace(s, old, replacement, value.Int(orElse(a[2], -1)))
		}),
	}
}

func cuttingMethods() []*value.Builtin {
	stripping := func(name string, trim func(string, func(rune) bool) string) *value.Builtin {
		return method(name+"(chars=None, /)", func(r *value.Run, s string, a []any) any {
			if !value.Given(a[0]) {
				return trim(s, pytext.IsSpace)
			}
			chars := value.String(r, a[0])
			return trim(s, func(c rune) bool {
				r.Tick()
				return strings.ContainsRune(chars, c)
			})
		})
	}
	removing := func(name string, trim func(s, affix string) string) *value.Builtin {
		return method(name+"(affix, /)", func(r *value.Run, s string, a []any) any { return trim(s, value.String(r, a[0])) })
	}
	return []*value.Builtin{
		stripping("strip", strings.TrimFunc), stripping("lstrip", strings.TrimLeftFunc), stripping("rstrip", strings.TrimRightFunc),
		removing("removeprefix", strings.TrimPrefix), removing("removesuffix", strings.TrimSuffix),
		method("join(iterable, /)", join),
		method("splitlines(keepends=False)", splitLines),
		method("split(sep=None, maxsplit=-1)", func(r *value.Run, s string, a []any) any { return split(r, s, a[0], a[1]) }),
		method("rsplit(sep=None, maxsplit=-1)", splitFromRight),
		method("partition(sep, /)", func(r *value.Run, s string, a []any) any {
			if before, after, found := strings.Cut(s, separator(r, a[0])); found {
				return value.Tuple{before, a[0], after}
			}
			return value.Tuple{s, "", ""}
		}),
		method("rpartition(sep, /)", func(r *value.Run, s string, a []any) any {
			sep := separator(r, a[0])
			if i := strings.LastIndex(s, sep); i >= 0 {
				return value.Tuple{s[:i], sep, s[i+len(sep):]}
			}
			return value.Tuple{"", "", s}
		}),
	}
}

func separator(r *value.Run, x any) string {
	sep := value.String(r, x)
	if sep == "" {
		value.Raise(value.ValueError, "empty separator")
	}
	return sep
}

func join(r *value.Run, sep string, a []any) any {
	var b strings.Builder
	before := ""
	for item := range value.Each(r, a[0]) {
		value.WriteText(r, &b, before)
		value.WriteText(r, &b, value.String(r, item))
		before = sep
	}
	return b.String()
}

func split(r *value.Run, s string, sep, maxSplit any) *value.List {
	parts, limit := value.NewList(nil), value.Int(orElse(maxSplit, -1))
	if value.Given(sep) {
		for cut := separator(r, sep); len(parts.Items) != limit && strings.Contains(s, cut); {
			var part string
			part, s, _ = strings.Cut(s, cut)
			parts.Append(r, part)
		}
		parts.Append(r, s)
		return parts
	}
	for s = strings.TrimLeftFunc(s, pytext.IsSpace); s != ""; {
		end := strings.IndexFunc(s, pytext.IsSpace)
		if end < 0 || len(parts.Items) == limit {
			end = len(s)
		}
		parts.Append(r, s[:end])
		s = strings.TrimLeftFunc(s[end:], pytext.IsSpace)
	}
	return parts
}

func splitFromRight(r *value.Run, s string, a []any) any {
	mirror := func(x any) any { return value.GetItem(r, value.String(r, x), value.Slice{Step: -1}) }
	sep := a[0]
	if value.Given(sep) {
		sep = mirror(sep)
	}
	parts := split(r, mirror(s).(string), sep, a[1])
	slices.Reverse(parts.Items)
	for i, part := range parts.Items {
		r.Tick()
		parts.Items[i] = mirror(part)
	}
	return parts
}

func splitLines(r *value.Run, s string, a []any) any {
	lines, keepEnds := value.NewList(nil), flag(r, a[0])
	for s != "" {
		end := strings.IndexAny(s, "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029")
		if end < 0 {
			end = len(s)
		}
		_, size := utf8.DecodeRuneInString(s[end:])
		if strings.HasPrefix(s[end:], "\r\n") {
			size = 2
		}
		if keepEnds {
			lines.Append(r, s[:end+size])
		} else {
			lines.Append(r, s[:end])
		}
		s = s[end+size:]
	}
	return lines
}

func paddingMethods() []*value.Builtin {
	padding := func(name string, before func(spare, width int) int) *value.Builtin {
		return method(name+"(width, fillchar=' ', /)", func(r *value.Run, s string, a []any) any {
			width, fill := max(value.Int(a[0]), 0), textOr(r, a[1], " ")
			if utf8.RuneCountInString(fill) != 1 {
				value.Raise(value.TypeError, "The fill character must be exactly one character long")
			}
			spare := max(width-utf8.RuneCountInString(s), 0)
			left := before(spare, width)
			return value.RepeatText(r, fill, left) + s + value.RepeatText(r, fill, spare-left)
		})
	}
	return []*value.Builtin{
		padding("ljust", func(_, _ int) int { return 0 }),
		padding("rjust", func(spare, _ int) int { return spare }),
		padding("center", func(spare, width int) int { return spare/2 + spare&width&1 }),
		method("zfill(width, /)", func(r *value.Run, s string, a []any) any {
			zeros := value.RepeatText(r, "0", max(value.Int(a[0]), 0)-utf8.RuneCountInString(s))
			if strings.IndexAny(s, "+-") == 0 {
				return s[:1] + zeros + s[1:]
			}
			return zeros + s
		}),
	}
}
