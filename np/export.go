package np

import (
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/gostruct"
	"github.com/numjit/numjit/internal/engine/ops"
)

// This file fills Go values of any type from an array, by reflection.

// outerAxes returns how many axes of a are left when the slices and Go arrays in T have taken theirs.
func outerAxes[T any](a *Array) int {
	outer := a.NDim()
	for e := reflect.TypeFor[T](); outer > 0 && (e.Kind() == reflect.Slice || e.Kind() == reflect.Array && !element.HoldsBytes(e, a.DType())); e = e.Elem() {
		outer--
	}
	return outer
}

func exported[T any](c *call, a *Array) []T {
	t, shape := reflect.TypeFor[T](), a.shape()[:outerAxes[T](a)]
	values := core.Make[T](c.Env, layout.Size(shape))
	c.export(sliceMemory(values).View(dtype.Void(int(t.Size())), 0, shape, nil), t, "", a)
	return values
}

// export copies src into Go values of type t. The elements of dst only mark where those
// lie; src has the same shape, and then an axis for each slice or Go array in t. The tag, if any,
// spells the dtype that t stands for.
func (c *call) export(dst *core.Array, t reflect.Type, tag string, src *Array) {
	switch {
	case src.DType() == dtype.Object && src.NDim() == dst.NDim():
		c.exportObjects(dst, t, src)
	case t.Kind() == reflect.Array && !element.HoldsBytes(t, src.DType()):
		shape, strides := slices.Concat(dst.Shape(), []int{t.Len()}), slices.Concat(dst.Strides(), []int{int(t.Elem().Size())})
		if src.NDim() < len(shape) || src.shape()[len(shape)-1] != t.Len() {
			c.Fail(fault.Shape, "values of shape %s do not fit the Go type %v", layout.Format(src.shape()), t)
		}
		c.export(dst.View(dst.DType(), 0, shape, strides), t.Elem(), tag, src)
	case t.Kind() == reflect.Slice:
		c.exportRows(dst, t, tag, src)
	case t.Kind() == reflect.Struct && t != reflect.TypeFor[time.Time]():
		c.exportFields(dst, t, src)
	case src.NDim() != dst.NDim():
		c.Fail(fault.Shape, "a field of shape %s does not fit the Go type %v", layout.Format(src.shape()[dst.NDim():]), t)
	case gostruct.HasPointers(t):
		c.exportEach(dst, t, c.eval(src).core())
	default:
		dt := plainType(t, tag, src.DType())
		c.checkGoCast(src.DType(), dt)
		c.checkFits(src, dt)
		c.assign(public(dst.As(dt)), src)
	}
}

// exportObjects stores objects in Go values of type t. Unless they are all of that type, it must
// be a number type, to which they are cast. Integers and bools must come out equal.
func (c *call) exportObjects(dst *core.Array, t reflect.Type, src *Array) {
	values := c.dense(src, dtype.Object).core().Objects()
	for to := range dst.Strided().Offsets {
		switch v := reflect.ValueOf(values[0]); {
		case v.IsValid() && v.Type().AssignableTo(t):
			reflect.NewAt(t, dst.At(to)).Elem().Set(v)
		case !v.IsValid() && (t.Kind() == reflect.Interface || t.Kind() == reflect.Pointer):
		case t.Kind() <= reflect.Complex128:
			numbers := c.cast(src, fault.Must(dtype.ForType(t)), nil)
			if isIntegral(numbers) && !Item[bool](All(c.apply(ops.Equal, numbers, src))) {
				c.Fail(fault.Cast, "the Go type %v cannot hold all of these objects; convert them with AsType", t)
			}
			c.export(dst, t, "", numbers)
			return
		default:
			c.Fail(fault.Cast, "cannot convert an object of type '%s' to the Go type %v", fault.TypeName(values[0]), t)
		}
		values = values[1:]
	}
}

