// Package nparrow converts between arrays and Apache Arrow's arrays, record batches and IPC files.
//
// Numbers, timestamps and durations share their memory, in both directions. Bools, dates, text and
// decimals are copied, and so is a column whose nulls have to be filled. Strings and dictionaries of
// them become Unicode text, decimals float64, times of day timedelta64, and timestamps with a zone UTC.
// Lists of one length, and fixed-shape tensors, add axes. Package nptable says what becomes of nulls.
package nparrow

import (
	"runtime"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/arrowschema"
	"github.com/numjit/numjit/internal/format/columnar"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

// FromArray returns the elements of an Arrow array, with NaN or NaT for nulls. Integers and bools
// that have nulls become float64. It fails if that would change one, and on nulls in text.
//
// A result that shares Arrow's memory is read-only, and retains that memory until the result and its
// views have been collected. The caller may release a at once.
func FromArray(a arrow.Array, opts ...np.Option) (values *np.Array, err error) {
	defer np.Catch(&err)
	m := fromArray(a, opts, false)
	if dt := m.Values.DType(); m.Null != nil && !dt.IsInexact() && !dt.IsTime() {
		fault.Raise(fault.Value, "the array has nulls, which %v cannot show: use FromArrayMasked", dt)
	}
	return m.Values, nil
}

// FromArrayMasked is [FromArray] that keeps every dtype, and also returns a mask that is true at
// the nulls. Integers, bools and text are zero there.
func FromArrayMasked(a arrow.Array, opts ...np.Option) (values, null *np.Array, err error) {
	defer np.Catch(&err)
	m := fromArray(a, opts, true)
	if m.Null == nil {
		m.Null = np.ZerosLike(m.Values, np.WithDType(dtype.Bool))
	}
	return m.Values, m.Null, nil
}

func fromArray(a arrow.Array, opts []np.Option, keepDType bool) columnar.Masked {
	r := reader{Call: columnar.Begin("FromArray", opts)}
	if a == nil {
		r.Fail(fault.Type, "the array is nil")
	}
	defer columnar.Malformed("Arrow")
	return r.Fill(r.read(a, arrow.Field{Type: a.DataType()}), keepDType)
}

// FromRecordBatch returns the columns of a batch, each as [FromArray] would but with a mask of
// any nulls. The fields of a struct are columns named "outer.inner". Options: nptable.WithColumns
// and nptable.WithMasks.
func FromRecordBatch(batch arrow.RecordBatch, opts ...np.Option) (columns []nptable.Column, err error) {
	defer np.Catch(&err)
	r := reader{Call: columnar.Begin("FromRecordBatch", opts, columnar.ReadKeys...)}
	if batch == nil {
		r.Fail(fault.Type, "the batch is nil")
	}
	defer columnar.Malformed("Arrow")
	return r.table(batch.Schema(), []arrow.RecordBatch{batch}), nil
}

// A reader makes arrays of Arrow's.
type reader struct {
	*columnar.Call
	owns bool // the memory is Go's, and nobody else has it
}

// A leaf is a column of a table, with the positions of the structs that it lies in and then its own.
type leaf struct {
	arrow.Field
	path []int
}

func leavesOf(fields []arrow.Field, prefix string, path []int) (leaves []leaf) {
	for i, f := range fields {
		f.Name = prefix + f.Name
		if inner, ok := f.Type.(*arrow.StructType); ok {
			leaves = append(leaves, leavesOf(inner.Fields(), f.Name+".", slices.Concat(path, []int{i}))...)
		} else {
			leaves = append(leaves, leaf{f, slices.Concat(path, []int{i})})
		}
	}
	return leaves
}

// table joins the rows of at least one batch.
func (r reader) table(schema *arrow.Schema, batches []arrow.RecordBatch) []nptable.Column {
	leaves, columns := leavesOf(schema.Fields(), "", nil), []nptable.Column{}
	names := make([]string, len(leaves))
	for i, l := range leaves {
		names[i] = l.Name
	}
	for _, i := range r.Chosen(names) {
		columns = r.Append(columns, names[i], func() columnar.Masked {
			parts := make([]columnar.Masked, len(batches))
			for j, batch := range batches {
				parts[j] = r.readLeaf(batch.Column(leaves[i].path[0]), leaves[i].Field, leaves[i].path[1:])
				if parts[j].Values.Len() != int(batch.NumRows()) {
					panic("a column has another length than its batch")
				}
			}
			return r.Join(parts)
		})
	}
	return columns
}

func (r reader) readLeaf(a arrow.Array, f arrow.Field, path []int) columnar.Masked {
	if len(path) == 0 {
		return r.read(a, f)
	}
	return r.OrNull(r.readLeaf(a.(*array.Struct).Field(path[0]), f, path[1:]), r.nulls(a))
}

func (r reader) read(a arrow.Array, f arrow.Field) columnar.Masked {
	if tensor := arrowschema.TensorOf(f); tensor != nil {
		shape, axes := tensor.Rows(a.Len())
		return r.read(a, arrow.Field{}).Reshape(shape...).Each(func(a *np.Array) *np.Array { return a.Transpose(axes...) })
	}
	if a.Len() < 0 {
		panic("an array has a negative length")
	}
	switch a := a.(type) {
	case array.ExtensionArray:
		return r.read(a.Storage(), arrow.Field{})
	case *array.Null:
		return r.OrNull(columnar.Masked{Values: r.Zeros(dtype.Float64, a.Len())}, np.Scalar(true))
	case *array.Dictionary:
		indices := r.values(a.Indices()).AsType(dtype.Int64, r.Pass()...)
		if null := r.nulls(a); null != nil {
			indices.Set(-1, null)
		}
		return r.Take(r.read(a.Dictionary(), arrow.Field{}), indices)
	case array.ListLike:
		return r.lists(a)
	}
	return columnar.Masked{Values: r.values(a), Null: r.nulls(a)}
}

func (r reader) lists(a array.ListLike) columnar.Masked {
	starts, length := core.Make[int](r.Env, a.Len()), -1
	if fixed, ok := a.DataType().(*arrow.FixedSizeListType); ok {
		length = int(fixed.Len())
	}
	for i := range starts {
		if starts[i] = -1; a.IsValid(i) {
			start, end := a.ValueOffsets(i)
			if start < 0 || end < start || int(end) > a.ListValues().Len() {
				panic("a list lies outside its elements")
			}
			starts[i], length = int(start), columnar.SameLength(length, int(end-start))
		}
	}
	return r.Lists(r.read(a.ListValues(), a.DataType().(arrow.ListLikeType).ElemField()), starts, max(length, 0))
}

// nulls returns the mask of a's own nulls, or nil.
func (r reader) nulls(a arrow.Array) *np.Array {
	if a.NullN() == 0 {
		return nil
	}
	return r.bools(a.Len(), a.IsNull)
}

func (r reader) bools(n int, at func(int) bool) *np.Array {
	result := r.Alloc(dtype.Bool, n)
	for i, flags := 0, columnar.Elements[bool](result); i < n; i++ {
		flags[i] = at(i)
	}
	return result
}

// values returns the elements of an array that has no children.
func (r reader) values(a arrow.Array) *np.Array {
	n := a.Len()
	text := func(binary bool, at func(int) string) *np.Array {
		r.Env.Reserve(n) // the length may be a lie, and measuring takes time
		return r.Text(n, binary, func(i int) []byte {
			if a.IsNull(i) {
				return nil
			}
			s := at(i)
			return unsafe.Slice(unsafe.StringData(s), len(s))
		})
	}
	switch typed := a.(type) {
	case *array.Boolean:
		return r.bools(n, typed.Value)
	case interface{ Value(int) string }:
		return text(false, typed.Value)
	case interface{ ValueString(int) string }:
		return text(true, typed.ValueString)
	}
	if decimal, ok := a.DataType().(arrow.DecimalType); ok {
		digits := make([]byte, decimal.BitWidth()/8)
		memory := bytesOf(a, len(digits))
		return r.Decimals(n, int(decimal.GetScale()), func(i int) []byte {
			copy(digits, memory[i*len(digits):])
			slices.Reverse(digits)
			return digits
		})
	}
	dt := arrowschema.DTypeOf(a.DataType())
	if dt.ItemSize() == 0 {
		fault.Raise(fault.Unsupported, "no dtype stands for Arrow's %v", a.DataType())
	}
	if a.DataType().(arrow.FixedWidthDataType).Bytes() != dt.ItemSize() {
		return r.share(a, dtype.Int32).AsType(dtype.Int64, r.Pass()...).View(dt)
	}
	return r.share(a, dt)
}

// bytesOf returns the memory of the elements of a, which have the given size.
func bytesOf(a arrow.Array, size int) []byte {
	if a.Len() == 0 {
		return make([]byte, 0, 1)
	}
	memory := a.Data().Buffers()[1].Bytes()
	if a.Len() > len(memory)/size-a.Data().Offset() {
		panic("an array is longer than its buffer")
	}
	return memory[a.Data().Offset()*size:][:a.Len()*size]
}

func (r reader) share(a arrow.Array, dt dtype.DType) *np.Array {
	memory := bytesOf(a, dt.ItemSize())
	if r.owns {
		return (*np.Array)(core.Foreign(memory, 0).View(dt, 0, []int{a.Len()}, nil).In(r.Env))
	}
	// The memory may be C's or a file's. Marked as mapped, it is never handed out as a slice, and
	// its header stays alive while a kernel runs.
	root, buffer := core.Foreign(memory, core.ReadOnly|core.Locked|core.Mapped), a.Data()
	buffer.Retain()
	runtime.AddCleanup(root, arrow.ArrayData.Release, buffer)
	return (*np.Array)(root.View(dt, 0, []int{a.Len()}, nil).In(r.Env))
}
