package dtype

import (
	"fmt"
	"math"
	"reflect"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/typenum"
	"github.com/numjit/numjit/internal/format/pytext"
)

var (
	// Object is the dtype of any value: Go's any, or a script's object.
	Object = intern(descr{kind: KindObject, num: NumObject, size: 8, align: 8, objects: true})
	// String is the dtype of strings of any length, NumPy's StringDType. Its elements are Go's strings.
	String = intern(descr{kind: KindString, num: typenum.String, size: 16, align: 8, objects: true})
)

// HasObject reports whether elements of d refer to values that lie elsewhere: it is Object, a
// String type, or a record with an Object field. Such elements have no bytes to view or to write out.
func (d DType) HasObject() bool { return d.get().objects }

// WithNA returns the String type d with a value that stands for a missing string, NumPy's
// na_object: usually nil or NaN. It panics on any other type, and on a value that == cannot compare.
func (d DType) WithNA(na any) DType {
	twin := d.stringTwin()
	if na != nil && !reflect.ValueOf(na).Comparable() {
		fault.Raise(fault.Type, "a value of type '%s' cannot stand for a missing string", fault.TypeName(na))
	}
	twin.hasNA, twin.na = true, na
	return intern(twin)
}

// NA returns the value that stands for a missing string, if d has one.
func (d DType) NA() (na any, ok bool) { return d.get().na, d.get().hasNA }

// WithCoerce returns the String type d that turns other values into strings, as is the
// default, or that refuses them. It panics on any other type.
func (d DType) WithCoerce(coerce bool) DType {
	twin := d.stringTwin()
	twin.strict = !coerce
	return intern(twin)
}

// Coerces reports whether d is a String type that turns other values into strings.
func (d DType) Coerces() bool { return d.Kind() == KindString && !d.p.strict }

func (d DType) stringTwin() descr {
	if d.Kind() != KindString {
		fault.Raise(fault.Type, "data type %v is no StringDType", d)
	}
	return *d.p
}

// naKey tells the missing values of String types apart: by value, or by address if they have one.
func (d *descr) naKey() string {
	switch v := reflect.ValueOf(d.na); {
	case !d.hasNA:
		return ""
	case v.Kind() == reflect.Pointer:
		return fmt.Sprintf("%T %p", d.na, d.na)
	}
	return fmt.Sprintf("%T %#v", d.na, d.na)
}

// stringCall returns the call that makes the String type d.
func (d DType) stringCall() string {
	var na string
	switch v := d.p.na.(type) {
	case nil:
		na = "None"
	case string:
		na = pytext.Quote(v)
	case int:
		na = fmt.Sprint(v)
	case float64:
		na = pytext.Repr(v)
	default:
		na = "<" + fault.TypeName(v) + ">"
	}
	switch {
	case d.p.hasNA && d.p.strict:
		return "StringDType(na_object=" + na + ", coerce=False)"
	case d.p.hasNA:
		return "StringDType(na_object=" + na + ")"
	case d.p.strict:
		return "StringDType(coerce=False)"
	}
	return "StringDType()"
}

// objectCasting is the strictest mode for a cast to or from Object or a String type.
func objectCasting(from, to DType) Casting {
	switch {
	case to == Object:
		return Safe
	case from == Object:
		return Unsafe
	case from.Kind() == to.Kind() && from.p.hasNA && !to.p.hasNA:
		return Unsafe
	case from.Kind() == to.Kind():
		return No
	case from.IsText() || to.IsText() || to.Num() == NumBool || from.isRaw() || to.isRaw():
		return SameKind
	case from.Kind() == KindVoid || to.Kind() == KindVoid:
		return impossible
	case to.Kind() == KindString:
		return Safe
	}
	return Unsafe
}

func promoteStrings(a, b DType) (DType, error) {
	if a.p.hasNA && b.p.hasNA && a.p.naKey() != b.p.naKey() {
		return DType{}, fault.New(fault.Type, "Cannot find common instance for incompatible dtypes '%v' and '%v'", a, b)
	}
	if !a.p.hasNA {
		a, b = b, a
	}
	return a.WithCoerce(a.Coerces() && b.Coerces()), nil
}

// checkNested fails if d cannot be a part of another dtype.
func checkNested(d DType) {
	if d.Kind() == KindString {
		fault.Raise(fault.Type, "StringDType is not currently supported for structured dtype fields or within subarray dtypes.")
	}
}

// checkObjectFields fails if a field that holds objects shares its bytes with another.
func checkObjectFields(sorted []Field) {
	end, objectsEnd := math.MinInt, math.MinInt
	for _, f := range sorted {
		if f.Type.ItemSize() == 0 {
			continue
		}
		if f.Offset < objectsEnd || f.Offset < end && f.Type.HasObject() {
			fault.Raise(fault.Type, "Cannot create a NumPy dtype with overlapping object fields")
		}
		if end = max(end, f.Offset+f.Type.ItemSize()); f.Type.HasObject() {
			objectsEnd = end
		}
	}
}
