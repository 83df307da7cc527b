// Package realmath writes the elementary functions of float32 and float64 in the IR.
// Each is a short polynomial after an exact reduction, with no integer conversions on the
// usual path, and no tables but those that fit a register or two. Arguments out of the
// ordinary take a rare branch.
package realmath

import (
	"math"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

type value = expr.V

var (
	inf = math.Inf(1)
	nan = arith.NaN()
)

// A format describes a float type.
type format struct {
	float    ir.Type
	fraction int     // bits after the point
	bias     int     // of the exponent, and its greatest value
	tiny     float64 // the least normal number
	whole    float64 // 2^fraction, from where all floats are integers
}

func formatOf(x value) format {
	if isSingle(x) {
		return format{ir.F32, 23, 127, 0x1p-126, 0x1p23}
	}
	return format{ir.F64, 52, 1023, 0x1p-1022, 0x1p52}
}

func isSingle(x value) bool { return x.Type() == ir.F32 }

// pick returns the choice for x's precision.
func pick[T any](x value, single, double T) T {
	if isSingle(x) {
		return single
	}
	return double
}

// binade returns the greatest power of two up to |x|, or zero for a subnormal x.
func binade(x value) value { return x.And(inf) }

// significand returns the fraction of a normal x as a number in [1, 2).
func significand(x value) value {
	return x.And(uint64(1)<<formatOf(x).fraction - 1).Or(1.0)
}

// normalise scales a subnormal x up by format.whole, and reports whether it did.
func normalise(x value) (scaled, subnormal value) {
	f := formatOf(x)
	subnormal = x.Abs().Lt(f.tiny)
	return x.Mul(subnormal.Select(f.whole, x.Like(1))), subnormal
}

// shifter is a number whose sum with a small float is a whole number that has that
// float, rounded and biased as an exponent is, in its low bits.
func (f format) shifter() float64 { return 1.5*f.whole + float64(f.bias) }

// shiftedPower returns 2^k, given k plus the shifter, for k in the normal range.
func shiftedPower(shifted value) value {
	return shifted.Unsigned().Shl(formatOf(shifted).fraction).As(shifted.Type())
}

// powerOfTwo returns 2^k for a whole float k in the normal range.
func powerOfTwo(k value) value { return shiftedPower(k.Add(formatOf(k).shifter())) }

// decompose returns the whole float k and the m in [√½, √2) for which the positive
// normal x is m * 2^k.
func decompose(x value) (m, k value) {
	f := formatOf(x)
	low := pick(x, uint64(math.Float32bits(math.Sqrt2/2)), math.Float64bits(math.Sqrt2/2))
	bits := x.Signed().Sub(low)
	m = bits.And(uint64(1)<<f.fraction - 1).Add(low).As(f.float)
	if isSingle(x) {
		return m, bits.Shr(f.fraction).To(ir.F32)
	}
	biased := bits.Unsigned().Add(math.Float64bits(1)).Shr(f.fraction)
	return m, biased.As(f.float).Or(f.whole).Sub(f.whole + float64(f.bias))
}

// unitScale returns the power of two that brings x ≥ 0 near to 1, and its inverse.
func unitScale(x value) (down, up value) {
	f := formatOf(x)
	up = binade(x).Max(f.tiny).Min(1 / f.tiny)
	return up.Unsigned().From(uint64(2*f.bias) << f.fraction).As(f.float), up
}

// notPositiveNormal reports whether x is negative, zero, subnormal, infinite or a NaN.
func notPositiveNormal(x value) value {
	return x.Max(formatOf(x).tiny).Min(pick(x, math.MaxFloat32, math.MaxFloat64)).Ne(x)
}
