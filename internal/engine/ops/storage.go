package ops

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A float with a storage format is held as an F32 that the format can represent. A format
// with float32's exponent is its upper half, and any other fits in a float16.

// StoredType returns the IR type of the Re of a Val of dtype dt, as it lies in memory.
func StoredType(dt dtype.DType) ir.Type {
	if minifloat.Of(dt) != nil {
		return unsignedOfSize(dt.ItemSize())
	}
	return PartType(dt)
}

// Widen returns the Re of the element of dtype dt that is stored as x.
func (e Emitter) Widen(dt dtype.DType, x ir.Ref) ir.Ref {
	f, bits := minifloat.Of(dt), e.value(x)
	switch {
	case f == nil:
		return x
	case f.Exp == 8:
		return bits.To(ir.U32).Shl(16).As(ir.F32).Ref
	case f == minifloat.Float16:
		return bits.Op(ir.FromHalf).Ref
	case f.Exp == 5:
		return bits.To(ir.U16).Shl(10 - f.Mant).Op(ir.FromHalf).Ref
	}
	// Extending the sign and clearing its copies leaves the exponent at the foot of a float16's.
	half := bits.Signed().To(ir.I16).Shl(10 - f.Mant).Unsigned().And(0x8000 | int(f.Sign()-1)<<(10-f.Mant))
	wide := half.Op(ir.FromHalf).Mul(math.Ldexp(1, 15-f.Bias))
	return wide.Abs().Gt(float64(f.Max())).Select(wide.Or(quietNaN), wide).Ref
}

const quietNaN = uint64(0x7fc00000)

// Narrow is the inverse of Widen.
func (e Emitter) Narrow(dt dtype.DType, x ir.Ref) ir.Ref {
	f, wide := minifloat.Of(dt), e.value(x)
	switch {
	case f == nil:
		return x
	case f.Exp == 8:
		return wide.Unsigned().Shr(16).To(ir.U16).Ref
	case f == minifloat.Float16:
		return e.halfBits(x)
	case f.Exp == 5:
		return e.value(e.halfBits(x)).Shr(10 - f.Mant).To(ir.U8).Ref
	}
	half := wide.Mul(math.Ldexp(1, f.Bias-15)).Op(ir.ToHalf)
	magnitude := half.And(0x7fff).Shr(10 - f.Mant).Min(int(f.Sign() - 1))
	return magnitude.Or(half.Shr(8).And(0x80)).To(ir.U8).Ref
}

// halfBits returns the float16 bits nearest to the F32 x.
func (e Emitter) halfBits(x ir.Ref) ir.Ref {
	if in := e.Trace().Insts[x]; in.Op == ir.FromHalf {
		return in.A
	}
	return e.Op(ir.ToHalf, x)
}

// roundTo returns the value of the format f that a cast of x gives, as an F32.
func (e Emitter) roundTo(f *minifloat.Format, x expr.V) expr.V {
	if f == minifloat.Float16 {
		return e.value(e.halfBits(narrowForHalf(x).Ref)).Op(ir.FromHalf)
	}
	x = x.To(ir.F32)
	if f.Exp == 8 {
		bits := x.Unsigned()
		nearest := bits.Add(bits.Shr(16).And(1).Add(0x7fff)).As(ir.F32)
		return x.IsNaN().Select(x.Or(quietNaN), nearest).And(uint64(0xffff0000))
	}
	// Adding a number whose last place is the format's does the rounding.
	size := x.Abs().AtMost(2 * float64(f.Max()))
	shifter := size.And(math.Inf(1)).Max(math.Ldexp(1, 1-f.Bias)).Mul(math.Ldexp(1, 23-f.Mant))
	size = size.Add(shifter).Sub(shifter)
	beyond := x.Like(quietNaN)
	if f.Specials == minifloat.IEEE {
		beyond = x.IsNaN().Select(beyond, math.Inf(1))
	}
	return size.Le(float64(f.Max())).Select(size, beyond).Or(x.Sign())
}

// narrowForHalf converts x to an F32 that rounds to the same float16 as x does. The
// bits that a float64 loses stick to the last one kept, so no false tie appears.
func narrowForHalf(x expr.V) expr.V {
	if x.Type() == ir.F64 {
		const lost = uint64(1)<<29 - 1
		bits := x.Unsigned()
		x = bits.Or(bits.And(lost).Add(lost)).And(^lost).As(ir.F64)
	}
	return x.To(ir.F32)
}
