// Package parquet reads and writes Parquet files. It fails by panicking with a *fault.Error.
//
// The structures of the metadata come from parquet-go. Its reader of pages allocates whatever a file
// claims, which Go cannot recover from, so pages are decoded here, straight into arrays.
package parquet

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go/format"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/internal/format/arrowschema"
	"github.com/numjit/numjit/internal/format/columnar"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

const magic = "PAR1"

// A Reader knows a file's columns and row groups, and has read none of them.
type Reader struct {
	file    *io.SectionReader
	columns []column
	groups  []format.RowGroup
}

// NewReader reads the footer of a file.
func NewReader(c *columnar.Call, file *io.SectionReader) *Reader {
	defer columnar.Malformed("Parquet")
	end := int(file.Size()) - 8
	tail := c.ReadAt(file, end, 8)
	switch string(tail[4:]) {
	case magic:
	case "PARE":
		fault.Raise(fault.Unsupported, "an encrypted Parquet file cannot be read")
	default:
		panic("the file does not end with " + magic)
	}
	var meta format.FileMetaData
	length := int(binary.LittleEndian.Uint32(tail))
	decode(c.Env, c.ReadAt(file, end-length, length), &meta)
	r := &Reader{file, columnsOf(&meta), meta.RowGroups}
	for _, group := range r.groups {
		if len(group.Columns) != len(r.columns) || group.NumRows < 0 {
			panic("a row group does not fit the schema")
		}
	}
	return r
}

// Names returns those of the columns.
func (r *Reader) Names() []string {
	names := make([]string, len(r.columns))
	for i := range names {
		names[i] = r.columns[i].name
	}
	return names
}

// RowGroups returns the number of rows in each group.
func (r *Reader) RowGroups() []int {
	rows := make([]int, len(r.groups))
	for i := range rows {
		rows[i] = int(r.groups[i].NumRows)
	}
	return rows
}

// Read returns the columns that the call asks for, with the rows of some groups.
func (r *Reader) Read(c *columnar.Call, groups []int) []nptable.Column {
	columns := []nptable.Column{}
	for _, i := range c.Chosen(r.Names()) {
		columns = c.Append(columns, r.columns[i].name, func() columnar.Masked {
			defer columnar.Malformed("Parquet")
			return r.readColumn(c, i, groups)
		})
	}
	return columns
}

func (r *Reader) readColumn(c *columnar.Call, index int, groups []int) columnar.Masked {
	all := chunk{column: &r.columns[index], env: c.Env}
	if all.maxRepetition > 1 {
		fault.Raise(fault.Unsupported, "lists of lists cannot be read")
	}
	starts, rows := []int{0}, 0
	for i, g := range groups {
		stored, n := &r.groups[g].Columns[index], r.groups[g].NumRows
		if stored.FilePath != "" {
			fault.Raise(fault.Unsupported, "its pages are in another file")
		}
		entries := stored.MetaData.NumValues
		if stored.MetaData.Type != all.Type.V || entries < n || all.maxRepetition == 0 && entries != n || entries > math.MaxInt-int64(starts[i]) {
			panic("a column chunk does not fit its row group")
		}
		starts, rows = append(starts, starts[i]+int(entries)), rows+int(n)
	}
	total := starts[len(groups)]
	all.values = makeValues(c.Env, all.size(), total)
	all.definition, all.repetition = core.Make[byte](c.Env, total*min(all.maxDefinition, 1)), core.Make[byte](c.Env, total*all.maxRepetition)
	const nanosPerEntry = 5
	parallel.For(c.Env, len(groups), nanosPerEntry*float64(total)/float64(len(groups)), func(lo, hi int) {
		defer columnar.Malformed("Parquet")
		for i := lo; i < hi; i++ {
			r.readChunk(c, all.part(starts[i], starts[i+1]-starts[i]), &r.groups[groups[i]].Columns[index].MetaData)
		}
	})
	var null *np.Array
	if bytes.Count(all.definition, []byte{byte(all.maxDefinition)}) != len(all.definition) {
		null = np.Wrap(all.definition).NotEqual(all.maxDefinition, c.Pass()...)
	}
	m := columnar.Masked{Values: all.convert(c, null), Null: null}
	if all.maxRepetition > 0 {
		return all.lists(c, m, rows)
	}
	return m
}

// part returns the chunk that fills n of c's entries.
func (c chunk) part(first, n int) *chunk {
	c.values = c.values.slice(first, n)
	c.definition, c.repetition = c.definition[min(first, len(c.definition)):], c.repetition[min(first, len(c.repetition)):]
	return &c
}

func (r *Reader) readChunk(c *columnar.Call, part *chunk, meta *format.ColumnMetaData) {
	start := meta.DataPageOffset
	if meta.DictionaryPageOffset > 0 && meta.DictionaryPageOffset < start {
		start = meta.DictionaryPageOffset
	}
	if part.codec = meta.Codec; meta.NumValues > 0 {
		part.readPages(c.ReadAt(r.file, int(start), int(meta.TotalCompressedSize)))
	}
}

