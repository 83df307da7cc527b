package pytext

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Codec is one of Python's text encodings.
type Codec struct {
	name    string
	unit    int    // the bytes in a code unit
	highest rune   // if not 0, each character is the one byte of its code
	patch   []rune // but for these, which have the bytes from 0x80
	big     bool   // the byte order
	marked  bool   // whether the text starts with a byte-order mark
}

var (
	utf8Codec   = &Codec{name: "utf-8", unit: 1}
	latin1Codec = &Codec{name: "latin-1", unit: 1, highest: 0xff}
	asciiCodec  = &Codec{name: "ascii", unit: 1, highest: 0x7f}
	cp1252Codec = &Codec{name: "cp1252", unit: 1, highest: 0xff, patch: []rune("€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ")}
	cp437Codec  = &Codec{name: "cp437", unit: 1, highest: 0xff, patch: []rune("ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0")}
)

// Encodings lists what LookupCodec knows.
const Encodings = "utf-8, utf-8-sig, utf-16, utf-32, latin-1, cp1252, cp437 and ascii"

// LookupCodec returns the encoding of that name, or nil.
func LookupCodec(name string) *Codec {
	if name == utf8Codec.name {
		return utf8Codec
	}
	key := strings.Map(func(c rune) rune {
		if !ASCII.IsAlnum(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
	switch key {
	case "utf8", "u8":
		return utf8Codec
	case "utf8sig":
		return &Codec{name: name, unit: 1, marked: true}
	case "utf16", "utf16le", "utf16be", "utf32", "utf32le", "utf32be":
		return &Codec{name: name, unit: 2 + 2*arith.OneIf(key[3] == '3'), big: key[5:] == "be", marked: key[5:] == ""}
	case "latin1", "latin", "l1", "iso88591":
		return latin1Codec
	case "cp1252", "windows1252":
		return cp1252Codec
	case "cp437", "ibm437":
		return cp437Codec
	case "ascii", "usascii":
		return asciiCodec
	}
	return nil
}

const byteOrderMark = "\ufeff"

// Encode is text.encode(). It panics on a character that the named error handler does not replace.
func (e *Codec) Encode(text, errors string) string {
	if e.marked {
		text = byteOrderMark + text
	}
	if e.unit == 1 && (e.highest == 0 || ASCIIPrefix(text) == len(text)) {
		return text
	}
	data := make([]byte, 0, e.unit*len(text))
	for i, c := range text {
		switch patched := slices.Index(e.patch, c); {
		case e.unit == 2 && c > 0xffff:
			high, low := utf16.EncodeRune(c)
			data = e.appendUnit(e.appendUnit(data, high), low)
		case e.unit > 1, c <= e.highest && uint(c-0x80) >= uint(len(e.patch)):
			data = e.appendUnit(data, c)
		case patched >= 0 && c != utf8.RuneError:
			data = append(data, byte(0x80+patched))
		case errors == "replace":
			data = append(data, '?')
		case errors == "backslashreplace":
			data = appendEscape(data, c)
		case errors == "xmlcharrefreplace":
			data = fmt.Appendf(data, "&#%d;", c)
		case errors != "ignore":
			fault.Raise(fault.Encode, "'%s' codec can't encode character '%s' in position %d: ordinal not in range(%d)",
				e.name, string(appendEscape(nil, c)), utf8.RuneCountInString(text[:i]), e.highest+1)
		}
	}
	return string(data)
}

func (e *Codec) appendUnit(data []byte, c rune) []byte {
	for i := range e.unit {
		data = append(data, byte(c>>e.shift(i)))
	}
	return data
}

func (e *Codec) shift(i int) int {
	if e.big {
		return 8 * (e.unit - 1 - i)
	}
	return 8 * i
}

// Decode is data.decode(). It panics on bytes that the named error handler does not replace.
func (e *Codec) Decode(data, errors string) string {
	if e.marked {
		for _, order := range []*Codec{{name: e.name, unit: e.unit, big: true}, {name: e.name, unit: e.unit}} {
			if rest, found := strings.CutPrefix(data, order.Encode(byteOrderMark, "")); found {
				return order.Decode(rest, errors)
			}
		}
	}
	if e.unit == 1 && (ASCIIPrefix(data) == len(data) || e.highest == 0 && utf8.ValidString(data)) {
		return data
	}
	text := make([]byte, 0, len(data))
	for i := 0; i < len(data); {
		c, size := e.next(data[i:])
		switch {
		case c >= 0:
			text = utf8.AppendRune(text, c)
		case errors == "replace":
			text = utf8.AppendRune(text, utf8.RuneError)
		case errors == "backslashreplace":
			for _, b := range []byte(data[i : i+size]) {
				text = appendEscape(text, rune(b))
			}
		case errors != "ignore":
			fault.Raise(fault.Decode, "'%s' codec can't decode byte %#x in position %d", e.name, data[i], i)
		}
		i += size
	}
	return string(text)
}

// next returns the first character of data, or -1, and its length.
func (e *Codec) next(data string) (c rune, size int) {
	switch c = rune(data[0]); {
	case e.unit > 1:
		return e.nextWide(data)
	case e.highest == 0:
		if c, size = utf8.DecodeRuneInString(data); c != utf8.RuneError || size > 1 {
			return c, size
		}
		for size < len(data) && !utf8.FullRuneInString(data[:size+1]) { // a sequence that breaks off is one error
			size++
		}
		return -1, size
	case uint(c-0x80) < uint(len(e.patch)):
		c = e.patch[c-0x80]
	case c > e.highest:
		c = utf8.RuneError
	}
	if c == utf8.RuneError {
		return -1, 1
	}
	return c, 1
}

func (e *Codec) nextWide(data string) (c rune, size int) {
	if len(data) < e.unit {
		return -1, len(data)
	}
	unit := func(at int) (c rune) {
		for i := range e.unit {
			c |= rune(data[at+i]) << e.shift(i)
		}
		return c
	}
	if c = unit(0); utf8.ValidRune(c) {
		return c, e.unit
	} else if e.unit == 2 && len(data) >= 4 {
		if c = utf16.DecodeRune(c, unit(2)); c != utf8.RuneError {
			return c, 4
		}
	}
	return -1, e.unit
}
