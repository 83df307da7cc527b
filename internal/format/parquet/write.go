package parquet

import (
	"encoding/base64"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/arrowschema"
	"github.com/numjit/numjit/internal/format/columnar"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

const (
	pageBytes = 1 << 20
	groupRows = 1 << 20
)

// A Writer writes row groups, and then a footer. Every column may have nulls. One with
// several axes is a list for each row, whose shape the Arrow schema records.
type Writer struct {
	call   *columnar.Call
	w      io.Writer
	codec  format.CompressionCodec
	offset int
	meta   format.FileMetaData
	schema *arrow.Schema // nil until the first columns
}

// NewWriter returns a writer that has written nothing.
func NewWriter(c *columnar.Call, w io.Writer) *Writer {
	return &Writer{call: c, w: w, codec: codecs[c.Choice("compression", Codecs...)]}
}

// Offset returns how many bytes have gone to the stream.
func (w *Writer) Offset() int { return w.offset }

func (w *Writer) write(data []byte) {
	w.offset += len(data)
	fault.Must(w.w.Write(data))
}

// Write adds the rows of some columns, as row groups of a million rows at most.
func (w *Writer) Write(columns []nptable.Column) {
	stored, rows := w.call.StoredColumns(columns)
	fields := make([]arrow.Field, len(stored))
	for i, m := range stored {
		if m.Values.DType() == dtype.Datetime64(dtype.Second) { // Parquet has no such unit
			stored[i].Values = m.Values.AsType(dtype.Datetime64(dtype.Millisecond), w.call.Pass()...)
		}
		fields[i] = arrow.Field{Name: columns[i].Name, Type: arrowschema.TypeOf(stored[i].Values.DType()), Nullable: true}
		if m.Values.NDim() > 1 {
			fields[i].Type = arrowschema.NewTensor(fields[i].Type, m.Values.Shape()[1:])
		}
	}
	if schema := arrow.NewSchema(fields, nil); w.schema == nil {
		w.begin(schema, stored)
	} else if !schema.Equal(w.schema) {
		fault.Raise(fault.Type, "the columns are %v, but those written before were %v", fields, w.schema.Fields())
	}
	for first := 0; first < rows; first += groupRows {
		group := format.RowGroup{NumRows: int64(min(groupRows, rows-first)), Ordinal: int16(len(w.meta.RowGroups))}
		for i, m := range stored {
			meta := w.writeChunk(fields[i].Name, m.Each(func(a *np.Array) *np.Array { return a.Index(np.Span(first, first+groupRows)) }))
			group.Columns, group.TotalByteSize = append(group.Columns, format.ColumnChunk{MetaData: meta}), group.TotalByteSize+meta.TotalUncompressedSize
		}
		w.meta.RowGroups, w.meta.NumRows = append(w.meta.RowGroups, group), w.meta.NumRows+group.NumRows
	}
}

func (w *Writer) begin(schema *arrow.Schema, stored []columnar.Masked) {
	nodes := []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(stored)))}}
	for i, m := range stored {
		name, one := schema.Field(i).Name, thrift.New[int32](1)
		if m.Values.NDim() > 1 {
			nodes = append(nodes, format.SchemaElement{
				Name: name, RepetitionType: thrift.New(format.Optional), NumChildren: one,
				ConvertedType: thrift.New(deprecated.List), LogicalType: format.LogicalType{Value: new(format.ListType)},
			}, format.SchemaElement{Name: "list", RepetitionType: thrift.New(format.Repeated), NumChildren: one})
			name = "element"
		}
		nodes = append(nodes, leafFor(name, m.Values.DType()))
	}
	original := format.KeyValue{Key: arrowKey, Value: base64.StdEncoding.EncodeToString(fault.Must(arrowschema.Encode(schema)))}
	w.schema = schema
	w.meta = format.FileMetaData{
		Version: 2, Schema: nodes, RowGroups: []format.RowGroup{}, KeyValueMetadata: []format.KeyValue{original}, CreatedBy: "numjit",
	}
	w.write([]byte(magic))
}

