package numpy

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A recordView is an np.recarray or one of its elements, an np.record. It forwards
// everything to the array or the void scalar that it holds, and adds the fields as attributes.
type recordView struct{ plain any }

var (
	recArrayType = &value.Type{Name: "recarray", Module: "numpy.rec", Bases: []*value.Type{ndarray}}
	recordType   = &value.Type{Name: "record", Module: "numpy"}
)

// Type implements value.Object.
func (v *recordView) Type() *value.Type {
	if _, isElement := v.plain.(voidScalar); isElement {
		return recordType
	}
	return recArrayType
}

func (v *recordView) AsArray() *np.Array { return voidAsArray(v.plain).(*np.Array) }

// viewRecords wraps x if it holds records.
func viewRecords(x any) any {
	if a, ok := voidAsArray(x).(*np.Array); ok && a.DType().IsRecord() {
		return &recordView{x}
	}
	return x
}

func plainRecords(x any) any {
	if v, ok := x.(*recordView); ok {
		return v.plain
	}
	return x
}

const layoutParams = "dtype=None, shape=None, *, formats=None, names=None, aligned=False)"

func defineRecArray() {
	for _, t := range []*value.Type{recArrayType, recordType} {
		t.Slots = recordSlots()
		t.Extend(forwardedMembers)
	}
	bind.Constructor(recArrayType, row{"recarray(shape, dtype=None, *, formats=None, names=None, aligned=False)",
		func(r *value.Run, shape []int, dt, formats, names raw, aligned bool) *recordView {
			return &recordView{np.Full(shape, nil, np.WithDType(recordLayout(r, nil, dt, formats, names, aligned)), env(r))}
		}})
	rec := bind.Module("numpy.rec")
	for _, m := range []*value.Module{numpy, rec} {
		m.Extend(func() value.Members { return value.Members{"recarray": recArrayType, "record": recordType} })
	}
	bind.Functions(rec, func() []row {
		return []row{
			{"fromarrays(arrayList, " + layoutParams, recordsFromColumns},
			{"fromrecords(recList, " + layoutParams, recordsFromRows},
			{"array(obj, " + layoutParams, recordsFromAny},
		}
	})
}

func forwardedMembers() value.Members {
	m := value.Members{}
	for name := range ndarray.Members() {
		m[name] = &value.Property{Get: func(r *value.Run, x any) any {
			attr := value.GetAttr(r, plainRecords(x), name)
			if !value.IsCallable(attr) {
				return viewRecords(attr)
			}
			return &value.Builtin{Name: name, Data: x, Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
				if name == "view" && slices.Contains(args, any(ndarray)) {
					return value.Call(r, attr, args, kw)
				}
				return viewRecords(value.Call(r, attr, args, kw))
			}}
		}}
	}
	return m
}

func recordSlots() value.Slots {
	hasField := func(x any, name string) bool {
		_, ok := x.(*recordView).AsArray().DType().Field(name)
		return ok
	}
	return value.Slots{
		Repr:    recordRepr,
		Str:     func(r *value.Run, x any) string { return value.Str(r, plainRecords(x)) },
		Len:     func(r *value.Run, x any) int { return value.Len(r, plainRecords(x)) },
		Iter:    func(_ *value.Run, x any) value.Iterator { return &value.SeqIter{Seq: x} },
		GetItem: func(r *value.Run, x, index any) any { return viewRecords(value.GetItem(r, plainRecords(x), index)) },
		SetItem: func(r *value.Run, x, index, item any) { value.SetItem(r, plainRecords(x), index, plainRecords(item)) },
		Binary: func(r *value.Run, op value.Op, x, y any) (any, bool) {
			return value.Binary(r, op, plainRecords(x), plainRecords(y)), true
		},
		Attr: func(r *value.Run, x any, name string) (any, bool) {
			if !hasField(x, name) {
				return nil, false
			}
			return value.GetItem(r, x, name), true
		},
		SetAttr: func(r *value.Run, x any, name string, v any) bool {
			if hasField(x, name) {
				value.SetItem(r, x, name, v)
			} else {
				value.SetAttr(r, plainRecords(x), name, v)
			}
			return true
		},
	}
}

