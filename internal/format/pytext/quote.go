package pytext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns Python's repr of a str.
func Quote(s string) string {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '\'' || c == '\\' {
			return QuoteRunes([]rune(s))
		}
	}
	return "'" + s + "'"
}

// QuoteRunes returns Python's repr of the str with these code points, which may
// include surrogates.
func QuoteRunes(s []rune) string { return quote("", s, unicode.MaxRune) }

// QuoteASCII returns Python's ascii of a str.
func QuoteASCII(s string) string { return quote("", []rune(s), unicode.MaxASCII) }

// QuoteBytes returns Python's repr of the bytes in s: b'\x00a'.
func QuoteBytes(s string) string {
	codes := make([]rune, len(s))
	for i := range codes {
		codes[i] = rune(s[i])
	}
	return quote("b", codes, unicode.MaxASCII)
}

// quote escapes what cannot be printed, and everything above highest.
func quote(prefix string, s []rune, highest rune) string {
	mark := '\''
	if text := string(s); strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		mark = '"'
	}
	out := append([]byte(prefix), byte(mark))
	for _, r := range s {
		switch control := strings.IndexRune("\t\n\r", r); {
		case r == mark || r == '\\':
			out = append(out, '\\', byte(r))
		case control >= 0:
			out = append(out, '\\', "tnr"[control])
		case r <= highest && unicode.IsPrint(r):
			out = utf8.AppendRune(out, r)
		default:
			out = appendEscape(out, r)
		}
	}
	return string(append(out, byte(mark)))
}

func appendEscape(out []byte, c rune) []byte {
	switch {
	case uint32(c) <= 0xff:
		return fmt.Appendf(out, `\x%02x`, c)
	case uint32(c) <= 0xffff:
		return fmt.Appendf(out, `\u%04x`, c)
	}
	return fmt.Appendf(out, `\U%08x`, uint32(c))
}

// Tuple writes items as a Python tuple, where a single one keeps its comma.
func Tuple(items []string) string {
	if len(items) == 1 {
		return "(" + items[0] + ",)"
	}
	return "(" + strings.Join(items, ", ") + ")"
}