func (w *Writer) writeChunk(name string, m columnar.Masked) format.ColumnMetaData {
	dt, rowSize := m.Values.DType(), layout.Size(m.Values.Shape()[1:])
	meta := format.ColumnMetaData{
		Type: leafFor(name, dt).Type.V, Encoding: []format.Encoding{format.Plain, format.RLE}, PathInSchema: []string{name},
		Codec: w.codec, NumValues: int64(m.Values.Size()), DataPageOffset: int64(w.offset),
	}
	if m.Values.NDim() > 1 {
		meta.PathInSchema = append(meta.PathInSchema, "list", "element")
	}
	if dt.IsTime() && meta.Type == format.Int32 {
		m.Values = w.call.Days(m)
	} else if meta.Type == format.Int32 {
		m.Values = m.Values.AsType(dtype.Int32, w.call.Pass()...)
	}
	var page []byte
	for first, n := 0, 0; first < m.Values.Size(); first += n {
		w.call.Env.Poll()
		n = pageLength(m.Values, first, rowSize, dt.ItemSize())
		page = appendPage(page[:0], m, first, n, rowSize)
		packed := compress(w.codec, page)
		if max(len(page), len(packed)) > math.MaxInt32 {
			fault.Raise(fault.Value, "a row of the column %q is too large for a page of 2 GiB", name)
		}
		header := fault.Must(thrift.Marshal(protocol, &format.PageHeader{
			Type: format.DataPage, UncompressedPageSize: int32(len(page)), CompressedPageSize: int32(len(packed)),
			DataPageHeader: thrift.New(format.DataPageHeader{
				NumValues: int32(n), Encoding: format.Plain, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
			}),
		}))
		w.write(header)
		w.write(packed)
		meta.TotalUncompressedSize += int64(len(header) + len(page))
	}
	meta.TotalCompressedSize = int64(w.offset) - meta.DataPageOffset
	return meta
}

// pageLength returns how many elements, from first on, go in a page: whole rows, of about pageBytes.
func pageLength(values *np.Array, first, rowSize, itemSize int) int {
	most := min(rowSize*max(1, pageBytes/(rowSize*itemSize)), values.Size()-first)
	if values.DType().Kind() != dtype.KindString {
		return most
	}
	n := 0
	for size := 0; n < most && (size < pageBytes || n%rowSize != 0); n++ {
		size += columnar.MostBytes(npcall.Header(values), first+n)
	}
	return n
}

// appendPage appends the levels and the values of n elements, which make up whole rows.
func appendPage(page []byte, m columnar.Masked, first, n, rowSize int) []byte {
	defined := 1
	if m.Values.NDim() > 1 {
		repetition := slices.Repeat([]byte{1}, n)
		for i := 0; i < n; i += rowSize {
			repetition[i] = 0
		}
		page, defined = appendLevels(page, repetition, 1), 3
	}
	definition := slices.Repeat([]byte{byte(defined)}, n)
	if m.Null != nil {
		for i, null := range columnar.Elements[byte](m.Null)[first:][:n] {
			definition[i] -= byte(arith.OneIf(null != 0))
		}
	}
	page = appendLevels(page, definition, defined)

	dt := m.Values.DType()
	if columnar.IsText(dt) {
		for i, level := range definition {
			if start := len(page); int(level) == defined {
				page = columnar.AppendText(append(page, 0, 0, 0, 0), npcall.Header(m.Values), first+i)
				binary.LittleEndian.PutUint32(page[start:], uint32(len(page)-start-4))
			}
		}
		return page
	}
	size := dt.ItemSize()
	memory := columnar.Elements[byte](m.Values)[first*size:][:n*size]
	if m.Null == nil && dt != dtype.Bool {
		return append(page, memory...)
	}
	var flags []byte
	for i, level := range definition {
		switch {
		case int(level) != defined:
		case dt == dtype.Bool:
			flags = append(flags, min(memory[i], 1))
		default:
			page = append(page, memory[i*size:][:size]...)
		}
	}
	return appendPacked(page, flags, 1)
}

// Close writes the footer.
func (w *Writer) Close() {
	if w.schema == nil {
		w.Write(nil)
	}
	footer := fault.Must(thrift.Marshal(protocol, &w.meta))
	w.write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
}
