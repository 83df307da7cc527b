package value

import (
	"unicode/utf8"
	"unsafe"
)

// characters indexes a str, which is UTF-8, by code point.
type characters struct {
	text  string
	count int
	runes []rune // made on demand, and never for ASCII
}

// characters remembers the last few strings, so that a loop over s[i] takes linear time.
func (r *Run) characters(text string) *characters {
	for i := range r.texts {
		if c := &r.texts[i]; unsafe.StringData(c.text) == unsafe.StringData(text) && len(c.text) == len(text) {
			return c
		}
	}
	const short = 32
	c := &r.texts[0]
	if len(text) > short {
		r.nextText = r.nextText%(len(r.texts)-1) + 1
		c = &r.texts[r.nextText]
	}
	*c = characters{text: text, count: utf8.RuneCountInString(text)}
	return c
}

// pickBytes slices text by bytes, into memory that counts against the limit.
func pickBytes(r *Run, text string, s Slice) string {
	picked := pick(r, unsafe.Slice(unsafe.StringData(text), len(text)), s)
	return unsafe.String(unsafe.SliceData(picked), len(picked))
}

func stringItem(r *Run, text string, index any) string {
	c := r.characters(text)
	s, isSlice := index.(Slice)
	if c.count == len(text) {
		if isSlice {
			return pickBytes(r, text, s)
		}
		i := Position("string", index, len(text))
		return text[i : i+1]
	}
	if c.runes == nil {
		r.Reserve(c.count, utf8.UTFMax)
		c.runes = []rune(text)
	}
	if isSlice {
		return pickBytes(r, string(pick(r, c.runes, s)), Slice{})
	}
	return string(c.runes[Position("string", index, c.count)])
}
