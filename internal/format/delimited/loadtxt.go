package delimited

import (
	"cmp"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// A loader is one call of loadtxt.
type loader struct {
	*core.Call
	lines      *Lines
	splitter   Splitter
	usecols    []int // nil for all
	width      int   // how many cells of a row are used, or -1 before the first
	converters []Converter
}

// LoadTxt is NumPy's loadtxt, but for unpack.
func LoadTxt(c *core.Call, r io.Reader) *core.Array {
	l := &loader{Call: c, lines: newLines(c, r), splitter: loadtxtSplitter(c), usecols: c.Ints("usecols"), width: -1}
	dt, ndmin := cmp.Or(c.DType(), dtype.Float64), rankKeyword(c)
	if l.usecols != nil {
		l.width = len(l.usecols)
	}
	if dt.IsRecord() {
		fields := len(Leaves(c.Env, dt))
		if l.usecols != nil && l.width != fields {
			c.Fail(fault.Type, "usecols names %d columns, but the dtype has %d fields", l.width, fields)
		}
		l.width = fields
	}
	if isOpen(dt) {
		l.lines.Keep()
		dt = l.closed(dt)
	}
	var table *Table
	var parsers []Parser
	var plain *plainRows
	for line, cells := range l.rows() {
		if table == nil {
			table = NewTable(c.Env, dt, l.width)
			for _, leaf := range table.Leaves {
				parsers = append(parsers, table.parser(leaf.Type))
			}
			if l.usecols == nil && !c.Has("converters") && !c.Has("max_rows") {
				plain = newPlainRows(l.lines, &l.splitter, table)
			}
		}
		row := table.Add()
		for i, parse := range parsers {
			leaf, column := &table.Leaves[i], l.column(i, len(cells))
			if p := unsafe.Add(row, leaf.Offset); l.converters[i] != nil {
				at := Error{Line: line, Column: column + 1}
				l.storeConverted(table, at, leaf.Type, p, l.convert(at, i, cells[column]))
			} else if !parse(cells[column], p) {
				failCell(Error{Line: line, Column: column + 1}, cells[column], leaf.Type, table.rows == 1)
			}
		}
		plain.take()
	}
	if table == nil {
		c.Env.Warn("UserWarning", "loadtxt: input contained no data")
		table = NewTable(c.Env, dt, max(l.width, 1))
	}
	return withRank(table.Array(), ndmin)
}

func loadtxtSplitter(c *core.Call) Splitter {
	s := Splitter{Env: c.Env, Delimiter: text(c, "delimiter", ""), Comments: texts(c, "comments", "#"), Quote: text(c, "quotechar", "")}
	for _, key := range []string{"delimiter", "quotechar"} {
		if mark := text(c, key, " "); utf8.RuneCountInString(mark) != 1 || strings.ContainsAny(mark, "\r\n") {
			c.Fail(fault.Type, "%s must be a single character other than a newline, not %q", key, mark)
		}
	}
	switch {
	case slices.Contains(s.Comments, ""):
		failKeyword(c, "comments cannot be an empty string; use None to have no comments")
	case len(s.Comments) == 1 && (s.Comments[0] == "\n" || s.Comments[0] == "\r"):
		c.Fail(fault.Type, "comments cannot be a newline")
	case s.Delimiter == "" && slices.ContainsFunc([]string{s.Quote, strings.Join(s.Comments, "#")}, func(mark string) bool { return utf8.RuneCountInString(mark) == 1 && trimSpace(mark) == "" }):
		c.Fail(fault.Type, "comments and quotechar cannot be white space, which is the delimiter")
	case slices.Contains(s.Comments, s.Delimiter), slices.Contains(s.Comments, s.Quote), s.Quote != "" && s.Quote == s.Delimiter:
		c.Fail(fault.Type, "delimiter, comments and quotechar must differ")
	}
	return s
}

// rows yields the cells of each row, with its first line, after checking their number.
func (l *loader) rows() iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		l.lines.Rewind(Count(l.Call, "skiprows", 0))
		for left := Count(l.Call, "max_rows", math.MaxInt); left > 0; {
			line, ok := l.lines.Next()
			if !ok {
				return
			}
			number := l.lines.Number
			cells := l.splitter.Split(line, l.lines)
			if len(cells) == 0 {
				continue
			}
			if len(cells) == 1 && l.width > 1 && trimSpace(cells[0]) == "" && l.usecols == nil {
				Fail(Error{Line: number}, "it holds only white space, which counts as a cell; delete it, or use genfromtxt")
			}
			l.check(number, len(cells))
			left--
			if !yield(number, cells) {
				return
			}
		}
	}
}

func (l *loader) check(line, cells int) {
	if l.width < 0 {
		l.width = cells
	}
	if l.usecols == nil && cells != l.width {
		Fail(Error{Line: line, Column: min(cells, l.width) + 1, Option: "usecols"},
			"the number of columns is %d, not %d; to read only some columns, set the option usecols", cells, l.width)
	}
	for _, column := range l.usecols {
		if column >= cells || column < -cells {
			Fail(Error{Line: line, Column: cells + 1}, "usecols asks for index %d, but the line has only %d columns", column, cells)
		}
	}
	if l.converters == nil {
		l.findConverters()
	}
}

// column returns where the i-th value lies among so many cells.
func (l *loader) column(i, cells int) int {
	switch {
	case l.usecols == nil:
		return i
	case l.usecols[i] < 0:
		return l.usecols[i] + cells
	}
	return l.usecols[i]
}

func (l *loader) findConverters() {
	l.converters = make([]Converter, l.width)
	byColumn, ok := entries(l.Any("converters"))
	if !ok && l.Has("converters") {
		l.converters = slices.Repeat([]Converter{asConverter(l.Call, l.Any("converters"))}, l.width)
	}
	for _, e := range byColumn {
		column, err := strconv.Atoi(e.key)
		switch {
		case err != nil || e.isText:
			l.Fail(fault.Type, "the keys of converters must be integers, not %q", e.key)
		case l.usecols != nil:
			if i := slices.Index(l.usecols, column); i >= 0 {
				l.converters[i] = asConverter(l.Call, e.value)
			}
		case column >= l.width || column < -l.width:
			failKeyword(l.Call, "there is a converter for column %d, but only %d columns", column, l.width)
		default:
			l.converters[(column+l.width)%l.width] = asConverter(l.Call, e.value)
		}
	}
}

func (l *loader) convert(at Error, i int, cell string) any {
	v, err := l.converters[i](cell)
	if err != nil {
		Fail(at, "could not convert string %.60q: %w", cell, err)
	}
	return v
}

func (l *loader) storeConverted(table *Table, at Error, dt dtype.DType, p unsafe.Pointer, v any) {
	if err := np.Try(func() { table.store(dt, p, v) }); err != nil {
		Fail(at, "the converter's result is no %v: %v", dt, err)
	}
}

// closed reads the text once to find the length or the unit that dt leaves open.
func (l *loader) closed(dt dtype.DType) dtype.DType {
	var size sizer
	for line, cells := range l.rows() {
		for i := range l.width {
			column := l.column(i, len(cells))
			cell := cells[column]
			if l.converters[i] != nil {
				cell = spelling(l.convert(Error{Line: line, Column: column + 1}, i, cell))
			}
			size.add(dt, cell)
		}
	}
	return size.close(dt)
}

// spelling returns Python's str of a scalar, or the contents of bytes.
func spelling(v any) string {
	s, ok := asText(v)
	if v == nil {
		return "None"
	}
	if !ok {
		s, _ = asText(np.AsArray(v).AsType(dtype.Str(0)))
	}
	return s
}