// lists gathers the entries into rows. A list that is null or empty has one entry, and no element.
func (c *chunk) lists(call *columnar.Call, entries columnar.Masked, rows int) columnar.Masked {
	starts, length := core.Make[int](c.env, rows)[:0], -1
	for i := 0; i < len(c.repetition); {
		if len(starts) == rows {
			panic("a column has more rows than its row groups")
		}
		start, n := i, bytes.IndexByte(c.repetition[i+1:], 0)+1
		if n == 0 {
			n = len(c.repetition) - i
		}
		switch level := int(c.definition[i]); {
		case level >= c.listDefinition:
			length = columnar.SameLength(length, n)
		case level == c.listDefinition-1:
			length = columnar.SameLength(length, 0)
		default:
			start = -1
		}
		starts, i = append(starts, start), i+n
	}
	if len(starts) != rows {
		panic("a column has fewer rows than its row groups")
	}
	original, tensor := c.original.Type, arrowschema.TensorOf(c.original)
	if tensor != nil {
		original = tensor.StorageType()
	}
	if fixed, ok := original.(*arrow.FixedSizeListType); ok {
		length = columnar.SameLength(length, int(fixed.Len()))
	}
	m := call.Lists(entries, starts, max(length, 0))
	if tensor == nil {
		return m
	}
	shape, axes := tensor.Rows(rows)
	return m.Reshape(shape...).Each(func(a *np.Array) *np.Array { return a.Transpose(axes...) })
}

// convert returns the values in the dtype of their logical type. Those at nulls are left over from others.
func (c *chunk) convert(call *columnar.Call, null *np.Array) *np.Array {
	n, physical := c.values.len(), c.Type.V
	view := func(dt dtype.DType) *np.Array {
		if dt.ItemSize() != c.values.size {
			panic("a logical type does not fit its physical one")
		}
		return (*np.Array)(core.Foreign(c.values.fixed, 0).View(dt, 0, []int{n}, nil).In(c.env))
	}
	integers := func(dt dtype.DType) *np.Array {
		if dt.ItemSize() == c.values.size {
			return view(dt)
		}
		return view(dtype.Int32).AsType(dt, call.Pass()...)
	}
	present := func(i int) []byte {
		if null != nil && int(c.definition[i]) != c.maxDefinition {
			return nil
		}
		return c.values.at(i)
	}
	switch logical := logicalType(&c.SchemaElement).(type) {
	case *format.IntType:
		return integers(dtype.MustParse(map[bool]string{true: "int", false: "uint"}[logical.IsSigned] + strconv.Itoa(int(logical.BitWidth))))
	case *format.DateType:
		return integers(dtype.Datetime64(dtype.Day))
	case *format.TimeType:
		return integers(dtype.Timedelta64(unitOf(logical.Unit)))
	case *format.TimestampType:
		return integers(dtype.Datetime64(unitOf(logical.Unit)))
	case *format.Float16Type:
		return view(dtype.Float16)
	case *format.StringType, *format.EnumType, *format.JsonType:
		return call.Text(n, false, present)
	case *format.DecimalType:
		return call.Decimals(n, int(logical.Scale), func(i int) []byte {
			if physical == format.Int32 || physical == format.Int64 {
				slices.Reverse(present(i))
			}
			return present(i)
		})
	}
	switch duration, isDuration := elementsOf(c.original.Type).(*arrow.DurationType); {
	case isDuration:
		return view(arrowschema.DTypeOf(duration))
	case physical == format.ByteArray:
		return call.Text(n, true, present)
	case physical == format.Int96:
		return julianTimes(call, n, present)
	case physical == format.FixedLenByteArray:
		return view(dtype.Void(c.values.size))
	case physical == format.Boolean:
		return view(dtype.Bool)
	}
	return view(map[format.Type]dtype.DType{format.Int32: dtype.Int32, format.Int64: dtype.Int64, format.Float: dtype.Float32, format.Double: dtype.Float64}[physical])
}

// julianTimes reads the timestamps of Spark and Hive, each the nanoseconds of a Julian day and then
// that day. They become microseconds if some are beyond the reach of nanoseconds.
func julianTimes(c *columnar.Call, n int, at func(i int) []byte) *np.Array {
	const epoch, nanosPerDay = 2440588, 86400e9
	day := func(stored []byte) int { return int(int32(binary.LittleEndian.Uint32(stored[8:]))) - epoch }
	unit, nanosPerTick := dtype.Nanosecond, 1
	for i := range n {
		if stored := at(i); stored != nil && max(day(stored), -day(stored)) >= math.MaxInt64/int(nanosPerDay) {
			unit, nanosPerTick = dtype.Microsecond, 1000
		}
	}
	times := c.Zeros(dtype.Datetime64(unit), n)
	for i, ticks := 0, columnar.Elements[int](times); i < n; i++ {
		if stored := at(i); stored != nil {
			ticks[i] = day(stored)*(nanosPerDay/nanosPerTick) + int(binary.LittleEndian.Uint64(stored))/nanosPerTick
		}
	}
	return times
}
