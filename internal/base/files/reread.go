package files

import (
	"bytes"
	"io"
	"math"
	"os"

	"github.com/numjit/numjit/internal/base/fault"
)

// spillFrom is the size from which the copy of a stream goes to a temporary file.
const spillFrom = 16 << 20

// A Rereader gives the rest of a stream any number of times. It reads a file in place, and
// keeps a copy of anything else as that arrives. Its user must Close it.
type Rereader struct {
	source  io.Reader
	inPlace io.ReaderAt // nil unless the source can seek
	start   int64

	admit         func(size int) // may refuse to let the copy grow so large
	memory        [][]byte
	spill         *os.File // what does not fit in memory, unless no such file can be made
	size, spilled int64    // the bytes of both, and of the file
	ended         bool
}

// NewRereader returns a Rereader of r, which calls admit as its copy grows.
func NewRereader(r io.Reader, admit func(size int)) *Rereader {
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if start, err := file.Seek(0, io.SeekCurrent); err == nil {
			return &Rereader{inPlace: file, start: start}
		}
	}
	return &Rereader{source: r, admit: admit}
}

// Open returns the stream from its start. Readers that it returned before must not be used again.
func (r *Rereader) Open() io.Reader {
	if r.inPlace != nil {
		return io.NewSectionReader(r.inPlace, r.start, math.MaxInt64-r.start)
	}
	var parts []io.Reader
	for _, chunk := range r.memory {
		parts = append(parts, bytes.NewReader(chunk))
	}
	return io.MultiReader(append(parts, io.NewSectionReader(r.spill, 0, r.spilled), copier{r})...)
}

// A copier reads on in the source, and keeps what it has read.
type copier struct{ *Rereader }

func (r copier) Read(p []byte) (int, error) {
	if r.ended { // a terminal would wait for a second end
		return 0, io.EOF
	}
	n, err := r.source.Read(p)
	r.ended = err == io.EOF
	if (r.size+int64(n))/spillFrom > r.size/spillFrom {
		r.grow()
	}
	if r.size += int64(n); r.spill != nil {
		r.spilled += int64(fault.Must(r.spill.Write(p[:n])))
	} else {
		r.memory = append(r.memory, bytes.Clone(p[:n]))
	}
	return n, err
}

func (r *Rereader) grow() {
	if r.spill == nil {
		r.spill, _ = os.CreateTemp("", "numjit-") // without one, the copy stays in memory
	}
	if r.spill == nil {
		r.admit(spillFrom)
		return
	}
	_ = os.Remove(r.spill.Name()) // so that nothing is left if the process is killed; Windows must wait for Close
	const mostPerByte = 8         // of text, for a byte of what is read from it
	r.admit(int(r.size) / mostPerByte)
}

// Close drops the copy.
func (r *Rereader) Close() {
	if r.spill != nil {
		Release(r.spill)
		_ = os.Remove(r.spill.Name())
	}
}
