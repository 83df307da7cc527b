package delimited

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
)

const (
	largestChunk = 8 << 20
	// bytesPerColumn bounds what a reader or writer holds about each column.
	bytesPerColumn = 256
)

// A Leaf is the part of a row that one cell stands for.
type Leaf struct {
	Name   string // as in "pos.x" or "hist[2]"; empty unless the row is a record
	Type   dtype.DType
	Offset int
}

// Leaves flattens the fields and subarrays of dt.
func Leaves(env *core.Env, dt dtype.DType) []Leaf { return appendLeaves(env, nil, Leaf{Type: dt}) }

func appendLeaves(env *core.Env, leaves []Leaf, l Leaf) []Leaf {
	switch dt := l.Type; {
	case dt.IsRecord():
		if l.Name != "" {
			l.Name += "."
		}
		for _, f := range dt.Fields() {
			leaves = appendLeaves(env, leaves, Leaf{l.Name + f.Name, f.Type, l.Offset + f.Offset})
		}
	case dt.IsSubarray():
		for i := range layout.Bytes(dt.Shape(), 1) {
			env.Poll()
			leaves = appendLeaves(env, leaves, Leaf{fmt.Sprintf("%s[%d]", l.Name, i), dt.Base(), l.Offset + i*dt.Base().ItemSize()})
		}
	default:
		if len(leaves) == cap(leaves) {
			ReserveColumns(env, len(leaves))
		}
		leaves = append(leaves, l)
	}
	return leaves
}

// ReserveColumns fails unless there is memory to describe so many columns.
func ReserveColumns(env *core.Env, n int) { env.Reserve(layout.Bytes([]int{n}, bytesPerColumn)) }

// A Table gathers rows, whose number is not known in advance.
type Table struct {
	Leaves []Leaf

	env     *core.Env
	dt      dtype.DType
	rowSize int
	rows    int
	chunks  [][]byte
	last    *core.Array // the last chunk
	room    int         // for rows, in the last chunk
	objects []any
}

// NewTable returns a table whose rows are one record of dt, or else so many elements of it.
func NewTable(env *core.Env, dt dtype.DType, columns int) *Table {
	t := &Table{env: env, dt: dt, rowSize: dt.ItemSize()}
	if dt.IsRecord() {
		t.Leaves = Leaves(env, dt)
		return t
	}
	ReserveColumns(env, columns)
	t.dt = dt.Base()
	t.rowSize = layout.Bytes([]int{columns}, t.dt.ItemSize())
	for i := range columns {
		t.Leaves = append(t.Leaves, Leaf{Type: t.dt, Offset: i * t.dt.ItemSize()})
	}
	return t
}

// Add returns the zeroed memory of a new row.
func (t *Table) Add() unsafe.Pointer {
	row := t.reserve(1)
	t.commit(1)
	return row
}

// reserve returns the memory of the next n rows, which commit then adds.
func (t *Table) reserve(n int) unsafe.Pointer {
	if t.room < n {
		t.startChunk(max(min(t.rows, largestChunk/max(t.rowSize, 1)), n))
	}
	last := t.chunks[len(t.chunks)-1]
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(last)), len(last))
}

func (t *Table) commit(n int) {
	last := &t.chunks[len(t.chunks)-1]
	*last, t.room, t.rows = (*last)[:len(*last)+n*t.rowSize], t.room-n, t.rows+n
}

func (t *Table) startChunk(rows int) {
	// The spare byte keeps the addresses of empty leaves inside.
	t.last, t.room = core.Zeros(t.env, dtype.Uint8, []int{rows*t.rowSize + 1}, nil), rows
	t.chunks = append(t.chunks, core.Elements[byte](t.last)[:0])
}

// expect moves the rows into one chunk for so many. If that is about right, Array need not copy.
func (t *Table) expect(rows int) {
	old := t.chunks
	t.chunks = nil
	t.startChunk(max(rows, t.rows))
	for _, chunk := range old {
		t.chunks[0] = append(t.chunks[0], chunk...)
	}
	t.room -= t.rows
}

