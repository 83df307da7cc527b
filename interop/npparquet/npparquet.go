// Package npparquet reads and writes Parquet files, by column and by row group.
//
// Types become dtypes as in package nparrow, and package nptable says what becomes of nulls. A list
// with one length in all rows adds an axis, and the fields of a group are columns named "outer.inner".
// A file that is truncated or malformed gives an error that matches npio.ErrFormat.
package npparquet

import (
	"io"
	"os"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/columnar"
	"github.com/numjit/numjit/internal/format/parquet"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

var readKeys = append([]string{"row_groups"}, columnar.ReadKeys...)

// WithRowGroups reads only the row groups with these numbers, in that order.
func WithRowGroups(groups ...int) np.Option {
	return npcall.Keyword("row_groups", append([]int{}, groups...))
}

// Load reads the columns of a file. Only the bytes of those that are asked for are read. Options:
// nptable.WithColumns, nptable.WithMasks, WithRowGroups and npio.WithRoot.
func Load(path string, opts ...np.Option) (columns []nptable.Column, err error) {
	defer np.Catch(&err)
	c := columnar.Begin("Load", opts, append([]string{files.RootKey}, readKeys...)...)
	files.Of(c).Read(path, func(f *os.File, size int) {
		if size < 0 {
			fault.Raise(fault.IO, "a Parquet file must be a regular file")
		}
		columns = read(c, parquet.NewReader(c, io.NewSectionReader(f, 0, int64(size))))
	})
	return columns, nil
}

// A Reader reads parts of a file, of which it knows the footer. Several goroutines may use it at once.
type Reader struct{ file *parquet.Reader }

// NewReader reads the footer of the size bytes of r, which must stay readable while the reader is used.
func NewReader(r io.ReaderAt, size int64, opts ...np.Option) (reader *Reader, err error) {
	defer np.Catch(&err)
	c := columnar.Begin("NewReader", opts)
	if r == nil {
		c.Fail(fault.Value, "the reader is nil")
	}
	return &Reader{parquet.NewReader(c, io.NewSectionReader(r, 0, max(size, 0)))}, nil
}

func (r *Reader) footer() *parquet.Reader {
	if r == nil || r.file == nil {
		return new(parquet.Reader)
	}
	return r.file
}

// Names returns the names of the columns.
func (r *Reader) Names() []string { return r.footer().Names() }

// RowGroups returns the number of rows in each row group.
func (r *Reader) RowGroups() []int { return r.footer().RowGroups() }

// Read reads columns as [Load] does. Whether a column has nulls may differ between row groups,
// so give nptable.WithMasks for the same dtypes in all.
func (r *Reader) Read(opts ...np.Option) (columns []nptable.Column, err error) {
	defer np.Catch(&err)
	return read(columnar.Begin("Read", opts, readKeys...), r.footer()), nil
}

func read(c *columnar.Call, r *parquet.Reader) []nptable.Column {
	count := len(r.RowGroups())
	groups, chosen := c.Any("row_groups").([]int)
	if !chosen {
		groups = layout.Identity(count)
	}
	for _, group := range groups {
		if group < 0 || group >= count {
			fault.Raise(fault.Index, "there is no row group %d, as the file has %d", group, count)
		}
	}
	return r.Read(c, groups)
}

// Save writes columns of one length as a file. They may be what nparrow.ToArray takes, and NaT is
// null. Options: nptable.WithCompression, which is "snappy" by default, and npio.WithRoot.
func Save(path string, columns []nptable.Column, opts ...np.Option) (err error) {
	defer np.Catch(&err)
	c := columnar.Begin("Save", opts, "compression", files.RootKey)
	files.Of(c).Replace(path, func(f *os.File) {
		files.Buffered(f, func(out io.Writer) {
			w := parquet.NewWriter(c, out)
			w.Write(columns)
			w.Close()
		})
	})
	return nil
}

// A Writer writes a file a row group at a time.
type Writer struct {
	file *parquet.Writer
	err  error // of a write that left the stream unfinished
}

// NewWriter returns a writer to w, which the caller must Close. Option: nptable.WithCompression.
func NewWriter(w io.Writer, opts ...np.Option) (writer *Writer, err error) {
	defer np.Catch(&err)
	c := columnar.Begin("NewWriter", opts, "compression")
	if w == nil {
		c.Fail(fault.Value, "the writer is nil")
	}
	return &Writer{file: parquet.NewWriter(c, w)}, nil
}

// Write adds the rows of columns as a row group, or as several if there are over a million. The names,
// dtypes and shapes of rows must be those of the first call, though text may have any width.
func (w *Writer) Write(columns []nptable.Column) error {
	return w.try(func() { w.file.Write(columns) })
}

// Close ends the file, and leaves the stream open. Further calls do nothing.
func (w *Writer) Close() error {
	if w == nil || w.file == nil {
		return nil
	}
	err := w.try(w.file.Close)
	w.file = nil
	return err
}

func (w *Writer) try(write func()) error {
	switch {
	case w == nil || w.file == nil:
		return fault.New(fault.IO, "the Parquet writer is closed: %w", os.ErrClosed)
	case w.err != nil:
		return w.err
	}
	before := w.file.Offset()
	err := np.Try(write)
	if w.file.Offset() != before {
		w.err = err
	}
	return err
}
