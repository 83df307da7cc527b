package numpy

import (
	"cmp"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

var dtypeClass = &value.Type{Name: "dtype", Module: "numpy"}

func defineDType() {
	value.RegisterFunc(func(dt dtype.DType) *value.Type { return dtypeClasses()[dt.Num()] })
	value.RegisterFunc(func(dt *value.DType) *value.Type { return dtypeClasses()[dt.Num()] })
	dtypeClass.Slots = value.Slots{
		Repr:    dtypeRepr,
		Str:     dtypeStr,
		Len:     func(r *value.Run, x any) int { return toDType(r, x).NumFields() },
		Key:     func(r *value.Run, x any) any { return canonical(toDType(r, x)) },
		Hash:    func(r *value.Run, x any) int { return value.Hash(r, canonical(toDType(r, x)).Repr()) },
		Truth:   func(*value.Run, any) bool { return true },
		GetItem: dtypeItem,
		Binary:  dtypeOperator,
	}
	bind.Constructor(dtypeClass, row{"dtype(dtype, align=False, copy=False, metadata=_)", newDType})
	dtypeClass.Params = "(dtype, align=False, copy=False, **kwargs)"
	bind.Properties(dtypeClass, dtypeProperties)
	dtypeClass.Extend(func() value.Members { return value.Members{"names": &value.Property{Get: dtypeNames, Set: setNames}} })
	bind.Methods(dtypeClass, func() []row { return []row{{"newbyteorder(self, new_order='S')", newByteOrder}} })
	numpy.Extend(func() value.Members { return value.Members{"dtype": dtypeClass} })
	bind.Module("numpy.dtypes").Extend(dtypesModule)
}

// dtypeOf is a.dtype. Renaming the fields of the result renames those of a.
func dtypeOf(a *np.Array) any {
	if !a.DType().IsRecord() {
		return a.DType()
	}
	jitcode.Escape(a)
	return &value.DType{DType: a.DType(), Owner: a}
}

// described returns a copy of all that the dtype object x says.
func described(r *value.Run, x any) value.DType {
	if d, ok := x.(*value.DType); ok {
		return *d
	}
	return value.DType{DType: toDType(r, x)}
}

// partOf returns the dtype object of a field of d, or under "" of its base.
func partOf(d value.DType, name string, dt dtype.DType) any {
	if part, ok := d.Parts[name]; ok {
		return part
	}
	return dt
}

// canonical returns the one dtype of all those that equal dt.
func canonical(dt dtype.DType) dtype.DType {
	if dt.IsSubarray() {
		return dtype.Subarray(canonical(dt.Base()), dt.Shape()...)
	} else if dt == letter {
		return dtype.Bytes(1)
	} else if !dt.IsRecord() {
		return dt
	}
	fields := dt.Fields()
	for i, f := range fields {
		fields[i].Type = canonical(f.Type)
	}
	return dtype.RecordAt(dt.ItemSize(), fields...)
}

func dtypeRepr(r *value.Run, x any) string {
	switch d := described(r, x); {
	case d.ShowsOrder && d.IsNumeric():
		return "dtype('" + d.TypeStr() + "')"
	case d.Kind() == dtype.KindString:
		return dtypeStr(r, x)
	case d.Scalar != nil && d.IsRecord():
		text := "dtype((" + className(r, d.Scalar) + ", " + strings.TrimPrefix(d.Repr(), "dtype(")
		if fields, isAligned := strings.CutSuffix(text, ", align=True)"); isAligned {
			return fields + "), align=True)"
		}
		return text + ")"
	default:
		return d.Repr()
	}
}

func dtypeStr(r *value.Run, x any) string {
	d := described(r, x)
	if d.Scalar != nil && d.IsRecord() {
		return "(" + className(r, d.Scalar) + ", " + d.String() + ")"
	}
	return arrayprint.New(r.Env).DType(d.DType)
}

func className(r *value.Run, t *value.Type) string {
	return value.Str(r, value.GetAttr(r, t, "__module__")) + "." + t.Name
}

func newByteOrder(r *value.Run, x raw, order string) raw {
	if order == "" {
		value.Raise(value.ValueError, "byteorder not recognized (got '')")
	}
	d := described(r, x)
	if d.DType = d.NewByteOrder(order[0]); strings.Contains("|Ii", order[:1]) {
		return x
	}
	d.ShowsOrder, d.Parts, d.Owner = d.ByteOrder() == '=' && !strings.Contains("=Nn", order[:1]), nil, nil
	if d.ShowsOrder || d.Metadata != nil || d.IsRecord() {
		return &d
	}
	return d.DType
}

// dtypeOperator orders dtypes by safe casting, and repeats one. What is no dtype equals none.
func dtypeOperator(r *value.Run, op value.Op, x, y any) (any, bool) {
	if op &^= value.Temp; op == value.Mul && value.IsInt(x) {
		return dtype.Subarray(toDType(r, y), value.Int(x)), true
	} else if op == value.Mul && value.IsInt(y) {
		return dtype.Subarray(toDType(r, x), value.Int(y)), true
	}
	a, b := maybeDType(r, x), maybeDType(r, y)
	if a.IsZero() || b.IsZero() {
		return nil, false
	}
	switch op {
	case value.Eq, value.Ne:
		return a.Equal(b) == (op == value.Eq), true
	case value.Le, value.Lt:
		return dtype.CanCast(a, b, dtype.Safe) && (op == value.Le || !a.Equal(b)), true
	case value.Ge, value.Gt:
		return dtype.CanCast(b, a, dtype.Safe) && (op == value.Ge || !a.Equal(b)), true
	}
	return nil, false
}

func dtypeItem(r *value.Run, x, index any) any {
	d := described(r, x)
	if !d.IsRecord() {
		value.RaiseKey("There are no fields in dtype " + d.String() + ".")
	}
	if list, ok := index.(*value.List); ok {
		names := make([]string, len(list.Items))
		for i, name := range list.Items {
			names[i] = value.String(r, name)
		}
		return &value.DType{DType: d.Select(names...), Parts: d.Parts}
	}
	name, ok := value.AsString(r, index)
	if !ok {
		name = fieldAt(d.DType, index).Name
	}
	f, ok := d.Field(name)
	if !ok {
		value.RaiseKey("Field named " + pytext.Quote(name) + " not found.")
	}
	return partOf(d, f.Name, f.Type)
}

// fieldAt returns a field by its position, which may count from the end.
func fieldAt(dt dtype.DType, index any) dtype.Field {
	return dt.FieldAt(value.Position("field", index, dt.NumFields()))
}

func dtypeNames(r *value.Run, x any) any {
	if dt := toDType(r, x); dt.IsRecord() {
		return value.TupleOf(dt.Names())
	}
	return nil
}

func setNames(r *value.Run, x, names any) {
	d, canChange := x.(*value.DType)
	switch {
	case !toDType(r, x).IsRecord():
		value.Raise(value.ValueError, "there are no fields defined")
	case !canChange:
		value.Raise(value.AttributeError, "the names of this dtype cannot change; assign to those of np.dtype() of it")
	}
	checkReshapable(r)
	fields, given, parts := d.Fields(), value.Collect(r, names), map[string]any{}
	if len(given) != len(fields) {
		value.Raise(value.ValueError, "must replace all names at once with a sequence of length %d", len(fields))
	}
	for i, f := range fields {
		name, ok := value.AsString(r, given[i])
		if !ok {
			value.Raise(value.ValueError, "item #%d of names is of type %s and not string", i, value.TypeName(given[i]))
		}
		fields[i].Name, parts[name] = name, partOf(*d, f.Name, f.Type)
	}
	record := dtype.RecordAt
	if d.IsAlignedStruct() {
		record = dtype.AlignedRecordAt
	}
	renamed := chargedDType(r, record(d.ItemSize(), fields...))
	if a := d.Owner; a != nil && a.DType() == d.DType {
		r.Flush()
		header(a).Rename(renamed)
	}
	if d.DType = renamed; d.Parts != nil {
		d.Parts = parts
	}
}

func dtypeProperties() []row {
	of := func(get func(d value.DType) any) func(r *value.Run, x raw) raw {
		return func(r *value.Run, x raw) raw { return get(described(r, x)) }
	}
	return []row{
		{"name", of(dtypeName)},
		{"str", dtype.DType.TypeStr},
		{"num", numpyNum},
		{"flags", dtypespec.Flags},
		{"itemsize", dtype.DType.ItemSize},
		{"alignment", dtype.DType.Alignment},
		{"isnative", dtype.DType.IsNative},
		{"isalignedstruct", dtype.DType.IsAlignedStruct},
		{"shape", dtypespec.Shape},
		{"descr", dtypespec.Descr},
		{"fields", dtypeFields},
		{"kind", func(dt dtype.DType) string { return dt.Kind().String() }},
		{"ndim", func(dt dtype.DType) int { return len(dt.Shape()) }},
		{"hasobject", dtype.DType.HasObject},
		{"type", of(func(d value.DType) any { return cmp.Or(d.Scalar, scalarType(d.DType)) })},
		{"base", func(r *value.Run, x raw) raw {
			if d := described(r, x); d.IsSubarray() {
				return partOf(d, "", d.Base())
			}
			return x
		}},
		{"char", func(dt dtype.DType) string { return string(dt.Char()) }},
		{"metadata", of(func(d value.DType) any {
			if d.Metadata == nil {
				return nil
			}
			return mappingProxy{d.Metadata}
		})},
		{"isbuiltin", func(x raw) int {
			dt, isPlain := x.(dtype.DType)
			return value.Int(isPlain && dt.IsNative() && (dt.IsNumeric() || dt.IsUnsized() || dt == dtype.Object))
		}},
		{"byteorder", of(func(d value.DType) any {
			if d.ShowsOrder {
				return "<"
			}
			return string(d.ByteOrder())
		})},
		{"subdtype", of(func(d value.DType) any {
			if !d.IsSubarray() {
				return nil
			}
			return value.Tuple{partOf(d, "", d.Base()), dtypespec.Shape(d.DType)}
		})},
	}
}

func dtypeName(d value.DType) any {
	if d.Scalar != nil {
		return d.Scalar.Name + strings.TrimPrefix(d.Name(), "void")
	}
	return d.Name()
}

// numpyNum is dtype.num.
func numpyNum(dt dtype.DType) int {
	if dt.Kind() == dtype.KindString {
		return 2056
	}
	return dt.Num()
}

func dtypeFields(r *value.Run, x raw) raw {
	d := described(r, x)
	if !d.IsRecord() {
		return nil
	}
	fields := value.NewDict()
	for _, f := range d.Fields() {
		entry := value.Tuple{partOf(d, f.Name, f.Type), f.Offset}
		if f.Title != "" {
			entry = append(entry, f.Title)
		}
		if fields.Set(r, f.Name, entry); f.Title != "" {
			fields.Set(r, f.Title, entry)
		}
	}
	return mappingProxy{fields}
}
