package delimited

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

const (
	firstBlock = 4 << 10
	fullBlock  = 1 << 20
	maxLine    = 256 << 20
)

// Lines cuts a stream of UTF-8 into lines, which may end in LF, CRLF or CR.
type Lines struct {
	Number int    // of the line that Next returned last
	Ending string // of that line, for transient lines

	env    *core.Env
	source io.Reader // nil after its end
	buffer []byte    // read, and not yet part of a block
	block  string    // whole lines that Next has yet to return

	size, read   int  // the stream's bytes, if known, and those in blocks so far
	reusing      bool // whether a block may overwrite the one before
	scratch      []byte
	exact, hasCR bool // whether blocks keep their CRs, and this one has some

	keeping bool
	kept    []string
	next    int // the position in kept of the block after this one
}

// newLines returns the lines of r, decoded as the keyword encoding says.
func newLines(c *core.Call, r io.Reader) *Lines {
	l := &Lines{env: c.Env, source: Decoded(c, r), buffer: make([]byte, 0, firstBlock)}
	if sized, ok := r.(interface{ Size() int64 }); ok {
		l.size = int(sized.Size())
	}
	return l
}

// NewTransientLines is NewLines for a caller that needs each line's Ending, and no line after it
// has asked for the next. Reading them makes no garbage.
func NewTransientLines(c *core.Call, r io.Reader) *Lines {
	l := newLines(c, r)
	l.reusing, l.exact, l.Ending = true, true, "\n"
	return l
}

// Keep, called before Next, holds the text in memory so that Rewind works.
func (l *Lines) Keep() { l.keeping = true }

// Rewind goes back to the first line, and then skips so many.
func (l *Lines) Rewind(skip int) {
	l.Number, l.block, l.next = 0, "", 0
	for more := true; more && l.Number < skip; {
		_, more = l.Next()
	}
}

// Next returns a line without its ending.
func (l *Lines) Next() (line string, ok bool) {
	if l.block == "" {
		if l.block = l.nextBlock(); l.block == "" {
			return "", false
		}
	}
	l.Number++
	if l.hasCR {
		return l.cutExactly(), true
	}
	line, l.block, _ = strings.Cut(l.block, "\n")
	return line, true
}

func (l *Lines) cutExactly() (line string) {
	line, _, _ = strings.Cut(l.block, l.Ending[:1]) // most files have one kind of ending
	if end := strings.IndexByte(line, '\r'+'\n'-l.Ending[0]); end >= 0 {
		line = line[:end]
	}
	rest := l.block[len(line):]
	switch {
	case strings.HasPrefix(rest, "\r\n"):
		l.Ending = "\r\n"
	case strings.HasPrefix(rest, "\r"):
		l.Ending = "\r"
	default:
		l.Ending = "\n"
	}
	l.block = strings.TrimPrefix(rest, l.Ending)
	return line
}

func (l *Lines) nextBlock() string {
	l.env.Poll()
	if l.next < len(l.kept) {
		l.next++
		return l.kept[l.next-1]
	}
	end := l.fill()
	if !l.reusing {
		l.scratch = nil
	}
	l.scratch, l.read = append(l.scratch[:0], l.buffer[:end]...), l.read+end
	block := unsafe.String(unsafe.SliceData(l.scratch), end)
	l.buffer = l.buffer[:copy(l.buffer, l.buffer[end:])]
	if hasCR := strings.Contains(block, "\r"); l.exact {
		l.hasCR, l.Ending = hasCR, "\n"
	} else if hasCR {
		block = strings.ReplaceAll(strings.ReplaceAll(block, "\r\n", "\n"), "\r", "\n")
	}
	if !utf8.ValidString(block) {
		l.failEncoding(block)
	}
	if l.keeping && block != "" {
		l.env.Reserve(len(block))
		l.env.Track(unsafe.Pointer(unsafe.StringData(block)), len(block))
		l.kept, l.next = append(l.kept, block), l.next+1
	}
	return block
}

// fill reads until the buffer holds whole lines, and returns where they end.
func (l *Lines) fill() int {
	for l.source != nil {
		l.env.Poll()
		old := len(l.buffer)
		n, err := io.ReadAtLeast(l.source, l.buffer[old:cap(l.buffer)], 1)
		if errors.Is(err, io.EOF) {
			l.source = nil
			break
		}
		fault.Check(err)
		l.buffer = l.buffer[:old+n]
		from := max(old-1, 0)
		fresh := bytes.TrimSuffix(l.buffer[from:], []byte("\r")) // an LF may follow
		last := bytes.LastIndexAny(fresh, "\r\n")
		if len(l.buffer) == cap(l.buffer) && (last < 0 || cap(l.buffer) < fullBlock) {
			l.grow()
		}
		if last >= 0 {
			return from + last + 1
		}
	}
	return len(l.buffer)
}

func (l *Lines) grow() {
	if len(l.buffer) >= maxLine {
		Fail(Error{Line: l.Number + 1}, "it is longer than the limit of %d MiB", maxLine>>20)
	}
	l.buffer = core.Grow(l.env, l.buffer, 2*len(l.buffer))
}

func (l *Lines) failEncoding(block string) {
	at := Error{Line: l.Number, Option: "encoding"}
	for line := range strings.Lines(block) {
		at.Line++
		if !utf8.ValidString(line) {
			failAs(fault.Decode, at, `%.40q is not UTF-8 text; set the option encoding, for instance to "cp1252"`, strings.TrimSpace(line))
		}
	}
}
