package element

import (
	"reflect"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/gostruct"
)

var (
	goTime     = reflect.TypeFor[time.Time]()
	goDuration = reflect.TypeFor[time.Duration]()
)

// NumberType returns the dtype of T if that is one of Go's predeclared number types or
// bool, and the zero value if not. It needs no reflection.
func NumberType[T any]() dtype.DType {
	switch any((*T)(nil)).(type) {
	case *float64, *float32, *int, *int64, *int32, *int16, *int8, *uint, *uint64, *uint32, *uint16, *uint8, *bool, *complex64, *complex128:
		return dtype.Of[T]()
	}
	return dtype.DType{}
}

// HoldsBytes reports whether t is an array of bytes that stands for one element of
// the byte string or raw void type dt.
func HoldsBytes(t reflect.Type, dt dtype.DType) bool {
	isRaw := dt.Kind() == dtype.KindVoid && !dt.IsRecord() && !dt.IsSubarray()
	return t.Kind() == reflect.Array && t.Elem() == reflect.TypeFor[byte]() && (isRaw || dt.Kind() == dtype.KindBytes)
}

// SameMemory reports whether a value of the Go type t is, byte for byte, an element of dt.
// A plain int64 is also a count of any unit of time.
func SameMemory(t reflect.Type, dt dtype.DType) bool {
	switch {
	case int(t.Size()) != dt.ItemSize() || !dt.IsNative() || gostruct.HasPointers(t):
		return false
	case HoldsBytes(t, dt):
		return true
	case t.Kind() == reflect.Array:
		shape := dt.Shape()
		return len(shape) > 0 && shape[0] == t.Len() && SameMemory(t.Elem(), dtype.Subarray(dt.Base(), shape[1:]...))
	case t.Kind() == reflect.Struct:
		return sameFields(gostruct.Fields(t), dt)
	case dt.IsTime() && t != goDuration:
		return t.Kind() == reflect.Int64 || t.Kind() == reflect.Int
	}
	own, err := dtype.ForType(t)
	return err == nil && own == dt
}

func sameFields(members []gostruct.Field, dt dtype.DType) bool {
	if !dt.IsRecord() || len(members) != dt.NumFields() {
		return false
	}
	for i, m := range members {
		f := dt.FieldAt(i)
		if Match(1, func(int) string { return m.Name }, f.Name) < 0 || m.Offset != f.Offset || !SameMemory(m.Type, f.Type) {
			return false
		}
	}
	return true
}

// widen returns found, a sized form of declared, with its strings made long enough for
// those in v, a Go value whose type has the dtype declared.
func widen(found, declared dtype.DType, v reflect.Value) dtype.DType {
	switch {
	case declared.IsUnsized() && declared.IsText():
		if _, nullable := gostruct.Nullable(v.Type()); nullable {
			if held, valid := gostruct.Held(v); valid {
				v = held
			} else {
				v = reflect.ValueOf("")
			}
		}
		if n := max(textLength(v.Interface()), 1); n > found.Chars() {
			return found.WithLength(n)
		}
	case v.Kind() == reflect.Array && declared.Base().ItemSize() == 0, v.Kind() == reflect.Array && declared.Base().IsRecord():
		return dtype.Subarray(widenEach(found.Base(), declared.Base(), v), declared.Shape()...)
	case declared.IsRecord() && isStruct(v):
		return widenFields(found, declared, v)
	}
	return found
}

func widenEach(found, declared dtype.DType, v reflect.Value) dtype.DType {
	if v.Kind() != reflect.Array {
		return widen(found, declared, v)
	}
	for i := range v.Len() {
		found = widenEach(found, declared, v.Index(i))
	}
	return found
}

func widenFields(found, declared dtype.DType, v reflect.Value) dtype.DType {
	for i, m := range gostruct.Fields(v.Type()) {
		before := found.FieldAt(i).Type
		if after := widen(before, declared.FieldAt(i).Type, v.FieldByIndex(m.Index)); after != before {
			fields := found.Fields()
			fields[i].Type = after
			found = dtype.Record(fields...)
		}
	}
	return found
}
