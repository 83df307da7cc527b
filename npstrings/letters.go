package npstrings

import (
	"slices"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/np"
)

// An alphabet classifies characters as Python does for str or, if ascii, for bytes.
type alphabet struct{ ascii bool }

func (a alphabet) in(ch rune, classes ...*unicode.RangeTable) bool {
	return (!a.ascii || ch <= unicode.MaxASCII) && unicode.In(ch, classes...)
}

func (a alphabet) isSpace(ch rune) bool {
	return a.in(ch, unicode.White_Space) || !a.ascii && pytext.IsSpace(ch)
}

func (a alphabet) isLower(ch rune) bool {
	return 'a' <= ch && ch <= 'z' || ch > unicode.MaxASCII && a.in(ch, unicode.Ll, unicode.Other_Lowercase)
}

func (a alphabet) isUpper(ch rune) bool {
	return 'A' <= ch && ch <= 'Z' || ch > unicode.MaxASCII && a.in(ch, unicode.Lu, unicode.Other_Uppercase)
}

func (a alphabet) isCased(ch rune) bool {
	return a.isLower(ch) || a.isUpper(ch) || ch > unicode.MaxASCII && a.in(ch, unicode.Lt)
}

// otherDigits are the raised, lowered and circled digits, which are not decimal.
var otherDigits = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: '²', Hi: '³', Stride: 1}, {Lo: '¹', Hi: '¹', Stride: 1}, {Lo: '⁰', Hi: '⁰', Stride: 1},
	{Lo: '⁴', Hi: '⁹', Stride: 1}, {Lo: '₀', Hi: '₉', Stride: 1}, {Lo: '①', Hi: '⑨', Stride: 1},
}}

// every reports for each element whether it has characters, and all pass the test.
func every(name string, a any, opts []np.Option, test func(alphabet, rune) bool) *np.Array {
	return measure(begin(name, a, opts), func(r *row) bool {
		return len(r.text[0]) > 0 && !slices.ContainsFunc(r.text[0], func(ch rune) bool { return !test(r.alphabet, ch) })
	})
}

func within(classes ...*unicode.RangeTable) func(alphabet, rune) bool {
	return func(a alphabet, ch rune) bool { return a.in(ch, classes...) }
}

// IsAlpha reports whether each element is one or more letters.
func IsAlpha(a any, opts ...np.Option) *np.Array { return every("isalpha", a, opts, within(unicode.L)) }

// IsAlnum reports whether each element is one or more letters and numerals.
func IsAlnum(a any, opts ...np.Option) *np.Array {
	return every("isalnum", a, opts, within(unicode.L, unicode.N))
}

// IsDecimal reports whether each element is one or more decimal digits.
func IsDecimal(a any, opts ...np.Option) *np.Array {
	return every("isdecimal", a, opts, within(unicode.Nd))
}

// IsDigit is like IsDecimal, and also accepts raised, lowered and circled digits.
func IsDigit(a any, opts ...np.Option) *np.Array {
	return every("isdigit", a, opts, within(unicode.Nd, otherDigits))
}

// IsNumeric reports whether each element is one or more numerals, such as 7 or ½.
func IsNumeric(a any, opts ...np.Option) *np.Array {
	return every("isnumeric", a, opts, within(unicode.N))
}

// IsSpace reports whether each element is one or more characters of white space.
func IsSpace(a any, opts ...np.Option) *np.Array { return every("isspace", a, opts, alphabet.isSpace) }

// A position is a character, with what precedes it.
type position struct {
	alphabet
	ch            rune
	first, inWord bool
}

func (r *row) position(i int) position {
	s := r.text[0]
	return position{r.alphabet, s[i], i == 0, i > 0 && r.isCased(s[i-1])}
}

// cased reports for each element whether it has letters with a case, and all pass the test.
func cased(name string, a any, opts []np.Option, test func(position) bool) *np.Array {
	return measure(begin(name, a, opts), func(r *row) (found bool) {
		for i, ch := range r.text[0] {
			if r.isCased(ch) {
				if found = test(r.position(i)); !found {
					break
				}
			}
		}
		return found
	})
}

// IsLower reports whether each element has cased letters, all of them small.
func IsLower(a any, opts ...np.Option) *np.Array {
	return cased("islower", a, opts, func(p position) bool { return p.isLower(p.ch) })
}

// IsUpper reports whether each element has cased letters, all of them capitals.
func IsUpper(a any, opts ...np.Option) *np.Array {
	return cased("isupper", a, opts, func(p position) bool { return p.isUpper(p.ch) })
}

// IsTitle reports whether each element has words, with capitals at their starts only.
func IsTitle(a any, opts ...np.Option) *np.Array {
	return cased("istitle", a, opts, func(p position) bool { return p.isLower(p.ch) == p.inWord })
}

// recase puts each letter in the case that choose gives: unicode.UpperCase,
// LowerCase or TitleCase. The dtype stays, even where a letter becomes two.
func recase(name string, a any, opts []np.Option, choose func(position) int) *np.Array {
	c := begin(name, a, opts)
	casers := [...]cases.Caser{
		unicode.UpperCase: cases.Upper(language.Und),
		unicode.LowerCase: cases.Lower(language.Und),
		unicode.TitleCase: cases.Title(language.Und),
	}
	return c.rewrite(c.dt, func(r *row, out []rune) []rune {
		s := r.text[0]
		for i, ch := range s {
			switch p := r.position(i); {
			case !r.isCased(ch):
				out = append(out, ch)
			case ch <= unicode.MaxASCII:
				out = append(out, unicode.To(choose(p), ch))
			case ch == 'Σ' && choose(p) == unicode.LowerCase && p.inWord && (i+1 == len(s) || !r.isCased(s[i+1])):
				out = append(out, 'ς')
			default:
				out = append(out, []rune(casers[choose(p)].String(string(ch)))...)
			}
		}
		return out
	})
}

func lowerOr(other int, lower bool) int {
	if lower {
		return unicode.LowerCase
	}
	return other
}

// Upper turns letters into capitals.
func Upper(a any, opts ...np.Option) *np.Array {
	return recase("upper", a, opts, func(position) int { return unicode.UpperCase })
}

// Lower turns letters into small ones.
func Lower(a any, opts ...np.Option) *np.Array {
	return recase("lower", a, opts, func(position) int { return unicode.LowerCase })
}

// SwapCase turns capitals into small letters, and small letters into capitals.
func SwapCase(a any, opts ...np.Option) *np.Array {
	return recase("swapcase", a, opts, func(p position) int {
		if p.isLower(p.ch) {
			return unicode.UpperCase
		}
		return lowerOr(unicode.TitleCase, p.isUpper(p.ch))
	})
}

// Capitalize makes the first character a capital, and the rest small.
func Capitalize(a any, opts ...np.Option) *np.Array {
	return recase("capitalize", a, opts, func(p position) int { return lowerOr(unicode.TitleCase, !p.first) })
}

// Title makes the first letter of each word a capital, and the rest small.
func Title(a any, opts ...np.Option) *np.Array {
	return recase("title", a, opts, func(p position) int { return lowerOr(unicode.TitleCase, p.inWord) })
}
