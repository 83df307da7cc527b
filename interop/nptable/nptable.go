// Package nptable holds what packages nparrow and npparquet share: a table as a slice of
// named columns, and the options for reading and writing one.
//
// A column that was read with nulls has a mask of them. Its values there are NaN or NaT, and a
// column of integers or bools becomes float64 to hold NaN, as in pandas, unless [WithMasks]
// is given. Text is empty there, and only the mask tells that from an empty string.
package nptable

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A Column holds an element, a vector or a tensor for each row of a table.
type Column struct {
	Name   string
	Values *np.Array // the rows are its first axis
	Null   *np.Array // bools of the shape of Values, true where one is missing; nil if none is
}

// WithColumns reads only the named columns, in that order.
func WithColumns(names ...string) np.Option {
	return npcall.Keyword("columns", append([]string{}, names...))
}

// WithMasks keeps the dtype of integers and bools that have nulls. Those read as zero, and only
// Column.Null marks them.
func WithMasks() np.Option { return npcall.Keyword("masks", true) }

// WithCompression names the codec of a file that is written: "none", "lz4" or "zstd", and for
// Parquet also "snappy" or "gzip".
func WithCompression(codec string) np.Option { return npcall.Keyword("compression", codec) }

// Records copies columns into one array of records. It fails on a column whose nulls only its mask
// shows: fill those, and set Null to nil.
func Records(columns []Column, opts ...np.Option) (records *np.Array, err error) {
	defer np.Catch(&err)
	c := npcall.Begin("Records", opts)
	fields, rows := make([]dtype.Field, len(columns)), 0
	for i, column := range columns {
		a := c.Array(column.Values)
		if a.NDim() == 0 || i > 0 && a.Len() != rows {
			c.Fail(fault.Shape, "the column %q has shape %v, and each needs the same number of rows", column.Name, a.Shape())
		}
		if column.Null != nil && np.Item[bool](c.Array(np.LogicalAnd(column.Null, a.Equal(a, c.Pass()...), c.Pass()...).Any())) {
			c.Fail(fault.Value, "the column %q has nulls, which records of %v cannot show", column.Name, a.DType())
		}
		fields[i], rows = dtype.Field{Name: column.Name, Type: dtype.Subarray(a.DType(), a.Shape()[1:]...)}, a.Len()
	}
	dt := dtype.Record(fields...)
	records = c.Zeros(dt, rows)
	for i, name := range dt.Names() {
		np.CopyTo(records.Field(name), columns[i].Values, c.Pass()...)
	}
	return records, nil
}

// Columns returns views of the fields of a vector of records. Those of a nested record are named
// "outer.inner". It fails for any other array.
func Columns(records *np.Array) (columns []Column, err error) {
	defer np.Catch(&err)
	if records == nil || !records.DType().IsRecord() || records.NDim() != 1 {
		fault.Raise(fault.Type, "Columns: a table is an array of records with one axis")
	}
	return fieldsOf(records, ""), nil
}

func fieldsOf(records *np.Array, prefix string) (columns []Column) {
	for _, name := range records.DType().Names() {
		if field := records.Field(name); field.DType().IsRecord() {
			columns = slices.Concat(columns, fieldsOf(field, prefix+name+"."))
		} else {
			columns = append(columns, Column{Name: prefix + name, Values: field})
		}
	}
	return columns
}
