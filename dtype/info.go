package dtype

import (
	"math"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
)

// FloatInfo holds the limits of a float type: NumPy's finfo.
type FloatInfo struct {
	DType             DType   // the float type described
	Bits              int     // its width
	Eps               float64 // the gap from 1 to the next larger value
	EpsNeg            float64 // the gap from 1 to the next smaller value
	Max, Min          float64 // the largest and the most negative finite values
	SmallestNormal    float64 // NumPy's tiny
	SmallestSubnormal float64
	Precision         int     // decimal digits that are always kept
	Resolution        float64 // 10 to the power -Precision, in this type
	NMant, NExp       int     // bits of the stored mantissa and of the exponent
	MinExp            int     // the least power of 2 that is a normal value
	MaxExp            int     // the least power of 2 that overflows
}

// FInfo returns the limits of a float type, or of the parts of a complex type.
// It panics on any other type.
func FInfo(d DType) FloatInfo {
	f := FloatInfo{DType: d.Real().Native()}
	small := minifloat.Of(f.DType)
	switch {
	case small != nil:
		f.NMant, f.Precision, f.Max = small.Mant, max(small.Mant*3/10, 1), float64(small.Max())
		f.Resolution = float64(small.Decode(small.Round(math.Pow10(-f.Precision))))
	case f.DType == Float32:
		f.NMant, f.Precision, f.Max, f.Resolution = 23, 6, math.MaxFloat32, float64(float32(1e-6))
	case f.DType == Float64:
		f.NMant, f.Precision, f.Max, f.Resolution = 52, 15, math.MaxFloat64, 1e-15
	default:
		fault.Raise(fault.Value, "data type %s not compatible with finfo", d.Repr())
	}
	f.Bits = 8 * f.DType.ItemSize()
	f.NExp = f.Bits - 1 - f.NMant
	_, f.MaxExp = math.Frexp(f.Max)
	f.MinExp = 2 - 1<<(f.NExp-1)
	f.Eps, f.EpsNeg = math.Ldexp(1, -f.NMant), math.Ldexp(1, -f.NMant-1)
	f.Min = -f.Max
	f.SmallestNormal, f.SmallestSubnormal = math.Ldexp(1, f.MinExp), math.Ldexp(f.Eps, f.MinExp)
	return f
}

// IntInfo holds the limits of an integer type: NumPy's iinfo.
type IntInfo struct {
	DType DType
	Bits  int
	Min   int64
	Max   uint64
}

// IInfo returns the limits of an integer type. It panics on any other type.
func IInfo(d DType) IntInfo {
	if !d.IsInteger() {
		fault.Raise(fault.Value, "Invalid integer data type '%v'.", d.Kind())
	}
	bits := 8 * d.ItemSize()
	if d.Kind() == KindUint {
		return IntInfo{d, bits, 0, math.MaxUint64 >> (64 - bits)}
	}
	return IntInfo{d, bits, -1 << (bits - 1), 1<<(bits-1) - 1}
}
