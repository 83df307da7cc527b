package builtin

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/lang/value"
)

// A textKind is str, bytes or bytearray. They share methods, which work on a Go string.
type textKind struct {
	pytext.Alphabet
	mutable bool
}

var (
	strKind       = textKind{Alphabet: pytext.Unicode}
	bytesKind     = textKind{Alphabet: pytext.ASCII}
	byteArrayKind = textKind{pytext.ASCII, true}
)

func (k textKind) methods() []*value.Builtin {
	return slices.Concat(k.letterMethods(), k.searchMethods(), k.cuttingMethods(), k.paddingMethods())
}

func (k textKind) isStr() bool { return k.Alphabet == pytext.Unicode }

// method defines a method of the kind, whose signature leaves the receiver out.
func (k textKind) method(signature string, fn func(r *value.Run, s string, args []any) any) *value.Builtin {
	return value.Def(withSelf(signature), func(r *value.Run, a []any) any {
		if s, ok := a[0].(string); ok && k.isStr() {
			if v := fn(r, s, a[1:]); v != any(unchanged) {
				return v
			}
			return a[0]
		}
		s := k.text(r, a[0])
		if v := fn(r, s, a[1:]); v != any(unchanged) {
			return v
		}
		return k.result(r, s)
	})
}

// unchanged is what a method gives for a result that equals its receiver, which then needs no copy.
var unchanged = new(byte)

// rest is part for the result of a method.
func (k textKind) rest(r *value.Run, whole, piece string) any {
	if len(piece) == len(whole) {
		return unchanged
	}
	return k.part(r, whole, piece)
}

// text converts an argument. The result may be a view of a bytearray.
func (k textKind) text(r *value.Run, x any) string {
	if !k.isStr() {
		return value.View(value.BytesLike(r, x))
	} else if s, ok := x.(string); ok {
		return s
	}
	return value.String(r, x)
}

// result converts a string that was made from the receiver.
func (k textKind) result(r *value.Run, s string) any {
	switch {
	case k.isStr():
		return r.BoxText(s)
	case k.mutable:
		return value.NewByteArray(r, s)
	}
	return value.Bytes(s)
}

// part is result for a piece of whole.
func (k textKind) part(r *value.Run, whole, piece string) any {
	if k.isStr() {
		return r.BoxPart(whole, piece)
	}
	return k.result(r, r.Part(whole, piece))
}

// blank returns a result of n bytes, and those for the caller to fill in.
func (k textKind) blank(r *value.Run, n int) (data []byte, result any) {
	if k.isStr() {
		return r.NewText(n)
	}
	data = value.NewBytes(r, n)
	return data, k.adopt(value.View(data))
}

func (k textKind) chars(r *value.Run, s string) value.Chars {
	if k.isStr() {
		return r.Chars(s)
	}
	return value.Chars{Text: s}
}

// first returns the character that s starts with, and its length.
func (k textKind) first(s string) (rune, int) {
	if s[0] < utf8.RuneSelf || !k.isStr() {
		return rune(s[0]), 1
	}
	return utf8.DecodeRuneInString(s)
}

func (k textKind) last(s string) (rune, int) {
	if c := s[len(s)-1]; c < utf8.RuneSelf || !k.isStr() {
		return rune(c), 1
	}
	return utf8.DecodeLastRuneInString(s)
}

// isNarrow reports whether each character of s is one byte.
func (k textKind) isNarrow(s string) bool { return !k.isStr() || pytext.ASCIIPrefix(s) == len(s) }

func (k textKind) every(name string, test func(pytext.Alphabet, rune) bool) *value.Builtin {
	return k.method(name+"()", func(_ *value.Run, s string, _ []any) any {
		for _, c := range s {
			if !test(k.Alphabet, c) {
				return false
			}
		}
		return s != ""
	})
}

