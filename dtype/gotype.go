package dtype

import (
	"reflect"
	"time"

	"github.com/x448/float16"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/gostruct"
	"github.com/numjit/numjit/internal/base/typenum"
)

// Of returns the dtype that stands for the Go type T, as [ForType] does.
// It panics if there is none.
func Of[T any]() DType {
	switch any((*T)(nil)).(type) {
	case *float64:
		return Float64
	case *float32:
		return Float32
	case *int, *int64:
		return Int64
	case *uint8:
		return Uint8
	}
	return forType(reflect.TypeFor[T]())
}

// ForType returns the dtype that stands for a Go type.
//
// Numbers and bool are themselves, with int as int64 and float16.Float16 as float16.
// A string is Str(0), a time.Time is datetime64[ns], a time.Duration is timedelta64[ns],
// any is Object, and a Go array is a subarray.
//
// A struct is a record of its exported fields. The tag `np:"name"` renames a field,
// `np:"name,U16"` also gives its dtype, and `np:"-"` leaves it out. A struct with no strings,
// times, other pointers or fields retyped to another size keeps its own offsets and size; any other is packed.
//
// A field that is a pointer, or one of database/sql's Null types, has the dtype of the value that
// it holds, but float64 for an integer or a bool. NULL is then NaN, NaT or the empty string.
func ForType(t reflect.Type) (d DType, err error) {
	defer fault.Catch(&err)
	return forType(t), nil
}

var goKinds = [...]DType{
	reflect.Bool: Bool, reflect.Int: Int64, reflect.Int8: Int8, reflect.Int16: Int16, reflect.Int32: Int32, reflect.Int64: Int64,
	reflect.Uint: Uint64, reflect.Uint8: Uint8, reflect.Uint16: Uint16, reflect.Uint32: Uint32, reflect.Uint64: Uint64,
	reflect.Uintptr: Uint64, reflect.Float32: Float32, reflect.Float64: Float64,
	reflect.Complex64: Complex64, reflect.Complex128: Complex128,
}

func forType(t reflect.Type) DType {
	switch t {
	case nil:
		fault.Raise(fault.Type, "nil has no dtype")
	case reflect.TypeFor[float16.Float16]():
		return Float16
	case reflect.TypeFor[typenum.Letter]():
		return intern(descr{kind: KindBytes, num: NumBytes, size: 1, align: 1, letter: true})
	case reflect.TypeFor[any]():
		return Object
	case reflect.TypeFor[time.Duration]():
		return Timedelta64(Nanosecond)
	case reflect.TypeFor[time.Time]():
		return Datetime64(Nanosecond)
	}
	switch k := t.Kind(); {
	case k >= reflect.Bool && k <= reflect.Complex128:
		return goKinds[k]
	case k == reflect.String:
		return Str(0)
	case k == reflect.Array:
		elem := forType(t.Elem())
		return Subarray(elem.Base(), append([]int{t.Len()}, elem.Shape()...)...)
	case k == reflect.Struct:
		return forStruct(t)
	}
	panic(fault.New(fault.Type, "the Go type %v has no dtype", t))
}

func forStruct(t reflect.Type) DType {
	var fields []Field
	ownLayout := !gostruct.HasPointers(t)
	for _, f := range gostruct.Fields(t) {
		d := forField(f.Type)
		if f.DType != "" {
			d = retype(d, MustParse(f.DType))
		}
		ownLayout = ownLayout && d.ItemSize() == int(f.Type.Size())
		fields = append(fields, Field{Name: f.Name, Type: d, Offset: f.Offset})
	}
	if len(fields) == 0 {
		fault.Raise(fault.Type, "the Go type %v has no exported fields", t)
	}
	if ownLayout {
		return RecordAt(int(t.Size()), fields...)
	}
	return Record(fields...)
}

func forField(t reflect.Type) DType {
	held, ok := gostruct.Nullable(t)
	if !ok {
		return forType(t)
	}
	if d := forType(held); !d.IsInteger() && d != Bool {
		return d
	}
	return Float64 // which has room for NaN
}

// retype applies the dtype in a tag to each element of a Go array, except that
// an array of bytes may be one byte string.
func retype(natural, tagged DType) DType {
	shape := natural.Shape()
	if natural.Base() == Uint8 && len(shape) > 0 && (tagged.Kind() == KindBytes || tagged.isRaw()) {
		shape = shape[:len(shape)-1]
	}
	return Subarray(tagged, shape...)
}