// exportRows fills slices of type t, which share one allocation and cannot grow into each other.
func (c *call) exportRows(dst *core.Array, t reflect.Type, tag string, src *Array) {
	if src.NDim() <= dst.NDim() {
		c.Fail(fault.Shape, "values of shape %s do not fit the Go type %v", layout.Format(src.shape()), t)
	}
	shape, size := src.shape()[:dst.NDim()+1], int(t.Elem().Size())
	bytes := layout.Bytes(shape, size)
	c.Env.Reserve(bytes)
	all := reflect.MakeSlice(t, layout.Size(shape), layout.Size(shape))
	memory := core.Foreign(element.Memory(all.UnsafePointer(), bytes), 0)
	c.export(memory.View(dtype.Void(size), 0, shape, nil), t.Elem(), tag, src)
	start, n := 0, shape[dst.NDim()]
	for to := range dst.Strided().Offsets {
		reflect.NewAt(t, dst.At(to)).Elem().Set(all.Slice3(start, start+n, start+n))
		start += n
	}
}

// plainType returns the dtype as which to write the memory of a Go number or byte array.
func plainType(t reflect.Type, tag string, from dtype.DType) dtype.DType {
	if t.Kind() == reflect.Array {
		return from.WithLength(t.Len())
	}
	if tag != "" {
		if tagged := dtype.MustParse(tag).Native(); element.SameMemory(t, tagged) {
			return tagged
		}
	}
	return fault.Must(dtype.ForType(t))
}

func (c *call) exportFields(dst *core.Array, t reflect.Type, src *Array) {
	names, members := src.DType().Names(), gostruct.Fields(t)
	if !src.DType().IsRecord() || len(members) == 0 {
		c.Fail(fault.Cast, "cannot convert elements of dtype %v to the Go type %v", src.DType(), t)
	}
	for _, m := range members {
		i := element.Match(len(names), func(i int) string { return names[i] }, m.Name)
		if i < 0 {
			c.Fail(fault.Value, "the Go type %v has a field '%s', but the records have only %q", t, m.Name, names)
		}
		member := dst.View(dtype.Void(int(m.Type.Size())), m.Offset, dst.Shape(), dst.Strides())
		if held, ok := gostruct.Nullable(m.Type); ok && !src.DType().FieldAt(i).Type.IsRecord() {
			c.exportNullable(member, m.Type, held, m.DType, src.Field(names[i]))
		} else {
			c.export(member, m.Type, m.DType, src.Field(names[i]))
		}
	}
}

// exportEach fills Go values that hold pointers, one at a time.
func (c *call) exportEach(dst *core.Array, t reflect.Type, src *core.Array) {
	from := c.dense(public(src), src.DType()).core()
	put := c.putter(t, from)
	offset := 0
	for to := range dst.Strided().Offsets {
		put(dst.At(to), from.At(offset))
		offset += from.DType().ItemSize()
	}
}

func (c *call) putter(t reflect.Type, from *core.Array) func(dst, src unsafe.Pointer) {
	switch dt, load := from.DType(), c.loader(from); {
	case t.Kind() == reflect.String && dt.Kind() == dtype.KindString:
		name := c.Name
		return func(dst, src unsafe.Pointer) {
			if element.IsMissing(dt, *from.Text(src)) {
				fault.Raise(fault.Value, "%s: a missing string has no form as a Go string; ask for any", name)
			}
			*(*string)(dst) = *from.Text(src)
		}
	case t == reflect.TypeFor[any]():
		return func(dst, src unsafe.Pointer) { *(*any)(dst) = load(dt, src) }
	case t.Kind() == reflect.String && dt.IsText():
		return func(dst, src unsafe.Pointer) { *(*string)(dst) = element.Text(dt, src) }
	case t == reflect.TypeFor[Bytes]() && dt.Kind() == dtype.KindVoid:
		return func(dst, src unsafe.Pointer) { *(*Bytes)(dst) = Bytes(element.Memory(src, dt.ItemSize())) }
	case t == reflect.TypeFor[time.Time]() && dt.Kind() == dtype.KindDatetime:
		return func(dst, src unsafe.Pointer) {
			var ticks int64
			element.Convert(dtype.Int64, unsafe.Pointer(&ticks), dt, src)
			if ticks != chrono.NaT {
				*(*time.Time)(dst) = chrono.Time(ticks, dt)
			}
		}
	}
	panic(fault.New(fault.Cast, "%s: cannot convert elements of dtype %v to the Go type %v", c.Name, from.DType(), t))
}
