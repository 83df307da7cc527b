package sheet

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/delimited"
)

// A reader is a text whose layout is known.
type reader struct {
	*text
	*layout
	head
	columns []column
	count   int // of the rows of data
}

// Read reads a table: records if it has names or columns of several kinds, and otherwise
// a 2-d array.
func Read(c *core.Call, r io.Reader) *core.Array {
	t := &text{Call: c, lines: delimited.NewLines(c, r)}
	t.lines.Keep()
	l := t.findLayout()
	if len(l.sample) == 0 {
		t.checkQuotes(t.rows(l.delimiter, func(row) bool { return true }))
		fault.Raise(fault.Format, "the file holds no rows")
	}
	s := &reader{text: t, layout: l, head: t.findHead(l), count: math.MaxInt}
	s.survey()
	return s.convert(s.rowType())
}

func (t *text) findLayout() *layout {
	line, _ := t.lines.Next()
	if strings.ContainsRune(line, 0) {
		delimited.Fail(delimited.Error{Line: 1, Option: "encoding"}, `it holds NUL bytes; if the file is text, set the option encoding, for instance to "utf-16le"`)
	}
	if strings.HasPrefix(line, "\ufeff") {
		delimited.Fail(delimited.Error{Line: 1, Option: "encoding"}, "it starts with a byte-order mark; leave out the option encoding")
	}
	t.skip = delimited.Count(t.Call, "skiprows", 0)
	declared, ok := strings.CutPrefix(strings.Trim(line, `"`), "sep=")
	if ok = ok && declared != ""; ok {
		_, size := utf8.DecodeRuneInString(declared)
		ok = strings.Trim(declared[size:], declared[:size]+" ") == ""
		declared = declared[:size]
	}
	if ok {
		t.skip = max(t.skip, 1)
	} else if !t.Has("delimiter") {
		return t.sniff()
	}
	switch delimiter := t.String("delimiter", declared); {
	case delimiter == " ":
		return t.cut(whitespace)
	case delimiter == "" || strings.ContainsAny(delimiter, "\"\r\n"):
		panic(fault.New(fault.Value, "%q cannot be a delimiter", delimiter))
	default:
		return t.cut(delimiter)
	}
}

func (t *text) checkQuotes(unclosed int) {
	if unclosed != 0 {
		delimited.Fail(delimited.Error{Line: unclosed}, "a quote opens here and is never closed")
	}
}

// data calls visit with each row of data.
func (s *reader) data(visit func(row)) {
	n := 0
	s.checkQuotes(s.rows(s.delimiter, func(r row) bool {
		if r.line > s.line && n < s.count && !s.isComment(r) {
			visit(r)
			n++
		}
		return true
	}))
	s.count = n
}

// isComment reports whether a row that starts with "#" cannot be data.
func (s *reader) isComment(r row) bool {
	switch {
	case !r.comment:
		return false
	case r.isRemark():
		return s.width == 1 || !r.fits(s.width) || r.line < s.sample[0].line
	}
	return !r.fits(s.width) && r.used() == 1 || s.delimiter == whitespace && r.cells[0] == "#"
}

func (s *reader) survey() {
	if footer := delimited.Count(s.Call, "skip_footer", 0); footer > 0 {
		s.data(func(row) {})
		s.count = max(s.count-footer, 0)
	}
	marks, narrowest := ".,", math.MaxInt
	if s.Has("decimal") {
		marks = s.Choice("decimal", ".", ",")
	}
	if s.names != nil {
		narrowest = len(s.names)
	}
	var total witness
	s.widen(s.width, 0)
	s.data(func(r row) {
		if r.used() > s.width && r.used() <= narrowest && s.names == nil && r.line > s.sample[len(s.sample)-1].line {
			s.widen(r.used(), len(s.sample)) // the last columns were empty so far
		}
		s.checkWidth(r)
		narrowest = min(narrowest, len(r.cells))
		if slices.Equal(r.cells, s.names) && slices.ContainsFunc(s.columns, func(c column) bool { return c.numbers > 0 }) {
			delimited.Fail(delimited.Error{Line: r.line}, "the columns' names are repeated here, as in files that were joined; delete the line")
		}
		for i := range s.columns {
			s.columns[i].survey(r.line, r.cells[i], marks)
		}
		total = witness{r.line, r.cells[0]}
	})
	if isTotal(total.cell) && s.count > 1 && !s.Has("skip_footer") {
		s.columns[0].fail(total, "skip_footer", "looks like a row of totals; set the option skip_footer to 1 to drop it, or to 0 to keep it")
	}
	s.dropEmptyEdges()
}

// widen adds columns, which have had so many empty cells.
func (s *reader) widen(width, gaps int) {
	delimited.ReserveColumns(s.Env, 2*width)
	for s.width = width; len(s.columns) < width; {
		s.columns = append(s.columns, column{position: len(s.columns) + 1, gaps: gaps})
	}
}

func isTotal(cell string) bool {
	return slices.Contains([]string{"total", "totals", "grand total", "sum", "summe", "gesamt"}, strings.ToLower(strings.TrimSuffix(cell, ":")))
}

// dropEmptyEdges drops the outer columns that have neither a name nor a value.
func (s *reader) dropEmptyEdges() {
	isEmpty := func(c column) bool { return !c.filled && (s.names == nil || s.names[c.position-1] == "") }
	for len(s.columns) > 1 && isEmpty(s.columns[0]) {
		s.columns = s.columns[1:]
	}
	for len(s.columns) > 1 && isEmpty(s.columns[len(s.columns)-1]) {
		s.columns = s.columns[:len(s.columns)-1]
	}
	if s.names != nil {
		s.names = s.names[s.columns[0].position-1:]
	}
}

