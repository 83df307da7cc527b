package numpy

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/typenum"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func numpyType(name string, data any, bases ...*value.Type) *value.Type {
	return &value.Type{Name: name, Module: "numpy", Data: data, Bases: bases}
}

// The abstract scalar types. The Data of all but generic is a dtype.Category.
var (
	generic         = numpyType("generic", nil)
	number          = numpyType("number", dtype.Number, generic)
	integer         = numpyType("integer", dtype.Integer, number)
	signedInteger   = numpyType("signedinteger", dtype.SignedInteger, integer)
	unsignedInteger = numpyType("unsignedinteger", dtype.UnsignedInteger, integer)
	inexact         = numpyType("inexact", dtype.Inexact, number)
	floating        = numpyType("floating", dtype.Floating, inexact)
	complexFloating = numpyType("complexfloating", dtype.ComplexFloating, inexact)
	flexible        = numpyType("flexible", dtype.Flexible, generic)
	character       = numpyType("character", dtype.Character, flexible)
)

// scalarTypes holds the concrete scalar types by type number. Their Data is a dtype.
var scalarTypes = [typenum.Limit]*value.Type{
	dtype.NumBool:       numpyType("bool", dtype.Bool, generic),
	dtype.NumInt8:       numpyType("int8", dtype.Int8, signedInteger),
	dtype.NumInt16:      numpyType("int16", dtype.Int16, signedInteger),
	dtype.NumInt32:      numpyType("int32", dtype.Int32, signedInteger),
	dtype.NumInt64:      numpyType("int64", dtype.Int64, signedInteger),
	dtype.NumUint8:      numpyType("uint8", dtype.Uint8, unsignedInteger),
	dtype.NumUint16:     numpyType("uint16", dtype.Uint16, unsignedInteger),
	dtype.NumUint32:     numpyType("uint32", dtype.Uint32, unsignedInteger),
	dtype.NumUint64:     numpyType("uint64", dtype.Uint64, unsignedInteger),
	dtype.NumFloat16:    numpyType("float16", dtype.Float16, floating),
	dtype.NumFloat32:    numpyType("float32", dtype.Float32, floating),
	dtype.NumFloat64:    numpyType("float64", dtype.Float64, floating, value.FloatType),
	dtype.NumComplex64:  numpyType("complex64", dtype.Complex64, complexFloating),
	dtype.NumComplex128: numpyType("complex128", dtype.Complex128, complexFloating, value.ComplexType),
	dtype.NumObject:     numpyType("object_", dtype.Object, generic),
	dtype.NumBytes:      numpyType("bytes_", dtype.Bytes(0), value.BytesType, character),
	dtype.NumStr:        numpyType("str_", dtype.Str(0), value.StrType, character),
	dtype.NumVoid:       numpyType("void", dtype.Void(0), flexible),
	dtype.NumDatetime:   numpyType("datetime64", dtype.Datetime64(dtype.Generic), generic),
	dtype.NumTimedelta:  numpyType("timedelta64", dtype.Timedelta64(dtype.Generic), signedInteger),

	typenum.BFloat16:     smallFloatType(dtype.BFloat16),
	typenum.Float8E4M3FN: smallFloatType(dtype.Float8E4M3FN),
	typenum.Float8E5M2:   smallFloatType(dtype.Float8E5M2),
}

// smallFloatType returns a scalar type of the module ml_dtypes.
func smallFloatType(dt dtype.DType) *value.Type {
	return &value.Type{Name: dt.Name(), Module: "ml_dtypes", Data: dt, Bases: []*value.Type{floating}}
}

// scalarAliases are the names that follow C's types, as on 64-bit Linux.
var scalarAliases = [typenum.Limit][]string{
	dtype.NumBool: {"bool_"},
	dtype.NumInt8: {"byte"}, dtype.NumInt16: {"short"}, dtype.NumInt32: {"intc"}, dtype.NumInt64: {"int_", "intp", "long", "longlong"},
	dtype.NumUint8: {"ubyte"}, dtype.NumUint16: {"ushort"}, dtype.NumUint32: {"uintc"}, dtype.NumUint64: {"uint", "uintp", "ulong", "ulonglong"},
	dtype.NumFloat16: {"half"}, dtype.NumFloat32: {"single"}, dtype.NumFloat64: {"double"},
	dtype.NumComplex64: {"csingle"}, dtype.NumComplex128: {"cdouble"},
}

// scalarType returns the class of the scalars of dt.
func scalarType(dt dtype.DType) *value.Type {
	if dt.Kind() == dtype.KindString {
		return value.StrType
	}
	return scalarTypes[dt.Num()]
}

