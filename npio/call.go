package npio

import (
	"io"
	"os"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// ErrFormat is the kind of error of a file that is truncated, malformed or pickled.
var ErrFormat error = fault.Format

// WithRoot confines the call's path to a folder, symbolic links included.
func WithRoot(root *os.Root) np.Option { return npcall.Keyword(files.RootKey, root) }

// A format is a function of NumPy's, with the keywords that it takes.
type format struct {
	name string
	keys []string
}

func (f format) begin(opts []np.Option, more ...string) *core.Call {
	c := core.Begin(f.name, opts, append(more, f.keys...)...)
	return &c
}

// A source is a stream, or a file of a known size.
type source struct {
	io.Reader
	file *os.File // nil unless size is known
	size int
}

// Size lets a text reader guess the number of rows.
func (s source) Size() int64 { return int64(s.size) }

type decoder func(c *core.Call, in source) *core.Array

func (f format) read(r io.Reader, opts []np.Option, decode decoder) (a *np.Array, err error) {
	defer np.Catch(&err)
	return (*np.Array)(decode(f.begin(opts), source{Reader: given(r), size: -1})), nil
}

func (f format) load(path string, opts []np.Option, decode decoder) (a *np.Array, err error) {
	defer np.Catch(&err)
	c := f.begin(opts, files.RootKey)
	files.Of(c).Read(path, func(file *os.File, size int) {
		in := source{Reader: file, size: size}
		if size >= 0 {
			in.file = file
		}
		a = (*np.Array)(decode(c, in))
	})
	return a, nil
}

type encoder func(c *core.Call, w io.Writer)

func (f format) write(w io.Writer, opts []np.Option, encode encoder) (err error) {
	defer np.Catch(&err)
	files.Buffered(given(w), func(w io.Writer) { encode(f.begin(opts), w) })
	return nil
}

func (f format) save(path string, opts []np.Option, encode encoder) (err error) {
	defer np.Catch(&err)
	c := f.begin(opts, files.RootKey)
	files.Of(c).Replace(path, func(file *os.File) {
		files.Buffered(file, func(w io.Writer) { encode(c, w) })
	})
	return nil
}

func given[T any](stream T) T {
	if any(stream) == nil {
		fault.Raise(fault.Value, "the reader or writer is nil")
	}
	return stream
}

// operand returns x as an array in memory.
func operand(c *core.Call, x any) *core.Array { return npcall.Header(npcall.Operand(c, x)) }
