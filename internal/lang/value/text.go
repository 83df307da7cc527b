package value

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/internal/vm/rawref"
)

// Letters holds each str of one ASCII character, so that making one allocates nothing.
var Letters = func() (all [utf8.RuneSelf]string) {
	codes := make([]byte, len(all))
	for c := range all {
		codes[c] = byte(c)
		all[c] = View(codes[c : c+1])
	}
	return all
}()

// BoxText returns s as a value.
func BoxText(s string) any {
	if len(s) == 1 && s[0] < utf8.RuneSelf {
		return rawref.InPlace(&Letters[s[0]])
	}
	return s
}

// BoxText is the function of that name, but copies a short string to where it needs no allocation of its own.
func (r *Run) BoxText(s string) any {
	if len(s) > shortText {
		return s
	}
	return r.TextOf(ViewBytes(s))
}

// Part returns a piece that was cut from whole. It shares whole's memory, unless that would
// keep much alive that the memory limit does not see, or the piece needs an index of its own.
func (r *Run) Part(whole, piece string) string {
	if len(piece) < len(whole) && (len(piece) >= longText || r.IsLimited()) {
		return CopyText(r, piece)
	}
	return piece
}

// BoxPart is Part for a str.
func (r *Run) BoxPart(whole, piece string) any {
	if len(piece) <= shortText {
		return r.TextOf(ViewBytes(piece))
	}
	return r.Part(whole, piece)
}

// CopyText returns s in new memory that counts against the limit.
func CopyText(r *Run, s string) string {
	var text strings.Builder
	GrowText(r, &text, len(s))
	text.WriteString(s)
	return text.String()
}

func newText(r *Run, text []byte) string {
	if len(text) < longText {
		return string(text)
	}
	return CopyText(r, View(text))
}

// View returns data as a string, for a caller that keeps it no longer than data stays unchanged.
func View(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// ViewBytes returns the bytes of s, for a caller that only reads them.
func ViewBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func sliceBytes(r *Run, data string, s Slice) Bytes {
	at := s.Indices(len(data))
	if at.Step != 1 || len(data) >= longText {
		return Bytes(View(pickAt(r, ViewBytes(data), at)))
	}
	return Bytes(r.Part(data, data[at.Start:max(at.Start, at.Stop)]))
}

func (c Chars) at(position int) string {
	rest := c.Text[c.Offset(position):]
	_, size := utf8.DecodeRuneInString(rest)
	return rest[:size]
}

func stringItem(r *Run, text string, index any) any {
	if s, ok := index.(Slice); ok {
		at, c := s.Indices(r.Chars(text).Len()), r.Chars(text) // an __index__ may index other strings
		if at.Step == 1 {
			return c.cut(r, at.Start, at.Stop)
		} else if c.index == nil {
			data, picked := r.NewText(at.Len())
			for i := range data {
				data[i] = text[at.At(i)]
			}
			return picked
		}
		var picked strings.Builder
		for i := range at.Len() {
			WriteText(r, &picked, c.at(at.At(i)))
		}
		return picked.String()
	}
	i := Position("string", index, r.Chars(text).Len())
	return r.TextOf(ViewBytes(r.Chars(text).at(i)))
}

// cut is c.Text[start:stop], for positions that are inside.
func (c Chars) cut(r *Run, start, stop int) any {
	piece := c.Text[c.Offset(start):c.Offset(max(start, stop))]
	if len(c.Text) >= longText {
		return r.TextOf(ViewBytes(piece))
	}
	return r.BoxPart(c.Text, piece)
}

// RepeatText is s * n, within the memory limit.
func RepeatText(r *Run, s string, n int) string {
	if n <= 0 {
		return ""
	}
	r.Reserve(n, len(s))
	var text strings.Builder
	GrowText(r, &text, n*len(s))
	text.WriteString(s)
	for text.Len() < n*len(s) {
		text.WriteString(text.String()[:min(text.Len(), n*len(s)-text.Len())])
	}
	return text.String()
}
