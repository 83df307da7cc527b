package pyio

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/numjit/numjit/internal/lang/value"
)

const bufferSize = 32 << 10

// Binary is a buffered stream of bytes. Its methods raise on failure.
type Binary struct {
	r      *value.Run
	class  *value.Type
	device io.Closer // also a Reader, a Writer or a Seeker, as it is able
	name   any
	mode   string

	readable, writable, closed bool
	unbuffered                 bool
	listed                     bool   // among the run's unflushed files
	input, ahead               []byte // the buffer, and its part that has not been taken
	output                     []byte
}

// Type implements value.Object.
func (b *Binary) Type() *value.Type { return b.class }

func (b *Binary) checkOpen() {
	if b.closed {
		value.Raise(value.ValueError, "I/O operation on closed file.")
	}
}

func (b *Binary) require(able bool, what string) {
	if b.checkOpen(); !able {
		value.Raise(unsupported, "not %s", what)
	}
}

// fill reads more into ahead, and reports whether there was any.
func (b *Binary) fill() bool {
	b.require(b.readable, "readable")
	b.drain()
	b.r.Poll()
	if 2*len(b.ahead) >= len(b.input) {
		size := max(2*len(b.input), bufferSize)
		b.r.Reserve(size, 1)
		b.input = make([]byte, size)
	}
	kept := copy(b.input, b.ahead)
	n, err := io.ReadAtLeast(b.device.(io.Reader), b.input[kept:], 1)
	if b.ahead = b.input[:kept+n]; err != io.EOF {
		b.check(err)
	}
	return n > 0
}

func (b *Binary) check(err error) {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		value.Raise(value.EOFError, "Compressed file ended before the end-of-stream marker was reached")
	}
	check(b.r, err)
}

// take returns the next n bytes, all if n is negative, or fewer at the end. They last until the next read.
func (b *Binary) take(n int) []byte {
	b.require(b.readable, "readable")
	for (n < 0 || len(b.ahead) < n) && b.fill() {
	}
	if n < 0 || n > len(b.ahead) {
		n = len(b.ahead)
	}
	taken := b.ahead[:n]
	if b.ahead = b.ahead[n:]; len(b.ahead) == 0 && len(b.input) > bufferSize {
		b.input, b.ahead = nil, nil
	}
	return taken
}

// find returns the offset of the first of the bytes in marks, or -1 if none comes within limit.
func (b *Binary) find(from int, marks string, limit int) int {
	for {
		rest := b.ahead[from:]
		i := bytes.IndexByte(rest, marks[0])
		if len(marks) > 1 {
			if i >= 0 {
				rest = rest[:i]
			}
			if j := bytes.IndexByte(rest, marks[1]); j >= 0 {
				i = j
			}
		}
		if i >= 0 {
			return from + i
		}
		if from = len(b.ahead); limit >= 0 && from >= limit || !b.fill() {
			return -1
		}
	}
}

// has reports whether the byte at offset i is c.
func (b *Binary) has(i int, c byte) bool {
	return (i < len(b.ahead) || b.fill() && i < len(b.ahead)) && b.ahead[i] == c
}

func (b *Binary) line(limit int) []byte {
	if end := b.find(0, "\n", limit); end >= 0 && (limit < 0 || end < limit) {
		return b.take(end + 1)
	}
	return b.take(limit)
}

// Next implements value.Iterator.
func (b *Binary) Next(*value.Run) (any, bool) {
	line := b.line(-1)
	return value.Bytes(line), len(line) > 0
}

// Read implements io.Reader.
func (b *Binary) Read(p []byte) (int, error) {
	if b.require(b.readable, "readable"); len(p) > 0 && len(b.ahead) == 0 && !b.fill() {
		return 0, io.EOF
	}
	n := copy(p, b.ahead)
	b.ahead = b.ahead[n:]
	return n, nil
}

// Write implements io.Writer.
func (b *Binary) Write(p []byte) (int, error) {
	b.require(b.writable, "writable")
	b.giveBack()
	if len(b.output)+len(p) > bufferSize || b.unbuffered {
		b.drain()
		b.send(p)
		return len(p), nil
	}
	if b.output = append(b.output, p...); !b.listed {
		s := stateOf(b.r)
		s.unflushed, b.listed = append(s.unflushed, b), true
	}
	return len(p), nil
}