// Array returns the rows: records along one axis, or elements along two.
func (t *Table) Array() *core.Array {
	shape := []int{t.rows, len(t.Leaves)}
	if t.dt.IsRecord() {
		shape = shape[:1]
	}
	if t.dt.HasObject() {
		return t.resolve(core.Joined(t.env, t.dt, shape, t.chunks))
	}
	if len(t.chunks) == 1 && t.rows > 1 && t.room <= t.rows/8 {
		return t.last.View(t.dt, 0, shape, nil)
	}
	return core.Joined(t.env, t.dt, shape, t.chunks)
}

// withRank squeezes or widens a table to the keyword ndmin.
func withRank(a *core.Array, ndmin int) *core.Array {
	shape := slices.Clone(a.Shape())
	if len(shape) > ndmin {
		shape = slices.DeleteFunc(shape, func(n int) bool { return n == 1 })
	}
	for len(shape) < ndmin {
		shape = append(shape, 1)
	}
	if slices.Equal(shape, a.Shape()) {
		return a
	}
	return a.View(a.DType(), 0, shape, nil)
}

func rankKeyword(c *core.Call) int {
	n := c.Int("ndmin", 0)
	if n < 0 || n > 2 || c.IsNone("ndmin") {
		failKeyword(c, "ndmin must be 0, 1 or 2, not %d", n)
	}
	return n
}

// isOpen reports whether dt leaves its length or its unit to the data.
func isOpen(dt dtype.DType) bool {
	return dt.IsText() && dt.ItemSize() == 0 || dt.Kind() == dtype.KindDatetime && chrono.UnitOf(dt) == dtype.Generic
}

// A sizer finds the length of text, or the unit of dates, that holds some cells.
type sizer struct {
	chars int
	unit  dtype.DType
}

func (s *sizer) add(dt dtype.DType, cell string) {
	if dt.IsText() {
		s.chars = max(s.chars, utf8.RuneCountInString(cell))
		return
	}
	if _, found, err := chrono.Parse(cell, dt); err == nil && !isOpen(found) && (s.unit.IsZero() || chrono.UnitOf(found) > chrono.UnitOf(s.unit)) {
		s.unit = found
	}
}

func (s *sizer) close(dt dtype.DType) dtype.DType {
	switch {
	case !isOpen(dt):
	case dt.IsText():
		return dt.WithLength(max(s.chars, 1))
	case !s.unit.IsZero():
		return s.unit
	}
	return dt
}

// failCell reports a cell that is no element of dt, with its likeliest cause.
func failCell(at Error, cell string, dt dtype.DType, first bool) {
	var hint string
	switch bare := trimSpace(cell); {
	case strings.HasPrefix(cell, "\ufeff"):
		at.Option, hint = "encoding", `; for the byte-order mark, set the option encoding to "utf-8-sig"`
	case strings.ContainsRune(cell, 0):
		at.Option, hint = "encoding", "; if the file is UTF-16, set the option encoding"
	case bare == "":
		hint = "; for empty cells or trailing delimiters, use genfromtxt or load the file as CSV"
	case first && strings.IndexFunc(strings.Trim(bare, `"'`), unicode.IsLetter) == 0:
		at.Option, hint = "skiprows", "; if this line is a title or a header, pass over it with the option skiprows"
	case strings.ContainsAny(bare, `"'`):
		at.Option, hint = "quotechar", "; for quoted cells, set the option quotechar of loadtxt"
	case strings.ContainsAny(bare, ",;|\t "):
		at.Option, hint = "delimiter", "; if that is several cells, set the option delimiter, and if it has a decimal comma, load the file as CSV"
	case strings.ContainsAny(bare, "\u2212(%$€£") || strings.HasSuffix(bare, "-"):
		hint = "; for numbers as a spreadsheet shows them, load the file as CSV"
	}
	Fail(at, "could not convert string %.60q to %v%s", cell, dt, hint)
}