func (k textKind) recasing(name string, to pytext.Case) *value.Builtin {
	affected, known := map[pytext.Case]byte{pytext.Lower: 'A', pytext.Upper: 'a'}[to]
	return k.method(name+"()", func(r *value.Run, s string, _ []any) any {
		if known && !slices.ContainsFunc(value.ViewBytes(s), func(c byte) bool { return c-affected < 26 || c >= utf8.RuneSelf }) {
			return unchanged
		} else if k.isNarrow(s) {
			data, result := k.blank(r, len(s))
			copy(data, s)
			pytext.RecaseASCII(data, to)
			return result
		}
		r.Reserve(len(s), 3*utf8.UTFMax)
		return string(pytext.Recase(pytext.Unicode, make([]rune, 0, len(s)), []rune(s), to))
	})
}

func (k textKind) letterMethods() []*value.Builtin {
	inCase := func(name string, want pytext.Case) *value.Builtin {
		return k.method(name+"()", func(r *value.Run, s string, _ []any) any {
			if k.isNarrow(s) {
				return pytext.HasCase(pytext.ASCII, value.ViewBytes(s), want)
			}
			r.Reserve(len(s), utf8.UTFMax)
			return pytext.HasCase(pytext.Unicode, []rune(s), want)
		})
	}
	return []*value.Builtin{
		k.recasing("lower", pytext.Lower), k.recasing("upper", pytext.Upper), k.recasing("title", pytext.Title),
		k.recasing("swapcase", pytext.Swap), k.recasing("capitalize", pytext.Capitalize),
		inCase("islower", pytext.Lower), inCase("isupper", pytext.Upper), inCase("istitle", pytext.Title),
		k.every("isalpha", pytext.Alphabet.IsAlpha), k.every("isspace", pytext.Alphabet.IsSpace),
		k.every("isdigit", pytext.Alphabet.IsDigit), k.every("isalnum", pytext.Alphabet.IsAlnum),
		k.method("isascii()", func(_ *value.Run, s string, _ []any) any { return pytext.ASCIIPrefix(s) == len(s) }),
	}
}

func (k textKind) paddingMethods() []*value.Builtin {
	pad := func(r *value.Run, s, fill string, at, before, after int) any {
		r.Reserve(before+after, len(fill))
		data, result := k.blank(r, len(s)+(before+after)*len(fill))
		data = append(data[:0], s[:at]...)
		for i := range before + after {
			if i == before {
				data, at = append(data, s[at:]...), len(s)
			}
			if len(fill) == 1 {
				data = append(data, fill[0])
			} else {
				data = append(data, fill...)
			}
		}
		copy(data[len(data):cap(data)], s[at:])
		return result
	}
	spare := func(r *value.Run, s string, width int) int { return max(max(width, 0)-k.chars(r, s).Len(), 0) }
	padding := func(name string, before func(spare, width int) int) *value.Builtin {
		return k.method(name+"(width, fillchar=' ', /)", func(r *value.Run, s string, a []any) any {
			width, fill := value.Int(a[0]), " "
			if !value.IsAbsent(a[1]) {
				if fill = k.text(r, a[1]); k.chars(r, fill).Len() != 1 {
					value.Raise(value.TypeError, "The fill character must be exactly one character long")
				}
			}
			n := spare(r, s, width)
			return pad(r, s, fill, 0, before(n, width), n-before(n, width))
		})
	}
	return []*value.Builtin{
		padding("ljust", func(_, _ int) int { return 0 }),
		padding("rjust", func(spare, _ int) int { return spare }),
		padding("center", func(spare, width int) int { return spare/2 + spare&width&1 }),
		k.method("zfill(width, /)", func(r *value.Run, s string, a []any) any {
			digits, _ := pytext.CutSign(s)
			return pad(r, s, "0", len(s)-len(digits), spare(r, s, value.Int(a[0])), 0)
		}),
		k.method("expandtabs(tabsize=8)", k.expandTabs),
	}
}

func (k textKind) expandTabs(r *value.Run, s string, a []any) any {
	var b strings.Builder
	for tab := value.Int(orElse(a[0], 8)); ; {
		before, after, found := strings.Cut(s, "\t")
		if value.WriteText(r, &b, before); !found {
			return k.result(r, b.String())
		}
		if s = after; tab > 0 {
			column := k.chars(r, before[strings.LastIndexAny(before, "\r\n")+1:]).Len()
			value.WriteText(r, &b, value.RepeatText(r, " ", tab-column%tab))
		}
	}
}
