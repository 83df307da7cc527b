package arm64

import (
	"math"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
	"github.com/numjit/numjit/internal/jit/vector"
)

func (g *generator) convert(x value, from, to ir.Type) value {
	switch w := to.Size(); {
	case from == to:
		return x
	case from == ir.Bool:
		return g.With(a64.Vand, g.MaskAt(x, w), vector.One(to))
	case from.IsInt() && to.IsInt():
		return g.resize(x, w, from.IsSigned())
	case from.IsInt() && x.Width > w: // going through float64 would round twice
		x, op := g.Resolve(x), bySign(from, a64.Scvtf, a64.Ucvtf).Of(w)
		return g.fromLanes(w, 0, a64.VinsFirst, func(i int) reg { return g.vec(op, g.lane(x, i)) })
	case from.IsInt():
		return g.unary(bySign(from, a64.Vscvtf, a64.Vucvtf), g.resize(x, w, from.IsSigned()))
	case to == ir.F64:
		return g.widen(a64.Vfcvtl, a64.Vfcvtl2, x)
	case to == ir.F32:
		return g.narrow(a64.Vfcvtn, a64.Vfcvtn2, x)
	case to == ir.I64:
		return g.truncate(g.convert(x, from, ir.F64), ir.F64, to)
	}
	return g.truncate(x, from, to)
}

// truncate converts floats to integers that are no wider. The instruction saturates, so it
// gives MIN for -Inf, which therefore replaces NaNs and what is too large.
func (g *generator) truncate(x value, from, to ir.Type) value {
	constant := func(v float64) value {
		if from == ir.F32 {
			return vector.Constant(uint64(math.Float32bits(float32(v))), 4)
		}
		return vector.Constant(math.Float64bits(v), 8)
	}
	fits := g.compare(ir.Lt, from, x, constant(math.Ldexp(1, 8*to.Size()-1)))
	x = g.unary(a64.Vfcvtzs, g.Choose(fits, x, constant(math.Inf(-1))))
	if x.Width > to.Size() {
		return g.narrow(a64.Vsqxtn, a64.Vsqxtn2, x)
	}
	return x
}
