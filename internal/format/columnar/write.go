package columnar

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

// storedType returns the dtype, of those that Arrow has, that holds dt exactly.
func storedType(dt dtype.DType) dtype.DType {
	switch unit, _ := dt.Unit(); {
	case minifloat.IsExtension(dt):
		return dtype.Float32
	case dt == dtype.Object:
		fault.Raise(fault.Type, "Arrow and Parquet have no type for objects; convert them with astype")
	case dt.Kind() == dtype.KindComplex, dt.IsRecord(), dt.ItemSize() == 0:
	case !dt.IsTime():
		return dt.Native()
	case unit == dtype.Generic || unit > dtype.Nanosecond:
	case dt.Kind() == dtype.KindDatetime && unit <= dtype.Day:
		return dtype.Datetime64(dtype.Day)
	case unit >= dtype.Week:
		return dt.Native().WithUnit(max(unit, dtype.Second), 1)
	}
	panic(fault.New(fault.Type, "Arrow and Parquet have no type for %v", dt))
}

// Stored returns dense arrays, which may be those given, in a dtype that Arrow has. NaT and a missing string count as null.
func (c *Call) Stored(x any, null *np.Array) Masked {
	a := c.Array(x)
	if a.NDim() == 0 || slices.Contains(a.Shape()[1:], 0) {
		fault.Raise(fault.Shape, "a column needs an axis of rows, and elements in each, but has shape %v", a.Shape())
	}
	if null != nil && (null.DType() != dtype.Bool || !slices.Equal(null.Shape(), a.Shape())) {
		fault.Raise(fault.Shape, "the mask of nulls must be bools of shape %v", a.Shape())
	}
	m := Masked{a, null}
	if a.DType().Kind() == dtype.KindString {
		m.Values = a.AsType(dtype.String.WithNA(math.NaN()), c.Pass()...)
		m = c.OrNull(m, np.IsNaN(m.Values, c.Pass()...))
	} else if a.DType().IsTime() {
		m = c.OrNull(m, np.IsNaT(a, c.Pass()...))
	}
	if m.Null != nil && !c.any(m.Null) {
		m.Null = nil
	}
	return m.Each(func(a *np.Array) *np.Array {
		if dt := storedType(a.DType()); a.DType() != dt || !npcall.Header(a).IsSlice() {
			return c.Array(a.AsType(dt, c.With(np.WithOrder("C"))...))
		}
		return a
	})
}

// StoredColumns is Stored for the columns of a table, whose number of rows it also returns.
func (c *Call) StoredColumns(columns []nptable.Column) (stored []Masked, rows int) {
	for i, column := range columns {
		func() {
			defer files.Blame(fmt.Sprintf("column %q", column.Name))
			m := c.Stored(column.Values, column.Null)
			if i > 0 && m.Values.Len() != rows {
				fault.Raise(fault.Shape, "it has %d rows, and those before it have %d", m.Values.Len(), rows)
			}
			if !utf8.ValidString(column.Name) {
				fault.Raise(fault.Value, "its name is not UTF-8")
			}
			stored, rows = append(stored, m), m.Values.Len()
		}()
	}
	return stored, rows
}

// IsText reports whether dt is stored as strings or bytes of any length.
func IsText(dt dtype.DType) bool { return dt.IsText() || dt.Kind() == dtype.KindString }

// MostBytes returns a bound on the bytes that element i of a dense array is stored in.
func MostBytes(a *core.Array, i int) int {
	if a.DType().Kind() == dtype.KindString {
		return len(a.Texts()[i])
	}
	return a.DType().ItemSize()
}

// AppendText appends element i of dense text, as UTF-8 if it is Unicode.
func AppendText(text []byte, a *core.Array, i int) []byte {
	size := a.DType().ItemSize()
	switch a.DType().Kind() {
	case dtype.KindBytes:
		return append(text, element.Unpadded(element.Memory(a.At(i*size), size), 1)...)
	case dtype.KindString:
		s := a.Texts()[i]
		if element.IsMissing(a.DType(), s) {
			return text
		} else if !utf8.ValidString(s) {
			fault.Raise(fault.Value, "the text of element %d, %.40q, is not UTF-8", i, s)
		}
		return append(text, s...)
	}
	for _, code := range element.AppendCodes(make([]rune, 0, 64), a.DType(), a.At(i*size)) {
		if !utf8.ValidRune(code) {
			fault.Raise(fault.Value, "the text of element %d holds %#x, which UTF-8 cannot", i, code)
		}
		text = utf8.AppendRune(text, code)
	}
	return text
}

// Days returns dense dates as int32, with zero at the nulls.
func (c *Call) Days(m Masked) *np.Array {
	days := m.Values.View(dtype.Int64).Lazy()
	if m.Null != nil {
		days = np.Where(m.Null, 0, days)
	}
	narrow := c.Array(days.AsType(dtype.Int32))
	if c.any(days.NotEqual(narrow)) {
		fault.Raise(fault.Overflow, "a date is more than 2^31 days from 1970")
	}
	return narrow
}