func recordRepr(r *value.Run, x any) string {
	const prefix = "rec.array("
	a, isArray := plainRecords(x).(*np.Array)
	if !isArray {
		return strings.Replace(value.Repr(r, plainRecords(x)), "np.void", "np.record", 1)
	}
	elements := np.Array2String(a, np.WithSeparator(", "), np.WithPrefix(prefix), np.WithSuffix(","), env(r))
	return prefix + elements + ",\n" + strings.Repeat(" ", len(prefix)) + "dtype=" + a.DType().String() + ")"
}

// recordLayout returns the dtype that is given, or else one of the formats or the columns' dtypes.
func recordLayout(r *value.Run, columns []*np.Array, dt, formats, names any, aligned bool) dtype.DType {
	if dt != nil {
		return toDType(r, dt)
	}
	var fields []dtype.Field
	for _, format := range commaList(r, formats) {
		fields = append(fields, dtype.Field{Type: toDType(r, format)})
	}
	for i := 0; formats == nil && i < len(columns); i++ {
		fields = append(fields, dtype.Field{Type: columns[i].DType()})
	}
	if len(fields) == 0 {
		value.Raise(value.ValueError, "records need a dtype or formats")
	}
	given := commaList(r, names)
	for i := range fields {
		fields[i].Name = "f" + strconv.Itoa(i)
		if i < len(given) {
			fields[i].Name = strings.TrimSpace(value.String(r, given[i]))
		}
	}
	if aligned {
		return dtype.AlignedRecord(fields...)
	}
	return dtype.Record(fields...)
}

// commaList returns the items of a sequence, or the parts of a str between commas outside brackets.
func commaList(r *value.Run, x any) (items []any) {
	text, isText := x.(string)
	if !isText {
		return value.Collect(r, cmp.Or(x, any("")))
	}
	depth := 0
	for part := range strings.FieldsFuncSeq(text, func(c rune) bool {
		depth += arith.OneIf(c == '(') - arith.OneIf(c == ')')
		return c == ',' && depth == 0
	}) {
		items = append(items, strings.TrimSpace(part))
	}
	return items
}

func recordsFromColumns(r *value.Run, columns []*np.Array, dt raw, shape []int, formats, names raw, aligned bool) *recordView {
	layout := recordLayout(r, columns, dt, formats, names, aligned)
	if layout.NumFields() != len(columns) || len(columns) == 0 {
		value.Raise(value.ValueError, "mismatch between the number of fields and the number of arrays")
	}
	if shape == nil {
		shape = columns[0].Shape()[:max(columns[0].NDim()-len(layout.FieldAt(0).Type.Shape()), 0)]
	}
	records := np.Full(shape, nil, np.WithDType(layout), env(r))
	for i, name := range layout.Names() {
		if !slices.Equal(records.Field(name).Shape(), columns[i].Shape()) {
			value.Raise(value.ValueError, "array-shape mismatch in array %d (%q)", i, name)
		}
		records.Field(name).Set(columns[i])
	}
	return &recordView{records}
}

func recordsFromRows(r *value.Run, rows, dt raw, shape []int, formats, names raw, aligned bool) *recordView {
	var columns [][]any
	var tuples []any
	for each := range value.Each(r, rows) {
		fields := value.Tuple(value.Collect(r, each))
		tuples, columns = append(tuples, operand(r, fields)), appendResults(r, columns, fields)
	}
	arrays := make([]*np.Array, len(columns))
	for i := 0; dt == nil && i < len(columns); i++ {
		arrays[i] = np.NewArray(columns[i], env(r))
	}
	return reshapedRecords(np.NewArray(tuples, np.WithDType(recordLayout(r, arrays, dt, formats, names, aligned)), env(r)), shape)
}

func reshapedRecords(a *np.Array, shape []int) *recordView {
	if shape != nil {
		a = a.Reshape(shape...)
	}
	return &recordView{a}
}

func recordsFromAny(r *value.Run, x, dt raw, shape []int, formats, names raw, aligned bool) *recordView {
	items, isSequence := value.Items(x)
	if !isSequence {
		a := toArray(r, x).Copy()
		if dt != nil || formats != nil {
			a = a.View(recordLayout(r, nil, dt, formats, names, aligned))
		}
		return reshapedRecords(a, shape)
	}
	if len(items) > 0 && value.TypeOf(items[0]) == ndarray {
		columns := make([]*np.Array, len(items))
		for i, item := range items {
			columns[i] = toArray(r, item)
		}
		return recordsFromColumns(r, columns, dt, shape, formats, names, aligned)
	}
	return recordsFromRows(r, x, dt, shape, formats, names, aligned)
}
