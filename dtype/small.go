package dtype

import "github.com/numjit/numjit/internal/base/minifloat"

// The small floats of machine learning, with the results and the promotion of Python's
// ml_dtypes package. They are of KindFloat, and have no Go type: read them as float32.
// Float8E4M3FN has no infinity, and what overflows it is NaN.
var (
	BFloat16     = smallFloat(minifloat.BFloat16)
	Float8E4M3FN = smallFloat(minifloat.E4M3FN)
	Float8E5M2   = smallFloat(minifloat.E5M2)
)

// smallFloat describes the dtype that has a storage format.
func smallFloat(f *minifloat.Format) DType {
	size := f.Bits() / 8
	native[f.Num] = descr{kind: KindFloat, num: f.Num, size: size, align: size, numeric: true}
	return DType{&native[f.Num]}
}

// extensionCasting is numberCasting for two different types, of which one or both come from ml_dtypes.
func extensionCasting(from, to *descr) Casting {
	switch {
	case kindRank(from.kind) > kindRank(to.kind):
		return Unsafe
	case to.align >= 4, from.size == 1 && from.kind != KindFloat: // ml_dtypes counts any byte as safe
		return Safe
	}
	return SameKind
}

// code returns the shortest string from which Parse gives d, if d is no record or subarray.
func (d DType) code() string {
	switch {
	case !minifloat.IsExtension(d):
		return d.TypeStr()
	case d.p.swapped:
		return ">" + d.Name()
	}
	return d.Name()
}
