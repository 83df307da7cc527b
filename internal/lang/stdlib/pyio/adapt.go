package pyio

import (
	"bytes"
	"io"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// object is a script's own file: anything with read or write.
type object struct {
	r    *value.Run
	x    any
	text bool
}

func (o object) Read(p []byte) (int, error) {
	data := value.BytesLike(o.r, bind.Send(o.r, o.x, "read", len(p)))
	if len(data) == 0 && len(p) > 0 {
		return 0, io.EOF
	}
	return copy(p, data), nil
}

func (o object) Write(p []byte) (int, error) {
	var data any = value.Bytes(p)
	if o.text {
		data = string(p)
	}
	bind.Send(o.r, o.x, "write", data)
	return len(p), nil
}

func (o object) Close() error { return nil }

// BinaryOf returns the bytes of x: an open file, or an object with read or write. Those of a
// text file are used as they are, as NumPy's fromfile and tofile do.
func BinaryOf(r *value.Run, x any) *Binary {
	switch f := value.Unwrap(x).(type) {
	case *Binary:
		return f
	case *TextFile:
		if f.class != stringIO {
			return f.buffer
		}
		value.Raise(value.TypeError, "a binary file is needed, not a StringIO")
	}
	if inner, ok := value.LookupAttr(r, x, wrapped); ok {
		r.Enter()
		defer r.Leave()
		return BinaryOf(r, inner)
	}
	_, reads := value.LookupAttr(r, x, "read")
	_, writes := value.LookupAttr(r, x, "write")
	if !reads && !writes {
		value.Raise(value.TypeError, "expected a path or a file, not '%s'", value.TypeName(x))
	}
	return &Binary{r: r, class: bufferedRandom, device: object{r: r, x: x}, readable: reads, writable: writes, unbuffered: true}
}

// wrapped is the attribute by which a temporary file gives the file that it stands for.
const wrapped = "_wrapped_file"

// Reader returns a reader of x that takes no more from it than it is asked for.
func Reader(r *value.Run, x any) io.Reader {
	b := BinaryOf(r, x)
	if o, ok := b.device.(object); ok {
		return o
	}
	return b
}

// Peek returns up to n bytes that the next read will return too.
func (b *Binary) Peek(n int) []byte {
	for len(b.ahead) < n && b.fill() {
	}
	return b.ahead[:min(n, len(b.ahead))]
}

// Rest takes all that remains.
func (b *Binary) Rest() []byte { return append([]byte(nil), b.take(-1)...) }

// IsBinary reports whether x is an open binary file.
func IsBinary(r *value.Run, x any) bool {
	if inner, ok := value.LookupAttr(r, x, wrapped); ok {
		x = inner
	}
	_, isBinary := value.Unwrap(x).(*Binary)
	return isBinary
}

// WriteText calls write with a writer of UTF-8 to x, an open file of either kind or an object with write.
func WriteText(r *value.Run, x any, write func(io.Writer)) {
	if inner, ok := value.LookupAttr(r, x, wrapped); ok {
		x = inner
	}
	var w io.Writer = object{r, x, !IsBinary(r, x)} // a subclass may have its own write
	switch f := x.(type) {
	case *Binary:
		write(f)
		return
	case *TextFile:
		w = f
	}
	lines := wholeLines{w: w}
	write(&lines)
	_, _ = w.Write(lines.rest) // it raises
}

// wholeLines keeps a character from being cut between two writes.
type wholeLines struct {
	w    io.Writer
	rest []byte
}

func (l *wholeLines) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, '\n') + 1
	if end > 0 {
		if _, err := l.w.Write(append(l.rest, p[:end]...)); err != nil {
			return 0, err
		}
		l.rest = l.rest[:0]
	}
	l.rest = append(l.rest, p[end:]...)
	return len(p), nil
}

// WriteInto copies data to an offset in the memory of x, where the caller has found room for it.
func WriteInto(r *value.Run, x any, offset int, data []byte) {
	r.Flush()
	a, ok := value.Export(r, x)
	if !ok || !npcall.Header(a).Is(core.CContiguous) || npcall.Header(a).Is(core.ReadOnly) {
		value.Raise(value.TypeError, "argument must be read-write bytes-like object, not %s", value.TypeName(x))
	}
	np.CopyTo(a.Reshape(-1).View(dtype.Uint8).Index(np.Span(offset, offset+len(data))), np.Wrap(data), bind.Env(r))
}

// Input is the built-in input.
var Input = &value.Builtin{Name: "input", Params: "(prompt='', /)", Fn: bind.New("input(prompt='', /)", func(r *value.Run, a []any) any {
	sys := r.Import("sys")
	if !value.IsAbsent(a[0]) {
		bind.Send(r, value.GetAttr(r, sys, "stdout"), "write", value.Str(r, a[0]))
	}
	line := value.String(r, bind.Send(r, value.GetAttr(r, sys, "stdin"), "readline"))
	if line == "" {
		value.Raise(value.EOFError, "EOF when reading a line")
	}
	return strings.TrimSuffix(line, "\n")
})}
