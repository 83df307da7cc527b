package pytext

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// An Alphabet classifies characters as Python does.
type Alphabet bool

// The alphabets of str and of bytes.
const (
	Unicode Alphabet = false
	ASCII   Alphabet = true
)

// in reports whether c lies beyond ASCII and in one of the classes.
func (a Alphabet) in(c rune, classes ...*unicode.RangeTable) bool {
	return c >= utf8.RuneSelf && a == Unicode && unicode.In(c, classes...)
}

// IsSpace reports whether c is white space.
func (a Alphabet) IsSpace(c rune) bool {
	return c == ' ' || '\t' <= c && c <= '\r' || a == Unicode && (0x1c <= c && c <= 0x1f || c >= utf8.RuneSelf && unicode.IsSpace(c))
}

// IsAlpha reports whether c is a letter.
func (a Alphabet) IsAlpha(c rune) bool { return uint32(c|0x20-'a') < 26 || a.in(c, unicode.L) }

// IsDecimal reports whether c is a decimal digit.
func (a Alphabet) IsDecimal(c rune) bool { return uint32(c-'0') < 10 || a.in(c, unicode.Nd) }

// IsDigit is IsDecimal that also accepts raised, lowered and circled digits.
func (a Alphabet) IsDigit(c rune) bool {
	return a.IsDecimal(c) || a.in(c, unicode.No) && slices.ContainsFunc(otherDigits, func(r [2]rune) bool { return r[0] <= c && c <= r[1] })
}

// IsNumeric reports whether c is a numeral, such as 7, ½ or 五.
func (a Alphabet) IsNumeric(c rune) bool {
	return a.IsDecimal(c) || a.in(c, unicode.N) || a.in(c, unicode.Han) && strings.ContainsRune(hanNumerals, c)
}

// IsAlnum reports whether c is a letter or a numeral.
func (a Alphabet) IsAlnum(c rune) bool { return a.IsAlpha(c) || a.IsNumeric(c) }

var otherDigits = [][2]rune{
	{0xb2, 0xb3}, {0xb9, 0xb9}, {0x1369, 0x1371}, {0x19da, 0x19da}, {0x2070, 0x2070}, {0x2074, 0x2079}, {0x2080, 0x2089},
	{0x2460, 0x2468}, {0x2474, 0x247c}, {0x2488, 0x2490}, {0x24ea, 0x24ea}, {0x24f5, 0x24fd}, {0x24ff, 0x24ff}, {0x2776, 0x277e},
	{0x2780, 0x2788}, {0x278a, 0x2792}, {0x10a40, 0x10a43}, {0x10e60, 0x10e68}, {0x11052, 0x1105a}, {0x1f100, 0x1f10a},
}

const hanNumerals = "㐅㒃㠪㭍一七万三两九二五亖京亿什仟仨伍佰俩倆億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐拐拾捌柒洞漆玖百皕秭肆萬貮貳贰鈎钩阡陆陌陸零" +
	"\uf96b\uf973\uf978\uf9b2\uf9d1\uf9d3\uf9fd\U00020001\U00020064\U000200e2\U00020121\U0002092a\U00020983\U0002098c" +
	"\U0002099c\U00020aea\U00020afd\U00020b19\U00022390\U00022998\U00023b1b\U0002626d\U0002f890"

func (a Alphabet) isLower(c rune) bool {
	return 'a' <= c && c <= 'z' || a.in(c, unicode.Ll, unicode.Other_Lowercase)
}

func (a Alphabet) isUpper(c rune) bool {
	return 'A' <= c && c <= 'Z' || a.in(c, unicode.Lu, unicode.Other_Uppercase)
}

func (a Alphabet) isCased(c rune) bool { return a.isLower(c) || a.isUpper(c) || a.in(c, unicode.Lt) }

// A Case is a way to write the letters of a text.
type Case int

// The cases, after the methods of str that give them.
const (
	Upper Case = iota
	Lower
	Title
	Fold
	Capitalize
	Swap
)

// HasCase reports whether s has cased letters, and all are in the case Upper, Lower or Title.
func HasCase[T byte | rune](a Alphabet, s []T, want Case) (found bool) {
	inWord := false
	for _, char := range s {
		c := rune(char)
		cased := a.isCased(c)
		if cased && (want == Upper && !a.isUpper(c) || want == Lower && !a.isLower(c) || want == Title && a.isLower(c) != inWord) {
			return false
		}
		found, inWord = found || cased, cased
	}
	return found
}

// Recase appends s to out in another case. Beyond ASCII a letter may become several.
func Recase[T byte | rune](a Alphabet, out, s []T, to Case) []T {
	var casers *[Fold + 1]cases.Caser
	for i, char := range s {
		c, own := rune(char), to
		switch {
		case to < Title || to == Fold:
		case to == Swap && a.isLower(c):
			own = Upper
		case to == Swap && !a.isUpper(c):
			own = Swap // it stays
		case to == Swap, i > 0 && (to == Capitalize || a.isCased(rune(s[i-1]))):
			own = Lower
		default:
			own = Title
		}
		switch {
		case uint32(c|0x20-'a') < 26 && (own == Upper || own == Title):
			out = append(out, char&^0x20)
		case uint32(c|0x20-'a') < 26:
			out = append(out, char|0x20)
		case c < utf8.RuneSelf || own == Swap || !a.isCased(c):
			out = append(out, char)
		case c == 'Σ' && own == Lower && hasCasedNeighbour(s, i, -1) && !hasCasedNeighbour(s, i, 1):
			out = append(out, T(c+'ς'-'Σ'))
		default:
			if casers == nil {
				casers = &[...]cases.Caser{cases.Upper(language.Und), cases.Lower(language.Und), cases.Title(language.Und), cases.Fold()}
			}
			for _, mapped := range casers[own].String(string(c)) {
				out = append(out, T(mapped))
			}
		}
	}
	return out
}

// RecaseASCII is Recase in place, for the ASCII alphabet.
func RecaseASCII(text []byte, to Case) {
	first := byte('A')
	switch to {
	case Upper:
		first = 'a'
	case Lower, Fold:
	default:
		Recase(ASCII, text[:0], text, to)
		return
	}
	for i, c := range text {
		text[i] = c ^ byte((int(c-first)-26)>>8)&0x20
	}
}

// hasCasedNeighbour looks from s[i] in one direction, past accents and apostrophes.
func hasCasedNeighbour[T byte | rune](s []T, i, step int) bool {
	for i += step; 0 <= i && i < len(s); i += step {
		if c := rune(s[i]); !unicode.In(c, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk) && !strings.ContainsRune("'.:·‘’", c) {
			return Unicode.isCased(c)
		}
	}
	return false
}

// ASCIIPrefix returns how many bytes at the start of s are ASCII.
func ASCIIPrefix(s string) int {
	const highBits = 0x8080808080808080
	all, word := unsafe.Slice(unsafe.StringData(s), len(s)), binary.LittleEndian.Uint64
	rest := all
	for len(rest) >= 32 && (word(rest)|word(rest[8:])|word(rest[16:])|word(rest[24:]))&highBits == 0 {
		rest = rest[32:]
	}
	for len(rest) >= 8 && word(rest)&highBits == 0 {
		rest = rest[8:]
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(all) - len(rest)
}