func defineScalarTypes() {
	for num, t := range scalarTypes {
		if t == nil || num == dtype.NumVoid {
			continue
		}
		dt := t.Data.(dtype.DType)
		t.Slots = scalarSlots()
		if dt.IsText() {
			addTextSlots(&t.Slots)
		}
		if !dt.IsTime() {
			t.New = func(r *value.Run, args []any, kw []value.Keyword) any {
				if dt.IsText() {
					return newText(r, dt, args, kw)
				}
				value.NoKeywords(t.Name, kw)
				return newScalar(r, dt, args)
			}
			t.Params = cmp.Or(scalarParams[dt.Kind()], "(value=0, /)")
		}
	}
	bind.Constructor(scalarTypes[dtype.NumDatetime], row{"datetime64(value=None, unit='', /)", timeOf(np.Datetime64)})
	bind.Constructor(scalarTypes[dtype.NumTimedelta], row{"timedelta64(value=0, unit='', /)", timeOf(np.Timedelta64)})
	numpy.Extend(scalarTypeNames)
	generic.Params = "()"
	for t, most := range map[*value.Type]int{number: 1, complexFloating: 2, dtypeClass: 1, ndarray: 2} {
		t.Extend(func() value.Members { return value.Members{"__class_getitem__": subscriptable(most)} })
	}
}

var scalarParams = map[dtype.Kind]string{
	dtype.KindBool: "(value=False, /)", dtype.KindComplex: "(real=0, imag=0, /)", dtype.KindObject: "(value=None, /)",
	dtype.KindBytes: "(value='', /, *args, **kwargs)", dtype.KindStr: "(value='', /, *args, **kwargs)",
}

// newText is np.str_(x) or np.bytes_(x): what str or bytes makes of x, and failing that its conversion as an array.
func newText(r *value.Run, dt dtype.DType, args []any, kw []value.Keyword) any {
	class := value.StrType
	if dt.Kind() == dtype.KindBytes {
		class = value.BytesType
	}
	var item any
	e := r.Catch(value.Tuple{value.TypeError, value.ValueError}, func() { item = value.Call(r, class, slices.Clone(args), kw) })
	if e == nil {
		return textScalar{value.Plain(r, item)}
	} else if len(args) != 1 || len(kw) > 0 {
		panic(e)
	}
	return newScalar(r, dt, args)
}

func scalarTypeNames() value.Members {
	m := value.Members{"True_": value.Bool(true), "False_": value.Bool(false)}
	for _, t := range []*value.Type{generic, number, integer, signedInteger, unsignedInteger, inexact, floating, complexFloating, flexible, character} {
		m[t.Name] = t
	}
	for num, t := range scalarTypes {
		if t != nil && t.Module == "numpy" {
			m[t.Name] = t
		}
		for _, alias := range scalarAliases[num] {
			m[alias] = t
		}
	}
	return m
}

// newScalar is np.float32(x) and the like. A sequence gives an array.
func newScalar(r *value.Run, dt dtype.DType, args []any) any {
	switch {
	case dt == dtype.Object:
		return newObject(r, args)
	case len(args) == 0:
		return value.Scalar{DType: dt}
	case len(args) == 2 && dt.Kind() == dtype.KindComplex:
		args = []any{value.Call(r, value.ComplexType, args, nil)}
	case len(args) > 1:
		value.Raise(value.TypeError, "%s() takes at most 1 argument (%d given)", dt.Name(), len(args))
	}
	if value.IsNumber(args[0]) && dt.IsNumeric() && !r.Env.ChecksConversion(dt) {
		return convertScalar(args[0], dt)
	} else if value.AsSubarray(args[0]) != nil && target(args[0]).NDim() > 0 {
		return bind.Send(r, r.Import("numpy"), "asanyarray", args[0], bind.FromGo(r, dt))
	} else if value.AsSubarray(args[0]) != nil && dt == dtype.Float64 { // by __float__, which gives NaN for a masked element
		return convertScalar(value.CallWith(r, value.FloatType, args[0]), dt)
	}
	return bind.FromGo(r, np.AsArray(operand(r, args[0]), np.WithDType(dt), env(r)))
}

// subscriptable returns a __class_getitem__ that takes at most so many type arguments.
func subscriptable(most int) any {
	return &value.ClassMethod{Func: value.Def("__class_getitem__(cls, item, /)", func(r *value.Run, a []any) any {
		t := bind.Self[*value.Type](a[0])
		if _, isConcrete := t.Data.(dtype.DType); isConcrete && t.IsSubclass(number) {
			value.Raise(value.TypeError, "There are no type variables left in %s", t.FullName())
		} else if args, ok := a[1].(value.Tuple); ok && (len(args) == 0 || len(args) > most) && t.Class == nil {
			value.Raise(value.TypeError, "%s takes from 1 to %d type arguments, not %d", t.FullName(), most, len(args))
		}
		return value.CallWith(r, value.AliasType, t, a[1])
	})}
}
