package sheet

import (
	"cmp"
	"io"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/internal/format/note"
)

// FieldKey is the keyword that names the only field which the caller needs. If the table has it,
// the result may lack the others, and they give neither notes nor errors.
const FieldKey = "(field)"

// A reader is a text whose delimiter and header are known.
type reader struct {
	*text
	*sample
	head
	style     style
	columns   []column
	needed    int  // a row with fewer cells is short
	hasWords  bool // in its names
	hasPoints bool // in some column of numbers
	count     int  // of the rows of data
}

// Read reads a table: records if it has names or columns of several kinds, and otherwise
// a 2-d array. Each call of open must give the text from its start.
func Read(c *core.Call, open func() io.Reader) *core.Array {
	t := &text{Call: c, open: open, quote: c.String("quotechar", `"`)}
	if utf8.RuneCountInString(t.quote) > 1 {
		c.Fail(fault.Value, "quotechar must be one character, or empty")
	}
	s := &reader{text: t, style: styleOf(c), sample: t.chooseDelimiter()}
	if len(s.sample.rows) == 0 {
		fault.Raise(fault.Format, "the file holds no rows")
	}
	s.head = t.findHead(s.sample)
	if !c.Has("decimal") && !c.Has("delimiter") {
		s.checkCommas(s.head)
	}
	s.addColumns()
	s.survey()
	s.dropEmptyColumns()
	a := s.convert(s.rowType())
	s.notes.Deliver(c)
	return a
}

func (s *reader) addColumns() {
	header := row{cells: s.names}
	reach, _ := s.extent()
	s.needed, s.hasWords = max(reach, header.used()), count(classified(&header, false).classes, word) > 0
	s.width = max(s.width, header.used())
	delimited.ReserveColumns(s.Env, 2*s.width)
	s.columns = make([]column, s.width)
	for i := range s.columns {
		s.columns[i] = column{position: i + 1, name: header.cell(i), notes: &s.notes}
	}
}

// dropEmptyColumns drops those that have neither a name nor a cell. Without a header, where a
// column is known by its position, it drops only outer ones.
func (s *reader) dropEmptyColumns() {
	isEmpty := func(c column) bool { return !c.filled && c.name == "" }
	first := slices.IndexFunc(s.columns, func(c column) bool { return !isEmpty(c) })
	if first < 0 {
		first, s.columns[0].filled = 0, true
	}
	if first > 0 && s.names == nil {
		s.notes.Add(note.Note{Line: s.line + 1, Column: 1}, "skipped %s at the left", counted(first, "empty column"))
	}
	s.columns = s.columns[first:]
	for isEmpty(s.columns[len(s.columns)-1]) {
		s.columns = s.columns[:len(s.columns)-1]
	}
	names := make([]string, len(s.columns))
	for i, c := range s.columns {
		names[i] = c.name
	}
	for i, name := range fieldNames(names) {
		s.columns[i].field = name
	}
	if s.names != nil && !s.DType().IsRecord() {
		s.columns = slices.DeleteFunc(s.columns, isEmpty)
	}
}

// rowType settles how each column is read. It returns a record, or else the one dtype of all cells.
func (s *reader) rowType() dtype.DType {
	asked := s.DType()
	leaves := delimited.Leaves(s.Env, cmp.Or(asked, dtype.Bool))
	if asked.IsRecord() && len(leaves) != len(s.columns) || asked.IsSubarray() {
		s.Fail(fault.Value, "the dtype has %d fields, but the file has %d columns", len(leaves), len(s.columns))
	}
	marks, orders := s.marksShown(), s.ordersShown()
	if i := slices.IndexFunc(s.columns, func(c column) bool { return c.field == s.Any(FieldKey) }); i >= 0 && s.names != nil && !asked.IsRecord() {
		s.columns = s.columns[i : i+1]
	}
	fields := make([]dtype.Field, len(s.columns))
	for i := range s.columns {
		c, dt := &s.columns[i], leaves[i%len(leaves)].Type
		if asked.IsZero() {
			dt = s.inferType(c, marks, orders)
		} else if dt.IsNumeric() {
			s.settleMark(c, marks, true)
		} else if dt.IsTime() && s.settleOrder(c, orders) {
			s.noteDates(c)
		}
		if dt.IsText() && dt.ItemSize() == 0 {
			dt = dt.WithLength(max(c.chars, 1))
		} else if dt.Kind() == dtype.KindDatetime && chrono.UnitOf(dt) == dtype.Generic && c.cells[date] > 0 {
			dt = dtype.Datetime64(c.dates.unit)
		}
		fields[i] = dtype.Field{Name: c.field, Type: dt}
	}
	if asked.IsRecord() {
		return asked
	}
	if common, ok := s.commonType(fields); ok && s.names == nil {
		return common
	}
	return dtype.Record(fields...)
}

// commonType returns the dtype that holds all the columns without loss, if they are alike.
func (s *reader) commonType(fields []dtype.Field) (dtype.DType, bool) {
	common, isNumber := fields[0].Type, func(dt dtype.DType) bool { return dt.IsInteger() || dt.IsInexact() }
	for _, f := range fields {
		if f.Type.Kind() != common.Kind() && (!isNumber(f.Type) || !isNumber(common)) {
			return common, false
		}
		if f.Type != common {
			common = fault.Must(dtype.Promote(common, f.Type))
		}
	}
	var negative, rounded bool
	for i, c := range s.columns {
		negative = negative || c.numbers.negative
		rounded = rounded || fields[i].Type.IsInteger() && c.numbers.inexact.seen()
	}
	if !negative && common.IsInexact() && !slices.ContainsFunc(fields, func(f dtype.Field) bool { return f.Type.IsInexact() }) {
		return dtype.Uint64, true
	}
	return common, !rounded || common.IsInteger()
}

// convert is the second pass.
func (s *reader) convert(dt dtype.DType) *core.Array {
	shape := []int{s.count, len(s.columns)}
	if dt.IsRecord() {
		shape = shape[:1]
	}
	a, leaves := core.Zeros(s.Env, dt, shape, nil), delimited.NewTable(s.Env, dt, len(s.columns)).Leaves
	parsers := make([]delimited.Parser, len(leaves))
	for i, leaf := range leaves {
		parsers[i] = s.columns[i].parser(leaf.Type, &s.style)
	}
	n := 0
	for r := range s.data(new(oddities)) {
		for i, parse := range parsers {
			c := &s.columns[i]
			if cell := r.cell(c.position - 1); !parse(cell, unsafe.Add(a.Data(), n*a.Strides()[0]+leaves[i].Offset)) {
				c.fail(witness{r.line, cell}, "dtype", "cannot be read as %v; mend the cell, or set the option dtype", leaves[i].Type)
			}
		}
		n++
	}
	if n < s.count {
		fault.Raise(fault.IO, "the file was cut short while it was read")
	}
	return a
}
