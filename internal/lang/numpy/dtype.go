package numpy

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/base/typenum"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A littleEndian is a native dtype from newbyteorder, which NumPy shows with its "<".
// Every other dtype in a script is a plain dtype.DType.
type littleEndian struct{ dtype.DType }

var dtypeClass = &value.Type{Name: "dtype", Module: "numpy"}

// dtypeClasses holds the subclasses of np.dtype by type number, as in np.dtypes.
var dtypeClasses = sync.OnceValue(func() (classes [typenum.Limit]*value.Type) {
	titled := strings.NewReplacer("uint", "UInt", "datetime", "DateTime", "timedelta", "TimeDelta")
	for num, t := range scalarTypes {
		if t != nil {
			name := titled.Replace(strings.TrimSuffix(t.Name, "_"))
			classes[num] = &value.Type{
				Name: strings.ToUpper(name[:1]) + name[1:] + "DType", Module: "numpy.dtypes",
				Bases: []*value.Type{dtypeClass}, Slots: dtypeClass.Slots, Data: t.Data,
				New: func(*value.Run, []any, []value.Keyword) any { return t.Data },
			}
		}
	}
	classes[typenum.String] = newStringDTypeClass()
	return classes
})

func defineDType() {
	value.RegisterFunc(func(dt dtype.DType) *value.Type { return dtypeClasses()[dt.Num()] })
	value.RegisterFunc(func(dt littleEndian) *value.Type { return dtypeClasses()[dt.Num()] })
	dtypeClass.Slots = value.Slots{
		Repr:    dtypeRepr,
		Str:     dtypeStr,
		Len:     func(r *value.Run, x any) int { return toDType(r, x).NumFields() },
		Key:     func(r *value.Run, x any) any { return toDType(r, x) },
		Truth:   func(*value.Run, any) bool { return true },
		GetItem: dtypeItem,
		Binary:  compareDTypes,
	}
	bind.Constructor(dtypeClass, row{"dtype(dtype, align=False, copy=False)", func(r *value.Run, spec raw, align, _ bool) any {
		if _, ok := spec.(littleEndian); ok {
			return spec
		}
		return parseDType(r, spec, align)
	}})
	bind.Properties(dtypeClass, dtypeProperties)
	bind.Methods(dtypeClass, func() []row { return []row{{"newbyteorder(self, new_order='S')", newByteOrder}} })
	numpy.Extend(func() value.Members { return value.Members{"dtype": dtypeClass} })
	bind.Module("numpy.dtypes").Extend(func() value.Members {
		m := value.Members{}
		for num, t := range dtypeClasses() {
			if t != nil && (num == typenum.String || scalarTypes[num].Module == "numpy") {
				m[t.Name] = t
			}
		}
		for name, bits := range map[string]string{"Byte": "8", "Short": "16", "Int": "32", "Long": "64", "LongLong": "64"} {
			m[name+"DType"], m["U"+name+"DType"] = m["Int"+bits+"DType"], m["UInt"+bits+"DType"]
		}
		return m
	})
}

// toDType is np.dtype(x).
func toDType(r *value.Run, x any) dtype.DType { return parseDType(r, x, false) }

func parseDType(r *value.Run, x any, align bool) dtype.DType {
	switch x := x.(type) {
	case dtype.DType:
		return x
	case littleEndian:
		return x.DType
	case *value.Type:
		return dtypeOfClass(x)
	case value.Scalar:
		return x.DType
	case mappingProxy:
		return parseDType(r, x.Dict, align)
	case *np.Array:
		value.Raise(value.TypeError, "Cannot construct a dtype from an array")
	case *value.Instance:
		if own, _ := value.LookupAttr(r, x, "dtype"); value.AsSubarray(x) == nil && value.TypeOf(own).IsSubclass(dtypeClass) {
			return parseDType(r, own, align)
		}
	}
	if s, ok := value.AsString(r, x); ok {
		r.Reserve(strings.Count(s, ","), parsedFieldSize)
		return chargedDType(r, dtypespec.Parse(s, align))
	}
	items, _ := value.Items(x)
	r.Reserve(len(items), parsedFieldSize)
	return chargedDType(r, dtypespec.Parse(keywordValue(r, x), align))
}

// About the memory that one field of a record takes besides its name, and while it is parsed.
const fieldSize, parsedFieldSize = 128, 512

// chargedDType counts a record's description against the memory limit.
func chargedDType(r *value.Run, dt dtype.DType) dtype.DType {
	if dt.Base().IsRecord() {
		size := descriptionSize(dt)
		r.Env.TrackShared(*(*unsafe.Pointer)(unsafe.Pointer(&dt)), size) // a DType is one pointer
		r.Env.Reserve(min(size, 1<<16))
	}
	return dt
}

func descriptionSize(dt dtype.DType) (size int) {
	for _, f := range dt.Base().Fields() {
		size += fieldSize + 2*(len(f.Name)+len(f.Title)) + descriptionSize(f.Type)
	}
	return size
}

func dtypeOfClass(t *value.Type) dtype.DType {
	if t.Class != nil && t.IsSubclass(generic) {
		t = t.Class.Native
	}
	switch t {
	case value.BoolType:
		return dtype.Bool
	case value.IntType:
		return dtype.Int64
	case value.FloatType:
		return dtype.Float64
	case value.ComplexType:
		return dtype.Complex128
	case value.StrType:
		return dtype.Str(0)
	case value.BytesType:
		return dtype.Bytes(0)
	}
	dt, ok := t.Data.(dtype.DType)
	if !ok && t.IsSubclass(generic) {
		value.Raise(value.TypeError, "Converting the abstract type np.%s to a dtype is not allowed", t.Name)
	}
	if !ok {
		return dtype.Object
	}
	return dt
}