// rowType returns a record, or else the one dtype of all cells.
func (s *reader) rowType() dtype.DType {
	asked, named := s.DType(), s.names != nil
	kinds := make([]dtype.DType, len(s.columns))
	if leaves := delimited.Leaves(s.Env, cmp.Or(asked, dtype.Bool)); asked.IsRecord() && len(leaves) != len(kinds) || asked.IsSubarray() {
		s.Fail(fault.Value, "the dtype has %d fields, but the file has %d columns", len(leaves), len(kinds))
	} else {
		for i := range kinds {
			kinds[i] = leaves[i%len(leaves)].Type
			if asked.IsZero() {
				kinds[i] = s.columns[i].kind(named)
			}
		}
	}
	s.settle(kinds)
	if asked.IsRecord() {
		return asked
	}
	fields := make([]dtype.Field, len(kinds))
	for i, name := range fieldNames(s.names, len(kinds)) {
		c, kind := &s.columns[i], kinds[i]
		if asked.IsZero() && kind == dtype.Float64 {
			kind = c.narrowed(named)
		}
		if kind.IsText() && kind.ItemSize() == 0 {
			kind = kind.WithLength(max(c.chars, 1))
		} else if kind.Kind() == dtype.KindDatetime && chrono.UnitOf(kind) == dtype.Generic && c.dates > 0 {
			kind = dtype.Datetime64(c.timeUnit)
		}
		fields[i] = dtype.Field{Name: name, Type: kind}
	}
	if common, ok := s.commonType(fields); ok && !named {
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
		negative = negative || c.readings[0].negative
		rounded = rounded || fields[i].Type.IsInteger() && c.readings[0].inexact.seen()
	}
	if !negative && common.IsInexact() && !slices.ContainsFunc(fields, func(f dtype.Field) bool { return f.Type.IsInexact() }) {
		return dtype.Uint64, true
	}
	return common, !rounded || common.IsInteger()
}

// settle decides the decimal mark and the order of dates: for each column by its own
// cells, or else by those of the others.
func (s *reader) settle(kinds []dtype.DType) {
	var marks, orders dilemma
	for i, c := range s.columns {
		for way := range 2 {
			if kinds[i].IsNumeric() && c.decimal.only[way].seen() {
				marks.only[way] = c.decimal.only[way]
			}
			if kinds[i].IsTime() && c.order.only[way].seen() {
				orders.only[way] = c.order.only[way]
			}
		}
	}
	for i := range s.columns {
		if c := &s.columns[i]; kinds[i].IsNumeric() {
			c.mark = s.decimalMark(c, marks)
		} else if kinds[i].IsTime() {
			c.dayFirst = s.isDayFirst(c, orders)
		}
	}
}

// way returns the way that the column's own cells or else the file's speak for, or -1.
func (d *dilemma) way(file dilemma) int {
	for _, evidence := range []*dilemma{d, &file} {
		if first, second := evidence.only[0].seen(), evidence.only[1].seen(); first != second {
			return slices.Index([]bool{first, second}, true)
		}
	}
	return -1
}

func (d *dilemma) conflicts() bool { return d.only[0].seen() && d.only[1].seen() }

func (s *reader) decimalMark(c *column, file dilemma) byte {
	d := &c.decimal
	switch way := d.way(file); {
	case s.Has("decimal"):
		return s.String("decimal", "")[0]
	case d.conflicts():
		c.fail(d.only[1], "decimal", "has a decimal comma, but %.40q in line %d a decimal point; mend one, as the option decimal takes only one mark", d.only[0].cell, d.only[0].line)
	case way >= 0:
		return ".,"[way]
	case d.either.seen() && (s.delimiter == ";" || strings.Contains(d.either.cell, ",")):
		c.fail(d.either, "decimal", `may have decimals or thousands; set the option decimal to "." or ","`)
	}
	return '.'
}

func (s *reader) isDayFirst(c *column, file dilemma) bool {
	d := &c.order
	way := d.way(file)
	switch {
	case s.Has("dayfirst"):
		return s.Bool("dayfirst", false)
	case d.conflicts():
		c.fail(d.only[1], "", "has the day first, but %.40q in line %d the month", d.only[0].cell, d.only[0].line)
	case way < 0 && d.either.seen():
		c.fail(d.either, "dayfirst", "may have the day or the month first; set the option dayfirst to true or false")
	}
	return way == 1
}

func (s *reader) convert(dt dtype.DType) *core.Array {
	shape := []int{s.count, len(s.columns)}
	if dt.IsRecord() {
		shape = shape[:1]
	}
	a, leaves := core.Zeros(s.Env, dt, shape, nil), delimited.NewTable(s.Env, dt, len(s.columns)).Leaves
	parsers := make([]delimited.Parser, len(leaves))
	for i, leaf := range leaves {
		parsers[i] = s.columns[i].parser(leaf.Type)
	}
	offset := 0
	s.data(func(r row) {
		for i, parse := range parsers {
			c := &s.columns[i]
			if cell := r.cells[c.position-1]; !parse(cell, unsafe.Add(a.Data(), offset+leaves[i].Offset)) {
				c.fail(witness{r.line, cell}, "dtype", "cannot be read as %v; mend the cell, or set the option dtype", leaves[i].Type)
			}
		}
		offset += a.Strides()[0]
	})
	return a
}