func (b *Binary) send(p []byte) {
	_, err := b.device.(io.Writer).Write(p)
	b.check(err)
}

// giveBack moves the device back over what was read ahead.
func (b *Binary) giveBack() {
	if len(b.ahead) > 0 {
		b.seek(0, io.SeekCurrent)
	}
}

func (b *Binary) drain() {
	if pending := b.output; len(pending) > 0 {
		b.output = pending[:0]
		b.send(pending)
	}
}

func (b *Binary) flush() {
	b.checkOpen()
	b.drain()
	if f, ok := b.device.(interface{ Flush() error }); ok {
		b.check(f.Flush())
	}
}

func (b *Binary) seekable() bool {
	s, ok := b.device.(io.Seeker)
	if ok {
		_, err := s.Seek(0, io.SeekCurrent)
		ok = err == nil
	}
	return ok
}

func (b *Binary) seekDevice(offset, whence int) int {
	s, ok := b.device.(io.Seeker)
	b.require(ok, "seekable")
	b.drain()
	at, err := s.Seek(int64(offset), whence)
	b.check(err)
	return int(at)
}

func (b *Binary) tell() int { return b.seekDevice(0, io.SeekCurrent) - len(b.ahead) }

func (b *Binary) seek(offset, whence int) int {
	if whence < io.SeekStart || whence > io.SeekEnd {
		value.Raise(value.ValueError, "invalid whence (%d, should be 0, 1 or 2)", whence)
	} else if whence == io.SeekCurrent {
		offset -= len(b.ahead)
	}
	at := b.seekDevice(offset, whence)
	b.ahead = nil
	return at
}

// Seek implements io.Seeker.
func (b *Binary) Seek(offset int64, whence int) (int64, error) {
	return int64(b.seek(int(offset), whence)), nil
}

func (b *Binary) truncate(size int) int {
	t, ok := b.device.(interface{ Truncate(int64) error })
	b.require(ok && b.writable, "writable")
	b.seek(0, io.SeekCurrent)
	b.check(t.Truncate(int64(size)))
	return size
}

func (b *Binary) close() {
	if b.closed {
		return
	}
	s := stateOf(b.r)
	s.unfinished = slices.DeleteFunc(s.unfinished, func(other *Binary) bool { return other == b })
	defer func() {
		b.closed, b.input, b.ahead, b.output = true, nil, nil, nil
		b.check(b.device.Close())
	}()
	b.drain()
}

// memory is the device of BytesIO and StringIO.
type memory struct {
	r    *value.Run
	data []byte
	at   int
}

func inMemory(r *value.Run, data []byte) *Binary {
	return &Binary{r: r, class: bytesIO, device: &memory{r: r, data: data}, readable: true, writable: true, unbuffered: true}
}

func (m *memory) Read(p []byte) (int, error) {
	if m.at >= len(m.data) {
		return 0, io.EOF
	}
	n := copy(p, m.data[m.at:])
	m.at += n
	return n, nil
}

func (m *memory) Write(p []byte) (int, error) {
	if more := m.at - len(m.data) + len(p); more > 0 && len(p) > 0 {
		if more > cap(m.data)-len(m.data) {
			m.r.Reserve(max(more, 2*len(m.data)), 1)
		}
		m.data = append(m.data, make([]byte, more)...)
	}
	m.at += copy(m.data[min(m.at, len(m.data)):], p)
	return len(p), nil
}

func (m *memory) Seek(offset int64, whence int) (int64, error) {
	const farthest = 1 << 62
	if offset < 0 && whence == io.SeekStart {
		value.Raise(value.ValueError, "negative seek value %d", offset)
	}
	m.at = min(max([...]int{0, m.at, len(m.data)}[whence]+int(min(offset, farthest-1)), 0), farthest)
	return int64(m.at), nil
}

func (m *memory) Truncate(size int64) error {
	if size < 0 {
		value.Raise(value.ValueError, "negative size value %d", size)
	}
	m.data = m.data[:min(int(size), len(m.data))]
	return nil
}

func (m *memory) Close() error {
	m.data = nil
	return nil
}
