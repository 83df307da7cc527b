package delimited

import (
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/format/pytext"
)

// A column is how genfromtxt reads one column.
type column struct {
	index   int // among the cells of a line
	missing []string
	fill    any
	convert Converter

	kind  dtype.DType // what its cells spell, or zero to go by the stored type
	gaps  bool        // whether inference met a missing cell
	known bool        // whether it met any other
	size  sizer

	table *Table
	dt    dtype.DType // as it is stored
	parse Parser      // the quick way; mend has the last word on what that refuses
	blank []byte      // the stored fill, once it has been needed
}

func (c *column) isMissing(cell string) bool {
	cell = trimSpace(cell)
	return cell == "" || slices.Contains(c.missing, cell)
}

// infer widens the column's kind, which starts as bool, until it takes the cell.
func (c *column) infer(cell string) {
	if c.isMissing(cell) {
		c.gaps = true
		return
	}
	for !takes(c.kind, cell) {
		switch {
		case c.kind == dtype.Bool && !c.known:
			c.kind = dtype.Int64
		case c.kind == dtype.Int64:
			c.kind = dtype.Float64
		case c.kind == dtype.Float64:
			c.kind = dtype.Complex128
		default:
			c.kind = dtype.Str(0)
		}
	}
	c.known = true
}

func takes(kind dtype.DType, cell string) (ok bool) {
	switch kind {
	case dtype.Int64:
		_, ok = ParseInt(cell)
	case dtype.Float64:
		_, ok = ParseFloat(cell)
	default:
		ok = kind.IsText()
	}
	if !ok {
		var v any
		if v, ok = spelled(kind, cell); ok && kind == dtype.Int64 {
			_, ok = v.(int)
		}
	}
	return ok
}

// spelled reads a cell as Python's conversion to a kind of number does.
func spelled(kind dtype.DType, cell string) (v any, ok bool) {
	switch {
	case kind.Kind() == dtype.KindBool:
		return strings.EqualFold(cell, "true"), strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
	case !kind.IsNumeric() || trimSpace(cell) == "":
		return nil, false
	case kind.Kind() == dtype.KindComplex:
		z, err := pytext.ParseComplex(cell)
		return z, err == nil
	case kind.IsInteger() && kind.ItemSize() == 8:
		if n, negative, err := pytext.ParseInt(cell, 10); err != nil {
			x, ok := ParseFloat(cell) // too large an integer is an error, not a gap
			return x, ok && strings.Trim(trimSpace(cell), "+-0123456789") == ""
		} else if negative {
			return -int(n), true
		} else if n > math.MaxInt64 {
			return uint(n), true
		} else {
			return int(n), true
		}
	}
	x, err := pytext.ParseFloat(cell)
	return x, err == nil && (kind.IsInexact() || !math.IsNaN(x))
}

func (c *column) prepare(table *Table, dt dtype.DType) {
	c.table, c.dt, c.parse = table, dt, table.parser(dt)
	if c.kind.IsZero() {
		c.kind = dt
	}
	if c.convert != nil || c.kind.Kind() == dtype.KindBool {
		c.parse = func(string, unsafe.Pointer) bool { return false }
	}
}

// mend stores a cell that the quick way refused: its value, or else the column's fill.
func (c *column) mend(at Error, cell string, p unsafe.Pointer, loose bool) {
	v, ok := spelled(c.kind, cell)
	if c.convert != nil {
		var err error
		v, err = c.convert(cell)
		ok = err == nil
	}
	switch {
	case ok:
		located(at, func() { c.table.store(c.dt, p, v) })
	case !c.isMissing(cell) && (!loose || c.convert == nil && !c.kind.IsNumeric()):
		failCell(at, cell, c.dt, false)
	case c.blank == nil:
		located(at, func() { c.table.store(c.dt, p, c.filling()) })
		c.blank = element.Memory(p, c.dt.ItemSize())
	default:
		copy(element.Memory(p, c.dt.ItemSize()), c.blank)
	}
}

func (c *column) filling() any {
	kind := c.kind
	if c.convert != nil && !c.dt.IsZero() {
		kind = c.dt
	}
	switch {
	case c.fill != nil:
		return c.fill
	case kind.Kind() == dtype.KindBool:
		return false
	case kind.IsInteger():
		return -1
	case kind.IsInexact():
		return arith.NaN()
	case kind.IsText():
		return "???"
	}
	return nil
}
