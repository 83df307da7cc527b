package value

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/internal/vm/rawref"
)

// letters holds each str of one ASCII character, so that making one allocates nothing.
var letters = func() (all [utf8.RuneSelf]string) {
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
		return rawref.InPlace(&letters[s[0]])
	}
	return s
}

// BoxText is the function of that name, but short strings get their boxes several at a time.
// Those keep each other alive, which a memory limit would not see.
func (r *Run) BoxText(s string) any {
	const batch = 16
	if len(s) <= 1 || len(s) > shortText || r.isLimited() {
		return BoxText(s)
	} else if len(r.boxes) == 0 {
		r.boxes = make([]string, batch)
	}
	box := &r.boxes[0]
	*box, r.boxes = s, r.boxes[1:]
	return rawref.InPlace(box)
}

// Part returns a piece that was cut from whole. It shares whole's memory, unless that would
// keep much alive that the memory limit does not see, or the piece needs an index of its own.
func (r *Run) Part(whole, piece string) string {
	if len(piece) < len(whole) && (len(piece) >= longText || r.isLimited()) {
		return CopyText(r, piece)
	}
	return piece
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

// sliceText is c.Text[s].
func sliceText(r *Run, c Chars, s Slice) string {
	switch at := s.Indices(c.Len()); {
	case at.Step == 1 && len(c.Text) >= longText:
		return CopyText(r, c.Text[c.Offset(at.Start):c.Offset(max(at.Start, at.Stop))])
	case at.Step == 1:
		return r.Part(c.Text, c.Text[c.Offset(at.Start):c.Offset(max(at.Start, at.Stop))])
	case c.index == nil:
		return View(pickAt(r, ViewBytes(c.Text), at))
	default:
		var text strings.Builder
		for i := range at.Len() {
			WriteText(r, &text, c.at(at.At(i)))
		}
		return text.String()
	}
}

func (c Chars) at(position int) string {
	rest := c.Text[c.Offset(position):]
	_, size := utf8.DecodeRuneInString(rest)
	return rest[:size]
}

func stringItem(r *Run, text string, index any) any {
	if s, ok := index.(Slice); ok {
		return r.BoxText(sliceText(r, r.Chars(text), s))
	}
	i := Position("string", index, r.Chars(text).Len())
	return boxChar(r.Chars(text).at(i))
}

func boxChar(char string) any {
	if len(char) <= 1 {
		return BoxText(char)
	}
	return strings.Clone(char)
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
