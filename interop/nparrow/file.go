package nparrow

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/format/arrowschema"
	"github.com/numjit/numjit/internal/format/columnar"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

// Load reads all the batches of an Arrow IPC file, which is also called Feather, or of a stream that
// was saved to a file. The arrays are writable. A file that is truncated or malformed gives an error
// that matches npio.ErrFormat. Options: nptable.WithColumns, nptable.WithMasks and npio.WithRoot.
func Load(path string, opts ...np.Option) (columns []nptable.Column, err error) {
	defer np.Catch(&err)
	c := columnar.Begin("Load", opts, append([]string{files.RootKey}, columnar.ReadKeys...)...)
	files.Of(c).Read(path, func(f *os.File, size int) {
		if size < 0 {
			fault.Raise(fault.IO, "an Arrow file must be a regular file")
		}
		columns = read(c, io.NewSectionReader(f, 0, int64(size)))
	})
	return columns, nil
}

// Read is [Load] for the size bytes of r.
func Read(r io.ReaderAt, size int64, opts ...np.Option) (columns []nptable.Column, err error) {
	defer np.Catch(&err)
	c := columnar.Begin("Read", opts, columnar.ReadKeys...)
	if r == nil {
		c.Fail(fault.Value, "the reader is nil")
	}
	return read(c, io.NewSectionReader(r, 0, max(size, 0))), nil
}

func read(c *columnar.Call, file *io.SectionReader) []nptable.Column {
	defer columnar.Malformed("Arrow")
	s := source{Call: c, file: file}
	var schema *arrow.Schema
	switch head := c.ReadAt(file, 0, len(ipc.Magic)); {
	case bytes.Equal(head, ipc.Magic):
		schema = s.readFile()
	case bytes.HasPrefix(head, []byte("FEA1")):
		fault.Raise(fault.Unsupported, "version 1 of Feather cannot be read: save the table again with pyarrow")
	default:
		schema = s.readStream()
	}
	if len(s.batches) == 0 {
		s.batches = append(s.batches, array.NewRecordBuilder(&s, schema).NewRecordBatch())
	}
	return reader{c, true}.table(schema, s.batches)
}

// A source reads batches, and is the allocator that keeps the library within the memory limit.
type source struct {
	*columnar.Call
	file    *io.SectionReader
	batches []arrow.RecordBatch
	refusal error // of memory, which the library would report as its own failure
}

func (s *source) Allocate(size int) (block []byte) {
	if size < 0 {
		panic("a buffer has a negative length")
	}
	s.refusal = np.Try(func() {
		s.Env.Poll()
		block = core.Make[byte](s.Env, size)
	})
	fault.Check(s.refusal)
	return block
}

func (s *source) Reallocate(size int, old []byte) []byte {
	block := s.Allocate(size)
	copy(block, old)
	return block
}

func (*source) Free([]byte) {}

func (s *source) check(err error) {
	fault.Check(s.refusal)
	columnar.Check(err)
}

func (s *source) options() []ipc.Option {
	size := s.file.Size()
	return []ipc.Option{ipc.WithAllocator(s), ipc.WithEnsureNativeEndian(true), ipc.WithMetadataSizeLimit(size), ipc.WithBodySizeLimit(size)}
}

var _ memory.Allocator = (*source)(nil)

func (s *source) readFile() *arrow.Schema {
	end := int(s.file.Size()) - len(ipc.Magic) - 4
	tail := s.ReadAt(s.file, end, len(ipc.Magic)+4)
	if !bytes.Equal(tail[4:], ipc.Magic) {
		panic("the file does not end as it must")
	}
	length := int(binary.LittleEndian.Uint32(tail))
	dictionaries, batches := arrowschema.VerifyFooter(s.ReadAt(s.file, end-length, length))
	left := end
	for _, block := range append(dictionaries, batches...) {
		if left -= block.Metadata + block.Body; left < 0 || block.Body < 0 {
			panic("the blocks claim more than the file holds")
		}
		framed := s.ReadAt(s.file, block.Offset, block.Metadata)
		start, _ := arrowschema.Frame(framed)
		arrowschema.VerifyMessage(framed[start:])
	}
	r, err := ipc.NewFileReader(s.file, s.options()...)
	s.check(err)
	for i := range batches {
		batch, err := r.RecordBatchAt(i)
		s.check(err)
		s.batches = append(s.batches, batch)
	}
	return r.Schema()
}

func (s *source) readStream() *arrow.Schema {
	for at, size := 0, int(s.file.Size()); at != size; {
		start, length := arrowschema.Frame(s.ReadAt(s.file, at, min(8, size-at)))
		if length == 0 {
			break
		}
		body := arrowschema.VerifyMessage(s.ReadAt(s.file, at+start, length))
		if at += start + length; body < 0 || body > size-at {
			panic("the last message is cut short")
		}
		at += body
	}
	r, err := ipc.NewReader(s.file, s.options()...)
	s.check(err)
	for r.Next() {
		r.RecordBatch().Retain()
		s.batches = append(s.batches, r.RecordBatch())
	}
	s.check(r.Err())
	return r.Schema()
}

// Save writes columns as an Arrow IPC file of one batch. Options: nptable.WithCompression, which
// is "none" by default, and npio.WithRoot.
func Save(path string, columns []nptable.Column, opts ...np.Option) (err error) {
	defer np.Catch(&err)
	c := columnar.Begin("Save", opts, "compression", files.RootKey)
	write := encode(c, columns)
	files.Of(c).Replace(path, func(f *os.File) { files.Buffered(f, write) })
	return nil
}

// Write is [Save] for a stream.
func Write(w io.Writer, columns []nptable.Column, opts ...np.Option) (err error) {
	defer np.Catch(&err)
	c := columnar.Begin("Write", opts, "compression")
	if w == nil {
		c.Fail(fault.Value, "the writer is nil")
	}
	files.Buffered(w, encode(c, columns))
	return nil
}

func encode(c *columnar.Call, columns []nptable.Column) func(io.Writer) {
	batch := toBatch(c, columns)
	opts := []ipc.Option{ipc.WithSchema(batch.Schema())}
	switch c.Choice("compression", "none", "lz4", "zstd") {
	case "lz4":
		opts = append(opts, ipc.WithLZ4())
	case "zstd":
		opts = append(opts, ipc.WithZstd())
	}
	return func(w io.Writer) {
		file := fault.Must(ipc.NewFileWriter(w, opts...))
		fault.Check(file.Write(batch))
		fault.Check(file.Close())
	}
}
