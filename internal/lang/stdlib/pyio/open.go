package pyio

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"
	"syscall"
	"weak"

	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"golang.org/x/term"
)

// Open is the built-in open. It reaches only the files that the run has been granted.
var Open = &value.Builtin{Name: "open", Params: openParams, Fn: bind.New("open"+openParams, openFile)}

const openParams = "(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None)"

var openFlags = map[string]int{"r": 0, "w": os.O_CREATE | os.O_TRUNC, "a": os.O_CREATE | os.O_APPEND, "x": os.O_CREATE | os.O_EXCL}

func openFile(r *value.Run, a []any) any {
	mode := bind.TextOr(r, a[1], "r")
	if strings.Contains(mode, "b") {
		if value.Given(a[3]) || value.Given(a[4]) || value.Given(a[5]) {
			value.Raise(value.ValueError, "binary mode doesn't take an encoding, errors or newline argument")
		}
		b := openBinary(r, a[0], mode)
		b.unbuffered = bind.IntOr(a[2], -1) == 0
		return b
	}
	t := newText(r, new(Binary), a[3], a[4], a[5]) // checked before the file is emptied
	t.Binary = openBinary(r, a[0], mode)
	t.buffer, t.mode, t.unbuffered = t.Binary, mode, bind.IntOr(a[2], -1) == 1
	return t
}

func openBinary(r *value.Run, name any, mode string) *Binary {
	access, both := strings.Trim(mode, "bt+"), strings.Contains(mode, "+")
	flag, known := openFlags[access]
	if !known || strings.Count(mode, "b")+strings.Count(mode, "t") > 1 || strings.Count(mode, "+") > 1 {
		value.Raise(value.ValueError, "invalid mode: '%s'", mode)
	}
	b := &Binary{r: r, class: bufferedReader, name: name, mode: access + "b", readable: access == "r" || both, writable: access != "r" || both}
	if both {
		flag, b.class, b.mode = flag|os.O_RDWR, bufferedRandom, strings.Replace(b.mode, "w", "r", 1)+"+"
	} else if b.writable {
		flag, b.class = flag|os.O_WRONLY, bufferedWriter
	}
	if value.IsInt(name) {
		b.device = descriptorOf(r, name)
		return b.atStart(access)
	}
	b.name = fspath(r, name)
	space, s := files.Of(GrantedCall(r, "open")), stateOf(r)
	s.makeRoom(r)
	var f *os.File
	var size int
	check(r, np.Try(func() { f, size = space.Open(Path(r, b.name), flag) }), b.name)
	if b.device = f; size < 0 {
		if info, err := f.Stat(); err == nil && info.IsDir() {
			files.Release(f)
			check(r, syscall.EISDIR, b.name)
		}
		b.device = pipe{files.NewStream(cmp.Or(r.Env.Context, context.Background()), f), f}
	}
	s.open = append(s.open, weak.Make(b))
	return b.atStart(access)
}

// atStart moves a file that is opened for appending to its end.
func (b *Binary) atStart(access string) *Binary {
	if access == "a" && b.seekable() {
		b.seek(0, io.SeekEnd)
	}
	return b
}

// A standard is the device of one of the run's three streams.
type standard struct {
	r      *value.Run
	number int
}

func (s standard) stream() any { return [...]any{s.r.Stdin, s.r.Stdout, s.r.Stderr}[s.number] }

// Read shows what has been printed first, since that may be a prompt.
func (s standard) Read(p []byte) (int, error) {
	if err := (standard{s.r, 1}).Flush(); err != nil {
		return 0, err
	} else if s.r.Stdin == nil {
		return 0, io.EOF
	}
	return s.r.Stdin.Read(p)
}

func (s standard) Write(p []byte) (int, error) {
	w, ok := s.stream().(io.Writer)
	if !ok {
		return len(p), nil
	}
	return w.Write(p)
}

func (s standard) Flush() error {
	if f, ok := s.stream().(interface{ Flush() error }); ok {
		return f.Flush()
	}
	return nil
}

func (s standard) Close() error { return s.Flush() }

// Standard returns the run's standard input, output or error, for 0, 1 or 2.
func Standard(r *value.Run, number int) *TextFile {
	t := &stateOf(r).streams[number]
	if *t == nil {
		b := &Binary{r: r, class: bufferedWriter, device: standard{r, number}, mode: "wb", writable: true, unbuffered: true}
		if b.name = [...]string{"<stdin>", "<stdout>", "<stderr>"}[number]; number == 0 {
			b.class, b.mode, b.readable, b.writable = bufferedReader, "rb", true, false
		}
		*t = newText(r, b, nil, nil, nil)
	}
	return *t
}

// A pipe is a file whose reads and writes may block, and end with the run's context.
type pipe struct {
	io.ReadWriter
	io.Closer
}

func (b *Binary) isTerminal() bool {
	s, ok := b.device.(standard)
	return ok && IsTerminal(s.stream())
}

// IsTerminal reports whether a stream is one.
func IsTerminal(stream any) bool {
	if s, ok := stream.(*files.Stream); ok {
		stream = s.Unwrap()
	}
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
