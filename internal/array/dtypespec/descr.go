package dtypespec

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
)

// Descr returns NumPy's dtype.descr: a list of core.Tuple, with a nameless void for each
// gap. It panics if fields overlap or are out of order.
func Descr(dt dtype.DType) []any {
	if !dt.IsRecord() {
		return []any{core.Tuple{"", dt.TypeStr()}}
	}
	list, end := []any{}, 0
	padTo := func(offset int) {
		if offset < end {
			fault.Raise(fault.Value, "dtype.descr is not defined for types with overlapping or out-of-order fields")
		}
		if offset > end {
			list = append(list, core.Tuple{"", dtype.Void(offset - end).TypeStr()})
		}
	}
	for _, f := range dt.Fields() {
		padTo(f.Offset)
		list, end = append(list, entry(f)), f.Offset+f.Type.ItemSize()
	}
	padTo(dt.ItemSize())
	return list
}

func entry(f dtype.Field) core.Tuple {
	var name any = f.Name
	if f.Title != "" {
		name = core.Tuple{f.Title, f.Name}
	}
	if f.Type.IsSubarray() {
		return core.Tuple{name, Format(f.Type.Base()), Shape(f.Type)}
	}
	return core.Tuple{name, Format(f.Type)}
}

// Format returns the "descr" of a .npy header: a type string, or the list for a record.
func Format(dt dtype.DType) any {
	switch {
	case dt.IsRecord():
		return Descr(dt)
	case dt.IsSubarray():
		return core.Tuple{Format(dt.Base()), Shape(dt)}
	case minifloat.IsExtension(dt):
		return dt.String() // which NumPy reads once ml_dtypes is imported, where "<V2" would lose the type
	}
	return dt.TypeStr()
}

// Shape returns the shape of a subarray as a tuple.
func Shape(dt dtype.DType) core.Tuple {
	shape := core.Tuple{}
	for _, n := range dt.Shape() {
		shape = append(shape, n)
	}
	return shape
}

// FromFormat is the inverse of [Format]: unlike [Parse], it reads nameless voids as gaps.
// It panics on a bad value.
func FromFormat(format any) dtype.DType {
	if format == nil {
		fault.Raise(fault.Type, "None is not a dtype descriptor")
	}
	return parser{padding: true, parts: new(int)}.parse(format)
}

// AlignedStruct is the bit of [Flags] for a record that is padded like a C struct.
const AlignedStruct = 0x80

// Flags returns NumPy's dtype.flags, which its pickles hold.
func Flags(dt dtype.DType) (flags int) {
	const needsZeros, needsPython, ofObjects, ofStrings, inherited = 8, 0x10, 63, 107, 27
	switch {
	case dt == dtype.Object:
		return ofObjects
	case dt.Kind() == dtype.KindString:
		return ofStrings
	case dt.Kind() == dtype.KindStr:
		return needsZeros
	case dt.IsSubarray():
		return Flags(dt.Base())
	case dt.IsAlignedStruct():
		flags = AlignedStruct | needsPython
	case dt.IsRecord():
		flags = needsPython
	}
	for _, f := range dt.Fields() {
		flags |= Flags(f.Type) & inherited
	}
	return flags
}
