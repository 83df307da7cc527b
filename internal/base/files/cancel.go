package files

import (
	"context"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/numjit/numjit/internal/base/fault"
)

// patience is how long a call may still block once its context has ended. Output that can be
// written is then not lost.
const patience = 100 * time.Millisecond

// A result is that of a call which runs in a goroutine of its own, as the system cannot stop it.
type result[T any] struct {
	value T
	err   error
}

func start[T any](call func() (T, error)) <-chan result[T] {
	done := make(chan result[T], 1)
	go func() {
		value, err := call()
		done <- result[T]{value, err}
	}()
	return done
}

// await reports false if it has given up.
func await[T any](ctx context.Context, done <-chan result[T]) (result[T], bool) {
	select {
	case r := <-done:
		return r, true
	case <-ctx.Done():
	}
	select {
	case r := <-done:
		return r, true
	case <-time.After(patience):
		return result[T]{err: fault.New(fault.Canceled, "%w", ctx.Err())}, false
	}
}

// open gives up when the context ends, since a named pipe opens only once its other end does.
func (s Space) open(path string, flag int) (*os.File, error) {
	open := func() (*os.File, error) { return s.OpenFile(path, flag, 0o666) }
	if s.ctx.Done() == nil {
		return open()
	}
	if info, err := s.Stat(path); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return open()
	}
	done := start(open)
	r, ok := await(s.ctx, done)
	if !ok {
		go func() { Release((<-done).value) }()
	}
	return r.value, r.err
}

// watch makes the end of the context stop reads and writes of a pipe or a terminal that the
// process opened itself. Its result must be deferred.
func (s Space) watch(f *os.File) (stop func()) {
	cancel := context.AfterFunc(s.ctx, func() { _ = f.SetDeadline(time.Now()) }) // not every file has deadlines
	return func() {
		if cancel() {
			return
		}
		if r := recover(); r != nil && fault.Recovered(r) != nil {
			fault.Raise(fault.Canceled, "%w", s.ctx.Err())
		}
	}
}

// A Stream is standard input or output, or any other pipe or terminal, whose blocked reads and
// writes end with their context. What an abandoned read receives goes to the next.
type Stream struct {
	Context context.Context
	file    io.ReadWriter

	reading <-chan result[[]byte]
	unread  result[[]byte]
	writing <-chan result[int]
	input   []byte // the goroutines use these two buffers, as they may outlive the caller's
	output  []byte
}

// streamBuffer is the most that one goroutine reads or writes.
const streamBuffer = 256 << 10

// NewStream returns a Stream of a file. One goroutine may use it at a time.
func NewStream(ctx context.Context, file io.ReadWriter) *Stream {
	return &Stream{Context: ctx, file: file}
}

// Unwrap returns the file.
func (s *Stream) Unwrap() io.ReadWriter { return s.file }

func (s *Stream) Read(p []byte) (int, error) {
	if len(s.unread.value) == 0 && s.unread.err == nil && len(p) > 0 {
		if s.reading == nil {
			buffer := sized(&s.input, len(p))
			s.reading = start(func() ([]byte, error) {
				n, err := s.file.Read(buffer)
				return buffer[:n], err
			})
		}
		r, ok := await(s.Context, s.reading)
		if !ok {
			return 0, r.err
		}
		s.reading, s.unread = nil, r
	}
	n := copy(p, s.unread.value)
	if s.unread.value = s.unread.value[n:]; len(s.unread.value) > 0 {
		return n, nil
	}
	err := s.unread.err
	s.unread.err = nil
	return n, err
}

func (s *Stream) Write(p []byte) (written int, err error) {
	if s.writing != nil {
		if r, ok := await(s.Context, s.writing); !ok {
			return 0, r.err
		}
		s.writing = nil
	}
	for written < len(p) && err == nil {
		buffer := sized(&s.output, len(p)-written)
		copy(buffer, p[written:])
		done := start(func() (int, error) { return s.file.Write(buffer) })
		r, ok := await(s.Context, done)
		if written, err = written+r.value, r.err; !ok {
			s.writing = done
		}
	}
	return written, err
}

func sized(buffer *[]byte, n int) []byte {
	if n = min(n, streamBuffer); len(*buffer) < n {
		*buffer = make([]byte, n)
	}
	return (*buffer)[:n]
}
