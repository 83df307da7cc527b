package dtype

import (
	"slices"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/typenum"
)

// Promote returns the smallest type, in native byte order, to which both a and b cast
// safely: NumPy's promote_types. It fails if there is none.
func Promote(a, b DType) (DType, error) {
	if a.IsNumeric() && b.IsNumeric() {
		return DType{&native[numericPromotion[a.p.num][b.p.num]]}, nil
	}
	return promoteOther(a, b)
}

var numericPromotion = func() (table [typenum.Limit][typenum.Limit]uint8) {
	for _, a := range numbers {
		for _, b := range numbers {
			i := 0
			for numericCasting[a.p.num][numbers[i].p.num] > Safe || numericCasting[b.p.num][numbers[i].p.num] > Safe {
				i++
			}
			table[a.p.num][b.p.num] = uint8(numbers[i].p.num)
		}
	}
	return table
}()

func promoteOther(a, b DType) (_ DType, err error) {
	defer fault.Catch(&err)
	switch {
	case a.IsZero() || b.IsZero():
	case a == Object || b == Object:
		return Object, nil
	case a.Kind() == KindString && b.Kind() == KindString:
		return promoteStrings(a, b)
	case a.Kind() == KindString && b.Kind() == KindStr:
		return a, nil
	case a.Kind() == KindStr && b.Kind() == KindString:
		return b, nil
	case a.IsTime() && b.IsTime():
		return promoteTime(a, b)
	case a.IsRecord() && b.IsRecord():
		return promoteRecords(a, b)
	case a.IsSubarray() && slices.Equal(a.p.shape, b.get().shape):
		return Subarray(fault.Must(Promote(a.p.base, b.p.base)), a.p.shape...), nil
	case a.isRaw() && a == b:
		return a, nil
	}
	for _, kind := range []Kind{KindStr, KindBytes, KindTimedelta} {
		wide, other := a, b
		if b.Kind() == kind {
			wide, other = b, a
		}
		switch {
		case wide.Kind() != kind:
		case wide.IsText() && (other.IsText() || other.IsNumeric()):
			return wide.Native().WithLength(max(wide.Chars(), other.textWidth())), nil
		case wide.IsTime() && CanCast(other, wide, Safe):
			return wide.Native(), nil
		}
	}
	return DType{}, fault.New(fault.Type, "the dtypes %v and %v have no common dtype", a, b)
}

func promoteRecords(a, b DType) (DType, error) {
	sameName := func(f, g Field) bool { return f.Name == g.Name && f.Title == g.Title }
	if !slices.EqualFunc(a.p.fields, b.p.fields, sameName) {
		return DType{}, fault.New(fault.Type, "field names %q and %q mismatch", a.Names(), b.Names())
	}
	fields := a.Fields()
	for i, f := range b.p.fields {
		fields[i].Type = fault.Must(Promote(fields[i].Type, f.Type))
	}
	return layOut(fields, a.p.aligned || b.p.aligned), nil
}
