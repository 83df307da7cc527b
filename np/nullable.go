package np

import (
	"reflect"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/gostruct"
	"github.com/numjit/numjit/internal/engine/ops"
)

// exportNullable is export for a type t that holds a value of another, or NULL where src is NaN or NaT.
func (c *call) exportNullable(dst *core.Array, t, held reflect.Type, tag string, src *Array) {
	null := c.zeros(dtype.Bool, src.shape()...)
	if hasNaN(src.DType()) {
		null = c.dense(c.apply(ops.NotEqual, src.Lazy(), src), dtype.Bool)
	}
	if dt := fault.Must(dtype.ForType(held)); src.DType().IsInexact() && (dt.IsInteger() || dt == dtype.Bool) {
		src = c.apply(ops.Where, null, 0, src)
		whole := c.cast(src, dt, nil)
		if c.any(c.apply(ops.NotEqual, whole, src)) {
			c.Fail(fault.Cast, "the Go type %v cannot hold all the values, which are of dtype %v", t, src.DType())
		}
		src = whole
	}
	bytes := layout.Bytes(dst.Shape(), int(held.Size()))
	c.Env.Reserve(bytes)
	values := reflect.MakeSlice(reflect.SliceOf(held), dst.Size(), dst.Size())
	c.export(core.Foreign(element.Memory(values.UnsafePointer(), bytes), 0).View(dtype.Void(int(held.Size())), 0, dst.Shape(), nil), held, tag, src)
	i, isNull := 0, core.Elements[bool](null.core())
	for to := range dst.Strided().Offsets {
		if !isNull[i] {
			gostruct.Hold(reflect.NewAt(t, dst.At(to)).Elem(), values.Index(i))
		}
		i++
	}
}

// withNullsAsRecords returns the dtype of t, but with each field of a Null type as the struct that
// it is. Only that can describe its memory.
func withNullsAsRecords(t reflect.Type) dtype.DType {
	if t.Kind() == reflect.Array {
		each := withNullsAsRecords(t.Elem())
		return dtype.Subarray(each.Base(), append([]int{t.Len()}, each.Shape()...)...)
	}
	dt := fault.Must(dtype.ForType(t))
	if t.Kind() != reflect.Struct || gostruct.HasPointers(t) {
		return dt
	}
	fields := dt.Fields()
	for i, m := range gostruct.Fields(t) {
		if fields[i].Offset = m.Offset; m.DType == "" {
			fields[i].Type = withNullsAsRecords(m.Type)
		}
		if fields[i].Type.ItemSize() != int(m.Type.Size()) {
			return dt
		}
	}
	return dtype.RecordAt(int(t.Size()), fields...)
}
