package datafile

import (
	"bytes"
	"fmt"
	"io"
	"strconv"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/columnar"
	"github.com/numjit/numjit/interop/nparrow"
	"github.com/numjit/numjit/interop/npparquet"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

var (
	parquetFormat = &format{name: "parquet", extensions: []string{".parquet"}, starts: prefix("PAR1\x15"), read: readParquet, write: writeParquet}
	arrowFormat   = &format{name: "arrow", extensions: []string{".arrow", ".feather"}, starts: isArrow, read: readArrow, write: writeArrow}
)

// isArrow knows a file by its name for itself, and a stream by the marker of its first message.
func isArrow(head []byte) bool {
	return prefix("ARROW1\x00\x00")(head) || prefix("\xff\xff\xff\xff")(head)
}

func readArrow(f *File, in input) *np.Array { return f.readTable(in, nparrow.Read) }

func readParquet(f *File, in input) *np.Array {
	return f.readTable(in, func(r io.ReaderAt, size int64, opts ...np.Option) ([]nptable.Column, error) {
		return fault.Must(npparquet.NewReader(r, size, option(f.loader.Env))).Read(opts...)
	})
}

// readTable returns records, as for a CSV file with a header.
func (f *File) readTable(in input, read func(io.ReaderAt, int64, ...np.Option) ([]nptable.Column, error)) *np.Array {
	if in.size < 0 {
		whole := f.loader.readAll(in)
		in.ReaderAt, in.size = bytes.NewReader(whole), len(whole)
	}
	choice := npcall.Keyword(columnar.SkippedKey, func(err error) { f.note("skipped the " + err.Error()) })
	if in.key != "" {
		choice = nptable.WithColumns(in.key)
	}
	columns := fault.Must(read(in, int64(in.size), option(f.loader.Env), choice))
	for i, c := range columns {
		if dt := c.Values.DType(); c.Null != nil && !dt.IsInexact() && !dt.IsTime() {
			f.note(fmt.Sprintf("column %q has nulls, which read as empty", c.Name))
		}
		columns[i].Null = nil
	}
	return fault.Must(nptable.Records(columns, option(f.loader.Env)))
}

// tableOf takes records by their fields, and a matrix by its columns, which it names as NumPy names fields.
func tableOf(a *np.Array) (columns []nptable.Column) {
	if a.DType().IsRecord() {
		return fault.Must(nptable.Columns(np.AtLeast1D(a)))
	}
	if a.NDim() != 2 {
		return []nptable.Column{{Name: "f0", Values: np.AtLeast1D(a)}}
	}
	for j := range a.Shape()[1] {
		columns = append(columns, nptable.Column{Name: "f" + strconv.Itoa(j), Values: a.Index(np.Whole, j)})
	}
	return columns
}

func writeArrow(t *Target, w io.Writer, a *np.Array) {
	fault.Check(nparrow.Write(w, tableOf(a), option(t.Env)))
}

func writeParquet(t *Target, w io.Writer, a *np.Array) {
	file := fault.Must(npparquet.NewWriter(w, option(t.Env)))
	fault.Check(file.Write(tableOf(a)))
	fault.Check(file.Close())
}
