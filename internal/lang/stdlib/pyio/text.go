package pyio

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// TextFile is a stream of text over a Binary. It keeps no text of its own, so positions are
// those of the bytes. Only UTF-16 and UTF-32 are decoded whole, at the first read.
type TextFile struct {
	*Binary
	buffer           *Binary // as scripts see it
	class            *value.Type
	mode             string
	encoding, errors string
	newline          any

	codec   string // without dashes or a byte-order mark
	mark    bool   // the text starts with a byte-order mark
	started bool
}

// Type implements value.Object.
func (t *TextFile) Type() *value.Type { return t.class }

func newText(r *value.Run, b *Binary, encoding, errors, newline any) *TextFile {
	t := &TextFile{Binary: b, buffer: b, class: textIOWrapper, mode: strings.Replace(b.mode, "b", "", 1)}
	t.configure(r, value.OrElse(encoding, nil), value.OrElse(errors, nil), value.OrElse(newline, nil))
	return t
}

func (t *TextFile) configure(r *value.Run, encoding, errors, newline any) {
	t.encoding, t.errors, t.newline = bind.TextOr(r, encoding, "utf-8"), bind.TextOr(r, errors, "strict"), newline
	if newline != nil && !slices.Contains([]string{"", "\n", "\r", "\r\n"}, value.String(r, newline)) {
		value.Raise(value.ValueError, "illegal newline value: %s", value.Repr(r, newline))
	}
	t.codec = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(t.encoding), "-", ""), "_", "")
	if t.codec, t.mark = strings.CutSuffix(t.codec, "sig"); t.codec != "utf8" {
		bind.Send(r, "", "encode", t.encoding) // raises for an unknown name
	}
}

func (t *TextFile) isWide() bool {
	return strings.HasPrefix(t.codec, "utf16") || strings.HasPrefix(t.codec, "utf32")
}

const byteOrderMark = "\ufeff"

func (t *TextFile) startReading() {
	t.require(t.readable, "readable")
	switch {
	case t.mark && (!t.started || t.seekable() && t.tell() == 0):
		if t.has(0, byteOrderMark[0]) && t.has(1, byteOrderMark[1]) && t.has(2, byteOrderMark[2]) {
			t.take(len(byteOrderMark))
		}
	case t.isWide():
		text := value.String(t.r, bind.Send(t.r, value.Bytes(t.take(-1)), "decode", t.encoding, t.errors))
		t.Binary, t.codec = inMemory(t.r, []byte(text)), "utf8"
		t.name, t.writable = t.buffer.name, false
	}
	t.started = true
}

func (t *TextFile) decode(data []byte) string {
	if t.newline == nil && bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	t.r.Reserve(len(data), 1)
	if t.codec != "utf8" {
		return value.String(t.r, bind.Send(t.r, value.Bytes(data), "decode", t.encoding, t.errors))
	} else if !utf8.Valid(data) {
		return value.String(t.r, bind.Send(t.r, value.Bytes(data), "decode", "utf-8", t.errors))
	}
	return string(data)
}

// measure returns the size in bytes of the next n characters, or of fewer at the end.
func (t *TextFile) measure(n int) (size int) {
	for ; n > 0 && (size < len(t.ahead) || t.fill()); n-- {
		switch c := t.ahead[size]; {
		case c == '\r' && t.newline == nil && t.has(size+1, '\n'):
			size += 2
		case c >= utf8.RuneSelf && t.codec == "utf8":
			for !utf8.FullRune(t.ahead[size:]) && t.fill() {
			}
			_, width := utf8.DecodeRune(t.ahead[size:])
			size += width
		default:
			size++
		}
	}
	return size
}

func (t *TextFile) read(n int) string {
	if t.startReading(); n >= 0 {
		n = t.measure(n)
	}
	return t.decode(t.take(n))
}

// lineEnd returns the size in bytes of the next line, or -1 if it has no end within limit.
func (t *TextFile) lineEnd(limit int) int {
	ending, _ := t.newline.(string)
	if ending == "" {
		at := t.find(0, "\n\r", limit)
		if at < 0 {
			return -1
		} else if t.ahead[at] == '\r' && t.has(at+1, '\n') {
			return at + 2
		}
		return at + 1
	}
	for at := 0; ; at++ {
		if at = t.find(at, ending[:1], limit); at < 0 {
			return -1
		} else if len(ending) == 1 || t.has(at+1, ending[1]) {
			return at + len(ending)
		}
	}
}

func (t *TextFile) line(limit int) string {
	if t.startReading(); limit >= 0 {
		limit = t.measure(limit)
	}
	if end := t.lineEnd(limit); end >= 0 && (limit < 0 || end < limit) {
		limit = end
	}
	return t.decode(t.take(limit))
}

// Next implements value.Iterator.
func (t *TextFile) Next(*value.Run) (any, bool) {
	line := t.line(-1)
	return line, line != ""
}

func (t *TextFile) write(text string) {
	t.require(t.writable, "writable")
	if ending, _ := t.newline.(string); ending != "" && ending != "\n" {
		text = strings.ReplaceAll(text, "\n", ending)
	}
	first := (t.mark || t.isWide()) && (!t.started && !t.seekable() || t.seekable() && t.tell() == 0)
	t.started = true
	switch {
	case t.class == stringIO:
		t.overwrite(text)
		return
	case t.codec != "utf8":
		encode := func(s string) string { return Text(t.r, bind.Send(t.r, s, "encode", t.encoding, t.errors)) }
		if text = encode(text); t.isWide() && !first {
			text = strings.TrimPrefix(text, encode(""))
		}
	case first:
		text = byteOrderMark + text
	}
	_, _ = t.Binary.Write([]byte(text)) // it raises
}

// Write implements io.Writer, for UTF-8 that comes in whole characters.
func (t *TextFile) Write(p []byte) (int, error) {
	t.write(string(p))
	return len(p), nil
}

// The positions of a StringIO count characters.

func (t *TextFile) content() *memory {
	t.checkOpen()
	t.giveBack()
	return t.device.(*memory)
}

// overwrite replaces as many characters as text has, whatever their sizes.
func (t *TextFile) overwrite(text string) {
	m := t.content()
	if t.newline == nil {
		text = t.decode([]byte(text))
	}
	var rest []byte
	if m.at < len(m.data) {
		end := m.at + offsetOf(m.data[m.at:], utf8.RuneCountInString(text))
		rest, m.data = bytes.Clone(m.data[min(end, len(m.data)):]), m.data[:m.at]
	}
	t.send([]byte(text))
	m.data = append(m.data, rest...)
}

// offsetOf returns the offset of character n, counting a byte for each past the end.
func offsetOf(text []byte, n int) (offset int) {
	for ; n > 0 && offset < len(text); n-- {
		_, size := utf8.DecodeRune(text[offset:])
		offset += size
	}
	return offset + n
}

func (t *TextFile) offset(position int) int {
	if t.class == stringIO {
		return offsetOf(t.content().data, position)
	}
	return position
}

func (t *TextFile) position() int {
	if t.class != stringIO {
		return t.tell()
	}
	m := t.content()
	within := min(m.at, len(m.data))
	return utf8.RuneCount(m.data[:within]) + m.at - within
}

func (t *TextFile) seekText(position, whence int) int {
	if position != 0 && whence != io.SeekStart {
		value.Raise(unsupported, "can't do nonzero relative seeks in text")
	} else if position < 0 {
		value.Raise(value.ValueError, "negative seek position %d", position)
	}
	t.seek(t.offset(position), whence)
	return t.position()
}

func (t *TextFile) close() {
	t.Binary.close()
	t.buffer.close()
}
