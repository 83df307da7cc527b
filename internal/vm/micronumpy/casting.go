package micronumpy

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A castTest says whether a mode allows a cast.
type castTest func(from, to dtype.DType, mode string) bool

func equal(a, b dtype.DType) bool { return a.Equal(b) && a.IsAlignedStruct() == b.IsAlignedStruct() }

// canCast stands in for the listing can_cast_type.
func canCast(from, to dtype.DType, mode string) bool {
	sameNum := from.Num() == to.Num()
	switch {
	case from == to, mode == "unsafe":
		return true
	case mode == "no":
		return equal(from, to)
	case sameNum && from.NumFields() > 0:
		return to.NumFields() > 0 && canCastRecord(from, to, mode, canCast)
	case sameNum && mode == "equiv":
		return from.ItemSize() == to.ItemSize()
	case sameNum:
		return mode != "safe" || from.ItemSize() <= to.ItemSize()
	case mode == "same_kind":
		a, b := kindOrder.index(int64(from.Kind())), kindOrder.index(int64(to.Kind()))
		return castsSafely(from, to) || a >= 0 && b >= 0 && kindOrder.ranks[a] <= kindOrder.ranks[b]
	}
	return mode == "safe" && castsSafely(from, to)
}

// canCastRecord pairs fields by name.
func canCastRecord(from, to dtype.DType, mode string, can castTest) bool {
	for _, f := range from.Fields() {
		if g, ok := to.Field(f.Name); !ok || !can(f.Type, g.Type, mode) {
			return false
		}
	}
	return from.NumFields() == to.NumFields()
}

func castsSafely(from, to dtype.DType) bool {
	switch {
	case to == dtype.Object, to.Kind() == dtype.KindVoid, from.IsInexact() && to.IsText():
		return true
	case from.IsText() && to.IsUnsized() && !from.IsUnsized():
		return false
	}
	return dtype.CanCast(from, to, dtype.Safe)
}

func promoteTypes(a, b dtype.DType) dtype.DType {
	fits := func(dt dtype.DType) bool { return dt.IsText() || dt.IsNumeric() && dt.Native() != dtype.Float16 }
	switch {
	case a == dtype.Object, b == dtype.Object, a.IsNumeric() && b.IsNumeric(), fits(a) && fits(b):
		return fault.Must(dtype.Promote(a, b))
	case a.Kind() == dtype.KindVoid && b.Kind() == dtype.KindVoid && canCast(a, b, "equiv"):
		return a
	}
	panic(fault.New(fault.Type, "invalid type promotion"))
}

func dtypeNumbered(num int64) dtype.DType {
	if num == 9 || num == 10 { // long long is the same as long
		num -= 2
	}
	for _, dt := range numericTypes {
		if int64(dt.Num()) == num {
			return dt
		}
	}
	jitcode.Faultf("no numeric dtype has the number %d", num)
	return dtype.DType{}
}