func dtypeRepr(r *value.Run, x any) string {
	if dt, ok := x.(littleEndian); ok && dt.IsNumeric() {
		return "dtype('" + dt.TypeStr() + "')"
	}
	if dt := toDType(r, x); dt.Kind() != dtype.KindString {
		return dt.Repr()
	}
	return dtypeStr(r, x)
}

func dtypeStr(r *value.Run, x any) string { return arrayprint.New(r.Env).DType(toDType(r, x)) }

func newByteOrder(r *value.Run, x raw, order string) any {
	if order == "" {
		value.Raise(value.ValueError, "byteorder not recognized (got '')")
	}
	dt := toDType(r, x).NewByteOrder(order[0])
	switch {
	case strings.Contains("|Ii", order[:1]):
		return x
	case dt.ByteOrder() == '=' && !strings.Contains("=Nn", order[:1]):
		return littleEndian{dt}
	}
	return dt
}

// compareDTypes orders dtypes by safe casting. What is no dtype equals none.
func compareDTypes(r *value.Run, op value.Op, x, y any) (any, bool) {
	a, b := maybeDType(r, x), maybeDType(r, y)
	if a.IsZero() || b.IsZero() {
		return nil, false
	}
	switch op &^= value.Temp; op {
	case value.Eq, value.Ne:
		return a.Equal(b) == (op == value.Eq), true
	case value.Le, value.Lt:
		return dtype.CanCast(a, b, dtype.Safe) && (op == value.Le || !a.Equal(b)), true
	case value.Ge, value.Gt:
		return dtype.CanCast(b, a, dtype.Safe) && (op == value.Ge || !a.Equal(b)), true
	}
	return nil, false
}

// maybeDType is toDType, but gives the zero value in place of a TypeError.
func maybeDType(r *value.Run, x any) (dt dtype.DType) {
	if bind.Raised(func() { dt = toDType(r, x) }, value.TypeError) != nil {
		return dtype.DType{}
	}
	return dt
}

func dtypeItem(r *value.Run, x, index any) any {
	dt := toDType(r, x)
	if !dt.IsRecord() {
		value.RaiseKey("There are no fields in dtype " + dt.String() + ".")
	}
	if list, ok := index.(*value.List); ok {
		names := make([]string, len(list.Items))
		for i, name := range list.Items {
			names[i] = value.String(r, name)
		}
		return dt.Select(names...)
	}
	name, ok := value.AsString(r, index)
	if !ok {
		return fieldAt(dt, index).Type
	}
	f, ok := dt.Field(name)
	if !ok {
		value.RaiseKey("Field named " + pytext.Quote(name) + " not found.")
	}
	return f.Type
}

// fieldAt returns a field by its position, which may count from the end.
func fieldAt(dt dtype.DType, index any) dtype.Field {
	return dt.FieldAt(value.Position("field", index, dt.NumFields()))
}

func dtypeProperties() []row {
	return []row{
		{"name", dtype.DType.Name},
		{"str", dtype.DType.TypeStr},
		{"num", numpyNum},
		{"flags", dtypespec.Flags},
		{"itemsize", dtype.DType.ItemSize},
		{"alignment", dtype.DType.Alignment},
		{"isnative", dtype.DType.IsNative},
		{"isalignedstruct", dtype.DType.IsAlignedStruct},
		{"base", dtype.DType.Base},
		{"shape", dtypespec.Shape},
		{"descr", dtypespec.Descr},
		{"type", scalarType},
		{"fields", dtypeFields},
		{"kind", func(dt dtype.DType) string { return dt.Kind().String() }},
		{"char", func(dt dtype.DType) string { return string(dt.Char()) }},
		{"ndim", func(dt dtype.DType) int { return len(dt.Shape()) }},
		{"hasobject", dtype.DType.HasObject},
		{"metadata", func(dtype.DType) any { return nil }},
		{"isbuiltin", func(dt dtype.DType) int {
			return value.Int(dt.IsNative() && (dt.IsNumeric() || dt.IsUnsized() || dt == dtype.Object))
		}},
		{"byteorder", func(r *value.Run, x raw) string {
			if _, ok := x.(littleEndian); ok {
				return "<"
			}
			return string(toDType(r, x).ByteOrder())
		}},
		{"names", func(dt dtype.DType) any {
			if !dt.IsRecord() {
				return nil
			}
			return value.TupleOf(dt.Names())
		}},
		{"subdtype", func(dt dtype.DType) any {
			if !dt.IsSubarray() {
				return nil
			}
			return value.Tuple{dt.Base(), dtypespec.Shape(dt)}
		}},
	}
}

func dtypeFields(r *value.Run, dt dtype.DType) any {
	if !dt.IsRecord() {
		return nil
	}
	fields := value.NewDict()
	for _, f := range dt.Fields() {
		if f.Title == "" {
			fields.Set(r, f.Name, value.Tuple{f.Type, f.Offset})
			continue
		}
		entry := value.Tuple{f.Type, f.Offset, f.Title}
		fields.Set(r, f.Name, entry)
		fields.Set(r, f.Title, entry)
	}
	return mappingProxy{fields}
}
